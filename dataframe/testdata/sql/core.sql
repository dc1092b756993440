-- include views/office.sql

-- case project_star_among_expressions
SELECT id * 10 AS tens, *, salary + bonus AS total FROM staff
----
tens int | id int | name string | dept string | salary int | bonus int | boss int | hired date | active boolean | total int
10 | 1 | "Amara" | "eng" | 9100 | 500 | NULL | 2016-03-14 | true | 9600
20 | 2 | "Bruno" | "eng" | 7200 | NULL | 1 | 2019-11-02 | true | NULL
30 | 3 | "chen" | "eng" | 7200 | 0 | 1 | 2020-02-29 | false | 7200
40 | 4 | "Dalia" | "ops" | 5400 | 250 | 1 | 2018-07-01 | NULL | 5650
50 | 5 | "Émile" | "ops" | NULL | 100 | 4 | NULL | true | NULL
60 | 6 | "Farid" | NULL | 4100 | NULL | 4 | 2023-01-31 | false | NULL
70 | 7 | NULL | "sales" | 6100 | 1200 | 2 | 2021-12-31 | true | 7300
80 | 8 | "Zoe" | NULL | NULL | NULL | 7 | 2024-05-20 | NULL | NULL
90 | 9 | "bruno" | "sales" | 5400 | 250 | 7 | 2018-07-01 | true | 5650

-- case project_column_twice_and_constants
SELECT id, id AS again, 'k' AS tag, NULL AS nothing, CAST(NULL AS INT) AS no_int, staff.name FROM staff WHERE id > 6
----
id int | again int | tag string | nothing void | no_int int | name string
7 | 7 | "k" | NULL | NULL | NULL
8 | 8 | "k" | NULL | NULL | "Zoe"
9 | 9 | "k" | NULL | NULL | "bruno"

-- case filter_comparison_spellings
SELECT id, n = d AS eq, n == d AS eq2, n <> d AS ne, n != d AS ne2, n < d AS lt, n <= d AS le,
  n > d AS gt, n >= d AS ge, n <=> d AS same
FROM ratios
----
id int | eq boolean | eq2 boolean | ne boolean | ne2 boolean | lt boolean | le boolean | gt boolean | ge boolean | same boolean
1 | false | false | true | true | false | false | true | true | false
2 | false | false | true | true | false | false | true | true | false
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | false
4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | false
5 | false | false | true | true | true | true | false | false | false
6 | false | false | true | true | true | true | false | false | false
7 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | true
8 | true | true | false | false | false | true | false | true | true

-- case filter_not_equal_drops_nulls
SELECT id FROM staff WHERE dept <> 'eng' AND NOT (salary < 5000)
----
id int
4
7
9

-- case filter_and_binds_tighter_than_or
SELECT id FROM staff WHERE dept = 'ops' OR NOT salary > 7000 AND bonus > 200 OR boss IS NULL
----
id int
1
4
5
7
9

-- case filter_protects_projection_from_error
SELECT id, n / d AS q, n % d AS r FROM ratios WHERE d <> 0
----
id int | q double | r int
1 | 2.5 | 2
5 | -2 | 0
6 | 0 | 0
8 | 1 | 0

-- case filter_sparse_selection_across_batches
SELECT count(*) AS n, sum(v) AS total, min(id) AS lo, max(id) AS hi, count(v) AS filled
FROM (SELECT id, CASE WHEN id % 5 = 0 THEN NULL ELSE id * 3 END AS v FROM range(100000))
WHERE (id % 4099 < 2 OR v > 299900) AND (v IS NULL OR v % 2 = 0)
----
n bigint | total bigint | lo bigint | hi bigint | filled bigint
42 | 6813780 | 0 | 99998 | 32

-- case logic_tautologies_keep_null
SELECT id, n = n AS self_eq, n <= n AS self_le, n <> n AS self_ne, n > 0 OR NOT (n > 0) AS middle,
  n > 0 AND NOT (n > 0) AS contra, n * 0 AS zero, n - n AS none, n > 5 AND n < 2 AS empty_range,
  n <=> n AS self_same
FROM ratios
----
id int | self_eq boolean | self_le boolean | self_ne boolean | middle boolean | contra boolean | zero int | none int | empty_range boolean | self_same boolean
1 | true | true | false | true | false | 0 | 0 | false | true
2 | true | true | false | true | false | 0 | 0 | false | true
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | true
4 | true | true | false | true | false | 0 | 0 | false | true
5 | true | true | false | true | false | 0 | 0 | false | true
6 | true | true | false | true | false | 0 | 0 | false | true
7 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | true
8 | true | true | false | true | false | 0 | 0 | false | true

-- case logic_with_constant_operands
SELECT id, p AND NULL AS a, p OR NULL AS b, p AND true AS c, false OR p AS d, p AND false AS e,
  true OR p AS f, p = true AS g, p <=> false AS h, p = NULL AS i, p <=> NULL AS j
FROM truth
WHERE id IN (1, 4, 7)
----
id int | a boolean | b boolean | c boolean | d boolean | e boolean | f boolean | g boolean | h boolean | i boolean | j boolean
1 | NULL | true | true | true | false | true | true | false | NULL | false
4 | false | NULL | false | false | false | true | false | true | NULL | false
7 | NULL | NULL | NULL | NULL | false | true | NULL | false | NULL | true

