"""A running cluster, reached through its client node."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, NamedTuple, Self

from filelock import FileLock

from cluster import app, archive
from cluster.errors import ClusterError
from cluster.home import Home
from cluster.layout import APP_DIR
from cluster.node import Command, Feed, Node, capture


class Health(NamedTuple):
    name: str
    ready: bool
    detail: str


@dataclass(frozen=True)
class Client:
    home: Home
    node: Node

    @classmethod
    def connect(cls, home: Home) -> Self:
        state = home.state()
        # Each of these takes a while to import, and a cluster needs only one.
        if state.vms:
            from cluster.vm.ssh import Host

            return cls(home, Host.of(state.vms, state.vms.masters[0]))
        from cluster.compose.engine import ContainerNode

        return cls(home, ContainerNode.client_of(state.name))

    @property
    def endpoints(self) -> dict[str, str]:
        """Where a job's driver finds things, from inside the cluster."""
        return self.home.state().endpoints

    @property
    def links(self) -> dict[str, str]:
        return {title: url for title, url in self.home.state().pages.items() if title != "Results"}

    def results_url(self) -> str:
        """The read-only account, from the host. It holds the password, so it is never shown."""
        password = self.home.passwords(["reader"])["reader"]
        port = self.node.local_port(self.home.state().ports["mysql"])
        return f"mysql+pymysql://reader:{password}@127.0.0.1:{port}/results"

    def health(self, names: Sequence[str] = ()) -> list[Health]:
        _, output = capture(self.node, "probe", *names)
        try:
            return [Health(**json.loads(line)) for line in output.splitlines() or [""]]
        except ValueError as error:
            raise ClusterError(f"The probes did not run:\n{output}") from error

    def run(
        self,
        argv: Sequence[str],
        feed: Feed | None = None,
        stdout: IO[bytes] | None = None,
        stderr: IO[bytes] | None = None,
        *,
        close_input: bool = False,
    ) -> int:
        """Runs a command that can import the project's current code. See `Command`."""
        folder, files = app.current()
        with FileLock(self.home.path / "app.lock"):
            if capture(self.node, "test", "-e", f"{APP_DIR}/{folder}/{app.LAST}")[0]:
                self.node.put(APP_DIR, archive.pack(files))
        environment = {"PYTHONPATH": f"{APP_DIR}/{folder}"}
        return self.node.execute(Command(argv, environment, feed, close_input, stdout, stderr))
