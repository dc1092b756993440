-- Renaming, copying and describing definitions, stored functions, and CHAR.

-- case rename_table_keeps_rows_and_takes_more
CREATE TABLE orders_new USING parquet AS SELECT * FROM VALUES (1, 9.50), (2, 3.25) t(id, total);
ALTER TABLE orders_new RENAME TO orders;
INSERT INTO orders VALUES (3, 1.00);
SELECT * FROM orders
----
id int | total decimal(3,2)
1 | 9.50
2 | 3.25
3 | 1.00

-- case swap_tables_by_renames
CREATE TABLE live USING parquet AS SELECT 'old' AS v;
CREATE TABLE next USING parquet AS SELECT 'new' AS v;
ALTER TABLE live RENAME TO previous;
ALTER TABLE next RENAME TO live;
CREATE TABLE next (v STRING) USING parquet;
INSERT INTO next VALUES ('newer');
SELECT 'live' AS t, v FROM live UNION ALL SELECT 'previous', v FROM previous UNION ALL SELECT 'next', v FROM next
----
t string | v string
"live" | "new"
"next" | "newer"
"previous" | "old"

-- case old_name_is_gone_after_rename
CREATE TABLE draft USING parquet AS SELECT 1 AS n;
ALTER TABLE draft RENAME TO final;
SELECT * FROM draft
----
error TABLE_OR_VIEW_NOT_FOUND

-- case rename_onto_an_existing_table
CREATE TABLE a (n INT) USING parquet;
CREATE TABLE b (n INT) USING parquet;
ALTER TABLE a RENAME TO b
----
error TABLE_OR_VIEW_ALREADY_EXISTS

-- case rename_partitioned_table_in_a_schema
CREATE SCHEMA web;
CREATE TABLE web.hits_tmp (url STRING, day INT) USING parquet PARTITIONED BY (day);
INSERT INTO web.hits_tmp VALUES ('/a', 1), ('/b', 2), ('/c', 2);
ALTER TABLE web.hits_tmp RENAME TO web.hits;
INSERT OVERWRITE web.hits PARTITION (day = 1) VALUES ('/z');
SELECT * FROM web.hits
----
url string | day int
"/b" | 2
"/c" | 2
"/z" | 1

-- case like_copies_columns_and_no_rows, ordered
CREATE TABLE invoices (id BIGINT COMMENT 'from billing', net DECIMAL(12,2), tags ARRAY<STRING>) USING parquet;
INSERT INTO invoices VALUES (1, 10, array('x'));
CREATE TABLE rejects LIKE invoices;
INSERT INTO rejects VALUES (2, 7.125, NULL);
SELECT * FROM rejects
----
id bigint | net decimal(12,2) | tags array<string>
2 | 7.13 | NULL

-- case like_copies_partitioning
CREATE TABLE facts (v INT, region STRING) USING parquet PARTITIONED BY (region);
INSERT INTO facts VALUES (1, 'west');
CREATE TABLE IF NOT EXISTS facts_copy LIKE facts USING parquet;
INSERT INTO facts_copy VALUES (2, 'north'), (3, 'south');
SHOW PARTITIONS facts_copy
----
partition string
"region=north"
"region=south"

-- case like_a_missing_table
CREATE TABLE copy LIKE nothing_here
----
error TABLE_OR_VIEW_NOT_FOUND

-- case comment_on_table_and_schema
CREATE SCHEMA geo;
CREATE TABLE geo.towns USING parquet AS SELECT 'Tartu' AS name;
COMMENT ON SCHEMA geo IS 'places';
COMMENT ON TABLE geo.towns IS 'one row a town';
COMMENT ON TABLE geo.towns IS NULL;
SELECT * FROM geo.towns
----
name string
"Tartu"

-- case comment_on_missing_table
COMMENT ON TABLE ghosts IS 'not there'
----
error TABLE_OR_VIEW_NOT_FOUND

-- case alter_view_as_reaches_views_above
CREATE TABLE pay USING parquet AS SELECT * FROM VALUES (1, 50), (2, 150), (3, 900) t(id, amount);
CREATE VIEW big AS SELECT id, amount FROM pay WHERE amount > 100;
CREATE VIEW big_count AS SELECT count(*) AS n FROM big;
ALTER VIEW big AS SELECT id, amount, amount * 2 AS doubled FROM pay WHERE amount > 500;
SELECT * FROM big, big_count
----
id int | amount int | doubled int | n bigint
3 | 900 | 1800 | 1

-- case alter_view_rename
CREATE VIEW v_old AS SELECT 1 AS n;
CREATE TEMP VIEW t_old AS SELECT 2 AS n;
ALTER VIEW v_old RENAME TO v_new;
ALTER VIEW t_old RENAME TO t_new;
SHOW VIEWS
----
namespace string | viewName string | isTemporary boolean
"" | "t_new" | true
"default" | "v_new" | false