-- case logic_common_factor_in_or
SELECT id, (dept = 'eng' AND bonus > 0) OR (dept = 'eng' AND salary < 8000) AS a,
  active OR (active AND bonus > 0) AS b, active AND (NOT active OR bonus > 0) AS c
FROM staff
----
id int | a boolean | b boolean | c boolean
1 | true | true | true
2 | true | true | NULL
3 | true | false | false
4 | false | NULL | NULL
5 | false | true | true
6 | NULL | false | false
7 | false | true | true
8 | NULL | NULL | NULL
9 | false | true | true

-- case case_first_true_branch_wins
SELECT id, CASE WHEN salary > 5000 THEN 'mid' WHEN salary > 9000 THEN 'top' WHEN bonus > 0 THEN 'bonus only' END AS band,
  CASE WHEN salary > 6000 THEN 1 ELSE 0 END AS high, CASE WHEN NOT (salary > 6000) THEN 0 ELSE 1 END AS not_low
FROM staff
----
id int | band string | high int | not_low int
1 | "mid" | 1 | 1
2 | "mid" | 1 | 1
3 | "mid" | 1 | 1
4 | "mid" | 0 | 0
5 | "bonus only" | 0 | 1
6 | NULL | 0 | 0
7 | "mid" | 1 | 1
8 | NULL | 0 | 1
9 | "mid" | 0 | 0

-- case case_simple_never_matches_null
SELECT id, CASE dept WHEN 'eng' THEN 1 WHEN NULL THEN 2 WHEN 'ops' THEN NULL ELSE 4 END AS a,
  CASE salary WHEN bonus THEN 'same' WHEN 7200 THEN 'std' WHEN 7200 THEN 'never' ELSE 'other' END AS b
FROM staff
----
id int | a int | b string
1 | 1 | "other"
2 | 1 | "std"
3 | 1 | "std"
4 | NULL | "other"
5 | NULL | "other"
6 | 4 | "other"
7 | 4 | "other"
8 | 4 | "other"
9 | 4 | "other"

-- case case_unreached_branch_is_not_evaluated
SELECT id, CASE WHEN id > 100 THEN 1 / 0 ELSE n END AS a, coalesce(id, n DIV d) AS b,
  IF(id > 0, d, CAST('oops' AS INT)) AS c
FROM ratios
----
id int | a double | b bigint | c int
1 | 10 | 1 | 4
2 | 7 | 2 | 0
3 | NULL | 3 | 0
4 | 9 | 4 | NULL
5 | -6 | 5 | 3
6 | 0 | 6 | 5
7 | NULL | 7 | NULL
8 | 3 | 8 | 3

-- case case_nested_strings_across_batches
SELECT label, count(*) AS n, sum(id) AS total
FROM (SELECT id, CASE WHEN id % 3 = 0 THEN CASE WHEN id % 2 = 0 THEN 'six' WHEN id > 15000 THEN 'a rather longer label ' || CAST(id % 4 AS STRING) END WHEN nullif(id % 7,
  0) > 3 THEN '' ELSE 'rest' END AS label FROM range(20000))
GROUP BY label
----
label string | n bigint | total bigint
"" | 5714 | 57145713
"a rather longer label 1" | 416 | 7279584
"a rather longer label 3" | 417 | 7297083
"rest" | 7619 | 76180954
"six" | 3334 | 33336666
NULL | 2500 | 18750000

-- case case_as_predicate
SELECT id, CASE WHEN bonus > 200 THEN true ELSE false END AS flag, IF(active, true, false) AS act
FROM staff
WHERE NOT CASE WHEN dept = 'eng' THEN bonus > 100 WHEN dept = 'ops' THEN NULL ELSE false END
----
id int | flag boolean | act boolean
3 | false | false
6 | false | false
7 | true | true
8 | false | false
9 | true | true

-- case in_long_list
SELECT id, salary IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 5400, 5400, 9100) AS a, salary NOT IN (1, 2, 3, 4,
  5, 6, 7, 8, 9, 10, 11, 7200, NULL) AS b, name IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'Bruno',
  'Chen', 'Émile', 'Zoe ') AS c
FROM staff
----
id int | a boolean | b boolean | c boolean
1 | true | NULL | false
2 | false | false | true
3 | false | false | false
4 | true | NULL | false
5 | NULL | NULL | true
6 | false | NULL | false
7 | false | NULL | NULL
8 | NULL | NULL | false
9 | true | NULL | false

-- case between_dates_and_strings
SELECT id, hired BETWEEN '2018-07-01' AND DATE '2020-02-29' AS a, name BETWEEN 'B' AND 'Z' AS b FROM staff
----
id int | a boolean | b boolean
1 | false | false
2 | true | true
3 | true | false
4 | true | true
5 | NULL | false
6 | false | true
7 | false | NULL
8 | false | false
9 | true | false

-- case like_wildcards
SELECT id, s LIKE 'report%' AS prefix, s LIKE '%csv' AS suffix, s LIKE '%o%' AS inside,
  s LIKE 'a_b' AS one, s LIKE '___' AS three, s LIKE '%' AS anything, s LIKE '' AS nothing,
  s NOT LIKE '_%' AS blank, s LIKE 'ab%ba' AS overlap, s LIKE 'ab' AS exact
