CREATE TEMP VIEW dates AS SELECT * FROM VALUES
  (1, DATE'2024-01-31'),
  (2, DATE'2024-02-29'),
  (3, DATE'2023-02-28'),
  (4, DATE'2023-12-31'),
  (5, DATE'2024-07-15'),
  (6, DATE'1969-12-31'),
  (7, DATE'1900-03-01'),
  (8, NULL)
  AS t(id, d);

CREATE TEMP VIEW new_years AS SELECT * FROM VALUES
  (1, DATE'2020-12-31'),
  (2, DATE'2021-01-03'),
  (3, DATE'2021-01-04'),
  (4, DATE'2023-01-01'),
  (5, DATE'2024-12-29'),
  (6, DATE'2024-12-30'),
  (7, DATE'2026-01-01'),
  (8, DATE'1965-01-01'),
  (9, NULL)
  AS t(id, d);

CREATE TEMP VIEW stamps AS SELECT * FROM VALUES
  (1, TIMESTAMP'2024-02-29 13:45:56.789123Z'),
  (2, TIMESTAMP'2023-12-31 23:59:59.999999Z'),
  (3, TIMESTAMP'2024-09-01 00:00:00Z'),
  (4, TIMESTAMP'2024-05-05 12:05:09.05Z'),
  (5, TIMESTAMP'1969-12-31 23:59:58.5Z'),
  (6, TIMESTAMP'1955-11-05 06:07:08Z'),
  (7, NULL)
  AS t(id, ts);

CREATE TEMP VIEW walls AS SELECT * FROM VALUES
  (1, TIMESTAMP_NTZ'2024-01-31 08:30:00'),
  (2, TIMESTAMP_NTZ'2024-03-10 02:30:00'),
  (3, TIMESTAMP_NTZ'2024-11-03 01:30:00.25'),
  (4, TIMESTAMP_NTZ'1969-07-20 20:17:40'),
  (5, NULL)
  AS t(id, w);

CREATE TEMP VIEW date_pairs AS SELECT * FROM VALUES
  (1, DATE'2024-01-31', DATE'2024-02-29'),
  (2, DATE'2023-02-28', DATE'2024-02-28'),
  (3, DATE'2024-03-15', DATE'2024-01-20'),
  (4, DATE'2024-01-30', DATE'2024-02-29'),
  (5, DATE'2024-06-01', DATE'2024-06-01'),
  (6, DATE'1968-05-10', DATE'1971-05-09'),
  (7, DATE'2024-01-31', NULL)
  AS t(id, a, b);

CREATE TEMP VIEW stamp_pairs AS SELECT * FROM VALUES
  (1, TIMESTAMP'2024-01-01 23:59:00Z', TIMESTAMP'2024-01-02 00:01:00Z'),
  (2, TIMESTAMP'2024-01-15 12:00:00Z', TIMESTAMP'2024-02-15 11:59:59Z'),
  (3, TIMESTAMP'2024-03-02 06:00:00.75Z', TIMESTAMP'2024-02-28 18:30:00Z'),
  (4, TIMESTAMP'2020-02-29 00:00:00Z', TIMESTAMP'2024-02-29 00:00:00Z'),
  (5, TIMESTAMP'1969-12-31 23:59:59.5Z', TIMESTAMP'1970-01-01 00:00:00.25Z'),
  (6, TIMESTAMP'2024-01-01 23:59:00Z', NULL)
  AS t(id, a, b);

CREATE TEMP VIEW clock_changes AS SELECT * FROM VALUES
  (1, TIMESTAMP'2024-03-09 07:30:00Z'),
  (2, TIMESTAMP'2024-03-10 06:59:59Z'),
  (3, TIMESTAMP'2024-03-10 07:00:00Z'),
  (4, TIMESTAMP'2024-11-02 16:00:00Z'),
  (5, TIMESTAMP'2024-11-03 05:30:00Z'),
  (6, TIMESTAMP'2024-11-03 06:30:00Z'),
  (7, TIMESTAMP'2024-07-01 03:00:00Z'),
  (8, NULL)
  AS t(id, ts);

CREATE TEMP VIEW clicks AS SELECT * FROM VALUES
  (1, TIMESTAMP'2024-04-01 09:00:00Z', 1),
  (2, TIMESTAMP'2024-04-01 09:14:59.999999Z', 2),
  (3, TIMESTAMP'2024-04-01 09:15:00Z', 4),
  (4, TIMESTAMP'2024-04-01 23:50:00Z', NULL),
  (5, TIMESTAMP'2024-04-04 02:00:00Z', 16),
  (6, NULL, 32)
  AS t(id, ts, n);

-- case date_add_and_sub
SELECT id, date_add(d, 1) AS next, date_sub(d, 1) AS previous, date_add(d, -365) AS back,
  dateadd(d, id) AS by_column
FROM dates
----
id int | next date | previous date | back date | by_column date
1 | 2024-02-01 | 2024-01-30 | 2023-01-31 | 2024-02-01
2 | 2024-03-01 | 2024-02-28 | 2023-03-01 | 2024-03-02
3 | 2023-03-01 | 2023-02-27 | 2022-02-28 | 2023-03-03
4 | 2024-01-01 | 2023-12-30 | 2022-12-31 | 2024-01-04
5 | 2024-07-16 | 2024-07-14 | 2023-07-16 | 2024-07-20
6 | 1970-01-01 | 1969-12-30 | 1968-12-31 | 1970-01-06
7 | 1900-03-02 | 1900-02-28 | 1899-03-01 | 1900-03-08
8 | NULL | NULL | NULL | NULL

-- case date_plus_integer
SELECT id, d + 30 AS later, d - id AS earlier, 7 + d AS commuted, d + CAST(NULL AS INT) AS unknown FROM dates
----
id int | later date | earlier date | commuted date | unknown date
1 | 2024-03-01 | 2024-01-30 | 2024-02-07 | NULL
2 | 2024-03-30 | 2024-02-27 | 2024-03-07 | NULL
3 | 2023-03-30 | 2023-02-25 | 2023-03-07 | NULL
4 | 2024-01-30 | 2023-12-27 | 2024-01-07 | NULL
5 | 2024-08-14 | 2024-07-10 | 2024-07-22 | NULL
6 | 1970-01-30 | 1969-12-25 | 1970-01-07 | NULL
7 | 1900-03-31 | 1900-02-22 | 1900-03-08 | NULL
8 | NULL | NULL | NULL | NULL

-- case date_add_drops_the_time
SELECT id, date_add(ts, 1) AS of_timestamp, date_sub(CAST(ts AS STRING), 1) AS of_text,
  add_months(ts, 1) AS next_month, last_day(ts) AS month_end
FROM stamps
----
id int | of_timestamp date | of_text date | next_month date | month_end date
1 | 2024-03-01 | 2024-02-28 | 2024-03-29 | 2024-02-29
2 | 2024-01-01 | 2023-12-30 | 2024-01-31 | 2023-12-31
3 | 2024-09-02 | 2024-08-31 | 2024-10-01 | 2024-09-30
4 | 2024-05-06 | 2024-05-04 | 2024-06-05 | 2024-05-31
5 | 1970-01-01 | 1969-12-30 | 1970-01-31 | 1969-12-31
6 | 1955-11-06 | 1955-11-04 | 1955-12-05 | 1955-11-30
7 | NULL | NULL | NULL | NULL

-- case date_add_bigint_days_fails
SELECT id, date_add(d, CAST(id AS BIGINT)) AS later FROM dates
----
error DATATYPE_MISMATCH

-- case add_months_clamps_to_month_end
SELECT id, add_months(d, 1) AS next, add_months(d, -1) AS previous, add_months(d, 12) AS next_year,
  add_months(add_months(d, 1), 1) AS twice, add_months(d, -25) AS far_back
FROM dates
----
id int | next date | previous date | next_year date | twice date | far_back date
1 | 2024-02-29 | 2023-12-31 | 2025-01-31 | 2024-03-29 | 2021-12-31
2 | 2024-03-29 | 2024-01-29 | 2025-02-28 | 2024-04-29 | 2022-01-29
3 | 2023-03-28 | 2023-01-28 | 2024-02-28 | 2023-04-28 | 2021-01-28
4 | 2024-01-31 | 2023-11-30 | 2024-12-31 | 2024-02-29 | 2021-11-30
5 | 2024-08-15 | 2024-06-15 | 2025-07-15 | 2024-09-15 | 2022-06-15
6 | 1970-01-31 | 1969-11-30 | 1970-12-31 | 1970-02-28 | 1967-11-30
7 | 1900-04-01 | 1900-02-01 | 1901-03-01 | 1900-05-01 | 1898-02-01
8 | NULL | NULL | NULL | NULL | NULL

-- case date_plus_month_intervals
SELECT id, d + INTERVAL 1 MONTH AS next, d - INTERVAL 1 YEAR AS last_year, d + INTERVAL '1-1' YEAR TO MONTH AS both_
FROM dates
----
id int | next date | last_year date | both_ date
1 | 2024-02-29 | 2023-01-31 | 2025-02-28
2 | 2024-03-29 | 2023-02-28 | 2025-03-29
3 | 2023-03-28 | 2022-02-28 | 2024-03-28
4 | 2024-01-31 | 2022-12-31 | 2025-01-31
5 | 2024-08-15 | 2023-07-15 | 2025-08-15
6 | 1970-01-31 | 1968-12-31 | 1971-01-31
7 | 1900-04-01 | 1899-03-01 | 1901-04-01
8 | NULL | NULL | NULL

