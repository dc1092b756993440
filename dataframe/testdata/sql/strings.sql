CREATE TEMP VIEW words AS SELECT * FROM VALUES
  (1, 'harbour light'),
  (2, ''),
  (3, NULL),
  (4, 'Žlutý kůň'),
  (5, '東京都 渋谷区'),
  (6, 'a🐟b🐠c'),
  (7, '  padded  '),
  (8, 'x')
  AS t(id, s);

CREATE TEMP VIEW slices AS SELECT * FROM VALUES
  (1, 'mackerel', 3, 4),
  (2, 'mackerel', 0, 3),
  (3, 'mackerel', -3, 2),
  (4, 'mackerel', 9, 1),
  (5, 'mackerel', 2, 0),
  (6, 'mackerel', 2, -1),
  (7, 'crème brûlée', 3, 7),
  (8, '🐟🐠🐡🦈', -2, 5),
  (9, '', 1, 1),
  (10, NULL, 1, 1),
  (11, 'mackerel', NULL, 2),
  (12, 'mackerel', 2, NULL)
  AS t(id, s, p, n);

CREATE TEMP VIEW pairs AS SELECT * FROM VALUES
  (1, 'banana', 'an'),
  (2, 'banana', ''),
  (3, '', ''),
  (4, '', 'a'),
  (5, 'Ölçü birimi', 'çü'),
  (6, '🐟 and 🐠', '🐠'),
  (7, 'Banana', 'b'),
  (8, 'a.c', '.'),
  (9, 'aaaa', 'aa'),
  (10, NULL, 'a'),
  (11, 'abc', NULL)
  AS t(id, s, u);

CREATE TEMP VIEW lists AS SELECT * FROM VALUES
  (1, 'red,green,blue'),
  (2, ',lead'),
  (3, 'trail,,'),
  (4, 'one'),
  (5, ''),
  (6, ','),
  (7, 'été,冬,🌊'),
  (8, NULL)
  AS t(id, s);

CREATE TEMP VIEW logs AS SELECT * FROM VALUES
  (1, 'GET /cart/42 200 17ms'),
  (2, 'POST /pay 503 1204ms retry=3'),
  (3, 'get /café/7 404 2ms'),
  (4, 'no numbers here'),
  (5, ''),
  (6, NULL)
  AS t(id, s);

CREATE TEMP VIEW urls AS SELECT * FROM VALUES
  (1, 'https://shop.example.com/a/b.html?q=red+shoes&page=2#top'),
  (2, 'http://ann:pw@example.org:8080/'),
  (3, 'https://example.net'),
  (4, 'https://example.com/p%20q?name=J%C3%BCrgen&empty=&name=second'),
  (5, '/only/path?page=9'),
  (6, NULL)
  AS t(id, s);

CREATE TEMP VIEW amounts AS SELECT * FROM VALUES
  (1, 1234567.891, 1234567.891D, 1234567L),
  (2, -0.500, -0.5D, -42L),
  (3, 0.000, 0.0D, 0L),
  (4, 2.125, 2.125D, 999L),
  (5, 999.995, 999.996D, -1000L),
  (6, NULL, NULL, NULL)
  AS t(id, m, x, n);

CREATE TEMP VIEW opts AS SELECT * FROM VALUES
  (1, 1, 2, 0.5D, 10.25, 'p', true),
  (2, NULL, 7, NULL, -3.50, '', false),
  (3, 5, NULL, 9.75D, NULL, NULL, NULL),
  (4, NULL, NULL, NULL, NULL, 'q', true),
  (5, 0, 0, -1.0D, 0.00, 'P', false)
  AS t(id, a, b, x, m, s, ok);

-- case length_counts_code_points
SELECT id, length(s) AS n, char_length(s) AS chars, character_length(s) AS chars2, len(s) AS n2 FROM words
----
id int | n int | chars int | chars2 int | n2 int
1 | 13 | 13 | 13 | 13
2 | 0 | 0 | 0 | 0
3 | NULL | NULL | NULL | NULL
4 | 9 | 9 | 9 | 9
5 | 7 | 7 | 7 | 7
6 | 5 | 5 | 5 | 5
7 | 10 | 10 | 10 | 10
8 | 1 | 1 | 1 | 1

-- case octet_and_bit_length
SELECT id, octet_length(s) AS bytes, bit_length(s) AS bits, length(CAST(s AS BINARY)) AS binary_length FROM words
----
id int | bytes int | bits int | binary_length int
1 | 13 | 104 | 13
2 | 0 | 0 | 0
3 | NULL | NULL | NULL
4 | 13 | 104 | 13
5 | 19 | 152 | 19
6 | 11 | 88 | 11
7 | 10 | 80 | 10
8 | 1 | 8 | 1

-- case upper_lower_change_length
SELECT id, upper(s) AS up, lower(s) AS down, length(upper(s)) AS up_length, length(lower(s)) AS down_length
FROM VALUES (1, 'Straße'), (2, 'ΟΔΟΣ ΣΟΦΟΣ'), (3, 'İzmir'), (4, 'ﬁsh'), (5, NULL) AS t(id, s)
----
id int | up string | down string | up_length int | down_length int
1 | "STRASSE" | "straße" | 7 | 6
2 | "ΟΔΟΣ ΣΟΦΟΣ" | "οδος σοφος" | 10 | 10
3 | "İZMIR" | "i̇zmir" | 5 | 6
4 | "FISH" | "ﬁsh" | 4 | 3
5 | NULL | NULL | NULL | NULL

-- case initcap_splits_on_spaces_only
SELECT id, initcap(s) AS title
FROM VALUES (1, 'jean-luc o\'neil'), (2, 'mcDONALD  farm'), (3, 'élodie ÅSTRÖM'),
  (4, '3rd street'), (5, 'snake_case.name'), (6, 'tab\tseparated'), (7, ''), (8, NULL) AS t(id, s)
----
id int | title string
1 | "Jean-luc O'neil"
2 | "Mcdonald  Farm"
3 | "Élodie Åström"
4 | "3rd Street"
5 | "Snake_case.name"
6 | "Tab\tseparated"
7 | ""
8 | NULL

-- case substring_positions_from_columns
SELECT id, substring(s, p, n) AS part FROM slices
----
id int | part string
1 | "cker"
10 | NULL
11 | NULL
12 | NULL
2 | "mac"
3 | "re"
4 | ""
5 | ""
6 | ""
7 | "ème brû"
8 | "🐡🦈"
9 | ""

-- case substring_to_the_end
SELECT id, substr(s, p) AS rest, substring(s, p, 2147483647) AS longest FROM slices
----
id int | rest string | longest string
1 | "ckerel" | "ckerel"
10 | NULL | NULL
11 | NULL | NULL
12 | "ackerel" | "ackerel"
2 | "mackerel" | "mackerel"
3 | "rel" | "rel"
4 | "" | ""
5 | "ackerel" | "ackerel"
6 | "ackerel" | "ackerel"
7 | "ème brûlée" | "ème brûlée"
8 | "🐡🦈" | "🐡🦈"
9 | "" | ""

-- case substring_from_for_syntax
SELECT id, substring(s FROM 2 FOR 3) AS middle, substring(s FROM -2) AS tail, substring(s, 0, 2) AS from_zero,
  substring(s, 50, 2) AS beyond
FROM words
----
id int | middle string | tail string | from_zero string | beyond string
1 | "arb" | "ht" | "ha" | ""
2 | "" | "" | "" | ""
3 | NULL | NULL | NULL | NULL
4 | "lut" | "ůň" | "Žl" | ""
5 | "京都 " | "谷区" | "東京" | ""
6 | "🐟b🐠" | "🐠c" | "a🐟" | ""
7 | " pa" | "  " | "  " | ""
8 | "" | "x" | "x" | ""

-- case substring_of_binary_counts_bytes
SELECT id, substring(CAST(s AS BINARY), 2, 3) AS bytes, substring(CAST(s AS BINARY), -2) AS tail FROM words
----
id int | bytes binary | tail binary
1 | X'617262' | X'6874'
2 | X'' | X''
3 | NULL | NULL
4 | X'BD6C75' | X'C588'
5 | X'9DB1E4' | X'8CBA'
6 | X'F09F90' | X'A063'
7 | X'207061' | X'2020'
8 | X'' | X'78'

