"""Loads that add up: raw lines are parsed into rows by day, and only touched days are rewritten."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jobs.engines import Mapper
from jobs.landing import Landing, Reading, lines_table
from jobs.ledger import Ledger
from jobs.publishing import REJECTS, Change
from jobs.run import Run
from jobs.tables import Table

REJECTED = "rejected"  # stands for the day of a line that could not be parsed
EXAMPLES = 1000

KEPT_LINES = """
select raw.* from {lines} as raw
left anti join (select piece, line_number from {rows} where day in (${{days}})) as dropped
  on raw.piece = dropped.piece and raw.line_number = dropped.line_number
where raw.piece in (${{pieces}})
"""


def load(
    run: Run,
    rows: Table,
    reading: Reading,
    parse: Mapper,
    settings: Mapping[str, Any],
    advice: str,
) -> set[str]:
    """Add the run's files to `rows`, and return the days that changed.

    `rows` has the columns day, piece and line_number. `parse` is given raw lines, and returns for
    each the other columns, its day, and a `reason` if it is rejected. `settings` is all that
    `parse` depends on: when it changes, every raw line is parsed again.
    """
    if run.synthetic:
        run.clear()
    ledger = Ledger(run.state)
    landing = Landing(run, ledger, reading)
    with run.step("land"):
        for file in run.inputs:
            landing.land(file)
    pieces, retired = list(landing.new), dict(landing.retired)
    if run.state.get("parsed_with", settings) != settings:
        run.notes.append("The options have changed, so earlier loads were parsed again.")
        sources = ledger.by_piece()
        pieces = list(sources)
        retired |= {piece: sources[piece].pieces[piece] for piece in pieces}
    run.state["parsed_with"] = settings
    run.changes.append(Change(REJECTS, list(retired)))
    touched = {day for days in retired.values() for day in days}
    with run.step("parse"):
        folders = _parse(run, rows, parse, pieces)
        if pieces:
            _account(run, ledger, pieces, landing.new)
        run.check_lines(advice)
        folders.pop(REJECTED, None)
        _merge(run, rows, ledger, folders, touched, set(pieces) | set(retired))
    ledger.save()
    return touched | set(folders)


def drop_days(run: Run, rows: Table, days: list[str]) -> None:
    """Take days out of the rows and the raw lines. Their files can then be loaded again."""
    ledger, lines = Ledger(run.state), lines_table(run.job.name)
    sources = ledger.by_piece()
    pieces = [piece for piece, source in sources.items() if source.pieces[piece].keys() & days]
    query = KEPT_LINES.format(lines=lines.name, rows=rows.name)
    run.build(lines, query, replacing=pieces, days=days, pieces=pieces)
    run.drop(rows, days)
    left = run.warehouse.declare(lines)
    for piece in pieces:
        source = sources[piece]
        source.has_gaps = True
        source.pieces[piece] = {d: n for d, n in source.pieces[piece].items() if d not in days}
        if piece not in left:
            del source.pieces[piece]
    ledger.save()


def _parse(run: Run, rows: Table, parse: Mapper, pieces: Collection[str]) -> dict[str, str]:
    """Parse straight into folders by day, which become the table's own if the day is new."""
    wide = replace(rows, columns=f"{rows.columns}, reason string, text string")
    lines, folders = lines_table(run.job.name), {}
    if pieces:
        run.warehouse.narrow(lines, pieces)
        mapper = partial(_parse_batch, parse)
        folders = run.warehouse.write(wide, f"select * from {lines.name}", mapper)
    run.warehouse.declare(replace(wide, name="parsed", warehouse=False)).update(folders)
    return folders


def _parse_batch(parse: Mapper, lines: pa.RecordBatch) -> pa.RecordBatch:
    parsed = parse(lines)
    rejected = parsed["reason"].is_valid()
    # `if_else` would make room for the text of every line, to keep that of a few.
    places = pa.array(np.arange(len(lines)), mask=~rejected.to_numpy(zero_copy_only=False))
    return pa.record_batch(
        {name: parsed[name] for name in parsed.column_names}
        | {
            "piece": lines["piece"],
            "line_number": lines["line_number"],
            "day": pc.if_else(rejected, REJECTED, parsed["day"]),
            "text": lines["text"].take(places),
        }
    )


def _account(run: Run, ledger: Ledger, pieces: Collection[str], new: Collection[str]) -> None:
    """Note each piece's days in the ledger, and record its rejects."""
    sources, rejected = ledger.by_piece(), {}
    for piece in pieces:
        sources[piece].pieces[piece] = {}
    for row in run.fetch("select piece, day, count(*) as n from parsed group by 1, 2").to_pylist():
        if row["day"] == REJECTED:
            rejected[row["piece"]] = row["n"]
        else:
            sources[row["piece"]].pieces[row["piece"]][row["day"]] = row["n"]
    if not rejected:
        return
    total = sum(count for piece, count in rejected.items() if piece in new)
    query = f"select piece, line_number, reason, text from parsed where day = '{REJECTED}'"
    if run.counts.too_many(total):
        query += f" order by line_number, piece limit {EXAMPLES}"
    rejects = run.fetch(query)
    files = [sources[piece].name for piece in rejects["piece"].to_pylist()]
    run.reject(rejects.append_column("file", pa.array(files, pa.string())))
    run.counts.rejected = total


def _merge(
    run: Run,
    rows: Table,
    ledger: Ledger,
    folders: dict[str, str],
    touched: set[str],
    replaced: set[str],
) -> None:
    """Rewrite each touched day that keeps some earlier rows. The others need no more work."""
    sources = ledger.by_piece()
    kept = {day for piece in sources.keys() - replaced for day in sources[piece].pieces[piece]}
    shared = kept & (touched | set(folders))
    run.drop(rows, touched - shared)
    run.warehouse.declare(rows).update({d: f for d, f in folders.items() if d not in shared})
    if shared:
        columns = ", ".join(f"`{name}`" for name in rows.types)
        query = (
            f"select {columns} from {rows.name} where piece not in (${{replaced}})\n"
            f"union all select {columns} from parsed where day in (${{days}})"
        )
        run.warehouse.narrow(rows, shared)
        run.build(rows, query, replaced=replaced, days=shared)
        run.warehouse.narrow(rows, None)
