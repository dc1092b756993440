-- Schemas, qualified names and global temporary views.

-- case same_table_name_in_two_schemas
CREATE SCHEMA bronze;
CREATE DATABASE silver;
CREATE TABLE bronze.trips USING parquet AS SELECT * FROM VALUES (1, '4.5'), (2, 'n/a'), (3, '12') t(id, km);
CREATE TABLE silver.trips USING parquet AS SELECT id, try_cast(km AS DOUBLE) AS km FROM bronze.trips WHERE km <> 'n/a';
SELECT b.id, b.km AS raw, s.km FROM bronze.trips b LEFT JOIN silver.trips s USING (id)
----
id int | raw string | km double
1 | "4.5" | 4.5
2 | "n/a" | NULL
3 | "12" | 12

-- case use_decides_where_tables_are_made
CREATE SCHEMA staging;
USE staging;
CREATE TABLE loads (id INT) USING parquet;
INSERT INTO loads VALUES (7), (8);
USE default;
CREATE TABLE loads USING parquet AS SELECT 100 AS id;
SELECT (SELECT sum(id) FROM loads) AS here, (SELECT sum(id) FROM staging.loads) AS there, current_schema() AS now_in
----
here bigint | there bigint | now_in string
100 | 15 | "default"

-- case current_schema_is_lower_case
CREATE SCHEMA Finance;
USE SCHEMA finance;
SELECT current_schema() AS s, current_database() AS d
----
s string | d string
"finance" | "finance"

-- case create_if_not_exists_keeps_tables
CREATE SCHEMA mart COMMENT 'for the dashboards';
CREATE TABLE mart.kpi USING parquet AS SELECT 'churn' AS name, 0.04 AS v;
CREATE SCHEMA IF NOT EXISTS mart;
DROP SCHEMA IF EXISTS never_made;
SELECT * FROM MART.Kpi
----
name string | v decimal(2,2)
"churn" | 0.04

-- case create_schema_twice
CREATE SCHEMA mart;
CREATE DATABASE MART
----
error SCHEMA_ALREADY_EXISTS

-- case drop_missing_schema
DROP SCHEMA scratch_2019
----
error SCHEMA_NOT_FOUND

-- case drop_schema_that_holds_a_table
CREATE SCHEMA mart;
CREATE TABLE mart.kpi (v INT) USING parquet;
DROP SCHEMA mart
----
error SCHEMA_NOT_EMPTY

-- case drop_cascade_then_make_again_is_empty
CREATE SCHEMA work;
CREATE TABLE work.t USING parquet AS SELECT 1 AS n;
CREATE VIEW work.v AS SELECT * FROM work.t;
DROP SCHEMA work CASCADE;
CREATE SCHEMA work;
CREATE TABLE work.t (n INT) USING parquet;
INSERT INTO work.t VALUES (2);
CREATE VIEW work.v AS SELECT n * 10 AS n FROM work.t;
SELECT * FROM work.v
----
n int
20

-- case use_missing_schema
CREATE SCHEMA gold;
USE golden
----
error SCHEMA_NOT_FOUND

-- case create_table_in_missing_schema
CREATE SCHEMA gold;
CREATE TABLE platinum.t (id INT) USING parquet
----
error SCHEMA_NOT_FOUND

-- case unqualified_name_does_not_fall_back_to_default
CREATE TABLE rates USING parquet AS SELECT 1 AS r;
CREATE SCHEMA fx;
USE fx;
SELECT * FROM rates
----
error TABLE_OR_VIEW_NOT_FOUND

-- case three_part_names_and_qualified_columns
CREATE SCHEMA spark_catalog.crm;
CREATE TABLE spark_catalog.crm.accounts (id INT, owner STRUCT<name: STRING, tier: INT>) USING parquet;
INSERT INTO spark_catalog.crm.accounts VALUES (1, named_struct('name', 'Ines', 'tier', 2)), (2, NULL);
SELECT spark_catalog.crm.accounts.id, crm.accounts.owner.name, accounts.owner.tier FROM crm.accounts
----
id int | name string | tier int
1 | "Ines" | 2
2 | NULL | NULL

-- case join_of_namesakes_by_qualified_columns
CREATE SCHEMA eu;
CREATE SCHEMA us;
CREATE TABLE eu.prices USING parquet AS SELECT * FROM VALUES ('bolt', 3), ('nut', 1) t(sku, price);
CREATE TABLE us.prices USING parquet AS SELECT * FROM VALUES ('bolt', 4), ('rivet', 2) t(sku, price);
SELECT eu.prices.*, us.prices.price AS us_price FROM eu.prices LEFT JOIN us.prices ON eu.prices.sku = us.prices.sku
----
sku string | price int | us_price int
"bolt" | 3 | 4
"nut" | 1 | NULL

