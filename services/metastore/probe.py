import struct

from services.topology import Daemon
from services.wire import NotReady, exchange

METHOD = b"get_all_databases"
# Thrift's binary protocol: version and "call", the method, a sequence number, no arguments.
CALL = struct.pack(f"!II{len(METHOD)}sIx", 0x80010001, len(METHOD), METHOD, 0)


def metastore(daemon: Daemon) -> str:
    """Listing the databases goes all the way to MySQL."""
    reply = exchange(daemon.host, 9083, CALL)[len(CALL) - 1 :]
    # Field 0, a list of strings, is the result; an exception would be field 1.
    if not reply.startswith(b"\x0f\x00\x00\x0b"):
        raise NotReady("cannot list its databases")
    return f"{int.from_bytes(reply[4:8])} databases"