-- case date_plus_day_time_intervals
SELECT id, d + INTERVAL 1 DAY AS next, d - INTERVAL 2 WEEKS AS fortnight, d + INTERVAL 36 HOURS AS hours,
  d - INTERVAL 1 SECOND AS just_before
FROM dates
----
id int | next date | fortnight date | hours timestamp | just_before timestamp
1 | 2024-02-01 | 2024-01-17 | 2024-02-01 12:00:00 | 2024-01-30 23:59:59
2 | 2024-03-01 | 2024-02-15 | 2024-03-01 12:00:00 | 2024-02-28 23:59:59
3 | 2023-03-01 | 2023-02-14 | 2023-03-01 12:00:00 | 2023-02-27 23:59:59
4 | 2024-01-01 | 2023-12-17 | 2024-01-01 12:00:00 | 2023-12-30 23:59:59
5 | 2024-07-16 | 2024-07-01 | 2024-07-16 12:00:00 | 2024-07-14 23:59:59
6 | 1970-01-01 | 1969-12-17 | 1970-01-01 12:00:00 | 1969-12-30 23:59:59
7 | 1900-03-02 | 1900-02-15 | 1900-03-02 12:00:00 | 1900-02-28 23:59:59
8 | NULL | NULL | NULL | NULL

-- case interval_written_as_text
SELECT id, ts + INTERVAL '3 days' AS days, ts - INTERVAL '2 hours 30 minutes' AS mixed,
  ts + INTERVAL '-1' DAY AS negative, ts + INTERVAL 1 DAY 6 HOURS AS two_units
FROM stamps
----
id int | days timestamp | mixed timestamp | negative timestamp | two_units timestamp
1 | 2024-03-03 13:45:56.789123 | 2024-02-29 11:15:56.789123 | 2024-02-28 13:45:56.789123 | 2024-03-01 19:45:56.789123
2 | 2024-01-03 23:59:59.999999 | 2023-12-31 21:29:59.999999 | 2023-12-30 23:59:59.999999 | 2024-01-02 05:59:59.999999
3 | 2024-09-04 00:00:00 | 2024-08-31 21:30:00 | 2024-08-31 00:00:00 | 2024-09-02 06:00:00
4 | 2024-05-08 12:05:09.05 | 2024-05-05 09:35:09.05 | 2024-05-04 12:05:09.05 | 2024-05-06 18:05:09.05
5 | 1970-01-03 23:59:58.5 | 1969-12-31 21:29:58.5 | 1969-12-30 23:59:58.5 | 1970-01-02 05:59:58.5
6 | 1955-11-08 06:07:08 | 1955-11-05 03:37:08 | 1955-11-04 06:07:08 | 1955-11-06 12:07:08
7 | NULL | NULL | NULL | NULL

-- case interval_times_a_column
SELECT id, d + id * INTERVAL 1 MONTH AS months, d + INTERVAL 1 DAY * id AS days, CAST(d AS TIMESTAMP) + INTERVAL 1 HOUR / id AS fraction
FROM dates
----
id int | months date | days timestamp | fraction timestamp
1 | 2024-02-29 | 2024-02-01 00:00:00 | 2024-01-31 01:00:00
2 | 2024-04-29 | 2024-03-02 00:00:00 | 2024-02-29 00:30:00
3 | 2023-05-28 | 2023-03-03 00:00:00 | 2023-02-28 00:20:00
4 | 2024-04-30 | 2024-01-04 00:00:00 | 2023-12-31 00:15:00
5 | 2024-12-15 | 2024-07-20 00:00:00 | 2024-07-15 00:12:00
6 | 1970-06-30 | 1970-01-06 00:00:00 | 1969-12-31 00:10:00
7 | 1900-10-01 | 1900-03-08 00:00:00 | 1900-03-01 00:08:34.285714
8 | NULL | NULL | NULL

-- case make_interval_adds_months_first
SELECT id, d + make_interval(0, 1, 0, 1) AS month_and_day, CAST(d AS TIMESTAMP) - make_interval(1, 0, 1, 0,
  id, 0, 0.5) AS back
FROM dates
----
id int | month_and_day date | back timestamp
1 | 2024-03-01 | 2023-01-23 22:59:59.5
2 | 2024-03-30 | 2023-02-20 21:59:59.5
3 | 2023-03-29 | 2022-02-20 20:59:59.5
4 | 2024-02-01 | 2022-12-23 19:59:59.5
5 | 2024-08-16 | 2023-07-07 18:59:59.5
6 | 1970-02-01 | 1968-12-23 17:59:59.5
7 | 1900-04-02 | 1899-02-21 16:59:59.5
8 | NULL | NULL

-- case last_day_and_leap_centuries
SELECT id, last_day(d) AS month_end, dayofyear(last_day(add_months(d, 10))) AS day_number,
  last_day(d) = d AS is_last
FROM VALUES (1, DATE'1900-02-10'), (2, DATE'2000-02-10'), (3, DATE'2100-02-10'), (4, DATE'2024-02-29'),
  (5, DATE'2023-04-30'), (6, DATE'1969-12-01'), (7, NULL) AS t(id, d)
----
id int | month_end date | day_number int | is_last boolean
1 | 1900-02-28 | 365 | false
2 | 2000-02-29 | 366 | false
3 | 2100-02-28 | 365 | false
4 | 2024-02-29 | 366 | true
5 | 2023-04-30 | 60 | true
6 | 1969-12-31 | 304 | false
7 | NULL | NULL | NULL

-- case next_day_is_strictly_later
SELECT id, next_day(d, 'Mon') AS monday, next_day(d, 'SUNDAY') AS sunday, next_day(d, 'th') AS thursday FROM dates
----
id int | monday date | sunday date | thursday date
1 | 2024-02-05 | 2024-02-04 | 2024-02-01
2 | 2024-03-04 | 2024-03-03 | 2024-03-07
3 | 2023-03-06 | 2023-03-05 | 2023-03-02
4 | 2024-01-01 | 2024-01-07 | 2024-01-04
5 | 2024-07-22 | 2024-07-21 | 2024-07-18
6 | 1970-01-05 | 1970-01-04 | 1970-01-01
7 | 1900-03-05 | 1900-03-04 | 1900-03-08
8 | NULL | NULL | NULL

-- case next_day_unknown_name_fails
SELECT id, next_day(d, 'Funday') AS never FROM dates
----
error ILLEGAL_DAY_OF_WEEK

-- case datediff_argument_order
SELECT id, datediff(b, a) AS days, date_diff(a, b) AS reversed, datediff(b, '2024-01-01') AS since_text FROM date_pairs
----
id int | days int | reversed int | since_text int
1 | 29 | -29 | 59
2 | 365 | -365 | 58
3 | -55 | 55 | 19
4 | 30 | -30 | 59
5 | 0 | 0 | 152
6 | 1094 | -1094 | -19230
7 | NULL | NULL | NULL

-- case datediff_counts_midnights
SELECT id, datediff(b, a) AS midnights, timestampdiff(DAY, a, b) AS full_days FROM stamp_pairs
----
id int | midnights int | full_days bigint
1 | 1 | 0
2 | 31 | 30
3 | -3 | -2
4 | 1461 | 1461
5 | 1 | 0
6 | NULL | NULL

-- case months_between_dates
SELECT id, months_between(b, a) AS months, months_between(b, a, false) AS unrounded FROM date_pairs
----
id int | months double | unrounded double
1 | 1 | 1
2 | 12 | 12
3 | -1.83870968 | -1.838709677
4 | 0.96774194 | 0.9677419355
5 | 0 | 0
6 | 35.96774194 | 35.96774194
7 | NULL | NULL

-- case months_between_timestamps
SELECT id, months_between(b, a) AS months, months_between(a, b, false) AS unrounded FROM stamp_pairs
----
id int | months double | unrounded double
1 | 4.48e-05 | -4.480286738e-05
2 | 1 | -1
3 | -0.14448925 | 0.1444892473
4 | 48 | -48
5 | 3.7e-07 | -3.733572282e-07
6 | NULL | NULL

-- case timestampadd_calendar_units
SELECT id, timestampadd(YEAR, 1, ts) AS y, timestampadd(QUARTER, -1, ts) AS q, timestampadd(MONTH, id, ts) AS m,
  timestampadd(WEEK, 2, ts) AS w, timestampadd(DAY, -1, ts) AS d
