"""Each kind of Python function, on a server that has a cluster. SPARK_REMOTE names the server."""

import os
import tempfile
import unittest
from pathlib import Path

import pandas as pd
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
numbers = spark.range(0, 1000, 1, 4).withColumn("k", F.col("id") % 2)


def rows(frame):
    return sorted(map(tuple, frame.collect()))


class OnExecutors(unittest.TestCase):
    def test_scalars_and_aggregates(self):
        @F.pandas_udf("long")
        def total(values: pd.Series) -> int:
            return values.sum()

        twice = F.udf(lambda x: 2 * x, "long")
        following = F.pandas_udf(lambda values: values + 1, "long")
        self.assertEqual(rows(numbers.groupBy("k").agg(total(following(twice("id"))))), [(0, 499500), (1, 500500)])

    def test_partitions_groups_and_cogroups(self):
        def below_three(frames):
            return (frame[frame.id < 3] for frame in frames)

        self.assertEqual(rows(numbers.mapInPandas(below_three, numbers.schema)), [(0, 0), (1, 1), (2, 0)])
        groups = numbers.groupBy("k")
        self.assertEqual(rows(groups.applyInPandas(lambda group: group.nlargest(1, "id"), numbers.schema)), [(998, 0), (999, 1)])
        pairs = groups.cogroup(spark.range(1).groupBy("id"))
        sizes = pairs.applyInPandas(lambda left, right: pd.DataFrame([(len(left), len(right))]), "l long, r long")
        self.assertEqual(rows(sizes), [(500, 0), (500, 1)])

    def test_a_table_function(self):
        @F.udtf(returnType="n long")
        class CountTo:
            def eval(self, limit):
                yield from ((n,) for n in range(limit))

        spark.udtf.register("count_to", CountTo)
        self.assertEqual(rows(spark.sql("SELECT id, n FROM range(0, 3, 1, 3), LATERAL count_to(id)")), [(1, 0), (2, 0), (2, 1)])

    def test_a_module_travels(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "rates.py").write_text("RATE = 3\n")
            spark.addArtifact(str(Path(folder, "rates.py")), pyfile=True)
        priced = F.udf(lambda x: x * __import__("rates").RATE, "long")
        self.assertEqual(rows(numbers.agg(F.max(priced("id")))), [(2997,)])

    def test_failures_end_only_their_query(self):
        with self.assertRaisesRegex(PythonException, "ZeroDivisionError"):
            numbers.select(F.udf(lambda x: 1 // x, "long")("id")).collect()
        with self.assertRaisesRegex(PySparkException, "PYTHON_WORKER_CRASHED"):
            numbers.select(F.udf(lambda x: os._exit(3), "long")("id")).collect()
        self.assertEqual(rows(numbers.agg(F.max(F.udf(lambda x: x, "long")("id")))), [(999,)])


if __name__ == "__main__":
    unittest.main()
