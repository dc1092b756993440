CREATE TEMP VIEW parcels AS SELECT * FROM VALUES
  (1, 'north', 12, 'a'),
  (2, 'north', NULL, NULL),
  (3, 'south', NULL, 'b'),
  (4, 'south', NULL, 'c'),
  (5, 'east', 30, NULL)
  AS t(id, depot, kg, tag);

CREATE TEMP VIEW scans AS SELECT * FROM VALUES
  (1, 'a'),
  (2, 'x'),
  (3, NULL),
  (4, NULL)
  AS t(id, tag);

-- case text_to_decimal_exponents_and_lone_signs
SELECT id, try_cast(s AS DECIMAL(9,2)) AS amount
FROM VALUES (1, '3e4'), (2, '2.5E-1'), (3, '0'), (4, '.5'), (5, '6.'), (6, '.'), (7, '-'),
  (8, '+'), (9, ''), (10, NULL) AS t(id, s)
----
id int | amount decimal(9,2)
1 | 30000.00
10 | NULL
2 | 0.25
3 | 0.00
4 | 0.50
5 | 6.00
6 | NULL
7 | NULL
8 | NULL
9 | NULL

-- case hash_of_narrow_and_wide_decimals
SELECT id, hash(CAST(m AS DECIMAL(12,2))) AS narrow, hash(CAST(m AS DECIMAL(24,2))) AS wide,
  xxhash64(CAST(m AS DECIMAL(12,2))) AS xx_narrow, xxhash64(CAST(m AS DECIMAL(24,2))) AS xx_wide
FROM VALUES (1, 47.11), (2, -47.11), (3, 1.28), (4, 0.00), (5, NULL) AS t(id, m)
----
id int | narrow int | wide int | xx_narrow bigint | xx_wide bigint
1 | -1782736644 | -1589860436 | 6168584718250255238 | 485632446237415613
2 | 1874909588 | -319632237 | -8487121737167909505 | 8816764559225328954
3 | -1794377518 | -544401882 | -4045576785621496215 | 6715097930120473301
4 | -1670924195 | -783713497 | -5252525462095825812 | -8959994473701255385
5 | 42 | 42 | 42 | 42

-- case date_trunc_takes_offset_of_result
SET spark.sql.session.timeZone=Europe/Madrid;
SELECT id, date_trunc('QUARTER', ts) AS quarter_start, date_trunc('MONTH', ts) AS month_start,
  date_trunc('DAY', ts) AS day_start
FROM VALUES (1, TIMESTAMP'2023-12-05 10:00:00Z'), (2, TIMESTAMP'2023-03-30 10:00:00Z'),
  (3, TIMESTAMP'2023-10-29 20:00:00Z'), (4, NULL) AS t(id, ts)
----
id int | quarter_start timestamp | month_start timestamp | day_start timestamp
1 | 2023-09-30 22:00:00 | 2023-11-30 23:00:00 | 2023-12-04 23:00:00
2 | 2022-12-31 23:00:00 | 2023-02-28 23:00:00 | 2023-03-29 22:00:00
3 | 2023-09-30 22:00:00 | 2023-09-30 22:00:00 | 2023-10-28 22:00:00
4 | NULL | NULL | NULL

-- case substring_start_before_the_text
SELECT id, substring(s, -8, 3) AS part, substring(s, -200, 4) AS far
FROM VALUES (1, 'kelp'), (2, 'seaweed'), (3, 'plankton'), (4, 'phytoplankton'), (5, 'ål'),
  (6, ''), (7, NULL) AS t(id, s)
----
id int | part string | far string
1 | "" | ""
2 | "se" | ""
3 | "pla" | ""
4 | "pla" | ""
5 | "" | ""
6 | "" | ""
7 | NULL | NULL

-- case january_days_in_week_52
SELECT id, weekofyear(d) AS week
FROM VALUES (1, DATE'2011-01-01'), (2, DATE'2011-01-02'), (3, DATE'2011-01-03'), (4, DATE'2005-01-01'),
  (5, DATE'2028-01-01'), (6, NULL) AS t(id, d)
----
id int | week int
1 | 52
2 | 52
3 | 1
4 | 53
5 | 52
6 | NULL

