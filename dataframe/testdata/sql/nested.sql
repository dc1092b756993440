CREATE OR REPLACE TEMP VIEW lists AS SELECT * FROM VALUES
  (1, array(3, 1, 2), array(2, 3, 4), 2),
  (2, array(5, NULL, 5, -1), array(NULL, 5), 5),
  (3, array(), array(1), 1),
  (4, NULL, array(7, 8), 3),
  (5, array(NULL), array(), NULL),
  (6, array(9), NULL, -1),
  (7, array(2, 2, 0, 8, 2), array(8, 6, 6, 1, 0), 0)
  AS t(id, xs, ys, n);

CREATE OR REPLACE TEMP VIEW posts AS SELECT * FROM VALUES
  (1, 'go fast go', array('go', 'Data', 'go'), array(array(1, 2), array(3))),
  (2, 'a,b,,c', array('', NULL, 'éclair', 'zoo'), array(array(), array(4, NULL))),
  (3, '', array(), array()),
  (4, NULL, NULL, NULL),
  (5, 'solo', array('sql'), array(array(5), NULL))
  AS t(id, title, tags, grid);

CREATE OR REPLACE TEMP VIEW dicts AS SELECT * FROM VALUES
  (1, map('a', 1, 'b', 2), map('c', 30), 'a'),
  (2, map('z', 26, 'b', NULL, 'A', 0), map('b', 20, 'y', NULL), 'b'),
  (3, map(), map('a', 10), 'a'),
  (4, NULL, map('q', 1), 'q'),
  (5, map('', -1), NULL, NULL)
  AS t(id, m, other, k);

CREATE OR REPLACE TEMP VIEW people AS SELECT * FROM VALUES
  (1, named_struct('name', 'Ann', 'age', 34, 'home', named_struct('city', 'Oslo', 'zip', '0150')), array(named_struct('sku', 'tea', 'qty', 2, 'price', 4.50), named_struct('sku', 'jam', 'qty', 1, 'price', 3.25))),
  (2, named_struct('name', 'Bob', 'age', NULL, 'home', NULL), array(named_struct('sku', 'tea', 'qty', NULL, 'price', 4.75), NULL, named_struct('sku', 'oil', 'qty', 3, 'price', 9.99))),
  (3, named_struct('name', NULL, 'age', NULL, 'home', named_struct('city', NULL, 'zip', NULL)), array()),
  (4, NULL, NULL),
  (5, named_struct('name', 'Ann', 'age', 29, 'home', named_struct('city', 'Bern', 'zip', '3000')), array(named_struct('sku', 'jam', 'qty', 10, 'price', 3.00)))
  AS t(id, who, orders);

CREATE OR REPLACE TEMP VIEW docs AS SELECT * FROM VALUES
  (1, '{"id": 1, "name": "Ann", "score": 9.5, "ok": true, "tags": ["x", "y"], "geo": {"lat": 59.9, "city": "Oslo"}, "items": [{"sku": "a", "n": 1}, {"sku": "b", "n": 2}]}'),
  (2, '{"name": null, "id": 2, "score": 7, "tags": [], "geo": {}, "items": [{"sku": "c"}], "extra": [1, {"deep": 2}]}'),
  (3, '{"id": 3000000000, "name": "Zoë", "ok": false, "tags": ["x", null], "geo": null, "items": []}'),
  (4, '{}'),
  (5, NULL)
  AS t(id, body);

-- case array_constructor_widens
SELECT id, array(id, n) AS ints, array(n, 10L) AS bigs, array(n, 1.5) AS decimals,
  array(n, 0.5D) AS doubles, array(xs, ys) AS nested
FROM lists
----
id int | ints array<int> | bigs array<bigint> | decimals array<decimal(11,1)> | doubles array<double> | nested array<array<int>>
1 | [1, 2] | [2, 10] | [2.0, 1.5] | [2, 0.5] | [[3, 1, 2], [2, 3, 4]]
2 | [2, 5] | [5, 10] | [5.0, 1.5] | [5, 0.5] | [[5, NULL, 5, -1], [NULL, 5]]
3 | [3, 1] | [1, 10] | [1.0, 1.5] | [1, 0.5] | [[], [1]]
4 | [4, 3] | [3, 10] | [3.0, 1.5] | [3, 0.5] | [NULL, [7, 8]]
5 | [5, NULL] | [NULL, 10] | [NULL, 1.5] | [NULL, 0.5] | [[NULL], []]
6 | [6, -1] | [-1, 10] | [-1.0, 1.5] | [-1, 0.5] | [[9], NULL]
7 | [7, 0] | [0, 10] | [0.0, 1.5] | [0, 0.5] | [[2, 2, 0, 8, 2], [8, 6, 6, 1, 0]]

-- case element_at_out_of_bounds
SELECT id, element_at(ys, -2) AS v FROM lists
----
error INVALID_ARRAY_INDEX_IN_ELEMENT_AT

-- case get_and_try_element_at
SELECT id, get(xs, n) AS from_zero, try_element_at(xs, nullif(n, 0)) AS from_one,
  try_element_at(xs, -4) AS from_end, get(xs, 1) AS second
FROM lists
----
id int | from_zero int | from_one int | from_end int | second int
1 | 2 | 1 | NULL | 1
2 | NULL | NULL | 5 | NULL
3 | NULL | NULL | NULL | NULL
4 | NULL | NULL | NULL | NULL
5 | NULL | NULL | NULL | NULL
6 | NULL | 9 | NULL | NULL
7 | 2 | NULL | 2 | 2

-- case nested_subscripts
SELECT id, get(get(grid, 0), 0) AS corner, get(grid, 1) AS second_row, size(try_element_at(grid, -1)) AS last_size,
  get(split(title, '[ ,]'), 2) AS third_word
FROM posts
----
id int | corner int | second_row array<int> | last_size int | third_word string
1 | 1 | [3] | 1 | "go"
2 | NULL | [4, NULL] | 2 | ""
3 | NULL | NULL | NULL | NULL
4 | NULL | NULL | NULL | NULL
5 | 5 | NULL | NULL | NULL

-- case array_contains_three_valued
SELECT id, array_contains(xs, 5) AS five, array_contains(xs, 2) AS two, array_contains(xs, n) AS own,
  array_contains(ys, 8L) AS widened
FROM lists
----
id int | five boolean | two boolean | own boolean | widened boolean
1 | false | true | true | false
2 | true | NULL | true | NULL
3 | false | false | false | false
4 | NULL | NULL | NULL | true
5 | NULL | NULL | NULL | false
6 | false | false | false | NULL
7 | false | true | true | true

-- case not_array_contains_in_where
SELECT id FROM lists WHERE NOT array_contains(xs, 9)
----
id int
1
3
7

-- case array_distinct_keeps_first
SELECT id, array_distinct(xs) AS xs, array_distinct(concat(ys, xs)) AS joined FROM lists
----
id int | xs array<int> | joined array<int>
1 | [3, 1, 2] | [2, 3, 4, 1]
2 | [5, NULL, -1] | [NULL, 5, -1]
3 | [] | [1]
4 | NULL | NULL
5 | [NULL] | [NULL]
6 | [9] | NULL
7 | [2, 0, 8] | [8, 6, 1, 0, 2]

-- case array_set_operations
SELECT id, array_union(xs, ys) AS either, array_intersect(xs, ys) AS common, array_except(xs, ys) AS only_x,
  array_except(ys, xs) AS only_y
