CREATE TEMPORARY VIEW l AS SELECT * FROM VALUES
  (1, 'l1', 10), (2, 'l2a', 20), (2, 'l2b', NULL), (3, 'l3', 30), (NULL, 'lna', 40), (NULL, 'lnb', NULL), (0, 'l0', 5), (6, 'l6', 60)
  AS t(k, lv, x);
CREATE TEMPORARY VIEW r AS SELECT * FROM VALUES
  (2, 'r2a', 15), (2, 'r2b', 25), (2, 'r2c', NULL), (3, 'r3', 30), (4, 'r4', 5), (NULL, 'rn', 40), (6, NULL, NULL)
  AS t(k, rv, y);
CREATE TEMPORARY VIEW m AS SELECT * FROM VALUES
  (1, 'm1'), (3, 'm3'), (4, 'm4'), (7, 'm7'), (NULL, 'mn')
  AS t(k, mv);
CREATE TEMPORARY VIEW nothing AS SELECT k, rv AS nv FROM r WHERE y > 1000;
CREATE TEMPORARY VIEW customers AS SELECT * FROM VALUES
  (1, 'Ines', 'PT', NULL), (2, 'Joon', 'KR', 1), (3, 'Kofi', 'GH', 1), (4, 'Lena', NULL, 2), (5, 'Mats', 'PT', 9)
  AS t(cust, name, country, referrer);
CREATE TEMPORARY VIEW orders AS SELECT * FROM VALUES
  (101, 1, DATE '2024-01-05', 20.00, 'paid'), (102, 1, DATE '2024-02-01', 75.50, 'refunded'), (103, 2, DATE '2024-01-31', 100.00, 'paid'),
  (104, 2, DATE '2024-03-15', NULL, 'open'), (105, NULL, DATE '2024-02-10', 9.99, 'paid'), (106, 8, NULL, 50.00, NULL),
  (107, 4, DATE '2024-02-01', 250.00, 'open'), (108, 1, DATE '2024-03-01', 20.00, 'paid')
  AS t(ord, cust, day, total, status);
CREATE TEMPORARY VIEW items AS SELECT * FROM VALUES
  (101, 'pen', 2), (101, 'ink', 1), (103, 'pen', 10), (107, 'desk', 1), (107, 'lamp', NULL), (999, 'pen', 4)
  AS t(ord, sku, qty);
CREATE TEMPORARY VIEW plan AS SELECT * FROM VALUES
  ('a', 2023, 1), ('a', 2024, 2), ('b', NULL, 3), (NULL, 2024, 4), (NULL, NULL, 5), ('', 0, 6)
  AS t(site, yr, target);
CREATE TEMPORARY VIEW actual AS SELECT * FROM VALUES
  (10, 2024, 'a'), (20, NULL, 'b'), (30, 2024, 'b'), (40, NULL, NULL), (50, 2024, NULL), (60, 2024, 'a')
  AS t(got, yr, site);

-- case inner_duplicate_and_null_keys
SELECT l.k AS lk, lv, r.k AS rk, rv FROM l JOIN r ON l.k = r.k
----
lk int | lv string | rk int | rv string
2 | "l2a" | 2 | "r2a"
2 | "l2a" | 2 | "r2b"
2 | "l2a" | 2 | "r2c"
2 | "l2b" | 2 | "r2a"
2 | "l2b" | 2 | "r2b"
2 | "l2b" | 2 | "r2c"
3 | "l3" | 3 | "r3"
6 | "l6" | 6 | NULL

-- case left_duplicate_and_null_keys
SELECT l.k AS lk, lv, r.k AS rk, rv FROM l LEFT JOIN r ON l.k = r.k
----
lk int | lv string | rk int | rv string
0 | "l0" | NULL | NULL
1 | "l1" | NULL | NULL
2 | "l2a" | 2 | "r2a"
2 | "l2a" | 2 | "r2b"
2 | "l2a" | 2 | "r2c"
2 | "l2b" | 2 | "r2a"
2 | "l2b" | 2 | "r2b"
2 | "l2b" | 2 | "r2c"
3 | "l3" | 3 | "r3"
6 | "l6" | 6 | NULL
NULL | "lna" | NULL | NULL
NULL | "lnb" | NULL | NULL

