"""The spec: everything that a user decides about a cluster."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from cluster import sizing
from cluster.errors import SpecError

DEFAULT = Path(__file__).with_name("cluster.yml")
LARGEST_FILE_BYTES = 2**20

# Ports that the daemons use among themselves.
INTERNAL_PORTS = {2181, 4040, 8020, 8030, 8031, 8032, 8033, 8040, 8041, 9083, 9866, 9867, 13562}

ConfigFile = Literal[
    "capacity-scheduler.xml",
    "core-site.xml",
    "hdfs-site.xml",
    "hive-site.xml",
    "hiveserver.conf",
    "log4j.properties",
    "log4j2.properties",
    "mapred-site.xml",
    "metastore-site.xml",
    "mysqld.cnf",
    "spark-defaults.conf",
    "yarn-site.xml",
    "zoo.cfg",
]


def mebibytes(size: Any) -> int:
    parts = re.fullmatch(r"(\d+(?:\.\d+)?) *([mgt])(?:i?b)?", str(size).strip().lower())
    if not parts:
        raise ValueError(f"{size!r} is not a size with a unit, such as 7g or 7500m")
    return int(float(parts[1]) * {"m": 1, "g": 2**10, "t": 2**20}[parts[2]])


def printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("line breaks and control characters cannot stand in a setting")
    return text


Port = Annotated[int, Field(ge=1024, le=65535)]
Key = Annotated[str, Field(pattern=r"^[^\s=#!\[\]]+$"), AfterValidator(printable)]
Value = Annotated[str, AfterValidator(printable)] | None


class Ports(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    web: Port = 8050
    namenode: Port = 9870
    datanode: Port = 9881
    resourcemanager: Port = 8088
    nodemanager: Port = 8061
    hiveserver: Port = 10000
    spark_connect: Port = 15002
    mysql: Port = 3307


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    workers: int = Field(2, ge=1, le=16)
    memory: Annotated[int, BeforeValidator(mebibytes)] = 7 * 1024
    ports: Ports = Ports()
    overrides: dict[ConfigFile, dict[Key, Value]] = {}

    @model_validator(mode="after")
    def memory_is_enough(self) -> Self:
        if self.memory < (least := sizing.least_memory(self.workers)):
            raise ValueError(
                f"memory: with workers at {self.workers} the cluster needs at least {least}m"
            )
        return self

    @model_validator(mode="after")
    def ports_are_distinct(self) -> Self:
        owners = dict.fromkeys(INTERNAL_PORTS, "the daemons themselves")
        for name, first in self.ports:
            count = self.workers if name in ("datanode", "nodemanager") else 1
            for port in range(first, first + count):
                if port > 65535:
                    raise ValueError(f"ports.{name}: the last worker's port would be past 65535")
                if owners.setdefault(port, name) != name:
                    raise ValueError(f"ports.{name}: {port} is also used by {owners[port]}")
        return self


class AsTyped(yaml.BaseLoader):
    """Keeps scalars as typed: YAML would make 18 of the umask 022, and False of `off`."""

    def construct_scalar(self, node: Any) -> Any:
        is_null = node.style is None and node.value in ("", "~", "null", "Null", "NULL")
        return None if is_null else super().construct_scalar(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{name} is given twice", key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def load(path: Path) -> Spec:
    try:
        if path.stat().st_size > LARGEST_FILE_BYTES:
            raise SpecError(path, [("", "it is over 1 MiB, so it is not a spec")])
        with path.open("rb") as file:
            document = yaml.load(file, AsTyped) or {}
    except (OSError, yaml.YAMLError, RecursionError) as error:
        raise SpecError(path, [("", " ".join(str(error).split()))]) from error
    if not isinstance(document, dict):
        raise SpecError(path, [("", "it must hold lines such as `workers: 2`")])
    try:
        return Spec.model_validate({k: v for k, v in document.items() if v is not None})
    except ValidationError as error:
        raise SpecError(path, [explain(problem) for problem in error.errors()]) from error


def explain(problem: Any) -> tuple[str, str]:
    key = ".".join(str(part) for part in problem["loc"] if part != "[key]")
    if problem["type"] == "extra_forbidden":
        known = (Ports if len(problem["loc"]) > 1 else Spec).model_fields
        return key, f"unknown key; the keys are {', '.join(known)}"
    message = problem["msg"].removeprefix("Value error, ")
    if not key:
        key, _, message = message.partition(": ")
    return key, message