-- case from_unixtime_given_milliseconds
SELECT id, from_unixtime(n, 'yyyy-MM-dd') AS day
FROM VALUES (1, 1712345678000L), (2, 1712345678L), (3, NULL) AS t(id, n)
----
id int | day string
1 | "+56232-01-28"
2 | "2024-04-05"
3 | NULL

-- case rounding_never_gives_negative_zero
SELECT id, CAST(round(x, 2) AS STRING) AS rounded, CAST(bround(x, 2) AS STRING) AS even
FROM VALUES (1, -0.0004D), (2, -3.0E-19D), (3, -0.006D), (4, NULL) AS t(id, x)
----
id int | rounded string | even string
1 | "0.0" | "0.0"
2 | "0.0" | "0.0"
3 | "-0.01" | "-0.01"
4 | NULL | NULL

-- case split_on_optional_separator
SELECT id, split(s, '-?') AS parts FROM VALUES (1, 'abc'), (2, 'a-b'), (3, '-ab'), (4, ''), (5, NULL) AS t(id, s)
----
id int | parts array<string>
1 | ["a", "b", "c", ""]
2 | ["a", "", "b", ""]
3 | ["", "", "a", "b", ""]
4 | [""]
5 | NULL

-- case sum_of_only_nulls_is_null
SELECT depot, sum(kg) AS total, coalesce(sum(kg), -1) AS flagged, sum(sum(kg)) OVER (PARTITION BY depot) AS windowed
FROM parcels
GROUP BY depot
----
depot string | total bigint | flagged bigint | windowed bigint
"east" | 30 | 30 | 30
"north" | 12 | 12 | 12
"south" | NULL | -1 | NULL

-- case case_refuses_structs_with_swapped_fields
SELECT CASE WHEN id = 0 THEN named_struct('lat', 1, 'lon', 2) ELSE named_struct('lon', 2, 'lat', 1) END AS x FROM range(2)
----
error DATATYPE_MISMATCH

-- case coalesce_refuses_nested_structs_with_swapped_fields
SELECT coalesce(array(named_struct('lat', id, 'lon', 2L)), array(named_struct('lon', 2L, 'lat', id))) AS x FROM range(2)
----
error DATATYPE_MISMATCH

-- case values_refuses_structs_with_swapped_fields
SELECT * FROM VALUES (1, named_struct('lat', 1, 'lon', 2)), (2, named_struct('lon', 2, 'lat', 1)) AS t(id, x)
----
error INVALID_INLINE_TABLE

-- case union_pairs_struct_fields_by_position
SELECT named_struct('lat', 1, 'lon', 2) AS x UNION ALL SELECT named_struct('lon', 3, 'lat', 4)
----
x struct<lat:int,lon:int>
(1, 2)
(3, 4)

-- case zone_abbreviations_are_names_before_ids
SELECT z, CAST(to_timestamp(concat('2024-01-02 03:00 ', z), 'yyyy-MM-dd HH:mm z') AS STRING) AS t
FROM VALUES ('AST'), ('ART'), ('NST'), ('SST'), ('ECT'), ('SAST'), ('SGT') AS t(z)
----
z string | t string
"ART" | "2024-01-02 06:00:00"
"AST" | "2024-01-02 07:00:00"
"ECT" | "2024-01-02 08:00:00"
"NST" | "2024-01-02 06:30:00"
"SAST" | "2024-01-02 01:00:00"
"SGT" | "2024-01-01 19:00:00"
"SST" | "2024-01-02 14:00:00"

-- case repeated_json_key
SELECT id, json_tuple(j, 'a') AS last, get_json_object(j, '$.a') AS first
FROM VALUES (1, '{"a":1,"a":2}'), (2, '{"a":1,"a":null}'), (3, "{'a':1,'b':0,'a':3}") AS t(id, j)
----
id int | last string | first string
1 | "2" | "1"
2 | "1" | "1"
3 | "3" | "1"

-- case spread_with_infinity_is_nan
SELECT i, isnan(stddev(x) OVER (ORDER BY i ROWS 1 PRECEDING)) AS sliding, isnan(var_pop(x) OVER (ORDER BY i)) AS running
FROM VALUES (1, 1e0), (2, 1e0), (3, double('inf')), (4, 3e0) t(i, x)
----
i int | sliding boolean | running boolean
1 | false | false
2 | false | false
3 | true | true
4 | true | true
