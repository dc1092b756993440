"""Reads Parquet files with fastparquet and with Spark 3.3, and saves the rows that each of them saw as JSON lines.

older_readers.py OUTPUT FILE...
"""

import sys

import fastparquet
import pandas as pd
import pyspark
from pyspark.sql import SparkSession


def main(output: str, files: list[str]) -> None:
    assert pyspark.__version__.startswith("3.3."), pyspark.__version__
    frame = pd.concat(fastparquet.ParquetFile(file).to_pandas() for file in files)
    frame.to_json(f"{output}/fastparquet", orient="records", lines=True, date_format="iso", date_unit="us")
    spark = (
        SparkSession.Builder()
        .master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.warehouse.dir", f"{output}/warehouse")
        .getOrCreate()
    )
    spark.read.parquet(*files).write.json(f"{output}/spark", timestampFormat="yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
    spark.stop()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
