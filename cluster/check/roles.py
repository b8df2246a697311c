"""The files that the checker knows, by the names that the daemons look for."""

import re

CORE = "core-site.xml"
HDFS = "hdfs-site.xml"
YARN = "yarn-site.xml"
MAPRED = "mapred-site.xml"
CAPACITY = "capacity-scheduler.xml"
HIVE = "hive-site.xml"
METASTORE = "metastore-site.xml"
HIVESERVER = "hiveserver2-site.xml"
HBASE = "hbase-site.xml"
ZOO = "zoo.cfg"
SPARK = "spark-defaults.conf"
WORKERS = "workers"
# A Hadoop XML file with some other name, given on the command line.
OTHER = "other.xml"

HADOOP = (CORE, HDFS, YARN, MAPRED)
HIVE_FILES = (HIVE, METASTORE, HIVESERVER)
XML = (*HADOOP, CAPACITY, *HIVE_FILES, HBASE, OTHER)
BY_NAME = {name: name for name in (*XML[:-1], ZOO, SPARK, WORKERS)} | {
    "slaves": WORKERS,
    "hivemetastore-site.xml": METASTORE,
}


def role_of(name: str) -> str | None:
    """What a file that the user named is meant as: `prod-hdfs-site.xml.new` is an hdfs-site.xml."""
    name = name.lower()
    for known in sorted(BY_NAME, key=len, reverse=True):
        if re.search(rf"(?<![a-z]){known.partition('.')[0]}(?![a-z])", name):
            return BY_NAME[known]
    return {"xml": OTHER, "cfg": ZOO, "conf": SPARK}.get(name.rpartition(".")[2])


_OWNERS = {
    CAPACITY: ("yarn.scheduler.capacity.",),
    MAPRED: ("mapreduce.", "mapred.", "yarn.app.mapreduce."),
    YARN: ("yarn.",),
    HDFS: ("dfs.", "nfs."),
    HIVE: ("hive.", "javax.jdo.", "datanucleus."),
    METASTORE: ("metastore.",),
    HBASE: ("hbase.", "hfile.", "zookeeper.", "replication."),
    SPARK: ("spark.",),
    CORE: ("fs.", "hadoop.", "io.", "ipc.", "ha.", "net."),
}


def owner_of(key: str) -> str:
    """The file that a key's prefix belongs to, or "" for a prefix of some other project."""
    return next((role for role, prefixes in _OWNERS.items() if key.startswith(prefixes)), "")