FROM stamps
----
id int | y timestamp | q timestamp | m timestamp | w timestamp | d timestamp
1 | 2025-02-28 13:45:56.789123 | 2023-11-29 13:45:56.789123 | 2024-03-29 13:45:56.789123 | 2024-03-14 13:45:56.789123 | 2024-02-28 13:45:56.789123
2 | 2024-12-31 23:59:59.999999 | 2023-09-30 23:59:59.999999 | 2024-02-29 23:59:59.999999 | 2024-01-14 23:59:59.999999 | 2023-12-30 23:59:59.999999
3 | 2025-09-01 00:00:00 | 2024-06-01 00:00:00 | 2024-12-01 00:00:00 | 2024-09-15 00:00:00 | 2024-08-31 00:00:00
4 | 2025-05-05 12:05:09.05 | 2024-02-05 12:05:09.05 | 2024-09-05 12:05:09.05 | 2024-05-19 12:05:09.05 | 2024-05-04 12:05:09.05
5 | 1970-12-31 23:59:58.5 | 1969-09-30 23:59:58.5 | 1970-05-31 23:59:58.5 | 1970-01-14 23:59:58.5 | 1969-12-30 23:59:58.5
6 | 1956-11-05 06:07:08 | 1955-08-05 06:07:08 | 1956-05-05 06:07:08 | 1955-11-19 06:07:08 | 1955-11-04 06:07:08
7 | NULL | NULL | NULL | NULL | NULL

-- case timestampadd_clock_units
SELECT id, timestampadd(HOUR, 25, ts) AS h, timestampadd(MINUTE, -id, ts) AS m, timestampadd(SECOND, 2, ts) AS s,
  timestampadd(MILLISECOND, 500, ts) AS ms, timestampadd(MICROSECOND, 1, ts) AS us
FROM stamps
----
id int | h timestamp | m timestamp | s timestamp | ms timestamp | us timestamp
1 | 2024-03-01 14:45:56.789123 | 2024-02-29 13:44:56.789123 | 2024-02-29 13:45:58.789123 | 2024-02-29 13:45:57.289123 | 2024-02-29 13:45:56.789124
2 | 2024-01-02 00:59:59.999999 | 2023-12-31 23:57:59.999999 | 2024-01-01 00:00:01.999999 | 2024-01-01 00:00:00.499999 | 2024-01-01 00:00:00
3 | 2024-09-02 01:00:00 | 2024-08-31 23:57:00 | 2024-09-01 00:00:02 | 2024-09-01 00:00:00.5 | 2024-09-01 00:00:00.000001
4 | 2024-05-06 13:05:09.05 | 2024-05-05 12:01:09.05 | 2024-05-05 12:05:11.05 | 2024-05-05 12:05:09.55 | 2024-05-05 12:05:09.050001
5 | 1970-01-02 00:59:58.5 | 1969-12-31 23:54:58.5 | 1970-01-01 00:00:00.5 | 1969-12-31 23:59:59 | 1969-12-31 23:59:58.500001
6 | 1955-11-06 07:07:08 | 1955-11-05 06:01:08 | 1955-11-05 06:07:10 | 1955-11-05 06:07:08.5 | 1955-11-05 06:07:08.000001
7 | NULL | NULL | NULL | NULL | NULL

-- case timestampdiff_truncates_clock_units
SELECT id, timestampdiff(HOUR, a, b) AS h, timestampdiff(MINUTE, a, b) AS m, timestampdiff(SECOND, a, b) AS s,
  timestampdiff(MILLISECOND, a, b) AS ms
FROM stamp_pairs
----
id int | h bigint | m bigint | s bigint | ms bigint
1 | 0 | 2 | 120 | 120000
2 | 743 | 44639 | 2678399 | 2678399000
3 | -59 | -3570 | -214200 | -214200750
4 | 35064 | 2103840 | 126230400 | 126230400000
5 | 0 | 0 | 0 | 750
6 | NULL | NULL | NULL | NULL

-- case date_minus_date_is_an_interval
SELECT id, CAST(b - a AS STRING) AS span, CAST(b - a AS INT) AS days, b - a > INTERVAL 29 DAYS AS long_ FROM date_pairs
----
id int | span string | days int | long_ boolean
1 | "INTERVAL '29' DAY" | 29 | false
2 | "INTERVAL '365' DAY" | 365 | true
3 | "INTERVAL '-55' DAY" | -55 | false
4 | "INTERVAL '30' DAY" | 30 | true
5 | "INTERVAL '0' DAY" | 0 | false
6 | "INTERVAL '1094' DAY" | 1094 | true
7 | NULL | NULL | NULL

-- case timestamp_minus_timestamp_as_text
SELECT id, CAST(b - a AS STRING) AS span, CAST(-(b - a) AS STRING) AS negated, CAST(abs(b - a) AS STRING) AS size
FROM stamp_pairs
----
id int | span string | negated string | size string
1 | "INTERVAL '0 00:02:00' DAY TO SECOND" | "INTERVAL '-0 00:02:00' DAY TO SECOND" | "INTERVAL '0 00:02:00' DAY TO SECOND"
2 | "INTERVAL '30 23:59:59' DAY TO SECOND" | "INTERVAL '-30 23:59:59' DAY TO SECOND" | "INTERVAL '30 23:59:59' DAY TO SECOND"
3 | "INTERVAL '-2 11:30:00.75' DAY TO SECOND" | "INTERVAL '2 11:30:00.75' DAY TO SECOND" | "INTERVAL '2 11:30:00.75' DAY TO SECOND"
4 | "INTERVAL '1461 00:00:00' DAY TO SECOND" | "INTERVAL '-1461 00:00:00' DAY TO SECOND" | "INTERVAL '1461 00:00:00' DAY TO SECOND"
5 | "INTERVAL '0 00:00:00.75' DAY TO SECOND" | "INTERVAL '-0 00:00:00.75' DAY TO SECOND" | "INTERVAL '0 00:00:00.75' DAY TO SECOND"
6 | NULL | NULL | NULL

-- case interval_to_number
SELECT id, CAST(b - a AS BIGINT) AS seconds, CAST(b AS BIGINT) - CAST(a AS BIGINT) AS by_cast,
  unix_timestamp(b) - unix_timestamp(a) AS by_unix
FROM stamp_pairs
----
id int | seconds bigint | by_cast bigint | by_unix bigint
1 | 120 | 120 | 120
2 | 2678399 | 2678399 | 2678399
3 | -214200 | -214200 | -214200
4 | 126230400 | 126230400 | 126230400
5 | 0 | 1 | 0
6 | NULL | NULL | NULL

-- case year_month_intervals_as_text
SELECT id, CAST(make_ym_interval(0, n) AS STRING) AS made, CAST(INTERVAL 1 YEAR * n AS STRING) AS scaled,
  CAST(INTERVAL 2 YEARS + make_ym_interval(0, n) AS STRING) AS total
FROM VALUES (1, 1), (2, 14), (3, -14), (4, 0), (5, NULL) AS t(id, n)
----
id int | made string | scaled string | total string
1 | "INTERVAL '0-1' YEAR TO MONTH" | "INTERVAL '1-0' YEAR TO MONTH" | "INTERVAL '2-1' YEAR TO MONTH"
2 | "INTERVAL '1-2' YEAR TO MONTH" | "INTERVAL '14-0' YEAR TO MONTH" | "INTERVAL '3-2' YEAR TO MONTH"
3 | "INTERVAL '-1-2' YEAR TO MONTH" | "INTERVAL '-14-0' YEAR TO MONTH" | "INTERVAL '0-10' YEAR TO MONTH"
4 | "INTERVAL '0-0' YEAR TO MONTH" | "INTERVAL '0-0' YEAR TO MONTH" | "INTERVAL '2-0' YEAR TO MONTH"
5 | NULL | NULL | NULL

-- case day_time_intervals_as_text
SELECT id, CAST(make_dt_interval(0, n, 0, 1.5) AS STRING) AS made, CAST(INTERVAL 45 MINUTES * n AS STRING) AS scaled,
  CAST(INTERVAL 90 MINUTES AS STRING) AS literal, CAST(INTERVAL 1 DAY + INTERVAL 2 HOURS AS STRING) AS total
FROM VALUES (1, 1), (2, 100), (3, -30), (4, 0), (5, NULL) AS t(id, n)
----
id int | made string | scaled string | literal string | total string
1 | "INTERVAL '0 01:00:01.5' DAY TO SECOND" | "INTERVAL '0 00:45:00' DAY TO SECOND" | "INTERVAL '90' MINUTE" | "INTERVAL '1 02' DAY TO HOUR"
2 | "INTERVAL '4 04:00:01.5' DAY TO SECOND" | "INTERVAL '3 03:00:00' DAY TO SECOND" | "INTERVAL '90' MINUTE" | "INTERVAL '1 02' DAY TO HOUR"
3 | "INTERVAL '-1 05:59:58.5' DAY TO SECOND" | "INTERVAL '-0 22:30:00' DAY TO SECOND" | "INTERVAL '90' MINUTE" | "INTERVAL '1 02' DAY TO HOUR"
4 | "INTERVAL '0 00:00:01.5' DAY TO SECOND" | "INTERVAL '0 00:00:00' DAY TO SECOND" | "INTERVAL '90' MINUTE" | "INTERVAL '1 02' DAY TO HOUR"
5 | NULL | NULL | "INTERVAL '90' MINUTE" | "INTERVAL '1 02' DAY TO HOUR"

-- case sum_and_average_of_intervals
SELECT CAST(sum(b - a) AS STRING) AS total, CAST(avg(b - a) AS STRING) AS mean, CAST(max(b - a) AS STRING) AS longest
FROM stamp_pairs
----
total string | mean string | longest string
"INTERVAL '1489 12:31:59' DAY TO SECOND" | "INTERVAL '297 21:42:23.8' DAY TO SECOND" | "INTERVAL '1461 00:00:00' DAY TO SECOND"

