"""Our own cluster spec: its faults, or else the files that it renders."""

from pathlib import Path

from cluster.check import roles
from cluster.check.finding import CheckError, Finding
from cluster.check.read.document import Document
from cluster.check.read.folders import parse


def is_spec(path: Path) -> bool:
    return path.suffix.lower() in (".yml", ".yaml") and not path.is_dir()


def read_spec(path: Path) -> list[Document]:
    # Imported here because pydantic alone takes longer to load than a folder takes to check.
    from cluster.config import render
    from cluster.errors import SpecError
    from cluster.spec import load

    if not path.is_file():
        raise CheckError(f"{path} is not a file or a folder.")
    try:
        files = render(load(path))
    except SpecError as refusal:
        fix = "Correct the spec; the default cluster.yml describes each setting."
        findings = [
            Finding("bad-spec", "error", str(path), _line_of(path, key), key, f"{key}: {why}", fix)
            for key, why in refusal.problems
        ]
        return [Document(roles.OTHER, str(path), findings=findings, whole=False)]
    return [
        parse(Document(roles.BY_NAME[name], f"{path}#{name}"), text.encode())
        for name, text in files.items()
        if name in roles.BY_NAME
    ]


def _line_of(path: Path, key: str) -> int | None:
    return None
