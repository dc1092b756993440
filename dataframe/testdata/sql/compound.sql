-- include views/shops.sql

-- case exists_with_limit
SELECT name FROM shops s WHERE EXISTS (SELECT 1 FROM sales x WHERE x.shop = s.shop LIMIT 1)
----
name string
"Alder"
"Birch"
"Cedar"
"Elm"

-- case exists_with_offset
SELECT name FROM shops s WHERE EXISTS (SELECT 1 FROM sales x WHERE x.shop = s.shop ORDER BY sale LIMIT 5 OFFSET 2)
----
name string
"Alder"

-- case exists_with_window
SELECT name
FROM shops s
WHERE EXISTS (SELECT 1 FROM (SELECT rank() OVER (ORDER BY amount) AS r FROM sales x
  WHERE x.shop = s.shop) WHERE r = 2)
----
name string
"Alder"
"Birch"

-- case exists_with_join
SELECT name FROM shops s WHERE EXISTS (SELECT 1 FROM sales x JOIN refunds r ON r.sale = x.sale AND x.shop = s.shop)
----
name string
"Alder"
"Birch"

-- case exists_with_left_join
SELECT name
FROM shops s
WHERE EXISTS (SELECT 1 FROM (SELECT * FROM sales x WHERE x.shop = s.shop) x LEFT JOIN refunds r USING (sale)
  WHERE r.back IS NULL)
----
name string
"Alder"
"Birch"
"Cedar"
"Elm"

-- case exists_with_having_count
SELECT name FROM shops s WHERE EXISTS (SELECT 1 FROM sales x WHERE x.shop = s.shop HAVING count(*) = 0)
----
name string
"Damson"
"Fir"
"Ghost"

-- case exists_with_intersect
SELECT name
FROM shops s
WHERE EXISTS (SELECT sale FROM sales x WHERE x.shop = s.shop INTERSECT SELECT sale
  FROM refunds)
----
name string
"Alder"
"Birch"

-- case exists_with_except
SELECT name FROM shops s WHERE EXISTS (SELECT sale FROM sales x WHERE x.shop = s.shop EXCEPT SELECT sale FROM refunds)
----
name string
"Alder"
"Birch"
"Cedar"
"Elm"

-- case exists_with_generator
SELECT name FROM shops s WHERE EXISTS (SELECT 1 FROM explode(array(s.shop, s.goal)) WHERE col = 2)
----
name string
"Birch"

-- case exists_on_outer_only
SELECT name FROM shops s WHERE EXISTS (SELECT 1 FROM zones WHERE s.goal > 40)
----
name string
"Alder"
"Fir"

-- case in_with_aggregate
SELECT name FROM shops s WHERE 0 IN (SELECT count(*) FROM sales x WHERE x.shop = s.shop)
----
name string
"Damson"
"Fir"
"Ghost"

-- case in_with_distinct
SELECT name FROM shops s WHERE 'tea' IN (SELECT DISTINCT item FROM sales x WHERE x.shop = s.shop)
----
name string
"Alder"
"Birch"

-- case in_with_union
SELECT name FROM shops WHERE shop IN (SELECT 1 UNION SELECT sale FROM refunds)
----
name string
"Alder"
"Damson"

-- case in_with_order_limit
SELECT sale
FROM sales s
WHERE sale IN (SELECT sale FROM sales x WHERE x.shop = s.shop ORDER BY amount DESC, sale LIMIT 2)
----
sale int
1
3
4
5
6
7
9

-- case in_with_values
SELECT name FROM shops WHERE shop IN (VALUES 1, 3)
----
name string
"Alder"
"Cedar"

-- case in_pairs_correlated
SELECT sale
FROM sales s
WHERE (shop, amount) IN (SELECT shop, max(amount) FROM sales x WHERE x.item = s.item
  GROUP BY shop)
----
sale int
1
2
3
4
9

-- case not_in_pairs_correlated
SELECT id FROM pairs p WHERE (a, b) NOT IN (SELECT b, a FROM pairs q WHERE q.id > p.id)
----
id int
8
9

-- case in_having
SELECT shop, count(*) AS n FROM sales GROUP BY shop HAVING count(*) IN (SELECT shop FROM shops)
----
shop int | n bigint
1 | 3
2 | 2
3 | 1
5 | 1
9 | 1
NULL | 1

-- case in_join_condition
SELECT name, zones.lead
FROM shops LEFT JOIN zones ON shops.zone = zones.zone AND shops.shop IN (SELECT shop
  FROM sales WHERE item = 'jam')
----
name string | lead string
"Alder" | "Nia"
"Birch" | NULL
"Cedar" | "Sol"
"Damson" | NULL
"Elm" | NULL
"Fir" | NULL
"Ghost" | NULL

