CREATE TEMPORARY VIEW ints AS SELECT * FROM VALUES
  (1, 7Y, 300S, 70000, 5000000000L), (2, -7Y, -2S, -3, -4L), (3, 0Y, 1S, 16777217, 9007199254740993L),
  (4, NULL, 5S, NULL, 2L), (5, 2Y, NULL, 2, NULL)
  AS t(id, t, s, i, b);
CREATE TEMPORARY VIEW edges AS SELECT * FROM VALUES
  (1, 127Y, 32767S, 2147483647, 9223372036854775807L), (2, -128Y, -32768S, -2147483648, -9223372036854775808L),
  (3, 1Y, 1S, 1, 1L), (4, NULL, NULL, NULL, NULL)
  AS t(id, t, s, i, b);
CREATE TEMPORARY VIEW money AS SELECT id, CAST(price AS DECIMAL(10,2)) AS price, CAST(rate AS DECIMAL(5,4)) AS rate, qty FROM VALUES
  (1, '19.99', '0.0825', 3), (2, '-0.05', '0.5000', 7), (3, '99999999.99', '9.9999', 1000), (4, '2.50', '-0.3333', -4),
  (5, NULL, '1.0000', 2), (6, '0.00', NULL, NULL)
  AS t(id, price, rate, qty);
CREATE TEMPORARY VIEW huge AS SELECT id, CAST(x AS DECIMAL(38,18)) AS x, CAST(y AS DECIMAL(38,10)) AS y, CAST(z AS DECIMAL(38,0)) AS z FROM VALUES
  (1, '1.123456789012345678', '3', '7'), (2, '-12345678901.000000500000000001', '0.0000000007', '18446744073709551616'),
  (3, '0.0000005', '-98765432109876.5432109875', '-9223372036854775809'), (4, NULL, '1.5', NULL), (5, '2', NULL, '3')
  AS t(id, x, y, z);
CREATE TEMPORARY VIEW floats AS SELECT id, CAST(v AS DOUBLE) AS d, CAST(v AS FLOAT) AS f FROM VALUES
  (1, 'NaN'), (2, 'Infinity'), (3, '-Infinity'), (4, '0.0'), (5, '-0.0'), (6, '1.5'), (7, '-2.5'), (8, NULL), (9, 'NaN'), (10, '0.1')
  AS t(id, v);
CREATE TEMPORARY VIEW halves AS SELECT id, CAST(v AS DECIMAL(7,3)) AS n, CAST(v AS DOUBLE) AS d FROM VALUES
  (1, '0.5'), (2, '1.5'), (3, '2.5'), (4, '-2.5'), (5, '1.005'), (6, '2.675'), (7, '-0.125'), (8, '9999.995'), (9, '25'), (10, NULL), (11, '-149.999')
  AS t(id, v);
CREATE TEMPORARY VIEW blobs AS SELECT * FROM VALUES
  (1, X'00'), (2, X''), (3, X'7F'), (4, X'80'), (5, X'FF00'), (6, X'0000'), (7, NULL), (8, X'616263'), (9, X'80')
  AS t(id, b);
CREATE TEMPORARY VIEW moments AS SELECT * FROM VALUES
  (1, DATE '2024-02-29', TIMESTAMP '2024-02-29 00:00:00'), (2, DATE '2024-02-29', TIMESTAMP '2024-02-29 23:59:59.999999'),
  (3, DATE '1969-12-31', TIMESTAMP '1969-12-31 23:59:59.5'), (4, NULL, TIMESTAMP '2001-09-09 01:46:40.120'), (5, DATE '0987-06-05', NULL)
  AS t(id, d, ts);

-- case cast_string_to_integers
SELECT s, CAST(s AS TINYINT) AS t, CAST(s AS SMALLINT) AS sm, CAST(s AS INT) AS i,
  CAST(s AS BIGINT) AS b
FROM VALUES ('42'), (' 42 '), ('+7'), ('-0'), ('007'), ('010'), ('\t-128\n'), (NULL) AS t(s)
----
s string | t tinyint | sm smallint | i int | b bigint
" 42 " | 42 | 42 | 42 | 42
"+7" | 7 | 7 | 7 | 7
"-0" | 0 | 0 | 0 | 0
"007" | 7 | 7 | 7 | 7
"010" | 10 | 10 | 10 | 10
"42" | 42 | 42 | 42 | 42
"\t-128\n" | -128 | -128 | -128 | -128
NULL | NULL | NULL | NULL | NULL

-- case try_cast_malformed_integers
SELECT s, try_cast(s AS INT) AS i, try_cast(s AS BIGINT) AS b
FROM VALUES (''), (' '), ('1.0'), ('1.'), ('1e3'), ('1,000'), ('1_000'), ('0x1F'),
  ('12abc'), ('- 1'), ('-'), ('+'), ('--1'), ('1 2'), ('1L'), ('NULL'), ('１２'), ('5'),
  (NULL) AS t(s)
----
s string | i int | b bigint
" " | NULL | NULL
"" | NULL | NULL
"+" | NULL | NULL
"- 1" | NULL | NULL
"-" | NULL | NULL
"--1" | NULL | NULL
"0x1F" | NULL | NULL
"1 2" | NULL | NULL
"1,000" | NULL | NULL
"1." | NULL | NULL
"1.0" | NULL | NULL
"12abc" | NULL | NULL
"1L" | NULL | NULL
"1_000" | NULL | NULL
"1e3" | NULL | NULL
"5" | 5 | 5
"NULL" | NULL | NULL
"１２" | NULL | NULL
NULL | NULL | NULL

-- case try_cast_string_at_integer_limits
SELECT s, try_cast(s AS TINYINT) AS t, try_cast(s AS SMALLINT) AS sm, try_cast(s AS INT) AS i,
  try_cast(s AS BIGINT) AS b
FROM VALUES ('127'), ('128'), ('-129'), ('32768'), ('-32768'), ('2147483647'), ('2147483648'),
  ('-2147483648'), ('9223372036854775807'), ('9223372036854775808'), ('-9223372036854775808'),
  ('18446744073709551617'), ('0000000000000000000000001'), (NULL) AS t(s)
----
s string | t tinyint | sm smallint | i int | b bigint
"-129" | NULL | -129 | -129 | -129
"-2147483648" | NULL | NULL | -2147483648 | -2147483648
"-32768" | NULL | -32768 | -32768 | -32768
"-9223372036854775808" | NULL | NULL | NULL | -9223372036854775808
"0000000000000000000000001" | 1 | 1 | 1 | 1
"127" | 127 | 127 | 127 | 127
"128" | NULL | 128 | 128 | 128
"18446744073709551617" | NULL | NULL | NULL | NULL
"2147483647" | NULL | NULL | 2147483647 | 2147483647
"2147483648" | NULL | NULL | NULL | 2147483648
"32768" | NULL | NULL | 32768 | 32768
"9223372036854775807" | NULL | NULL | NULL | 9223372036854775807
"9223372036854775808" | NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL | NULL

-- case cast_string_to_double
SELECT s, CAST(s AS DOUBLE) AS d, CAST(s AS FLOAT) AS f
FROM VALUES ('1.5'), (' 2.25 '), ('.5'), ('5.'), ('-1E-3'), ('+1e+3'), ('0012.50'),
  ('1e39'), ('1e400'), ('16777217'), (NULL) AS t(s)
----
s string | d double | f float
" 2.25 " | 2.25 | 2.25
"+1e+3" | 1000 | 1000
"-1E-3" | -0.001 | -0.001000000047
".5" | 0.5 | 0.5
"0012.50" | 12.5 | 12.5
"1.5" | 1.5 | 1.5
"16777217" | 16777217 | 16777216
"1e39" | 1e+39 | +Inf
"1e400" | +Inf | +Inf
"5." | 5 | 5
NULL | NULL | NULL

-- case cast_string_to_decimal_rounds_half_up
SELECT s, CAST(s AS DECIMAL(7,2)) AS a, CAST(s AS DECIMAL) AS b, CAST(s AS DECIMAL(6)) AS c
FROM VALUES ('1.005'), ('-1.005'), ('1.00499999999999999999'), ('2.5'), (' 12 '),
  ('1e3'), ('1.25E-1'), ('.5'), ('+3.'), ('-0.001'), ('00012.30'), (NULL) AS t(s)
----
s string | a decimal(7,2) | b decimal(10,0) | c decimal(6,0)
" 12 " | 12.00 | 12 | 12
"+3." | 3.00 | 3 | 3
"-0.001" | 0.00 | 0 | 0
"-1.005" | -1.01 | -1 | -1
".5" | 0.50 | 1 | 1
"00012.30" | 12.30 | 12 | 12
"1.00499999999999999999" | 1.00 | 1 | 1
"1.005" | 1.01 | 1 | 1
"1.25E-1" | 0.13 | 0 | 0
"1e3" | 1000.00 | 1000 | 1000
"2.5" | 2.50 | 3 | 3
NULL | NULL | NULL | NULL