FROM lists
----
id int | either array<int> | common array<int> | only_x array<int> | only_y array<int>
1 | [3, 1, 2, 4] | [3, 2] | [1] | [4]
2 | [5, NULL, -1] | [5, NULL] | [-1] | []
3 | [1] | [] | [] | [1]
4 | NULL | NULL | NULL | NULL
5 | [NULL] | [] | [NULL] | []
6 | NULL | NULL | NULL | NULL
7 | [2, 0, 8, 6, 1] | [0, 8] | [2] | [6, 1]

-- case string_array_set_operations
SELECT id, array_distinct(tags) AS uniq, array_union(tags, array('data', 'go')) AS more,
  array_except(tags, array('', 'go')) AS fewer, array_intersect(array('zoo', 'sql', 'go', NULL), tags) AS common
FROM posts
----
id int | uniq array<string> | more array<string> | fewer array<string> | common array<string>
1 | ["go", "Data"] | ["go", "Data", "data"] | ["Data"] | ["go"]
2 | ["", NULL, "éclair", "zoo"] | ["", NULL, "éclair", "zoo", "data", "go"] | [NULL, "éclair", "zoo"] | ["zoo", NULL]
3 | [] | ["data", "go"] | [] | []
4 | NULL | NULL | NULL | NULL
5 | ["sql"] | ["sql", "data", "go"] | ["sql"] | ["sql"]

-- case array_functions_on_nan
SELECT id, array_distinct(ds) AS uniq, array_contains(ds, double('NaN')) AS has_nan,
  array_max(ds) AS hi, array_min(ds) AS lo, sort_array(ds) AS sorted
FROM (SELECT id, array(double('NaN'), CAST(n AS DOUBLE), double('Infinity'), double('NaN')) AS ds
  FROM lists)
----
id int | uniq array<double> | has_nan boolean | hi double | lo double | sorted array<double>
1 | [NaN, 2, +Inf] | true | NaN | 2 | [2, +Inf, NaN, NaN]
2 | [NaN, 5, +Inf] | true | NaN | 5 | [5, +Inf, NaN, NaN]
3 | [NaN, 1, +Inf] | true | NaN | 1 | [1, +Inf, NaN, NaN]
4 | [NaN, 3, +Inf] | true | NaN | 3 | [3, +Inf, NaN, NaN]
5 | [NaN, NULL, +Inf] | true | NaN | +Inf | [NULL, +Inf, NaN, NaN]
6 | [NaN, -1, +Inf] | true | NaN | -1 | [-1, +Inf, NaN, NaN]
7 | [NaN, 0, +Inf] | true | NaN | 0 | [0, +Inf, NaN, NaN]

-- case array_append_prepend
SELECT id, array_append(xs, n) AS appended, array_prepend(xs, n) AS prepended FROM lists
----
id int | appended array<int> | prepended array<int>
1 | [3, 1, 2, 2] | [2, 3, 1, 2]
2 | [5, NULL, 5, -1, 5] | [5, 5, NULL, 5, -1]
3 | [1] | [1]
4 | NULL | NULL
5 | [NULL, NULL] | [NULL, NULL]
6 | [9, -1] | [-1, 9]
7 | [2, 2, 0, 8, 2, 0] | [0, 2, 2, 0, 8, 2]

-- case concat_arrays
SELECT id, concat(xs, ys) AS joined, xs || array(n) AS piped, concat(coalesce(xs, array()), coalesce(ys, array()),
  array(0L)) AS safe
FROM lists
----
id int | joined array<int> | piped array<int> | safe array<bigint>
1 | [3, 1, 2, 2, 3, 4] | [3, 1, 2, 2] | [3, 1, 2, 2, 3, 4, 0]
2 | [5, NULL, 5, -1, NULL, 5] | [5, NULL, 5, -1, 5] | [5, NULL, 5, -1, NULL, 5, 0]
3 | [1] | [1] | [1, 0]
4 | NULL | NULL | [7, 8, 0]
5 | [NULL] | [NULL, NULL] | [NULL, 0]
6 | NULL | [9, -1] | [9, 0]
7 | [2, 2, 0, 8, 2, 8, 6, 6, 1, 0] | [2, 2, 0, 8, 2, 0] | [2, 2, 0, 8, 2, 8, 6, 6, 1, 0, 0]

-- case sort_array_and_array_sort_place_nulls
SELECT id, sort_array(xs) AS up, sort_array(xs, false) AS down, array_sort(xs) AS nulls_last,
  reverse(xs) AS reversed
FROM lists
----
id int | up array<int> | down array<int> | nulls_last array<int> | reversed array<int>
1 | [1, 2, 3] | [3, 2, 1] | [1, 2, 3] | [2, 1, 3]
2 | [NULL, -1, 5, 5] | [5, 5, -1, NULL] | [-1, 5, 5, NULL] | [-1, 5, NULL, 5]
3 | [] | [] | [] | []
4 | NULL | NULL | NULL | NULL
5 | [NULL] | [NULL] | [NULL] | [NULL]
6 | [9] | [9] | [9] | [9]
7 | [0, 2, 2, 2, 8] | [8, 2, 2, 2, 0] | [0, 2, 2, 2, 8] | [2, 8, 0, 2, 2]

-- case sort_strings_and_nested_arrays
SELECT id, sort_array(tags) AS tags, array_sort(grid) AS grid, sort_array(grid, false) AS grid_down FROM posts
----
id int | tags array<string> | grid array<array<int>> | grid_down array<array<int>>
1 | ["Data", "go", "go"] | [[1, 2], [3]] | [[3], [1, 2]]
2 | [NULL, "", "zoo", "éclair"] | [[], [4, NULL]] | [[4, NULL], []]
3 | [] | [] | []
4 | NULL | NULL | NULL
5 | ["sql"] | [[5], NULL] | [[5], NULL]

-- case sort_array_of_structs
SELECT id, sort_array(orders).sku AS up, array_sort(orders).sku AS nulls_last, array_max(orders).price AS hi,
  sort_array(array_compact(orders), false) AS down
FROM people
----
id int | up array<string> | nulls_last array<string> | hi decimal(3,2) | down array<struct<sku:string,qty:int,price:decimal(3,2)>>
1 | ["jam", "tea"] | ["jam", "tea"] | 4.50 | [("tea", 2, 4.50), ("jam", 1, 3.25)]
2 | [NULL, "oil", "tea"] | ["oil", "tea", NULL] | 4.75 | [("tea", NULL, 4.75), ("oil", 3, 9.99)]
3 | [] | [] | NULL | []
4 | NULL | NULL | NULL | NULL
5 | ["jam"] | ["jam"] | 3.00 | [("jam", 10, 3.00)]

-- case arrays_zip
SELECT id, arrays_zip(xs, ys) AS pairs, arrays_zip(xs, ys).ys AS padded FROM lists
----
id int | pairs array<struct<xs:int,ys:int>> | padded array<int>
1 | [(3, 2), (1, 3), (2, 4)] | [2, 3, 4]
2 | [(5, NULL), (NULL, 5), (5, NULL), (-1, NULL)] | [NULL, 5, NULL, NULL]
3 | [(NULL, 1)] | [1]
4 | NULL | NULL
5 | [(NULL, NULL)] | [NULL]
6 | NULL | NULL
7 | [(2, 8), (2, 6), (0, 6), (8, 1), (2, 0)] | [8, 6, 6, 1, 0]

