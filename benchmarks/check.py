"""Times `hadoopbox check` on three synthetic folders, beside Hadoop's own `conftest`.

    python benchmarks/check.py [FOLDER_FOR_JARS]

With a folder for the jars, which Maven fills, `conftest` is timed too; it checks XML shape only.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import escape

from cluster.check import roles
from cluster.check.catalogue import catalogue
from cluster.check.generate.releases import RELEASES, fetch
from cluster.config import render
from cluster.spec import Spec

RUNS = 11
# An installed Python keeps its bytecode.
ENVIRONMENT = {key: text for key, text in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def folders() -> dict[str, dict[str, str]]:
    ours = render(Spec(workers=3, ha=True, hbase=True))
    ours = {name: text for name, text in ours.items() if name in roles.BY_NAME}
    misspelt = ours | {roles.HDFS: ours[roles.HDFS].replace("dfs.namenode.", "dfs.namnode.")}
    keys = [key for name in catalogue().names if (key := catalogue().get(name)) and key.listed]
    everything = {
        file: "<configuration>\n"
        + "".join(
            f"<property><name>{key.name}</name><value>{escape(key.default)}</value></property>\n"
            for key in keys
            if key.file == file and not key.status
        )
        + "</configuration>\n"
        for file in (*roles.HADOOP, roles.HIVE, roles.HBASE)
    }
    return {
        "HA with HBase": ours,
        "the same, misspelt": misspelt,
        "every default": ours | everything,
    }


def timed(command: list[str]) -> tuple[float, float]:
    """Median seconds on the clock, and of CPU."""
    walls, cpus = [], []
    for _ in range(RUNS):
        cpu, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)
        walls.append(time.perf_counter() - start)
        cpus.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu)
        if not done.stdout:
            sys.exit(f"{command[0]} printed nothing:\n{done.stderr}")
    return statistics.median(walls), statistics.median(cpus)


def main() -> None:
    jars = fetch(RELEASES[0], Path(sys.argv[1]).resolve())[1] if sys.argv[1:] else []
    print(f"load average {os.getloadavg()[0]:.1f}; medians of {RUNS} runs")
    for title, files in folders().items():
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text, encoding="utf-8")
            count = sum(text.count("<name>") for text in files.values())
            wall, cpu = timed([str(Path(sys.executable).with_name("hadoopbox")), "check", folder])
            line = f"{title} ({count} XML keys): {wall:.2f} s, {cpu:.2f} s of CPU"
            if jars:
                java = ["java", "-cp", os.pathsep.join(map(str, jars))]
                peer = timed([*java, "org.apache.hadoop.util.ConfTest", "-conffile", folder])
                line += (
                    f"; conftest {peer[0]:.2f} s, {peer[1]:.2f} s of CPU ({peer[0] / wall:.1f}x)"
                )
            print(line)


if __name__ == "__main__":
    main()