-- case try_cast_string_to_decimal
SELECT s, try_cast(s AS DECIMAL(5,2)) AS a, try_cast(s AS DECIMAL(38,0)) AS b
FROM VALUES ('999.99'), ('999.994'), ('999.995'), ('-1000'), (''), ('abc'), ('1,5'),
  ('1.2.3'), ('NaN'), ('Infinity'), ('1e37'), ('1e38'), ('99999999999999999999999999999999999999'),
  ('999999999999999999999999999999999999999'), (NULL) AS t(s)
----
s string | a decimal(5,2) | b decimal(38,0)
"" | NULL | NULL
"-1000" | NULL | -1000
"1,5" | NULL | NULL
"1.2.3" | NULL | NULL
"1e37" | NULL | 10000000000000000000000000000000000000
"1e38" | NULL | NULL
"999.99" | 999.99 | 1000
"999.994" | 999.99 | 1000
"999.995" | NULL | 1000
"99999999999999999999999999999999999999" | NULL | 99999999999999999999999999999999999999
"999999999999999999999999999999999999999" | NULL | NULL
"Infinity" | NULL | NULL
"NaN" | NULL | NULL
"abc" | NULL | NULL
NULL | NULL | NULL

-- case try_cast_string_to_boolean
SELECT s, try_cast(s AS BOOLEAN) AS b
FROM VALUES ('true'), ('TRUE'), (' t '), ('y'), ('Yes'), ('1'), ('false'), ('F'),
  ('n'), ('NO'), ('0'), ('on'), ('off'), ('2'), ('1.0'), (''), ('tru'), (NULL) AS t(s)
----
s string | b boolean
" t " | true
"" | NULL
"0" | false
"1" | true
"1.0" | NULL
"2" | NULL
"F" | false
"NO" | false
"TRUE" | true
"Yes" | true
"false" | false
"n" | false
"off" | NULL
"on" | NULL
"tru" | NULL
"true" | true
"y" | true
NULL | NULL

-- case cast_string_to_date
SELECT s, CAST(s AS DATE) AS d
FROM VALUES ('2024-02-29'), ('2024-2-9'), ('2024-02'), ('2024'), (' 2024-03-01 '),
  ('2024-03-01 23:59:59'), ('2024-03-01T23:00:00-05:00'), ('0001-01-01'), ('1582-10-10'),
  ('9999-12-31'), (NULL) AS t(s)
----
s string | d date
" 2024-03-01 " | 2024-03-01
"0001-01-01" | 0001-01-01
"1582-10-10" | 1582-10-10
"2024" | 2024-01-01
"2024-02" | 2024-02-01
"2024-02-29" | 2024-02-29
"2024-03-01 23:59:59" | 2024-03-01
"2024-03-01T23:00:00-05:00" | 2024-03-01
"2024-2-9" | 2024-02-09
"9999-12-31" | 9999-12-31
NULL | NULL

-- case try_cast_malformed_dates
SELECT s, try_cast(s AS DATE) AS d
FROM VALUES ('2023-02-29'), ('2024-04-31'), ('2024-13-01'), ('2024-00-10'), ('1900-02-29'),
  ('2000-02-29'), ('24-01-02'), ('2024/01/02'), ('20240102'), ('01-02-2024'), ('2024-01-02x'),
  ('2024-01-02 junk'), (''), ('0000-00-00'), (NULL) AS t(s)
----
s string | d date
"" | NULL
"0000-00-00" | NULL
"01-02-2024" | NULL
"1900-02-29" | NULL
"2000-02-29" | 2000-02-29
"2023-02-29" | NULL
"2024-00-10" | NULL
"2024-01-02 junk" | 2024-01-02
"2024-01-02x" | NULL
"2024-04-31" | NULL
"2024-13-01" | NULL
"2024/01/02" | NULL
"20240102" | NULL
"24-01-02" | NULL
NULL | NULL

-- case cast_string_to_timestamp
SELECT s, CAST(s AS TIMESTAMP) AS ts, CAST(s AS TIMESTAMP_NTZ) AS ntz
FROM VALUES ('2024-03-10'), ('2024-03-10 02:30'), ('2024-03-10T02:30:05'), ('2024-3-1 2:3:4'),
  ('2024-03-10 02:30:05.1'), ('2024-03-10 02:30:05.123456789'), ('2024-03-10T02:30:05Z'),
  ('2024-03-10 02:30:05+05:30'), ('2024-03-10 02:30:05 UTC'), ('1969-12-31 23:59:59.9999999'),
  ('2024-03-10 07'), (NULL) AS t(s)
----
s string | ts timestamp | ntz timestamp_ntz
"1969-12-31 23:59:59.9999999" | 1969-12-31 23:59:59.999999 | 1969-12-31 23:59:59.999999
"2024-03-10 02:30" | 2024-03-10 02:30:00 | 2024-03-10 02:30:00
"2024-03-10 02:30:05 UTC" | 2024-03-10 02:30:05 | 2024-03-10 02:30:05
"2024-03-10 02:30:05+05:30" | 2024-03-09 21:00:05 | 2024-03-10 02:30:05
"2024-03-10 02:30:05.1" | 2024-03-10 02:30:05.1 | 2024-03-10 02:30:05.1
"2024-03-10 02:30:05.123456789" | 2024-03-10 02:30:05.123456 | 2024-03-10 02:30:05.123456
"2024-03-10 07" | 2024-03-10 07:00:00 | 2024-03-10 07:00:00
"2024-03-10" | 2024-03-10 00:00:00 | 2024-03-10 00:00:00
"2024-03-10T02:30:05" | 2024-03-10 02:30:05 | 2024-03-10 02:30:05
"2024-03-10T02:30:05Z" | 2024-03-10 02:30:05 | 2024-03-10 02:30:05
"2024-3-1 2:3:4" | 2024-03-01 02:03:04 | 2024-03-01 02:03:04
NULL | NULL | NULL

-- case try_cast_malformed_timestamps
SELECT s, try_cast(s AS TIMESTAMP) AS ts
FROM VALUES ('2024-03-10 24:00:00'), ('2024-03-10 12:60:00'), ('2024-02-30 01:00:00'),
  ('2024-03-10 01:00:00 PM'), ('1700000000'), ('2024-03-10 01:00:00-0800'), ('2024-03-10 01:00:00 Nowhere'),
  ('10/03/2024 01:00'), (''), (NULL) AS t(s)
----
s string | ts timestamp
"" | NULL
"10/03/2024 01:00" | NULL
"1700000000" | NULL
"2024-02-30 01:00:00" | NULL
"2024-03-10 01:00:00 Nowhere" | NULL
"2024-03-10 01:00:00 PM" | NULL
"2024-03-10 01:00:00-0800" | 2024-03-10 09:00:00
"2024-03-10 12:60:00" | NULL
"2024-03-10 24:00:00" | NULL
NULL | NULL

-- case cast_fraction_to_integer_truncates
SELECT id, CAST(n AS INT) AS from_decimal, CAST(d AS INT) AS from_double, CAST(n AS BIGINT) AS big,
  CAST(CAST(d AS FLOAT) AS SMALLINT) AS from_float
FROM halves
----
id int | from_decimal int | from_double int | big bigint | from_float smallint
1 | 0 | 0 | 0 | 0
10 | NULL | NULL | NULL | NULL
11 | -149 | -149 | -149 | -149
2 | 1 | 1 | 1 | 1
3 | 2 | 2 | 2 | 2
4 | -2 | -2 | -2 | -2
5 | 1 | 1 | 1 | 1
6 | 2 | 2 | 2 | 2
7 | 0 | 0 | 0 | 0
8 | 9999 | 9999 | 9999 | 9999
9 | 25 | 25 | 25 | 25

-- case try_cast_narrowing_integers
SELECT id, try_cast(s AS TINYINT) AS s_t, try_cast(i AS SMALLINT) AS i_s, try_cast(b AS INT) AS b_i,
  try_cast(b AS TINYINT) AS b_t, CAST(t AS BIGINT) AS t_b
FROM (SELECT * FROM ints UNION ALL SELECT id + 10, t, s, i, b FROM edges)
----
id int | s_t tinyint | i_s smallint | b_i int | b_t tinyint | t_b bigint
1 | NULL | NULL | NULL | NULL | 7
11 | NULL | NULL | NULL | NULL | 127
12 | NULL | NULL | NULL | NULL | -128
13 | 1 | 1 | 1 | 1 | 1
14 | NULL | NULL | NULL | NULL | NULL
2 | -2 | -3 | -4 | -4 | -7
3 | 1 | NULL | NULL | NULL | 0
4 | 5 | NULL | 2 | 2 | NULL
5 | NULL | 2 | NULL | NULL | 2

