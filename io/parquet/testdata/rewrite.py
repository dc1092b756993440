"""Copies each Parquet file in a folder with pyarrow and with Spark, into a subfolder for each copy."""

import sys
from pathlib import Path

import pyarrow.parquet as pq
from pyspark.sql import SparkSession


def main(folder: Path) -> None:
    spark = (
        SparkSession.Builder()
        .master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.warehouse.dir", str(folder / "warehouse"))
        .getOrCreate()
    )
    for file in sorted(folder.glob("*.parquet")):
        (copy := folder / f"pyarrow-{file.stem}").mkdir()
        table = pq.read_table(file, page_checksum_verification=True)
        pq.write_table(table, copy / file.name)
        spark.read.parquet(str(file)).coalesce(1).write.parquet(str(folder / f"spark-{file.stem}"))
    spark.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
