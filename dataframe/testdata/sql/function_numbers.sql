-- Edge cases of functions: numbers. Each answer agrees with Spark 4.1.2.

-- case round
SELECT round(2.5) AS a,
  round(0.05, 1) AS b,
  round(-0.4D) AS c,
  round(99.99, 1) AS d,
  round(1.5, 5) AS e,
  round(155.5, -2) AS f
----
a decimal(2,0) | b decimal(2,1) | c double | d decimal(4,1) | e decimal(3,1) | f decimal(4,0)
3 | 0.1 | 0 | 100.0 | 1.5 | 200

-- case round_fails
SELECT round(125Y, -1) AS a
----
error ARITHMETIC_OVERFLOW

-- case round_2
SELECT round(1.5, -10) AS a,
  round(1.5, null) AS b,
  round(null) AS c,
  round(1234.5678D, -2) AS d,
  round(1e308, -308) AS e,
  round(1.5D, 400) AS f
----
a decimal(11,0) | b decimal(2,0) | c double | d double | e double | f double
0 | NULL | NULL | 1200 | 1e+308 | 1.5

-- case round_3
SELECT round(1.5D, -400) AS a,
  round(5, -30) AS b,
  round(1.25, '1') AS c,
  round(1.25, 1L) AS d,
  bround(0.125D, 2) AS e,
  bround(2.5F) AS f
----
a double | b int | c decimal(3,1) | d decimal(3,1) | e double | f float
0 | 0 | 1.3 | 1.3 | 0.12 | 2

-- case round_fails_2
SELECT round(99999999999999999999999999999999999999BD, -1) AS a
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case round_4
SELECT round(2.675F, 2) AS a,
  floor(-0.5) AS b,
  ceil(1.5F) AS c,
  floor(5Y) AS d,
  floor(5BD) AS e,
  floor(15, -1) AS f
----
a float | b decimal(1,0) | c bigint | d bigint | e decimal(1,0) | f decimal(11,0)
2.670000076 | -1 | 2 | 5 | 5 | 10

-- case ceil
SELECT ceil(1.234D, 2) AS a,
  ceil(1.234F, 2) AS b,
  ceil('1.234', 2) AS c,
  floor(null) AS d,
  floor(-0.01, -3) AS e,
  ceil(5L, 2) AS f
----
a decimal(18,2) | b decimal(10,2) | c decimal(23,2) | d bigint | e decimal(4,0) | f decimal(21,0)
1.24 | 1.24 | 1.24 | NULL | -1000 | 5

-- case log
SELECT log(2, 8) AS a,
  log(1, 8) AS b,
  log(0, 8) AS c,
  log(-1) AS d,
  log2(8) AS e,
  log10(0.001) AS f
----
a double | b double | c double | d double | e double | f double
3 | +Inf | NULL | NULL | 3 | -3

-- case log10
SELECT log10(2) AS a,
  log1p(-1) AS b,
  pow(0, 0) AS c,
  pow(-8, 1/3) AS d,
  pow(1, double('nan')) AS e,
  pow(2, -1) AS f
----
a double | b double | c double | d double | e double | f double
0.3010299957 | NULL | 1 | NaN | NaN | 0.5

-- case pow
SELECT pow(2, 0.5) AS a,
  cbrt(27) AS b,
  sqrt(-1) AS c,
  cot(0) AS d,
  csc(0) AS e,
  sec(0) AS f
----
a double | b double | c double | d double | e double | f double
1.414213562 | 3 | NaN | +Inf | +Inf | 1

-- case acosh
SELECT acosh(0.5) AS a,
  atanh(1) AS b,
  asinh(0) AS c,
  sinh(0) AS d,
  cosh(0) AS e,
  atan2(-0D, -1) AS f
----
a double | b double | c double | d double | e double | f double
NaN | +Inf | 0 | 0 | 1 | 3.141592654

-- case degrees
SELECT degrees(pi()) AS a,
  radians(180) AS b,
  rint(2.5) AS c,
  rint(-0.4) AS d,
  sign(-5) AS e,
  signum(0) AS f
----
a double | b double | c double | d double | e double | f double
180 | 3.141592654 | 2 | -0 | -1 | 0

-- case sin_fails
SELECT sin('x') AS a
----
error CAST_INVALID_INPUT

-- case sin_fails_2
SELECT sin(true) AS a
----
error DATATYPE_MISMATCH

-- case factorial_fails
SELECT factorial(3000000000) AS a
----
error CAST_OVERFLOW

-- case e_fails
SELECT e(1) AS a
----
error WRONG_NUM_ARGS

-- case sign
SELECT sign(double('nan')) AS a,
  sign(interval -1 day) AS b,
  hypot(3, 4) AS c,
  factorial(5.9) AS d,
  width_bucket(interval 5 days, interval 0 days, interval 10 days, 5) AS e,
  width_bucket(5, 0, 10, 2.9) AS f
----
a double | b double | c double | d bigint | e bigint | f bigint
NaN | -1 | 5 | 120 | 3 | 2

-- case width_bucket
SELECT width_bucket(0, 10, 0, 5) AS a,
  width_bucket(double('inf'), 0, 10, 5) AS b,
  conv('-10', 10, 16) AS c,
  conv('-10', 10, -16) AS d,
  conv('12z', 10, 10) AS e,
  conv('z', 10, 10) AS f
----
a bigint | b bigint | c string | d string | e string | f string
6 | 6 | "FFFFFFFFFFFFFFF6" | "-A" | "12" | "0"

-- case conv_fails
SELECT conv('10000000000000000', 16, 10) AS a
----
error ARITHMETIC_OVERFLOW

-- case conv
SELECT conv('', 10, 2) AS a,
  conv('1', 1, 2) AS b,
  conv('1', 2, 37) AS c,
  conv(' 11 ', 2, 10) AS d,
  conv(255, 10, 16) AS e,
  conv('-0', 10, -10) AS f
----
a string | b string | c string | d string | e string | f string
NULL | NULL | NULL | "3" | "FF" | "-0"

-- case bin
SELECT bin(-1) AS a,
  bin(5.9) AS b,
  bin('5') AS c,
  hex(-1) AS d,
  hex(17.9) AS e,
  hex('17') AS f
----
a string | b string | c string | d string | e string | f string
"1111111111111111111111111111111111111111111111111111111111111111" | "101" | "101" | "FFFFFFFFFFFFFFFF" | "11" | "3137"

-- case bit_get_fails
SELECT bit_get(1Y, 8) AS a
----
error INVALID_PARAMETER_VALUE

-- case hex
SELECT hex(true) AS a,
  hex(null) AS b,
  bit_count(-1) AS c,
  bit_count(-1Y) AS d,
  bit_count(true) AS e,
  bit_get(-1, 31) AS f
----
a string | b string | c int | d int | e int | f tinyint
"74727565" | NULL | 64 | 64 | 1 | 1

-- case bit_get_fails_2
SELECT bit_get(1, -1) AS a
----
error INVALID_PARAMETER_VALUE

-- case operators_fails
SELECT 1.5 & 1 AS a
----
error DATATYPE_MISMATCH

-- case operators
SELECT '3' & 1 AS a,
  null & null AS b,
  ~null AS c,
  shiftleft(1.9, 1) AS d,
  shiftleft('1', 1) AS e,
  shiftrightunsigned(-1Y, 1) AS f
----
a bigint | b int | c int | d int | e int | f int
1 | NULL | NULL | 2 | 2 | 2147483647
