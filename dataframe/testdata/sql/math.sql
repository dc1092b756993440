CREATE TEMP VIEW ints AS SELECT * FROM VALUES
  (1, 17, 5),
  (2, -17, 5),
  (3, 17, -5),
  (4, -17, -5),
  (5, 0, 3),
  (6, 20, 4),
  (7, NULL, 2),
  (8, 9, NULL)
  AS t(id, a, b);

CREATE TEMP VIEW halves AS SELECT * FROM VALUES
  (1, 0.5D, 0.500),
  (2, 1.5D, 1.500),
  (3, 2.5D, 2.500),
  (4, -2.5D, -2.500),
  (5, 1.005D, 1.005),
  (6, 2.675D, 2.675),
  (7, -0.125D, -0.125),
  (8, 99.995D, 99.995),
  (9, 45.0D, 45.000),
  (10, NULL, NULL)
  AS t(id, x, m);

CREATE TEMP VIEW edges AS SELECT * FROM VALUES
  (1, 4.0D),
  (2, 1.0D),
  (3, 0.25D),
  (4, 0.0D),
  (5, -1.0D),
  (6, -8.0D),
  (7, CAST('NaN' AS DOUBLE)),
  (8, CAST('Infinity' AS DOUBLE)),
  (9, CAST('-Infinity' AS DOUBLE)),
  (10, NULL)
  AS t(id, x);

CREATE TEMP VIEW widths AS SELECT * FROM VALUES
  (1, 7Y, 300S, 70000, 5000000000L, 1.5F, 2.25D, 12.34),
  (2, -3Y, -25S, -15, -45L, -0.25F, -7.5D, -0.05),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
  AS t(id, t, s, i, l, f, x, m);

CREATE TEMP VIEW limits AS SELECT * FROM VALUES
  (1, 2147483647, 9223372036854775807L),
  (2, -2147483648, -9223372036854775808L),
  (3, 1, 1L),
  (4, 0, 0L),
  (5, -1, -1L),
  (6, NULL, NULL)
  AS t(id, i, l);

-- case round_double_half_up_on_digits
SELECT id, round(x) AS whole, round(x, 2) AS cents, round(x, -1) AS tens FROM halves
----
id int | whole double | cents double | tens double
1 | 1 | 0.5 | 0
10 | NULL | NULL | NULL
2 | 2 | 1.5 | 0
3 | 3 | 2.5 | 0
4 | -3 | -2.5 | 0
5 | 1 | 1.01 | 0
6 | 3 | 2.68 | 0
7 | 0 | -0.13 | 0
8 | 100 | 100 | 100
9 | 45 | 45 | 50

-- case bround_double_half_even
SELECT id, bround(x) AS whole, bround(x, 2) AS cents, bround(x, -1) AS tens FROM halves
----
id int | whole double | cents double | tens double
1 | 0 | 0.5 | 0
10 | NULL | NULL | NULL
2 | 2 | 1.5 | 0
3 | 2 | 2.5 | 0
4 | -2 | -2.5 | 0
5 | 1 | 1 | 0
6 | 3 | 2.68 | 0
7 | 0 | -0.12 | 0
8 | 100 | 100 | 100
9 | 45 | 45 | 40

-- case bround_decimal_half_even
SELECT id, bround(m) AS whole, bround(m, 2) AS cents, bround(m, -1) AS tens FROM halves
----
id int | whole decimal(3,0) | cents decimal(5,2) | tens decimal(3,0)
1 | 0 | 0.50 | 0
10 | NULL | NULL | NULL
2 | 2 | 1.50 | 0
3 | 2 | 2.50 | 0
4 | -2 | -2.50 | 0
5 | 1 | 1.00 | 0
6 | 3 | 2.68 | 0
7 | 0 | -0.12 | 0
8 | 100 | 100.00 | 100
9 | 45 | 45.00 | 40

-- case round_integers_keep_their_type
SELECT id, round(t, -1) AS of_tinyint, round(s, -1) AS of_smallint, round(i, -1) AS of_int,
  round(l, -1) AS of_bigint, round(i, 2) AS unchanged, bround(l, -1) AS even, round(i, -7) AS gone
