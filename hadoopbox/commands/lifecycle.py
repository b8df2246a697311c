"""up, down, destroy, status and render."""

import sys
from pathlib import Path

import click

from cluster.home import Home, State
from hadoopbox.context import Context


def progress(line: str) -> None:
    click.echo(line, err=True)


def print_addresses(state: State) -> None:
    ports = state.ports
    addresses = dict(sorted(state.pages.items(), reverse=True)) | {
        "HiveServer2": f"jdbc:hive2://localhost:{ports['hiveserver']}",
        "Spark Connect": f"sc://localhost:{ports['spark_connect']}",
        "MySQL": f"mysql://reader@127.0.0.1:{ports['mysql']}/results",
    }
    for title, address in addresses.items():
        click.echo(f"{title:17}{address}")


@click.command()
@click.pass_obj
def up(context: Context) -> None:
    """Start the cluster, or apply a changed spec."""
    from cluster.compose.up import up

    state = up(Home(context.home), context.spec, progress)
    progress("The cluster is ready. Next: make run-all\n")
    print_addresses(state)


@click.command()
@click.pass_obj
def down(context: Context) -> None:
    """Stop the cluster and keep its data."""
    from cluster.compose import project

    project.down(Home(context.home))
    progress("The cluster is stopped. Its data is kept for the next `make up`.")


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.pass_obj
def destroy(context: Context, yes: bool) -> None:
    """Delete the cluster with its files, tables and results."""
    from cluster.compose import project

    home = Home(context.home)
    name = home.state().name
    if not yes:
        question = f"Delete cluster {name} with all its HDFS files, Hive tables and results?"
        click.confirm(question, abort=True, err=True)
    project.destroy(home)
    progress("The cluster is deleted. Jobs now run on the embedded engine.")


@click.command()
@click.pass_obj
def status(context: Context) -> None:
    """Show each service's health. Exits with 1 unless all are ready."""
    from cluster.compose.status import examine

    home = Home(context.home)
    health = examine(home)
    for name, ready, detail in health:
        state = (
            click.style("ready    ", fg="green") if ready else click.style("not ready", fg="red")
        )
        click.echo(f"{name:17}{state}  {detail}")
    if not all(daemon.ready for daemon in health):
        progress(
            "\n`make up` starts what is stopped; `hadoopbox logs SERVICE` shows why it stopped."
        )
        sys.exit(1)
    click.echo()
    print_addresses(home.state())


@click.command()
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder to write to.",
)
@click.pass_obj
def render(context: Context, out: Path) -> None:
    """Write the config files and docker-compose.yml. They hold no secrets."""
    from cluster import config
    from cluster.compose import file
    from cluster.compose.up import plan_for, spec_path

    home = Home(context.home)
    plan = plan_for(home, spec_path(home, context.spec))
    files = config.render(plan) | {"docker-compose.yml": file.render(plan)}
    out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (out / name).write_text(text, encoding="utf-8")
    progress(f"Wrote {len(files)} files to {out}")


COMMANDS = [up, down, destroy, status, render]
