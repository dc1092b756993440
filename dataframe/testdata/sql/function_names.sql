-- The names of calls without an alias, and functions whose every digit counts. Each answer agrees with Spark 4.1.2.

-- case other_names
SELECT acosh(x), sec(x), ceil(x), ceil(x, 1), negative(x), -x, random(1) < 2, to_varchar(x, '9'), regexp_like(s, 'a'),
  s LIKE 'a' ESCAPE '/', dateadd(DATE'2024-01-01', x), datepart('year', DATE'2024-01-01'), struct(*), hash(*)
FROM VALUES (1, 'a') t(x, s)
----
ACOSH(x) double | SEC(x) double | CEIL(x) bigint | ceil(x, 1) decimal(11,0) | negative(x) int | (- x) int | (rand(1) < 2) boolean | to_char(x, 9) string | REGEXP_LIKE(s, a) boolean | s LIKE a ESCAPE '/' boolean | date_add(DATE '2024-01-01', x) date | datepart(year FROM DATE '2024-01-01') int | struct(x, s) struct<x:int,s:string> | hash(x, s) int
0 | 1.850815718 | 1 | 1 | -1 | -1 | true | "1" | true | true | 2024-01-02 | 2024 | (1, "a") | -936062819

-- case default_arguments
SELECT mask(s), sentences(s), regexp_instr(s, 'a'), make_ym_interval(), make_dt_interval(1), to_unix_timestamp(DATE'2024-01-01'),
  assert_true(s = 'a'), aggregate(array(1), 0, (x, y) -> y), array_sort(array(s))
FROM VALUES ('a') t(s)
----
mask(s, X, x, n, NULL) string | sentences(s, , ) array<array<string>> | regexp_instr(s, a, 0) int | make_ym_interval(0, 0) interval year to month | make_dt_interval(1, 0, 0, 0.000000) interval day to second | to_unix_timestamp(DATE '2024-01-01', yyyy-MM-dd HH:mm:ss) bigint | assert_true((s = a), '(s = a)' is not true!) void | aggregate(array(1), 0, lambdafunction(namedlambdavariable(), namedlambdavariable(), namedlambdavariable()), lambdafunction(namedlambdavariable(), namedlambdavariable())) int | array_sort(array(s), lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())) array<string>
"x" | [["a"]] | 1 | INTERVAL '0-0' YEAR TO MONTH | 24h0m0s | 1704067200 | NULL | 1 | ["a"]

-- case hidden_arguments
SELECT from_json(s, 'a INT'), to_csv(struct(s), map('sep', ';')), shuffle(array(1), 5), rank(s) OVER (ORDER BY s),
  nth_value(s, 1) IGNORE NULLS OVER (ORDER BY s)
FROM VALUES ('{}') t(s)
----
from_json(s) struct<a:int> | to_csv(struct(s)) string | shuffle(array(1)) array<int> | RANK() OVER (ORDER BY s ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) int | nth_value(s, 1) ignore nulls OVER (ORDER BY s ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) string
(NULL) | "{}" | [1] | 1 | "{}"

-- case aggregates
SELECT mode(x, false), mode(x, true), mode() WITHIN GROUP (ORDER BY x), approx_count_distinct(x, 0.1d),
  string_agg(s) WITHIN GROUP (ORDER BY s DESC), listagg(DISTINCT s)
FROM VALUES (1, 'a'), (1, 'b'), (2, 'a') t(x, s)
----
mode(x) int | mode() WITHIN GROUP (ORDER BY x DESC) int | mode() WITHIN GROUP (ORDER BY x DESC) int | approx_count_distinct(x) bigint | listagg(s, NULL) WITHIN GROUP (ORDER BY s DESC NULLS LAST) string | listagg(DISTINCT s, NULL) string
1 | 1 | 1 | 2 | "baa" | "ab"

-- case seeded_uuid, ordered
SELECT uuid(123) AS a FROM range(0, 2, 1, 1)
----
a string
"4c99192d-23d6-4d88-b814-a634398120f0"
"af506873-3c53-41e3-8354-a24856b8de8a"

