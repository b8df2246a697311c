"""The services, each described once, in services/*/service.yml."""

from functools import cache

import yaml
from pydantic import BaseModel, ConfigDict

from cluster.layout import SERVICES


class Service(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    folder: str
    about: str
    command: list[str]
    user: str = "hadoop"
    needs: list[str] = []  # services that must be ready first
    reads: list[str] = []  # config files: a change in one restarts the service
    secrets: list[str] = []
    ports: list[str] = []  # keys of the spec's `ports`
    pages: dict[str, str] = {}  # the same, for ports that serve a page, with its title
    java: bool = False  # takes its heap from JAVA_OPTS
    per_worker: bool = False
    keeps_data: bool = False
    runs_app: bool = False  # runs the project's own Python, so restarts when that changes

    @property
    def launch(self) -> list[str]:
        return ["after", *self.needs, "--", *self.command] if self.needs else self.command


@cache
def catalogue() -> dict[str, Service]:
    return {
        name: Service(name=name, folder=path.parent.name, **fields)
        for path in sorted(SERVICES.glob("*/service.yml"))
        for name, fields in yaml.safe_load(path.read_bytes()).items()
    }
