import json
from typing import Any

from services.hadoop.api import yarn
from services.topology import Daemon
from services.wire import NotReady, rest


def bean(daemon: Daemon, name: str) -> Any:
    beans = rest("GET", daemon.url(f"/jmx?qry=Hadoop:service={name}"))["beans"]
    if not beans:
        raise NotReady("starting")
    return beans[0]


def namenode(daemon: Daemon) -> str:
    if bean(daemon, "NameNode,name=NameNodeStatus")["State"] != "active":
        raise NotReady("starting")
    info = bean(daemon, "NameNode,name=NameNodeInfo")
    if info["Safemode"]:
        raise NotReady(info["Safemode"].partition("\n")[0])
    if missing := info["NumberOfMissingBlocks"]:
        return f"{missing} blocks are MISSING: run `hdfs fsck /` in `hadoopbox shell`"
    return f"{info['TotalBlocks']} blocks"


def datanode(daemon: Daemon) -> str:
    # This bean appears last; asking for the next one any sooner fills the log with errors.
    free = bean(daemon, "DataNode,name=FSDatasetState")["Remaining"]
    info = bean(daemon, "DataNode,name=DataNodeInfo")
    if not any(link["ActorState"] == "RUNNING" for link in json.loads(info["BPServiceActorInfo"])):
        raise NotReady("not registered with the NameNode")
    if free < 128 * 2**20:
        raise NotReady("no room for another block: free some disk space")
    blocks = sum(volume["numBlocks"] for volume in json.loads(info["VolumeInfo"]).values())
    return f"{blocks} blocks, {free / 2**30:.0f} GiB free"


def resourcemanager(daemon: Daemon) -> str:
    if yarn("info")["clusterInfo"]["state"] != "STARTED":
        raise NotReady("starting")
    load = yarn("metrics")["clusterMetrics"]
    return f"{load['appsRunning']} running, {load['availableMB']} of {load['totalMB']} MB free"


def nodemanager(daemon: Daemon) -> str:
    node = rest("GET", daemon.url("/ws/v1/node/info"))["nodeInfo"]
    if not node["nodeHealthy"]:
        raise NotReady(f"{node['healthReport'].strip()}: free some disk space")
    for known in (yarn("nodes?states=RUNNING")["nodes"] or {}).get("node", []):
        if known["id"] == node["id"]:
            return f"{known['numContainers']} containers"
    raise NotReady("not registered with the ResourceManager")