-- case date_fields
SELECT id, year(d) AS y, quarter(d) AS q, month(d) AS m, day(d) AS dom, dayofmonth(d) AS dom2,
  dayofyear(d) AS doy
FROM dates
----
id int | y int | q int | m int | dom int | dom2 int | doy int
1 | 2024 | 1 | 1 | 31 | 31 | 31
2 | 2024 | 1 | 2 | 29 | 29 | 60
3 | 2023 | 1 | 2 | 28 | 28 | 59
4 | 2023 | 4 | 12 | 31 | 31 | 365
5 | 2024 | 3 | 7 | 15 | 15 | 197
6 | 1969 | 4 | 12 | 31 | 31 | 365
7 | 1900 | 1 | 3 | 1 | 1 | 60
8 | NULL | NULL | NULL | NULL | NULL | NULL

-- case day_and_month_names
SELECT id, dayname(d) AS day, monthname(d) AS month FROM dates
----
id int | day string | month string
1 | "Wed" | "Jan"
2 | "Thu" | "Feb"
3 | "Tue" | "Feb"
4 | "Sun" | "Dec"
5 | "Mon" | "Jul"
6 | "Wed" | "Dec"
7 | "Thu" | "Mar"
8 | NULL | NULL

-- case time_fields
SELECT id, hour(ts) AS h, minute(ts) AS m, second(ts) AS s, year(ts) AS y, day(ts) AS d FROM stamps
----
id int | h int | m int | s int | y int | d int
1 | 13 | 45 | 56 | 2024 | 29
2 | 23 | 59 | 59 | 2023 | 31
3 | 0 | 0 | 0 | 2024 | 1
4 | 12 | 5 | 9 | 2024 | 5
5 | 23 | 59 | 58 | 1969 | 31
6 | 6 | 7 | 8 | 1955 | 5
7 | NULL | NULL | NULL | NULL | NULL

-- case extract_second_is_decimal
SELECT id, extract(SECOND FROM ts) AS s, extract(MINUTE FROM ts) AS m, extract(HOUR
  FROM ts) AS h, date_part('seconds', ts) AS s2
FROM stamps
----
id int | s decimal(8,6) | m int | h int | s2 decimal(8,6)
1 | 56.789123 | 45 | 13 | 56.789123
2 | 59.999999 | 59 | 23 | 59.999999
3 | 0.000000 | 0 | 0 | 0.000000
4 | 9.050000 | 5 | 12 | 9.050000
5 | 58.500000 | 59 | 23 | 58.500000
6 | 8.000000 | 7 | 6 | 8.000000
7 | NULL | NULL | NULL | NULL

-- case date_part_field_names
SELECT id, date_part('YEAR', d) AS y, date_part('qtr', d) AS q, date_part('mon', d) AS m,
  datepart('days', d) AS dom, date_part('doy', d) AS doy, extract(HOUR FROM d) AS h
FROM dates
----
id int | y int | q int | m int | dom int | doy int | h int
1 | 2024 | 1 | 1 | 31 | 31 | 0
2 | 2024 | 1 | 2 | 29 | 60 | 0
3 | 2023 | 1 | 2 | 28 | 59 | 0
4 | 2023 | 4 | 12 | 31 | 365 | 0
5 | 2024 | 3 | 7 | 15 | 197 | 0
6 | 1969 | 4 | 12 | 31 | 365 | 0
7 | 1900 | 1 | 3 | 1 | 60 | 0
8 | NULL | NULL | NULL | NULL | NULL | NULL

-- case extract_epoch_fails
SELECT id, extract(EPOCH FROM ts) AS seconds FROM stamps
----
error INVALID_EXTRACT_FIELD

-- case date_trunc_calendar_units
SELECT id, date_trunc('YEAR', ts) AS y, date_trunc('QUARTER', ts) AS q, date_trunc('month', ts) AS m,
  date_trunc('week', ts) AS w, date_trunc('DD', ts) AS d
FROM stamps
----
id int | y timestamp | q timestamp | m timestamp | w timestamp | d timestamp
1 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00 | 2024-02-01 00:00:00 | 2024-02-26 00:00:00 | 2024-02-29 00:00:00
2 | 2023-01-01 00:00:00 | 2023-10-01 00:00:00 | 2023-12-01 00:00:00 | 2023-12-25 00:00:00 | 2023-12-31 00:00:00
3 | 2024-01-01 00:00:00 | 2024-07-01 00:00:00 | 2024-09-01 00:00:00 | 2024-08-26 00:00:00 | 2024-09-01 00:00:00
4 | 2024-01-01 00:00:00 | 2024-04-01 00:00:00 | 2024-05-01 00:00:00 | 2024-04-29 00:00:00 | 2024-05-05 00:00:00
5 | 1969-01-01 00:00:00 | 1969-10-01 00:00:00 | 1969-12-01 00:00:00 | 1969-12-29 00:00:00 | 1969-12-31 00:00:00
6 | 1955-01-01 00:00:00 | 1955-10-01 00:00:00 | 1955-11-01 00:00:00 | 1955-10-31 00:00:00 | 1955-11-05 00:00:00
7 | NULL | NULL | NULL | NULL | NULL

-- case date_trunc_clock_units
SELECT id, date_trunc('HOUR', ts) AS h, date_trunc('minute', ts) AS m, date_trunc('SECOND', ts) AS s,
  date_trunc('MILLISECOND', ts) AS ms, date_trunc('MM', ts) AS month_not_minute
FROM stamps
----
id int | h timestamp | m timestamp | s timestamp | ms timestamp | month_not_minute timestamp
1 | 2024-02-29 13:00:00 | 2024-02-29 13:45:00 | 2024-02-29 13:45:56 | 2024-02-29 13:45:56.789 | 2024-02-01 00:00:00
2 | 2023-12-31 23:00:00 | 2023-12-31 23:59:00 | 2023-12-31 23:59:59 | 2023-12-31 23:59:59.999 | 2023-12-01 00:00:00
3 | 2024-09-01 00:00:00 | 2024-09-01 00:00:00 | 2024-09-01 00:00:00 | 2024-09-01 00:00:00 | 2024-09-01 00:00:00
4 | 2024-05-05 12:00:00 | 2024-05-05 12:05:00 | 2024-05-05 12:05:09 | 2024-05-05 12:05:09.05 | 2024-05-01 00:00:00
5 | 1969-12-31 23:00:00 | 1969-12-31 23:59:00 | 1969-12-31 23:59:58 | 1969-12-31 23:59:58.5 | 1969-12-01 00:00:00
6 | 1955-11-05 06:00:00 | 1955-11-05 06:07:00 | 1955-11-05 06:07:08 | 1955-11-05 06:07:08 | 1955-11-01 00:00:00
7 | NULL | NULL | NULL | NULL | NULL

-- case make_date_and_timestamp
SELECT id, make_date(y, m, d) AS day, make_timestamp(y, m, d, 23, 59, s) AS moment,
  make_timestamp_ntz(y, m, d, 6, 0, s) AS wall
FROM VALUES (1, 2024, 2, 29, 1.5), (2, 1969, 12, 31, 59.999999), (3, 1, 1, 1, 0.0),
  (4, 2024, NULL, 1, 0.0) AS t(id, y, m, d, s)
----
id int | day date | moment timestamp | wall timestamp_ntz
1 | 2024-02-29 | 2024-02-29 23:59:01.5 | 2024-02-29 06:00:01.5
2 | 1969-12-31 | 1969-12-31 23:59:59.999999 | 1969-12-31 06:00:59.999999
3 | 0001-01-01 | 0001-01-01 23:59:00 | 0001-01-01 06:00:00
4 | NULL | NULL | NULL

-- case epoch_numbers_of_timestamps
SELECT id, unix_seconds(ts) AS s, unix_millis(ts) AS ms, unix_micros(ts) AS us, CAST(ts AS BIGINT) AS by_cast,
  unix_timestamp(ts) AS by_unix_timestamp
FROM stamps
----
id int | s bigint | ms bigint | us bigint | by_cast bigint | by_unix_timestamp bigint
1 | 1709214356 | 1709214356789 | 1709214356789123 | 1709214356 | 1709214356
2 | 1704067199 | 1704067199999 | 1704067199999999 | 1704067199 | 1704067199
3 | 1725148800 | 1725148800000 | 1725148800000000 | 1725148800 | 1725148800
4 | 1714910709 | 1714910709050 | 1714910709050000 | 1714910709 | 1714910709
5 | -2 | -1500 | -1500000 | -2 | -1
6 | -446752372 | -446752372000 | -446752372000000 | -446752372 | -446752372
7 | NULL | NULL | NULL | NULL | NULL

-- case fractional_epoch_seconds
SELECT id, CAST(ms / 1000 AS TIMESTAMP) AS by_cast, timestamp_seconds(ms / 1000) AS by_function,
  from_unixtime(ms / 1000) AS text, CAST(timestamp_millis(ms) AS DOUBLE) AS back
