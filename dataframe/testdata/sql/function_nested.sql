-- Edge cases of functions: nested. Each answer agrees with Spark 4.1.2.

-- case array_fails
SELECT array(1, true) AS a
----
error DATATYPE_MISMATCH

-- case size_fails
SELECT size('a') AS a
----
error DATATYPE_MISMATCH

-- case array_size_fails
SELECT array_size(map()) AS a
----
error DATATYPE_MISMATCH

-- case array_contains_fails
SELECT array_contains(array(1), null) AS a
----
error DATATYPE_MISMATCH

-- case array_contains_fails_2
SELECT array_contains(null, 1) AS a
----
error DATATYPE_MISMATCH

-- case array_contains_fails_3
SELECT array_contains(array(1), '1') AS a
----
error DATATYPE_MISMATCH

-- case array
SELECT array() AS a,
  array(1, '2') AS b,
  array(array(), array(1)) AS c,
  size(null) AS d,
  array_contains(array(), 1) AS e,
  array_contains(array(1), 1.0) AS f
----
a array<void> | b array<bigint> | c array<array<int>> | d int | e boolean | f boolean
[] | [1, 2] | [[], [1]] | NULL | false | true

-- case array_contains_fails_4
SELECT array_contains(array(date'2024-01-01'), '2024-01-01') AS a
----
error DATATYPE_MISMATCH

-- case array_remove_fails
SELECT array_remove(array(1), 1.5) AS a
----
error DATATYPE_MISMATCH

-- case array_position
SELECT array_position(array(null, 2, 2), 2) AS a,
  array_position(array(1), 5) AS b,
  array_remove(array(1, null, 1, 2), 1) AS c,
  array_remove(array(1), null) AS d,
  array_min(array()) AS e,
  array_max(array(null, 'a')) AS f
----
a bigint | b bigint | c array<int> | d array<int> | e void | f string
2 | 0 | [NULL, 2] | NULL | NULL | "a"

-- case sort_array_fails
SELECT sort_array(array(map())) AS a
----
error DATATYPE_MISMATCH

-- case slice_fails
SELECT slice(array(1), 0, 1) AS a
----
error INVALID_PARAMETER_VALUE

-- case slice_fails_2
SELECT slice(array(1), 1, -1) AS a
----
error INVALID_PARAMETER_VALUE

-- case array_append_fails
SELECT array_append(array(1), 1.5) AS a
----
error DATATYPE_MISMATCH

-- case array_append_fails_2
SELECT array_append(array(1), 'a') AS a
----
error DATATYPE_MISMATCH

-- case sort_array
SELECT sort_array(array(2, 1), null) AS a,
  sort_array(null) AS b,
  slice(array(1, 2, 3), -2, 5) AS c,
  slice(array(1, 2, 3), -5, 4) AS d,
  slice(array(1), 5, 1) AS e,
  array_append(array(), 1) AS f
----
a array<int> | b array<void> | c array<int> | d array<int> | e array<int> | f array<int>
NULL | NULL | [2, 3] | [] | [] | [1]

-- case array_insert_fails
SELECT array_insert(array(1, 2), 0, 9) AS a
----
error INVALID_INDEX_OF_ZERO

-- case array_prepend
SELECT array_prepend(array(1), null) AS a,
  array_insert(array(1, 2), 5, 9) AS b,
  array_insert(array(1, 2), -1, 9) AS c,
  array_insert(array(1, 2), -3, 9) AS d,
  array_insert(array(1, 2), -5, 9) AS e,
  array_repeat(null, 2) AS f
----
a array<int> | b array<int> | c array<int> | d array<int> | e array<int> | f array<void>
[NULL, 1] | [1, 2, NULL, NULL, 9] | [1, 2, 9] | [9, 1, 2] | [9, NULL, NULL, 1, 2] | [NULL, NULL]

-- case flatten_fails
SELECT flatten(array()) AS a
----
error DATATYPE_MISMATCH

-- case flatten_fails_2
SELECT flatten(array(1)) AS a
----
error DATATYPE_MISMATCH

-- case flatten
SELECT flatten(array(array(1), null)) AS a,
  array_join(array('a', null, 'b'), ',', '?') AS b,
  array_join(array(1, 2), '-') AS c,
  array_join(array('a'), ',', null) AS d,
  array_join(array(), ',') AS e,
  arrays_zip(array(1), array('a', 'b')) AS f
