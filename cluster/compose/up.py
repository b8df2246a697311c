"""Brings a home's cluster to what its spec says, and to ready."""

import os
from collections.abc import Callable
from pathlib import Path

from cluster import app, archive, config, credentials, plan, spec
from cluster.check import check
from cluster.client import Client
from cluster.compose import engine, file, image, preflight, project, readiness
from cluster.config import hadoop, stores
from cluster.errors import SpecError
from cluster.home import Home, State
from cluster.layout import CONFIG_DIR, DATA_DIR, SECRETS_DIR, UIDS
from cluster.plan import Plan
from cluster.services import catalogue


def spec_path(home: Home, named: Path | None) -> Path | None:
    """A cluster keeps the spec that it was last given; None stands for the default one."""
    kept = home.state().spec if home.has_cluster else None
    return named or (Path(kept) if kept else None)


def plan_for(home: Home, path: Path | None, cores: int | None = None) -> Plan:
    wanted = spec.load(path or spec.DEFAULT)
    if not home.has_cluster:
        return plan.make(wanted, cores=cores or os.cpu_count() or 2, name=home.name)
    state = home.state()
    if wanted.workers < state.workers:
        problem = (
            f"this cluster has {state.workers}, and removing one would lose the blocks that it holds. "
            "Keep the number, or start from nothing with `make destroy`."
        )
        raise SpecError(path or spec.DEFAULT, [("workers", problem)])
    return plan.make(
        wanted, name=state.name, replication=state.replication, cores=cores or state.cores
    )


def up(home: Home, named_spec: Path | None, report: Callable[[str], None]) -> State:
    path = spec_path(home, named_spec)
    wanted = plan_for(home, path, cores=engine.connect().info()["NCPU"])
    files = config.render(wanted)
    with project.locked(home):
        must_build = not image.is_built()
        preflight.check(wanted, must_build)
        check_config(home, files, path, report)
        if must_build:
            report("Building the image. This takes a few minutes, once.")
            image.build(home.path / "build.log", report)

        home.save(state_of(wanted, path))
        started = start(home, wanted, files)
        report(f"Starting {', '.join(started)}" if started else "Nothing to start or restart.")
        client = Client.connect(home)
        readiness.wait(client, report)
        # From here on, an empty data folder is a loss to report: see services/bin/may-create.
        client.container.put_archive(CONFIG_DIR, archive.pack({"created": b""}))
    return home.state()


def check_config(
    home: Home, files: dict[str, str], path: Path | None, report: Callable[[str], None]
) -> None:
    for name, text in files.items():
        home.write(f"config/{name}", text)
    findings = check([home.path / "config"])
    for finding in findings:
        if finding.severity == "warning":
            report(str(finding))
    if errors := [("", str(finding)) for finding in findings if finding.severity == "error"]:
        raise SpecError(path or spec.DEFAULT, errors)


def start(home: Home, wanted: Plan, config_files: dict[str, str]) -> list[str]:
    """Starts what is stopped and replaces what has changed. Returns the names of both."""
    public = {name: text.encode() for name, text in config_files.items()}
    texts = credentials.secret_files(wanted, home.passwords(credentials.ACCOUNTS))
    secret = {name: text.encode() for name, text in texts.items()}
    variables = {"HADOOPBOX_IMAGE": image.tag(), "APP_REVISION": archive.revision(app.files())}
    for daemon in wanted.daemons:
        inputs = [*daemon.service.reads, *daemon.service.secrets]
        variables[file.revision_variable(daemon)] = archive.revision(
            {name: (public | secret)[name] for name in inputs}
        )
    project.write(home, file.render(wanted), variables)

    # The volumes are filled between making the containers and starting them.
    project.compose(home, "up", "--no-start", "--remove-orphans")
    made = engine.containers(wanted.name)
    owners = {name: UIDS[s.user] for s in catalogue().values() for name in s.secrets}
    made["client"].put_archive(CONFIG_DIR, archive.pack(public))
    made["client"].put_archive(SECRETS_DIR, archive.pack(secret, private_to=owners))
    Client(home, made["client"]).send_app()

    stopped = sorted(name for name, container in made.items() if container.status != "running")
    if stopped:
        project.compose(home, "up", "--detach")
    return stopped


def state_of(wanted: Plan, path: Path | None) -> State:
    ports = wanted.spec.ports
    return State(
        name=wanted.name,
        spec=str(path) if path else None,
        workers=wanted.spec.workers,
        replication=wanted.replication,
        cores=wanted.sizes.node_cores,
        daemons=[daemon.name for daemon in wanted.daemons],
        ports=ports.model_dump(),
        pages=wanted.pages(),
        endpoints={
            "spark": f"sc://{wanted.host('hiveserver')}:{ports.spark_connect}",
            "hdfs": hadoop.file_system(wanted),
            "webhdfs": f"http://{wanted.host('namenode')}:{ports.namenode}",
            "results": stores.results_url(wanted, "results"),
            "results_password_file": f"{SECRETS_DIR}/results-password",
            "state": f"{DATA_DIR}/client",
        },
    )
