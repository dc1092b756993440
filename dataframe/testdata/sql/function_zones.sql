-- Edge cases of functions: zones. Each answer agrees with Spark 4.1.2.
SET time_zone = Europe/Berlin;

-- case cast
SELECT cast('2024-03-31 02:30:00' as timestamp) AS a,
  unix_seconds(cast('2024-10-27 02:30:00' as timestamp)) AS b,
  unix_seconds(timestamp'2024-10-27 00:30:00Z' + interval 1 hour) AS c,
  unix_seconds(date_trunc('hour', timestamp'2024-10-27 01:30:00Z')) AS d,
  unix_seconds(date_trunc('day', timestamp'2024-10-27 01:30:00Z')) AS e,
  unix_seconds(date_trunc('week', timestamp'2024-10-27 01:30:00Z')) AS f
----
a timestamp | b bigint | c bigint | d bigint | e bigint | f bigint
2024-03-31 01:30:00 | 1729989000 | 1729992600 | 1729990800 | 1729980000 | 1729461600

-- case timestampadd
SELECT timestampadd(hour, 24, timestamp'2024-03-30 12:00:00') AS a,
  timestampadd(hour, 23, timestamp'2024-03-30 12:00:00') AS b,
  timestampadd(minute, 1500, timestamp'2024-03-30 12:00:00') AS c,
  timestampadd(day, 1, timestamp'2024-03-30 02:30:00') AS d,
  timestamp'2024-03-30 12:00:00' + make_interval(0, 0, 0, 0, 24) AS e,
  timestamp'2024-04-01 12:00:00' - interval 47 hours AS f
----
a timestamp | b timestamp | c timestamp | d timestamp | e timestamp | f timestamp
2024-03-31 11:00:00 | 2024-03-31 10:00:00 | 2024-03-31 12:00:00 | 2024-03-31 01:30:00 | 2024-03-31 11:00:00 | 2024-03-30 11:00:00

-- case timestampdiff
SELECT timestampdiff(second, timestamp'2024-03-31 00:00:00', timestamp'2024-03-31 04:00:00') AS a,
  timestampdiff(hour, timestamp_ntz'2024-03-31 02:30:00', timestamp_ntz'2024-03-31 04:00:00') AS b,
  months_between(timestamp'2024-03-31 12:00:00', timestamp'2024-02-01 00:00:00') AS c,
  date'2024-03-31' + interval 3 hours AS d,
  sequence(timestamp'2024-03-31 00:00:00', timestamp'2024-03-31 05:00:00', interval 2 hours) AS e,
  sequence(timestamp'2024-03-30 02:30:00', timestamp'2024-04-01 03:00:00', interval 24 hours) AS f
----
a bigint | b bigint | c double | d timestamp | e array<timestamp> | f array<timestamp>
14400 | 0 | 1.98252688 | 2024-03-31 02:00:00 | [2024-03-30 23:00:00, 2024-03-31 01:00:00, 2024-03-31 03:00:00] | [2024-03-30 01:30:00, 2024-03-31 01:30:00, 2024-04-01 00:30:00]

-- case sequence
SELECT sequence(date'2024-03-30', date'2024-04-01') AS a,
  cast(timestamp'1850-01-01 00:00:00Z' as string) AS b,
  date_format(timestamp'1850-01-01 00:00:00Z', 'XXXXX xxxx XXX O') AS c,
  date_format(timestamp'2024-07-01 00:00:00', 'z zzzz VV O OOOO ZZZZ x') AS d,
  date_format(timestamp_ntz'2024-03-31 02:30:00', 'HH:mm') AS e,
  date_format(date'2024-03-31', 'yyyy-MM-dd HH XXX') AS f
----
a array<date> | b string | c string | d string | e string | f string
[2024-03-30, 2024-03-31, 2024-04-01] | "1850-01-01 00:53:28" | "+00:53:28 +005328 +00:53 GMT+0:53:28" | "CEST Central European Summer Time Europe/Berlin GMT+2 GMT+02:00 GMT+02:00 +02" | "03:30" | "2024-03-31 00 +01:00"

-- case hour
SELECT hour(timestamp_ntz'2024-03-31 02:30:00') AS a,
  hour('2024-07-01T00:00:00Z') AS b,
  year('2023-12-31T23:30:00Z') AS c,
  year(timestamp'2023-12-31 23:30:00Z') AS d,
  unix_timestamp(timestamp_ntz'2024-01-01 00:00:00') AS e,
  unix_timestamp(date'2024-01-01') AS f
----
a int | b int | c int | d int | e bigint | f bigint
2 | 2 | 2023 | 2024 | 1704067200 | 1704063600

-- case from_unixtime
SELECT from_unixtime(0) AS a,
  to_date('2023-12-31 23 Z', 'yyyy-MM-dd HH X') AS b,
  from_utc_timestamp(timestamp'2024-01-01 00:00:00', 'Asia/Tokyo') AS c,
  convert_timezone('UTC', timestamp_ntz'2024-01-01 00:00:00') AS d,
  convert_timezone('UTC', 'Asia/Tokyo', timestamp'2024-01-01 00:00:00') AS e,
  make_timestamp_ntz(2024, 3, 31, 2, 30, 0) AS f
----
a string | b date | c timestamp | d timestamp_ntz | e timestamp_ntz | f timestamp_ntz
"1970-01-01 01:00:00" | 2024-01-01 | 2024-01-01 08:00:00 | 2023-12-31 23:00:00 | 2024-01-01 09:00:00 | 2024-03-31 02:30:00

-- case unix_seconds
SELECT unix_seconds(make_timestamp(2024, 3, 31, 1, 59, 60)) AS a,
  to_json(array(timestamp'2024-07-01 00:00:00')) AS b,
  to_json(array(timestamp'2024-07-01 00:00:00'), map('timeZone', 'UTC')) AS c,
  from_json('["2024-07-01T00:00:00Z"]', 'array<timestamp>') AS d,
  to_csv(struct(timestamp'2024-07-01 00:00:00')) AS e,
  date'2024-07-01' = timestamp'2024-06-30 22:00:00Z' AS f
----
a bigint | b string | c string | d array<timestamp> | e string | f boolean
1711846800 | "[\"2024-07-01T00:00:00.000+02:00\"]" | "[\"2024-06-30T22:00:00.000Z\"]" | [2024-07-01 00:00:00] | "2024-07-01T00:00:00.000+02:00" | true

-- case operators
SELECT timestamp_ntz'2024-07-01 00:00:00' - timestamp'2024-06-30 22:00:00Z' AS a,
  current_timezone() AS b,
  to_timestamp('2024-07-01 EST', 'yyyy-MM-dd z') AS c,
  to_timestamp('2024-07-01 Pacific Daylight Time', 'yyyy-MM-dd zzzz') AS d
----
a interval day to second | b string | c timestamp | d timestamp
0s | "Europe/Berlin" | 2024-07-01 04:00:00 | 2024-07-01 07:00:00
