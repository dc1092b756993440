-- include views/shops.sql

-- case scalar_without_rows_is_null
SELECT name, (SELECT lead FROM zones WHERE quota > 99) AS a, goal > (SELECT quota
  FROM zones WHERE quota > 99) AS b, (SELECT count(*) FROM zones WHERE quota > 99) AS c,
  (SELECT count(*) FROM zones WHERE quota > 99 GROUP BY zone) AS d
FROM shops
----
name string | a string | b boolean | c bigint | d bigint
"Alder" | NULL | NULL | 0 | NULL
"Birch" | NULL | NULL | 0 | NULL
"Cedar" | NULL | NULL | 0 | NULL
"Damson" | NULL | NULL | 0 | NULL
"Elm" | NULL | NULL | 0 | NULL
"Fir" | NULL | NULL | 0 | NULL
"Ghost" | NULL | NULL | 0 | NULL

-- case scalar_watermark_with_order_and_limit
SELECT sale
FROM sales
WHERE day >= (SELECT day FROM sales ORDER BY day DESC LIMIT 1 OFFSET 2) OR day < coalesce((SELECT max(day)
  FROM sales WHERE item = 'none'), DATE '2024-01-04')
----
sale int
1
3
4
6
8

-- case scalar_nested_and_similar
SELECT (SELECT max(amount) FROM sales WHERE amount < (SELECT max(amount)
  FROM sales)) AS runner_up, (SELECT sum(amount) FROM sales WHERE item = 'tea') AS tea,
  (SELECT sum(amount) FROM sales WHERE item = 'jam') AS jam, (SELECT DISTINCT amount
  FROM sales WHERE shop = 1 AND item = 'tea') AS one_value
----
runner_up int | tea bigint | jam bigint | one_value int
60 | 145 | 40 | 60

-- case scalar_in_having_and_aggregate_argument
SELECT item, sum(amount - (SELECT min(amount) FROM sales)) AS excess
FROM sales
GROUP BY item
HAVING sum(amount) >= (SELECT avg(goal) FROM shops)
----
item string | excess bigint
"jam" | 30
"oil" | 60
"tea" | 105

-- case scalar_in_outer_join_condition
SELECT name, sale FROM shops s LEFT JOIN sales x ON s.shop = x.shop AND x.amount >= (SELECT max(quota) FROM zones)
----
name string | sale int
"Alder" | 1
"Alder" | 2
"Alder" | 3
"Birch" | NULL
"Cedar" | NULL
"Damson" | NULL
"Elm" | NULL
"Fir" | NULL
"Ghost" | NULL

-- case scalar_reads_ctes
WITH totals AS (SELECT shop, sum(amount) AS total FROM sales GROUP BY shop)
SELECT shop, total, (WITH top AS (SELECT max(total) AS t FROM totals) SELECT t
  FROM top) AS best
FROM totals
WHERE total > (SELECT min(total) FROM totals)
----
shop int | total bigint | best bigint
1 | 160 | 160
2 | 15 | 160
5 | 25 | 160
9 | 70 | 160

-- case error_scalar_returns_several_rows
SELECT name FROM shops WHERE goal = (SELECT amount FROM sales WHERE shop = 1 AND item = 'tea')
----
error SCALAR_SUBQUERY_TOO_MANY_ROWS

-- case error_correlated_scalar_returns_several_rows
SELECT name, (SELECT item FROM sales x WHERE x.shop = s.shop) AS item FROM shops s
----
error SCALAR_SUBQUERY_TOO_MANY_ROWS

-- case error_scalar_returns_two_columns
SELECT name, (SELECT min(amount), max(amount) FROM sales) AS span FROM shops
----
error INVALID_SUBQUERY_EXPRESSION

-- case not_in_with_null_in_subquery
SELECT name FROM shops WHERE shop NOT IN (SELECT shop FROM sales)
----
name string

-- case not_in_drops_null_on_the_left
SELECT name FROM shops WHERE shop NOT IN (SELECT shop FROM sales WHERE shop IS NOT NULL)
----
name string
"Damson"
"Fir"

-- case not_in_no_rows_keeps_null_on_the_left
SELECT name FROM shops WHERE NOT (shop IN (SELECT shop FROM sales WHERE amount > 999))
----
name string
"Alder"
"Birch"
"Cedar"
"Damson"
"Elm"
"Fir"
"Ghost"

-- case not_in_two_columns_without_nulls_inside
SELECT id FROM pairs WHERE (a, b) NOT IN (SELECT p, q FROM VALUES (1, 1), (4, 9) AS t(p, q))
----
id int
2
3
5
7
8

