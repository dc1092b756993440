-- Edge cases of functions: conditions. Each answer agrees with Spark 4.1.2.

-- case operators_fails
SELECT 1 = true AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_2
SELECT date'2024-01-01' = 1 AS a
----
error DATATYPE_MISMATCH

-- case map_fails
SELECT map(1,1) = map(1,1) AS a
----
error DATATYPE_MISMATCH

-- case array_fails
SELECT array(1) = array('1') AS a
----
error DATATYPE_MISMATCH

-- case operators_fails_3
SELECT 1 = 'x' AS a
----
error CAST_INVALID_INPUT

-- case operators
SELECT 'true' = true AS a,
  'a' = X'61' AS b,
  struct(1) = struct(1L) AS c,
  null <=> null AS d,
  true < false AS e,
  X'ff' > X'01' AS f
----
a boolean | b boolean | c boolean | d boolean | e boolean | f boolean
true | true | true | true | false | true

-- case operators_fails_4
SELECT not 1 AS a
----
error DATATYPE_MISMATCH

-- case operators_2
SELECT not null AS a,
  not 'true' AS b,
  16777217 = 16777216F AS c,
  1Y = 300 AS d,
  isnan('NaN') AS e,
  isnan(1) AS f
----
a boolean | b boolean | c boolean | d boolean | e boolean | f boolean
NULL | false | false | false | true | false

-- case greatest_fails
SELECT greatest(1) AS a
----
error WRONG_NUM_ARGS

-- case greatest_fails_2
SELECT greatest(1, '2') AS a
----
error DATATYPE_MISMATCH

-- case isnan
SELECT isnan(null) AS a,
  nanvl(float('nan'), 1) AS b,
  nanvl(float('nan'), 1F) AS c,
  nanvl(null, 1) AS d,
  nanvl(1, null) AS e,
  greatest('a', null, 'b') AS f
----
a boolean | b double | c float | d double | e double | f string
false | 1 | 1 | NULL | 1 | "b"

-- case least_fails
SELECT least(map(), map()) AS a
----
error DATATYPE_MISMATCH

-- case least
SELECT least(null, null) AS a,
  greatest(true, false) AS b,
  zeroifnull(null) AS c,
  zeroifnull(1Y) AS d,
  zeroifnull(cast(null as decimal(5,2))) AS e,
  zeroifnull('5') AS f
----
a void | b boolean | c int | d int | e decimal(12,2) | f bigint
NULL | true | 0 | 1 | 0.00 | 5

-- case nullifzero
SELECT nullifzero(0.0) AS a,
  nullifzero('0') AS b,
  nullifzero(null) AS c,
  equal_null(1, null) AS d,
  decode(2, 1, 'a', 2, 'b') AS e,
  decode(3, 1, 'a') AS f
----
a decimal(1,1) | b string | c void | d boolean | e string | f string
NULL | NULL | NULL | false | "b" | NULL

-- case decode_fails
SELECT decode(1) AS a
----
error WRONG_NUM_ARGS

-- case assert_true_fails
SELECT assert_true(null) AS a
----
error USER_RAISED_EXCEPTION

-- case assert_true_fails_2
SELECT assert_true(1 > 2, 'no') AS a
----
error USER_RAISED_EXCEPTION

-- case raise_error_fails
SELECT raise_error('x') AS a
----
error USER_RAISED_EXCEPTION

-- case struct_fails
SELECT struct('1') = struct(1) AS a
----
error DATATYPE_MISMATCH

-- case decode
SELECT decode(null, null, 1, 2.5) AS a,
  assert_true(true) AS b,
  if(true, 1, raise_error('x')) AS c,
  array(1) = array(1L) AS d,
  struct(1) < struct(2.5D) AS e,
  array(date'2024-01-01') = array(timestamp'2024-01-01') AS f
----
a decimal(11,1) | b void | c int | d boolean | e boolean | f boolean
1.0 | NULL | 1 | true | true | true

-- case greatest_fails_3
SELECT greatest(date'2024-01-01', '2024-02-01') AS a
----
error DATATYPE_MISMATCH

-- case greatest
SELECT greatest(1, 2.5, 3L) AS a,
  least(1F, 2) AS b,
  least(array(2), array(1, 5)) AS c,
  nullifzero(-0D) AS d,
  nullifzero(1Y) AS e,
  1.10 = 1.1 AS f
----
a decimal(21,1) | b double | c array<int> | d double | e tinyint | f boolean
3.0 | 1 | [1, 5] | NULL | 1 | true

-- case operators_3
SELECT 0.1F = 0.1 AS a,
  9007199254740993 = 9007199254740992D AS b,
  '1.0' = 1.0 AS c,
  '2024-1-1' = date'2024-01-01' AS d,
  decode('1', 1, 'a', 'b') AS e
----
a boolean | b boolean | c boolean | d boolean | e string
false | true | true | true | "a"
