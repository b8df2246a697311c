"""The project's own Python, which runs in the cluster but is not part of the bundle.

It is sent when it has changed, so editing a job needs no new image. Each revision gets a folder of
its own, so a running job never sees its code change.
"""

from cluster import archive
from cluster.layout import SERVICES

PACKAGES = ("jobs", "web", "cluster")
# Unpacked last, so it shows that the rest has arrived.
LAST = "complete"


def current() -> tuple[str, dict[str, bytes]]:
    """The revision's folder, and its files by their path from APP_DIR."""
    files = {
        f"{package}/{name}": content
        for package in PACKAGES
        for name, content in archive.read(SERVICES.parent / package).items()
        # The spec is read on the host, and editing it must not restart the page.
        if not name.startswith(("check/", "cluster.yml"))
    }
    folder = archive.revision(files)
    return folder, {f"{folder}/{name}": data for name, data in (files | {LAST: b""}).items()}
