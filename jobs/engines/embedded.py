"""DuckDB in this process, over Parquet on the local disk."""

import glob
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import duckdb
import pyarrow as pa
from fsspec.implementations.local import LocalFileSystem

from jobs.engines import Mapper
from jobs.engines.dialect import MACROS, translate, translate_queries
from jobs.engines.parquet import PartitionedWriter
from jobs.errors import BadInput
from jobs.tables import Table

THREADS = min(pa.cpu_count(), 8)
MEMORY_PER_THREAD_MB = 400  # what a query needs beyond this goes to disk
BATCH_ROWS = 50_000


class Embedded:
    name = "embedded"
    has_catalog = False

    def __init__(self, folder: Path) -> None:
        self.fs = LocalFileSystem(auto_mkdir=True)
        self.root = str(folder / "warehouse")
        self._spill = tempfile.TemporaryDirectory(prefix="hadoopbox-")
        self._db = duckdb.connect(
            config={
                "threads": THREADS,
                "memory_limit": f"{max(THREADS, 2) * MEMORY_PER_THREAD_MB}MB",
                "temp_directory": self._spill.name,
                "preserve_insertion_order": False,
                "autoinstall_known_extensions": False,
            }
        )
        self._db.execute(f"set global TimeZone = 'UTC'; set enable_progress_bar = false; {MACROS}")

    def attach(self, table: Table, folders: Iterable[str]) -> None:
        files = [str(file) for folder in folders for file in Path(folder).glob("*.parquet")]
        if not files:
            return self.lend(table.name, table.arrow.empty_table())
        columns = ", ".join(f'"{name}"' for name in table.types)
        paths = ", ".join(_quoted(glob.escape(file)) for file in files)
        self._db.execute(
            f'create or replace view "{table.name}" as select {columns} from read_parquet('
            f"[{paths}], hive_partitioning = {bool(table.partition)}, "
            "hive_types_autocast = false)"
        )
        return None

    def lend(self, name: str, rows: pa.Table) -> None:
        self._db.from_arrow(rows).create_view(name)

    def define(self, name: str, query: str) -> None:
        self._db.execute(f'create or replace view "{name}" as {translate(query)}')

    def fetch(self, query: str) -> pa.Table:
        return self._db.sql(translate(query)).to_arrow_table()

    def fetch_all(self, queries: list[str]) -> list[pa.Table]:
        return [self.fetch(query) for query in queries]

    def run_statements(self, text: str) -> Iterator[pa.Table]:
        try:
            for query in translate_queries(text):
                yield self._db.sql(query).to_arrow_table()
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            raise BadInput(str(error)) from error

    def write(self, query: str, table: Table, folder: str, mapper: Mapper | None = None) -> None:
        Path(folder).mkdir(parents=True)
        if mapper:
            with closing(PartitionedWriter(Path(folder), table)) as writer:
                for batch in self._map(query, mapper):
                    writer.write(batch)
            return
        layout = f'partition_by ("{table.partition}")' if table.partition else "per_thread_output"
        self._db.execute(
            f"copy ({translate(table.select(query))}) to {_quoted(folder)} "
            f"(format parquet, {layout})"
        )

    def delete(self, path: str) -> None:
        if self.fs.exists(path):
            self.fs.rm(path, recursive=True)

    def update_catalog(self, statements: list[str]) -> None:
        """There is no Hive here: queries find their folders in the manifest."""

    def close(self) -> None:
        self._db.close()
        self._spill.cleanup()

    def _map(self, query: str, mapper: Mapper) -> Iterator[pa.RecordBatch]:
        with self._db.cursor() as cursor, ThreadPoolExecutor(THREADS) as pool:
            under_way: deque[Future[pa.RecordBatch]] = deque()
            for batch in cursor.sql(translate(query)).to_arrow_reader(BATCH_ROWS):
                under_way.append(pool.submit(mapper, batch))
                if len(under_way) > THREADS:
                    yield under_way.popleft().result()
            yield from (future.result() for future in under_way)


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
