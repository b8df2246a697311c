"""Raw lines to the rows of `weblog_requests`. Both engines run this, a batch at a time."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from jobs.columns import by_distinct, each_distinct, first_reason, host_of, patched, whole_number
from jobs.weblog import addresses, agents, urls
from jobs.weblog.formats import FIELDS, Fields, combined, custom, json_lines, line_by_line, w3c
from jobs.weblog.times import read_times


def parse(options: Mapping[str, Any], lines: pa.RecordBatch) -> pa.RecordBatch:
    fields = _fields(lines["text"].cast(pa.string()), lines["layout"])
    client = by_distinct(fields["client"], addresses.first_addresses)
    if options["forwarded_for"]:
        forwarded = each_distinct(fields["forwarded"], addresses.forwarded_address, pa.string())
        client = pc.coalesce(forwarded, client)
    epoch_ms, day, hour = read_times(fields["time"], options["tz"])
    status = whole_number(fields["status"], 3)
    has_status = pc.equal(pc.binary_length(fields["status"]), 3)
    describe_url = partial(
        urls.describe,
        sections=options["section"],
        signups=options["signup"],
        excluded=options["exclude_path"],
    )
    asked = _columns(by_distinct(fields["request"].fill_null("-"), describe_url))
    if excluded := tuple(options["exclude_address"]):
        is_among = each_distinct(client, partial(addresses.is_among, excluded), pa.bool_())
        asked["is_excluded"] = pc.or_(asked["is_excluded"], is_among)
    agent = fields["agent"].fill_null("-")
    reason = first_reason(
        (pc.and_(fields["time"].is_null(), status.is_null()), "not a request in a known format"),
        (day.is_null(), "no time that can be read"),
        (pc.or_kleene(status.is_null(), pc.invert(has_status)), "no status"),
        (client.is_null(), "no client address"),
    )
    return pa.record_batch(
        {
            "day": day,
            "hour": hour,
            "epoch_ms": epoch_ms,
            "site": by_distinct(fields["site"], host_of).fill_null("-"),
            "client": client,
            **asked,
            "status": status,
            "bytes_sent": whole_number(fields["bytes"], 12),
            "referrer_host": by_distinct(fields["referrer"], host_of),
            "agent": agent,
            **_columns(by_distinct(agent, agents.describe)),
            "reason": reason,
        }
    )


def _fields(text: pa.Array, layouts: pa.Array) -> pa.RecordBatch:
    """Each line is read in its declared layout, and failing that in the format that it fits."""
    declared = [layout for layout in layouts.unique().to_pylist() if layout]
    if not declared:
        return _recognise(text)
    rows = pa.record_batch([pa.nulls(len(text), pa.string())] * len(FIELDS), FIELDS)
    for layout in declared:
        read_line = (w3c if re.match(w3c.HEADER, layout) else custom).reader(layout)
        here = pc.equal(layouts, layout)
        rows = patched(rows, here, line_by_line(text.filter(here), read_line))
    unread = rows["status"].is_null()
    return patched(rows, unread, _recognise(text.filter(unread)))


def _recognise(text: pa.Array) -> pa.RecordBatch:
    rows, odd = combined.read_usual_lines(text)
    return patched(rows, odd, line_by_line(text.filter(odd), _read_line))


def _read_line(line: str) -> Fields:
    line = combined.COLOUR.sub("", line).replace("\xa0", " ")  # from a terminal or a web page
    return json_lines.read_line(line) if json_lines.START.match(line) else combined.read_line(line)


def _columns(struct: pa.StructArray) -> dict[str, pa.Array]:
    return dict(zip(struct.type.names, struct.flatten(), strict=True))
