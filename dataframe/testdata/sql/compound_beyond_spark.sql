-- Spark refuses these queries or, where docs/spark.md says so, answers otherwise.
-- include views/shops.sql

-- case scalar_in_scalar
SELECT zone, (SELECT sum((SELECT count(*) FROM sales x WHERE x.shop = s.shop))
  FROM shops s WHERE s.zone = z.zone) AS n
FROM zones z
----
zone string | n bigint
"north" | 5
"south" | 1
"west" | NULL
NULL | NULL

-- case lateral_using
SELECT * FROM shops s JOIN LATERAL (SELECT s.shop, s.goal + 1 AS more) USING (shop)
----
shop int | name string | zone string | goal int | more int
1 | "Alder" | "north" | 100 | 101
2 | "Birch" | "north" | 40 | 41
3 | "Cedar" | "south" | NULL | NULL
4 | "Damson" | "south" | 0 | 1
5 | "Elm" | NULL | 25 | 26
6 | "Fir" | "east" | 60 | 61

-- case distinct_order_by_aggregate
SELECT DISTINCT shop, count(*) AS n FROM sales GROUP BY shop ORDER BY count(*), shop
----
shop int | n bigint
1 | 3
2 | 2
3 | 1
5 | 1
9 | 1
NULL | 1

-- case having_order_limit
SELECT item, sum(amount) AS total FROM sales GROUP BY item HAVING count(*) > 1 ORDER BY min(day) DESC, item LIMIT 2
----
item string | total bigint
"jam" | 40
"oil" | 70

-- case having_guards_division
SELECT shop, 1 / (count(*) - 1) AS q FROM sales GROUP BY shop HAVING count(*) > 1
----
shop int | q double
1 | 0.5
2 | 1

-- case aggregate_of_lateral_alias
SELECT amount + 1 AS a, sum(a) AS total FROM sales GROUP BY amount
----
a int | total bigint
11 | 11
16 | 16
26 | 26
41 | 41
61 | 122
71 | 71
NULL | NULL

-- case window_order_by_alias
SELECT sale, amount * 2 AS twice, rank() OVER (ORDER BY twice) AS r FROM sales
----
sale int | twice int | r int
1 | 120 | 7
2 | 80 | 6
3 | 120 | 7
4 | 30 | 4
5 | NULL | 1
6 | NULL | 1
7 | 50 | 5
8 | 20 | 3
9 | 140 | 9

-- case hint_with_aggregate_order
SELECT /*+ BROADCAST(z), REBALANCE */ zone, count(*) AS n
FROM shops JOIN zones z USING (zone)
GROUP BY zone
ORDER BY max(goal), zone
----
zone string | n bigint
"north" | 3
"south" | 2
