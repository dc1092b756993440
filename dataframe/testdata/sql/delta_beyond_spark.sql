-- Delta tables: writing, changing and maintaining them.

-- case create-empty
CREATE TABLE t (id BIGINT, tags ARRAY<STRING>, price DECIMAL(12,2), day DATE);
SELECT * FROM t
----
id bigint | tags array<string> | price decimal(12,2) | day date

-- case create-all-types
CREATE TABLE t (a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE, h DECIMAL(20,4), i STRING, j BINARY, k DATE, l TIMESTAMP, m TIMESTAMP_NTZ);
INSERT INTO t VALUES (true, -128, 32767, -2147483648, 9223372036854775807, 1.5, -2.25, -1234567890123456.7891, 'żółw', X'00FF', DATE'1969-12-31', TIMESTAMP'2024-02-29 23:59:59.999999', TIMESTAMP_NTZ'1960-01-01 00:00:00.000001');
INSERT INTO t VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
SELECT * FROM t
----
a boolean | b tinyint | c smallint | d int | e bigint | f float | g double | h decimal(20,4) | i string | j binary | k date | l timestamp | m timestamp_ntz
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
true | -128 | 32767 | -2147483648 | 9223372036854775807 | 1.5 | -2.25 | -1234567890123456.7891 | "żółw" | X'00FF' | 1969-12-31 | 2024-02-29 23:59:59.999999 | 1960-01-01 00:00:00.000001

-- case create-nested-types
CREATE TABLE t (id INT, s STRUCT<a: INT, b: ARRAY<STRING>>, m MAP<STRING, INT>);
INSERT INTO t VALUES (1, named_struct('a', 1, 'b', array('x', NULL)), map('k', 1, 'n', NULL));
INSERT INTO t VALUES (2, named_struct('a', CAST(NULL AS INT), 'b', CAST(array() AS ARRAY<STRING>)), CAST(map() AS MAP<STRING, INT>));
INSERT INTO t VALUES (3, NULL, NULL);
SELECT * FROM t
----
id int | s struct<a:int,b:array<string>> | m map<string,int>
1 | (1, ["x", NULL]) | {k: 1, n: NULL}
2 | (NULL, []) | {}
3 | NULL | NULL

-- case create-twice-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
CREATE TABLE t (id INT)
----
error TABLE_OR_VIEW_ALREADY_EXISTS

-- case create-if-not-exists-keeps-table
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
CREATE TABLE IF NOT EXISTS t (id INT, name STRING, qty INT);
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50

-- case ctas-partitioned
CREATE TABLE t PARTITIONED BY (bucket) AS SELECT CAST(id % 3 AS INT) AS bucket, id FROM range(7);
SELECT * FROM t WHERE bucket = 1
----
bucket int | id bigint
1 | 1
1 | 4

-- case replace-changes-schema
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
CREATE OR REPLACE TABLE t AS SELECT 'new' AS label, 2.5D AS score;
SELECT * FROM t
----
label string | score double
"new" | 2.5

-- case replace-keeps-history
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
CREATE OR REPLACE TABLE t AS SELECT 'new' AS label, 2.5D AS score;
SELECT * FROM t VERSION AS OF 2
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50

-- case partition-special-characters
CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p);
INSERT INTO t VALUES (0, 'a b'), (1, 'a+b'), (2, '100%'), (3, '%2F'), (4, 'x/y'), (5, 'k=v'), (6, 'a:b#c?'), (7, 'é☃'), (8, 'R&D'), (9, 'null');
SELECT * FROM t
----
id int | p string
0 | "a b"
1 | "a+b"
2 | "100%"
3 | "%2F"
4 | "x/y"
5 | "k=v"
6 | "a:b#c?"
7 | "é☃"
8 | "R&D"
9 | "null"

-- case partition-empty-string-is-null
CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p);
INSERT INTO t VALUES (1, ''), (2, NULL), (3, 'x');
SELECT * FROM t WHERE p IS NULL
----
id int | p string
1 | NULL
2 | NULL

-- case partition-typed-values
CREATE TABLE t (id INT, d DATE, ts TIMESTAMP, amount DECIMAL(6,2), ok BOOLEAN) PARTITIONED BY (d, ts, amount, ok);
INSERT INTO t VALUES (1, DATE'2024-03-01', TIMESTAMP'2024-03-01 10:20:30.123456', 0.05, true), (2, DATE'1969-07-20', TIMESTAMP'1969-07-20 20:17:00', 1200.50, false), (3, NULL, NULL, NULL, NULL);
SELECT * FROM t
----
id int | d date | ts timestamp | amount decimal(6,2) | ok boolean
1 | 2024-03-01 | 2024-03-01 10:20:30.123456 | 0.05 | true
2 | 1969-07-20 | 1969-07-20 20:17:00 | 1200.50 | false
3 | NULL | NULL | NULL | NULL

-- case insert-column-list
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t (qty, id) VALUES (7, 1);
SELECT * FROM t
----
id int | name string | qty int
1 | NULL | 7

-- case insert-from-itself
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
INSERT INTO t SELECT id + 10, name, qty FROM t WHERE id > 3;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
14 | "gear" | 40
15 | "cog" | 50
2 | "nut" | NULL
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50

