"""Schemas, global views and tuning keys, through PySpark. SPARK_REMOTE names the server."""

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
