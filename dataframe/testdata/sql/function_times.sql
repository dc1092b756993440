-- Edge cases of functions: times. Each answer agrees with Spark 4.1.2.

-- case date_add_fails
SELECT date_add(date'2024-01-01', 1.5) AS a
----
error DATATYPE_MISMATCH

-- case date_add_fails_2
SELECT date_add('x', 1) AS a
----
error CAST_INVALID_INPUT

-- case date_add_fails_3
SELECT date_add(1, 1) AS a
----
error DATATYPE_MISMATCH

-- case date_add
SELECT date_add('2024-01-01', '1') AS a,
  date_add('2024-01-01', 1Y) AS b,
  date_add(null, 1) AS c,
  date_add(date'2024-01-01', null) AS d,
  datediff('2024-01-02 23:00', timestamp'2024-01-01 01:00') AS e,
  add_months('2024-01-31', 1.9) AS f
----
a date | b date | c date | d date | e int | f date
2024-01-02 | 2024-01-02 | NULL | NULL | 1 | 2024-02-29

-- case next_day_fails
SELECT next_day('2024-01-01', ' Mon') AS a
----
error ILLEGAL_DAY_OF_WEEK

-- case add_months
SELECT add_months(date'0001-01-31', -11) AS a,
  months_between('2024-03-31 10:00', '2024-02-29') AS b,
  months_between('2024-03-15 10:00', '2024-02-15') AS c,
  next_day('2024-01-01', 'tu') AS d,
  last_day('2024-02-01 10:00') AS e,
  trunc('2024-05-15', 'week') AS f
----
a date | b double | c double | d date | e date | f date
0000-02-29 | 1 | 1 | 2024-01-02 | 2024-02-29 | 2024-05-13

-- case trunc
SELECT trunc('2024-05-15', 'quarter') AS a,
  trunc('2024-05-15', 'yy') AS b,
  trunc('2024-05-15', 'day') AS c,
  trunc('2024-05-15', 'x') AS d,
  date_trunc('x', '2024-05-15') AS e,
  date_trunc('microsecond', '2024-05-15 01:02:03.456789') AS f
----
a date | b date | c date | d date | e timestamp | f timestamp
2024-04-01 | 2024-01-01 | NULL | NULL | NULL | 2024-05-15 01:02:03.456789

-- case date_trunc
SELECT date_trunc('year', date'2024-05-15') AS a,
  weekofyear('2021-01-03') AS b,
  weekofyear('2024-12-30') AS c,
  weekday('2024-01-07') AS d,
  dayofweek('2024-01-07') AS e,
  year('-0001-12-31') AS f
----
a timestamp | b int | c int | d int | e int | f int
2024-01-01 00:00:00 | 53 | 1 | 6 | 1 | -1

-- case year_fails
SELECT year(1) AS a
----
error DATATYPE_MISMATCH

-- case hour
SELECT hour(date'2024-01-01') AS a,
  hour('2024-01-01 05:00:00+01:00') AS b,
  extract(yearofweek from date'2021-01-03') AS c,
  extract(dow_iso from date'2024-01-07') AS d,
  extract(week from timestamp'2024-01-07') AS e,
  extract(second from date'2024-01-07') AS f
----
a int | b int | c int | d int | e int | f decimal(8,6)
0 | 4 | 2020 | 7 | 1 | 0.000000

-- case extract
SELECT extract(year from '2024-01-07') AS a,
  extract(year from interval '-2-3' year to month) AS b,
  extract(month from interval '-2-3' year to month) AS c,
  extract(month from interval 14 months) AS d,
  extract(day from interval '3 04:05:06.7' day to second) AS e,
  extract(hour from interval '3 04:05:06.7' day to second) AS f
----
a int | b int | c tinyint | d tinyint | e int | f tinyint
2024 | -2 | -3 | 2 | 3 | 4

-- case extract_fails
SELECT extract(day from interval 50 hours) AS a
----
error INVALID_EXTRACT_FIELD

-- case extract_2
SELECT extract(second from interval '-3 04:05:06.7' day to second) AS a,
  extract(hour from interval 50 hours) AS b,
  extract(day from make_interval(0,0,1,1,50)) AS c,
  extract(hour from make_interval(0,0,1,1,50)) AS d,
  date_part(null, date'2024-01-01') AS e,
  date_part('year', null) AS f
----
a decimal(8,6) | b tinyint | c int | d tinyint | e double | f int
-6.700000 | 2 | 10 | 2 | NULL | NULL

-- case timestampadd_fails
SELECT timestampadd(year, 1000000, timestamp'2024-01-31') AS a
----
error DATETIME_OVERFLOW

