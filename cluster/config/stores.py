"""Settings for MySQL and ZooKeeper."""

from cluster.config.formats import Settings
from cluster.layout import DATA_DIR
from cluster.plan import Plan


def results_url(plan: Plan, account: str) -> str:
    return f"mysql+pymysql://{account}@{plan.host('mysql')}:{plan.spec.ports.mysql}/results"


def mysql(plan: Plan) -> Settings:
    return {
        "port": plan.spec.ports.mysql,
        "bind-address": "0.0.0.0",
        "socket": "/tmp/mysql.sock",
        "pid-file": "/tmp/mysqld.pid",
        "character-set-server": "utf8mb4",
        "innodb-buffer-pool-size": f"{plan.sizes.heaps['mysql']}M",
        "skip-name-resolve": "ON",
        # The probe hangs up after the greeting, which the host cache would count against its host.
        "host-cache-size": 0,
        # Each of these costs memory, start-up time or disk, and nothing here uses it.
        "performance-schema": "OFF",
        "mysqlx": "OFF",
        "skip-log-bin": "ON",
    }


def zookeeper() -> Settings:
    return {
        "tickTime": 2000,
        "dataDir": f"{DATA_DIR}/zookeeper",
        "clientPort": 2181,
        "admin.enableServer": False,
        "4lw.commands.whitelist": "srvr,ruok",
        "autopurge.purgeInterval": 1,
        "autopurge.snapRetainCount": 3,
    }