-- case substring_of_a_number
SELECT id, substr(n, 1, 4) AS head, substr(n, 5, 2) AS middle, right(n, 2) AS tail,
  lpad(n, 6, '0') AS padded
FROM VALUES (1, 20240229), (2, 7), (3, -1234), (4, NULL) AS t(id, n)
----
id int | head string | middle string | tail string | padded string
1 | "2024" | "02" | "29" | "202402"
2 | "7" | "" | "7" | "000007"
3 | "-123" | "4" | "34" | "0-1234"
4 | NULL | NULL | NULL | NULL

-- case left_right_lengths
SELECT id, left(s, p) AS l, right(s, p) AS r, left(s, 100) AS whole FROM slices
----
id int | l string | r string | whole string
1 | "mac" | "rel" | "mackerel"
10 | NULL | NULL | NULL
11 | NULL | NULL | "mackerel"
12 | "ma" | "el" | "mackerel"
2 | "" | "" | "mackerel"
3 | "" | "" | "mackerel"
4 | "mackerel" | "mackerel" | "mackerel"
5 | "ma" | "el" | "mackerel"
6 | "ma" | "el" | "mackerel"
7 | "crè" | "lée" | "crème brûlée"
8 | "" | "" | "🐟🐠🐡🦈"
9 | "" | "" | ""

-- case substring_index_counts
SELECT id, substring_index(s, '.', 1) AS first, substring_index(s, '.', -2) AS last_two,
  substring_index(s, '.', 0) AS none, substring_index(s, '.', 9) AS whole
FROM VALUES (1, 'eu.west.db.example'), (2, 'nodots'), (3, '.edge.'), (4, 'é.ü.ñ'),
  (5, ''), (6, NULL) AS t(id, s)
----
id int | first string | last_two string | none string | whole string
1 | "eu" | "db.example" | "" | "eu.west.db.example"
2 | "nodots" | "nodots" | "" | "nodots"
3 | "" | "edge." | "" | ".edge."
4 | "é" | "ü.ñ" | "" | "é.ü.ñ"
5 | "" | "" | "" | ""
6 | NULL | NULL | NULL | NULL

-- case substring_index_delimiter_column
SELECT id, substring_index(s, u, 1) AS before, substring_index(s, u, -1) AS after FROM pairs
----
id int | before string | after string
1 | "b" | "a"
10 | NULL | NULL
11 | NULL | NULL
2 | "" | ""
3 | "" | ""
4 | "" | ""
5 | "Öl" | " birimi"
6 | "🐟 and " | ""
7 | "Banana" | "Banana"
8 | "a" | "c"
9 | "" | ""

-- case split_part_positions
SELECT id, split_part(s, ',', 1) AS first, split_part(s, ',', 2) AS second, split_part(s, ',', -1) AS last,
  split_part(s, ',', 9) AS beyond, split_part(s, ',', -9) AS before
FROM lists
----
id int | first string | second string | last string | beyond string | before string
1 | "red" | "green" | "blue" | "" | ""
2 | "" | "lead" | "lead" | "" | ""
3 | "trail" | "" | "" | "" | ""
4 | "one" | "" | "one" | "" | ""
5 | "" | "" | "" | "" | ""
6 | "" | "" | "" | "" | ""
7 | "été" | "冬" | "🌊" | "" | ""
8 | NULL | NULL | NULL | NULL | NULL

-- case split_part_zero_fails
SELECT id, split_part(s, ',', id - 1) AS part FROM lists
----
error INVALID_INDEX_OF_ZERO

-- case trim_removes_spaces_only
SELECT id, trim(s) AS b, ltrim(s) AS l, rtrim(s) AS r
FROM VALUES (1, '  both  '), (2, '\ttab\t'), (3, ' line\n'), (4, '\u00A0nbsp\u00A0'),
  (5, '\u3000wide '), (6, '   '), (7, ''), (8, NULL) AS t(id, s)
----
id int | b string | l string | r string
1 | "both" | "both  " | "  both"
2 | "\ttab\t" | "\ttab\t" | "\ttab\t"
3 | "line\n" | "line\n" | " line\n"
4 | "\u00a0nbsp\u00a0" | "\u00a0nbsp\u00a0" | "\u00a0nbsp\u00a0"
5 | "\u3000wide" | "\u3000wide " | "\u3000wide"
6 | "" | "" | ""
7 | "" | "" | ""
8 | NULL | NULL | NULL

-- case trim_takes_a_set_of_characters
SELECT id, trim(LEADING '0' FROM s) AS l, trim(TRAILING '0y' FROM s) AS r, trim(BOTH 'yx«»'
  FROM s) AS b, btrim(s, '0x') AS b2
FROM VALUES (1, '0012300'), (2, 'xyxhixyy'), (3, '000'), (4, '«é»'), (5, ''), (6, NULL) AS t(id, s)
----
id int | l string | r string | b string | b2 string
1 | "12300" | "00123" | "0012300" | "123"
2 | "xyxhixyy" | "xyxhix" | "hi" | "yxhixyy"
3 | "" | "" | "000" | ""
4 | "«é»" | "«é»" | "é" | "«é»"
5 | "" | "" | "" | ""
6 | NULL | NULL | NULL | NULL

-- case trim_characters_from_a_column
SELECT id, trim(u FROM s) AS b, btrim(s, u) AS b2, trim(TRAILING u FROM s) AS r FROM pairs
----
id int | b string | b2 string | r string
1 | "b" | "b" | "b"
10 | NULL | NULL | NULL
11 | NULL | NULL | NULL
2 | "banana" | "banana" | "banana"
3 | "" | "" | ""
4 | "" | "" | ""
5 | "Ölçü birimi" | "Ölçü birimi" | "Ölçü birimi"
6 | "🐟 and " | "🐟 and " | "🐟 and "
7 | "Banana" | "Banana" | "Banana"
8 | "a.c" | "a.c" | "a.c"
9 | "" | "" | ""

-- case pad_lengths_and_fillers
SELECT id, lpad(s, n, f) AS l, rpad(s, n, f) AS r
FROM VALUES (1, 'ab', 7, 'xyz'), (2, 'ab', 5, '·→'), (3, 'ab', 5, ''), (4, 'abc', 2, ''),
  (5, 'ab', 0, 'x'), (6, 'ab', -2, 'x'), (7, '', 2, '0'), (8, 'ab', NULL, 'x'), (9, 'ab', 4, NULL) AS t(id, s,
  n, f)
----
id int | l string | r string
1 | "xyzxyab" | "abxyzxy"
2 | "·→·ab" | "ab·→·"
3 | "ab" | "ab"
4 | "ab" | "ab"
5 | "" | ""
6 | "" | ""
7 | "00" | "00"
8 | NULL | NULL
9 | NULL | NULL

-- case repeat_and_space
SELECT id, repeat(left(s, 2), n) AS repeated, concat('[', space(p), ']') AS gap FROM slices
----
id int | repeated string | gap string
1 | "mamamama" | "[   ]"
10 | NULL | "[ ]"
11 | "mama" | NULL
12 | NULL | "[  ]"
2 | "mamama" | "[]"
3 | "mama" | "[]"
4 | "ma" | "[         ]"
5 | "" | "[  ]"
6 | "" | "[  ]"
7 | "crcrcrcrcrcrcr" | "[   ]"
8 | "🐟🐠🐟🐠🐟🐠🐟🐠🐟🐠" | "[]"
9 | "" | "[ ]"

-- case concat_casts_other_types
SELECT id, concat('a=', a) AS of_int, concat(x, '|', m) AS of_fractions, 'ok:' || ok AS of_boolean,
  a || b AS of_two_ints
