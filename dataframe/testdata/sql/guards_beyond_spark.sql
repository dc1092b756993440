-- The optimizer must not make a query fail on rows that the query keeps from a condition or a sum. Spark's does.
CREATE TEMP VIEW readings AS SELECT id, id % 5 AS k, IF(id % 5 = 0, 'n/a', CAST(id % 7 AS STRING)) AS s FROM range(100);
CREATE TEMP VIEW valid AS SELECT id AS k FROM range(1, 5);
CREATE TEMP VIEW digits AS SELECT CAST(id AS INT) AS d FROM range(2);

-- case filter_above_inner_join
SELECT count(*) AS n FROM readings JOIN valid USING (k) WHERE CAST(s AS INT) > 3 AND 8 / k > 2
----
n bigint
25

-- case filter_after_key_in_comma_join
SELECT count(*) AS n FROM readings r, valid v, digits WHERE r.k = v.k AND CAST(r.s AS INT) > 3 AND d = r.id % 2
----
n bigint
33

-- case filter_after_subqueries
SELECT count(*) AS n FROM (SELECT * FROM readings WHERE k IN (SELECT k FROM valid)) WHERE CAST(s AS INT) > 3
----
n bigint
33

-- case filter_above_anti_join
SELECT count(*) AS n FROM readings r ANTI JOIN (SELECT 0 AS k) bad ON r.k = bad.k WHERE CAST(s AS INT) > 3
----
n bigint
33

-- case condition_of_left_join
SELECT count(*) AS n, count(s) AS matched FROM valid v LEFT JOIN readings r ON v.k = r.k AND CAST(s AS INT) > 3
----
n bigint | matched bigint
33 | 33

-- case key_of_later_join
SELECT count(*) AS n FROM readings JOIN valid USING (k) JOIN digits ON CAST(s AS INT) = d
----
n bigint
24

-- case filter_above_explode
SELECT count(*) AS n FROM (SELECT k, explode(array_repeat(1, CAST(k AS INT))) FROM readings) WHERE 8 / k > 2
----
n bigint
120

-- case having_after_aggregate
SELECT k FROM readings GROUP BY k HAVING min(s) <> 'n/a' AND 8 / k > 2
----
k bigint
1
2
3

-- case row_that_reaches_the_condition_still_fails
SELECT count(*) AS n FROM readings JOIN (SELECT id AS k FROM range(5)) USING (k) WHERE CAST(s AS INT) > 3
----
error CAST_INVALID_INPUT

-- case sum_of_rows_that_a_join_drops
CREATE TABLE e USING parquet AS SELECT id % 5 AS k, IF(id % 5 = 0, 9223372036854775807, id % 9) AS x FROM range(300000);
SELECT k % 2 AS g, sum(x) AS total FROM (SELECT k, k % 2 AS g FROM valid) LEFT JOIN e USING (k) GROUP BY k % 2
UNION ALL
SELECT g, sum(x) FROM (SELECT k, k % 2 AS g FROM valid) LEFT JOIN e USING (k) GROUP BY g
----
g bigint | total bigint
0 | 479994
0 | 479994
1 | 480000
1 | 480000

-- case parts_of_a_sum_that_cancel
CREATE TEMP VIEW t AS SELECT id % 2 AS a, id DIV 2 % 2 AS b, IF(id % 2 = id DIV 2 % 2, 1, -1) * 9223372036854775807 AS x FROM range(8);
SELECT a, b, sum(x) AS total FROM t GROUP BY GROUPING SETS ((a), (b))
UNION ALL
SELECT a, count(DISTINCT b), sum(x) FROM t GROUP BY a
----
a bigint | b bigint | total bigint
0 | 2 | 0
0 | NULL | 0
1 | 2 | 0
1 | NULL | 0
NULL | 0 | 0
NULL | 1 | 0

-- case filter_that_becomes_a_second_key
SELECT count(*) AS n FROM readings JOIN (SELECT k, k % 2 AS g FROM valid) USING (k) WHERE CAST(s AS INT) = g
----
n bigint
12

-- case second_key_that_may_fail_on_both_sides
SELECT count(*) AS n FROM (SELECT * FROM readings WHERE k < 3) a, (SELECT k, 4 - k AS d FROM valid) b
WHERE a.k = b.k AND 8 DIV a.k = 8 DIV b.d
----
n bigint
20

-- case row_that_reaches_a_second_key_still_fails
SELECT count(*) AS n FROM readings JOIN (SELECT id AS k, id % 2 AS g FROM range(5)) USING (k) WHERE CAST(s AS INT) = g
----
error CAST_INVALID_INPUT

-- case filter_on_a_partition_that_its_rows_never_reach
CREATE TABLE parts PARTITIONED BY (s) AS SELECT * FROM readings;
DELETE FROM parts WHERE k > 0 AND CAST(s AS INT) = 4;
SELECT count(*) AS n FROM parts WHERE k > 0 AND CAST(s AS INT) > 3
----
n bigint
22

-- case partition_that_reaches_the_condition_still_fails
CREATE TABLE parts PARTITIONED BY (s) AS SELECT * FROM readings;
SELECT count(*) AS n FROM parts WHERE CAST(s AS INT) > 3
----
error CAST_INVALID_INPUT
