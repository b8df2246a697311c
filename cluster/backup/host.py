"""The host's half of `backup` and `restore`."""

import io
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from cluster import status
from cluster.backup import archive
from cluster.client import Client
from cluster.deployment import Report
from cluster.errors import BadRequest, ClusterError
from cluster.home import Home

# HBase's files are whole only while it is stopped.
HBASE = ("thrift", "regionserver", "hmaster")
# These remember what a restore replaces.
CACHING = (*HBASE, "hiveserver", "nodemanager", "metastore", "history")


def call(
    client: Client, module: str, source: IO[bytes] | None = None, sink: IO[bytes] | None = None
) -> bool:
    mysql = urlsplit(client.endpoints["results"])
    request = {
        "file_system": client.endpoints["hdfs"],
        "namenodes": client.endpoints["webhdfs"].split(","),
        "mysql_host": mysql.hostname,
        "mysql_port": mysql.port,
        "password": client.home.passwords(["admin"])["admin"],
    }

    def feed(stdin: IO[bytes]) -> None:
        stdin.write(json.dumps(request).encode() + b"\n")
        if source:
            shutil.copyfileobj(source, stdin, archive.BLOCK)

    command = ["python", "-m", f"cluster.backup.{module}"]
    return client.run(command, feed, sink, close_input=True) == 0


def switch(home: Home, verb: str, daemons: list[str]) -> None:
    if vms := home.state().vms:
        from cluster.vm.operations import systemctl

        systemctl(vms, verb, daemons)
    else:
        from cluster.compose.project import compose

        compose(home, verb, *(["--timeout", "60"] if verb == "stop" else []), *daemons)


@contextmanager
def stopped(client: Client, services: tuple[str, ...], report: Report) -> Iterator[None]:
    daemons = [d for d in client.home.state().daemons if status.service_of(d) in services]
    if not daemons:
        yield
        return
    report(f"Stopping {', '.join(daemons)} meanwhile")
    try:
        switch(client.home, "stop", daemons)
        yield
    finally:
        switch(client.home, "start", daemons)
    status.wait_until_ready(client.health)


def verified(path: Path) -> str:
    try:
        with path.open("rb") as file:
            files, size = archive.verify(file)
    except BadRequest as error:
        raise BadRequest(f"{path} cannot be restored: {error}. Nothing was changed.") from error
    return f"{files:,} HDFS files ({size / 2**20:,.1f} MiB), the metastore and MySQL"


def backup(home: Home, path: Path, report: Report) -> None:
    if path.exists():
        raise BadRequest(f"{path} exists, and a backup never replaces a file. Choose another name.")
    if not path.parent.is_dir():
        raise BadRequest(f"There is no folder {path.parent}.")
    client = Client.connect(home)
    # The file gets its name only once it is whole, and only its owner can read it.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f"{path.name}.partial-") as folder:
        partial = Path(folder, path.name)
        partial.touch(0o600)
        with stopped(client, HBASE, report), partial.open("wb") as file:
            if not call(client, "save", sink=file):
                raise ClusterError("No backup was made. The cause is above.")
            os.fsync(file.fileno())
        contents = verified(partial)
        partial.replace(path)
    report(f"{path} holds {contents}.")


def restore(home: Home, path: Path, confirm: Callable[[str], None], report: Report) -> None:
    contents = verified(path)
    client = Client.connect(home)
    held = io.BytesIO()
    if not call(client, "holdings", sink=held):
        confirm("whatever it holds")
    elif kinds := held.getvalue().decode().strip():
        confirm(f"its {kinds}")
    with stopped(client, CACHING, report), path.open("rb") as file:
        if not call(client, "load", source=file):
            raise ClusterError("The restore did not finish. Mend the cause above, and repeat it.")
    report(f"Restored {contents}.")