-- case insert-too-few-columns-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
INSERT INTO t VALUES (6, 'pin')
----
error INSERT_COLUMN_ARITY_MISMATCH

-- case insert-overflow-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
INSERT INTO t VALUES (3000000000, 'pin', 1)
----
error CAST_OVERFLOW_IN_TABLE_INSERT

-- case overwrite-static-replaces-all-partitions
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
INSERT OVERWRITE t VALUES (9, 'east', 90);
SELECT * FROM t
----
id int | region string | qty int
9 | "east" | 90

-- case overwrite-named-partition
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
INSERT OVERWRITE t PARTITION (region = 'east') VALUES (9, 90);
SELECT * FROM t
----
id int | region string | qty int
3 | "west" | 30
4 | NULL | 40
9 | "east" | 90

-- case overwrite-dynamic
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
SET spark.sql.sources.partitionOverwriteMode=dynamic;
INSERT OVERWRITE t VALUES (7, 'west', 70), (8, NULL, 80), (9, 'north', 90);
SELECT * FROM t
----
id int | region string | qty int
1 | "east" | 10
2 | "east" | 20
7 | "west" | 70
8 | NULL | 80
9 | "north" | 90

-- case replace-where-partition
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
INSERT INTO t REPLACE WHERE region = 'east' SELECT 9, 'east', 90;
SELECT * FROM t
----
id int | region string | qty int
3 | "west" | 30
4 | NULL | 40
9 | "east" | 90

-- case replace-where-data-column
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
INSERT INTO t REPLACE WHERE qty >= 30 SELECT 9, 'pin', 90;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
9 | "pin" | 90

-- case replace-where-stray-row-fails
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
INSERT INTO t REPLACE WHERE region = 'east' SELECT 9, 'west', 90
----
error DELTA_REPLACE_WHERE_MISMATCH

-- case update-skips-null-condition
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
UPDATE t SET qty = qty + 1, name = upper(name) WHERE qty < 45;
SELECT * FROM t
----
id int | name string | qty int
1 | "BOLT" | 11
2 | "nut" | NULL
3 | NULL | 31
4 | "GEAR" | 41
5 | "cog" | 50

-- case update-reads-old-values
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
UPDATE t SET id = qty, qty = id WHERE id = 1 OR id = 4;
SELECT * FROM t
----
id int | name string | qty int
10 | "bolt" | 1
2 | "nut" | NULL
3 | NULL | 30
40 | "gear" | 4
5 | "cog" | 50

-- case update-moves-partition
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
UPDATE t SET region = 'west' WHERE id = 1 OR id = 4;
SELECT * FROM t WHERE region = 'west'
----
id int | region string | qty int
1 | "west" | 10
3 | "west" | 30
4 | "west" | 40

-- case delete-keeps-null-condition
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
DELETE FROM t WHERE qty <> 40;
SELECT * FROM t
----
id int | name string | qty int
2 | "nut" | NULL
4 | "gear" | 40

-- case delete-partition
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
DELETE FROM t WHERE region <> 'west';
SELECT * FROM t
----
id int | region string | qty int
3 | "west" | 30
4 | NULL | 40

-- case delete-all-then-insert
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
DELETE FROM t;
INSERT INTO t VALUES (6, 'pin', 60);
SELECT * FROM t
----
id int | name string | qty int
6 | "pin" | 60

-- case append-only-delete-fails
CREATE TABLE t (id INT) TBLPROPERTIES ('delta.appendOnly' = 'true');
INSERT INTO t VALUES (1), (2);
DELETE FROM t WHERE id = 1
----
error DELTA_CANNOT_MODIFY_APPEND_ONLY

-- case merge-upsert-star
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
MERGE INTO t AS t USING (SELECT * FROM VALUES (20, 'NUT', 2), (60, 'pin', 6) AS v(qty, name, id)) AS s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "NUT" | 20
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50
6 | "pin" | 60

-- case merge-all-clause-kinds
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
MERGE INTO t AS t USING (SELECT * FROM VALUES (1, 'x', 0), (2, 'y', 5), (6, 'pin', 60), (7, 'big', 700) AS v(id, name, qty)) AS s ON t.id = s.id WHEN MATCHED AND s.qty = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET qty = s.qty WHEN NOT MATCHED AND s.qty < 100 THEN INSERT (id, name, qty) VALUES (s.id, s.name, s.qty) WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id) WHEN NOT MATCHED BY SOURCE AND t.qty >= 50 THEN DELETE WHEN NOT MATCHED BY SOURCE AND t.name IS NULL THEN UPDATE SET name = 'stale';
SELECT * FROM t
----
id int | name string | qty int
2 | "nut" | 5
3 | "stale" | 30
4 | "gear" | 40
6 | "pin" | 60
7 | NULL | NULL

-- case merge-multiple-matches-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
MERGE INTO t AS t USING (SELECT * FROM VALUES (1, 'x', 1), (1, 'y', 2) AS v(id, name, qty)) AS s ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = s.qty
----
error DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE

-- case merge-multiple-matches-plain-delete
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
MERGE INTO t AS t USING (SELECT * FROM VALUES (1, 'x', 1), (1, 'y', 2) AS v(id, name, qty)) AS s ON t.id = s.id WHEN MATCHED THEN DELETE;
SELECT * FROM t
----
id int | name string | qty int
2 | "nut" | NULL
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50

-- case merge-insert-only-duplicates
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
MERGE INTO t AS t USING (SELECT * FROM VALUES (1, 'x', 1), (1, 'y', 2), (6, 'p', 3), (6, 'q', 4) AS v(id, name, qty)) AS s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50
6 | "p" | 3
6 | "q" | 4

-- case merge-target-condition-keeps-other-rows
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
MERGE INTO t AS t USING (SELECT * FROM VALUES (1, 'x', 99), (2, 'y', 99) AS v(id, name, qty)) AS s ON t.id = s.id AND t.qty IS NULL WHEN MATCHED THEN UPDATE SET qty = s.qty;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | 99
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50

-- case merge-null-keys-never-match
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
MERGE INTO t AS t USING (SELECT * FROM VALUES (8, CAST(NULL AS STRING), 80), (9, 'cog', 90) AS v(id, name, qty)) AS s ON t.name = s.name WHEN MATCHED THEN UPDATE SET qty = s.qty WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 90
8 | NULL | 80

-- case merge-by-source-reaches-all-partitions
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
MERGE INTO t AS t USING (SELECT * FROM VALUES (1, 'east', 11) AS v(id, region, qty)) AS s ON t.id = s.id AND t.region = 'east' WHEN MATCHED THEN UPDATE SET qty = s.qty WHEN NOT MATCHED BY SOURCE THEN UPDATE SET qty = 0;
SELECT * FROM t
----
id int | region string | qty int
1 | "east" | 11
2 | "east" | 0
3 | "west" | 0
4 | NULL | 0

-- case merge-large-unique-keys
CREATE TABLE t AS SELECT id, id AS n FROM range(120000);
MERGE INTO t AS t USING (SELECT id, 1L AS n FROM range(20000, 130000)) AS s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT count(*) AS total, sum(n) AS n FROM t
----
total bigint | n bigint
130000 | 200100000

-- case add-columns
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t ADD COLUMNS (price DOUBLE, note STRING);
INSERT INTO t VALUES (4, 'gear', 40, 1.5, 'new');
UPDATE t SET note = 'old' WHERE id = 1;
SELECT * FROM t
----
id int | name string | qty int | price double | note string
1 | "bolt" | 10 | NULL | "old"
2 | "nut" | NULL | NULL | NULL
3 | NULL | 30 | NULL | NULL
4 | "gear" | 40 | 1.5 | "new"

-- case check-accepts-good-rows
CREATE TABLE t (id INT, qty INT);
INSERT INTO t VALUES (1, 10);
ALTER TABLE t ADD CONSTRAINT positive CHECK (qty > 0);
INSERT INTO t VALUES (2, 20);
ALTER TABLE t DROP CONSTRAINT positive;
INSERT INTO t VALUES (3, -1);
SELECT * FROM t
----
id int | qty int
1 | 10
2 | 20
3 | -1

-- case check-null-result-fails
CREATE TABLE t (id INT, qty INT);
INSERT INTO t VALUES (1, 10);
ALTER TABLE t ADD CONSTRAINT positive CHECK (qty > 0);
INSERT INTO t VALUES (2, 5), (3, NULL)
----
error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES

-- case check-update-fails
CREATE TABLE t (id INT, qty INT);
INSERT INTO t VALUES (1, 10);
ALTER TABLE t ADD CONSTRAINT positive CHECK (qty > 0);
UPDATE t SET qty = qty - 10
----
error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES

-- case check-existing-rows-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
ALTER TABLE t ADD CONSTRAINT small CHECK (id < 5)
----
error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES

-- case not-null-accepts-good-rows
CREATE TABLE t (id INT NOT NULL, name STRING);
INSERT INTO t VALUES (1, 'a'), (2, NULL);
SELECT * FROM t
----
id int | name string
1 | "a"
2 | NULL

-- case not-null-insert-fails
CREATE TABLE t (id INT NOT NULL, name STRING);
INSERT INTO t VALUES (1, 'a'), (2, NULL);
INSERT INTO t VALUES (3, 'c'), (NULL, 'd')
----
error DELTA_NOT_NULL_CONSTRAINT_VIOLATED

-- case cluster-by-optimize
CREATE TABLE t (id INT, name STRING) CLUSTER BY (id);
INSERT INTO t VALUES (3, 'c'), (1, 'a');
INSERT INTO t VALUES (NULL, 'n'), (2, 'b');
OPTIMIZE t;
ALTER TABLE t CLUSTER BY (name);
INSERT INTO t VALUES (4, 'd');
OPTIMIZE t;
SELECT * FROM t
----
id int | name string
1 | "a"
2 | "b"
3 | "c"
4 | "d"
NULL | "n"

-- case cluster-by-partitioned-table-fails
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
ALTER TABLE t CLUSTER BY (id)
----
error DELTA_CLUSTER_BY_WITH_PARTITIONED_BY