FROM words
----
id int | prefix boolean | suffix boolean | inside boolean | one boolean | three boolean | anything boolean | nothing boolean | blank boolean | overlap boolean | exact boolean
1 | true | true | true | false | false | true | false | false | false | false
10 | false | false | false | false | true | true | false | false | false | false
11 | false | false | true | false | false | true | false | false | false | false
12 | false | false | false | false | false | true | false | false | false | false
13 | false | false | false | false | true | true | false | false | false | false
14 | false | false | false | false | false | true | false | false | false | false
15 | false | false | false | true | true | true | false | false | false | false
16 | false | false | false | false | true | true | false | false | false | false
2 | true | true | true | false | false | true | false | false | false | false
3 | false | false | false | false | false | true | false | false | false | false
4 | false | false | true | false | false | true | false | false | false | false
5 | false | false | true | false | false | true | false | false | false | false
6 | false | false | false | true | true | true | false | false | false | false
7 | false | false | false | true | true | true | false | false | false | false
8 | false | false | false | false | false | true | true | true | false | false
9 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case like_escapes
SELECT id, s LIKE '50\%%' AS pct, s LIKE 'a\_b' AS underscore, s LIKE '%!%%' ESCAPE '!' AS bang,
  s LIKE 'a#_b' ESCAPE '#' AS hash, s LIKE 'c:\\\\%' AS backslash, s LIKE 'c:\\t%' ESCAPE '/' AS plain_backslash
FROM words
----
id int | pct boolean | underscore boolean | bang boolean | hash boolean | backslash boolean | plain_backslash boolean
1 | false | false | false | false | false | false
10 | false | false | false | false | false | false
11 | false | false | false | false | false | false
12 | false | false | false | false | true | true
13 | false | false | false | false | false | false
14 | false | false | false | false | false | false
15 | false | false | false | false | false | false
16 | false | false | false | false | false | false
2 | false | false | false | false | false | false
3 | false | false | false | false | false | false
4 | true | false | true | false | false | false
5 | false | false | false | false | false | false
6 | false | true | false | true | false | false
7 | false | false | false | false | false | false
8 | false | false | false | false | false | false
9 | NULL | NULL | NULL | NULL | NULL | NULL

-- case like_pattern_from_column
SELECT id, s LIKE p AS a, s NOT ILIKE p AS b
FROM VALUES (1, 'abc', 'a%'), (2, 'abc', 'A_C'), (3, 'abc', NULL), (4, NULL, '%'),
  (5, '', '%%'), (6, 'mississippi', '%ss%ss_pp_'), (7, 'abc', '%b'), (8, 'abc', 'a%') AS t(id, s, p)
----
id int | a boolean | b boolean
1 | true | false
2 | false | false
3 | NULL | NULL
4 | NULL | NULL
5 | true | false
6 | true | false
7 | false | true
8 | true | false

-- case ilike_folds_case
SELECT id, s ILIKE 'Report.%' AS a, s ILIKE 'üN_' AS b, s NOT ILIKE '%OFF' AS c, s ILIKE 'A!_B' ESCAPE '!' AS d
FROM words
----
id int | a boolean | b boolean | c boolean | d boolean
1 | true | false | true | false
10 | false | true | true | false
11 | false | false | true | false
12 | false | false | true | false
13 | false | false | true | false
14 | false | false | true | false
15 | false | false | true | false
16 | false | false | true | false
2 | false | false | true | false
3 | true | false | true | false
4 | false | false | false | false
5 | false | false | false | false
6 | false | false | true | true
7 | false | false | true | false
8 | false | false | true | false
9 | NULL | NULL | NULL | NULL

-- case order_ascending_puts_nulls_first, ordered
SELECT id, salary FROM staff ORDER BY salary, id DESC
----
id int | salary int
8 | NULL
5 | NULL
6 | 4100
9 | 5400
4 | 5400
7 | 6100
3 | 7200
2 | 7200
1 | 9100

-- case order_descending_puts_nulls_last, ordered
SELECT id, hired FROM staff ORDER BY hired DESC, id
----
id int | hired date
8 | 2024-05-20
6 | 2023-01-31
7 | 2021-12-31
3 | 2020-02-29
2 | 2019-11-02
4 | 2018-07-01
9 | 2018-07-01
1 | 2016-03-14
5 | NULL

-- case order_strings_by_utf8_bytes, ordered
SELECT s
FROM (SELECT s FROM words UNION ALL SELECT name FROM staff UNION ALL VALUES ('ab'), ('a～b'), ('report.csv.bak'),
  ('report.csv.1'))
ORDER BY s
----
s string
NULL
NULL
""
"(x)+[y]"
"50 off"
"50% off"
"Amara"
"Bruno"
"Dalia"
"Farid"
"REPORT.CSV"
"Zoe"
"a_b"
"ab"
"ab "
"aba"
"axb"
"a～b"
"a😀b"
"bruno"
"c:\\tmp"
"chen"
"report.csv"
"report.csv.1"
"report.csv.bak"
"reportXcsv"
"two\nlines"
"Émile"
"Ünï"

