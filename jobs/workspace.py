"""An engine with its result store, and the life of a run on them: lock, recover, work, commit."""

import copy
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock, Timeout

from jobs import results
from jobs.catalog import catalog_changes
from jobs.engines import Engine
from jobs.errors import BadInput, JobError
from jobs.inputs import Input
from jobs.job import Job
from jobs.manifest import Manifest, database_of
from jobs.progress import say
from jobs.publishing import REJECTS, Publication, Store, publish
from jobs.run import Run
from jobs.warehouse import Warehouse


class Workspace:
    def __init__(
        self, engine: Engine, url: sa.URL, locks: Path, endpoints: Mapping[str, str] | None = None
    ) -> None:
        self.engine = engine
        self.endpoints = endpoints or {}  # a cluster's services
        self._locks = locks
        locks.mkdir(parents=True, exist_ok=True)
        self.store = Store(url, locks / "results")

    @classmethod
    def embedded(cls, folder: Path) -> "Workspace":
        from jobs.engines.embedded import Embedded

        # Logs are personal data.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(Embedded(folder), results.embedded_url(folder), folder / "locks")

    @classmethod
    def cluster(cls, endpoints: Mapping[str, str], *, isolated: bool) -> "Workspace":
        from jobs.engines.cluster import Cluster

        password = Path(endpoints["results_password_file"]).read_text().strip()
        url = sa.make_url(endpoints["results"]).set(password=password)
        engine = Cluster(endpoints, isolated)
        return cls(engine, url, Path(endpoints["state"]) / "locks", endpoints)

    def close(self) -> None:
        self.engine.close()
        self.store.engine.dispose()

    @contextmanager
    def lock(self, dataset: str, job: str) -> Iterator[None]:
        """The system releases this lock when a process dies, however it dies."""
        lock = FileLock(self._locks / f"{database_of(dataset)}.{job}")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say(f"  waiting for another run of {job} on dataset {dataset}")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def manifest(self, dataset: str, job: str) -> Manifest:
        query = sa.select(results.manifests.c.manifest).filter_by(dataset=dataset, job=job)
        with self.store.snapshot() as snapshot:
            text = snapshot.connection.scalar(query)
        return Manifest.loads(text) if text else Manifest()

    def run(
        self,
        job: Job,
        dataset: str,
        inputs: list[Input],
        options: dict[str, Any],
        *,
        synthetic: bool = False,
        work: Callable[[Run], None] | None = None,
    ) -> Run:
        """Run a job, or other `work` on its tables. All of it takes effect, or none."""
        with self.lock(dataset, job.name):
            self._keep_apart(dataset, synthetic)
            before = self.manifest(dataset, job.name)
            run_id = self.store.begin_run(dataset, job.name, self.engine.name)
            started = time.monotonic()
            warehouse = Warehouse(self.engine, dataset, job.name, copy.deepcopy(before), run_id)
            run = Run(job, run_id, warehouse, inputs, options, synthetic)
            try:
                self.recover(dataset, job.name, before)
                (work or job.run)(run)
                self._commit(run, dataset, before, started)
            except BaseException as error:
                # What stopped the run may stop this too; the next run then does it.
                with suppress(Exception):
                    self._record_failure(run, started, error)
                    self.recover(dataset, job.name, self.manifest(dataset, job.name))
                raise
            try:
                self._tell_hive(dataset, job.name, warehouse.manifest)
            except Exception as error:
                raise JobError(
                    "The results are published, but Hive's tables still show the run before. "
                    f"Run the command again to finish. The cause: {error}"
                ) from error
            return run

    def recover(self, dataset: str, job: str, manifest: Manifest) -> None:
        """Finish what a run that died after its commit left, and clear away the others' files."""
        self._tell_hive(dataset, job, manifest)
        Warehouse(self.engine, dataset, job, manifest).sweep()

    def _keep_apart(self, dataset: str, synthetic: bool) -> None:
        with self.store.snapshot() as snapshot:
            held = {row["synthetic"] for row in snapshot.datasets() if row["dataset"] == dataset}
        if synthetic and False in held:
            raise BadInput(f"Dataset {dataset} holds real data. Give a PATH, or another --dataset.")
        if not synthetic and (True in held or dataset == "sample"):
            raise BadInput(f"Dataset {dataset} is for synthetic data. Name another with --dataset.")

    def _commit(self, run: Run, dataset: str, before: Manifest, started: float) -> None:
        manifest = run.warehouse.manifest
        manifest.inputs = [file.name for file in run.inputs] or manifest.inputs
        run.warehouse.finish(before)
        manifest.pending = catalog_changes(
            database_of(dataset), run.warehouse.root, before, manifest
        )
        self.store.create_tables([table for table in manifest.tables.values() if table.published])
        publication = Publication(
            dataset, run.job.name, run.id, run.synthetic, manifest, run.changes
        )
        with self.store.transaction() as connection:
            with run.step("publish"):
                publish(connection, publication)
            rows: Counter[str] = Counter()
            for change in run.changes:
                if change.rows is not None and change.table is not REJECTS:
                    rows[change.table.name] += len(change.rows)
            connection.execute(_record(run, started).values(status="succeeded", row_counts=rows))

    def _record_failure(self, run: Run, started: float, error: BaseException) -> None:
        status = "failed" if isinstance(error, Exception) else "interrupted"
        with self.store.transaction() as connection:
            connection.execute(_record(run, started).values(status=status, error=str(error)))

    def _tell_hive(self, dataset: str, job: str, manifest: Manifest) -> None:
        if manifest.pending:
            self.engine.update_catalog(manifest.pending)
            manifest.pending = []
            update = results.manifests.update().filter_by(dataset=dataset, job=job)
            with self.store.transaction() as connection:
                connection.execute(update.values(manifest=manifest.dumps()))


def _record(run: Run, started: float) -> sa.Update:
    return (
        results.runs.update()
        .filter_by(id=run.id, status="running")
        .values(
            seconds=round(time.monotonic() - started, 3),
            steps=run.step.times,
            lines_read=run.counts.read,
            loaded=run.counts.loaded,
            rejected=run.counts.rejected,
            skipped=run.counts.skipped,
        )
    )
