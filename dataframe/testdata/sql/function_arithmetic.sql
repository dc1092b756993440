-- Edge cases of functions: arithmetic. Each answer agrees with Spark 4.1.2.

-- case operators_fails
SELECT 127Y + 1Y AS a
----
error BINARY_ARITHMETIC_OVERFLOW

-- case operators_fails_2
SELECT 32767S * 2S AS a
----
error BINARY_ARITHMETIC_OVERFLOW

-- case operators_fails_3
SELECT -(-128Y) AS a
----
error ARITHMETIC_OVERFLOW

-- case abs_fails
SELECT abs(-2147483648) AS a
----
error ARITHMETIC_OVERFLOW

-- case abs_fails_2
SELECT abs(-128Y) AS a
----
error ARITHMETIC_OVERFLOW

-- case operators_fails_4
SELECT -9223372036854775808L div -1 AS a
----
error ARITHMETIC_OVERFLOW

-- case operators_fails_5
SELECT 5 % 0 AS a
----
error REMAINDER_BY_ZERO

-- case pmod_fails
SELECT pmod(5,0) AS a
----
error REMAINDER_BY_ZERO

-- case operators_fails_6
SELECT 5.0 % 0 AS a
----
error REMAINDER_BY_ZERO

-- case operators_fails_7
SELECT 5D % 0 AS a
----
error REMAINDER_BY_ZERO

-- case operators_fails_8
SELECT 5 div 0 AS a
----
error DIVIDE_BY_ZERO

-- case operators_fails_9
SELECT 5.0 / 0 AS a
----
error DIVIDE_BY_ZERO

-- case operators_fails_10
SELECT 5.5D div 2 AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_11
SELECT '7' div '2' AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_12
SELECT '1' + '2' AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_13
SELECT '1' / '2' AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_14
SELECT '1.5' + 1 AS a
----
error CAST_INVALID_INPUT

-- case operators_fails_15
SELECT '1' + null AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_16
SELECT true + 1 AS a
----
error DATATYPE_MISMATCH

-- case operators
SELECT '7' div 2 AS a,
  null div null AS b,
  null % 2.5 AS c,
  1F + 1F AS d,
  1F % 0.3F AS e,
  pmod(-5.5, 2) AS f
----
a bigint | b bigint | c decimal(2,1) | d float | e float | f decimal(2,1)
3 | NULL | NULL | 2 | 0.09999996424 | 0.5

-- case pmod
SELECT pmod(-5.5, -2) AS a,
  pmod(-5.5D, 2) AS b,
  pmod(-2147483647, -2147483648) AS c,
  pmod(-7Y, 3Y) AS d,
  1.5 * 2Y AS e,
  1.5 * 200S AS f
----
a decimal(2,1) | b double | c int | d tinyint | e decimal(6,1) | f decimal(6,1)
-1.5 | 0.5 | 1 | 2 | 3.0 | 300.0

-- case operators_2
SELECT 1.5 * 1000L AS a,
  1.5 + -100 AS b,
  1.5 * (1+1) AS c,
  1.5 * cast(2 as int) AS d,
  1.5 / 0.001 AS e,
  7.5 div 2 AS f
----
a decimal(7,1) | b decimal(5,1) | c decimal(13,1) | d decimal(13,1) | e decimal(10,6) | f bigint
1500.0 | -98.5 | 3.0 | 3.0 | 1500.000000 | 3

-- case operators_fails_17
SELECT -true AS a
----
error DATATYPE_MISMATCH

-- case operators_3
SELECT +'1' AS a,
  abs('-1') AS b,
  abs(null) AS c,
  abs(interval -1 day) AS d,
  9223372036854775807 + 1.0 AS e,
  92233720368547758.07 + 0.001 AS f
----
a double | b double | c double | d interval day | e decimal(21,1) | f decimal(21,3)
1 | 1 | NULL | 24h0m0s | 9223372036854775808.0 | 92233720368547758.071