-- case try_cast_double_at_integer_limits
SELECT s, try_cast(v AS INT) AS i, try_cast(v AS BIGINT) AS b, try_cast(v AS TINYINT) AS t
FROM (SELECT s, CAST(s AS DOUBLE) AS v FROM VALUES ('2147483647.9'), ('2147483648'), ('-2147483648.9'), ('-2147483649'),
  ('127.9'), ('-128.9'), ('9.2e18'), ('9.3e18'), ('-1e19'), ('NaN'), ('Infinity'), ('-0.9'), (NULL) AS t(s))
----
s string | i int | b bigint | t tinyint
"-0.9" | 0 | 0 | 0
"-128.9" | -128 | -128 | -128
"-1e19" | NULL | NULL | NULL
"-2147483648.9" | -2147483648 | -2147483648 | NULL
"-2147483649" | NULL | -2147483649 | NULL
"127.9" | 127 | 127 | 127
"2147483647.9" | 2147483647 | 2147483647 | NULL
"2147483648" | NULL | 2147483648 | NULL
"9.2e18" | NULL | 9200000000000000000 | NULL
"9.3e18" | NULL | NULL | NULL
"Infinity" | NULL | NULL | NULL
"NaN" | NULL | NULL | NULL
NULL | NULL | NULL | NULL

-- case try_cast_decimal_to_integers
SELECT id, try_cast(z AS BIGINT) AS z_b, try_cast(y AS BIGINT) AS y_b, try_cast(y AS INT) AS y_i,
  try_cast(x AS INT) AS x_i, try_cast(x AS BIGINT) AS x_b
FROM huge
----
id int | z_b bigint | y_b bigint | y_i int | x_i int | x_b bigint
1 | 7 | 3 | 3 | 1 | 1
2 | NULL | 0 | 0 | NULL | -12345678901
3 | NULL | -98765432109876 | NULL | 0 | 0
4 | NULL | 1 | 1 | NULL | NULL
5 | 3 | NULL | NULL | 2 | 2

-- case cast_double_to_decimal_uses_shortest_digits
SELECT id, CAST(d AS DECIMAL(10,2)) AS two, CAST(d AS DECIMAL(10,0)) AS none, CAST(d AS DECIMAL(38,20)) AS twenty
FROM halves
----
id int | two decimal(10,2) | none decimal(10,0) | twenty decimal(38,20)
1 | 0.50 | 1 | 0.50000000000000000000
10 | NULL | NULL | NULL
11 | -150.00 | -150 | -149.99900000000000000000
2 | 1.50 | 2 | 1.50000000000000000000
3 | 2.50 | 3 | 2.50000000000000000000
4 | -2.50 | -3 | -2.50000000000000000000
5 | 1.01 | 1 | 1.00500000000000000000
6 | 2.68 | 3 | 2.67500000000000000000
7 | -0.13 | 0 | -0.12500000000000000000
8 | 10000.00 | 10000 | 9999.99500000000000000000
9 | 25.00 | 25 | 25.00000000000000000000

-- case cast_decimal_rescale
SELECT id, CAST(n AS DECIMAL(7,2)) AS a, CAST(n AS DECIMAL(5,0)) AS b, CAST(n AS DECIMAL(30,20)) AS c,
  try_cast(n AS DECIMAL(6,2)) AS may_overflow
FROM halves
----
id int | a decimal(7,2) | b decimal(5,0) | c decimal(30,20) | may_overflow decimal(6,2)
1 | 0.50 | 1 | 0.50000000000000000000 | 0.50
10 | NULL | NULL | NULL | NULL
11 | -150.00 | -150 | -149.99900000000000000000 | -150.00
2 | 1.50 | 2 | 1.50000000000000000000 | 1.50
3 | 2.50 | 3 | 2.50000000000000000000 | 2.50
4 | -2.50 | -3 | -2.50000000000000000000 | -2.50
5 | 1.01 | 1 | 1.00500000000000000000 | 1.01
6 | 2.68 | 3 | 2.67500000000000000000 | 2.68
7 | -0.13 | 0 | -0.12500000000000000000 | -0.13
8 | 10000.00 | 10000 | 9999.99500000000000000000 | NULL
9 | 25.00 | 25 | 25.00000000000000000000 | 25.00

-- case cast_between_float_and_double
SELECT id, CAST(CAST(f AS DOUBLE) AS STRING) AS widened, CAST(CAST(d AS FLOAT) AS STRING) AS narrowed,
  CAST(d * 1e300 AS FLOAT) AS too_big
FROM floats
----
id int | widened string | narrowed string | too_big float
1 | "NaN" | "NaN" | NaN
10 | "0.10000000149011612" | "0.1" | +Inf
2 | "Infinity" | "Infinity" | +Inf
3 | "-Infinity" | "-Infinity" | -Inf
4 | "0.0" | "0.0" | 0
5 | "-0.0" | "-0.0" | -0
6 | "1.5" | "1.5" | +Inf
7 | "-2.5" | "-2.5" | -Inf
8 | NULL | NULL | NULL
9 | "NaN" | "NaN" | NaN

-- case cast_spellings
SELECT id, i::STRING AS a, '12'::INT + t AS b, -t::DOUBLE AS c, int(s) AS d, bigint(t) AS e,
  double(i) AS f, string(b) AS g, CAST(t AS LONG) AS h, CAST(t AS SHORT) AS j, CAST(t AS BYTE) AS k,
  CAST(t AS INTEGER) AS l, CAST(t AS REAL) AS m, CAST(t AS NUMERIC(5,1)) AS n, CAST(t AS DEC(4)) AS o,
  decimal(t) AS p
FROM ints
----
id int | a string | b int | c double | d int | e bigint | f double | g string | h bigint | j smallint | k tinyint | l int | m float | n decimal(5,1) | o decimal(4,0) | p decimal(10,0)
1 | "70000" | 19 | -7 | 300 | 7 | 70000 | "5000000000" | 7 | 7 | 7 | 7 | 7 | 7.0 | 7 | 7
2 | "-3" | 5 | 7 | -2 | -7 | -3 | "-4" | -7 | -7 | -7 | -7 | -7 | -7.0 | -7 | -7
3 | "16777217" | 12 | -0 | 1 | 0 | 16777217 | "9007199254740993" | 0 | 0 | 0 | 0 | 0 | 0.0 | 0 | 0
4 | NULL | NULL | NULL | 5 | NULL | NULL | "2" | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
5 | "2" | 14 | -2 | NULL | 2 | 2 | NULL | 2 | 2 | 2 | 2 | 2 | 2.0 | 2 | 2

-- case cast_keeps_the_column_name
SELECT CAST(id AS BIGINT), CAST(i AS STRING), try_cast(b AS INT) FROM ints
----
id bigint | i string | b int
1 | "70000" | NULL
2 | "-3" | -4
3 | "16777217" | NULL
4 | NULL | 2
5 | "2" | NULL

-- case cast_to_varchar_does_not_truncate
SELECT id, CAST(i AS VARCHAR(2)) AS a, CAST(CAST(t AS STRING) AS CHAR(5)) || '|' AS b FROM ints
----
id int | a string | b string
1 | "70000" | "7|"
2 | "-3" | "-7|"
3 | "16777217" | "0|"
4 | NULL | NULL
5 | "2" | "2|"

-- case cast_null_to_each_type
SELECT CAST(v AS BOOLEAN) AS a, CAST(v AS TINYINT) AS b, CAST(v AS FLOAT) AS c, CAST(v AS DECIMAL(20,3)) AS d,
  CAST(v AS STRING) AS e, CAST(v AS BINARY) AS f, CAST(v AS DATE) AS g, CAST(v AS TIMESTAMP) AS h,
  CAST(v AS ARRAY<INT>) AS i, v AS untouched
FROM VALUES (NULL), (NULL) AS t(v)
----
a boolean | b tinyint | c float | d decimal(20,3) | e string | f binary | g date | h timestamp | i array<int> | untouched void
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case cast_dates_and_timestamps
SELECT id, CAST(d AS TIMESTAMP) AS a, CAST(ts AS DATE) AS b, CAST(d AS STRING) AS c,
  CAST(ts AS STRING) AS e, CAST(ts AS TIMESTAMP_NTZ) AS f
FROM moments
----
id int | a timestamp | b date | c string | e string | f timestamp_ntz
1 | 2024-02-29 00:00:00 | 2024-02-29 | "2024-02-29" | "2024-02-29 00:00:00" | 2024-02-29 00:00:00
2 | 2024-02-29 00:00:00 | 2024-02-29 | "2024-02-29" | "2024-02-29 23:59:59.999999" | 2024-02-29 23:59:59.999999
3 | 1969-12-31 00:00:00 | 1969-12-31 | "1969-12-31" | "1969-12-31 23:59:59.5" | 1969-12-31 23:59:59.5
4 | NULL | 2001-09-09 | NULL | "2001-09-09 01:46:40.12" | 2001-09-09 01:46:40.12
5 | 0987-06-05 00:00:00 | NULL | "0987-06-05" | NULL | NULL

