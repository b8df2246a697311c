"""Each daemon's health: its container's state, then its probe."""

from cluster.client import Client, Health
from cluster.compose import engine
from cluster.home import Home


def examine(home: Home) -> list[Health]:
    state = home.state()
    statuses = {name: found.status for name, found in engine.containers(state.name).items()}
    running = [name for name in state.daemons if statuses.get(name) == "running"]
    probed = Client.connect(home).health(running) if "client" in running else []
    known = {daemon.name: daemon for daemon in probed}

    def unprobed(name: str) -> Health:
        if name in running:
            return Health(name, False, "running, but the client that probes it is not")
        return Health(name, False, statuses.get(name, "stopped"))

    return [known.get(name) or unprobed(name) for name in state.daemons]
