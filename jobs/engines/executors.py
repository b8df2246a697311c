"""Has Spark's executors write a mapper's rows to HDFS straight from Arrow.

Handing the rows back to the JVM, to be sorted and encoded one at a time, takes twice as long. As in
Hadoop, each attempt's files wait under names of their own, and only those of the attempts that
Spark accepts are moved into place.
"""

import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryDirectory

import pyarrow as pa

from jobs.engines import Mapper
from jobs.engines.hdfs import Hdfs
from jobs.engines.parquet import PartitionedWriter
from jobs.tables import Table

ATTEMPTS = "_temporary"
TRANSFERS = 3


def attempt(
    namenodes: str, folder: str, table: Table, mapper: Mapper, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Runs in a task, and gives each file's path from `folder`, once it is moved there."""
    fs, name = Hdfs(namenodes), uuid.uuid4().hex
    # The working folder is the YARN container's, which is cleared away with it.
    with TemporaryDirectory(dir=".") as local, ThreadPoolExecutor(TRANSFERS) as pool:
        with closing(PartitionedWriter(Path(local), table, name)) as writer:
            for batch in batches:
                writer.write(mapper(batch))

        def upload(file: Path) -> str:
            with file.open("rb") as content:
                fs.create(_waiting(folder, file), content)
            return str(file.relative_to(local))

        paths = list(pool.map(upload, Path(local).rglob("*.parquet")))
    yield pa.record_batch({"path": pa.array(paths, pa.string())})


def commit(fs: Hdfs, folder: str, paths: list[str]) -> None:
    targets = [PurePosixPath(folder, path) for path in paths]
    with ThreadPoolExecutor(TRANSFERS) as pool:
        list(pool.map(fs.makedirs, {folder, *(str(target.parent) for target in targets)}))
        list(pool.map(lambda target: fs.mv(_waiting(folder, target), str(target)), targets))
    fs.rm(f"{folder}/{ATTEMPTS}", recursive=True)


def _waiting(folder: str, file: PurePath) -> str:
    return f"{folder}/{ATTEMPTS}/{file.name}"