-- case not_in_null_made_by_outer_join
SELECT 'padded' AS how, id
FROM range(6)
WHERE id NOT IN (SELECT r.id FROM range(3) l LEFT JOIN range(2) r ON l.id = r.id)
UNION ALL SELECT 'inner', id
FROM range(6)
WHERE id NOT IN (SELECT r.id FROM range(3) l JOIN range(2) r ON l.id = r.id)
----
how string | id bigint
"inner" | 2
"inner" | 3
"inner" | 4
"inner" | 5

-- case in_correlated
SELECT name
FROM shops s
WHERE goal IN (SELECT amount FROM sales x WHERE x.shop = s.shop) OR goal - 40 IN (SELECT amount
  FROM sales x WHERE x.shop = s.shop)
----
name string
"Alder"
"Elm"

-- case not_in_correlated_sees_nulls_of_its_own_group
SELECT name FROM shops s WHERE goal NOT IN (SELECT amount FROM sales x WHERE x.shop = s.shop)
----
name string
"Alder"
"Damson"
"Fir"
"Ghost"

-- case in_nested_three_deep
SELECT lead
FROM zones
WHERE zone IN (SELECT zone FROM shops WHERE shop IN (SELECT shop FROM sales
  WHERE sale NOT IN (SELECT sale FROM refunds WHERE back > 10) AND amount > 0))
----
lead string
"Nia"

-- case in_name_resolves_to_outer_column
SELECT name FROM shops WHERE shop IN (SELECT shop FROM refunds)
----
name string
"Alder"
"Birch"
"Cedar"
"Damson"
"Elm"
"Fir"

-- case exists_uncorrelated
SELECT name, EXISTS (SELECT NULL FROM sales) AS a, EXISTS (SELECT 1 FROM sales
  WHERE amount > 999) AS b, EXISTS (SELECT max(amount) FROM sales WHERE amount > 999) AS c
FROM shops
WHERE NOT EXISTS (SELECT * FROM zones LIMIT 0) AND shop < 3
----
name string | a boolean | b boolean | c boolean
"Alder" | true | false | true
"Birch" | true | false | true

-- case exists_and_not_exists
SELECT 'has' AS how, name
FROM shops s
WHERE EXISTS (SELECT * FROM sales x WHERE x.shop = s.shop)
UNION ALL SELECT 'lacks', name
FROM shops s
WHERE NOT EXISTS (SELECT * FROM sales x WHERE x.shop = s.shop)
----
how string | name string
"has" | "Alder"
"has" | "Birch"
"has" | "Cedar"
"has" | "Elm"
"lacks" | "Damson"
"lacks" | "Fir"
"lacks" | "Ghost"

-- case exists_with_group_and_having
SELECT name
FROM shops s
WHERE EXISTS (SELECT item FROM sales x WHERE x.shop = s.shop GROUP BY item
  HAVING count(*) > 1 OR max(amount) IS NULL)
----
name string
"Alder"
"Birch"
"Cedar"

-- case exists_over_aggregate_is_always_true
SELECT name FROM shops s WHERE EXISTS (SELECT count(*) FROM sales x WHERE x.shop = s.shop)
----
name string
"Alder"
"Birch"
"Cedar"
"Damson"
"Elm"
"Fir"
"Ghost"

-- case exists_nested_for_all
SELECT name
FROM shops s
WHERE NOT EXISTS (SELECT 1 FROM sales x WHERE x.shop = s.shop AND NOT EXISTS (SELECT 1
  FROM refunds r WHERE r.sale = x.sale) AND x.amount IS NOT NULL)
----
name string
"Birch"
"Cedar"
"Damson"
"Fir"
"Ghost"

-- case exists_inside_case_and_aggregate
SELECT zone, sum(CASE WHEN EXISTS (SELECT 1 FROM sales x WHERE x.shop = s.shop) THEN 1 ELSE 0 END) AS selling,
  count(*) AS n
FROM shops s
GROUP BY zone
----
zone string | selling bigint | n bigint
"east" | 0 | 1
"north" | 2 | 3
"south" | 1 | 2
NULL | 1 | 1

-- case exists_in_outer_join_condition
SELECT name, x.sale
FROM shops s LEFT JOIN sales x ON s.shop = x.shop AND EXISTS (SELECT 1 FROM refunds r
  WHERE r.sale = x.sale)
----
name string | sale int
"Alder" | 1
"Birch" | 4
"Cedar" | NULL
"Damson" | NULL
"Elm" | NULL
"Fir" | NULL
"Ghost" | NULL

-- case exists_correlated_in_both_union_branches
SELECT name
FROM shops s
WHERE EXISTS (SELECT 1 FROM sales x WHERE x.shop = s.shop AND item = 'jam'
  UNION ALL SELECT 1 FROM zones z WHERE z.zone = s.zone AND z.quota > s.goal)
