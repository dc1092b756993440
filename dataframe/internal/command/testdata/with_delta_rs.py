"""Writes Delta tables with delta-rs, or checks that its filters find the right rows.

with_delta_rs.py write FOLDER     makes a table in a subfolder for each case
with_delta_rs.py filter TABLE...  compares filters on every column with the same filters on the whole table
"""

import datetime
import math
import os
import sys
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake


def write(folder: str) -> None:
    for mode in ["name", "id"]:
        for number in [1, 2]:
            rows = pa.table({"id": [number], "s": [{"a": number}]})
            write_deltalake(f"{folder}/mapping-{mode}", rows, mode="append", configuration={"delta.columnMapping.mode": mode})

    midnight = datetime.datetime(2024, 5, 5, tzinfo=datetime.UTC)
    for name in ["timestamps", "timestamps-checkpointed"]:
        for ids in [[1, 2], [3, 4]]:
            write_deltalake(f"{folder}/{name}", pa.table({"id": ids, "p": [midnight] * 2}), mode="append", partition_by=["p"])
    DeltaTable(f"{folder}/timestamps-checkpointed").create_checkpoint()

    # Each value has a file of its own, so that both of the file's bounds are at stake.
    for whole in [2**64 - 1, -(2**64), 2**63, 10**37 + 1, 10**17 - 1, 0]:
        rows = pa.table({
            "id": pa.array([Decimal(whole)], pa.decimal128(38, 0)),
            "fraction": pa.array([Decimal(f"{whole}e-10")], pa.decimal128(38, 10)),
        })  # fmt: skip
        write_deltalake(f"{folder}/decimals", rows, mode="append")

    os.mkdir(f"{folder}/parquet")
    for number, floats in enumerate([[1.5, None, -2.0], [0.5, float("nan"), 3.0], [float("inf"), 1.0, float("-inf")]]):
        rows = pa.table({"id": [number, None, 5], "x": floats, "at": [midnight] * 3})
        pq.write_table(rows, f"{folder}/parquet/{number}.parquet", use_deprecated_int96_timestamps=True)


def check_filters(path: str) -> None:
    """The dataset is the one that to_pandas(filters=...) reads."""
    dataset = DeltaTable(path).to_pyarrow_dataset()
    whole = dataset.to_table()
    for name in whole.column_names:
        column = pc.field(name)
        conditions = [column.is_null(), column.is_valid()]
        for value in whole[name].drop_null().unique():
            if pa.types.is_floating(value.type) and math.isnan(value.as_py()):
                continue  # pyarrow itself mishandles a comparison with the literal NaN.
            conditions += [column == value, column >= value, column <= value]
        for condition in conditions:
            got, want = dataset.to_table(filter=condition).num_rows, whole.filter(condition).num_rows
            if got != want:
                print(f"{path}: {condition} finds {got} rows, want {want}", flush=True)


if sys.argv[1] == "write":
    write(sys.argv[2])
else:
    for table in sys.argv[2:]:
        check_filters(table)
os._exit(0)  # delta-rs can abort while the interpreter shuts down.