FROM widths
----
id int | of_tinyint tinyint | of_smallint smallint | of_int int | of_bigint bigint | unchanged int | even bigint | gone int
1 | 10 | 300 | 70000 | 5000000000 | 70000 | 5000000000 | 0
2 | 0 | -30 | -20 | -50 | -15 | -40 | 0
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case round_float_stays_float
SELECT id, round(f) AS whole, round(f, 1) AS tenths, bround(f, 1) AS even
FROM VALUES (1, 1.25F), (2, -3.5F), (3, 0.1F), (4, 1234.567F), (5, NULL) AS t(id, f)
----
id int | whole float | tenths float | even float
1 | 1 | 1.299999952 | 1.200000048
2 | -4 | -3.5 | -3.5
3 | 0 | 0.1000000015 | 0.1000000015
4 | 1235 | 1234.599976 | 1234.599976
5 | NULL | NULL | NULL

-- case round_extreme_doubles
SELECT id, round(x) AS whole, round(x, 10) AS ten_places, round(x) = x AS unchanged
FROM VALUES (1, CAST('NaN' AS DOUBLE)), (2, CAST('-Infinity' AS DOUBLE)), (3, 1.0E300D),
  (4, 0.49999999999999994D), (5, 4503599627370497.0D), (6, 1.0E-300D), (7, NULL) AS t(id, x)
----
id int | whole double | ten_places double | unchanged boolean
1 | NaN | NaN | true
2 | -Inf | -Inf | true
3 | 1e+300 | 1e+300 | true
4 | 0 | 0.5 | false
5 | 4.503599627e+15 | 4.503599627e+15 | true
6 | 0 | 0 | false
7 | NULL | NULL | NULL

-- case round_bigint_exactly
SELECT id, round(l) AS same, round(l, -1) AS tens, bround(l, -2) AS hundreds, floor(l) AS down,
  abs(l) AS size
FROM VALUES (1, 9007199254740993L), (2, -9007199254740995L), (3, 1234567890123456750L),
  (4, NULL) AS t(id, l)
----
id int | same bigint | tens bigint | hundreds bigint | down bigint | size bigint
1 | 9007199254740993 | 9007199254740990 | 9007199254741000 | 9007199254740993 | 9007199254740993
2 | -9007199254740995 | -9007199254741000 | -9007199254741000 | -9007199254740995 | 9007199254740995
3 | 1234567890123456750 | 1234567890123456750 | 1234567890123456800 | 1234567890123456750 | 1234567890123456750
4 | NULL | NULL | NULL | NULL | NULL

-- case round_int_overflow_fails
SELECT id, round(i, -1) AS tens FROM limits
----
error ARITHMETIC_OVERFLOW

-- case round_of_ratios
SELECT id, round(a / b, 1) AS of_double, round(100.0 * a / b, 1) AS of_decimal, round(a * 1.075, 2) AS taxed FROM ints
----
id int | of_double double | of_decimal decimal(16,1) | taxed decimal(15,2)
1 | 3.4 | 340.0 | 18.28
2 | -3.4 | -340.0 | -18.28
3 | -3.4 | -340.0 | 18.28
4 | 3.4 | 340.0 | -18.28
5 | 0 | 0.0 | 0.00
6 | 5 | 500.0 | 21.50
7 | NULL | NULL | NULL
8 | NULL | NULL | 9.68

-- case floor_ceil_of_doubles_are_bigint
SELECT id, floor(x) AS down, ceil(x) AS up, ceiling(-x) AS up_negated FROM halves
----
id int | down bigint | up bigint | up_negated bigint
1 | 0 | 1 | 0
10 | NULL | NULL | NULL
2 | 1 | 2 | -1
3 | 2 | 3 | -2
4 | -3 | -2 | 3
5 | 1 | 2 | -1
6 | 2 | 3 | -2
7 | -1 | 0 | 1
8 | 99 | 100 | -99
9 | 45 | 45 | -45

-- case floor_ceil_of_decimals
SELECT id, floor(m) AS down, ceil(m) AS up FROM halves
----
id int | down decimal(3,0) | up decimal(3,0)
1 | 0 | 1
10 | NULL | NULL
2 | 1 | 2
3 | 2 | 3
4 | -3 | -2
5 | 1 | 2
6 | 2 | 3
7 | -1 | 0
8 | 99 | 100
9 | 45 | 45

