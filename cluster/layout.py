"""Where things are in the bundle and on a node."""

from pathlib import Path

SERVICES = Path(__file__).parent.parent / "services"

# The accounts that the Dockerfile makes. A secret is readable only by its service's account.
UIDS = {"hadoop": 1000, "mysql": 1001, "hive": 1002, "web": 1003}

CONFIG_DIR = "/etc/hadoopbox"
SECRETS_DIR = "/run/hadoopbox"
DATA_DIR = "/var/lib/hadoopbox"
APP_DIR = "/var/lib/hadoopbox-app"
