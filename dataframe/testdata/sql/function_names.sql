-- The names of calls without an alias, and functions whose every digit counts. Each answer agrees with Spark 4.1.2.

-- case other_names
SELECT acosh(x), sec(x), ceil(x), ceil(x, 1), negative(x), -x, random(1) < 2, to_varchar(x, '9'), regexp_like(s, 'a'),
  s LIKE 'a' ESCAPE '/', dateadd(DATE'2024-01-01', x), datepart('year', DATE'2024-01-01'), struct(*), hash(*)
FROM VALUES (1, 'a') t(x, s)
----

-- case default_arguments
SELECT mask(s), sentences(s), regexp_instr(s, 'a'), make_ym_interval(), make_dt_interval(1), to_unix_timestamp(DATE'2024-01-01'),
  assert_true(s = 'a'), aggregate(array(1), 0, (x, y) -> y), array_sort(array(s))
FROM VALUES ('a') t(s)
----

-- case hidden_arguments
SELECT from_json(s, 'a INT'), to_csv(struct(s), map('sep', ';')), shuffle(array(1), 5), rank(s) OVER (ORDER BY s),
  nth_value(s, 1) IGNORE NULLS OVER (ORDER BY s)
FROM VALUES ('{}') t(s)
----

-- case aggregates
SELECT mode(x, false), mode(x, true), mode() WITHIN GROUP (ORDER BY x), approx_count_distinct(x, 0.1d),
  string_agg(s) WITHIN GROUP (ORDER BY s DESC), listagg(DISTINCT s)
FROM VALUES (1, 'a'), (1, 'b'), (2, 'a') t(x, s)
----

-- case seeded_uuid, ordered
SELECT uuid(123) AS a FROM range(0, 2, 1, 1)
----

-- case seeded_shuffle
SELECT shuffle(array(1, 20, 3, 5), 123) AS a, shuffle(array(1, 2, 2, 3, 3, 3), 345) AS b
----

-- case histogram_with_tied_gaps
SELECT histogram_numeric(id, 5) AS h FROM range(0, 100, 1, 1)
----

-- case last_digits
SELECT string(exp(1)) AS a, string(exp(-20.5)) AS b, string(cosh(1)) AS c, string(sinh(0.7)) AS d, string(tanh(-0.3)) AS e,
  string(tan(pi() / 4)) AS f, string(cot(1)) AS g, string(tan(pi() / 2)) AS h, string(tan(-100000.5)) AS i
----

-- case last_key_wins
SET spark.sql.mapKeyDedupPolicy = LAST_WIN;
SELECT map(1, 'a', k, 'b', 1, 'c') AS a, map_concat(map(1, 'a', 2, 'b'), map(k, NULL)) AS b, str_to_map(s) AS c,
  transform_keys(map(1, 'a', 2, 'b'), (key, value) -> k) AS d, map_from_arrays(array(k, 2), array(s, 'z')) AS e
FROM VALUES (1, 'x:1,y:2,x:3'), (2, NULL), (3, 'x:1') t(k, s)
----

-- case loose_json
SELECT from_json('{a: 1, b$ : "c:d"}', 'a INT, `b$` STRING', map('allowUnquotedFieldNames', 'true')) AS a,
  from_json('{a: 1}', 'a INT') AS b,
  from_json('{"a": /* one */ 1, "b": "/*x*/"} // end', 'a INT, b STRING', map('allowComments', 'true')) AS c,
  from_json('[007, -01.50, 0, 100]', 'ARRAY<DOUBLE>', map('allowNumericLeadingZeros', 'true')) AS d,
  from_json(r'["\$\n"]', 'ARRAY<STRING>', map('allowBackslashEscapingAnyCharacter', 'true')) AS e,
  schema_of_json('{a: 1}', map('allowUnquotedFieldNames', 'true')) AS f
----