-- case scalar_count_with_group
SELECT name, (SELECT count(*) FROM sales x WHERE x.shop = s.shop GROUP BY x.shop) AS n FROM shops s
----
name string | n bigint
"Alder" | 3
"Birch" | 2
"Cedar" | 1
"Damson" | NULL
"Elm" | 1
"Fir" | NULL
"Ghost" | NULL

-- case scalar_count_with_having
SELECT name, (SELECT count(*) FROM sales x WHERE x.shop = s.shop HAVING count(*) < 2) AS n FROM shops s
----
name string | n bigint
"Alder" | NULL
"Birch" | NULL
"Cedar" | 1
"Damson" | 0
"Elm" | 1
"Fir" | 0
"Ghost" | 0

-- case scalar_coalesced_sum
SELECT name, (SELECT coalesce(sum(amount), -1) FROM sales x WHERE x.shop = s.shop) AS n FROM shops s
----
name string | n bigint
"Alder" | 160
"Birch" | 15
"Cedar" | -1
"Damson" | -1
"Elm" | 25
"Fir" | -1
"Ghost" | -1

-- case scalar_collects
SELECT name, (SELECT sort_array(collect_list(sale)) FROM sales x WHERE x.shop = s.shop) AS sales FROM shops s
----
name string | sales array<int>
"Alder" | [1, 2, 3]
"Birch" | [4, 5]
"Cedar" | [6]
"Damson" | []
"Elm" | [7]
"Fir" | []
"Ghost" | []

-- case scalar_count_distinct
SELECT name, (SELECT count(DISTINCT item) FROM sales x WHERE x.shop = s.shop) AS n FROM shops s
----
name string | n bigint
"Alder" | 2
"Birch" | 2
"Cedar" | 1
"Damson" | 0
"Elm" | 0
"Fir" | 0
"Ghost" | 0

-- case scalar_over_nested_count
SELECT name, (SELECT max(n) FROM (SELECT item, count(*) AS n FROM sales x
  WHERE x.shop = s.shop GROUP BY item)) AS n
FROM shops s
----
name string | n bigint
"Alder" | 2
"Birch" | 1
"Cedar" | 1
"Damson" | NULL
"Elm" | 1
"Fir" | NULL
"Ghost" | NULL

-- case scalar_or_correlation
SELECT name, (SELECT count(*) FROM sales x WHERE x.shop = s.shop OR x.amount = s.goal) AS n FROM shops s
----
name string | n bigint
"Alder" | 3
"Birch" | 3
"Cedar" | 1
"Damson" | 0
"Elm" | 1
"Fir" | 2
"Ghost" | 1

-- case scalar_struct
SELECT name, (SELECT max(struct(amount, sale)) FROM sales x WHERE x.shop = s.shop).sale AS best FROM shops s
----
name string | best int
"Alder" | 3
"Birch" | 4
"Cedar" | 6
"Damson" | NULL
"Elm" | 7
"Fir" | NULL
"Ghost" | NULL

-- case scalar_guarded_by_case
SELECT name, CASE WHEN shop > 2 THEN (SELECT max(sale) FROM sales x WHERE x.shop = s.shop) END AS last FROM shops s
----
name string | last int
"Alder" | NULL
"Birch" | NULL
"Cedar" | 6
"Damson" | NULL
"Elm" | 7
"Fir" | NULL
"Ghost" | NULL

-- case scalar_in_filter_clause
SELECT count(*) FILTER (WHERE amount > (SELECT avg(amount) FROM sales)) AS n FROM sales
----
n bigint
3

-- case scalar_in_rollup
SELECT item, sum(amount - (SELECT min(amount) FROM sales)) AS n FROM sales GROUP BY ROLLUP (item)
----
item string | n bigint
"jam" | 30
"oil" | 60
"tea" | 105
NULL | 15
NULL | 210

-- case scalar_selects_outer
SELECT name, (SELECT s.goal) AS goal, (SELECT name) AS again FROM shops s
----
name string | goal int | again string
"Alder" | 100 | "Alder"
"Birch" | 40 | "Birch"
"Cedar" | NULL | "Cedar"
"Damson" | 0 | "Damson"
"Elm" | 25 | "Elm"
"Fir" | 60 | "Fir"
"Ghost" | 10 | "Ghost"

-- case scalar_with_lambda_on_outer
SELECT name, (SELECT transform(array(1, 2), x -> x + s.shop)) AS xs FROM shops s
----
name string | xs array<int>
"Alder" | [2, 3]
"Birch" | [3, 4]
"Cedar" | [4, 5]
"Damson" | [5, 6]
"Elm" | [6, 7]
"Fir" | [7, 8]
"Ghost" | [NULL, NULL]

