"""What one job holds in one dataset.

Files in the warehouse never change. A run writes new folders, and they become the tables only
when a manifest that names them is committed, in the same transaction as the results.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from jobs.results import NewerFormat
from jobs.tables import Table

FORMAT = 1
WHOLE = ""  # the one "partition" of a table that has none


@dataclass
class Manifest:
    tables: dict[str, Table] = field(default_factory=dict)
    # Table, then partition, then its folder below the job's.
    folders: dict[str, dict[str, str]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # saved models, by name
    inputs: list[str] = field(default_factory=list)  # the files of the last run that had any
    state: dict[str, Any] = field(default_factory=dict)  # the job's own notes for its next run
    # Folders that the last run replaced. They stay until the next, for queries under way.
    retired: list[str] = field(default_factory=list)
    # Statements that Hive has yet to be given. Each is harmless to repeat.
    pending: list[str] = field(default_factory=list)

    @classmethod
    def loads(cls, text: str) -> "Manifest":
        fields = json.loads(text)
        if (version := fields.pop("format")) > FORMAT:
            raise NewerFormat("The warehouse", version, FORMAT)
        tables = {name: Table(**table) for name, table in fields.pop("tables").items()}
        return cls(tables, **fields)

    def dumps(self) -> str:
        tables = {name: asdict(table) for name, table in self.tables.items()}
        return json.dumps({"format": FORMAT, **vars(self), "tables": tables})

    @property
    def paths(self) -> set[str]:
        """Every folder and file in use."""
        folders = (folder for table in self.folders.values() for folder in table.values())
        return {*folders, *self.files.values()}


def database_of(dataset: str) -> str:
    """The dataset's Hive database, which can have only lower-case letters, digits and `_`."""
    plain = re.sub("[^a-z0-9_]", "_", dataset.lower())
    if plain != dataset:
        plain += "_" + hashlib.sha256(dataset.encode()).hexdigest()[:8]
    return f"box_{plain}"