-- case floor_ceil_saturate
SELECT id, floor(x) AS down, ceil(x) AS up
FROM VALUES (1, 1.0E30D), (2, -1.0E30D), (3, CAST('NaN' AS DOUBLE)), (4, CAST('Infinity' AS DOUBLE)),
  (5, -0.1D), (6, NULL) AS t(id, x)
----
id int | down bigint | up bigint
1 | 9223372036854775807 | 9223372036854775807
2 | -9223372036854775808 | -9223372036854775808
3 | 0 | 0
4 | 9223372036854775807 | 9223372036854775807
5 | -1 | 0
6 | NULL | NULL

-- case slash_on_integers_is_double
SELECT id, a / b AS quotient, CAST(a AS BIGINT) / 2 AS half FROM ints
----
id int | quotient double | half double
1 | 3.4 | 8.5
2 | -3.4 | -8.5
3 | -3.4 | 8.5
4 | 3.4 | -8.5
5 | 0 | 0
6 | 5 | 10
7 | NULL | NULL
8 | NULL | 4.5

-- case remainder_takes_dividend_sign
SELECT id, a % b AS r, mod(a, b) AS m FROM ints
----
id int | r int | m int
1 | 2 | 2
2 | -2 | -2
3 | 2 | 2
4 | -2 | -2
5 | 0 | 0
6 | 0 | 0
7 | NULL | NULL
8 | NULL | NULL

-- case pmod_signs
SELECT id, pmod(a, b) AS p, pmod(CAST(a AS BIGINT), 7) AS of_bigint FROM ints
----
id int | p int | of_bigint bigint
1 | 2 | 3
2 | 3 | 4
3 | 2 | 3
4 | -2 | 4
5 | 0 | 0
6 | 0 | 6
7 | NULL | NULL
8 | NULL | 2

-- case div_of_decimals_is_bigint
SELECT id, m div 0.4 AS fits, m div 2 AS pairs FROM halves
----
id int | fits bigint | pairs bigint
1 | 1 | 0
10 | NULL | NULL
2 | 3 | 0
3 | 6 | 1
4 | -6 | -1
5 | 2 | 0
6 | 6 | 1
7 | 0 | 0
8 | 249 | 49
9 | 112 | 22

-- case remainder_at_integer_limits
SELECT id, i % -1 AS of_int, l % -1 AS of_bigint, i div -1 AS widened, pmod(i, 10) AS p_int,
  pmod(l, 10) AS p_bigint
FROM limits
----
id int | of_int int | of_bigint bigint | widened bigint | p_int int | p_bigint bigint
1 | 0 | 0 | -2147483647 | 7 | 7
2 | 0 | 0 | 2147483648 | 2 | 2
3 | 0 | 0 | -1 | 1 | 1
4 | 0 | 0 | 0 | 0 | 0
5 | 0 | 0 | 1 | 9 | 9
6 | NULL | NULL | NULL | NULL | NULL

-- case null_divided_by_zero_is_null
SELECT id, a / b AS quotient, a div b AS whole, a % b AS r, pmod(a, b) AS p
FROM VALUES (1, NULL, 0), (2, 6, 3), (3, 6, NULL) AS t(id, a, b)
----
id int | quotient double | whole bigint | r int | p int
1 | NULL | NULL | NULL | NULL
2 | 2 | 2 | 0 | 0
3 | NULL | NULL | NULL | NULL

-- case double_divided_by_zero_fails
SELECT id, 1.0D / x AS inverse FROM edges
----
error DIVIDE_BY_ZERO

-- case try_multiply_at_limits
SELECT id, try_multiply(i, -1) AS int_negated, try_multiply(l, -1) AS bigint_negated,
  try_multiply(l, l) AS squared, try_multiply(CAST(i AS BIGINT), i) AS fits
FROM limits
----
id int | int_negated int | bigint_negated bigint | squared bigint | fits bigint
1 | -2147483647 | -9223372036854775807 | NULL | 4611686014132420609
2 | NULL | NULL | NULL | 4611686018427387904
3 | -1 | -1 | 1 | 1
4 | 0 | 0 | 0 | 0
5 | 1 | 1 | 1 | 1
6 | NULL | NULL | NULL | NULL

