"""Functions from tables to tables: mapInPandas, applyInPandas, and their forms for Arrow."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import pyarrow as pa
from pyspark.util import PythonEvalType

from . import frames
from .call import Call
from .groups import groups_of

Batches = Iterator[pa.RecordBatch]
Columns = Sequence[pa.Array | pa.ChunkedArray]


class Tables:
    """Converts the tables that a function takes and gives. This class is for Arrow, and its subclass for pandas."""

    def __init__(self, call: Call, *, is_grouped: bool) -> None:
        self.call = call
        self._is_grouped = is_grouped

    def reader(self, fields: Sequence[pa.Field], *, whole: bool) -> Callable[[Columns], Any]:
        """Makes a function that turns columns into one batch, or into a whole group's table."""
        table_class = pa.Table if whole else pa.RecordBatch
        return lambda columns: table_class.from_arrays(list(columns), schema=pa.schema(fields))

    def key(self, batch: pa.RecordBatch) -> tuple[Any, ...]:
        return tuple(column[0] for column in self.call.keys_of(batch))

    def columns(self, result: Any) -> list[pa.Array]:
        return frames.fit_table(result, list(self.call.output), by_name=self._is_grouped)

    def write(self, results: Iterable[Any]) -> Batches:
        for result in results:
            batch = pa.RecordBatch.from_arrays(self.columns(result), schema=self.call.output)
            if batch.num_rows > 0:
                yield batch


class PandasTables(Tables):
    def __init__(self, call: Call, *, is_grouped: bool) -> None:
        super().__init__(call, is_grouped=is_grouped)
        self._key_readers = [frames.SeriesReader(field.type, call.zone) for field in list(call.input)[: call.keys]]
        self._write = frames.FrameWriter(call.result_struct, list(call.output), call.zone, ignore_extra=not is_grouped)

    def reader(self, fields: Sequence[pa.Field], *, whole: bool) -> Callable[[Columns], Any]:
        return frames.FrameReader(fields, self.call.zone)

    def key(self, batch: pa.RecordBatch) -> tuple[Any, ...]:
        return tuple(read(column)[0] for read, column in zip(self._key_readers, self.call.keys_of(batch)))

    def columns(self, result: Any) -> list[pa.Array]:
        return self._write(result)


def argument_fields(call: Call) -> list[pa.Field]:
    return [field.with_name(name) for field, name in zip(list(call.input)[call.keys :], call.names)]


def takes_key(call: Call, tables: int) -> bool:
    """A function that has one parameter more than it has tables takes the group's key first."""
    return len(inspect.getfullargspec(call.function).args) > tables


def map_partition(tables_class: type[Tables], call: Call, batches: Batches) -> Batches:
    tables = tables_class(call, is_grouped=False)
    read = tables.reader(argument_fields(call), whole=False)
    return tables.write(call.function(read(batch.columns) for batch in batches))


def map_groups(tables_class: type[Tables], call: Call, batches: Batches, *, iterates: bool = False) -> Batches:
    """Calls the function for each group: with one table, or if it iterates, with an iterator of batches."""
    tables = tables_class(call, is_grouped=True)
    read = tables.reader(argument_fields(call), whole=not iterates)
    wants_key = takes_key(call, 1)
    for group in groups_of(call, batches):
        first = next(group, None)
        if first is None:
            continue
        function = partial(call.function, tables.key(first)) if wants_key else call.function
        pieces = chain([first], group)
        if iterates:
            yield from tables.write(function(read(call.arguments_of(piece)) for piece in pieces))
        else:
            yield from tables.write([function(read(call.arguments_of(pa.Table.from_batches(pieces))))])


def map_cogroups(tables_class: type[Tables], call: Call, batches: Batches) -> Batches:
    """Each row has two arguments: a struct with a row of the left input or the right one, and a NULL for the other."""
    tables = tables_class(call, is_grouped=True)
    readers = [tables.reader(list(field.type), whole=True) for field in list(call.input)[call.keys : call.keys + 2]]
    wants_key = takes_key(call, 2)
    for group in groups_of(call, batches):
        pieces = list(group)
        if not pieces:
            continue
        function = partial(call.function, tables.key(pieces[0])) if wants_key else call.function
        sides = call.arguments_of(pa.Table.from_batches(pieces))
        yield from tables.write([function(*(read(side.drop_null().flatten()) for read, side in zip(readers, sides)))])


RUNNERS: dict[int, Callable[[Call, Batches], Batches]] = {
    PythonEvalType.SQL_MAP_PANDAS_ITER_UDF: partial(map_partition, PandasTables),
    PythonEvalType.SQL_MAP_ARROW_ITER_UDF: partial(map_partition, Tables),
    PythonEvalType.SQL_GROUPED_MAP_PANDAS_UDF: partial(map_groups, PandasTables),
    PythonEvalType.SQL_GROUPED_MAP_ARROW_UDF: partial(map_groups, Tables),
    PythonEvalType.SQL_GROUPED_MAP_PANDAS_ITER_UDF: partial(map_groups, PandasTables, iterates=True),
    PythonEvalType.SQL_GROUPED_MAP_ARROW_ITER_UDF: partial(map_groups, Tables, iterates=True),
    PythonEvalType.SQL_COGROUPED_MAP_PANDAS_UDF: partial(map_cogroups, PandasTables),
    PythonEvalType.SQL_COGROUPED_MAP_ARROW_UDF: partial(map_cogroups, Tables),
}
