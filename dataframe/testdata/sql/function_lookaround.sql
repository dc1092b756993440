-- Regular expressions that need backtracking.

-- case lookaheads_check_several_rules
SELECT code, code RLIKE '^(?=.*[A-Z])(?=.*\\d)(?!.*\\s).{6,}$' AS valid FROM VALUES ('Harbor7'), ('harbor7'), ('Har bor7'), ('Hb7'), (''), (NULL) t(code)
----
code string | valid boolean
"" | false
"Har bor7" | false
"Harbor7" | true
"Hb7" | false
"harbor7" | false
NULL | NULL

-- case negative_lookahead_leaves_out_paths
SELECT path FROM VALUES ('/api/v2/orders'), ('/api/health'), ('/api/healthy'), ('/api/internal/x'), ('/static/a.js') t(path) WHERE path RLIKE '^/api/(?!health$|internal/)'
----
path string
"/api/healthy"
"/api/v2/orders"

-- case lookbehind_takes_a_value_after_its_key
SELECT line, regexp_extract(line, '(?<=\\buser=)\\w+', 0) AS who, regexp_substr(line, '\\d+(?=ms\\b)') AS ms FROM VALUES ('user=åsa took 12ms'), ('superuser=root user=tom 3s 450ms'), ('nothing'), (NULL) t(line)
----
line string | who string | ms string
"nothing" | "" | NULL
"superuser=root user=tom 3s 450ms" | "tom" | "450"
"user=åsa took 12ms" | "" | "12"
NULL | NULL | NULL

-- case thousands_separators
SELECT n, regexp_replace(n, '(?<=\\d)(?=(\\d{3})+$)', ',') AS grouped FROM VALUES ('7'), ('1000'), ('123456'), ('-9876543'), ('') t(n)
----
n string | grouped string
"" | ""
"-9876543" | "-9,876,543"
"1000" | "1,000"
"123456" | "123,456"
"7" | "7"

-- case mask_all_but_the_last_four
SELECT regexp_replace(account, '\\d(?=(?:\\D*\\d){4})', '*') AS masked FROM VALUES ('5521-0098-7734-1206'), ('1234'), ('NO93 8601 1117') t(account)
----
masked string
"****-****-****-1206"
"1234"
"NO** **** 1117"

-- case camel_case_to_snake_case
SELECT name, lower(regexp_replace(name, '(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])', '_')) AS snake FROM VALUES ('orderId'), ('HTTPStatusCode'), ('line2Total'), ('plain') t(name)
----
name string | snake string
"HTTPStatusCode" | "http_status_code"
"line2Total" | "line2_total"
"orderId" | "order_id"
"plain" | "plain"

-- case split_at_commas_outside_quotes
SELECT split(line, ',(?=(?:[^"]*"[^"]*")*[^"]*$)') AS cells FROM VALUES ('1,"Lund, Eva",,x'), ('a,b,'), ('"only, one"'), ('') t(line)
----
cells array<string>
[""]
["1", "\"Lund, Eva\"", "", "x"]
["\"only, one\""]
["a", "b", ""]

-- case split_keeps_its_delimiters
SELECT s, split(s, '(?<=;)') AS after, split(s, '(?=;)') AS before, split(s, '(?<!\\\\);', 2) AS unescaped FROM VALUES ('a;b;c'), (';a;'), ('x\\;y;z') t(s)
----
s string | after array<string> | before array<string> | unescaped array<string>
";a;" | [";", "a;", ""] | [";a", ";"] | ["", "a;"]
"a;b;c" | ["a;", "b;", "c"] | ["a", ";b", ";c"] | ["a", "b;c"]
"x\\;y;z" | ["x\\;", "y;", "z"] | ["x\\", ";y", ";z"] | ["x\\;y", "z"]

-- case back_reference_finds_doubled_words
SELECT s, s RLIKE '(?i)\\b(\\w+) \\1\\b' AS doubled, regexp_replace(s, '(?i)\\b(\\w+)( \\1\\b)+', '$1') AS fixed FROM VALUES ('send the The the parcel'), ('the theme'), ('go go stop stop') t(s)
----
s string | doubled boolean | fixed string
"go go stop stop" | true | "go stop"
"send the The the parcel" | true | "send the parcel"
"the theme" | false | "the theme"

-- case back_reference_matches_the_same_quote
SELECT regexp_extract_all(s, '(["\'])(.*?)\\1', 2) AS quoted FROM VALUES ('a="it\'s" b=\'say "x"\' c=""'), ('open="never') t(s)
----
quoted array<string>
["it's", "say \"x\"", ""]
[]

-- case possessive_gives_nothing_back
SELECT s, s RLIKE '^\\d++5$' AS possessive, s RLIKE '^\\d+5$' AS greedy, regexp_extract(s, '^([a-z]*+)(\\d?+)\\d', 2) AS digit FROM VALUES ('125'), ('ab1'), ('ab12') t(s)
----
s string | possessive boolean | greedy boolean | digit string
"125" | false | true | "1"
"ab1" | false | false | ""
"ab12" | false | false | "1"

-- case atomic_group_keeps_its_first_choice
SELECT s, s RLIKE '^(?>in|insert)\\b' AS short_first, s RLIKE '^(?>insert|in)\\b' AS long_first FROM VALUES ('insert into'), ('in list'), ('inner') t(s)
----
s string | short_first boolean | long_first boolean
"in list" | true | true
"inner" | false | false
"insert into" | false | true

-- case count_and_find_with_lookarounds
SELECT s, regexp_count(s, '(?=ATA)') AS overlapping, regexp_count(s, '(.)\\1') AS pairs, regexp_instr(s, '(?<!A)T') AS lone_t FROM VALUES ('ATATATA'), ('éGGTTTT'), (''), (NULL) t(s)
----
s string | overlapping int | pairs int | lone_t int
"" | 0 | 0 | 0
"ATATATA" | 3 | 0 | 0
"éGGTTTT" | 0 | 3 | 4
NULL | NULL | NULL | NULL

-- case pattern_from_a_column
SELECT rule, regexp_extract('net 40 EUR, tax 8 USD, ref 77', pattern, 0) AS hit FROM VALUES ('dollars', '\\d+(?= USD)'), ('no unit', '\\b\\d++(?! [A-Z])'), ('after tax', '(?<=tax )\\d+'), ('none', NULL) t(rule, pattern)
----
rule string | hit string
"after tax" | "8"
"dollars" | "8"
"no unit" | "77"
"none" | NULL

-- case groups_keep_their_order_and_names
SELECT regexp_replace('2024-01 2024', '(?x) (?<year>\\d{4}) (-) (\\d+) (?=\\s\\k<year>$)', '$3$2${year}') AS swapped,
  regexp_extract('ab', '(?=a)(x)?(\\p{Lower})', 1) AS unset, regexp_extract('ab\n', '(?<!x)\\w$', 0) AS last
----
swapped string | unset string | last string
"01-2024 2024" | "" | "b"
