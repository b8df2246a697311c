"""A PySpark job that reads one of the weblog job's Hive tables.

hadoopbox submit examples/busiest_days.py box_sample
"""

import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("busiest days").enableHiveSupport().getOrCreate()

days = spark.table(f"{sys.argv[1]}.weblog_requests").groupBy("day").count()
for day, requests in days.orderBy(days["count"].desc(), "day").take(3):
    print(day, requests)

spark.stop()
