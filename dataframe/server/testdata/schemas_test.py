"""Schemas, sessions and settings, through PySpark. SPARK_REMOTE names the server."""

import gc
import sys
import traceback
import unittest

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


class Schemas(unittest.TestCase):
    def test_names_of_several_parts(self):
        spark.sql("CREATE SCHEMA layered")
        self.addCleanup(spark.sql, "DROP SCHEMA layered CASCADE")
        spark.range(2).write.saveAsTable("layered.t")
        spark.range(3).write.insertInto("spark_catalog.layered.t")
        spark.range(4).writeTo("layered.t").append()
        spark.sql("USE layered")
        self.addCleanup(spark.sql, "USE default")
        self.assertEqual(spark.table("t").select("layered.t.id").count(), 9)

    def test_other_sessions_see_a_global_view(self):
        spark.range(3).createOrReplaceGlobalTempView("numbers")
        other = SparkSession.builder.create()
        self.addCleanup(other.client.close)
        self.assertEqual(other.table("global_temp.numbers").count(), 3)

    def test_a_builder_is_warned_of_what_is_fixed(self):
        with self.assertWarnsRegex(UserWarning, "Hive metastore"):
            other = SparkSession.builder.enableHiveSupport().config("spark.sql.warehouse.dir", "elsewhere").create()
        self.addCleanup(other.stop)
        self.assertNotEqual(other.conf.get("spark.sql.warehouse.dir"), "elsewhere")

    def test_the_collector_runs_before_a_sessions_first_query(self):
        """There it cannot deadlock the client. pyspark_deadlock.go explains."""
        other = SparkSession.builder.create()
        self.addCleanup(other.stop)
        callers = []
        gc.collect(0)
        gc.callbacks.append(lambda *_: callers.extend(frame.f_code.co_name for frame, _ in traceback.walk_stack(sys._getframe())))
        self.addCleanup(gc.callbacks.pop)
        self.assertEqual(other.range(3).count(), 3)
        self.assertIn("_get_plan_compression_threshold_and_algorithm", callers)

    def test_tuning_keys(self):
        for key in [
            "spark.sql.cbo.joinReorder.enabled",
            "spark.databricks.delta.optimizeWrite.enabled",
        ]:
            spark.conf.set(key, "true")
            self.assertEqual(spark.conf.get(key), "true")
            self.assertEqual(spark.conf.getAll[key], "true")
        with self.assertRaisesRegex(
            PySparkException, "caseSensitive.*would change answers"
        ):
            spark.conf.set("spark.sql.caseSensitive", "true")


if __name__ == "__main__":
    unittest.main()
