"""A user's function, and the description of one use of it."""

import os
import pickle
import sys
from base64 import b64decode
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import DataType, StructType
from pyspark.util import PythonEvalType

TABLE_FUNCTIONS = (PythonEvalType.SQL_TABLE_UDF, PythonEvalType.SQL_ARROW_TABLE_UDF, PythonEvalType.SQL_ARROW_UDTF)


class Call:
    """Reads a loadRequest of protocol.go. The fields kept, keys, names, table_arguments and outer are those of its Layout."""

    def __init__(self, request: dict[str, Any]) -> None:
        check_version(request["version"])
        self.eval_type: int = request["eval_type"]
        self.input: pa.Schema = pa.ipc.open_stream(b64decode(request["input"])).schema
        self.output: pa.Schema = pa.ipc.open_stream(b64decode(request["output"])).schema
        self.keywords: list[str] = request["keywords"] or []
        self.analysis = b64decode(request["analysis"] or "")
        # pandas takes "dateutil/:" for the machine's own zone.
        self.zone: str = os.environ.get("TZ", "dateutil/:") if request["zone"] == "Local" else request["zone"]

        layout = request["layout"]
        self.kept: int = layout["kept"]
        self.keys: int = layout["keys"]
        self.names: list[str] = layout["names"] or []
        self.table_arguments: list[int] = layout["table_arguments"] or []
        self.outer: bool = layout["outer"]

        self.function: Any
        self.result_type: DataType
        unpickled = pickle.loads(b64decode(request["pickle"]))
        if self.eval_type in TABLE_FUNCTIONS:
            self.function = unpickled
            self.result_type = spark_type_of(pa.struct(list(self.output)[self.kept :]))
        else:
            self.function, self.result_type = unpickled

    @property
    def result_struct(self) -> StructType:
        """The result type of a function that gives rows."""
        assert isinstance(self.result_type, StructType)
        return self.result_type

    def by_position(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Wraps a function so that it takes all the call's arguments in order, also those that have keywords."""
        if not any(self.keywords):
            return function

        def with_keywords(*args: object) -> object:
            pairs = list(zip(self.keywords, args))
            return function(*(arg for keyword, arg in pairs if not keyword), **{keyword: arg for keyword, arg in pairs if keyword})

        return with_keywords

    def keys_of(self, batch: pa.RecordBatch) -> Sequence[pa.Array]:
        """The keys in the first row of a batch."""
        return batch.slice(0, 1).columns[self.kept : self.kept + self.keys]

    def arguments_of(self, batch: pa.RecordBatch) -> Sequence[pa.Array]:
        return batch.columns[self.kept + self.keys : -1 if self.keys else None]


def spark_type_of(arrow_type: pa.DataType) -> DataType:
    return from_arrow_type(arrow_type, prefer_timestamp_ntz=True)


def check_version(client: str) -> None:
    """A pickled function holds byte code, which another minor version of Python may misread or crash on."""
    own = f"{sys.version_info.major}.{sys.version_info.minor}"
    if client != own:
        raise RuntimeError(f"[PYTHON_VERSION_MISMATCH] The client has Python {client}, and --python names Python {own}. They must agree.")