-- case zorder-clustered-table-fails
CREATE TABLE t (id INT, name STRING) CLUSTER BY (id);
INSERT INTO t VALUES (3, 'c'), (1, 'a');
INSERT INTO t VALUES (NULL, 'n'), (2, 'b');
OPTIMIZE t ZORDER BY (name)
----
error DELTA_CLUSTERING_WITH_ZORDER_BY

-- case optimize-one-partition
CREATE TABLE t (id INT, region STRING, qty INT) PARTITIONED BY (region);
INSERT INTO t VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30), (4, NULL, 40);
INSERT INTO t VALUES (5, 'east', 50), (6, 'west', 60);
OPTIMIZE t WHERE region = 'east';
SELECT * FROM t
----
id int | region string | qty int
1 | "east" | 10
2 | "east" | 20
3 | "west" | 30
4 | NULL | 40
5 | "east" | 50
6 | "west" | 60

-- case zorder-keeps-rows
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
OPTIMIZE t ZORDER BY (qty, name);
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50

-- case time-travel-join
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
DELETE FROM t WHERE id < 3;
SELECT o.id FROM t VERSION AS OF 2 AS o LEFT ANTI JOIN t AS n ON o.id = n.id
----
id int
1
2

-- case time-travel-future-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
DELETE FROM t WHERE id < 3;
SELECT * FROM t VERSION AS OF 4
----
error DELTA_VERSION_NOT_FOUND

-- case restore-rows-and-schema
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
DELETE FROM t WHERE id < 3;
ALTER TABLE t ADD COLUMNS (note STRING);
RESTORE TABLE t TO VERSION AS OF 1;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30

-- case restore-is-a-new-version
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
DELETE FROM t WHERE id < 3;
RESTORE TABLE t TO VERSION AS OF 1;
INSERT INTO t VALUES (6, 'pin', 60);
SELECT * FROM t VERSION AS OF 4
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30

-- case checkpoint-keeps-deletes
CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p) TBLPROPERTIES ('delta.checkpointInterval' = '3');
INSERT INTO t VALUES (0, 'a b');
INSERT INTO t VALUES (1, 'c');
INSERT INTO t VALUES (2, 'd');
INSERT INTO t VALUES (3, 'a b');
DELETE FROM t WHERE id = 0;
INSERT INTO t VALUES (4, NULL);
INSERT INTO t VALUES (5, 'd');
SELECT * FROM t WHERE p <> 'c'
----
id int | p string
2 | "d"
3 | "a b"
5 | "d"

-- case vacuum-default-keeps-history
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
DELETE FROM t WHERE id < 3;
VACUUM t;
SELECT * FROM t VERSION AS OF 2
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30
4 | "gear" | 40
5 | "cog" | 50

-- case vacuum-short-retention-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT INTO t VALUES (4, 'gear', 40), (5, 'cog', 50);
DELETE FROM t WHERE id < 3;
VACUUM t RETAIN 1 HOURS
----
error DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT

-- case vacuum-keeps-live-escaped-paths
CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p);
INSERT INTO t VALUES (0, 'a b'), (1, 'a+b'), (2, '100%'), (3, '%2F'), (4, 'x/y'), (5, 'k=v'), (6, 'a:b#c?'), (7, 'é☃'), (8, 'R&D'), (9, 'null');
DELETE FROM t WHERE p IN ('a b', '100%');
INSERT INTO t VALUES (10, 'a b');
SET spark.databricks.delta.retentionDurationCheck.enabled=false;
VACUUM t RETAIN 0 HOURS;
SELECT * FROM t
----
id int | p string
1 | "a+b"
10 | "a b"
3 | "%2F"
4 | "x/y"
5 | "k=v"
6 | "a:b#c?"
7 | "é☃"
8 | "R&D"
9 | "null"

-- case vacuum-removes-dead-escaped-paths
CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p);
INSERT INTO t VALUES (0, 'a b'), (1, 'a+b'), (2, '100%'), (3, '%2F'), (4, 'x/y'), (5, 'k=v'), (6, 'a:b#c?'), (7, 'é☃'), (8, 'R&D'), (9, 'null');
DELETE FROM t WHERE p IN ('a b', '100%');
INSERT INTO t VALUES (10, 'a b');
SET spark.databricks.delta.retentionDurationCheck.enabled=false;
VACUUM t RETAIN 0 HOURS;
SELECT * FROM t VERSION AS OF 1
----
error DELTA_FILE_NOT_FOUND

-- case stats-microseconds
CREATE TABLE t (id INT, ts TIMESTAMP);
INSERT INTO t VALUES (1, TIMESTAMP'2024-01-01 00:00:00.000900');
INSERT INTO t VALUES (2, TIMESTAMP'2024-01-01 00:00:00.000100');
SELECT id FROM t WHERE ts > TIMESTAMP'2024-01-01 00:00:00.000500'
----
id int
1

-- case stats-nan-and-infinity
CREATE TABLE t (id INT, x DOUBLE);
INSERT INTO t VALUES (1, 1.0D), (2, CAST('NaN' AS DOUBLE));
INSERT INTO t VALUES (3, CAST('Infinity' AS DOUBLE)), (4, CAST('-Infinity' AS DOUBLE));
INSERT INTO t VALUES (5, 2.0D);
SELECT * FROM t WHERE x > 100
----
id int | x double
2 | NaN
3 | +Inf

