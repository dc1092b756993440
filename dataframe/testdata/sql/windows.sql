CREATE OR REPLACE TEMP VIEW staff AS SELECT id, dept, name, pay, CAST(bonus AS DECIMAL(8,2)) AS bonus, hired FROM VALUES
  (1, 'eng', 'Ada', 120, 10.50, DATE'2019-03-01'),
  (2, 'eng', 'Bo', 100, NULL, DATE'2020-01-31'),
  (3, 'eng', 'Cy', 100, 7.25, DATE'2020-02-29'),
  (4, 'eng', 'Di', 90, 0.10, DATE'2020-03-31'),
  (5, 'eng', 'Ed', NULL, 3.00, NULL),
  (6, 'eng', 'Flo', 120, NULL, DATE'2020-03-31'),
  (7, 'eng', 'Gil', 75, 1.99, DATE'2023-07-04'),
  (8, 'ops', 'Hal', 60, 2.00, DATE'2018-12-31'),
  (9, 'ops', 'Ivy', 60, 2.00, DATE'2019-01-01'),
  (10, 'ops', 'Jo', 60, 5.55, DATE'2021-06-15'),
  (11, 'law', 'Kai', 200, 99.99, DATE'2022-02-28'),
  (12, NULL, 'Lu', 50, NULL, DATE'2024-01-01'),
  (13, NULL, 'Mo', NULL, NULL, NULL),
  (14, NULL, 'Ned', NULL, -1.50, DATE'2024-01-02')
  AS t(id, dept, name, pay, bonus, hired);

CREATE OR REPLACE TEMP VIEW readings AS SELECT * FROM VALUES
  ('a', 1, TIMESTAMP'2024-02-28 23:00:00', NULL, NULL),
  ('a', 2, TIMESTAMP'2024-02-28 23:30:00', 10, 'start'),
  ('a', 3, TIMESTAMP'2024-02-29 00:00:00', NULL, NULL),
  ('a', 5, TIMESTAMP'2024-02-29 00:00:00', NULL, ''),
  ('a', 6, TIMESTAMP'2024-02-29 01:00:00.000001', 40, NULL),
  ('a', 7, TIMESTAMP'2024-03-01 00:00:00', -5, 'dip'),
  ('a', 10, TIMESTAMP'2024-03-01 00:20:00', 25, NULL),
  ('a', 11, TIMESTAMP'2024-03-04 12:00:00', NULL, NULL),
  ('b', 1, TIMESTAMP'2024-02-29 00:10:00', 7, 'only'),
  ('c', 1, TIMESTAMP'2024-02-29 08:00:00', NULL, NULL),
  ('c', 2, TIMESTAMP'2024-02-29 08:59:59', NULL, NULL),
  ('d', 2, TIMESTAMP'2024-01-01 00:00:00', 3, 'x'),
  ('d', 4, TIMESTAMP'2024-01-01 01:00:00', 2, 'y'),
  ('d', 5, TIMESTAMP'2024-01-01 02:00:00', 1, 'x')
  AS t(sensor, seq, at, v, note);

CREATE OR REPLACE TEMP VIEW floats AS SELECT id, CAST(d AS DOUBLE) AS d FROM VALUES
  (1, '1.5'),
  (2, 'NaN'),
  (3, '0.0'),
  (4, '2.0'),
  (5, NULL),
  (6, 'Infinity'),
  (7, '-0.0'),
  (8, 'NaN'),
  (9, '-Infinity'),
  (10, '0.5')
  AS t(id, d);

-- case ranks_with_ties
SELECT id, rank() OVER (PARTITION BY dept ORDER BY pay) AS r, dense_rank() OVER (PARTITION BY dept
  ORDER BY pay) AS dense, row_number() OVER (PARTITION BY dept ORDER BY pay, id) AS n
FROM staff
----
id int | r int | dense int | n int
1 | 6 | 5 | 6
10 | 1 | 1 | 3
11 | 1 | 1 | 1
12 | 3 | 2 | 3
13 | 1 | 1 | 1
14 | 1 | 1 | 2
2 | 4 | 4 | 4
3 | 4 | 4 | 5
4 | 3 | 3 | 3
5 | 1 | 1 | 1
6 | 6 | 5 | 7
7 | 2 | 2 | 2
8 | 1 | 1 | 1
9 | 1 | 1 | 2

-- case ranks_explicit_null_order
SELECT id, rank() OVER (ORDER BY pay NULLS LAST) AS up, rank() OVER (ORDER BY pay DESC NULLS FIRST) AS down FROM staff
----
id int | up int | down int
1 | 9 | 5
10 | 2 | 11
11 | 11 | 4
12 | 1 | 14
13 | 12 | 1
14 | 12 | 1
2 | 7 | 7
3 | 7 | 7
4 | 6 | 9
5 | 12 | 1
6 | 9 | 5
7 | 5 | 10
8 | 2 | 11
9 | 2 | 11

-- case ntile_uneven
SELECT id, ntile(3) OVER (PARTITION BY dept ORDER BY id) AS thirds, ntile(4) OVER (ORDER BY pay, id) AS quarters,
  ntile(10) OVER (PARTITION BY dept ORDER BY id) AS sparse, ntile(1) OVER (ORDER BY id) AS whole
FROM staff
----
id int | thirds int | quarters int | sparse int | whole int
1 | 1 | 4 | 1 | 1
10 | 3 | 2 | 3 | 1
11 | 1 | 4 | 1 | 1
12 | 1 | 1 | 1 | 1
13 | 2 | 1 | 2 | 1
14 | 3 | 1 | 3 | 1
2 | 1 | 3 | 2 | 1
3 | 1 | 3 | 3 | 1
4 | 2 | 3 | 4 | 1
5 | 2 | 1 | 5 | 1
6 | 3 | 4 | 6 | 1
7 | 3 | 2 | 7 | 1
8 | 1 | 2 | 1 | 1
9 | 2 | 2 | 2 | 1

-- case partition_by_nan_and_zeros
SELECT id, count(*) OVER (PARTITION BY d) AS n FROM floats
----
id int | n bigint
1 | 1
10 | 1
2 | 2
3 | 2
4 | 1
5 | 1
6 | 1
7 | 2
8 | 2
9 | 1

-- case rank_needs_over
SELECT id, rank() AS r FROM staff
----
error WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE

-- case top_ranks_keep_ties
SELECT id, r FROM (SELECT id, rank() OVER (PARTITION BY dept ORDER BY pay DESC) AS r FROM staff) WHERE r <= 2
----
id int | r int
1 | 1
10 | 1
11 | 1
12 | 1
13 | 2
14 | 2
6 | 1
8 | 1
9 | 1