-- case cast_timestamp_to_and_from_numbers
SELECT id, CAST(ts AS BIGINT) AS secs, CAST(ts AS DECIMAL(20,6)) AS exact, CAST(ts AS DOUBLE) - CAST(ts AS BIGINT) AS fraction,
  CAST(id * 86400 AS TIMESTAMP) AS from_int, CAST(id - 2.75 AS TIMESTAMP) AS from_decimal
FROM moments
----
id int | secs bigint | exact decimal(20,6) | fraction double | from_int timestamp | from_decimal timestamp
1 | 1709164800 | 1709164800.000000 | 0 | 1970-01-02 00:00:00 | 1969-12-31 23:59:58.25
2 | 1709251199 | 1709251199.999999 | 0.9999990463 | 1970-01-03 00:00:00 | 1969-12-31 23:59:59.25
3 | -1 | -0.500000 | 0.5 | 1970-01-04 00:00:00 | 1970-01-01 00:00:00.25
4 | 1000000000 | 1000000000.120000 | 0.1200000048 | 1970-01-05 00:00:00 | 1970-01-01 00:00:01.25
5 | NULL | NULL | NULL | 1970-01-06 00:00:00 | 1970-01-01 00:00:02.25

-- case cast_nested_values
SELECT id, CAST(array(t, s) AS ARRAY<STRING>) AS a, try_cast(array(i, b) AS ARRAY<SMALLINT>) AS b,
  CAST(named_struct('p', t, 'q', i) AS STRUCT<x: DOUBLE, y: STRING>) AS c, CAST(map('k', t) AS MAP<STRING, DECIMAL(5,1)>) AS d
FROM ints
----
id int | a array<string> | b array<smallint> | c struct<x:double,y:string> | d map<string,decimal(5,1)>
1 | ["7", "300"] | [NULL, NULL] | (7, "70000") | {k: 7.0}
2 | ["-7", "-2"] | [-3, -4] | (-7, "-3") | {k: -7.0}
3 | ["0", "1"] | [NULL, NULL] | (0, "16777217") | {k: 0.0}
4 | [NULL, "5"] | [NULL, 2] | (NULL, NULL) | {k: NULL}
5 | ["2", NULL] | [2, NULL] | (2, "2") | {k: 2.0}

-- case try_cast_across_batches
SELECT count(v) AS good, sum(v) AS total, count(*) AS n
FROM (SELECT try_cast(CASE WHEN id % 11 = 0 THEN 'x' WHEN id % 13 = 0 THEN NULL ELSE CAST(id - 20000 AS STRING) END AS SMALLINT) AS v
  FROM range(60000))
----
good bigint | total bigint | n bigint
44280 | 282661380 | 60000

-- case error_cast_fraction_text_to_int
SELECT CAST(s AS INT) AS i FROM VALUES ('1'), ('2.0'), (NULL) AS t(s)
----
error CAST_INVALID_INPUT

-- case error_cast_bigint_to_int
SELECT CAST(b AS INT) AS i FROM ints
----
error CAST_OVERFLOW

-- case coerce_integer_arithmetic
SELECT id, t + t AS tt, t + s AS ts, s * i AS si, i - b AS ib, t + 1 AS t1, -t AS neg,
  s % 7Y AS rem, t & s AS bits
FROM ints
----
id int | tt tinyint | ts smallint | si int | ib bigint | t1 int | neg tinyint | rem smallint | bits smallint
1 | 14 | 307 | 21000000 | -4999930000 | 8 | -7 | 6 | 4
2 | -14 | -9 | 6 | 1 | -6 | 7 | -2 | -8
3 | 0 | 1 | 16777217 | -9007199237963776 | 1 | 0 | 1 | 0
4 | NULL | NULL | NULL | NULL | NULL | NULL | 5 | NULL
5 | 4 | NULL | NULL | NULL | 3 | -2 | NULL | NULL

-- case coerce_float_with_integers
SELECT id, t + 0.5F AS tf, i + 0F AS i_f, b * 1F AS bf, CAST(t AS FLOAT) + 0.5F AS ff,
  CAST(t AS FLOAT) / 4F AS quotient, CAST(t AS FLOAT) * 1.5 AS with_decimal
FROM ints
----
id int | tf double | i_f double | bf double | ff float | quotient double | with_decimal double
1 | 7.5 | 70000 | 5000000000 | 7.5 | 1.75 | 10.5
2 | -6.5 | -3 | -4 | -6.5 | -1.75 | -10.5
3 | 0.5 | 16777217 | 9.007199255e+15 | 0.5 | 0 | 0
4 | NULL | NULL | 2 | NULL | NULL | NULL
5 | 2.5 | 2 | NULL | 2.5 | 0.5 | 3

-- case coerce_integer_division_gives_double
SELECT id, t / 2Y AS a, i / s AS b, b / 2 AS c, i DIV 2 AS d, t DIV 2Y AS e, b DIV s AS f FROM ints
----
id int | a double | b double | c double | d bigint | e bigint | f bigint
1 | 3.5 | 233.3333333 | 2500000000 | 35000 | 3 | 16666666
2 | -3.5 | 1.5 | -2 | -1 | -3 | 2
3 | 0 | 16777217 | 4.503599627e+15 | 8388608 | 0 | 9007199254740993
4 | NULL | NULL | 1 | NULL | NULL | 0
5 | 1 | NULL | NULL | 1 | 1 | NULL

-- case coerce_string_in_arithmetic
SELECT s, s + 1 AS plus_int, s * 1.5 AS times_decimal, s - 0.5D AS minus_double, s / 2 AS halved,
  -s AS negated, s % 2Y AS odd
FROM VALUES ('10'), (' 7'), ('-3'), (NULL) AS t(s)
----
s string | plus_int bigint | times_decimal double | minus_double double | halved double | negated double | odd bigint
" 7" | 8 | 10.5 | 6.5 | 3.5 | -7 | 1
"-3" | -2 | -4.5 | -3.5 | -1.5 | 3 | -1
"10" | 11 | 15 | 9.5 | 5 | -10 | 0
NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case coerce_string_compared_with_number
SELECT s, s = 10 AS eq_int, s > 9 AS gt_int, s > '9' AS gt_text, s = 10.0 AS eq_decimal,
  s IN (10, 9) AS in_ints, s BETWEEN 2 AND 11 AS mid, s = 9007199254740992 AS eq_big
FROM VALUES ('10'), ('010'), ('9'), (' 100'), ('9007199254740993'), (NULL) AS t(s)
----
s string | eq_int boolean | gt_int boolean | gt_text boolean | eq_decimal boolean | in_ints boolean | mid boolean | eq_big boolean
" 100" | false | true | false | false | false | false | false
"010" | true | true | false | true | true | true | false
"10" | true | true | false | true | true | true | false
"9" | false | false | false | false | true | true | false
"9007199254740993" | false | true | true | false | false | false | false
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case coerce_number_compared_with_string_literal
SELECT id, qty = '3' AS a, qty IN ('3', '07') AS b, price = '2.5' AS c, price > '19.989' AS d,
  qty < '3000000000' AS e
FROM money
----
id int | a boolean | b boolean | c boolean | d boolean | e boolean
1 | true | true | false | true | true
2 | false | true | false | false | true
3 | false | false | false | true | true
4 | false | false | true | false | true
5 | false | false | NULL | NULL | true
6 | NULL | NULL | false | false | NULL

-- case coerce_date_with_timestamp
SELECT id, d = ts AS eq, d < ts AS lt, coalesce(d, ts) AS merged, greatest(d, ts) AS later,
  ts BETWEEN DATE '2024-02-01' AND DATE '2024-02-29' AS in_february, coalesce(d, CAST(ts AS TIMESTAMP_NTZ)) AS naive
FROM moments
----
id int | eq boolean | lt boolean | merged timestamp | later timestamp | in_february boolean | naive timestamp_ntz
1 | true | false | 2024-02-29 00:00:00 | 2024-02-29 00:00:00 | true | 2024-02-29 00:00:00
2 | false | true | 2024-02-29 00:00:00 | 2024-02-29 23:59:59.999999 | false | 2024-02-29 00:00:00
3 | false | true | 1969-12-31 00:00:00 | 1969-12-31 23:59:59.5 | false | 1969-12-31 00:00:00
4 | NULL | NULL | 2001-09-09 01:46:40.12 | 2001-09-09 01:46:40.12 | false | 2001-09-09 01:46:40.12
5 | NULL | NULL | 0987-06-05 00:00:00 | 0987-06-05 00:00:00 | NULL | 0987-06-05 00:00:00