-- case order_by_ordinals, ordered
SELECT dept, salary + bonus AS pay, id FROM staff ORDER BY 1 DESC, 2 NULLS LAST, 3
----
dept string | pay int | id int
"sales" | 5650 | 9
"sales" | 7300 | 7
"ops" | 5650 | 4
"ops" | NULL | 5
"eng" | 7200 | 3
"eng" | 9600 | 1
"eng" | NULL | 2
NULL | NULL | 6
NULL | NULL | 8

-- case order_qualified_column_beats_alias, ordered
SELECT id, -salary AS salary FROM staff s ORDER BY s.salary, id
----
id int | salary int
5 | NULL
8 | NULL
6 | -4100
4 | -5400
9 | -5400
7 | -6100
2 | -7200
3 | -7200
1 | -9100

-- case order_by_unselected_expressions, ordered
SELECT name FROM staff ORDER BY active DESC, CASE dept WHEN 'ops' THEN 0 ELSE 1 END, coalesce(bonus, -1) DESC, id
----
name string
"Émile"
NULL
"Amara"
"bruno"
"Bruno"
"chen"
"Farid"
"Dalia"
"Zoe"

-- case order_alias_mixed_with_hidden_column, ordered
SELECT id, coalesce(salary, 0) AS base FROM staff ORDER BY base - coalesce(bonus, 0) * 4 DESC, 1 + 1, id
----
id int | base int
2 | 7200
3 | 7200
1 | 9100
4 | 5400
9 | 5400
6 | 4100
7 | 6100
8 | 0
5 | 0

-- case order_by_all, ordered
SELECT v, k FROM bag_a ORDER BY ALL DESC
----
v string | k int
"z" | NULL
"y" | 2
"y" | 2
"x" | 1
"x" | 1
"x" | 1
"w" | 4
NULL | 3
NULL | NULL
NULL | NULL

-- case order_many_rows_mixed_directions, ordered
SELECT id FROM range(20000) ORDER BY nullif(id % 7, 3) DESC NULLS FIRST, CAST(id * 7919 % 1000 AS STRING), id DESC
----
id bigint
20000 rows, digest 158e56d8a74f535b

-- case limit_all_and_offset_alone, ordered
SELECT id FROM (SELECT id FROM staff ORDER BY id LIMIT ALL) ORDER BY id DESC OFFSET 6
----
id int
3
2
1

-- case limit_nested_with_other_order, ordered
SELECT id, salary
FROM (SELECT id, salary FROM staff ORDER BY salary DESC, id LIMIT 6 OFFSET 1)
ORDER BY id DESC LIMIT 4 OFFSET 1
----
id int | salary int
7 | 6100
6 | 4100
4 | 5400
3 | 7200

-- case limit_offset_deep_into_many_rows, ordered
SELECT id, k
FROM (SELECT id, nullif(id * 37 % 1009, 0) AS k FROM range(0, 60000, 1, 4))
ORDER BY k, id DESC LIMIT 6 OFFSET 8190
----
id bigint | k bigint
18902 | 137
17893 | 137
16884 | 137
15875 | 137
14866 | 137
13857 | 137

-- case distinct_treats_nulls_as_equal
SELECT DISTINCT * FROM bag_a
----
k int | v string
1 | "x"
2 | "y"
3 | NULL
4 | "w"
NULL | "z"
NULL | NULL

-- case distinct_expression_then_limit, ordered
SELECT DISTINCT salary DIV 2000 AS band FROM staff ORDER BY band DESC NULLS FIRST LIMIT 3
----
band bigint
NULL
4
3

-- case distinct_survives_column_pruning
SELECT region FROM (SELECT DISTINCT region, yr FROM sales)
----
region string
"north"
"north"
"south"
"south"
"west"
NULL

-- case union_removes_duplicates_of_both_sides
SELECT k, v FROM bag_a UNION SELECT k, v FROM bag_b
----
k int | v string
1 | "x"
2 | "Y"
2 | "y"
3 | NULL
4 | "w"
5 | "u"
NULL | "z"
NULL | NULL

-- case union_matches_by_position
SELECT n AS first_col, d AS second_col
FROM ratios
WHERE id < 3
UNION ALL SELECT d AS second_col, n AS first_col
FROM ratios
WHERE id IN (4, 5)
UNION ALL SELECT NULL, 1
----
first_col int | second_col int
10 | 4
3 | -6
7 | 0
NULL | 1
NULL | 9

-- case union_chain_is_left_to_right
SELECT k FROM bag_a UNION ALL SELECT k FROM bag_a UNION DISTINCT SELECT 9 UNION ALL SELECT k FROM bag_b
----
k int
1
1
1
2
2
3
3
3
4
5
9
NULL
NULL

-- case union_order_and_limit_cover_the_whole, ordered
(SELECT k FROM bag_a ORDER BY k DESC LIMIT 2) UNION ALL SELECT k FROM bag_b ORDER BY k DESC LIMIT 6
----
k int
5
4
3
3
3
2

-- case union_filter_reaches_each_side
SELECT *
FROM (SELECT id AS a, salary AS b, 'staff' AS src FROM staff UNION ALL SELECT d, n, 'ratios'
  FROM ratios)
WHERE a > 3 AND (b < 6000 OR src = 'ratios')
----
a int | b int | src string
4 | 10 | "ratios"
4 | 5400 | "staff"
5 | 0 | "ratios"
6 | 4100 | "staff"
9 | 5400 | "staff"

