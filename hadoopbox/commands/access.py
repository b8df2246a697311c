"""logs and shell: ways into the cluster's containers."""

import os
import sys

import click

from cluster.home import Home
from hadoopbox.context import Context


@click.command()
@click.argument("service")
@click.option("-f", "--follow", is_flag=True, help="Keep printing new lines.")
@click.option("-n", "--tail", type=click.IntRange(0), help="Print only the last N lines.")
@click.pass_obj
def logs(context: Context, service: str, follow: bool, tail: int | None) -> None:
    """Print a service's log. `datanode` means every DataNode; `datanode2`, one."""
    from cluster.compose import engine, project

    home = Home(context.home)
    known = home.state().daemons
    names = [name for name in known if service.lower() in (name, name.rstrip("0123456789"))]
    if not names:
        raise click.BadParameter(f"the services are {', '.join(known)}", param_hint="SERVICE")
    if not engine.containers(home.name):
        raise click.ClickException("The cluster is stopped, so it has no logs. Run `make up`.")
    flags = ["--tail", "all" if tail is None else str(tail)]
    flags += ["--follow"] * follow + ["--no-log-prefix"] * (len(names) == 1)
    os.execvp("docker", project.command(home, "logs", *flags, *names))


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("command", nargs=-1)
@click.pass_obj
def shell(context: Context, command: tuple[str, ...]) -> None:
    """Open a shell in the cluster, or run COMMAND there.

    It has hdfs, yarn, hadoop, mapred, beeline, spark-submit, pyspark and mysql.
    """
    from cluster.client import Client

    container = Client.connect(Home(context.home)).container
    if not command or command[0].startswith("-"):
        command = ("bash", *command)
    flags = "-it" if sys.stdin.isatty() and sys.stdout.isatty() else "-i"
    # The docker command already handles terminals: raw mode, resizing and signals.
    os.execvp("docker", ["docker", "exec", flags, str(container.id), *command])


COMMANDS = [logs, shell]
