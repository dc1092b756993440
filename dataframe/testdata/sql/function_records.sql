-- Edge cases of functions: records. Each answer agrees with Spark 4.1.2.

-- case get_json_object
SELECT get_json_object('{"a":1.50}', '$.a') AS a,
  get_json_object('{"a":1e2}', '$.a') AS b,
  get_json_object('{"a": [1, {"b": "\\u00e9"}]}', '$') AS c,
  get_json_object('{"a":null}', '$.a') AS d,
  get_json_object('{"a":[null]}', '$.a[0]') AS e,
  get_json_object('{"a":1,"a":2}', '$.a') AS f
----
a string | b string | c string | d string | e string | f string
"1.5" | "100.0" | "{\"a\":[1,{\"b\":\"é\"}]}" | NULL | "null" | "1"

-- case get_json_object_2
SELECT get_json_object('[[1,2],[3]]', '$[*][*]') AS a,
  get_json_object('[[1,2],[3]]', '$[*][0]') AS b,
  get_json_object('[[1,2],[3]]', '$[0][*]') AS c,
  get_json_object('[[1,2],[3]]', '$[1][*]') AS d,
  get_json_object('["a"]', '$[*]') AS e,
  get_json_object('["a"]', '$[0]') AS f
----
a string | b string | c string | d string | e string | f string
"[1,2,3]" | "[1,3]" | "[1,2]" | "[3]" | "\"a\"" | "a"

-- case get_json_object_3
SELECT get_json_object('[]', '$[*]') AS a,
  get_json_object('[{"a":1},{"b":2}]', '$.a') AS b,
  get_json_object('[{"a":[1]},{"a":[2,3]}]', '$[*].a[*]') AS c,
  get_json_object('{"a":1}', 'a') AS d,
  get_json_object('{"a":1}', '$.*') AS e,
  get_json_object('{"a":1}', '$..a') AS f
----
a string | b string | c string | d string | e string | f string
NULL | NULL | "[[1],[2,3]]" | NULL | NULL | NULL

-- case get_json_object_4
SELECT get_json_object('{"a b":1}', '$.a b') AS a,
  get_json_object('{"a":1} x', '$.a') AS b,
  get_json_object('{"a":1, x', '$.a') AS c,
  get_json_object("{'a':'b'}", '$.a') AS d,
  get_json_object('"s"', '$') AS e,
  get_json_object('{"a":"x\ny"}', '$.a') AS f
----
a string | b string | c string | d string | e string | f string
"1" | "1" | NULL | "b" | "s" | "x\ny"

-- case json_array_length
SELECT json_array_length('[1,[2,3],{}]') AS a,
  json_array_length('{}') AS b,
  json_array_length('[1,') AS c,
  json_array_length('') AS d,
  json_object_keys('{"a":{"b":1},"a":2}') AS e,
  json_object_keys('[]') AS f
----
a int | b int | c int | d int | e array<string> | f array<string>
3 | NULL | NULL | NULL | ["a", "a"] | NULL

-- case json_object_keys
SELECT json_object_keys('{"a"') AS a,
  from_json('[{"a":1}]', 'a int') AS b,
  from_json('{"a":1}', 'array<struct<a:int>>') AS c,
  from_json('[1,"x"]', 'array<int>') AS d,
  from_json('[1,', 'array<int>') AS e,
  from_json('{"a":"x"}', 'map<string,int>') AS f
----
a array<string> | b struct<a:int> | c array<struct<a:int>> | d array<int> | e array<int> | f map<string,int>
NULL | (NULL) | [(1)] | NULL | NULL | NULL

-- case from_json_fails
SELECT from_json('{"1":1}', 'map<int,int>') AS a
----
error DATATYPE_MISMATCH

-- case from_json_fails_2
SELECT from_json('1', 'int') AS a
----
error DATATYPE_MISMATCH

-- case from_json
SELECT from_json('null', 'a int') AS a,
  from_json('1', 'a int') AS b,
  from_json('{"a":1', 'a int') AS c,
  from_json('{"a":1} x', 'a int') AS d,
  from_json("{'a':1}", 'a int') AS e,
  from_json('{"a":1.5,"b":"2","c":3}', 'a int, b int, c double') AS f
