"""The connection to Docker."""

import io
import os
import shutil
import socket
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import IO, Any

import docker
from docker.context import ContextAPI
from docker.errors import DockerException
from docker.models.containers import Container
from docker.utils.socket import STDOUT, frames_iter

from cluster.errors import ClusterError

Feed = Callable[[IO[bytes]], None]


@cache
def connect() -> docker.DockerClient:
    if not shutil.which("docker"):
        raise ClusterError(
            "Docker is not installed. Install Docker Desktop or Docker Engine, "
            "or run the jobs without a cluster: `--engine embedded`."
        )
    environment = dict(os.environ)
    # Docker Desktop, Colima and rootless engines are found through the current context.
    context = ContextAPI.get_context(environment.get("DOCKER_CONTEXT"))
    if context and context.Name != "default":
        environment.setdefault("DOCKER_HOST", context.Host)
    try:
        return docker.from_env(environment=environment, version="auto")
    except DockerException as error:
        fix = (
            "Add yourself to the `docker` group and log in again"
            if "Permission denied" in str(error)
            else "Start Docker, then run `make up`"
        )
        raise ClusterError(
            f"Docker does not answer. {fix}; or run the jobs without the cluster: "
            "`--engine embedded`."
        ) from error


def containers(project: str, service: str | None = None) -> dict[str, Container]:
    """A Compose project's containers, running or not, by service."""
    labels = [f"com.docker.compose.project={project}", "com.docker.compose.oneoff=False"]
    if service:
        labels.append(f"com.docker.compose.service={service}")
    found = connect().containers.list(all=True, filters={"label": labels}, ignore_removed=True)
    return {container.labels["com.docker.compose.service"]: container for container in found}


def execute(
    container: Container,
    argv: Sequence[str],
    *,
    environment: Mapping[str, str] | None = None,
    feed: Feed | None = None,
    stdout: IO[bytes] | None = None,
    stderr: IO[bytes] | None = None,
) -> int:
    """Runs a command in a container, streaming all three ways, and returns its exit code.

    `feed` writes the command's input from a thread of its own. The input then stays open, so the
    command sees its end only if this process dies or `feed` fails.
    """
    api = connect().api
    job = api.exec_create(container.id, list(argv), stdin=bool(feed), environment=environment)
    stream: Any = api.exec_start(job["Id"], socket=True)
    # The SDK wraps a Unix or TCP socket in a read-only file, and gives others as they are.
    channel = getattr(stream, "_sock", stream)
    channel.settimeout(None)
    failures: list[Exception] = []

    def write_input(feed: Feed) -> None:
        try:
            feed(Input(channel))  # type: ignore[arg-type]
        except ConnectionError:
            pass  # The command has ended, and its exit code says why.
        except Exception as error:
            failures.append(error)
            with suppress(OSError):
                channel.shutdown(socket.SHUT_WR)

    if feed:
        threading.Thread(target=write_input, args=[feed], daemon=True).start()
    try:
        for origin, data in frames_iter(stream, tty=False):
            sink = (
                (stdout or sys.stdout.buffer) if origin == STDOUT else stderr or sys.stderr.buffer
            )
            sink.write(data)
            sink.flush()
        if failures:
            raise failures[0]
    finally:
        with suppress(OSError):
            channel.shutdown(socket.SHUT_RDWR)
    while (ended := api.exec_inspect(job["Id"]))["Running"]:
        time.sleep(0.01)
    return int(ended["ExitCode"])


class Input(io.RawIOBase):
    """A socket as a file that takes all of each write."""

    def __init__(self, channel: socket.socket) -> None:
        self.channel = channel

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.channel.sendall(data)
        return len(data)