----
a array<int> | b string | c string | d string | e string | f array<struct<0:int,1:string>>
NULL | "a,?,b" | "1-2" | NULL | "" | [(1, "a"), (NULL, "b")]

-- case array_union_fails
SELECT array_union(array(1), array(1.5)) AS a
----
error DATATYPE_MISMATCH

-- case array_union_fails_2
SELECT array_union(array(1), array('1')) AS a
----
error DATATYPE_MISMATCH

-- case array_union_fails_3
SELECT array_union(array(1), null) AS a
----
error DATATYPE_MISMATCH

-- case arrays_zip
SELECT arrays_zip() AS a,
  arrays_overlap(array(1, null), array(2)) AS b,
  arrays_overlap(array(null), array()) AS c,
  arrays_overlap(array(1, null), array(1L)) AS d,
  array_distinct(array(array(1), array(1), null)) AS e,
  size(array_except(sequence(1, 100), sequence(51, 200))) AS f
----
a array<struct<>> | b boolean | c boolean | d boolean | e array<array<int>> | f int
[] | NULL | false | true | [[1], NULL] | 50

-- case array_fails_2
SELECT array(1)[-1] AS a
----
error INVALID_ARRAY_INDEX

-- case get_fails
SELECT get(map(0, 1), 0) AS a
----
error DATATYPE_MISMATCH

-- case element_at_fails
SELECT element_at(array(1), 0) AS a
----
error INVALID_INDEX_OF_ZERO

-- case try_element_at_fails
SELECT try_element_at(array(1), 0) AS a
----
error INVALID_INDEX_OF_ZERO

-- case array_compact
SELECT array_compact(array(null)) AS a,
  array(1)[null] AS b,
  array(1)[0L] AS c,
  get(array(1), -1) AS d,
  get(array(1), 0L) AS e,
  element_at(map(1, 'a'), 1L) AS f
----
a array<void> | b int | c int | d int | e int | f string
[] | NULL | 1 | NULL | 1 | "a"

-- case named_struct_fails
SELECT named_struct('a') AS a
----
error WRONG_NUM_ARGS

-- case named_struct_fails_2
SELECT named_struct(1, 2) AS a
----
error DATATYPE_MISMATCH

-- case named_struct_fails_3
SELECT named_struct(null, 2) AS a
----
error DATATYPE_MISMATCH

-- case map
SELECT map(1, 'a')['1'] AS a,
  map('1', 'a')[1] AS b,
  map(1, 'a')[null] AS c,
  named_struct('a', 1, 'a', 2) AS d,
  named_struct('a' || 'b', 1) AS e,
  sequence(1, 1, 0) AS f
----
a string | b string | c string | d struct<a:int,a:int> | e struct<ab:int> | f array<int>
"a" | "a" | NULL | (2, 2) | (1) | [1]

-- case sequence_fails
SELECT sequence(1.0, 2.0) AS a
----
error DATATYPE_MISMATCH

-- case sequence_fails_2
SELECT sequence(1, 3000000000) AS a
----
error COLLECTION_SIZE_LIMIT_EXCEEDED

-- case sequence
SELECT sequence(1Y, 3Y) AS a,
  sequence(9223372036854775806, 9223372036854775807) AS b,
  sequence(null, 1) AS c,
  sequence('1', 3) AS d,
  sequence(timestamp'2024-01-01', timestamp'2024-01-01 01:00', interval 25 minutes) AS e,
  sequence(date'2024-01-01', date'2024-01-04', interval 36 hours) AS f
----
a array<tinyint> | b array<bigint> | c array<int> | d array<bigint> | e array<timestamp> | f array<date>
[1, 2, 3] | [9223372036854775806, 9223372036854775807] | NULL | [1, 2, 3] | [2024-01-01 00:00:00, 2024-01-01 00:25:00, 2024-01-01 00:50:00] | [2024-01-01, 2024-01-02, 2024-01-04]

-- case sequence_fails_3
SELECT sequence(date'2024-01-01', date'2024-01-02', 1) AS a
----
error DATATYPE_MISMATCH

-- case map_fails
SELECT map(1) AS a
----
error WRONG_NUM_ARGS

-- case map_fails_2
SELECT map(1, 1, 1L, 2) AS a
----
error DUPLICATED_MAP_KEY

-- case map_fails_3
SELECT map(map(), 1) AS a
----
error DATATYPE_MISMATCH

