"""PySpark's daemon, which forks the Python workers, made to end when it has none left.

An executor starts one for each client's session and keeps it for ever, 50 MB at a time. Spark
starts it again if that session returns.
"""

import os
import runpy
import signal
import sys

CHECK_SECONDS = 20


def leave_if_childless(*_: object) -> None:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        sys.exit()


if __name__ == "__main__":
    if os.environ.get("SPARK_JOB_ARTIFACT_UUID", "default") != "default":
        signal.signal(signal.SIGALRM, leave_if_childless)
        signal.setitimer(signal.ITIMER_REAL, CHECK_SECONDS, CHECK_SECONDS)
    runpy.run_module("pyspark.daemon", run_name="__main__")
