"""The small-files job and a Delta table, in plain PySpark. SPARK_REMOTE names the server, which must see the same files.

    shoal serve &
    SPARK_REMOTE="sc://localhost:15002/;token=$SHOAL_SERVE_TOKEN" python examples/pyspark/job.py
"""

import tempfile
from datetime import date
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F


def daily_revenue(spark: SparkSession, folder: Path) -> DataFrame:
    """Makes up a million orders over 257 days, stores them as CSV, and sums those files by day."""
    orders = spark.range(1_000_000).selectExpr(
        "id",
        "timestamp_seconds(1704067200 + id * 7919 % (257 * 86400)) AS ordered_at",
        "IF(id % 10 = 0, 'refunded', 'paid') AS status",
        "id % 9973 / 100 AS amount",
    )
    orders.write.csv(str(folder), header=True)
    return (
        spark.read.csv(str(folder), header=True, inferSchema=True)
        .filter(F.col("status") == "paid")
        .groupBy(F.to_date("ordered_at").alias("day"))
        .agg(F.sum("amount").alias("revenue"), F.count("*").alias("orders"))
    )


def describe(title: str, stored: DataFrame) -> None:
    print(f"{title}: rows={stored.count()} files={len(stored.inputFiles())}")


def compare_file_counts(spark: SparkSession, daily: DataFrame, folder: Path) -> None:
    for title, adaptive, frame in [
        ("adaptive off", "false", daily),
        ("adaptive on", "true", daily),
        ("repartition(7)", "true", daily.repartition(7)),
    ]:
        spark.conf.set("spark.sql.adaptive.enabled", adaptive)
        frame.write.mode("overwrite").parquet(str(folder))
        describe(title, spark.read.parquet(str(folder)))


def maintain_delta_table(spark: SparkSession, daily: DataFrame, folder: Path) -> None:
    """Creates a table of seven files, corrects one day and adds another, packs the files, and looks back."""
    daily.repartition(7).write.format("delta").option("path", str(folder)).saveAsTable("example_revenue")
    describe("created", spark.table("example_revenue"))

    corrections = spark.createDataFrame(
        [(date(2024, 1, 1), 10.0, 1), (date(2025, 1, 1), 20.0, 2)], "day date, revenue double, orders bigint"
    )
    merge = corrections.alias("corrections").mergeInto("example_revenue", F.expr("example_revenue.day = corrections.day"))
    merge.whenMatched().updateAll().whenNotMatched().insertAll().merge()
    describe("merged", spark.table("example_revenue"))

    spark.sql("OPTIMIZE example_revenue")
    describe("optimized", spark.table("example_revenue"))
    describe("version 0", spark.read.option("versionAsOf", 0).table("example_revenue"))
    spark.sql("DROP TABLE example_revenue")


def main() -> None:
    spark = SparkSession.builder.getOrCreate()
    with tempfile.TemporaryDirectory() as scratch:
        daily = daily_revenue(spark, Path(scratch, "orders"))
        compare_file_counts(spark, daily, Path(scratch, "daily"))
        maintain_delta_table(spark, daily, Path(scratch, "revenue"))
    spark.stop()


if __name__ == "__main__":
    main()