-- case full_duplicate_and_null_keys
SELECT l.k AS lk, lv, r.k AS rk, rv FROM l FULL OUTER JOIN r ON l.k = r.k
----
lk int | lv string | rk int | rv string
0 | "l0" | NULL | NULL
1 | "l1" | NULL | NULL
2 | "l2a" | 2 | "r2a"
2 | "l2a" | 2 | "r2b"
2 | "l2a" | 2 | "r2c"
2 | "l2b" | 2 | "r2a"
2 | "l2b" | 2 | "r2b"
2 | "l2b" | 2 | "r2c"
3 | "l3" | 3 | "r3"
6 | "l6" | 6 | NULL
NULL | "lna" | NULL | NULL
NULL | "lnb" | NULL | NULL
NULL | NULL | 4 | "r4"
NULL | NULL | NULL | "rn"

-- case anti_keeps_null_keys
SELECT * FROM l LEFT ANTI JOIN r ON l.k = r.k
----
k int | lv string | x int
0 | "l0" | 5
1 | "l1" | 10
NULL | "lna" | 40
NULL | "lnb" | NULL

-- case using_puts_keys_first
SELECT * FROM plan JOIN actual USING (yr, site)
----
yr int | site string | target int | got int
2024 | "a" | 2 | 10
2024 | "a" | 2 | 60

-- case using_right_takes_the_right_key
SELECT * FROM l RIGHT JOIN r USING (k)
----
k int | lv string | x int | rv string | y int
2 | "l2a" | 20 | "r2a" | 15
2 | "l2a" | 20 | "r2b" | 25
2 | "l2a" | 20 | "r2c" | NULL
2 | "l2b" | NULL | "r2a" | 15
2 | "l2b" | NULL | "r2b" | 25
2 | "l2b" | NULL | "r2c" | NULL
3 | "l3" | 30 | "r3" | 30
4 | NULL | NULL | "r4" | 5
6 | "l6" | 60 | NULL | NULL
NULL | NULL | NULL | "rn" | 40

-- case using_full_merges_keys
SELECT * FROM plan FULL JOIN actual USING (site, yr)
----
site string | yr int | target int | got int
"" | 0 | 6 | NULL
"a" | 2023 | 1 | NULL
"a" | 2024 | 2 | 10
"a" | 2024 | 2 | 60
"b" | 2024 | NULL | 30
"b" | NULL | 3 | NULL
"b" | NULL | NULL | 20
NULL | 2024 | 4 | NULL
NULL | 2024 | NULL | 50
NULL | NULL | 5 | NULL
NULL | NULL | NULL | 40

-- case using_keeps_qualified_keys
SELECT k, l.k AS lk, r.k AS rk, lv, rv FROM l FULL JOIN r USING (K) WHERE k IS NULL OR k <> 2
----
k int | lk int | rk int | lv string | rv string
0 | 0 | NULL | "l0" | NULL
1 | 1 | NULL | "l1" | NULL
3 | 3 | 3 | "l3" | "r3"
4 | NULL | 4 | NULL | "r4"
6 | 6 | 6 | "l6" | NULL
NULL | NULL | NULL | "lna" | NULL
NULL | NULL | NULL | "lnb" | NULL
NULL | NULL | NULL | NULL | "rn"

-- case using_qualified_star
SELECT r.*, lv FROM l LEFT JOIN r USING (k)
----
k int | rv string | y int | lv string
2 | "r2a" | 15 | "l2a"
2 | "r2a" | 15 | "l2b"
2 | "r2b" | 25 | "l2a"
2 | "r2b" | 25 | "l2b"
2 | "r2c" | NULL | "l2a"
2 | "r2c" | NULL | "l2b"
3 | "r3" | 30 | "l3"
6 | NULL | NULL | "l6"
NULL | NULL | NULL | "l0"
NULL | NULL | NULL | "l1"
NULL | NULL | NULL | "lna"
NULL | NULL | NULL | "lnb"

-- case using_semi_then_anti
SELECT * FROM orders SEMI JOIN customers USING (cust) ANTI JOIN items USING (ord)
----
ord int | cust int | day date | total decimal(5,2) | status string
102 | 1 | 2024-02-01 | 75.50 | "refunded"
104 | 2 | 2024-03-15 | NULL | "open"
108 | 1 | 2024-03-01 | 20.00 | "paid"

-- case using_full_widens_key
SELECT * FROM m FULL JOIN (VALUES (3L, 'three'), (5000000000L, 'big')) AS w(k, wv) USING (k)
----
k bigint | mv string | wv string
1 | "m1" | NULL
3 | "m3" | "three"
4 | "m4" | NULL
5000000000 | NULL | "big"
7 | "m7" | NULL
NULL | "mn" | NULL

