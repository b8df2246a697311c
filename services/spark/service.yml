hiveserver:
  about: HiveServer2 and Spark Connect, served by one Spark application on YARN
  command: [hiveserver]
  heap: 768
  resident: 1080
  needs: [namenode, datanode, nodemanager, metastore]
  reads: [core-site.xml, hdfs-site.xml, yarn-site.xml, hive-site.xml, spark-defaults.conf,
          hiveserver.conf, log4j2.properties]
  ports: [hiveserver, spark_connect]