-- case array_repeat
SELECT id, array_repeat(id, n) AS ids, array_repeat(n, 2) AS twice, array_repeat(ys, 2) AS nested FROM lists
----
id int | ids array<int> | twice array<int> | nested array<array<int>>
1 | [1, 1] | [2, 2] | [[2, 3, 4], [2, 3, 4]]
2 | [2, 2, 2, 2, 2] | [5, 5] | [[NULL, 5], [NULL, 5]]
3 | [3] | [1, 1] | [[1], [1]]
4 | [4, 4, 4] | [3, 3] | [[7, 8], [7, 8]]
5 | NULL | [NULL, NULL] | [[], []]
6 | [] | [-1, -1] | [NULL, NULL]
7 | [] | [0, 0] | [[8, 6, 6, 1, 0], [8, 6, 6, 1, 0]]

-- case sequence_of_integers
SELECT id, sequence(1, n) AS upto, sequence(0, id, 3) AS stepped, sequence(id, 1L, -2) AS down FROM lists
----
id int | upto array<int> | stepped array<int> | down array<bigint>
1 | [1, 2] | [0] | [1]
2 | [1, 2, 3, 4, 5] | [0] | [2]
3 | [1] | [0, 3] | [3, 1]
4 | [1, 2, 3] | [0, 3] | [4, 2]
5 | NULL | [0, 3] | [5, 3, 1]
6 | [1, 0, -1] | [0, 3, 6] | [6, 4, 2]
7 | [1, 0] | [0, 3, 6] | [7, 5, 3, 1]

-- case cast_arrays
SELECT id, CAST(xs AS ARRAY<STRING>) AS texts, CAST(xs AS ARRAY<DECIMAL(4,1)>) AS decimals,
  CAST(xs AS ARRAY<BOOLEAN>) AS flags, CAST(xs AS STRING) AS text
FROM lists
----
id int | texts array<string> | decimals array<decimal(4,1)> | flags array<boolean> | text string
1 | ["3", "1", "2"] | [3.0, 1.0, 2.0] | [true, true, true] | "[3, 1, 2]"
2 | ["5", NULL, "5", "-1"] | [5.0, NULL, 5.0, -1.0] | [true, NULL, true, true] | "[5, null, 5, -1]"
3 | [] | [] | [] | "[]"
4 | NULL | NULL | NULL | NULL
5 | [NULL] | [NULL] | [NULL] | "[null]"
6 | ["9"] | [9.0] | [true] | "[9]"
7 | ["2", "2", "0", "8", "2"] | [2.0, 2.0, 0.0, 8.0, 2.0] | [true, true, false, true, true] | "[2, 2, 0, 8, 2]"

-- case cast_structs_and_maps_to_string
SELECT p.id, CAST(who AS STRING) AS who, CAST(orders AS STRING) AS orders, CAST(m AS STRING) AS m
FROM people p JOIN dicts d ON p.id = d.id
----
id int | who string | orders string | m string
1 | "{Ann, 34, {Oslo, 0150}}" | "[{tea, 2, 4.50}, {jam, 1, 3.25}]" | "{a -> 1, b -> 2}"
2 | "{Bob, null, null}" | "[{tea, null, 4.75}, null, {oil, 3, 9.99}]" | "{z -> 26, b -> null, A -> 0}"
3 | "{null, null, {null, null}}" | "[]" | "{}"
4 | NULL | NULL | NULL
5 | "{Ann, 29, {Bern, 3000}}" | "[{jam, 10, 3.00}]" | "{ -> -1}"

-- case conditionals_on_nested_values
SELECT id, coalesce(xs, ys) AS either, CASE WHEN n > 1 THEN xs WHEN n = 0 THEN array(0.5) END AS widened,
  if(n > 1, struct(n AS a, ys AS b), NULL) AS maybe, nullif(xs, array(9)) AS blanked
FROM lists
----
id int | either array<int> | widened array<decimal(11,1)> | maybe struct<a:int,b:array<int>> | blanked array<int>
1 | [3, 1, 2] | [3.0, 1.0, 2.0] | (2, [2, 3, 4]) | [3, 1, 2]
2 | [5, NULL, 5, -1] | [5.0, NULL, 5.0, -1.0] | (5, [NULL, 5]) | [5, NULL, 5, -1]
3 | [] | NULL | NULL | []
4 | [7, 8] | NULL | (3, [7, 8]) | NULL
5 | [NULL] | NULL | NULL | [NULL]
6 | [9] | NULL | NULL | NULL
7 | [2, 2, 0, 8, 2] | [0.5] | NULL | [2, 2, 0, 8, 2]

-- case array_comparison
SELECT id, xs < ys AS less, xs >= array(3, 1) AS prefix, xs > array(5, 0) AS null_element,
  greatest(xs, ys) AS hi, least(xs, ys) AS lo
FROM lists
----
id int | less boolean | prefix boolean | null_element boolean | hi array<int> | lo array<int>
1 | false | true | false | [3, 1, 2] | [2, 3, 4]
2 | false | true | false | [5, NULL, 5, -1] | [NULL, 5]
3 | true | false | false | [1] | []
4 | NULL | NULL | NULL | [7, 8] | [7, 8]
5 | false | false | false | [NULL] | []
6 | NULL | true | true | [9] | [9]
7 | true | false | false | [8, 6, 6, 1, 0] | [2, 2, 0, 8, 2]

-- case struct_comparison
SELECT id, struct(n, id) < struct(2, 2) AS less, (id, n) = (1, 2) AS same, struct(n) = struct(n) AS nulls_match,
  (n, id) >= (2, 1) AS keyset
FROM lists
----
id int | less boolean | same boolean | nulls_match boolean | keyset boolean
1 | true | true | true | true
2 | false | false | true | true
3 | true | false | true | false
4 | false | false | true | true
5 | true | false | true | false
6 | true | false | true | false
7 | true | false | true | false

-- case join_on_arrays
SELECT a.id AS a, b.id AS b FROM lists a JOIN lists b ON slice(sort_array(a.xs), 1, 1) = slice(sort_array(b.ys), 1, 1)
----
a int | b int
1 | 3
2 | 2
3 | 5
5 | 2
7 | 7

-- case join_on_array_contains
SELECT a.id AS a, b.id AS b FROM lists a LEFT JOIN lists b ON array_contains(a.xs, b.id)
----
a int | b int
1 | 1
1 | 2
1 | 3
2 | 5
3 | NULL
4 | NULL
5 | NULL
6 | NULL
7 | 2

-- case distinct_and_union_of_nested
SELECT who.home AS home, slice(orders.sku, 1, 1) AS first_sku
FROM people
UNION
SELECT who.home, slice(orders.sku, 1, 1)
FROM people
WHERE id > 1
----
home struct<city:string,zip:string> | first_sku array<string>
("Bern", "3000") | ["jam"]
("Oslo", "0150") | ["tea"]
(NULL, NULL) | []
NULL | NULL
NULL | ["tea"]

-- case struct_fields_through_nulls
SELECT id, who.name AS name, who.home.city AS city, who['age'] AS age, who.HOME.Zip AS zip,
  who IS NULL AS no_person, who.home IS NULL AS no_home