-- case namesakes_need_their_schema
CREATE SCHEMA eu;
CREATE SCHEMA us;
CREATE TABLE eu.prices (price INT) USING parquet;
CREATE TABLE us.prices (price INT) USING parquet;
SELECT prices.price FROM eu.prices CROSS JOIN us.prices
----
error AMBIGUOUS_REFERENCE

-- case view_keeps_the_schema_it_was_made_in
CREATE SCHEMA prod;
CREATE SCHEMA dev;
CREATE TABLE prod.users USING parquet AS SELECT 'real' AS who;
CREATE TABLE dev.users USING parquet AS SELECT 'fake' AS who;
USE prod;
CREATE VIEW everyone AS SELECT who FROM users;
USE dev;
SELECT 'view' AS via, who FROM prod.everyone UNION ALL SELECT 'table', who FROM users
----
via string | who string
"table" | "fake"
"view" | "real"

-- case temp_view_hides_only_the_short_name
CREATE SCHEMA shop;
USE shop;
CREATE TABLE items USING parquet AS SELECT 'stored' AS src;
CREATE TEMP VIEW items AS SELECT 'temporary' AS src;
SELECT a.src AS short_name, b.src AS long_name FROM items a, shop.items b
----
short_name string | long_name string
"temporary" | "stored"

-- case show_schemas_like
CREATE SCHEMA raw_web;
CREATE SCHEMA raw_app;
CREATE SCHEMA clean_web;
CREATE SCHEMA old;
DROP SCHEMA old RESTRICT;
SHOW SCHEMAS LIKE 'raw*|def*|old'
----
namespace string
"default"
"raw_app"
"raw_web"

-- case show_tables_in_schema
CREATE SCHEMA hr;
CREATE TABLE hr.staff (id INT) USING parquet;
CREATE VIEW hr.leavers AS SELECT * FROM hr.staff;
CREATE TABLE elsewhere (id INT) USING parquet;
CREATE TEMP VIEW draft AS SELECT 1 AS n;
SHOW TABLES IN hr
----
namespace string | tableName string | isTemporary boolean
"" | "draft" | true
"hr" | "leavers" | false
"hr" | "staff" | false

-- case show_views_in_schema
CREATE SCHEMA hr;
CREATE TABLE hr.staff (id INT) USING parquet;
CREATE VIEW hr.v_active AS SELECT * FROM hr.staff;
CREATE VIEW hr.leavers AS SELECT * FROM hr.staff;
CREATE VIEW v_other AS SELECT 1 AS n;
SHOW VIEWS IN hr LIKE 'v_*'
----
namespace string | viewName string | isTemporary boolean
"hr" | "v_active" | false

-- case show_columns_in_table_in_schema, ordered
CREATE SCHEMA iot;
CREATE TABLE iot.readings (day DATE, sensor STRING, celsius DOUBLE) USING parquet PARTITIONED BY (day);
SHOW COLUMNS IN readings IN iot
----
col_name string
"sensor"
"celsius"
"day"

-- case show_tables_in_missing_schema
CREATE SCHEMA iot;
SHOW TABLES IN lot
----
error SCHEMA_NOT_FOUND

-- case global_temp_view_from_any_schema
CREATE GLOBAL TEMP VIEW holidays AS SELECT DATE'2025-05-01' AS day;
CREATE OR REPLACE GLOBAL TEMPORARY VIEW holidays AS SELECT * FROM VALUES (DATE'2025-12-25'), (DATE'2026-01-01') t(day);
CREATE SCHEMA ops;
USE ops;
SELECT global_temp.holidays.day FROM global_temp.holidays
----
day date
2025-12-25
2026-01-01

-- case global_temp_view_needs_its_prefix
CREATE GLOBAL TEMP VIEW holidays AS SELECT DATE'2025-05-01' AS day;
SELECT * FROM holidays
----
error TABLE_OR_VIEW_NOT_FOUND

-- case lasting_view_over_global_temp_view
CREATE GLOBAL TEMP VIEW picks AS SELECT 1 AS id;
CREATE VIEW kept AS SELECT * FROM global_temp.picks
----
error INVALID_TEMP_OBJ_REFERENCE

-- case partition_overwrite_through_qualified_name
CREATE SCHEMA dw;
CREATE TABLE dw.sales (amount INT, day STRING) USING parquet PARTITIONED BY (day);
INSERT INTO dw.sales VALUES (5, 'mon'), (6, 'tue'), (7, 'tue');
INSERT OVERWRITE spark_catalog.dw.sales PARTITION (day = 'tue') VALUES (20);
SELECT day, sum(dw.sales.amount) AS total FROM dw.sales GROUP BY dw.sales.day
----
day string | total bigint
"mon" | 5
"tue" | 20

-- case schema_name_with_a_dash
CREATE SCHEMA fine;
CREATE SCHEMA `data-team`
----
error INVALID_SCHEMA_OR_RELATION_NAME
