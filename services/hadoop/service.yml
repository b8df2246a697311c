namenode:
  about: HDFS metadata
  command: [namenode]
  java: true
  reads: [core-site.xml, hdfs-site.xml, log4j.properties]
  pages: {namenode: NameNode}
  keeps_data: true

datanode:
  about: HDFS blocks
  command: [hdfs, datanode]
  java: true
  needs: [namenode]
  reads: [core-site.xml, hdfs-site.xml, log4j.properties]
  ports: [datanode]
  per_worker: true
  keeps_data: true

resourcemanager:
  about: YARN scheduler, with its state in ZooKeeper
  command: [yarn, resourcemanager]
  java: true
  needs: [zookeeper]
  reads: [core-site.xml, yarn-site.xml, capacity-scheduler.xml, log4j.properties]
  pages: {resourcemanager: ResourceManager}

nodemanager:
  about: YARN containers
  command: [yarn, nodemanager]
  java: true
  needs: [resourcemanager]
  reads: [core-site.xml, hdfs-site.xml, yarn-site.xml, mapred-site.xml, log4j.properties]
  ports: [nodemanager]
  per_worker: true
