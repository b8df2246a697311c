"""The gender and ads jobs, embedded, each beside a script on the same synthetic files."""

import re
import shutil
import sys

import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks import bundle
from benchmarks.bench import profile, ratio, timed
from benchmarks.logs import BASELINES
from benchmarks.process import measure
from tests.clusters import show

RATINGS = 1_000_000
IMPRESSIONS = {2_600_000: 2, 26_000_000: 3}  # and each size's target
# All but the tables that depend on the filling, where scikit-learn settles ties in its own way.
COMPARED = ("totals", "daily", "hourly", "placements", "top", "brands", "top_behavior", "missing")


def table(box, name):
    return pd.DataFrame(show(box, name, "default"))


def gender(bench):
    """Ratings in the shape of MovieLens 1M, with every fifth gender blanked."""
    data = shutil.copytree(bench.inputs.sample("recsys", RATINGS), bench.scratch / "ratings")
    users = [line.split("::") for line in (data / "users.dat").read_text().splitlines()]
    truth = {user[0]: user[1] == "M" for user in users[::5]}
    for user in users[::5]:
        user[1] = ""
    (data / "users.dat").write_text("".join("::".join(user) + "\n" for user in users))

    box = bench.embedded()
    ours = timed(box, "run", "gender", data)
    with bundle.container(bench) as inside:
        script = BASELINES / "gender_spark_ml.py"
        theirs = measure(*inside, "spark-submit", "--master", "local[*]", script, data)
    male_prob = table(box, "gender_predictions").set_index("user_id").male_prob[list(truth)]
    their_best = max(map(float, re.findall(r"AUC ([\d.]+)", theirs.output)))
    assert roc_auc_score(list(truth.values()), male_prob) > their_best - 0.01
    work = "gender, embedded, a million synthetic ratings"
    yield ratio(work, ours.seconds, "Spark ML", theirs.seconds, 4)
    yield profile(work, ours)


def ads(bench):
    """The script needs 5 GB for the larger size."""
    for rows, target in IMPRESSIONS.items():
        data, box, out = bench.inputs.sample("ads", rows), bench.embedded(), bench.folder()
        ours = timed(box, "run", "ads", data)
        theirs = measure(sys.executable, BASELINES / "ads_pandas.py", data, out)
        for name in COMPARED:
            found = table(box, f"ads_{name}")
            expected = pd.read_parquet(out / f"ads_{name}.parquet")[found.columns]
            keys = list(found.columns[:2])
            sides = (
                s.astype(object).sort_values(keys, ignore_index=True) for s in (found, expected)
            )
            pd.testing.assert_frame_equal(*sides)
        work = f"ads, embedded, {rows / 1e6:g} million synthetic impressions"
        yield ratio(work, ours.seconds, "pandas", theirs.seconds, target)
        yield profile(work, ours)
