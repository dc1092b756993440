-- Variants. Each answer agrees with Spark 4.1.2.

-- case paths_with_casts
CREATE TEMP VIEW e AS SELECT id, parse_json(j) AS v
FROM VALUES (1, '{"user":{"name":"Noor","age":31},"items":[{"sku":"A1","qty":2},{"sku":"B2"}]}'), (2, '{"user":{"name":null},"items":[]}'), (3, '[1]'), (4, NULL) t(id, j);
SELECT id, v:user.name::string AS name, v:user.age::int AS age, v:items[0].qty::int AS qty, v:items[1].sku::string AS second
FROM e
----
id int | name string | age int | qty int | second string
1 | "Noor" | 31 | 2 | "B2"
2 | NULL | NULL | NULL | NULL
3 | NULL | NULL | NULL | NULL
4 | NULL | NULL | NULL | NULL

-- case bracket_keys_and_letter_case
SELECT v:['content-type']::string AS kind, v:['a.b']::int AS dotted, v:a.b::int AS nested, v:Host::string AS upper_host, v:host::string AS lower_host, v:a['b']::int AS mixed
FROM (SELECT parse_json('{"content-type":"text/csv","a.b":1,"a":{"b":2},"Host":"edge7"}') AS v)
----
kind string | dotted int | nested int | upper_host string | lower_host string | mixed int
"text/csv" | 1 | 2 | "edge7" | NULL | 2

-- case path_names_its_column
SELECT v:device.model::string, v:device.ram::int
FROM (SELECT parse_json('{"device":{"model":"T4","ram":8}}') AS v)
----
model string | ram int
"T4" | 8

-- case to_json_sorts_keys_and_drops_spaces
SELECT id, to_json(parse_json(j)) AS j
FROM VALUES (1, '{ "z": 1, "a": [true, null, {"y": "é\\n", "B": 2}] }'), (2, ' "text" '), (3, 'null'), (4, '{}'), (5, NULL) t(id, j)
----
id int | j string
1 | "{\"a\":[true,null,{\"B\":2,\"y\":\"é\\n\"}],\"z\":1}"
2 | "\"text\""
3 | "null"
4 | "{}"
5 | NULL

-- case parse_json_of_broken_text
SELECT to_json(parse_json(j))
FROM VALUES ('{"ok":1}'), ('{"cut":') t(j)
----
error MALFORMED_RECORD_IN_PARSING

-- case try_parse_json_sorts_out_bad_rows
SELECT id, try_parse_json(j) IS NULL AS bad
FROM VALUES (1, '{"a":1}'), (2, '{a:1}'), (3, ''), (4, '[1,2,]'), (5, 'null'), (6, 'NaN'), (7, '{"a":1,"a":2}'), (8, '007'), (9, NULL) t(id, j)
----
id int | bad boolean
1 | false
2 | true
3 | true
4 | true
5 | false
6 | true
7 | true
8 | true
9 | true

-- case duplicate_keys_are_refused
SELECT to_json(parse_json('{"id":1,"meta":{"k":1,"k":2}}'))
----
error MALFORMED_RECORD_IN_PARSING

-- case json_null_against_sql_null
SELECT id, v:note IS NULL AS missing, is_variant_null(v:note) AS json_null, v:note::string AS text, to_json(v:note) AS json
FROM (SELECT id, parse_json(j) AS v FROM VALUES (1, '{"note":null}'), (2, '{}'), (3, '{"note":"null"}'), (4, NULL) t(id, j))
----
id int | missing boolean | json_null boolean | text string | json string
1 | false | true | NULL | "null"
2 | true | false | NULL | NULL
3 | false | false | "null" | "\"null\""
4 | true | false | NULL | NULL

-- case variant_get_into_nested_types
SELECT variant_get(v, '$.tags', 'array<string>') AS tags, variant_get(v, '$.dim', 'struct<w:int,h:double,d:int>') AS dim, variant_get(v, '$.dim', 'map<string,string>') AS as_map, variant_get(v, '$.dim', 'string') AS as_text, variant_get(v, '$.tags[9]', 'int') AS past
FROM (SELECT parse_json('{"tags":["new",4,null],"dim":{"w":20,"h":7.5}}') AS v)
----
tags array<string> | dim struct<w:int,h:double,d:int> | as_map map<string,string> | as_text string | past int
["new", "4", NULL] | (20, 7.5, NULL) | {h: "7.5", w: "20"} | "{\"h\":7.5,\"w\":20}" | NULL

-- case variant_get_of_the_wrong_type
SELECT variant_get(parse_json('{"qty":"several"}'), '$.qty', 'int')
----
error INVALID_VARIANT_CAST

