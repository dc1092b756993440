"""PySpark's DataFrame API, its catalog and the pandas API on Spark. SPARK_REMOTE names the server."""

import datetime
import decimal
import os
import tempfile
import unittest
import warnings
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.errors import (
    AnalysisException,
    ArithmeticException,
    NumberFormatException,
    ParseException,
)
from pyspark.sql import Observation, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import IntegerType, StructType

os.environ["PYARROW_IGNORE_TIMEZONE"] = "1"
spark = SparkSession.builder.getOrCreate()


def rows(frame):
    return sorted(map(tuple, frame.collect()), key=repr)


def uses_cache(frame):
    return "InMemoryTableScan" in frame._explain_string()


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        spark.sql("CREATE DATABASE frames")
        spark.catalog.setCurrentDatabase("frames")
        self.addCleanup(spark.sql, "DROP DATABASE frames CASCADE")
        self.addCleanup(spark.catalog.setCurrentDatabase, "default")
        self.addCleanup(spark.catalog.clearCache)


class Caching(Case):
    def test_frames_that_build_on_a_cached_one_use_it(self):
        left = spark.createDataFrame([(1, "a"), (2, "b")], "id int, name string")
        for frame in left, left.join(spark.range(2), "id"), left.groupBy("id").count(), left.select(F.udf(abs, "int")("id").alias("id")):
            frame.persist(StorageLevel.DISK_ONLY)
            self.assertEqual(frame.storageLevel, StorageLevel.DISK_ONLY)
            self.assertTrue(uses_cache(frame.orderBy("id")) and uses_cache(frame.select("id").where("id > 0")))
            self.assertIn((1,), rows(frame.select("id")))
            frame.unpersist()
            self.assertFalse(uses_cache(frame) or frame.is_cached)

    def test_random_values_stay_in_an_earlier_view(self):
        frame = spark.range(3).withColumn("u", F.expr("uuid()")).withColumn("t", F.current_timestamp())
        frame.createOrReplaceTempView("ids")
        self.assertEqual(rows(frame.cache()), rows(spark.sql("SELECT * FROM ids")))
        self.assertTrue(spark.catalog.isCached("ids") and spark.catalog.dropTempView("ids"))
        self.assertFalse(uses_cache(frame))

    def test_a_write_shows_in_a_cache_but_not_in_a_checkpoint(self):
        spark.range(2).write.save(self.folder, mode="overwrite")
        cached = spark.read.load(self.folder).cache()
        fixed = cached.localCheckpoint()
        cached.union(cached).write.mode("overwrite").save(self.folder)
        self.assertEqual((cached.count(), fixed.count()), (4, 2))

    def test_a_write_keeps_the_cached_partitions(self):
        spark.range(100).repartition(7).cache().write.format("com.databricks.spark.csv").save(self.folder, mode="overwrite")
        self.assertEqual(len(list(Path(self.folder).glob("*.csv"))), 7)

    def test_same_semantics(self):
        frame = spark.range(5).select((F.col("id") * 2).alias("a"))
        self.assertTrue(frame.sameSemantics(spark.range(5).selectExpr("id * 2 AS b")))
        self.assertFalse(frame.sameSemantics(spark.range(5).selectExpr("id * 3 AS a")))


