-- Spark refuses these queries or, where docs/spark.md says so, answers otherwise.
-- include views/office.sql

-- case in_tuples
SELECT id FROM ratios WHERE (n, d) IN ((10, 4), (7, 0), (9, NULL))
----
id int
1
2
4

-- case star_except_field
SELECT * EXCEPT (xs, m, at, s.y.p) FROM nest
----
id int | s struct<x:int,y:struct<q:int>>
1 | (1, (2))
2 | (2, (3))
3 | NULL

-- case order_by_window, ordered
SELECT id FROM staff ORDER BY row_number() OVER (ORDER BY id DESC)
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

-- case order_by_aggregate_of_alias_name, ordered
SELECT dept, sum(salary) AS salary FROM staff GROUP BY dept ORDER BY max(salary), dept
----
dept string | salary bigint
NULL | 4100
"ops" | 5400
"sales" | 11500
"eng" | 23500

-- case order_by_subquery, ordered
SELECT id FROM staff s ORDER BY (SELECT count(*) FROM staff r WHERE r.boss = s.id) DESC, id
----
id int
1
4
7
2
3
5
6
8
9

-- case group_by_nothing
SELECT count(*) AS n FROM staff GROUP BY ()
----
n bigint
9

-- case group_by_tuple
SELECT dept, active, count(*) AS n FROM staff GROUP BY (dept, active)
----
dept string | active boolean | n bigint
"eng" | false | 1
"eng" | true | 2
"ops" | NULL | 1
"ops" | true | 1
"sales" | true | 2
NULL | NULL | 1
NULL | false | 1

-- case group_by_star
SELECT *, count(*) AS n FROM bag_a GROUP BY 1, 2
----
k int | v string | n bigint
1 | "x" | 3
2 | "y" | 2
3 | NULL | 1
4 | "w" | 1
NULL | "z" | 1
NULL | NULL | 2

-- case rollup_by_alias
SELECT upper(dept) AS d, count(*) AS n, grouping(upper(dept)) AS g FROM staff GROUP BY ROLLUP (d)
----
d string | n bigint | g tinyint
"ENG" | 3 | 0
"OPS" | 2 | 0
"SALES" | 2 | 0
NULL | 2 | 0
NULL | 9 | 1

-- case lateral_alias_in_subquery
SELECT id + 1 AS a, (SELECT max(n) FROM ratios WHERE id = a) AS b FROM staff
----
a int | b int
10 | NULL
2 | 7
3 | NULL
4 | 9
5 | -6
6 | 0
7 | NULL
8 | 3
9 | NULL

-- case window_filter
SELECT id, sum(id) FILTER (WHERE active) OVER (ORDER BY id) AS total FROM staff
----
id int | total bigint
1 | 1
2 | 3
3 | 3
4 | 3
5 | 8
6 | 8
7 | 15
8 | 15
9 | 24

-- case generator_lateral_alias
SELECT array(id, 5) AS a, explode(a) AS x FROM nest
----
a array<int> | x int
[1, 5] | 1
[1, 5] | 5
[2, 5] | 2
[2, 5] | 5
[3, 5] | 3
[3, 5] | 5

-- case subquery_after_grouping
SELECT dept, (SELECT count(*) FROM staff r WHERE r.dept = s.dept) AS n FROM staff s GROUP BY dept
----
dept string | n bigint
"eng" | 3
"ops" | 2
"sales" | 2
NULL | 0

-- case qualify_by_alias
SELECT id, rank() OVER (PARTITION BY dept ORDER BY salary DESC) AS r FROM staff QUALIFY r = 1
----
id int | r int
1 | 1
4 | 1
6 | 1
7 | 1

-- case qualify_after_grouping
SELECT dept, sum(salary) AS total FROM staff GROUP BY dept HAVING total > 5000 QUALIFY row_number() OVER (ORDER BY total DESC) = 2
----
dept string | total bigint
"sales" | 11500

-- case qualify_before_distinct
SELECT DISTINCT dept FROM staff QUALIFY count(*) OVER (PARTITION BY dept) > 2 AND id > 1
----
dept string
"eng"

-- case union_by_name
SELECT 1 AS a, struct(1 AS x, 'p' AS y) AS s UNION ALL BY NAME SELECT struct('q' AS y, 2 AS x) AS S, 2.5 AS a
----
a decimal(11,1) | s struct<x:int,y:string>
1.0 | (1, "p")
2.5 | (2, "q")

-- case rollup_over_no_rows
SELECT dept, count(*) AS n, sum(id) AS total, collect_list(id) AS ids FROM staff WHERE id < 0 GROUP BY ROLLUP (dept)
----
dept string | n bigint | total bigint | ids array<int>
NULL | 0 | NULL | []

-- case window_built_on_another
SELECT id, sum(id) OVER (w ORDER BY id ROWS 1 PRECEDING) AS total FROM staff WINDOW w AS (PARTITION BY dept)
----
id int | total bigint
1 | 1
2 | 3
3 | 5
4 | 4
5 | 9
6 | 6
7 | 7
8 | 14
9 | 16

-- case simple_case_draws_once
SELECT count(*) AS n FROM range(1000) WHERE CASE floor(rand() * 2) WHEN 0 THEN true WHEN 1 THEN true END
----
n bigint
1000

-- case a_question_mark_makes_a_cast_lenient
SELECT parse_json('{"a": "x"}'):a?::int AS bad, '7'?::int + 1 AS good
----
bad int | good int
NULL | 8
