"""The time of a request: its instant, for gaps, and its day and hour, for reports."""

import re
from datetime import UTC, datetime
from functools import partial
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from jobs.columns import each_distinct, whole_number

# Servers write English months whatever their locale, and strptime would follow ours.
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
COMMON = re.compile(r"(\d\d?)[/ -]([a-zA-Z]{3})[/ -](\d{4})[: ](.*)")
EPOCH = re.compile(r"(\d{9,10})\.(\d+)|(\d{9,10})(\d{3}|\d{6}|\d{9}|)")
TIME = pa.struct({"epoch_ms": pa.int64(), "day": pa.string(), "hour": pa.int32()})


def read_times(text: pa.Array, tz: str | None) -> tuple[pa.Array, pa.Array, pa.Array]:
    """epoch_ms, day and hour. In the usual spelling, Python sees each minute only once."""
    raw = text.cast(pa.binary())
    usual = pc.match_substring_regex(text, r"^[[:ascii:]]{11}:\d\d:\d\d:[0-5]\d")
    seconds = pc.if_else(usual, pc.binary_slice(raw, 18, 20), b"0").cast(pa.string())
    minutes = pc.if_else(usual, pc.binary_replace_slice(raw, 18, 20, "00"), raw).cast(pa.string())
    epoch_ms, day, hour = each_distinct(minutes, partial(read_time, tz=tz), TIME).flatten()
    return pc.add(epoch_ms, pc.multiply(whole_number(seconds, 2), 1000)), day, hour


def read_time(text: str, tz: str | None) -> tuple[int, str, int] | None:
    try:
        moment = _moment(text.strip())
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=ZoneInfo(tz) if tz else UTC)
        elif tz:
            moment = moment.astimezone(ZoneInfo(tz))
        return round(moment.timestamp() * 1000), moment.date().isoformat(), moment.hour
    except (ValueError, OverflowError):
        return None


def _moment(text: str) -> datetime:
    if found := EPOCH.fullmatch(text):
        seconds, fraction = found[1] or found[3], found[2] or found[4]
        return datetime.fromtimestamp(float(f"{seconds}.{fraction[:3]}0"), UTC)
    if found := COMMON.fullmatch(text):
        day, month, year, clock = found.groups()
        text = f"{year}-{MONTHS.index(month.lower()) + 1:02}-{day:0>2} {clock}"
    if ":" not in text:
        raise ValueError(text)
    text = re.sub(r"(?<=:\d\d:)60", "59", text.replace("/", "-"))  # a leap second
    return datetime.fromisoformat(re.sub(r" ?(UTC|GMT|Z)$| (?=[+-])", _as_offset, text))


def _as_offset(zone: re.Match[str]) -> str:
    return "Z" if zone[1] else ""
