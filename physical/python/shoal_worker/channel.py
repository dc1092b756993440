"""Exchanges messages with Shoal. protocol.go, in the folder above, describes them."""

import os
import struct
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

LOAD, APPLY, ANALYZE, STREAM, ROWS, END, MORE, DONE, FAILED = (bytes([kind]) for kind in b"LAZSREMDF")
HEADER = struct.Struct("<cIII")


class Message(NamedTuple):
    kind: bytes
    call: int
    unit: int
    payload: bytes

    def batch(self) -> pa.RecordBatch:
        return pa.ipc.open_stream(self.payload).read_next_batch()


class Channel:
    """Takes over the standard input and output, so that a function's print cannot disturb the messages."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def receive(self) -> Message | None:
        """Waits for a message. There is none if Shoal has no more use for this process."""
        header = self._input.read(HEADER.size)
        if len(header) < HEADER.size:
            return None
        kind, call, unit, length = HEADER.unpack(header)
        return Message(kind, call, unit, self._input.read(length))

    def send(self, kind: bytes, payload: bytes | memoryview = b"") -> None:
        self._output.write(HEADER.pack(kind, 0, 0, len(payload)))
        self._output.write(payload)
        self._output.flush()

    def send_batch(self, batch: pa.RecordBatch) -> None:
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, batch.schema) as writer:
            writer.write_batch(batch)
        self.send(ROWS, memoryview(stream.getvalue()))

    def batches(self) -> Iterator[pa.RecordBatch]:
        """Asks for the input of a stream, one batch at a time."""
        while True:
            self.send(MORE)
            message = self.receive()
            if message is None or message.kind == END:
                return
            yield message.batch()