FROM VALUES (1, 1718000123250L), (2, -1500L), (3, NULL) AS t(id, ms)
----
id int | by_cast timestamp | by_function timestamp | text string | back double
1 | 2024-06-10 06:15:23.25 | 2024-06-10 06:15:23.25 | "2024-06-10 06:15:23" | 1718000123
2 | 1969-12-31 23:59:58.5 | 1969-12-31 23:59:58.5 | "1969-12-31 23:59:59" | -1.5
3 | NULL | NULL | NULL | NULL

-- case unix_date_round_trip
SELECT id, unix_date(d) AS days, date_from_unix_date(unix_date(d) + 1) AS next, unix_timestamp(d) AS seconds FROM dates
----
id int | days int | next date | seconds bigint
1 | 19753 | 2024-02-01 | 1706659200
2 | 19782 | 2024-03-01 | 1709164800
3 | 19416 | 2023-03-01 | 1677542400
4 | 19722 | 2024-01-01 | 1703980800
5 | 19919 | 2024-07-16 | 1721001600
6 | -1 | 1970-01-01 | -86400
7 | -25508 | 1900-03-02 | -2203891200
8 | NULL | NULL | NULL

-- case unix_timestamp_of_text
SELECT id, unix_timestamp(s) AS plain, unix_timestamp(u, 'dd.MM.yyyy') AS custom,
  to_unix_timestamp(s, 'yyyy-MM-dd HH:mm:ss') AS explicit
FROM VALUES (1, '2024-02-29 12:34:56', '29.02.2024'), (2, '1969-12-31 23:59:59', '01.01.1950'),
  (3, NULL, NULL) AS t(id, s, u)
----
id int | plain bigint | custom bigint | explicit bigint
1 | 1709210096 | 1709164800 | 1709210096
2 | -1 | -631152000 | -1
3 | NULL | NULL | NULL

-- case unix_timestamp_needs_the_time
SELECT id, unix_timestamp(s) AS seconds FROM VALUES (1, '2024-02-29 00:00:00'), (2, '2024-02-29'), (3, NULL) AS t(id, s)
----
error CANNOT_PARSE_TIMESTAMP

-- case date_format_numeric_fields
SELECT id, date_format(ts, 'yyyy-MM-dd HH:mm:ss') AS whole, date_format(ts, 'yyyyMMdd') AS compact,
  date_format(ts, 'd/M/yy H:m:s') AS short, date_format(ts, 'y') AS y
FROM stamps
----
id int | whole string | compact string | short string | y string
1 | "2024-02-29 13:45:56" | "20240229" | "29/2/24 13:45:56" | "2024"
2 | "2023-12-31 23:59:59" | "20231231" | "31/12/23 23:59:59" | "2023"
3 | "2024-09-01 00:00:00" | "20240901" | "1/9/24 0:0:0" | "2024"
4 | "2024-05-05 12:05:09" | "20240505" | "5/5/24 12:5:9" | "2024"
5 | "1969-12-31 23:59:58" | "19691231" | "31/12/69 23:59:58" | "1969"
6 | "1955-11-05 06:07:08" | "19551105" | "5/11/55 6:7:8" | "1955"
7 | NULL | NULL | NULL | NULL

-- case date_format_twelve_hour_clock
SELECT id, date_format(ts, 'hh:mm a') AS padded, date_format(ts, 'h a') AS short,
  date_format(ts, 'kk') AS from_one, date_format(ts, 'KK') AS from_zero
FROM stamps
----
id int | padded string | short string | from_one string | from_zero string
1 | "01:45 PM" | "1 PM" | "13" | "01"
2 | "11:59 PM" | "11 PM" | "23" | "11"
3 | "12:00 AM" | "12 AM" | "24" | "00"
4 | "12:05 PM" | "12 PM" | "12" | "00"
5 | "11:59 PM" | "11 PM" | "23" | "11"
6 | "06:07 AM" | "6 AM" | "06" | "06"
7 | NULL | NULL | NULL | NULL

-- case date_format_fractions_truncate
SELECT id, date_format(ts, 'ss.S') AS one, date_format(ts, 'ss.SSS') AS three, date_format(ts, 'ss.SSSSSS') AS six,
  date_format(ts, 'SSSSSSSSS') AS nine
FROM stamps
----
id int | one string | three string | six string | nine string
1 | "56.7" | "56.789" | "56.789123" | "789123000"
2 | "59.9" | "59.999" | "59.999999" | "999999000"
3 | "00.0" | "00.000" | "00.000000" | "000000000"
4 | "09.0" | "09.050" | "09.050000" | "050000000"
5 | "58.5" | "58.500" | "58.500000" | "500000000"
6 | "08.0" | "08.000" | "08.000000" | "000000000"
7 | NULL | NULL | NULL | NULL

-- case date_format_letter_case_matters
SELECT id, date_format(ts, 'yyyy-mm-dd') AS minutes, date_format(ts, 'D') AS day_of_year,
  date_format(ts, 'DDD') AS padded, date_format(ts, 'HH:MM') AS months
FROM stamps
----
id int | minutes string | day_of_year string | padded string | months string
1 | "2024-45-29" | "60" | "060" | "13:02"
2 | "2023-59-31" | "365" | "365" | "23:12"
3 | "2024-00-01" | "245" | "245" | "00:09"
4 | "2024-05-05" | "126" | "126" | "12:05"
5 | "1969-59-31" | "365" | "365" | "23:12"
6 | "1955-07-05" | "309" | "309" | "06:11"
7 | NULL | NULL | NULL | NULL

-- case to_char_of_dates
SELECT id, to_char(ts, 'yyyy/MM/dd HH') AS of_timestamp, to_char(CAST(ts AS DATE), 'dd MMM yyyy') AS of_date FROM stamps
----
id int | of_timestamp string | of_date string
1 | "2024/02/29 13" | "29 Feb 2024"
2 | "2023/12/31 23" | "31 Dec 2023"
3 | "2024/09/01 00" | "01 Sep 2024"
4 | "2024/05/05 12" | "05 May 2024"
5 | "1969/12/31 23" | "31 Dec 1969"
6 | "1955/11/05 06" | "05 Nov 1955"
7 | NULL | NULL

-- case date_format_week_year_letter_fails
SELECT id, date_format(d, 'YYYY-MM-dd') AS text FROM new_years
----
error INCONSISTENT_BEHAVIOR_CROSS_VERSION

-- case timestamp_to_text_trims_zeros
SELECT id, CAST(ts AS STRING) AS whole, CAST(CAST(ts AS DATE) AS STRING) AS day, CAST(date_trunc('day', ts) AS STRING) AS midnight
FROM stamps
----
id int | whole string | day string | midnight string
1 | "2024-02-29 13:45:56.789123" | "2024-02-29" | "2024-02-29 00:00:00"
2 | "2023-12-31 23:59:59.999999" | "2023-12-31" | "2023-12-31 00:00:00"
3 | "2024-09-01 00:00:00" | "2024-09-01" | "2024-09-01 00:00:00"
4 | "2024-05-05 12:05:09.05" | "2024-05-05" | "2024-05-05 00:00:00"
5 | "1969-12-31 23:59:58.5" | "1969-12-31" | "1969-12-31 00:00:00"
6 | "1955-11-05 06:07:08" | "1955-11-05" | "1955-11-05 00:00:00"
7 | NULL | NULL | NULL

-- case to_date_with_patterns
SELECT id, to_date(a, 'dd/MM/yyyy') AS day_first, to_date(b, 'yyyyMMdd') AS compact,
  to_date(c, 'M/d/yyyy') AS month_first
FROM VALUES (1, '29/02/2024', '20240229', '2/9/2024'), (2, '01/12/1965', '19651201', '12/31/1965'),
  (3, NULL, NULL, NULL) AS t(id, a, b, c)
----
id int | day_first date | compact date | month_first date
1 | 2024-02-29 | 2024-02-29 | 2024-02-09
2 | 1965-12-01 | 1965-12-01 | 1965-12-31
3 | NULL | NULL | NULL

-- case to_date_month_names_any_case
SELECT id, to_date(a, 'dd-MMM-yyyy') AS short, to_date(b, 'MMMM d, yyyy') AS long_
FROM VALUES (1, '05-Mar-2024', 'March 5, 2024'), (2, '17-SEP-1999', 'september 17, 1999'),
  (3, NULL, NULL) AS t(id, a, b)
----
id int | short date | long_ date
1 | 2024-03-05 | 2024-03-05
2 | 1999-09-17 | 1999-09-17
3 | NULL | NULL

-- case two_digit_years_are_this_century
SELECT id, to_date(s, 'dd/MM/yy') AS day
FROM VALUES (1, '01/02/00'), (2, '01/02/68'), (3, '01/02/69'), (4, '31/12/99'), (5, NULL) AS t(id, s)
----
id int | day date
1 | 2000-02-01
2 | 2068-02-01
3 | 2069-02-01
4 | 2099-12-31
5 | NULL

-- case missing_fields_take_defaults
SELECT id, to_date(a, 'yyyy-MM') AS month, to_timestamp(b, 'HH:mm') AS clock, to_date(c, 'yyyy-DDD') AS ordinal
FROM VALUES (1, '2024-07', '17:45', '2024-060'), (2, '1950-12', '00:00', '2023-365'),
  (3, NULL, NULL, NULL) AS t(id, a, b, c)