-- case coerce_comparison_across_widths
SELECT id, t < 300 AS a, t = 383 AS b, s > -40000 AS c, i = 4294967295 AS d, i < 2147483647.5 AS e,
  t >= 0.5 AS f, t = 1.5 AS g, t <> 1.5D AS h, t IN (1, 257, 1000) AS j, b > 9223372036854775806.5 AS k
FROM edges
----
id int | a boolean | b boolean | c boolean | d boolean | e boolean | f boolean | g boolean | h boolean | j boolean | k boolean
1 | true | false | true | false | true | true | false | true | false | true
2 | true | false | true | false | true | false | false | true | false | false
3 | true | false | true | false | true | true | false | true | true | false
4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case coerce_float_column_with_literals
SELECT id, f = 0.1 AS a, f = 0.1F AS b, f = d AS c, f > 0.1D AS e, d = 0.1 AS g FROM floats
----
id int | a boolean | b boolean | c boolean | e boolean | g boolean
1 | false | false | true | true | false
10 | false | true | false | true | true
2 | false | false | true | true | false
3 | false | false | true | false | false
4 | false | false | true | false | false
5 | false | false | true | false | false
6 | false | false | true | true | false
7 | false | false | true | false | false
8 | NULL | NULL | NULL | NULL | NULL
9 | false | false | true | true | false

-- case coerce_coalesce_and_greatest
SELECT id, coalesce(price, rate) AS a, coalesce(price, qty) AS b, coalesce(price, 0) AS c,
  greatest(price, rate, qty) AS d, least(qty, 2.5D) AS e, nullif(qty, 3.0) AS f, nvl(rate, 0Y) AS g
FROM money
----
id int | a decimal(12,4) | b decimal(12,2) | c decimal(12,2) | d decimal(14,4) | e double | f int | g decimal(7,4)
1 | 19.9900 | 19.99 | 19.99 | 19.9900 | 2.5 | NULL | 0.0825
2 | -0.0500 | -0.05 | -0.05 | 7.0000 | 2.5 | 7 | 0.5000
3 | 99999999.9900 | 99999999.99 | 99999999.99 | 99999999.9900 | 2.5 | 1000 | 9.9999
4 | 2.5000 | 2.50 | 2.50 | 2.5000 | -4 | -4 | -0.3333
5 | 1.0000 | 2.00 | 0.00 | 2.0000 | 2 | 2 | 1.0000
6 | 0.0000 | 0.00 | 0.00 | 0.0000 | 2.5 | NULL | 0.0000

-- case coerce_union_of_numbers
SELECT t AS a, i AS b, i AS c, b AS d, NULL AS e
FROM ints
UNION ALL SELECT qty, price, CAST(rate AS FLOAT), rate, price
FROM money
----
a int | b decimal(12,2) | c double | d decimal(24,4) | e decimal(10,2)
-4 | 2.50 | -0.3332999945 | -0.3333 | 2.50
-7 | -3.00 | -3 | -4.0000 | NULL
0 | 16777217.00 | 16777217 | 9007199254740993.0000 | NULL
1000 | 99999999.99 | 9.999899864 | 9.9999 | 99999999.99
2 | 2.00 | 2 | NULL | NULL
2 | NULL | 1 | 1.0000 | NULL
3 | 19.99 | 0.08250000328 | 0.0825 | 19.99
7 | -0.05 | 0.5 | 0.5000 | -0.05
7 | 70000.00 | 70000 | 5000000000.0000 | NULL
NULL | 0.00 | NULL | NULL | 0.00
NULL | NULL | NULL | 2.0000 | NULL

-- case coerce_union_before_removing_duplicates
SELECT v
FROM VALUES (1), (2), (NULL) AS a(v)
UNION
SELECT v
FROM VALUES (1.0), (2.5) AS b(v)
UNION
SELECT v
FROM VALUES (2.50), (2.00), (NULL) AS c(v)
----
v decimal(12,2)
1.00
2.00
2.50
NULL

-- case coerce_union_with_strings
SELECT id AS a, d AS b FROM moments UNION SELECT '01', '2024-2-29' UNION SELECT '77', NULL
----
a bigint | b date
1 | 2024-02-29
2 | 2024-02-29
3 | 1969-12-31
4 | NULL
5 | 0987-06-05
77 | NULL

-- case coerce_values_rows
SELECT *
FROM VALUES (1, 1, 1Y, DATE '2024-01-01', 1.5), (2.25, 3000000000, 2S, TIMESTAMP '2024-01-01 06:00:00', 1e0),
  (NULL, NULL, NULL, NULL, NULL) AS t(a, b, c, d, e)
----
a decimal(12,2) | b bigint | c smallint | d timestamp | e double
1.00 | 1 | 1 | 2024-01-01 00:00:00 | 1.5
2.25 | 3000000000 | 2 | 2024-01-01 06:00:00 | 1
NULL | NULL | NULL | NULL | NULL

-- case coerce_array_elements
SELECT id, array(t, b) AS a, array(i, 0.5) AS b, array(s, 1F, NULL) AS c, coalesce(array(t), array(1.5D)) AS d FROM ints
----
id int | a array<bigint> | b array<decimal(11,1)> | c array<double> | d array<double>
1 | [7, 5000000000] | [70000.0, 0.5] | [300, 1, NULL] | [7]
2 | [-7, -4] | [-3.0, 0.5] | [-2, 1, NULL] | [-7]
3 | [0, 9007199254740993] | [16777217.0, 0.5] | [1, 1, NULL] | [0]
4 | [NULL, 2] | [NULL, 0.5] | [5, 1, NULL] | [NULL]
5 | [2, NULL] | [2.0, 0.5] | [NULL, 1, NULL] | [2]

-- case coerce_to_string_in_concatenation
SELECT id, 'n=' || qty AS a, concat(price, '/', rate) AS b, qty || qty AS c, concat(qty > 2, '@', DATE '2024-01-05',
  ' ', qty * 1D) AS d, length(price) AS e, qty LIKE '1%' AS f
FROM money
----
id int | a string | b string | c string | d string | e int | f boolean
1 | "n=3" | "19.99/0.0825" | "33" | "true@2024-01-05 3.0" | 5 | false
2 | "n=7" | "-0.05/0.5000" | "77" | "true@2024-01-05 7.0" | 5 | false
3 | "n=1000" | "99999999.99/9.9999" | "10001000" | "true@2024-01-05 1000.0" | 11 | true
4 | "n=-4" | "2.50/-0.3333" | "-4-4" | "false@2024-01-05 -4.0" | 4 | false
5 | "n=2" | NULL | "22" | "false@2024-01-05 2.0" | NULL | false
6 | NULL | NULL | NULL | NULL | 4 | NULL

-- case coerce_untyped_null
SELECT id, t + NULL AS a, NULL * 1.5 AS b, NULL + NULL AS c, i / NULL AS d, NULL || 'x' AS e,
  coalesce(NULL, NULL) AS f, -NULL AS g, NULL = NULL AS h
FROM ints
WHERE id < 3
----
id int | a tinyint | b decimal(5,2) | c double | d double | e string | f void | g double | h boolean
1 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case typeof_common_expressions
SELECT typeof(t + s) AS a, typeof(i / i) AS b2, typeof(b * 1.0) AS c, typeof(i * 1e0) AS d,
  typeof(t DIV t) AS e, typeof(NULL) AS f, typeof(array(t, 1.5)) AS g, typeof(X'00') AS h,
  typeof(named_struct('k', map('a', b))) AS j
FROM ints
WHERE id = 4
----
a string | b2 string | c string | d string | e string | f string | g string | h string | j string
"smallint" | "double" | "decimal(23,1)" | "double" | "bigint" | "void" | "array<decimal(4,1)>" | "binary" | "struct<k:map<string,bigint>>"

-- case decimal_add_and_subtract
SELECT id, price + rate AS a, price - rate AS b, price + price AS c, rate - 1 AS d,
  -price AS e, abs(rate) AS f
FROM money
----
id int | a decimal(13,4) | b decimal(13,4) | c decimal(11,2) | d decimal(6,4) | e decimal(10,2) | f decimal(5,4)
1 | 20.0725 | 19.9075 | 39.98 | -0.9175 | -19.99 | 0.0825
2 | 0.4500 | -0.5500 | -0.10 | -0.5000 | 0.05 | 0.5000
3 | 100000009.9899 | 99999989.9901 | 199999999.98 | 8.9999 | -99999999.99 | 9.9999
4 | 2.1667 | 2.8333 | 5.00 | -1.3333 | -2.50 | 0.3333
5 | NULL | NULL | NULL | 0.0000 | NULL | 1.0000
6 | NULL | NULL | 0.00 | NULL | 0.00 | NULL

-- case decimal_divide
SELECT id, price / rate AS a, price / qty AS b, qty / rate AS c, price / 3 AS d, 1 / rate AS e,
  price / 3.0 AS f
