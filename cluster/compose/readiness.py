"""Waits for a started cluster to do real work, and explains a service that never does."""

import time
from collections.abc import Callable
from datetime import datetime

from docker.models.containers import Container

from cluster.client import Client
from cluster.compose import engine
from cluster.errors import ClusterError
from cluster.node import capture
from cluster.status import PATIENCE_SECONDS

LOG_LINES = 25


def wait(client: Client, report: Callable[[str], None]) -> None:
    began = progressed = time.monotonic()
    crashes = {
        name: c.attrs["RestartCount"] for name, c in engine.containers(client.home.name).items()
    }
    announced = set()
    while True:
        containers = engine.containers(client.home.name)
        for name, container in containers.items():
            if container.status != "running" or container.attrs["RestartCount"] > crashes[name]:
                raise failure(f"{name} stopped.", name, container)

        health = client.health()
        for daemon in health:
            if daemon.ready and daemon.name not in announced:
                announced.add(daemon.name)
                progressed = time.monotonic()
                report(f"  {progressed - began:3.0f} s  {daemon.name}: {daemon.detail}")
        waiting = [daemon for daemon in health if not daemon.ready]
        if not waiting:
            break
        # Counted from the last service that became ready, so a slow machine gets its time.
        if time.monotonic() - progressed > PATIENCE_SECONDS:
            # The cause is a service that has got past waiting for others.
            cause = min(
                waiting, key=lambda daemon: is_held_up(containers[daemon.name], daemon.name)
            )
            problem = f"{cause.name} did not become ready: {cause.detail}."
            raise failure(problem, cause.name, containers[cause.name])
        time.sleep(1)

    proof = ["timeout", str(PATIENCE_SECONDS), "python", "-m", "services.spark.proof"]
    code, output = capture(client.node, *proof)
    if code:
        reason = "\n".join(output.splitlines()[-3:])
        raise failure(f"A test query failed.\n{reason}\n", "hiveserver", containers["hiveserver"])
    report(f"  {time.monotonic() - began:3.0f} s  a SQL query ran in a YARN container")


def is_held_up(container: Container, name: str) -> bool:
    return name == "client" or container.logs(tail=1).startswith(b"Waiting for")


def failure(problem: str, name: str, container: Container) -> ClusterError:
    # Docker restarts a crashed service at once, and the cause is at the end of the run before.
    state = container.attrs["State"]
    crashed = container.attrs["RestartCount"] > 0
    until = datetime.fromisoformat(state["FinishedAt"]).timestamp() if crashed else None
    lines = container.logs(until=until).decode(errors="replace").splitlines()
    # A Java stack trace would push the message that matters out of view.
    ending = [line[:300] for line in lines if not line.startswith(("\tat ", "\t..."))][-LOG_LINES:]
    return ClusterError(
        "\n  ".join([f"{problem} The end of its log:", *ending])
        + f"\nFor all of it: hadoopbox logs {name}. Once the cause is mended, run `make up` again."
    )
