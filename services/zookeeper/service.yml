zookeeper:
  about: Coordination, and the ResourceManager's state
  command: [zookeeper]
  java: true
  reads: [zoo.cfg, log4j.properties]
  keeps_data: true