class Defaults(Case):
    def test_csv_has_no_header_and_no_types(self):
        spark.createDataFrame([(1, "a;b"), (None, None)], "n int, s string").coalesce(1).write.csv(self.folder, mode="overwrite")
        self.assertEqual([file.read_text() for file in Path(self.folder).glob("*.csv")], ["1,a;b\n,\n"])
        self.assertEqual(spark.read.csv(self.folder).dtypes, [("_c0", "string"), ("_c1", "string")])
        self.assertEqual(rows(spark.read.csv(self.folder, inferSchema=True)), [(1, "a;b"), (None, None)])

    def test_a_schema_goes_by_position(self):
        Path(self.folder, "a.csv").write_text("b,a\n1,2\n")
        self.assertEqual(rows(spark.read.csv(self.folder, "a int, b int", header=True)), [(1, 2)])

    def test_a_write_to_a_path_marks_its_success(self):
        marker = Path(self.folder, "_SUCCESS")
        self.assertRaises(ArithmeticException, spark.range(2).selectExpr("1 / id AS x").write.parquet, self.folder, "append")
        self.assertFalse(marker.exists())
        for mode in "append", "overwrite":
            spark.range(2).write.parquet(self.folder, mode)
            self.assertEqual((marker.read_text(), spark.read.parquet(self.folder).count()), ("", 2))
        marker.unlink()
        spark.range(2).write.parquet(self.folder, "ignore")
        spark.conf.set("mapreduce.fileoutputcommitter.marksuccessfuljobs", "false")
        self.addCleanup(spark.conf.unset, "mapreduce.fileoutputcommitter.marksuccessfuljobs")
        spark.range(2).write.parquet(self.folder, "append")
        self.assertFalse(marker.exists())

    def test_a_path_is_an_argument_or_an_option_but_not_both(self):
        spark.range(2).write.option("path", self.folder).save(mode="append")
        with self.assertRaisesRegex(AnalysisException, "both as an argument"):
            spark.range(5).write.option("path", self.folder + "/other").save(self.folder, mode="overwrite")
        with self.assertRaisesRegex(AnalysisException, "both as an argument"):
            spark.read.option("path", self.folder).load(self.folder).count()
        self.assertEqual(spark.read.option("path", self.folder).load().count(), 2)

    def test_the_conf_may_ask_for_merged_schemas(self):
        spark.conf.set("spark.sql.parquet.mergeSchema", "true")
        self.addCleanup(spark.conf.unset, "spark.sql.parquet.mergeSchema")
        for name in "ab":
            spark.range(1).toDF(name).write.parquet(self.folder, "append")
        self.assertEqual(sorted(spark.read.parquet(self.folder).columns), ["a", "b"])

    def test_tables_are_parquet(self):
        spark.range(2).write.saveAsTable("saved")
        spark.range(1).write.saveAsTable("saved", mode="append", compression="zstd")
        self.assertEqual(spark.read.parquet(*spark.table("saved").inputFiles()).count(), 3)
        self.assertRaises(AnalysisException, spark.sql, "DELETE FROM saved")


class Catalog(Case):
    def test_tables_and_columns(self):
        spark.sql("CREATE TABLE t (a INT COMMENT 'first', p STRING) USING delta PARTITIONED BY (p) COMMENT 'about'")
        self.assertEqual(spark.catalog.listTables(pattern="t"), [("t", "spark_catalog", ["frames"], "about", "MANAGED", False)])
        self.assertEqual(
            [(c.name, c.description, c.dataType, c.isPartition) for c in spark.catalog.listColumns("frames.t")],
            [("a", "first", "int", False), ("p", None, "string", True)],
        )
        self.assertEqual([spark.catalog.tableExists(name) for name in ("t", "default.t", "nowhere.t")], [True, False, False])
        self.assertRaises(AnalysisException, spark.catalog.getTable, "missing")
        self.assertRaises(AnalysisException, spark.catalog.getDatabase, "missing")

    def test_the_frame_of_create_table_reads_it(self):
        frame = spark.catalog.createTable("made", schema=StructType().add("n", IntegerType()))
        spark.sql("INSERT INTO made VALUES (5)")
        self.assertEqual(rows(frame), [(5,)])
        self.assertRaises(AnalysisException, spark.catalog.createTable, "made", schema=frame.schema)

    def test_functions(self):
        spark.sql("CREATE FUNCTION twice(n INT) RETURNS INT RETURN 2 * n")
        self.assertEqual(spark.catalog.getFunction("twice").namespace, ["frames"])
        self.assertEqual([f.name for f in spark.catalog.listFunctions(pattern="abs|twice")], ["abs", "twice"])


