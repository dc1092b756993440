-- Functions that pipelines use beside the everyday ones: encryption, bitmaps, sessions and broken text.

-- case aes_round_trip
SELECT id, CAST(aes_decrypt(aes_encrypt(email, 'sixteen byte key'), 'sixteen byte key') AS STRING) AS back, length(aes_encrypt(email, 'sixteen byte key')) AS bytes FROM VALUES (1, 'mira@example.org'), (2, ''), (3, 'zoë'), (4, NULL) t(id, email)
----
id int | back string | bytes int
1 | "mira@example.org" | 44
2 | "" | 28
3 | "zoë" | 32
4 | NULL | NULL

-- case aes_gcm_with_fixed_iv_and_aad
SELECT hex(c) AS cipher, CAST(aes_decrypt(c, 'a key of thirty-two bytes, exact', 'GCM', 'DEFAULT', 'row 17') AS STRING) AS back, try_aes_decrypt(c, 'a key of thirty-two bytes, exact', 'GCM', 'DEFAULT', 'row 18') AS other_row FROM (SELECT aes_encrypt('salary=5200', 'a key of thirty-two bytes, exact', 'GCM', 'DEFAULT', unhex('0102030405060708090A0B0C'), 'row 17') AS c)
----
cipher string | back string | other_row binary
"0102030405060708090A0B0C4FC779D3E738D880EA9D0159EB0E83E77F0FF23B63452B7B998101" | "salary=5200" | NULL

-- case aes_cbc_with_fixed_iv
SELECT s, base64(aes_encrypt(s, 'twenty-four bytes of key', 'CBC', 'PKCS', unhex('00112233445566778899AABBCCDDEEFF'))) AS cipher FROM VALUES ('short'), ('exactly 16 bytes'), ('') t(s)
----
s string | cipher string
"" | "ABEiM0RVZneImaq7zN3u/6tJs3XSwkUgDaxfMOKk3Ak="
"exactly 16 bytes" | "ABEiM0RVZneImaq7zN3u/6UETTHTLWD0/33VpTa2NB0FuZ+l0fNvacK0fNKNyR6k"
"short" | "ABEiM0RVZneImaq7zN3u/12Iw6v+Kdn55l/L9U41FZU="

-- case aes_key_of_the_wrong_length
SELECT aes_encrypt('x', 'too short')
----
error INVALID_PARAMETER_VALUE

-- case aes_decrypt_with_the_wrong_key
SELECT aes_decrypt(aes_encrypt('x', 'sixteen byte key'), 'another key here')
----
error INVALID_PARAMETER_VALUE

-- case utf8_checks_and_repairs
SELECT id, is_valid_utf8(s) AS ok, make_valid_utf8(s) AS repaired, try_validate_utf8(s) AS kept FROM (SELECT id, CAST(unhex(h) AS STRING) AS s FROM VALUES (1, '636166C3A9'), (2, '636166E9'), (3, ''), (4, '41E28242'), (5, NULL) t(id, h))
----
id int | ok boolean | repaired string | kept string
1 | true | "café" | "café"
2 | false | "caf�" | NULL
3 | true | "" | ""
4 | false | "A�B" | NULL
5 | NULL | NULL | NULL

-- case validate_utf8_refuses_latin1
SELECT validate_utf8(CAST(X'4DFC6C6C6572' AS STRING))
----
error INVALID_UTF8_STRING

-- case bitmap_buckets_and_positions
SELECT n, bitmap_bucket_number(n) AS bucket, bitmap_bit_position(n) AS position FROM VALUES (1L), (32768L), (32769L), (0L), (-1L), (-32768L), (5000000000L), (NULL) t(n)
----
n bigint | bucket bigint | position bigint
-1 | 0 | 1
-32768 | -1 | 0
0 | 0 | 0
1 | 1 | 0
32768 | 1 | 32767
32769 | 2 | 0
5000000000 | 152588 | 29183
NULL | NULL | NULL

-- case bitmap_distinct_count
SELECT day, sum(n) AS users FROM (SELECT day, bitmap_count(bitmap_construct_agg(bitmap_bit_position(uid))) AS n FROM VALUES ('mon', 5), ('mon', 5), ('mon', 32773), ('tue', 9), ('tue', NULL), ('tue', 70000), ('tue', 10) t(day, uid) GROUP BY day, bitmap_bucket_number(uid)) GROUP BY day
----
day string | users bigint
"mon" | 2
"tue" | 3

-- case bitmaps_stored_and_rolled_up
CREATE TABLE daily USING parquet AS SELECT id % 3 AS day, bitmap_construct_agg(bitmap_bit_position(id % 10 + id % 3 + 1)) AS seen FROM range(60) GROUP BY 1;
SELECT bitmap_count(bitmap_or_agg(seen)) AS any_day, bitmap_count(bitmap_and_agg(seen)) AS every_day, max(length(seen)) AS bytes FROM daily
----
any_day bigint | every_day bigint | bytes int
12 | 8 | 4096

-- case sessions_by_user
SELECT who, session_window.start, session_window.end, count(*) AS clicks FROM VALUES ('a', TIMESTAMP'2025-05-05 09:00:00'), ('a', TIMESTAMP'2025-05-05 09:20:00'), ('a', TIMESTAMP'2025-05-05 09:50:00'), ('a', TIMESTAMP'2025-05-05 10:20:01'), ('b', TIMESTAMP'2025-05-05 09:10:00'), ('b', NULL) t(who, at) GROUP BY who, session_window(at, '30 minutes')
----
who string | start timestamp | end timestamp | clicks bigint
"a" | 2025-05-05 09:00:00 | 2025-05-05 10:20:00 | 3
"a" | 2025-05-05 10:20:01 | 2025-05-05 10:50:01 | 1
"b" | 2025-05-05 09:10:00 | 2025-05-05 09:40:00 | 1

