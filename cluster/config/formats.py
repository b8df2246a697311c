"""Writes settings in the syntax that each file's reader expects."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath
from xml.sax.saxutils import escape

Settings = Mapping[str, str | int | float | bool | None]

NOTICE = "Rendered by hadoopbox. To change it, use `overrides` in the spec."


def write(name: str, settings: Settings) -> str:
    pairs = {
        key: str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in settings.items()
        if value is not None
    }
    writer = {".xml": site_xml, ".cnf": option_file}.get(PurePath(name).suffix, properties)
    return "\n".join(writer(pairs)) + "\n"


def host_list(hosts: Iterable[str]) -> str:
    return "".join(f"{host}\n" for host in hosts)


def site_xml(pairs: dict[str, str]) -> list[str]:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f"<!-- {NOTICE} -->", "<configuration>"]
    for key, value in pairs.items():
        lines += [
            "  <property>",
            f"    <name>{escape(key)}</name>",
            f"    <value>{escape(value)}</value>",
            "  </property>",
        ]
    return [*lines, "</configuration>"]


def properties(pairs: dict[str, str]) -> list[str]:
    """Java's format, in ASCII, since some of its readers take Latin-1 and others UTF-8."""

    def quote(text: str) -> str:
        return "".join(
            char
            if char.isascii()
            else "\\u" + char.encode("utf-16-be").hex("u", 2).replace("u", "\\u")
            for char in text.replace("\\", "\\\\")
        )

    colon = "\\:"
    return [
        f"# {NOTICE}",
        *(f"{quote(k).replace(':', colon)}={quote(v)}" for k, v in pairs.items()),
    ]


def option_file(pairs: dict[str, str]) -> list[str]:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"'})
    return [f"# {NOTICE}", "[mysqld]", *(f'{k}="{v.translate(escapes)}"' for k, v in pairs.items())]
