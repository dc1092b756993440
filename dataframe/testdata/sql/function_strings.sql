-- Edge cases of functions: strings. Each answer agrees with Spark 4.1.2.

-- case length_fails
SELECT length(array(1)) AS a
----
error DATATYPE_MISMATCH

-- case length
SELECT length(X'0102') AS a,
  length(null) AS b,
  upper('ǆß') AS c,
  lower('ΣΑΣ') AS d,
  initcap('ßa ǆa ΑΣ') AS e,
  initcap(' a  b') AS f
----
a int | b int | c string | d string | e string | f string
2 | NULL | "ǄSS" | "σας" | "Ssa ǅa Ας" | " A  B"

-- case ascii
SELECT ascii('') AS a,
  ascii('é') AS b,
  ascii('🐟') AS c,
  ascii(12) AS d,
  chr(65) AS e,
  chr(233) AS f
----
a int | b int | c int | d int | e string | f string
0 | 233 | 128031 | 49 | "A" | "é"

-- case chr
SELECT chr(321) AS a,
  chr(-1) AS b,
  hex(chr(256)) AS c,
  soundex('Robert') AS d,
  soundex('Ashcraft') AS e,
  soundex('Pfister') AS f
----
a string | b string | c string | d string | e string | f string
"A" | "" | "00" | "R163" | "A261" | "P236"

-- case soundex
SELECT soundex('Tymczak') AS a,
  soundex('a') AS b,
  soundex('1a') AS c,
  soundex('') AS d,
  soundex('b-b') AS e,
  quote("it's") AS f
----
a string | b string | c string | d string | e string | f string
"T522" | "A000" | "1a" | "" | "B100" | "'it\\'s'"

-- case quote
SELECT quote('a\\b') AS a,
  substring('abc', -5, 3) AS b,
  substring('abc', -5, 1) AS c,
  substring('abc', 2, -1) AS d,
  substring('abc', -2147483648, 2147483647) AS e,
  substring('abc', 2147483647, 2147483647) AS f
----
a string | b string | c string | d string | e string | f string
"'a\\b'" | "a" | "" | "" | "ab" | ""

-- case substring_fails
SELECT substring('abc') AS a
----
error WRONG_NUM_ARGS

-- case substring
SELECT substring('abc', '2') AS a,
  substring('abc', 1.9, 1L) AS b,
  left('abc', -1) AS c,
  left(X'616263', 2) AS d,
  right('abc', 0) AS e,
  right('abc', -1) AS f
----
a string | b string | c string | d binary | e string | f string
"bc" | "a" | "" | X'6162' | "" | ""

-- case right
SELECT right('abc', null) AS a,
  right('aé🐟', 2) AS b,
  substring_index('aaaa', 'aa', 2) AS c,
  substring_index('aaaa', 'aa', -2) AS d,
  substring_index('a', 'abc', -1) AS e,
  split_part('a,b', '', 1) AS f
----
a string | b string | c string | d string | e string | f string
NULL | "é🐟" | "a" | "a" | "a" | "a,b"

-- case split_part
SELECT split_part('a,b', '', 2) AS a,
  split_part('a.b', '.', -2) AS b,
  split_part('aaa', 'aa', -1) AS c,
  ltrim('x', 'xxa') AS d,
  trim('x', 'xax') AS e,
  btrim('xax', '') AS f
----
a string | b string | c string | d string | e string | f string
"" | "a" | "a" | "a" | "a" | "xax"

-- case btrim
SELECT btrim(X'006100', X'00') AS a,
  trim(X'206120') AS b,
  contains(X'0102', X'02') AS c,
  contains(123, 2) AS d,
  startswith('', '') AS e,
  instr('', '') AS f
----
a string | b string | c boolean | d boolean | e boolean | f int
"a" | "a" | true | true | true | 1

-- case locate
SELECT locate('', 'abc', 2) AS a,
  locate('', 'abc', 9) AS b,
  position('b', 'abcb', 3) AS c,
  locate(null, 'a', null) AS d,
  find_in_set('', '') AS e,
  find_in_set('b', 'a,b,b') AS f
----
a int | b int | c int | d int | e int | f int
1 | 1 | 4 | 0 | 1 | 2

-- case levenshtein
SELECT levenshtein('a', 'b', -1) AS a,
  levenshtein('a', 'b', null) AS b,
  luhn_check('79927398713') AS c,
  luhn_check('79927398714') AS d,
  luhn_check('') AS e,
  luhn_check(' 0') AS f
----
a int | b int | c boolean | d boolean | e boolean | f boolean
-1 | NULL | true | false | false | false

-- case luhn_check
SELECT luhn_check(18) AS a,
  concat() AS b,
  concat(null) AS c,
  concat(X'61', X'62') AS d,
  concat(X'61', 'b') AS e,
  concat(X'61', null) AS f