-- case sessions_with_a_gap_for_each_row
SELECT who, session_window AS w, count(*) AS n FROM VALUES (1, 'video', TIMESTAMP'2025-05-05 20:00:00'), (1, 'tap', TIMESTAMP'2025-05-05 20:10:00'), (1, 'tap', TIMESTAMP'2025-05-05 20:40:00'), (1, 'tap', TIMESTAMP'2025-05-05 21:30:00'), (1, 'ping', TIMESTAMP'2025-05-05 23:00:00') t(who, kind, at) GROUP BY who, session_window(at, CASE kind WHEN 'video' THEN '1 hour' WHEN 'tap' THEN '5 minutes' ELSE '0 seconds' END)
----
who int | w struct<start:timestamp,end:timestamp> | n bigint
1 | (2025-05-05 20:00:00, 2025-05-05 21:00:00) | 3
1 | (2025-05-05 21:30:00, 2025-05-05 21:35:00) | 1

-- case window_time_of_tumbling_windows
SELECT window.start, window_time(window) AS at, n FROM (SELECT window, count(*) AS n FROM VALUES (TIMESTAMP'2025-01-10 12:01:00'), (TIMESTAMP'2025-01-10 12:09:59'), (TIMESTAMP'2025-01-10 12:10:00') t(ts) GROUP BY window(ts, '10 minutes'))
----
start timestamp | at timestamp | n bigint
2025-01-10 12:00:00 | 2025-01-10 12:09:59.999999 | 2
2025-01-10 12:10:00 | 2025-01-10 12:19:59.999999 | 1

-- case sentences_of_reviews
SELECT id, sentences(s) AS words FROM VALUES (1, 'Arrived late. Box was wet, but fine! Would I order again?'), (2, 'one'), (3, ''), (4, NULL) t(id, s)
----
id int | words array<array<string>>
1 | [["Arrived", "late"], ["Box", "was", "wet", "but", "fine"], ["Would", "I", "order", "again"]]
2 | [["one"]]
3 | []
4 | NULL

-- case histogram_of_few_values
SELECT histogram_numeric(ms, 5) AS h FROM VALUES (10), (40), (25), (NULL), (-3) t(ms)
----
h array<struct<x:int,y:double>>
[(-3, 1), (10, 1), (25, 1), (40, 1)]

-- case try_make_interval_for_due_dates
SELECT id, DATE'2025-01-31' + try_make_interval(y, m, 0, d) AS due FROM VALUES (1, 0, 1, 0), (2, 1, 1, 3), (3, 2000000000, 0, 0), (4, NULL, 1, 1) t(id, y, m, d)
----
id int | due date
1 | 2025-02-28
2 | 2026-03-03
3 | NULL
4 | NULL

-- case who_runs_the_job
SELECT current_user() IS NOT NULL AS known, current_user() = session_user() AS same, user() = current_user AS bare, typeof(current_user()) AS type
----
known boolean | same boolean | bare boolean | type string
true | true | true | "string"

-- case input_file_blocks
CREATE TABLE one USING parquet AS SELECT 1 AS n;
SELECT n, input_file_block_start() AS start, input_file_block_length() > 0 AS has_bytes FROM one
----
n int | start bigint | has_bytes boolean
1 | 0 | true

-- case window_time_of_a_plain_column
SELECT window_time(ts) FROM VALUES (TIMESTAMP'2025-01-10 12:01:00') t(ts)
----
error DATATYPE_MISMATCH

-- case aes_in_each_mode
SELECT m, CAST(aes_decrypt(aes_encrypt(s, 'sixteen byte key', m), 'sixteen byte key', m) AS STRING) AS back, try_aes_decrypt(s, 'sixteen byte key', m) AS bad
FROM VALUES ('ECB', 'exactly 16 bytes'), ('cbc', ''), ('GCM', 'text') AS t(m, s)
----
m string | back string | bad binary
"ECB" | "exactly 16 bytes" | NULL
"GCM" | "text" | NULL
"cbc" | "" | NULL

-- case session_window_by_position_and_alias
SELECT id % 2 AS side, session_window(timestamp_seconds(id * id), '20 seconds') AS w, count(*) AS n FROM range(9) GROUP BY side, 2
----
side bigint | w struct<start:timestamp,end:timestamp> | n bigint
0 | (1970-01-01 00:00:00, 1970-01-01 00:00:56) | 4
0 | (1970-01-01 00:01:04, 1970-01-01 00:01:24) | 1
1 | (1970-01-01 00:00:01, 1970-01-01 00:00:45) | 3
1 | (1970-01-01 00:00:49, 1970-01-01 00:01:09) | 1

-- case sentences_keep_hyphens_and_numbers
SELECT sentences('A well-known shop took 3.5 days. It\'s fine') AS words
----
words array<array<string>>
[["A", "well-known", "shop", "took", "3.5", "days"], ["It's", "fine"]]

-- case histogram_merges_the_nearest_bins
SELECT histogram_numeric(x, 2) AS h FROM VALUES (1D), (2D), (9D), (3D) AS t(x)
----
h array<struct<x:double,y:double>>
[(2, 3), (9, 1)]
