"""The two log jobs, beside GoAccess and beside plain programs on the same YARN."""

import csv
import json
from pathlib import Path

from benchmarks.bench import limit, profile, ratio, timed
from benchmarks.inputs import DAYS, SEARCHES_A_DAY
from benchmarks.process import measure, middle
from tests.clusters import sh, show

BASELINES = Path(__file__).with_name("baselines")
LINES = 3_000_000
RUNS = 3
PANELS_WE_LACK = (
    *("OS", "REQUESTS_STATIC", "REFERRERS", "KEYPHRASES", "GEO_LOCATION", "ASN"),
    *("REMOTE_USER", "CACHE_STATUS", "MIME_TYPE", "TLS_TYPE"),
)
# All of YARN that the SQL service leaves free, and both cores.
EXECUTOR = ("--executor-cores", 2, "--executor-memory", "896m")
COMPILE = """cd /tmp; cat > TopKeywords.java
hadoop com.sun.tools.javac.Main TopKeywords.java; jar cf top.jar TopKeywords*.class"""


def beside_goaccess(bench):
    logs = {
        "10,000 real lines": bench.inputs.repeated_log(10_000),
        "3 million synthetic lines": bench.inputs.synthetic_log(LINES),
        "3 million lines of a real log": bench.inputs.repeated_log(LINES),
    }
    options = ("--log-format=COMBINED", "--no-global-config", "-ocsv")
    options += tuple(f"--ignore-panel={panel}" for panel in PANELS_WE_LACK)
    for title, folder in logs.items():
        boxes = [bench.embedded() for _ in range(RUNS)]
        theirs = middle(measure("goaccess", folder / "access.log", *options) for _ in boxes)
        ours, box = middle(timed(box, "run", "weblog", folder) for box in boxes), boxes[0]
        visitors = (row for row in csv.reader(theirs.output.splitlines()) if row[2] == "visitors")
        days = show(box, "weblog_daily", "default")
        requests = {day["day"].replace("-", ""): day["requests"] for day in days}
        assert requests == {row[-1]: int(row[3]) for row in visitors}, "requests per day differ"
        work = f"weblog, embedded, {title}"
        if sum(requests.values()) < LINES:
            yield limit(work, ours.seconds, 2, baseline=("GoAccess", theirs.seconds))
        else:
            yield ratio(work, ours.seconds, "GoAccess", theirs.seconds, 5)
        yield profile(work, ours)
    next_day = bench.inputs.repeated_log(LINES // DAYS, days=[DAYS + 1])
    yield profile("then one more day", timed(box, "run", "weblog", folder, next_day))


def beside_plain_programs(bench):
    with bench.running_cluster() as box:
        yield from weblog(box, "10,000 real lines", bench.inputs.repeated_log(10_000))
        yield from weblog(box, "3 million lines of a real log", bench.inputs.repeated_log(LINES))
        yield from search(box, bench.inputs.search_days(1), SEARCHES_A_DAY)


def weblog(box, title, folder):
    dataset = folder.name.replace("-", "_")
    # The baseline has no list of bots.
    ours = timed(box, "run", "weblog", folder, "--keep-bots", "--dataset", dataset)
    upload = timed(box, "fs", "-put", folder, f"/{dataset}")
    script = timed(box, "submit", *EXECUTOR, BASELINES / "weblog_pyspark.py", f"/{dataset}")
    theirs = json.loads(script.output.splitlines()[-1])
    days = show(box, "weblog_daily", dataset)
    assert [{name: day[name] for name in theirs[0]} for day in days] == theirs, (days, theirs)
    work = f"weblog, cluster, {title}"
    yield ratio(work, ours.seconds, "PySpark", upload.seconds + script.seconds)
    yield profile(work, ours)


def search(box, folder, rows):
    ours = timed(box, "run", "search", folder)
    sh(box, COMPILE, stdin=(BASELINES / "TopKeywords.java").read_text())
    upload = timed(box, "fs", "-put", folder, "/queries")
    job = timed(box, "shell", "hadoop", "jar", "/tmp/top.jar", "TopKeywords", "/queries", "/top")
    top = show(box, "search_top_keywords", "default")[:10]
    expected = "".join(f"{row['keyword']}\t{row['searches']}\n" for row in top)
    assert sh(box, "hdfs dfs -cat '/top/part-*'") == expected
    work = f"search, cluster, {rows // 10**6} million synthetic rows"
    yield ratio(work, ours.seconds, "MapReduce", upload.seconds + job.seconds, 3)
    yield profile(work, ours)