-- case try_variant_get_over_mixed_types
SELECT id, try_variant_get(parse_json(j), '$.n', 'int') AS n, try_variant_get(parse_json(j), '$.n', 'boolean') AS b
FROM VALUES (1, '{"n":12}'), (2, '{"n":"12"}'), (3, '{"n":12.9}'), (4, '{"n":true}'), (5, '{"n":[12]}'), (6, '{"n":3000000000}'), (7, '{"n":"no"}'), (8, '{"n":0}') t(id, j)
----
id int | n int | b boolean
1 | 12 | true
2 | 12 | NULL
3 | 12 | true
4 | 1 | true
5 | NULL | NULL
6 | NULL | true
7 | NULL | false
8 | 0 | false

-- case path_without_its_dollar
SELECT variant_get(parse_json('{"a":1}'), 'a', 'int')
----
error INVALID_VARIANT_GET_PATH

-- case path_from_a_column
SELECT field, variant_get(parse_json('{"geo":{"lat":59.4,"lon":24.7},"ids":[5,6]}'), path, 'string') AS value
FROM VALUES ('lat', '$.geo.lat'), ('second', '$.ids[1]'), ('alt', '$["geo"]["alt"]'), ('none', NULL) t(field, path)
----
field string | value string
"alt" | NULL
"lat" | "59.4"
"none" | NULL
"second" | "6"

-- case dates_and_times_from_strings
SELECT v:day::date AS day, v:at::timestamp AS at, v:local::timestamp_ntz AS local, try_cast(v:bad AS DATE) AS bad
FROM (SELECT parse_json('{"day":"2024-02-29","at":"2024-03-01T08:15:00+02:00","local":"2024-03-01 08:15:00.25","bad":"2023-02-29"}') AS v)
----
day date | at timestamp | local timestamp_ntz | bad date
2024-02-29 | 2024-03-01 06:15:00 | 2024-03-01 08:15:00.25 | NULL

-- case casts_to_variant
SELECT to_json(42::variant) AS i, to_json('{"a":1}'::variant) AS s, to_json(CAST(1.50 AS VARIANT)) AS d, to_json(DATE'2025-07-04'::variant) AS day, to_json(array(1, NULL)::variant) AS a, to_json(true::variant) AS b, CAST(NULL AS VARIANT) IS NULL AS nothing
----
i string | s string | d string | day string | a string | b string | nothing boolean
"42" | "\"{\\\"a\\\":1}\"" | "1.5" | "\"2025-07-04\"" | "[1,null]" | "true" | true

-- case struct_does_not_cast_to_variant
SELECT to_json(CAST(named_struct('a', 1) AS VARIANT))
----
error DATATYPE_MISMATCH

-- case to_variant_object_of_rows
SELECT to_json(to_variant_object(struct(sku, price, attrs))) AS j, to_variant_object(attrs):size::string AS size
FROM VALUES ('mug', 7.50, map('size', 'L', 'colour', NULL)), ('cap', NULL, NULL) t(sku, price, attrs)
----
j string | size string
"{\"attrs\":null,\"price\":null,\"sku\":\"cap\"}" | NULL
"{\"attrs\":{\"colour\":null,\"size\":\"L\"},\"price\":7.5,\"sku\":\"mug\"}" | "L"

-- case big_numbers_keep_their_digits
SELECT id, schema_of_variant(parse_json(j)) AS type, to_json(parse_json(j)) AS json
FROM VALUES (1, '9223372036854775807'), (2, '9223372036854775808'), (3, '12345678901234567890.123456789'), (4, '19.90'), (5, '2.5e3'), (6, '123456789012345678901234567890123456789012'), (7, '-0.001') t(id, j)
----
id int | type string | json string
1 | "BIGINT" | "9223372036854775807"
2 | "DECIMAL(19,0)" | "9223372036854775808"
3 | "DECIMAL(29,9)" | "12345678901234567890.123456789"
4 | "DECIMAL(3,1)" | "19.9"
5 | "DOUBLE" | "2500.0"
6 | "DOUBLE" | "1.2345678901234568E41"
7 | "DECIMAL(3,3)" | "-0.001"

-- case money_adds_up_exactly
SELECT v:cur::string AS cur, sum(v:amount::decimal(12,2)) AS total
FROM (SELECT parse_json(j) AS v FROM VALUES ('{"cur":"EUR","amount":0.1}'), ('{"cur":"EUR","amount":"0.2"}'), ('{"cur":"SEK","amount":10.005}'), ('{"cur":"SEK","amount":4}'), ('{"amount":null}') t(j)) GROUP BY 1
----
cur string | total decimal(22,2)
"EUR" | 0.30
"SEK" | 14.01
NULL | NULL