class Frames(Case):
    def test_large_local_rows(self):
        table = pa.table({"n": range(300_000), "s": [str(n) for n in range(300_000)]})
        frame = spark.createDataFrame(table)
        self.assertEqual(frame.toArrow().to_pydict(), table.to_pydict())
        self.assertEqual(sum(1 for _ in frame.where("n % 100 = 0").toLocalIterator()), 3000)

    def test_values_come_back(self):
        row = (decimal.Decimal("1.50"), datetime.date(2024, 2, 29), datetime.timedelta(seconds=3), b"\x00", {"k": [1, None]}, None)
        frame = spark.createDataFrame([row], "a decimal(5,2), b date, c interval day to second, d binary, e map<string,array<int>>, f int")
        self.assertEqual(rows(frame), [row])

    def test_the_second_writer_and_merge(self):
        spark.createDataFrame([(1, "a"), (2, "b")], "id int, s string").writeTo("t").using("delta").create()
        source = spark.createDataFrame([(2, "B"), (3, "C")], "id int, s string").alias("new")
        source.mergeInto("t", F.expr("t.id = new.id")).whenMatched().updateAll().whenNotMatched().insertAll().merge()
        spark.createDataFrame([(1, "A")], "id int, s string").writeTo("t").overwrite(F.col("id") == 1)
        self.assertEqual(rows(spark.table("t")), [(1, "A"), (2, "B"), (3, "C")])

    def test_a_small_left_join_keeps_its_order(self):
        joined = spark.createDataFrame([(3,), (1,), (9,), (0,)], "id long").join(spark.range(2), "id", "left")
        self.assertEqual([row.id for row in joined.collect()], [3, 1, 9, 0])

    def test_a_filter_may_use_the_aggregates_before_it(self):
        numbers = spark.range(6).withColumn("k", F.col("id") % 2)
        totals = numbers.groupBy("k").agg(F.sum("id").alias("total"))
        self.assertEqual(rows(totals.where((F.max(numbers.id) > 4) & (F.col("total") > 0)).select(totals.total)), [(9,)])

    def test_an_observed_write(self):
        observation = Observation()
        spark.range(4).observe(observation, F.count("*").alias("n"), F.max("id").alias("most")).write.saveAsTable("t")
        self.assertEqual(observation.get, {"n": 4, "most": 3})

    def test_errors(self):
        for kind, condition, text in [
            (AnalysisException, "UNRESOLVED_COLUMN.WITH_SUGGESTION", "SELECT nothing FROM range(1)"),
            (ParseException, "PARSE_SYNTAX_ERROR", "SELEC 1"),
            (ArithmeticException, "DIVIDE_BY_ZERO", "SELECT 1 / id FROM range(1)"),
            (NumberFormatException, "CAST_INVALID_INPUT", "SELECT int('x')"),
        ]:
            with self.assertRaises(kind) as caught:
                spark.sql(text).collect()
            self.assertEqual(caught.exception.getCondition(), condition)


class PandasOnSpark(unittest.TestCase):
    def test_everyday_calls_agree_with_pandas(self):
        import pyspark.pandas as ps

        self.enterContext(warnings.catch_warnings(action="ignore"))
        plain = pd.DataFrame({"a": [1, 2, 3, 4, 5], "b": [4.0, None, 6.5, 1.0, 1.0], "k": list("xyxyx")})
        served = ps.from_pandas(plain)
        calls = [
            lambda f: f.groupby("k").a.sum(),
            lambda f: f[["a", "b"]].std(),
            lambda f: f.a.diff(),
            lambda f: f.a.shift(-2),
            lambda f: f.b.interpolate(),
            lambda f: f.a.ewm(alpha=0.5).mean(),
            lambda f: f.b.mode(),
            lambda f: f[f.a > 2].reset_index(drop=True).a,
            lambda f: f.merge(f, on="k").groupby("k").a_x.max(),
        ]
        for number, call in enumerate(calls):
            with self.subTest(number):
                pd.testing.assert_series_equal(call(served).to_pandas().sort_index(), call(plain).sort_index())


if __name__ == "__main__":
    unittest.main()
