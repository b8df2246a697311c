"""HDFS over its REST API, riding out a NameNode failover or the loss of a DataNode.

fsspec's own WebHDFS knows one NameNode, and writes by appending, which is not safe to repeat.
"""

import itertools
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from urllib.parse import quote

import requests
from fsspec.spec import AbstractBufferedFile, AbstractFileSystem

from jobs.errors import JobError

PATIENCE_SECONDS = 60
TIMEOUTS_SECONDS = (5, 40)  # to connect, and between bytes
LASTING_FAULTS = {
    "FileNotFoundException": FileNotFoundError,
    "AccessControlException": PermissionError,
    "IllegalArgumentException": ValueError,
    "InvalidPathException": ValueError,
}


class Hdfs(AbstractFileSystem):  # type: ignore[misc]
    root_marker = "/"

    def __init__(self, namenodes: str) -> None:
        """`namenodes` is their http:// addresses, with commas between."""
        super().__init__()
        self._namenodes = itertools.cycle(namenodes.split(","))
        self._namenode = next(self._namenodes)
        self._session = requests.Session()
        self._session.trust_env = False  # the user's proxy does not lead into the cluster
        self._session.headers["X-XSRF-HEADER"] = "hadoopbox"

    def info(self, path: str) -> dict[str, Any]:
        return _entry(path, self._call("GET", "GETFILESTATUS", path).json()["FileStatus"])

    def ls(self, path: str, detail: bool = True, **_: Any) -> list[Any]:
        found = self._call("GET", "LISTSTATUS", path).json()["FileStatuses"]["FileStatus"]
        entries = [_entry(path, status) for status in found]
        return entries if detail else [entry["name"] for entry in entries]

    def rm(self, path: str, recursive: bool = False) -> None:
        self._call("DELETE", "DELETE", path, recursive=recursive)

    def makedirs(self, path: str, exist_ok: bool = True) -> None:
        self._call("PUT", "MKDIRS", path)

    def mv(self, source: str, target: str) -> None:
        moved = self._call("PUT", "RENAME", source, destination=target).json()["boolean"]
        # A NameNode may have moved it, and failed before it could say so.
        if not moved and not self.exists(target):
            raise FileNotFoundError(source)

    def create(self, path: str, content: IO[bytes]) -> None:
        self._call("PUT", "CREATE", path, content, overwrite=True)

    def cat_file(self, path: str, start: int = 0, end: int | None = None) -> bytes:
        length = None if end is None else end - start
        return self._call("GET", "OPEN", path, offset=start, length=length).content

    def _open(self, path: str, mode: str, **_: Any) -> Any:
        return self._upload(path) if mode == "wb" else AbstractBufferedFile(self, path)

    @contextmanager
    def _upload(self, path: str) -> Iterator[IO[bytes]]:
        with tempfile.TemporaryFile() as content:
            yield content
            self.create(path, content)

    def _call(
        self, method: str, op: str, path: str, content: IO[bytes] | None = None, **query: Any
    ) -> requests.Response:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                reply = self._session.request(
                    method,
                    f"{self._namenode}/webhdfs/v1{quote(path, safe='/=')}",
                    params={"op": op, "user.name": "hadoop", **query},
                    allow_redirects=content is None,
                    timeout=TIMEOUTS_SECONDS,
                )
                if content and reply.is_redirect:
                    content.seek(0)
                    datanode = reply.headers["Location"]
                    reply = self._session.put(datanode, content, timeout=TIMEOUTS_SECONDS)
                if reply.ok:
                    return reply
                fault = reply.json()["RemoteException"]
                cause = fault["message"].partition("\n")[0]
                if fault["exception"] in LASTING_FAULTS:
                    raise LASTING_FAULTS[fault["exception"]](cause)
            except requests.RequestException as error:
                cause = str(error)
            if time.monotonic() > deadline:
                raise JobError(f"HDFS is not working. See `hadoopbox status`. The cause: {cause}")
            # A NameNode picks a DataNode at random, so another try also gets round a dead one.
            self._namenode = next(self._namenodes)
            time.sleep(0.3)


def _entry(path: str, status: dict[str, Any]) -> dict[str, Any]:
    name = f"{path.rstrip('/')}/{status['pathSuffix']}".rstrip("/")
    return status | {"name": name, "size": status["length"], "type": status["type"].lower()}
