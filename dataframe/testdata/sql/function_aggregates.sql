-- Edge cases of functions: aggregates. Each answer agrees with Spark 4.1.2.

-- case count
SELECT count(x, y) AS a FROM values (1, 1), (null, 1), (1, null) t(x, y)
----
a bigint
1

-- case count_2
SELECT count(null) AS a FROM range(3)
----
a bigint
0

-- case count_if
SELECT count_if('true') AS a FROM range(2)
----
a bigint
2

-- case count_if_fails
SELECT count_if(1) AS a FROM range(2)
----
error DATATYPE_MISMATCH

-- case sum
SELECT sum(null) AS a FROM range(2)
----
a double
NULL

-- case sum_fails
SELECT sum(true) AS a FROM range(2)
----
error DATATYPE_MISMATCH

-- case sum_2
SELECT sum(1F) AS a FROM range(2)
----
a double
2

-- case sum_3
SELECT sum(interval 1 month) AS a FROM range(2)
----
a interval month
INTERVAL '2' MONTH

-- case sum_fails_2
SELECT sum(interval 2147483647 months) AS a FROM range(2)
----
error INTERVAL_ARITHMETIC_OVERFLOW

-- case avg
SELECT avg(x) AS a FROM values (interval 1 month), (interval 2 months) t(x)
----
a interval year to month
INTERVAL '0-2' YEAR TO MONTH

-- case avg_2
SELECT avg(interval 1 day) AS a FROM range(2)
----
a interval day to second
24h0m0s

-- case avg_fails
SELECT avg(date'2024-01-01') AS a FROM range(2)
----
error DATATYPE_MISMATCH

-- case avg_3
SELECT avg(timestamp'2024-01-01') AS a FROM range(2)
----
a double
1704067200

-- case try_sum
SELECT try_sum(99999999999999999999999999999999999999BD) AS a FROM range(5)
----
a decimal(38,0)
NULL

-- case try_avg
SELECT try_avg(99999999999999999999999999999999999999BD) AS a FROM range(5)
----
a decimal(38,4)
NULL

-- case avg_fails_2
SELECT avg(99999999999999999999999999999999999999BD) AS a FROM range(1)
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case avg_fails_3
SELECT avg(99999999999999999999999999999999999999BD) AS a FROM range(5)
----
error ARITHMETIC_OVERFLOW

-- case sum_4
SELECT sum(cast(9223372036854775807 as decimal(19,0))) AS a FROM range(5000)
----
a decimal(29,0)
46116860184273879035000

-- case min_fails
SELECT min(map()) AS a FROM range(1)
----
error DATATYPE_MISMATCH

-- case max
SELECT max(null) AS a FROM range(1)
----
a void
NULL

-- case min
SELECT min(x) AS a FROM values (true), (false), (null) t(x)
----
a boolean
false

-- case max_2
SELECT max(x) AS a FROM values (X'01'), (X'ff') t(x)
----
a binary
X'FF'

-- case min_2
SELECT min(x) AS a FROM values (-1e30BD), (1BD) t(x)
----
a decimal(31,0)
-1000000000000000000000000000000

-- case min_3
SELECT min(-0D) AS a FROM range(1)
----
a double
-0

-- case max_by
SELECT max_by(x, y) AS a FROM values ('a', 1), ('b', 1), ('c', null) t(x, y)
----
a string
"b"

-- case min_by
SELECT min_by(x, y) AS a FROM values ('a', 1), ('b', 1) t(x, y)
----
a string
"b"

-- case first
SELECT first(x) AS a FROM values (null), (1) t(x)
----
a int
NULL

-- case first_2
SELECT first(x, true) AS a FROM values (null), (1) t(x)
----
a int
1

-- case last
SELECT last(x) ignore nulls AS a FROM values (1), (2), (null) t(x)
----
a int
2

-- case any_value
SELECT any_value(x, true) AS a FROM values (null), ('a') t(x)
----
a string
"a"

-- case bool_and
SELECT bool_and('true') AS a FROM range(1)
----
a boolean
true

-- case bool_or_fails
SELECT bool_or(1) AS a FROM range(1)
----
error DATATYPE_MISMATCH

-- case bit_and_fails
SELECT bit_and(1.5) AS a FROM range(1)
----
error DATATYPE_MISMATCH

-- case bit_or
SELECT bit_or(null) AS a FROM range(1)
----
a int
NULL

-- case stddev
SELECT stddev(id) AS a FROM range(1)
----
a double
NULL

-- case var_pop
SELECT var_pop(id) AS a FROM range(1)
----
a double
0

-- case variance
SELECT variance(id) AS a FROM range(5)
----
a double
2.5

-- case std
SELECT std(string(id)) AS a FROM range(3)
----
a double
1

-- case skewness
SELECT skewness(1) AS a FROM range(3)
----
a double
NULL

-- case round
SELECT round(kurtosis(id * id), 9) AS a FROM range(9)
----
a double
-0.869038209

-- case corr
SELECT corr(id, id) AS a FROM range(1)
----
a double
NULL

-- case round_2
SELECT round(corr(id, -id * id), 9) AS a FROM range(9)
----
a double
-0.962157652

