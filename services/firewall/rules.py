"""A VM's firewall: an nftables table of its own, which only ever drops packets for our ports.

It speaks to the kernel directly, so the host needs neither `nft` nor `iptables`. Accepting a packet
here does not overrule another table, so the host's own rules stay in force.
"""

import fcntl
import ipaddress
import json
import socket
import sys
import uuid
from pathlib import Path
from typing import Any

from pyroute2.nftables.expressions import genex, verdict
from pyroute2.nftables.main import NFTables

PREFIX = "hadoopbox-"

# From linux/netfilter.h and linux/netfilter/nf_tables.h.
FAMILY_INET, FAMILY_OF_VERSION = 1, {4: 2, 6: 10}
DROP, ACCEPT = 0, 1
EQUAL, AT_MOST, AT_LEAST = 0, 3, 5
META_INTERFACE, META_FAMILY, META_PROTOCOL = 4, 15, 16
NETWORK_HEADER, TRANSPORT_HEADER = 1, 2
SOURCE_OFFSET, PORT_OFFSET = {4: 12, 6: 8}, 2


def value(data: bytes) -> Any:
    return {"attrs": [("NFTA_DATA_VALUE", data)]}


def compare(operator: int, data: bytes) -> Any:
    return genex("cmp", {"sreg": 1, "op": operator, "data": value(data)})


def meta_is(key: int, data: bytes) -> list[Any]:
    return [genex("meta", {"dreg": 1, "key": key}), compare(EQUAL, data)]


def load(header: int, offset: int, length: int) -> Any:
    return genex("payload", {"dreg": 1, "base": header, "offset": offset, "len": length})


def between(low: bytes, high: bytes) -> list[Any]:
    return [compare(AT_LEAST, low), compare(AT_MOST, high)]


def from_network(text: str) -> list[Any]:
    network = ipaddress.ip_network(text)
    return [
        *meta_is(META_FAMILY, bytes([FAMILY_OF_VERSION[network.version]])),
        load(NETWORK_HEADER, SOURCE_OFFSET[network.version], network.max_prefixlen // 8),
        *between(network[0].packed, network[-1].packed),
    ]


def to_ports(first: int, last: int) -> list[Any]:
    return [
        *meta_is(META_PROTOCOL, bytes([socket.IPPROTO_TCP])),
        load(TRANSPORT_HEADER, PORT_OFFSET, 2),
        *between(first.to_bytes(2), last.to_bytes(2)),
    ]


def add_table(kernel: Any, admit: list[str], ports: list[list[int]]) -> None:
    table = PREFIX + uuid.uuid4().hex[:8]
    kernel.table("add", name=table)
    kernel.chain("add", table=table, name="input", hook="input", policy=ACCEPT)
    loopback = meta_is(META_INTERFACE, socket.if_nametoindex("lo").to_bytes(4, sys.byteorder))
    rules = [(match, ACCEPT) for match in (loopback, *map(from_network, admit))]
    rules += [(to_ports(first, last), DROP) for first, last in ports]
    for match, outcome in rules:
        kernel.rule("add", table=table, chain="input", expressions=(match, verdict(outcome)))


def main(remove: bool) -> None:
    wanted = {} if remove else json.loads(Path("/etc/hadoopbox/firewall.json").read_bytes())
    with Path("/run/hadoopbox-firewall.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            kernel = NFTables(nfgen_family=FAMILY_INET)
            old = [table.get_attr("NFTA_TABLE_NAME") for table in kernel.get_tables()]
        except Exception:
            # A host that asks for no firewall need not be able to have one.
            if wanted.get("ports"):
                raise
            return
        # The new table stands before the old one goes, so no port is open in between.
        if wanted.get("ports"):
            add_table(kernel, wanted["admit"], wanted["ports"])
        for name in old:
            if name.startswith(PREFIX):
                kernel.table("del", name=name)


if __name__ == "__main__":
    main(remove=sys.argv[1:] == ["--remove"])
