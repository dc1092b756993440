"""Variants and text files, through PySpark. SPARK_REMOTE names the server."""

import decimal
import tempfile
import unittest

from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import VariantType, VariantVal

spark = SparkSession.builder.getOrCreate()


def documents():
    return spark.sql("""SELECT id, parse_json(j) AS v FROM VALUES (1, '{"a":[1,2.5]}'), (2, NULL) t(id, j) ORDER BY id""")


def column(frame):
    return [row[0] for row in frame.collect()]


class Variants(unittest.TestCase):
    def test_results(self):
        frame = documents().select("v", F.array("v").alias("list"))
        self.assertEqual(frame.schema.simpleString(), "struct<v:variant,list:array<variant>>")
        first, second = frame.collect()
        self.assertEqual(first.v.toPython(), {"a": [1, decimal.Decimal("2.5")]})
        self.assertEqual(first.list[0].toJson(), '{"a":[1,2.5]}')
        self.assertEqual(tuple(second), (None, [None]))
        frame.toArrow().validate(full=True)

    def test_local_rows(self):
        frame = spark.createDataFrame([(VariantVal.parseJson('{"k":1}'),), (None,)], "v variant")
        self.assertEqual(column(frame.select(F.variant_get("v", "$.k", "int"))), [1, None])

    def test_python_functions(self):
        wrap = F.udf(lambda v: v and VariantVal.parseJson(f"[{v.toJson()}]"), VariantType())
        self.assertEqual(column(documents().select(F.to_json(wrap("v")))), ['[{"a":[1,2.5]}]', None])

    def test_casts(self):
        self.assertEqual(column(documents().select(F.col("id").cast(VariantType()).cast("int"))), [1, 2])

    def test_text_files(self):
        with tempfile.TemporaryDirectory() as folder:
            spark.createDataFrame([('{"b":1}',)], ["line"]).write.text(folder + "/out")
            self.assertEqual(column(spark.read.text(folder + "/out")), ['{"b":1}'])
            self.assertEqual(column(spark.read.format("binaryFile").load(folder + "/out").select("length")), [8])
            whole = spark.read.option("singleVariantColumn", "v").json(folder + "/out")
            self.assertEqual(column(whole.selectExpr("v:b::int")), [1])


if __name__ == "__main__":
    unittest.main()