----
id int | month date | clock timestamp | ordinal date
1 | 2024-07-01 | 1970-01-01 17:45:00 | 2024-02-29
2 | 1950-12-01 | 1970-01-01 00:00:00 | 2023-12-31
3 | NULL | NULL | NULL

-- case to_date_of_an_integer_key
SELECT id, to_date(CAST(n AS STRING), 'yyyyMMdd') AS of_text, to_date(n, 'yyyyMMdd') AS of_number
FROM VALUES (1, 20240229), (2, 19691231), (3, NULL) AS t(id, n)
----
id int | of_text date | of_number date
1 | 2024-02-29 | 2024-02-29
2 | 1969-12-31 | 1969-12-31
3 | NULL | NULL

-- case to_date_impossible_day_fails
SELECT id, to_date(s, 'dd/MM/yyyy') AS day FROM VALUES (1, '28/02/2023'), (2, '30/02/2023'), (3, NULL) AS t(id, s)
----
error CANNOT_PARSE_TIMESTAMP

-- case to_timestamp_with_offsets
SELECT id, to_timestamp(a, "yyyy-MM-dd'T'HH:mm:ssXXX") AS iso, to_timestamp(b, 'dd/MMM/yyyy:HH:mm:ss Z') AS access_log
FROM VALUES (1, '2024-06-01T00:30:00+05:30', '01/Jun/2024:00:30:00 -0700'), (2, '2024-06-01T00:30:00Z', '31/Dec/2023:23:00:00 +0000'),
  (3, NULL, NULL) AS t(id, a, b)
----
id int | iso timestamp | access_log timestamp
1 | 2024-05-31 19:00:00 | 2024-06-01 07:30:00
2 | 2024-06-01 00:30:00 | 2023-12-31 23:00:00
3 | NULL | NULL

-- case to_timestamp_optional_sections
SELECT id, to_timestamp(s, 'yyyy-MM-dd[ HH:mm[:ss]]') AS moment
FROM VALUES (1, '2024-06-01'), (2, '2024-06-01 08:15'), (3, '2024-06-01 08:15:30'),
  (4, NULL) AS t(id, s)
----
id int | moment timestamp
1 | 2024-06-01 00:00:00
2 | 2024-06-01 08:15:00
3 | 2024-06-01 08:15:30
4 | NULL

-- case try_to_timestamp_is_strict
SELECT id, try_to_timestamp(s, 'yyyy-MM-dd') AS moment
FROM VALUES (1, '2024-03-05'), (2, '2024-3-5'), (3, '2024-03-05 10:00:00'), (4, '2023-02-29'),
  (5, '2024-13-01'), (6, ' 2024-03-05'), (7, '24-03-05'), (8, ''), (9, NULL) AS t(id, s)
----
id int | moment timestamp
1 | 2024-03-05 00:00:00
2 | NULL
3 | NULL
4 | NULL
5 | NULL
6 | NULL
7 | NULL
8 | NULL
9 | NULL

-- case try_to_date_bad_input_is_null
SELECT id, try_to_date(s, 'dd/MM/yyyy') AS with_pattern, try_to_date(s) AS plain
FROM VALUES (1, '29/02/2024'), (2, '29/02/2023'), (3, '2024-02-29'), (4, ''), (5, NULL) AS t(id, s)
----
id int | with_pattern date | plain date
1 | 2024-02-29 | NULL
2 | NULL | NULL
3 | NULL | 2024-02-29
4 | NULL | NULL
5 | NULL | NULL

-- case first_format_that_fits
SELECT id, CAST(coalesce(try_to_timestamp(s, 'yyyy-MM-dd'), try_to_timestamp(s, 'dd/MM/yyyy'), try_to_timestamp(s,
  'MMM d yyyy'), try_to_timestamp(s, 'yyyyMMddHHmmss')) AS DATE) AS day
FROM VALUES (1, '2024-03-05'), (2, '05/03/2024'), (3, 'Mar 5 2024'), (4, '20240305101500'),
  (5, 'soon'), (6, NULL) AS t(id, s)
----
id int | day date
1 | 2024-03-05
2 | 2024-03-05
3 | 2024-03-05
4 | 2024-03-05
5 | NULL
6 | NULL

-- case text_to_date_lenient_forms
SELECT id, CAST(s AS DATE) AS by_cast, to_date(s) AS by_function
FROM VALUES (1, '2024-3-5'), (2, '2024-03'), (3, '2024'), (4, ' 2024-03-05 '), (5, '2024-03-05T23:59:59-08:00'),
  (6, '2024-03-05 anything'), (7, '0001-01-01'), (8, '9999-12-31'), (9, NULL) AS t(id, s)
----
id int | by_cast date | by_function date
1 | 2024-03-05 | 2024-03-05
2 | 2024-03-01 | 2024-03-01
3 | 2024-01-01 | 2024-01-01
4 | 2024-03-05 | 2024-03-05
5 | 2024-03-05 | 2024-03-05
6 | 2024-03-05 | 2024-03-05
7 | 0001-01-01 | 0001-01-01
8 | 9999-12-31 | 9999-12-31
9 | NULL | NULL

-- case text_to_timestamp_rejected_forms
SELECT id, try_cast(s AS TIMESTAMP) AS by_cast, try_to_timestamp(s) AS by_function
FROM VALUES (1, '2024-03-05 24:00:00'), (2, '2024-03-05 10:60:00'), (3, '2024-04-31 00:00:00'),
  (4, '2024-03-05 10:20:30 PM'), (5, '2024-03-05 10:20:30,5'), (6, '1709634030'), (7, ''),
  (8, '2024-03-05 10:20:30'), (9, NULL) AS t(id, s)
----
id int | by_cast timestamp | by_function timestamp
1 | NULL | NULL
2 | NULL | NULL
3 | NULL | NULL
4 | NULL | NULL
5 | NULL | NULL
6 | NULL | NULL
7 | NULL | NULL
8 | 2024-03-05 10:20:30 | 2024-03-05 10:20:30
9 | NULL | NULL

-- case comparing_with_text_and_dates
SELECT id, ts <= '2024-04-01' AS to_midnight, ts BETWEEN DATE'2024-04-01' AND DATE'2024-04-04' AS in_range,
  CAST(ts AS DATE) = '2024-4-1' AS same_day, CAST(ts AS DATE) < '2024-04-01 12:00:00' AS text_becomes_date
FROM clicks
----
id int | to_midnight boolean | in_range boolean | same_day boolean | text_becomes_date boolean
1 | false | true | true | false
2 | false | true | true | false
3 | false | true | true | false
4 | false | true | true | false
5 | false | false | false | false
6 | NULL | NULL | NULL | NULL

-- case date_and_timestamp_common_type
SELECT id, coalesce(ts, DATE'2000-01-01') AS filled, greatest(ts, DATE'2024-04-02') AS latest,
  least(CAST(ts AS DATE), DATE'2024-04-02') AS earliest
FROM clicks
----
id int | filled timestamp | latest timestamp | earliest date
1 | 2024-04-01 09:00:00 | 2024-04-02 00:00:00 | 2024-04-01
2 | 2024-04-01 09:14:59.999999 | 2024-04-02 00:00:00 | 2024-04-01
3 | 2024-04-01 09:15:00 | 2024-04-02 00:00:00 | 2024-04-01
4 | 2024-04-01 23:50:00 | 2024-04-02 00:00:00 | 2024-04-01
5 | 2024-04-04 02:00:00 | 2024-04-04 02:00:00 | 2024-04-02
6 | 2000-01-01 00:00:00 | 2024-04-02 00:00:00 | 2024-04-02

-- case sequence_of_days
SELECT id, sequence(a, b) AS days
FROM VALUES (1, DATE'2024-02-27', DATE'2024-03-01'), (2, DATE'2024-01-02', DATE'2023-12-30'),
  (3, DATE'2024-05-05', DATE'2024-05-05'), (4, DATE'2024-02-27', NULL) AS t(id, a, b)
----
id int | days array<date>
1 | [2024-02-27, 2024-02-28, 2024-02-29, 2024-03-01]
2 | [2024-01-02, 2024-01-01, 2023-12-31, 2023-12-30]
3 | [2024-05-05]
4 | NULL

-- case sequence_of_month_ends
SELECT id, sequence(a, b, INTERVAL 1 MONTH) AS months, sequence(b, a, INTERVAL -5 WEEKS) AS backwards
FROM VALUES (1, DATE'2024-01-31', DATE'2024-05-30'), (2, DATE'2023-11-15', DATE'2024-02-15'),
  (3, DATE'2024-01-31', NULL) AS t(id, a, b)
----
id int | months array<date> | backwards array<date>
1 | [2024-01-31, 2024-02-29, 2024-03-31, 2024-04-30] | [2024-05-30, 2024-04-25, 2024-03-21, 2024-02-15]
2 | [2023-11-15, 2023-12-15, 2024-01-15, 2024-02-15] | [2024-02-15, 2024-01-11, 2023-12-07]
3 | NULL | NULL