FROM opts
----
id int | of_int string | of_fractions string | of_boolean string | of_two_ints string
1 | "a=1" | "0.5|10.25" | "ok:true" | "12"
2 | NULL | NULL | "ok:false" | NULL
3 | "a=5" | NULL | NULL | NULL
4 | NULL | NULL | "ok:true" | NULL
5 | "a=0" | "-1.0|0.00" | "ok:false" | "00"

-- case concat_ws_skips_nulls_keeps_empties
SELECT id, concat_ws('|', s, CAST(a AS STRING), CAST(b AS STRING)) AS joined, concat_ws(s, 'l', 'r') AS separator_column,
  concat_ws('-', CAST(a AS STRING)) AS alone
FROM opts
----
id int | joined string | separator_column string | alone string
1 | "p|1|2" | "lpr" | "1"
2 | "|7" | "lr" | ""
3 | "5" | NULL | "5"
4 | "q" | "lqr" | ""
5 | "P|0|0" | "lPr" | "0"

-- case concat_ws_of_mixed_types
SELECT id, concat_ws(',', a, x, m, ok, DATE'2024-05-06') AS line FROM opts
----
id int | line string
1 | "1,0.5,10.25,true,2024-05-06"
2 | "-3.50,false,2024-05-06"
3 | "5,9.75,2024-05-06"
4 | "true,2024-05-06"
5 | "0,-1.0,0.00,false,2024-05-06"

-- case string_literal_escapes
SELECT id, s || 'it\'s' AS quoted, s || 'a\tb\n' AS controls, s || '\\d' AS backslash,
  s || '\d' AS unknown_escape, s || r'\d\n' AS raw, s || "dq" AS double_quoted, s || '\u00e9' AS unicode,
  s || 'two' ' parts' AS adjacent
FROM words
WHERE id = 8
----
id int | quoted string | controls string | backslash string | unknown_escape string | raw string | double_quoted string | unicode string | adjacent string
8 | "xit's" | "xa\tb\n" | "x\\d" | "xd" | "x\\d\\n" | "xdq" | "xé" | "xtwo parts"

-- case elt_and_find_in_set
SELECT id, elt(id % 3 + 1, s, 'second', NULL) AS picked, find_in_set('green', s) AS green,
  find_in_set('', s) AS empty, find_in_set('冬', s) AS winter, find_in_set('red,green', s) AS with_comma
FROM lists
----
id int | picked string | green int | empty int | winter int | with_comma int
1 | "second" | 2 | 0 | 0 | 0
2 | NULL | 0 | 1 | 0 | 0
3 | "trail,," | 0 | 2 | 0 | 0
4 | "second" | 0 | 0 | 0 | 0
5 | NULL | 0 | 1 | 0 | 0
6 | "," | 0 | 1 | 0 | 0
7 | "second" | 0 | 0 | 2 | 0
8 | NULL | NULL | NULL | NULL | NULL

-- case instr_counts_characters
SELECT id, instr(s, u) AS i, locate(u, s) AS l, position(u IN s) AS p FROM pairs
----
id int | i int | l int | p int
1 | 2 | 2 | 2
10 | NULL | NULL | NULL
11 | NULL | NULL | NULL
2 | 1 | 1 | 1
3 | 1 | 1 | 1
4 | 0 | 0 | 0
5 | 3 | 3 | 3
6 | 7 | 7 | 7
7 | 0 | 0 | 0
8 | 2 | 2 | 2
9 | 1 | 1 | 1

-- case locate_with_start
SELECT id, locate('ni', s, p) AS found
FROM VALUES (1, 'énième énigme', 1), (2, 'énième énigme', 3), (3, 'énième énigme', 9),
  (4, 'énième énigme', 10), (5, 'énième énigme', 0), (6, 'énième énigme', -1), (7, 'énième énigme', 99),
  (8, 'énième énigme', NULL), (9, NULL, 1) AS t(id, s, p)
----
id int | found int
1 | 2
2 | 9
3 | 9
4 | 0
5 | 0
6 | 0
7 | 0
8 | 0
9 | NULL

-- case contains_startswith_endswith
SELECT id, contains(s, u) AS has, startswith(s, u) AS starts, endswith(s, u) AS ends FROM pairs
----
id int | has boolean | starts boolean | ends boolean
1 | true | false | false
10 | NULL | NULL | NULL
11 | NULL | NULL | NULL
2 | true | true | true
3 | true | true | true
4 | false | false | false
5 | true | false | false
6 | true | false | true
7 | false | false | false
8 | true | false | false
9 | true | true | true

-- case replace_is_literal
SELECT id, replace(s, u, '<>') AS swapped, replace(s, u) AS removed, replace(s, 'a', u) AS by_column FROM pairs
----
id int | swapped string | removed string | by_column string
1 | "b<><>a" | "ba" | "bannannan"
10 | NULL | NULL | NULL
11 | NULL | NULL | NULL
2 | "banana" | "banana" | "bnn"
3 | "" | "" | ""
4 | "" | "" | ""
5 | "Öl<> birimi" | "Öl birimi" | "Ölçü birimi"
6 | "🐟 and <>" | "🐟 and " | "🐟 🐠nd 🐠"
7 | "Banana" | "Banana" | "Bbnbnb"
8 | "a<>c" | "ac" | "..c"
9 | "<><>" | "" | "aaaaaaaa"

-- case translate_maps_and_deletes
SELECT id, translate(s, '() -', '') AS digits, translate(s, 'èûé', 'eue') AS plain,
  translate(s, 'abc', 'bc') AS shifted, translate(s, 'aa', '12') AS repeated_key
FROM VALUES (1, '(555) 010-2233'), (2, 'crème brûlée'), (3, 'aabbcc'), (4, ''), (5, NULL) AS t(id, s)
----
id int | digits string | plain string | shifted string | repeated_key string
1 | "5550102233" | "(555) 010-2233" | "(555) 010-2233" | "(555) 010-2233"
2 | "crèmebrûlée" | "creme brulee" | "rème crûlée" | "crème brûlée"
3 | "aabbcc" | "aabbcc" | "bbcc" | "11bbcc"
4 | "" | "" | "" | ""
5 | NULL | NULL | NULL | NULL

-- case like_wildcards_on_characters
SELECT id, s LIKE '_' AS one, s LIKE 'a_b_c' AS fishes, s LIKE '%k__' AS ending, s LIKE '%' AS anything,
  s LIKE '' AS empty, s NOT LIKE '%a%' AS no_a
FROM words
----
id int | one boolean | fishes boolean | ending boolean | anything boolean | empty boolean | no_a boolean
1 | false | false | false | true | false | false
2 | false | false | false | true | true | true
3 | NULL | NULL | NULL | NULL | NULL | NULL
4 | false | false | true | true | false | true
5 | false | false | false | true | false | true
6 | false | true | false | true | false | false
7 | false | false | false | true | false | false
8 | true | false | false | true | false | true

-- case like_escapes
SELECT id, s LIKE '%\%' AS percent, s LIKE 'a\_b' AS underscore, s LIKE 'a!_b' ESCAPE '!' AS bang,
  s LIKE '%\\\\%' AS backslash
FROM VALUES (1, '50%'), (2, '50 percent'), (3, 'a_b'), (4, 'axb'), (5, 'c:\\tmp'),
  (6, NULL) AS t(id, s)
----
id int | percent boolean | underscore boolean | bang boolean | backslash boolean
1 | true | false | false | false
2 | false | false | false | false
3 | false | true | true | false
4 | false | false | false | false
5 | false | false | false | true
6 | NULL | NULL | NULL | NULL

-- case like_pattern_from_a_column
SELECT id, s LIKE p AS matched, s ILIKE p AS any_case
FROM VALUES (1, 'invoice', 'in%'), (2, 'invoice', '%o_c_'), (3, 'invoice', 'IN%'),
  (4, 'abab', '%ab%ab%'), (5, 'aba', 'ab%ba'), (6, '', '%%'), (7, 'invoice', NULL) AS t(id, s, p)
----
id int | matched boolean | any_case boolean
1 | true | true
2 | true | true
3 | false | true
4 | true | true
5 | false | false
6 | true | true
7 | NULL | NULL

