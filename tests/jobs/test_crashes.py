"""A run that dies changes nothing, and running it again gives the tables of a clean run."""

import signal
import sqlite3
import subprocess
import sys
import time

import pytest
import sqlalchemy as sa

from jobs import results
from tests.jobs.harness import Cli, line, lines, write

# Runs the command, and sends itself kill -9 when the named function returns for the nth time.
DIE_AFTER = """
import os, pkgutil, signal, sys
from hadoopbox.main import main

target, times, *arguments = sys.argv[1:]
owner, name = target.rsplit(".", 1)
owner = pkgutil.resolve_name(owner)
function, calls = getattr(owner, name), iter(range(1, 1000))

def dying(*args, **keywords):
    result = function(*args, **keywords)
    if next(calls) == int(times):
        os.kill(os.getpid(), signal.SIGKILL)
    return result

setattr(owner, name, dying)
main(arguments)
"""
BEFORE_COMMIT = [
    ("jobs.lines.LineReader.split", 2),
    ("jobs.warehouse.Warehouse.write", 1),
    ("jobs.loading._merge", 1),
    ("jobs.warehouse.Warehouse.finish", 1),
    ("jobs.publishing.apply_change", 5),
    ("jobs.workspace.publish", 1),
]
FIRST = lines(30) + line(day=11)[:20]
GROWN = lines(30) + lines(5, day=11) + "junk\n" + lines(5, start=30) + line(day=12)[:20]


def everything(cli):
    tables = cli.weblog_tables("default")
    tables["raw"] = sorted(row["text"] for row in cli.show("weblog_lines"))
    tables["rejects"] = [row["text"] for row in cli.show("rejects")]
    tables["rows"] = len(cli.show("weblog_requests"))
    return tables


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    cli = Cli(folder / "home")
    cli("run", "weblog", write(folder / "access.log", GROWN))
    return everything(cli)


@pytest.mark.parametrize(
    ("target", "times"), [*BEFORE_COMMIT, ("jobs.workspace.Workspace._commit", 1)]
)
def test_kill_9_then_a_rerun(cli, tmp_path, clean, target, times):
    log = write(tmp_path / "access.log", FIRST)
    cli("run", "weblog", log)
    before = everything(cli)
    write(log, GROWN)
    argv = [sys.executable, "-c", DIE_AFTER, target, str(times), "--home", cli.home]
    died = subprocess.run([*argv, "run", "weblog", log], capture_output=True)
    assert died.returncode == -signal.SIGKILL, died.stderr
    committed = (target, times) not in BEFORE_COMMIT
    assert everything(cli) == (clean if committed else before)

    cli("run", "weblog", log)
    assert everything(cli) == clean
    statuses = [run["status"] for run in cli.show("runs")]
    assert statuses == ["succeeded", "succeeded" if committed else "interrupted", "succeeded"]
    assert committed or not list(cli.home.rglob("run=2.*"))


def test_runs_at_once_take_turns_and_readers_see_whole_runs(box, tmp_path):
    files = [write(tmp_path / f"{n}.log", lines(2000, client=f"192.0.2.{n}")) for n in (1, 2)]
    commands = [("weblog", files[0]), ("weblog", *files), ("weblog", files[1]), ("search",)]
    runs = [
        subprocess.Popen(box.argv("run", *command), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        for command in commands
    ]
    store, seen = results.Results(results.embedded_url(box.home / "embedded")), set()
    totals = [f"select coalesce(sum(page_views), 0) from weblog_{t}" for t in ("daily", "pages")]
    while any(run.poll() is None for run in runs):
        time.sleep(0.01)
        try:
            with store.snapshot() as snapshot:
                if any(row["job"] == "weblog" for row in snapshot.datasets()):
                    seen.add(tuple(snapshot.connection.scalar(sa.text(sql)) for sql in totals))
        except results.NoResults:
            continue
    for run in runs:
        errors = run.communicate()[1]
        assert run.returncode == 0, errors
    assert seen <= {(2000, 2000), (4000, 4000)}
    assert Cli(box.home).requests() == {"2025-03-10": 4000}


@pytest.mark.parametrize(
    "upgrade",
    [
        "update store_format set version = 99",
        "update manifests set manifest = json_set(manifest, '$.format', 99)",
    ],
)
def test_a_newer_store_is_refused(cli, tmp_path, upgrade):
    log = write(tmp_path / "a.log", line())
    cli("run", "weblog", log)
    with sqlite3.connect(cli.home / "embedded/results.db") as store:
        store.execute(upgrade)
    for command in (("run", "weblog", log), ("show", "weblog_daily")):
        assert "Upgrade hadoopbox" in cli(*command, code=1).stderr
    assert list(cli.home.rglob("*.parquet"))