-- case natural_without_common_columns_is_cross
SELECT * FROM (SELECT lv FROM l WHERE k = 2) NATURAL JOIN (SELECT mv FROM m WHERE k < 4)
----
lv string | mv string
"l2a" | "m1"
"l2a" | "m3"
"l2b" | "m1"
"l2b" | "m3"

-- case null_safe_full_on_two_keys
SELECT target, got FROM plan p FULL JOIN actual a ON p.site IS NOT DISTINCT FROM a.site AND p.yr <=> a.yr
----
target int | got int
1 | NULL
2 | 10
2 | 60
3 | 20
4 | 50
5 | 40
6 | NULL
NULL | 30

-- case null_safe_mixed_with_plain_key
SELECT target, got FROM plan p LEFT JOIN actual a ON p.site = a.site AND p.yr <=> a.yr
----
target int | got int
1 | NULL
2 | 10
2 | 60
3 | 20
4 | NULL
5 | NULL
6 | NULL

-- case null_safe_anti
SELECT lv FROM l LEFT ANTI JOIN r ON l.k <=> r.k AND l.x <=> r.y
----
lv string
"l0"
"l1"
"l2a"
"l6"
"lnb"

-- case null_safe_written_with_or
SELECT lv, mv FROM l LEFT JOIN m ON l.k = m.k OR (l.k IS NULL AND m.k IS NULL)
----
lv string | mv string
"l0" | NULL
"l1" | "m1"
"l2a" | NULL
"l2b" | NULL
"l3" | "m3"
"l6" | NULL
"lna" | "mn"
"lnb" | "mn"

-- case non_equi_full
SELECT lv, rv, y FROM l FULL JOIN r ON l.x < r.y - 15
----
lv string | rv string | y int
"l0" | "r2b" | 25
"l0" | "r3" | 30
"l0" | "rn" | 40
"l1" | "r3" | 30
"l1" | "rn" | 40
"l2a" | "rn" | 40
"l2b" | NULL | NULL
"l3" | NULL | NULL
"l6" | NULL | NULL
"lna" | NULL | NULL
"lnb" | NULL | NULL
NULL | "r2a" | 15
NULL | "r2c" | NULL
NULL | "r4" | 5
NULL | NULL | NULL

-- case non_equi_right_not_equal
SELECT lv, mv FROM (SELECT * FROM l WHERE k = 3 OR k IS NULL) a RIGHT JOIN m ON a.k <> m.k
----
lv string | mv string
"l3" | "m1"
"l3" | "m4"
"l3" | "m7"
NULL | "m3"
NULL | "mn"

-- case non_equi_semi_and_anti
SELECT 'semi' AS how, lv
FROM l LEFT SEMI JOIN r ON x > y + 10
UNION ALL SELECT 'anti', lv
FROM l LEFT ANTI JOIN r ON x > y + 10
----
how string | lv string
"anti" | "l0"
"anti" | "l1"
"anti" | "l2b"
"anti" | "lnb"
"semi" | "l2a"
"semi" | "l3"
"semi" | "l6"
"semi" | "lna"

-- case mixed_left_residual_rejects_all_matches
SELECT lv, rv FROM l LEFT JOIN r ON l.k = r.k AND l.x > r.y
----
lv string | rv string
"l0" | NULL
"l1" | NULL
"l2a" | "r2a"
"l2b" | NULL
"l3" | NULL
"l6" | NULL
"lna" | NULL
"lnb" | NULL

-- case mixed_semi_and_anti_residual
SELECT 'semi' AS how, lv
FROM l LEFT SEMI JOIN r ON l.k = r.k AND x <> y
UNION ALL SELECT 'anti', lv
FROM l LEFT ANTI JOIN r ON l.k = r.k AND x <> y
----
how string | lv string
"anti" | "l0"
"anti" | "l1"
"anti" | "l2b"
"anti" | "l3"
"anti" | "l6"
"anti" | "lna"
"anti" | "lnb"
"semi" | "l2a"

-- case validity_period_lookup
SELECT ord, plan_name
FROM orders o LEFT JOIN (VALUES (1, 'free', DATE '2023-01-01', DATE '2024-02-01'), (1, 'pro', DATE '2024-02-01',
  NULL), (2, 'free', DATE '2024-02-01', DATE '2024-03-01')) AS h(cust, plan_name, since, till) ON o.cust = h.cust AND o.day >= h.since AND (o.day < h.till OR h.till IS NULL)