-- case timestampadd
SELECT timestampadd(month, 1, date'2024-01-31') AS a,
  timestampadd(dayofyear, 1, '2024-01-31') AS b,
  timestampadd(second, 3000000000, timestamp'2024-01-31') AS c,
  dateadd(hour, 1, timestamp'2024-01-31') AS d,
  timestampdiff(month, timestamp'2024-01-31', timestamp'2024-02-29') AS e,
  timestampdiff(month, timestamp'2024-01-15 10:00', timestamp'2024-02-15 09:00') AS f
----
a timestamp | b timestamp | c timestamp | d timestamp | e bigint | f bigint
2024-02-29 00:00:00 | 2024-02-01 00:00:00 | 2119-02-24 05:20:00 | 2024-01-31 01:00:00 | 0 | 0

-- case make_date_fails
SELECT make_date(2023, 2, 29) AS a
----
error DATETIME_FIELD_OUT_OF_BOUNDS

-- case timestampdiff
SELECT timestampdiff(year, timestamp'2024-02-29', timestamp'2020-03-01') AS a,
  timestampdiff(quarter, date'2024-01-01', date'2024-07-01') AS b,
  datediff(week, date'2024-01-01', date'2024-01-20') AS c,
  make_date(0, 1, 1) AS d,
  make_date('2024', 1.9, 1) AS e,
  make_date(10000, 1, 1) AS f
----
a bigint | b bigint | c bigint | d date | e date | f date
-3 | 2 | 2 | 0000-01-01 | 2024-01-01 | 10000-01-01

-- case make_timestamp_fails
SELECT make_timestamp(2024, 1, 1, 23, 59, 60.5) AS a
----
error INVALID_FRACTION_OF_SECOND

-- case make_timestamp_fails_2
SELECT make_timestamp(2024, 1, 1, 24, 0, 0) AS a
----
error DATETIME_FIELD_OUT_OF_BOUNDS

-- case make_timestamp_fails_3
SELECT make_timestamp(2024, 1, 1, 0, 0, -1) AS a
----
error DATETIME_FIELD_OUT_OF_BOUNDS

-- case make_timestamp_fails_4
SELECT make_timestamp(2024, 1, 1, 0, 0, 61) AS a
----
error DATETIME_FIELD_OUT_OF_BOUNDS

-- case make_timestamp_fails_5
SELECT make_timestamp(2024, 1, 1, 0, 0, 0, 'Nowhere') AS a
----
error INVALID_TIMEZONE

-- case try_make_timestamp_fails
SELECT try_make_timestamp(2024, 1, 1, 0, 0, 0, 'Nowhere') AS a
----
error INVALID_TIMEZONE

-- case make_timestamp
SELECT make_timestamp(2024, 1, 1, 23, 59, 60) AS a,
  make_timestamp(2024, 1, 1, 0, 0, 1.2345678D) AS b,
  make_timestamp_ltz(2024, 1, 1, 0, 0, 0, 'CET') AS c,
  try_make_timestamp(2024, 13, 1, 0, 0, 0) AS d,
  try_make_timestamp_ntz(2024, 1, 1, 0, 60, 0) AS e,
  make_dt_interval() AS f
----
a timestamp | b timestamp | c timestamp | d timestamp | e timestamp_ntz | f interval day to second
2024-01-02 00:00:00 | 2024-01-01 00:00:01.234568 | 2023-12-31 23:00:00 | NULL | NULL | 0s

-- case make_dt_interval_fails
SELECT make_dt_interval(2147483647) AS a
----
error INTERVAL_ARITHMETIC_OVERFLOW

-- case make_ym_interval_fails
SELECT make_ym_interval(2147483647) AS a
----
error INTERVAL_ARITHMETIC_OVERFLOW

-- case make_interval_fails
SELECT make_interval(2147483647) AS a
----
error ARITHMETIC_OVERFLOW

-- case unix_seconds_fails
SELECT unix_seconds('2024-01-01') AS a
----
error DATATYPE_MISMATCH

-- case unix_seconds_fails_2
SELECT unix_seconds(date'2024-01-01') AS a
----
error DATATYPE_MISMATCH

-- case unix_micros_fails
SELECT unix_micros(timestamp_ntz'2024-01-01') AS a
----
error DATATYPE_MISMATCH

-- case unix_date_fails
SELECT unix_date('2024-01-01') AS a
----
error DATATYPE_MISMATCH

-- case unix_date_fails_2
SELECT unix_date(timestamp'2024-01-01') AS a
----
error DATATYPE_MISMATCH

-- case make_dt_interval
SELECT make_dt_interval(1, -25, 0, 0.000001) AS a,
  make_ym_interval(-1, 1) AS b,
  make_interval(0, -13, 0, -1, -1, 0, -0.5) AS c,
  make_interval(null) AS d,
  timestamp_seconds(1.5) AS e,
  timestamp_seconds(double('nan')) AS f