-- case seeded_shuffle
SELECT shuffle(array(1, 20, 3, 5), 123) AS a, shuffle(array(1, 2, 2, 3, 3, 3), 345) AS b
----
a array<int> | b array<int>
[5, 1, 20, 3] | [2, 3, 3, 1, 2, 3]

-- case histogram_with_tied_gaps
SELECT histogram_numeric(id, 5) AS h FROM range(0, 100, 1, 1)
----
h array<struct<x:bigint,y:double>>
[(11, 25), (36, 24), (59, 23), (84, 25), (98, 3)]

-- case last_digits
SELECT string(exp(1)) AS a, string(exp(-20.5)) AS b, string(cosh(1)) AS c, string(sinh(0.7)) AS d, string(tanh(-0.3)) AS e,
  string(tan(pi() / 4)) AS f, string(cot(1)) AS g, string(tan(pi() / 2)) AS h, string(tan(-100000.5)) AS i
----
a string | b string | c string | d string | e string | f string | g string | h string | i string
"2.7182818284590455" | "1.2501528663867426E-9" | "1.543080634815244" | "0.7585837018395334" | "-0.2913126124515909" | "0.9999999999999999" | "0.6420926159343306" | "1.633123935319537E16" | "-0.5007451900085457"

-- case last_key_wins
SET spark.sql.mapKeyDedupPolicy = LAST_WIN;
SELECT map(1, 'a', k, 'b', 1, 'c') AS a, map_concat(map(1, 'a', 2, 'b'), map(k, NULL)) AS b, str_to_map(s) AS c,
  transform_keys(map(1, 'a', 2, 'b'), (key, value) -> k) AS d, map_from_arrays(array(k, 2), array(s, 'z')) AS e
FROM VALUES (1, 'x:1,y:2,x:3'), (2, NULL), (3, 'x:1') t(k, s)
----
a map<int,string> | b map<int,string> | c map<string,string> | d map<int,string> | e map<int,string>
{1: "c", 2: "b"} | {1: "a", 2: NULL} | NULL | {2: "b"} | {2: "z"}
{1: "c", 3: "b"} | {1: "a", 2: "b", 3: NULL} | {x: "1"} | {3: "b"} | {2: "z", 3: "x:1"}
{1: "c"} | {1: NULL, 2: "b"} | {x: "3", y: "2"} | {1: "b"} | {1: "x:1,y:2,x:3", 2: "z"}

-- case loose_json
SELECT from_json('{a: 1, b$ : "c:d"}', 'a INT, `b$` STRING', map('allowUnquotedFieldNames', 'true')) AS a,
  from_json('{a: 1}', 'a INT') AS b,
  from_json('{"a": /* one */ 1, "b": "/*x*/"} // end', 'a INT, b STRING', map('allowComments', 'true')) AS c,
  from_json('[007, -01.50, 0, 100]', 'ARRAY<DOUBLE>', map('allowNumericLeadingZeros', 'true')) AS d,
  from_json(r'["\$\n"]', 'ARRAY<STRING>', map('allowBackslashEscapingAnyCharacter', 'true')) AS e,
  schema_of_json('{a: 1}', map('allowUnquotedFieldNames', 'true')) AS f
----
a struct<a:int,b$:string> | b struct<a:int> | c struct<a:int,b:string> | d array<double> | e array<string> | f string
(1, "c:d") | (NULL) | (1, "/*x*/") | [7, -1.5, 0, 100] | ["$\n"] | "STRUCT<a: BIGINT>"

-- case keys_name_fields
SELECT struct(s['x'], m['k'], a[0]) AS a, arrays_zip(s['y'], a) AS b, from_json('{"a": 1}', 'MAP<STRING, INT>')
FROM VALUES (named_struct('x', 1, 'y', array(2)), map('k', 3), array(4)) t(s, m, a)
----
a struct<x:int,k:int,col3:int> | b array<struct<y:int,a:int>> | entries map<string,int>
(1, 3, 4) | [(2, 4)] | {a: 1}

-- case histogram_of_dates
SELECT histogram_numeric(d, 2) AS h FROM VALUES (DATE'2024-01-01'), (DATE'2024-01-03'), (DATE'2024-06-01') t(d)
----
h array<struct<x:date,y:double>>
[(2024-01-02, 2), (2024-06-01, 1)]