-- case operators_fails_18
SELECT 99999999999999999999999999999999999999BD + 99999999999999999999999999999999999999BD AS a
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case operators_4
SELECT 92233720368547758.07 * 100.0 AS a,
  cast(1 as decimal(38,37)) + cast(9 as decimal(38,0)) AS b,
  cast(1.23456789 as decimal(38,30)) * cast(9.87654321 as decimal(38,30)) AS c,
  cast(1e30 as decimal(38,5)) / cast(3e25 as decimal(38,10)) AS d,
  cast(1e37 as decimal(38,0)) % cast(0.7 as decimal(38,37)) AS e,
  cast(1 as decimal(38,0)) = cast(1.4 as decimal(38,37)) AS f
----
a decimal(24,3) | b decimal(38,6) | c decimal(38,21) | d decimal(38,6) | e decimal(38,37) | f boolean
9223372036854775807.000 | 10.000000 | 12.193263111263526900000 | 33333.333333 | 0.2000000000000000000000000000000000000 | true

-- case coalesce
SELECT coalesce(cast(1 as decimal(38,0)), cast(1.4 as decimal(38,20))) AS a,
  try_add(date'2024-01-01', 1) AS b,
  try_add(interval 2147483647 months, interval 1 month) AS c,
  try_divide(interval 1 day, 0) AS d,
  try_multiply(interval 1 day, 1e20) AS e,
  try_add('x', 1) AS f
----
a decimal(38,0) | b date | c interval month | d interval day to second | e interval day to second | f bigint
1 | 2024-01-02 | NULL | NULL | NULL | NULL

-- case try_mod
SELECT try_mod(5.5, 0) AS a,
  try_divide('6', 4) AS b,
  date'2024-01-01' + null AS c,
  date'2024-01-01' - null AS d,
  null - date'2024-01-01' AS e,
  timestamp'2024-01-01' + null AS f
----
a decimal(2,1) | b double | c timestamp | d interval day | e interval day | f timestamp
NULL | 1.5 | NULL | NULL | NULL | NULL

-- case operators_fails_19
SELECT date'2024-01-01' + '1' AS a
----
error DATATYPE_MISMATCH

-- case operators_5
SELECT timestamp'2024-01-01' - null AS a,
  null + interval 1 day AS b,
  null + interval 1 month AS c,
  null - interval 1 day AS d,
  interval 1 day + null AS e,
  date'2024-01-02' - '2024-01-01' AS f
----
a interval day to second | b interval day | c interval month | d interval day | e interval day | f interval day
NULL | NULL | NULL | NULL | NULL | 24h0m0s

-- case operators_fails_20
SELECT '2024-01-02' + interval 1 month AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_21
SELECT timestamp'2024-01-01' + 1 AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_22
SELECT date'2024-01-01' + 1.5 AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_23
SELECT date'2024-01-01' + 1L AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_24
SELECT date'2024-01-01' + date'2024-01-01' AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_25
SELECT 1 - date'2024-01-01' AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_26
SELECT interval 1 day - date'2024-01-01' AS a
----
error DATATYPE_MISMATCH

-- case operators_6
SELECT '2024-01-02' - date'2024-01-01' AS a,
  '2024-01-02' + interval 1 day AS b,
  '2024-01-02' - timestamp'2024-01-01' AS c,
  timestamp'2024-01-02' - date'2024-01-01' AS d,
  date'2024-01-02' - timestamp_ntz'2024-01-01' AS e,
  interval 1 month + date'2024-01-31' AS f
----
a interval day | b string | c interval day to second | d interval day to second | e interval day to second | f date
24h0m0s | "2024-01-03 00:00:00" | 24h0m0s | 24h0m0s | 24h0m0s | 2024-02-29

-- case operators_fails_27
SELECT date'2024-01-01' + make_interval(0,0,0,0,1) AS a
----
error INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION

-- case operators_fails_28
SELECT date'2024-01-01' + make_interval(0,0,0,0,24) AS a
----
error INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION

-- case operators_fails_29
SELECT interval 1 month + interval 1 day AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_30
SELECT interval 1 day / 0 AS a
----
error INTERVAL_DIVIDED_BY_ZERO

-- case operators_7
SELECT interval 1 month / 2 AS a,
  interval 1 month * 1.5 AS b,
  interval 1 day * 0.5D AS c,
  interval 1 day * '2' AS d,
  interval 1 day * null AS e,
  interval 1 day div interval 5 hours AS f
----
a interval year to month | b interval year to month | c interval day to second | d interval day to second | e interval day to second | f bigint
INTERVAL '0-1' YEAR TO MONTH | INTERVAL '0-2' YEAR TO MONTH | 12h0m0s | 48h0m0s | NULL | 4

-- case operators_fails_31
SELECT interval 1 day / interval 5 hours AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_32
SELECT interval 2147483647 months + interval 1 month AS a
----
error INTERVAL_ARITHMETIC_OVERFLOW

-- case make_interval_fails
SELECT make_interval(1) = make_interval(0,12) AS a
----
error DATATYPE_MISMATCH

-- case make_interval_fails_2
SELECT make_interval(1) < make_interval(2) AS a
----
error DATATYPE_MISMATCH

-- case make_interval
SELECT make_interval(1,2,3,4,5,6,7.5) * 1.5 AS a,
  make_interval(1,2,3,4,5,6,7.5) / 2 AS b,
  -make_interval(1,0,0,1,0,0,0.5) AS c,
  make_interval() AS d,
  make_interval(1) + make_interval(0,1) AS e,
  interval 1 day = interval 24 hours AS f
----
a interval | b interval | c interval | d interval | e interval | f boolean
1 years 9 months 37 days 19 hours 39 minutes 11.25 seconds | 7 months 12 days 14 hours 33 minutes 3.75 seconds | -1 years -1 days -0.5 seconds | 0 seconds | 1 years 1 months | true

-- case operators_fails_33
SELECT interval 1 day > '1' AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_34
SELECT interval 1 day % 2 AS a
----
error DATATYPE_MISMATCH

-- case try_subtract
SELECT try_subtract('5', 2.5) AS a,
  try_divide('x', 2) AS b,
  try_multiply(2, 'x') AS c,
  try_add('2024-01-01', interval 1 day) AS d,
  try_add(1Y, 127Y) AS e,
  try_mod(5, '0') AS f
----
a double | b double | c bigint | d string | e tinyint | f bigint
2.5 | NULL | NULL | "2024-01-02 00:00:00" | NULL | NULL

-- case operators_fails_35
SELECT 1.5 div 0.0 AS a
----
error DIVIDE_BY_ZERO

-- case operators_8
SELECT 1.0 * 1 / 3 AS a,
  100 / 3.0 AS b,
  0 * 1.5 AS c,
  10 % 3.5 AS d,
  -2147483648 * 1.0 AS e,
  1Y div 2Y AS f
----
a decimal(9,6) | b decimal(10,6) | c decimal(4,1) | d decimal(2,1) | e decimal(13,1) | f bigint
0.333333 | 33.333333 | 0.0 | 3.0 | -2147483648.0 | 0

-- case operators_9
SELECT null * null AS a,
  null / 1.5 AS b,
  1.5 - null AS c,
  - interval 1 month AS d,
  interval 1 year - interval 1 month AS e,
  interval 1 hour - interval 1 day AS f
----
a double | b double | c decimal(3,1) | d interval month | e interval year to month | f interval day to hour
NULL | NULL | NULL | INTERVAL '-1' MONTH | INTERVAL '0-11' YEAR TO MONTH | -23h0m0s

-- case operators_10
SELECT interval 1 year div interval 5 months AS a,
  2 * interval 1 second / 3 AS b,
  1e308 * 10 % 2 AS c,
  float(3.4e38) * 10F AS d,
  1F / 3F AS e
----
a bigint | b interval day to second | c double | d float | e double
2 | 666.667ms | NaN | +Inf | 0.3333333333
