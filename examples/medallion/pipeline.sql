-- A bronze, silver and gold pipeline. In this folder: shoal sql -f pipeline.sql
--
-- Every statement takes effect whole or not at all, and does nothing if its work is done.
-- So the script may run on a schedule, and after a failure it is simply run again.

CREATE SCHEMA IF NOT EXISTS bronze COMMENT 'events as they came';
CREATE SCHEMA IF NOT EXISTS silver COMMENT 'typed, with one row for each fact';
CREATE SCHEMA IF NOT EXISTS gold COMMENT 'totals for reports';

-- Bronze. Each record is kept whole as a variant, so no new key or changed type can be lost. Each file is loaded once.

CREATE TABLE IF NOT EXISTS bronze.events (body VARIANT, source STRING);

COPY INTO bronze.events
FROM (SELECT body, _metadata.file_name AS source FROM 'landing/')
FILEFORMAT = JSON
FORMAT_OPTIONS ('singleVariantColumn' = 'body');

CREATE OR REPLACE TEMP VIEW events AS
SELECT body:kind::string AS kind, body:customer::bigint AS customer, body:at::timestamp_ntz AS at, body
FROM bronze.events;

-- Erasure. Only the request itself stays in bronze, and the layers above follow.

DELETE FROM bronze.events
WHERE body:kind::string <> 'erase'
  AND body:customer::bigint IN (SELECT customer FROM events WHERE kind = 'erase');

-- Silver. Customers are a type 2 dimension: each move ends one row and starts another, with a key of its own.

CREATE TABLE IF NOT EXISTS silver.customers (
  key BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  customer BIGINT NOT NULL,
  city STRING,
  valid_from TIMESTAMP_NTZ NOT NULL,
  valid_to TIMESTAMP_NTZ COMMENT 'NULL in the current row'
);

MERGE INTO silver.customers known
USING (
  SELECT customer, coalesce(body:address.city::string, body:city::string) AS city,
    at AS valid_from, lead(at) OVER (PARTITION BY customer ORDER BY at) AS valid_to
  FROM events
  WHERE kind = 'customer'
) found
ON known.customer = found.customer AND known.valid_from = found.valid_from
WHEN MATCHED AND known.valid_to IS DISTINCT FROM found.valid_to THEN UPDATE SET valid_to = found.valid_to
WHEN NOT MATCHED THEN INSERT (customer, city, valid_from, valid_to) VALUES (customer, city, valid_from, valid_to)
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- An order's newest event counts. An amount that is no number is NULL here, and still in bronze.

CREATE TABLE IF NOT EXISTS silver.orders (
  id BIGINT PRIMARY KEY,
  customer_key BIGINT REFERENCES silver.customers,
  day DATE,
  amount DECIMAL(12, 2) CHECK (amount IS NULL OR amount >= 0)
) TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true');

MERGE INTO silver.orders known
USING (
  SELECT body:order::bigint AS id, c.key AS customer_key, to_date(at) AS day, try_cast(body:amount AS DECIMAL(12, 2)) AS amount
  FROM events e
  LEFT JOIN silver.customers c ON e.customer = c.customer AND at >= valid_from AND (at < valid_to OR valid_to IS NULL)
  WHERE kind = 'order'
  QUALIFY row_number() OVER (PARTITION BY id ORDER BY at DESC) = 1
) found
ON known.id = found.id
WHEN MATCHED AND (known.customer_key, known.day, known.amount) IS DISTINCT FROM (found.customer_key, found.day, found.amount)
  THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *
WHEN NOT MATCHED BY SOURCE THEN DELETE;

-- Gold. It adds up the changes to the orders since its last run. The position in the change feed is stored
-- in the same rows, and so in the same commit, which is why no change is counted twice.

CREATE TABLE IF NOT EXISTS gold.daily (day DATE, orders BIGINT, revenue DECIMAL(22, 2), orders_version BIGINT);

DECLARE OR REPLACE applied BIGINT;
SET VAR applied = (SELECT coalesce(max(orders_version), 0) FROM gold.daily);

MERGE INTO gold.daily known
USING (
  SELECT day, sum(sign) AS orders, coalesce(sum(sign * amount), 0) AS revenue, max(_commit_version) AS orders_version
  FROM (
    SELECT *, iff(_change_type IN ('insert', 'update_postimage'), 1, -1) AS sign
    FROM table_changes('silver.orders', applied)
    WHERE _commit_version > applied
  )
  GROUP BY day
) change
ON known.day = change.day
WHEN MATCHED THEN UPDATE SET
  orders = known.orders + change.orders, revenue = known.revenue + change.revenue, orders_version = change.orders_version
WHEN NOT MATCHED THEN INSERT *;

-- Erased rows leave the files once the tables' retention of seven days has passed. See docs/delta-changes.md.

VACUUM bronze.events;
VACUUM silver.customers;
VACUUM silver.orders;

SELECT day, orders, revenue FROM gold.daily ORDER BY day;
