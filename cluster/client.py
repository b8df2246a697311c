"""A running cluster, reached through its client container."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, NamedTuple, Self

from docker.errors import NotFound
from docker.models.containers import Container
from filelock import FileLock

from cluster import app, archive
from cluster.compose import engine
from cluster.errors import ClusterError
from cluster.home import Home
from cluster.layout import APP_DIR


class Health(NamedTuple):
    name: str
    ready: bool
    detail: str


@dataclass(frozen=True)
class Client:
    home: Home
    container: Container

    @classmethod
    def connect(cls, home: Home) -> Self:
        container = engine.containers(home.state().name, "client").get("client")
        if not container or container.status != "running":
            raise ClusterError(
                "The cluster is stopped. Start it with `make up`, "
                "or work without it, on separate data: `--engine embedded`."
            )
        return cls(home, container)

    @property
    def name(self) -> str:
        return self.home.name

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
        port = self.home.state().ports["mysql"]
        return f"mysql+pymysql://reader:{password}@127.0.0.1:{port}/results"

    def health(self, names: Sequence[str] = ()) -> list[Health]:
        output, errors = io.BytesIO(), io.BytesIO()
        engine.execute(self.container, ["probe", *names], stdout=output, stderr=errors)
        if not output.getvalue():
            raise ClusterError(f"The probes failed:\n{errors.getvalue().decode(errors='replace')}")
        return [Health(**json.loads(line)) for line in output.getvalue().splitlines()]

    def run(
        self,
        argv: Sequence[str],
        feed: engine.Feed | None = None,
        stdout: IO[bytes] | None = None,
        stderr: IO[bytes] | None = None,
    ) -> int:
        """Runs a command that can import the project's current code: see `engine.execute`."""
        environment = {"PYTHONPATH": self.send_app()}
        return engine.execute(
            self.container, argv, environment=environment, feed=feed, stdout=stdout, stderr=stderr
        )

    def send_app(self) -> str:
        """Each revision gets a folder of its own, so a running job never sees its code change."""
        files = app.files()
        revision = archive.revision(files)
        with FileLock(self.home.path / "app.lock"):
            try:
                list(self.container.get_archive(f"{APP_DIR}/{revision}/complete")[0])
            except NotFound:
                named = {f"{revision}/{n}": data for n, data in (files | {"complete": b""}).items()}
                self.container.put_archive(APP_DIR, archive.pack(named))
        return f"{APP_DIR}/{revision}"
