"""The two ways in which probes talk to daemons."""

import json
import socket
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

TIMEOUT_SECONDS = 10


class NotReady(Exception):
    """A daemon answered, but cannot do its work."""


def exchange(host: str, port: int, request: bytes = b"") -> bytes:
    """The first bytes that a TCP server sends back."""
    with socket.create_connection((host, port), TIMEOUT_SECONDS) as connection:
        connection.sendall(request)
        return connection.recv(4096)


def rest(method: str, url: str, body: bytes | None = None) -> Any:
    """A REST call's JSON answer. A redirect is followed with the same method, as WebHDFS needs."""
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=TIMEOUT_SECONDS)
    try:
        headers = {"Accept": "application/json", "Content-Type": "application/json"}
        connection.request(method, f"{parts.path}?{parts.query}".rstrip("?"), body, headers)
        response = connection.getresponse()
        answer = response.read()
    finally:
        connection.close()
    if response.status == 307:
        return rest(method, response.headers["Location"], body)
    if response.status >= 400:
        raise NotReady(f"HTTP {response.status}: {answer.decode(errors='replace')[:300]}")
    return json.loads(answer or "null")