-- case intersect_matches_nulls
SELECT k, v FROM bag_a INTERSECT SELECT k, v FROM bag_b
----
k int | v string
1 | "x"
3 | NULL
NULL | NULL

-- case intersect_all_keeps_the_smaller_count
SELECT k, v FROM bag_a INTERSECT ALL SELECT k, v FROM bag_b
----
k int | v string
1 | "x"
1 | "x"
3 | NULL
NULL | NULL

-- case except_removes_duplicates
SELECT k, v FROM bag_a EXCEPT SELECT k, v FROM bag_b
----
k int | v string
2 | "y"
4 | "w"
NULL | "z"

-- case except_all_subtracts_counts
SELECT k, v FROM bag_a EXCEPT ALL SELECT k, v FROM bag_b
----
k int | v string
1 | "x"
2 | "y"
2 | "y"
4 | "w"
NULL | "z"
NULL | NULL

-- case minus_with_empty_right_side
SELECT v FROM (SELECT k, v FROM bag_b MINUS SELECT k, v FROM bag_a WHERE k > 100)
----
v string
"Y"
"u"
"x"
NULL
NULL

-- case except_same_table_with_null_filter
SELECT dept, bonus FROM staff EXCEPT SELECT dept, bonus FROM staff WHERE bonus > 200
----
dept string | bonus int
"eng" | 0
"eng" | NULL
"ops" | 100
NULL | NULL

-- case intersect_binds_tighter_than_union_and_except
SELECT k FROM bag_b UNION SELECT 7 EXCEPT SELECT k FROM bag_a INTERSECT SELECT id FROM staff WHERE id > 1
----
k int
1
5
7
NULL

-- case set_operations_over_many_rows
SELECT 'except all' AS op, count(*) AS n, sum(k) AS total
FROM (SELECT nullif(id % 1000, 7) AS k FROM range(30500) EXCEPT ALL SELECT nullif(id % 700, 7)
  FROM range(14000))
UNION ALL SELECT 'intersect all', count(*), sum(k)
FROM (SELECT nullif(id % 1000, 7) AS k FROM range(30500) INTERSECT ALL SELECT nullif(id % 700, 7)
  FROM range(21300))
----
op string | n bigint | total bigint
"except all" | 16500 | 10216673
"intersect all" | 21300 | 7384133

-- case cte_chain_with_column_list
WITH paid(who, pay) AS (SELECT id, salary + coalesce(bonus, 0) FROM staff), rich AS (SELECT *
  FROM paid WHERE pay > 6000), unused AS (SELECT n / d AS q FROM ratios)
SELECT who, pay
FROM rich
----
who int | pay int
1 | 9600
2 | 7200
3 | 7200
7 | 7300

-- case cte_used_twice_with_different_filters
WITH s AS (SELECT id, dept, salary FROM staff WHERE id > 1)
SELECT id, salary AS v
FROM s
WHERE dept = 'eng'
UNION ALL SELECT id, -salary
FROM s
WHERE salary < 6000
----
id int | v int
2 | 7200
3 | 7200
4 | -5400
6 | -4100
9 | -5400

-- case cte_inner_definition_wins
WITH c AS (SELECT 1 AS v), d AS (WITH c AS (SELECT v + 10 AS v FROM c) SELECT v
  FROM c)
SELECT 'd' AS src, v
FROM d
UNION ALL SELECT 'c', v
FROM c
UNION ALL SELECT 'sub', v
FROM (WITH c AS (SELECT 7 AS v) SELECT v FROM c)
----
src string | v int
"c" | 1
"d" | 11
"sub" | 7

-- case cte_recursive_reporting_lines
WITH RECURSIVE chain(id, depth, path) AS (SELECT id, 0, CAST(id AS STRING)
  FROM staff WHERE boss IS NULL UNION ALL SELECT s.id, c.depth + 1, c.path || '>' || CAST(s.id AS STRING)
  FROM staff s JOIN chain c ON s.boss = c.id)
SELECT *
FROM chain
----
id int | depth int | path string
1 | 0 | "1"
2 | 1 | "1>2"
3 | 1 | "1>3"
4 | 1 | "1>4"
5 | 2 | "1>4>5"
6 | 2 | "1>4>6"
7 | 2 | "1>2>7"
8 | 3 | "1>2>7>8"
9 | 3 | "1>2>7>9"

-- case cte_recursive_keeps_duplicates
WITH RECURSIVE edges(a, b) AS (VALUES (1, 2), (1, 3), (2, 4), (3, 4), (4, 5)), walk(node, hops) AS (SELECT 1,
  0 UNION ALL SELECT b, hops + 1 FROM walk JOIN edges ON a = node)
SELECT node, hops
FROM walk
----
node int | hops int
1 | 0
2 | 1
3 | 1
4 | 2
4 | 2
5 | 3
5 | 3

-- case values_default_names_and_expressions
VALUES (1 + 1, upper('a'), NULL, NULL), (NULL, 'b' || 'c', DATE '2024-01-01', NULL)
----
col1 int | col2 string | col3 date | col4 void
2 | "A" | NULL | NULL
NULL | "bc" | 2024-01-01 | NULL