-- case try_divide_and_try_mod
SELECT id, try_divide(a, b) AS of_ints, try_divide(CAST(a AS DECIMAL(6,2)), b) AS of_decimal,
  try_divide(CAST(a AS DOUBLE), b) AS of_double, try_mod(a, b) AS r
FROM VALUES (1, 7, 2), (2, 7, 0), (3, 0, 0), (4, -7, 2), (5, NULL, 0) AS t(id, a, b)
----
id int | of_ints double | of_decimal decimal(17,13) | of_double double | r int
1 | 3.5 | 3.5000000000000 | 3.5 | 1
2 | NULL | NULL | NULL | NULL
3 | NULL | NULL | NULL | NULL
4 | -3.5 | -3.5000000000000 | -3.5 | -1
5 | NULL | NULL | NULL | NULL

-- case try_arithmetic_on_small_types
SELECT id, try_add(y, y) AS tiny_sum, try_multiply(s, s) AS small_square, try_add(y, s) AS mixed,
  try_add(y, 100) AS with_int
FROM VALUES (1, 100Y, 200S), (2, -100Y, -100S), (3, 5Y, 5S), (4, NULL, NULL) AS t(id, y, s)
----
id int | tiny_sum tinyint | small_square smallint | mixed smallint | with_int int
1 | NULL | NULL | 300 | 200
2 | NULL | 10000 | -200 | 0
3 | 10 | 25 | 10 | 105
4 | NULL | NULL | NULL | NULL

-- case try_arithmetic_on_wide_decimals
SELECT id, try_add(m, 1) AS up, try_subtract(m, 1) AS down, try_multiply(m, 2) AS doubled
FROM VALUES (1, 99999999999999999999999999999999999999BD), (2, -99999999999999999999999999999999999999BD),
  (3, 12BD), (4, NULL) AS t(id, m)
----
id int | up decimal(38,0) | down decimal(38,0) | doubled decimal(38,0)
1 | NULL | 99999999999999999999999999999999999998 | NULL
2 | -99999999999999999999999999999999999998 | NULL | NULL
3 | 13 | 11 | 24
4 | NULL | NULL | NULL

-- case doubles_overflow_to_infinity
SELECT id, x * 10 AS product, try_add(x, x) AS total, x * 10 - x * 10 AS difference
FROM VALUES (1, 1.0E308D), (2, -1.0E308D), (3, 2.0D), (4, NULL) AS t(id, x)
----
id int | product double | total double | difference double
1 | +Inf | +Inf | NaN
2 | -Inf | -Inf | NaN
3 | 20 | 4 | 0
4 | NULL | NULL | NULL

-- case logs_of_non_positive_are_null
SELECT id, ln(x) AS natural_, log(x) AS one_argument, log10(x) AS ten, log2(x) AS two FROM edges
----
id int | natural_ double | one_argument double | ten double | two double
1 | 1.386294361 | 1.386294361 | 0.6020599913 | 2
10 | NULL | NULL | NULL | NULL
2 | 0 | 0 | 0 | 0
3 | -1.386294361 | -1.386294361 | -0.6020599913 | -2
4 | NULL | NULL | NULL | NULL
5 | NULL | NULL | NULL | NULL
6 | NULL | NULL | NULL | NULL
7 | NaN | NaN | NaN | NaN
8 | +Inf | +Inf | +Inf | +Inf
9 | NULL | NULL | NULL | NULL

-- case log10_is_exact_on_powers_of_ten
SELECT id, floor(log10(n)) + 1 AS digits, CAST(pow(10, floor(log10(n))) AS BIGINT) AS magnitude
FROM VALUES (1, 1L), (2, 1000L), (3, 999L), (4, 1000000L), (5, 1000000000000000L),
  (6, 100000000000L), (7, NULL) AS t(id, n)
----
id int | digits bigint | magnitude bigint
1 | 1 | 1
2 | 4 | 1000
3 | 3 | 100
4 | 7 | 1000000
5 | 16 | 1000000000000000
6 | 12 | 100000000000
7 | NULL | NULL