FROM people
----
id int | name string | city string | age int | zip string | no_person boolean | no_home boolean
1 | "Ann" | "Oslo" | 34 | "0150" | false | false
2 | "Bob" | NULL | NULL | NULL | false | true
3 | NULL | NULL | NULL | NULL | false | false
4 | NULL | NULL | NULL | NULL | true | true
5 | "Ann" | "Bern" | 29 | "3000" | false | false

-- case struct_constructors_name_fields
SELECT struct(id, who.name) AS plain, struct(id + 1, 'x') AS numbered, struct(id AS k, who.age AS years) AS aliased,
  named_struct('p', who.home, 'q', array(id)) AS named, struct(who.*) AS copied
FROM people
----
plain struct<id:int,name:string> | numbered struct<col1:int,col2:string> | aliased struct<k:int,years:int> | named struct<p:struct<city:string,zip:string>,q:array<int>> | copied struct<name:string,age:int,home:struct<city:string,zip:string>>
(1, "Ann") | (2, "x") | (1, 34) | (("Oslo", "0150"), [1]) | ("Ann", 34, ("Oslo", "0150"))
(2, "Bob") | (3, "x") | (2, NULL) | (NULL, [2]) | ("Bob", NULL, NULL)
(3, NULL) | (4, "x") | (3, NULL) | ((NULL, NULL), [3]) | (NULL, NULL, (NULL, NULL))
(4, NULL) | (5, "x") | (4, NULL) | (NULL, [4]) | (NULL, NULL, NULL)
(5, "Ann") | (6, "x") | (5, 29) | (("Bern", "3000"), [5]) | ("Ann", 29, ("Bern", "3000"))

-- case missing_struct_field
SELECT who.email AS email FROM people
----
error FIELD_NOT_FOUND

-- case field_of_array_of_structs
SELECT id, orders.sku AS skus, orders.price AS prices, get(orders, 1).qty AS second_qty,
  array_contains(orders.sku, 'jam') AS has_jam
FROM people
----
id int | skus array<string> | prices array<decimal(3,2)> | second_qty int | has_jam boolean
1 | ["tea", "jam"] | [4.50, 3.25] | 1 | true
2 | ["tea", NULL, "oil"] | [4.75, NULL, 9.99] | NULL | NULL
3 | [] | [] | NULL | false
4 | NULL | NULL | NULL | NULL
5 | ["jam"] | [3.00] | NULL | true

-- case filter_and_group_by_struct_field
SELECT who.name, count(*) AS n, max(who.home.city) AS city, sum(size(orders)) AS lines
FROM people
WHERE who IS NOT NULL
GROUP BY who.name
----
name string | n bigint | city string | lines bigint
"Ann" | 2 | "Oslo" | 3
"Bob" | 1 | NULL | 3
NULL | 1 | NULL | 0

-- case map_lookup
SELECT id, m['a'] AS a, m[k] AS own, element_at(m, 'b') AS b, try_element_at(m, '') AS blank,
  m['missing'] AS missing, m.z AS dotted
FROM dicts
----
id int | a int | own int | b int | blank int | missing int | dotted int
1 | 1 | 1 | 2 | NULL | NULL | NULL
2 | NULL | NULL | NULL | NULL | NULL | 26
3 | NULL | NULL | NULL | NULL | NULL | NULL
4 | NULL | NULL | NULL | NULL | NULL | NULL
5 | NULL | NULL | NULL | -1 | NULL | NULL

-- case map_contains_key_and_size
SELECT id, map_contains_key(m, 'b') AS has_b, m['b'] IS NOT NULL AS b_set, map_contains_key(m, k) AS has_own,
  size(m) AS n
FROM dicts
----
id int | has_b boolean | b_set boolean | has_own boolean | n int
1 | true | true | true | 2
2 | true | false | true | 3
3 | false | false | false | 0
4 | NULL | false | NULL | NULL
5 | false | false | NULL | 1

-- case map_keys_values_entries
SELECT id, map_keys(m) AS ks, map_values(m) AS vs, map_entries(m) AS entries FROM dicts
----
id int | ks array<string> | vs array<int> | entries array<struct<key:string,value:int>>
1 | ["a", "b"] | [1, 2] | [("a", 1), ("b", 2)]
2 | ["z", "b", "A"] | [26, NULL, 0] | [("z", 26), ("b", NULL), ("A", 0)]
3 | [] | [] | []
4 | NULL | NULL | NULL
5 | [""] | [-1] | [("", -1)]

-- case map_constructor_as_lookup_table
SELECT id, map(1, 'one', 2, 'two', 5, NULL)[n] AS word, map('id', id, 'n', n, 'half', 0.5) AS widened,
  map(id, xs) AS of_arrays
FROM lists
----
id int | word string | widened map<string,decimal(11,1)> | of_arrays map<int,array<int>>
1 | "two" | {half: 0.5, id: 1.0, n: 2.0} | {1: [3, 1, 2]}
2 | NULL | {half: 0.5, id: 2.0, n: 5.0} | {2: [5, NULL, 5, -1]}
3 | "one" | {half: 0.5, id: 3.0, n: 1.0} | {3: []}
4 | NULL | {half: 0.5, id: 4.0, n: 3.0} | {4: NULL}
5 | NULL | {half: 0.5, id: 5.0, n: NULL} | {5: [NULL]}
6 | NULL | {half: 0.5, id: 6.0, n: -1.0} | {6: [9]}
7 | NULL | {half: 0.5, id: 7.0, n: 0.0} | {7: [2, 2, 0, 8, 2]}

-- case map_null_key
SELECT id, map(k, id) AS m FROM dicts
----
error NULL_MAP_KEY

-- case map_concat
SELECT id, map_concat(m, other) AS merged, map_concat(coalesce(m, map()), map('new', id)) AS extended
FROM dicts
WHERE id <> 2
----
id int | merged map<string,int> | extended map<string,int>
1 | {a: 1, b: 2, c: 30} | {a: 1, b: 2, new: 1}
3 | {a: 10} | {new: 3}
4 | NULL | {new: 4}
5 | NULL | {: -1, new: 5}

-- case map_concat_duplicate_key
SELECT id, map_concat(m, other) AS merged FROM dicts
----
error DUPLICATED_MAP_KEY

-- case map_from_arrays_and_entries
SELECT id, map_from_arrays(map_keys(m), map_values(m)) AS rebuilt, map_from_entries(transform(map_entries(other),
  e -> struct(upper(e.key), e.value + 1))) AS changed
FROM dicts
----
id int | rebuilt map<string,int> | changed map<string,int>
1 | {a: 1, b: 2} | {C: 31}
2 | {A: 0, b: NULL, z: 26} | {B: 21, Y: NULL}
3 | {} | {A: 11}
4 | NULL | {Q: 2}
5 | {: -1} | NULL

-- case map_from_entries_with_null_entry
SELECT id, map_from_entries(transform(orders, o -> if(o IS NULL, NULL, struct(o.sku, o.qty)))) AS strict,
  map_from_entries(transform(array_compact(orders), o -> (o.sku, o.price))) AS prices
FROM people
----
id int | strict map<string,int> | prices map<string,decimal(3,2)>
1 | {jam: 1, tea: 2} | {jam: 3.25, tea: 4.50}
2 | NULL | {oil: 9.99, tea: 4.75}
3 | {} | {}
4 | NULL | NULL
5 | {jam: 10} | {jam: 3.00}

