"""Addresses that must agree between files, and reach the daemon from other hosts."""

import re

from cluster.check import roles
from cluster.check.config import Config
from cluster.check.network import WILDCARDS, is_loopback, split_address, split_list, split_uri
from cluster.check.rules import Problems, error, rule, warning
from cluster.check.rules.hdfs_ha import namenodes
from cluster.check.rules.zookeeper import servers

NAMENODE_PORT = 8020
WEB_PORTS = (9870, 9871, 50070, 50470, 8088)
# Whichever file holds these, they describe the one cluster.
IDENTITY = re.compile(
    r"fs\.defaultFS|dfs\.nameservices|dfs\.ha\.namenodes\..+|dfs\.namenode\.rpc-address.*"
    r"|hadoop\.security\.authentication|hadoop\.rpc\.protection|dfs\.data\.transfer\.protection"
    r"|hive\.metastore\.(uris|warehouse\.dir|sasl\.enabled)|hbase\.zookeeper\.quorum|dfs\.replication"
    r"|zookeeper\.znode\.parent|javax\.jdo\.option\.ConnectionURL|spark\.shuffle\.service\.port"
    r"|yarn\.resourcemanager\.(hostname|address)|mapreduce\.framework\.name"
)
QUORUMS = (
    r"(ha|hbase|hive)\.zookeeper\.quorum|hadoop\.zk\.address|yarn\.resourcemanager\.zk-address"
)


@rule
def hdfs_address(config: Config) -> Problems:
    """Each hdfs:// URI, in any file, against the NameNodes that the files describe."""
    default, services = config["fs.defaultFS"], config["dfs.nameservices"]
    rpc = config["dfs.namenode.rpc-address"]
    single = rpc if rpc.sound else default
    home = split_address(split_uri(single.value).authority if single is default else single.value)
    standby = {
        split_address(address.value).host: service
        for service, addresses in namenodes(config).items()
        for address in addresses.values()
        if len(addresses) > 1
    }
    for setting in config.written:
        scheme, authority, _ = split_uri(setting.value)
        if scheme != "hdfs" or not authority or not setting.sound:
            continue
        host, port = split_address(authority)
        if host in map(str.lower, services.items):
            if port not in (None, NAMENODE_PORT) and host in standby.values():
                message = f"{setting} gives a port to a nameservice, which Hadoop refuses."
                yield error(setting, message, f"Write hdfs://{host} with no port.")
        elif host in standby:
            message = f"{setting} names one NameNode of {services}, so it fails after a failover."
            yield warning(setting, message, f"Write hdfs://{standby[host]}.")
        elif port in WEB_PORTS:
            message = f"{setting} has the port of a web page, not of the NameNode's RPC."
            yield warning(setting, message, "Use the RPC port, usually 8020 or 9000.")
        elif (
            standby
            and (port is None or setting.key == default.key)
            and "." not in host * (port is None)
        ):
            message = f"{setting} names neither a NameNode nor one of {services}."
            yield warning(setting, message, f"Write hdfs://{services.items[0]}.")
        elif home.host and not services.written and not (setting.key == single.key):
            same = host == home.host or home.host in WILDCARDS
            port_differs = same and (port or NAMENODE_PORT) != (home.port or NAMENODE_PORT)
            host_differs = not same and (is_loopback(host) or setting.key == "hbase.rootdir")
            if port_differs or (host_differs and split_uri(default.value).scheme == "hdfs"):
                message = f"{setting} is not the NameNode of {single}."
                yield warning(setting, message, "Use the same host and port in both.")


@rule
def default_file_system(config: Config) -> Problems:
    default = config["fs.defaultFS"]
    daemons = any(config.matching(r"dfs\.(namenode\.name\.dir|datanode\.data\.dir|nameservices)"))
    addressed = config["dfs.namenode.rpc-address"].written
    if daemons and not addressed and split_uri(default.value).scheme == "file":
        message = f"{default} is the local disk, although hdfs-site.xml sets up HDFS."
        yield warning(default, message, "Set it to hdfs://HOST:8020, or to the nameservice.")