-- case range_arguments
SELECT 'end' AS how, id
FROM range(3)
UNION ALL SELECT 'from', id
FROM range(-2, 1)
UNION ALL SELECT 'step', id
FROM range(0, 10, 4)
UNION ALL SELECT 'down', id
FROM range(5, -1, -3)
UNION ALL SELECT 'empty', id
FROM range(5, 2)
UNION ALL SELECT 'negative', id
FROM range(-4)
UNION ALL SELECT 'slices', n
FROM range(1, 8, 3, 5) AS r(n)
UNION ALL SELECT 'top', id
FROM range(9223372036854775800, 9223372036854775807, 5)
----
how string | id bigint
"down" | 2
"down" | 5
"end" | 0
"end" | 1
"end" | 2
"from" | -1
"from" | -2
"from" | 0
"slices" | 1
"slices" | 4
"slices" | 7
"step" | 0
"step" | 4
"step" | 8
"top" | 9223372036854775800
"top" | 9223372036854775805

-- case star_except_qualified
SELECT s.* EXCEPT (salary, bonus, hired, active), r.* EXCEPT (id)
FROM staff s JOIN ratios r ON s.id = r.id
WHERE r.d > 0
----
id int | name string | dept string | boss int | n int | d int
1 | "Amara" | "eng" | NULL | 10 | 4
5 | "Émile" | "ops" | 4 | -6 | 3
6 | "Farid" | NULL | 4 | 0 | 5
8 | "Zoe" | NULL | 7 | 3 | 3

-- case star_expands_struct
SELECT id, info.*, INFO.Pay AS again
FROM (SELECT id, CASE WHEN id <> 2 THEN named_struct('who', name, 'pay', salary) END AS info
  FROM staff WHERE id < 6)
----
id int | who string | pay int | again int
1 | "Amara" | 9100 | 9100
2 | NULL | NULL | NULL
3 | "chen" | 7200 | 7200
4 | "Dalia" | 5400 | 5400
5 | "Émile" | NULL | NULL

-- case lateral_alias_loses_to_column
SELECT id, salary * 2 AS salary, salary + 1 AS next_up FROM staff
----
id int | salary int | next_up int
1 | 18200 | 9101
2 | 14400 | 7201
3 | 14400 | 7201
4 | 10800 | 5401
5 | NULL | NULL
6 | 8200 | 4101
7 | 12200 | 6101
8 | NULL | NULL
9 | 10800 | 5401

-- case lateral_alias_over_aggregates
SELECT dept, sum(salary) AS total, count(*) AS heads, total / heads AS mean FROM staff GROUP BY dept
----
dept string | total bigint | heads bigint | mean double
"eng" | 23500 | 3 | 7833.333333
"ops" | 5400 | 2 | 2700
"sales" | 11500 | 2 | 5750
NULL | 4100 | 2 | 2050

-- case where_sees_column_not_alias
SELECT id, salary - 3000 AS salary FROM staff WHERE salary > 6000
----
id int | salary int
1 | 6100
2 | 4200
3 | 4200
7 | 3100

-- case names_ignore_case_and_keep_spelling
sElEcT ID, S.Name, `DEPT`, salary AS MixedCase FrOm Staff s wHeRe s.iD < 3
----
ID int | Name string | DEPT string | MixedCase int
1 | "Amara" | "eng" | 9100
2 | "Bruno" | "eng" | 7200

-- case names_in_backticks
SELECT `order id` AS a, `a.b` AS b, t.`select` AS c, `tick``mark` AS d, `größe` AS e,
  `1st` AS f
FROM (SELECT id AS `order id`, n AS `a.b`, d AS `select`, n + d AS `tick``mark`, -id AS `größe`, 1 AS `1st`
  FROM ratios) t
WHERE `Order ID` < 4
----
a int | b int | c int | d int | e int | f int
1 | 10 | 4 | 14 | -1 | 1
2 | 7 | 0 | 7 | -2 | 1
3 | NULL | 0 | NULL | -3 | 1

-- case comments_everywhere
-- leading; it's a comment
SELECT id, /* inline; 'quote */ n --1
  AS n, '-- kept;' AS a, '/* kept */' AS b, /* outer /* nested */ still outer */ d/**/AS/**/d
FROM ratios WHERE id < 3 -- trailing
----
id int | n int | a string | b string | d int
1 | 10 | "-- kept;" | "/* kept */" | 4
2 | 7 | "-- kept;" | "/* kept */" | 0

-- case literal_strings
SELECT 'it\'s' AS a, "double ' quoted" AS b, 'one' ' two' AS c, 'tab\there' AS d,
  r'raw\t' AS e, '\u00e9\U0001F600' AS f, 'back\\slash' AS g, '\q' AS h, '100\%' AS i,
  '\101' AS j, "name" AS k
FROM staff
WHERE id = 1
----
a string | b string | c string | d string | e string | f string | g string | h string | i string | j string | k string
"it's" | "double ' quoted" | "one two" | "tab\there" | "raw\\t" | "é😀" | "back\\slash" | "q" | "100\\%" | "A" | "name"

