"""Spark ML on genre counts. Takes a MovieLens 1M folder."""

import sys

from pyspark.ml.classification import GBTClassifier, LogisticRegression
from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.ml.feature import VectorAssembler
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 2).getOrCreate()
spark.sparkContext.setLogLevel("ERROR")


def read(name, schema):
    return spark.read.csv(f"{sys.argv[1]}/{name}.dat", schema, sep="::", encoding="ISO-8859-1")


ratings = read("ratings", "user int, movie int, rating int, time long")
users = read("users", "user int, gender string, age int, occupation int, zip string")
movies = read("movies", "movie int, title string, genres string")

genres = movies.select("movie", F.explode(F.split("genres", "[|]")).alias("genre"))
counts = ratings.join(F.broadcast(genres), "movie").groupBy("user").pivot("genre").count().fillna(0)
features = VectorAssembler(inputCols=counts.columns[1:], outputCol="features").transform(counts)
labels = users.select("user", (F.col("gender") == "M").cast("double").alias("label"))
everyone = features.join(labels, "user").select("user", "features", "label").cache()
train, test = everyone.where("label is not null").randomSplit([0.8, 0.2], seed=1)

for learner in (LogisticRegression(), GBTClassifier(maxIter=80, maxDepth=6)):
    model = learner.fit(train)
    auc = BinaryClassificationEvaluator().evaluate(model.transform(test))
    print(f"{type(learner).__name__}: AUC {auc:.3f}")
print(model.transform(everyone.where("label is null")).groupBy("prediction").count().collect())
