"""Rules that hold for the repository as a whole."""

import ast
import re

import pytest

from cluster import plan, spec
from cluster.compose import file
from cluster.layout import ENVIRONMENT, UIDS
from tests.conftest import ROOT

PACKAGES = {"cluster", "hadoopbox", "jobs", "services", "web"}


def imports_of(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("package", "allowed"),
    [("cluster", ()), ("jobs", ()), ("services", ()), ("web", ("jobs.results",))],
)
def test_packages_do_not_import_one_another(package, allowed):
    others = PACKAGES - {package}
    crossing = {name for name in imports_of(package) if name.partition(".")[0] in others}
    assert not {name for name in crossing if not name.startswith(allowed)}


def test_the_root_compose_file_is_current():
    rendered = file.render(plan.make(spec.load(spec.DEFAULT)))
    assert (ROOT / "docker-compose.yml").read_text() == rendered, "run `make compose-file`"


def test_the_dockerfile_agrees_with_the_layout():
    dockerfile = (ROOT / "services/Dockerfile").read_text()
    variables = re.search(r"^ENV ((?:.*\\\n)*.*)", dockerfile, re.MULTILINE)[1]
    assert dict(re.findall(r"(\w+)=(\S+)", variables)) == ENVIRONMENT
    accounts = re.findall(r"useradd --uid (\d+) .* (hadoop\S*)", dockerfile)
    assert {name: int(uid) for uid, name in accounts} == UIDS


def test_a_windows_checkout_keeps_unix_line_ends():
    assert "* text=auto eol=lf" in (ROOT / ".gitattributes").read_text()