-- case map_from_collected_rows
SELECT id % 2 AS odd, map_from_entries(sort_array(collect_list(struct(id, xs)))) AS by_id FROM lists GROUP BY 1
----
odd int | by_id map<int,array<int>>
0 | {2: [5, NULL, 5, -1], 4: NULL, 6: [9]}
1 | {1: [3, 1, 2], 3: [], 5: [NULL], 7: [2, 2, 0, 8, 2]}

-- case str_to_map
SELECT s, str_to_map(s, '&', '=') AS m, str_to_map(s, '&', '=')['b'] AS b, str_to_map(s) AS by_default
FROM VALUES ('a=1&b=2'), ('a=&b'), ('b=x=y'), ('k:v,j:w'), (''), (NULL) AS t(s)
----
s string | m map<string,string> | b string | by_default map<string,string>
"" | {: NULL} | NULL | {: NULL}
"a=&b" | {a: "", b: NULL} | NULL | {a=&b: NULL}
"a=1&b=2" | {a: "1", b: "2"} | "2" | {a=1&b=2: NULL}
"b=x=y" | {b: "x=y"} | "x=y" | {b=x=y: NULL}
"k:v,j:w" | {k:v,j:w: NULL} | NULL | {j: "w", k: "v"}
NULL | NULL | NULL | NULL

-- case cast_map
SELECT id, CAST(m AS MAP<STRING, DOUBLE>) AS doubles, CAST(map(CAST(id AS STRING), id) AS MAP<INT, STRING>) AS swapped
FROM dicts
----
id int | doubles map<string,double> | swapped map<int,string>
1 | {a: 1, b: 2} | {1: "1"}
2 | {A: 0, b: NULL, z: 26} | {2: "2"}
3 | {} | {3: "3"}
4 | NULL | {4: "4"}
5 | {: -1} | {5: "5"}

-- case transform
SELECT id, transform(xs, x -> x * 2) AS doubled, transform(xs, x -> x + n) AS shifted,
  transform(xs, x -> coalesce(x, 0) / 2) AS halves, transform(xs, x -> 'k') AS constant
FROM lists
----
id int | doubled array<int> | shifted array<int> | halves array<double> | constant array<string>
1 | [6, 2, 4] | [5, 3, 4] | [1.5, 0.5, 1] | ["k", "k", "k"]
2 | [10, NULL, 10, -2] | [10, NULL, 10, 4] | [2.5, 0, 2.5, -0.5] | ["k", "k", "k", "k"]
3 | [] | [] | [] | []
4 | NULL | NULL | NULL | NULL
5 | [NULL] | [NULL] | [0] | ["k"]
6 | [18] | [8] | [4.5] | ["k"]
7 | [4, 4, 0, 16, 4] | [2, 2, 0, 8, 2] | [1, 1, 0, 4, 1] | ["k", "k", "k", "k", "k"]

-- case transform_nested_lambdas
SELECT id, transform(grid, r -> transform(r, c -> c * size(r) + id)) AS scaled, transform(grid, (r, i) -> filter(r,
  c -> c > i + 1)) AS kept
FROM posts
----
id int | scaled array<array<int>> | kept array<array<int>>
1 | [[3, 5], [4]] | [[2], [3]]
2 | [[], [10, NULL]] | [[], [4]]
3 | [] | []
4 | NULL | NULL
5 | [[10], NULL] | [[5], NULL]

-- case lambda_variable_shadows_column
SELECT id, transform(xs, n -> n + id) AS shadowed, transform(xs, x -> transform(ys, x -> x + 1)) AS inner_wins,
  n
FROM lists
----
id int | shadowed array<int> | inner_wins array<array<int>> | n int
1 | [4, 2, 3] | [[3, 4, 5], [3, 4, 5], [3, 4, 5]] | 2
2 | [7, NULL, 7, 1] | [[NULL, 6], [NULL, 6], [NULL, 6], [NULL, 6]] | 5
3 | [] | [] | 1
4 | NULL | NULL | 3
5 | [NULL] | [[]] | NULL
6 | [15] | [NULL] | -1
7 | [9, 9, 7, 15, 9] | [[9, 7, 7, 2, 1], [9, 7, 7, 2, 1], [9, 7, 7, 2, 1], [9, 7, 7, 2, 1], [9, 7, 7, 2, 1]] | 0

-- case lambda_runs_only_on_selected_rows
SELECT id, transform(xs, x -> 10 / x) AS tenths FROM lists WHERE id < 7
----
id int | tenths array<double>
1 | [3.333333333, 10, 5]
2 | [2, NULL, 2, -10]
3 | []
4 | NULL
5 | [NULL]
6 | [1.111111111]

-- case transform_structs
SELECT id, transform(orders, o -> o.qty * o.price) AS amounts, transform(orders, o -> struct(upper(o.sku) AS sku,
  who.name AS buyer)) AS lines
FROM people
----
id int | amounts array<decimal(14,2)> | lines array<struct<sku:string,buyer:string>>
1 | [9.00, 3.25] | [("TEA", "Ann"), ("JAM", "Ann")]
2 | [NULL, NULL, 29.97] | [("TEA", "Bob"), (NULL, "Bob"), ("OIL", "Bob")]
3 | [] | []
4 | NULL | NULL
5 | [30.00] | [("JAM", "Ann")]

-- case filter
SELECT id, filter(xs, x -> x > 1) AS large, filter(xs, x -> NOT x > 1) AS small, filter(xs, x -> x IS NULL) AS gaps,
  filter(xs, (x, i) -> i % 2 = 0) AS alternate, filter(xs, x -> array_contains(ys, x)) AS shared
FROM lists
----
id int | large array<int> | small array<int> | gaps array<int> | alternate array<int> | shared array<int>
1 | [3, 2] | [1] | [] | [3, 2] | [3, 2]
2 | [5, 5] | [-1] | [NULL] | [5, 5] | [5, 5]
3 | [] | [] | [] | [] | []
4 | NULL | NULL | NULL | NULL | NULL
5 | [] | [] | [NULL] | [NULL] | []
6 | [9] | [] | [] | [9] | []
7 | [2, 2, 8, 2] | [0] | [] | [2, 0, 2] | [0, 8]

-- case filter_then_first_match
SELECT id, get(filter(orders, o -> o.sku = 'jam'), 0).price AS jam_price, size(filter(orders, o -> o.qty > 1)) AS bulk,
  filter(orders, o -> o.price < 5).sku AS cheap
FROM people
----
id int | jam_price decimal(3,2) | bulk int | cheap array<string>
1 | 3.25 | 1 | ["tea", "jam"]
2 | NULL | 1 | ["tea"]
3 | NULL | 0 | []
4 | NULL | NULL | NULL
5 | 3.00 | 1 | ["jam"]

-- case exists_three_valued
SELECT id, exists(xs, x -> x > 4) AS large, exists(xs, x -> x > 100) AS huge, exists(xs, x -> x IS NULL) AS gap,
  exists(xs, x -> x = n) AS own
FROM lists
----
id int | large boolean | huge boolean | gap boolean | own boolean
1 | false | false | false | true
2 | true | NULL | true | true
3 | false | false | false | false
4 | NULL | NULL | NULL | NULL
5 | NULL | NULL | true | NULL
6 | true | false | false | false
7 | true | false | false | true

