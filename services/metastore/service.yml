metastore:
  about: Hive metastore
  command: [metastore]
  java: true
  user: hive
  needs: [mysql, namenode]
  reads: [core-site.xml, hdfs-site.xml, metastore-site.xml, log4j2.properties]
  secrets: [metastore-password]
