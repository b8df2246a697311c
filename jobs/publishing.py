"""Writes to the result store. A run's changes go in as one transaction, of DML alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from filelock import FileLock

from jobs import results
from jobs.manifest import Manifest
from jobs.tables import Table

COLUMN_TYPES: dict[str, Any] = {
    "string": results.TEXT,
    "int": sa.Integer,
    "bigint": sa.BigInteger,
    "double": sa.Double,
    "boolean": sa.Boolean,
}
REJECTS = Table(
    "rejects",
    "job string, piece string, file string, line_number bigint, reason string, text string",
    partition="piece",
)
INSERT_ROWS = 20_000
DELETE_PARTITIONS = 500


@dataclass
class Change:
    """Rows that take the place of some partitions of a table, or with None of all of it."""

    table: Table
    partitions: Sequence[str] | None
    rows: pa.Table | None = None


@dataclass
class Publication:
    dataset: str
    job: str
    run_id: int
    synthetic: bool
    manifest: Manifest
    changes: list[Change] = field(default_factory=list)


class Store(results.Results):
    def __init__(self, url: sa.URL, lock: Path) -> None:
        super().__init__(url)
        # Writers take turns, which spares MySQL's deadlocks and SQLite's "database is locked".
        self._lock = FileLock(lock)
        if self.engine.name == "sqlite":
            sa.event.listen(self.engine, "connect", _let_readers_read_during_writes)
        with self.transaction() as connection:
            if results.stored_format(connection) is None:
                results.schema.create_all(connection)
                connection.execute(results.store_format.insert().values(version=results.FORMAT))

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self._lock, self.engine.begin() as connection:
            yield connection

    def begin_run(self, dataset: str, job: str, engine: str) -> int:
        """The caller holds the job's lock, so any run still marked as running is dead."""
        runs = results.runs
        now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        with self.transaction() as connection:
            dead = runs.update().filter_by(dataset=dataset, job=job, status="running")
            connection.execute(dead.values(status="interrupted"))
            row = {"dataset": dataset, "job": job, "engine": engine, "status": "running"}
            return int(connection.execute(runs.insert().values(started_at=now), row).lastrowid)

    def create_tables(self, tables: Sequence[Table]) -> None:
        """MySQL commits at every DDL statement, so these come before a run's transaction."""
        with self.transaction() as connection:
            inspector = sa.inspect(connection)
            existing = set(inspector.get_table_names())
            for table in map(_stored, tables):
                if table.name not in existing:
                    _create(connection, table)
                    continue
                known = {column["name"] for column in inspector.get_columns(table.name)}
                for column in (column for column in table.c if column.name not in known):
                    name = connection.dialect.identifier_preparer.format_table(table)
                    definition = sa.schema.CreateColumn(column).compile(connection)
                    connection.exec_driver_sql(f"alter table {name} add {definition}")


def publish(connection: sa.Connection, publication: Publication) -> None:
    key = {"dataset": publication.dataset, "job": publication.job}
    for change in publication.changes:
        apply_change(connection, change, **key)
    for table, values in (
        (results.datasets, {"synthetic": publication.synthetic, "run_id": publication.run_id}),
        (results.manifests, {"manifest": publication.manifest.dumps()}),
    ):
        connection.execute(table.delete().filter_by(**key))
        connection.execute(table.insert().values(**key, **values))


def apply_change(connection: sa.Connection, change: Change, dataset: str, job: str) -> None:
    table = _stored(change.table)
    delete = table.delete().filter_by(dataset=dataset)
    if change.table is REJECTS:
        delete = delete.filter_by(job=job)
    if change.partitions is None:
        connection.execute(delete)
    else:
        for start in range(0, len(change.partitions), DELETE_PARTITIONS):
            some = change.partitions[start : start + DELETE_PARTITIONS]
            connection.execute(delete.where(table.c[str(change.table.partition)].in_(some)))
    if change.rows:
        # A range of days is then stored together, and read ten times as fast.
        rows = change.rows.sort_by(column) if (column := change.table.partition) else change.rows
        _insert(connection, table, dataset, rows)


def _insert(connection: sa.Connection, table: sa.Table, dataset: str, rows: pa.Table) -> None:
    # Tuples handed straight to the driver go in several times faster than SQLAlchemy's dicts.
    quote = connection.dialect.identifier_preparer.quote
    names = ["dataset", *rows.column_names]
    marks = ", ".join(["?" if connection.dialect.name == "sqlite" else "%s"] * len(names))
    insert = f"insert into {quote(table.name)} ({', '.join(map(quote, names))}) values ({marks})"
    for batch in rows.to_batches(INSERT_ROWS):
        if columns := [column.to_pylist() for column in batch.columns if len(column)]:
            connection.exec_driver_sql(insert, list(zip(repeat(dataset), *columns)))


def _create(connection: sa.Connection, table: sa.Table) -> None:
    if connection.dialect.name != "mysql":
        table.create(connection)
        return
    # InnoDB keeps rows in the order of their key, so this makes a range of days one short read.
    names = connection.dialect.identifier_preparer
    key = ", ".join(names.quote(column.name) for index in table.indexes for column in index.columns)
    definition, _, options = str(sa.schema.CreateTable(table).compile(connection)).rpartition(")")
    row = f"_row bigint auto_increment invisible, primary key ({key}, _row), key (_row)"
    connection.exec_driver_sql(f"{definition}, {row}) {options}")


def _stored(table: Table) -> sa.Table:
    columns = [
        sa.Column(name, results.NAME if name == table.partition else COLUMN_TYPES[kind])
        for name, kind in table.types.items()
    ]
    return results.define(
        table.name,
        sa.Column("dataset", results.NAME, nullable=False),
        *columns,
        sa.Index(f"{table.name}_by_dataset", "dataset", *filter(None, [table.partition])),
        metadata=sa.MetaData(),
    )


def _let_readers_read_during_writes(connection: Any, _record: object) -> None:
    connection.execute("pragma journal_mode = wal")