-- case ilike_non_ascii
SELECT id, s ILIKE 'éco%' AS school, s ILIKE '%сква' AS city, s NOT ILIKE '%NORMALE' AS other
FROM VALUES (1, 'ÉCOLE Normale'), (2, 'école'), (3, 'Ecole'), (4, 'МОСКВА'), (5, NULL) AS t(id, s)
----
id int | school boolean | city boolean | other boolean
1 | true | false | false
2 | true | false | true
3 | false | false | true
4 | false | true | true
5 | NULL | NULL | NULL

-- case like_dangling_escape_fails
SELECT id, s LIKE p AS matched FROM VALUES (1, 'ab', 'a\\') AS t(id, s, p)
----
error INVALID_FORMAT

-- case strings_sort_by_utf8_bytes, ordered
SELECT s
FROM VALUES (1, 'apple'), (2, 'Zebra'), (3, 'éclair'), (4, ''), (5, 'a '), (6, 'a'),
  (7, '10'), (8, '9'), (9, '🐟'), (10, 'ｚ'), (11, NULL) AS t(id, s)
ORDER BY s
----
s string
NULL
""
"10"
"9"
"Zebra"
"a"
"a "
"apple"
"éclair"
"ｚ"
"🐟"

-- case comparison_keeps_trailing_spaces
SELECT id, s = u AS equal, s < u AS less, s <=> u AS same
FROM VALUES (1, 'a', 'a '), (2, 'a', 'A'), (3, '', ' '), (4, '10', '9'), (5, 'é', 'z'),
  (6, NULL, 'a'), (7, NULL, NULL) AS t(id, s, u)
----
id int | equal boolean | less boolean | same boolean
1 | false | true | false
2 | false | false | false
3 | false | true | false
4 | false | true | false
5 | false | false | false
6 | NULL | NULL | false
7 | NULL | NULL | true

-- case levenshtein_by_character
SELECT id, levenshtein(s, u) AS distance
FROM VALUES (1, 'shoal', 'school'), (2, '', 'reef'), (3, 'naïve', 'naive'), (4, '🐟🐠', '🐠🐟'),
  (5, 'Tide', 'tide'), (6, 'same', 'same'), (7, NULL, 'a') AS t(id, s, u)
----
id int | distance int
1 | 2
2 | 4
3 | 1
4 | 2
5 | 1
6 | 0
7 | NULL

-- case levenshtein_with_threshold
SELECT id, levenshtein(s, u, 2) AS within_two, levenshtein(s, u, 0) AS exact
FROM VALUES (1, 'harbour', 'harbor'), (2, 'anchor', 'rancher'), (3, 'keel', 'mainsail'),
  (4, '', 'ab'), (5, 'a', NULL) AS t(id, s, u)
----
id int | within_two int | exact int
1 | 1 | -1
2 | 2 | -1
3 | -1 | -1
4 | 2 | -1
5 | NULL | NULL

-- case mask_hides_by_class
SELECT id, mask(s) AS hidden, mask(s, 'U', 'l', '#', '*') AS custom, mask(s, NULL, NULL, '0') AS digits_only
FROM VALUES (1, 'Card 4111-abCD'), (2, 'Ünï 7'), (3, ''), (4, NULL) AS t(id, s)
----
id int | hidden string | custom string | digits_only string
1 | "Xxxx nnnn-xxXX" | "Ulll*####*llUU" | "Card 0000-abCD"
2 | "Xxx n" | "Ull*#" | "Ünï 0"
3 | "" | "" | ""
4 | NULL | NULL | NULL

-- case rlike_finds_anywhere
SELECT id, s RLIKE '\\d{3} ' AS status, s RLIKE '^GET' AS anchored, regexp_like(s, '(?i)^get') AS any_case,
  s REGEXP 'ms$' AS ending, s NOT RLIKE 'pay|cart' AS other, s RLIKE '' AS empty
FROM logs
----
id int | status boolean | anchored boolean | any_case boolean | ending boolean | other boolean | empty boolean
1 | true | true | true | true | false | true
2 | true | false | false | false | false | true
3 | true | false | true | true | true | true
4 | false | false | false | false | true | true
5 | false | false | false | false | true | true
6 | NULL | NULL | NULL | NULL | NULL | NULL

-- case rlike_classes_are_ascii
SELECT id, s RLIKE '^\\w+$' AS word, s RLIKE '^\\d+$' AS digits, s RLIKE '\\s' AS has_space,
  s RLIKE '^\\p{L}+$' AS letters, s RLIKE '^.{3}$' AS three
FROM VALUES (1, 'abc_1'), (2, 'naïve'), (3, '१२३'), (4, '123'), (5, 'a\u00A0b'), (6, 'Ω'),
  (7, NULL) AS t(id, s)
----
id int | word boolean | digits boolean | has_space boolean | letters boolean | three boolean
1 | true | false | false | false | false
2 | false | false | false | true | false
3 | false | false | false | false | true
4 | true | true | false | false | true
5 | false | false | false | false | true
6 | false | false | false | true | false
7 | NULL | NULL | NULL | NULL | NULL

-- case regexp_pattern_from_a_column
SELECT id, s RLIKE p AS found, regexp_extract(s, p, 0) AS part, regexp_replace(s, p, '#') AS swapped
FROM VALUES (1, 'ab12', '[0-9]+'), (2, 'ab12', '^[a-z]'), (3, 'ab12', 'z'), (4, 'çé9', '[^0-9]+'),
  (5, 'ab12', NULL), (6, NULL, 'a') AS t(id, s, p)
----
id int | found boolean | part string | swapped string
1 | true | "12" | "ab#"
2 | true | "a" | "#b12"
3 | false | "" | "ab12"
4 | true | "çé" | "#9"
5 | NULL | NULL | NULL
6 | NULL | NULL | NULL

-- case single_backslash_is_lost_in_pattern
SELECT id, regexp_extract(s, '(\d+)', 1) AS lost, regexp_extract(s, '(\\d+)', 1) AS doubled,
  regexp_extract(s, r'(\d+)', 1) AS raw, s RLIKE '\.' AS any_character
FROM VALUES (1, 'add 12'), (2, 'a.b'), (3, 'xyz'), (4, NULL) AS t(id, s)
----
id int | lost string | doubled string | raw string | any_character boolean
1 | "dd" | "12" | "12" | true
2 | "" | "" | "" | true
3 | "" | "" | "" | true
4 | NULL | NULL | NULL | NULL

-- case regexp_extract_groups
SELECT id, regexp_extract(s, '(\\w+) (/\\S*)') AS verb, regexp_extract(s, '(\\w+) (/\\S*)', 2) AS path,
  regexp_extract(s, '\\d+ms', 0) AS whole
FROM logs
----
id int | verb string | path string | whole string
1 | "GET" | "/cart/42" | "17ms"
2 | "POST" | "/pay" | "1204ms"
3 | "get" | "/café/7" | "2ms"
4 | "" | "" | ""
5 | "" | "" | ""
6 | NULL | NULL | NULL

-- case regexp_extract_optional_group_is_empty
SELECT id, regexp_extract(s, 'ms( retry=(\\d+))?', 2) AS retries, try_cast(regexp_extract(s, '(\\d+)ms', 1) AS INT) AS millis
FROM logs
----
id int | retries string | millis int
1 | "" | 17
2 | "3" | 1204
3 | "" | 2
4 | "" | NULL
5 | "" | NULL
6 | NULL | NULL

-- case regexp_greedy_lazy_and_alternation
SELECT id, regexp_extract(s, '<(.+)>', 1) AS greedy, regexp_extract(s, '<(.+?)>', 1) AS lazy,
  regexp_extract(s, '(foo|foobar)', 1) AS first_branch
FROM VALUES (1, '<b>x</b><i>y</i>'), (2, 'foobar'), (3, '<>'), (4, NULL) AS t(id, s)
----
id int | greedy string | lazy string | first_branch string
1 | "b>x</b><i>y</i" | "b" | ""
2 | "" | "" | "foo"
3 | "" | "" | ""
4 | NULL | NULL | NULL