-- case literal_numbers
SELECT 1Y AS a, 1S AS b, 1 AS c, 1L AS d, 2147483648 AS e, -2147483648 AS f, 9223372036854775808 AS g,
  1.50 AS h, .5 AS i, 5. AS j, 1e2 AS k, 1.5D AS l, 1.5F AS m, 15BD AS n, 1.5E-2BD AS o,
  007 AS p, 0.001 AS q, -9223372036854775808 AS r
----
a tinyint | b smallint | c int | d bigint | e bigint | f int | g decimal(19,0) | h decimal(3,2) | i decimal(1,1) | j decimal(1,0) | k double | l double | m float | n decimal(2,0) | o decimal(3,3) | p int | q decimal(3,3) | r bigint
1 | 1 | 1 | 1 | 2147483648 | -2147483648 | 9223372036854775808 | 1.50 | 0.5 | 5 | 100 | 1.5 | 1.5 | 15 | 0.015 | 7 | 0.001 | -9223372036854775808

-- case literal_typed
SELECT DATE '2024-2-9' AS a, TIMESTAMP '2024-02-29 13:05:09.25' AS b, TIMESTAMP '2024-02-29T01:00:00+02:00' AS c,
  TIMESTAMP_NTZ '2024-02-29 13:05' AS d, X'0aFF' AS e, TRUE AS f, CAST(INTERVAL 3 DAYS AS STRING) AS g,
  CAST(INTERVAL '1-2' YEAR TO MONTH AS STRING) AS h
----
a date | b timestamp | c timestamp | d timestamp_ntz | e binary | f boolean | g string | h string
2024-02-09 | 2024-02-29 13:05:09.25 | 2024-02-28 23:00:00 | 2024-02-29 13:05:00 | X'0AFF' | true | "INTERVAL '3' DAY" | "INTERVAL '1-2' YEAR TO MONTH"

-- case view_follows_replaced_source
CREATE TEMP VIEW src AS SELECT id FROM staff WHERE id < 3;
CREATE TEMP VIEW doubled AS SELECT id * 2 AS twice FROM src;
DROP VIEW IF EXISTS never_made;
CREATE OR REPLACE TEMP VIEW SRC AS SELECT id FROM staff WHERE id > 6;
SELECT * FROM doubled
----
twice int
14
16
18

-- case view_is_not_captured_by_cte
CREATE TEMP VIEW operations AS SELECT id FROM staff WHERE dept = 'ops';
WITH staff AS (SELECT 99 AS id, 'ops' AS dept) SELECT id FROM operations UNION ALL SELECT id FROM staff
----
id int
4
5
99

-- case function_with_default_and_named_arguments
CREATE TEMPORARY FUNCTION safe_div(num DOUBLE, den DOUBLE, fallback DOUBLE DEFAULT 0) RETURNS DOUBLE RETURN CASE WHEN den = 0 THEN fallback ELSE num / den END;
SELECT id, safe_div(n, d) AS a, SAFE_DIV(n, d, -1) AS b, safe_div(den => n, num => d) AS c FROM ratios
----
id int | a double | b double | c double
1 | 2.5 | 2.5 | 0.4
2 | 0 | -1 | 0
3 | 0 | -1 | NULL
4 | NULL | NULL | NULL
5 | -2 | -2 | -0.5
6 | 0 | 0 | 0
7 | NULL | NULL | NULL
8 | 1 | 1 | 1

-- case function_parameters_do_not_capture_columns
CREATE TEMPORARY FUNCTION minus_twice(n INT, d INT) RETURNS INT RETURN n - d * 2;
CREATE TEMPORARY FUNCTION outer_call(d INT) RETURNS BIGINT RETURN minus_twice(100, d);
SELECT id, minus_twice(d, n) AS a, minus_twice(n + 1, d - 1) * 2 AS b, outer_call(n) AS c
FROM ratios
WHERE minus_twice(id, 1) > 0
----
id int | a int | b int | c bigint
3 | NULL | NULL | NULL
4 | NULL | NULL | 82
5 | 15 | -18 | 112
6 | 5 | -14 | 100
7 | NULL | NULL | NULL
8 | -3 | 0 | 94

-- case function_casts_its_result
CREATE TEMPORARY FUNCTION monthly(x INT) RETURNS DECIMAL(8,1) RETURN x / 12;
CREATE TEMPORARY FUNCTION label(s STRING) RETURNS STRING RETURN 'old';
CREATE OR REPLACE TEMPORARY FUNCTION label(s STRING) RETURN coalesce(upper(s), 'NONE');
SELECT id, monthly(salary) AS pay, label(dept) AS team FROM staff
----
id int | pay decimal(8,1) | team string
1 | 758.3 | "ENG"
2 | 600.0 | "ENG"
3 | 600.0 | "ENG"
4 | 450.0 | "OPS"
5 | NULL | "OPS"
6 | 341.7 | "NONE"
7 | 508.3 | "SALES"
8 | NULL | "NONE"
9 | 450.0 | "SALES"

-- case function_with_query_body
CREATE TEMPORARY FUNCTION team_size(team STRING) RETURNS BIGINT RETURN SELECT count(*) FROM staff WHERE dept = team;
SELECT id, team_size(dept) AS peers FROM staff
----
id int | peers bigint
1 | 3
2 | 3
3 | 3
4 | 2
5 | 2
6 | 0
7 | 2
8 | 0
9 | 2