----
ord int | plan_name string
101 | "free"
102 | "pro"
103 | NULL
104 | NULL
105 | NULL
106 | NULL
107 | NULL
108 | "pro"

-- case keys_are_expressions
SELECT lv, rv FROM l FULL JOIN r ON coalesce(l.k, -1) + 1 = coalesce(r.k, 0) AND l.x IS NOT NULL
----
lv string | rv string
"l0" | NULL
"l1" | "r2a"
"l1" | "r2b"
"l1" | "r2c"
"l2a" | "r3"
"l2b" | NULL
"l3" | "r4"
"l6" | NULL
"lna" | "rn"
"lnb" | NULL
NULL | NULL

-- case condition_is_like_pattern
SELECT name, pat FROM customers LEFT JOIN (VALUES ('%n%'), ('K%'), ('_ena'), (NULL)) AS p(pat) ON name LIKE pat
----
name string | pat string
"Ines" | "%n%"
"Joon" | "%n%"
"Kofi" | "K%"
"Lena" | "%n%"
"Lena" | "_ena"
"Mats" | NULL

-- case constant_conditions
SELECT 'left false' AS how, count(*) AS n, count(mv) AS ms
FROM l LEFT JOIN m ON false
UNION ALL SELECT 'full null', count(*), count(mv)
FROM l FULL JOIN m ON CAST(NULL AS BOOLEAN)
UNION ALL SELECT 'full true', count(*), count(mv)
FROM l FULL JOIN m ON 1 = 1
UNION ALL SELECT 'inner null', count(*), count(mv)
FROM l JOIN m ON l.k = NULL
----
how string | n bigint | ms bigint
"full null" | 13 | 5
"full true" | 40 | 40
"inner null" | 0 | 0
"left false" | 8 | 0

-- case left_where_filters_right_side
SELECT name, ord FROM customers c LEFT JOIN orders o ON c.cust = o.cust WHERE o.status <> 'paid'
----
name string | ord int
"Ines" | 102
"Joon" | 104
"Lena" | 107

-- case left_on_condition_about_left_side_keeps_rows
SELECT name, ord FROM customers c LEFT JOIN orders o ON c.cust = o.cust AND c.country = 'PT'
----
name string | ord int
"Ines" | 101
"Ines" | 102
"Ines" | 108
"Joon" | NULL
"Kofi" | NULL
"Lena" | NULL
"Mats" | NULL

-- case anti_on_condition_about_left_side_keeps_rows
SELECT name FROM customers c LEFT ANTI JOIN orders o ON c.cust = o.cust AND c.country = 'PT'
----
name string
"Joon"
"Kofi"
"Lena"
"Mats"

-- case full_on_conditions_about_each_side
SELECT lv, rv, r.k AS rk FROM l FULL JOIN r ON l.k = r.k AND l.x >= 20 AND r.y < 30
----
lv string | rv string | rk int
"l0" | NULL | NULL
"l1" | NULL | NULL
"l2a" | "r2a" | 2
"l2a" | "r2b" | 2
"l2b" | NULL | NULL
"l3" | NULL | NULL
"l6" | NULL | NULL
"lna" | NULL | NULL
"lnb" | NULL | NULL
NULL | "r2c" | 2
NULL | "r3" | 3
NULL | "r4" | 4
NULL | "rn" | NULL
NULL | NULL | 6

-- case full_where_on_one_side
SELECT 'left' AS how, lv, rv
FROM l FULL JOIN r ON l.k = r.k
WHERE x >= 30
UNION ALL SELECT 'either', lv, rv
FROM l FULL JOIN r ON l.k = r.k
WHERE x = 5 OR y = 5
----
how string | lv string | rv string
"either" | "l0" | NULL
"either" | NULL | "r4"
"left" | "l3" | "r3"
"left" | "l6" | NULL
"left" | "lna" | NULL

-- case right_on_key_constant_is_not_pushed_to_kept_side
SELECT lv, rv, r.k AS rk FROM l RIGHT JOIN r ON l.k = r.k AND l.k = 3
----
lv string | rv string | rk int
"l3" | "r3" | 3
NULL | "r2a" | 2
NULL | "r2b" | 2
NULL | "r2c" | 2
NULL | "r4" | 4
NULL | "rn" | NULL
NULL | NULL | 6

