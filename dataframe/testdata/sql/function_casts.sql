-- Edge cases of functions: casts. Each answer agrees with Spark 4.1.2.

-- case cast_fails
SELECT cast('0x10' as double) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_2
SELECT cast('1e' as double) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_3
SELECT cast('.' as double) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_4
SELECT cast('-nan' as double) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_5
SELECT cast('Infinityf' as double) AS a
----
error CAST_INVALID_INPUT

-- case cast
SELECT cast('1.5d' as double) AS a,
  cast('0x1p3' as double) AS b,
  cast('-.5' as double) AS c,
  cast('+inf' as float) AS d,
  cast(4.9e-324 as string) AS e,
  cast(float(1e-45) as string) AS f
----
a double | b double | c double | d float | e string | f string
1.5 | 8 | -0.5 | +Inf | "4.9E-324" | "1.4E-45"

-- case cast_fails_6
SELECT cast('1e40' as decimal(10,0)) AS a
----
error NUMERIC_OUT_OF_SUPPORTED_RANGE

-- case cast_fails_7
SELECT cast('12345' as decimal(3,0)) AS a
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case cast_fails_8
SELECT cast('x' as decimal) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_9
SELECT cast(1e20 as decimal) AS a
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case cast_fails_10
SELECT cast(99.5 as decimal(2,0)) AS a
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case cast_fails_11
SELECT cast(128.0 as tinyint) AS a
----
error CAST_OVERFLOW

-- case cast_fails_12
SELECT cast(true as decimal(1,1)) AS a
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case cast_2
SELECT cast(float(16777216) as string) AS a,
  cast('1e-50' as decimal(5,2)) AS b,
  cast('0.000000000000000000000000000000000000015' as decimal(38,38)) AS c,
  cast(double('nan') as decimal) AS d,
  cast(127.9 as tinyint) AS e,
  cast(9223372036854775807D as bigint) AS f
----
a string | b decimal(5,2) | c decimal(38,38) | d decimal(10,0) | e tinyint | f bigint
"1.6777216E7" | 0.00 | 0.00000000000000000000000000000000000002 | NULL | 127 | 9223372036854775807

-- case cast_fails_13
SELECT cast(100 as decimal(2,0)) AS a
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case cast_fails_14
SELECT cast(9223372036854775807 as decimal(19,1)) AS a
----
error NUMERIC_VALUE_OUT_OF_RANGE

-- case cast_fails_15
SELECT cast(1 as binary) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_16
SELECT cast(X'31' as int) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_17
SELECT cast(date'2024-01-01' as int) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_18
SELECT cast(1 as date) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_19
SELECT cast(true as timestamp) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_20
SELECT cast(timestamp'2024-01-01' as boolean) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_21
SELECT cast(timestamp'2024-01-01' as tinyint) AS a
----
error CAST_OVERFLOW

-- case cast_fails_22
SELECT cast(timestamp_ntz'2024-01-01' as bigint) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_23
SELECT cast(double('nan') as timestamp) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_24
SELECT cast(1e30 as timestamp) AS a
----
error CAST_OVERFLOW

-- case cast_fails_25
SELECT cast(array(1) as int) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_26
SELECT cast('a' as array<int>) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_27
SELECT cast(array('1','x') as array<int>) AS a
----
error CAST_INVALID_INPUT

-- case cast_3
SELECT cast(float(0.1) as decimal(20,18)) AS a,
  cast(9007199254740993 as float) AS b,
  cast(0.1234567890123456789012345 as double) AS c,
  cast(1.5D as timestamp) AS d,
  cast(timestamp'2024-01-01 00:00:00.5' as float) AS e,
  try_cast(array('1','x') as array<int>) AS f
----
a decimal(20,18) | b float | c double | d timestamp | e float | f array<int>
0.100000001490116120 | 9.007199255e+15 | 0.123456789 | 1970-01-01 00:00:01.5 | 1704067200 | [1, NULL]

-- case try_cast_fails
SELECT try_cast(map('x',1) as map<int,int>) AS a
----
error DATATYPE_MISMATCH

