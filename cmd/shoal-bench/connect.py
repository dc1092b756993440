"""Times `shoal serve` beside Spark's own Connect server, through one PySpark client, and checks that they agree.

connect.go starts it, and passes a Setup as JSON on the standard input. Only one server runs at a time.
"""

import contextlib
import json
import math
import os
import re
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyspark
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

FIRST_ANSWER = "first answer after the start"

Work = Callable[[SparkSession], pa.Table]


class Setup(NamedTuple):
    shoal: str  # the program
    data: str  # the folder of TPC-H's Parquet files
    queries: list[str]
    scale: float
    runs: int
    only: str


class Result(NamedTuple):
    seconds: float
    rows: list[dict[str, object]]


def shoal_command(setup: Setup, port: int) -> list[str]:
    return [setup.shoal, "serve", "--bind", f"127.0.0.1:{port}", "--python", sys.executable]


def spark_command(_: Setup, port: int) -> list[str]:
    settings = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.log.level": "ERROR",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": 2 * (os.cpu_count() or 1),  # The default of 200 is slower on one machine.
    }
    return [
        str(Path(pyspark.__path__[0], "bin", "spark-submit")),
        "--class=org.apache.spark.sql.connect.service.SparkConnectServer",
        "--master=local[*]",
        "--driver-memory=8g",
        *(f"--conf={key}={value}" for key, value in settings.items()),
    ]


@contextlib.contextmanager
def serving(command: Callable[[Setup, int], list[str]], setup: Setup) -> Iterator[SparkSession]:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    token = secrets.token_hex(16)
    environment = os.environ | {
        "SHOAL_SERVE_TOKEN": token,
        "SPARK_CONNECT_AUTHENTICATE_TOKEN": token,
        "SPARK_HOME": pyspark.__path__[0],
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }
    log = Path("server.log")
    with log.open("w") as output, subprocess.Popen(command(setup, port), env=environment, stdout=output, stderr=output) as server:
        try:
            while not is_listening(port):
                if server.poll() is not None:
                    sys.exit(f"the server has ended:\n{log.read_text()}")
                time.sleep(0.002)
            spark = SparkSession.builder.remote(f"sc://localhost:{port}/;token={token}").create()
            yield spark
            spark.stop()
        finally:
            server.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def works_of(setup: Setup) -> dict[str, Work]:
    def query(text: str) -> Work:
        return lambda spark: spark.sql(text).toArrow()

    def fetch(spark: SparkSession) -> pa.Table:
        numbers = spark.range(int(10_000_000 * setup.scale))
        return numbers.selectExpr("id", "id * 0.5D AS half", "CAST(id % 1000 AS STRING) AS label").toArrow()

    def apply(make_udf: Callable[..., Callable[..., pyspark.sql.Column]]) -> Work:
        def work(spark: SparkSession) -> pa.Table:
            function = make_udf(lambda x: x * 2 + 1, "long")
            return spark.range(int(5_000_000 * setup.scale)).agg(F.sum(function("id")).alias("total")).toArrow()

        return work

    works = {f"Q{number}": query(text) for number, text in enumerate(setup.queries, 1)}
    works |= {"toArrow": fetch, "pandas_udf": apply(F.pandas_udf), "udf": apply(F.udf)}
    return {name: work for name, work in works.items() if re.search(setup.only, name)}


def measure(command: Callable[[Setup, int], list[str]], setup: Setup) -> dict[str, Result]:
    began = time.perf_counter()
    with serving(command, setup) as spark:
        spark.sql("SELECT 1").toArrow()
        results = {FIRST_ANSWER: Result(time.perf_counter() - began, [])}
        for path in Path(setup.data).glob("*.parquet"):
            spark.read.parquet(str(path)).createTempView(path.stem)
        for name, work in works_of(setup).items():
            results[name] = min((timed(work, spark) for _ in range(setup.runs)), key=lambda result: result.seconds)
    return results


def timed(work: Work, spark: SparkSession) -> Result:
    began = time.perf_counter()
    table = work(spark)
    seconds = time.perf_counter() - began
    if table.num_rows > 100_000:  # Comparing so many rows would take longer than the benchmark.
        return Result(seconds, [{name: pc.sum(table[name].cast("double")).as_py() for name in table.column_names}])
    return Result(seconds, table.to_pylist())


def agree(ours: Result, theirs: Result) -> bool:
    def same(x: object, y: object) -> bool:
        return math.isclose(x, y, rel_tol=1e-9) if isinstance(x, float | Decimal) and isinstance(y, float | Decimal) else x == y

    return len(ours.rows) == len(theirs.rows) and all(all(map(same, x.values(), y.values())) for x, y in zip(ours.rows, theirs.rows))


def main(setup: Setup) -> None:
    measure(shoal_command, setup._replace(only="^$"))  # The client's own first call takes a while, for its imports.
    shoal, spark = measure(shoal_command, setup), measure(spark_command, setup)
    times = {name: (shoal[name].seconds, spark[name].seconds) for name in shoal}
    if queries := [pair for name, pair in times.items() if name.startswith("Q")]:
        times["TPC-H, in all"] = (sum(ours for ours, _ in queries), sum(theirs for _, theirs in queries))
    print("| work | Shoal, s | Spark, s | speed-up |\n| --- | --- | --- | --- |")
    for name, (ours, theirs) in times.items():
        print(f"| {name} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f}x |")
    if differing := [name for name in shoal if not agree(shoal[name], spark[name])]:
        sys.exit(f"the answers differ in {', '.join(differing)}")


if __name__ == "__main__":
    main(Setup(**json.load(sys.stdin)))
