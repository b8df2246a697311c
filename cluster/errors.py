"""Errors whose text is written for the user: what happened, and what to do."""

from pathlib import Path


class ClusterError(Exception):
    exit_code = 1


class BadRequest(ClusterError):
    exit_code = 2


class SpecError(BadRequest):
    def __init__(self, source: Path | str, problems: list[tuple[str, str]]) -> None:
        self.problems = problems
        lines = [f"{key}: {message}" if key else message for key, message in problems]
        super().__init__("\n  ".join([f"{source} cannot be used.", *lines]))