-- case lateral_group_by
SELECT name, item, n FROM shops s, LATERAL (SELECT item, count(*) AS n FROM sales x WHERE x.shop = s.shop GROUP BY item)
----
name string | item string | n bigint
"Alder" | "jam" | 1
"Alder" | "tea" | 2
"Birch" | "oil" | 1
"Birch" | "tea" | 1
"Cedar" | "jam" | 1
"Elm" | NULL | 1

-- case lateral_left_with_condition
SELECT name, sale
FROM shops s LEFT JOIN LATERAL (SELECT sale, amount FROM sales x WHERE x.shop = s.shop) t ON t.amount > 15
----
name string | sale int
"Alder" | 1
"Alder" | 2
"Alder" | 3
"Birch" | NULL
"Cedar" | NULL
"Damson" | NULL
"Elm" | 7
"Fir" | NULL
"Ghost" | NULL

-- case lateral_window
SELECT name, sale, r
FROM shops s, LATERAL (SELECT sale, row_number() OVER (ORDER BY sale DESC) AS r
  FROM sales x WHERE x.shop = s.shop)
----
name string | sale int | r int
"Alder" | 1 | 3
"Alder" | 2 | 2
"Alder" | 3 | 1
"Birch" | 4 | 2
"Birch" | 5 | 1
"Cedar" | 6 | 1
"Elm" | 7 | 1

-- case lateral_distinct_outer
SELECT name, g FROM shops s, LATERAL (SELECT DISTINCT s.goal AS g)
----
name string | g int
"Alder" | 100
"Birch" | 40
"Cedar" | NULL
"Damson" | 0
"Elm" | 25
"Fir" | 60
"Ghost" | 10

-- case lateral_chain
SELECT name, a, b FROM shops, LATERAL (SELECT shop * 2 AS a), LATERAL explode(sequence(1, 2)) e(b) WHERE a < 5
----
name string | a int | b int
"Alder" | 2 | 1
"Alder" | 2 | 2
"Birch" | 4 | 1
"Birch" | 4 | 2

-- case lateral_view_then_join
SELECT name, n, lead FROM (SELECT * FROM shops LATERAL VIEW explode(array(1, 2)) e AS n) JOIN zones USING (zone)
----
name string | n int | lead string
"Alder" | 1 | "Nia"
"Alder" | 2 | "Nia"
"Birch" | 1 | "Nia"
"Birch" | 2 | "Nia"
"Cedar" | 1 | "Sol"
"Cedar" | 2 | "Sol"
"Damson" | 1 | "Sol"
"Damson" | 2 | "Sol"
"Ghost" | 1 | "Nia"
"Ghost" | 2 | "Nia"

-- case lateral_view_grouped
SELECT e.n, count(*) AS shops
FROM shops LATERAL VIEW explode(sequence(1, shop)) e AS n
WHERE shop IS NOT NULL
GROUP BY e.n
----
n int | shops bigint
1 | 6
2 | 5
3 | 4
4 | 3
5 | 2
6 | 1

-- case natural_full
SELECT * FROM shops NATURAL FULL JOIN zones
----
zone string | shop int | name string | goal int | lead string | quota int
"east" | 6 | "Fir" | 60 | NULL | NULL
"north" | 1 | "Alder" | 100 | "Nia" | 30
"north" | 2 | "Birch" | 40 | "Nia" | 30
"north" | NULL | "Ghost" | 10 | "Nia" | 30
"south" | 3 | "Cedar" | NULL | "Sol" | NULL
"south" | 4 | "Damson" | 0 | "Sol" | NULL
"west" | NULL | NULL | NULL | "Wen" | 5
NULL | 5 | "Elm" | 25 | NULL | NULL
NULL | NULL | NULL | NULL | "Nobody" | 1

-- case using_then_group
SELECT zone, count(*) AS n, max(z.zone) AS known FROM shops s FULL JOIN zones z USING (zone) GROUP BY zone
----
zone string | n bigint | known string
"east" | 1 | NULL
"north" | 3 | "north"
"south" | 2 | "south"
"west" | 1 | "west"
NULL | 2 | NULL

-- case using_group_by_side
SELECT s.zone, count(*) AS n FROM shops s LEFT JOIN zones z USING (zone) GROUP BY zone
----
zone string | n bigint
"east" | 1
"north" | 3
"south" | 2
NULL | 1

-- case using_hidden_in_subquery
SELECT z.zone FROM (SELECT * FROM shops s JOIN zones z USING (zone))
----
error UNRESOLVED_COLUMN

