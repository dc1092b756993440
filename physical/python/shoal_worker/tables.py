"""Table functions (UDTFs): classes with an eval method, and perhaps analyze, terminate and cleanup."""

import inspect
import json
import pickle
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import pyarrow as pa
from pyspark import cloudpickle
from pyspark.sql import types
from pyspark.sql.udtf import (
    AnalyzeArgument,
    AnalyzeResult,
    SkipRestOfInputTableException,
)
from pyspark.util import PythonEvalType

from . import frames, values
from .call import Call, spark_type_of
from .groups import groups_of

BATCH_ROWS = 4096
Batches = Iterator[pa.RecordBatch]


def run(call: Call, batches: Batches) -> Batches:
    """Gives each group of the input an instance of its own."""
    evaluate = ArrowEvaluator(call) if call.eval_type == PythonEvalType.SQL_ARROW_UDTF else RowEvaluator(call)
    takes_analysis = call.analysis and len(inspect.getfullargspec(call.function.__init__).args) > 1
    for group in groups_of(call, batches):
        instance = call.function(pickle.loads(call.analysis)) if takes_analysis else call.function()
        try:
            yield from evaluate(instance, group)
        finally:
            if hasattr(instance, "cleanup"):
                instance.cleanup()


def terminate(instance: Any) -> Iterable[Any]:
    return (instance.terminate() if hasattr(instance, "terminate") else None) or ()


class RowEvaluator:
    """Runs a udtf, whose eval takes one row's arguments and yields rows."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._skips_rest = False  # eval wants no more rows of this group
        self._readers = [values.reader(field.type) for field in list(call.input)[call.kept + call.keys :]]
        cast = call.eval_type == PythonEvalType.SQL_ARROW_TABLE_UDF
        fields = zip(call.result_struct.fields, list(call.output)[call.kept :])
        self._writers = [values.writer(declared.dataType, field.type, cast=cast) for declared, field in fields]

    def __call__(self, instance: Any, group: Batches) -> Batches:
        evaluate = self._call.by_position(instance.eval)
        batch = None
        self._skips_rest = False
        for batch in group:
            yield from self._write(batch, self._rows(evaluate, batch))
            if self._skips_rest:
                break
        # As in Spark, the rows of terminate are joined with the last row of the input.
        if batch is not None or not self._call.kept:
            last = batch.num_rows - 1 if batch is not None else 0
            yield from self._write(batch, ((last, row) for row in terminate(instance)))

    def _rows(self, evaluate: Callable[..., Any], batch: pa.RecordBatch) -> Iterator[tuple[int, Any]]:
        """Yields each row that eval gives, after the position of the row that it was given."""
        columns = [read(column) for read, column in zip(self._readers, self._call.arguments_of(batch))]
        try:
            for position, args in enumerate(zip(*columns) if columns else [()] * batch.num_rows):
                is_matched = False
                for row in evaluate(*args) or ():
                    is_matched = True
                    yield position, row
                if self._call.outer and not is_matched:
                    yield position, None
        except SkipRestOfInputTableException:
            self._skips_rest = True

    def _write(self, batch: pa.RecordBatch | None, found: Iterator[tuple[int, Any]]) -> Batches:
        struct = self._call.result_struct
        nulls = [None] * len(struct)
        while some := list(islice(found, BATCH_ROWS)):
            positions, rows = zip(*some)
            kept = [] if batch is None else [column.take(pa.array(positions)) for column in batch.columns[: self._call.kept]]
            columns: Iterable[Sequence[Any]] = zip(*(nulls if row is None else values.row_of(row, struct) for row in rows))
            made = [write(column) for write, column in zip(self._writers, columns)]
            yield pa.RecordBatch.from_arrays(kept + made, schema=self._call.output)


class ArrowEvaluator:
    """Runs an arrow_udtf, whose eval takes whole columns and yields tables."""

    def __init__(self, call: Call) -> None:
        if call.kept:
            raise ValueError("[LATERAL_JOIN_WITH_ARROW_UDTF_UNSUPPORTED] An arrow_udtf cannot be used in a lateral join.")
        self._call = call

    def __call__(self, instance: Any, group: Batches) -> Batches:
        for table in self._tables(instance, group):
            columns = frames.fit_table(table, list(self._call.output), by_name=True)
            yield pa.RecordBatch.from_arrays(columns, schema=self._call.output)

    def _tables(self, instance: Any, group: Batches) -> Iterator[Any]:
        call = self._call
        evaluate = call.by_position(instance.eval)
        with suppress(SkipRestOfInputTableException):
            for batch in group:
                args = enumerate(call.arguments_of(batch))
                yield from evaluate(*(pa.RecordBatch.from_struct_array(arg) if i in call.table_arguments else arg for i, arg in args)) or ()
        yield from terminate(instance)


def analyze(call: Call, batch: pa.RecordBatch) -> pa.RecordBatch:
    """Calls the analyze method, and gives its result as the JSON of an Analysis in analyze.go."""
    *columns, are_constant = batch.columns
    args = [
        AnalyzeArgument(spark_type_of(column.type), values.reader(column.type)(column)[0], i in call.table_arguments, is_constant)
        for i, (column, is_constant) in enumerate(zip(columns, are_constant[0].as_py()))
    ]
    result = call.by_position(call.function.analyze)(*args)
    frames.require(result, AnalyzeResult)
    frames.require(result.schema, types.StructType)
    analysis = {
        "schema": ddl_of(result.schema),
        "single_partition": result.withSinglePartition,
        "partition_by": [column.name for column in result.partitionBy],
        "order_by": [
            {
                "expr": column.name,
                "descending": not column.ascending,
                "nulls_last": not (column.ascending if column.overrideNullsFirst is None else column.overrideNullsFirst),
            }
            for column in result.orderBy
        ],
        "select": [{"expr": column.name, "alias": column.alias} for column in result.select],
        "pickle": b64encode(cloudpickle.dumps(result)).decode(),
    }
    return pa.RecordBatch.from_arrays([pa.array([json.dumps(analysis)])], schema=call.output)


def ddl_of(spark_type: types.DataType) -> str:
    """Is like simpleString, but quotes the names of fields."""
    match spark_type:
        case types.StructType():
            quoted = (f"`{field.name.replace('`', '``')}`: {ddl_of(field.dataType)}" for field in spark_type.fields)
            return f"struct<{', '.join(quoted)}>"
        case types.ArrayType():
            return f"array<{ddl_of(spark_type.elementType)}>"
        case types.MapType():
            return f"map<{ddl_of(spark_type.keyType)}, {ddl_of(spark_type.valueType)}>"
    return spark_type.simpleString()
