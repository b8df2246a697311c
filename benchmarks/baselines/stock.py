"""The same daemons from the same image, with stock settings, started one after another."""

import re
from dataclasses import replace
from functools import partial

from cluster import config, deployment, status
from cluster.client import Client
from cluster.compose import engine, project, readiness, up
from cluster.home import Home
from cluster.plan import Plan

# What remains says where things are, or is needed for them to work at all.
TUNING = re.compile(
    r"interval|timeout|wait|delay|retries|extension|synconclose|threads|memory|allocation|vcores"
    r"|instances|cores|extraJavaOptions|unmanagedAM|am-resource|innodb|performance|mysqlx|log-bin",
    re.IGNORECASE,
)
# Those of one step start together, as with start-dfs.sh and start-yarn.sh.
STEPS = (
    ("zookeeper",),
    ("mysql",),
    ("namenode", "datanode"),
    ("resourcemanager", "nodemanager"),
    ("history",),
    ("metastore",),
    ("hiveserver",),
    ("web",),
)


class Stock(Plan):
    def environment(self, daemon):
        """Each JVM picks its own heap, collector and compilers."""
        variables = super().environment(daemon)
        return variables | {"JAVA_OPTS": "-server"} if daemon.service.java else variables


def start(box):
    """Returns once a SQL query has run, as `up` does."""
    home = Home(box.home)
    path, tuned = up.plan_for(home, box.spec, engine.connect().info()["NCPU"])
    unset = {
        file: {key: None for key in settings if TUNING.search(key)}
        for file, settings in config.derived(tuned).items()
    }
    plan = Stock(**vars(replace(tuned, spec=tuned.spec.model_copy(update={"overrides": unset}))))
    home.save(deployment.state_of(plan, path))
    files = {name: text.encode() for name, text in config.render(plan).items()}
    up.prepare(home, plan, files, stop=None)
    project.compose(home, "up", "--detach", "--no-deps", "client")
    client = Client.connect(home)
    for services in STEPS:
        names = [daemon.name for service in services for daemon in plan.all(service)]
        project.compose(home, "up", "--detach", "--no-deps", *names)
        status.wait_until_ready(partial(client.health, names))
    readiness.wait(client, lambda _: None)
