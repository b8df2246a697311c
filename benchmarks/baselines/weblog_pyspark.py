"""A cleaned table and daily reports from a combined log in HDFS: spark-submit THIS FOLDER"""

import json
import sys

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

LINE = (
    r'^(\S+) \S+ \S+ \[([^]]+)\] "([^ "]*) ?([^ ?"]*)[^"]*" (\d{3}) (\S+)'
    r'(?: "([^"]*)" "([^"]*))?.*'
)
FIELDS = ("client", "time", "method", "path", "status", "bytes", "referrer", "agent")
ASSET = (
    r"(?i)\.(css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|bmp|xbm|woff2?|ttf|eot|otf|swf"
    r"|mp[34]|webm)$"
)
VISIT_SECONDS = 30 * 60

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
folder = sys.argv[1]


def save(rows, name):
    rows.write.mode("overwrite").saveAsTable(f"{folder.strip('/')}_{name}")
    return spark.table(f"{folder.strip('/')}_{name}")


# One match for each line, where a regexp_extract for each field would need eight.
tabbed = F.regexp_replace("value", LINE, "\t".join(f"${n + 1}" for n in range(len(FIELDS))))
parts = spark.read.text(folder).select(F.split(tabbed, "\t").alias("parts"))
fields = parts.select(*(F.get("parts", n).alias(name) for n, name in enumerate(FIELDS)))
requests = save(
    fields.withColumns(
        {
            "day": F.to_date(F.substring("time", 1, 11), "dd/MMM/yyyy").cast("string"),
            "hour": F.substring("time", 13, 2).cast("int"),
            "time": F.unix_timestamp("time", "dd/MMM/yyyy:HH:mm:ss Z"),
            "status": F.col("status").cast("int"),
            "bytes": F.col("bytes").try_cast("long"),
        }
    ),
    "requests",
).where("day is not null")

visitor = Window.partitionBy("day", "client", "agent").orderBy("time")
views = (
    requests.where("method = 'GET' and (status between 200 and 299 or status = 304)")
    .where(~F.col("path").rlike(ASSET))
    .select(
        *("day", "client", "path", "referrer"),
        F.coalesce(F.col("time") - F.lag("time").over(visitor) > VISIT_SECONDS, F.lit(True)).alias(
            "entry"
        ),
        F.coalesce(F.lead("time").over(visitor) - F.col("time") > VISIT_SECONDS, F.lit(True)).alias(
            "exit"
        ),
    )
    .cache()
)
people = views.groupBy("day").agg(
    F.count("*").alias("page_views"),
    F.countDistinct("client").alias("unique_ips"),
    F.count_if("entry").alias("visits"),
    F.count_if(F.col("entry") & F.col("exit")).alias("bounces"),
)
traffic = requests.groupBy("day", "hour", "status").agg(
    F.count("*").alias("n"), F.sum("bytes").alias("bytes")
)
totals = save(traffic, "traffic").groupBy("day").agg(F.sum("n").alias("requests"))
daily = save(totals.join(people, "day", "left"), "daily")

host = F.try_parse_url("referrer", F.lit("HOST")).alias("host")
save(views.groupBy("day", "path").count(), "pages")
save(views.where("entry").groupBy("day", "path").count(), "entry_pages")
save(views.groupBy("day", host).count(), "referrers")
save(views.groupBy("day", "client").count(), "clients")
save(requests.where("status = 404").groupBy("day", "path").count(), "missing_pages")
print(json.dumps([row.asDict() for row in daily.orderBy("day").collect()]))