-- case sequence_2
SELECT sequence(date'2024-01-31', date'2024-04-30', make_interval(0, 1, 0, 1)) AS a,
  sequence(date'2024-01-01', timestamp'2024-01-02') AS b,
  map() AS c,
  map(array(1), 1)[array(1)] AS d,
  map_keys(null) AS e,
  map_entries(map()) AS f
----
a array<date> | b array<timestamp> | c map<void,void> | d int | e array<void> | f array<struct<key:void,value:void>>
[2024-01-31, 2024-03-01, 2024-04-02] | [2024-01-01 00:00:00, 2024-01-02 00:00:00] | {} | 1 | NULL | []

-- case map_contains_key_fails
SELECT map_contains_key(map(1, 1), '1') AS a
----
error DATATYPE_MISMATCH

-- case map_contains_key_fails_2
SELECT map_contains_key(map(1, 1), null) AS a
----
error DATATYPE_MISMATCH

-- case map_from_arrays_fails
SELECT map_from_arrays(array(1, null), array(1, 2)) AS a
----
error NULL_MAP_KEY

-- case map_from_entries_fails
SELECT map_from_entries(array(struct(1, 2), struct(1, 3))) AS a
----
error DUPLICATED_MAP_KEY

-- case map_from_entries_fails_2
SELECT map_from_entries(array(1)) AS a
----
error DATATYPE_MISMATCH

-- case str_to_map_fails
SELECT str_to_map('a:1,a:2') AS a
----
error DUPLICATED_MAP_KEY

-- case transform_fails
SELECT transform(array(1), (x, i, j) -> x) AS a
----
error INVALID_LAMBDA_FUNCTION_CALL

-- case transform_fails_2
SELECT transform(1, x -> x) AS a
----
error DATATYPE_MISMATCH

-- case map_contains_key
SELECT map_contains_key(map(1, 1), 1.0) AS a,
  map_concat() AS b,
  map_concat(map(1, 1), map(2L, 2.5)) AS c,
  str_to_map('a=1; b=2', '; *', '=') AS d,
  str_to_map('a:1', null) AS e,
  transform(array(), x -> 1) AS f
----
a boolean | b map<string,string> | c map<bigint,decimal(11,1)> | d map<string,string> | e map<string,string> | f array<int>
true | {} | {1: 1.0, 2: 2.5} | {a: "1", b: "2"} | NULL | []

-- case filter_fails
SELECT filter(array(1), x -> 1) AS a
----
error DATATYPE_MISMATCH

-- case aggregate_fails
SELECT aggregate(array(1L), 0, (a, x) -> a + x) AS a
----
error DATATYPE_MISMATCH

-- case aggregate_fails_2
SELECT aggregate(array(1), 0L, (a, x) -> x) AS a
----
error DATATYPE_MISMATCH

-- case filter
SELECT filter(array(1), x -> null) AS a,
  exists(array(1, 0), x -> 1 / x > 0) AS b,
  forall(array(1, null), x -> x > 0) AS c,
  forall(array(null, 0), x -> x > 0) AS d,
  forall(array(), x -> false) AS e,
  aggregate(array(1), cast(null as int), (a, x) -> x, a -> 'v' || a) AS f
----
a array<int> | b boolean | c boolean | d boolean | e boolean | f string
[] | true | NULL | false | true | "v1"

-- case aggregate_fails_3
SELECT aggregate(array(1.5), 0.0, (a, x) -> a + x) AS a
----
error DATATYPE_MISMATCH

-- case aggregate_fails_4
SELECT aggregate(array(1, 2), array(), (a, x) -> array(x)) AS a
----
error DATATYPE_MISMATCH

-- case array_sort_fails
SELECT array_sort(array(2, 1), (a, b) -> cast(null as int)) AS a
----
error COMPARATOR_RETURNS_NULL

-- case array_sort_fails_2
SELECT array_sort(array(2, 1), (a, b) -> a > b) AS a
----
error DATATYPE_MISMATCH

-- case array_sort_fails_3
SELECT array_sort(array(2L, 1L), (a, b) -> a - b) AS a
----
error DATATYPE_MISMATCH

-- case transform_keys_fails
SELECT transform_keys(map(1, 1, 2, 2), (k, v) -> 0) AS a
----
error DUPLICATED_MAP_KEY

-- case transform_keys_fails_2
SELECT transform_keys(map(1, 1), (k, v) -> null) AS a
----
error NULL_MAP_KEY