-- case log1p_expm1_exp
SELECT id, log1p(x) AS l, expm1(x) AS m, exp(x) AS e, exp(x * 1000) AS huge FROM edges
----
id int | l double | m double | e double | huge double
1 | 1.609437912 | 53.59815003 | 54.59815003 | +Inf
10 | NULL | NULL | NULL | NULL
2 | 0.6931471806 | 1.718281828 | 2.718281828 | +Inf
3 | 0.2231435513 | 0.2840254167 | 1.284025417 | 3.746454615e+108
4 | 0 | 0 | 1 | 1
5 | NULL | -0.6321205588 | 0.3678794412 | 0
6 | NULL | -0.9996645374 | 0.0003354626279 | 0
7 | NaN | NaN | NaN | NaN
8 | +Inf | +Inf | +Inf | +Inf
9 | NULL | -1 | 0 | 0

-- case sqrt_of_negative_is_nan
SELECT id, sqrt(x) AS root, cbrt(x) AS cube_root, hypot(x, 3) AS diagonal FROM edges
----
id int | root double | cube_root double | diagonal double
1 | 2 | 1.587401052 | 5
10 | NULL | NULL | NULL
2 | 1 | 1 | 3.16227766
3 | 0.5 | 0.6299605249 | 3.010398645
4 | 0 | 0 | 3
5 | NaN | -1 | 3.16227766
6 | NaN | -2 | 8.544003745
7 | NaN | NaN | NaN
8 | +Inf | +Inf | +Inf
9 | NaN | -Inf | +Inf

-- case trigonometry_domains
SELECT id, sin(x) AS s, cos(x) AS c, tan(x) AS t, asin(x) AS arc_s, acos(x) AS arc_c,
  atan(x) AS arc_t, tanh(x) AS h
FROM edges
----
id int | s double | c double | t double | arc_s double | arc_c double | arc_t double | h double
1 | -0.7568024953 | -0.6536436209 | 1.157821282 | NaN | NaN | 1.325817664 | 0.9993292997
10 | NULL | NULL | NULL | NULL | NULL | NULL | NULL
2 | 0.8414709848 | 0.5403023059 | 1.557407725 | 1.570796327 | 0 | 0.7853981634 | 0.761594156
3 | 0.2474039593 | 0.9689124217 | 0.2553419212 | 0.2526802551 | 1.318116072 | 0.2449786631 | 0.2449186624
4 | 0 | 1 | 0 | 0 | 1.570796327 | 0 | 0
5 | -0.8414709848 | 0.5403023059 | -1.557407725 | -1.570796327 | 3.141592654 | -0.7853981634 | -0.761594156
6 | -0.9893582466 | -0.1455000338 | 6.799711455 | NaN | NaN | -1.446441332 | -0.9999997749
7 | NaN | NaN | NaN | NaN | NaN | NaN | NaN
8 | NaN | NaN | NaN | NaN | NaN | 1.570796327 | 1
9 | NaN | NaN | NaN | NaN | NaN | -1.570796327 | -1

-- case haversine_distance
SELECT id, 2 * 6371 * asin(sqrt(pow(sin(radians(lat2 - lat1) / 2), 2) + cos(radians(lat1)) * cos(radians(lat2)) * pow(sin(radians(lon2 - lon1) / 2),
  2))) AS km
FROM VALUES (1, 59.91, 10.75, 38.72, -9.14), (2, -33.87, 151.21, 21.31, -157.86),
  (3, 1.0, 1.0, 1.0, 1.0), (4, NULL, 0.0, 0.0, 0.0) AS t(id, lat1, lon1, lat2, lon2)
----
id int | km double
1 | 2738.198936
2 | 8166.278235
3 | 0
4 | NULL

-- case atan2_quadrants
SELECT id, degrees(atan2(a, b)) AS angle, atan2(0, b) / pi() AS half_turns, pow(e(), b) AS grown FROM ints
----
id int | angle double | half_turns double | grown double
1 | 73.61045967 | 0 | 148.4131591
2 | -73.61045967 | 0 | 148.4131591
3 | 106.3895403 | 1 | 0.006737946999
4 | -106.3895403 | 1 | 0.006737946999
5 | 0 | 0 | 20.08553692
6 | 78.69006753 | 0 | 54.59815003
7 | NULL | 0 | 7.389056099
8 | NULL | NULL | NULL

