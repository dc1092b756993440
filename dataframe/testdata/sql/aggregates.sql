CREATE OR REPLACE TEMP VIEW sales AS SELECT id, region, product, qty, CAST(price AS DECIMAL(10,2)) AS price, discount, paid, day, customer FROM VALUES
  (1, 'north', 'tea', 3, 4.50, 0.1D, true, DATE'2024-01-05', 101L),
  (2, 'north', 'tea', 1, 4.50, NULL, false, DATE'2024-01-20', 102L),
  (3, 'north', 'coffee', 2, 12.99, 0.25D, true, DATE'2024-02-29', 101L),
  (4, 'north', NULL, 5, 0.99, 0.0D, NULL, DATE'2024-03-01', NULL),
  (5, 'north', 'cocoa', NULL, 7.25, 0.05D, true, NULL, 103L),
  (6, 'south', 'tea', 4, 4.75, 0.1D, true, DATE'2024-01-05', 104L),
  (7, 'south', 'coffee', 4, 13.49, NULL, true, DATE'2023-12-31', 104L),
  (8, 'south', 'coffee', -1, 13.49, 0.5D, true, DATE'2024-02-10', 101L),
  (9, 'south', 'coffee', 10, NULL, 0.15D, NULL, DATE'2024-02-11', 105L),
  (10, 'east', 'cocoa', 7, 6.80, 0.2D, false, DATE'2024-03-15', 106L),
  (11, 'west', 'tea', NULL, NULL, NULL, NULL, NULL, NULL),
  (12, 'west', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (13, NULL, 'tea', 2, 5.00, 0.0D, false, DATE'2024-01-31', 102L),
  (14, NULL, NULL, 6, 19.95, 0.3D, false, DATE'2024-03-31', 107L),
  (15, NULL, 'tea', 2, 5.01, NULL, NULL, DATE'2024-02-01', 102L)
  AS t(id, region, product, qty, price, discount, paid, day, customer);

CREATE OR REPLACE TEMP VIEW nums AS SELECT * FROM VALUES
  ('high', 127Y, 32767S, 2147483647, 9223372036854775807L, 1.5F),
  ('high', 126Y, 32000S, 2147483646, 9223372036854775806L, 0.1F),
  ('low', -128Y, -32768S, -2147483648, -9223372036854775807L, -2.25F),
  ('low', -100Y, -1S, -5, -2L, NULL),
  ('mid', 12Y, 10S, 6, 255L, 16777216.0F),
  ('mid', 10Y, 12S, 3, 15L, 1.0F),
  ('mid', 10Y, NULL, 3, 60L, 1.0F),
  ('none', NULL, NULL, NULL, NULL, NULL)
  AS t(g, t, s, i, b, f);

CREATE OR REPLACE TEMP VIEW decs AS SELECT g, CAST(small AS DECIMAL(5,2)) AS small, CAST(mid AS DECIMAL(18,4)) AS mid, CAST(big AS DECIMAL(38,0)) AS big, CAST(fine AS DECIMAL(38,18)) AS fine FROM VALUES
  ('a', '999.99', '99999999999999.9999', '90000000000000000000000000000000000000', '1.000000000000000001'),
  ('a', '999.98', '99999999999999.9998', '20000000000000000000000000000000000000', '2.000000000000000001'),
  ('a', '0.01', '0.0001', NULL, '0.333333333333333333'),
  ('b', '-0.01', '-1.0001', '18446744073709551615', '-0.000000000000000001'),
  ('b', '-0.01', '2.5000', '18446744073709551617', '0.000000000000000002'),
  ('b', '0.00', NULL, '-3', NULL),
  ('c', NULL, NULL, NULL, NULL)
  AS t(g, small, mid, big, fine);

CREATE OR REPLACE TEMP VIEW floats AS SELECT g, CAST(d AS DOUBLE) AS d FROM VALUES
  ('nan', '1.0'),
  ('nan', 'NaN'),
  ('nan', 'NaN'),
  ('nan', 'Infinity'),
  ('inf', 'Infinity'),
  ('inf', '2.5'),
  ('both', 'Infinity'),
  ('both', '-Infinity'),
  ('zero', '0.0'),
  ('zero', '-0.0'),
  ('zero', NULL),
  ('negative', '-3.5'),
  ('negative', '-7.25')
  AS t(g, d);

CREATE OR REPLACE TEMP VIEW points AS SELECT * FROM VALUES
  ('line', 1.0D, 3.0D),
  ('line', 2.0D, 5.0D),
  ('line', 4.0D, 9.0D),
  ('noisy', 1.0D, 9.5D),
  ('noisy', 2.0D, 4.0D),
  ('noisy', 3.5D, 6.0D),
  ('noisy', 8.0D, -1.0D),
  ('noisy', 100.0D, NULL),
  ('noisy', NULL, 50.0D),
  ('flat', 5.0D, 1.0D),
  ('flat', 5.0D, 2.0D),
  ('one', 3.0D, 4.0D),
  ('unpaired', 1.0D, NULL),
  ('unpaired', NULL, 2.0D)
  AS t(g, x, y);

CREATE OR REPLACE TEMP VIEW words AS SELECT * FROM VALUES
  (1, 1, 'apple'),
  (2, 1, 'Apple'),
  (3, 1, 'Zebra'),
  (4, 1, 'apple '),
  (5, 1, 'apple'),
  (6, 2, ''),
  (7, 2, NULL),
  (8, 2, 'éclair'),
  (9, 2, 'zoo'),
  (10, 3, '10'),
  (11, 3, '9'),
  (12, 3, '100'),
  (13, 4, NULL),
  (14, 5, 'a long shared prefix, then A'),
  (15, 5, 'a long shared prefix, then B')
  AS t(id, g, w);

CREATE OR REPLACE TEMP VIEW baskets AS SELECT * FROM VALUES
  (1, array('a', 'b'), named_struct('city', 'Oslo', 'zip', 150), 1),
  (2, array('a', 'b'), named_struct('city', 'Oslo', 'zip', 150), 2),
  (3, array('b', 'a'), named_struct('city', 'Oslo', 'zip', NULL), 4),
  (4, array('ab'), named_struct('city', 'Oslo', 'zip', NULL), 8),
  (5, array('a', NULL), named_struct('city', NULL, 'zip', NULL), 16),
  (6, array('a', NULL), NULL, 32),
  (7, array(), named_struct('city', 'Bern', 'zip', 3000), 64),
  (8, NULL, NULL, 128),
  (9, array(NULL), named_struct('city', '', 'zip', 0), 256),
  (10, array(''), named_struct('city', 'Bern', 'zip', 3001), 512)
  AS t(id, items, place, n);

-- case global_basics
SELECT count(*) AS n, sum(qty) AS total, avg(qty) AS mean, min(qty) AS lo, max(qty) AS hi,
  sum(discount) AS discounts
FROM sales
----
n bigint | total bigint | mean double | lo int | hi int | discounts double
15 | 45 | 3.75 | -1 | 10 | 1.65

-- case all_null_group
SELECT region, count(qty) AS n, sum(qty) AS total, avg(qty) AS mean, min(price) AS lo,
  max(day) AS latest, coalesce(sum(price), 0) AS or_zero
FROM sales
GROUP BY region
----
region string | n bigint | total bigint | mean double | lo decimal(10,2) | latest date | or_zero decimal(20,2)
"east" | 1 | 7 | 7 | 6.80 | 2024-03-15 | 6.80
"north" | 4 | 11 | 2.75 | 0.99 | 2024-03-01 | 30.23
"south" | 4 | 17 | 4.25 | 4.75 | 2024-02-11 | 31.73
"west" | 0 | NULL | NULL | NULL | NULL | 0.00
NULL | 3 | 10 | 3.333333333 | 5.00 | 2024-03-31 | 29.96

-- case min_max_nan_is_largest
SELECT g, min(d) AS lo, max(d) AS hi FROM floats GROUP BY g
----
g string | lo double | hi double
"both" | -Inf | +Inf
"inf" | 2.5 | +Inf
"nan" | 1 | NaN
"negative" | -7.25 | -3.5
"zero" | -0 | 0

-- case group_by_nan_and_negative_zero
SELECT d, count(*) AS n FROM floats GROUP BY d
----
d double | n bigint
+Inf | 3
-3.5 | 1
-7.25 | 1
-Inf | 1
0 | 2
1 | 1
2.5 | 1
NULL | 1
NaN | 2

-- case max_of_struct_as_latest_row
SELECT region, max(struct(day, id, product)) AS latest, min(struct(day, id)).id AS earliest_id
FROM sales
GROUP BY region
----
region string | latest struct<day:date,id:int,product:string> | earliest_id int
"east" | (2024-03-15, 10, "cocoa") | 10
"north" | (2024-03-01, 4, NULL) | 5
"south" | (2024-02-11, 9, "coffee") | 7
"west" | (NULL, 12, NULL) | 11
NULL | (2024-03-31, 14, NULL) | 13

-- case min_max_arrays
SELECT id % 2 AS odd, min(items) AS lo, max(items) AS hi FROM baskets GROUP BY id % 2
----
odd int | lo array<string> | hi array<string>
0 | [""] | ["ab"]
1 | [] | ["b", "a"]

-- case min_by_max_by
SELECT region, max_by(id, day) AS latest, min_by(product, day) AS earliest, max_by(price, id) AS last_price
FROM sales
GROUP BY region
----
region string | latest int | earliest string | last_price decimal(10,2)
"east" | 10 | "cocoa" | 6.80
"north" | 4 | "tea" | 7.25
"south" | 9 | "coffee" | NULL
"west" | NULL | NULL | NULL
NULL | 14 | "tea" | 5.01

-- case max_by_returns_null_value
SELECT region, max_by(product, day) AS product, max_by(qty, id) AS last_qty, max_by(qty, id) FILTER (WHERE qty IS NOT NULL) AS last_known_qty
FROM sales
GROUP BY region
----
region string | product string | last_qty int | last_known_qty int
"east" | "cocoa" | 7 | 7
"north" | NULL | NULL | 5
"south" | "coffee" | 10 | 10
"west" | NULL | NULL | NULL
NULL | NULL | 2 | 2

-- case max_by_struct_breaks_ties
SELECT region, max_by(id, struct(price, id)) AS dearest, min_by(id, struct(price, -id)) AS cheapest,
  max_by(named_struct('p', product, 'q', qty), id) AS last_line
FROM sales
GROUP BY region
----
region string | dearest int | cheapest int | last_line struct<p:string,q:int>
"east" | 10 | 10 | ("cocoa", 7)
"north" | 3 | 4 | ("cocoa", NULL)
"south" | 8 | 9 | ("coffee", 10)
"west" | 12 | 12 | (NULL, NULL)
NULL | 14 | 13 | ("tea", 2)

-- case bool_and_or
SELECT region, bool_and(paid) AS all_paid, bool_or(paid) AS any_paid, every(qty > 0) AS all_positive,
  some(qty > 5) AS some_large, any(product IS NULL) AS any_blank
FROM sales
GROUP BY region
----
region string | all_paid boolean | any_paid boolean | all_positive boolean | some_large boolean | any_blank boolean
"east" | false | false | true | true | false
"north" | false | true | true | false | true
"south" | true | true | false | true | false
"west" | NULL | NULL | NULL | NULL | true
NULL | false | false | true | true | true

-- case conditional_sums
SELECT region, sum(CASE WHEN paid THEN qty END) AS paid_or_null, sum(CASE WHEN paid THEN qty ELSE 0 END) AS paid_or_zero,
  avg(if(paid, 1, 0)) AS rate, avg(CAST(paid AS INT)) AS known_rate, avg(CASE WHEN paid THEN 1.0 ELSE 0.0 END) AS decimal_rate
FROM sales
GROUP BY region
----
region string | paid_or_null bigint | paid_or_zero bigint | rate double | known_rate double | decimal_rate decimal(6,5)
"east" | NULL | 0 | 0 | 0 | 0.00000
"north" | 5 | 5 | 0.6 | 0.75 | 0.60000
"south" | 7 | 7 | 0.75 | 1 | 0.75000
"west" | NULL | 0 | 0 | NULL | 0.00000
NULL | NULL | 0 | 0 | 0 | 0.00000

-- case sum_of_numeric_strings
SELECT sum(w) AS total, avg(w) AS mean, max(w) AS text_max, max(CAST(w AS INT)) AS number_max FROM words WHERE g = 3
----
total double | mean double | text_max string | number_max int
119 | 39.66666667 | "9" | 100

-- case sum_of_constants
SELECT region, sum(1) AS ones, sum(0.5) AS halves, avg(2) AS two, max('x') AS letter,
  sum(CAST(NULL AS INT)) AS nothing, count(DISTINCT 1) AS one
FROM sales
GROUP BY region
----
region string | ones bigint | halves decimal(11,1) | two double | letter string | nothing bigint | one bigint
"east" | 1 | 0.5 | 2 | "x" | NULL | 1
"north" | 5 | 2.5 | 2 | "x" | NULL | 1
"south" | 4 | 2.0 | 2 | "x" | NULL | 1
"west" | 2 | 1.0 | 2 | "x" | NULL | 1
NULL | 3 | 1.5 | 2 | "x" | NULL | 1

-- case stddev_of_decimal_is_double
SELECT product, stddev(price) AS sd, var_pop(price) AS v, round(stddev(price) / avg(price), 4) AS spread
FROM sales
GROUP BY product
----
product string | sd double | v double | spread double
"cocoa" | 0.3181980515 | 0.050625 | 0.0453
"coffee" | 0.2886751346 | 0.05555555556 | 0.0217
"tea" | 0.2525272263 | 0.051016 | 0.0531
NULL | 13.40674457 | 89.8704 | 1.2805

-- case variance_far_from_zero
SELECT round(var_samp(x), 3) AS v, round(stddev_pop(x), 3) AS sd, round(covar_pop(x, x), 3) AS c
FROM (SELECT 1700000000D + qty AS x FROM sales)
----
v double | sd double | c double
8.75 | 2.832 | 8.021

-- case covariance_skips_incomplete_pairs
SELECT g, covar_samp(x, y) AS samp, covar_pop(x, y) AS pop FROM points GROUP BY g
----
g string | samp double | pop double
"flat" | 0 | 0
"line" | 4.666666667 | 3.111111111
"noisy" | -12.1875 | -9.140625
"one" | NULL | 0
"unpaired" | NULL | NULL

-- case regression
SELECT g, regr_count(y, x) AS n, regr_slope(y, x) AS slope, round(regr_intercept(y, x), 8) AS intercept,
  regr_avgx(y, x) AS mean_x, regr_r2(y, x) AS r2
FROM points
GROUP BY g
----
g string | n bigint | slope double | intercept double | mean_x double | r2 double
"flat" | 2 | NULL | NULL | 5 | NULL
"line" | 3 | 2 | 1 | 2.333333333 | 1
"noisy" | 4 | -1.274509804 | 9.24509804 | 3.625 | 0.8077879039
"one" | 1 | NULL | NULL | 3 | NULL
"unpaired" | 0 | NULL | NULL | NULL | NULL

-- case skewness_kurtosis
SELECT region, round(skewness(qty), 8) AS skew, round(kurtosis(qty), 8) AS kurt FROM sales GROUP BY region
----
region string | skew double | kurt double
"east" | NULL | NULL
"north" | 0.43465076 | -1.15428571
"south" | 0.19165811 | -0.99182035
"west" | NULL | NULL
NULL | 0.70710678 | -1.5

-- case percentile_interpolates
SELECT region, percentile(qty, 0) AS p0, percentile(qty, 0.25) AS p25, percentile(qty, 0.9) AS p90,
  percentile(qty, 1) AS p100
FROM sales
GROUP BY region
----
region string | p0 double | p25 double | p90 double | p100 double
"east" | 7 | 7 | 7 | 7
"north" | 1 | 1.75 | 4.4 | 5
"south" | -1 | 2.75 | 8.2 | 10
"west" | NULL | NULL | NULL | NULL
NULL | 2 | 2 | 5.2 | 6

-- case percentile_cont_disc
SELECT region, percentile_cont(0.3) WITHIN GROUP (ORDER BY qty) AS cont, percentile_disc(0.3) WITHIN GROUP (ORDER BY qty) AS disc,
  percentile_cont(0.3) WITHIN GROUP (ORDER BY qty DESC) AS cont_desc, percentile_disc(0.5) WITHIN GROUP (ORDER BY qty) AS disc_half
FROM sales
GROUP BY region
----
region string | cont double | disc double | cont_desc double | disc_half double
"east" | 7 | 7 | 7 | 7
"north" | 1.9 | 2 | 3.2 | 2
"south" | 3.5 | 4 | 4.6 | 4
"west" | NULL | NULL | NULL | NULL
NULL | 2 | 2 | 3.6 | 2

-- case percentile_out_of_range
SELECT percentile(qty, 95) AS p FROM sales
----
error DATATYPE_MISMATCH

-- case median
SELECT region, median(qty) AS ints, median(price) AS decimals, median(discount) AS doubles FROM sales GROUP BY region
----
region string | ints double | decimals double | doubles double
"east" | 7 | 6.8 | 0.2
"north" | 2.5 | 4.5 | 0.075
"south" | 4 | 13.49 | 0.15
"west" | NULL | NULL | NULL
NULL | 2 | 5.01 | 0.15

-- case mode_single_winner
SELECT region, mode(product) AS usual FROM sales GROUP BY region
----
region string | usual string
"east" | "cocoa"
"north" | "tea"
"south" | "coffee"
"west" | "tea"
NULL | "tea"

-- case mode_ignores_nulls
SELECT mode(discount > 0) AS flag, mode(CASE WHEN id > 12 THEN customer END) AS mostly_null,
  mode(CASE WHEN id > 99 THEN id END) AS all_null, mode(day) AS busiest
FROM sales
----
flag boolean | mostly_null bigint | all_null int | busiest date
true | 102 | NULL | 2024-01-05

-- case percentile_approx_picks_a_member
SELECT region, percentile_approx(qty, 0.5) AS p50, approx_percentile(price, 0.9) AS p90,
  percentile_approx(qty, array(0.0, 0.3, 1.0), 10000) AS ps
FROM sales
GROUP BY region
----
region string | p50 int | p90 decimal(10,2) | ps array<int>
"east" | 7 | 6.80 | [7, 7, 7]
"north" | 2 | 12.99 | [1, 2, 5]
"south" | 4 | 13.49 | [-1, 4, 10]
"west" | NULL | NULL | NULL
NULL | 2 | 19.95 | [2, 2, 6]

-- case collect_list_drops_nulls
SELECT region, sort_array(collect_list(product)) AS products, sort_array(array_agg(qty), false) AS qtys,
  size(collect_list(price)) AS prices
FROM sales
GROUP BY region
----
region string | products array<string> | qtys array<int> | prices int
"east" | ["cocoa"] | [7] | 1
"north" | ["cocoa", "coffee", "tea", "tea"] | [5, 3, 2, 1] | 5
"south" | ["coffee", "coffee", "coffee", "tea"] | [10, 4, 4, -1] | 3
"west" | ["tea"] | [] | 0
NULL | ["tea", "tea"] | [6, 2, 2] | 3

-- case collect_set
SELECT region, sort_array(collect_set(product)) AS products, sort_array(collect_set(price)) AS prices,
  sort_array(collect_list(DISTINCT customer)) AS customers, sort_array(collect_set(day)) AS days
FROM sales
GROUP BY region
----
region string | products array<string> | prices array<decimal(10,2)> | customers array<bigint> | days array<date>
"east" | ["cocoa"] | [6.80] | [106] | [2024-03-15]
"north" | ["cocoa", "coffee", "tea"] | [0.99, 4.50, 7.25, 12.99] | [101, 102, 103] | [2024-01-05, 2024-01-20, 2024-02-29, 2024-03-01]
"south" | ["coffee", "tea"] | [4.75, 13.49] | [101, 104, 105] | [2023-12-31, 2024-01-05, 2024-02-10, 2024-02-11]
"west" | ["tea"] | [] | [] | []
NULL | ["tea"] | [5.00, 5.01, 19.95] | [102, 107] | [2024-01-31, 2024-02-01, 2024-03-31]

-- case collect_structs_in_order
SELECT region, transform(sort_array(collect_list(struct(id, qty))), s -> s.qty) AS qtys,
  sort_array(collect_set(struct(product, paid))) AS kinds
FROM sales
GROUP BY region
----
region string | qtys array<int> | kinds array<struct<product:string,paid:boolean>>
"east" | [7] | [("cocoa", false)]
"north" | [3, 1, 2, 5, NULL] | [(NULL, NULL), ("cocoa", true), ("coffee", true), ("tea", false), ("tea", true)]
"south" | [4, 4, -1, 10] | [("coffee", NULL), ("coffee", true), ("tea", true)]
"west" | [NULL, NULL] | [(NULL, NULL), ("tea", NULL)]
NULL | [2, 6, 2] | [(NULL, false), ("tea", NULL), ("tea", false)]

-- case collect_arrays
SELECT sort_array(collect_set(items)) AS sets, sort_array(array_distinct(flatten(collect_list(items)))) AS members
FROM baskets
----
sets array<array<string>> | members array<string>
[[], [NULL], [""], ["a", NULL], ["a", "b"], ["ab"], ["b", "a"]] | [NULL, "", "a", "ab", "b"]

-- case listagg_distinct_and_empty_strings
SELECT g, listagg(DISTINCT w, '|') WITHIN GROUP (ORDER BY w) AS uniq, listagg(w, '|') WITHIN GROUP (ORDER BY id) AS every_word,
  concat_ws('|', sort_array(collect_set(w))) AS joined
FROM words
GROUP BY g
----
g int | uniq string | every_word string | joined string
1 | "Apple|Zebra|apple|apple " | "apple|Apple|Zebra|apple |apple" | "Apple|Zebra|apple|apple "
2 | "|zoo|éclair" | "|éclair|zoo" | "|zoo|éclair"
3 | "10|100|9" | "10|9|100" | "10|100|9"
4 | NULL | NULL | ""
5 | "a long shared prefix, then A|a long shared prefix, then B" | "a long shared prefix, then A|a long shared prefix, then B" | "a long shared prefix, then A|a long shared prefix, then B"

-- case bit_aggregates
SELECT g, bit_and(t) AS t_and, bit_or(s) AS s_or, bit_xor(i) AS i_xor, bit_xor(DISTINCT i) AS distinct_xor,
  bit_and(b) AS b_and, bit_or(b) AS b_or
FROM nums
GROUP BY g
----
g string | t_and tinyint | s_or smallint | i_xor int | distinct_xor int | b_and bigint | b_or bigint
"high" | 126 | 32767 | 1 | 1 | 9223372036854775806 | 9223372036854775807
"low" | -128 | -1 | 2147483643 | 2147483643 | -9223372036854775808 | -1
"mid" | 8 | 14 | 6 | 5 | 12 | 255
"none" | NULL | NULL | NULL | NULL | NULL | NULL

-- case sum_bigint_overflow
SELECT sum(b) AS total FROM nums WHERE g = 'high'
----
error ARITHMETIC_OVERFLOW

-- case try_sum_overflow_is_per_group
SELECT g, try_sum(b) AS bigs, try_sum(i) AS ints, try_avg(i) AS mean, sum(CAST(b AS DECIMAL(20,0))) AS widened
FROM nums
GROUP BY g
----
g string | bigs bigint | ints bigint | mean double | widened decimal(30,0)
"high" | NULL | 4294967293 | 2147483646 | 18446744073709551613
"low" | NULL | -2147483653 | -1073741826 | -9223372036854775809
"mid" | 330 | 12 | 4 | 330
"none" | NULL | NULL | NULL | NULL

-- case sum_decimal_overflow
SELECT g, sum(big) AS total FROM decs GROUP BY g
----
error ARITHMETIC_OVERFLOW

-- case avg_decimal_types
SELECT g, avg(small) AS small, avg(mid) AS mid, avg(fine) AS fine FROM decs GROUP BY g
----
g string | small decimal(9,6) | mid decimal(22,8) | fine decimal(38,22)
"a" | 666.660000 | 66666666666666.66660000 | 1.1111111111111111116667
"b" | -0.006667 | 0.74995000 | 0.0000000000000000005000
"c" | NULL | NULL | NULL

-- case sum_decimal_carries_past_64_bits
SELECT sum(big) AS total, avg(big) AS mean, sum(-big) AS negated, count(DISTINCT big) AS n FROM decs WHERE g = 'b'
----
total decimal(38,0) | mean decimal(38,4) | negated decimal(38,0) | n bigint
36893488147419103229 | 12297829382473034409.6667 | -36893488147419103229 | 3

-- case decimal_revenue_and_ratio
SELECT region, sum(qty * price) AS revenue, sum(qty * price) / sum(qty) AS unit, round(avg(price), 2) AS mean,
  sum(price) / count(*) AS per_row, sum(qty * price * (1 - discount)) AS net
FROM sales
GROUP BY region
----
region string | revenue decimal(31,2) | unit decimal(38,9) | mean decimal(11,2) | per_row decimal(38,20) | net double
"east" | 47.60 | 6.800000000 | 6.80 | 6.80000000000000000000 | 38.08
"north" | 48.93 | 4.448181818 | 6.05 | 6.04600000000000000000 | 36.585
"south" | 59.47 | 3.498235294 | 10.58 | 7.93250000000000000000 | 10.355
"west" | NULL | NULL | NULL | NULL | NULL
NULL | 139.72 | 13.972000000 | 9.99 | 9.98666666666666666667 | 93.79

-- case distinct_sum_avg_count
SELECT region, count(DISTINCT qty) AS n, sum(DISTINCT qty) AS total, avg(DISTINCT qty) AS mean,
  max(DISTINCT qty) AS hi, sum(qty) AS plain
FROM sales
GROUP BY region
----
region string | n bigint | total bigint | mean double | hi int | plain bigint
"east" | 1 | 7 | 7 | 7 | 7
"north" | 4 | 11 | 2.75 | 5 | 11
"south" | 3 | 13 | 4.333333333 | 10 | 17
"west" | 0 | NULL | NULL | NULL | NULL
NULL | 2 | 8 | 4 | 6 | 10

-- case several_distincts_with_plain
SELECT region, count(DISTINCT product) AS products, count(DISTINCT customer) AS customers,
  sum(DISTINCT price) AS prices, count(*) AS n, avg(qty) AS mean
FROM sales
GROUP BY region
----
region string | products bigint | customers bigint | prices decimal(20,2) | n bigint | mean double
"east" | 1 | 1 | 6.80 | 1 | 7
"north" | 3 | 3 | 25.73 | 5 | 2.75
"south" | 2 | 3 | 18.24 | 4 | 4.25
"west" | 1 | 0 | NULL | 2 | NULL
NULL | 1 | 2 | 29.96 | 3 | 3.333333333

-- case count_distinct_tuple_versus_struct
SELECT count(DISTINCT region, product) AS complete, count(DISTINCT struct(region, product)) AS with_nulls,
  count(DISTINCT concat(region, product)) AS glued
FROM sales
----
complete bigint | with_nulls bigint | glued bigint
7 | 11 | 7

-- case count_distinct_expressions
SELECT count(DISTINCT w) AS exact, count(DISTINCT lower(w)) AS folded, count(DISTINCT lower(trim(w))) AS cleaned,
  count(DISTINCT CASE WHEN g < 3 THEN length(w) END) AS lengths
FROM words
----
exact bigint | folded bigint | cleaned bigint | lengths bigint
12 | 11 | 10 | 4

-- case distinct_of_grouping_column
SELECT customer, count(DISTINCT customer) AS n, sum(DISTINCT customer) AS once, sum(customer) AS each_time,
  count(DISTINCT region) AS regions
FROM sales
GROUP BY customer
----
customer bigint | n bigint | once bigint | each_time bigint | regions bigint
101 | 1 | 101 | 303 | 2
102 | 1 | 102 | 306 | 1
103 | 1 | 103 | 103 | 1
104 | 1 | 104 | 208 | 1
105 | 1 | 105 | 105 | 1
106 | 1 | 106 | 106 | 1
107 | 1 | 107 | 107 | 0
NULL | 0 | NULL | NULL | 2

-- case filter_clause
SELECT region, count(*) FILTER (WHERE paid) AS n, sum(qty) FILTER (WHERE product = 'tea') AS tea,
  avg(price) FILTER (WHERE NOT paid) AS unpaid, sort_array(collect_list(id) FILTER (WHERE discount > 0.1)) AS ids
FROM sales
GROUP BY region
----
region string | n bigint | tea bigint | unpaid decimal(14,6) | ids array<int>
"east" | 0 | NULL | 6.800000 | [10]
"north" | 3 | 4 | 4.500000 | [3]
"south" | 3 | 4 | NULL | [8, 9]
"west" | 0 | NULL | NULL | []
NULL | 0 | 4 | 12.475000 | [14]

-- case filter_with_distinct
SELECT region, count(DISTINCT customer) FILTER (WHERE paid) AS payers, count(DISTINCT customer) FILTER (WHERE NOT paid) AS debtors,
  count(DISTINCT customer) AS everyone, sum(qty) FILTER (WHERE id % 2 = 0) AS even
FROM sales
GROUP BY region
----
region string | payers bigint | debtors bigint | everyone bigint | even bigint
"east" | 0 | 1 | 1 | 7
"north" | 2 | 1 | 3 | 6
"south" | 2 | 0 | 3 | 3
"west" | 0 | 0 | 0 | NULL
NULL | 0 | 2 | 2 | 6

-- case having_unselected_aggregate
SELECT region FROM sales GROUP BY region HAVING sum(qty) > 7 AND count(DISTINCT product) >= 2
----
region string
"north"
"south"

-- case having_alias_and_key
SELECT region, sum(qty) AS total FROM sales GROUP BY region HAVING total < 12 OR region = 'west'
----
region string | total bigint
"east" | 7
"north" | 11
"west" | NULL
NULL | 10

-- case having_alias_shadows_column
SELECT region, sum(qty) AS qty FROM sales GROUP BY region HAVING max(qty) > 5 AND qty > 7
----
region string | qty bigint
"south" | 17
NULL | 10

-- case order_by_unselected_aggregate, ordered
SELECT region, count(*) AS n FROM sales GROUP BY region ORDER BY sum(qty * price) DESC, region LIMIT 4
----
region string | n bigint
NULL | 3
"south" | 4
"north" | 5
"east" | 1

-- case group_by_ordinal, ordered
SELECT count(*) AS n, paid, date_trunc('MONTH', day) AS month FROM sales GROUP BY 3, 2 ORDER BY 3, 2
----
n bigint | paid boolean | month timestamp
2 | NULL | NULL
1 | true | NULL
1 | true | 2023-12-01 00:00:00
2 | false | 2024-01-01 00:00:00
2 | true | 2024-01-01 00:00:00
2 | NULL | 2024-02-01 00:00:00
2 | true | 2024-02-01 00:00:00
1 | NULL | 2024-03-01 00:00:00
2 | false | 2024-03-01 00:00:00

-- case group_by_alias
SELECT CASE WHEN qty >= 5 THEN 'large' WHEN qty > 0 THEN 'small' END AS bucket, count(*) AS n,
  sum(price) AS total
FROM sales
GROUP BY bucket
----
bucket string | n bigint | total decimal(20,2)
"large" | 4 | 27.74
"small" | 7 | 50.24
NULL | 4 | 20.74

-- case group_by_prefers_column_to_alias
SELECT qty % 2 AS qty, count(*) AS n FROM sales GROUP BY qty
----
qty int | n bigint
-1 | 1
0 | 1
0 | 1
0 | 2
0 | 3
1 | 1
1 | 1
1 | 1
1 | 1
NULL | 3

-- case group_by_expression_reused
SELECT (qty % 3) * 10 + count(*) AS mixed, concat('q', qty % 3) AS label, max(id) - min(id) AS span
FROM sales
GROUP BY qty % 3
----
mixed bigint | label string | span int
-9 | "q-1" | 0
15 | "q1" | 8
2 | "q0" | 13
24 | "q2" | 12
NULL | NULL | 7

-- case group_by_keys_do_not_run_together
SELECT a, b, sum(n) AS total
FROM VALUES ('ab', 'c', 1), ('a', 'bc', 2), ('abc', '', 4), ('abc', NULL, 8), (NULL, 'abc', 16),
  ('', 'abc', 32), (NULL, NULL, 64), ('', '', 128), ('a', 'bc', 256) AS t(a, b, n)
GROUP BY a, b
----
a string | b string | total bigint
"" | "" | 128
"" | "abc" | 32
"a" | "bc" | 258
"ab" | "c" | 1
"abc" | "" | 4
"abc" | NULL | 8
NULL | "abc" | 16
NULL | NULL | 64

-- case group_by_array
SELECT items, sum(n) AS total FROM baskets GROUP BY items
----
items array<string> | total bigint
NULL | 128
[""] | 512
["a", "b"] | 3
["a", NULL] | 48
["ab"] | 8
["b", "a"] | 4
[NULL] | 256
[] | 64

-- case group_by_struct
SELECT place, place.city AS city, sum(n) AS total, count(DISTINCT items) AS kinds FROM baskets GROUP BY place
----
place struct<city:string,zip:int> | city string | total bigint | kinds bigint
("", 0) | "" | 256 | 1
("Bern", 3000) | "Bern" | 64 | 1
("Bern", 3001) | "Bern" | 512 | 1
("Oslo", 150) | "Oslo" | 3 | 1
("Oslo", NULL) | "Oslo" | 12 | 2
(NULL, NULL) | NULL | 16 | 1
NULL | NULL | 160 | 1

-- case column_not_in_group_by
SELECT region, product, sum(qty) AS total FROM sales GROUP BY region
----
error MISSING_AGGREGATION

-- case aggregate_inside_aggregate
SELECT max(sum(qty)) AS top FROM sales GROUP BY region
----
error NESTED_AGGREGATE_FUNCTION

-- case lateral_alias_of_aggregates
SELECT region, count_if(paid) AS yes, count(paid) AS known, try_divide(yes, known) AS rate FROM sales GROUP BY region
----
region string | yes bigint | known bigint | rate double
"east" | 0 | 1 | 0
"north" | 3 | 4 | 0.75
"south" | 3 | 3 | 1
"west" | 0 | 0 | NULL
NULL | 0 | 2 | 0

-- case rollup_with_real_nulls
SELECT region, product, grouping(region) AS g_region, grouping(product) AS g_product,
  sum(qty) AS total, count(*) AS n
FROM sales
GROUP BY ROLLUP (region, product)
----
region string | product string | g_region tinyint | g_product tinyint | total bigint | n bigint
"east" | "cocoa" | 0 | 0 | 7 | 1
"east" | NULL | 0 | 1 | 7 | 1
"north" | "cocoa" | 0 | 0 | NULL | 1
"north" | "coffee" | 0 | 0 | 2 | 1
"north" | "tea" | 0 | 0 | 4 | 2
"north" | NULL | 0 | 0 | 5 | 1
"north" | NULL | 0 | 1 | 11 | 5
"south" | "coffee" | 0 | 0 | 13 | 3
"south" | "tea" | 0 | 0 | 4 | 1
"south" | NULL | 0 | 1 | 17 | 4
"west" | "tea" | 0 | 0 | NULL | 1
"west" | NULL | 0 | 0 | NULL | 1
"west" | NULL | 0 | 1 | NULL | 2
NULL | "tea" | 0 | 0 | 4 | 2
NULL | NULL | 0 | 0 | 6 | 1
NULL | NULL | 0 | 1 | 10 | 3
NULL | NULL | 1 | 1 | 45 | 15

-- case grouping_sets
SELECT region, product, month(day) AS m, grouping_id() AS level, sum(price) AS total
FROM sales
GROUP BY GROUPING SETS ((region, product), (month(day)), ())
----
region string | product string | m int | level bigint | total decimal(20,2)
"east" | "cocoa" | NULL | 1 | 6.80
"north" | "cocoa" | NULL | 1 | 7.25
"north" | "coffee" | NULL | 1 | 12.99
"north" | "tea" | NULL | 1 | 9.00
"north" | NULL | NULL | 1 | 0.99
"south" | "coffee" | NULL | 1 | 26.98
"south" | "tea" | NULL | 1 | 4.75
"west" | "tea" | NULL | 1 | NULL
"west" | NULL | NULL | 1 | NULL
NULL | "tea" | NULL | 1 | 10.01
NULL | NULL | 1 | 6 | 18.75
NULL | NULL | 12 | 6 | 13.49
NULL | NULL | 2 | 6 | 31.49
NULL | NULL | 3 | 6 | 27.74
NULL | NULL | NULL | 1 | 19.95
NULL | NULL | NULL | 6 | 7.25
NULL | NULL | NULL | 7 | 98.72

-- case rollup_with_several_distincts
SELECT region, count(DISTINCT customer) AS customers, count(DISTINCT product) AS products,
  count(DISTINCT region) AS regions, median(qty) AS mid
FROM sales
GROUP BY ROLLUP (region)
----
region string | customers bigint | products bigint | regions bigint | mid double
"east" | 1 | 1 | 1 | 7
"north" | 3 | 3 | 1 | 2.5
"south" | 3 | 2 | 1 | 4
"west" | 0 | 1 | 1 | NULL
NULL | 2 | 1 | 0 | 2
NULL | 7 | 3 | 4 | 3.5

-- case plain_key_with_rollup
SELECT paid, region, product, count(*) AS n FROM sales WHERE paid IS NOT NULL GROUP BY paid, ROLLUP ((region, product))
----
paid boolean | region string | product string | n bigint
false | "east" | "cocoa" | 1
false | "north" | "tea" | 1
false | NULL | "tea" | 1
false | NULL | NULL | 1
false | NULL | NULL | 4
true | "north" | "cocoa" | 1
true | "north" | "coffee" | 1
true | "north" | "tea" | 1
true | "south" | "coffee" | 2
true | "south" | "tea" | 1
true | NULL | NULL | 6

-- case rollup_having_grouping
SELECT region, product, count(*) AS n
FROM sales
GROUP BY ROLLUP (region, product)
HAVING grouping(product) = 1 OR count(*) > 2
----
region string | product string | n bigint
"east" | NULL | 1
"north" | NULL | 5
"south" | "coffee" | 3
"south" | NULL | 4
"west" | NULL | 2
NULL | NULL | 15
NULL | NULL | 3

-- case filter_above_cube
SELECT * FROM (SELECT region, paid, count(*) AS n FROM sales GROUP BY CUBE (region, paid)) WHERE region IS NULL
----
region string | paid boolean | n bigint
NULL | NULL | 1
NULL | NULL | 15
NULL | NULL | 3
NULL | NULL | 5
NULL | false | 2
NULL | false | 4
NULL | true | 6

-- case empty_input_global
SELECT count(*) AS n, sum(price) AS total, avg(qty) AS mean, min(region) AS lo, count_if(paid) AS yes,
  bool_and(paid) AS all_paid, stddev(qty) AS sd, median(qty) AS mid, max_by(id, day) AS latest,
  collect_set(id) AS ids, bit_or(id) AS bits
FROM sales
WHERE id < 0
----
n bigint | total decimal(20,2) | mean double | lo string | yes bigint | all_paid boolean | sd double | mid double | latest int | ids array<int> | bits int
0 | NULL | NULL | NULL | 0 | NULL | NULL | NULL | NULL | [] | NULL

-- case empty_input_several_distincts
SELECT count(DISTINCT region) AS regions, count(DISTINCT product) AS products, sum(DISTINCT qty) AS total,
  count(*) AS n
FROM sales
WHERE id < 0
----
regions bigint | products bigint | total bigint | n bigint
0 | 0 | NULL | 0

-- case large_many_integer_groups
SELECT id * 7919 % 60013 - 30000 AS k, count(*) AS n, sum(id) AS total, min(id) AS lo,
  max(nullif(id % 5, 0)) AS hi
FROM range(300000)
GROUP BY 1
----
k bigint | n bigint | total bigint | lo bigint | hi bigint
60013 rows, digest 168c363dc0a01e43

-- case large_nullable_composite_keys
SELECT nullif(id % 101, 7) AS a, CASE WHEN id % 13 > 0 THEN date_add(DATE'1969-11-01', CAST(id % 97 AS INT)) END AS b,
  id % 3 = 0 AS c, count(*) AS n, sum(CASE WHEN id % 4 = 0 THEN id END) AS total
FROM range(200000)
GROUP BY ALL
----
a bigint | b date | c boolean | n bigint | total bigint
19796 rows, digest dd8f687eb403f38e

-- case large_keys_differ_in_high_bits
SELECT count(*) AS groups, min(n) AS fewest, max(n) AS most, max(k) AS top
FROM (SELECT shiftleft(id % 40000, 40) AS k, count(*) AS n FROM range(100000)
  GROUP BY 1)
----
groups bigint | fewest bigint | most bigint | top bigint
40000 | 2 | 3 | 43979365599412224

-- case large_several_distincts
SELECT id % 7 AS k, count(DISTINCT id % 10007) AS a, count(DISTINCT concat('u', id div 11)) AS b,
  sum(DISTINCT id % 100) AS c, count(*) AS n
FROM range(150000)
GROUP BY 1
----
k bigint | a bigint | b bigint | c bigint | n bigint
0 | 10007 | 13637 | 4950 | 21429
1 | 10007 | 13637 | 4950 | 21429
2 | 10007 | 13637 | 4950 | 21429
3 | 10007 | 13637 | 4950 | 21429
4 | 10007 | 13636 | 4950 | 21428
5 | 10007 | 13636 | 4950 | 21428
6 | 10007 | 13636 | 4950 | 21428

-- case large_skewed_distinct
SELECT CASE WHEN id % 10 < 9 THEN -1 ELSE id % 5000 END AS k, count(DISTINCT id div 3) AS n,
  max_by(id % 17, id) AS latest
FROM range(200000)
GROUP BY 1
----
k bigint | n bigint | latest bigint
501 rows, digest a67b6288941adb68

-- case large_decimal_sums_are_exact
SELECT id % 1009 AS k, sum(m) AS total, avg(m) AS mean, sum(m * m) AS squares
FROM (SELECT id, CAST((id * 37 % 200001 - 100000) * 0.01 AS DECIMAL(12,2)) AS m
  FROM range(250000))
GROUP BY 1
----
k bigint | total decimal(22,2) | mean decimal(16,6) | squares decimal(35,4)
1009 rows, digest 0a1afbda66f2a068

-- case large_statistics_merge
SELECT id % 4 AS k, avg(x) AS mean, stddev(x) AS sd, corr(x, id) AS r, percentile(x, 0.99) AS p99,
  median(x) AS mid
FROM (SELECT id, id * id % 1013 + id div 50 AS x FROM range(100000))
GROUP BY 1
----
k bigint | mean double | sd double | r double | p99 double | mid double
0 | 1505.6232 | 649.2211191 | 0.8897556551 | 2812.01 | 1506
1 | 1505.30068 | 648.8926332 | 0.8898024713 | 2813 | 1505
2 | 1505.4784 | 648.8339218 | 0.8897307538 | 2808.01 | 1506
3 | 1505.71168 | 648.9781 | 0.8896433763 | 2811 | 1506

-- case large_collect
SELECT id % 9001 AS k, sort_array(collect_set(id % 6)) AS kinds, sort_array(collect_list(CASE WHEN id % 5 > 0 THEN concat('r',
  id) END)) AS members
FROM range(60000)
GROUP BY 1
----
k bigint | kinds array<bigint> | members array<string>
9001 rows, digest eda072edf790dfb0

-- case large_cube
SELECT a, b, c, grouping_id() AS level, count(*) AS n, sum(id) AS total
FROM (SELECT id, nullif(id % 31, 0) AS a, concat('b', id % 17) AS b, id % 4 AS c
  FROM range(50000))
GROUP BY CUBE (a, b, c)
----
a bigint | b string | c bigint | level bigint | n bigint | total bigint
2880 rows, digest bb20a08c74a65624

-- case large_find_duplicates, ordered
SELECT CASE WHEN id % 49999 = 0 THEN id + 1 ELSE id END AS k, count(*) AS n
FROM range(300000)
GROUP BY 1
HAVING count(*) > 1
ORDER BY k
----
k bigint | n bigint
1 | 2
50000 | 2
99999 | 2
149998 | 2
199997 | 2
249996 | 2
299995 | 2