-- case padded_side_computed_columns_become_null
SELECT lv, flag, filled, missing
FROM l LEFT JOIN (SELECT k, 1 AS flag, coalesce(y, -1) AS filled, y IS NULL AS missing
  FROM r) s ON l.k = s.k
----
lv string | flag int | filled int | missing boolean
"l0" | NULL | NULL | NULL
"l1" | NULL | NULL | NULL
"l2a" | 1 | -1 | true
"l2a" | 1 | 15 | false
"l2a" | 1 | 25 | false
"l2b" | 1 | -1 | true
"l2b" | 1 | 15 | false
"l2b" | 1 | 25 | false
"l3" | 1 | 30 | false
"l6" | 1 | -1 | true
"lna" | NULL | NULL | NULL
"lnb" | NULL | NULL | NULL

-- case padded_side_of_never_null_column
SELECT lv, id, id IS NULL AS missing, coalesce(id, -1) AS filled, id + 1 AS next_id
FROM l LEFT JOIN range(1, 3) ON k = id
----
lv string | id bigint | missing boolean | filled bigint | next_id bigint
"l0" | NULL | true | -1 | NULL
"l1" | 1 | false | 1 | 2
"l2a" | 2 | false | 2 | 3
"l2b" | 2 | false | 2 | 3
"l3" | NULL | true | -1 | NULL
"l6" | NULL | true | -1 | NULL
"lna" | NULL | true | -1 | NULL
"lnb" | NULL | true | -1 | NULL

-- case unused_left_join_still_multiplies_rows
SELECT name FROM customers c LEFT JOIN orders o ON c.cust = o.cust
----
name string
"Ines"
"Ines"
"Ines"
"Joon"
"Joon"
"Kofi"
"Lena"
"Mats"

-- case left_join_counts
SELECT name, count(*) AS all_rows, count(ord) AS orders, sum(total) AS spent
FROM customers LEFT JOIN orders USING (cust)
GROUP BY name
----
name string | all_rows bigint | orders bigint | spent decimal(15,2)
"Ines" | 3 | 3 | 115.50
"Joon" | 2 | 2 | 100.00
"Kofi" | 1 | 0 | NULL
"Lena" | 1 | 1 | 250.00
"Mats" | 1 | 0 | NULL

-- case empty_left_side
SELECT 'left' AS how, nv, mv
FROM nothing n LEFT JOIN m ON m.k = n.k
UNION ALL SELECT 'right', nv, mv
FROM nothing n RIGHT JOIN m ON m.k = n.k
UNION ALL SELECT 'full', nv, mv
FROM nothing n FULL JOIN m ON m.k > n.k
UNION ALL SELECT 'cross', nv, mv
FROM nothing CROSS JOIN m
UNION ALL SELECT 'left true', nv, mv
FROM m LEFT JOIN nothing ON true
----
how string | nv string | mv string
"full" | NULL | "m1"
"full" | NULL | "m3"
"full" | NULL | "m4"
"full" | NULL | "m7"
"full" | NULL | "mn"
"left true" | NULL | "m1"
"left true" | NULL | "m3"
"left true" | NULL | "m4"
"left true" | NULL | "m7"
"left true" | NULL | "mn"
"right" | NULL | "m1"
"right" | NULL | "m3"
"right" | NULL | "m4"
"right" | NULL | "m7"
"right" | NULL | "mn"

-- case empty_side_aggregated_to_one_row
SELECT mv, n, top FROM m CROSS JOIN (SELECT count(*) AS n, max(nv) AS top FROM nothing)
----
mv string | n bigint | top string
"m1" | 0 | NULL
"m3" | 0 | NULL
"m4" | 0 | NULL
"m7" | 0 | NULL
"mn" | 0 | NULL

-- case side_with_only_null_keys
SELECT lv, mv FROM (SELECT * FROM l WHERE k IS NULL) a FULL JOIN m ON a.k = m.k
----
lv string | mv string
"lna" | NULL
"lnb" | NULL
NULL | "m1"
NULL | "m3"
NULL | "m4"
NULL | "m7"
NULL | "mn"