----
a boolean | b string | c string | d binary | e string | f string
true | "" | NULL | X'6162' | "ab" | NULL

-- case concat_fails
SELECT concat(array(1), 'a') AS a
----
error DATATYPE_MISMATCH

-- case concat_fails_2
SELECT concat(map(), map()) AS a
----
error DATATYPE_MISMATCH

-- case concat
SELECT concat(array(1), array('2')) AS a,
  concat_ws(',') AS b,
  concat_ws(',', array('a', null), null, 'b', array()) AS c,
  concat_ws(',', array(1, 2)) AS d,
  concat_ws(null, 'a') AS e,
  concat_ws('', 'a', '', 'b') AS f
----
a array<bigint> | b string | c string | d string | e string | f string
[1, 2] | "" | "a,b" | "1,2" | NULL | "ab"

-- case elt_fails
SELECT elt(0, 'a') AS a
----
error INVALID_ARRAY_INDEX

-- case elt
SELECT elt(2, 'a', 1) AS a,
  elt(null, 'a') AS b,
  elt(1, X'61') AS c,
  repeat('ab', -1) AS d,
  repeat(1, '2') AS e,
  space(-1) AS f
----
a string | b string | c binary | d string | e string | f string
"1" | NULL | X'61' | "" | "11" | ""

-- case lpad
SELECT lpad('a', 3) AS a,
  hex(lpad(X'61', 3)) AS b,
  hex(rpad(X'61', 4, X'0102')) AS c,
  lpad('aé🐟', 2, 'x') AS d,
  lpad(X'61', 3, 'x') AS e,
  replace('aaa', '', 'x') AS f
----
a string | b string | c string | d string | e string | f string
"  a" | "000061" | "61010201" | "aé" | "xxa" | "aaa"

-- case replace
SELECT replace('aaa', 'aa') AS a,
  translate('abc', '', 'x') AS b,
  translate('a🐟', '🐟a', 'xyz') AS c,
  overlay('abcdef', 'X', 3) AS d,
  overlay('abcdef' placing 'XY' from 3 for 0) AS e,
  overlay('abc', 'X', 9) AS f
----
a string | b string | c string | d string | e string | f string
"a" | "abc" | "yx" | "abXdef" | "abXYcdef" | "abcX"

-- case overlay
SELECT overlay('abc', 'X', 0) AS a,
  overlay('abc', 'X', -1, 1) AS b,
  overlay('abc', 'X', 2, -1) AS c,
  overlay(X'616263', X'58', 2) AS d,
  reverse('aé🐟') AS e,
  reverse(123) AS f
----
a string | b string | c string | d binary | e string | f string
"Xabc" | "Xabc" | "aXc" | X'615863' | "🐟éa" | "321"

-- case mask_fails
SELECT mask('a', 'QQ') AS a
----
error DATATYPE_MISMATCH

-- case mask_fails_2
SELECT mask(123) AS a
----
error DATATYPE_MISMATCH

-- case reverse
SELECT reverse(null) AS a,
  mask('aB1-', 'Q') AS b,
  format_string('%5.2f|%-8.3f|%08.2f|%+.1f|%,.2f|%(.1f', 3.14159D, 2.5D, -3.5D, 0.25D, 1234567.891D, -1D) AS c,
  format_string('%e|%.2E|%g|%g|%g', 12345.678D, 0.000999999D, 0.0001D, 123456789D, 0D) AS d,
  format_string('%.0f %.2f %f', 0.5D, 1.005D, 1e20) AS e,
  format_string('%f %5.1f', double('nan'), double('-inf')) AS f
----
a string | b string | c string | d string | e string | f string
NULL | "xQn-" | " 3.14|2.500   |-0003.50|+0.3|1,234,567.89|(1.0)" | "1.234568e+04|1.00E-03|0.000100000|1.23457e+08|0.00000" | "1 1.01 100000000000000000000.000000" | "NaN -Infinity"

-- case format_string_fails
SELECT format_string('%0$s', 1) AS a
----
error INVALID_PARAMETER_VALUE

-- case format_string
SELECT format_string('%x %X %o %#x %04x', -1, 255, 8, 255, 10) AS a,
  format_string('%c %b %b %B %S %.2s %% %<s', 65, null, 1, true, 'a', 'xyz') AS b,
  format_string(null, 1) AS c,
  printf('% d|%(d', 5, -5) AS d,
  format_string('%.3f', 0.1F) AS e,
  format_string('%s', array(1)) AS f
----
a string | b string | c string | d string | e string | f string
"ffffffff FF 10 0xff 000a" | "A false true TRUE A xy % xyz" | NULL | " 5|(5)" | "0.100" | "[1]"

-- case format_number
SELECT format_number(0.5D, 0) AS a,
  format_number(1.005D, 2) AS b,
  format_number(2.675, 2) AS c,
  format_number(-0.001D, 2) AS d,
  format_number(1e20, 2) AS e,
  format_number(0.1D, 20) AS f