-- case regexp_extract_missing_group_fails
SELECT id, regexp_extract(s, '\\d+') AS number FROM logs
----
error INVALID_PARAMETER_VALUE

-- case regexp_extract_all_matches
SELECT id, regexp_extract_all(s, '(\\d+)') AS numbers, regexp_extract_all(s, '/[^/ ]+', 0) AS segments,
  regexp_extract_all(s, '(\\d+)(ms)?', 2) AS units
FROM logs
----
id int | numbers array<string> | segments array<string> | units array<string>
1 | ["42", "200", "17"] | ["/cart", "/42"] | ["", "", "ms"]
2 | ["503", "1204", "3"] | ["/pay"] | ["", "ms", ""]
3 | ["7", "404", "2"] | ["/café", "/7"] | ["", "", "ms"]
4 | [] | [] | []
5 | [] | [] | []
6 | NULL | NULL | NULL

-- case regexp_replace_group_references
SELECT id, regexp_replace(s, '(\\d{4})-(\\d\\d)-(\\d\\d)', '$3/$2/$1') AS dates, regexp_replace(s, '(\\w+), (\\w+)',
  '$2_$1x') AS names, regexp_replace(s, '[A-Z]', '[$0]') AS whole
FROM VALUES (1, '2024-03-09 to 2024-04-01'), (2, 'Lovelace, Ada'), (3, ''), (4, NULL) AS t(id, s)
----
id int | dates string | names string | whole string
1 | "09/03/2024 to 01/04/2024" | "2024-03-09 to 2024-04-01" | "2024-03-09 to 2024-04-01"
2 | "Lovelace, Ada" | "Ada_Lovelacex" | "[L]ovelace, [A]da"
3 | "" | "" | ""
4 | NULL | NULL | NULL

-- case regexp_replace_escapes_in_replacement
SELECT id, regexp_replace(s, '(\\d+)', '\\$$1') AS dollar, regexp_replace(s, '/', '\\\\') AS backslash,
  regexp_replace(s, '(\\d+)', '\\1') AS not_a_group, regexp_replace(s, '(\\d)', '$10') AS then_zero
FROM VALUES (1, 'cost 15'), (2, 'a/b'), (3, NULL) AS t(id, s)
----
id int | dollar string | backslash string | not_a_group string | then_zero string
1 | "cost $15" | "cost 15" | "cost 1" | "cost 1050"
2 | "a/b" | "a\\b" | "a/b" | "a/b"
3 | NULL | NULL | NULL | NULL

-- case regexp_replace_cleans_text
SELECT id, regexp_replace(s, '\\s+', ' ') AS spaced, regexp_replace(s, '[^0-9]', '') AS digits,
  regexp_replace(s, '[^\\x00-\\x7F]', '?') AS plain, regexp_replace(s, '^0+', '') AS unpadded
FROM VALUES (1, '  too   many\tgaps '), (2, '+1 (555) 010-9999'), (3, 'Déjà vu!'),
  (4, '000120'), (5, ''), (6, NULL) AS t(id, s)
----
id int | spaced string | digits string | plain string | unpadded string
1 | " too many gaps " | "" | "  too   many\tgaps " | "  too   many\tgaps "
2 | "+1 (555) 010-9999" | "15550109999" | "+1 (555) 010-9999" | "+1 (555) 010-9999"
3 | "Déjà vu!" | "" | "D?j? vu!" | "Déjà vu!"
4 | "000120" | "000120" | "000120" | "120"
5 | "" | "" | "" | ""
6 | NULL | NULL | NULL | NULL

-- case regexp_replace_from_position
SELECT id, regexp_replace(s, 'one', '1', 2) AS from_second, regexp_replace(s, 'one', '1', 40) AS beyond
FROM VALUES (1, 'one two one two'), (2, 'één one'), (3, 'one'), (4, NULL) AS t(id, s)
----
id int | from_second string | beyond string
1 | "one two 1 two" | "one two one two"
2 | "één 1" | "één one"
3 | "one" | "one"
4 | NULL | NULL

-- case regexp_count_substr_instr
SELECT id, regexp_count(s, '\\d+') AS numbers, regexp_substr(s, '\\d+ms') AS took,
  regexp_instr(s, '\\d') AS first_digit
FROM logs
----
id int | numbers int | took string | first_digit int
1 | 3 | "17ms" | 11
2 | 3 | "1204ms" | 11
3 | 3 | "2ms" | 11
4 | 0 | NULL | 0
5 | 0 | NULL | 0
6 | NULL | NULL | NULL

-- case regexp_word_boundaries_and_quoting
SELECT id, regexp_replace(s, '\\bcat\\b', 'dog') AS words, regexp_replace(s, '\\Q1+1\\E', 'two') AS quoted,
  regexp_replace(s, '(?:bob|con)(cat)', '$1') AS non_capturing
FROM VALUES (1, 'cat concat cat.'), (2, '1+1=2'), (3, 'bobcat'), (4, NULL) AS t(id, s)
----
id int | words string | quoted string | non_capturing string
1 | "dog concat dog." | "cat concat cat." | "cat cat cat."
2 | "1+1=2" | "two=2" | "1+1=2"
3 | "bobcat" | "bobcat" | "cat"
4 | NULL | NULL | NULL

-- case split_keeps_empty_fields
SELECT id, split(s, ',') AS parts, size(split(s, ',')) AS n FROM lists
----
id int | parts array<string> | n int
1 | ["red", "green", "blue"] | 3
2 | ["", "lead"] | 2
3 | ["trail", "", ""] | 3
4 | ["one"] | 1
5 | [""] | 1
6 | ["", ""] | 2
7 | ["été", "冬", "🌊"] | 3
8 | NULL | NULL

-- case split_with_limit
SELECT id, split(s, ',', 2) AS two, split(s, ',', 1) AS one, split(s, ',', 0) AS zero,
  split(s, ',', -1) AS negative
FROM lists
----
id int | two array<string> | one array<string> | zero array<string> | negative array<string>
1 | ["red", "green,blue"] | ["red,green,blue"] | ["red", "green", "blue"] | ["red", "green", "blue"]
2 | ["", "lead"] | [",lead"] | ["", "lead"] | ["", "lead"]
3 | ["trail", ","] | ["trail,,"] | ["trail", "", ""] | ["trail", "", ""]
4 | ["one"] | ["one"] | ["one"] | ["one"]
5 | [""] | [""] | [""] | [""]
6 | ["", ""] | [","] | ["", ""] | ["", ""]
7 | ["été", "冬,🌊"] | ["été,冬,🌊"] | ["été", "冬", "🌊"] | ["été", "冬", "🌊"]
8 | NULL | NULL | NULL | NULL

-- case split_delimiter_is_a_pattern
SELECT id, split(s, '.') AS any_character, split(s, '\\.') AS dot, split(s, '[|]') AS bar,
  split(s, '\\s+') AS words, split(s, ' *[;,] *') AS keys
FROM VALUES (1, 'a.b'), (2, 'a|b'), (3, ' two  gaps '), (4, 'k1; k2 ,k3'), (5, NULL) AS t(id, s)
----
id int | any_character array<string> | dot array<string> | bar array<string> | words array<string> | keys array<string>
1 | ["", "", "", ""] | ["a", "b"] | ["a.b"] | ["a.b"] | ["a.b"]
2 | ["", "", "", ""] | ["a|b"] | ["a", "b"] | ["a|b"] | ["a|b"]
3 | ["", "", "", "", "", "", "", "", "", "", "", ""] | [" two  gaps "] | [" two  gaps "] | ["", "two", "gaps", ""] | [" two  gaps "]
4 | ["", "", "", "", "", "", "", "", "", "", ""] | ["k1; k2 ,k3"] | ["k1; k2 ,k3"] | ["k1;", "k2", ",k3"] | ["k1", "k2", "k3"]
5 | NULL | NULL | NULL | NULL | NULL

