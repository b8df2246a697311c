"""Renders a cluster's config files, whole. None of them holds a secret."""

import json
import shlex

from cluster import plan as planning
from cluster.config import hadoop, hive, logs, stores
from cluster.config.formats import Settings, write
from cluster.layout import SECRETS_DIR
from cluster.plan import Plan
from cluster.spec import Spec


def render(source: Plan | Spec) -> dict[str, str]:
    """Each file's text by name, with the spec's overrides applied."""
    plan = source if isinstance(source, Plan) else planning.make(source)
    derived: dict[str, Settings] = {
        "core-site.xml": hadoop.core(plan),
        "hdfs-site.xml": hadoop.hdfs(plan),
        "yarn-site.xml": hadoop.yarn(plan),
        "capacity-scheduler.xml": hadoop.scheduler(),
        "mapred-site.xml": hadoop.mapreduce(plan),
        "metastore-site.xml": hive.metastore(plan),
        "hive-site.xml": hive.clients(plan),
        "spark-defaults.conf": hive.spark(plan),
        "hiveserver.conf": hive.server(plan),
        "zoo.cfg": stores.zookeeper(),
        "mysqld.cnf": stores.mysql(plan),
        "log4j.properties": logs.HADOOP,
        "log4j2.properties": logs.SPARK,
    }
    for name, overrides in plan.spec.overrides.items():
        derived[name] = {**derived[name], **overrides}
    return {name: write(name, settings) for name, settings in derived.items()} | {
        "workers": "".join(f"{daemon.public_host}\n" for daemon in plan.all("datanode")),
        "topology.json": topology(plan),
        "web.env": web_environment(plan),
    }


def topology(plan: Plan) -> str:
    """What services/topology.py reads."""
    daemons = [
        {
            "name": daemon.name,
            "service": daemon.service.name,
            "folder": daemon.service.folder,
            "host": daemon.host,
            "ports": daemon.ports,
        }
        for daemon in plan.daemons
    ]
    return json.dumps(daemons, indent=1) + "\n"


def web_environment(plan: Plan) -> str:
    links = {title: url for title, url in plan.pages().items() if title != "Results"}
    variables = {
        "HADOOPBOX_RESULTS_URL": stores.results_url(plan, "reader"),
        "HADOOPBOX_RESULTS_PASSWORD_FILE": f"{SECRETS_DIR}/reader-password",
        "HADOOPBOX_WEB_BIND": f"0.0.0.0:{plan.spec.ports.web}",
        "HADOOPBOX_WEB_HOSTS": plan.host("web"),
        "HADOOPBOX_WEB_LINKS": json.dumps(links),
    }
    return "".join(f"{name}={shlex.quote(value)}\n" for name, value in variables.items())