-- case array_append_fails_3
SELECT array_append(array(1.5), 1) AS a
----
error DATATYPE_MISMATCH

-- case array_sort
SELECT array_sort(array(5, 3, 9, 1, 7, 2, 8), (a, b) -> b - a) AS a,
  zip_with(array(), array(1), (a, b) -> b) AS b,
  map_zip_with(map(1, 'a'), map(2L, 'b'), (k, a, b) -> k) AS c,
  map_filter(map(), (k, v) -> true) AS d,
  array_position(array(1L), 1) AS e,
  array_append(array(10000000000.5), 1) AS f
----
a array<int> | b array<int> | c map<bigint,bigint> | d map<void,void> | e bigint | f array<decimal(12,1)>
[9, 8, 7, 5, 3, 2, 1] | [1] | {1: 1, 2: 2} | {} | 1 | [10000000000.5, 1.0]

-- case array_contains_fails_5
SELECT array_contains(array(named_struct('a', 1)), named_struct('b', 1)) AS a
----
error DATATYPE_MISMATCH

-- case array_intersect_fails
SELECT array_intersect(array(1.5), array(1.25)) AS a
----
error DATATYPE_MISMATCH

-- case array_append
SELECT array_append(array(1), 1.5D) AS a,
  array_contains(array(1.5), 1) AS b,
  array_contains(array(struct(1, 'a')), struct(1, 'a')) AS c,
  array_except(array(1), array()) AS d,
  array_union(array(), array()) AS e,
  array_max(array(array(1), array(1, 0))) AS f
----
a array<double> | b boolean | c boolean | d array<int> | e array<void> | f array<int>
[1, 1.5] | false | true | [1] | [] | [1, 0]

-- case array_join
SELECT array_join(array(null), ',') AS a,
  array_join(array(1.50, null), ',', 'x') AS b,
  reverse(array()) AS c,
  flatten(array(array(array(1)), array())) AS d,
  sort_array(array(true, null, false)) AS e,
  array_sort(array(struct(2, 'a'), struct(1, null), null)) AS f
----
a string | b string | c array<void> | d array<array<int>> | e array<boolean> | f array<struct<col1:int,col2:string>>
"" | "1.50,x" | [] | [[1]] | [NULL, false, true] | [(1, NULL), (2, "a"), NULL]

-- case map_2
SELECT map(1.5, 'a')[1.5D] AS a,
  map(date'2024-01-01', 1)['2024-01-01'] AS b,
  map('a', 1, 'b', 2.5) AS c,
  map(1, 'a', '2', 'b') AS d,
  map_values(map(1, null)) AS e,
  map_from_arrays(array(), array()) AS f
----
a string | b int | c map<string,decimal(11,1)> | d map<bigint,string> | e array<void> | f map<void,void>
"a" | 1 | {a: 1.0, b: 2.5} | {1: "a", 2: "b"} | [NULL] | {}

-- case map_fails_4
SELECT map(0D, 1, -0D, 2) AS a
----
error DUPLICATED_MAP_KEY

-- case map_from_arrays
SELECT map_from_arrays(null, array(1)) AS a,
  cardinality(map(1, 2)) AS b,
  sequence(5, 1, -2) AS c,
  sequence(1, 5, 2L) AS d,
  sequence(date'2024-03-31', date'2024-01-01', interval -1 month) AS e,
  sequence(timestamp_ntz'2024-01-01 00:00:00', timestamp_ntz'2024-01-03 00:00:00') AS f
----
a map<void,int> | b int | c array<int> | d array<bigint> | e array<date> | f array<timestamp_ntz>
NULL | 1 | [5, 3, 1] | [1, 3, 5] | [2024-03-31, 2024-02-29, 2024-01-31] | [2024-01-01 00:00:00, 2024-01-02 00:00:00, 2024-01-03 00:00:00]

-- case aggregate
SELECT aggregate(array(array(1), array(2)), 0, (a, x) -> a + aggregate(x, a, (b, y) -> b + y)) AS a,
  transform(array(10, 20), (x, i) -> x + i) AS b,
  zip_with(array('a'), array(1, 2), (a, b) -> concat(a, b)) AS c,
  transform_values(map('a', 1), (k, v) -> k) AS d
----
a int | b array<int> | c array<string> | d map<string,string>
4 | [10, 21] | ["a1", NULL] | {a: "a"}
