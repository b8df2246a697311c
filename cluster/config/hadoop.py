"""Settings for HDFS, YARN and MapReduce."""

from cluster import sizing
from cluster.config.formats import Settings
from cluster.layout import CONFIG_DIR, DATA_DIR
from cluster.plan import Plan

CLASSPATH = f"{CONFIG_DIR},/opt/hadoopbox/hadoop/lib/*"
FREE_SPACE_FLOOR_MB = 1024


def file_system(plan: Plan) -> str:
    return f"hdfs://{plan.host('namenode')}:8020"


def core(plan: Plan) -> Settings:
    return {
        "fs.defaultFS": file_system(plan),
        "fs.trash.interval": 1440,
        "hadoop.tmp.dir": f"{DATA_DIR}/tmp-${{user.name}}",
        "io.file.buffer.size": 65536,
    }


def hdfs(plan: Plan) -> Settings:
    port = plan.spec.ports
    return {
        "dfs.replication": plan.replication,
        "dfs.namenode.name.dir": f"file://{DATA_DIR}/name",
        "dfs.namenode.rpc-bind-host": "0.0.0.0",
        "dfs.namenode.http-address": f"{plan.host('namenode')}:{port.namenode}",
        "dfs.namenode.http-bind-host": "0.0.0.0",
        "dfs.namenode.safemode.extension": 0,
        # There is no SecondaryNameNode; the NameNode folds its edits in at each start.
        "dfs.namenode.num.extra.edits.retained": 10000,
        # Readers and writers avoid a dead DataNode long before it is declared dead.
        "dfs.namenode.avoid.read.stale.datanode": True,
        "dfs.namenode.avoid.write.stale.datanode": True,
        "dfs.datanode.data.dir": f"file://{DATA_DIR}/blocks",
        "dfs.datanode.http.address": f"0.0.0.0:${{env.WEB_PORT:-{port.datanode}}}",
        "dfs.datanode.du.reserved": FREE_SPACE_FLOOR_MB * 2**20,
        # Every replica is on one machine, so a power cut would take them all from the page cache.
        "dfs.datanode.synconclose": True,
        # The default 400 ms is paid whenever a file closes before its last block is reported.
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 25,
        "dfs.client.block.write.locateFollowingBlock.retries": 10,
        # A small cluster has no spare DataNode to put in a failed one's place.
        "dfs.client.block.write.replace-datanode-on-failure.best-effort": True,
        "dfs.webhdfs.rest-csrf.enabled": True,
    }


def yarn(plan: Plan) -> Settings:
    sizes, port = plan.sizes, plan.spec.ports
    manager = plan.all("resourcemanager")[0]
    disk_check = "yarn.nodemanager.disk-health-checker"
    return {
        "yarn.resourcemanager.hostname": manager.host,
        "yarn.resourcemanager.bind-host": "0.0.0.0",
        "yarn.resourcemanager.webapp.address": f"{manager.public_host}:{port.resourcemanager}",
        "yarn.resourcemanager.webapp.rest-csrf.enabled": True,
        "yarn.resourcemanager.recovery.enabled": True,
        "yarn.resourcemanager.store.class": (
            "org.apache.hadoop.yarn.server.resourcemanager.recovery.ZKRMStateStore"
        ),
        "yarn.resourcemanager.zk-address": f"{plan.host('zookeeper')}:2181",
        "yarn.resourcemanager.max-completed-applications": 200,
        "yarn.resourcemanager.connect.retry-interval.ms": 1000,
        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 500,
        "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms": 1000,
        "yarn.scheduler.minimum-allocation-mb": sizing.STEP,
        "yarn.scheduler.maximum-allocation-mb": sizes.node_memory,
        "yarn.scheduler.maximum-allocation-vcores": sizes.node_cores,
        # With a fixed port a restarted NodeManager replaces its old self.
        "yarn.nodemanager.address": "0.0.0.0:8041",
        "yarn.nodemanager.webapp.address": f"0.0.0.0:${{env.WEB_PORT:-{port.nodemanager}}}",
        "yarn.nodemanager.webapp.rest-csrf.enabled": True,
        "yarn.nodemanager.resource.memory-mb": sizes.node_memory,
        "yarn.nodemanager.resource.cpu-vcores": sizes.node_cores,
        # A JVM reserves far more address space than it uses; resident memory is still checked.
        "yarn.nodemanager.vmem-check-enabled": False,
        "yarn.nodemanager.local-dirs": f"{DATA_DIR}/yarn/local",
        "yarn.nodemanager.log-dirs": f"{DATA_DIR}/yarn/logs",
        "yarn.nodemanager.aux-services": "mapreduce_shuffle",
        "yarn.nodemanager.env-whitelist": (
            "JAVA_HOME,HADOOP_HOME,HADOOP_CONF_DIR,SPARK_HOME,PATH,LANG,TZ,MALLOC_ARENA_MAX"
        ),
        # A laptop's disk is often over 90% full with plenty left, so the floor is in megabytes.
        f"{disk_check}.max-disk-utilization-per-disk-percentage": 100,
        f"{disk_check}.min-free-space-per-disk-mb": FREE_SPACE_FLOOR_MB,
        f"{disk_check}.interval-ms": 15000,
        "yarn.application.classpath": CLASSPATH,
        "yarn.log-aggregation-enable": True,
        "yarn.log-aggregation.retain-seconds": 7 * 24 * 3600,
    }


def scheduler() -> Settings:
    prefix = "yarn.scheduler.capacity"
    return {
        f"{prefix}.root.queues": "default",
        f"{prefix}.root.default.capacity": 100,
        # Masters may take a quarter of YARN, which is half of what the SQL service leaves. More
        # would let them fill it and wait for ever for tasks. One master is always admitted.
        f"{prefix}.maximum-am-resource-percent": 0.3,
        f"{prefix}.node-locality-delay": 0,
    }


def mapreduce(plan: Plan) -> Settings:
    task = plan.sizes.mapreduce
    jvm = f"-Xmx{task.heap}m -XX:+UseSerialGC"
    return {
        "mapreduce.framework.name": "yarn",
        "mapreduce.application.classpath": CLASSPATH,
        "mapreduce.jvm.add-opens-as-default": True,
        "yarn.app.mapreduce.am.resource.mb": task.memory,
        "yarn.app.mapreduce.am.command-opts": f"{jvm} -XX:TieredStopAtLevel=1",
        "yarn.app.mapreduce.am.staging-dir": "/user",
        "mapreduce.map.memory.mb": task.memory,
        "mapreduce.map.java.opts": jvm,
        "mapreduce.reduce.memory.mb": task.memory,
        "mapreduce.reduce.java.opts": jvm,
        "mapreduce.task.io.sort.mb": task.heap // 4,
        # An early reducer would hold a container that the remaining maps need.
        "mapreduce.job.reduce.slowstart.completedmaps": 1.0,
        "mapreduce.client.completion.pollinterval": 500,
    }
