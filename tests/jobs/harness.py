"""The command, called in this process, and small logs to give it."""

import json
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from hadoopbox.main import main
from jobs.weblog.tables import RESULTS, RETURNS

CHROME = "Mozilla/5.0 (X11; Linux) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131 Safari/537.36"
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
WEBLOG_TABLES = [table.name for table in (*RESULTS, RETURNS)]


@dataclass
class Cli:
    home: Path

    def __call__(self, *args, code=0, stdin=""):
        done = CliRunner().invoke(main, ["--home", *map(str, (self.home, *args))], input=stdin)
        assert done.exit_code == code, f"exit {done.exit_code}\n{done.output}"
        return done

    def show(self, table, *args):
        return json.loads(self("show", table, "--format", "json", *args).stdout)

    def sql(self, query, *args):
        return json.loads(self("sql", query, "--format", "json", *args).stdout)

    def pairs(self, table, key, value, *args):
        return {row[key]: row[value] for row in self.show(table, *args)}

    def requests(self, *args):
        return self.pairs("weblog_daily", "day", "requests", *args)

    def weblog_tables(self, dataset):
        return {table: self.show(table, "--dataset", dataset) for table in WEBLOG_TABLES}


def line(
    client="192.0.2.1",
    day=10,
    at="09:00:00",
    path="/",
    method="GET",
    status=200,
    referrer="-",
    agent=CHROME,
):
    return (
        f'{client} - - [{day:02}/Mar/2025:{at} +0000] "{method} {path} HTTP/1.1" {status} 100 '
        f'"{referrer}" "{agent}"\n'
    )


def lines(count, day=10, client="192.0.2.1", start=0):
    """Requests that all differ."""
    return "".join(line(client, day, path=f"/{n}") for n in range(start, start + count))


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file