----
name string
"Alder"
"Cedar"
"Ghost"

-- case or_with_exists
SELECT name
FROM shops s
WHERE goal = 0 OR EXISTS (SELECT 1 FROM sales x WHERE x.shop = s.shop AND amount > 20) OR NOT EXISTS (SELECT 1
  FROM zones z WHERE z.zone = s.zone)
----
name string
"Alder"
"Damson"
"Elm"
"Fir"

-- case or_with_not_in_and_nulls
SELECT 'with null' AS how, name
FROM shops
WHERE goal > 50 OR shop NOT IN (SELECT shop FROM sales)
UNION ALL SELECT 'without', name
FROM shops
WHERE goal > 50 OR shop NOT IN (SELECT shop FROM sales WHERE shop > 0)
----
how string | name string
"with null" | "Alder"
"with null" | "Fir"
"without" | "Alder"
"without" | "Damson"
"without" | "Fir"

-- case or_negated_with_in
SELECT name FROM shops WHERE NOT (goal > 50 OR shop IN (SELECT shop FROM sales WHERE item = 'jam'))
----
name string
"Birch"
"Damson"
"Elm"

-- case or_with_correlated_scalars
SELECT name
FROM shops s
WHERE (SELECT sum(amount) FROM sales x WHERE x.shop = s.shop) > goal OR (SELECT count(*)
  FROM sales x WHERE x.shop = s.shop) = 0
----
name string
"Alder"
"Damson"
"Fir"
"Ghost"

-- case correlated_aggregates_in_select
SELECT name, (SELECT sum(amount) FROM sales x WHERE x.shop = s.shop) AS total, (SELECT max(day)
  FROM sales x WHERE x.shop = s.shop) AS latest, goal - (SELECT avg(amount)
  FROM sales x WHERE x.shop = s.shop) AS gap
FROM shops s
----
name string | total bigint | latest date | gap double
"Alder" | 160 | 2024-02-01 | 46.66666667
"Birch" | 15 | 2024-01-20 | 25
"Cedar" | NULL | 2024-02-11 | NULL
"Damson" | NULL | NULL | NULL
"Elm" | 25 | NULL | 0
"Fir" | NULL | NULL | NULL
"Ghost" | NULL | NULL | NULL

-- case correlated_inner_name_hides_outer
SELECT sale FROM sales s WHERE amount >= (SELECT avg(amount) FROM sales WHERE item = s.item)
----
sale int
1
2
3
9

-- case correlated_duplicates_no_row_asks_for
SELECT name, (SELECT sale FROM sales x WHERE x.shop = s.shop) AS only_sale FROM (SELECT * FROM shops WHERE shop > 2) s
----
name string | only_sale int
"Cedar" | 6
"Damson" | NULL
"Elm" | 7
"Fir" | NULL

-- case correlated_latest_row
SELECT name, (SELECT item FROM sales x WHERE x.shop = s.shop ORDER BY day DESC, sale LIMIT 1) AS last_item FROM shops s
----
name string | last_item string
"Alder" | "tea"
"Birch" | "oil"
"Cedar" | "jam"
"Damson" | NULL
"Elm" | NULL
"Fir" | NULL
"Ghost" | NULL

-- case correlated_running_total
SELECT sale, (SELECT sum(b.amount) FROM sales b WHERE b.shop = a.shop AND b.day <= a.day) AS running,
  (SELECT count(*) + 1 FROM sales b WHERE b.amount > a.amount) AS place
FROM sales a
----
sale int | running bigint | place bigint
1 | 60 | 2
2 | 100 | 4
3 | 160 | 2
4 | 15 | 6
5 | 15 | 1
6 | NULL | 1
7 | NULL | 5
8 | NULL | 7
9 | 70 | 1

-- case correlated_outer_duplicates_and_null_keys
SELECT a, (SELECT sum(q.id) FROM pairs q WHERE q.b <=> p.a) AS null_safe, (SELECT sum(q.id)
  FROM pairs q WHERE q.b = coalesce(p.a, 9)) AS computed
FROM pairs p
----
a int | null_safe bigint | computed bigint
1 | 1 | 1
1 | 1 | 1
1 | 1 | 1
2 | 10 | 10
3 | 7 | 7
3 | 7 | 7
4 | NULL | NULL
NULL | 18 | 9
NULL | 18 | 9

-- case correlated_outer_column_in_select_list
SELECT name, (SELECT s.goal * 2) AS doubled, (SELECT s.goal - quota FROM zones z
  WHERE z.zone = s.zone) AS over_quota