-- case using_correlated_hidden
SELECT name FROM shops s LEFT JOIN zones z USING (zone) WHERE EXISTS (SELECT 1 FROM zones y WHERE y.zone = z.zone)
----
name string
"Alder"
"Birch"
"Cedar"
"Damson"
"Ghost"

-- case nested_join_syntax
SELECT name, sale, back FROM shops s LEFT JOIN (sales x LEFT JOIN refunds r USING (sale)) ON s.shop = x.shop
----
name string | sale int | back int
"Alder" | 1 | 20
"Alder" | 1 | 5
"Alder" | 2 | NULL
"Alder" | 3 | NULL
"Birch" | 4 | 15
"Birch" | 5 | NULL
"Cedar" | 6 | NULL
"Damson" | NULL | NULL
"Elm" | 7 | NULL
"Fir" | NULL | NULL
"Ghost" | NULL | NULL

-- case aliased_join
SELECT j.name, j.lead FROM (shops JOIN zones USING (zone)) j
----
name string | lead string
"Alder" | "Nia"
"Birch" | "Nia"
"Cedar" | "Sol"
"Damson" | "Sol"
"Ghost" | "Nia"

-- case three_way_comma
SELECT name, back FROM shops s, sales x, refunds r WHERE s.shop = x.shop AND x.sale = r.sale
----
name string | back int
"Alder" | 20
"Alder" | 5
"Birch" | 15

-- case table_named_like_column
SELECT zone.zone, lead.lead FROM zones zone JOIN zones lead ON zone.zone = lead.zone
----
zone string | lead string
"north" | "Nia"
"south" | "Sol"
"west" | "Wen"

-- case struct_named_like_table
SELECT t.a AS a FROM (SELECT struct(1 AS a) AS t, 2 AS a) t
----
a int
2

-- case struct_named_like_table_falls_back
SELECT t.b AS b FROM (SELECT struct(1 AS b) AS t, 2 AS a) t
----
b int
1

-- case distinct_with_aggregate, ordered
SELECT DISTINCT count(*) AS n FROM sales GROUP BY shop ORDER BY n
----
n bigint
1
2
3

-- case distinct_order_by_expression, ordered
SELECT DISTINCT shop FROM sales ORDER BY -shop
----
shop int
NULL
9
5
3
2
1

-- case distinct_of_generated
SELECT DISTINCT explode(array(shop, 1)) AS n FROM sales
----
n int
1
2
3
5
9
NULL

-- case having_alias_of_key
SELECT upper(item) AS u, count(*) AS n FROM sales GROUP BY 1 HAVING u <> 'TEA' AND n > 0
----
u string | n bigint
"JAM" | 2
"OIL" | 2

-- case having_hidden_key
SELECT count(*) AS n FROM sales GROUP BY item HAVING item = 'tea'
----
n bigint
4

-- case having_before_window
SELECT item, count(*) OVER () AS items FROM sales GROUP BY item HAVING count(*) > 1
----
item string | items bigint
"jam" | 3
"oil" | 3
"tea" | 3

-- case rollup_having_key
SELECT item, count(*) AS n FROM sales GROUP BY ROLLUP (item) HAVING item IS NULL
----
item string | n bigint
NULL | 1
NULL | 9

-- case rollup_order_by_hidden
SELECT item, count(*) AS n FROM sales GROUP BY ROLLUP (item) ORDER BY grouping_id() DESC, sum(amount), item
----
item string | n bigint
"jam" | 2
"oil" | 2
"tea" | 4
NULL | 1
NULL | 9

-- case rollup_expression_and_column
SELECT shop, shop % 2 AS odd, count(*) AS n FROM sales GROUP BY ROLLUP (shop % 2, shop)
----
shop int | odd int | n bigint
1 | 1 | 3
2 | 0 | 2
3 | 1 | 1
5 | 1 | 1
9 | 1 | 1
NULL | 0 | 2
NULL | 1 | 6
NULL | NULL | 1
NULL | NULL | 1
NULL | NULL | 9

-- case rollup_first_and_collect
SELECT item, size(collect_list(sale)) AS n, max_by(sale, sale) AS top, count(*) FILTER (WHERE amount > 10) AS big
FROM sales
GROUP BY CUBE (item)
----
item string | n int | top int | big bigint
"jam" | 2 | 6 | 1
"oil" | 2 | 9 | 1
"tea" | 4 | 8 | 3
NULL | 1 | 7 | 1
NULL | 9 | 9 | 6

-- case rollup_repeated_key
SELECT item, count(*) AS n, grouping_id() AS g FROM sales GROUP BY item, ROLLUP (item)
----
item string | n bigint | g bigint
"jam" | 2 | 0
"jam" | 2 | 0
"oil" | 2 | 0
"oil" | 2 | 0
"tea" | 4 | 0
"tea" | 4 | 0
NULL | 1 | 0
NULL | 1 | 0