-- case top_dense_ranks_beside_total
SELECT id, r, total, next_id
FROM (SELECT id, dense_rank() OVER (PARTITION BY dept ORDER BY pay DESC) AS r, sum(pay) OVER (PARTITION BY dept) AS total,
  lead(id) OVER (PARTITION BY dept ORDER BY pay DESC, id) AS next_id FROM staff)
WHERE r < 3
----
id int | r int | total bigint | next_id int
1 | 1 | 605 | 6
10 | 1 | 180 | NULL
11 | 1 | 200 | NULL
12 | 1 | 50 | 13
13 | 2 | 50 | 14
14 | 2 | 50 | NULL
2 | 2 | 605 | 3
3 | 2 | 605 | 4
6 | 1 | 605 | 2
8 | 1 | 180 | 9
9 | 1 | 180 | 10

-- case outer_filter_stays_above_window
SELECT *
FROM (SELECT id, dept, pay, rank() OVER (PARTITION BY dept ORDER BY pay) AS r, count(*) OVER () AS everyone
  FROM staff)
WHERE pay >= 100 AND dept = 'eng'
----
id int | dept string | pay int | r int | everyone bigint
1 | "eng" | 120 | 6 | 14
2 | "eng" | 100 | 4 | 14
3 | "eng" | 100 | 4 | 14
6 | "eng" | 120 | 6 | 14

-- case where_runs_before_window
SELECT id, rank() OVER (PARTITION BY dept ORDER BY pay) AS r, count(*) OVER () AS n FROM staff WHERE pay >= 100
----
id int | r int | n bigint
1 | 3 | 5
11 | 1 | 5
2 | 1 | 5
3 | 1 | 5
6 | 3 | 5

-- case limit_runs_after_window, ordered
SELECT id, count(*) OVER () AS n, sum(pay) OVER (ORDER BY id DESC) AS rest, percent_rank() OVER (ORDER BY id) AS pr,
  ntile(2) OVER (ORDER BY id) AS half
FROM staff
ORDER BY id LIMIT 3
----
id int | n bigint | rest bigint | pr double | half int
1 | 14 | 1035 | 0 | 1
2 | 14 | 915 | 0.07692307692 | 1
3 | 14 | 815 | 0.1538461538 | 1

-- case lag_default_only_outside_partition
SELECT sensor, seq, lag(v, 1, -99) OVER (PARTITION BY sensor ORDER BY seq) AS before,
  lead(note, 1, 'end') OVER (PARTITION BY sensor ORDER BY seq) AS after, coalesce(lag(v) OVER (PARTITION BY sensor
  ORDER BY seq), -99) AS coalesced
FROM readings
----
sensor string | seq int | before int | after string | coalesced int
"a" | 1 | -99 | "start" | -99
"a" | 10 | -5 | NULL | -5
"a" | 11 | 25 | "end" | 25
"a" | 2 | NULL | NULL | -99
"a" | 3 | 10 | "" | 10
"a" | 5 | NULL | NULL | -99
"a" | 6 | NULL | "dip" | -99
"a" | 7 | 40 | NULL | 40
"b" | 1 | -99 | "end" | -99
"c" | 1 | -99 | NULL | -99
"c" | 2 | NULL | "end" | -99
"d" | 2 | -99 | "y" | -99
"d" | 4 | 3 | "x" | 3
"d" | 5 | 2 | "end" | 2

-- case lag_zero_negative_and_huge_offsets
SELECT sensor, seq, lag(v, 0) OVER (PARTITION BY sensor ORDER BY seq) AS same, lag(v, -1) OVER (PARTITION BY sensor
  ORDER BY seq) AS forward, lead(v, -2) OVER (PARTITION BY sensor ORDER BY seq) AS backward,
  lead(v, 1000, 0) OVER (PARTITION BY sensor ORDER BY seq) AS beyond
FROM readings
----
sensor string | seq int | same int | forward int | backward int | beyond int
"a" | 1 | NULL | 10 | NULL | 0
"a" | 10 | 25 | NULL | 40 | 0
"a" | 11 | NULL | NULL | -5 | 0
"a" | 2 | 10 | NULL | NULL | 0
"a" | 3 | NULL | NULL | NULL | 0
"a" | 5 | NULL | 40 | 10 | 0
"a" | 6 | 40 | -5 | NULL | 0
"a" | 7 | -5 | 25 | NULL | 0
"b" | 1 | 7 | NULL | NULL | 0
"c" | 1 | NULL | NULL | NULL | 0
"c" | 2 | NULL | NULL | NULL | 0
"d" | 2 | 3 | 2 | NULL | 0
"d" | 4 | 2 | 1 | NULL | 0
"d" | 5 | 1 | NULL | 3 | 0

-- case lag_default_is_cast
SELECT id, lag(bonus, 1, 0) OVER (PARTITION BY dept ORDER BY id) AS bonus, lead(hired, 1, '9999-12-31') OVER (PARTITION BY dept
  ORDER BY id) AS until
FROM staff
----
id int | bonus decimal(8,2) | until date
1 | 0.00 | 2020-01-31
10 | 2.00 | 9999-12-31
11 | 0.00 | 9999-12-31
12 | 0.00 | NULL
13 | NULL | 2024-01-02
14 | NULL | 9999-12-31
2 | 10.50 | 2020-02-29
3 | NULL | 2020-03-31
4 | 7.25 | NULL
5 | 0.10 | 2020-03-31
6 | 3.00 | 2023-07-04
7 | NULL | 9999-12-31
8 | 0.00 | 2019-01-01
9 | 2.00 | 2021-06-15

-- case lag_lead_ignore_nulls
SELECT sensor, seq, lag(v) IGNORE NULLS OVER (PARTITION BY sensor ORDER BY seq) AS before,
  lead(v) IGNORE NULLS OVER (PARTITION BY sensor ORDER BY seq) AS after, lag(v) RESPECT NULLS OVER (PARTITION BY sensor
  ORDER BY seq) AS plain
FROM readings
----
sensor string | seq int | before int | after int | plain int
"a" | 1 | NULL | 10 | NULL
"a" | 10 | -5 | NULL | -5
"a" | 11 | 25 | NULL | 25
"a" | 2 | NULL | 40 | NULL
"a" | 3 | 10 | 40 | 10
"a" | 5 | 10 | 40 | NULL
"a" | 6 | 10 | -5 | NULL
"a" | 7 | 40 | 25 | 40
"b" | 1 | NULL | NULL | NULL
"c" | 1 | NULL | NULL | NULL
"c" | 2 | NULL | NULL | NULL
"d" | 2 | NULL | 2 | NULL
"d" | 4 | 3 | 1 | 3
"d" | 5 | 2 | NULL | 2