-- case keys_of_different_integer_widths
SELECT a.v AS small, b.v AS big
FROM (VALUES (1Y), (-1Y), (0Y), (NULL)) AS a(v) FULL JOIN (VALUES (1L), (-1L), (255L), (4294967296L), (257L)) AS b(v) ON a.v = b.v
----
small tinyint | big bigint
-1 | -1
0 | NULL
1 | 1
NULL | 255
NULL | 257
NULL | 4294967296
NULL | NULL

-- case keys_int_and_string
SELECT mv, code FROM m JOIN (VALUES ('1'), ('03'), (' 4 '), ('+1'), ('5'), (NULL)) AS c(code) ON m.k = code
----
mv string | code string
"m1" | "+1"
"m1" | "1"
"m3" | "03"
"m4" | " 4 "

-- case keys_decimal_scales_and_double
SELECT 'decimal' AS how, ord, CAST(v AS STRING) AS v
FROM orders JOIN (VALUES (20.0000), (75.5000), (9.9901)) AS d(v) ON total = v
UNION ALL SELECT 'int', ord, CAST(v AS STRING)
FROM orders JOIN (VALUES (20), (75), (10), (100)) AS i(v) ON total = v
UNION ALL SELECT 'double', ord, CAST(v AS STRING)
FROM orders JOIN (VALUES (9.99D), (250D)) AS f(v) ON total = v
----
how string | ord int | v string
"decimal" | 101 | "20.0000"
"decimal" | 102 | "75.5000"
"decimal" | 108 | "20.0000"
"double" | 105 | "9.99"
"double" | 107 | "250.0"
"int" | 101 | "20"
"int" | 103 | "100"
"int" | 108 | "20"

-- case keys_strings_match_exactly
SELECT a.id AS lid, b.id AS rid
FROM (VALUES (1, 'ab', 'c'), (2, 'a', 'bc'), (3, '', ''), (4, 'Ab', 'c'), (5, 'ab ', 'c'), (6, 'a long shared prefix 1',
  'z'), (7, '', NULL)) AS a(id, p, q) LEFT JOIN (VALUES (11, 'ab', 'c'), (12, '', ''), (13, 'a long shared prefix 2',
  'z'), (14, NULL, ''), (15, 'abc', '')) AS b(id, p, q) ON a.p = b.p AND a.q = b.q
----
lid int | rid int
1 | 11
2 | NULL
3 | 12
4 | NULL
5 | NULL
6 | NULL
7 | NULL

-- case keys_struct_fields_match_nulls
SELECT target, got FROM plan p JOIN actual a ON struct(p.site, p.yr) = struct(a.site, a.yr)
----
target int | got int
2 | 10
2 | 60
3 | 20
4 | 50
5 | 40

-- case payload_of_nested_types_is_padded
SELECT mv, tags, info
FROM m LEFT JOIN (SELECT k, array(rv, 'z') AS tags, named_struct('y', y, 'big', y > 10) AS info
  FROM r) s ON m.k + 2 = s.k
----
mv string | tags array<string> | info struct<y:int,big:boolean>
"m1" | ["r3", "z"] | (30, true)
"m3" | NULL | NULL
"m4" | [NULL, "z"] | (NULL, NULL)
"m7" | NULL | NULL
"mn" | NULL | NULL

-- case left_of_parenthesised_inner
SELECT name, o.ord, sku FROM customers c LEFT JOIN (orders o JOIN items i ON o.ord = i.ord) ON c.cust = o.cust
----
name string | ord int | sku string
"Ines" | 101 | "ink"
"Ines" | 101 | "pen"
"Joon" | 103 | "pen"
"Kofi" | NULL | NULL
"Lena" | 107 | "desk"
"Lena" | 107 | "lamp"
"Mats" | NULL | NULL

-- case left_then_null_safe_on_padded_key
SELECT lv, rv, mv FROM l LEFT JOIN r ON l.k = r.k LEFT JOIN m ON r.k <=> m.k
----
lv string | rv string | mv string
"l0" | NULL | "mn"
"l1" | NULL | "mn"
"l2a" | "r2a" | NULL
"l2a" | "r2b" | NULL
"l2a" | "r2c" | NULL
"l2b" | "r2a" | NULL
"l2b" | "r2b" | NULL
"l2b" | "r2c" | NULL
"l3" | "r3" | "m3"
"l6" | NULL | NULL
"lna" | NULL | "mn"
"lnb" | NULL | "mn"

