"""Divides a stream's input into its groups."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

import pyarrow as pa

from .call import Call


def groups_of(call: Call, batches: Iterator[pa.RecordBatch]) -> Iterator[Iterator[pa.RecordBatch]]:
    """Yields the batches of each group. Without keys, the whole input is one group, even if it is empty."""
    if not call.keys:
        yield batches
        return
    for _, pieces in groupby(numbered_pieces(batches), key=lambda numbered: numbered[0]):
        yield (piece for _, piece in pieces)


def numbered_pieces(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Cuts batches at the rows that their last column marks, and gives each piece the number of its group."""
    group = 0
    for batch in batches:
        marks = batch.columns[-1].to_numpy(zero_copy_only=False)
        starts = marks[1:].nonzero()[0] + 1
        for start, end in pairwise([0, *starts.tolist(), batch.num_rows]):
            group += int(marks[start])
            yield group, batch.slice(start, end - start)
