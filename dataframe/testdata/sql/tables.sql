-- include views/office.sql

-- case table_insert
CREATE TABLE ti (id INT, day DATE, name STRING) USING parquet PARTITIONED BY (day);
INSERT INTO ti VALUES (1, 'a', DATE '2024-01-01'), (2.6, '7', NULL);
INSERT INTO ti (name, id) VALUES ('c', 3);
INSERT INTO ti PARTITION (day = '2024-01-02') SELECT 4, 'd';
INSERT INTO ti BY NAME SELECT 'e' AS NAME, 5 AS id;
SELECT default.ti.id AS again, * FROM spark_catalog.default.ti
----
again int | id int | name string | day date
1 | 1 | "a" | 2024-01-01
2 | 2 | "7" | NULL
3 | 3 | "c" | NULL
4 | 4 | "d" | 2024-01-02
5 | 5 | "e" | NULL

-- case table_overwrite_partition
CREATE TABLE tp USING parquet PARTITIONED BY (yr, qtr) AS SELECT * FROM sales;
INSERT OVERWRITE tp PARTITION (yr = 2023, qtr) VALUES ('east', 1, 'Q9');
INSERT OVERWRITE tp PARTITION (yr = 2024, qtr = 'Q1') SELECT 'x', 1 WHERE false;
SELECT * FROM tp
----
region string | amount int | yr int | qtr string
"east" | 1 | 2023 | "Q9"
"north" | NULL | 2024 | "Q2"
"south" | 99 | 2024 | NULL
NULL | 3 | 2024 | "Q2"

-- case table_overwrite_dynamic
SET spark.sql.sources.partitionOverwriteMode=dynamic;
CREATE TABLE td USING parquet PARTITIONED BY (yr) AS SELECT * FROM sales;
INSERT OVERWRITE td VALUES ('east', 'Q9', 1, 2023);
SELECT * FROM td
----
region string | qtr string | amount int | yr int
"east" | "Q9" | 1 | 2023
"north" | "Q1" | 15 | 2024
"north" | "Q2" | NULL | 2024
"south" | "Q1" | 20 | 2024
"south" | NULL | 99 | 2024
NULL | "Q2" | 3 | 2024

-- case table_overwrite_all
CREATE TABLE ta USING parquet PARTITIONED BY (yr) AS SELECT * FROM sales;
INSERT OVERWRITE TABLE ta VALUES ('east', 'Q9', 1, 2023);
SELECT * FROM ta
----
region string | qtr string | amount int | yr int
"east" | "Q9" | 1 | 2023

-- case table_partitions
CREATE TABLE ts USING parquet PARTITIONED BY (yr, region) AS SELECT * FROM sales;
SHOW PARTITIONS ts
----
partition string
"yr=2023/region=north"
"yr=2023/region=south"
"yr=2023/region=west"
"yr=2024/region=__HIVE_DEFAULT_PARTITION__"
"yr=2024/region=north"
"yr=2024/region=south"

-- case table_describe, ordered
CREATE TABLE tb (id INT COMMENT 'the key', p STRING, s STRUCT<`a b`: ARRAY<DECIMAL(5,2)>>) USING parquet PARTITIONED BY (p);
DESCRIBE TABLE tb
----
col_name string | data_type string | comment string
"id" | "int" | "the key"
"s" | "struct<a b:array<decimal(5,2)>>" | NULL
"p" | "string" | NULL
"# Partition Information" | "" | ""
"# col_name" | "data_type" | "comment"
"p" | "string" | NULL

-- case table_empty
CREATE TABLE te USING parquet PARTITIONED BY (dept) AS SELECT * FROM staff WHERE id < 0;
SELECT * FROM te
----
id int | name string | salary int | bonus int | boss int | hired date | active boolean | dept string

-- case table_truncate
CREATE TABLE tt USING json AS SELECT * FROM staff;
TRUNCATE TABLE tt;
INSERT INTO tt SELECT * FROM staff WHERE id IN (1, 8);
SELECT * FROM tt
----
id int | name string | dept string | salary int | bonus int | boss int | hired date | active boolean
1 | "Amara" | "eng" | 9100 | 500 | NULL | 2016-03-14 | true
8 | "Zoe" | NULL | NULL | NULL | 7 | 2024-05-20 | NULL

-- case table_csv
CREATE TABLE tc (code STRING, n INT) USING csv;
INSERT INTO tc VALUES ('007', 1), ('a,b', NULL);
INSERT INTO tc SELECT * FROM tc;
SELECT * FROM tc
----
code string | n int
"007" | 1
"007" | 1
"a,b" | NULL
"a,b" | NULL