-- case rollup_window
SELECT item, sum(amount) AS total, sum(sum(amount)) OVER (PARTITION BY grouping(item)) AS level
FROM sales
GROUP BY ROLLUP (item)
----
item string | total bigint | level bigint
"jam" | 40 | 280
"oil" | 70 | 280
"tea" | 145 | 280
NULL | 25 | 280
NULL | 280 | 280

-- case sets_id_order
SELECT item, shop, grouping_id() AS g FROM sales GROUP BY GROUPING SETS ((shop), (item, shop), (item))
----
item string | shop int | g bigint
"jam" | 1 | 0
"jam" | 3 | 0
"jam" | NULL | 2
"oil" | 2 | 0
"oil" | 9 | 0
"oil" | NULL | 2
"tea" | 1 | 0
"tea" | 2 | 0
"tea" | NULL | 0
"tea" | NULL | 2
NULL | 1 | 1
NULL | 2 | 1
NULL | 3 | 1
NULL | 5 | 0
NULL | 5 | 1
NULL | 9 | 1
NULL | NULL | 1
NULL | NULL | 2

-- case group_by_case_twice
SELECT CASE WHEN amount > 10 THEN 'big' ELSE 'small' END AS size, count(*) AS n
FROM sales
GROUP BY CASE WHEN amount > 10 THEN 'big' ELSE 'small' END
----
size string | n bigint
"big" | 6
"small" | 3

-- case group_by_in_list
SELECT shop IN (1, 2) AS early, amount BETWEEN 1 AND 10 AS small, count(*) AS n
FROM sales
GROUP BY shop IN (1, 2), amount BETWEEN 1 AND 10
----
early boolean | small boolean | n bigint
NULL | true | 1
false | NULL | 1
false | false | 2
true | NULL | 1
true | false | 4

-- case group_by_part_of_conjunction
SELECT shop > 1 AND amount > 5 AND item = 'tea' AS a FROM sales GROUP BY shop > 1 AND amount > 5, item
----
a boolean
NULL
NULL
false
false
false
false
false
true

-- case group_by_cast
SELECT CAST(day AS STRING) || '!' AS d FROM sales GROUP BY string(day)
----
d string
"2024-01-03!"
"2024-01-09!"
"2024-01-15!"
"2024-01-20!"
"2024-02-01!"
"2024-02-11!"
"2024-03-01!"
NULL

-- case group_by_synonym
SELECT substr(item, 1, 1) AS c, count(*) AS n FROM sales GROUP BY substring(item, 1, 1)
----
c string | n bigint
"j" | 2
"o" | 2
"t" | 4
NULL | 1

-- case group_by_other_synonym
SELECT ucase(item) AS c, nvl(shop, 0) AS s FROM sales GROUP BY upper(item), coalesce(shop, 0)
----
c string | s int
"JAM" | 1
"JAM" | 3
"OIL" | 2
"OIL" | 9
"TEA" | 0
"TEA" | 1
"TEA" | 2
NULL | 5

-- case group_by_literal_string
SELECT count(*) AS n FROM sales GROUP BY 'a'
----
n bigint
9

-- case group_by_all_with_window
SELECT item, count(*) AS n, rank() OVER (ORDER BY count(*)) AS r FROM sales GROUP BY ALL
----
item string | n bigint | r int
"jam" | 2 | 2
"oil" | 2 | 2
"tea" | 4 | 4
NULL | 1 | 1

-- case group_by_all_with_mixed
SELECT shop, shop + count(*) AS n FROM sales GROUP BY ALL
----
shop int | n bigint
1 | 4
2 | 4
3 | 4
5 | 6
9 | 10
NULL | NULL

-- case group_by_random_position
SELECT sum(n) AS n FROM (SELECT floor(rand() * 3), count(*) AS n FROM range(50) GROUP BY 1)
----
n bigint
50

-- case window_alias_shadows
SELECT item, sum(amount) AS amount, rank() OVER (ORDER BY sum(amount)) AS r FROM sales GROUP BY item
----
item string | amount bigint | r int
"jam" | 40 | 2
"oil" | 70 | 3
"tea" | 145 | 4
NULL | 25 | 1

-- case window_order_by_result, ordered
SELECT sale, rank() OVER (ORDER BY amount) AS r FROM sales ORDER BY r, day, sale
----
sale int | r int
5 | 1
6 | 1
8 | 3
4 | 4
7 | 5
2 | 6
1 | 7
3 | 7
9 | 9

