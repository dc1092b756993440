"""Converts between Arrow arrays and lists of plain Python values."""

import datetime
import decimal
from array import array as typed_array
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import types
from pyspark.sql.conversion import (
    ArrowTableToRowsConversion,
    LocalDataToArrowConversion,
)

from .call import spark_type_of

# The Python classes that a plain udf may return for each type. As in Spark, a value of another class becomes NULL.
CLASSES: dict[type[types.DataType], tuple[type, ...]] = {
    types.BooleanType: (bool,),
    types.ByteType: (int,),
    types.ShortType: (int,),
    types.IntegerType: (int,),
    types.LongType: (int,),
    types.FloatType: (float,),
    types.DoubleType: (float,),
    types.DecimalType: (decimal.Decimal,),
    types.StringType: (str,),
    types.BinaryType: (bytes, bytearray),
    types.DateType: (datetime.date,),
    types.TimestampType: (datetime.datetime,),
    types.TimestampNTZType: (datetime.datetime,),
    types.DayTimeIntervalType: (datetime.timedelta,),
    types.NullType: (),
}


def reader(arrow_type: pa.DataType) -> Callable[[pa.Array], list[Any]]:
    """Makes a function that lists an array's values as PySpark's rows would hold them."""
    is_number = pa.types.is_integer(arrow_type) or pa.types.is_floating(arrow_type) or pa.types.is_boolean(arrow_type)
    convert = ArrowTableToRowsConversion._create_converter(spark_type_of(arrow_type), none_on_identity=True)

    def read(array: pa.Array) -> list[Any]:
        # NumPy makes Python objects about ten times quicker than Arrow does, but has no NULL for numbers.
        if pa.types.is_string(arrow_type) or is_number and array.null_count == 0:
            return array.to_numpy(zero_copy_only=False).tolist()
        values = array.to_pylist()
        return list(map(convert, values)) if convert else values

    return read


def writer(spark_type: types.DataType, arrow_type: pa.DataType, *, cast: bool) -> Callable[[Sequence[Any]], pa.Array]:
    """Makes a function that turns values into an array. A value of the wrong class is cast, or else becomes NULL."""
    convert = LocalDataToArrowConversion._create_converter(spark_type, none_on_identity=True)
    exact = {type(None), *CLASSES.get(type(spark_type), ())}
    is_string = isinstance(spark_type, types.StringType)

    def write(values: Sequence[Any]) -> pa.Array:
        are_exact = set(map(type, values)) <= exact
        if not are_exact and not cast:
            values = [conform(value, spark_type) for value in values]
        if convert and not (are_exact and is_string):
            values = list(map(convert, values))
        try:
            return pa.array(values, type=arrow_type)
        except (pa.ArrowInvalid, pa.ArrowTypeError):
            if not cast:
                raise
            return pa.array(values).cast(arrow_type)

    return write


def conform(value: Any, spark_type: types.DataType) -> Any:
    """Applies Spark's rules for a result whose class does not suit its declared type."""
    if value is None:
        return None
    match spark_type:
        case types.StringType():
            return java_text(value)
        case types.BinaryType() if isinstance(value, str):
            return value.encode()
        case types.ArrayType(elementType=element):
            return [conform(item, element) for item in value] if isinstance(value, list | tuple | typed_array) else None
        case types.MapType(keyType=key, valueType=item):
            return {conform(k, key): conform(v, item) for k, v in value.items()} if isinstance(value, dict) else None
        case types.StructType():
            return tuple(conform(item, field.dataType) for item, field in zip(row_of(value, spark_type), spark_type.fields))
        case types.IntegralType() if isinstance(value, bool):
            return None
    return value if isinstance(value, CLASSES.get(type(spark_type), object)) else None


def row_of(value: Any, struct: types.StructType) -> Sequence[Any]:
    """Lists the values that a tuple, a dict or an object holds for the fields of a struct."""
    if isinstance(value, tuple | list):
        if len(value) != len(struct):
            raise ValueError(f"[UDTF_RETURN_SCHEMA_MISMATCH] A row has {len(value)} values, but its type is {struct.simpleString()}.")
        return value
    if not isinstance(value, dict) and not hasattr(value, "__dict__"):
        raise TypeError(f"A row of {struct.simpleString()} must be a tuple, a list or a dict, and is {value!r}.")
    named = value if isinstance(value, dict) else vars(value)
    return [named.get(name) for name in struct.names]


def java_text(value: object) -> str:
    """Formats a value as Spark does when a function that should return a string returns something else."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case list():
            return "[" + ", ".join(map(java_text, value)) + "]"
        case dict():
            return "{" + ", ".join(f"{java_text(key)}={java_text(item)}" for key, item in value.items()) + "}"
    return str(value)
