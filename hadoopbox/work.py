"""Takes a command's work to the embedded engine or to the cluster, whichever is in use."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from hadoopbox.context import Context
from jobs import options
from jobs.errors import BadInput
from jobs.output import FORMATS

if TYPE_CHECKING:
    from jobs.inputs import Input
    from jobs.results import Snapshot

Decorated = TypeVar("Decorated", bound=Callable[..., Any] | click.Command)

engine_option = click.option(
    "--engine",
    type=click.Choice(["embedded", "cluster"]),
    help="By default the cluster, once `up` has made one.",
)
format_option = click.option(
    "--format", "style", type=click.Choice(FORMATS), default="table", show_default=True
)


def dataset_option(help: str) -> Callable[[Decorated], Decorated]:
    return click.option("--dataset", type=options.dataset, metavar="NAME", help=help)


class Work:
    def __init__(self, context: Context, engine: str | None) -> None:
        self._context = context
        self._client = context.client(engine)
        self._embedded = context.home / "embedded"
        self.engine = "cluster" if self._client else "embedded"

    def perform(self, action: str, files: Sequence["Input"] = (), **arguments: Any) -> None:
        """Call that method of `jobs.actions.Actions`."""
        if self._client:
            from jobs.relay import relay

            request = {"action": action, "arguments": arguments, "verbose": self._context.verbose}
            relay(self._client.run, request | {"endpoints": self._client.endpoints}, list(files))
            return
        from jobs.actions import Actions
        from jobs.workspace import Workspace

        with closing(Workspace.embedded(self._embedded)) as workspace:
            Actions(workspace, sys.stdout, list(files)).perform(action, arguments)

    def run(
        self,
        job: str | dict[str, str],
        dataset: str,
        options: dict[str, Any],
        paths: Sequence[str] = (),
        sample_rows: int | None = None,
        files: Sequence["Input"] = (),
    ) -> None:
        from jobs.inputs import is_hdfs, local_inputs

        in_hdfs = list(filter(is_hdfs, paths))
        if in_hdfs and not self._client:
            raise BadInput(f"{in_hdfs[0]} is in HDFS, which the embedded engine cannot read.")
        files = [*files, *(f for path in paths if not is_hdfs(path) for f in local_inputs(path))]
        arguments = {"options": options, "hdfs_paths": in_hdfs, "sample_rows": sample_rows}
        self.perform("run", files, job=job, dataset=dataset, **arguments)

    def copies(self, dataset: str) -> Path:
        """Where `collect` keeps its copies of the servers' current files."""
        return self._context.home / "collected" / self.engine / dataset

    @contextmanager
    def snapshot(self) -> Iterator["Snapshot"]:
        from jobs.results import Results, embedded_url

        store = Results(
            self._client.results_url() if self._client else embedded_url(self._embedded)
        )
        try:
            with store.snapshot() as snapshot:
                yield snapshot
        finally:
            store.engine.dispose()
