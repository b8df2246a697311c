"""Replaces HDFS and MySQL's databases with the backup on stdin.

Nothing is replaced until the whole archive has arrived and been checked.
"""

import json
import shutil
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

from filelock import FileLock

from cluster.backup import archive
from cluster.backup.inside import Stores
from cluster.layout import DATA_DIR

STAGE = "/.restore"

# Where the metastore keeps addresses in HDFS.
LOCATIONS = [
    ("CTLGS", "LOCATION_URI"),
    ("DBS", "DB_LOCATION_URI"),
    ("DBS", "DB_MANAGED_LOCATION_URI"),
    ("FUNC_RU", "RESOURCE_URI"),
    ("SDS", "LOCATION"),
    ("SERDE_PARAMS", "PARAM_VALUE"),
]


def stage(stores: Stores, entry: tarfile.TarInfo, content: archive.Digesting) -> None:
    path = STAGE + entry.name.removeprefix("hdfs")
    permission = f"{entry.mode:o}"
    if entry.isdir():
        stores.hdfs("PUT", path, "MKDIRS", permission=permission)
    else:
        blocks = iter(partial(content.read, archive.BLOCK), b"")
        stores.hdfs("PUT", path, "CREATE", permission=permission, body=blocks)
        stores.hdfs("PUT", path, "SETTIMES", modificationtime=int(entry.mtime) * 1000)
    stores.hdfs("PUT", path, "SETOWNER", owner=entry.uname, group=entry.gname)


def switch(stores: Stores, dumps: list[Path], old_address: str) -> None:
    for found in stores.children("/"):
        if (path := f"/{found['pathSuffix']}") != STAGE:
            stores.hdfs("DELETE", path, "DELETE", recursive="true")
    for found in stores.children(STAGE):
        name = found["pathSuffix"]
        # A health probe may have made /tmp again, and a plain rename would move ours into it.
        options = {"destination": f"/{name}", "renameoptions": "OVERWRITE"}
        stores.hdfs("PUT", f"{STAGE}/{name}", "RENAME", **options)

    for file in dumps:
        with file.open("rb") as dump:
            stores.tool("mysql", "--binary-mode", stdin=dump)
    # The address differs on other hosts, and with HA.
    with stores.connect() as connection, connection.cursor() as cursor:
        for table, column in LOCATIONS:
            cursor.execute(
                f"update metastore.{table} set {column} = insert({column}, 1, %(length)s, %(new)s)"
                f" where left({column}, %(length)s) = %(old)s",
                {"old": old_address, "length": len(old_address), "new": stores.file_system},
            )


def main() -> None:
    stores = Stores.from_request()
    with FileLock(f"{DATA_DIR}/client/backup.lock"), tempfile.TemporaryDirectory() as scratch:
        stores.hdfs("DELETE", STAGE, "DELETE", recursive="true")
        stores.hdfs("PUT", STAGE, "MKDIRS")
        try:
            dumps: list[Path] = []
            for entry, content in archive.entries(sys.stdin.buffer):
                if entry.name == archive.HEADER:
                    header = json.loads(content.read())
                elif entry.name.startswith("mysql/"):
                    dumps.append(Path(scratch, f"{len(dumps)}.sql"))
                    with dumps[-1].open("wb") as dump:
                        shutil.copyfileobj(content, dump)
                else:
                    stage(stores, entry, content)
            switch(stores, dumps, header["file_system"])
        finally:
            stores.hdfs("DELETE", STAGE, "DELETE", recursive="true")


if __name__ == "__main__":
    main()
