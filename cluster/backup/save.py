"""Writes a backup to stdout.

MySQL is frozen while HDFS takes a snapshot, so the archive holds one instant. A running job
looks, after a restore, like one that was killed: its earlier results are whole.
"""

import re
import sys
import tarfile
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from cluster.backup.archive import Writer
from cluster.backup.inside import Stores
from cluster.layout import DATA_DIR

SNAPSHOT = "hadoopbox-backup"
SCRATCH = re.compile(
    r"/tmp/(hive|hadoopbox-probe-.*)|/user/[^/]+/\.(sparkStaging|staging)|/\.restore"
)
DUMP = ("--single-transaction", "--add-drop-database", "--routines", "--events", "--hex-blob")


def drop_snapshot(stores: Stores) -> None:
    if any(found["pathSuffix"] == SNAPSHOT for found in stores.children("/.snapshot")):
        stores.hdfs("DELETE", "/", "DELETESNAPSHOT", snapshotname=SNAPSHOT)


def add_folder(writer: Writer, stores: Stores, folder: str) -> None:
    for found in stores.children(f"/.snapshot/{SNAPSHOT}{folder}"):
        path = f"{folder}/{found['pathSuffix']}"
        if SCRATCH.fullmatch(path):
            continue
        entry = tarfile.TarInfo(f"hdfs{path}")
        entry.uname, entry.gname = found["owner"], found["group"]
        entry.mode, entry.mtime = int(found["permission"], 8), found["modificationTime"] // 1000
        if found["type"] == "DIRECTORY":
            entry.type = tarfile.DIRTYPE
            writer.add(entry)
            add_folder(writer, stores, path)
        else:
            entry.size = found["length"]
            with stores.hdfs("GET", f"/.snapshot/{SNAPSHOT}{path}", "OPEN") as response:
                writer.add(entry, response.raw)  # type: ignore[arg-type]


def save(stores: Stores, scratch: Path) -> None:
    with stores.connect() as connection, connection.cursor() as cursor:
        cursor.execute("flush tables with read lock")
        stores.hdfs("PUT", "/", "CREATESNAPSHOT", snapshotname=SNAPSHOT)
        for database in stores.databases(cursor):
            with (scratch / f"{quote(database, '')}.sql").open("wb") as dump:
                stores.tool("mysqldump", *DUMP, "--databases", "--", database, stdout=dump)

    header = {"file_system": stores.file_system, "made": datetime.now(UTC).isoformat()}
    writer = Writer(sys.stdout.buffer, header)
    for path in sorted(scratch.iterdir()):
        entry = tarfile.TarInfo(f"mysql/{path.name}")
        entry.size = path.stat().st_size
        with path.open("rb") as content:
            writer.add(entry, content)
    add_folder(writer, stores, "")
    writer.finish()


def main() -> None:
    stores = Stores.from_request()
    with FileLock(f"{DATA_DIR}/client/backup.lock"), tempfile.TemporaryDirectory() as scratch:
        stores.hdfs("PUT", "/", "ALLOWSNAPSHOT")
        drop_snapshot(stores)
        try:
            save(stores, Path(scratch))
        finally:
            drop_snapshot(stores)
            stores.hdfs("PUT", "/", "DISALLOWSNAPSHOT")


if __name__ == "__main__":
    main()
