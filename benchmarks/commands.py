"""The commands that people type most."""

from benchmarks.bench import limit, timed
from benchmarks.process import median_seconds

QUICK = {"--help": 0.3, "status": 1, "show weblog_daily": 1}


def everyday(bench):
    embedded = bench.embedded()
    yield limit("`run-all`, embedded", timed(embedded, "run-all").seconds, 15)
    with bench.cluster() as box:
        box("up")
        yield limit("`run-all`, on a cluster just started", timed(box, "run-all").seconds, 60)
        yield limit("`run-all`, again", timed(box, "run-all").seconds, 60)
        for command, most in QUICK.items():
            yield limit(f"`{command}`", median_seconds(*box.argv(*command.split())), most)
        for engine, home in (("cluster", box), ("embedded", embedded)):
            seconds = median_seconds(*home.argv("sql", "select 1"))
            yield limit(f'`sql "select 1"`, {engine}', seconds, 2)
