"""One job's folders in one dataset, as a run changes them.

<root>/box_<dataset>.db/<job>/<table>/run=<id>.<n>/<column>=<value>/*.parquet
"""

import itertools
import re
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import quote, unquote

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.engines import Engine, Mapper
from jobs.manifest import WHOLE, Manifest, database_of
from jobs.tables import Table


class Warehouse:
    def __init__(self, engine: Engine, dataset: str, job: str, manifest: Manifest, run_id: int = 0):
        self.engine = engine
        self.root = f"{engine.root}/{database_of(dataset)}.db/{job}"
        self.manifest = manifest
        self._names = (f"run={run_id}.{n}" for n in itertools.count(1))
        self._written: set[str] = set()
        self._attached: dict[str, list[str]] = {}
        self._views: dict[str, set[str]] = {}  # and the names that each one reads
        self._only: dict[str, Collection[str]] = {}

    def declare(self, table: Table) -> dict[str, str]:
        """Make the table known, empty if it is new, and return its folders by partition."""
        self.manifest.tables[table.name] = table
        return self.manifest.folders.setdefault(table.name, {})

    def narrow(self, table: Table, partitions: Collection[str] | None) -> None:
        """Let later queries see only these partitions, or with None all of them again."""
        self._only.pop(table.name, None)
        if partitions is not None:
            self._only[table.name] = set(partitions)

    def prepare(self, query: str) -> str:
        """Attach the tables that the query names. Each costs Spark a call, so none is early."""
        for name in self.manifest.folders.keys() & self._names_in(query):
            stored = self.manifest.folders[name]
            folders = [stored[value] for value in stored if value in self._only.get(name, stored)]
            if self._attached.get(name) != folders:
                paths = (f"{self.root}/{folder}" for folder in folders)
                self.engine.attach(self.manifest.tables[name], paths)
                self._attached[name] = folders
        return query

    def define(self, name: str, query: str) -> None:
        self.engine.define(name, self.prepare(query))
        self._views[name] = self._names_in(query)

    def write(
        self, table: Table, query: str, mapper: Mapper | None = None, partition: str | None = None
    ) -> dict[str, str]:
        """Write on the engine, and return the new folders by partition."""
        folder = self._new_folder(table, partition)
        shape = table if partition is None else without_partition(table)
        self.engine.write(self.prepare(query), shape, f"{self.root}/{folder}", mapper)
        if not shape.partition:
            return {partition or WHOLE: folder}
        names = (path.rpartition("/")[2] for path in self._list(folder))
        folders = {unquote(n.partition("=")[2]): f"{folder}/{n}" for n in names if "=" in n}
        self._written.update(folders.values())
        return folders

    def put(
        self, table: Table, batches: Iterable[pa.RecordBatch], partition: str | None = None
    ) -> dict[str, str]:
        """Write one partition from this process, as the rows come."""
        folder = self._new_folder(table, partition)
        schema = without_partition(table).arrow
        with (
            self.engine.fs.open(f"{self.root}/{folder}/data.parquet", "wb") as file,
            pq.ParquetWriter(file, schema, use_dictionary=False, write_statistics=False) as writer,
            ThreadPoolExecutor(1) as background,
        ):
            # Each batch is compressed while the next is being read.
            writing = background.submit(lambda: None)
            for batch in batches:
                writing.result()
                writing = background.submit(writer.write, batch.select(schema.names).cast(schema))
            writing.result()
        return {partition or WHOLE: folder}

    def save(self, name: str, content: bytes) -> None:
        folder = f"files/{next(self._names)}"
        self._written.add(folder)
        with self.engine.fs.open(f"{self.root}/{folder}/{name}", "wb") as file:
            file.write(content)
        self.manifest.files[name] = f"{folder}/{name}"

    def load(self, name: str) -> bytes | None:
        path = self.manifest.files.get(name)
        return self.engine.fs.cat_file(f"{self.root}/{path}") if path else None

    def finish(self, before: Manifest) -> None:
        """Forget the run's own tables, and note what is no longer in use."""
        for name, table in list(self.manifest.tables.items()):
            if not table.warehouse:
                self.manifest.folders.pop(name, None)
                if not table.published:
                    del self.manifest.tables[name]
        kept = self.manifest.paths
        self.manifest.retired = sorted(before.paths - kept)
        unused = self._written - kept - {_run_folder(path) for path in kept}
        self._delete(p for p in unused if p == _run_folder(p) or _run_folder(p) not in unused)

    def sweep(self) -> None:
        """Delete what the manifest does not name: retired folders, and what failed runs left."""
        used = {_run_folder(path) for path in self.manifest.paths}
        found = {folder for table in self._list("") for folder in self._list(table)}
        self._delete(found - used)
        self._delete(path for path in self.manifest.retired if _run_folder(path) in used)

    def _names_in(self, query: str) -> set[str]:
        words = set(re.findall(r"\w+", query.lower()))
        return words.union(*(self._views.get(word, ()) for word in words))

    def _new_folder(self, table: Table, partition: str | None) -> str:
        folder = f"{table.name}/{next(self._names)}"
        self._written.add(folder)
        if partition is None:
            return folder
        return f"{folder}/{table.partition}={quote(partition, safe='')}"

    def _list(self, folder: str) -> list[str]:
        try:
            paths = self.engine.fs.ls(f"{self.root}/{folder}".rstrip("/"), detail=False)
        except FileNotFoundError:
            return []
        return [path.removeprefix(f"{self.root}/") for path in paths]

    def _delete(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.engine.delete(f"{self.root}/{path}")


def without_partition(table: Table) -> Table:
    """The table as one partition's files hold it."""
    columns = (f"{name} {kind}" for name, kind in table.types.items() if name != table.partition)
    return replace(table, columns=", ".join(columns), partition=None)


def _run_folder(path: str) -> str:
    return "/".join(path.split("/")[:2])