FROM money
----
id int | a decimal(20,8) | b decimal(21,13) | c decimal(20,6) | d decimal(14,6) | e decimal(11,6) | f decimal(15,6)
1 | 242.30303030 | 6.6633333333333 | 36.363636 | 6.663333 | 12.121212 | 6.663333
2 | -0.10000000 | -0.0071428571429 | 14.000000 | -0.016667 | 2.000000 | -0.016667
3 | 10000100.00000000 | 99999.9999900000000 | 100.001000 | 33333333.330000 | 0.100001 | 33333333.330000
4 | -7.50075008 | -0.6250000000000 | 12.001200 | 0.833333 | -3.000300 | 0.833333
5 | NULL | NULL | 2.000000 | NULL | 1.000000 | NULL
6 | NULL | NULL | NULL | 0.000000 | NULL | 0.000000

-- case decimal_with_integer_columns
SELECT id, t * 1.5 AS a, s * 1.5 AS c, i * 1.5 AS d, b * 1.5 AS e, i + 0.001 AS f,
  b / 2.0 AS g, 100.0 * t / s AS h
FROM ints
----
id int | a decimal(6,1) | c decimal(8,1) | d decimal(13,1) | e decimal(23,1) | f decimal(14,3) | g decimal(27,6) | h decimal(14,7)
1 | 10.5 | 450.0 | 105000.0 | 7500000000.0 | 70000.001 | 2500000000.000000 | 2.3333333
2 | -10.5 | -3.0 | -4.5 | -6.0 | -2.999 | -2.000000 | 350.0000000
3 | 0.0 | 1.5 | 25165825.5 | 13510798882111489.5 | 16777217.001 | 4503599627370496.500000 | 0.0000000
4 | NULL | 7.5 | NULL | 3.0 | NULL | 1.000000 | NULL
5 | 3.0 | NULL | 3.0 | NULL | 2.001 | NULL | NULL

-- case decimal_invoice_formula
SELECT id, price * qty * (1 - rate) * (1 + 0.075) AS net, round(price * qty * (1 + rate), 2) AS gross,
  CAST(price / qty * qty AS DECIMAL(12,2)) AS round_trip, (price - 1) / price * 100 AS margin
FROM money
WHERE price <> 0
----
id int | net decimal(34,9) | gross decimal(25,2) | round_trip decimal(12,2) | margin decimal(28,13)
1 | 59.149160625 | 64.92 | 19.99 | 94.9974987493700
2 | -0.188125000 | -0.53 | -0.05 | 2100.0000000000000
3 | -967489249903.251075000 | 1099989999890.00 | 99999999.99 | 99.9999990000000
4 | -14.332975000 | -6.67 | 2.50 | 60.0000000000000

-- case decimal_wide_remainder
SELECT id, x % y AS a, z % 10 AS b, y % 0.7 AS c, z % y AS d FROM huge
----
id int | a decimal(38,18) | b decimal(2,0) | c decimal(10,10) | d decimal(38,10)
1 | 1.123456789012345678 | 7 | 0.2000000000 | 1.0000000000
2 | -0.000000000000000001 | 6 | 0.0000000007 | 0.0000000001
3 | 0.000000500000000000 | -9 | -0.5432109875 | -63393841844944.6987213250
4 | NULL | NULL | 0.1000000000 | NULL
5 | NULL | 3 | NULL | NULL

-- case decimal_products_cross_64_bits
SELECT a * b AS product, a + b AS total, a - b AS diff, a / b AS quotient
FROM (SELECT CAST(a AS DECIMAL(18,0)) AS a, CAST(b AS DECIMAL(18,4)) AS b
  FROM VALUES ('999999999999999999', '99999999999999.9999'), ('-4294967296', '429496.7296'), ('922337203685478',
  '-0.0001'), ('1', '3'), (NULL, '1') AS t(a, b))
----
product decimal(37,4) | total decimal(23,4) | diff decimal(23,4) | quotient decimal(38,16)
-1844674407370955.1616 | -4294537799.2704 | -4295396792.7296 | -10000.0000000000000000
-92233720368.5478 | 922337203685477.9999 | 922337203685478.0001 | -9223372036854780000.0000000000000000
3.0000 | 4.0000 | -2.0000 | 0.3333333333333333
99999999999999999800000000000000.0001 | 1000099999999999998.9999 | 999899999999999999.0001 | 10000.0000000000000000
NULL | NULL | NULL | NULL

-- case decimal_division_rounds_half_up
SELECT a, b, CAST(a AS DECIMAL(38,0)) / CAST(b AS DECIMAL(38,0)) AS wide, CAST(a AS DECIMAL(3,0)) / 128 AS narrow
FROM VALUES (1, 2000000), (-1, 2000000), (1, 2000001), (2, 3), (-2, 3), (5, -2000000),
  (0, 7), (NULL, 1) AS t(a, b)
----
a int | b int | wide decimal(38,6) | narrow decimal(9,6)
-1 | 2000000 | -0.000001 | -0.007813
-2 | 3 | -0.666667 | -0.015625
0 | 7 | 0.000000 | 0.000000
1 | 2000000 | 0.000001 | 0.007813
1 | 2000001 | 0.000000 | 0.007813
2 | 3 | 0.666667 | 0.015625
5 | -2000000 | -0.000003 | 0.039063
NULL | 1 | NULL | NULL

-- case decimal_comparison_across_scales
SELECT id, price = 2.5 AS a, price = 2.500001 AS b, price > rate AS c, price < 19.991 AS d,
  price IN (2.5, 0, 19.990) AS e, rate = 1 AS f, price >= qty AS g, price < 100000000000 AS h
FROM money
----
id int | a boolean | b boolean | c boolean | d boolean | e boolean | f boolean | g boolean | h boolean
1 | false | false | true | true | true | false | true | true
2 | false | false | false | true | false | false | false | true
3 | false | false | true | false | false | false | true | true
4 | true | false | true | true | true | false | true | true
5 | NULL | NULL | NULL | NULL | NULL | true | NULL | NULL
6 | false | false | NULL | true | true | NULL | NULL | true

-- case decimal_aggregate_types
SELECT sum(price) AS a, avg(price) AS b, sum(rate) AS c, avg(rate) AS d, sum(price * qty) AS e,
  sum(price) / sum(qty) AS f, max(price) AS g, sum(price) / count(*) AS h
FROM money
----
a decimal(20,2) | b decimal(14,6) | c decimal(15,4) | d decimal(9,8) | e decimal(31,2) | f decimal(38,20) | g decimal(10,2) | h decimal(38,20)
100000022.43 | 20000004.486000 | 11.2491 | 2.24982000 | 100000000039.62 | 99206.37145833333333333333 | 99999999.99 | 16666670.40500000000000000000

-- case decimal_wide_aggregate_types
SELECT sum(x) AS a, avg(x) AS b, sum(y) AS c, avg(y) AS d, sum(z) AS e, avg(z) AS f FROM huge
----
a decimal(38,18) | b decimal(38,22) | c decimal(38,10) | d decimal(38,14) | e decimal(38,0) | f decimal(38,4)
-12345678897.876543210987654323 | -3086419724.4691358027469135807500 | -98765432109872.0432109868 | -24691358027468.01080274670000 | 9223372036854775817 | 2305843009213693954.2500

-- case decimal_to_string_keeps_scale
SELECT id, CAST(x AS STRING) AS a, CAST(y AS STRING) AS b, CAST(z AS STRING) AS c,
  CAST(x * 0 AS STRING) AS d, CAST(CAST(-x / 1e12BD AS DECIMAL(4,3)) AS STRING) AS e
FROM huge
----
id int | a string | b string | c string | d string | e string
1 | "1.123456789012345678" | "3.0000000000" | "7" | "0.0000000000000000" | "0.000"
2 | "-12345678901.000000500000000001" | "0.0000000007" | "18446744073709551616" | "0.0000000000000000" | "0.012"
3 | "0.000000500000000000" | "-98765432109876.5432109875" | "-9223372036854775809" | "0.0000000000000000" | "0.000"
4 | NULL | "1.5000000000" | NULL | NULL | NULL
5 | "2.000000000000000000" | NULL | "3" | "0.0000000000000000" | "0.000"

-- case decimal_try_arithmetic
SELECT id, try_multiply(z, z) AS a, try_add(z, 99999999999999999999999999999999999995) AS b,
  try_divide(y, z - 7) AS c, try_subtract(-99999999999999999999999999999999999995, z) AS d
FROM huge
----
id int | a decimal(38,0) | b decimal(38,0) | c decimal(38,10) | d decimal(38,0)
1 | 49 | NULL | NULL | NULL
2 | NULL | NULL | 0.0000000000 | NULL
3 | 85070591730234615884290395931651604481 | 99999999999999999990776627963145224186 | 0.0000107082 | -99999999999999999990776627963145224186
4 | NULL | NULL | NULL | NULL
5 | 9 | 99999999999999999999999999999999999998 | NULL | -99999999999999999999999999999999999998