-- case stats-long-strings
CREATE TABLE t (id INT, s STRING);
INSERT INTO t SELECT 1, concat(repeat('k', 100), 'z');
INSERT INTO t SELECT 2, concat(repeat('k', 32), repeat('😀', 70));
INSERT INTO t SELECT 3, repeat('k', 100);
SELECT id FROM t WHERE s = 'kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkz' OR s >= 'kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk😀'
----
id int
1
2

-- case stats-wide-decimal
CREATE TABLE t (id INT, x DECIMAL(38,6));
INSERT INTO t VALUES (1, 99999999999999999999999999999999.999999);
INSERT INTO t VALUES (2, 9007199254740993.000001);
INSERT INTO t VALUES (3, 9007199254740992.000000);
SELECT id FROM t WHERE x > 9007199254740993.000000
----
id int
1
2

-- case stats-missing-for-column
CREATE TABLE t (a INT, b INT) TBLPROPERTIES ('delta.dataSkippingNumIndexedCols' = '1', 'delta.checkpointInterval' = '2');
INSERT INTO t VALUES (1, 10);
INSERT INTO t VALUES (2, 20);
INSERT INTO t VALUES (3, 30);
SELECT * FROM t WHERE b >= 20
----
a int | b int
2 | 20
3 | 30

-- case delete-by-subquery
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
DELETE FROM t AS x WHERE EXISTS (SELECT 1 FROM range(3) r WHERE r.id = x.id);
SELECT * FROM t
----
id int | name string | qty int
3 | NULL | 30

-- case delete-by-own-aggregate
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
DELETE FROM t WHERE qty < (SELECT max(qty) FROM t);
SELECT * FROM t
----
id int | name string | qty int
2 | "nut" | NULL
3 | NULL | 30

-- case delete-counts-rows
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
DELETE FROM t WHERE t.id > 1
----
num_affected_rows bigint
2

-- case delete-nothing-makes-no-version
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
DELETE FROM t WHERE id = 7;
SELECT * FROM t VERSION AS OF 2
----
error DELTA_VERSION_NOT_FOUND

-- case delete-by-function-of-partition
CREATE TABLE t (id INT, d DATE) PARTITIONED BY (d);
INSERT INTO t VALUES (1, DATE'2023-05-01'), (2, DATE'2024-05-01'), (3, NULL);
DELETE FROM t WHERE year(d) = 2024;
SELECT * FROM t
----
id int | d date
1 | 2023-05-01
3 | NULL

-- case update-by-subqueries
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
UPDATE t SET qty = (SELECT max(id) FROM range(8)) WHERE id IN (SELECT id FROM range(3));
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 7
2 | "nut" | 7
3 | NULL | 30

-- case update-random-rows-once
CREATE TABLE t AS SELECT id, 0 AS n FROM range(20000);
UPDATE t SET n = 1 WHERE rand() < 0.5;
SELECT count(*), count(DISTINCT id), sum(n) BETWEEN 9000 AND 11000 AS half FROM t
----
count(1) bigint | count(DISTINCT id) bigint | half boolean
20000 | 20000 | true

-- case update-nested-field
CREATE TABLE t (id INT, s STRUCT<a: INT, b: STRUCT<c: STRING, d: INT>>);
INSERT INTO t VALUES (1, named_struct('a', 1, 'b', named_struct('c', 'x', 'd', 2))), (2, NULL);
UPDATE t SET s.b.d = id * 10, t.s.a = 7;
SELECT * FROM t
----
id int | s struct<a:int,b:struct<c:string,d:int>>
1 | (7, ("x", 10))
2 | (7, (NULL, 20))

-- case update-column-twice-fails
CREATE TABLE t (id INT, s STRUCT<a: INT, b: STRUCT<c: STRING, d: INT>>);
INSERT INTO t VALUES (1, named_struct('a', 1, 'b', named_struct('c', 'x', 'd', 2))), (2, NULL);
UPDATE t SET s = NULL, s.a = 1
----
error DELTA_CONFLICT_SET_COLUMN

-- case update-unknown-column-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
UPDATE t SET qtty = 1
----
error UNRESOLVED_COLUMN

-- case update-reads-a-string-as-a-date
CREATE TABLE t AS SELECT 1 AS id, DATE'2024-01-01' AS d;
UPDATE t SET d = '2025-02-03';
SELECT * FROM t
----
id int | d date
1 | 2025-02-03

-- case update-parquet-fails
CREATE TABLE t USING parquet AS SELECT 1 AS id;
UPDATE t SET id = 2
----
error UNSUPPORTED_FEATURE

-- case merge-counts-rows
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE INTO t USING (VALUES (1), (2), (9)) s(id) ON t.id = s.id WHEN MATCHED AND s.id = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET qty = 0 WHEN NOT MATCHED THEN INSERT (id) VALUES (id)
----
num_affected_rows bigint | num_updated_rows bigint | num_deleted_rows bigint | num_inserted_rows bigint
3 | 1 | 1 | 1

-- case merge-by-source-sees-only-target
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE INTO t USING (VALUES (1)) s(id) ON t.id = s.id WHEN NOT MATCHED BY SOURCE AND id = 2 THEN UPDATE SET qty = id;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | 2
3 | NULL | 30

