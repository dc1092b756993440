-- Statements in the style of Databricks, and on Delta tables.
CREATE SCHEMA bronze COMMENT 'as it came';
CREATE SCHEMA silver;
CREATE TABLE bronze.orders (
  id INT NOT NULL COMMENT 'from the shop', code CHAR(3), amount DECIMAL(6,2) DEFAULT 1 CHECK (amount >= 0), day INT,
  CONSTRAINT pk PRIMARY KEY (id)
) PARTITIONED BY (day) COMMENT 'one row an order';
INSERT INTO bronze.orders VALUES (1, 'a', 5, 1), (2, 'bb', 7, 2);

-- case changes_by_qualified_names
CREATE TABLE silver.orders LIKE bronze.orders;
MERGE INTO silver.orders USING bronze.orders ON silver.orders.id = bronze.orders.id WHEN NOT MATCHED THEN INSERT *;
UPDATE spark_catalog.silver.orders SET silver.orders.amount = 9 WHERE silver.orders.code = 'a';
DELETE FROM silver.orders WHERE orders.code = 'bb';
OPTIMIZE silver.orders;
SELECT 'now' AS at, id, amount FROM silver.orders UNION ALL SELECT 'before', id, amount FROM silver.orders VERSION AS OF 1
----
at string | id int | amount decimal(6,2)
"before" | 1 | 5.00
"before" | 2 | 7.00
"now" | 1 | 9.00

-- case change_feed_of_a_renamed_table
ALTER TABLE bronze.orders SET TBLPROPERTIES (delta.enableChangeDataFeed = true);
ALTER TABLE bronze.orders RENAME TO silver.kept;
DROP SCHEMA bronze;
DELETE FROM silver.kept WHERE id = 1;
SELECT id, _change_type FROM table_changes('silver.kept', 3)
----
id int | _change_type string
1 | "delete"

-- case inline_check_holds
INSERT INTO bronze.orders VALUES (3, 'c', -1, 1)
----
error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES

-- case like_keeps_checks
CREATE TABLE copy LIKE bronze.orders;
INSERT INTO copy VALUES (3, 'c', -1, 1)
----
error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES

-- case inline_check_of_a_missing_column
CREATE TABLE t (a INT, CONSTRAINT positive CHECK (b > 0))
----
error UNRESOLVED_COLUMN

-- case add_only_the_missing_columns, ordered
ALTER TABLE bronze.orders ADD COLUMN IF NOT EXISTS code STRING;
ALTER TABLE bronze.orders ADD COLUMNS IF NOT EXISTS (amount INT, note STRING);
ALTER TABLE bronze.orders ADD weight DOUBLE;
SELECT * FROM bronze.orders WHERE id = 1
----
id int | code string | amount decimal(6,2) | day int | note string | weight double
1 | "a  " | 5.00 | 1 | NULL | NULL

-- case information_on_schemas
SELECT * FROM information_schema.schemata
----
catalog_name string | schema_name string | comment string
"spark_catalog" | "bronze" | "as it came"
"spark_catalog" | "default" | "default database"
"spark_catalog" | "silver" | NULL

-- case information_on_tables
CREATE VIEW silver.big COMMENT 'large ones' AS SELECT id FROM bronze.orders WHERE amount > 6;
CREATE TABLE plain USING csv AS SELECT 1 AS n;
SELECT table_schema, table_name, table_type, data_source_format, comment, view_definition
FROM information_schema.tables LEFT JOIN spark_catalog.information_schema.views USING (table_schema, table_name)
----
table_schema string | table_name string | table_type string | data_source_format string | comment string | view_definition string
"bronze" | "orders" | "MANAGED" | "DELTA" | "one row an order" | NULL
"default" | "plain" | "MANAGED" | "CSV" | NULL | NULL
"silver" | "big" | "VIEW" | NULL | "large ones" | "SELECT id FROM bronze.orders WHERE amount > 6"

-- case information_on_columns
COMMENT ON COLUMN bronze.orders.amount IS 'in euros';
ALTER TABLE bronze.orders CHANGE COLUMN code code CHAR(3) COMMENT 'of the port';
SELECT * EXCEPT (table_catalog, table_schema, table_name) FROM information_schema.columns
----
column_name string | ordinal_position int | column_default string | is_nullable string | data_type string | full_data_type string | comment string | character_maximum_length int | numeric_precision int | numeric_scale int | partition_index int
"amount" | 3 | "1" | "YES" | "DECIMAL" | "decimal(6,2)" | "in euros" | NULL | 6 | 2 | NULL
"code" | 2 | NULL | "YES" | "CHAR" | "char(3)" | "of the port" | 3 | NULL | NULL | NULL
"day" | 4 | NULL | "YES" | "INT" | "int" | NULL | NULL | NULL | NULL | 0
"id" | 1 | NULL | "NO" | "INT" | "int" | "from the shop" | NULL | NULL | NULL | NULL

-- case comments_on_a_view
CREATE VIEW v (a COMMENT 'first', b) WITH SCHEMA COMPENSATION AS SELECT 1, 2;
COMMENT ON COLUMN v.b IS 'second';
ALTER VIEW v SET TBLPROPERTIES (team = 'data');
SHOW CREATE TABLE v
----
createtab_stmt string
"CREATE VIEW default.v (a COMMENT 'first', b COMMENT 'second')\nTBLPROPERTIES (\n  'team' = 'data')\nAS SELECT 1, 2\n"

-- case a_comment_hides_no_change_of_type
CREATE TABLE plain (n INT) USING parquet;
ALTER TABLE plain CHANGE n n BIGINT COMMENT 'wider'
----
error UNSUPPORTED_FEATURE

-- case truncate_one_partition
CREATE TABLE plain USING parquet PARTITIONED BY (day) AS SELECT id, day FROM bronze.orders;
TRUNCATE TABLE plain PARTITION (day = 1);
TRUNCATE TABLE bronze.orders PARTITION (day = 2);
SELECT 'plain' AS t, id FROM plain UNION ALL SELECT 'delta', id FROM bronze.orders
----
t string | id int
"delta" | 1
"plain" | 2

-- case truncate_needs_the_partitions_value
TRUNCATE TABLE bronze.orders PARTITION (day)
----
error INVALID_SQL_SYNTAX

-- case tuning_keys_do_nothing
SET spark.databricks.delta.optimizeWrite.enabled = true;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize = 1MB;
SET spark.sql.shuffle.partitions = auto;
SET spark.sql.legacy.timeParserPolicy = corrected;
SET ANSI_MODE = true;
SET TIMEZONE = 'Asia/Seoul';
SELECT current_timezone() AS zone, count(*) AS n FROM bronze.orders
----
zone string | n bigint
"Asia/Seoul" | 2
