"""The project's own Python, which runs in the cluster but is not part of the bundle.

It is sent when it has changed, so editing a job needs no new image and restarts nothing.
"""

from cluster import archive
from cluster.layout import SERVICES

PACKAGES = ("jobs", "web")


def files() -> dict[str, bytes]:
    return {
        f"{package}/{name}": content
        for package in PACKAGES
        for name, content in archive.read(SERVICES.parent / package).items()
    }
