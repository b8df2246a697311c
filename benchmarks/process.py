"""Runs a command, and measures it and its children."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HADOOPBOX = Path(sys.executable).with_name("hadoopbox")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: int
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.1f} s of CPU, {self.peak_mb:,} MB"


def measure(*argv: object) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, argv)), stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{argv[0]} failed:\n{errors.read()}")
        peak_mb = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, peak_mb, output.read())
