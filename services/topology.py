"""Where the cluster's daemons are, as seen from inside it.

This package runs in the bundle, and at every health check, so it keeps to the standard library.
"""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Daemon:
    name: str
    service: str
    folder: str
    host: str
    ports: dict[str, int]

    def url(self, path: str) -> str:
        """An address on the daemon's own web server."""
        return f"http://{self.host}:{self.ports[self.service]}{path}"


@cache
def daemons() -> list[Daemon]:
    listing = Path(os.environ["HADOOP_CONF_DIR"], "topology.json")
    return [Daemon(**daemon) for daemon in json.loads(listing.read_text())]


def every(service: str) -> list[Daemon]:
    return [daemon for daemon in daemons() if daemon.service == service]


def find(service: str) -> Daemon:
    return every(service)[0]