-- case window_distinct_then_limit, ordered
SELECT DISTINCT shop, max(amount) OVER (PARTITION BY shop) AS top FROM sales ORDER BY top DESC, shop LIMIT 2
----
shop int | top int
9 | 70
1 | 60

-- case window_partition_by_constant
SELECT sale, count(*) OVER (PARTITION BY 1) AS n FROM sales
----
sale int | n bigint
1 | 9
2 | 9
3 | 9
4 | 9
5 | 9
6 | 9
7 | 9
8 | 9
9 | 9

-- case window_range_near_limit
SELECT x, count(*) OVER (ORDER BY x RANGE BETWEEN CURRENT ROW AND 10 FOLLOWING) AS n
FROM VALUES (100Y), (110Y), (117Y) t(x)
----
x tinyint | n bigint
100 | 2
110 | 2
117 | 1

-- case window_range_fraction_on_int
SELECT sale, count(*) OVER (ORDER BY sale RANGE 1.5 PRECEDING) AS n FROM sales
----
sale int | n bigint
1 | 1
2 | 2
3 | 2
4 | 2
5 | 2
6 | 2
7 | 2
8 | 2
9 | 2

-- case window_range_double
SELECT sale, count(*) OVER (ORDER BY amount / 3 DESC RANGE BETWEEN 2 PRECEDING AND 0 FOLLOWING) AS n FROM sales
----
sale int | n bigint
1 | 2
2 | 1
3 | 2
4 | 1
5 | 2
6 | 2
7 | 1
8 | 2
9 | 1

-- case window_range_float
SELECT x, count(*) OVER (ORDER BY x RANGE 0.1 PRECEDING) AS n FROM VALUES (0.1F), (0.2F), (0.3F), (0.4F) t(x)
----
x float | n bigint
0.1000000015 | 1
0.200000003 | 2
0.3000000119 | 1
0.400000006 | 2

-- case window_range_hours_on_date
SELECT sale, count(*) OVER (ORDER BY day RANGE INTERVAL 36 HOURS PRECEDING) AS n FROM sales
----
error DATATYPE_MISMATCH

-- case window_any_value
SELECT sale, any_value(amount) IGNORE NULLS OVER (ORDER BY sale ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING) AS a,
  last(amount) OVER (ORDER BY sale) AS b, count(1) OVER (ORDER BY sale ROWS 0 PRECEDING) AS c
FROM sales
----
sale int | a int | b int | c bigint
1 | 60 | 60 | 1
2 | 40 | 40 | 1
3 | 60 | 60 | 1
4 | 15 | 15 | 1
5 | NULL | NULL | 1
6 | 25 | NULL | 1
7 | 25 | 25 | 1
8 | 10 | 10 | 1
9 | 70 | 70 | 1

-- case window_listagg
SELECT sale, listagg(item, ',') WITHIN GROUP (ORDER BY sale) OVER (PARTITION BY shop) AS items FROM sales
----
sale int | items string
1 | "tea,jam,tea"
2 | "tea,jam,tea"
3 | "tea,jam,tea"
4 | "tea,oil"
5 | "tea,oil"
6 | "jam"
7 | NULL
8 | "tea"
9 | "oil"

-- case except_chain
SELECT shop FROM shops EXCEPT SELECT 1 EXCEPT ALL SELECT 2.0
----
shop decimal(11,1)
3.0
4.0
5.0
6.0
NULL

-- case intersect_of_nested
SELECT array(a, b) AS x FROM pairs INTERSECT SELECT array(b, a) FROM pairs
----
x array<int>
[1, 1]
[2, 2]
[3, 3]
[NULL, NULL]

-- case intersect_zero_and_nan
SELECT * FROM VALUES (0D), (double('NaN')), (1D) t(x) INTERSECT ALL VALUES (-0D), (double('NaN'))
----
x double
0
NaN

-- case union_same_column_twice
SELECT a, a FROM pairs UNION SELECT a, b FROM pairs
----
a int | a int
1 | 1
1 | 2
1 | NULL
2 | 2
3 | 3
3 | NULL
4 | 4
4 | 9
NULL | 2
NULL | NULL

-- case union_null_then_typed
SELECT NULL AS a, array() AS b UNION ALL SELECT NULL, array(1) UNION ALL SELECT 'x', array(2.5)
----
a string | b array<decimal(11,1)>
"x" | [2.5]
NULL | [1.0]
NULL | []

-- case union_limits_inside
(SELECT sale FROM sales ORDER BY sale LIMIT 1) UNION ALL (SELECT sale FROM sales ORDER BY sale DESC LIMIT 1)
----
sale int
1
9

