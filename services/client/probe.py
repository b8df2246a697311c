import uuid

from services.hadoop.api import hdfs
from services.topology import Daemon


def client(daemon: Daemon) -> str:
    """A client is ready when it can write to HDFS, which open ports alone do not show."""
    path = f"/tmp/hadoopbox-probe-{uuid.uuid4()}"
    try:
        hdfs("PUT", path, "op=CREATE", b"probe")
    finally:
        hdfs("DELETE", path, "op=DELETE")
    return "wrote to HDFS"