----
a struct<a:int> | b struct<a:int> | c struct<a:int> | d struct<a:int> | e struct<a:int> | f struct<a:int,b:int,c:double>
(NULL) | (NULL) | (NULL) | (1) | (1) | (NULL, NULL, 3)

-- case from_json_fails_3
SELECT from_json('x', 'a int', map('mode', 'FAILFAST')) AS a
----
error MALFORMED_RECORD_IN_PARSING

-- case from_json_fails_4
SELECT from_json('x', 'a int', map('mode', 'DROPMALFORMED')) AS a
----
error PARSE_MODE_UNSUPPORTED

-- case from_json_2
SELECT from_json('{"a":[1,"x"],"b":{"c":"x","d":1}}', 'a array<int>, b struct<c:int,d:int>') AS a,
  from_json('{"a":"2024-01-02","b":"2024-01-02T03:04:05+01:00","c":1,"d":"YQ==","e":"1.5"}', 'a date, b timestamp, c timestamp, d binary, e decimal(3,1)') AS b,
  from_json('{"a":"02/01/2024"}', 'a date', map('dateFormat', 'dd/MM/yyyy')) AS c,
  from_json('x', 'a int, _corrupt_record string') AS d,
  from_json('{"a":1.50,"b":true}', 'a string, b string') AS e,
  from_json('{"a":1}', schema_of_json('{"a":0}')) AS f
----
a struct<a:array<int>,b:struct<c:int,d:int>> | b struct<a:date,b:timestamp,c:timestamp,d:binary,e:decimal(3,1)> | c struct<a:date> | d struct<a:int,_corrupt_record:string> | e struct<a:string,b:string> | f struct<a:bigint>
(NULL, (NULL, 1)) | (2024-01-02, 2024-01-02 02:04:05, 1970-01-01 00:00:01, X'61', 1.5) | (2024-01-02) | (NULL, "x") | ("1.5", "true") | (1)

-- case from_json_fails_5
SELECT from_json('{}', 1) AS a
----
error INVALID_SCHEMA

-- case from_json_fails_6
SELECT from_json('{}', 'a int', 1) AS a
----
error INVALID_OPTIONS

-- case to_json_fails
SELECT to_json(1) AS a
----
error DATATYPE_MISMATCH

-- case from_json_3
SELECT from_json(' ', 'a int') AS a,
  to_json(named_struct('a', double('nan'), 'b', X'61', 'c', 1e10, 'd', 0.1F, 'e', timestamp_ntz'2024-01-01', 'f', interval 1 day, 'g', null)) AS b,
  to_json(array(timestamp'2024-01-01 00:00:00.123456')) AS c,
  to_json(array(date'2024-01-02'), map('dateFormat', 'd/M')) AS d,
  to_json(map(array(1), 1)) AS e,
  to_json(named_struct('a', array(1, 2), 'b', map('c', 1)), map('pretty', 'true')) AS f
----
a struct<a:int> | b string | c string | d string | e string | f string
NULL | "{\"a\":\"NaN\",\"b\":\"YQ==\",\"c\":1.0E10,\"d\":0.1,\"e\":\"2024-01-01T00:00:00.000\",\"f\":\"INTERVAL '1' DAY\"}" | "[\"2024-01-01T00:00:00.123Z\"]" | "[\"2/1\"]" | "{\"[1]\":1}" | "{\n  \"a\" : [ 1, 2 ],\n  \"b\" : {\n    \"c\" : 1\n  }\n}"

-- case schema_of_json_fails
SELECT schema_of_json(null) AS a
----
error DATATYPE_MISMATCH

-- case to_json
SELECT to_json(array('\t\u0001/')) AS a,
  schema_of_json('{"b":1,"a":[1.5,null],"c d":{"e":null},"f":[],"g":12345678901234567890}') AS b,
  schema_of_json('[1,"a"]') AS c,
  schema_of_json('1') AS d,
  schema_of_json('{}') AS e,
  from_csv('1,"a,b",', 'a int, b string, c string') AS f
