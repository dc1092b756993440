"""Works on a Delta table with delta-rs. Each line of input is a JSON request, and gets a line in reply."""

import json
import os
import sys
from typing import TypedDict

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import CommitProperties, DeltaTable, QueryBuilder, write_deltalake


class Request(TypedDict):
    """Text is a condition, or the file that a read is saved in. Rows are (id, p, n)."""

    Op: str
    Table: str
    Version: int
    Text: str
    Rows: list[list[int]]


def serve(request: Request) -> None:
    op, path, text = request["Op"], request["Table"], request["Text"]
    rows = pa.table({name: pa.array([row[i] for row in request["Rows"] or []], pa.int64()) for i, name in enumerate(["id", "p", "n"])})
    if op == "read":
        table = DeltaTable(path, version=request["Version"])
        pq.write_table(pa.table(QueryBuilder().register("t", table).execute(f"SELECT * FROM t {text}").read_all()), sys.argv[1])
    elif op == "changes":
        changes = DeltaTable(path).load_cdf(starting_version=request["Version"], ending_version=request["Version"])
        pq.write_table(pa.table(changes.read_all()), sys.argv[1])
    elif op == "append":
        write_deltalake(path, rows, mode="append", commit_properties=CommitProperties(max_commit_retries=1000))
    elif op == "replace":
        write_deltalake(path, rows, mode="overwrite", predicate=text)
    elif op == "delete":
        DeltaTable(path).delete(text)
    elif op == "update":
        DeltaTable(path).update({"n": "n + 1"}, predicate=text)
    elif op == "merge":
        DeltaTable(path).merge(rows, "t.id = s.id", "s", "t").when_matched_update_all().when_not_matched_insert_all().execute()
    elif op == "optimize":
        DeltaTable(path).optimize.compact()
    elif op == "restore":
        DeltaTable(path).restore(request["Version"])
    else:
        DeltaTable(path).create_checkpoint()


for line in sys.stdin:
    try:
        serve(json.loads(line))
        print("ok", flush=True)
    except Exception as error:  # noqa: BLE001 - the caller reports it
        print(json.dumps(repr(error)), flush=True)
os._exit(0)  # delta-rs can abort while the interpreter shuts down
