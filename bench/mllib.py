"""MLlib's tree on a CSV file, with two executors: mllib.py FILE BINS DEPTH.

Writes the rows beside the file as Parquet, and prints the seconds of three
trainings on those, with the indexing of its categories.
"""
import os
import sys
import time

import pyspark
from pyspark.ml import Pipeline
from pyspark.ml.classification import DecisionTreeClassifier
from pyspark.ml.feature import StringIndexer, VectorAssembler
from pyspark.sql import SparkSession

path, bins, depth = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
os.environ.update(SPARK_HOME=os.path.dirname(pyspark.__file__), SPARK_LOCAL_IP="127.0.0.1", SPARK_SCALA_VERSION="2.13")
spark = (SparkSession.builder.master("local-cluster[2,1,2048]").config("spark.executor.memory", "2g")
         .config("spark.driver.host", "127.0.0.1").config("spark.driver.bindAddress", "127.0.0.1")
         .config("spark.ui.enabled", "false").getOrCreate())
spark.read.csv(path, header=True, inferSchema=True).write.parquet(path + ".parquet", mode="overwrite")


def train() -> float:
    started = time.monotonic()
    rows = spark.read.parquet(path + ".parquet")
    texts = [name for name, kind in rows.dtypes if kind == "string"]
    features = [name + "_" if name in texts else name for name in rows.columns if name != "label"]
    Pipeline(stages=[
        StringIndexer(inputCols=texts, outputCols=[name + "_" for name in texts]),
        VectorAssembler(inputCols=features, outputCol="features"),
        DecisionTreeClassifier(labelCol="label_", impurity="entropy", maxDepth=depth, maxBins=bins),
    ]).fit(rows)
    return time.monotonic() - started


print(train(), train(), train())
spark.stop()
