"""WebHDFS and the ResourceManager's REST API, which answer without starting a JVM."""

from typing import Any

from services.topology import find
from services.wire import rest


def hdfs(method: str, path: str, query: str, body: bytes | None = None) -> Any:
    return rest(method, find("namenode").url(f"/webhdfs/v1{path}?user.name=hadoop&{query}"), body)


def yarn(path: str, method: str = "GET", body: bytes | None = None) -> Any:
    return rest(method, find("resourcemanager").url(f"/ws/v1/cluster/{path}"), body)
