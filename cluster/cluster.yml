# The cluster. Edit this file, or name your own with --spec; a key left out takes the value shown.
# `make up` applies a change and restarts only the services that it affects.

# Each worker is one DataNode and one NodeManager.
workers: 2

# Resident memory for the whole cluster. Every heap and container size is derived from it.
memory: 7g

# Published on 127.0.0.1 only. Workers take consecutive ports, starting at the one given.
ports:
  web: 8050
  namenode: 9870
  datanode: 9881
  resourcemanager: 8088
  nodemanager: 8061
  hiveserver: 10000
  spark_connect: 15002
  mysql: 3307

# Settings that replace or add to the derived ones, by file; null removes one. For example:
#
#   overrides:
#     hdfs-site.xml:
#       dfs.blocksize: 64m
overrides: {}
