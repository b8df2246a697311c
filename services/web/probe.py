from services.topology import Daemon
from services.wire import rest


def web(daemon: Daemon) -> str:
    rest("GET", daemon.url("/healthz"))
    return "serving"