-- case covar_samp
SELECT covar_samp(id, id) AS a FROM range(1)
----
a double
NULL

-- case array
SELECT array(regr_sxx(id * 2, id), regr_syy(id * 2, id), regr_sxy(id * 2, id), regr_avgy(id * 2, id)) AS a FROM range(4)
----
a array<double>
[5, 20, 10, 3]

-- case regr_r2
SELECT regr_r2(1, id) AS a FROM range(4)
----
a double
1

-- case regr_sxx
SELECT regr_sxx(id, id) AS a FROM range(0)
----
a double
NULL

-- case regr_count
SELECT regr_count(id, null) AS a FROM range(2)
----
a bigint
0

-- case percentile
SELECT percentile(id, array(0, 0.5, 1)) AS a FROM range(4)
----
a array<double>
[0, 1.5, 3]

-- case percentile_2
SELECT percentile(id, array()) AS a FROM range(4)
----
a array<double>
NULL

-- case percentile_3
SELECT percentile(id, 0.5, id) AS a FROM range(4)
----
a double
2.5

-- case percentile_fails
SELECT percentile(id, 0.5, -1) AS a FROM range(4)
----
error NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION

-- case percentile_fails_2
SELECT percentile(id, null) AS a FROM range(4)
----
error DATATYPE_MISMATCH

-- case percentile_fails_3
SELECT percentile(id, id) AS a FROM range(2)
----
error DATATYPE_MISMATCH

-- case percentile_4
SELECT percentile(id, '0.5') AS a FROM range(4)
----
a double
1.5

-- case median
SELECT median(interval 1 day * id) AS a FROM range(4)
----
a interval day to second
36h0m0s

-- case median_2
SELECT median(make_ym_interval(0, id)) AS a FROM range(4)
----
a interval year to month
INTERVAL '0-1' YEAR TO MONTH

-- case median_fails
SELECT median(date'2024-01-01') AS a FROM range(1)
----
error DATATYPE_MISMATCH

-- case median_3
SELECT median(x) AS a FROM values (double('nan')), (1), (2) t(x)
----
a double
2

-- case percentile_disc
SELECT percentile_disc(0) within group (order by id desc) AS a FROM range(4)
----
a double
3

-- case percentile_disc_2
SELECT percentile_disc(0.5) within group (order by id desc) AS a FROM range(4)
----
a double
2

-- case percentile_disc_3
SELECT percentile_disc(0.75) within group (order by id) AS a FROM range(4)
----
a double
2

-- case percentile_cont_fails
SELECT percentile_cont(0.5) AS a FROM range(4)
----
error INVALID_WITHIN_GROUP_EXPRESSION

-- case percentile_approx
SELECT percentile_approx(id, 0.5) AS a FROM range(4)
----
a bigint
1

-- case percentile_approx_2
SELECT percentile_approx(id, array(0.25, 0.26, 0.99)) AS a FROM range(100)
----
a array<bigint>
[24, 25, 98]

-- case percentile_approx_3
SELECT percentile_approx(date'2024-01-01' + int(id), 0.5) AS a FROM range(5)
----
a date
2024-01-03

-- case percentile_approx_fails
SELECT percentile_approx(id / 2, 0.5, 0) AS a FROM range(5)
----
error DATATYPE_MISMATCH

-- case approx_percentile
SELECT approx_percentile(string(id), 0.5) AS a FROM range(5)
----
a double
2

-- case approx_percentile_2
SELECT approx_percentile(id, 0.5) AS a FROM range(0)
----
a bigint
NULL

-- case mode
SELECT mode(x, true) AS a FROM values (2), (1), (2), (1) t(x)
----
a int
1

-- case mode_2
SELECT mode() within group (order by x) AS a FROM values (2), (1), (2), (1) t(x)
----
a int
1

-- case mode_3
SELECT mode() within group (order by x desc) AS a FROM values (2), (1), (2), (1) t(x)
----
a int
2

-- case mode_4
SELECT mode(array(id % 2)) AS a FROM range(3)
----
a array<bigint>
[0]

-- case listagg
SELECT listagg(id) AS a FROM range(3)
----
a string
"012"

-- case listagg_2
SELECT listagg(id, null) AS a FROM range(3)
----
a string
"012"

-- case listagg_fails
SELECT listagg(string(id), id) AS a FROM range(3)
----
error DATATYPE_MISMATCH

-- case string_agg
SELECT string_agg(x, ',') within group (order by y desc nulls first, x) AS a FROM values ('a', 1), ('b', null), ('c', 1), (null, 0) t(x, y)
----
a string
"b,a,c"

-- case listagg_3
SELECT listagg(X'61', X'62') AS a FROM range(2)
----
a binary
X'616261'

-- case collect_set_fails
SELECT collect_set(map()) AS a FROM range(1)
----
error DATATYPE_MISMATCH

-- case collect_list
SELECT collect_list(map(id, id)) AS a FROM range(2)
----
a array<map<bigint,bigint>>
[{0: 0}, {1: 1}]

-- case collect_list_2
SELECT collect_list(null) AS a FROM range(2)
----
a array<void>
[]

