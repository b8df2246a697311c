"""Settings that depend on others: void while a switch is off, or needed once it is on."""

import re

from cluster.check.config import Config
from cluster.check.finding import Severity
from cluster.check.rules import Problem, Problems, rule, warning

OFF = ("false", "0", "simple")
# Each switch, and the keys that do nothing while it is off.
GOVERNS = {
    "yarn.log-aggregation-enable": r"yarn\.log-aggregation\.retain-.*"
    r"|yarn\.nodemanager\.(remote-app-log-dir|log-aggregation\.).*|yarn\.log\.server\.url",
    "yarn.resourcemanager.ha.enabled": r"yarn\.resourcemanager\.(ha\.rm-ids|ha\.id|hostname\..+)",
    "yarn.resourcemanager.recovery.enabled": r"yarn\.resourcemanager\.store\.class",
    "yarn.resourcemanager.scheduler.monitor.enable": r"yarn\.resourcemanager\.monitor\.capacity\..*",
    "yarn.nodemanager.recovery.enabled": r"yarn\.nodemanager\.recovery\.(dir|supervised)",
    "yarn.nodemanager.resource.detect-hardware-capabilities": r"yarn\.nodemanager\.resource\."
    r"(system-reserved-memory-mb|pcores-vcores-multiplier|count-logical-processors-as-cores)",
    "yarn.node-labels.enabled": r"yarn\.node-labels\.fs-store\.root-dir",
    "yarn.acl.enable": r"yarn\.admin\.acl|yarn\.scheduler\.capacity\..*\.acl_(submit|administer_q).*",
    "yarn.timeline-service.enabled": r"yarn\.system-metrics-publisher\.enabled",
    "mapreduce.map.output.compress": r"mapreduce\.map\.output\.compress\.codec",
    "mapreduce.output.fileoutputformat.compress": r"mapreduce\.output\.fileoutputformat\.compress\.codec",
    "mapreduce.job.ubertask.enable": r"mapreduce\.job\.ubertask\.max.*",
    "mapreduce.jobhistory.cleaner.enable": r"mapreduce\.jobhistory\.max-age-ms",
    "fs.trash.interval": r"fs\.trash\.checkpoint\.interval",
    "dfs.permissions.enabled": r"dfs\.namenode\.(acls\.enabled|inode\.attributes\.provider\.class)",
    "dfs.encrypt.data.transfer": r"dfs\.encrypt\.data\.transfer\.algorithm",
    "dfs.client.read.shortcircuit": r"dfs\.client\.read\.shortcircuit\..*",
    "hadoop.security.authentication": r"dfs\.(name|data|journal)node\.keytab\.file"
    r"|yarn\.(resource|node)manager\.keytab",
    "hbase.cluster.distributed": r"hbase\.zookeeper\.quorum",
    "hbase.security.authorization": r"hbase\.security\.exec\.permission\.checks",
    "hive.exec.parallel": r"hive\.exec\.parallel\.thread\.number",
    "hive.exec.dynamic.partition": r"hive\.exec\.dynamic\.partition\.mode",
    "hive.server2.use.SSL": r"hive\.server2\.keystore\.path",
    "hive.server2.support.dynamic.service.discovery": r"hive\.server2\.zookeeper\.namespace",
    "spark.dynamicAllocation.enabled": r"spark\.dynamicAllocation\.(\w+Executors|\w+Timeout)",
    "spark.eventLog.enabled": r"spark\.eventLog\.(dir|compress|rolling\.enabled)",
    "spark.memory.offHeap.enabled": r"spark\.memory\.offHeap\.size",
    "spark.history.fs.cleaner.enabled": r"spark\.history\.fs\.cleaner\.(maxAge|interval|maxNum)",
    "spark.speculation": r"spark\.speculation\.(interval|multiplier|quantile)",
    "spark.sql.adaptive.enabled": r"spark\.sql\.adaptive\.\w+\.enabled",
    "spark.authenticate": r"spark\.(authenticate\.secret|network\.crypto\.enabled)",
    "autopurge.purgeInterval": r"autopurge\.snapRetainCount",
    "admin.enableServer": r"admin\.serverPort",
}
# While the first key matches the pattern, one of the others must be set.
# fmt: off
NEEDS: list[tuple[str, str, str, Severity]] = [
    ("dfs.client.read.shortcircuit", "true",
     "dfs.domain.socket.path dfs.client.use.legacy.blockreader.local", "error"),
    ("net.topology.node.switch.mapping.impl", ".*TableMapping", "net.topology.table.file.name",
     "warning"),
    ("hadoop.security.group.mapping", r".*\.LdapGroupsMapping",
     "hadoop.security.group.mapping.ldap.url", "error"),
    ("hadoop.http.authentication.type", "kerberos", "hadoop.http.authentication.kerberos.keytab",
     "warning"),
    ("yarn.resourcemanager.store.class", ".*ZKRMStateStore",
     "hadoop.zk.address yarn.resourcemanager.zk-address", "warning"),
    ("yarn.nodemanager.recovery.enabled", "true", "yarn.nodemanager.address", "warning"),
    ("mapreduce.application.framework.path", ".+", "mapreduce.application.classpath", "warning"),
    ("hbase.bucketcache.ioengine", ".+", "hbase.bucketcache.size", "error"),
    ("hbase.bucketcache.size", "[0-9.]*[1-9][0-9.]*", "hbase.bucketcache.ioengine", "warning"),
    ("hbase.cluster.distributed", "true", "hbase.rootdir", "warning"),
    ("hbase.security.authentication", "kerberos", "hbase.regionserver.kerberos.principal", "warning"),
    ("hive.server2.authentication", "kerberos", "hive.server2.authentication.kerberos.principal",
     "warning"),
    ("hive.server2.authentication", "kerberos", "hive.server2.authentication.kerberos.keytab",
     "warning"),
    ("hive.server2.authentication", "ldap", "hive.server2.authentication.ldap.url", "warning"),
    ("hive.server2.authentication", "custom", "hive.server2.custom.authentication.class", "warning"),
    ("hive.server2.authentication", "pam", "hive.server2.authentication.pam.services", "warning"),
    ("hive.server2.use.SSL", "true", "hive.server2.keystore.path", "warning"),
    ("hive.metastore.sasl.enabled", "true", "hive.metastore.kerberos.principal", "warning"),
    ("hive.server2.support.dynamic.service.discovery", "true", "hive.zookeeper.quorum", "warning"),
    ("hive.compactor.initiator.on", "true", "hive.compactor.worker.threads", "warning"),
    ("spark.memory.offHeap.enabled", "true", "spark.memory.offHeap.size", "error"),
    ("spark.deploy.recoveryMode", "zookeeper", "spark.deploy.zookeeper.url", "warning"),
    ("spark.kerberos.principal", ".+", "spark.kerberos.keytab", "warning"),
    ("secureClientPort", ".+", "serverCnxnFactory", "warning"),
]
# fmt: on


@rule
def void_setting(config: Config) -> Problems:
    for name, governed in GOVERNS.items():
        switch = config[name]
        if switch.value.lower() not in OFF:
            continue
        for setting, _ in config.matching(governed):
            # Cluster managers write out every default, and those express no wish.
            usual = (
                "",
                "*",
                "localhost",
                "127.0.0.1",
                setting.about.default if setting.about else "",
            )
            if setting.raw.strip() not in usual and not setting.off:
                message = f"{setting.key} has no effect while {switch} is off."
                yield warning(setting, message, f"Turn {name} on, or remove {setting.key}.")


@rule
def missing_setting(config: Config) -> Problems:
    for name, pattern, needed, severity in NEEDS:
        switch, keys = config[name], needed.split()
        if switch.written and re.fullmatch(pattern, switch.value, re.IGNORECASE):
            zero = config[keys[0]].written and config[keys[0]].number == 0
            if zero or (config.lacks(keys[0]) and not any(config[key].written for key in keys)):
                message = f"{switch} needs {keys[0]}, which is {'0' if zero else 'not set'}."
                yield Problem(severity, config[keys[0]], message, f"Set {keys[0]}.")
