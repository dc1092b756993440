"""Python functions of every kind, through PySpark. SPARK_REMOTE names the server."""

import datetime
import decimal
import os
import tempfile
import threading
import time
import unittest
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import Row, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import LongType, StructType
from pyspark.sql.udtf import AnalyzeResult, OrderingColumn, PartitioningColumn

spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.sql.session.timeZone", "UTC")


def rows(frame):
    return sorted(map(tuple, frame.collect()), key=repr)


def scores():
    return spark.createDataFrame([("a", 1.0), ("a", 2.0), ("b", 3.0), (None, 5.0), ("b", 10.0)], "k string, v double")


class Scalars(unittest.TestCase):
    def test_each_type_comes_back_unchanged(self):
        values = {
            "boolean": True,
            "tinyint": -3,
            "bigint": 2**62,
            "double": 0.1,
            "decimal(20,2)": decimal.Decimal("123456789012345678.90"),
            "string": "naïve",
            "binary": b"\x00\xff",
            "date": datetime.date(1999, 12, 31),
            "timestamp": datetime.datetime.fromisoformat("2020-02-29 01:02:03.000004"),
            "timestamp_ntz": datetime.datetime.fromisoformat("2020-02-29 01:02:03.000004"),
            "interval day to second": datetime.timedelta(days=1, microseconds=5),
            "array<int>": [1, None],
            "map<string,array<int>>": {"a": [1]},
            "struct<a:int,b:string>": Row(a=1, b=None),
        }
        for ddl, value in values.items():
            for use_arrow in (False, True):
                with self.subTest(ddl, use_arrow=use_arrow):
                    frame = spark.createDataFrame([(value,), (None,)], f"x {ddl}")
                    same = F.udf(lambda x: x, ddl, useArrow=use_arrow)
                    self.assertEqual([row[0] for row in frame.select(same("x")).collect()], [value, None])

    def test_a_value_of_the_wrong_class_is_null(self):
        frame = spark.range(1).select(F.udf(lambda x: 1.5, "int")("id"), F.udf(lambda x: [1, None], "string")("id"))
        self.assertEqual(rows(frame), [(None, "[1, null]")])

    def test_a_function_without_arguments_runs_for_each_row(self):
        fresh = F.udf(lambda: os.urandom(8).hex()).asNondeterministic()
        self.assertEqual(spark.range(100).select(fresh()).distinct().count(), 100)

    def test_keywords_and_sql(self):
        @F.udf("long")
        def minus(a, b):
            return a - b

        spark.udf.register("minus", minus)
        frame = spark.range(5, 6).select(minus(b=F.lit(1), a=F.col("id")))
        self.assertEqual(rows(frame), [(4,)])
        self.assertEqual(spark.range(1).select(minus("id", F.lit(1))).columns, ["minus(id, 1)"])
        self.assertEqual(rows(spark.sql("SELECT minus(b => 2, a => id) FROM range(3) WHERE minus(id, 2) = 0")), [(0,)])

    def test_in_filters_joins_keys_and_sorts(self):
        parity = F.udf(lambda x: x % 2, "long")
        ids = spark.range(6)
        self.assertEqual(rows(ids.groupBy(parity("id")).count()), [(0, 3), (1, 3)])
        self.assertEqual([row.id for row in ids.orderBy(parity("id"), "id").collect()], [0, 2, 4, 1, 3, 5])
        self.assertEqual(ids.alias("a").join(ids.alias("b"), parity("a.id") == F.col("b.id")).count(), 6)

    def test_pandas_and_arrow(self):
        @F.pandas_udf("first string, last string")
        def split(names: pd.Series) -> pd.DataFrame:
            return names.str.split(expand=True)

        @F.pandas_udf("long")
        def plus(batches: Iterator[tuple[pd.Series, pd.Series]]) -> Iterator[pd.Series]:
            for a, b in batches:
                yield a + b

        @F.arrow_udf("long")
        def twice(x: pa.Array) -> pa.Array:
            return pc.multiply(x, 2)

        self.assertEqual(rows(spark.range(1).select(split(F.lit("a b")))), [(Row(first="a", last="b"),)])
        total = spark.range(100_000).select(F.sum(plus("id", twice("id"))))
        self.assertEqual(rows(total), [(3 * sum(range(100_000)),)])

    def test_aggregates_and_windows(self):
        @F.pandas_udf("double")
        def mean(v: pd.Series) -> float:
            return v.mean()

        self.assertEqual(rows(scores().groupBy("k").agg(mean("v"))), [("a", 1.5), ("b", 6.5), (None, 5.0)])
        last_two = Window.partitionBy("k").orderBy("v").rowsBetween(-1, 0)
        self.assertEqual(rows(scores().select(mean("v").over(last_two))), [(1.0,), (1.5,), (3.0,), (5.0,), (6.5,)])

    def test_an_artifact_can_be_imported(self):
        with tempfile.TemporaryDirectory() as folder:
            module = Path(folder, "rates.py")
            module.write_text("VAT = 19\n")
            spark.addArtifacts(str(module), pyfile=True)
        self.assertEqual(rows(spark.range(1).select(F.udf(lambda: __import__("rates").VAT, "int")())), [(19,)])

    def test_an_exception_brings_its_traceback(self):
        @F.udf("long")
        def inverse(x):
            return 1 // x

        with self.assertRaisesRegex(PythonException, r"(?s)Traceback.*in inverse.*ZeroDivisionError"):
            spark.range(3).select(inverse("id")).collect()


