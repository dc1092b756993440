-- include views/office.sql

-- case name_arithmetic
SELECT n + 1, n - d, n * 2.50, -n, +n, n % 3, n DIV 2, ~n, n & 1, n | 2, n ^ 3, (n + 1) * 2,
  n << 1
FROM ratios
WHERE id = 1
----
(n + 1) int | (n - d) int | (n * 2.50) decimal(14,2) | (- n) int | (+ n) int | (n % 3) int | (n div 2) bigint | ~n int | (n & 1) int | (n | 2) int | (n ^ 3) int | ((n + 1) * 2) int | (n << 1) int
11 | 6 | 25.00 | -10 | 10 | 1 | 5 | -11 | 0 | 10 | 9 | 22 | 20

-- case name_comparisons
SELECT n = d, n != d, n <> 1, n <=> d, NOT n > 1, n > 1 AND d > 1 AND id = 1, n > 1 OR d > 1,
  n IS NULL, n IS NOT NULL, n IN (1, 2), n NOT IN (1), n BETWEEN 1 AND 2, n IS DISTINCT FROM d,
  n > 1 IS TRUE
FROM ratios
WHERE id = 1
----
(n = d) boolean | (NOT (n = d)) boolean | (NOT (n = 1)) boolean | (n <=> d) boolean | (NOT (n > 1)) boolean | (((n > 1) AND (d > 1)) AND (id = 1)) boolean | ((n > 1) OR (d > 1)) boolean | (n IS NULL) boolean | (n IS NOT NULL) boolean | (n IN (1, 2)) boolean | (NOT (n IN (1))) boolean | between(n, 1, 2) boolean | (NOT (n <=> d)) boolean | ((n > 1) <=> true) boolean
false | true | true | false | false | true | true | false | true | false | true | false | true | true

-- case name_literals
SELECT 1, 1L, 1.50, 1e2, 'a b', NULL, true, DATE '2024-01-02', TIMESTAMP '2024-01-02 03:04:05',
  X'0a', -1, 2Y, 1.5F, INTERVAL 1 DAY
----
1 int | 1 bigint | 1.50 decimal(3,2) | 100.0 double | a b string | NULL void | true boolean | DATE '2024-01-02' date | TIMESTAMP '2024-01-02 03:04:05' timestamp | X'0A' binary | -1 int | 2 tinyint | 1.5 float | INTERVAL '1' DAY interval day
1 | 1 | 1.50 | 100 | "a b" | NULL | true | 2024-01-02 | 2024-01-02 03:04:05 | X'0A' | -1 | 2 | 1.5 | 24h0m0s

-- case name_casts
SELECT CAST(id AS STRING), CAST(id + 1 AS DECIMAL(5,1)), try_cast(name AS INT), salary::DOUBLE,
  int(bonus), CAST('1' AS INT), string(id + 1), CAST(NULL AS ARRAY<INT>), CAST(NULL AS STRUCT<a: INT, b: STRING>),
  CAST(NULL AS MAP<STRING, INT>)
FROM staff
WHERE id = 1
----
id string | CAST((id + 1) AS DECIMAL(5,1)) decimal(5,1) | name int | salary double | bonus int | CAST(1 AS INT) int | (id + 1) string | NULL array<int> | NULL struct<a:int,b:string> | NULL map<string,int>
"1" | 2.0 | NULL | 9100 | 500 | 1 | "2" | NULL | NULL | NULL

-- case name_conditionals
SELECT CASE WHEN id > 1 THEN 'a' ELSE 'b' END, CASE id WHEN 1 THEN 2 END, if(id = 1, 1, 2),
  coalesce(bonus, 0), nvl(bonus, 0), ifnull(bonus, 0), nullif(id, 2), nvl2(id, 1, 2),
  typeof(id)
FROM staff
WHERE id = 1
----
CASE WHEN (id > 1) THEN a ELSE b END string | CASE WHEN (id = 1) THEN 2 END int | (IF((id = 1), 1, 2)) int | coalesce(bonus, 0) int | nvl(bonus, 0) int | ifnull(bonus, 0) int | nullif(id, 2) int | nvl2(id, 1, 2) int | typeof(id) string
"b" | 2 | 1 | 500 | 500 | 500 | 1 | 1 | "int"

-- case name_strings
SELECT UPPER(name), name || 'x', name LIKE 'A%', name ILIKE 'a%', name RLIKE 'a',
  substring(name, 2), substr(name, 1, 2), trim(name), trim(BOTH 'A' FROM name), length(name),
  split(name, 'm'), regexp_replace(name, 'a', 'b'), lpad(name, 7), replace(name, 'a'),
  position('a' IN name), name NOT LIKE 'b', concat_ws('-', name, dept)
FROM staff
WHERE id = 1
----
upper(name) string | concat(name, x) string | name LIKE A% boolean | ilike(name, a%) boolean | RLIKE(name, a) boolean | substring(name, 2, 2147483647) string | substr(name, 1, 2) string | trim(name) string | TRIM(BOTH A FROM name) string | length(name) int | split(name, m, -1) array<string> | regexp_replace(name, a, b, 1) string | lpad(name, 7,  ) string | replace(name, a, ) string | locate(a, name, 1) int | (NOT name LIKE b) boolean | concat_ws(-, name, dept) string
"AMARA" | "Amarax" | true | true | true | "mara" | "Am" | "Amara" | "mara" | 5 | ["A", "ara"] | "Ambrb" | "  Amara" | "Amr" | 3 | true | "Amara-eng"

-- case name_math
SELECT round(salary), round(salary, 1), abs(id), sqrt(id), ceil(id), floor(id), pow(id, 2),
  power(id, 2), ln(id), log(id), log(2, id), exp(id), mod(id, 2), pmod(id, 2), sign(id),
  ceiling(id), greatest(id, 2), pi(), rint(id), cot(id)
FROM staff
WHERE id = 1
----
round(salary, 0) int | round(salary, 1) int | abs(id) int | SQRT(id) double | CEIL(id) bigint | FLOOR(id) bigint | pow(id, 2) double | POWER(id, 2) double | ln(id) double | LOG(E(), id) double | LOG(2, id) double | EXP(id) double | mod(id, 2) int | pmod(id, 2) int | sign(id) double | ceiling(id) bigint | greatest(id, 2) int | PI() double | rint(id) double | COT(id) double
9100 | 9100 | 1 | 1 | 1 | 1 | 1 | 1 | 0 | 0 | 0 | 2.718281828 | 1 | 1 | 1 | 1 | 2 | 3.141592654 | 1 | 0.6420926159

-- case name_aggregates
SELECT count(*), count(1), count(id), count(DISTINCT dept), SUM(salary), avg(s.salary),
  mean(salary), min(name), sum(id) FILTER (WHERE active), sum(id) / count(*), count_if(active),
  max_by(id, id), median(id), percentile(id, 0.5), stddev(id), approx_count_distinct(id),
  bool_and(active), size(array_agg(id)), size(collect_set(id)), percentile_cont(0.5) WITHIN GROUP (ORDER BY id)
FROM staff s
----
count(1) bigint | count(1) bigint | count(id) bigint | count(DISTINCT dept) bigint | sum(salary) bigint | avg(salary) double | mean(salary) double | min(name) string | sum(id) FILTER (WHERE active) bigint | (sum(id) / count(1)) double | count_if(active) bigint | max_by(id, id) int | median(id) double | percentile(id, 0.5, 1) double | stddev(id) double | approx_count_distinct(id) bigint | bool_and(active) boolean | size(collect_list(id)) int | size(collect_set(id)) int | percentile_cont(0.5) WITHIN GROUP (ORDER BY id) double
9 | 9 | 9 | 3 | 44500 | 6357.142857 | 6357.142857 | "Amara" | 24 | 5 | 5 | 9 | 5 | 5 | 2.738612788 | 9 | false | 9 | 9 | 5

-- case name_first
SELECT first(id), first(id, true), last(id) IGNORE NULLS, any_value(id), first_value(id),
  mode(id), listagg(name)
FROM staff
WHERE id = 1
----
first(id) int | first(id) int | last(id) int | any_value(id) int | first_value(id) int | mode(id) int | listagg(name, NULL) string
1 | 1 | 1 | 1 | 1 | 1 | "Amara"

-- case name_windows
SELECT row_number() OVER (ORDER BY id), rank() OVER (PARTITION BY dept ORDER BY id DESC),
  sum(id) OVER (), sum(id) OVER (ORDER BY id), lag(id) OVER (ORDER BY id), lead(id, 2) OVER (ORDER BY id),
  sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING), ntile(2) OVER (ORDER BY id),
  dense_rank() OVER (ORDER BY id), cume_dist() OVER (ORDER BY id), count(*) OVER w