-- case sequence_of_timestamps_over_clock_change
SET spark.sql.session.timeZone=America/New_York;
SELECT id, sequence(ts, ts + INTERVAL 2 DAYS, INTERVAL 1 DAY) AS days FROM clock_changes WHERE id IN (1, 4)
----
id int | days array<timestamp>
1 | [2024-03-09 07:30:00, 2024-03-10 07:30:00, 2024-03-11 06:30:00]
4 | [2024-11-02 16:00:00, 2024-11-03 17:00:00, 2024-11-04 17:00:00]

-- case tumbling_window_bounds
SELECT window.start AS opens, window.end AS closes, count(*) AS events, sum(n) AS total
FROM clicks
GROUP BY window(ts, '15 minutes')
----
opens timestamp | closes timestamp | events bigint | total bigint
2024-04-01 09:00:00 | 2024-04-01 09:15:00 | 2 | 3
2024-04-01 09:15:00 | 2024-04-01 09:30:00 | 1 | 4
2024-04-01 23:45:00 | 2024-04-02 00:00:00 | 1 | NULL
2024-04-04 02:00:00 | 2024-04-04 02:15:00 | 1 | 16

-- case tumbling_window_of_weeks_starts_thursday
SELECT window AS span, sum(n) AS total FROM clicks GROUP BY window(ts, '1 week')
----
span struct<start:timestamp,end:timestamp> | total bigint
(2024-03-28 00:00:00, 2024-04-04 00:00:00) | 7
(2024-04-04 00:00:00, 2024-04-11 00:00:00) | 16

-- case tumbling_window_with_offset
SELECT window.start AS opens, count(*) AS events FROM clicks GROUP BY window(ts, '1 day', '1 day', '9 hours 10 minutes')
----
opens timestamp | events bigint
2024-03-31 09:10:00 | 1
2024-04-01 09:10:00 | 3
2024-04-03 09:10:00 | 1

-- case tumbling_window_before_1970
SELECT id, w.start AS opens, w.end AS closes FROM (SELECT id, window(ts, '7 minutes') AS w FROM stamps)
----
id int | opens timestamp | closes timestamp
1 | 2024-02-29 13:39:00 | 2024-02-29 13:46:00
2 | 2023-12-31 23:54:00 | 2024-01-01 00:01:00
3 | 2024-08-31 23:59:00 | 2024-09-01 00:06:00
4 | 2024-05-05 12:00:00 | 2024-05-05 12:07:00
5 | 1969-12-31 23:53:00 | 1970-01-01 00:00:00
6 | 1955-11-05 06:01:00 | 1955-11-05 06:08:00

-- case tumbling_window_ignores_session_zone
SET spark.sql.session.timeZone=Asia/Kolkata;
SELECT CAST(window.start AS STRING) AS opens, count(*) AS events FROM clicks GROUP BY window(ts, '1 day')
----
opens string | events bigint
"2024-04-01 05:30:00" | 4
"2024-04-04 05:30:00" | 1

-- case ntz_arithmetic_keeps_type
SELECT id, w + INTERVAL 1 MONTH AS next_month, w - INTERVAL 3 HOURS AS earlier, timestampadd(DAY, 1, w) AS next_day,
  CAST(w AS DATE) AS day, date_trunc('hour', w) AS truncated
FROM walls
----
id int | next_month timestamp_ntz | earlier timestamp_ntz | next_day timestamp_ntz | day date | truncated timestamp
1 | 2024-02-29 08:30:00 | 2024-01-31 05:30:00 | 2024-02-01 08:30:00 | 2024-01-31 | 2024-01-31 08:00:00
2 | 2024-04-10 02:30:00 | 2024-03-09 23:30:00 | 2024-03-11 02:30:00 | 2024-03-10 | 2024-03-10 02:00:00
3 | 2024-12-03 01:30:00.25 | 2024-11-02 22:30:00.25 | 2024-11-04 01:30:00.25 | 2024-11-03 | 2024-11-03 01:00:00
4 | 1969-08-20 20:17:40 | 1969-07-20 17:17:40 | 1969-07-21 20:17:40 | 1969-07-20 | 1969-07-20 20:00:00
5 | NULL | NULL | NULL | NULL | NULL

-- case ntz_ignores_session_zone
SET spark.sql.session.timeZone=America/New_York;
SELECT id, CAST(w AS STRING) AS text, hour(w) AS h, w + INTERVAL 1 HOUR AS later, to_date(w) AS day FROM walls
----
id int | text string | h int | later timestamp_ntz | day date
1 | "2024-01-31 08:30:00" | 8 | 2024-01-31 09:30:00 | 2024-01-31
2 | "2024-03-10 02:30:00" | 2 | 2024-03-10 03:30:00 | 2024-03-10
3 | "2024-11-03 01:30:00.25" | 1 | 2024-11-03 02:30:00.25 | 2024-11-03
4 | "1969-07-20 20:17:40" | 20 | 1969-07-20 21:17:40 | 1969-07-20
5 | NULL | NULL | NULL | NULL

-- case ntz_to_timestamp_uses_session_zone
SET spark.sql.session.timeZone=America/New_York;
SELECT id, CAST(w AS TIMESTAMP) AS moment, CAST(CAST(w AS TIMESTAMP) AS TIMESTAMP_NTZ) AS round_trip FROM walls
----
id int | moment timestamp | round_trip timestamp_ntz
1 | 2024-01-31 13:30:00 | 2024-01-31 08:30:00
2 | 2024-03-10 07:30:00 | 2024-03-10 03:30:00
3 | 2024-11-03 05:30:00.25 | 2024-11-03 01:30:00.25
4 | 1969-07-21 00:17:40 | 1969-07-20 20:17:40
5 | NULL | NULL

-- case text_to_ntz_drops_the_offset
SET spark.sql.session.timeZone=Asia/Tokyo;
SELECT id, CAST(s AS TIMESTAMP_NTZ) AS wall, to_timestamp_ntz(s) AS wall2, to_timestamp_ltz(s) AS moment
FROM VALUES (1, '2024-06-01 10:00:00'), (2, '2024-06-01T10:00:00+05:00'), (3, '2024-06-01T10:00:00Z'),
  (4, '2024-06-01'), (5, NULL) AS t(id, s)
----
id int | wall timestamp_ntz | wall2 timestamp_ntz | moment timestamp
1 | 2024-06-01 10:00:00 | 2024-06-01 10:00:00 | 2024-06-01 01:00:00
2 | 2024-06-01 10:00:00 | 2024-06-01 10:00:00 | 2024-06-01 05:00:00
3 | 2024-06-01 10:00:00 | 2024-06-01 10:00:00 | 2024-06-01 10:00:00
4 | 2024-06-01 00:00:00 | 2024-06-01 00:00:00 | 2024-05-31 15:00:00
5 | NULL | NULL | NULL

-- case ntz_meets_timestamp
SET spark.sql.session.timeZone=Europe/Berlin;
SELECT id, coalesce(w, TIMESTAMP'2000-01-01 00:00:00') AS with_timestamp, coalesce(w, DATE'2000-01-01') AS with_date,
  w > TIMESTAMP'2024-01-31 08:00:00Z' AS later
FROM walls
----
id int | with_timestamp timestamp | with_date timestamp_ntz | later boolean
1 | 2024-01-31 07:30:00 | 2024-01-31 08:30:00 | false
2 | 2024-03-10 01:30:00 | 2024-03-10 02:30:00 | true
3 | 2024-11-03 00:30:00.25 | 2024-11-03 01:30:00.25 | true
4 | 1969-07-20 19:17:40 | 1969-07-20 20:17:40 | false
5 | 1999-12-31 23:00:00 | 2000-01-01 00:00:00 | NULL

-- case convert_timezone_of_wall_clocks
SELECT id, convert_timezone('America/New_York', 'Asia/Kathmandu', w) AS between_zones,
  convert_timezone('Australia/Sydney', w) AS from_session
FROM walls
----
id int | between_zones timestamp_ntz | from_session timestamp_ntz
1 | 2024-01-31 19:15:00 | 2024-01-31 19:30:00
2 | 2024-03-10 13:15:00 | 2024-03-10 13:30:00
3 | 2024-11-03 11:15:00.25 | 2024-11-03 12:30:00.25
4 | 1969-07-21 05:47:40 | 1969-07-21 06:17:40
5 | NULL | NULL

-- case fields_follow_session_zone
SET spark.sql.session.timeZone=America/New_York;
SELECT id, CAST(ts AS STRING) AS text, hour(ts) AS h, to_date(ts) AS day, dayofweek(ts) AS dow,
  current_timezone() AS zone
FROM clock_changes
----
id int | text string | h int | day date | dow int | zone string
1 | "2024-03-09 02:30:00" | 2 | 2024-03-09 | 7 | "America/New_York"
2 | "2024-03-10 01:59:59" | 1 | 2024-03-10 | 1 | "America/New_York"
3 | "2024-03-10 03:00:00" | 3 | 2024-03-10 | 1 | "America/New_York"
4 | "2024-11-02 12:00:00" | 12 | 2024-11-02 | 7 | "America/New_York"
5 | "2024-11-03 01:30:00" | 1 | 2024-11-03 | 1 | "America/New_York"
6 | "2024-11-03 01:30:00" | 1 | 2024-11-03 | 1 | "America/New_York"
7 | "2024-06-30 23:00:00" | 23 | 2024-06-30 | 1 | "America/New_York"
8 | NULL | NULL | NULL | NULL | "America/New_York"