-- case error_decimal_product_overflows
SELECT z * z AS square FROM huge
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case round_double_half_up
SELECT id, round(d) AS a, round(d, 2) AS b, round(d, -1) AS c, round(CAST(d AS FLOAT), 1) AS e FROM halves
----
id int | a double | b double | c double | e float
1 | 1 | 0.5 | 0 | 0.5
10 | NULL | NULL | NULL | NULL
11 | -150 | -150 | -150 | -150
2 | 2 | 1.5 | 0 | 1.5
3 | 3 | 2.5 | 0 | 2.5
4 | -3 | -2.5 | 0 | -2.5
5 | 1 | 1.01 | 0 | 1
6 | 3 | 2.68 | 0 | 2.700000048
7 | 0 | -0.13 | 0 | -0.1000000015
8 | 10000 | 10000 | 10000 | 10000
9 | 25 | 25 | 30 | 25

-- case round_integers
SELECT v, round(v, -1) AS a, bround(v, -1) AS b, round(v, 2) AS c, round(v * 1000000000000000L + 1, -16) AS d,
  round(v, -5) AS e
FROM VALUES (15), (25), (-25), (4), (-149), (NULL) AS t(v)
----
v int | a int | b int | c int | d bigint | e int
-149 | -150 | -150 | -149 | -150000000000000000 | 0
-25 | -30 | -20 | -25 | -20000000000000000 | 0
15 | 20 | 20 | 15 | 20000000000000000 | 0
25 | 30 | 20 | 25 | 30000000000000000 | 0
4 | 0 | 0 | 4 | 0 | 0
NULL | NULL | NULL | NULL | NULL | NULL

-- case floor_and_ceil_types
SELECT id, floor(n) AS a, ceil(n) AS b, floor(d) AS c, ceil(d) AS e, ceil(id) AS f,
  floor(n, 1) AS g, ceil(n, -2) AS h
FROM halves
----
id int | a decimal(5,0) | b decimal(5,0) | c bigint | e bigint | f bigint | g decimal(6,1) | h decimal(5,0)
1 | 0 | 1 | 0 | 1 | 1 | 0.5 | 100
10 | NULL | NULL | NULL | NULL | 10 | NULL | NULL
11 | -150 | -149 | -150 | -149 | 11 | -150.0 | -100
2 | 1 | 2 | 1 | 2 | 2 | 1.5 | 100
3 | 2 | 3 | 2 | 3 | 3 | 2.5 | 100
4 | -3 | -2 | -3 | -2 | 4 | -2.5 | 0
5 | 1 | 2 | 1 | 2 | 5 | 1.0 | 100
6 | 2 | 3 | 2 | 3 | 6 | 2.6 | 100
7 | -1 | 0 | -1 | 0 | 7 | -0.2 | 0
8 | 9999 | 10000 | 9999 | 10000 | 8 | 9999.9 | 10000
9 | 25 | 25 | 25 | 25 | 9 | 25.0 | 100

-- case integer_try_add_and_subtract
SELECT id, try_add(t, 1Y) AS a, try_add(s, s) AS c, try_add(i, 1) AS d, try_add(b, -1) AS e,
  try_subtract(0, i) AS f, try_subtract(b, -1L) AS g, try_subtract(-1L, b) AS h
FROM edges
----
id int | a tinyint | c smallint | d int | e bigint | f int | g bigint | h bigint
1 | NULL | NULL | NULL | 9223372036854775806 | -2147483647 | NULL | -9223372036854775808
2 | -127 | NULL | -2147483647 | NULL | NULL | -9223372036854775807 | 9223372036854775807
3 | 2 | 2 | 2 | 0 | -1 | 2 | -2
4 | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case integer_overflow_in_unselected_rows_is_ignored
SELECT id, i + 1 AS a, CASE WHEN id = 2 THEN NULL ELSE -b END AS c, IF(t < 0, t + 1Y, t - 1Y) AS d
FROM edges
WHERE id > 1
----
id int | a int | c bigint | d tinyint
2 | -2147483647 | NULL | -127
3 | 2 | -1 | 0
4 | NULL | NULL | NULL

-- case integer_sum_widens
SELECT sum(t) AS a, sum(s) AS c, sum(i) AS d, avg(i) AS e, try_sum(b) AS f, avg(b) AS g FROM edges WHERE id <> 2
----
a bigint | c bigint | d bigint | e double | f bigint | g double
128 | 32768 | 2147483648 | 1073741824 | NULL | 4.611686018e+18

-- case integer_shifts_wrap
SELECT id, shiftleft(i, 1) AS a, shiftleft(i, 33) AS c, shiftright(b, 63) AS d, shiftrightunsigned(i, 28) AS e,
  ~b AS f, shiftleft(t, 8) AS g
FROM edges
----
id int | a int | c int | d bigint | e int | f bigint | g int
1 | -2 | -2 | 0 | 7 | -9223372036854775808 | 32512
2 | 0 | 0 | -1 | 8 | 9223372036854775807 | -32768
3 | 2 | 2 | 0 | 0 | -2 | 256
4 | NULL | NULL | NULL | NULL | NULL | NULL

-- case error_int_product_overflows_before_cast
SELECT CAST(i * 86400 AS BIGINT) AS secs FROM ints
----
error ARITHMETIC_OVERFLOW

-- case error_double_divided_by_zero
SELECT 1D / d AS inverse FROM floats
----
error DIVIDE_BY_ZERO

-- case nan_compares_as_largest
SELECT id, d = d AS self_eq, d = double('NaN') AS is_nan, d > double('Infinity') AS above,
  d >= 1e308 AS large, d < double('NaN') AS below, d <> d AS self_ne, f <= float('NaN') AS at_most,
  d <=> f AS same
FROM floats
----
id int | self_eq boolean | is_nan boolean | above boolean | large boolean | below boolean | self_ne boolean | at_most boolean | same boolean
1 | true | true | true | true | false | false | true | true
10 | true | false | false | false | true | false | true | false
2 | true | false | false | true | true | false | true | true
3 | true | false | false | false | true | false | true | true
4 | true | false | false | false | true | false | true | true
5 | true | false | false | false | true | false | true | true
6 | true | false | false | false | true | false | true | true
7 | true | false | false | false | true | false | true | true
8 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | true
9 | true | true | true | true | false | false | true | true

-- case nan_in_filters
SELECT 'gt' AS how, id
FROM floats
WHERE d > 1
UNION ALL SELECT 'not le', id
FROM floats
WHERE NOT (f <= 1)
UNION ALL SELECT 'between', id
FROM floats
WHERE d BETWEEN 0 AND double('Infinity')
UNION ALL SELECT 'ne', id
FROM floats
WHERE d <> double('NaN')
----
how string | id int
"between" | 10
"between" | 2
"between" | 4
"between" | 5
"between" | 6
"gt" | 1
"gt" | 2
"gt" | 6
"gt" | 9
"ne" | 10
"ne" | 2
"ne" | 3
"ne" | 4
"ne" | 5
"ne" | 6
"ne" | 7
"not le" | 1
"not le" | 2
"not le" | 6
"not le" | 9

-- case negative_zero_equals_zero
SELECT id, d = 0 AS a, d < 0 AS b, d <=> -0D AS c, d IN (0D, double('NaN')) AS e,
  nullif(f, 0F) AS g, CASE d WHEN 0 THEN 'zero' WHEN double('NaN') THEN 'nan' END AS h,
  CAST(d AS STRING) AS shown, CAST(-d AS STRING) AS negated
FROM floats
----
id int | a boolean | b boolean | c boolean | e boolean | g float | h string | shown string | negated string
1 | false | false | false | true | NaN | "nan" | "NaN" | "NaN"
10 | false | false | false | false | 0.1000000015 | NULL | "0.1" | "-0.1"
2 | false | false | false | false | +Inf | NULL | "Infinity" | "-Infinity"
3 | false | true | false | false | -Inf | NULL | "-Infinity" | "Infinity"
4 | true | false | true | true | NULL | "zero" | "0.0" | "-0.0"
5 | true | false | true | true | NULL | "zero" | "-0.0" | "0.0"
6 | false | false | false | false | 1.5 | NULL | "1.5" | "-1.5"
7 | false | true | false | false | -2.5 | NULL | "-2.5" | "2.5"
8 | NULL | NULL | false | NULL | NULL | NULL | NULL | NULL
9 | false | false | false | true | NaN | "nan" | "NaN" | "NaN"

-- case special_doubles_sort, ordered
SELECT id, d FROM floats ORDER BY d, id
----
id int | d double
8 | NULL
3 | -Inf
7 | -2.5
4 | 0
5 | -0
10 | 0.1
6 | 1.5
2 | +Inf
1 | NaN
9 | NaN