-- case abs_and_negation_keep_types
SELECT id, abs(t) AS of_tinyint, -s AS of_smallint, abs(l) AS of_bigint, abs(f) AS of_float,
  abs(m) AS of_decimal, negative(m) AS negated, positive(x) AS same
FROM widths
----
id int | of_tinyint tinyint | of_smallint smallint | of_bigint bigint | of_float float | of_decimal decimal(4,2) | negated decimal(4,2) | same double
1 | 7 | -300 | 5000000000 | 1.5 | 12.34 | -12.34 | 2.25
2 | 3 | 25 | 45 | 0.25 | 0.05 | 0.05 | -7.5
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case integer_result_types
SELECT id, t + t AS tiny, t * s AS small, t + 1 AS with_literal, i - l AS big, s % t AS r,
  t div t AS quotient, t / t AS ratio, pmod(s, t) AS p
FROM widths
----
id int | tiny tinyint | small smallint | with_literal int | big bigint | r smallint | quotient bigint | ratio double | p smallint
1 | 14 | 2100 | 8 | -4999930000 | 6 | 1 | 1 | 6
2 | -6 | 75 | -2 | 30 | -1 | 1 | 1 | -1
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case float_result_types
SELECT id, f + f AS floats, f * i AS with_int, f + l AS with_bigint, f / f AS ratio,
  f + x AS with_double, f * m AS with_decimal, f * 2 AS with_literal
FROM widths
----
id int | floats float | with_int double | with_bigint double | ratio double | with_double double | with_decimal double | with_literal double
1 | 3 | 105000 | 5000000002 | 1 | 3.75 | 18.51 | 3
2 | -0.5 | 3.75 | -45.25 | 1 | -7.75 | 0.0125 | -0.5
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL

-- case decimal_with_integer_result_types
SELECT id, m + t AS with_tinyint, m * i AS with_int, m - l AS with_bigint, m * 2 AS with_literal,
  m / 3 AS third, m + x AS with_double
FROM widths
----
id int | with_tinyint decimal(6,2) | with_int decimal(15,2) | with_bigint decimal(23,2) | with_literal decimal(6,2) | third decimal(8,6) | with_double double
1 | 19.34 | 863800.00 | -4999999987.66 | 24.68 | 4.113333 | 14.59
2 | -3.05 | 0.75 | 44.95 | -0.10 | -0.016667 | -7.55
3 | NULL | NULL | NULL | NULL | NULL | NULL

-- case math_functions_accept_text
SELECT id, abs(s) AS size, round(s, 1) AS rounded, sqrt(s) AS root, floor(s) AS down,
  pow(s, 2) AS squared
FROM VALUES (1, '2.5'), (2, ' 16 '), (3, '1e2'), (4, '-0.75'), (5, NULL) AS t(id, s)
----
id int | size double | rounded double | root double | down bigint | squared double
1 | 2.5 | 2.5 | 1.58113883 | 2 | 6.25
2 | 16 | 16 | 4 | 16 | 256
3 | 100 | 100 | 10 | 100 | 10000
4 | 0.75 | -0.8 | NaN | -1 | 0.5625
5 | NULL | NULL | NULL | NULL | NULL

-- case bitwise_result_types
SELECT id, t & t AS tiny, t | s AS small, i ^ l AS big, ~t AS flipped, shiftleft(t, 6) AS shifted FROM widths
----
id int | tiny tinyint | small smallint | big bigint | flipped tinyint | shifted int
1 | 7 | 303 | 4999930736 | -8 | 448
2 | -3 | -1 | 34 | 2 | -192
3 | NULL | NULL | NULL | NULL | NULL

-- case shifts_keep_sign_or_not
SELECT id, shiftright(i, 4) AS signed_int, shiftrightunsigned(i, 4) AS unsigned_int,
  shiftrightunsigned(l, 60) AS unsigned_bigint, shiftleft(i, 1) AS wrapped
FROM limits
----
id int | signed_int int | unsigned_int int | unsigned_bigint bigint | wrapped int
1 | 134217727 | 134217727 | 7 | -2
2 | -134217728 | 134217728 | 8 | 0
3 | 0 | 0 | 0 | 2
4 | 0 | 0 | 0 | 0
5 | -1 | 268435455 | 15 | -2
6 | NULL | NULL | NULL | NULL