FROM staff
WHERE id = 1
WINDOW w AS (PARTITION BY dept)
----
row_number() OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) int | RANK() OVER (PARTITION BY dept ORDER BY id DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) int | sum(id) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) bigint | sum(id) OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) bigint | lag(id, 1, NULL) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING) int | lead(id, 2, NULL) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN 2 FOLLOWING AND 2 FOLLOWING) int | sum(id) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING) bigint | ntile(2) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) int | DENSE_RANK() OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) int | cume_dist() OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) double | count(1) OVER (PARTITION BY dept ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) bigint
1 | 1 | 1 | 1 | NULL | NULL | 1 | 1 | 1 | 1 | 1

-- case name_subqueries
SELECT (SELECT max(id) FROM staff), EXISTS (SELECT 1 FROM staff), id IN (SELECT id
  FROM staff), (SELECT max(salary) FROM staff s WHERE s.id = r.id)
FROM ratios r
WHERE id = 1
----
scalarsubquery() int | exists() boolean | (id IN (listquery())) boolean | scalarsubquery(id) int
9 | true | true | 9100

-- case name_grouping
SELECT dept, grouping(dept), grouping_id(), count(*) FROM staff GROUP BY ROLLUP (dept)
----
dept string | grouping(dept) tinyint | grouping_id() bigint | count(1) bigint
"eng" | 0 | 0 | 3
"ops" | 0 | 0 | 2
"sales" | 0 | 0 | 2
NULL | 0 | 0 | 2
NULL | 1 | 1 | 9

-- case name_session
SELECT current_catalog(), current_database(), current_schema()
----
current_catalog() string | current_schema() string | current_schema() string
"spark_catalog" | "default" | "default"

-- case name_pivot
SELECT *
FROM (SELECT region, yr, qtr, amount FROM sales) PIVOT (sum(amount), count(*) FOR (yr, qtr) IN ((2023, 'Q1'),
  (2024, 'Q2') AS late))
----
region string | {2023, Q1}_sum(amount) bigint | {2023, Q1}_count(1) bigint | late_sum(amount) bigint | late_count(1) bigint
"north" | 10 | 1 | NULL | 1
"south" | NULL | NULL | NULL | NULL
"west" | NULL | NULL | NULL | NULL
NULL | NULL | NULL | 3 | 1

-- case pivot_null_value
SELECT * FROM (SELECT region, qtr, amount FROM sales) PIVOT (max(amount) FOR qtr IN (NULL, 'Q1'))
----
region string | null int | Q1 int
"north" | NULL | 15
"south" | 99 | 20
"west" | NULL | NULL
NULL | NULL | NULL

-- case pivot_of_strings_counts_zero
SELECT * FROM (SELECT region, yr, qtr FROM sales) PIVOT (count(qtr) AS n, max(qtr) AS last FOR yr IN (2023, 2025))
----
region string | 2023_n bigint | 2023_last string | 2025_n bigint | 2025_last string
"north" | 2 | "Q3" | 0 | NULL
"south" | 2 | "Q2" | 0 | NULL
"west" | 1 | "Q4" | 0 | NULL
NULL | 0 | NULL | 0 | NULL

-- case pivot_of_expression
SELECT * FROM (SELECT region, yr, amount FROM sales) PIVOT (coalesce(sum(amount), 0) + 1 FOR yr IN (2023, '2024'))
----
region string | 2023 bigint | 2024 bigint
"north" | 18 | 16
"south" | 12 | 120
"west" | 9 | NULL
NULL | NULL | 4

-- case pivot_without_aggregate
SELECT * FROM sales PIVOT (amount FOR yr IN (2023))
----
error INVALID_PIVOT_AGGREGATE

-- case unpivot_mixed_types
SELECT * FROM wide UNPIVOT (v FOR k IN (jan, item))
----
error UNPIVOT_VALUE_DATA_TYPE_MISMATCH

-- case unpivot_alias
SELECT u.k, u.v FROM wide UNPIVOT (v FOR k IN (jan AS one, wide.feb)) AS u
----
k string | v int
"feb" | 2
"feb" | 20
"one" | 1

-- case unpivot_default_labels
SELECT * FROM wide UNPIVOT ((a, b) FOR k IN ((jan, jan_price), (feb, feb_price)))
----
item string | mar int | k string | a int | b decimal(3,2)
"rice" | NULL | "feb_feb_price" | 20 | 0.75
"tea" | 3 | "feb_feb_price" | 2 | 2.25
"tea" | 3 | "jan_jan_price" | 1 | 1.50