-- case try_cast
SELECT try_cast(named_struct('a','x') as struct<b:int>) AS a,
  try_cast(map('1','x') as map<string,int>) AS b,
  cast(map(1,array(null,X'41')) as string) AS c,
  cast(struct() as string) AS d,
  cast(map(1.1,1,1.2,2) as map<int,int>) AS e,
  cast('+12345-01-02' as date) AS f
----
a struct<b:int> | b map<string,int> | c string | d string | e map<int,int> | f date
(NULL) | {1: NULL} | "{1 -> [null, A]}" | "{}" | {1: 2} | 12345-01-02

-- case cast_fails_28
SELECT cast('2024-01 x' as date) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_29
SELECT cast('2024-01-02T' as timestamp) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_30
SELECT cast('2024-01-02 03:04Z' as timestamp) AS a
----
error CAST_INVALID_INPUT

-- case cast_4
SELECT cast('-0044-03-15' as date) AS a,
  cast('2024-01-02T' as date) AS b,
  cast('2024-01-02 03:04:05.' as timestamp) AS c,
  cast('2024-01-02 03:04:05 PST' as timestamp) AS d,
  cast('2024-01-02 03:04:05 Europe/Oslo' as timestamp) AS e,
  cast('2024-01-02 03:04:05+1' as timestamp) AS f
----
a date | b date | c timestamp | d timestamp | e timestamp | f timestamp
-0044-03-15 | 2024-01-02 | 2024-01-02 03:04:05 | 2024-01-02 11:04:05 | 2024-01-02 02:04:05 | 2024-01-02 02:04:05

-- case cast_fails_31
SELECT cast('2024-01-02 03:04:05+19:00' as timestamp) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_32
SELECT cast('2024-01-02  03:04:05' as timestamp) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_33
SELECT cast('2024-01-02t03:04:05' as timestamp) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_34
SELECT cast('12:30' as timestamp_ntz) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_35
SELECT cast('2024-01-02 23:59:60' as timestamp) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_36
SELECT cast('294247-01-11' as timestamp) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_37
SELECT cast('maybe' as boolean) AS a
----
error CAST_INVALID_INPUT

-- case cast_5
SELECT cast('2024-01-02 03:04:05GMT+1:30' as timestamp) AS a,
  cast('2024' as timestamp) AS b,
  hour(cast('12:30' as timestamp)) AS c,
  cast('1-2' as interval year to month) AS d,
  cast('-1 02:03:04.5' as interval day to second) AS e,
  cast("INTERVAL '5' DAY" as interval day) AS f
----
a timestamp | b timestamp | c int | d interval year to month | e interval day to second | f interval day
2024-01-02 01:34:05 | 2024-01-01 00:00:00 | 12 | INTERVAL '1-2' YEAR TO MONTH | -26h3m4.5s | 120h0m0s

-- case cast_fails_38
SELECT cast('1-13' as interval year to month) AS a
----
error INVALID_INTERVAL_FORMAT

-- case cast_fails_39
SELECT cast('1 day' as interval day) AS a
----
error INVALID_INTERVAL_FORMAT

-- case cast_6
SELECT cast("interval -'1:30' hour to minute" as interval hour to minute) AS a,
  cast('1 day 2 hours' as interval) AS b,
  cast('junk' as interval) AS c,
  cast(interval '1-6' year to month as interval year) AS d,
  cast(interval '1 02:03:04.5' day to second as interval minute) AS e,
  cast(interval '90.5' second as int) AS f
----
a interval hour to minute | b interval | c interval | d interval year | e interval minute | f int
-1h30m0s | 1 days 2 hours | NULL | INTERVAL '1' YEAR | 26h3m0s | 90

-- case cast_fails_40
SELECT cast(1.5D as interval day) AS a
----
error DATATYPE_MISMATCH

-- case cast_fails_41
SELECT cast(interval 300 days as tinyint) AS a
----
error CAST_OVERFLOW

-- case cast_7
SELECT cast(interval '90.5' second as decimal(5,2)) AS a,
  cast(interval '1-2' year to month as int) AS b,
  cast(5 as interval hour) AS c,
  cast(1.5 as interval second) AS d,
  cast(1.5 as interval year) AS e,
  cast(interval '5' second as string) AS f