----
a interval day to second | b interval year to month | c interval | d interval | e timestamp | f timestamp
-59m59.999999s | INTERVAL '-0-11' YEAR TO MONTH | -1 years -1 months -1 days -1 hours -0.5 seconds | NULL | 1970-01-01 00:00:01.5 | NULL

-- case timestamp_millis_fails
SELECT timestamp_millis(1.5) AS a
----
error DATATYPE_MISMATCH

-- case timestamp_millis_fails_2
SELECT timestamp_millis('1') AS a
----
error DATATYPE_MISMATCH

-- case unix_timestamp_fails
SELECT unix_timestamp(20240101, 'yyyyMMdd') AS a
----
error DATATYPE_MISMATCH

-- case timestamp_micros
SELECT timestamp_micros(-1) AS a,
  from_unixtime('0') AS b,
  from_unixtime(0, null) AS c,
  unix_timestamp(timestamp_ntz'2024-01-01') AS d,
  unix_timestamp(null) AS e,
  unix_timestamp(date'2024-01-01', 'x') AS f
----
a timestamp | b string | c string | d bigint | e bigint | f bigint
1969-12-31 23:59:59.999999 | "1970-01-01 00:00:00" | NULL | 1704067200 | NULL | 1704067200

-- case to_timestamp_fails
SELECT to_timestamp('x') AS a
----
error CAST_INVALID_INPUT

-- case to_date_fails
SELECT to_date('x') AS a
----
error CAST_INVALID_INPUT

-- case to_date_fails_2
SELECT to_date(20240101) AS a
----
error CAST_INVALID_INPUT

-- case to_timestamp_ntz_fails
SELECT to_timestamp_ntz(1) AS a
----
error CAST_INVALID_INPUT

-- case to_timestamp
SELECT to_timestamp(1) AS a,
  to_timestamp(1.5) AS b,
  to_date(null) AS c,
  to_date(timestamp'2024-01-01 10:00', 'yyyy') AS d,
  to_timestamp(date'2024-01-01') AS e,
  to_timestamp_ntz('2024 +01', 'yyyy X') AS f
----
a timestamp | b timestamp | c date | d date | e timestamp | f timestamp_ntz
1970-01-01 00:00:01 | 1970-01-01 00:00:01.5 | NULL | 2024-01-01 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00

-- case try_to_timestamp_fails
SELECT try_to_timestamp('2024', 'YYYY') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case from_utc_timestamp_fails
SELECT from_utc_timestamp('2024-01-01', 'x') AS a
----
error INVALID_TIMEZONE

-- case to_timestamp_2
SELECT to_timestamp(timestamp_ntz'2024-01-01') AS a,
  try_to_timestamp(1) AS b,
  from_utc_timestamp('2024-01-01', '+05:30') AS c,
  from_utc_timestamp('2024-01-01', 'PST') AS d,
  to_utc_timestamp(date'2024-07-01', 'GMT+1') AS e,
  convert_timezone('UTC', 'Asia/Tokyo', '2024-01-01') AS f
----
a timestamp | b timestamp | c timestamp | d timestamp | e timestamp | f timestamp_ntz
2024-01-01 00:00:00 | 1970-01-01 00:00:01 | 2024-01-01 05:30:00 | 2023-12-31 16:00:00 | 2024-06-30 23:00:00 | 2024-01-01 09:00:00

-- case date_format
SELECT date_format('2024-03-05 13:04:05.678', 'G GGGG Q QQ QQQ QQQQ q LLL MMMM E EEEE F D') AS a,
  date_format('2024-03-17', 'F') AS b,
  date_format('2024-03-05', "h 'o''clock' ''") AS c,
  date_format('2024-03-05', 'yyyyy yyy [MM]') AS d,
  date_format('-0044-03-15', 'yyyy y yy') AS e,
  date_format('-0044-03-15', 'y G') AS f
----
a string | b string | c string | d string | e string | f string
"AD Anno Domini 1 01 Q1 1st quarter 1 Mar March Tue Tuesday 5 65" | "3" | "12 o'clock '" | "02024 2024 03" | "-0044 -44 44" | "45 BC"

-- case date_format_fails
SELECT date_format('2024-03-05', 'MMMMM') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case date_format_fails_2
SELECT date_format('2024-03-05', 'ddd') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case date_format_fails_3
SELECT date_format('2024-03-05', 'aa') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case date_format_fails_4
SELECT date_format('2024-03-05', 'T') AS a
----
error INVALID_DATETIME_PATTERN

-- case date_format_fails_5
SELECT date_format('2024-03-05', 'n') AS a
----
error INVALID_DATETIME_PATTERN

-- case date_format_fails_6
SELECT date_format('2024-03-05', 'u') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case date_format_fails_7
SELECT date_format('2024-03-05', 'e') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case date_format_fails_8
SELECT date_format('2024-03-05', "'x") AS a
----
error INVALID_DATETIME_PATTERN

