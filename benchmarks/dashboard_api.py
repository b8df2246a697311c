"""Times the dashboard's API with a year of web logs and four clients at once.

    python benchmarks/dashboard_api.py               the embedded store, in a temporary home
    python benchmarks/dashboard_api.py --home HOME   that home's engine: MySQL, if it has a cluster

Each client asks again as soon as it has an answer, for a range drawn at random. The year stays in
HOME as the dataset `benchmark_year`, and a later run uses it again.
"""

import json
import os
import random
import socket
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import click

from jobs.weblog.sample import FIRST_DAY, write_sample
from web.views import JOBS, VIEWS

DATASET = "benchmark_year"
DAYS = 365
LINES = 10_000 * DAYS
CLIENTS = 4
SHORT, LONG = (7, 28), (90, 365)
SITES = ("", "", "forum.example.org")


def ranged(view: str, days: int, rng: random.Random) -> str:
    first = FIRST_DAY + timedelta(rng.randint(0, DAYS - days))
    query = {"dataset": DATASET, "from": first, "to": first + timedelta(days - 1)}
    query["site"] = rng.choice(SITES)
    if "by" in VIEWS[view].parameters.names():
        query["by"] = rng.choice(("total", "total", "day", "week", "month"))
    return f"/api/{view}?{urlencode(query)}"


def mixes(rng: random.Random) -> Iterator[tuple[str, int, list[str]]]:
    """Each mix's title, its target in milliseconds, and its calls."""
    weblog = [f"weblog/{name}" for name in JOBS["weblog"]]
    exact = [view for view in weblog if "limit" in VIEWS[view].parameters.names()]
    exact.append("weblog/unique-ips")
    sums = [view for view in weblog if view not in exact]

    def calls(views: list[str], spans: tuple[int, ...], each: int) -> list[str]:
        return [ranged(view, days, rng) for view in views for days in spans for _ in range(each)]

    yield "Every web-log view, over 7 or 28 days", 50, calls(weblog, SHORT, 30)
    yield "Totals, trends and heat map, over 90 or 365 days", 50, calls(sums, LONG, 50)
    yield "Top lists and unique IPs, over 90 or 365 days", 1000, calls(exact, LONG, 10)
    yield "The other pages", 50, [f"/api/{view}" for view in VIEWS if view not in weblog] * 20


def ask(port: int, calls: list[str]) -> list[tuple[str, float]]:
    connection = HTTPConnection("127.0.0.1", port)
    times = []
    for call in calls:
        start = time.perf_counter()
        connection.request("GET", call)
        response = connection.getresponse()
        body = response.read()
        times.append((call.partition("?")[0], 1000 * (time.perf_counter() - start)))
        assert response.status == 200, (call, body)
    return times


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


@contextmanager
def dashboard(command: list[str]) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with subprocess.Popen([*command, "web", "--port", str(port)], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            server.stdout.readline()
            yield port
        finally:
            server.terminate()


def load(command: list[str], port: int, folder: Path) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", f"/api/datasets?dataset={DATASET}")
    if not json.load(connection.getresponse())["rows"]:
        write_sample(folder, LINES, DAYS)
        run = ["run", "weblog", str(folder / "access.log"), "--dataset", DATASET]
        for words in (["run-all"], run):
            subprocess.run([*command, *words], check=True, stdout=sys.stderr)


@click.command(help=__doc__)
@click.option("--home", type=click.Path(file_okay=False))
def main(home: str | None) -> None:
    rng = random.Random(1)
    with TemporaryDirectory() as scratch:
        command = [str(Path(sys.executable).with_name("hadoopbox"))]
        command += ["--home", home or f"{scratch}/home"]
        with dashboard(command) as port, ThreadPoolExecutor(CLIENTS) as pool:
            load(command, port, Path(scratch))
            print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}; times in ms\n")
            print("| Calls | Count | Median | p95 | Target | Slowest view | Its p95 |")
            print("|---|--:|--:|--:|--:|---|--:|")
            for title, target, calls in mixes(rng):
                rng.shuffle(calls)
                shares = [pool.submit(ask, port, calls[n::CLIENTS]) for n in range(CLIENTS)]
                by_view = defaultdict(list)
                for view, elapsed in (pair for share in shares for pair in share.result()):
                    by_view[view].append(elapsed)
                times = [elapsed for some in by_view.values() for elapsed in some]
                worst, slowest = max((p95(some), view) for view, some in by_view.items())
                print(
                    f"| {title} | {len(times)} | {statistics.median(times):.0f} | {p95(times):.0f} "
                    f"| {target} | `{slowest}` | {worst:.0f} |"
                )


if __name__ == "__main__":
    main()
