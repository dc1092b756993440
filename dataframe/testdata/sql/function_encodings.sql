-- Edge cases of functions: encodings. Each answer agrees with Spark 4.1.2.

-- case md5_fails
SELECT md5(1) AS a
----
error DATATYPE_MISMATCH

-- case md5
SELECT md5('') AS a,
  sha('a') AS b,
  sha2('a', 100) AS c,
  crc32(X'00') AS d,
  hash(1.5) AS e,
  hash(12345678901234567890.5) AS f
----
a string | b string | c string | d bigint | e int | f int
"d41d8cd98f00b204e9800998ecf8427e" | "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8" | NULL | 3523407757 | -18083236 | 832414797

-- case hash
SELECT hash(cast(-1 as decimal(20,0))) AS a,
  hash(cast(128 as decimal(20,0))) AS b,
  hash('é🐟x') AS c,
  hash(-0D) AS d,
  hash(double('nan')) AS e,
  hash(float('nan')) AS f
----
a int | b int | c int | d int | e int | f int
1398487324 | -544401882 | 1905915261 | -1670924195 | -1281358385 | -349261430

-- case hash_fails
SELECT hash(map(1,1)) AS a
----
error DATATYPE_MISMATCH

-- case hash_fails_2
SELECT hash() AS a
----
error WRONG_NUM_ARGS

-- case hash_2
SELECT hash(true) AS a,
  hash(interval 1 month) AS b,
  hash(interval 1 day) AS c,
  hash(make_interval(1,0,0,2,3)) AS d,
  hash(null) AS e,
  xxhash64(1.5, 1F, true, X'01') AS f
----
a int | b int | c int | d int | e int | f bigint
-559580957 | -559580957 | 892267096 | -821099213 | 42 | 7183072529708405420

-- case base64_fails
SELECT base64(1) AS a
----
error DATATYPE_MISMATCH

-- case xxhash64
SELECT xxhash64(12345678901234567890.5) AS a,
  xxhash64(timestamp_ntz'2024-01-01') AS b,
  hex(unhex('f')) AS c,
  unhex('g') AS d,
  base64('') AS e,
  string(unbase64('Y Q\n==')) AS f
----
a bigint | b bigint | c string | d binary | e string | f string
8221516556699326764 | 3859582417520161651 | "0F" | NULL | "" | "a"

-- case to_binary_fails
SELECT to_binary('x') AS a
----
error CONVERSION_INVALID_INPUT

-- case to_binary_fails_2
SELECT to_binary('YQ!', 'base64') AS a
----
error CONVERSION_INVALID_INPUT

-- case to_binary_fails_3
SELECT to_binary('a', 'x') AS a
----
error DATATYPE_MISMATCH

-- case string
SELECT string(unbase64('Y!Q')) AS a,
  string(to_binary('61')) AS b,
  string(to_binary('YQ', 'BASE64')) AS c,
  try_to_binary('a', 'x') AS d,
  to_binary('a', null) AS e,
  hex(encode('a', 'UTF-16')) AS f
----
a string | b string | c string | d binary | e binary | f string
"a" | "a" | "a" | NULL | NULL | "FEFF0061"

-- case encode_fails
SELECT encode('é', 'US-ASCII') AS a
----
error MALFORMED_CHARACTER_CODING

-- case encode_fails_2
SELECT encode('a', 'x') AS a
----
error INVALID_PARAMETER_VALUE

-- case encode_fails_3
SELECT encode('東', 'ISO-8859-1') AS a
----
error MALFORMED_CHARACTER_CODING

-- case decode_fails
SELECT decode(X'ff', 'UTF-8') AS a
----
error MALFORMED_CHARACTER_CODING

-- case decode_fails_2
SELECT decode(X'e9', 'us-ascii') AS a
----
error MALFORMED_CHARACTER_CODING

-- case hex
SELECT hex(encode('', 'UTF-16')) AS a,
  hex(encode('🐟', 'UTF-32')) AS b,
  decode(X'e9', 'ISO-8859-1') AS c,
  decode(X'fffe6100', 'UTF-16') AS d,
  decode(X'0061', 'UTF-16') AS e,
  decode('a', 'utf-8') AS f
----
a string | b string | c string | d string | e string | f string
"" | "0001F41F" | "é" | "a" | "a" | "a"

-- case parse_url
SELECT parse_url('http://a_b/x', 'HOST') AS a,
  parse_url('http://a_b/x', 'AUTHORITY') AS b,
  parse_url('http://[::1]:80/x', 'HOST') AS c,
  parse_url('http://1.2.3.4', 'HOST') AS d,
  parse_url('mailto:a@b', 'PATH') AS e,
  parse_url('mailto:a@b', 'PROTOCOL') AS f
----
a string | b string | c string | d string | e string | f string
NULL | "a_b" | "[::1]" | "1.2.3.4" | NULL | "mailto"

-- case parse_url_2
SELECT parse_url('file:///a', 'AUTHORITY') AS a,
  parse_url('http://a?x=1&y=&x=2#f', 'QUERY', 'x') AS b,
  parse_url('http://a?x=1&y=#f', 'QUERY', 'y') AS c,
  parse_url('http://a?x', 'QUERY', 'x') AS d,
  parse_url('http://a?x=1', 'HOST', 'x') AS e,
  parse_url('http://a/#', 'REF') AS f
----
a string | b string | c string | d string | e string | f string
NULL | "1" | "" | NULL | NULL | ""

-- case parse_url_fails
SELECT parse_url('http://a/%z', 'PATH') AS a
----
error INVALID_URL

-- case parse_url_fails_2
SELECT parse_url('http://', 'HOST') AS a
----
error INVALID_URL

-- case parse_url_fails_3
SELECT parse_url('://a', 'HOST') AS a
----
error INVALID_URL

-- case url_decode_fails
SELECT url_decode('%') AS a
----
error CANNOT_DECODE_URL

-- case parse_url_3
SELECT parse_url('http://a/é', 'PATH') AS a,
  parse_url('http://a?q=[1]', 'FILE') AS b,
  url_decode('%ff') AS c,
  url_encode('!(') AS d,
  rand(42) AS e,
  randn(42) AS f
----
a string | b string | c string | d string | e double | f double
"/é" | "?q=[1]" | "�" | "%21%28" | 0.6191893702 | 2.384479054

-- case rand_fails
SELECT rand(1.5) AS a
----
error DATATYPE_MISMATCH

-- case rand
SELECT rand(null) AS a,
  uniform(0, 100, 7) AS b,
  uniform(0, 1.5, 7) AS c,
  uniform(0L, 10F, 7) AS d,
  uniform(0Y, 10Y, 7) AS e,
  uniform(null, 1, 7) AS f
----
a double | b int | c decimal(2,1) | d float | e tinyint | f double
0.7604953758 | 28 | 0.4 | 2.818812132 | 2 | NULL

-- case randstr_fails
SELECT randstr(-1, 7) AS a
----
error INVALID_PARAMETER_VALUE

-- case randstr
SELECT randstr(8, 7) AS a,
  randstr(0, 7) AS b,
  length(uuid()) AS c,
  sort_array(shuffle(array(3, 1, 2))) AS d
----
a string | b string | c int | d array<int>
"6Ogz59i3" | "" | 36 | [1, 2, 3]
