"""Looks values up in each Parquet file of a folder with Spark, DuckDB and pyarrow, which use the file's indexes to skip rows.

Each answer must be what the same engine finds in a copy that has no statistics at all.
"""

import random
import sys
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

LOOKUPS = 3


def probes(table: pa.Table) -> list[tuple[str, pa.Scalar]]:
    """Values that the table has, for each column that all three engines can filter."""
    chooser = random.Random(1)
    rows = [table.num_rows // 2] + [chooser.randrange(table.num_rows) for _ in range(LOOKUPS - 1)]
    names = [field.name for field in table.schema if not pa.types.is_nested(field.type)]
    return [(name, table[name][row]) for name in names for row in rows]


def ask_pyarrow(file: Path, name: str, value: pa.Scalar) -> int:
    condition = pc.field(name) == value if value.is_valid else pc.field(name).is_null()
    return pq.read_table(file, columns=[name], filters=condition).num_rows


def ask_duckdb(file: Path, name: str, value: pa.Scalar) -> object:
    condition, arguments = ("= $1", [value.as_py()]) if value.is_valid else ("IS NULL", [])
    return duckdb.execute(f"SELECT count(*), sum(hash(t)) FROM '{file}' t WHERE \"{name}\" {condition}", arguments).fetchall()


def ask_spark(spark: SparkSession, file: Path, wanted: list[tuple[str, pa.Scalar]]) -> list[object]:
    """Sums a hash of whole rows, since a wrong offset index would put the columns out of step."""
    rows = spark.read.parquet(str(file))
    answers: list[object] = []
    for name, value in wanted:
        found = rows.where(rows[name] == F.lit(value.as_py()) if value.is_valid else rows[name].isNull())
        answers.append(found.select(F.count("*"), F.sum(F.hash(*rows.columns))).first())
    return answers


def main(folder: Path) -> None:
    spark = (
        SparkSession.Builder()
        .master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.warehouse.dir", str(folder / "warehouse"))
        .config("spark.sql.codegen.wholeStage", "false")
        .getOrCreate()
    )
    for file in sorted(folder.glob("*.parquet")):
        table, bare = pq.read_table(file), file.with_suffix(".bare")
        bare.mkdir()
        bare /= file.name
        pq.write_table(table, bare, write_statistics=False)
        footer = pq.read_metadata(file)
        assert all(footer.row_group(0).column(c).has_offset_index for c in range(footer.num_columns))
        wanted = probes(table)
        for name, value in wanted:
            for ask in (ask_pyarrow, ask_duckdb):
                assert ask(file, name, value) == ask(bare, name, value), (file.name, ask.__name__, name, value)
        # Each of Spark's queries is slow to start, so it gets one value of each column.
        few = wanted[::LOOKUPS]
        for probe, got, want in zip(few, ask_spark(spark, file, few), ask_spark(spark, bare, few)):
            assert got == want, (file.name, "Spark", probe, got, want)
    spark.stop()
    absent = f"SELECT bool_and(bloom_filter_excludes) FROM parquet_bloom_probe('{folder}/awkward.parquet', 'long', 'a000001x')"
    assert duckdb.execute(absent).fetchone() == (True,), "DuckDB does not use the bloom filters"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