----
a string | b string | c string | d string | e string | f struct<a:int,b:string,c:string>
"[\"\\t\\u0001/\"]" | "STRUCT<a: ARRAY<DOUBLE>, b: BIGINT, `c d`: STRUCT<e: STRING>, f: ARRAY<STRING>, g: DECIMAL(20,0)>" | "ARRAY<STRING>" | "BIGINT" | "STRUCT<>" | (1, "a,b", NULL)

-- case from_csv
SELECT from_csv('x,2', 'a int, b int') AS a,
  from_csv('1', 'a int, b int') AS b,
  from_csv('1,2,3', 'a int, b int') AS c,
  from_csv('', 'a int') AS d,
  from_csv('1;02/01/2024', 'a int, b date', map('sep', ';', 'dateFormat', 'dd/MM/yyyy')) AS e,
  from_csv('1, 0.8, a', 'a int, b double, c string') AS f
----
a struct<a:int,b:int> | b struct<a:int,b:int> | c struct<a:int,b:int> | d struct<a:int> | e struct<a:int,b:date> | f struct<a:int,b:double,c:string>
(NULL, 2) | (1, NULL) | (1, 2) | (NULL) | (1, 2024-01-02) | (1, 0.8, " a")

-- case from_csv_fails
SELECT from_csv('x', 'a int', map('mode', 'FAILFAST')) AS a
----
error MALFORMED_RECORD_IN_PARSING

-- case from_csv_2
SELECT from_csv('x', 'a int, _corrupt_record string') AS a,
  from_csv('TRUE,2024-01-02 03:04:05', 'a boolean, b timestamp') AS b,
  to_csv(struct(1, 'a,b', null, '', 'x"y', ' s ', 1.5D, true, date'2024-01-02', timestamp'2024-01-02')) AS c,
  to_csv(struct(1, 'a'), map('sep', '|', 'quoteAll', 'true')) AS d,
  to_csv(struct(array(1, 2), map('a', 1), struct(1), X'61')) AS e,
  to_csv(struct(null, 1), map('nullValue', 'NA')) AS f
----
a struct<a:int,_corrupt_record:string> | b struct<a:boolean,b:timestamp> | c string | d string | e string | f string
(NULL, "x") | (true, 2024-01-02 03:04:05) | "1,\"a,b\",,\"\",\"x\\\"y\",s,1.5,true,2024-01-02,2024-01-02T00:00:00.000Z" | "\"1\"|\"a\"" | "\"[1, 2]\",{a -> 1},{1},[61]" | "NA,1"

-- case to_csv_fails
SELECT to_csv(1) AS a
----
error DATATYPE_MISMATCH

-- case schema_of_csv
SELECT schema_of_csv('1,a,1.5,true,2024-01-02,2024-01-02 03:04:05,,3000000000,12345678901234567890') AS a,
  schema_of_csv('1;a', map('sep', ';')) AS b,
  get_json_object('{"a":{"b":[{"c":"x"},{"c":"y"}]}}', '$.a.b[*].c') AS c,
  get_json_object('{"a":true}', '$.a.b') AS d,
  get_json_object('{"a":""}', '$.a') AS e,
  get_json_object('{"a":12345678901234567890}', '$.a') AS f
----
a string | b string | c string | d string | e string | f string
"STRUCT<_c0: INT, _c1: STRING, _c2: DOUBLE, _c3: BOOLEAN, _c4: DATE, _c5: TIMESTAMP, _c6: STRING, _c7: BIGINT, _c8: DECIMAL(20,0)>" | "STRUCT<_c0: INT, _c1: STRING>" | "[\"x\",\"y\"]" | NULL | "" | "12345678901234567890"

-- case get_json_object_5
SELECT get_json_object('{"a":[1,2]}', '$.a[2]') AS a,
  get_json_object('{"a":[1,2]}', '$.a[-1]') AS b,
  get_json_object('{"a":1}', '$["a"]') AS c,
  get_json_object('null', '$') AS d,
  get_json_object('{"a":01}', '$.a') AS e,
  get_json_object(null, '$') AS f
