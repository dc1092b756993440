-- Aggregates that Spark has only for its DataFrame and pandas APIs, and functions that Shoal refuses.
CREATE TEMP VIEW readings AS SELECT * FROM VALUES (1, 'a', 2), (2, 'a', NULL), (3, 'a', NULL), (4, 'a', 3), (5, 'a', 3), (6, 'a', 10),
  (7, 'b', -4), (8, 'b', 5), (9, 'c', NULL) t(id, k, x);

-- case product
SELECT k, product(x) AS a, pandas_product(x, true) AS b, pandas_product(x, false) AS c FROM readings GROUP BY k
----
k string | a double | b bigint | c bigint
"a" | 180 | 180 | NULL
"b" | -20 | -20 | -20
"c" | NULL | NULL | NULL

-- case product_overflows
SELECT pandas_product(id, true) AS a FROM range(1, 30)
----
error ARITHMETIC_OVERFLOW

-- case pandas_moments
SELECT k, pandas_var(x, 0) AS a, pandas_stddev(x, 2) AS b, pandas_covar(x, id, 1) AS c, pandas_skew(x) AS d, pandas_kurt(x) AS e
FROM readings GROUP BY k
----
k string | a double | b double | c double | d double | e double
"a" | 10.25 | 4.527692569 | 5.666666667 | 1.900103815 | 3.708506841
"b" | 20.25 | NULL | 4.5 | NULL | NULL
"c" | NULL | NULL | NULL | NULL | NULL

-- case pandas_lists
SELECT k, sort_array(pandas_mode(x, true)) AS a, sort_array(pandas_mode(x, false)) AS b, collect_top_k(x, 2, false) AS c,
  collect_top_k(x, 2, true) AS d
FROM readings GROUP BY k
----
k string | a array<int> | b array<int> | c array<int> | d array<int>
"a" | [3] | [NULL, 3] | [10, 3] | [2, 3]
"b" | [-4, 5] | [-4, 5] | [5, -4] | [-4, 5]
"c" | [] | [NULL] | [] | []

-- case pandas_windows
SELECT id, ewm(x, 0.5d, false) OVER w AS a, ewm(x, 0.5d, true) OVER w AS b, null_index(x) OVER w AS c
FROM readings WINDOW w AS (PARTITION BY k ORDER BY id ROWS UNBOUNDED PRECEDING)
----
id int | a double | b double | c double
1 | 2 | 2 | 0
2 | 2 | 2 | 1
3 | 2 | 2 | 2
4 | 2.888888889 | 2.666666667 | 0
5 | 2.96 | 2.857142857 | 0
6 | 6.912280702 | 6.666666667 | 0
7 | -4 | -4 | 0
8 | 2 | 2 | 0
9 | NULL | NULL | 1

-- case few_rows_keep_their_groups_in_order, ordered
SET adaptive.enabled = true;
SET shuffle.partitions = 200;
SELECT k, max(x) AS a FROM VALUES ('A', 1), ('B', 2), ('A', 3), ('C', 4) t(k, x) GROUP BY k
----
k string | a int
"A" | 3
"B" | 2
"C" | 4

-- case xml_is_refused
SELECT xpath_int('<a>1</a>', 'a')
----
error UNSUPPORTED_FEATURE

-- case sketches_are_refused
SELECT hll_sketch_agg(x) FROM readings
----
error UNSUPPORTED_FEATURE