-- case merge-with-itself
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE INTO t USING t AS s ON t.id = s.id + 1 WHEN MATCHED THEN UPDATE SET name = s.name WHEN NOT MATCHED THEN INSERT VALUES (s.id + 1, 'new', 0);
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "bolt" | NULL
3 | "nut" | 30
4 | "new" | 0

-- case merge-from-common-table
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
WITH s AS (SELECT 1 AS id, 'x' AS name, 5 AS qty) MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
SELECT * FROM t
----
id int | name string | qty int
1 | "x" | 5
2 | "nut" | NULL
3 | NULL | 30

-- case merge-without-equality
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE INTO t USING (VALUES (2), (7)) s(id) ON t.id > s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
7 | NULL | NULL

-- case merge-into-empty-table
CREATE TABLE t (id BIGINT);
MERGE INTO t USING range(2) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM t
----
id bigint
0
1

-- case merge-empty-source
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE INTO t USING range(0) s ON t.id = s.id WHEN NOT MATCHED BY SOURCE AND qty > 10 THEN DELETE;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL

-- case merge-one-of-two-matches-changes
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE INTO t USING (VALUES (1, 5), (1, 6)) s(id, n) ON t.id = s.id WHEN MATCHED AND n = 6 THEN UPDATE SET qty = n;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 6
2 | "nut" | NULL
3 | NULL | 30

-- case merge-star-needs-all-columns
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE INTO t USING range(2) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *
----
error DELTA_MERGE_UNRESOLVED_EXPRESSION

-- case merge-evolves-schema
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE WITH SCHEMA EVOLUTION INTO t USING (VALUES (1, true), (9, false)) s(id, ok) ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM t
----
id int | name string | qty int | ok boolean
1 | "bolt" | 10 | true
2 | "nut" | NULL | NULL
3 | NULL | 30 | NULL
9 | NULL | NULL | false

-- case merge-keeps-constraints
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t ADD CONSTRAINT small CHECK (id < 5);
MERGE INTO t USING range(5, 6) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)
----
error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES

-- case merge-clause-after-catch-all-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
MERGE INTO t USING range(2) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN MATCHED THEN UPDATE SET qty = 1
----
error NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION

-- case insert-by-name-evolves
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
SET delta.merge_schema=true;
INSERT INTO t BY NAME SELECT 4 AS id, 'x' AS note;
SELECT * FROM t
----
id int | name string | qty int | note string
1 | "bolt" | 10 | NULL
2 | "nut" | NULL | NULL
3 | NULL | 30 | NULL
4 | NULL | NULL | "x"

-- case overwrite-null-partition
CREATE TABLE t (id INT, p INT) PARTITIONED BY (p);
INSERT INTO t VALUES (1, NULL), (2, 5);
INSERT OVERWRITE t PARTITION (p = NULL) VALUES (3);
SELECT * FROM t
----
id int | p int
2 | 5
3 | NULL

-- case overwrite-from-itself
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
INSERT OVERWRITE t SELECT id * 2, name, qty FROM t;
SELECT * FROM t
----
id int | name string | qty int
2 | "bolt" | 10
4 | "nut" | NULL
6 | NULL | 30

-- case truncate
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
TRUNCATE TABLE t;
SELECT * FROM t
----
id int | name string | qty int

-- case defaults
CREATE TABLE t (id INT, n INT DEFAULT 7);
INSERT INTO t (id) VALUES (1);
ALTER TABLE t ALTER COLUMN n SET DEFAULT 8;
MERGE INTO t USING range(2, 3) s ON false WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
SELECT * FROM t
----
id int | n int
1 | 7
2 | 8

-- case nested-not-null-fails
CREATE TABLE t (s STRUCT<a: INT NOT NULL>);
INSERT INTO t VALUES (NULL);
INSERT INTO t VALUES (named_struct('a', CAST(NULL AS INT)))
----
error DELTA_NOT_NULL_CONSTRAINT_VIOLATED

-- case not-null-empty-partition-fails
CREATE TABLE t (id INT, p STRING NOT NULL) PARTITIONED BY (p);
INSERT INTO t VALUES (1, '')
----
error DELTA_NOT_NULL_CONSTRAINT_VIOLATED

-- case set-not-null-checks-rows
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t ALTER COLUMN qty SET NOT NULL
----
error DELTA_NOT_NULL_CONSTRAINT_VIOLATED

-- case set-and-drop-not-null
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t ALTER COLUMN id SET NOT NULL;
ALTER TABLE t ALTER COLUMN id DROP NOT NULL;
INSERT INTO t VALUES (NULL, 'x', 1);
SELECT count(*) FROM t
----
count(1) bigint
4

-- case add-placed-and-nested-columns
CREATE TABLE t (id INT, s STRUCT<a: INT, b: STRUCT<c: STRING, d: INT>>);
INSERT INTO t VALUES (1, named_struct('a', 1, 'b', named_struct('c', 'x', 'd', 2))), (2, NULL);
ALTER TABLE t ADD COLUMNS (s.b.e DATE FIRST, n INT COMMENT 'new' AFTER id);
DESCRIBE t
----
col_name string | data_type string | comment string
"id" | "int" | NULL
"n" | "int" | "new"
"s" | "struct<a:int,b:struct<e:date,c:string,d:int>>" | NULL

