"""Every heap and container size, derived from one memory budget. All sizes are in MiB."""

from dataclasses import dataclass
from typing import NamedTuple


class Footprint(NamedTuple):
    heap: int
    resident: int


# What each service needs in the smallest cluster: its heap (for MySQL, its buffer pool), and the
# resident memory measured with that heap while the jobs run.
FOOTPRINTS = {
    "zookeeper": Footprint(64, 90),
    "mysql": Footprint(128, 200),
    "namenode": Footprint(256, 240),
    "datanode": Footprint(160, 190),
    "resourcemanager": Footprint(192, 250),
    "nodemanager": Footprint(128, 210),
    "metastore": Footprint(256, 310),
    "hiveserver": Footprint(768, 1100),
    "web": Footprint(0, 140),
    "client": Footprint(0, 450),
}
PER_WORKER = ("datanode", "nodemanager")

# YARN hands out memory in multiples of this.
STEP = 128
# An executor of the SQL service, or a user's application master with one task beside it.
SMALLEST_SHARE = 1536
# Past the least that works, this part of any extra memory goes to the daemons, the rest to YARN.
DAEMONS_PART = 0.25


@dataclass(frozen=True)
class Container:
    memory: int
    heap: int

    @property
    def overhead(self) -> int:
        return self.memory - self.heap


@dataclass(frozen=True)
class Sizes:
    heaps: dict[str, int]
    node_memory: int
    node_cores: int
    mapreduce: Container
    spark: Container
    sql_executor: Container
    sql_executors: int
    sql_cores: int


def daemons_memory(workers: int) -> int:
    return sum(
        footprint.resident * (workers if service in PER_WORKER else 1)
        for service, footprint in FOOTPRINTS.items()
    )


def least_memory(workers: int) -> int:
    return daemons_memory(workers) + SMALLEST_SHARE * max(2, workers)


def replication(workers: int) -> int:
    return min(3, workers)


def round_down(memory: float, step: int = STEP) -> int:
    return int(memory // step * step)


def derive(memory: int, workers: int, cores: int) -> Sizes:
    daemons = daemons_memory(workers)
    # The first GiB of extra memory is all YARN's: small executors are the first thing to hurt.
    spare = max(0, memory - least_memory(workers) - 1024) * DAEMONS_PART
    growth = min(1 + spare / daemons, 8)
    node = round_down((memory - daemons * growth) / workers)

    # The SQL service takes half of YARN, so a user's own application never waits for room. It takes
    # whole nodes where it can, since one large JVM warms up sooner than two small ones.
    executor = node if workers > 1 else round_down(node / 2)
    # Python workers live beside the executor's heap, in the same container.
    executor_heap = round_down(executor * 0.55, 32)
    task = min(2048, max(512, round_down(node / 4)))
    spark = min(4096, round_down(executor / 2))
    return Sizes(
        heaps={name: round_down(need.heap * growth, 32) for name, need in FOOTPRINTS.items()},
        node_memory=node,
        node_cores=cores,
        mapreduce=Container(task, round_down(task * 0.7, 32)),
        spark=Container(spark, max(480, round_down(spark * 0.6, 32))),
        sql_executor=Container(executor, executor_heap),
        sql_executors=max(1, workers // 2),
        sql_cores=max(1, min(cores, executor_heap // 400)),
    )
