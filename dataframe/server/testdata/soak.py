"""Runs CLIENTS processes for SECONDS against the server in SPARK_REMOTE, and fails if any gets a wrong answer or an error.

Now and then a client kills itself in the middle of a query, and a new one takes its place.
"""

import multiprocessing
import os
import random
import signal
import sys
import threading
import time
import uuid

import pyspark.sql.connect.session  # noqa: F401 - The clients are forked, so that they share the time of this import.
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

PAUSE = 3.0  # The mean time between a client's queries, in seconds.
answers = multiprocessing.Value("q", 0, lock=False)  # It has no lock that a killed client could keep, so it may count low.


def aggregate(spark, n):
    totals = spark.range(n).groupBy(F.col("id") % 7).agg(F.sum("id").alias("total")).collect()
    assert sum(row.total for row in totals) == n * (n - 1) // 2


def join_own_view(spark, n):
    spark.createDataFrame([(n - 1, "last"), (n, "beyond")], "id long, name string").createOrReplaceTempView("names")
    assert spark.sql(f"SELECT id, name FROM range({n}) JOIN names USING (id)").collect() == [(n - 1, "last")]


def cache_and_fetch(spark, n):
    cached = spark.range(n).cache()
    assert cached.toArrow().num_rows == cached.count() == n
    cached.unpersist()


def append(spark, _):
    mark = str(uuid.uuid4())
    spark.sql("INSERT INTO visits VALUES (?)", [mark])
    assert spark.table("visits").where(F.col("client") == mark).count() == 1


def call_python(spark, n):
    assert spark.range(100).agg(F.max(F.udf(lambda x: x + n, "long")("id"))).first()[0] == n + 99


def die_in_mid_query(spark, uses_python):
    """Leaves the server with a function that hangs, or with a result that nobody reads."""
    if uses_python:
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGKILL)).start()
        spark.range(1).select(F.udf(lambda _: time.sleep(3600))("id")).collect()
    rows = spark.range(10**12).select(F.format_string("%01000d", "id")).toLocalIterator()
    next(rows)
    os.kill(os.getpid(), signal.SIGKILL)


def client(number, clients, deadline):
    chance = random.Random(number)
    uses_python = number % 25 == 0  # Each such session costs the server a process.
    queries = [aggregate, join_own_view, cache_and_fetch] * 4 + [append] + [call_python] * 4 * uses_python
    spark = SparkSession.builder.create()
    while True:
        try:
            chance.choice(queries)(spark, chance.randrange(1000, 20_000))
            answers.value += 1
            if number < clients // 10 or chance.random() < 0.01:
                die_in_mid_query(spark, uses_python)
        except PySparkException as error:
            if "INVALID_HANDLE.SESSION_" not in str(error):
                raise
            spark = SparkSession.builder.create()  # The test's sessions expire within seconds, which a busy machine may take.
            continue
        pause = chance.uniform(0, 2 * PAUSE)
        if time.monotonic() + pause > deadline:
            return spark.stop()
        time.sleep(pause)


def main(clients, seconds):
    began, started, killed = time.monotonic(), 0, 0
    running = []
    for tenth in range(1, 11):
        while time.monotonic() < began + seconds * tenth / 10 or tenth == 10 and running:
            for process in [process for process in running if process.exitcode is not None]:
                running.remove(process)
                assert process.exitcode in (0, -signal.SIGKILL), "a client has failed"
                killed += process.exitcode != 0
            while len(running) < clients and (started < clients or time.monotonic() < began + seconds - 2 * PAUSE):
                process = multiprocessing.get_context("fork").Process(target=client, args=(started, clients, began + seconds), daemon=True)
                process.start()
                running.append(process)
                started += 1
            time.sleep(0.1)
        print(f"{time.monotonic() - began:.0f} s, {answers.value} right answers, {killed} clients killed", flush=True)
    assert killed >= clients // 10


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]))
