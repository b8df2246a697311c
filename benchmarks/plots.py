"""The plot that goes with a table."""

from matplotlib import rc_context
from matplotlib.figure import Figure

STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "hadoopbox",
}


def column(rows, name):
    return [row[name] for row in rows]


def sizes(figure, rows):
    axes = figure.subplots()
    for engine in ("Embedded", "Cluster"):
        axes.loglog(column(rows, "MB"), column(rows, f"{engine}, s"), "o-", label=engine)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,g}")
    axes.set(xlabel="MB of web logs", ylabel="Seconds")
    axes.legend()


def workers(figure, rows):
    axes = figure.subplots()
    bars = axes.bar(list(map(str, column(rows, "Workers"))), column(rows, "Seconds"), width=0.5)
    axes.bar_label(bars, fmt="%.0f")
    axes.set(xlabel="Workers, all on the same cores", ylabel="Seconds")


def tenfold(figure, rows):
    time, memory = figure.subplots(1, 2, sharey=True)
    jobs = column(rows, "Job")
    time.barh(jobs, column(rows, "Growth in time"), height=0.6)
    time.axvline(10, color="grey", linestyle=":")
    time.set(xlabel="Growth in time (10 is linear)")
    time.invert_yaxis()
    memory.barh(jobs, column(rows, "Tenfold: peak MB"), height=0.6, color="C1", label="Tenfold")
    memory.barh(jobs, column(rows, "Peak MB"), height=0.25, color="C0", label="Usual")
    memory.set(xlabel="Peak MB", xlim=(0, 2048))
    memory.legend()


BY_TABLE = {plot.__name__: plot for plot in (sizes, workers, tenfold)}


def draw(table, rows, path):
    with rc_context(STYLE):
        figure = Figure(figsize=(7, 3), layout="constrained")
        BY_TABLE[table](figure, rows)
        figure.savefig(path, metadata={"Date": None, "Creator": None})