----
a string | b string | c string | d string | e string | f string
NULL | NULL | NULL | "null" | NULL | NULL

-- case get_json_object_6
SELECT get_json_object('{"a":[[1],[2]]}', '$.a[*][*]') AS a,
  from_json('{"a":300}', 'a tinyint') AS b,
  from_json('{"a":"NaN","b":"1.5"}', 'a double, b double') AS c,
  from_json('{"a":"true"}', 'a boolean') AS d,
  from_json('{"a":""}', 'a int') AS e,
  from_json('{"a":123.456}', 'a decimal(4,1)') AS f
----
a string | b struct<a:tinyint> | c struct<a:double,b:double> | d struct<a:boolean> | e struct<a:int> | f struct<a:decimal(4,1)>
"[1,2]" | (NULL) | (NaN, NULL) | (NULL) | (NULL) | (123.5)

-- case from_json_4
SELECT from_json('{"a":1,"a":2}', 'a int') AS a,
  from_json('{"a":[{"b":1},null,{"b":"x"}]}', 'a array<struct<b:int>>') AS b,
  from_json('{"a":{"x":[1]}}', 'map<string,map<string,array<bigint>>>') AS c,
  from_json('[]', 'array<int>') AS d,
  from_json('[]', 'a int') AS e,
  from_json('{"a":5}', 'a struct<b:int>') AS f
----
a struct<a:int> | b struct<a:array<struct<b:int>>> | c map<string,map<string,array<bigint>>> | d array<int> | e struct<a:int> | f struct<a:struct<b:int>>
(2) | ([(1), NULL, (NULL)]) | {a: {x: [1]}} | [] | (NULL) | (NULL)

-- case from_json_5
SELECT from_json('{"a":"2024-01-02T03:04:05"}', 'a date') AS a,
  from_json('{"a":"02.01.2024 03"}', 'a timestamp', map('timestampFormat', 'dd.MM.yyyy HH')) AS b,
  from_json('{"a":1}', 'struct<a:int>') AS c,
  to_json(struct()) AS d,
  to_json(map('a', null)) AS e,
  to_json(array(named_struct('a', array(), 'b', struct(), 'c', array(struct(1)))), map('pretty', 'true')) AS f
----
a struct<a:date> | b struct<a:timestamp> | c struct<a:int> | d string | e string | f string
(2024-01-02) | (2024-01-02 03:00:00) | (1) | "{}" | "{\"a\":null}" | "[ {\n  \"a\" : [ ],\n  \"b\" : { },\n  \"c\" : [ {\n    \"col1\" : 1\n  } ]\n} ]"

-- case to_json_2
SELECT to_json(array(float('inf'))) AS a,
  schema_of_json('[{"a":1},{"a":1.5,"b":true}]') AS b,
  schema_of_json('{"a":"2024-01-01"}') AS c,
  from_csv('a\tb', 'a string, b string', map('sep', '\t')) AS d,
  from_csv('1.5,x', 'a decimal(3,2), b string') AS e,
  from_csv('2024-01-02', 'a date') AS f
----
a string | b string | c string | d struct<a:string,b:string> | e struct<a:decimal(3,2),b:string> | f struct<a:date>
"[\"Infinity\"]" | "ARRAY<STRUCT<a: DOUBLE, b: BOOLEAN>>" | "STRUCT<a: STRING>" | ("a", "b") | (1.50, "x") | (2024-01-02)

-- case from_csv_3
SELECT from_csv(',', 'a int, b string') AS a,
  to_csv(struct('a\nb', 'c\\d', 1.50)) AS b,
  schema_of_csv('007,1e3,-5') AS c
----
a struct<a:int,b:string> | b string | c string
(NULL, NULL) | "\"a\nb\",c\\d,1.50" | "STRUCT<_c0: INT, _c1: DOUBLE, _c2: INT>"