-- case split_on_empty_pattern
SELECT id, split(s, '') AS characters FROM words
----
id int | characters array<string>
1 | ["h", "a", "r", "b", "o", "u", "r", " ", "l", "i", "g", "h", "t"]
2 | [""]
3 | NULL
4 | ["Ž", "l", "u", "t", "ý", " ", "k", "ů", "ň"]
5 | ["東", "京", "都", " ", "渋", "谷", "区"]
6 | ["a", "🐟", "b", "🐠", "c"]
7 | [" ", " ", "p", "a", "d", "d", "e", "d", " ", " "]
8 | ["x"]

-- case split_then_index
SELECT id, split(s, ',')[0] AS first, element_at(split(s, ','), -1) AS last, get(split(s, ','), 2) AS third,
  try_element_at(split(s, ','), 2) AS second
FROM lists
----
id int | first string | last string | third string | second string
1 | "red" | "blue" | "blue" | "green"
2 | "" | "lead" | NULL | "lead"
3 | "trail" | "" | "" | ""
4 | "one" | "one" | NULL | NULL
5 | "" | "" | NULL | NULL
6 | "" | "" | NULL | ""
7 | "été" | "🌊" | "🌊" | "冬"
8 | NULL | NULL | NULL | NULL

-- case split_index_out_of_range_fails
SELECT id, split(s, ',')[1] AS second FROM lists
----
error INVALID_ARRAY_INDEX

-- case format_string_integers
SELECT id, format_string('%d|%6d|%-6d|%06d|%+d', n, n, n, n, n) AS widths, format_string('%,d', n) AS grouped,
  format_string('%x', n) AS hexadecimal
FROM amounts
----
id int | widths string | grouped string | hexadecimal string
1 | "1234567|1234567|1234567|1234567|+1234567" | "1,234,567" | "12d687"
2 | "-42|   -42|-42   |-00042|-42" | "-42" | "ffffffffffffffd6"
3 | "0|     0|0     |000000|+0" | "0" | "0"
4 | "999|   999|999   |000999|+999" | "999" | "3e7"
5 | "-1000| -1000|-1000 |-01000|-1000" | "-1,000" | "fffffffffffffc18"
6 | "null|  null|null  |  null|null" | "null" | "null"

-- case format_string_text_and_nulls
SELECT id, format_string('%s/%s/%s/%s', a, x, m, ok) AS any_type, format_string('[%4s][%-4s]', s, s) AS padded,
  format_string('%2$s before %1$s', s, a) AS numbered
FROM opts
----
id int | any_type string | padded string | numbered string
1 | "1/0.5/10.25/true" | "[   p][p   ]" | "1 before p"
2 | "null/null/-3.50/false" | "[    ][    ]" | "null before "
3 | "5/9.75/null/null" | "[null][null]" | "5 before null"
4 | "null/null/null/true" | "[   q][q   ]" | "null before q"
5 | "0/-1.0/0.00/false" | "[   P][P   ]" | "0 before P"

-- case format_number_rounds_half_even
SELECT id, format_number(x, 2) AS of_double, format_number(m, 2) AS of_decimal, format_number(n, 1) AS of_bigint,
  format_number(m, 0) AS whole
FROM amounts
----
id int | of_double string | of_decimal string | of_bigint string | whole string
1 | "1,234,567.89" | "1,234,567.89" | "1,234,567.0" | "1,234,568"
2 | "-0.50" | "-0.50" | "-42.0" | "-0"
3 | "0.00" | "0.00" | "0.0" | "0"
4 | "2.12" | "2.12" | "999.0" | "2"
5 | "1,000.00" | "1,000.00" | "-1,000.0" | "1,000"
6 | NULL | NULL | NULL | NULL

-- case format_number_with_pattern
SELECT id, format_number(m, '#,##0.00') AS money, format_number(x, '0.#') AS short,
  format_number(n, '000000') AS padded
FROM amounts
----
id int | money string | short string | padded string
1 | "1,234,567.89" | "1234567.9" | "1234567"
2 | "-0.50" | "-0.5" | "-000042"
3 | "0.00" | "0" | "000000"
4 | "2.12" | "2.1" | "000999"
5 | "1,000.00" | "1000" | "-001000"
6 | NULL | NULL | NULL

-- case to_char_of_decimals
SELECT id, to_char(m, '9999.99') AS plain, to_char(m, '0000.00') AS zeros, to_char(m, '9,990.00MI') AS signed
FROM VALUES (1, 1234.50), (2, 7.05), (3, 0.25), (4, 0.00), (5, -86.40), (6, NULL) AS t(id, m)
----
id int | plain string | zeros string | signed string
1 | "1234.50" | "1234.50" | "1,234.50 "
2 | "   7.05" | "0007.05" | "    7.05 "
3 | "   0.25" | "0000.25" | "    0.25 "
4 | "   0.00" | "0000.00" | "    0.00 "
5 | "  86.40" | "0086.40" | "   86.40-"
6 | NULL | NULL | NULL

-- case to_char_too_wide_gives_hashes
SELECT id, to_char(n, '999') AS three, to_varchar(n, '00000') AS five, to_char(n, '$0,000') AS dollars
FROM VALUES (1, 7), (2, 999), (3, 1000), (4, NULL) AS t(id, n)
----
id int | three string | five string | dollars string
1 | "  7" | "00007" | "$0,007"
2 | "999" | "00999" | "$0,999"
3 | "###" | "01000" | "$1,000"
4 | NULL | NULL | NULL

-- case to_number_plain_formats
SELECT id, to_number(s, '99,999.99') AS amount, to_number(u, '$999') AS dollars
FROM VALUES (1, '1,234.50', '$12'), (2, '7.5', '$999'), (3, '12,000', '$0'), (4, NULL, NULL) AS t(id, s, u)
----
id int | amount decimal(7,2) | dollars decimal(3,0)
1 | 1234.50 | 12
2 | 7.50 | 999
3 | 12000.00 | 0
4 | NULL | NULL

-- case try_to_number_mismatches
SELECT id, try_to_number(s, '999') AS up_to_three, try_to_number(s, '000') AS exactly_three,
  try_to_number(s, 'S999.9') AS signed
FROM VALUES (1, '123'), (2, '-45'), (3, '1234'), (4, '12.5'), (5, '007'), (6, 'x'),
  (7, ''), (8, NULL) AS t(id, s)
----
id int | up_to_three decimal(3,0) | exactly_three decimal(3,0) | signed decimal(4,1)
1 | 123 | 123 | 123.0
2 | NULL | NULL | -45.0
3 | NULL | NULL | NULL
4 | NULL | NULL | 12.5
5 | 7 | 7 | 7.0
6 | NULL | NULL | NULL
7 | NULL | NULL | NULL
8 | NULL | NULL | NULL

-- case sha2_lengths
SELECT id, sha2(s, 224) AS b224, sha2(s, 256) AS b256, sha2(s, 384) AS b384, sha2(s, 512) AS b512,
  sha2(s, 0) AS b0
FROM words
WHERE id <= 4
----
id int | b224 string | b256 string | b384 string | b512 string | b0 string
1 | "38ad43d76a301da3f78130ea64a769ca64695499764e227a0d077528" | "7edbd40e7416329ebbb7ff003851f8e88a69ba91233f5af806928a61ee7d44cd" | "e80b58ad92c36e3fdf743d91c969d3deaa0837ef9fdb8f8ffd737cce0d4fb67e16635d32f4408c9347b309a942879e97" | "280f423042fa87a59d0953653f08188777eaaad0c8228709e5b8ac96cdf4de20eaa8464e0d188f5798936ec77ead28fe0eda258d8ffe6d954f14b9c33df76090" | "7edbd40e7416329ebbb7ff003851f8e88a69ba91233f5af806928a61ee7d44cd"
2 | "d14a028c2a3a2bc9476102bb288234c415a2b01f828ea62ac5b3e42f" | "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855" | "38b060a751ac96384cd9327eb1b1e36a21fdb71114be07434c0cc7bf63f6e1da274edebfe76f65fbd51ad2f14898b95b" | "cf83e1357eefb8bdf1542850d66d8007d620e4050b5715dc83f4a921d36ce9ce47d0d13c5d85f2b0ff8318d2877eec2f63b931bd47417a81a538327af927da3e" | "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
3 | NULL | NULL | NULL | NULL | NULL
4 | "ce1c1e164d88986c11a600a7b051b864b50b5767a2df96b1cd416659" | "5f16f923ff0da9655f5585bfdfc3a3bd09b296c4e294cc28888082f3f6d9f4bd" | "3716b43c8e4cf7856c6c2a433c6f959289766fa2e6029633a020bfba5e37f2a98f1e004a4bc78534590974a860962d3a" | "07297cc41d0bafd356c3acda0fb47b390f35b7395e13f29bb3415370c0a4d85c6b6ccbcb14dbf64c0a640b386b717bc89fdd9e28c25e4424b7bac208a5cee0d4" | "5f16f923ff0da9655f5585bfdfc3a3bd09b296c4e294cc28888082f3f6d9f4bd"