-- case table_exists
CREATE TABLE tx (id INT) USING parquet;
CREATE TABLE IF NOT EXISTS tx (other INT) USING parquet;
CREATE TABLE TX (id INT) USING parquet
----
error TABLE_OR_VIEW_ALREADY_EXISTS

-- case table_insert_count
CREATE TABLE tn (a INT, b INT) USING parquet;
INSERT INTO tn VALUES (1, 2, 3)
----
error INSERT_COLUMN_ARITY_MISMATCH

-- case table_insert_string
CREATE TABLE tg (a INT) USING parquet;
INSERT INTO tg VALUES ('1')
----
error INCOMPATIBLE_DATA_FOR_TABLE

-- case table_insert_overflow
CREATE TABLE tv (a TINYINT) USING parquet;
INSERT INTO tv VALUES (1000)
----
error CAST_OVERFLOW_IN_TABLE_INSERT

-- case table_insert_with
CREATE TABLE tw (a BIGINT) USING parquet;
WITH c AS (SELECT id FROM range(3)) INSERT INTO tw SELECT * FROM c;
SELECT * FROM tw
----
a bigint
0
1
2

-- case table_default
CREATE TABLE tf (a INT, b STRING DEFAULT 'none') USING parquet;
INSERT INTO tf (a) VALUES (1);
INSERT INTO tf VALUES (2, DEFAULT);
SELECT * FROM tf
----
a int | b string
1 | "none"
2 | "none"

-- case table_dropped
CREATE TABLE tr USING parquet AS SELECT 1 AS a;
DROP TABLE tr;
CREATE TABLE tr USING parquet AS SELECT 'x' AS b;
SELECT * FROM tr
----
b string
"x"

-- case table_metadata
CREATE TABLE tm USING parquet AS SELECT /*+ COALESCE(1) */ id FROM range(3);
SELECT id, _metadata.row_index, _metadata.file_size > 0 AS sized, endswith(input_file_name(), _metadata.file_name) AS same
FROM tm
----
id bigint | row_index bigint | sized boolean | same boolean
0 | 0 | true | true
1 | 1 | true | true
2 | 2 | true | true

-- case persistent_view
CREATE TABLE tl USING parquet AS SELECT * FROM ratios;
CREATE VIEW vl (k, total) AS SELECT id, n + d AS s FROM tl;
CREATE TEMP VIEW tl AS SELECT 1 AS id;
SELECT * FROM vl
----
k int | total int
1 | 14
2 | 7
3 | NULL
4 | NULL
5 | -3
6 | 5
7 | NULL
8 | 6

-- case persistent_view_of_temporary
CREATE VIEW vt AS SELECT * FROM staff
----
error INVALID_TEMP_OBJ_REFERENCE

-- case insert_select_parenthesized
CREATE TABLE ip (a INT, b INT) USING parquet;
INSERT INTO TABLE ip (SELECT 1, 2);
INSERT INTO ip (b, a) (SELECT 1, 2);
INSERT INTO ip TABLE ip;
SELECT * FROM ip
----
a int | b int
1 | 2
1 | 2
2 | 1
2 | 1

-- case insert_struct_by_position
CREATE TABLE isp (s STRUCT<a: BIGINT, b: STRING>) USING parquet;
INSERT INTO isp VALUES (named_struct('b', 1, 'a', 2));
SELECT * FROM isp
----
s struct<a:bigint,b:string>
(1, "2")

-- case insert_struct_with_column_list
CREATE TABLE isl (s STRUCT<a: BIGINT, b: STRING>) USING parquet;
INSERT INTO isl (s) VALUES (named_struct('b', 1, 'a', 2));
SELECT * FROM isl
----
s struct<a:bigint,b:string>
(1, "2")

-- case insert_date_string
CREATE TABLE ids (d DATE) USING parquet;
INSERT INTO ids VALUES ('2024-01-01')
----
error INCOMPATIBLE_DATA_FOR_TABLE

-- case insert_values_of_mixed_types
CREATE TABLE imt (s STRING) USING parquet;
INSERT INTO imt VALUES (1), (2.5);
SELECT * FROM imt
----
s string
"1.0"
"2.5"

-- case show_tables_like
CREATE TABLE stl (a INT) USING parquet;
SHOW TABLES LIKE 'st*'
----
namespace string | tableName string | isTemporary boolean
"" | "staff" | true
"default" | "stl" | false

-- case insert_sorted_into_partitions
CREATE TABLE isp (id BIGINT, p STRING) USING parquet PARTITIONED BY (p);
INSERT INTO isp SELECT id, elt(int(id % 3) + 1, 'a', '', NULL) FROM range(6) ORDER BY id DESC;
SELECT p, sum(id) AS total FROM isp GROUP BY p
----
p string | total bigint
"a" | 3
NULL | 12