----
a string | b string | c string | d string | e string | f string
"0" | "1.00" | "2.68" | "-0.00" | "100,000,000,000,000,000,000.00" | "0.10000000000000000000"

-- case format_number_2
SELECT format_number(1, -1) AS a,
  format_number(double('nan'), 2) AS b,
  format_number(double('-inf'), 2) AS c,
  format_number(0.1F, 10) AS d,
  format_number(0.256, '0.0%') AS e,
  format_number(1234.5, '$#,###.00') AS f
----
a string | b string | c string | d string | e string | f string
NULL | "NaN" | "-∞" | "0.1000000015" | "25.6%" | "$1,234.50"

-- case format_number_3
SELECT format_number(0.5, '#.00') AS a,
  format_number(0.5, '#.##') AS b,
  format_number(0, '#') AS c,
  format_number(-5, '0;(0)') AS d,
  format_number(1234.5, '') AS e,
  format_number(1234567, '#,####') AS f
----
a string | b string | c string | d string | e string | f string
".50" | "0.5" | "0" | "(5)" | "1,234" | "123,4567"

-- case format_number_4
SELECT format_number(0.5, '##################.###') AS a,
  to_char(12.3, 'S999.99') AS b,
  to_char(-12.3, 'S9,999.99') AS c,
  to_char(-12.3, '999.99S') AS d,
  to_char(12.3, 'MI999.9') AS e,
  to_char(-12.3, 'MI999.9') AS f
----
a string | b string | c string | d string | e string | f string
"0.5" | " +12.30" | "   -12.30" | " 12.30-" | "  12.3" | " -12.3"

-- case to_char
SELECT to_char(-12, '9999PR') AS a,
  to_char(12, '9999PR') AS b,
  to_char(12, '$9999') AS c,
  to_char(-12, 'S$9999') AS d,
  to_char(0, '999') AS e,
  to_char(0, '9') AS f
----
a string | b string | c string | d string | e string | f string
"  <12>" | "  12  " | "$  12" | "-$  12" | "   " | " "

-- case to_char_2
SELECT to_char(0.5, '.99') AS a,
  to_char(0.5, 'S9.9') AS b,
  to_char(1.234, '9.99') AS c,
  to_char(12345, '9,999') AS d,
  to_char(12, '99.') AS e,
  to_char(12, '9G999D9') AS f
----
a string | b string | c string | d string | e string | f string
".50" | " +.5" | "#.##" | "# ###" | "12 " | "   12.0"

-- case to_char_fails
SELECT to_char(12, '99$') AS a
----
error INVALID_FORMAT

-- case to_char_fails_2
SELECT to_char(12, 'x') AS a
----
error INVALID_FORMAT

-- case to_char_fails_3
SELECT to_char(12, '') AS a
----
error INVALID_FORMAT

-- case to_char_fails_4
SELECT to_char(12, ',99') AS a
----
error INVALID_FORMAT

-- case to_char_fails_5
SELECT to_char(12, 'S99S') AS a
----
error INVALID_FORMAT

-- case to_char_3
SELECT to_char(1.5D, '9.9') AS a,
  to_char('1.5', '9.9') AS b,
  to_char(12, null) AS c,
  to_char(X'6162', 'hex') AS d,
  to_char(X'6162', 'base64') AS e,
  to_char(X'6162', 'utf-8') AS f
----
a string | b string | c string | d string | e string | f string
"1.5" | "1.5" | NULL | "6162" | "YWI=" | "ab"

-- case to_char_fails_6
SELECT to_char(X'6162', 'x') AS a
----
error INVALID_PARAMETER_VALUE

-- case to_char_4
SELECT to_char(5, '0,000') AS a,
  to_char(5, '9099') AS b,
  to_number('12-', '99MI') AS c,
  to_number('<12>', '99PR') AS d,
  to_number('12', '99PR') AS e,
  to_number('+1', 'S9') AS f
----
a string | b string | c decimal(2,0) | d decimal(2,0) | e decimal(2,0) | f decimal(1,0)
"0,005" | "   5" | -12 | -12 | 12 | 1

-- case to_number_fails
SELECT to_number('+1', 'MI9') AS a
----
error INVALID_FORMAT

-- case to_number_fails_2
SELECT to_number('1', '$9') AS a
----
error INVALID_FORMAT

-- case to_number_fails_3
SELECT to_number('1234', '9,999') AS a
----
error INVALID_FORMAT

-- case to_number_fails_4
SELECT to_number('1.234', '9.99') AS a
----
error INVALID_FORMAT