-- case gap_and_overlap_west_of_greenwich
SET spark.sql.session.timeZone=America/Los_Angeles;
SELECT id, make_timestamp(2024, m, d, h, 15, 0) AS in_session, make_timestamp(2024, m, d, h, 15, 0, 'America/Chicago') AS in_named_zone
FROM VALUES (1, 3, 10, 2), (2, 11, 3, 1), (3, 11, 3, 2), (4, NULL, 1, 1) AS t(id, m, d, h)
----
id int | in_session timestamp | in_named_zone timestamp
1 | 2024-03-10 10:15:00 | 2024-03-10 08:15:00
2 | 2024-11-03 08:15:00 | 2024-11-03 06:15:00
3 | 2024-11-03 10:15:00 | 2024-11-03 08:15:00
4 | NULL | NULL

-- case adding_a_day_over_clock_change
SET spark.sql.session.timeZone=America/New_York;
SELECT id, ts + INTERVAL 1 DAY AS one_day, ts + INTERVAL 24 HOURS AS hours_24, ts + INTERVAL 1 HOUR AS one_hour,
  ts + INTERVAL 1 MONTH AS one_month
FROM clock_changes
----
id int | one_day timestamp | hours_24 timestamp | one_hour timestamp | one_month timestamp
1 | 2024-03-10 07:30:00 | 2024-03-10 07:30:00 | 2024-03-09 08:30:00 | 2024-04-09 06:30:00
2 | 2024-03-11 05:59:59 | 2024-03-11 05:59:59 | 2024-03-10 07:59:59 | 2024-04-10 05:59:59
3 | 2024-03-11 07:00:00 | 2024-03-11 07:00:00 | 2024-03-10 08:00:00 | 2024-04-10 07:00:00
4 | 2024-11-03 17:00:00 | 2024-11-03 17:00:00 | 2024-11-02 17:00:00 | 2024-12-02 17:00:00
5 | 2024-11-04 06:30:00 | 2024-11-04 06:30:00 | 2024-11-03 06:30:00 | 2024-12-03 06:30:00
6 | 2024-11-04 06:30:00 | 2024-11-04 06:30:00 | 2024-11-03 07:30:00 | 2024-12-03 06:30:00
7 | 2024-07-02 03:00:00 | 2024-07-02 03:00:00 | 2024-07-01 04:00:00 | 2024-07-31 03:00:00
8 | NULL | NULL | NULL | NULL

-- case elapsed_time_over_clock_change
SET spark.sql.session.timeZone=America/New_York;
SELECT id, unix_timestamp(b) - unix_timestamp(a) AS seconds, timestampdiff(HOUR, a, b) AS hours,
  CAST(b - a AS STRING) AS span
FROM VALUES (1, TIMESTAMP'2024-03-09 12:00:00', TIMESTAMP'2024-03-10 12:00:00'), (2, TIMESTAMP'2024-11-03 00:00:00',
  TIMESTAMP'2024-11-03 03:00:00'), (3, TIMESTAMP'2024-03-09 12:00:00', NULL) AS t(id, a, b)
----
id int | seconds bigint | hours bigint | span string
1 | 82800 | 24 | "INTERVAL '1 00:00:00' DAY TO SECOND"
2 | 14400 | 3 | "INTERVAL '0 03:00:00' DAY TO SECOND"
3 | NULL | NULL | NULL

-- case date_trunc_in_repeated_hour
SET spark.sql.session.timeZone=America/New_York;
SELECT id, date_trunc('HOUR', ts) AS h, date_trunc('DAY', ts) AS d FROM clock_changes
----
id int | h timestamp | d timestamp
1 | 2024-03-09 07:00:00 | 2024-03-09 05:00:00
2 | 2024-03-10 06:00:00 | 2024-03-10 05:00:00
3 | 2024-03-10 07:00:00 | 2024-03-10 05:00:00
4 | 2024-11-02 16:00:00 | 2024-11-02 04:00:00
5 | 2024-11-03 05:00:00 | 2024-11-03 04:00:00
6 | 2024-11-03 06:00:00 | 2024-11-03 04:00:00
7 | 2024-07-01 03:00:00 | 2024-06-30 04:00:00
8 | NULL | NULL

-- case date_trunc_in_fractional_zone
SET spark.sql.session.timeZone=Asia/Kathmandu;
SELECT id, date_trunc('HOUR', ts) AS h, date_trunc('DAY', ts) AS d, minute(ts) AS m FROM clicks
----
id int | h timestamp | d timestamp | m int
1 | 2024-04-01 08:15:00 | 2024-03-31 18:15:00 | 45
2 | 2024-04-01 08:15:00 | 2024-03-31 18:15:00 | 59
3 | 2024-04-01 09:15:00 | 2024-03-31 18:15:00 | 0
4 | 2024-04-01 23:15:00 | 2024-04-01 18:15:00 | 35
5 | 2024-04-04 01:15:00 | 2024-04-03 18:15:00 | 45
6 | NULL | NULL | NULL

-- case day_without_a_midnight
SET spark.sql.session.timeZone=America/Sao_Paulo;
SELECT id, CAST(d AS TIMESTAMP) AS opens, CAST(CAST(d AS TIMESTAMP) AS STRING) AS shown,
  CAST(CAST(d AS TIMESTAMP) AS DATE) AS back
FROM VALUES (1, DATE'2018-11-03'), (2, DATE'2018-11-04'), (3, DATE'2018-11-05'), (4, NULL) AS t(id, d)
----
id int | opens timestamp | shown string | back date
1 | 2018-11-03 03:00:00 | "2018-11-03 00:00:00" | 2018-11-03
2 | 2018-11-04 03:00:00 | "2018-11-04 01:00:00" | 2018-11-04
3 | 2018-11-05 02:00:00 | "2018-11-05 00:00:00" | 2018-11-05
4 | NULL | NULL | NULL

-- case from_and_to_utc_timestamp
SELECT id, from_utc_timestamp(ts, 'America/New_York') AS local_, to_utc_timestamp(ts, 'America/New_York') AS universal,
  to_date(from_utc_timestamp(ts, 'Pacific/Honolulu')) AS local_day
FROM clock_changes
----
id int | local_ timestamp | universal timestamp | local_day date
1 | 2024-03-09 02:30:00 | 2024-03-09 12:30:00 | 2024-03-08
2 | 2024-03-10 01:59:59 | 2024-03-10 10:59:59 | 2024-03-09
3 | 2024-03-10 03:00:00 | 2024-03-10 11:00:00 | 2024-03-09
4 | 2024-11-02 12:00:00 | 2024-11-02 20:00:00 | 2024-11-02
5 | 2024-11-03 01:30:00 | 2024-11-03 10:30:00 | 2024-11-02
6 | 2024-11-03 01:30:00 | 2024-11-03 11:30:00 | 2024-11-02
7 | 2024-06-30 23:00:00 | 2024-07-01 07:00:00 | 2024-06-30
8 | NULL | NULL | NULL

-- case date_format_zone_letters
SET spark.sql.session.timeZone=America/New_York;
SELECT id, date_format(ts, 'HH:mmXXX') AS colon, date_format(ts, 'Z') AS compact,
  date_format(ts, 'X') AS short, date_format(ts, 'z') AS name, date_format(ts, 'VV') AS region
FROM clock_changes
----
id int | colon string | compact string | short string | name string | region string
1 | "02:30-05:00" | "-0500" | "-05" | "EST" | "America/New_York"
2 | "01:59-05:00" | "-0500" | "-05" | "EST" | "America/New_York"
3 | "03:00-04:00" | "-0400" | "-04" | "EDT" | "America/New_York"
4 | "12:00-04:00" | "-0400" | "-04" | "EDT" | "America/New_York"
5 | "01:30-04:00" | "-0400" | "-04" | "EDT" | "America/New_York"
6 | "01:30-05:00" | "-0500" | "-05" | "EST" | "America/New_York"
7 | "23:00-04:00" | "-0400" | "-04" | "EDT" | "America/New_York"
8 | NULL | NULL | NULL | NULL | NULL

-- case epoch_text_follows_session_zone
SET spark.sql.session.timeZone=Australia/Sydney;
SELECT id, from_unixtime(n) AS text, unix_timestamp(s, 'yyyy-MM-dd') AS seconds, unix_timestamp(to_date(s)) AS of_date
FROM VALUES (1, 0L, '1970-01-01'), (2, 1719791999L, '2024-07-01'), (3, 4118083200L, '2100-07-01'),
  (4, NULL, NULL) AS t(id, n, s)
----
id int | text string | seconds bigint | of_date bigint
1 | "1970-01-01 10:00:00" | -36000 | -36000
2 | "2024-07-01 09:59:59" | 1719756000 | 1719756000
3 | "2100-07-01 10:00:00" | 4118047200 | 4118047200
4 | NULL | NULL | NULL

-- case group_by_local_day
SET spark.sql.session.timeZone=-10:00;
SELECT to_date(ts) AS day, sum(n) AS total FROM clicks GROUP BY to_date(ts)
----
day date | total bigint
2024-03-31 | 7
2024-04-01 | NULL
2024-04-03 | 16
NULL | 32
