"""Spark on YARN, through Spark Connect, over Parquet in HDFS."""

import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa
from fsspec.implementations.webhdfs import WebHDFS
from pyspark.errors import AnalysisException
from pyspark.sql.connect.session import SparkSession

from jobs.engines import Mapper
from jobs.errors import BadInput
from jobs.tables import Table

PACKAGE = Path(__file__).parent.parent
_COMMENT = r"--[^\n]*|/\*.*?\*/"
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`"""
STATEMENT = re.compile(rf"(?:{_COMMENT}|{_QUOTED}|[^;])+", re.DOTALL)
COMMENTS = re.compile(rf"(?:{_COMMENT}|\s)*+", re.DOTALL)
SETTINGS: dict[str, Any] = {
    # Spark would expand a `${...}` that stands in a user's text.
    "spark.sql.variable.substitute": "false",
    # Listing folders is quicker in Spark's driver than as a job of its own.
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "10000",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "50000",
}


class Cluster:
    name = "cluster"
    has_catalog = True
    root = "/user/hive/warehouse"

    def __init__(self, endpoints: Mapping[str, str]) -> None:
        web = urlsplit(endpoints["webhdfs"])
        self.fs = WebHDFS(web.hostname, web.port, user="hadoop")
        self.fs.session.headers["X-XSRF-HEADER"] = "hadoopbox"
        self.spark = SparkSession.builder.remote(endpoints["spark"]).config(map=SETTINGS).create()

    def attach(self, table: Table, folders: Iterable[str]) -> None:
        if not (paths := list(folders)):
            return self.lend(table.name, table.arrow.empty_table())
        columns = ", ".join(f"`{name}` {kind}" for name, kind in table.types.items())
        reader = self.spark.read.schema(columns)
        if table.partition:
            reader = reader.option("basePath", str(PurePosixPath(paths[0]).parent.parent))
        return reader.parquet(*paths).select(*table.types).createOrReplaceTempView(table.name)

    def lend(self, name: str, rows: pa.Table) -> None:
        self.spark.createDataFrame(rows).createOrReplaceTempView(name)

    def define(self, name: str, query: str) -> None:
        self.spark.sql(f"create or replace temporary view `{name}` as\n{query}")

    def fetch(self, query: str) -> pa.Table:
        return self.spark.sql(query).toArrow()

    def run_statements(self, text: str) -> Iterator[pa.Table]:
        for statement in STATEMENT.findall(text):
            if not COMMENTS.fullmatch(statement):
                try:
                    yield self.fetch(statement)
                except AnalysisException as error:
                    raise BadInput(str(error)) from error

    def write(self, query: str, table: Table, folder: str, mapper: Mapper | None = None) -> None:
        if mapper:
            schema = table.arrow

            def apply(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
                return (mapper(batch).select(schema.names).cast(schema) for batch in batches)

            assert self._code_is_shipped
            columns = ", ".join(f"`{name}` {kind}" for name, kind in table.types.items())
            rows = self.spark.sql(query).mapInArrow(apply, columns)
        else:
            rows = self.spark.sql(table.select(query))
        rows.write.parquet(folder, partitionBy=table.partition)

    def delete(self, path: str) -> None:
        self.fs.rm(path, recursive=True)

    def update_catalog(self, statements: list[str]) -> None:
        for statement in statements:
            self.spark.sql(statement)

    def close(self) -> None:
        self.spark.stop()

    @cached_property
    def _code_is_shipped(self) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            with zipfile.ZipFile(f"{folder}/jobs.zip", "w", strict_timestamps=False) as archive:
                for file in PACKAGE.rglob("*.py"):
                    archive.write(file, file.relative_to(PACKAGE.parent))
            self.spark.addArtifact(f"{folder}/jobs.zip", pyfile=True)
        return True