-- case special_floats_sort_descending_with_limit, ordered
SELECT id, f FROM floats ORDER BY f DESC, id DESC LIMIT 7
----
id int | f float
9 | NaN
1 | NaN
2 | +Inf
6 | 1.5
10 | 0.1000000015
5 | -0
4 | 0

-- case special_doubles_group
SELECT CAST(d AS STRING) AS shown, n, ids FROM (SELECT d, count(*) AS n, sum(id) AS ids FROM floats GROUP BY d)
----
shown string | n bigint | ids bigint
"-2.5" | 1 | 7
"-Infinity" | 1 | 3
"0.0" | 2 | 9
"0.1" | 1 | 10
"1.5" | 1 | 6
"Infinity" | 1 | 2
"NaN" | 2 | 10
NULL | 1 | 8

-- case special_doubles_join
SELECT a.id AS l, b.id AS r FROM floats a JOIN floats b ON a.d = -b.f
----
l int | r int
1 | 1
1 | 9
2 | 3
3 | 2
4 | 4
4 | 5
5 | 4
5 | 5
9 | 1
9 | 9

-- case special_doubles_in_set_operations
SELECT 'both' AS how, d
FROM (SELECT d FROM floats INTERSECT SELECT -d FROM floats WHERE id <> 5)
UNION ALL SELECT 'left only', d
FROM (SELECT d FROM floats EXCEPT SELECT -d FROM floats WHERE id <> 5)
----
how string | d double
"both" | +Inf
"both" | -Inf
"both" | 0
"both" | NULL
"both" | NaN
"left only" | -2.5
"left only" | 0.1
"left only" | 1.5

-- case special_doubles_aggregate
SELECT max(d) AS a, min(d) AS b, sum(d) AS c, max(IF(isnan(d), NULL, d)) AS e, min(IF(id IN (1, 6), f, NULL)) AS g,
  sum(IF(id IN (2, 3), d, NULL)) AS h, avg(IF(id IN (2, 6), d, NULL)) AS j, min(IF(id IN (1, 9), d, NULL)) AS k
FROM floats
----
a double | b double | c double | e double | g float | h double | j double | k double
NaN | -Inf | NaN | +Inf | 1.5 | NaN | +Inf | NaN

-- case special_doubles_arithmetic
SELECT id, d - d AS a, d * 1.7e308 AS b, d % 2 AS c, try_divide(1, d) AS e, isnan(d) AS g,
  nanvl(d, -1) AS h, greatest(d, 1) AS j, least(d, 1) AS k, coalesce(d, 7) AS l
FROM floats
----
id int | a double | b double | c double | e double | g boolean | h double | j double | k double | l double
1 | NaN | NaN | NaN | NaN | true | -1 | NaN | 1 | NaN
10 | 0 | 1.7e+307 | 0.1 | 10 | false | 0.1 | 1 | 0.1 | 0.1
2 | NaN | +Inf | NaN | 0 | false | +Inf | +Inf | 1 | +Inf
3 | NaN | -Inf | NaN | -0 | false | -Inf | 1 | -Inf | -Inf
4 | 0 | 0 | 0 | NULL | false | 0 | 1 | 0 | 0
5 | 0 | -0 | -0 | NULL | false | -0 | 1 | -0 | -0
6 | 0 | +Inf | 1.5 | 0.6666666667 | false | 1.5 | 1.5 | 1 | 1.5
7 | 0 | -Inf | -0.5 | -0.4 | false | -2.5 | 1 | -2.5 | -2.5
8 | NULL | NULL | NULL | NULL | false | NULL | 1 | 1 | 7
9 | NaN | NaN | NaN | NaN | true | -1 | NaN | 1 | NaN

-- case double_to_string_switches_notation
SELECT s, CAST(v AS STRING) AS shown
FROM (SELECT s, CAST(s AS DOUBLE) AS v FROM VALUES ('1'), ('100'), ('9999999'), ('9999999.5'), ('10000000'),
  ('12345678.9'), ('0.001'), ('0.00099'), ('0.0001'), ('-0.00001234'), ('1e15'), ('1e21'), ('1.5e300'), ('123456789012'),
  (NULL) AS t(s))
----
s string | shown string
"-0.00001234" | "-1.234E-5"
"0.0001" | "1.0E-4"
"0.00099" | "9.9E-4"
"0.001" | "0.001"
"1" | "1.0"
"1.5e300" | "1.5E300"
"100" | "100.0"
"10000000" | "1.0E7"
"12345678.9" | "1.23456789E7"
"123456789012" | "1.23456789012E11"
"1e15" | "1.0E15"
"1e21" | "1.0E21"
"9999999" | "9999999.0"
"9999999.5" | "9999999.5"
NULL | NULL

-- case double_to_string_shortest_digits
SELECT s, CAST(v AS STRING) AS shown, CAST(v + 0.2 AS STRING) AS plus, CAST(v / 3 AS STRING) AS third
FROM (SELECT s, CAST(s AS DOUBLE) AS v FROM VALUES ('0.1'), ('1'), ('4.35'), ('100'), ('-0.7'), ('1234567.125'),
  (NULL) AS t(s))
----
s string | shown string | plus string | third string
"-0.7" | "-0.7" | "-0.49999999999999994" | "-0.2333333333333333"
"0.1" | "0.1" | "0.30000000000000004" | "0.03333333333333333"
"1" | "1.0" | "1.2" | "0.3333333333333333"
"100" | "100.0" | "100.2" | "33.333333333333336"
"1234567.125" | "1234567.125" | "1234567.325" | "411522.375"
"4.35" | "4.35" | "4.55" | "1.45"
NULL | NULL | NULL | NULL

-- case double_to_string_extremes
SELECT s, CAST(v AS STRING) AS shown, CAST(CAST(v AS STRING) AS DOUBLE) = v AS round_trips
FROM (SELECT s, CAST(s AS DOUBLE) AS v FROM VALUES ('1.7976931348623157e308'), ('2.2250738585072014e-308'),
  ('9007199254740993'), ('nan'), ('inf'), ('-inf'), ('-0'), ('1e-400'), (NULL) AS t(s))
----
s string | shown string | round_trips boolean
"-0" | "-0.0" | true
"-inf" | "-Infinity" | true
"1.7976931348623157e308" | "1.7976931348623157E308" | true
"1e-400" | "0.0" | true
"2.2250738585072014e-308" | "2.2250738585072014E-308" | true
"9007199254740993" | "9.007199254740992E15" | true
"inf" | "Infinity" | true
"nan" | "NaN" | true
NULL | NULL | NULL

-- case integers_to_string
SELECT id, CAST(t AS STRING) AS a, CAST(s AS STRING) AS c, CAST(i AS STRING) AS d,
  CAST(b AS STRING) AS e, CAST(i / 1 AS STRING) AS via_double
FROM edges
----
id int | a string | c string | d string | e string | via_double string
1 | "127" | "32767" | "2147483647" | "9223372036854775807" | "2.147483647E9"
2 | "-128" | "-32768" | "-2147483648" | "-9223372036854775808" | "-2.147483648E9"
3 | "1" | "1" | "1" | "1" | "1.0"
4 | NULL | NULL | NULL | NULL | NULL

-- case binary_as_group_key
SELECT b, count(*) AS n, max(id) AS last_id FROM blobs GROUP BY b
----
b binary | n bigint | last_id int
NULL | 1 | 7
X'' | 1 | 2
X'00' | 1 | 1
X'0000' | 1 | 6
X'616263' | 1 | 8
X'7F' | 1 | 3
X'80' | 2 | 9
X'FF00' | 1 | 5

-- case boolean_to_and_from_numbers
SELECT id, CAST(qty AS BOOLEAN) AS a, CAST(price AS BOOLEAN) AS b, CAST(CAST(price AS DOUBLE) AS BOOLEAN) AS c,
  CAST(qty > 2 AS INT) AS d, CAST(qty > 2 AS DOUBLE) AS e, CAST(qty > 2 AS DECIMAL(3,1)) AS f,
  CAST(qty > 2 AS STRING) AS g
FROM money
----
id int | a boolean | b boolean | c boolean | d int | e double | f decimal(3,1) | g string
1 | true | true | true | 1 | 1 | 1.0 | "true"
2 | true | true | true | 1 | 1 | 1.0 | "true"
3 | true | true | true | 1 | 1 | 1.0 | "true"
4 | true | true | true | 0 | 0 | 0.0 | "false"
5 | true | NULL | NULL | 0 | 0 | 0.0 | "false"
6 | NULL | false | false | NULL | NULL | NULL | NULL

-- case error_boolean_compared_with_int
SELECT id FROM money WHERE (qty > 2) = 1
----
error DATATYPE_MISMATCH