-- case lag_differences
SELECT sensor, seq, v - lag(v) OVER (PARTITION BY sensor ORDER BY seq) AS delta, CAST(at - lag(at) OVER (PARTITION BY sensor
  ORDER BY seq) AS STRING) AS gap, v IS DISTINCT FROM lag(v) OVER (PARTITION BY sensor
  ORDER BY seq) AS changed
FROM readings
----
sensor string | seq int | delta int | gap string | changed boolean
"a" | 1 | NULL | NULL | false
"a" | 10 | 30 | "INTERVAL '0 00:20:00' DAY TO SECOND" | true
"a" | 11 | NULL | "INTERVAL '3 11:40:00' DAY TO SECOND" | true
"a" | 2 | NULL | "INTERVAL '0 00:30:00' DAY TO SECOND" | true
"a" | 3 | NULL | "INTERVAL '0 00:30:00' DAY TO SECOND" | true
"a" | 5 | NULL | "INTERVAL '0 00:00:00' DAY TO SECOND" | false
"a" | 6 | NULL | "INTERVAL '0 01:00:00.000001' DAY TO SECOND" | true
"a" | 7 | -45 | "INTERVAL '0 22:59:59.999999' DAY TO SECOND" | true
"b" | 1 | NULL | NULL | true
"c" | 1 | NULL | NULL | false
"c" | 2 | NULL | "INTERVAL '0 00:59:59' DAY TO SECOND" | false
"d" | 2 | NULL | NULL | true
"d" | 4 | -1 | "INTERVAL '0 01:00:00' DAY TO SECOND" | true
"d" | 5 | -1 | "INTERVAL '0 01:00:00' DAY TO SECOND" | true

-- case lag_of_nested_values
SELECT sensor, seq, lag(struct(v, note)) OVER (PARTITION BY sensor ORDER BY seq) AS before,
  lead(array(seq, v)) OVER (PARTITION BY sensor ORDER BY seq) AS after
FROM readings
----
sensor string | seq int | before struct<v:int,note:string> | after array<int>
"a" | 1 | NULL | [2, 10]
"a" | 10 | (-5, "dip") | [11, NULL]
"a" | 11 | (25, NULL) | NULL
"a" | 2 | (NULL, NULL) | [3, NULL]
"a" | 3 | (10, "start") | [5, NULL]
"a" | 5 | (NULL, NULL) | [6, 40]
"a" | 6 | (NULL, "") | [7, -5]
"a" | 7 | (40, NULL) | [10, 25]
"b" | 1 | NULL | NULL
"c" | 1 | NULL | [2, NULL]
"c" | 2 | (NULL, NULL) | NULL
"d" | 2 | NULL | [4, 2]
"d" | 4 | (3, "x") | [5, 1]
"d" | 5 | (2, "y") | NULL