-- case doubled_quote
SELECT 'it''s' AS a, "say ""hi""" AS b, '' AS c, '''' AS d
----
a string | b string | c string | d string
"it's" | "say \"hi\"" | "" | "'"

-- case keywords_as_names
SELECT 1 AS select, 2 AS from, 3 order, 4 year, t.table, t.end, t.left, interval,
  date
FROM VALUES (1, 2, 3, 4, 5) t(table, end, left, interval, date)
----
select int | from int | order int | year int | table int | end int | left int | interval int | date int
1 | 2 | 3 | 4 | 1 | 2 | 3 | 4 | 5

-- case select_all_keyword
SELECT ALL id FROM staff WHERE id < 3
----
id int
1
2

-- case from_first
FROM staff SELECT id, name WHERE id < 3
----
id int | name string
1 | "Amara"
2 | "Bruno"

-- case table_statement
TABLE bag_b
----
k int | v string
1 | "x"
1 | "x"
2 | "Y"
3 | NULL
3 | NULL
5 | "u"
NULL | NULL

-- case parenthesized_queries, ordered
((SELECT 1 AS a) UNION ALL (SELECT 2)) ORDER BY a DESC LIMIT 1
----
a int
2

-- case parenthesized_scalar
SELECT ((SELECT 1) + 1) AS a, ((SELECT 2)) AS b, 3 IN ((SELECT 3)) AS c, 4 IN ((SELECT 3), 4) AS d
----
a int | b int | c boolean | d boolean
2 | 2 | true | true

-- case parenthesized_relation
SELECT a.id FROM ((SELECT * FROM staff) a JOIN (ratios) ON a.id = ratios.id) WHERE n > 8
----
id int
1
4

-- case precedence
SELECT 1 + 2 * 3 AS a, -2 * -3 AS b, 1 | 2 ^ 3 & 4 AS c, 2 + 3 << 1 AS d, NOT false AND false AS e,
  1 = 1 = true AS f, 7 DIV 2 * 2 AS g, 'a' || 1 AS h, - - 1 AS i, 1 - -1 AS j, 5-3 AS k,
  !true AS l
----
a int | b int | c int | d int | e boolean | f boolean | g bigint | h string | i int | j int | k int | l boolean
7 | 6 | 3 | 10 | false | true | 6 | "a1" | 1 | 2 | 2 | false

-- case like_any
SELECT id, s LIKE ANY ('a%', '%csv') AS a, s LIKE ALL ('a%', '%b') AS b, s NOT LIKE ANY ('a%', '%b') AS c,
  s NOT LIKE ALL ('a%', NULL) AS d, s ILIKE SOME ('REP%') AS e
FROM words
----
id int | a boolean | b boolean | c boolean | d boolean | e boolean
1 | true | false | true | NULL | true
10 | false | false | true | NULL | false
11 | false | false | true | NULL | false
12 | false | false | true | NULL | false
13 | true | false | true | false | false
14 | false | false | true | NULL | false
15 | true | true | false | false | false
16 | true | false | true | false | false
2 | true | false | true | NULL | true
3 | false | false | true | NULL | true
4 | false | false | true | NULL | false
5 | false | false | true | NULL | false
6 | true | true | false | false | false
7 | true | true | false | false | false
8 | false | false | true | NULL | false
9 | NULL | NULL | NULL | NULL | NULL

-- case is_predicates
SELECT id, p IS TRUE AS a, p IS NOT FALSE AS b, p IS UNKNOWN AS c, p IS NOT DISTINCT FROM q AS d FROM truth
----
id int | a boolean | b boolean | c boolean | d boolean
1 | true | true | false | true
2 | true | true | false | false
3 | true | true | false | false
4 | false | false | false | false
5 | false | false | false | true
6 | false | false | false | false
7 | false | true | true | false
8 | false | true | true | false
9 | false | true | true | true

-- case in_columns
SELECT id, 3 IN (n, d, id) AS a, n IN (d, 10, NULL) AS b FROM ratios
----
id int | a boolean | b boolean
1 | false | true
2 | false | NULL
3 | true | NULL
4 | NULL | NULL
5 | true | NULL
6 | false | NULL
7 | NULL | NULL
8 | true | true

-- case in_mixed_types
SELECT id FROM staff WHERE id IN ('1', 2L, 3.0)
----
id int
1
2
3

-- case in_dates
SELECT id FROM staff WHERE hired IN ('2016-03-14', DATE '2018-07-01')
----
id int
1
4
9

-- case in_incompatible
SELECT id FROM staff WHERE hired IN (1, 2)
----
error DATATYPE_MISMATCH

-- case where_string
SELECT id FROM staff WHERE 'true'
----
error DATATYPE_MISMATCH

-- case where_null
SELECT id FROM staff WHERE NULL
----
error DATATYPE_MISMATCH

-- case case_string_condition
SELECT CASE WHEN 'true' THEN 1 END AS a
----
error DATATYPE_MISMATCH

-- case and_of_string
SELECT 'true' AND true AS a
----
a boolean
true

-- case case_mixed_branches
SELECT CASE WHEN id = 1 THEN 1 ELSE '2' END AS a, coalesce(NULL, 1, 2.5) AS b, if(true, hired, TIMESTAMP '2024-01-01') AS c
FROM staff
WHERE id < 3
----
a bigint | b decimal(11,1) | c timestamp
1 | 1.0 | 2016-03-14 00:00:00
2 | 1.0 | 2019-11-02 00:00:00

-- case case_incompatible
SELECT CASE WHEN id = 1 THEN hired ELSE 1 END FROM staff
----
error DATATYPE_MISMATCH

-- case union_struct_names
SELECT struct(1 AS a) AS s UNION ALL SELECT struct(2 AS b)
----
s struct<a:int>
(1)
(2)

-- case union_string_number
SELECT 1 AS a UNION ALL SELECT '2'
----
a bigint
1
2

-- case union_incompatible
SELECT 1 AS a UNION ALL SELECT DATE '2024-01-01'
----
error INCOMPATIBLE_COLUMN_TYPE

-- case union_widens_pairwise
SELECT 1 AS a UNION ALL SELECT 2.5 UNION ALL SELECT 3L
----
a decimal(21,1)
1.0
2.5
3.0

-- case union_order_by_qualified, ordered
SELECT id FROM staff UNION SELECT n FROM ratios ORDER BY id DESC LIMIT 3
----
id int
10
9
8

-- case union_order_by_missing, ordered
SELECT id FROM staff UNION SELECT n FROM ratios ORDER BY name
----
error UNRESOLVED_COLUMN

-- case distinct_map
SELECT DISTINCT m FROM nest
----
error UNSUPPORTED_FEATURE

-- case group_by_map
SELECT size(m) AS size, count(*) AS n FROM VALUES (map(1, 1, 2, 2)), (map(2, 2, 1, 1)), (map(1, 1)) t(m) GROUP BY m
----
size int | n bigint
1 | 1
2 | 2

-- case order_by_map, ordered
SELECT id FROM nest ORDER BY m
----
error DATATYPE_MISMATCH

-- case values_mixed
VALUES (1), ('a')
----
error INVALID_INLINE_TABLE

-- case values_ragged
VALUES (1, 2), (3)
----
error INVALID_INLINE_TABLE

-- case values_bare
SELECT * FROM VALUES 1, 2, 3 t(n)
----
n int
1
2
3

-- case values_alias_count
SELECT * FROM VALUES (1, 2) t(a)
----
error INVALID_INLINE_TABLE

-- case subquery_alias_count
SELECT * FROM (SELECT 1, 2) t(a)
----
error ASSIGNMENT_ARITY_MISMATCH

-- case values_of_structs
SELECT * FROM VALUES struct(1, 'a'), struct(2, 'b')
----
col1 int | col2 string
1 | "a"
2 | "b"

-- case values_of_named_structs
SELECT * FROM VALUES (named_struct('a', 1)), (named_struct('a', 2))
----
col1 struct<a:int>
(1)
(2)

-- case star_unknown_table
SELECT x.* FROM staff
----
error CANNOT_RESOLVE_STAR_EXPAND

-- case star_except_unknown
SELECT * EXCEPT (nope) FROM staff
----
error UNRESOLVED_COLUMN

-- case star_in_functions
SELECT struct(*) AS s, array(*) AS a, concat_ws('-', *) AS c, coalesce(*) AS f FROM ratios WHERE id < 4
----
s struct<id:int,n:int,d:int> | a array<int> | c string | f int
(1, 10, 4) | [1, 10, 4] | "1-10-4" | 1
(2, 7, 0) | [2, 7, 0] | "2-7-0" | 2
(3, NULL, 0) | [3, NULL, 0] | "3-0" | 3

-- case count_of_table_star
SELECT count(DISTINCT *) AS n FROM bag_a
----
n bigint
3

-- case duplicate_outputs_in_subquery
SELECT id FROM (SELECT id, id FROM staff)
----
id int
1
2
3
4
5
6
7
8
9

-- case duplicate_aliases_in_subquery
SELECT a FROM (SELECT id AS a, boss AS a FROM staff)
----
error AMBIGUOUS_REFERENCE

-- case order_by_duplicate_column, ordered
SELECT id, id FROM staff ORDER BY id DESC
----
id int | id int
9 | 9
8 | 8
7 | 7
6 | 6
5 | 5
4 | 4
3 | 3
2 | 2
1 | 1

-- case order_by_position_out_of_range, ordered
SELECT id FROM staff ORDER BY 2
----
error ORDER_BY_POS_OUT_OF_RANGE

-- case order_by_hidden_after_distinct, ordered
SELECT DISTINCT dept FROM staff ORDER BY id
----
error UNRESOLVED_COLUMN

-- case order_by_qualified_after_distinct, ordered
SELECT DISTINCT s.dept FROM staff s ORDER BY s.dept
----
dept string
NULL
"eng"
"ops"
"sales"

-- case order_by_ungrouped, ordered
SELECT dept FROM staff GROUP BY dept ORDER BY id
----
error UNRESOLVED_COLUMN

-- case order_by_hidden_key, ordered
SELECT count(*) AS n FROM staff GROUP BY dept ORDER BY dept DESC
----
n bigint
2
2
3
2

-- case order_by_aggregate_without_group, ordered
SELECT id FROM staff ORDER BY sum(id)
----
error MISSING_GROUP_BY

-- case order_by_under_hint, ordered
SELECT /*+ REPARTITION(3) */ id FROM staff ORDER BY salary, id
----
id int
5
8
6
4
9
7
2
3
1

-- case order_by_struct_field_of_alias, ordered
SELECT struct(id AS k) AS s FROM staff ORDER BY s.k DESC
----
s struct<k:int>
(9)
(8)
(7)
(6)
(5)
(4)
(3)
(2)
(1)

-- case limit_negative
SELECT id FROM staff LIMIT -1
----
error INVALID_LIMIT_LIKE_EXPRESSION

-- case limit_expression
SELECT id FROM staff ORDER BY id LIMIT 1 + 1 OFFSET CAST('2' AS INT)
----
id int
3
4

-- case limit_column
SELECT id FROM staff LIMIT id
----
error INVALID_LIMIT_LIKE_EXPRESSION

-- case group_by_position_out_of_range
SELECT dept FROM staff GROUP BY 2
----
error GROUP_BY_POS_OUT_OF_RANGE

-- case group_by_position_of_aggregate
SELECT count(*) FROM staff GROUP BY 1
----
error GROUP_BY_POS_AGGREGATE

-- case group_by_aggregate
SELECT 1 FROM staff GROUP BY count(*)
----
error GROUP_BY_AGGREGATE

-- case group_by_alias_of_aggregate
SELECT count(*) AS n FROM staff GROUP BY n
----
error GROUP_BY_AGGREGATE

-- case group_by_constant_on_no_rows
SELECT 'a' AS k, count(*) AS n FROM staff WHERE id < 0 GROUP BY k
----
k string | n bigint

-- case group_by_all_constant_on_no_rows
SELECT 'a' AS k, count(*) AS n FROM staff WHERE id < 0 GROUP BY ALL
----
k string | n bigint

-- case group_by_all_without_aggregates
SELECT dept, active FROM staff GROUP BY ALL
----
dept string | active boolean
"eng" | false
"eng" | true
"ops" | NULL
"ops" | true
"sales" | true
NULL | NULL
NULL | false

-- case group_by_all_unresolved
SELECT id + count(*) FROM staff GROUP BY ALL
----
error UNRESOLVED_ALL_IN_GROUP_BY

-- case group_by_commuted
SELECT 1 + boss AS k, count(*) AS n FROM staff GROUP BY boss + 1
----
k int | n bigint
2 | 3
3 | 1
5 | 2
8 | 2
NULL | 1

-- case group_by_lambda
SELECT transform(xs, x -> x + 1) AS k, count(*) AS n FROM nest GROUP BY transform(xs, y -> y + 1)
----
k array<int> | n bigint
NULL | 1
[2, 3] | 1
[] | 1

-- case group_by_field
SELECT s.y.p, count(*) AS n FROM nest GROUP BY s.y
----
p string | n bigint
"u" | 1
"v" | 1
NULL | 1

-- case group_by_with_rollup
SELECT dept, active, count(*) AS n, grouping__id AS g FROM staff GROUP BY dept, active WITH ROLLUP
----
dept string | active boolean | n bigint | g bigint
"eng" | NULL | 3 | 1
"eng" | false | 1 | 0
"eng" | true | 2 | 0
"ops" | NULL | 1 | 0
"ops" | NULL | 2 | 1
"ops" | true | 1 | 0
"sales" | NULL | 2 | 1
"sales" | true | 2 | 0
NULL | NULL | 1 | 0
NULL | NULL | 2 | 1
NULL | NULL | 9 | 3
NULL | false | 1 | 0

-- case group_by_with_cube
SELECT dept, active, count(*) AS n FROM staff GROUP BY 1, 2 WITH CUBE
----
dept string | active boolean | n bigint
"eng" | NULL | 3
"eng" | false | 1
"eng" | true | 2
"ops" | NULL | 1
"ops" | NULL | 2
"ops" | true | 1
"sales" | NULL | 2
"sales" | true | 2
NULL | NULL | 1
NULL | NULL | 2
NULL | NULL | 2
NULL | NULL | 9
NULL | false | 1
NULL | false | 2
NULL | true | 5

-- case group_by_then_sets
SELECT dept, active, count(*) AS n, grouping_id(dept, active) AS g
FROM staff
GROUP BY dept, active GROUPING SETS ((active), (dept), dept)
----
dept string | active boolean | n bigint | g bigint
"eng" | NULL | 3 | 1
"eng" | NULL | 3 | 1
"ops" | NULL | 2 | 1
"ops" | NULL | 2 | 1
"sales" | NULL | 2 | 1
"sales" | NULL | 2 | 1
NULL | NULL | 2 | 1
NULL | NULL | 2 | 1
NULL | NULL | 2 | 2
NULL | false | 2 | 2
NULL | true | 5 | 2

-- case grouping_sets_nested
SELECT dept, active, count(*) AS n FROM staff GROUP BY GROUPING SETS (ROLLUP (dept, active), (), CUBE (active))
----
dept string | active boolean | n bigint
"eng" | NULL | 3
"eng" | false | 1
"eng" | true | 2
"ops" | NULL | 1
"ops" | NULL | 2
"ops" | true | 1
"sales" | NULL | 2
"sales" | true | 2
NULL | NULL | 1
NULL | NULL | 2
NULL | NULL | 2
NULL | NULL | 9
NULL | NULL | 9
NULL | NULL | 9
NULL | false | 1
NULL | false | 2
NULL | true | 5

-- case rollup_aggregates_its_key
SELECT boss, sum(boss) AS total, boss + 1 AS next FROM staff GROUP BY ROLLUP (boss) ORDER BY grouping(boss), boss
----
boss int | total bigint | next int
1 | 3 | 2
2 | 2 | 3
4 | 8 | 5
7 | 14 | 8
NULL | 27 | NULL
NULL | NULL | NULL

-- case rollup_with_constant
SELECT 'all' AS k, dept, count(*) AS n FROM staff GROUP BY ROLLUP (dept)
----
k string | dept string | n bigint
"all" | "eng" | 3
"all" | "ops" | 2
"all" | "sales" | 2
"all" | NULL | 2
"all" | NULL | 9

-- case rollup_with_subquery
SELECT dept, count(*) AS n, (SELECT max(id) FROM staff) AS top FROM staff GROUP BY ROLLUP (dept)
----
dept string | n bigint | top int
"eng" | 3 | 9
"ops" | 2 | 9
"sales" | 2 | 9
NULL | 2 | 9
NULL | 9 | 9

-- case grouping_without_sets
SELECT grouping(dept) FROM staff GROUP BY dept
----
error UNSUPPORTED_GROUPING_EXPRESSION

-- case grouping_of_other_column
SELECT grouping(id) FROM staff GROUP BY CUBE (dept)
----
error GROUPING_COLUMN_MISMATCH

-- case aggregate_without_group
SELECT id, count(*) FROM staff
----
error MISSING_GROUP_BY

-- case aggregate_in_where
SELECT id FROM staff WHERE count(*) > 1
----
error INVALID_WHERE_CONDITION

-- case aggregate_in_join
SELECT 1 FROM staff s JOIN ratios r ON max(s.id) = r.id
----
error UNSUPPORTED_EXPR_FOR_OPERATOR

-- case having_without_group
SELECT 1 AS one FROM staff HAVING count(*) > 3
----
one int
1

-- case having_without_aggregate
SELECT id FROM staff HAVING id > 3
----
error MISSING_GROUP_BY

-- case having_ungrouped
SELECT dept FROM staff GROUP BY dept HAVING id > 3
----
error UNRESOLVED_COLUMN

-- case having_key_expression
SELECT boss % 2 AS boss, count(*) AS n FROM staff GROUP BY staff.boss % 2 HAVING boss % 2 = 1
----
boss int | n bigint
1 | 5

-- case having_alias_shadows_key
SELECT sum(salary) AS boss FROM staff GROUP BY boss HAVING boss > 3
----
boss bigint
4100
5400

-- case having_window
SELECT dept FROM staff GROUP BY dept HAVING rank() OVER (ORDER BY dept) = 1
----
error UNSUPPORTED_EXPR_FOR_OPERATOR

-- case having_correlated
SELECT dept FROM staff s GROUP BY dept HAVING EXISTS (SELECT 1 FROM staff r WHERE r.dept = s.dept AND r.bonus > 400)
----
dept string
"eng"
"sales"

-- case having_outer_aggregate
SELECT dept FROM staff s GROUP BY dept HAVING EXISTS (SELECT 1 FROM ratios r WHERE r.n > max(s.id) + 4)
----
dept string
"eng"
"ops"

-- case distinct_on_scalar_function
SELECT upper(DISTINCT name) FROM staff
----
error INVALID_SQL_SYNTAX

-- case filter_on_scalar_function
SELECT upper(name) FILTER (WHERE true) FROM staff
----
error INVALID_SQL_SYNTAX

-- case count_without_arguments
SELECT count() FROM staff
----
error WRONG_NUM_ARGS

-- case count_of_null
SELECT count(NULL) AS a, count(id, bonus) AS b, count('x') AS c FROM staff
----
a bigint | b bigint | c bigint
0 | 6 | 9

-- case lateral_alias_chain
SELECT id + 1 AS a, a * 2 AS b, a + b AS c, struct(c AS z) AS s, s.z AS d FROM staff
----
a int | b int | c int | s struct<z:int> | d int
10 | 20 | 30 | (30) | 30
2 | 4 | 6 | (6) | 6
3 | 6 | 9 | (9) | 9
4 | 8 | 12 | (12) | 12
5 | 10 | 15 | (15) | 15
6 | 12 | 18 | (18) | 18
7 | 14 | 21 | (21) | 21
8 | 16 | 24 | (24) | 24
9 | 18 | 27 | (27) | 27

-- case lateral_alias_ambiguous
SELECT 1 AS a, 2 AS a, a + 1
----
error AMBIGUOUS_LATERAL_COLUMN_ALIAS

-- case lateral_alias_random
SELECT count_if(r = again) AS n FROM (SELECT rand() AS r, r AS again FROM range(100))
----
n bigint
100

-- case lateral_alias_in_where
SELECT id + 1 AS a FROM staff WHERE a > 1
----
error UNRESOLVED_COLUMN

-- case lateral_alias_of_key
SELECT upper(dept) AS d, d || '!' AS e, count(*) AS n, n + 1 AS m FROM staff GROUP BY d
----
d string | e string | n bigint | m bigint
"ENG" | "ENG!" | 3 | 4
"OPS" | "OPS!" | 2 | 3
"SALES" | "SALES!" | 2 | 3
NULL | NULL | 2 | 3

-- case random_between_once
SELECT count(*) BETWEEN 700 AND 1300 AS plausible FROM range(10000) WHERE rand() BETWEEN 0.45 AND 0.55
----
plausible boolean
true

-- case randoms_differ
SELECT count_if(a = b) AS n FROM (SELECT rand() AS a, rand() AS b FROM range(100))
----
n bigint
0

-- case window_in_where
SELECT id FROM staff WHERE rank() OVER (ORDER BY id) = 1
----
error UNSUPPORTED_EXPR_FOR_OPERATOR

-- case window_without_order
SELECT row_number() OVER () FROM staff
----
error MISSING_ORDER_BY_FOR_WINDOW_FUNCTION

-- case window_of_scalar
SELECT upper(name) OVER () FROM staff
----
error UNSUPPORTED_EXPR_FOR_WINDOW

-- case window_unknown_name
SELECT sum(id) OVER w FROM staff
----
error MISSING_WINDOW_SPECIFICATION

-- case window_rank_with_frame
SELECT rank() OVER (ORDER BY id ROWS 1 PRECEDING) FROM staff
----
error INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC

-- case window_lag_with_frame
SELECT lag(id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM staff
----
error INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC

-- case window_inside_aggregate
SELECT sum(rank() OVER (ORDER BY id)) FROM staff
----
error UNSUPPORTED_EXPR_FOR_OPERATOR

-- case window_inside_window
SELECT id, sum(rank() OVER (ORDER BY id)) OVER () AS total FROM staff
----
id int | total bigint
1 | 45
2 | 45
3 | 45
4 | 45
5 | 45
6 | 45
7 | 45
8 | 45
9 | 45

-- case window_range_decimal
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN 0.5 PRECEDING AND 1 FOLLOWING) AS n
FROM VALUES (1.0), (1.5), (2.1), (3.1) t(x)
----
x decimal(2,1) | n bigint
1.0 | 2
1.5 | 3
2.1 | 2
3.1 | 1

-- case window_range_days
SELECT id, count(*) OVER (ORDER BY hired RANGE BETWEEN 400 PRECEDING AND CURRENT ROW) AS a,
  count(*) OVER (ORDER BY hired DESC RANGE INTERVAL 400 DAYS PRECEDING) AS b
FROM staff
----
id int | a bigint | b bigint
1 | 1 | 1
2 | 1 | 2
3 | 2 | 1
4 | 2 | 2
5 | 1 | 1
6 | 2 | 1
7 | 1 | 2
8 | 1 | 1
9 | 2 | 2

-- case window_range_string
SELECT count(*) OVER (ORDER BY name RANGE 1 PRECEDING) FROM staff
----
error DATATYPE_MISMATCH

-- case window_backwards
SELECT count(*) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 1 PRECEDING) FROM staff
----
error DATATYPE_MISMATCH

-- case window_backwards_from_current
SELECT count(*) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND 1 PRECEDING) FROM staff
----
count(1) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN CURRENT ROW AND 1 PRECEDING) bigint
0
0
0
0
0
0
0
0
0

-- case window_range_backwards
SELECT count(*) OVER (ORDER BY id RANGE BETWEEN 1 PRECEDING AND 2 PRECEDING) FROM staff
----
error DATATYPE_MISMATCH

-- case window_lag_wider_default
SELECT id, lag(id, 1, 0.5) OVER (ORDER BY id) AS a, lag(NULL) OVER (ORDER BY id) AS b FROM staff
----
id int | a int | b void
1 | 0 | NULL
2 | 1 | NULL
3 | 2 | NULL
4 | 3 | NULL
5 | 4 | NULL
6 | 5 | NULL
7 | 6 | NULL
8 | 7 | NULL
9 | 8 | NULL

-- case window_lag_column_default
SELECT id, lag(boss, 1, id) OVER (ORDER BY id) AS a FROM staff
----
id int | a int
1 | 1
2 | NULL
3 | 1
4 | 1
5 | 1
6 | 4
7 | 4
8 | 2
9 | 7

-- case window_constant_order
SELECT max(n) AS n FROM (SELECT row_number() OVER (ORDER BY 1) AS n FROM staff)
----
n int
9

-- case window_named_twice
SELECT id, sum(id) OVER v AS a FROM staff WINDOW w AS (ORDER BY id), v AS w
----
id int | a bigint
1 | 1
2 | 3
3 | 6
4 | 10
5 | 15
6 | 21
7 | 28
8 | 36
9 | 45

-- case window_over_generated
SELECT explode(xs) AS x, count(*) OVER () AS n FROM nest
----
x int | n bigint
1 | 2
2 | 2

-- case time_window_sliding
SELECT window.start, window.end, count(*) AS n FROM nest GROUP BY window(at, '20 minutes', '10 minutes')
----
start timestamp | end timestamp | n bigint
2024-01-01 09:50:00 | 2024-01-01 10:10:00 | 1
2024-01-01 10:00:00 | 2024-01-01 10:20:00 | 1
2024-01-01 10:10:00 | 2024-01-01 10:30:00 | 1
2024-01-01 10:20:00 | 2024-01-01 10:40:00 | 1

-- case time_window_offset
SELECT window(at, '1 hour', '1 hour', '15 minutes') AS w, id FROM nest
----
w struct<start:timestamp,end:timestamp> | id int
(2024-01-01 09:15:00, 2024-01-01 10:15:00) | 1
(2024-01-01 10:15:00, 2024-01-01 11:15:00) | 2

-- case time_window_without_zone
SELECT window, count(*) AS n FROM nest GROUP BY window(CAST(at AS TIMESTAMP_NTZ), '15 minutes')
----
window struct<start:timestamp_ntz,end:timestamp_ntz> | n bigint
(2024-01-01 10:00:00, 2024-01-01 10:15:00) | 1
(2024-01-01 10:15:00, 2024-01-01 10:30:00) | 1

-- case generator_nested
SELECT explode(xs) + 1 FROM nest
----
error UNSUPPORTED_GENERATOR

-- case generator_twice
SELECT explode(xs) AS x, explode(array('a', 'b')) AS y FROM nest
----
x int | y string
1 | "a"
1 | "b"
2 | "a"
2 | "b"

-- case generator_of_aggregate
SELECT explode(array(min(id), max(id))) AS x FROM nest
----
x int
1
3

-- case generator_alias_count
SELECT explode(m) AS k FROM nest
----
error UDTF_ALIAS_NUMBER_MISMATCH

-- case generator_in_where
SELECT id FROM nest WHERE explode(xs) > 1
----
error UNSUPPORTED_GENERATOR

-- case generator_in_from
SELECT * FROM posexplode(array('a', 'b'))
----
pos int | col string
0 | "a"
1 | "b"

-- case generator_lateral
SELECT id, e.* FROM nest, LATERAL explode(m) e
----
id int | key string | value int
1 | "a" | 1
2 | "a" | 2
2 | "b" | 3

-- case generator_left_lateral
SELECT id, x FROM nest LEFT JOIN LATERAL explode(xs) e(x) ON true
----
id int | x int
1 | 1
1 | 2
2 | NULL
3 | NULL

-- case generator_left_lateral_condition
SELECT id, x FROM nest LEFT JOIN LATERAL explode(xs) e(x) ON x > 1
----
id int | x int
1 | 2
2 | NULL
3 | NULL

-- case generator_default_names
SELECT id, e.* FROM nest LATERAL VIEW posexplode_outer(m) e
----
id int | pos int | key string | value int
1 | 0 | "a" | 1
2 | 0 | "a" | 2
2 | 1 | "b" | 3
3 | NULL | NULL | NULL

-- case generator_order_by, ordered
SELECT posexplode(xs) AS (p, x) FROM nest ORDER BY x DESC
----
p int | x int
1 | 2
0 | 1

-- case generator_json_tuple
SELECT json_tuple('{"a": 1, "b": "x"}', 'a', 'b', 'c')
----
c0 string | c1 string | c2 string
"1" | "x" | NULL

-- case generator_stack_types
SELECT stack(2, 1, 'a')
----
error DATATYPE_MISMATCH

-- case generator_stack_in_from
SELECT * FROM stack(2, 1, 'a', 2)
----
col0 int | col1 string
1 | "a"
2 | NULL

-- case generator_of_null
SELECT explode(NULL)
----
error DATATYPE_MISMATCH

-- case join_using_unknown
SELECT * FROM staff JOIN ratios USING (name)
----
error UNRESOLVED_USING_COLUMN_FOR_JOIN

-- case join_using_stars
SELECT a.*, b.* FROM bag_a a JOIN bag_b b USING (v) WHERE a.k = 2 OR b.k = 1
----
v string | k int | v string | k int
"x" | 1 | "x" | 1
"x" | 1 | "x" | 1
"x" | 1 | "x" | 1
"x" | 1 | "x" | 1
"x" | 1 | "x" | 1
"x" | 1 | "x" | 1

-- case join_using_twice
SELECT k, a.k AS ak, c.k AS ck FROM bag_b a FULL JOIN (SELECT 9 AS k) b USING (k) FULL JOIN (SELECT 8 AS k) c USING (k)
----
k int | ak int | ck int
1 | 1 | NULL
1 | 1 | NULL
2 | 2 | NULL
3 | 3 | NULL
3 | 3 | NULL
5 | 5 | NULL
8 | NULL | 8
9 | NULL | NULL
NULL | NULL | NULL

-- case join_using_order_by_side, ordered
SELECT k FROM bag_b a LEFT JOIN (SELECT 5 AS k) b USING (k) ORDER BY b.k DESC, a.k
----
k int
5
NULL
1
1
2
3
3

-- case join_natural_left
SELECT * FROM bag_b NATURAL LEFT JOIN (SELECT 'x' AS v, 7 AS w)
----
v string | k int | w int
"Y" | 2 | NULL
"u" | 5 | NULL
"x" | 1 | 7
"x" | 1 | 7
NULL | 3 | NULL
NULL | 3 | NULL
NULL | NULL | NULL

-- case join_comma_then_join
SELECT count(*) AS n FROM bag_b a, truth t JOIN ratios r ON a.k = r.id
----
n bigint
54

-- case join_without_condition
SELECT count(*) AS n FROM bag_b LEFT JOIN truth
----
n bigint
63

-- case join_condition_not_boolean
SELECT 1 FROM bag_a JOIN truth ON k
----
error JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE

-- case join_same_alias
SELECT count(*) AS n FROM staff, staff
----
n bigint
81

-- case join_lateral_right
SELECT * FROM truth RIGHT JOIN LATERAL (SELECT id) ON true
----
error INVALID_LATERAL_JOIN_TYPE

-- case join_lateral_star
SELECT x.* FROM truth t, LATERAL (SELECT t.*) x WHERE x.id < 3
----
id int | p boolean | q boolean
1 | true | true
2 | true | false

-- case join_not_lateral
SELECT * FROM truth t, (SELECT t.id)
----
error UNRESOLVED_COLUMN

-- case join_lateral_values
SELECT t.id, v FROM truth t, LATERAL (SELECT id + 1 AS v UNION ALL SELECT id + 2) WHERE t.id < 3
----
id int | v int
1 | 2
1 | 3
2 | 3
2 | 4

-- case subquery_in_count
SELECT 1 FROM staff WHERE id IN (SELECT id, n FROM ratios)
----
error DATATYPE_MISMATCH

-- case subquery_in_types
SELECT id FROM staff WHERE id IN (SELECT CAST(n AS DECIMAL(5,1)) FROM ratios)
----
id int
3
7
9

-- case subquery_between
SELECT id FROM staff s WHERE (SELECT max(n) FROM ratios r WHERE r.id = s.id) BETWEEN 3 AND 9
----
id int
2
4
8

-- case subquery_in_simple_case
SELECT id, CASE (SELECT max(d) FROM ratios r WHERE r.id = s.id) WHEN 0 THEN 'zero' WHEN 3 THEN 'three' END AS a
FROM staff s
----
id int | a string
1 | NULL
2 | "zero"
3 | "zero"
4 | NULL
5 | "three"
6 | NULL
7 | NULL
8 | "three"
9 | NULL

-- case subquery_in_window
SELECT id, sum(id) OVER (PARTITION BY id > (SELECT avg(id) FROM staff)) AS total FROM staff
----
id int | total bigint
1 | 15
2 | 15
3 | 15
4 | 15
5 | 15
6 | 30
7 | 30
8 | 30
9 | 30

-- case subquery_in_generator
SELECT explode((SELECT collect_set(d) FROM ratios)) AS d
----
d int
0
3
4
5

-- case subquery_in_lambda
SELECT transform(xs, x -> (SELECT max(id) FROM staff WHERE id = x)) FROM nest
----
error UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY

-- case cte_duplicate
WITH a AS (SELECT 1), a AS (SELECT 2) SELECT * FROM a
----
error DUPLICATED_CTE_NAMES

-- case cte_forward
WITH a AS (SELECT * FROM b), b AS (SELECT 2) SELECT * FROM a
----
error TABLE_OR_VIEW_NOT_FOUND

-- case cte_column_count
WITH a(x, y) AS (SELECT 1) SELECT * FROM a
----
error ASSIGNMENT_ARITY_MISMATCH

-- case cte_random_once
WITH a AS (SELECT id, rand() AS r FROM range(50)) SELECT count(*) AS n FROM a x JOIN a y USING (id, r)
----
n bigint
50

-- case cte_correlated
SELECT id, (WITH mine AS (SELECT * FROM ratios r WHERE r.id = s.id) SELECT max(n) FROM mine) AS n FROM staff s
----
id int | n int
1 | 10
2 | 7
3 | NULL
4 | 9
5 | -6
6 | 0
7 | NULL
8 | 3
9 | NULL

-- case cte_in_cte_twice
WITH a AS (SELECT id FROM staff), b AS (SELECT x.id FROM a x JOIN a y ON x.id = y.id + 1)
SELECT count(*) AS n
FROM b p JOIN b q ON p.id < q.id
----
n bigint
28

-- case cte_repeated_column
WITH a AS (SELECT id, id AS again, id FROM staff) SELECT * FROM a WHERE again < 3
----
id int | again int | id int
1 | 1 | 1
2 | 2 | 2

-- case recursion_without_end
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT count(*) FROM r
----
error RECURSION_LEVEL_LIMIT_EXCEEDED

-- case recursion_with_level
WITH RECURSIVE r(n) MAX RECURSION LEVEL 200 AS (SELECT 1 UNION ALL SELECT n + 1
  FROM r WHERE n < 150)
SELECT count(*) AS n
FROM r
----
n bigint
150

-- case recursion_with_limit
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r LIMIT 5
----
n int
1
2
3
4
5

-- case recursion_distinct
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r
----
error UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE

-- case recursion_wider_step
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1L FROM r WHERE n < 3) SELECT * FROM r
----
error CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE

-- case recursion_narrower_step
WITH RECURSIVE r(n) AS (SELECT 1L UNION ALL SELECT CAST(n + 1 AS INT) FROM r WHERE n < 3) SELECT * FROM r
----
n bigint
1
2
3

-- case recursion_decimal_step
WITH RECURSIVE r(n) AS (SELECT 1.0 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r
----
error CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE

-- case recursion_null_start
WITH RECURSIVE r(n, p) AS (SELECT 1, NULL UNION ALL SELECT n + 1, n FROM r WHERE n < 3) SELECT * FROM r
----
error CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE

-- case recursion_aggregate
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT max(n) + 1 FROM r WHERE n < 3) SELECT * FROM r
----
error INVALID_RECURSIVE_REFERENCE

-- case recursion_no_anchor
WITH RECURSIVE r(n) AS (SELECT n FROM r) SELECT * FROM r
----
error INVALID_RECURSIVE_CTE

-- case recursion_used_twice
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3)
SELECT a.n, b.n AS m
FROM r a JOIN r b ON a.n < b.n
----
n int | m int
1 | 2
1 | 3
2 | 3

-- case recursion_inner_with
WITH RECURSIVE r(n) AS (WITH one AS (SELECT 1 AS n) SELECT n FROM one UNION ALL SELECT r.n + one.n
  FROM r, one WHERE r.n < 3)
SELECT *
FROM r
----
n int
1
2
3

-- case lambda_shadows_column
SELECT transform(xs, id -> id + nest.id) AS a, transform(xs, x -> transform(xs, y -> x * y)) AS b FROM nest
----
a array<int> | b array<array<int>>
NULL | NULL
[2, 3] | [[1, 2], [2, 4]]
[] | []

-- case lambda_parameter_count
SELECT transform(xs, (a, b, c) -> a) FROM nest
----
error INVALID_LAMBDA_FUNCTION_CALL

-- case lambda_outside_function
SELECT upper(x -> x)
----
error INVALID_LAMBDA_FUNCTION_CALL

-- case lambda_over_aggregate
SELECT transform(array(1, 2), x -> x + max(id)) AS a FROM nest
----
a array<int>
[4, 5]

-- case unknown_function
SELECT uper('a')
----
error UNRESOLVED_ROUTINE

-- case unknown_table_function
SELECT * FROM nope(1)
----
error UNRESOLVABLE_TABLE_VALUED_FUNCTION

-- case wrong_argument_count
SELECT nvl(1)
----
error WRONG_NUM_ARGS

-- case field_of_number
SELECT id.x FROM staff
----
error INVALID_EXTRACT_BASE_FIELD_TYPE

-- case unknown_type
SELECT CAST(1 AS whatever)
----
error UNSUPPORTED_DATATYPE

-- case bad_date_literal
SELECT DATE '2024-13-01'
----
error INVALID_TYPED_LITERAL

-- case bad_tinyint_literal
SELECT 200Y
----
error INVALID_NUMERIC_LITERAL_RANGE

-- case mixed_interval_literal
SELECT INTERVAL 1 MONTH 1 DAY
----
error INVALID_INTERVAL_FORMAT

-- case mixed_interval_string
SELECT DATE '2024-01-31' + INTERVAL '1 month 1 day' AS d
----
error INVALID_INTERVAL_FORMAT

-- case interval_forms
SELECT string(INTERVAL '1 02:03' DAY TO MINUTE) AS a, string(INTERVAL -'1-2' YEAR TO MONTH) AS b,
  string(INTERVAL 2 WEEKS) AS c, string(INTERVAL '1.5' SECOND) AS d, typeof(INTERVAL 1 YEAR 2 MONTHS) AS e,
  typeof(INTERVAL '3' HOUR) AS f, typeof(INTERVAL 5 MILLISECONDS) AS g
----
a string | b string | c string | d string | e string | f string | g string
"INTERVAL '1 02:03' DAY TO MINUTE" | "INTERVAL '-1-2' YEAR TO MONTH" | "INTERVAL '14' DAY" | "INTERVAL '01.5' SECOND" | "interval year to month" | "interval hour" | "interval second"

-- case trailing_comma
SELECT id, FROM staff
----
error TRAILING_COMMA_IN_SELECT

-- case unclosed_quote
SELECT 'abc
----
error PARSE_SYNTAX_ERROR

-- case unbound_parameter
SELECT :x
----
error UNBOUND_SQL_PARAMETER

-- case identifier_clause
SELECT IDENTIFIER('s.id') FROM IDENTIFIER('staff') s WHERE id = 1
----
id int
1

-- case tablesample_all
SELECT count(*) AS n FROM staff TABLESAMPLE (100 PERCENT)
----
n bigint
9

-- case tablesample_rows
SELECT count(*) AS n FROM staff TABLESAMPLE (4 ROWS) s
----
n bigint
4

-- case tablesample_repeatable
SELECT count(*) AS n, sum(id) AS total FROM (SELECT * FROM range(0, 1000, 1, 1)) TABLESAMPLE (10 PERCENT) REPEATABLE (7)
----
n bigint | total bigint
113 | 54450

-- case range_of_decimal
SELECT * FROM range(2.0)
----
id bigint
0
1

-- case range_qualified
SELECT r.id FROM range(2) r
----
id bigint
0
1

-- case pipe_operators, ordered
FROM staff
|>
WHERE id < 8
|> EXTEND salary + bonus AS pay
|> SET pay = pay * 2
|> DROP hired
|> AS s
|> JOIN ratios r ON s.id = r.id
|> AGGREGATE sum(pay) AS total
GROUP BY dept
|>
ORDER BY total DESC
|> LIMIT 2
----
dept string | total bigint
"eng" | 33600
"sales" | 14600

-- case pipe_select
SELECT id FROM staff |> SELECT id + 1 AS n |> UNION ALL SELECT 0 |> WHERE n < 3
----
n int
0
2

-- case function_returns_table
CREATE TEMPORARY FUNCTION team(d STRING) RETURNS TABLE (who STRING, pay DOUBLE) RETURN
SELECT name, salary
FROM staff
WHERE dept = d;
SELECT * FROM team('ops')
----
who string | pay double
"Dalia" | 5400
"Émile" | NULL

-- case function_table_lateral
CREATE TEMPORARY FUNCTION reports(b INT) RETURNS TABLE (who INT) RETURN SELECT id FROM staff WHERE boss = b;
SELECT id, who FROM ratios, LATERAL reports(id)
----
id int | who int
1 | 2
1 | 3
1 | 4
2 | 7
4 | 5
4 | 6
7 | 8
7 | 9

-- case function_of_aggregate
CREATE TEMPORARY FUNCTION twice(x BIGINT) RETURN twice.x * 2;
SELECT twice(boss) AS k, twice(sum(id)) AS a, sum(twice(id)) AS b FROM staff GROUP BY twice(boss)
----
k bigint | a bigint | b bigint
14 | 34 | 34
2 | 18 | 18
4 | 14 | 14
8 | 22 | 22
NULL | 2 | 2

-- case function_argument_count
CREATE TEMPORARY FUNCTION twice(x INT) RETURN x * 2;
SELECT twice(1, 2)
----
error WRONG_NUM_ARGS

-- case function_missing_argument
CREATE TEMPORARY FUNCTION twice(x INT) RETURN x * 2;
SELECT twice()
----
error WRONG_NUM_ARGS

-- case function_casts_arguments
CREATE TEMPORARY FUNCTION twice(x INT) RETURN x * 2;
SELECT twice('4') AS a, twice(2.6) AS b, twice(NULL) AS c
----
a int | b int | c int
8 | 4 | NULL

-- case function_dropped
CREATE TEMPORARY FUNCTION twice(x INT) RETURN x * 2;
DROP TEMPORARY FUNCTION twice;
SELECT twice(1)
----
error UNRESOLVED_ROUTINE

-- case function_exists
CREATE TEMPORARY FUNCTION twice(x INT) RETURN x * 2;
CREATE TEMPORARY FUNCTION twice(x INT) RETURN x * 2
----
error ROUTINE_ALREADY_EXISTS

-- case view_exists
CREATE TEMP VIEW staff AS SELECT 1 AS a
----
error TEMP_TABLE_OR_VIEW_ALREADY_EXISTS

-- case view_of_itself
CREATE OR REPLACE TEMP VIEW staff AS SELECT * FROM staff
----
error RECURSIVE_VIEW

-- case view_column_names
CREATE TEMP VIEW v (a, b COMMENT 'second') AS SELECT id, id + 1 FROM staff;
SELECT v.b FROM v WHERE a < 3
----
b int
2
3

-- case view_column_count
CREATE TEMP VIEW v (a, b) AS SELECT 1
----
error CREATE_VIEW_COLUMN_ARITY_MISMATCH

-- case view_duplicate_columns
CREATE TEMP VIEW v AS SELECT 1 AS a, 2 AS A
----
error COLUMN_ALREADY_EXISTS

-- case view_hides_inner_names, ordered
CREATE TEMP VIEW v AS SELECT id FROM staff;
SELECT id FROM v ORDER BY salary
----
error UNRESOLVED_COLUMN

-- case subquery_hides_inner_names
SELECT id FROM (SELECT id FROM staff) WHERE salary > 1
----
error UNRESOLVED_COLUMN

-- case describe_view, ordered
DESCRIBE nest
----
col_name string | data_type string | comment string
"id" | "int" | NULL
"xs" | "array<int>" | NULL
"m" | "map<string,int>" | NULL
"s" | "struct<x:int,y:struct<p:string,q:int>>" | NULL
"at" | "timestamp" | NULL

-- case describe_query, ordered
DESCRIBE QUERY SELECT 1 AS a, 'b' AS b
----
col_name string | data_type string | comment string
"a" | "int" | NULL
"b" | "string" | NULL

-- case show_columns
SHOW COLUMNS IN truth
----
col_name string
"id"
"p"
"q"

-- case show_views
SHOW VIEWS LIKE 'bag*|truth'
----
namespace string | viewName string | isTemporary boolean
"" | "bag_a" | true
"" | "bag_b" | true
"" | "truth" | true

-- case drop_missing_view
DROP VIEW nope
----
error TABLE_OR_VIEW_NOT_FOUND

-- case decode_is_lazy
SELECT id, decode(d, 0, NULL, NULL, -1, n / d) AS q FROM ratios
----
id int | q double
1 | 2.5
2 | NULL
3 | NULL
4 | -1
5 | -2
6 | 0
7 | -1
8 | 1

-- case words_for_dates
SELECT DATE 'epoch' AS a, CAST('tomorrow' AS DATE) - current_date() = INTERVAL 1 DAY AS b
----
a date | b boolean
1970-01-01 | true

-- case comparison_with_today
SELECT count(*) AS n FROM staff WHERE hired < 'today'
----
n bigint
8

-- case cast_to_char
SELECT CAST('ab' AS CHAR(4)) || '|' AS a, CAST('abcdef' AS VARCHAR(2)) AS b
----
a string | b string
"ab|" | "abcdef"

-- case field_of_array_of_structs
SELECT array(s, s).y.q AS a, array(s)['x'] AS b, map('k', s).k.x AS c FROM nest
----
a array<int> | b array<int> | c int
[2, 2] | [1] | 1
[3, 3] | [2] | 2
[NULL, NULL] | [NULL] | NULL

-- case lambda_struct_names
SELECT transform(xs, (x, i) -> struct(x, i)) AS a, transform(array(s), e -> struct(e.x)) AS b FROM nest WHERE id = 1
----
a array<struct<x:int,i:int>> | b array<struct<x:int>>
[(1, 0), (2, 1)] | [(1)]

-- case tuple_comparison
SELECT id FROM ratios WHERE (n, d) > (7, 0)
----
id int
1
4

-- case select_struct_star_of_null
SELECT s.y.* FROM nest
----
p string | q int
"u" | 2
"v" | 3
NULL | NULL

-- case named_argument_to_builtin
SELECT mask('AbC1', lowerChar => 'z') AS a
----
a string
"XzXn"

-- case named_argument_to_generator
SELECT * FROM explode(collection => array(1))
----
col int
1

-- case any_of_subquery
SELECT id FROM staff WHERE id = ANY (SELECT n FROM ratios)
----
error UNSUPPORTED_FEATURE

-- case count_of_qualified_star
SELECT count(s.*) FROM staff s
----
error INVALID_USAGE_OF_STAR_OR_REGEX

-- case order_by_null_and_string, ordered
SELECT id FROM staff ORDER BY NULL, 'x', id DESC
----
id int
9
8
7
6
5
4
3
2
1

-- case order_by_negative, ordered
SELECT id FROM staff ORDER BY -1
----
error ORDER_BY_POS_OUT_OF_RANGE

-- case order_by_long_position, ordered
SELECT id FROM staff ORDER BY 1L DESC, id
----
id int
1
2
3
4
5
6
7
8
9

-- case order_by_parenthesized_position, ordered
SELECT id FROM staff ORDER BY (1) DESC
----
id int
9
8
7
6
5
4
3
2
1

-- case order_by_ambiguous_alias, ordered
SELECT id AS a, boss AS a FROM staff ORDER BY a
----
error AMBIGUOUS_REFERENCE

-- case order_by_cast_of_column, ordered
SELECT CAST(id * 3 AS STRING) AS id FROM staff ORDER BY id
----
id string
"12"
"15"
"18"
"21"
"24"
"27"
"3"
"6"
"9"

-- case order_by_unaliased_cast, ordered
SELECT CAST(salary AS STRING) FROM (SELECT id * 3 AS salary FROM staff) ORDER BY salary
----
salary string
"12"
"15"
"18"
"21"
"24"
"27"
"3"
"6"
"9"

-- case order_by_expression_name, ordered
SELECT dept, count(*) FROM staff GROUP BY dept ORDER BY `count(1)` DESC, dept
----
dept string | count(1) bigint
"eng" | 3
NULL | 2
"ops" | 2
"sales" | 2

-- case subquery_expression_name
SELECT `sum(id)` + 1 AS a FROM (SELECT sum(id) FROM staff)
----
a bigint
46

-- case having_unaliased_cast
SELECT CAST(boss AS STRING) FROM staff GROUP BY 1 HAVING boss > '2'
----
boss string
"4"
"7"

-- case having_expression_name
SELECT dept, count(*) FROM staff GROUP BY dept HAVING `count(1)` > 2
----
dept string | count(1) bigint
"eng" | 3

-- case offset_then_limit_zero, ordered
SELECT id FROM staff ORDER BY id LIMIT 0 OFFSET 2
----
id int

-- case hint_numbers
SELECT /*+ REPARTITION(2), COALESCE(1) */ count(*) AS n FROM staff
----
n bigint
9

-- case sample_buckets
SELECT count(*) AS n FROM staff TABLESAMPLE (BUCKET 4 OUT OF 4)
----
n bigint
9

-- case sample_too_much
SELECT * FROM staff TABLESAMPLE (150 PERCENT)
----
error INVALID_FRACTION_OF_SAMPLE

-- case exists_function
SELECT exists(xs, x -> x > 1) AS a, filter(xs, x -> x IN (1)) AS b, aggregate(xs, 0, (a, x) -> a + x, a -> a * 2) AS c
FROM nest
----
a boolean | b array<int> | c int
NULL | NULL | NULL
false | [] | 0
true | [1] | 6

-- case aggregate_functions_as_keywords
SELECT any(active) AS a, some(active) AS b, every(active) AS c FROM staff
----
a boolean | b boolean | c boolean
true | true | false

-- case like_as_function
SELECT like(name, 'A%') AS a, rlike(name, 'a') AS b, not(active) AS c, isnull(name) AS d, div(id, 2) AS e FROM staff
----
a boolean | b boolean | c boolean | d boolean | e bigint
NULL | NULL | false | true | 3
false | false | NULL | false | 4
false | false | false | false | 1
false | false | false | false | 2
false | false | false | false | 4
false | false | true | false | 1
false | true | NULL | false | 2
false | true | true | false | 3
true | true | false | false | 0

-- case between_chain
SELECT id FROM staff WHERE id BETWEEN 1 + 1 AND 5 AND NOT id BETWEEN 3 AND 3 OR id = 9
----
id int
2
4
5
9

-- case is_null_of_comparison
SELECT id, n > d IS NULL AS a, NOT n IS NULL AS b, n + 1 IS NOT NULL AS c FROM ratios
----
id int | a boolean | b boolean | c boolean
1 | false | true | true
2 | false | true | true
3 | true | false | false
4 | true | true | true
5 | false | true | true
6 | false | true | true
7 | true | false | false
8 | false | true | true

-- case concat_precedence
SELECT 1 + 2 || 3 AS a, '1' || 2 + 3 AS b, 2 * 3 || 4 AS c
----
a string | b bigint | c string
"33" | 15 | "64"

-- case interval_times_column
SELECT hired + id * INTERVAL 1 MONTH AS a, hired - INTERVAL '1' year AS b, hired + INTERVAL '2' DAYS c FROM staff
----
a date | b date | c date
2016-04-14 | 2015-03-14 | 2016-03-16
2018-11-01 | 2017-07-01 | 2018-07-03
2019-04-01 | 2017-07-01 | 2018-07-03
2020-01-02 | 2018-11-02 | 2019-11-04
2020-05-29 | 2019-02-28 | 2020-03-02
2022-07-31 | 2020-12-31 | 2022-01-02
2023-07-31 | 2022-01-31 | 2023-02-02
2025-01-20 | 2023-05-20 | 2024-05-22
NULL | NULL | NULL

-- case interval_with_alias_like_unit
SELECT string(INTERVAL 1 DAY) day
----
day string
"INTERVAL '1' DAY"

-- case extract_from_expression
SELECT extract(year FROM hired + 1) AS a, extract(DOW FROM hired) AS b, substring(name
  FROM 2) AS c, trim(FROM name) AS d
FROM staff
----
a int | b int | c string | d string
2016 | 2 | "mara" | "Amara"
2018 | 1 | "alia" | "Dalia"
2018 | 1 | "runo" | "bruno"
2019 | 7 | "runo" | "Bruno"
2020 | 7 | "hen" | "chen"
2022 | 6 | NULL | NULL
2023 | 3 | "arid" | "Farid"
2024 | 2 | "oe" | "Zoe"
NULL | NULL | "mile" | "Émile"

-- case minus_of_large_literal
SELECT - 2147483648 AS a, -(2147483648) AS b, -1::STRING AS c, 1 -1 AS d
----
a int | b bigint | c string | d int
-2147483648 | -2147483648 | "-1" | 0

-- case big_exponent_decimal
SELECT 1E3BD AS a, 0.00 AS b, 00.10 AS c, 1e-2 AS d, 100BD AS e
----
a decimal(4,0) | b decimal(2,2) | c decimal(2,2) | d double | e decimal(3,0)
1000 | 0.00 | 0.10 | 0.01 | 100
