"""Libraries that build on PySpark, each held against pandas. SPARK_REMOTE names the server."""

import tempfile
import unittest

import ibis
import narwhals as nw
import pandas as pd
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
orders = pd.DataFrame(
    {
        "id": [1, 2, 3, 4, 5],
        "city": ["Porto", "Faro", "Porto", "Braga", "Faro"],
        "amount": [10.0, 2.5, 7.25, 4.0, 1.0],
        "at": [pd.Timestamp(2024, month, 3, 10) for month in (1, 1, 2, 2, 3)],
    }
)
cities = pd.DataFrame({"city": ["Porto", "Faro"], "region": ["north", "south"]})


def rows(frame):
    return sorted((tuple(None if pd.isna(value) else value for value in row) for row in frame.itertuples(index=False)), key=repr)


class Narwhals(unittest.TestCase):
    def assert_as_pandas(self, query):
        on_shoal = query(*(nw.from_native(spark.createDataFrame(frame)) for frame in (orders, cities)))
        on_pandas = query(*(nw.from_native(frame).lazy() for frame in (orders, cities)))
        self.assertEqual(rows(on_shoal.collect("pandas").to_native()), rows(on_pandas.collect().to_native()))

    def test_groups_and_joins(self):
        amount = nw.col("amount")
        self.assert_as_pandas(
            lambda o, c: o.join(c, on="city", how="left").group_by("region").agg(amount.sum(), nw.len(), nw.col("city").n_unique())
        )
        self.assert_as_pandas(lambda o, c: o.join(c, on="city", how="anti"))
        self.assert_as_pandas(lambda o, c: o.join(c, on="city", how="full").select("id", "city_right"))

    def test_windows(self):
        amount = nw.col("amount")
        self.assert_as_pandas(
            lambda o, _: o.with_columns(
                running=amount.cum_sum().over("city", order_by="id"),
                previous=amount.shift(1).over(order_by="id"),
                share=amount / amount.sum(),
                place=amount.rank("dense"),
            )
        )

    def test_text_times_and_reshaping(self):
        self.assert_as_pandas(
            lambda o, _: o.select(
                nw.col("city").str.to_uppercase().str.replace_all("O", "0").str.slice(1, 3),
                nw.col("at").dt.to_string("%Y-%m-%d"),
                size=nw.when(nw.col("amount") > 5).then(nw.lit("large")).otherwise(nw.lit("small")),
            )
        )
        self.assert_as_pandas(lambda o, _: o.select("id", "amount", twice=nw.col("amount") * 2).unpivot(index="id"))
        self.assert_as_pandas(lambda o, _: o.unique("city", keep="last", order_by=["id"]))


class Ibis(unittest.TestCase):
    backend = ibis.pyspark.connect(spark)

    def test_tables(self):
        table = self.backend.create_table("stored", orders, overwrite=True)
        self.assertIn("stored", self.backend.list_tables())
        self.assertIn("default", self.backend.list_databases())
        self.assertEqual(rows(table.execute()), rows(orders))
        self.backend.insert("stored", table.limit(2))
        with tempfile.TemporaryDirectory() as folder:
            self.backend.to_parquet_dir(table, folder + "/copy")
            self.assertEqual(self.backend.read_parquet(folder + "/copy").count().execute(), 7)
        self.backend.drop_table("stored")

    def test_queries(self):
        o, c = ibis.memtable(orders), ibis.memtable(cities)
        totals = o.join(c, "city").group_by("region").agg(total=o.amount.sum(), large=o.id.count(where=o.amount > 5))
        self.assertEqual(rows(self.backend.execute(totals)), [("north", 17.25, 2), ("south", 3.5, 0)])
        ranked = o.select("id", place=ibis.rank().over(group_by="city", order_by="amount"), month=o.at.month(), initial=o.city[0])
        self.assertEqual(rows(self.backend.execute(ranked.filter(ranked.place == 1))), [(1, 1, 1, "P"), (2, 1, 1, "F")])
        self.assertEqual(self.backend.execute(o.filter(o.amount > o.amount.mean()).city.collect()), ["Porto", "Porto"])


if __name__ == "__main__":
    unittest.main()