-- case alter_view_into_a_cycle
CREATE VIEW base AS SELECT 1 AS n;
CREATE VIEW top AS SELECT n FROM base;
ALTER VIEW base AS SELECT n FROM top
----
error RECURSIVE_VIEW

-- case alter_view_on_a_table
CREATE TABLE solid (n INT) USING parquet;
ALTER VIEW solid AS SELECT 1 AS n
----
error EXPECT_VIEW_NOT_TABLE

-- case analyze_and_refresh_change_no_answer
CREATE TABLE m (v INT, p STRING) USING parquet PARTITIONED BY (p);
INSERT INTO m VALUES (1, 'a'), (2, 'b');
ANALYZE TABLE m COMPUTE STATISTICS;
ANALYZE TABLE m PARTITION (p = 'a') COMPUTE STATISTICS NOSCAN;
ANALYZE TABLE m COMPUTE STATISTICS FOR COLUMNS v;
INSERT INTO m VALUES (30, 'a');
REFRESH TABLE m;
SELECT count(*) AS n, max(v) AS top FROM m
----
n bigint | top int
3 | 30

-- case analyze_a_missing_column
CREATE TABLE m (v INT) USING parquet;
ANALYZE TABLE m COMPUTE STATISTICS FOR COLUMNS w
----
error COLUMN_NOT_FOUND

-- case lasting_function_used_from_a_view
CREATE SCHEMA util;
CREATE FUNCTION util.gross(net DECIMAL(10,2), rate DECIMAL(4,2) DEFAULT 0.20) RETURNS DECIMAL(10,2) COMMENT 'adds tax' RETURN net * (1 + rate);
CREATE TABLE lines USING parquet AS SELECT * FROM VALUES (1, 10.00), (2, 0.99), (3, NULL) t(id, net);
CREATE VIEW priced AS SELECT id, util.gross(net) AS standard, util.gross(net, rate => 0.05) AS reduced FROM lines;
SELECT * FROM priced
----
id int | standard decimal(10,2) | reduced decimal(10,2)
1 | 12.00 | 10.50
2 | 1.19 | 1.04
3 | NULL | NULL

-- case lasting_table_function_in_a_lateral_join
CREATE TABLE parcels USING parquet AS SELECT * FROM VALUES ('p1', 'Oslo', 2), ('p2', 'Oslo', 9), ('p3', 'Riga', 4) t(id, city, kg);
CREATE FUNCTION parcels_to(c STRING, least_kg INT) RETURNS TABLE (parcel STRING, kg BIGINT) RETURN SELECT id, kg FROM parcels WHERE city = c AND kg >= least_kg;
SELECT d.town, p.* FROM VALUES ('Oslo'), ('Riga'), ('Bern') d(town), LATERAL parcels_to(d.town, 3) p
----
town string | parcel string | kg bigint
"Oslo" | "p2" | 9
"Riga" | "p3" | 4

-- case lasting_function_made_twice
CREATE FUNCTION cents(x DOUBLE) RETURNS BIGINT RETURN round(x * 100);
CREATE FUNCTION cents(x INT) RETURNS BIGINT RETURN x * 100
----
error ROUTINE_ALREADY_EXISTS

-- case dropped_lasting_function
CREATE FUNCTION cents(x DOUBLE) RETURNS BIGINT RETURN round(x * 100);
DROP FUNCTION cents;
DROP FUNCTION IF EXISTS cents;
SELECT cents(1.5)
----
error UNRESOLVED_ROUTINE

-- case lasting_function_over_a_temp_view
CREATE TEMP VIEW rates AS SELECT 2 AS r;
CREATE FUNCTION rate() RETURNS INT RETURN (SELECT max(r) FROM rates)
----
error INVALID_TEMP_OBJ_REFERENCE

-- case char_is_padded
CREATE TABLE ports (code CHAR(5), name VARCHAR(10)) USING parquet;
INSERT INTO ports VALUES ('RIX', 'Riga'), ('NLRTM', 'Rotterdam'), ('', ''), (NULL, NULL), ('ÅB', 'Åbo '), ('OSL      ', 'Oslo');
SELECT concat('[', code, ']') AS shown, length(code) AS len, length(name) AS name_len FROM ports
----
shown string | len int | name_len int
"[     ]" | 5 | 0
"[NLRTM]" | 5 | 9
"[OSL  ]" | 5 | 4
"[RIX  ]" | 5 | 4
"[ÅB   ]" | 5 | 4
NULL | NULL | NULL

-- case char_compares_without_its_padding
CREATE TABLE ports (id INT, code CHAR(5), short CHAR(3)) USING parquet;
INSERT INTO ports VALUES (1, 'RIX', 'RIX'), (2, 'NLRTM', 'NLR');
SELECT id, code = 'RIX' AS bare, code = 'RIX    ' AS longer, code = short AS columns, code IN ('RIX ', 'X') AS listed, code LIKE 'RIX' AS liked FROM ports
----
id int | bare boolean | longer boolean | columns boolean | listed boolean | liked boolean
1 | true | true | true | true | false
2 | false | false | false | false | false
