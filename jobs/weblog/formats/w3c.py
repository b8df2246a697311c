"""The W3C extended format of IIS, whose `#Fields:` header names the columns. Times are UTC."""

from collections.abc import Callable

from jobs.weblog.formats import Fields, request_line

HEADER = r"(?i)^#\s*Fields:"


def reader(header: str) -> Callable[[str], Fields]:
    names = header.partition(":")[2].lower().split()

    def read_line(line: str) -> Fields:
        values = line.split()
        if len(values) > len(names):
            return {}
        get = dict(zip(names, values, strict=False)).get
        target = get("cs-uri-stem") or get("cs-uri")
        return {
            "site": get("cs-host") or get("cs(host)"),
            "client": get("c-ip"),
            "time": f"{get('date')} {get('time')}Z",
            "request": request_line(get("cs-method"), target, get("cs-uri-query")),
            "status": get("sc-status"),
            "bytes": get("sc-bytes"),
            "referrer": get("cs(referer)") or get("cs(referrer)"),
            "agent": get("cs(user-agent)", "-").replace("+", " "),
            "forwarded": get("x-forwarded-for") or get("cs(x-forwarded-for)"),
        }

    return read_line