-- case schema_of_each_document
SELECT id, schema_of_variant(parse_json(j)) AS s
FROM VALUES (1, '{"b":[1,2.5],"a":{"on":true}}'), (2, '[]'), (3, '[1,"x"]'), (4, 'null'), (5, '[{"a":1},{"b":null}]'), (6, '{"first name":"x"}') t(id, j)
----
id int | s string
1 | "OBJECT<a: OBJECT<on: BOOLEAN>, b: ARRAY<DECIMAL(21,1)>>"
2 | "ARRAY<VOID>"
3 | "ARRAY<VARIANT>"
4 | "VOID"
5 | "ARRAY<OBJECT<a: BIGINT, b: VOID>>"
6 | "OBJECT<`first name`: STRING>"

-- case schema_agg_shows_drift
SELECT src, schema_of_variant_agg(parse_json(j)) AS s
FROM VALUES ('app', '{"id":1,"os":null}'), ('app', '{"id":2,"os":"ios","v":[1]}'), ('web', '{"id":1}'), ('web', '{"id":"w-2"}'), ('web', NULL) t(src, j) GROUP BY src
----
src string | s string
"app" | "OBJECT<id: BIGINT, os: STRING, v: ARRAY<BIGINT>>"
"web" | "OBJECT<id: VARIANT>"

-- case explode_an_array_of_lines
CREATE TEMP VIEW o AS SELECT id, parse_json(j) AS v
FROM VALUES (1, '{"lines":[{"sku":"a","n":2},{"sku":"b","n":1}]}'), (2, '{"lines":[]}'), (3, '{"lines":"none"}'), (4, '{}') t(id, j);
SELECT id, l.pos, l.key, l.value:sku::string AS sku, l.value:n::int AS n
FROM o, LATERAL variant_explode(v:lines) l
----
id int | pos int | key string | sku string | n int
1 | 0 | NULL | "a" | 2
1 | 1 | NULL | "b" | 1

-- case explode_outer_of_objects
CREATE TEMP VIEW o AS SELECT id, parse_json(j) AS v
FROM VALUES (1, '{"z":1,"a":[2],"m":null}'), (2, '{}'), (3, '5'), (4, NULL) t(id, j);
SELECT id, pos, key, to_json(value) AS value
FROM o, LATERAL variant_explode_outer(v)
----
id int | pos int | key string | value string
1 | 0 | "a" | "[2]"
1 | 1 | "m" | "null"
1 | 2 | "z" | "1"
2 | NULL | NULL | NULL
3 | NULL | NULL | NULL
4 | NULL | NULL | NULL

-- case from_json_to_variant
SELECT r.id, r.body:k[1]::int AS k, to_json(r) AS again, to_json(from_json(j, 'variant')) AS whole
FROM (SELECT j, from_json(j, 'id INT, body VARIANT') AS r FROM VALUES ('{"id":1,"body":{"k":[7,8]}}'), ('{"id":2,"body":"plain"}'), ('{"id":3}') t(j))
----
id int | k int | again string | whole string
1 | 8 | "{\"id\":1,\"body\":{\"k\":[7,8]}}" | "{\"body\":{\"k\":[7,8]},\"id\":1}"
2 | NULL | "{\"id\":2,\"body\":\"plain\"}" | "{\"body\":\"plain\",\"id\":2}"
3 | NULL | "{\"id\":3}" | "{\"id\":3}"

-- case group_by_a_variant
SELECT count(*)
FROM (SELECT parse_json(j) AS v FROM VALUES ('1'), ('1') t(j)) GROUP BY v
----
error GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE

-- case variants_do_not_compare
SELECT parse_json('{"a":1}') = parse_json('{"a":1}')
----
error DATATYPE_MISMATCH

-- case round_trip_through_a_table
CREATE TABLE raw (id INT, v VARIANT) USING parquet;
INSERT INTO raw SELECT id, parse_json(j)
FROM VALUES (1, '{"t":21.5,"tags":["a"],"x":null}'), (2, '{"t":"hot"}'), (3, 'null'), (4, NULL), (5, '[1,{"deep":[2]}]') t(id, j);
SELECT id, to_json(v) AS j, is_variant_null(v) AS json_null, try_variant_get(v, '$.t', 'double') AS t
FROM raw
----
id int | j string | json_null boolean | t double
1 | "{\"t\":21.5,\"tags\":[\"a\"],\"x\":null}" | false | 21.5
2 | "{\"t\":\"hot\"}" | false | NULL
3 | "null" | true | NULL
4 | NULL | false | NULL
5 | "[1,{\"deep\":[2]}]" | false | NULL