-- case union_distinct_then_wider
SELECT 1 AS a UNION SELECT 1 UNION ALL SELECT 1.0 UNION ALL SELECT 1
----
a decimal(11,1)
1.0
1.0
1.0

-- case union_of_strings_then_numbers
SELECT '1' AS a UNION SELECT '01' UNION ALL SELECT 2
----
a bigint
1
1
2

-- case union_number_string_decimal
SELECT 1 AS a UNION ALL SELECT '2' UNION ALL SELECT 2.5
----
a decimal(21,1)
1.0
2.0
2.5

-- case coalesce_string_between_numbers
SELECT coalesce(1, '2', 2.5) AS a, coalesce('2', 1, 2.5) AS b, CASE WHEN true THEN 1 WHEN false THEN '2' ELSE 2.5 END AS c
----
a decimal(21,1) | b decimal(21,1) | c decimal(21,1)
1.0 | 2.0 | 1.0

-- case nullif_keeps_type
SELECT nullif(1, 1.0) AS a, nullif('01', 1) AS b, nullif(NULL, 1) AS c, nvl2(NULL, 1, 2.5) AS d
----
a int | b string | c void | d decimal(11,1)
NULL | NULL | NULL | 2.5

-- case in_of_nulls
SELECT NULL IN (1) AS a, 1 IN (NULL) AS b, NULL IN (NULL) AS c, array(1) IN (array(1), array(2)) AS d,
  0D IN (-0D) AS e, double('NaN') IN (double('NaN')) AS f
----
a boolean | b boolean | c boolean | d boolean | e boolean | f boolean
NULL | NULL | NULL | true | true | true

-- case in_of_bad_string
SELECT name FROM shops WHERE shop IN ('x')
----
error CAST_INVALID_INPUT

-- case between_symmetric_types
SELECT sale FROM sales WHERE amount NOT BETWEEN 5.5 AND '20'
----
sale int
1
2
3
7
9

-- case cte_named_like_view
WITH sales AS (SELECT * FROM sales WHERE shop = 1) SELECT count(*) AS n FROM sales
----
n bigint
3

-- case cte_in_subquery_twice
SELECT (WITH c AS (SELECT sale FROM sales) SELECT count(*) FROM c a, c b) AS n
----
n bigint
81

-- case cte_in_between
WITH c AS (SELECT max(sale) AS m FROM sales) SELECT shop FROM shops WHERE (SELECT m FROM c) - shop BETWEEN 5 AND 7
----
shop int
2
3
4

-- case cte_correlated_use
WITH c AS (SELECT shop, sum(amount) AS t FROM sales GROUP BY shop)
SELECT shop
FROM c
WHERE t > (SELECT avg(t) FROM c d WHERE d.shop <> c.shop)
----
shop int
1
9

-- case cte_ordered
WITH c AS (SELECT sale FROM sales ORDER BY sale DESC LIMIT 3) SELECT * FROM c UNION ALL SELECT -sale FROM c
----
sale int
-7
-8
-9
7
8
9

-- case recursion_fibonacci
WITH RECURSIVE f(a, b) AS (SELECT 0L, 1L UNION ALL SELECT b, a + b FROM f
  WHERE b < 50)
SELECT sort_array(collect_list(a)) AS xs
FROM f
----
xs array<bigint>
[0, 1, 1, 2, 3, 5, 8, 13, 21, 34]

-- case recursion_array_path
WITH RECURSIVE w(n, path) AS (SELECT 1, array(1) UNION ALL SELECT b, concat(path, array(b))
  FROM w JOIN pairs ON a = n WHERE NOT array_contains(path, b))
SELECT *
FROM w
----
n int | path array<int>
1 | [1]
2 | [1, 2]

-- case recursion_with_subquery
WITH RECURSIVE r(n) AS (SELECT min(shop) FROM shops UNION ALL SELECT n + 1
  FROM r WHERE n < (SELECT max(shop) FROM shops))
SELECT *
FROM r
----
n int
1
2
3
4
5
6

-- case recursion_two_tables
WITH RECURSIVE a(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM a WHERE n < 3), b(n) AS (SELECT n
  FROM a UNION ALL SELECT n * 10 FROM b WHERE n < 50)
SELECT *
FROM b
----
n int
1
10
100
2
20
200
3
30
300

-- case recursion_shared_inside
WITH RECURSIVE e AS (SELECT a, b FROM pairs WHERE a < b), r(n) AS (SELECT min(a)
  FROM e UNION ALL SELECT b FROM r JOIN e ON a = n)
SELECT *
FROM r
----
n int
1
2

-- case recursion_two_anchors
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT 10 UNION ALL SELECT n + 1 FROM r WHERE n % 10 < 2) SELECT * FROM r
----
n int
1
10
11
12
2

