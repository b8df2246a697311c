"""Keeps every part's latest rows, and writes them into the docs as tables and plots."""

import json
import re
from collections import defaultdict
from pathlib import Path

from benchmarks import plots
from tests.conftest import ROOT

RESULTS = Path(__file__).with_name("results.json")
PAGE = ROOT / "docs/benchmarks.md"
GENERATED = re.compile(r"(?<=<!-- table: )(\w+) -->\n.*?(?=<!-- end -->)", re.DOTALL)


def update(part, rows, order):
    results = json.loads(RESULTS.read_text()) | {part: rows}
    results = {name: results[name] for name in order if name in results}
    RESULTS.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n")
    tables = defaultdict(list)
    for table, row in (pair for pairs in results.values() for pair in pairs):
        tables[table].append(row)
    text = GENERATED.sub(
        lambda name: f"{name[1]} -->\n{markdown(tables[name[1]])}", PAGE.read_text()
    )
    PAGE.write_text(text)
    for table in {table for table, _ in rows} & plots.BY_TABLE.keys():
        plots.draw(table, tables[table], PAGE.parent / f"images/{table}.svg")


def markdown(rows):
    if not rows:
        return ""
    rules = ("---" if isinstance(value, str) else "--:" for value in rows[0].values())
    lines = [rows[0], rules, *(map(cell, row.values()) for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cell(value):
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.1f}"