-- case rename-needs-mapping
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t RENAME COLUMN name TO label
----
error DELTA_UNSUPPORTED_RENAME_COLUMN

-- case rename-drop-and-add-again
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE t RENAME COLUMN name TO label;
ALTER TABLE t DROP COLUMN qty;
ALTER TABLE t ADD COLUMN qty INT;
INSERT INTO t VALUES (4, 'cog', 1);
UPDATE t SET label = upper(label) WHERE id = 1;
SELECT * FROM t
----
id int | label string | qty int
1 | "BOLT" | NULL
2 | "nut" | NULL
3 | NULL | NULL
4 | "cog" | 1

-- case rename-nested-field
CREATE TABLE t (id INT, s STRUCT<a: INT, b: STRUCT<c: STRING, d: INT>>);
INSERT INTO t VALUES (1, named_struct('a', 1, 'b', named_struct('c', 'x', 'd', 2))), (2, NULL);
ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE t RENAME COLUMN s.b.c TO z;
UPDATE t SET s.a = 5 WHERE s.b.z = 'x';
SELECT s, to_json(s), s.b.z FROM t
----
s struct<a:int,b:struct<z:string,d:int>> | to_json(s) string | z string
(5, ("x", 2)) | "{\"a\":5,\"b\":{\"z\":\"x\",\"d\":2}}" | "x"
NULL | NULL | NULL

-- case rename-partition-column
CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p) TBLPROPERTIES ('delta.columnMapping.mode' = 'id');
INSERT INTO t VALUES (1, 'a'), (2, 'b');
ALTER TABLE t RENAME COLUMN p TO q;
SELECT * FROM t WHERE q = 'b'
----
id int | q string
2 | "b"

-- case drop-constrained-column-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
ALTER TABLE t ADD CONSTRAINT small CHECK (id < 5);
ALTER TABLE t DROP COLUMN id
----
error DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE

-- case widen-type
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
ALTER TABLE t ALTER COLUMN qty TYPE BIGINT;
INSERT INTO t VALUES (4, 'x', 5000000000);
SELECT * FROM t WHERE qty > 10
----
id int | name string | qty bigint
3 | NULL | 30
4 | "x" | 5000000000

-- case narrow-type-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
ALTER TABLE t ALTER COLUMN qty TYPE SMALLINT
----
error DELTA_UNSUPPORTED_TYPE_CHANGE

-- case properties
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t SET TBLPROPERTIES ('team' = 'a', 'DELTA.APPENDONLY' = 'true', 'x' = 'y');
ALTER TABLE t UNSET TBLPROPERTIES ('x');
SHOW TBLPROPERTIES t
----
key string | value string
"delta.appendOnly" | "true"
"delta.autoOptimize.autoCompact" | "true"
"team" | "a"

-- case misspelled-property-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnli' = 'true')
----
error DELTA_UNKNOWN_CONFIGURATION

-- case unimplemented-feature-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t SET TBLPROPERTIES ('delta.enableIcebergCompatV2' = 'true')
----
error DELTA_UNSUPPORTED_FEATURES_FOR_WRITE

-- case change-feed-turned-on-later
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
ALTER TABLE t SET TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true');
INSERT INTO t VALUES (4, 'x', 1);
UPDATE t SET qty = 0 WHERE id = 1;
SELECT id, qty, _change_type FROM table_changes('t', 2)
----
id int | qty int | _change_type string
1 | 0 | "update_postimage"
1 | 10 | "update_preimage"
4 | 1 | "insert"

-- case untyped-column-fails
CREATE TABLE t AS SELECT NULL AS x
----
error DELTA_UNSUPPORTED_DATA_TYPES

-- case convert-partitioned
CREATE TABLE t USING parquet PARTITIONED BY (p) AS SELECT id, concat('a:', id % 2) AS p FROM range(4);
CONVERT TO DELTA t;
DELETE FROM t WHERE id = 3;
SELECT * FROM t
----
id bigint | p string
0 | "a:0"
1 | "a:1"
2 | "a:0"

-- case optimize-where-data-column-fails
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
OPTIMIZE t WHERE id = 1
----
error DELTA_NON_PARTITION_COLUMN_REFERENCE

-- case zorder-within-partitions
CREATE TABLE t PARTITIONED BY (p) AS SELECT id % 3 AS p, id, named_struct('x', CAST(id % 7 AS STRING)) AS s FROM range(3000);
OPTIMIZE t ZORDER BY (id, s.x);
SELECT p, count(*), sum(id), count(DISTINCT _metadata.file_path) AS files FROM t GROUP BY p
----
p bigint | count(1) bigint | sum(id) bigint | files bigint
0 | 1000 | 1498500 | 1
1 | 1000 | 1499500 | 1
2 | 1000 | 1500500 | 1

