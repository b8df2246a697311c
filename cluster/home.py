"""The state folder of one cluster."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def has_cluster(self) -> bool:
        return (self.path / "cluster.json").exists()