----
a decimal(5,2) | b int | c interval hour | d interval second | e interval year | f string
90.50 | 14 | 5h0m0s | 1.5s | INTERVAL '1' YEAR | "INTERVAL '05' SECOND"

-- case cast_fails_42
SELECT cast(2147483647 as interval year) AS a
----
error CAST_OVERFLOW

-- case cast_fails_43
SELECT cast(interval 1 day as interval year) AS a
----
error DATATYPE_MISMATCH

-- case cast_8
SELECT cast(interval '-5:03' minute to second as string) AS a,
  cast(interval 3 hours as string) AS b,
  int('7') AS c,
  boolean(2) AS d,
  date('2024-01-02') AS e,
  binary('a') AS f
----
a string | b string | c int | d boolean | e date | f binary
"INTERVAL '-05:03' MINUTE TO SECOND" | "INTERVAL '03' HOUR" | 7 | true | 2024-01-02 | X'61'

-- case int_fails
SELECT int(1,2) AS a
----
error WRONG_NUM_ARGS

-- case decimal
SELECT decimal(1.5) AS a,
  timestamp(1) AS b,
  cast(1.5 as interval day) AS c,
  cast(cast(1.5 as interval day) as interval hour) AS d,
  cast(-0.0 as string) AS e,
  cast(1e7 as string) AS f
----
a decimal(10,0) | b timestamp | c interval day | d interval hour | e string | f string
2 | 1970-01-01 00:00:01 | 36h0m0s | 36h0m0s | "0.0" | "1.0E7"

-- case cast_fails_44
SELECT cast('1_0' as double) AS a
----
error CAST_INVALID_INPUT

-- case cast_9
SELECT cast(1e-3 as string) AS a,
  cast(100F as string) AS b,
  cast(1.0e10F as string) AS c,
  cast(0.00000001 as string) AS d,
  cast(123456789.123456789 as float) AS e,
  cast(' 1e2 ' as decimal) AS f
----
a string | b string | c string | d string | e float | f decimal(10,0)
"0.001" | "100.0" | "1.0E10" | "0.00000001" | 123456792 | 100

-- case cast_fails_45
SELECT cast('1e' as decimal) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_46
SELECT cast('-' as decimal) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_47
SELECT cast('1.5' as bigint) AS a
----
error CAST_INVALID_INPUT

-- case cast_fails_48
SELECT cast(2147483648.0 as int) AS a
----
error CAST_OVERFLOW

-- case cast_10
SELECT cast('+.5e+1' as decimal) AS a,
  cast(-0.5 as int) AS b,
  cast(-0.005 as decimal(3,2)) AS c,
  cast(1e-10 as decimal(38,38)) AS d,
  cast(1.23456789012345678e20 as decimal(38,2)) AS e,
  cast(double('nan') as boolean) AS f
----
a decimal(10,0) | b int | c decimal(3,2) | d decimal(38,38) | e decimal(38,2) | f boolean
5 | 0 | -0.01 | 0.00000000010000000000000000000000000000 | 123456789012345680000.00 | true

-- case cast_fails_49
SELECT cast(named_struct('a', 1) as struct<a:int,b:int>) AS a
----
error DATATYPE_MISMATCH

-- case cast_11
SELECT cast(X'ff' as string) = cast(X'ff' as string) AS a,
  cast(array(array(1.5), null) as array<array<int>>) AS b,
  cast(null as struct<a:int>) AS c,
  cast(timestamp'0001-01-01 00:00:00' as string) AS d,
  cast(date'2024-01-01' as timestamp_ntz) AS e,
  cast(cast('1 02:03:04' as interval day to second) as bigint) AS f
----
a boolean | b array<array<int>> | c struct<a:int> | d string | e timestamp_ntz | f bigint
true | [[1], NULL] | NULL | "0001-01-01 00:00:00" | 2024-01-01 00:00:00 | 93784

-- case cast_12
SELECT cast('1 2:3' as interval day to minute) AS a,
  cast('25:00' as interval hour to minute) AS b,
  cast('1.1234567' as interval second) AS c
----
a interval day to minute | b interval hour to minute | c interval second
26h3m0s | 25h0m0s | 1.123456s