-- case recursion_in_exists
SELECT name
FROM shops
WHERE shop IN (WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 2 FROM r
  WHERE n < 4) SELECT n FROM r)
----
name string
"Alder"
"Cedar"
"Elm"

-- case recursion_dates
WITH RECURSIVE d(day) AS (SELECT DATE '2024-01-30' UNION ALL SELECT day + 1
  FROM d WHERE day < '2024-02-02')
SELECT *
FROM d
----
day date
2024-01-30
2024-01-31
2024-02-01
2024-02-02

-- case pivot_then_join
SELECT name, tea
FROM (SELECT shop, item, amount FROM sales) PIVOT (sum(amount) FOR item IN ('tea', 'jam')) JOIN shops USING (shop)
----
name string | tea bigint
"Alder" | 120
"Birch" | 15
"Cedar" | NULL
"Elm" | NULL

-- case pivot_then_where, ordered
SELECT *
FROM (SELECT shop, item, amount FROM sales) PIVOT (avg(amount), count(DISTINCT amount) AS kinds FOR item IN ('tea'))
WHERE shop < 3
ORDER BY shop
----
shop int | tea_avg(amount) double | tea_kinds bigint
1 | 60 | 1
2 | 15 | 1

-- case pivot_without_keys
SELECT * FROM (SELECT item, amount FROM sales) PIVOT (sum(amount * 2) FOR item IN ('tea', 'none'))
----
tea bigint | none bigint
290 | NULL

-- case pivot_by_date
SELECT * FROM (SELECT item, day FROM sales) PIVOT (count(*) FOR day IN ('2024-01-03', DATE '2024-01-04'))
----
item string | 2024-01-03 bigint | 2024-01-04 bigint
"jam" | NULL | NULL
"oil" | NULL | NULL
"tea" | 2 | NULL
NULL | NULL | NULL

-- case pivot_then_unpivot
SELECT *
FROM (SELECT * FROM (SELECT shop, item, amount FROM sales) PIVOT (sum(amount) FOR item IN ('tea', 'jam'))) UNPIVOT (total FOR item IN (tea,
  jam))
----
shop int | item string | total bigint
1 | "jam" | 40
1 | "tea" | 120
2 | "tea" | 15
NULL | "tea" | 10

-- case sort_by_then_limit
SELECT count(*) AS n FROM (SELECT * FROM sales SORT BY amount LIMIT 3)
----
n bigint
3

-- case distribute_by_hidden
SELECT sale FROM sales DISTRIBUTE BY shop SORT BY amount
----
sale int
1
2
3
4
5
6
7
8
9

-- case hint_of_unknown_column
SELECT /*+ REPARTITION(nope) */ * FROM shops
----
error UNRESOLVED_COLUMN

-- case limit_zero
SELECT * FROM sales LIMIT 0
----
sale int | shop int | item string | amount int | day date

-- case select_without_from_where
SELECT 1 AS a WHERE 1 = 0
----
a int

-- case select_without_from_aggregate
SELECT count(*) AS n, max(2) AS m, row_number() OVER (ORDER BY 1) AS r
----
n bigint | m int | r int
1 | 2 | 1

-- case number_then_alias
SELECT 1a FROM (SELECT 2 AS `1a`)
----
1a int
2

-- case number_then_dot
SELECT t.1a AS a, 1.e1 AS b, 1 .e AS c FROM (SELECT 2 AS 1a) t
----
error INVALID_EXTRACT_BASE_FIELD_TYPE

-- case string_alias
SELECT 1 AS 'a'
----
error PARSE_SYNTAX_ERROR

-- case current_date_column
SELECT current_date FROM (SELECT 1 AS current_date)
----
current_date int
1

-- case left_right_functions
SELECT left(name, 1) AS l, right(name, 1) r FROM shops left JOIN zones USING (zone)
----
l string | r string
"A" | "r"
"B" | "h"
"C" | "r"
"D" | "n"
"E" | "m"
"F" | "r"
"G" | "t"

-- case array_type_spacing
SELECT CAST(array(array(1)) AS ARRAY<ARRAY<BIGINT>>) AS a, CAST(map(1, array(array(2))) AS MAP<INT,ARRAY<ARRAY<STRING>>>) AS b,
  CAST(1 AS VARCHAR(3)) AS c, CAST(1 AS DEC) AS d, CAST(struct(1) AS STRUCT<x LONG>) AS e
----
a array<array<bigint>> | b map<int,array<array<string>>> | c string | d decimal(10,0) | e struct<x:bigint>
[[1]] | {1: [["2"]]} | "1" | 1 | (1)