-- case aggregate_fold
SELECT id, aggregate(xs, 0, (acc, x) -> acc + x) AS total, aggregate(xs, 0L, (acc, x) -> acc + coalesce(x,
  0)) AS safe, reduce(xs, '', (acc, x) -> concat(acc, '/', nvl(CAST(x AS STRING), '?'))) AS path,
  aggregate(xs, n, (acc, x) -> greatest(acc, x)) AS hi
FROM lists
----
id int | total int | safe bigint | path string | hi int
1 | 6 | 6 | "/3/1/2" | 3
2 | NULL | 9 | "/5/?/5/-1" | 5
3 | 0 | 0 | "" | 1
4 | NULL | NULL | NULL | NULL
5 | NULL | 0 | "/?" | NULL
6 | 9 | 9 | "/9" | 9
7 | 14 | 14 | "/2/2/0/8/2" | 8

-- case aggregate_with_finish
SELECT id, aggregate(array_compact(xs), named_struct('total', 0, 'n', 0), (acc, x) -> named_struct('total',
  acc.total + x, 'n', acc.n + 1), acc -> try_divide(acc.total, acc.n)) AS mean
FROM lists
----
id int | mean double
1 | 2
2 | 3
3 | NULL
4 | NULL
5 | NULL
6 | 9
7 | 2.8

-- case aggregate_builds_array
SELECT id, aggregate(xs, CAST(array() AS ARRAY<INT>), (acc, x) -> array_append(acc, coalesce(try_element_at(acc,
  -1), 0) + coalesce(x, 0))) AS running
FROM lists
----
id int | running array<int>
1 | [3, 4, 6]
2 | [5, 5, 10, 9]
3 | []
4 | NULL
5 | [0]
6 | [9]
7 | [2, 4, 4, 12, 14]

-- case aggregate_decimal_total
SELECT id, aggregate(orders, CAST(0 AS DECIMAL(12,2)), (acc, o) -> CAST(acc + coalesce(o.qty * o.price, 0) AS DECIMAL(12,2))) AS exact,
  aggregate(orders, 0D, (acc, o) -> acc + coalesce(o.price, 0)) AS approximate
FROM people
----
id int | exact decimal(12,2) | approximate double
1 | 12.25 | 7.75
2 | 29.97 | 14.74
3 | 0.00 | 0
4 | NULL | NULL
5 | 30.00 | 3

-- case zip_with_pads_with_null
SELECT id, zip_with(xs, ys, (x, y) -> x * y) AS products, zip_with(xs, ys, (x, y) -> coalesce(x, y, n)) AS either,
  zip_with(xs, ys, (x, y) -> struct(x AS l, y AS r)) AS pairs
FROM lists
----
id int | products array<int> | either array<int> | pairs array<struct<l:int,r:int>>
1 | [6, 3, 8] | [3, 1, 2] | [(3, 2), (1, 3), (2, 4)]
2 | [NULL, NULL, NULL, NULL] | [5, 5, 5, -1] | [(5, NULL), (NULL, 5), (5, NULL), (-1, NULL)]
3 | [NULL] | [1] | [(NULL, 1)]
4 | NULL | NULL | NULL
5 | [NULL] | [NULL] | [(NULL, NULL)]
6 | NULL | NULL | NULL
7 | [16, 12, 0, 8, 0] | [2, 2, 0, 8, 2] | [(2, 8), (2, 6), (0, 6), (8, 1), (2, 0)]

-- case array_sort_comparator_is_stable
SELECT id, array_sort(sequence(1, 10 + id * 3), (l, r) -> l % 3 - r % 3) AS by_remainder FROM lists
----
id int | by_remainder array<int>
1 | [3, 6, 9, 12, 1, 4, 7, 10, 13, 2, 5, 8, 11]
2 | [3, 6, 9, 12, 15, 1, 4, 7, 10, 13, 16, 2, 5, 8, 11, 14]
3 | [3, 6, 9, 12, 15, 18, 1, 4, 7, 10, 13, 16, 19, 2, 5, 8, 11, 14, 17]
4 | [3, 6, 9, 12, 15, 18, 21, 1, 4, 7, 10, 13, 16, 19, 22, 2, 5, 8, 11, 14, 17, 20]
5 | [3, 6, 9, 12, 15, 18, 21, 24, 1, 4, 7, 10, 13, 16, 19, 22, 25, 2, 5, 8, 11, 14, 17, 20, 23]
6 | [3, 6, 9, 12, 15, 18, 21, 24, 27, 1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 2, 5, 8, 11, 14, 17, 20, 23, 26]
7 | [3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 2, 5, 8, 11, 14, 17, 20, 23, 26, 29]

-- case array_sort_structs_by_field
SELECT id, array_sort(array_compact(orders), (l, r) -> CASE WHEN l.price > r.price THEN -1 WHEN l.price < r.price THEN 1 ELSE 0 END).sku AS dearest_first
FROM people
----
id int | dearest_first array<string>
1 | ["tea", "jam"]
2 | ["oil", "tea"]
3 | []
4 | NULL
5 | ["jam"]

-- case map_filter
SELECT id, map_filter(m, (key, v) -> v > 0) AS positive, map_filter(m, (key, v) -> v IS NULL OR key = k) AS picked
FROM dicts
----
id int | positive map<string,int> | picked map<string,int>
1 | {a: 1, b: 2} | {a: 1}
2 | {z: 26} | {b: NULL}
3 | {} | {}
4 | NULL | NULL
5 | {} | {}

-- case transform_keys_and_values
SELECT id, transform_keys(m, (key, v) -> concat(key, '_', id)) AS renamed, transform_values(m, (key, v) -> v * 1.5) AS scaled,
  transform_values(m, (key, v) -> coalesce(other[key], v)) AS overridden
FROM dicts
----
id int | renamed map<string,int> | scaled map<string,decimal(13,1)> | overridden map<string,int>
1 | {a_1: 1, b_1: 2} | {a: 1.5, b: 3.0} | {a: 1, b: 2}
2 | {A_2: 0, b_2: NULL, z_2: 26} | {A: 0.0, b: NULL, z: 39.0} | {A: 0, b: 20, z: 26}
3 | {} | {} | {}
4 | NULL | NULL | NULL
5 | {_5: -1} | {: -1.5} | {: -1}

-- case map_zip_with
SELECT id, map_zip_with(m, other, (key, a, b) -> coalesce(a, 0) + coalesce(b, 0)) AS added,
  map_zip_with(m, other, (key, a, b) -> array(a, b)) AS paired
FROM dicts
----
id int | added map<string,int> | paired map<string,array<int>>
1 | {a: 1, b: 2, c: 30} | {a: [1, NULL], b: [2, NULL], c: [NULL, 30]}
2 | {A: 0, b: 20, y: 0, z: 26} | {A: [0, NULL], b: [NULL, 20], y: [NULL, NULL], z: [26, NULL]}
3 | {a: 10} | {a: [NULL, 10]}
4 | NULL | NULL
5 | NULL | NULL

-- case explode_drops_empty_and_null
SELECT id, explode(xs) AS x FROM lists
----
id int | x int
1 | 1
1 | 2
1 | 3
2 | -1
2 | 5
2 | 5
2 | NULL
5 | NULL
6 | 9
7 | 0
7 | 2
7 | 2
7 | 2
7 | 8