-- case to_number
SELECT to_number('-$1', 'S$9') AS a,
  to_number(' 1 ', '9') AS b,
  to_number('1 2', '99') AS c,
  to_number('1,23', '9,999') AS d,
  to_number('1.2', '9.00') AS e,
  to_number('.5', '9.9') AS f
----
a decimal(1,0) | b decimal(1,0) | c decimal(2,0) | d decimal(4,0) | e decimal(3,2) | f decimal(2,1)
-1 | 1 | 12 | 123 | 1.20 | 0.5

-- case to_number_fails_5
SELECT to_number('1', '099') AS a
----
error INVALID_FORMAT

-- case try_to_number_fails
SELECT try_to_number('1', 'x') AS a
----
error INVALID_FORMAT

-- case to_number_fails_6
SELECT to_number('5', '0,000') AS a
----
error INVALID_FORMAT

-- case to_number_2
SELECT to_number('1.', '9.9') AS a,
  to_number('1', null) AS b,
  initcap('o''neil mc-donald') AS c,
  lower('İI') AS d,
  upper('ŉ') AS e,
  lpad('a', 5, '') AS f
----
a decimal(2,1) | b decimal(10,0) | c string | d string | e string | f string
1.0 | NULL | "O'neil Mc-donald" | "i̇i" | "ʼN" | "a"

-- case rpad
SELECT rpad('', 0, 'x') AS a,
  lpad(5, '3', 0) AS b,
  substring(null, 1) AS c,
  substr('abcdef' from 2 for 2) AS d,
  left(12345, 2) AS e,
  instr('aé🐟b', 'b') AS f
----
a string | b string | c string | d string | e string | f int
"" | "005" | NULL | "bc" | "12" | 4

-- case locate_2
SELECT locate('b', 'aé🐟b', 4) AS a,
  translate('hello', 'lo', '') AS b,
  repeat('', 2147483647) AS c,
  concat_ws(1, 2, 3) AS d,
  concat(1, date'2024-01-01', true) AS e,
  concat(1.50) AS f
----
a int | b string | c string | d string | e string | f string
4 | "he" | "" | "213" | "12024-01-01true" | "1.50"

-- case char_length
SELECT char_length(1e10) AS a,
  levenshtein('kitten', 'sitting', 3) AS b,
  soundex('éa') AS c,
  overlay('aé🐟b' placing 'X' from 2 for 2) AS d,
  split_part('a,b', ',', null) AS e,
  format_string('%5s|%-5s|%5.1s|', 'é', 'b', 'xyz') AS f
----
a int | b int | c string | d string | e string | f string
6 | 3 | "éa" | "aXb" | NULL | "    é|b    |    x|"

-- case format_string_2
SELECT format_string('%05d|%,d|%+d', -42, -1234567L, 0Y) AS a,
  format_string('%x', -1Y) AS b,
  format_string('%10.3e|%010.2f', -1234.5D, -1.5D) AS c,
  format_string('%.10g|%.1g', 1234.5D, 15D) AS d,
  format_string('%s %s', 1e10, 1.5F) AS e,
  format_string('a%nb') AS f
----
a string | b string | c string | d string | e string | f string
"-0042|-1,234,567|+0" | "ff" | "-1.235e+03|-000001.50" | "1234.500000|2e+01" | "1.0E10 1.5" | "a\nb"

-- case format_number_5
SELECT format_number(12345.6789F, 3) AS a,
  format_number(99999999999999999999.995, 2) AS b,
  format_number(1, null) AS c,
  format_number(1234.567, '#,###.##') AS d,
  format_number(-1234.567, '$#,##0.0') AS e,
  format_number(5, '0.00 kg') AS f
----
a string | b string | c string | d string | e string | f string
"12,345.679" | "100,000,000,000,000,000,000.00" | NULL | "1,234.57" | "-$1,234.6" | "5.00 kg"

-- case to_char_5
SELECT to_char(1234.5, '$9,999.99S') AS a,
  to_char(-0.5, 'MI0.0') AS b,
  to_char(100, '99') AS c,
  to_char(-100, 'S99') AS d,
  to_char(1000000, '9,999,999') AS e,
  to_char(12, '9,999,999') AS f
----
a string | b string | c string | d string | e string | f string
"$1,234.50+" | "-0.5" | "##" | "-##" | "1,000,000" | "       12"

-- case to_number_fails_7
SELECT to_number('-1.5', '9.9') AS a
----
error INVALID_FORMAT

-- case to_char_6
SELECT to_char(0, '990.00') AS a,
  to_char(0, '.99') AS b,
  to_number('$1,234.50-', '$9,999.99S') AS c,
  to_number('12,345', '999,999') AS d,
  to_number('001', '999') AS e,
  to_number('1,2,3', '9,9,9') AS f
----
a string | b string | c decimal(6,2) | d decimal(6,0) | e decimal(3,0) | f decimal(3,0)
"  0.00" | ".00" | -1234.50 | 12345 | 1 | 123
