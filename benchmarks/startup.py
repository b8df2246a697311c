"""From nothing running to the first SQL answer, and the memory held afterwards."""

import time

from benchmarks.baselines import stock
from benchmarks.bench import limit, ratio
from tests.clusters import resident_mib, sh

SETTLING_SECONDS = 15


def twice(bench, start):
    """Seconds for a new cluster and for one that holds a file, and the GiB that it idles in."""

    def seconds():
        began = time.monotonic()
        start(box)
        return time.monotonic() - began

    with bench.cluster() as box:
        first = seconds()
        time.sleep(SETTLING_SECONDS)
        memory = resident_mib(box) / 1024
        sh(box, "echo kept | hdfs dfs -put - /kept")
        box("down")
        later = seconds()
        assert sh(box, "hdfs dfs -cat /kept") == "kept\n"
    return first, later, memory


def beside_stock(bench):
    first, later, memory = twice(bench, lambda box: box("up"))
    stock_first, stock_later, stock_memory = twice(bench, stock.start)
    yield ratio("`up`, a new cluster", first, "stock settings", stock_first)
    yield ratio("`up`, after `down`", later, "stock settings", stock_later)
    yield limit("`up`, the slower of those", max(first, later), 45)
    yield limit("Idle memory", memory, 4, "GiB", ("stock settings", stock_memory))