-- case shift_counts_wrap
SELECT id, shiftleft(1, n) AS of_int, shiftleft(1L, n) AS of_bigint, shiftright(-256, n) AS right_
FROM VALUES (1, 0), (2, 31), (3, 32), (4, 33), (5, 64), (6, -1), (7, NULL) AS t(id, n)
----
id int | of_int int | of_bigint bigint | right_ int
1 | 1 | 1 | -256
2 | -2147483648 | 2147483648 | -1
3 | 1 | 4294967296 | -256
4 | 2 | 8589934592 | -128
5 | 1 | 1 | -256
6 | -2147483648 | -9223372036854775808 | -1
7 | NULL | NULL | NULL

-- case shift_operators
SELECT id, a << 2 AS left_, a >> 1 AS right_, a >>> 28 AS unsigned FROM ints
----
id int | left_ int | right_ int | unsigned int
1 | 68 | 8 | 0
2 | -68 | -9 | 15
3 | 68 | 8 | 0
4 | -68 | -9 | 15
5 | 0 | 0 | 0
6 | 80 | 10 | 0
7 | NULL | NULL | NULL
8 | 36 | 4 | 0

-- case bit_count_and_bit_get
SELECT id, bit_count(l) AS ones, bit_get(l, 63) AS top, getbit(i, 0) AS bottom FROM limits
----
id int | ones int | top tinyint | bottom tinyint
1 | 63 | 0 | 1
2 | 1 | 1 | 0
3 | 1 | 0 | 1
4 | 0 | 0 | 0
5 | 64 | 1 | 1
6 | NULL | NULL | NULL

-- case conv_between_bases
SELECT id, conv(s, 16, 10) AS unsigned, conv(s, 16, -10) AS signed, conv(s, 16, 2) AS bits,
  conv(s, 16, 36) AS base36
FROM VALUES (1, 'ff'), (2, 'FF'), (3, '0'), (4, '101'), (5, '7fffffffffffffff'), (6, 'ffffffffffffffff'),
  (7, NULL) AS t(id, s)
----
id int | unsigned string | signed string | bits string | base36 string
1 | "255" | "255" | "11111111" | "73"
2 | "255" | "255" | "11111111" | "73"
3 | "0" | "0" | "0" | "0"
4 | "257" | "257" | "100000001" | "75"
5 | "9223372036854775807" | "9223372036854775807" | "111111111111111111111111111111111111111111111111111111111111111" | "1Y2P0IJ32E8E7"
6 | "18446744073709551615" | "-1" | "1111111111111111111111111111111111111111111111111111111111111111" | "3W5E11264SGSF"
7 | NULL | NULL | NULL | NULL

-- case width_bucket_edges
SELECT id, width_bucket(x, 0, 100, 5) AS rising, width_bucket(x, 100, 0, 5) AS falling
FROM VALUES (1, -0.01D), (2, 0.0D), (3, 19.99D), (4, 20.0D), (5, 99.99D), (6, 100.0D),
  (7, 250.0D), (8, CAST('NaN' AS DOUBLE)), (9, NULL) AS t(id, x)
----
id int | rising bigint | falling bigint
1 | 0 | 6
2 | 1 | 6
3 | 1 | 5
4 | 2 | 5
5 | 5 | 1
6 | 6 | 1
7 | 6 | 0
8 | NULL | NULL
9 | NULL | NULL

-- case width_bucket_bad_bounds_are_null
SELECT id, width_bucket(7.5, lo, hi, n) AS bucket
FROM VALUES (1, 0, 10, 4), (2, 5, 5, 4), (3, 0, 10, 0), (4, 0, 10, -1), (5, NULL, 10, 4) AS t(id, lo, hi, n)
----
id int | bucket bigint
1 | 4
2 | NULL
3 | NULL
4 | NULL
5 | NULL

-- case factorial_range
SELECT id, factorial(n) AS result FROM VALUES (1, 0), (2, 1), (3, 13), (4, 20), (5, 21), (6, -1), (7, NULL) AS t(id, n)
----
id int | result bigint
1 | 1
2 | 1
3 | 6227020800
4 | 2432902008176640000
5 | NULL
6 | NULL
7 | NULL