-- case fan_out_before_aggregate
SELECT name, sum(total) AS inflated, count(DISTINCT ord) AS orders, sum(qty) AS units
FROM customers LEFT JOIN orders USING (cust) LEFT JOIN items USING (ord)
GROUP BY name
----
name string | inflated decimal(15,2) | orders bigint | units bigint
"Ines" | 135.50 | 3 | 3
"Joon" | 100.00 | 2 | 10
"Kofi" | NULL | 0 | NULL
"Lena" | 500.00 | 1 | 1
"Mats" | NULL | 0 | NULL

-- case hints_do_not_change_outer_joins
SELECT /*+ BROADCAST(l) */ 'kept side' AS how, lv, mv
FROM l LEFT JOIN m ON l.k = m.k
UNION ALL SELECT /*+ BROADCAST(m) */ 'full', lv, mv
FROM l FULL JOIN m ON l.k = m.k
UNION ALL SELECT /*+ MERGE(l) */ 'merge', lv, mv
FROM l RIGHT JOIN m ON l.k = m.k
UNION ALL SELECT /*+ SHUFFLE_HASH(l) */ 'anti', lv, NULL
FROM l LEFT ANTI JOIN m ON l.k = m.k
----
how string | lv string | mv string
"anti" | "l0" | NULL
"anti" | "l2a" | NULL
"anti" | "l2b" | NULL
"anti" | "l6" | NULL
"anti" | "lna" | NULL
"anti" | "lnb" | NULL
"full" | "l0" | NULL
"full" | "l1" | "m1"
"full" | "l2a" | NULL
"full" | "l2b" | NULL
"full" | "l3" | "m3"
"full" | "l6" | NULL
"full" | "lna" | NULL
"full" | "lnb" | NULL
"full" | NULL | "m4"
"full" | NULL | "m7"
"full" | NULL | "mn"
"kept side" | "l0" | NULL
"kept side" | "l1" | "m1"
"kept side" | "l2a" | NULL
"kept side" | "l2b" | NULL
"kept side" | "l3" | "m3"
"kept side" | "l6" | NULL
"kept side" | "lna" | NULL
"kept side" | "lnb" | NULL
"merge" | "l1" | "m1"
"merge" | "l3" | "m3"
"merge" | NULL | "m4"
"merge" | NULL | "m7"
"merge" | NULL | "mn"

-- case self_join_two_levels
SELECT c.name, p.name AS parent, g.name AS grandparent
FROM customers c LEFT JOIN customers p ON c.referrer = p.cust LEFT JOIN customers g ON p.referrer = g.cust
----
name string | parent string | grandparent string
"Ines" | NULL | NULL
"Joon" | "Ines" | NULL
"Kofi" | "Ines" | NULL
"Lena" | "Joon" | "Ines"
"Mats" | NULL | NULL

-- case self_anti_join_finds_latest
SELECT a.ord, a.cust FROM orders a LEFT ANTI JOIN orders b ON a.cust = b.cust AND b.day > a.day
----
ord int | cust int
104 | 2
105 | NULL
106 | 8
107 | 4
108 | 1

-- case self_join_of_aggregating_cte
WITH s AS (SELECT month(day) AS mon, sum(total) AS total FROM orders GROUP BY month(day))
SELECT cur.mon, cur.total - prev.total AS change
FROM s cur LEFT JOIN s prev ON cur.mon = prev.mon + 1
----
mon int | change decimal(16,2)
1 | NULL
2 | 215.49
3 | -315.49
NULL | NULL

-- case lateral_computes_columns
SELECT ord, tax, gross FROM orders, LATERAL (SELECT total * 0.2 AS tax), LATERAL (SELECT total + tax AS gross)
----
ord int | tax decimal(7,3) | gross decimal(8,3)
101 | 4.000 | 24.000
102 | 15.100 | 90.600
103 | 20.000 | 120.000
104 | NULL | NULL
105 | 1.998 | 11.988
106 | 10.000 | 60.000
107 | 50.000 | 300.000
108 | 4.000 | 24.000

-- case lateral_top_two_per_row
SELECT name, ord
FROM customers c JOIN LATERAL (SELECT ord FROM orders o WHERE o.cust = c.cust
  ORDER BY day DESC LIMIT 2) t
----
name string | ord int
"Ines" | 102
"Ines" | 108
"Joon" | 103
"Joon" | 104
"Lena" | 107

-- case lateral_aggregate_keeps_unmatched_rows
SELECT name, n, spent
FROM customers c, LATERAL (SELECT count(*) AS n, sum(total) AS spent FROM orders o
  WHERE o.cust = c.cust)
