"""The embedded weblog job beside GoAccess, and what a small log and one more day cost.

    python -m benchmarks.weblog [--lines N] [--like LOG]

The input is thirty days in the combined format: synthetic, or with --like a real combined log
repeated, each copy with a day and clients of its own.
"""

import argparse
import csv
import itertools
import json
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.process import HADOOPBOX, Cost, measure
from jobs.weblog.sample import write_sample

DAYS = 30
DAY = re.compile(rb"(?<=\[)\d\d/\w+/\d{4}")
PANELS_WE_LACK = (
    *("OS", "REQUESTS_STATIC", "REFERRERS", "KEYPHRASES", "GEO_LOCATION", "ASN"),
    *("REMOTE_USER", "CACHE_STATUS", "MIME_TYPE", "TLS_TYPE"),
)


def synthetic(folder: Path, count: int) -> Iterator[bytes]:
    write_sample(folder, count, DAYS + 1)
    with (folder / "access.log").open("rb") as log:
        yield from (line.partition(b" ")[2] for line in log)
    (folder / "access.log").unlink()


def repeated(log: Path, count: int) -> Iterator[bytes]:
    lines = [line.partition(b" ") for line in log.read_bytes().splitlines(keepends=True)]
    numbers = {client: n for n, client in enumerate({client for client, _, _ in lines})}
    for n in range(count):
        copy, (client, _, rest) = n // len(lines), lines[n % len(lines)]
        number = copy * len(numbers) + numbers[client]
        rest = DAY.sub(b"%02d/Mar/2025" % (1 + n * (DAYS + 1) // count), rest, count=1)
        yield b"10.%d.%d.%d %s" % (number >> 16 & 255, number >> 8 & 255, number & 255, rest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=3_000_000, help="in the thirty days")
    parser.add_argument("--like", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, count = Path(name), arguments.lines * (DAYS + 1) // DAYS
        lines = repeated(arguments.like, count) if arguments.like else synthetic(folder, count)
        month, next_day, small = (folder / f"{part}.log" for part in ("month", "next", "small"))
        with month.open("wb") as first, next_day.open("wb") as second:
            first.writelines(itertools.islice(lines, arguments.lines))
            second.writelines(lines)
        with month.open("rb") as first:
            small.write_bytes(b"".join(itertools.islice(first, 10_000)))
        os.sync()
        compare(folder, month, next_day, small)


def compare(folder: Path, month: Path, next_day: Path, small: Path) -> None:
    def box(*words: object) -> Cost:
        return measure(HADOOPBOX, "--home", folder / "home", *words)

    print(
        f"{month.stat().st_size >> 20:,} MB, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    )
    print(f"10,000 lines: {box('run', 'weblog', small, '--dataset', 'small')}")
    panels = (f"--ignore-panel={panel}" for panel in PANELS_WE_LACK)
    theirs = measure(
        "goaccess", month, "--log-format=COMBINED", "--no-global-config", *panels, "-ocsv"
    )
    ours = box("run", "weblog", month)
    print(f"GoAccess:     {theirs}\nhadoopbox:    {ours}")
    print(f"              {theirs.seconds / ours.seconds:.1f} times as fast")

    days = json.loads(box("show", "weblog_daily", "--format", "json").output)
    visitors = (row for row in csv.reader(theirs.output.splitlines()) if row[2] == "visitors")
    requests = {day["day"].replace("-", ""): day["requests"] for day in days}
    assert requests == {row[-1]: int(row[3]) for row in visitors}, "requests per day differ"

    added = box("run", "weblog", month, next_day)
    print(f"one more day: {added}\n              {added.seconds / ours.seconds:.2f} of the thirty")


if __name__ == "__main__":
    main()
