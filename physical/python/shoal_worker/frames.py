"""Converts between Arrow and pandas, by PySpark's rules, and fits a function's Arrow results to their declared types."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql.pandas.types import (
    _create_converter_from_pandas,
    _create_converter_to_pandas,
)
from pyspark.sql.types import DataType, StructType

from .call import spark_type_of


class SeriesReader:
    """Turns arrays of one type into Series."""

    def __init__(self, arrow_type: pa.DataType, zone: str) -> None:
        self._is_number = pa.types.is_integer(arrow_type) or pa.types.is_floating(arrow_type)
        self._convert = _create_converter_to_pandas(spark_type_of(arrow_type), timezone=zone, struct_in_pandas="dict")

    def __call__(self, array: pa.Array | pa.ChunkedArray) -> pd.Series:
        if self._is_number and array.null_count == 0:
            # This is a copy, because a function may change its arguments, and Arrow's memory is read-only.
            return pd.Series(array.to_numpy(), copy=True)
        return self._convert(array.to_pandas(date_as_object=True, coerce_temporal_nanoseconds=True))


class FrameReader:
    """Turns columns into DataFrames."""

    def __init__(self, fields: Sequence[pa.Field], zone: str) -> None:
        self._names = [field.name for field in fields]
        self._readers = [SeriesReader(field.type, zone) for field in fields]

    def __call__(self, columns: Sequence[pa.Array | pa.ChunkedArray]) -> pd.DataFrame:
        # The columns are numbered first, since their names may repeat.
        frame = pd.DataFrame({i: read(column) for i, (read, column) in enumerate(zip(self._readers, columns))})
        frame.columns = pd.Index(self._names)
        return frame


class SeriesWriter:
    """Turns Series into arrays of a declared type. NaN becomes NULL, and a value that does not fit is an error."""

    def __init__(self, spark_type: DataType, arrow_type: pa.DataType, zone: str) -> None:
        self._arrow_type = arrow_type
        self._convert = _create_converter_from_pandas(spark_type, timezone=zone, error_on_duplicated_field_names=False)

    def __call__(self, series: pd.Series) -> pa.Array:
        require(series, pd.Series)
        if isinstance(series.dtype, pd.CategoricalDtype):
            series = series.astype(object)
        series = self._convert(series)
        try:
            array = pa.Array.from_pandas(series, type=self._arrow_type)
        except pa.ArrowInvalid:
            array = pa.Array.from_pandas(series)
        return fit_array(array, self._arrow_type)


class FrameWriter:
    """Turns DataFrames into the columns of a declared struct."""

    def __init__(self, struct: StructType, fields: Sequence[pa.Field], zone: str, *, ignore_extra: bool = False) -> None:
        self._fields = fields
        self._ignore_extra = ignore_extra
        self._writers = [SeriesWriter(declared.dataType, field.type, zone) for declared, field in zip(struct.fields, fields)]

    def __call__(self, frame: pd.DataFrame) -> list[pa.Array]:
        require(frame, pd.DataFrame)
        if frame.empty and len(frame.columns) == 0:
            return [pa.array([], field.type) for field in self._fields]
        positions = match_columns(list(frame.columns), self._fields, ignore_extra=self._ignore_extra)
        return [write(frame.iloc[:, position]) for write, position in zip(self._writers, positions)]


def match_columns(labels: list[Any], fields: Sequence[pa.Field], *, ignore_extra: bool = False) -> Sequence[int]:
    """Finds each field's column: by name if any label is a string, and otherwise by position."""
    names = [field.name for field in fields]
    if labels == names:
        return range(len(names))
    if any(isinstance(label, str) for label in labels):
        missing = [name for name in names if name not in labels]
        extra = [] if ignore_extra else [label for label in labels if label not in names]
        if missing or extra:
            raise ValueError(
                f"[RESULT_COLUMN_NAMES_MISMATCH] The result's columns are not the declared ones. Missing: {missing}. Unexpected: {extra}."
            )
        return [labels.index(name) for name in names]
    if len(labels) < len(names) or len(labels) > len(names) and not ignore_extra:
        raise ValueError(f"[RESULT_COLUMN_SCHEMA_MISMATCH] The result has {len(labels)} columns, but {len(names)} are declared.")
    return range(len(names))


def fit_array(array: pa.Array | pa.ChunkedArray, arrow_type: pa.DataType) -> pa.Array:
    require(array, pa.Array, pa.ChunkedArray)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    return array if array.type == arrow_type else array.cast(arrow_type)


def fit_table(table: pa.Table | pa.RecordBatch, fields: Sequence[pa.Field], *, by_name: bool) -> list[pa.Array]:
    require(table, pa.Table, pa.RecordBatch)
    if table.num_columns == 0 and table.num_rows == 0:
        return [pa.array([], field.type) for field in fields]
    labels = table.schema.names if by_name else list(range(table.num_columns))
    positions = match_columns(labels, fields, ignore_extra=not by_name)  # from_pandas adds the index as a last column.
    return [fit_array(table.column(position), field.type) for position, field in zip(positions, fields)]


def require(result: object, *classes: type) -> None:
    if not isinstance(result, classes):
        raise TypeError(f"[UDF_RETURN_TYPE] The function must give a {classes[0].__name__}, and gave a {type(result).__name__}.")