-- case crc32_is_unsigned
SELECT id, crc32(s) AS sum, crc32(s) % 16 AS bucket FROM words
----
id int | sum bigint | bucket bigint
1 | 757526262 | 6
2 | 0 | 0
3 | NULL | NULL
4 | 2558574707 | 3
5 | 2874528521 | 9
6 | 2788782147 | 3
7 | 3182216098 | 2
8 | 2363233923 | 3

-- case xxhash64_of_strings
SELECT id, xxhash64(s) AS h
FROM VALUES (1, ''), (2, 'a'), (3, 'abcd'), (4, 'abcdefgh'), (5, 'thirteen byte'),
  (6, '東京🐟'), (7, 'exactly thirty-two bytes of text'), (8, 'a longer piece of text that runs past sixty-four bytes, and then some more'),
  (9, NULL) AS t(id, s)
----
id int | h bigint
1 | -7444071767201028348
2 | -8582455328737087284
3 | -6810745876291105281
4 | 2470326616177429180
5 | -5826028583254318093
6 | 1988004146549423049
7 | 6548567339832981653
8 | -1132945157382147246
9 | 42

-- case hash_depends_on_integer_width
SELECT id, hash(n) AS of_int, hash(CAST(n AS TINYINT)) AS of_tinyint, hash(CAST(n AS BIGINT)) AS of_bigint,
  xxhash64(n) AS xx_int, xxhash64(CAST(n AS BIGINT)) AS xx_bigint
FROM VALUES (1, 0), (2, 1), (3, -1), (4, 127), (5, NULL) AS t(id, n)
----
id int | of_int int | of_tinyint int | of_bigint int | xx_int bigint | xx_bigint bigint
1 | 933211791 | 933211791 | -1670924195 | 3614696996920510707 | -5252525462095825812
2 | -559580957 | -559580957 | -1712319331 | -6698625589789238999 | -7001672635703045582
3 | -1604776387 | -1604776387 | -939490007 | 2017008487422258757 | 3858142552250413010
4 | 1135925485 | 1135925485 | -351318305 | 8632298611707923906 | 4269007880567061913
5 | 42 | 42 | 42 | 42 | 42

-- case hash_chains_columns_and_skips_nulls
SELECT id, hash(a, b) AS ab, hash(b, a) AS ba, hash(a, x, s, ok) AS mixed, xxhash64(a, b) AS xx_ab,
  xxhash64(a, x, s, ok) AS xx_mixed
FROM opts
----
id int | ab int | ba int | mixed int | xx_ab bigint | xx_mixed bigint
1 | -222940379 | 601480897 | 1019654434 | -8133857028838179022 | -5171225359519480844
2 | 1079293707 | 1079293707 | 1143746540 | 2786828215451145335 | 5333022629466737987
3 | 1023896466 | 1023896466 | 1266889786 | 504019808641096632 | -2418215304897607240
4 | 42 | 42 | 95010703 | 42 | 4391316106535529273
5 | 59727262 | 59727262 | 59547834 | 1151812168208346021 | 4694749463517009272

-- case hash_of_dates_and_floats
SELECT id, hash(d) AS of_date, hash(ts) AS of_timestamp, hash(x) AS of_double, hash(CAST(x AS FLOAT)) AS of_float,
  xxhash64(d, ts, x) AS xx
FROM VALUES (1, DATE'2024-02-29', TIMESTAMP'2024-02-29 12:00:00.5', 1.5D), (2, DATE'1960-01-01', TIMESTAMP'1960-01-01 00:00:00',
  -2.25D), (3, NULL, NULL, NULL) AS t(id, d, ts, x)
----
id int | of_date int | of_timestamp int | of_double int | of_float int | xx bigint
1 | 653915859 | 147717183 | 1290763749 | -221251528 | 2763608925625740448
2 | 1238262706 | -1530488822 | 170083257 | -1792172483 | 377755120883889008
3 | 42 | 42 | 42 | 42 | 42

-- case hash_of_arrays_and_structs
SELECT id, hash(array(a, b)) AS of_array, hash(struct(a, s)) AS of_struct, xxhash64(array(s, 'z')) AS xx_array,
  xxhash64(struct(a, s)) AS xx_struct
FROM opts
----
id int | of_array int | of_struct int | xx_array bigint | xx_struct bigint
1 | -222940379 | 1631921338 | 5232736065837354033 | 6159316245190373961
2 | 1079293707 | 142593372 | -5314043816583841930 | -7444071767201028348
3 | 1023896466 | 1023896466 | 6959616394252558107 | 504019808641096632
4 | 42 | 8338346 | 6794363570850333833 | 5295033635277817654
5 | 59727262 | 240471271 | -2204497649725819424 | 9161619720288650703

-- case base64_round_trip
SELECT id, base64(s) AS encoded, CAST(unbase64(base64(s)) AS STRING) AS decoded FROM words
----
id int | encoded string | decoded string
1 | "aGFyYm91ciBsaWdodA==" | "harbour light"
2 | "" | ""
3 | NULL | NULL
4 | "xb1sdXTDvSBrxa/FiA==" | "Žlutý kůň"
5 | "5p2x5Lqs6YO9IOa4i+iwt+WMug==" | "東京都 渋谷区"
6 | "YfCfkJ9i8J+QoGM=" | "a🐟b🐠c"
7 | "ICBwYWRkZWQgIA==" | "  padded  "
8 | "eA==" | "x"

-- case base64_of_long_input
SELECT id, base64(repeat('z', n)) AS encoded, length(unbase64(base64(repeat('z', n)))) AS bytes
FROM VALUES (1, 57), (2, 58), (3, 120) AS t(id, n)
----
id int | encoded string | bytes int
1 | "enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6" | 57
2 | "enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6\r\neg==" | 58
3 | "enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6\r\nenp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6enp6\r\nenp6enp6" | 120

-- case unbase64_without_padding
SELECT id, unbase64(s) AS bytes FROM VALUES (1, 'c2hvYWw='), (2, 'c2hvYWw'), (3, '+/8='), (4, ''), (5, NULL) AS t(id, s)
----
id int | bytes binary
1 | X'73686F616C'
2 | X'73686F616C'
3 | X'FBFF'
4 | X''
5 | NULL

-- case hex_and_unhex
SELECT id, hex(s) AS encoded, unhex(s) AS decoded, CAST(unhex(hex(s)) AS STRING) AS round_trip
FROM VALUES (1, 'Tide'), (2, 'é🐟'), (3, '0aFf'), (4, 'ABC'), (5, ''), (6, NULL) AS t(id, s)
----
id int | encoded string | decoded binary | round_trip string
1 | "54696465" | NULL | "Tide"
2 | "C3A9F09F909F" | NULL | "é🐟"
3 | "30614666" | X'0AFF' | "0aFf"
4 | "414243" | X'0ABC' | "ABC"
5 | "" | X'' | ""
6 | NULL | NULL | NULL

-- case encode_charsets
SELECT id, encode(s, 'UTF-8') AS utf8, encode(s, 'ISO-8859-1') AS latin1, encode(s, 'UTF-16BE') AS big,
  encode(s, 'utf-16le') AS little