-- case explode_outer
SELECT id, explode_outer(xs) AS x, size(xs) AS n FROM lists
----
id int | x int | n int
1 | 1 | 3
1 | 2 | 3
1 | 3 | 3
2 | -1 | 4
2 | 5 | 4
2 | 5 | 4
2 | NULL | 4
3 | NULL | 0
4 | NULL | NULL
5 | NULL | 1
6 | 9 | 1
7 | 0 | 5
7 | 2 | 5
7 | 2 | 5
7 | 2 | 5
7 | 8 | 5

-- case posexplode_default_names
SELECT id, posexplode(tags) FROM posts
----
id int | pos int | col string
1 | 0 | "go"
1 | 1 | "Data"
1 | 2 | "go"
2 | 0 | ""
2 | 1 | NULL
2 | 2 | "éclair"
2 | 3 | "zoo"
5 | 0 | "sql"

-- case explode_map
SELECT id, explode(m) FROM dicts
----
id int | key string | value int
1 | "a" | 1
1 | "b" | 2
2 | "A" | 0
2 | "b" | NULL
2 | "z" | 26
5 | "" | -1

-- case lateral_view_outer_map
SELECT id, e.name, e.amount FROM dicts LATERAL VIEW OUTER explode(m) e AS name, amount
----
id int | name string | amount int
1 | "a" | 1
1 | "b" | 2
2 | "A" | 0
2 | "b" | NULL
2 | "z" | 26
3 | NULL | NULL
4 | NULL | NULL
5 | "" | -1

-- case inline
SELECT id, inline(orders) FROM people
----
id int | sku string | qty int | price decimal(3,2)
1 | "jam" | 1 | 3.25
1 | "tea" | 2 | 4.50
2 | "oil" | 3 | 9.99
2 | "tea" | NULL | 4.75
2 | NULL | NULL | NULL
5 | "jam" | 10 | 3.00

-- case stack_unpivots
SELECT id, stack(3, 'n', n, 'size', size(xs), 'short') AS (metric, amount) FROM lists
----
id int | metric string | amount int
1 | "n" | 2
1 | "short" | NULL
1 | "size" | 3
2 | "n" | 5
2 | "short" | NULL
2 | "size" | 4
3 | "n" | 1
3 | "short" | NULL
3 | "size" | 0
4 | "n" | 3
4 | "short" | NULL
4 | "size" | NULL
5 | "n" | NULL
5 | "short" | NULL
5 | "size" | 1
6 | "n" | -1
6 | "short" | NULL
6 | "size" | 1
7 | "n" | 0
7 | "short" | NULL
7 | "size" | 5

-- case two_lateral_views_multiply
SELECT id, x, y FROM lists LATERAL VIEW explode(xs) a AS x LATERAL VIEW OUTER explode(ys) b AS y WHERE id <> 7
----
id int | x int | y int
1 | 1 | 2
1 | 1 | 3
1 | 1 | 4
1 | 2 | 2
1 | 2 | 3
1 | 2 | 4
1 | 3 | 2
1 | 3 | 3
1 | 3 | 4
2 | -1 | 5
2 | -1 | NULL
2 | 5 | 5
2 | 5 | 5
2 | 5 | NULL
2 | 5 | NULL
2 | NULL | 5
2 | NULL | NULL
5 | NULL | NULL
6 | 9 | NULL

-- case filter_above_outer_explode
SELECT id, x FROM lists LATERAL VIEW OUTER explode(xs) e AS x WHERE x IS NULL OR x > n
----
id int | x int
1 | 3
2 | NULL
3 | NULL
4 | NULL
5 | NULL
6 | 9
7 | 2
7 | 2
7 | 2
7 | 8

-- case unused_explode_still_multiplies
SELECT id, count(*) AS n FROM (SELECT id, explode(xs) AS x FROM lists) GROUP BY id
----
id int | n bigint
1 | 3
2 | 4
5 | 1
6 | 1
7 | 5

-- case explode_of_aggregate
SELECT id % 2 AS odd, posexplode(sort_array(collect_list(n))) AS (at, n) FROM lists GROUP BY id % 2
----
odd int | at int | n int
0 | 0 | -1
0 | 1 | 3
0 | 2 | 5
1 | 0 | 0
1 | 1 | 1
1 | 2 | 2

-- case from_json_struct
SELECT id, from_json(body, 'id BIGINT, name STRING, score DOUBLE, ok BOOLEAN, absent INT') AS doc FROM docs
----
id int | doc struct<id:bigint,name:string,score:double,ok:boolean,absent:int>
1 | (1, "Ann", 9.5, true, NULL)
2 | (2, NULL, 7, NULL, NULL)
3 | (3000000000, "Zoë", NULL, false, NULL)
4 | (NULL, NULL, NULL, NULL, NULL)
5 | NULL

-- case from_json_map_of_strings
SELECT id, from_json(body, 'MAP<STRING, STRING>') AS m
FROM VALUES (1, '{"a":"x","b":12,"c":true,"d":null}'), (2, '{"a":{"deep":[1,2]},"b":["p","q"]}'),
  (3, '{}'), (4, NULL) AS t(id, body)
----
id int | m map<string,string>
1 | {a: "x", b: "12", c: "true", d: NULL}
2 | {a: "{\"deep\":[1,2]}", b: "[\"p\",\"q\"]"}
3 | {}
4 | NULL

-- case from_json_array_then_explode
SELECT id, item.sku, item.n
FROM docs LATERAL VIEW OUTER explode(from_json(get_json_object(body, '$.items'), 'ARRAY<STRUCT<sku: STRING, n: INT>>')) e AS item
----
id int | sku string | n int
1 | "a" | 1
1 | "b" | 2
2 | "c" | NULL
3 | NULL | NULL
4 | NULL | NULL
5 | NULL | NULL

-- case from_json_permissive
SELECT id, from_json(body, 'a INT, b STRING', map('mode', 'PERMISSIVE')) AS doc
FROM VALUES (1, '{"a":1,"b":"x"}'), (2, 'not json'), (3, '{"a":"one","b":"y"}'), (4, '{"A":4,"b":5}'),
  (5, NULL), (6, '') AS t(id, body)
----
id int | doc struct<a:int,b:string>
1 | (1, "x")
2 | (NULL, NULL)
3 | (NULL, "y")
4 | (NULL, "5")
5 | NULL
6 | NULL

-- case to_json_omits_null_fields
SELECT id, to_json(who) AS who, to_json(orders) AS orders, to_json(who, map('ignoreNullFields', 'false')) AS with_nulls
FROM people
----
id int | who string | orders string | with_nulls string
1 | "{\"name\":\"Ann\",\"age\":34,\"home\":{\"city\":\"Oslo\",\"zip\":\"0150\"}}" | "[{\"sku\":\"tea\",\"qty\":2,\"price\":4.50},{\"sku\":\"jam\",\"qty\":1,\"price\":3.25}]" | "{\"name\":\"Ann\",\"age\":34,\"home\":{\"city\":\"Oslo\",\"zip\":\"0150\"}}"
2 | "{\"name\":\"Bob\"}" | "[{\"sku\":\"tea\",\"price\":4.75},null,{\"sku\":\"oil\",\"qty\":3,\"price\":9.99}]" | "{\"name\":\"Bob\",\"age\":null,\"home\":null}"
3 | "{\"home\":{}}" | "[]" | "{\"name\":null,\"age\":null,\"home\":{\"city\":null,\"zip\":null}}"
4 | NULL | NULL | NULL
5 | "{\"name\":\"Ann\",\"age\":29,\"home\":{\"city\":\"Bern\",\"zip\":\"3000\"}}" | "[{\"sku\":\"jam\",\"qty\":10,\"price\":3.00}]" | "{\"name\":\"Ann\",\"age\":29,\"home\":{\"city\":\"Bern\",\"zip\":\"3000\"}}"

