"""One real cluster for the whole session, with a home and ports that are never the user's."""

import os
import socket
from pathlib import Path

import pytest
import yaml

from cluster.compose import image as images
from cluster.home import Home
from cluster.spec import Ports
from tests.conftest import Box


def free_ports():
    """A port for each key of the spec, with the next ones free too, for the workers."""
    # Below the range from which the kernel picks ports for outgoing connections.
    for first in range(21000, 30000, 100):
        try:
            for port in range(first, first + 100):
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return {name: first + 10 * n for n, name in enumerate(Ports.model_fields)}
    pytest.fail("no run of 100 free ports")


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """The command, on a running cluster. HADOOPBOX_TEST_HOME names one to use while developing."""
    if kept := os.environ.get("HADOOPBOX_TEST_HOME"):
        yield Box(Path(kept))
        return
    folder = tmp_path_factory.mktemp("cluster").resolve()
    box = Box(folder / "home", folder / "spec.yml")
    box.spec.write_text(yaml.safe_dump({"ports": free_ports()}))
    try:
        box("up")
        yield box
    finally:
        if Home(box.home).has_cluster:
            box("destroy", "--yes")


@pytest.fixture(scope="session")
def image(cluster):
    return images.tag()


@pytest.fixture(scope="session")
def cluster_page(cluster):
    return Home(cluster.home).state().pages["Results"]


# pytest-docker's settings. The cluster's life belongs to `hadoopbox up` and `destroy`, which are
# under test; `docker_services` then finds its ports and waits on it as a Compose user would.


@pytest.fixture(scope="session")
def docker_compose_command(cluster):
    return f'docker compose --env-file "{cluster.home / ".env"}"'


@pytest.fixture(scope="session")
def docker_compose_file(cluster):
    return str(cluster.home / "docker-compose.yml")


@pytest.fixture(scope="session")
def docker_compose_project_name(cluster):
    return Home(cluster.home).name


@pytest.fixture(scope="session")
def docker_setup():
    return []


@pytest.fixture(scope="session")
def docker_cleanup():
    return []
