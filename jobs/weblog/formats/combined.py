"""Apache's and Nginx's common and combined formats, with whatever stands before or after them."""

import re
from functools import lru_cache, reduce

import pyarrow as pa
import pyarrow.compute as pc

from jobs.columns import by_distinct, each_unusual, split
from jobs.weblog.addresses import IPV4, first_address, is_ip
from jobs.weblog.formats import FIELDS, Fields

# A quoted field ends at a quote before a space, so a stray quote inside it does no harm.
_QUOTED = r'(?:\\.|[^"]|"(?!\s|$))*+'
TIME = r"\[\s{0,3}(?P<time>\d[^][]{8,20}:\d\d:\d\d[^][]{0,20}|\d{9,}(?:\.\d+)?)\]"
LINE = re.compile(
    rf"(?>(?P<who>.*?){TIME})"
    r'[^"]*(?:"[^"\s]*"\s+(?="))?"(?P<request>(?:\\.|[^\\])*?|.*?)"\s+"?(?P<status>\d{3})"?(?=\s|$)'
    r'\s*(?P<bytes>[^\s"]+)?[^"]*'
    rf'(?:"(?P<referrer>{_QUOTED})"?[^"]*(?:"(?P<agent>{_QUOTED})"?(?P<forwarded>.*))?)?'
)
SYSLOG = re.compile(
    r"<\d+>1 (?:\S+ ){5}(?:-|\[.*?\]) "
    r"|(?:<\d+>)?(?:[A-Z][a-z]{2} +\d+ (?:\d{4} )?|\d{4}-\d\d-\d\d[T ])\d\d:\d\d:\d\d\S* +"
    r"(?:(?:\S+ +){0,2}\S*[^:\s]: +|.*?(?=(?:\S+ +){2}\S+ *$))"
    r"|\S+ +\| "  # as `docker compose logs` prints it
)
COLOUR = re.compile(r"\x1b\[[\d;]*m")
USUAL_WHO = rf"^(?:(?P<site>[a-z][\w.-]*(?::\d+)?) )?(?P<client>{IPV4}) - - $"


def read_usual_lines(lines: pa.Array) -> tuple[pa.RecordBatch, pa.Array]:
    """A short cut, many times quicker than `read_line`; and the lines for which it is wrong."""
    head, request, numbers, referrer, gap, agent, rest = split(lines, '"', 7)
    who, time = split(head, "[", 2, reverse=True)
    before, status, size, _ = split(numbers, " ", 4)
    origin = by_distinct(who, _sites_and_clients)
    fields = [
        origin.field("site"),
        origin.field("client"),
        pc.ascii_rtrim(time, "] "),
        request,
        status,
        size,
        referrer,
        agent,
        rest,
    ]
    rows = pa.record_batch(fields, FIELDS)
    checks = [
        pc.ends_with(time, "] ").fill_null(False),
        pc.equal(before, "").fill_null(False),
        pc.and_(pc.equal(pc.binary_length(status), 3), pc.ascii_is_decimal(status)).fill_null(
            False
        ),
        pc.not_equal(size, "").fill_null(False),
        pc.equal(gap, " ").fill_null(True),
        pc.or_(pc.equal(rest, ""), pc.starts_with(rest, " ")).fill_null(True),
        *(pc.invert(pc.ends_with(f, "\\")).fill_null(True) for f in (request, referrer, agent)),
    ]
    return rows, pc.invert(reduce(pc.and_, checks))


def read_line(line: str) -> Fields:
    if not (found := LINE.match(line)):
        # A line that was cut short is rejected for what it lacks.
        return {"time": time[1]} if (time := re.search(TIME, line)) else {}
    fields = found.groupdict()
    fields["site"], fields["client"] = site_and_client(fields.pop("who"))
    return fields


def _sites_and_clients(who: pa.Array) -> pa.StructArray:
    found = pc.extract_regex(who, USUAL_WHO)
    site, client = found.flatten()
    site = pc.if_else(pc.equal(site, ""), None, site)
    answers = pc.make_struct(site, client, field_names=["site", "client"])
    return each_unusual(who, found.is_valid(), answers, site_and_client)


@lru_cache(1 << 17)
def site_and_client(who: str) -> tuple[str | None, str | None]:
    """Read what stands before the time: `[syslog prefix] [site] client [ident user]`."""
    who = COLOUR.sub("", who)
    if prefix := SYSLOG.match(who):
        who = who[prefix.end() :]
    first, second, *others = [*re.sub(r"\s*,\s*", ",", who).split(), "-", "-"]
    has_ident_and_user = len(others) >= 4
    if second == "-" or "," in first or second.startswith("("):
        return None, first
    if is_ip(first_address(second)) and not is_ip(first_address(first)):
        return first, second
    if has_ident_and_user and (is_ip(first_address(second)) or not is_ip(first_address(first))):
        return first, second
    # Lighttpd writes the site where Apache has the ident.
    return (second if "." in second else None), first
