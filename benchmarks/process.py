"""Runs a command, and measures it and its children."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

# An installed Python keeps its bytecode.
ENVIRONMENT = {key: text for key, text in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    seconds: float
    peak_mb: int
    output: str
    messages: str


def measure(*argv, check=True):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, argv)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            env=ENVIRONMENT,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if check and process.returncode:
            sys.exit(f"{argv[0]} ended with {process.returncode}:\n{errors.read()[-5000:]}")
        peak_mb = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        return Cost(seconds, peak_mb, output.read(), errors.read())


def middle(costs):
    ranked = sorted(costs)
    return ranked[len(ranked) // 2]


def median_seconds(*argv, check=True):
    return middle(measure(*argv, check=check) for _ in range(7)).seconds