@rule
def unreachable_address(config: Config) -> Problems:
    remote = [worker for worker in config.workers if not is_loopback(worker.raw)]
    keys = (
        r"fs\.defaultFS|dfs\.namenode\.rpc-address.*|hbase\.zookeeper\.quorum|spark\.driver\.host"
        r"|yarn\.resourcemanager\.(hostname|address|(scheduler|resource-tracker)\.address)(\..+)?"
        r"|mapreduce\.jobhistory\.address|hive\.metastore\.uris"
    )
    for setting, _ in config.matching(keys):
        host = split_address(split_uri(setting.value).authority or setting.value).host
        told = host in WILDCARDS and setting.key.startswith(("fs.", "spark."))
        if told or (len(remote) > 1 and (is_loopback(host) or host in WILDCARDS)):
            message = f"{setting} is what other hosts connect to, and for them it means themselves."
            yield warning(
                setting, message, "Use the host's name; the bind keys say where to listen."
            )
    manager = config["yarn.resourcemanager.hostname"]
    named = any(config.matching(r"yarn\.resourcemanager\.(hostname|resource-tracker\.address).*"))
    if len(remote) > 1 and config.lacks(manager.key) and not named:
        message = (
            f"{manager.key} is not set, so each worker looks for the ResourceManager on itself."
        )
        yield warning(manager, message, "Set it to the ResourceManager's host.")


@rule
def files_disagree(config: Config) -> Problems:
    for setting in config.written:
        name = config.catalogue.canonical(setting.key.removeprefix("spark.hadoop."))
        if IDENTITY.fullmatch(name) and setting.sound:
            main = config[name]
            if main.written and main.sound and main.role != setting.role:
                if {each.rstrip("/") for each in main.items} != {
                    e.rstrip("/") for e in setting.items
                }:
                    message = f"{setting} differs from {main} in {main.role}."
                    yield warning(setting, message, "Keep it in one file, or make the two equal.")
    for one, other, compare in (
        ("spark.eventLog.dir", "spark.history.fs.logDirectory", _path),
        ("spark.sql.warehouse.dir", "hive.metastore.warehouse.dir", _path),
        ("hive.metastore.uris", "hive.metastore.port", _port),
        ("yarn.log.server.url", "mapreduce.jobhistory.webapp.address", _port),
        ("spark.yarn.historyServer.address", "spark.history.ui.port", _port),
        ("hbase.zookeeper.property.clientPort", "clientPort", _port),
        ("hbase.security.authentication", "hadoop.security.authentication", str.lower),
    ):
        first, second = config[one], config[other]
        stated = first.written and second.written
        stated |= second.written and second.key == "clientPort" and not _has_ports(config)
        if stated and first.sound and second.sound and not first.value.startswith("https"):
            if compare(first.value) != compare(second.value):
                message = f"{first} does not match {second}."
                yield warning(first, message, f"Make {first.key} and {second.key} agree.")
    yield from _zookeeper_clients(config)


def _has_ports(config: Config) -> bool:
    return ":" in config["hbase.zookeeper.quorum"].value


def _path(text: str) -> tuple[bool, str]:
    uri = split_uri(text)
    return uri.scheme == "file", uri.path.rstrip("/")


def _port(text: str) -> int | None:
    first = split_list(text)[0] if split_list(text) else ""
    return split_address(split_uri(first).authority or f":{first}").port


def _zookeeper_clients(config: Config) -> Problems:
    known, client = servers(config), config["clientPort"]
    hosts = {server.host for server in known}
    ports = {
        client.number,
        config["secureClientPort"].number,
        *(each.client_port for each in known),
    }
    for quorum, _ in config.matching(QUORUMS):
        addresses = [split_address(each) for each in split_list(quorum.value.partition("/")[0])]
        ours = [each for each in addresses if each.host in hosts or not hosts]
        if (
            client.number
            and len(hosts) == len(known)
            and any(each.port not in ports for each in ours)
        ):
            message = f"{quorum} has a port that is not {client} in zoo.cfg."
            yield warning(quorum, message, "Use ZooKeeper's client port.")
        elif (
            any(each.port in (2888, 3888) for each in addresses)
            and roles.ZOO not in config.documents
        ):
            message = f"{quorum} has a port that ZooKeeper's servers use among themselves."
            yield warning(quorum, message, "Use ZooKeeper's client port, usually 2181.")
        elif (
            len(hosts) > 2 and ours and {each.host for each in addresses} != hosts - set(WILDCARDS)
        ):
            if not hosts & set(WILDCARDS) and all(server.votes for server in known):
                message = f"{quorum} does not list the servers that zoo.cfg has."
                yield warning(quorum, message, "List every server of the ensemble.")
