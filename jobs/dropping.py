"""Takes days, a job or a whole dataset away."""

from contextlib import suppress
from functools import partial

from jobs import results
from jobs.contents import Holding, holdings
from jobs.errors import BadInput
from jobs.job import Job, find_job, job_names
from jobs.manifest import database_of
from jobs.run import Run
from jobs.workspace import Workspace


def drop(workspace: Workspace, dataset: str, job: str | None, days: list[str]) -> list[str]:
    """Returns the jobs that lost something."""
    with workspace.store.snapshot() as snapshot:
        held = [h for h in holdings(snapshot, dataset) if job in (None, h.job)]
    if days:
        held = [holding for holding in held if _has_any(holding, days)]
    if not held:
        what = " ".join(filter(None, [job, "data", f"for {', '.join(days)}" * bool(days)]))
        raise BadInput(f"Dataset {dataset} has no {what}.")
    for holding in held:
        work = partial(_drop_days, days=days) if days else Run.clear
        known = holding.job in job_names()
        owner = find_job(holding.job) if known else Job(holding.job, "", {}, work)
        run = workspace.run(owner, dataset, [], {}, synthetic=holding.synthetic, work=work)
        _delete_now(workspace, dataset, run)
    if not days and not job:
        # Hive refuses if the user keeps tables of their own there, which is as it should be.
        with suppress(Exception):
            workspace.engine.update_catalog([f"drop database if exists {database_of(dataset)}"])
    return [holding.job for holding in held]


def _spellings(days: list[str]) -> set[str]:
    return {*days, *(day.replace("-", "") for day in days)}


def _has_any(holding: Holding, days: list[str]) -> bool:
    return any(_spellings(days) & folders.keys() for folders in holding.manifest.folders.values())


def _drop_days(run: Run, days: list[str]) -> None:
    run.changes.clear()  # a run begins by replacing the last one's rejects
    if run.job.drop_days:
        run.job.drop_days(run, days)
        return
    tables = list(run.warehouse.manifest.tables.values())
    if any(table.partition == "day" for table in tables) and not all(t.partition for t in tables):
        raise BadInput(
            f"{run.job.name} has totals over all its days, so it cannot lose just one. "
            "Run it again without that day's lines."
        )
    for table in tables:
        if table.partition:
            run.drop(table, _spellings(days))


def _delete_now(workspace: Workspace, dataset: str, run: Run) -> None:
    """Dropped data does not wait for the next run, as replaced data does."""
    key = {"dataset": dataset, "job": run.job.name}
    with workspace.lock(**key):
        manifest = workspace.manifest(**key)
        workspace.recover(manifest=manifest, **key)
        if not manifest.tables:
            workspace.engine.delete(run.warehouse.root)
            with workspace.store.transaction() as connection:
                for table in (results.datasets, results.manifests, results.runs):
                    connection.execute(table.delete().filter_by(**key))
