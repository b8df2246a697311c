"""Times the gender and ads jobs, embedded, each beside its baseline on the same synthetic files.

python -m benchmarks.models gender --spark-python PYTHON   one that has pyspark and NumPy
python -m benchmarks.models ads [--rows N] [--alone]
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.process import HADOOPBOX, measure
from jobs.ads import sample as ads_sample
from jobs.recsys import sample as movielens_sample

HERE = Path(__file__).parent
# All but the tables that depend on the filling, where scikit-learn settles ties in its own way.
COMPARED = ("totals", "daily", "hourly", "placements", "top", "brands", "top_behavior", "missing")


def timed(label, *command):
    cost = measure(*command)
    print(f"{cost.output}== {label}: {cost}, at load {os.getloadavg()[0]:.1f}")
    return cost.seconds


def hadoopbox(folder, *arguments):
    return [HADOOPBOX, "--home", folder / "home", *arguments]


def show(folder, table):
    text = subprocess.check_output(hadoopbox(folder, "show", table, "--format", "json"))
    return pd.DataFrame(json.loads(text))


@click.group(help=__doc__)
@click.pass_context
def main(ctx):
    ctx.obj = Path(ctx.with_resource(TemporaryDirectory()))
    (ctx.obj / "data").mkdir()


@main.command()
@click.option("--rows", default=1_000_000, show_default=True)
@click.option("--spark-python", help="Without it, there is no baseline.")
@click.pass_obj
def gender(folder, rows, spark_python):
    """Ratings in the shape of MovieLens 1M, with every fifth gender blanked."""
    data = folder / "data"
    movielens_sample.write_sample(data, rows)
    users = [line.split("::") for line in (data / "users.dat").read_text().splitlines()]
    truth = {user[0]: user[1] == "M" for user in users[::5]}
    for user in users[::5]:
        user[1] = ""
    (data / "users.dat").write_text("".join("::".join(user) + "\n" for user in users))
    ours = timed("hadoopbox", *hadoopbox(folder, "run", "gender", data))
    male_prob = show(folder, "gender_predictions").set_index("user_id").male_prob[list(truth)]
    print(f"AUC on the blanked users: {roc_auc_score(list(truth.values()), male_prob):.3f}")
    if spark_python:
        os.environ["PYSPARK_PYTHON"] = spark_python
        script = (spark_python, HERE / "gender_spark_ml.py", data)
        theirs = timed("Spark ML (CPU and memory leave out its JVM)", *script)
        print(f"{theirs / ours:.1f} times as fast")


@main.command()
@click.option("--rows", default=26_000_000, show_default=True)
@click.option("--alone", is_flag=True, help="No baseline, which needs about 5 GB by default.")
@click.pass_obj
def ads(folder, rows, alone):
    """That many impressions, and as many rows of behaviour."""
    ads_sample.write_sample(folder / "data", rows)
    ours = timed("hadoopbox", *hadoopbox(folder, "run", "ads", folder / "data"))
    if alone:
        return
    theirs = timed("pandas", sys.executable, HERE / "ads_pandas.py", folder / "data", folder)
    for name in COMPARED:
        found = show(folder, f"ads_{name}")
        expected = pd.read_parquet(folder / f"ads_{name}.parquet")[found.columns]
        keys = list(found.columns[:2])
        sides = (
            side.astype(object).sort_values(keys, ignore_index=True) for side in (found, expected)
        )
        pd.testing.assert_frame_equal(*sides)
    print(f"The tables agree. {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
