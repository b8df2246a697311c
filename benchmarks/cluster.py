"""Times the default cluster, in a home of its own: python -m benchmarks.cluster

Build the image first, with `make up`, or the first start includes that.
"""

import tempfile
import time
from pathlib import Path

from cluster.compose import engine, image
from tests.clusters import own_cluster, resident_mib
from tests.conftest import Box


def report(label: str, box: Box, *words: str) -> None:
    began = time.monotonic()
    box(*words)
    print(f"{label:36}{time.monotonic() - began:7.1f} s", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, own_cluster(Path(folder)) as box:
        report("run-all, embedded", box, "run-all")
        report("the first up", box, "up")
        time.sleep(10)
        print(f"{'idle resident memory':36}{resident_mib(box) / 1024:7.1f} GiB")
        report("run-all, on a cluster just started", box, "run-all")
        report("run-all, again", box, "run-all")
        print(f"{'resident memory after that':36}{resident_mib(box) / 1024:7.1f} GiB")
        report("--help", box, "--help")
        report("status", box, "status")
        report("show", box, "show", "weblog_daily")
        report('sql "select 1"', box, "sql", "select 1")
        report("up, with nothing to do", box, "up")
        report("down", box, "down")
        report("a later up", box, "up")
    print(f"{'image':36}{engine.connect().images.get(image.tag()).attrs['Size'] / 1e9:7.1f} GB")


if __name__ == "__main__":
    main()
