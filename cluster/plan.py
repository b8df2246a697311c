"""A spec made concrete: which daemons run where, on which ports, and how large."""

from dataclasses import dataclass

from cluster import sizing
from cluster.services import Service, catalogue
from cluster.spec import Spec


@dataclass(frozen=True)
class Daemon:
    name: str
    service: Service
    host: str
    ports: dict[str, int]

    @property
    def public_host(self) -> str:
        """A name that works both inside the cluster and in the user's browser.

        Browsers and curl take any name under .localhost to be loopback, where the same port is
        published, so Hadoop's redirects and links need no rewriting.
        """
        return f"{self.host}.localhost"


@dataclass(frozen=True)
class Plan:
    name: str
    spec: Spec
    replication: int
    sizes: sizing.Sizes
    daemons: list[Daemon]

    def all(self, service: str) -> list[Daemon]:
        return [daemon for daemon in self.daemons if daemon.service.name == service]

    def host(self, service: str) -> str:
        return self.all(service)[0].host

    def pages(self) -> dict[str, str]:
        return {
            title: f"http://localhost:{daemon.ports[port]}"
            for daemon in self.daemons
            for port, title in daemon.service.pages.items()
        }

    def environment(self, daemon: Daemon) -> dict[str, str]:
        """What differs between daemons that read the same config files."""
        service = daemon.service
        variables = {}
        if service.per_worker:
            variables["WEB_PORT"] = str(daemon.ports[service.name])
        if service.java:
            # These daemons do little computing, so the quick compiler and the simplest collector
            # start them sooner and in less memory.
            variables["JAVA_OPTS"] = (
                f"-Xms32m -Xmx{self.sizes.heaps[service.name]}m -XX:+UseSerialGC"
                " -XX:TieredStopAtLevel=1 -XX:+ExitOnOutOfMemoryError"
            )
        return variables


def make(
    spec: Spec, *, name: str = "hadoopbox", replication: int | None = None, cores: int = 2
) -> Plan:
    daemons = []
    for service in catalogue().values():
        for index in range(spec.workers if service.per_worker else 1):
            host = f"{service.name}{index + 1}" if service.per_worker else service.name
            keys = [*service.pages, *service.ports]
            ports = {key: getattr(spec.ports, key) + index for key in keys}
            daemons.append(Daemon(host, service, host, ports))
    return Plan(
        name=name,
        spec=spec,
        replication=replication or sizing.replication(spec.workers),
        sizes=sizing.derive(spec.memory, spec.workers, cores),
        daemons=daemons,
    )
