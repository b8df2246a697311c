"""`hadoopbox fs`, with paths on the host."""

import random
import signal
import subprocess
import time
import uuid
from functools import partial

import pytest


@pytest.fixture
def folder(cluster):
    name = f"/tmp/files-{uuid.uuid4().hex}"
    cluster("fs", "-mkdir", "-p", name)
    return name


def interruptible(argv, **options):
    """Tests that run in a shell's background ignore SIGINT, and a child would inherit that."""
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(argv, preexec_fn=heed, **options)


def contents(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


@pytest.mark.cluster
def test_files_and_folders_come_back_unchanged(cluster, folder, tmp_path):
    sent, back = tmp_path / "sent", tmp_path / "back"
    (sent / "日志 2025/empty").mkdir(parents=True)
    (sent / "日志 2025/$(id) 'a'.log").write_text("你好\r\n")
    (sent / "100% a#b?.bin").write_bytes(random.Random(1).randbytes(3 << 20))
    (sent / "-dash").touch()
    back.mkdir()

    cluster("fs", "-D", "dfs.replication=1", "-put", "-t", "2", *sent.iterdir(), folder)
    cluster("fs", "-get", f"{folder}/*", back)

    assert contents(back) == contents(sent)
    assert cluster("fs", "-stat", "%r", f"{folder}/-dash").stdout == "1\n"


@pytest.mark.work
def test_get_replaces_a_file_only_when_told_to(cluster, folder, tmp_path):
    cluster("fs", "-put", "-", f"{folder}/a.txt", stdin="new")
    mine = tmp_path / "a.txt"
    mine.write_text("mine")

    assert "exists" in cluster("fs", "-get", f"{folder}/a.txt", tmp_path, code=1).stderr
    assert "No such file" in cluster("fs", "-get", "-f", f"{folder}/b.txt", mine, code=1).stderr
    assert contents(tmp_path) == {"a.txt": b"mine"}
    cluster("fs", "-get", "-f", f"{folder}/a.txt", mine)
    assert contents(tmp_path) == {"a.txt": b"new"}


@pytest.mark.work
def test_move_append_and_merge(cluster, folder, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)

    cluster("fs", "-moveFromLocal", tmp_path / "a", "/no/such/folder/", code=1)
    cluster("fs", "-moveFromLocal", tmp_path / "a", folder)
    cluster("fs", "-appendToFile", tmp_path / "b", f"{folder}/b")
    cluster("fs", "-getmerge", "-nl", folder, tmp_path / "all")

    assert contents(tmp_path) == {"b": b"b", "all": b"a\nb\n"}


@pytest.mark.work
def test_an_interrupted_stream_is_not_taken_for_a_whole_file(cluster, folder):
    argv = cluster.argv("fs", "-put", "-", f"{folder}/half")
    with interruptible(argv, stdin=subprocess.PIPE) as put:
        put.stdin.write(b"the first half")
        put.stdin.flush()
        while "_COPYING_" not in cluster("fs", "-ls", folder).stdout:
            assert put.poll() is None
        put.send_signal(signal.SIGINT)
        assert put.wait() == 130
    time.sleep(2)

    cluster("fs", "-test", "-e", f"{folder}/half", code=1)