FROM shops s
----
name string | doubled int | over_quota int
"Alder" | 200 | 70
"Birch" | 80 | 10
"Cedar" | NULL | NULL
"Damson" | 0 | NULL
"Elm" | 50 | NULL
"Fir" | 120 | NULL
"Ghost" | 20 | -20

-- case correlated_in_aggregate_argument
SELECT zone, sum((SELECT count(*) FROM sales x WHERE x.shop = s.shop)) AS sold, min((SELECT count(*)
  FROM sales x WHERE x.shop = s.shop)) AS fewest
FROM shops s
GROUP BY zone
----
zone string | sold bigint | fewest bigint
"east" | 0 | 0
"north" | 5 | 0
"south" | 1 | 0
NULL | 1 | 1

-- case correlated_as_grouping_key
SELECT (SELECT max(lead) FROM zones z WHERE z.zone = s.zone) AS boss, count(*) AS n FROM shops s GROUP BY 1
----
boss string | n bigint
"Nia" | 3
"Sol" | 2
NULL | 2

-- case correlated_alias_in_order_by, ordered
SELECT name, (SELECT sum(amount) FROM sales x WHERE x.shop = s.shop) AS total
FROM shops s
ORDER BY total DESC, name LIMIT 5
----
name string | total bigint
"Alder" | 160
"Elm" | 25
"Birch" | 15
"Cedar" | NULL
"Damson" | NULL

-- case count_bug_in_where
SELECT name FROM shops s WHERE (SELECT count(*) FROM sales x WHERE x.shop = s.shop AND amount > 20) < 1
----
name string
"Birch"
"Cedar"
"Damson"
"Fir"
"Ghost"

-- case count_bug_inside_expressions
SELECT name, (SELECT count(*) + 10 FROM sales x WHERE x.shop = s.shop) AS a, (SELECT coalesce(sum(amount),
  -1) FROM sales x WHERE x.shop = s.shop) AS b, (SELECT CASE WHEN count(*) = 0 THEN 'none' WHEN count(*) > 1 THEN 'many' END
  FROM sales x WHERE x.shop = s.shop) AS c, (SELECT max(amount) IS NULL FROM sales x
  WHERE x.shop = s.shop) AS d
FROM shops s
----
name string | a bigint | b bigint | c string | d boolean
"Alder" | 13 | 160 | "many" | false
"Birch" | 12 | 15 | "many" | false
"Cedar" | 11 | -1 | NULL | true
"Damson" | 10 | -1 | "none" | true
"Elm" | 11 | 25 | NULL | false
"Fir" | 10 | -1 | "none" | true
"Ghost" | 10 | -1 | "none" | true

-- case count_bug_with_having
SELECT name, (SELECT count(*) FROM sales x WHERE x.shop = s.shop HAVING count(*) < 2) AS few,
  (SELECT count(*) FROM sales x WHERE x.shop = s.shop HAVING count(*) > 1) AS many
FROM shops s
----
name string | few bigint | many bigint
"Alder" | NULL | 3
"Birch" | NULL | 2
"Cedar" | 1 | NULL
"Damson" | 0 | NULL
"Elm" | 1 | NULL
"Fir" | 0 | NULL
"Ghost" | 0 | NULL

-- case count_bug_under_in
SELECT name FROM shops s WHERE goal IN (SELECT count(*) * 20 FROM sales x WHERE x.shop = s.shop)
----
name string
"Birch"
"Damson"

-- case large_not_in_one_late_null
SELECT 'null' AS how, count(*) AS n, sum(id) AS total
FROM range(1000)
WHERE id NOT IN (SELECT nullif(id * 2, 119998) FROM range(0, 60000, 1, 4))
UNION ALL SELECT 'no null', count(*), sum(id)
FROM range(100000)
WHERE id NOT IN (SELECT id * 2 FROM range(0, 60000, 1, 4))
----
how string | n bigint | total bigint
"no null" | 50000 | 2500000000
"null" | 0 | NULL

-- case large_correlated_count_and_exists
WITH e AS (SELECT id, IF(id % 2 = 0, 7, id % 30011) AS k FROM range(100000))
SELECT n, flagged, count(*) AS keys, sum(id) AS total
FROM (SELECT id, (SELECT count(*) FROM e WHERE e.k = u.id) AS n, id % 1000 = 0 OR EXISTS (SELECT 1
  FROM e WHERE e.k = u.id AND e.id > 90000) AS flagged FROM range(50000) u)
GROUP BY n, flagged
----
n bigint | flagged boolean | keys bigint | total bigint
0 | false | 19970 | 798899945
0 | true | 19 | 760000
1 | false | 10001 | 199909758
1 | true | 21 | 420000
2 | false | 14988 | 224670114
2 | true | 5000 | 25315176
50002 | true | 1 | 7