-- case approx_count_distinct
SELECT approx_count_distinct(id) AS a FROM range(100)
----
a bigint
103

-- case approx_count_distinct_2
SELECT approx_count_distinct(string(id)) AS a FROM range(350)
----
a bigint
343

-- case approx_count_distinct_3
SELECT approx_count_distinct(id, 0.01) AS a FROM range(5000)
----
a bigint
4957

-- case approx_count_distinct_4
SELECT approx_count_distinct(null) AS a FROM range(2)
----
a bigint
0

-- case approx_count_distinct_5
SELECT approx_count_distinct(id / 2) AS a FROM range(50)
----
a bigint
50

-- case sum_5
SELECT sum(timestamp'2024-01-01') AS a FROM range(2)
----
a double
3408134400

-- case sum_6
SELECT sum(x) AS a FROM values (9223372036854775807), (-1), (1) t(x)
----
a bigint
9223372036854775807

-- case avg_4
SELECT avg(x) AS a FROM values (0.01), (0.02), (0.02) t(x)
----
a decimal(6,6)
0.016667

-- case avg_5
SELECT avg(x) AS a FROM values (1Y), (2Y) t(x)
----
a double
1.5

-- case sum_7
SELECT sum(x) AS a FROM values (interval 1 hour), (interval 1 day) t(x)
----
a interval day to hour
25h0m0s

-- case try_sum_2
SELECT try_sum(x) AS a FROM values (interval 2147483647 months), (interval 1 month) t(x)
----
a interval month
NULL

-- case max_3
SELECT max(x) AS a FROM values (interval 1 hour), (interval 1 day) t(x)
----
a interval day to hour
24h0m0s

-- case max_4
SELECT max(x) AS a FROM values ('a'), ('é'), ('') t(x)
----
a string
"é"

-- case min_4
SELECT min(x) AS a FROM values (1.5F), (float('nan')) t(x)
----
a float
1.5

-- case last_2
SELECT last(x) AS a FROM values (1), (null) t(x)
----
a int
NULL

-- case first_value
SELECT first_value(x) respect nulls AS a FROM values (null), (1) t(x)
----
a int
NULL

-- case count_3
SELECT count(distinct x, y) AS a FROM values (1, 1), (1, 1), (1, null) t(x, y)
----
a bigint
1

-- case stddev_2
SELECT stddev(x) AS a FROM values (double('inf')), (1) t(x)
----
a double
NaN

-- case median_4
SELECT median(x) AS a FROM values (1.10), (2.25) t(x)
----
a double
1.675

-- case median_5
SELECT median(x) AS a FROM values ('1'), ('2') t(x)
----
a double
1.5

-- case percentile_5
SELECT percentile(x, 0.5, f) AS a FROM values (1, 0), (2, null), (3, 2), (9, 1) t(x, f)
----
a double
3

-- case percentile_cont
SELECT percentile_cont(array(0.25, 0.5)) within group (order by id) AS a FROM range(5)
----
a array<double>
[1, 2]

-- case percentile_disc_4
SELECT percentile_disc(0.3) within group (order by id) AS a FROM range(10)
----
a double
2

-- case percentile_disc_5
SELECT percentile_disc(0.7) within group (order by id) AS a FROM range(10)
----
a double
6

-- case percentile_disc_6
SELECT percentile_disc(0.1) within group (order by id) AS a FROM range(30)
----
a double
2

-- case percentile_approx_4
SELECT percentile_approx(id, array(0.1, 0.3, 0.7, 0.9)) AS a FROM range(30)
----
a array<bigint>
[2, 8, 20, 26]

-- case percentile_approx_5
SELECT percentile_approx(id, array(0.07, 0.5, 0.55, 0.999)) AS a FROM range(1000)
----
a array<bigint>
[69, 499, 549, 998]

-- case percentile_approx_6
SELECT percentile_approx(float(id) / 3, 0.5) AS a FROM range(5)
----
a double
0.6666666667

-- case percentile_approx_7
SELECT percentile_approx(timestamp_seconds(id), 0.5) AS a FROM range(5)
----
a timestamp
1970-01-01 00:00:02

-- case mode_5
SELECT mode(x) AS a FROM values (1.5), (1.5), (2.0) t(x)
----
a decimal(2,1)
1.5

-- case listagg_4
SELECT listagg(distinct x, '-') within group (order by x desc) AS a FROM values ('a'), ('b'), ('a') t(x)
----
a string
"b-a"

-- case sort_array
SELECT sort_array(collect_set(x)) AS a FROM values (double('nan')), (1D), (1D) t(x)
----
a array<double>
[1, NaN]

-- case approx_count_distinct_6
SELECT approx_count_distinct(id) AS a FROM range(400)
----
a bigint
397

-- case approx_count_distinct_7
SELECT approx_count_distinct(id % 7) AS a FROM range(1000)
----
a bigint
7

-- case regr_intercept
SELECT regr_intercept(id * 2 + 1, id) AS a FROM range(4)
----
a double
1

-- case bit_xor
SELECT bit_xor(id) AS a FROM range(0)
----
a bigint
NULL