-- case to_json_maps_and_arrays
SELECT d.id, to_json(m) AS m, to_json(tags) AS tags, to_json(grid) AS grid, to_json(map(d.id, k)) AS int_keys
FROM dicts d JOIN posts p ON d.id = p.id
----
id int | m string | tags string | grid string | int_keys string
1 | "{\"a\":1,\"b\":2}" | "[\"go\",\"Data\",\"go\"]" | "[[1,2],[3]]" | "{\"1\":\"a\"}"
2 | "{\"z\":26,\"b\":null,\"A\":0}" | "[\"\",null,\"éclair\",\"zoo\"]" | "[[],[4,null]]" | "{\"2\":\"b\"}"
3 | "{}" | "[]" | "[]" | "{\"3\":\"a\"}"
4 | NULL | NULL | NULL | "{\"4\":\"q\"}"
5 | "{\"\":-1}" | "[\"sql\"]" | "[[5],null]" | "{\"5\":null}"

-- case to_json_scalar_formats
SELECT id, to_json(named_struct('day', date_add(DATE'2024-02-27', id), 'at', timestamp_millis(1709164800250 * sign_of),
  'ratio', n / 4, 'money', CAST(n AS DECIMAL(6,2)), 'flag', n > 1, 'text', concat('say "', id, '"', chr(10),
  '<é>&'))) AS doc
FROM (SELECT id, n, id % 2 AS sign_of FROM lists)
----
id int | doc string
1 | "{\"day\":\"2024-02-28\",\"at\":\"2024-02-29T00:00:00.250Z\",\"ratio\":0.5,\"money\":2.00,\"flag\":true,\"text\":\"say \\\"1\\\"\\n<é>&\"}"
2 | "{\"day\":\"2024-02-29\",\"at\":\"1970-01-01T00:00:00.000Z\",\"ratio\":1.25,\"money\":5.00,\"flag\":true,\"text\":\"say \\\"2\\\"\\n<é>&\"}"
3 | "{\"day\":\"2024-03-01\",\"at\":\"2024-02-29T00:00:00.250Z\",\"ratio\":0.25,\"money\":1.00,\"flag\":false,\"text\":\"say \\\"3\\\"\\n<é>&\"}"
4 | "{\"day\":\"2024-03-02\",\"at\":\"1970-01-01T00:00:00.000Z\",\"ratio\":0.75,\"money\":3.00,\"flag\":true,\"text\":\"say \\\"4\\\"\\n<é>&\"}"
5 | "{\"day\":\"2024-03-03\",\"at\":\"2024-02-29T00:00:00.250Z\",\"text\":\"say \\\"5\\\"\\n<é>&\"}"
6 | "{\"day\":\"2024-03-04\",\"at\":\"1970-01-01T00:00:00.000Z\",\"ratio\":-0.25,\"money\":-1.00,\"flag\":false,\"text\":\"say \\\"6\\\"\\n<é>&\"}"
7 | "{\"day\":\"2024-03-05\",\"at\":\"2024-02-29T00:00:00.250Z\",\"ratio\":0.0,\"money\":0.00,\"flag\":false,\"text\":\"say \\\"7\\\"\\n<é>&\"}"

-- case get_json_object_scalars
SELECT id, get_json_object(body, '$.name') AS name, get_json_object(body, '$.id') AS doc_id,
  get_json_object(body, '$.ok') AS ok, get_json_object(body, '$.geo.lat') AS lat, get_json_object(body, '$.tags[0]') AS tag,
  get_json_object(body, '$.items[1].sku') AS sku, get_json_object(body, '$.NAME') AS wrong_case
FROM docs
----
id int | name string | doc_id string | ok string | lat string | tag string | sku string | wrong_case string
1 | "Ann" | "1" | "true" | "59.9" | "x" | "b" | NULL
2 | NULL | "2" | NULL | NULL | NULL | NULL | NULL
3 | "Zoë" | "3000000000" | "false" | NULL | "x" | NULL | NULL
4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
5 | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case get_json_object_containers
SELECT id, get_json_object(body, '$.geo') AS geo, get_json_object(body, '$.tags') AS tags,
  get_json_object(body, '$.items[*].sku') AS skus, json_array_length(get_json_object(body, '$.items')) AS n,
  json_object_keys(body) AS ks
FROM docs
----
id int | geo string | tags string | skus string | n int | ks array<string>
1 | "{\"lat\":59.9,\"city\":\"Oslo\"}" | "[\"x\",\"y\"]" | "[\"a\",\"b\"]" | 2 | ["id", "name", "score", "ok", "tags", "geo", "items"]
2 | "{}" | "[]" | "\"c\"" | 1 | ["name", "id", "score", "tags", "geo", "items", "extra"]
3 | NULL | "[\"x\",null]" | NULL | 0 | ["id", "name", "ok", "tags", "geo", "items"]
4 | NULL | NULL | NULL | NULL | []
5 | NULL | NULL | NULL | NULL | NULL

-- case get_json_object_odd_input
SELECT id, get_json_object(body, '$.a') AS a, get_json_object(body, "$['b.c']") AS dotted,
  get_json_object(body, '$[1]') AS second
FROM VALUES (1, concat('{"a":"x', chr(92), 'u00e9', chr(92), '"y","b.c":2}')), (2, '{"a":'),
  (3, '[10, [20, 30]]'), (4, ''), (5, 'plain') AS t(id, body)
----
id int | a string | dotted string | second string
1 | "xé\"y" | "2" | NULL
2 | NULL | NULL | NULL
3 | NULL | NULL | "[20,30]"
4 | NULL | NULL | NULL
5 | NULL | NULL | NULL

-- case json_tuple
SELECT id, j.name, j.score, j.geo, j.absent
FROM docs LATERAL VIEW json_tuple(body, 'name', 'score', 'geo', 'absent') j AS name,
  score, geo, absent
----
id int | name string | score string | geo string | absent string
1 | "Ann" | "9.5" | "{\"lat\":59.9,\"city\":\"Oslo\"}" | NULL
2 | NULL | "7" | "{}" | NULL
3 | "Zoë" | NULL | NULL | NULL
4 | NULL | NULL | NULL | NULL
5 | NULL | NULL | NULL | NULL

-- case large_explode
SELECT x % 1000 AS k, count(*) AS n, sum(id) AS total, max(at) AS deepest
FROM range(50000) LATERAL VIEW OUTER posexplode(filter(sequence(id, id + id % 7), v -> v % 3 > 0)) e AS at,
  x
GROUP BY 1
----
k bigint | n bigint | total bigint | deepest int
1001 rows, digest ddcf03d07f57ff17

-- case large_single_array
SELECT count(*) AS n, sum(x) AS total, sum(x * at) AS weighted
FROM (SELECT posexplode(array_distinct(transform(sequence(1L, 30000 + id), v -> v * v % 20011))) AS (at, x)
  FROM range(2))
----
n bigint | total bigint | weighted bigint
20012 | 199469648 | 1001257306930
