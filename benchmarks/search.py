"""Time and memory of the search job on synthetic rows, embedded and on a running cluster.

python -m benchmarks.search [--rows N] [--cluster-home FOLDER]
"""

import argparse
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from benchmarks.process import HADOOPBOX, measure
from cluster.home import Home
from jobs.search.sample import write_sample

DATASET = "search_benchmark"


def cluster_mb(home: Path) -> float:
    """What `docker stats` counts for all the cluster's containers."""
    argv = ["docker", "stats", "--no-stream", "--format", "{{.Name}} {{.MemUsage}}"]
    rows = map(str.split, subprocess.check_output(argv, text=True).splitlines())
    sizes = (row[1] for row in rows if row[0].startswith(Home(home).name))
    return sum(
        float(size[:-3]) * {"Ki": 2**-10, "Mi": 1, "Gi": 1024}[size[-3:-1]] for size in sizes
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--cluster-home", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_sample(folder, arguments.rows)
        run = ("run", "search", folder / "queries.tsv", "--dataset", DATASET)
        show = ("show", "search_top_keywords", "--dataset", DATASET)
        print(f"{arguments.rows:,} rows, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        embedded = (HADOOPBOX, "--home", folder / "home")
        print(f"embedded: {measure(*embedded, *run)}")
        if not (home := arguments.cluster_home):
            return
        cluster, memory = (HADOOPBOX, "--home", home), [cluster_mb(home.resolve())]
        with ThreadPoolExecutor() as pool:
            job = pool.submit(measure, *cluster, *run)
            while not wait([job], timeout=1).done:
                memory.append(cluster_mb(home.resolve()))
        print(
            f"cluster:  {job.result().seconds:.1f} s; its containers went from "
            f"{memory[0]:,.0f} MB to at most {max(memory):,.0f} MB"
        )
        assert measure(*cluster, *show).output == measure(*embedded, *show).output
        measure(*cluster, "datasets", "drop", DATASET, "--yes")


if __name__ == "__main__":
    main()