class Frames(unittest.TestCase):
    def test_groups(self):
        def center(frame):
            return frame.assign(v=frame.v - frame.v.mean())

        def size(key, table):
            return pa.table({"k": pa.array([key[0].as_py()], pa.string()), "n": [table.num_rows]})

        centered = scores().groupBy("k").applyInPandas(center, "k string, v double")
        self.assertEqual(rows(centered), [("a", -0.5), ("a", 0.5), ("b", -3.5), ("b", 3.5), (None, 0.0)])
        self.assertEqual(rows(scores().groupBy("k").applyInArrow(size, "k string, n long")), [("a", 2), ("b", 2), (None, 1)])

    def test_large_groups_arrive_whole(self):
        sizes = spark.range(300_000).groupBy(F.col("id") % 3).applyInPandas(lambda key, f: pd.DataFrame([(*key, len(f))]), "k long, n long")
        self.assertEqual(rows(sizes), [(k, 100_000) for k in range(3)])

    def test_cogroups(self):
        def sizes(key, left, right):
            return pd.DataFrame([(key[0], len(left), len(right))])

        others = spark.createDataFrame([("b",), ("c",)], "k string")
        both = scores().groupBy("k").cogroup(others.groupBy("k")).applyInPandas(sizes, "k string, l long, r long")
        self.assertEqual(rows(both), [("a", 2, 0), ("b", 2, 1), ("c", 0, 1), (None, 1, 0)])

    def test_partitions(self):
        def evens(frames):
            for frame in frames:
                yield frame[frame.id % 2 == 0]

        def count(batches):
            yield pa.record_batch({"n": [sum(batch.num_rows for batch in batches)]})

        self.assertEqual(spark.range(50_000).mapInPandas(evens, "id long").count(), 25_000)
        self.assertEqual(rows(spark.range(50_000).repartition(1).mapInArrow(count, "n long")), [(50_000,)])
        self.assertEqual(spark.range(10**10).mapInPandas(evens, "id long").limit(3).count(), 3)

    def test_foreach(self):
        with tempfile.TemporaryDirectory() as folder:
            spark.range(3).foreach(lambda row: Path(folder, str(row.id)).touch())
            self.assertEqual(sorted(os.listdir(folder)), ["0", "1", "2"])


class Tables(unittest.TestCase):
    def test_alone_and_lateral(self):
        @F.udtf(returnType="word string")
        class Words:
            def eval(self, text):
                yield from ((word,) for word in text.split())

        spark.udtf.register("words", Words)
        texts = "VALUES (1, 'a b'), (2, '') AS t(id, text)"
        self.assertEqual(rows(Words(F.lit("x y"))), [("x",), ("y",)])
        self.assertEqual(rows(spark.sql(f"SELECT id, word FROM {texts}, LATERAL words(text)")), [(1, "a"), (1, "b")])
        outer = spark.sql(f"SELECT id, word FROM {texts} LEFT JOIN LATERAL words(text)")
        self.assertEqual(rows(outer), [(1, "a"), (1, "b"), (2, None)])

    def test_a_table_as_an_argument(self):
        @F.udtf(returnType="trail string")
        class Trail:
            def __init__(self):
                self.values = []

            def eval(self, row):
                self.values.append(str(row.v))

            def terminate(self):
                yield (" ".join(self.values),)

        spark.udtf.register("trail", Trail)
        scores().createOrReplaceTempView("scores")
        want = [("10.0 3.0",), ("2.0 1.0",), ("5.0",)]
        self.assertEqual(rows(Trail(scores().asTable().partitionBy("k").orderBy(F.desc("v")))), want)
        self.assertEqual(rows(spark.sql("SELECT * FROM trail(TABLE(scores) PARTITION BY k ORDER BY v DESC)")), want)

    def test_analyze_chooses_the_schema_and_the_partitions(self):
        @F.udtf
        class Last:
            @staticmethod
            def analyze(name, table):
                schema = StructType().add(name.value, LongType())
                return AnalyzeResult(schema, partitionBy=[PartitioningColumn("id % 2")], orderBy=[OrderingColumn("id")])

            def eval(self, name, row):
                self.last = row.id

            def terminate(self):
                yield (self.last,)

        spark.udtf.register("last_of", Last)
        frame = spark.sql("SELECT * FROM last_of('n', TABLE(SELECT * FROM range(10)))")
        self.assertEqual((frame.columns, rows(frame)), (["n"], [(8,), (9,)]))


class Workers(unittest.TestCase):
    def assert_functions_work(self):
        self.assertEqual(rows(spark.range(1).select(F.udf(lambda x: x + 1, "long")("id"))), [(1,)])

    def test_a_worker_that_dies_fails_only_its_query(self):
        with self.assertRaisesRegex(PySparkException, "worker"):
            spark.range(1).select(F.udf(lambda x: os._exit(3))("id")).collect()
        self.assert_functions_work()

    def test_a_worker_that_hangs_is_interrupted(self):
        with tempfile.TemporaryDirectory() as folder:
            started = Path(folder, "started")

            def hang(x):
                started.touch()
                time.sleep(3600)

            def interrupt():
                while not started.exists():
                    time.sleep(0.01)
                spark.interruptAll()

            threading.Thread(target=interrupt, daemon=True).start()
            with self.assertRaisesRegex(PySparkException, "OPERATION_CANCELED"):
                spark.range(1).select(F.udf(hang)("id")).collect()
        self.assert_functions_work()

    def test_a_worker_has_no_secret_and_one_session(self):
        secrets = F.udf(lambda: [key for key in os.environ if key.startswith(("SHOAL_", "AWS_"))], "array<string>")
        self.assertEqual(rows(spark.range(1).select(secrets())), [([],)])

        def process_of(session):
            return session.range(1).select(F.udf(os.getpid, "long")()).first()[0]

        other = SparkSession.builder.remote(os.environ["SPARK_REMOTE"]).create()
        self.assertNotEqual(process_of(spark), process_of(other))


if __name__ == "__main__":
    unittest.main()
