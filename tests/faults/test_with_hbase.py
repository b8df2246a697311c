"""HBase keeps state in ZooKeeper too, which a backup does not hold."""

import pytest

from tests.clusters import own_cluster
from tests.jobs.harness import lines, write

pytestmark = pytest.mark.faults


def test_a_backup_gives_back_hbases_rows(tmp_path):
    def requests():
        done = box("lookup", "192.0.2.1", "--format", "csv")
        assert "from HBase" in done.stderr
        return done.stdout.splitlines()

    with own_cluster(tmp_path, hbase=True) as box:
        box("up")
        box("run", "weblog", write(tmp_path / "access.log", lines(5)))
        box("shell", "hdfs", "dfs", "-test", "-d", "/hbase/data")
        before = requests()
        assert len(before) == 6
        box("backup", tmp_path / "backup.tar")
        assert requests() == before

        box("destroy", "--yes")
        box("up")
        box("restore", tmp_path / "backup.tar")
        assert requests() == before
        box("run", "weblog", write(tmp_path / "access.log", lines(7)))
        assert len(requests()) == 8