-- case date_format_fails_9
SELECT date_format('2024-03-05', 'V') AS a
----
error INVALID_DATETIME_PATTERN

-- case date_format_fails_10
SELECT date_format('2024-03-05', 'yyyy#') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case date_format_fails_11
SELECT date_format('2024-03-05', 'XXXXXX') AS a
----
error INVALID_DATETIME_PATTERN

-- case date_format_fails_12
SELECT date_format('2024-03-05', 'yyyyyyy') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case date_format_fails_13
SELECT date_format('2024-03-05', 'B') AS a
----
error INVALID_DATETIME_PATTERN

-- case to_timestamp_fails_2
SELECT to_timestamp('05.1234', 'ss.SSS') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case date_format_2
SELECT date_format('+12345-03-15', 'yyyy y') AS a,
  date_format('2024-03-05', 'X XX XXX x xx xxx Z ZZZZ ZZZZZ O z zzzz VV') AS b,
  date_format('2024-03-05', 'yyyy年M月') AS c,
  date_format('2024-03-05', '') AS d,
  to_timestamp('05.1', 'ss.SSS') AS e,
  to_timestamp('12 am', 'hh a') AS f
----
a string | b string | c string | d string | e timestamp | f timestamp
"+12345 12345" | "Z Z Z +00 +0000 +00:00 +0000 GMT Z GMT UTC Coordinated Universal Time UTC" | "2024年3月" | "" | 1970-01-01 00:00:05.1 | 1970-01-01 00:00:00

-- case to_timestamp_fails_3
SELECT to_timestamp('13 PM', 'hh a') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_timestamp_fails_4
SELECT to_timestamp('13 AM', 'HH a') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_timestamp_fails_5
SELECT to_timestamp('24', 'HH') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_timestamp_fails_6
SELECT to_timestamp('Tue 2024', 'E yyyy') AS a
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case to_timestamp_fails_7
SELECT to_timestamp('1 2024', 'Q yyyy') AS a
----
error INVALID_DATETIME_PATTERN

-- case to_date_fails_3
SELECT to_date('2023-366', 'yyyy-D') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_date_fails_4
SELECT to_date('02-29', 'MM-dd') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_date_fails_5
SELECT to_date('March 2024', 'MMM yyyy') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_date_fails_6
SELECT to_date('Mar 2024', 'MMMM yyyy') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_date_fails_7
SELECT to_date('12345', 'yyyy') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_timestamp_3
SELECT to_timestamp('12', 'hh') AS a,
  to_timestamp('PM', 'a') AS b,
  to_timestamp('24', 'kk') AS c,
  to_date('240305', 'yyMMdd') AS d,
  to_date('24', 'y') AS e,
  to_date('+12345', 'yyyy') AS f
----
a timestamp | b timestamp | c timestamp | d date | e date | f date
1970-01-01 00:00:00 | 1970-01-01 12:00:00 | 1970-01-01 00:00:00 | 2024-03-05 | 0024-01-01 | 12345-01-01

-- case to_timestamp_fails_8
SELECT to_timestamp('2024 +05', 'yyyy XXX') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_timestamp_fails_9
SELECT to_timestamp('2024 +05:30', 'yyyy Z') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_timestamp_fails_10
SELECT to_timestamp('2024 +05:30', 'yyyy X') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_timestamp_fails_11
SELECT to_timestamp('2024 Z', 'yyyy Z') AS a
----
error CANNOT_PARSE_TIMESTAMP

-- case to_date
SELECT to_date('44 BC', 'y G') AS a,
  to_date('2024t', "yyyy'T'") AS b,
  to_timestamp('2024 +0530', 'yyyy XX') AS c,
  to_timestamp('2024 PST', 'yyyy z') AS d,
  to_timestamp('2024-07 PST', 'yyyy-MM z') AS e,
  to_timestamp('2024-07 CEST', 'yyyy-MM z') AS f
----
a date | b date | c timestamp | d timestamp | e timestamp | f timestamp
-0043-01-01 | 2024-01-01 | 2023-12-31 18:30:00 | 2024-01-01 08:00:00 | 2024-07-01 07:00:00 | 2024-06-30 22:00:00

-- case to_timestamp_4
SELECT to_timestamp('2024 Asia/Tokyo', 'yyyy VV') AS a,
  to_timestamp('2024 GMT+8', 'yyyy O') AS b,
  to_date('2024-01-01 01 +05', 'yyyy-MM-dd HH X') AS c,
  to_date('', '') AS d
----
a timestamp | b timestamp | c date | d date
2023-12-31 15:00:00 | 2023-12-31 16:00:00 | 2023-12-31 | 1970-01-01