-- case hints_for_partitioning_keep_the_answer, ordered
SELECT /*+ COALESCE(1) */ k, v
FROM (SELECT /*+ REPARTITION(5, k) */ * FROM bag_a UNION ALL SELECT /*+ REBALANCE(v) */ *
  FROM bag_b UNION ALL SELECT /*+ REPARTITION_BY_RANGE(3, id) */ id, dept
  FROM staff UNION ALL SELECT /*+ REPARTITION(20) */ * FROM bag_b)
ORDER BY k, v
----
k int | v string
NULL | NULL
NULL | NULL
NULL | NULL
NULL | NULL
NULL | "z"
1 | "eng"
1 | "x"
1 | "x"
1 | "x"
1 | "x"
1 | "x"
1 | "x"
1 | "x"
2 | "Y"
2 | "Y"
2 | "eng"
2 | "y"
2 | "y"
3 | NULL
3 | NULL
3 | NULL
3 | NULL
3 | NULL
3 | "eng"
4 | "ops"
4 | "w"
5 | "ops"
5 | "u"
5 | "u"
6 | NULL
7 | "sales"
8 | NULL
9 | "sales"

-- case hints_unknown_are_ignored
SELECT /*+ NO_SUCH_HINT(3), BROADCAST(missing) */ dept, count(*) AS n
FROM (SELECT /*+ REPARTITION(4, id) */ * FROM staff)
GROUP BY dept
----
dept string | n bigint
"eng" | 3
"ops" | 2
"sales" | 2
NULL | 2

-- case distribute_and_sort_by_keep_the_rows
SELECT *
FROM (SELECT k, v FROM bag_a DISTRIBUTE BY k SORT BY v DESC)
UNION ALL SELECT *
FROM (SELECT k, v FROM bag_b CLUSTER BY v)
----
k int | v string
1 | "x"
1 | "x"
1 | "x"
1 | "x"
1 | "x"
2 | "Y"
2 | "y"
2 | "y"
3 | NULL
3 | NULL
3 | NULL
4 | "w"
5 | "u"
NULL | "z"
NULL | NULL
NULL | NULL
NULL | NULL

-- case pivot_groups_by_remaining_columns
SELECT * FROM sales PIVOT (sum(amount) FOR qtr IN ('Q1', 'Q2' AS second, 'Q9'))
----
region string | yr int | Q1 bigint | second bigint | Q9 bigint
"north" | 2023 | 10 | NULL | NULL
"north" | 2024 | 15 | NULL | NULL
"south" | 2023 | NULL | 11 | NULL
"south" | 2024 | 20 | NULL | NULL
"west" | 2023 | NULL | NULL | NULL
NULL | 2024 | NULL | 3 | NULL

-- case pivot_several_aggregates
SELECT *
FROM (SELECT region, yr, amount FROM sales) PIVOT (sum(amount) AS total, avg(amount) AS mean FOR yr IN (2023 AS y23,
  2024 AS y24))
----
region string | y23_total bigint | y23_mean double | y24_total bigint | y24_mean double
"north" | 17 | 8.5 | 15 | 15
"south" | 11 | 5.5 | 119 | 59.5
"west" | 8 | 8 | NULL | NULL
NULL | NULL | NULL | 3 | 3

-- case pivot_count_of_missing_cell
SELECT *
FROM (SELECT region, qtr, amount FROM sales) PIVOT (count(amount) FOR qtr IN ('Q1' AS q1, 'Q2' AS q2, 'Q4' AS q4))
----
region string | q1 bigint | q2 bigint | q4 bigint
"north" | 2 | 0 | NULL
"south" | 1 | 2 | NULL
"west" | NULL | NULL | 1
NULL | NULL | 1 | NULL

-- case unpivot_include_nulls_widens_type
SELECT item, measure, val FROM wide UNPIVOT INCLUDE NULLS (val FOR measure IN (jan, feb_price))
----
item string | measure string | val decimal(12,2)
"rice" | "feb_price" | 0.75
"rice" | "jan" | NULL
"salt" | "feb_price" | NULL
"salt" | "jan" | NULL
"tea" | "feb_price" | 2.25
"tea" | "jan" | 1.00

-- case unpivot_several_values
SELECT * FROM wide UNPIVOT ((qty, price) FOR mon IN ((jan, jan_price) AS first_month, (feb, feb_price) AS second_month))
----
item string | mar int | mon string | qty int | price decimal(3,2)
"rice" | NULL | "second_month" | 20 | 0.75
"tea" | 3 | "first_month" | 1 | 1.50
"tea" | 3 | "second_month" | 2 | 2.25

-- case error_dropped_view
CREATE TEMP VIEW short_lived AS SELECT 1 AS x;
DROP VIEW short_lived;
SELECT * FROM short_lived
----
error TABLE_OR_VIEW_NOT_FOUND

-- case error_syntax
SELECT id FROM staff WHERE (salary > 1 AND bonus > 2 ORDER BY id
----
error PARSE_SYNTAX_ERROR

-- case error_union_column_count
SELECT k, v FROM bag_a UNION ALL SELECT k FROM bag_b
----
error NUM_COLUMNS_MISMATCH

-- case error_filter_is_not_boolean
SELECT id FROM staff WHERE bonus
----
error DATATYPE_MISMATCH
