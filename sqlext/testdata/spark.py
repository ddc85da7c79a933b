"""Runs the statements on standard input in a local Spark, and prints their first cells."""
import os
import sys
import tempfile

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
from pyspark.sql import SparkSession

with tempfile.TemporaryDirectory() as folder:
    spark = (SparkSession.builder.master("local[1]").config("spark.driver.host", "127.0.0.1")
             .config("spark.ui.enabled", "false")
             .config("spark.sql.warehouse.dir", folder).getOrCreate())
    for statement in sys.stdin.buffer.read().decode().split(";\n")[:-1]:
        for row in spark.sql(statement).collect():
            if not statement.startswith("SET"):
                print(row[0])
        if statement.startswith("CREATE TEMPORARY VIEW t "):  # which Spark would otherwise read again for each query
            spark.table("t").localCheckpoint().createOrReplaceTempView("t")
    spark.stop()
