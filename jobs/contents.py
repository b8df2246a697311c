"""What the datasets hold, read from the result store alone: no engine has to start."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from jobs import results
from jobs.errors import BadInput
from jobs.manifest import Manifest
from jobs.results import Snapshot
from jobs.tables import Table

Rows = tuple[Sequence[str], Iterable[Sequence[Any]]]


@dataclass
class Holding:
    """One job's part of one dataset."""

    dataset: str
    job: str
    synthetic: bool
    run_id: int
    manifest: Manifest


def holdings(snapshot: Snapshot, dataset: str | None = None) -> list[Holding]:
    """Those of one dataset or of all, the most recently run first."""
    datasets, manifests = results.datasets, results.manifests
    same = (manifests.c.dataset == datasets.c.dataset) & (manifests.c.job == datasets.c.job)
    query = sa.select(datasets, manifests.c.manifest).join(manifests, same)
    if dataset:
        query = query.where(datasets.c.dataset == dataset)
    # Sorted here, since MySQL would put whole manifests into its sort buffer.
    rows = sorted(snapshot.connection.execute(query), key=lambda row: -row.run_id)
    if dataset and not rows:
        raise BadInput(f"There is no dataset {dataset}. `hadoopbox datasets` lists them.")
    return [
        Holding(r.dataset, r.job, r.synthetic, r.run_id, Manifest.loads(r.manifest)) for r in rows
    ]


def find_table(snapshot: Snapshot, name: str, dataset: str | None) -> tuple[Holding, Table]:
    held = holdings(snapshot, dataset)
    for holding in held:
        if name in holding.manifest.tables:
            return holding, holding.manifest.tables[name]
    names = sorted({"runs", "rejects", *(name for h in held for name in h.manifest.tables)})
    close = difflib.get_close_matches(name, names, n=1, cutoff=0.85)
    hint = (
        f"Did you mean {close[0]}?"
        if close
        else f"Run its job first, or pick from: {', '.join(names)}."
    )
    raise BadInput(f"There is no table {name}{f' in dataset {dataset}' if dataset else ''}. {hint}")


def published_rows(snapshot: Snapshot, dataset: str, table: Table) -> Rows:
    stored = sa.table(table.name, sa.column("dataset"))
    columns = [sa.column(n, sa.Boolean if k == "boolean" else None) for n, k in table.types.items()]
    query = sa.select(*columns).select_from(stored).where(stored.c.dataset == dataset)
    rows = list(snapshot.connection.execute(query))
    # MySQL compares only the start of a long text, so both stores are sorted here.
    for name, descending in reversed(table.sorting):
        at = list(table.types).index(name)
        rows.sort(key=lambda row: (row[at] is not None, row[at]), reverse=descending)
    return list(table.types), rows


def record_rows(snapshot: Snapshot, name: str, dataset: str | None) -> Rows:
    """The rows of `runs` or `rejects`."""
    runs, rejects = results.runs, results.rejects
    latest = sa.select(runs.c.dataset).order_by(runs.c.id.desc()).limit(1)
    if dataset and not snapshot.connection.scalar(latest.filter_by(dataset=dataset)):
        raise BadInput(f"There is no dataset {dataset}. `hadoopbox datasets` lists them.")
    dataset = dataset or snapshot.connection.scalar(latest)
    if name == runs.name:
        query = sa.select(runs).order_by(runs.c.id)
    else:
        columns = rejects.c["job", "file", "line_number", "reason", "text"]
        query = sa.select(*columns).order_by(*columns[:3])
    rows = snapshot.connection.execute(query.filter_by(dataset=dataset))
    return list(rows.keys()), rows


def dataset_rows(snapshot: Snapshot) -> Rows:
    names = ("dataset", "job", "data", "last_run_utc", "days", "first_day", "last_day", "files")
    started = sa.select(results.runs.c.started_at)
    rows = []
    for holding in holdings(snapshot):
        tables, folders = holding.manifest.tables, holding.manifest.folders
        by_day = (name for name in folders if tables[name].partition in ("day", "dt", "ds"))
        days = sorted({day for name in by_day for day in folders[name]})
        rows.append(
            (
                holding.dataset,
                holding.job,
                "synthetic" if holding.synthetic else "real",
                snapshot.connection.scalar(started.filter_by(id=holding.run_id)),
                *_span(days),
                len(holding.manifest.state.get("sources") or holding.manifest.inputs),
            )
        )
    return names, rows


def file_rows(snapshot: Snapshot, dataset: str) -> Rows:
    names = ("job", "file", "lines", "loaded", "days", "first_day", "last_day")
    rows: list[tuple[Any, ...]] = []
    for holding in holdings(snapshot, dataset):
        sources = holding.manifest.state.get("sources")
        for source in sources or ():
            pieces = source["pieces"].values()
            loaded = sum(sum(days.values()) for days in pieces)
            days = sorted({day for days in pieces for day in days})
            rows.append((holding.job, source["name"], source["end"]["lines"], loaded, *_span(days)))
        if not sources:
            rows += [(holding.job, file, *[None] * 5) for file in holding.manifest.inputs]
    return names, rows


def _span(days: list[str]) -> tuple[int, str | None, str | None]:
    return len(days), min(days, default=None), max(days, default=None)
