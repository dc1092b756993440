"""Functions that give one value for each row: scalar functions, and aggregates, whose rows are whole groups."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql.types import StructType
from pyspark.util import PythonEvalType

from . import frames, values
from .call import Call, spark_type_of


class Scalar:
    """Computes a call for one batch after another."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.function = call.by_position(call.function)
        self.result_type: pa.DataType = call.output.field(0).type

    def apply(self, batch: pa.RecordBatch) -> pa.Array:
        raise NotImplementedError

    def close(self) -> None:
        """Follows the statement's last batch."""


class RowAtATime(Scalar):
    """udf."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self._readers = [values.reader(field.type) for field in call.input]
        self._write = values.writer(call.result_type, self.result_type, cast=call.eval_type == PythonEvalType.SQL_ARROW_BATCHED_UDF)

    def apply(self, batch: pa.RecordBatch) -> pa.Array:
        columns = [read(column) for read, column in zip(self._readers, batch.columns)]
        results = list(map(self.function, *columns)) if columns else [self.function() for _ in range(batch.num_rows)]
        if len(results) < batch.num_rows:  # map has taken the function's exception for the end of its input.
            raise RuntimeError("[STOP_ITERATION_OCCURRED] The function raised StopIteration.")
        return self._write(results)


class Vectorized(Scalar):
    """pandas_udf and arrow_udf, of whole columns."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        uses_arrow = call.eval_type in (PythonEvalType.SQL_SCALAR_ARROW_UDF, PythonEvalType.SQL_SCALAR_ARROW_ITER_UDF)
        self._readers = [(lambda array: array) if uses_arrow else pandas_reader(field.type, call.zone) for field in call.input]
        self.write = (lambda array: frames.fit_array(array, self.result_type)) if uses_arrow else self._pandas_writer()

    def _pandas_writer(self) -> Callable[[Any], pa.Array]:
        declared = self.call.result_type
        if not isinstance(declared, StructType):
            return frames.SeriesWriter(declared, self.result_type, self.call.zone)
        fields = list(self.result_type)
        write = frames.FrameWriter(declared, fields, self.call.zone, ignore_extra=True)
        return lambda frame: pa.StructArray.from_arrays(write(frame), fields=fields)

    def read(self, batch: pa.RecordBatch) -> list[Any]:
        return [read(column) for read, column in zip(self._readers, batch.columns)]

    def apply(self, batch: pa.RecordBatch) -> pa.Array:
        return check_length(self.write(self.function(*self.read(batch))), batch)


class Iterating(Vectorized):
    """pandas_udf and arrow_udf, of an iterator of columns.

    Such a function prepares itself once, and then loops over its batches. So its generator stays suspended from one
    batch to the next. If it asks for more input before it has answered the batch in hand, it is told that its partition
    has ended, and the next batch starts it again.
    """

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self._waiting: list[Any] = []
        self._outputs: Iterator[Any] | None = None
        self._input_ended = False

    def _inputs(self) -> Iterator[Any]:
        while self._waiting:
            yield self._waiting.pop()
        self._input_ended = True

    def apply(self, batch: pa.RecordBatch) -> pa.Array:
        args = self.read(batch)
        self._waiting = [args[0] if len(args) == 1 else tuple(args)]
        if self._outputs is None:
            self._input_ended = False
            self._outputs = iter(self.call.function(self._inputs()))
        parts = [pa.array([], self.result_type)]
        missing = batch.num_rows
        for output in self._outputs:
            parts.append(self.write(output))
            missing -= len(parts[-1])
            if missing <= 0 and not self._input_ended:
                break
        else:
            self._outputs = None
        return check_length(pa.concat_arrays(parts), batch)

    def close(self) -> None:
        self._waiting = []
        for _ in self._outputs or ():  # This runs the code that follows the function's loop.
            pass


class Aggregating(Scalar):
    """pandas_udf and arrow_udf, from columns to one value. Each row of the input is a list with a struct for each row of a group."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self._uses_arrow = call.eval_type == PythonEvalType.SQL_GROUPED_AGG_ARROW_UDF
        self._readers = [frames.SeriesReader(field.type, call.zone) for field in call.input.field(0).type.value_type]
        self._write = frames.SeriesWriter(call.result_type, self.result_type, call.zone)

    def _of_group(self, columns: Sequence[pa.Array]) -> object:
        if not self._uses_arrow:
            return self.function(*(read(column) for read, column in zip(self._readers, columns)))
        result = self.function(*columns)
        return result.as_py() if isinstance(result, pa.Scalar) else result

    def apply(self, batch: pa.RecordBatch) -> pa.Array:
        results = [self._of_group(group.values.flatten()) for group in batch.column(0)]
        return self._write(pd.Series(results, dtype=object))


def pandas_reader(arrow_type: pa.DataType, zone: str) -> Callable[[pa.Array], pd.Series | pd.DataFrame]:
    """A struct argument becomes a DataFrame, and any other a Series."""
    if not isinstance(spark_type_of(arrow_type), StructType):
        return frames.SeriesReader(arrow_type, zone)
    read = frames.FrameReader(list(arrow_type), zone)
    return lambda array: read(array.flatten())


def check_length(results: pa.Array, batch: pa.RecordBatch) -> pa.Array:
    if len(results) != batch.num_rows:
        raise ValueError(f"[SCHEMA_MISMATCH_FOR_PANDAS_UDF] The function gave {len(results)} values for {batch.num_rows} rows.")
    return results


KINDS: dict[int, type[Scalar]] = {
    PythonEvalType.SQL_BATCHED_UDF: RowAtATime,
    PythonEvalType.SQL_ARROW_BATCHED_UDF: RowAtATime,
    PythonEvalType.SQL_SCALAR_PANDAS_UDF: Vectorized,
    PythonEvalType.SQL_SCALAR_ARROW_UDF: Vectorized,
    PythonEvalType.SQL_SCALAR_PANDAS_ITER_UDF: Iterating,
    PythonEvalType.SQL_SCALAR_ARROW_ITER_UDF: Iterating,
    PythonEvalType.SQL_GROUPED_AGG_PANDAS_UDF: Aggregating,
    PythonEvalType.SQL_GROUPED_AGG_ARROW_UDF: Aggregating,
}
