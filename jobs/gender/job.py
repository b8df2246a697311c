"""files -> actions and profiles -> a row for each user -> a model -> gender_predictions."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from jobs.job import Job, queries_in
from jobs.options import day_option

if TYPE_CHECKING:
    from jobs.run import Run


# Imported late, so that `hadoopbox run --help` does not wait for SciPy.
def _run(run: "Run") -> None:
    from jobs.gender.steps import run_gender

    run_gender(run)


def _sample(folder: Path, rows: int) -> None:
    from jobs.gender.sample import write_sample

    write_sample(folder, rows)


def _probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ValueError(f"{text} is not a probability from 0 to 1.")
    return float(text)


JOB = Job(
    name="gender",
    summary="Estimate users' missing gender from MovieLens or a movie site's events.",
    queries=queries_in(Path(__file__).with_name("sql")),
    run=_run,
    sample=_sample,
    sample_rows=40_000,
    headline="gender_models",
    options=(
        day_option("The day under which the results are kept. By default today."),
        click.Option(
            ["--folds"],
            type=click.IntRange(2, 10),
            help="Cross-validate, instead of validating on the users who were active last.",
        ),
        click.Option(
            ["--threshold"],
            type=_probability,
            metavar="P",
            help="Call a user male from this probability up. By default it is fitted.",
        ),
        click.Option(
            ["--saved-model"],
            is_flag=True,
            help="Score with the model that this dataset last trained, and train none.",
        ),
    ),
)