-- case last_value_default_frame
SELECT sensor, seq, first_value(v) OVER (PARTITION BY sensor ORDER BY seq) AS head,
  last_value(v) OVER (PARTITION BY sensor ORDER BY seq) AS so_far, last_value(v) OVER (PARTITION BY sensor
  ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS tail
FROM readings
----
sensor string | seq int | head int | so_far int | tail int
"a" | 1 | NULL | NULL | NULL
"a" | 10 | NULL | 25 | NULL
"a" | 11 | NULL | NULL | NULL
"a" | 2 | NULL | 10 | NULL
"a" | 3 | NULL | NULL | NULL
"a" | 5 | NULL | NULL | NULL
"a" | 6 | NULL | 40 | NULL
"a" | 7 | NULL | -5 | NULL
"b" | 1 | 7 | 7 | 7
"c" | 1 | NULL | NULL | NULL
"c" | 2 | NULL | NULL | NULL
"d" | 2 | 3 | 3 | 1
"d" | 4 | 3 | 2 | 1
"d" | 5 | 3 | 1 | 1

-- case backward_fill
SELECT sensor, seq, first_value(v) IGNORE NULLS OVER (PARTITION BY sensor
  ORDER BY seq ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS filled, first(v, true) OVER (PARTITION BY sensor
  ORDER BY seq) AS first_known
FROM readings
----
sensor string | seq int | filled int | first_known int
"a" | 1 | 10 | NULL
"a" | 10 | 25 | 10
"a" | 11 | NULL | 10
"a" | 2 | 10 | 10
"a" | 3 | 40 | 10
"a" | 5 | 40 | 10
"a" | 6 | 40 | 10
"a" | 7 | -5 | 10
"b" | 1 | 7 | 7
"c" | 1 | NULL | NULL
"c" | 2 | NULL | NULL
"d" | 2 | 3 | 3
"d" | 4 | 2 | 3
"d" | 5 | 1 | 3

-- case nth_value_ignore_nulls
SELECT sensor, seq, nth_value(v, 2) IGNORE NULLS OVER (PARTITION BY sensor
  ORDER BY seq) AS so_far, nth_value(v, 3) IGNORE NULLS OVER (PARTITION BY sensor
  ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS whole, nth_value(note, 1) IGNORE NULLS OVER (PARTITION BY sensor
  ORDER BY seq ROWS 2 PRECEDING) AS recent
FROM readings
----
sensor string | seq int | so_far int | whole int | recent string
"a" | 1 | NULL | -5 | NULL
"a" | 10 | 40 | -5 | "dip"
"a" | 11 | 40 | -5 | "dip"
"a" | 2 | NULL | -5 | "start"
"a" | 3 | NULL | -5 | "start"
"a" | 5 | NULL | -5 | "start"
"a" | 6 | 40 | -5 | ""
"a" | 7 | 40 | -5 | ""
"b" | 1 | NULL | NULL | "only"
"c" | 1 | NULL | NULL | NULL
"c" | 2 | NULL | NULL | NULL
"d" | 2 | NULL | 1 | "x"
"d" | 4 | 2 | 1 | "x"
"d" | 5 | 2 | 1 | "x"

-- case nth_value_sees_peers
SELECT id, nth_value(pay, 2) OVER (PARTITION BY dept ORDER BY pay DESC) AS second,
  last_value(pay) OVER (PARTITION BY dept ORDER BY pay DESC) AS own
FROM staff
----
id int | second int | own int
1 | 120 | 120
10 | 60 | 60
11 | NULL | 200
12 | NULL | 50
13 | NULL | NULL
14 | NULL | NULL
2 | 120 | 100
3 | 120 | 100
4 | 120 | 90
5 | 120 | NULL
6 | 120 | 120
7 | 120 | 75
8 | 60 | 60
9 | 60 | 60

-- case default_frame_includes_peers
SELECT id, sum(pay) OVER (PARTITION BY dept ORDER BY pay) AS with_peers, count(*) OVER (PARTITION BY dept
  ORDER BY pay) AS n, sum(pay) OVER (PARTITION BY dept ORDER BY pay, id ROWS UNBOUNDED PRECEDING) AS by_row
FROM staff
----
id int | with_peers bigint | n bigint | by_row bigint
1 | 605 | 7 | 485
10 | 180 | 3 | 180
11 | 200 | 1 | 200
12 | 50 | 3 | 50
13 | NULL | 2 | NULL
14 | NULL | 2 | NULL
2 | 365 | 5 | 265
3 | 365 | 5 | 365
4 | 165 | 3 | 165
5 | NULL | 1 | NULL
6 | 605 | 7 | 605
7 | 75 | 2 | 75
8 | 180 | 3 | 60
9 | 180 | 3 | 120

-- case whole_partition
SELECT id, sum(pay) OVER (PARTITION BY dept) AS total, avg(pay) OVER (PARTITION BY dept) AS mean,
  count(pay) OVER (PARTITION BY dept) AS n, min(name) OVER (PARTITION BY dept) AS lo,
  max(hired) OVER () AS newest
FROM staff
----
id int | total bigint | mean double | n bigint | lo string | newest date
1 | 605 | 100.8333333 | 6 | "Ada" | 2024-01-02
10 | 180 | 60 | 3 | "Hal" | 2024-01-02
11 | 200 | 200 | 1 | "Kai" | 2024-01-02
12 | 50 | 50 | 1 | "Lu" | 2024-01-02
13 | 50 | 50 | 1 | "Lu" | 2024-01-02
14 | 50 | 50 | 1 | "Lu" | 2024-01-02
2 | 605 | 100.8333333 | 6 | "Ada" | 2024-01-02
3 | 605 | 100.8333333 | 6 | "Ada" | 2024-01-02
4 | 605 | 100.8333333 | 6 | "Ada" | 2024-01-02
5 | 605 | 100.8333333 | 6 | "Ada" | 2024-01-02
6 | 605 | 100.8333333 | 6 | "Ada" | 2024-01-02
7 | 605 | 100.8333333 | 6 | "Ada" | 2024-01-02
8 | 180 | 60 | 3 | "Hal" | 2024-01-02
9 | 180 | 60 | 3 | "Hal" | 2024-01-02

-- case running_with_leading_nulls
SELECT sensor, seq, sum(v) OVER (PARTITION BY sensor ORDER BY seq) AS total, avg(v) OVER (PARTITION BY sensor
  ORDER BY seq) AS mean, count(v) OVER (PARTITION BY sensor ORDER BY seq) AS n, min(v) OVER (PARTITION BY sensor
  ORDER BY seq) AS lo, max(v) OVER (PARTITION BY sensor ORDER BY seq) AS hi
FROM readings
----
sensor string | seq int | total bigint | mean double | n bigint | lo int | hi int
"a" | 1 | NULL | NULL | 0 | NULL | NULL
"a" | 10 | 70 | 17.5 | 4 | -5 | 40
"a" | 11 | 70 | 17.5 | 4 | -5 | 40
"a" | 2 | 10 | 10 | 1 | 10 | 10
"a" | 3 | 10 | 10 | 1 | 10 | 10
"a" | 5 | 10 | 10 | 1 | 10 | 10
"a" | 6 | 50 | 25 | 2 | 10 | 40
"a" | 7 | 45 | 15 | 3 | -5 | 40
"b" | 1 | 7 | 7 | 1 | 7 | 7
"c" | 1 | NULL | NULL | 0 | NULL | NULL
"c" | 2 | NULL | NULL | 0 | NULL | NULL
"d" | 2 | 3 | 3 | 1 | 3 | 3
"d" | 4 | 5 | 2.5 | 2 | 2 | 3
"d" | 5 | 6 | 2 | 3 | 1 | 3

-- case decimal_result_types
SELECT id, sum(bonus) OVER (PARTITION BY dept ORDER BY id) AS total, avg(bonus) OVER (PARTITION BY dept
  ORDER BY id) AS mean, max(bonus) OVER (PARTITION BY dept ORDER BY id) AS hi
FROM staff
----
id int | total decimal(18,2) | mean decimal(12,6) | hi decimal(8,2)
1 | 10.50 | 10.500000 | 10.50
10 | 9.55 | 3.183333 | 5.55
11 | 99.99 | 99.990000 | 99.99
12 | NULL | NULL | NULL
13 | NULL | NULL | NULL
14 | -1.50 | -1.500000 | -1.50
2 | 10.50 | 10.500000 | 10.50
3 | 17.75 | 8.875000 | 10.50
4 | 17.85 | 5.950000 | 10.50
5 | 20.85 | 5.212500 | 10.50
6 | 20.85 | 5.212500 | 10.50
7 | 22.84 | 4.568000 | 10.50
8 | 2.00 | 2.000000 | 2.00
9 | 4.00 | 2.000000 | 2.00

-- case share_of_partition
SELECT id, pay / sum(pay) OVER (PARTITION BY dept) AS share, round(100 * bonus / sum(bonus) OVER (), 2) AS percent,
  pay - avg(pay) OVER (PARTITION BY dept) AS above
FROM staff
----
id int | share double | percent decimal(15,2) | above double
1 | 0.1983471074 | 8.02 | 19.16666667
10 | 0.3333333333 | 4.24 | 0
11 | 1 | 76.40 | 0
12 | 1 | NULL | 0
13 | NULL | NULL | NULL
14 | NULL | -1.15 | NULL
2 | 0.1652892562 | NULL | -0.8333333333
3 | 0.1652892562 | 5.54 | -0.8333333333
4 | 0.1487603306 | 0.08 | -10.83333333
5 | NULL | 2.29 | NULL
6 | 0.1983471074 | NULL | 19.16666667
7 | 0.1239669421 | 1.52 | -25.83333333
8 | 0.3333333333 | 1.53 | 0
9 | 0.3333333333 | 1.53 | 0

-- case rows_sliding_sum_returns_to_null
SELECT sensor, seq, sum(v) OVER w AS total, avg(v) OVER w AS mean, count(v) OVER w AS known,
  count(*) OVER w AS n
FROM readings
WINDOW w AS (PARTITION BY sensor ORDER BY seq ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)
----
sensor string | seq int | total bigint | mean double | known bigint | n bigint
"a" | 1 | NULL | NULL | 0 | 1
"a" | 10 | 20 | 10 | 2 | 2
"a" | 11 | 25 | 25 | 1 | 2
"a" | 2 | 10 | 10 | 1 | 2
"a" | 3 | 10 | 10 | 1 | 2
"a" | 5 | NULL | NULL | 0 | 2
"a" | 6 | 40 | 40 | 1 | 2
"a" | 7 | 35 | 17.5 | 2 | 2
"b" | 1 | 7 | 7 | 1 | 1
"c" | 1 | NULL | NULL | 0 | 1
"c" | 2 | NULL | NULL | 0 | 2
"d" | 2 | 3 | 3 | 1 | 1
"d" | 4 | 5 | 2.5 | 2 | 2
"d" | 5 | 3 | 1.5 | 2 | 2

-- case rows_sliding_min_max
SELECT id, min(pay) OVER w AS lo, max(pay) OVER w AS hi, max(dept) OVER w AS text_hi
FROM staff
WINDOW w AS (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING)
----
id int | lo int | hi int | text_hi string
1 | 100 | 120 | "eng"
10 | 60 | 200 | "ops"
11 | 50 | 200 | "ops"
12 | 50 | 200 | "ops"
13 | 50 | 200 | "law"
14 | 50 | 50 | NULL
2 | 100 | 120 | "eng"
3 | 90 | 120 | "eng"
4 | 90 | 100 | "eng"
5 | 90 | 120 | "eng"
6 | 75 | 120 | "eng"
7 | 60 | 120 | "ops"
8 | 60 | 120 | "ops"
9 | 60 | 75 | "ops"

-- case rows_entirely_before
SELECT id, sum(pay) OVER w AS total, count(*) OVER w AS n, first_value(name) OVER w AS head,
  max(pay) OVER (PARTITION BY dept ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS record
FROM staff
WINDOW w AS (PARTITION BY dept ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING)
----
id int | total bigint | n bigint | head string | record int
1 | NULL | 0 | NULL | NULL
10 | 60 | 1 | "Hal" | 60
11 | NULL | 0 | NULL | NULL
12 | NULL | 0 | NULL | NULL
13 | NULL | 0 | NULL | 50
14 | 50 | 1 | "Lu" | 50
2 | NULL | 0 | NULL | 120
3 | 120 | 1 | "Ada" | 120
4 | 220 | 2 | "Ada" | 120
5 | 200 | 2 | "Bo" | 120
6 | 190 | 2 | "Cy" | 120
7 | 90 | 2 | "Di" | 120
8 | NULL | 0 | NULL | NULL
9 | NULL | 0 | NULL | 60

-- case rows_entirely_after
SELECT id, sum(pay) OVER w AS total, count(*) OVER w AS n, last_value(name) OVER w AS tail,
  collect_list(id) OVER w AS ids
FROM staff
WINDOW w AS (PARTITION BY dept ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 4 FOLLOWING)
----
id int | total bigint | n bigint | tail string | ids array<int>
1 | 190 | 3 | "Ed" | [3, 4, 5]
10 | NULL | 0 | NULL | []
11 | NULL | 0 | NULL | []
12 | NULL | 1 | "Ned" | [14]
13 | NULL | 0 | NULL | []
14 | NULL | 0 | NULL | []
2 | 210 | 3 | "Flo" | [4, 5, 6]
3 | 195 | 3 | "Gil" | [5, 6, 7]
4 | 195 | 2 | "Gil" | [6, 7]
5 | 75 | 1 | "Gil" | [7]
6 | NULL | 0 | NULL | []
7 | NULL | 0 | NULL | []
8 | 60 | 1 | "Jo" | [10]
9 | NULL | 0 | NULL | []

-- case rows_to_the_end
SELECT id, sum(pay) OVER (PARTITION BY dept ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS rest,
  min(pay) OVER (PARTITION BY dept ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS later_lo,
  count(*) OVER (PARTITION BY dept ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 2 FOLLOWING) AS ahead
FROM staff
----
id int | rest bigint | later_lo int | ahead bigint
1 | 605 | 75 | 3
10 | 60 | NULL | 3
11 | 200 | NULL | 1
12 | 50 | NULL | 3
13 | NULL | NULL | 3
14 | NULL | NULL | 3
2 | 485 | 75 | 4
3 | 385 | 75 | 5
4 | 285 | 75 | 6
5 | 195 | 75 | 7
6 | 195 | 75 | 7
7 | 75 | NULL | 7
8 | 180 | 60 | 3
9 | 120 | 60 | 3

-- case current_row_in_rows_and_range
SELECT id, sum(pay) OVER (PARTITION BY dept ORDER BY pay ROWS CURRENT ROW) AS own,
  sum(pay) OVER (PARTITION BY dept ORDER BY pay RANGE CURRENT ROW) AS peers, count(*) OVER (PARTITION BY dept
  ORDER BY pay RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS at_least
FROM staff
----
id int | own bigint | peers bigint | at_least bigint
1 | 120 | 240 | 2
10 | 60 | 180 | 3
11 | 200 | 200 | 1
12 | 50 | 50 | 1
13 | NULL | NULL | 3
14 | NULL | NULL | 3
2 | 100 | 200 | 4
3 | 100 | 200 | 4
4 | 90 | 90 | 5
5 | NULL | NULL | 7
6 | 120 | 240 | 2
7 | 75 | 75 | 6
8 | 60 | 180 | 3
9 | 60 | 180 | 3

-- case sliding_sum_recovers_after_nan
SELECT id, sum(d) OVER w AS total, max(d) OVER w AS hi, min(d) OVER w AS lo
FROM floats
WINDOW w AS (ORDER BY id ROWS 1 PRECEDING)
----
id int | total double | hi double | lo double
1 | 1.5 | 1.5 | 1.5
10 | -Inf | 0.5 | -Inf
2 | NaN | NaN | 1.5
3 | NaN | NaN | 0
4 | 2 | 2 | 0
5 | 2 | 2 | 2
6 | +Inf | +Inf | +Inf
7 | +Inf | +Inf | -0
8 | NaN | NaN | -0
9 | NaN | NaN | -Inf

-- case sliding_sum_recovers_after_huge_value
SELECT id, sum(x) OVER w AS total, avg(x) OVER w AS mean
FROM (SELECT id, CASE WHEN id = 3 THEN 1e20 ELSE id * 0.25D END AS x FROM staff)
WINDOW w AS (ORDER BY id ROWS 2 PRECEDING)
----
id int | total double | mean double
1 | 0.25 | 0.25
10 | 6.75 | 2.25
11 | 7.5 | 2.5
12 | 8.25 | 2.75
13 | 9 | 3
14 | 9.75 | 3.25
2 | 0.75 | 0.375
3 | 1e+20 | 3.333333333e+19
4 | 1e+20 | 3.333333333e+19
5 | 1e+20 | 3.333333333e+19
6 | 3.75 | 1.25
7 | 4.5 | 1.5
8 | 5.25 | 1.75
9 | 6 | 2

-- case range_skips_gaps
SELECT sensor, seq, count(*) OVER (PARTITION BY sensor ORDER BY seq RANGE BETWEEN 2 PRECEDING AND CURRENT ROW) AS by_range,
  count(*) OVER (PARTITION BY sensor ORDER BY seq ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS by_rows,
  sum(v) OVER (PARTITION BY sensor ORDER BY seq RANGE BETWEEN 1 PRECEDING AND 3 FOLLOWING) AS around
FROM readings
----
sensor string | seq int | by_range bigint | by_rows bigint | around bigint
"a" | 1 | 1 | 1 | 10
"a" | 10 | 1 | 3 | 25
"a" | 11 | 2 | 3 | 25
"a" | 2 | 2 | 2 | 10
"a" | 3 | 3 | 3 | 50
"a" | 5 | 2 | 3 | 35
"a" | 6 | 2 | 3 | 35
"a" | 7 | 3 | 3 | 60
"b" | 1 | 1 | 1 | 7
"c" | 1 | 1 | 1 | NULL
"c" | 2 | 2 | 2 | NULL
"d" | 2 | 1 | 1 | 6
"d" | 4 | 2 | 2 | 3
"d" | 5 | 2 | 3 | 3

-- case range_descending
SELECT id, count(*) OVER w AS n, min(pay) OVER w AS lo, max(pay) OVER w AS hi
FROM staff
WINDOW w AS (ORDER BY pay DESC RANGE BETWEEN 20 PRECEDING AND 10 FOLLOWING)
----
id int | n bigint | lo int | hi int
1 | 2 | 120 | 120
10 | 5 | 50 | 75
11 | 1 | 200 | 200
12 | 4 | 50 | 60
13 | 3 | NULL | NULL
14 | 3 | NULL | NULL
2 | 5 | 90 | 120
3 | 5 | 90 | 120
4 | 3 | 90 | 100
5 | 3 | NULL | NULL
6 | 2 | 120 | 120
7 | 2 | 75 | 90
8 | 5 | 50 | 75
9 | 5 | 50 | 75

-- case range_null_keys_are_peers
SELECT id, sum(id) OVER (ORDER BY pay RANGE BETWEEN 10 PRECEDING AND 10 FOLLOWING) AS nulls_first,
  sum(id) OVER (ORDER BY pay NULLS LAST RANGE BETWEEN 10 PRECEDING AND 10 FOLLOWING) AS nulls_last
FROM staff
----
id int | nulls_first bigint | nulls_last bigint
1 | 7 | 7
10 | 39 | 39
11 | 11 | 11
12 | 39 | 39
13 | 32 | 32
14 | 32 | 32
2 | 9 | 9
3 | 9 | 9
4 | 9 | 9
5 | 32 | 32
6 | 7 | 7
7 | 7 | 7
8 | 39 | 39
9 | 39 | 39

-- case range_empty_frames
SELECT sensor, seq, sum(seq) OVER (PARTITION BY sensor ORDER BY seq RANGE BETWEEN 2 PRECEDING AND 1 PRECEDING) AS before,
  count(*) OVER (PARTITION BY sensor ORDER BY seq RANGE BETWEEN 1 FOLLOWING AND 2 FOLLOWING) AS after,
  first_value(seq) OVER (PARTITION BY sensor ORDER BY seq RANGE BETWEEN 2 FOLLOWING AND 3 FOLLOWING) AS head
FROM readings
----
sensor string | seq int | before bigint | after bigint | head int
"a" | 1 | NULL | 2 | 3
"a" | 10 | NULL | 1 | NULL
"a" | 11 | 10 | 0 | NULL
"a" | 2 | 1 | 1 | 5
"a" | 3 | 3 | 1 | 5
"a" | 5 | 3 | 2 | 7
"a" | 6 | 5 | 1 | NULL
"a" | 7 | 11 | 0 | 10
"b" | 1 | NULL | 0 | NULL
"c" | 1 | NULL | 1 | NULL
"c" | 2 | 1 | 0 | NULL
"d" | 2 | NULL | 1 | 4
"d" | 4 | 2 | 1 | NULL
"d" | 5 | 4 | 0 | NULL

-- case range_date_with_month_interval
SELECT id, count(*) OVER (PARTITION BY dept ORDER BY hired RANGE BETWEEN INTERVAL 1 MONTH PRECEDING AND CURRENT ROW) AS month_back,
  count(*) OVER (PARTITION BY dept ORDER BY hired RANGE BETWEEN CURRENT ROW AND INTERVAL 1 MONTH FOLLOWING) AS month_on,
  min(hired) OVER (PARTITION BY dept ORDER BY hired RANGE INTERVAL 1 YEAR PRECEDING) AS year_back
FROM staff
----
id int | month_back bigint | month_on bigint | year_back date
1 | 1 | 1 | 2019-03-01
10 | 1 | 1 | 2021-06-15
11 | 1 | 1 | 2022-02-28
12 | 1 | 2 | 2024-01-01
13 | 1 | 1 | NULL
14 | 2 | 1 | 2024-01-01
2 | 1 | 2 | 2019-03-01
3 | 2 | 1 | 2019-03-01
4 | 3 | 2 | 2020-01-31
5 | 1 | 1 | NULL
6 | 3 | 2 | 2020-01-31
7 | 1 | 1 | 2023-07-04
8 | 1 | 2 | 2018-12-31
9 | 2 | 1 | 2018-12-31

-- case range_timestamp_interval
SELECT sensor, seq, count(*) OVER (PARTITION BY sensor ORDER BY at RANGE BETWEEN INTERVAL 1 HOUR PRECEDING AND CURRENT ROW) AS last_hour,
  sum(v) OVER (PARTITION BY sensor ORDER BY at RANGE BETWEEN INTERVAL 30 MINUTES PRECEDING AND INTERVAL 1440 MINUTES FOLLOWING) AS around
FROM readings
----
sensor string | seq int | last_hour bigint | around bigint
"a" | 1 | 1 | 50
"a" | 10 | 2 | 20
"a" | 11 | 1 | NULL
"a" | 2 | 2 | 50
"a" | 3 | 4 | 45
"a" | 5 | 4 | 45
"a" | 6 | 1 | 60
"a" | 7 | 1 | 20
"b" | 1 | 1 | 7
"c" | 1 | 1 | NULL
"c" | 2 | 2 | NULL
"d" | 2 | 1 | 6
"d" | 4 | 2 | 3
"d" | 5 | 2 | 1

-- case range_offset_needs_one_key
SELECT id, sum(pay) OVER (ORDER BY pay, id RANGE BETWEEN 1 PRECEDING AND CURRENT ROW) AS total FROM staff
----
error DATATYPE_MISMATCH

-- case distinct_in_window
SELECT id, count(DISTINCT pay) OVER (PARTITION BY dept) AS n FROM staff
----
error DISTINCT_WINDOW_FUNCTION_UNSUPPORTED

-- case running_sum_overflow
SELECT id, sum(4000000000000000000 + id) OVER (ORDER BY id) AS total FROM staff
----
error ARITHMETIC_OVERFLOW

-- case collect_list_follows_window_order
SELECT sensor, seq, collect_list(v) OVER (PARTITION BY sensor ORDER BY seq DESC) AS history,
  concat_ws('>', collect_list(note) OVER (PARTITION BY sensor ORDER BY seq ROWS 3 PRECEDING)) AS path
FROM readings
----
sensor string | seq int | history array<int> | path string
"a" | 1 | [25, -5, 40, 10] | ""
"a" | 10 | [25] | ">dip"
"a" | 11 | [] | "dip"
"a" | 2 | [25, -5, 40, 10] | "start"
"a" | 3 | [25, -5, 40] | "start"
"a" | 5 | [25, -5, 40] | "start>"
"a" | 6 | [25, -5, 40] | "start>"
"a" | 7 | [25, -5] | ">dip"
"b" | 1 | [7] | "only"
"c" | 1 | [] | ""
"c" | 2 | [] | ""
"d" | 2 | [1, 2, 3] | "x"
"d" | 4 | [1, 2] | "x>y"
"d" | 5 | [1] | "x>y>x"

-- case moving_statistics
SELECT id, round(stddev(pay) OVER w, 6) AS sd, round(var_pop(pay) OVER w, 6) AS v,
  round(covar_samp(pay, id) OVER w, 6) AS c
FROM staff
WINDOW w AS (PARTITION BY dept ORDER BY id ROWS 2 PRECEDING)
----
id int | sd double | v double | c double
1 | NULL | 0 | NULL
10 | 0 | 0 | 0
11 | NULL | 0 | NULL
12 | NULL | 0 | NULL
13 | NULL | 0 | NULL
14 | NULL | 0 | NULL
2 | 14.142136 | 100 | -10
3 | 11.547005 | 88.888889 | -10
4 | 5.773503 | 22.222222 | -5
5 | 7.071068 | 25 | -5
6 | 21.213203 | 225 | 30
7 | 31.819805 | 506.25 | -22.5
8 | NULL | 0 | NULL
9 | 0 | 0 | 0

-- case percentiles_over_partition
SELECT id, median(pay) OVER (PARTITION BY dept) AS mid, percentile(pay, 0.25) OVER (PARTITION BY dept
  ORDER BY id ROWS 3 PRECEDING) AS p25, percentile_cont(0.75) WITHIN GROUP (ORDER BY pay) OVER (PARTITION BY dept) AS p75
FROM staff
----
id int | mid double | p25 double | p75 double
1 | 100 | 120 | 115
10 | 60 | 60 | 60
11 | 200 | 200 | 200
12 | 50 | 50 | 50
13 | 50 | 50 | 50
14 | 50 | 50 | 50
2 | 100 | 105 | 115
3 | 100 | 100 | 115
4 | 100 | 97.5 | 115
5 | 100 | 95 | 115
6 | 100 | 95 | 115
7 | 100 | 82.5 | 115
8 | 60 | 60 | 60
9 | 60 | 60 | 60

-- case other_aggregates_as_windows
SELECT sensor, seq, count_if(v > 5) OVER w AS high, bool_and(v > 0) OVER w AS all_positive,
  bool_or(v IS NULL) OVER w AS any_gap, max_by(seq, v) OVER w AS peak_seq, bit_or(seq) OVER w AS bits
FROM readings
WINDOW w AS (PARTITION BY sensor ORDER BY seq ROWS 2 PRECEDING)
----
sensor string | seq int | high bigint | all_positive boolean | any_gap boolean | peak_seq int | bits int
"a" | 1 | 0 | NULL | true | NULL | 1
"a" | 10 | 2 | false | false | 6 | 15
"a" | 11 | 1 | false | true | 10 | 15
"a" | 2 | 1 | true | true | 2 | 3
"a" | 3 | 1 | true | true | 2 | 3
"a" | 5 | 1 | true | true | 2 | 7
"a" | 6 | 1 | true | true | 6 | 7
"a" | 7 | 1 | false | true | 6 | 7
"b" | 1 | 1 | true | false | 1 | 1
"c" | 1 | 0 | NULL | true | NULL | 1
"c" | 2 | 0 | NULL | true | NULL | 3
"d" | 2 | 0 | true | false | 2 | 2
"d" | 4 | 0 | true | false | 2 | 6
"d" | 5 | 0 | true | false | 2 | 7

-- case named_windows
SELECT id, rank() OVER by_pay AS r, sum(pay) OVER by_pay AS total, lag(name) OVER by_id AS before,
  count(*) OVER whole AS n
FROM staff
WINDOW by_pay AS (PARTITION BY dept ORDER BY pay DESC), by_id AS (ORDER BY id), whole AS (PARTITION BY dept)
----
id int | r int | total bigint | before string | n bigint
1 | 1 | 240 | NULL | 7
10 | 1 | 180 | "Ivy" | 3
11 | 1 | 200 | "Jo" | 1
12 | 1 | 50 | "Kai" | 3
13 | 2 | 50 | "Lu" | 3
14 | 2 | 50 | "Mo" | 3
2 | 3 | 440 | "Ada" | 7
3 | 3 | 440 | "Bo" | 7
4 | 5 | 530 | "Cy" | 7
5 | 7 | 605 | "Di" | 7
6 | 1 | 240 | "Ed" | 7
7 | 6 | 605 | "Flo" | 7
8 | 1 | 180 | "Gil" | 3
9 | 1 | 180 | "Hal" | 3

-- case different_partitionings
SELECT id, sum(pay) OVER (PARTITION BY dept) AS by_dept, count(*) OVER (PARTITION BY year(hired)) AS by_year,
  row_number() OVER (PARTITION BY dept, pay ORDER BY id DESC) AS twin, row_number() OVER (PARTITION BY id % 2
  ORDER BY name DESC) AS alternate
FROM staff
----
id int | by_dept bigint | by_year bigint | twin int | alternate int
1 | 605 | 2 | 2 | 7
10 | 180 | 1 | 1 | 3
11 | 200 | 1 | 1 | 2
12 | 50 | 2 | 1 | 2
13 | 50 | 2 | 2 | 1
14 | 50 | 2 | 1 | 1
2 | 605 | 4 | 2 | 7
3 | 605 | 4 | 1 | 6
4 | 605 | 4 | 1 | 6
5 | 605 | 2 | 1 | 5
6 | 605 | 4 | 1 | 5
7 | 605 | 1 | 1 | 4
8 | 180 | 1 | 3 | 4
9 | 180 | 2 | 2 | 3

-- case window_over_window
SELECT sensor, seq, run, sum(v) OVER (PARTITION BY sensor, run) AS filled, row_number() OVER (PARTITION BY sensor,
  run ORDER BY seq) - 1 AS stale
FROM (SELECT *, count(v) OVER (PARTITION BY sensor ORDER BY seq) AS run
  FROM readings)
----
sensor string | seq int | run bigint | filled bigint | stale int
"a" | 1 | 0 | NULL | 0
"a" | 10 | 4 | 25 | 0
"a" | 11 | 4 | 25 | 1
"a" | 2 | 1 | 10 | 0
"a" | 3 | 1 | 10 | 1
"a" | 5 | 1 | 10 | 2
"a" | 6 | 2 | 40 | 0
"a" | 7 | 3 | -5 | 0
"b" | 1 | 1 | 7 | 0
"c" | 1 | 0 | NULL | 0
"c" | 2 | 0 | NULL | 1
"d" | 2 | 1 | 3 | 0
"d" | 4 | 2 | 2 | 0
"d" | 5 | 3 | 1 | 0

-- case window_over_aggregate
SELECT dept, sum(pay) AS total, sum(sum(pay)) OVER () AS grand, rank() OVER (ORDER BY avg(pay) DESC) AS r,
  sum(count(*)) OVER (ORDER BY dept) AS heads, sum(sum(bonus)) OVER (ORDER BY dept) AS bonuses
FROM staff
GROUP BY dept
----
dept string | total bigint | grand bigint | r int | heads bigint | bonuses decimal(28,2)
"eng" | 605 | 1035 | 2 | 10 | 21.34
"law" | 200 | 1035 | 1 | 11 | 121.33
"ops" | 180 | 1035 | 3 | 14 | 130.88
NULL | 50 | 1035 | 4 | 3 | -1.50

-- case window_over_rollup
SELECT dept, pay, grouping_id() AS level, count(*) AS n, rank() OVER (PARTITION BY grouping_id()
  ORDER BY count(*) DESC) AS r
FROM staff
GROUP BY ROLLUP (dept, pay)
----
dept string | pay int | level bigint | n bigint | r int
"eng" | 100 | 0 | 2 | 2
"eng" | 120 | 0 | 2 | 2
"eng" | 75 | 0 | 1 | 5
"eng" | 90 | 0 | 1 | 5
"eng" | NULL | 0 | 1 | 5
"eng" | NULL | 1 | 7 | 1
"law" | 200 | 0 | 1 | 5
"law" | NULL | 1 | 1 | 4
"ops" | 60 | 0 | 3 | 1
"ops" | NULL | 1 | 3 | 2
NULL | 50 | 0 | 1 | 5
NULL | NULL | 0 | 2 | 2
NULL | NULL | 1 | 3 | 2
NULL | NULL | 3 | 14 | 1

-- case distinct_runs_after_window
SELECT DISTINCT dept, count(*) OVER (PARTITION BY dept) AS n, first_value(name) OVER (PARTITION BY dept
  ORDER BY pay DESC, id) AS best
FROM staff
----
dept string | n bigint | best string
"eng" | 7 | "Ada"
"law" | 1 | "Kai"
"ops" | 3 | "Hal"
NULL | 3 | "Lu"

-- case window_inside_case
SELECT id, CASE WHEN pay = max(pay) OVER (PARTITION BY dept) THEN 'top' WHEN pay > avg(pay) OVER (PARTITION BY dept) THEN 'above' ELSE lag(name,
  1, '-') OVER (PARTITION BY dept ORDER BY id) END AS label, sum(CASE WHEN bonus > 2 THEN 1 ELSE 0 END) OVER (PARTITION BY dept
  ORDER BY id) AS rewarded
FROM staff
----
id int | label string | rewarded bigint
1 | "top" | 1
10 | "top" | 1
11 | "top" | 1
12 | "top" | 0
13 | "Lu" | 0
14 | "Mo" | 0
2 | "Ada" | 1
3 | "Bo" | 2
4 | "Cy" | 2
5 | "Di" | 3
6 | "top" | 3
7 | "Flo" | 3
8 | "top" | 0
9 | "top" | 0

-- case empty_input
SELECT id, row_number() OVER (ORDER BY id) AS n, sum(bonus) OVER () AS total, lag(name) OVER (PARTITION BY dept
  ORDER BY id) AS before
FROM staff
WHERE id < 0
----
id int | n int | total decimal(18,2) | before string

-- case large_running_total
SELECT id, sum(id * 31 % 97 - 48) OVER (ORDER BY id) AS total, row_number() OVER (ORDER BY id * 7919 % 100003) AS n
FROM range(100000)
----
id bigint | total bigint | n int
100000 rows, digest f61906a27f3db2de

-- case large_lag_far_back
SELECT id, lag(id, 5000, -1) OVER w AS back, lead(concat('r', id), 9000) OVER w AS ahead
FROM range(60000)
WINDOW w AS (PARTITION BY id % 3 ORDER BY id DESC)
----
id bigint | back bigint | ahead string
60000 rows, digest eda1ce79b77d258b

-- case large_sliding_extremes
SELECT id, min(x) OVER w AS lo, max(x) OVER w AS hi, sum(x) OVER w AS total
FROM (SELECT id, nullif(id * id % 1009, 1) AS x FROM range(50000))
WINDOW w AS (PARTITION BY id % 2 ORDER BY id ROWS BETWEEN 40 PRECEDING AND 9 FOLLOWING)
----
id bigint | lo bigint | hi bigint | total bigint
50000 rows, digest cf7e65c10f915817

-- case large_fill_across_long_gaps
SELECT filled, upcoming, count(*) AS n, min(id) AS lo
FROM (SELECT id, last_value(x) IGNORE NULLS OVER (ORDER BY id) AS filled, lead(x) IGNORE NULLS OVER (ORDER BY id) AS upcoming
  FROM (SELECT id, CASE WHEN id % 17001 = 9000 THEN concat('v', id) END AS x
  FROM range(80000)))
GROUP BY ALL
----
filled string | upcoming string | n bigint | lo bigint
"v26001" | "v43002" | 17001 | 26001
"v43002" | "v60003" | 17001 | 43002
"v60003" | "v77004" | 17001 | 60003
"v77004" | NULL | 2996 | 77004
"v9000" | "v26001" | 17001 | 9000
NULL | "v9000" | 9000 | 0

-- case large_many_small_partitions
SELECT k, id, size
FROM (SELECT id, k, row_number() OVER (PARTITION BY k ORDER BY id % 11 DESC, id) AS n, count(*) OVER (PARTITION BY k) AS size
  FROM (SELECT id, concat('u', id * 13 % 40009) AS k FROM range(150000)))
WHERE n <= 2
----
k string | id bigint | size bigint
80018 rows, digest b2f02622733021d2
