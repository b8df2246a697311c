"""A format string, as it stands in Nginx's `log_format` or Apache's `LogFormat`."""

import re
from collections.abc import Callable
from functools import cache

from jobs.errors import BadInput
from jobs.weblog.formats import Fields, request_line

VARIABLES = {
    "site": "$host $http_host $server_name %v %V %{host}i",
    "client": "$remote_addr $realip_remote_addr %h %a %{c}a",
    "time": "$time_local $time_iso8601 $msec %t %{sec}t %{msec}t %{usec}t",
    "request": "$request %r",
    "method": "$request_method %m",
    "target": "$request_uri $uri $document_uri %U",
    "query": "$args $query_string %q",
    "status": "$status %s",
    "bytes": "$body_bytes_sent $bytes_sent %b %B %O",
    "referrer": "$http_referer %{referer}i",
    "agent": "$http_user_agent %{user-agent}i",
    "forwarded": "$http_x_forwarded_for $proxy_add_x_forwarded_for $http_x_real_ip "
    "$http_cf_connecting_ip %{x-forwarded-for}i %{x-real-ip}i %{cf-connecting-ip}i",
}
REQUIRED = {"client": "$remote_addr or %h", "time": "$time_local or %t", "status": "$status or %>s"}
FIELD_OF = {name: field for field, names in VARIABLES.items() for name in names.split()}
VARIABLE = re.compile(r"(\$\{\w+\}|\$\w+|%[<>!\d,]*(?:\{[^}]*\})?[<>]?\^?[a-zA-Z])")

_LIST = r"[^\s,]*(?:(?:, ?| : )[^\s,]+)*"
_CLOCK = r"\d[^][\"|]{0,24}?\d\d:\d\d(?:[.,]\d+)?(?: ?[+-]\d\d:?\d\d|Z)?"
# What a field looks like, where that is more than "anything up to the text that follows".
SHAPES = {
    "time": rf"\[{_CLOCK}\]|{_CLOCK}|\d{{9,}}(?:\.\d+)?",
    "status": r"\d{3}",
    "request": r"[A-Z]+ \S+ HTTP/[\d.]+|.*?",
    "method": r"[A-Za-z_-]*",
}


@cache
def reader(log_format: str) -> Callable[[str], Fields]:
    pattern = _compile(log_format)

    def read_line(line: str) -> Fields:
        if not (found := pattern.match(line)):
            return {}
        fields = found.groupdict()
        fields["time"] = fields["time"].strip("[]")
        fields.setdefault("client", fields.get("forwarded"))
        method, target, query = (fields.pop(part, None) for part in ("method", "target", "query"))
        return {"request": request_line(method, target, query)} | fields

    return read_line


def _compile(log_format: str) -> re.Pattern[str]:
    parts = VARIABLE.split(log_format.replace('\\"', '"').replace("\\t", "\t"))
    pattern, seen = re.escape(parts[0]), set()
    for at in range(1, len(parts), 2):
        field, after = _field(parts[at]), parts[at + 1].replace("%%", "%")
        is_last = at == len(parts) - 2
        if field in SHAPES:
            shape = SHAPES[field]
        elif after.startswith('"'):
            shape = r'(?:\\.|[^"])*?'
        elif not after and not is_last:
            shape = r"[^\s?]*"
        elif after.startswith(" ") and field != "agent":
            shape = f"{_LIST}|.*?"
        else:
            shape = ".*?"
        group = f"(?P<{field}>{shape})" if field and field not in seen else f"(?:{shape})"
        seen.add(field)
        ending = re.escape(after).replace(r"\ ", " +")
        if is_last:
            ending = f"(?:{ending}|$)" if after else "$"
        # Atomic, so that a line that does not fit fails at once, and not after every other split.
        pattern += f"(?>{group}{ending})"
    for field, example in REQUIRED.items():
        if field not in seen and not (field == "client" and "forwarded" in seen):
            raise BadInput(f"--log-format has no field for the {field}, such as {example}.")
    return re.compile(pattern)


def _field(variable: str) -> str | None:
    if variable.startswith("$"):
        return FIELD_OF.get(re.sub("[{}]", "", variable))
    variable = re.sub(r"(?<=^%)[<>!\d,]+|[<>](?=.$)", "", variable)
    if variable.endswith("}t") and re.search("%[dF]", variable):
        return "time"
    return FIELD_OF.get(re.sub(r"\{.*\}", lambda name: name[0].lower(), variable))
