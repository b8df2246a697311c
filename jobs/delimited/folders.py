"""Tells which of a run's files is which."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from jobs.delimited.formats import Format, headers
from jobs.errors import BadInput
from jobs.inputs import Input
from jobs.lines import Counts, LineReader
from jobs.run import Run

FIRST_BYTES = 32 << 10
Files = list[tuple[Input, Format]]


class Folder:
    """Files are known by name. For a format of which none is, they are known by content."""

    def __init__(self, run: Run, formats: Sequence[Format], advice: str) -> None:
        self._advice = advice
        self._faults: list[str] = []
        self._files = named(run.inputs, formats)
        known = [file for file, _ in self._files]
        wanted = [f for f in formats if all(f.name != found.name for _, found in self._files)]
        self._unread = []
        for file in (file for file in run.inputs if file not in known):
            if wanted and (format := _recognise(self._first_lines(run, file), wanted)):
                self._files.append((file, format))
            else:
                self._unread.append(PurePosixPath(file.name).name)
        names = [file.name.removesuffix(".gz") for file, _ in self._files]
        if twice := [name for name in names if names.count(name) > 1]:
            raise BadInput(f"{twice[0]} is there both plain and gzipped. Give only one of them.")
        if self._unread:
            run.notes.append(f"Not read: {self._listing}.")

    def optional(self, name: str) -> Files:
        return [(file, format) for file, format in self._files if format.name == name]

    def required(self, name: str) -> Files:
        if files := self.optional(name):
            return files
        unread = [f"Not recognised: {self._listing}."] if self._unread else []
        causes = self._faults[:1] or unread
        raise BadInput(" ".join([f"The input has no {name}.", *causes, self._advice]))

    @property
    def _listing(self) -> str:
        more = f" and {len(self._unread) - 8} more" if len(self._unread) > 8 else ""
        return ", ".join(self._unread[:8]) + more

    def _first_lines(self, run: Run, file: Input) -> list[str]:
        """A file that cannot be read is a fault only if something turns out to be missing."""
        reader = LineReader(file, run.options["encoding"], Counts())
        try:
            with reader.open() as stream:
                start = stream.read(FIRST_BYTES)
            lines: list[str] = reader.split(start)["text"].to_pylist()
        except BadInput as error:
            self._faults.append(str(error))
            return []
        if not lines:
            self._faults.append(f"{file.name} is empty.")
        return lines


def named(inputs: list[Input], formats: Sequence[Format]) -> Files:
    return [
        (file, format)
        for file in inputs
        for format in formats
        if format.file_names and re.fullmatch(format.file_names, file.base_name)
    ]


def _recognise(lines: list[str], formats: Sequence[Format]) -> Format | None:
    headed = [
        (len(header.columns), format)
        for format in formats
        for header in headers(format, lines)
        if not format.lacking(header.columns)
    ]
    if headed:
        return max(headed, key=lambda found: found[0])[1]
    for format in (format for format in formats if format.first_lines):
        if sum(bool(re.match(format.first_lines, line)) for line in lines) * 2 > len(lines):
            return format
    return None
