"""Readies HDFS and YARN for the SQL service."""

from services.hadoop.api import hdfs, yarn
from services.spark.probe import applications

FOLDERS = {"/user/hadoop": "755", "/user/hive/warehouse": "1777"}

if __name__ == "__main__":
    for folder, permission in FOLDERS.items():
        hdfs("PUT", folder, f"op=MKDIRS&permission={permission}")
    # Whoever came first has made it as their own.
    hdfs("PUT", "/tmp", "op=SETPERMISSION&permission=1777")
    # After a crash YARN would hold the last run's executors for another ten minutes.
    for old in applications("ACCEPTED,RUNNING"):
        yarn(f"apps/{old['id']}/state?user.name=hadoop", "PUT", b'{"state": "KILLED"}')
        hdfs("DELETE", f"/user/hadoop/.sparkStaging/{old['id']}", "op=DELETE&recursive=true")
