-- Edge cases of functions: patterns. Each answer agrees with Spark 4.1.2.

-- case operators_fails
SELECT 'ab' like 'a\\b' AS a
----
error INVALID_FORMAT

-- case operators
SELECT 'a\nb' like 'a_b' AS a,
  'aé' like 'a_' AS b,
  'abcabd' like '%a_d' AS c,
  'abcabd' like '%_b_%b_' AS d,
  '' like '_' AS e,
  'a%' like 'a%%' escape '%' AS f
----
a boolean | b boolean | c boolean | d boolean | e boolean | f boolean
true | true | true | true | false | true

-- case operators_2
SELECT 'a\\' like 'a\\' escape '!' AS a,
  'a' like null AS b,
  like('a', 'a') AS c,
  ilike('É', 'é') AS d,
  12 like '1_' AS e,
  'xaybz' like '%a%b%' AS f
----
a boolean | b boolean | c boolean | d boolean | e boolean | f boolean
true | NULL | true | true | true | true

-- case operators_3
SELECT 'ab' like '%b%a%' AS a,
  'a' like '%_%_%' AS b,
  'a\n' rlike 'a$' AS c,
  'a\rb' rlike 'a.b' AS d,
  'a\nb' rlike '(?s)a.b' AS e,
  'a\nb' rlike '(?m)^b' AS f
----
a boolean | b boolean | c boolean | d boolean | e boolean | f boolean
false | false | true | false | true | true

-- case operators_4
SELECT 'a b' rlike '(?x) a \\  b # c' AS a,
  'é' rlike '\\p{Alpha}' AS b,
  'é' rlike '\\p{IsAlphabetic}' AS c,
  'Ω' rlike '\\p{IsGreek}' AS d,
  'é' rlike '\\u00e9' AS e,
  '!' rlike '[\\p{Punct}\\s]' AS f
----
a boolean | b boolean | c boolean | d boolean | e boolean | f boolean
true | false | true | true | true | true

-- case operators_fails_2
SELECT 'a' rlike '(' AS a
----
error INVALID_PARAMETER_VALUE

-- case operators_fails_3
SELECT 'a' rlike '[' AS a
----
error INVALID_PARAMETER_VALUE

-- case operators_fails_4
SELECT 'a' rlike '*a' AS a
----
error INVALID_PARAMETER_VALUE

-- case operators_5
SELECT 'b' rlike '[a[bc]]' AS a,
  ']' rlike '[]]' AS b,
  'a' rlike '[^\\S]' AS c,
  'a\tb' rlike 'a\\hb' AS d,
  '-' rlike '[\\w-.]' AS e,
  'a/b' rlike 'a\\/b' AS f
----
a boolean | b boolean | c boolean | d boolean | e boolean | f boolean
true | true | false | true | true | true

-- case operators_6
SELECT 'A' rlike '(?iu)a' AS a,
  'aA' rlike '(?i:a)A' AS b,
  'a' rlike '\\p{L}+' AS c,
  regexp_replace('aaa', 'a*', 'X') AS d,
  regexp_replace('baac', 'a*', 'X') AS e,
  regexp_replace('abc', '', '-') AS f
----
a boolean | b boolean | c boolean | d string | e string | f string
true | true | true | "XX" | "XbXXcX" | "-a-b-c-"

-- case regexp_replace_fails
SELECT regexp_replace('ab', 'a', '$1') AS a
----
error INVALID_REGEXP_REPLACE

-- case regexp_replace_fails_2
SELECT regexp_replace('ab', 'a', '$') AS a
----
error INVALID_REGEXP_REPLACE

-- case regexp_replace_fails_3
SELECT regexp_replace('ab', 'a', '\\') AS a
----
error INVALID_REGEXP_REPLACE

-- case regexp_replace
SELECT regexp_replace('abc\n', 'c$', 'X') AS a,
  regexp_replace('abc', '$', '!') AS b,
  regexp_replace('abc', '.*', 'X') AS c,
  regexp_replace('abc', '^.*', 'X') AS d,
  regexp_replace('', '', 'X') AS e,
  regexp_replace('ab', 'z', '$') AS f
----
a string | b string | c string | d string | e string | f string
"abX\n" | "abc!" | "XX" | "X" | "X" | "ab"

-- case regexp_replace_fails_4
SELECT regexp_replace('a', 'a', 'X', 0) AS a
----
error DATATYPE_MISMATCH

-- case regexp_replace_2
SELECT regexp_replace('ab', '(x)?a', '[$1]') AS a,
  regexp_replace('aaa', '^a', 'X', 2) AS b,
  regexp_replace('a', 'a', 'X', null) AS c,
  regexp_replace('aba', '^a$', 'X') AS d,
  regexp_replace('aba', 'a$', 'X') AS e,
  regexp_extract('ab\n', '(b)$|(x)', 1) AS f
----
a string | b string | c string | d string | e string | f string
"[]b" | "aXa" | NULL | "aba" | "abX" | "b"

-- case regexp_extract_fails
SELECT regexp_extract('a', '(a)', -1) AS a
----
error INVALID_PARAMETER_VALUE

-- case regexp_extract
SELECT regexp_extract('a', 'b', 5) AS a,
  regexp_extract_all('ab', 'x*', 0) AS b,
  regexp_count('aaa', 'a*') AS c,
  regexp_count('', '') AS d,
  regexp_substr('a', 'x*') AS e,
  regexp_instr('é🐟a', 'a') AS f
----
a string | b array<string> | c int | d int | e string | f int
"" | ["", "", ""] | 2 | 1 | NULL | 4

-- case regexp_instr
SELECT regexp_instr('ab', '(a)(b)', 2) AS a,
  split('abc', '', 2) AS b,
  split('abc', '', 5) AS c,
  split('a1b', '\\d*') AS d,
  split('ab cd', '\\b') AS e,
  split('a,b,,', ',', -5) AS f
----
a int | b array<string> | c array<string> | d array<string> | e array<string> | f array<string>
1 | ["a", "bc"] | ["a", "b", "c"] | ["a", "", "b", ""] | ["ab", " ", "cd", ""] | ["a", "b", "", ""]

-- case split
SELECT split('a,b,c', '[,]', 2) AS a,
  split('', ',') AS b,
  split(123, 2) AS c,
  split('a', null) AS d,
  split('a|b', '|') AS e,
  split('aab', '^a') AS f
----
a array<string> | b array<string> | c array<string> | d array<string> | e array<string> | f array<string>
["a", "b,c"] | [""] | ["1", "3"] | NULL | ["a", "|", "b", ""] | ["", "ab"]