----
name string | n bigint | spent decimal(15,2)
"Ines" | 3 | 115.50
"Joon" | 2 | 100.00
"Kofi" | 0 | NULL
"Lena" | 1 | 250.00
"Mats" | 0 | NULL

-- case large_inner_one_hot_key
SELECT d.id % 4 AS g, count(*) AS n, sum(f.id) AS total
FROM (SELECT id, CASE WHEN id % 10 < 7 THEN 42 WHEN id % 10 = 7 THEN NULL ELSE id % 5000 END AS k
  FROM range(200000)) f JOIN range(3000) d ON f.k = d.id
GROUP BY d.id % 4
----
g bigint | n bigint | total bigint
0 | 6000 | 593988000
1 | 6000 | 593994000
2 | 146000 | 14593768000
3 | 6000 | 594054000

-- case large_right_skew_on_padded_side
SELECT count(*) AS n, count(f.id) AS matched, sum(f.id) AS left_total, sum(d.id) AS right_total
FROM (SELECT id, CASE WHEN id % 10 < 7 THEN 42 WHEN id % 10 = 7 THEN NULL ELSE id % 5000 END AS k
  FROM range(200000)) f RIGHT JOIN range(50000) d ON f.k = d.id
----
n bigint | matched bigint | left_total bigint | right_total bigint
228999 | 180000 | 17999860000 | 1353491458

-- case large_string_and_composite_keys
SELECT count(*) AS n, sum(a.id - b.id) AS drift, min(b.label) AS lo, max(b.label) AS hi,
  sum(length(b.label)) AS chars
FROM (SELECT id, 'customer-number-' || CAST(IF(id % 3 = 0, 1, id % 20000) AS STRING) AS name, id % 2 AS part
  FROM range(90000)) a JOIN (SELECT id, 'customer-number-' || CAST(id DIV 3 AS STRING) AS name, nullif(id % 3,
  2) AS part, 'v' || CAST(id AS STRING) AS label FROM range(50000)) b ON a.name = b.name AND a.part = b.part
----
n bigint | drift bigint | lo string | hi string | chars bigint
81112 | 2409151854 | "v0" | "v9996" | 354332

-- case large_null_safe_with_many_nulls
SELECT a.k IS NULL AS null_key, count(*) AS n, count(b.id) AS matched, sum(b.id) AS total
FROM (SELECT IF(id % 4 = 0, id, NULL) AS k FROM range(80000)) a LEFT JOIN (SELECT id, IF(id IN (7, 8), NULL,
  id) AS k FROM range(50000)) b ON a.k <=> b.k
GROUP BY 1
----
null_key boolean | n bigint | matched bigint | total bigint
false | 20000 | 12499 | 312474992
true | 120000 | 120000 | 900000

-- case large_int_and_bigint_keys_meet_after_shuffle
SELECT count(*) AS n, count(a.k) AS lefts, count(b.k) AS rights, sum(a.c * b.c) AS pairs
FROM (SELECT CAST(id % 30000 - 15000 AS INT) AS k, count(*) AS c FROM range(100000)
  GROUP BY 1) a FULL JOIN (SELECT id % 40000 - 10000 AS k, count(*) AS c FROM range(70000)
  GROUP BY 1) b ON a.k = b.k
----
n bigint | lefts bigint | rights bigint | pairs bigint
45000 | 30000 | 40000 | 160000

-- case large_group_by_padded_key
SELECT n, count(*) AS keys
FROM (SELECT b.id, count(*) AS n FROM range(0, 60000, 1, 4) a LEFT JOIN range(0, 150000, 3, 3) b ON a.id = b.id
  GROUP BY b.id)
GROUP BY n
----
n bigint | keys bigint
1 | 20000
40000 | 1

-- case error_ambiguous_key
SELECT k FROM l JOIN r ON l.k = r.k
----
error AMBIGUOUS_REFERENCE

-- case error_semi_join_hides_right_side
SELECT lv, rv FROM l LEFT SEMI JOIN r ON l.k = r.k
----
error UNRESOLVED_COLUMN

-- case error_text_key_is_not_a_number
SELECT lv, mv FROM l JOIN m ON l.k = m.mv
----
error CAST_INVALID_INPUT

-- case error_keys_of_incompatible_types
SELECT ord, lv FROM orders JOIN l ON day = k
----
error DATATYPE_MISMATCH