-- case restore-across-replace
CREATE TABLE t (id INT, name STRING, qty INT);
INSERT INTO t VALUES (1, 'bolt', 10), (2, 'nut', NULL), (3, NULL, 30);
CREATE OR REPLACE TABLE t PARTITIONED BY (p) AS SELECT 1 AS a, 2 AS p;
RESTORE t TO VERSION AS OF 1;
SELECT * FROM t
----
id int | name string | qty int
1 | "bolt" | 10
2 | "nut" | NULL
3 | NULL | 30

-- case with_before_each_change
CREATE TABLE changed AS SELECT id, 0L AS n FROM range(5);
WITH gone AS (SELECT 0 AS id) DELETE FROM changed WHERE id IN (SELECT id FROM gone);
WITH a AS (SELECT 1 AS id, 10 AS n), b AS (SELECT * FROM a) UPDATE changed SET n = (SELECT max(n) FROM a) WHERE EXISTS (SELECT * FROM b WHERE b.id = changed.id);
WITH s AS (SELECT * FROM VALUES (2), (3) AS t(id)) MERGE INTO changed USING s ON changed.id = s.id
WHEN MATCHED AND changed.id = (SELECT max(id) FROM s) THEN UPDATE SET n = (SELECT count(*) FROM s);
SELECT * FROM changed
----
id bigint | n bigint
1 | 10
2 | 0
3 | 2
4 | 0

-- case with_does_not_hide_the_changed_table
CREATE TABLE changed AS SELECT id FROM range(5);
WITH changed AS (SELECT * FROM changed WHERE id = 0) DELETE FROM changed
----
error EXPECT_TABLE_NOT_VIEW

-- case structs_in_maps_are_stored_by_name
CREATE TABLE nests (id INT, m MAP<STRUCT<x: INT, y: INT>, ARRAY<MAP<STRING, STRUCT<a: INT, b: INT>>>>);
CREATE TEMP VIEW swapped AS SELECT map(named_struct('y', 2, 'x', 1), array(map('k', named_struct('b', 20, 'a', 10)))) AS m;
INSERT INTO nests BY NAME SELECT m, 1 AS id FROM swapped;
INSERT INTO nests (id) VALUES (2), (3);
UPDATE nests SET m = (SELECT first(m) FROM swapped) WHERE id = 2;
MERGE INTO nests USING (SELECT CAST(id AS INT) AS id, m FROM range(3, 5), swapped) s ON nests.id = s.id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT id, map_keys(m)[0].x AS x, map_values(m)[0][0]['k'].a AS a FROM (SELECT * FROM nests UNION ALL BY NAME SELECT m, 5 AS id FROM swapped)
----
id int | x int | a int
1 | 1 | 10
2 | 1 | 10
3 | 1 | 10
4 | 1 | 10
5 | 1 | 10

-- case update_star_keeps_fields_under_evolution
CREATE TABLE kept (id INT, v STRUCT<a: INT, b: INT, n: STRUCT<x: INT, y: INT>>);
INSERT INTO kept VALUES (1, (1, 2, (3, 4))), (2, (1, 2, NULL)), (3, NULL);
MERGE WITH SCHEMA EVOLUTION INTO kept t
USING (SELECT CAST(id AS INT) AS id, IF(id IN (1, 4), named_struct('n', named_struct('y', 9), 'c', 8, 'a', 7), NULL) AS v FROM range(1, 5)) s
ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM kept
----
id int | v struct<a:int,b:int,n:struct<x:int,y:int>,c:int>
1 | (7, 2, (3, 9), 8)
2 | (NULL, 2, NULL, NULL)
3 | NULL
4 | (7, NULL, (NULL, 9), 8)

-- case update_star_refuses_to_erase_a_field
CREATE TABLE kept AS SELECT 1 AS id, array(named_struct('a', 1, 'b', 2)) AS v;
MERGE INTO kept t USING (SELECT 1 AS id, array(named_struct('a', 7)) AS v) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *
----
error DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION

-- case update_star_pairs_no_fields_by_position
CREATE TABLE places AS SELECT 1 AS id, named_struct('lat', 1, 'lon', 2) AS v;
MERGE INTO places t USING (SELECT 1 AS id, named_struct('longitude', 8, 'latitude', 7) AS v) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET *
----
error DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION

-- case insert_star_pairs_no_fields_by_position
CREATE TABLE places AS SELECT 1 AS id, named_struct('lat', 1, 'lon', 2) AS v;
MERGE INTO places t USING (SELECT 2 AS id, named_struct('longitude', 8, 'latitude', 7) AS v) s ON t.id = s.id
WHEN NOT MATCHED THEN INSERT *
----
error FIELD_NOT_FOUND

-- case default_of_lag_swaps_no_fields
SELECT lag(named_struct('lat', id, 'lon', id), 1, named_struct('lon', 8, 'lat', 7)) OVER (ORDER BY id) FROM range(2)
----
error DATATYPE_MISMATCH

-- case version_given_twice
CREATE TABLE twice AS SELECT 1 AS id;
SELECT * FROM twice VERSION AS OF 0 WITH (versionAsOf = 7)
----
error INVALID_TIME_TRAVEL_SPEC

-- case update_refuses_to_erase_a_field
CREATE TABLE kept AS SELECT named_struct('a', 1, 'b', 2) AS v;
UPDATE kept SET v = named_struct('a', 7)
----
error DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION
