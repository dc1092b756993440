"""Answers Shoal's requests, one at a time, until the standard input ends."""

import importlib
import json
import os
import shutil
import signal
import sys
import threading
import time
import traceback
from base64 import b64decode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark.taskcontext import TaskContext

from . import channel, maps, scalars, tables
from .call import Call


class Worker:
    """Holds the calls of one statement. A call is unpickled when it is first used, so that a failure has a request to answer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._channel = channel.Channel()
        self._requests: dict[int, dict[str, Any]] = {}
        self._calls: dict[int, Call] = {}
        self._scalars: dict[int, scalars.Scalar] = {}

    def serve(self) -> None:
        while message := self._channel.receive():
            if message.kind == channel.LOAD:
                self._load(message.call, json.loads(message.payload))
                continue
            try:
                for batch in self._answer(message):
                    self._channel.send_batch(batch)
            except BaseException as error:  # noqa: BLE001 - Even sys.exit in a function is only that function's failure.
                self._scalars.pop(message.call, None)
                self._channel.send(channel.FAILED, describe(error).encode(errors="replace"))
            else:
                self._channel.send(channel.DONE)
        self._forget()

    def _load(self, number: int, request: dict[str, Any]) -> None:
        if request["forget"]:
            self._forget()
        for module in request["modules"] or []:
            path = self._folder / module["name"]
            path.write_bytes(b64decode(module["data"] or ""))
            if path.suffix != ".py":
                sys.path.insert(1, str(path))
            importlib.invalidate_caches()
        self._requests[number] = request

    def _forget(self) -> None:
        for scalar in self._scalars.values():
            try:
                scalar.close()
            except Exception:  # noqa: BLE001 - The statement has ended, so the failure can only be logged.
                traceback.print_exc()
        self._scalars.clear()
        self._calls.clear()
        self._requests.clear()

    def _answer(self, message: channel.Message) -> Iterable[pa.RecordBatch]:
        context = TaskContext._getOrCreate()
        context._partitionId = context._taskAttemptId = message.unit
        context._stageId, context._attemptNumber, context._cpus = 0, 0, 1
        context._localProperties, context._resources = {}, {}

        number = message.call
        if number not in self._calls:
            self._calls[number] = Call(self._requests[number])
        call = self._calls[number]
        if message.kind == channel.ANALYZE:
            return [tables.analyze(call, message.batch())]
        if message.kind == channel.STREAM:
            run = maps.RUNNERS.get(call.eval_type, tables.run)
            return run(call, self._channel.batches())
        if number not in self._scalars:
            self._scalars[number] = scalars.KINDS[call.eval_type](call)
        results = self._scalars[number].apply(message.batch())
        return [pa.RecordBatch.from_arrays([results], schema=call.output)]


def describe(error: BaseException) -> str:
    """Formats a traceback from the first frame that is the user's."""
    frames = error.__traceback__
    while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


def exit_with_parent(parent: int, folder: str) -> None:
    """Ends this process if Shoal is killed while a function runs."""
    while os.getppid() == parent:
        time.sleep(1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def main(folder: str) -> None:
    # Ctrl-C in a terminal reaches the workers too, but the server lets its queries finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, args=(os.getppid(), folder), daemon=True).start()
    try:
        Worker(Path(folder)).serve()
    finally:
        shutil.rmtree(folder, ignore_errors=True)
