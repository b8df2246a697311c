"""What a rule reports."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "info"]


class CheckError(Exception):
    """The checker was pointed at something that it cannot check."""

    exit_code = 2


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    file: str
    # None for a key that the file lacks.
    line: int | None
    key: str
    message: str
    fix: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.message} [{self.rule}]\n    fix: {self.fix}"
