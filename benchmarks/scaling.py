"""How time grows with the input, with the workers, and under a memory cap."""

import re

from benchmarks import bundle
from benchmarks.bench import timed
from benchmarks.inputs import megabytes
from benchmarks.process import measure
from tests.clusters import show

LOG_LINES = (50_000, 500_000, 3_000_000, 15_000_000)
WORKERS = (1, 2, 3)
CAP = "2g"
# Prints the job's peak memory, which cannot be seen from outside the container.
WATCHED = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "hadoopbox", *sys.argv[1:]], check=True)
print("peak", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)
"""


def by_size(bench):
    with bench.running_cluster() as cluster:
        for lines in LOG_LINES:
            folder, embedded, dataset = (
                bench.inputs.repeated_log(lines),
                bench.embedded(),
                f"n{lines}",
            )
            row = {"Lines": lines, "MB": megabytes(folder)}
            for name, box in (("Embedded, s", embedded), ("Cluster, s", cluster)):
                row[name] = timed(box, "run", "weblog", folder, "--dataset", dataset).seconds
            assert show(embedded, "weblog_daily", dataset) == show(cluster, "weblog_daily", dataset)
            yield "sizes", row


def by_workers(bench):
    folder, answers = bench.inputs.repeated_log(3_000_000), []
    for workers in WORKERS:
        with bench.running_cluster(workers=workers) as box:
            seconds = timed(box, "run", "weblog", folder).seconds
            answers.append(show(box, "weblog_daily", "default"))
        assert answers[-1] == answers[0]
        yield "workers", {"Workers": workers, "Seconds": seconds}


def tenfold_under_a_cap(bench):
    inputs = bench.inputs
    jobs = {
        "weblog": lambda times: inputs.repeated_log(times * 3_000_000),
        "search": inputs.search_days,
        "ads": lambda times: inputs.sample("ads", times * 2_600_000),
        "gender": lambda times: inputs.sample("recsys", times * 1_000_000),
        "recsys": lambda times: inputs.sample("recsys", times * 1_000_000),
    }
    with bundle.container(bench, mem_limit=CAP, memswap_limit=CAP) as inside:

        def run(job, folder):
            home = bench.folder()
            cost = measure(*inside, "python", "-c", WATCHED, "--home", home, "run", job, folder)
            measure(*inside, "rm", "-r", home)
            lines = int(re.search(r"([\d,]+) lines read", cost.output)[1].replace(",", ""))
            return lines, cost.seconds, int(cost.output.split()[-1])

        run("search", inputs.sample("search", 1000))  # Python compiles the project once
        for job, folder in jobs.items():
            lines, seconds, peak = run(job, folder(1))
            _, tenfold, tenfold_peak = run(job, folder(10))
            yield (
                "tenfold",
                {
                    "Job": job,
                    "Lines": lines,
                    "MB": megabytes(folder(1)),
                    "Seconds": seconds,
                    "Peak MB": peak,
                    "Tenfold: seconds": tenfold,
                    "Tenfold: peak MB": tenfold_peak,
                    "Growth in time": tenfold / seconds,
                },
            )
