"""What only PySpark shows of the built-in functions: nullability, and schemas as objects. SPARK_REMOTE names the server."""

import tempfile
import unittest
from pathlib import Path

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, IntegerType, MapType, StringType, StructType

spark = SparkSession.builder.getOrCreate()


class Functions(unittest.TestCase):
    def test_nullability_is_sparks(self):
        frame = spark.createDataFrame([("a", None)], "sure string NOT NULL, maybe string")
        nullable = {
            "upper(sure)": False,
            "upper(maybe)": True,
            "unhex(sure)": True,
            "greatest(sure, maybe)": False,
            "format_string('%s', maybe)": False,
            "array_contains(array(maybe), sure)": True,
            "lag(sure, 1, '') OVER (ORDER BY sure)": False,
            "lag(sure) OVER (ORDER BY sure)": True,
        }
        self.assertEqual([field.nullable for field in frame.selectExpr(*nullable).schema], list(nullable.values()))

    def test_a_null_or_an_empty_array_does_not_make_other_elements_nullable(self):
        frame = spark.sql("SELECT * FROM VALUES (array(1)), (array()), (NULL) t(a)")
        self.assertEqual(frame.schema["a"].dataType, ArrayType(IntegerType(), containsNull=False))

    def test_from_json_takes_a_type(self):
        schema = StructType().add("a b", IntegerType(), False).add("m", MapType(StringType(), ArrayType(IntegerType())))
        parsed = spark.range(1).select(F.from_json(F.lit('{"a b": 1, "m": {"k": [2]}}'), schema)).first()[0]
        self.assertEqual(parsed.asDict(), {"a b": 1, "m": {"k": [2]}})

    def test_the_partitions_of_a_few_rows_are_sorted(self):
        frame = spark.createDataFrame([("c", 1), ("a", 2), ("b", 3)], "k string, v int")
        ranked = frame.withColumn("n", F.rank().over(Window.partitionBy("k").orderBy("v")))
        self.assertEqual([row.k for row in ranked.collect()], ["a", "b", "c"])

    def test_a_local_file_is_named_by_its_uri(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "a b.csv"
            path.write_text("1\n")
            self.assertEqual(spark.read.csv(str(path)).select(F.input_file_name()).first()[0], path.as_uri())

    def test_xml_is_refused_by_name(self):
        with self.assertRaisesRegex(AnalysisException, "from_xml, like all for XML"):
            spark.range(1).select(F.from_xml(F.lit("<a/>"), "a int")).collect()


if __name__ == "__main__":
    unittest.main()
