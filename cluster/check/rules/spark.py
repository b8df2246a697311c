"""What spark-submit and SparkContext refuse at the start."""

import re

from cluster.check.config import Config
from cluster.check.rules import Problems, culprit, error, info, rule, warning
from cluster.check.values import JVM_SIZE

MASTER = re.compile(
    r"yarn|local(\[([0-9]+|\*)(\s*,\s*[0-9]+)?\])?|local-cluster\[.*\]|(k8s|mesos)://.+"
    r"|spark://[\w.\[\]:-]+:[0-9]+(,[\w.\[\]:-]+:[0-9]+)*"
)
CODECS = ("lz4", "lzf", "snappy", "zstd")


@rule
def spark_master(config: Config) -> Problems:
    master, mode = config["spark.master"], config["spark.submit.deployMode"]
    if not master.written or not master.value:
        return
    if master.value in ("yarn-client", "yarn-cluster"):
        fix = f"Write yarn, and set {mode.key} to {master.value[5:]}."
        yield warning(master, f"{master} is refused since Spark 3.", fix)
    elif not MASTER.fullmatch(master.value):
        # Other cluster managers plug in with a scheme of their own.
        plug_in = re.match(r"(?!spark|https?|yarn|hdfs)\w+://", master.value)
        fix = "Write yarn, local[*], spark://host:7077 or k8s://https://host:port."
        yield (warning if plug_in else error)(
            master, f"{master} is no master that Spark knows.", fix
        )
    elif master.value.startswith("local") and mode.value == "cluster":
        yield error(mode, f"{mode} cannot be used with {master}.", f"Set {mode.key} to client.")
    elif re.fullmatch(r"spark://.*:808[01]", master.value):
        yield warning(
            master, f"{master} has the port of a web page.", "Use the master's, usually 7077."
        )


@rule
def spark_jvm(config: Config) -> Problems:
    memory = config["spark.driver.memory"]
    if memory.written and memory.sound and not JVM_SIZE.fullmatch(memory.value):
        message = f"{memory} becomes -Xmx{memory.shown} in client mode, which Java refuses."
        report = warning if config["spark.submit.deployMode"].value == "cluster" else error
        yield report(memory, message, "End it in one letter, as in 512m or 2g.")
    for options, found in config.matching(r"spark\.(driver|executor|yarn\.am)\.\w+JavaOptions"):
        if "-Xmx" in options.value:
            message = f"{options.key} sets -Xmx, which Spark refuses."
            yield error(options, message, f"Use spark.{found[1]}.memory.")
        elif "-Dspark" in options.value and found[1] != "driver":
            message = f"{options.key} sets a Spark key with -D, which Spark refuses."
            yield error(options, message, "Put the key on a line of its own.")


@rule
def dynamic_allocation(config: Config) -> Problems:
    switch, service = (
        config["spark.dynamicAllocation.enabled"],
        config["spark.shuffle.service.enabled"],
    )
    tracking = config["spark.dynamicAllocation.shuffleTracking.enabled"]
    other = (
        config["spark.decommission.enabled"].on
        or config["spark.shuffle.sort.io.plugin.class"].written
        or (config["spark.master"].value.startswith("local") and config["spark.master"].written)
    )
    if switch.on and service.off and not other and not (tracking.on and tracking.written):
        message = (
            f"{switch} needs {service.key} or {tracking.key}, or applications fail at the start"
        )
        fix = "Turn one of the two on."
        if tracking.off:
            yield error(switch, f"{message}.", fix)
        else:
            yield info(switch, f"{message}; tracking is on by default only since Spark 3.4.", fix)


@rule
def spark_conflict(config: Config) -> Problems:
    task, cores = config["spark.task.cpus"], config["spark.executor.cores"]
    counted = cores.written or config["spark.master"].value == "yarn"
    if counted and task.number and cores.number and task.number > cores.number:
        message = f"{task} is above {cores}, so no task can run."
        yield error(culprit(task, cores), message, f"Raise {cores.key}.")
    codec = config["spark.io.compression.codec"]
    if codec.sound and "." not in codec.value and codec.value.lower() not in CODECS:
        message = f"{codec} must be one of {', '.join(CODECS)}, or a class."
        yield error(codec, message, "Correct the value.")._replace(rule="bad-choice")
    serializer = config["spark.serializer"]
    if serializer.sound and "." not in serializer.value:
        fix = "Write it like org.apache.spark.serializer.KryoSerializer."
        yield error(serializer, f"{serializer} must be a class's full name.", fix)._replace(
            rule="bad-class"
        )
    jars, archive = config["spark.yarn.jars"], config["spark.yarn.archive"]
    if jars.written and archive.written:
        yield warning(
            jars, f"{jars.key} is ignored, because {archive.key} is set.", "Keep one of the two."
        )