FROM VALUES (1, 'plain'), (2, 'señor'), (3, ''), (4, NULL) AS t(id, s)
----
id int | utf8 binary | latin1 binary | big binary | little binary
1 | X'706C61696E' | X'706C61696E' | X'0070006C00610069006E' | X'70006C00610069006E00'
2 | X'7365C3B16F72' | X'7365F16F72' | X'0073006500F1006F0072' | X'73006500F1006F007200'
3 | X'' | X'' | X'' | X''
4 | NULL | NULL | NULL | NULL

-- case try_to_binary_formats
SELECT id, try_to_binary(s, 'hex') AS from_hex, try_to_binary(s, 'base64') AS from_base64,
  to_binary(s, 'utf-8') AS from_text
FROM VALUES (1, '6869'), (2, 'aGk='), (3, 'zz!'), (4, ''), (5, NULL) AS t(id, s)
----
id int | from_hex binary | from_base64 binary | from_text binary
1 | X'6869' | X'EBCEBD' | X'36383639'
2 | NULL | X'6869' | X'61476B3D'
3 | NULL | NULL | X'7A7A21'
4 | X'' | X'' | X''
5 | NULL | NULL | NULL

-- case parse_url_authority_and_file
SELECT id, parse_url(s, 'AUTHORITY') AS authority, parse_url(s, 'USERINFO') AS userinfo,
  parse_url(s, 'FILE') AS file, parse_url(s, 'host') AS lower_case_part
FROM urls
----
id int | authority string | userinfo string | file string | lower_case_part string
1 | "shop.example.com" | NULL | "/a/b.html?q=red+shoes&page=2" | NULL
2 | "ann:pw@example.org:8080" | "ann:pw" | "/" | NULL
3 | "example.net" | NULL | "" | NULL
4 | "example.com" | NULL | "/p%20q?name=J%C3%BCrgen&empty=&name=second" | NULL
5 | NULL | NULL | "/only/path?page=9" | NULL
6 | NULL | NULL | NULL | NULL

-- case try_parse_url_bad_input
SELECT id, try_parse_url(s, 'HOST') AS host, try_parse_url(s, 'PATH') AS path
FROM VALUES (1, 'https://example.com/a b'), (2, 'example.com/x'), (3, 'https://Example.COM:443/x'),
  (4, ''), (5, NULL) AS t(id, s)
----
id int | host string | path string
1 | NULL | NULL
2 | NULL | "example.com/x"
3 | "Example.COM" | "/x"
4 | NULL | ""
5 | NULL | NULL

-- case parse_url_with_space_fails
SELECT id, parse_url(s, 'HOST') AS host
FROM VALUES (1, 'https://example.com/ok'), (2, 'https://example.com/a b'), (3, NULL) AS t(id, s)
----
error INVALID_URL

-- case url_encode_is_form_encoding
SELECT id, url_encode(s) AS encoded, url_decode(url_encode(s)) AS round_trip
FROM VALUES (1, 'red shoes'), (2, 'a+b=c&d/e'), (3, 'ü東'), (4, 'safe-_.*~'), (5, ''),
  (6, NULL) AS t(id, s)
----
id int | encoded string | round_trip string
1 | "red+shoes" | "red shoes"
2 | "a%2Bb%3Dc%26d%2Fe" | "a+b=c&d/e"
3 | "%C3%BC%E6%9D%B1" | "ü東"
4 | "safe-_.*%7E" | "safe-_.*~"
5 | "" | ""
6 | NULL | NULL

-- case url_decode_plus_and_percent
SELECT id, url_decode(s) AS decoded, try_url_decode(s || '%') AS broken
FROM VALUES (1, 'red+shoes%21'), (2, 'J%c3%BCrgen'), (3, '100%2525'), (4, 'plain é'),
  (5, NULL) AS t(id, s)
----
id int | decoded string | broken string
1 | "red shoes!" | NULL
2 | "Jürgen" | NULL
3 | "100%25" | NULL
4 | "plain é" | NULL
5 | NULL | NULL

-- case nullif_keeps_first_type
SELECT id, nullif(a, b) AS ints, nullif(s, '') AS blank, nullif(a, 1.0) AS against_decimal,
  m / nullif(b, 0) AS safe_ratio
FROM opts
----
id int | ints int | blank string | against_decimal int | safe_ratio decimal(15,13)
1 | 1 | "p" | NULL | 5.1250000000000
2 | NULL | NULL | NULL | -0.5000000000000
3 | 5 | NULL | 5 | NULL
4 | NULL | "q" | NULL | NULL
5 | NULL | "P" | 0 | NULL

-- case nvl_ifnull_nvl2
SELECT id, nvl(a, b) AS nvl_, ifnull(m, 0) AS ifnull_, nvl2(a, s, 'missing') AS text,
  nvl2(s, a, x) AS widened, isnull(a) AS absent, isnotnull(s) AS present
FROM opts
----
id int | nvl_ int | ifnull_ decimal(12,2) | text string | widened double | absent boolean | present boolean
1 | 1 | 10.25 | "p" | 1 | false | true
2 | 7 | -3.50 | "missing" | NULL | true | true
3 | 5 | 0.00 | NULL | 9.75 | false | false
4 | NULL | 0.00 | "missing" | NULL | true | true
5 | 0 | 0.00 | "P" | 0 | false | true

-- case if_null_condition_takes_else
SELECT id, if(ok, 'yes', 'no') AS plain, if(NOT ok, 'yes', 'no') AS negated, if(a > b, a, m) AS widened,
  if(ok, NULL, b) AS null_branch
FROM opts
----
id int | plain string | negated string | widened decimal(12,2) | null_branch int
1 | "yes" | "no" | 10.25 | NULL
2 | "no" | "yes" | -3.50 | 7
3 | "no" | "no" | NULL | NULL
4 | "yes" | "no" | NULL | NULL
5 | "no" | "yes" | 0.00 | 0

-- case conditions_guard_failing_branches
SELECT id, if(n = 0, -1, 100 div n) AS quotient, CASE WHEN s RLIKE '^[0-9]+$' THEN CAST(s AS INT) END AS parsed
FROM VALUES (1, '12', 4), (2, 'n/a', 0), (3, NULL, NULL) AS t(id, s, n)
----
id int | quotient bigint | parsed int
1 | 25 | 12
2 | -1 | NULL
3 | NULL | NULL

-- case greatest_least_nan_and_nanvl
SELECT id, greatest(x, y) AS hi, least(x, y) AS lo, nanvl(x, y) AS fixed, isnan(x) AS is_nan,
  coalesce(x, y) AS first
FROM VALUES (1, CAST('NaN' AS DOUBLE), 1.0D), (2, CAST('Infinity' AS DOUBLE), CAST('NaN' AS DOUBLE)),
  (3, -1.0D, NULL), (4, NULL, 2.0D) AS t(id, x, y)
----
id int | hi double | lo double | fixed double | is_nan boolean | first double
1 | NaN | 1 | 1 | true | NaN
2 | NaN | +Inf | +Inf | false | +Inf
3 | -1 | -1 | -1 | false | -1
4 | 2 | 2 | NULL | false | 2

-- case decode_matches_null
SELECT id, decode(a, 1, 'one', NULL, 'unknown', 'other') AS with_default, decode(s, 'p', 'paid', 'q', 'queued') AS without_default
FROM opts
----
id int | with_default string | without_default string
1 | "one" | "paid"
2 | "unknown" | NULL
3 | "other" | NULL
4 | "unknown" | "queued"
5 | "other" | NULL

-- case zeroifnull_nullifzero_equal_null
SELECT id, zeroifnull(a) AS z, nullifzero(b) AS n, zeroifnull(x) AS z_double, equal_null(a, b) AS same FROM opts
----
id int | z int | n int | z_double double | same boolean
1 | 1 | 2 | 0.5 | false
2 | 0 | 7 | 0 | false
3 | 5 | NULL | 9.75 | false
4 | 0 | NULL | 0 | true
5 | 0 | NULL | -1 | true
