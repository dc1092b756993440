CREATE OR REPLACE TEMP VIEW regions AS SELECT * FROM VALUES
  ('NO', 'Europe'),
  ('CH', 'Europe'),
  ('US', 'Americas'),
  ('BR', 'Americas'),
  ('JP', 'Asia'),
  ('KE', 'Africa')
  AS t(country, region);

CREATE OR REPLACE TEMP VIEW users AS SELECT * FROM VALUES
  (1, 'Ann Berg', 'ann@example.com', 'NO', DATE'2024-01-01', NULL),
  (2, 'Bob Frei', ' Bob@Example.org', 'CH', DATE'2024-01-15', 1),
  (3, 'Cat Diaz', 'cat@example.net', 'US', DATE'2024-01-31', 1),
  (4, 'Dan Ito', NULL, 'JP', DATE'2024-02-01', 2),
  (5, 'Eva Lima', 'eva@example.com', NULL, DATE'2024-02-14', 4),
  (6, 'Bob Frei', 'bob@example.org ', 'CH', DATE'2024-02-29', NULL),
  (7, 'Gus Moe', 'gus@example.com', 'XX', DATE'2024-03-01', 3),
  (8, 'Hana Sato', '', 'JP', DATE'2024-03-02', NULL)
  AS t(user_id, name, email, country, signed_up, referrer);

CREATE OR REPLACE TEMP VIEW events AS SELECT * FROM VALUES
  (1, 1, TIMESTAMP'2024-03-01 09:00:00', 'view', '{"page":"/home","source":"ads"}'),
  (2, 1, TIMESTAMP'2024-03-01 09:10:00', 'view', '{"page":"/tea"}'),
  (3, 1, TIMESTAMP'2024-03-01 09:40:00', 'cart', '{"page":"/tea","skus":["tea","jam"]}'),
  (4, 1, TIMESTAMP'2024-03-01 10:10:01', 'buy', '{"skus":["tea"],"value":9.0}'),
  (5, 1, TIMESTAMP'2024-03-02 23:50:00', 'view', '{"page":"/home","source":"mail"}'),
  (6, 1, TIMESTAMP'2024-03-03 00:05:00', 'buy', '{"skus":["oil"],"value":19.98}'),
  (7, 2, TIMESTAMP'2024-03-01 12:00:00', 'cart', '{"page":"/oil","skus":["oil"]}'),
  (8, 2, TIMESTAMP'2024-03-01 12:05:00', 'view', '{"page":"/oil","source":"search"}'),
  (9, 2, TIMESTAMP'2024-03-01 12:05:00', 'view', '{"page":"/oil","source":"search"}'),
  (10, 2, TIMESTAMP'2024-03-05 08:00:00', 'buy', '{"skus":["oil","tea"],"value":14.49}'),
  (11, 3, TIMESTAMP'2024-03-02 03:00:00', 'view', '{"page":"/home","source":"ads"}'),
  (12, 3, TIMESTAMP'2024-03-02 03:20:00', 'cart', '{"page":"/jam","skus":[]}'),
  (13, 3, TIMESTAMP'2024-03-03 18:00:00', 'view', NULL),
  (14, 3, TIMESTAMP'2024-03-04 18:00:00', 'view', '{"page":"/jam"}'),
  (15, 3, TIMESTAMP'2024-03-07 18:00:00', 'view', '{"page":"/home"}'),
  (16, 4, TIMESTAMP'2024-03-03 16:30:00', 'buy', '{"skus":["jam"],"value":3.25}'),
  (17, 5, TIMESTAMP'2024-03-05 10:00:00', 'view', '{"page":"/tea","source":"ads"}'),
  (18, 5, TIMESTAMP'2024-03-05 10:01:00', 'cart', '{"page":"/tea","skus":["tea"]}'),
  (19, 5, TIMESTAMP'2024-03-08 10:02:00', 'buy', '{"skus":["tea"],"value":4.5}'),
  (20, NULL, TIMESTAMP'2024-03-01 09:05:00', 'view', '{"page":"/home"}'),
  (21, NULL, TIMESTAMP'2024-03-07 09:05:00', 'view', '{"page":"/tea","source":"search"}'),
  (22, 7, TIMESTAMP'2024-03-07 23:59:59', 'view', '{"page":"/home"}'),
  (23, 99, TIMESTAMP'2024-03-08 00:00:00', 'view', '{}')
  AS t(event_id, user_id, at, kind, props);

CREATE OR REPLACE TEMP VIEW orders AS SELECT order_id, user_id, day, status, CAST(amount AS DECIMAL(10,2)) AS amount, currency FROM VALUES
  (101, 1, DATE'2024-01-02', 'paid', 25.00, 'EUR'),
  (102, 1, DATE'2024-01-31', 'paid', 10.10, 'EUR'),
  (103, 2, DATE'2024-01-20', 'paid', 99.99, 'CHF'),
  (104, 3, DATE'2024-02-01', 'refunded', 40.00, 'USD'),
  (105, 1, DATE'2024-02-29', 'paid', 33.33, 'EUR'),
  (106, 4, DATE'2024-02-03', 'paid', 12.00, 'USD'),
  (107, 3, DATE'2024-03-01', 'paid', 60.50, 'USD'),
  (108, 2, DATE'2024-03-05', 'paid', 14.49, 'CHF'),
  (109, 5, DATE'2024-03-08', 'open', NULL, 'EUR'),
  (110, 4, DATE'2024-03-03', 'paid', 60.50, 'USD'),
  (111, NULL, DATE'2024-03-03', 'paid', 5.00, 'EUR'),
  (112, 1, DATE'2024-05-06', 'paid', 19.98, 'EUR'),
  (113, 7, DATE'2024-05-31', NULL, 7.77, 'GBP'),
  (114, 3, DATE'2024-03-01', 'paid', 8.00, 'USD')
  AS t(order_id, user_id, day, status, amount, currency);

CREATE OR REPLACE TEMP VIEW lines AS SELECT order_id, sku, qty FROM VALUES
  (101, 'tea', 2),
  (101, 'jam', 1),
  (101, 'oil', 1),
  (102, 'tea', 1),
  (103, 'oil', 9),
  (103, 'tea', 2),
  (104, 'jam', 12),
  (105, 'tea', 3),
  (105, 'jam', 3),
  (107, 'oil', 6),
  (108, 'oil', 1),
  (108, 'tea', 1),
  (110, 'jam', 18),
  (112, 'oil', 2),
  (999, 'salt', 1)
  AS t(order_id, sku, qty);

CREATE OR REPLACE TEMP VIEW rates AS SELECT currency, day, CAST(rate AS DECIMAL(9,6)) AS rate FROM VALUES
  ('USD', DATE'2024-01-01', 0.905123),
  ('USD', DATE'2024-02-02', 0.926784),
  ('USD', DATE'2024-03-03', 0.921005),
  ('CHF', DATE'2024-02-01', 1.071237),
  ('CHF', DATE'2024-04-01', 1.023456),
  ('EUR', DATE'2020-01-01', 1.000000)
  AS t(currency, day, rate);

CREATE OR REPLACE TEMP VIEW changes AS SELECT * FROM VALUES
  (1, 1, DATE'2024-01-01', 'I', 'free', 'Oslo'),
  (1, 2, DATE'2024-01-20', 'U', 'free', 'Oslo'),
  (1, 3, DATE'2024-01-31', 'U', 'pro', NULL),
  (1, 4, DATE'2024-03-02', 'U', 'free', 'Bergen'),
  (2, 1, DATE'2024-01-15', 'I', 'pro', 'Bern'),
  (2, 2, DATE'2024-03-01', 'D', NULL, NULL),
  (3, 1, DATE'2024-01-31', 'I', NULL, 'Reno'),
  (3, 2, DATE'2024-02-10', 'U', NULL, 'Reno'),
  (3, 3, DATE'2024-02-20', 'U', 'team', NULL),
  (4, 1, DATE'2024-02-01', 'I', 'free', 'Kobe'),
  (4, 2, DATE'2024-02-02', 'D', NULL, NULL),
  (4, 3, DATE'2024-03-01', 'I', 'pro', NULL)
  AS t(user_id, seq, day, op, plan, city);

CREATE OR REPLACE TEMP VIEW bookings AS SELECT * FROM VALUES
  (1, 'a', DATE'2024-03-01', DATE'2024-03-10'),
  (2, 'a', DATE'2024-03-02', DATE'2024-03-04'),
  (3, 'a', DATE'2024-03-06', DATE'2024-03-12'),
  (4, 'a', DATE'2024-03-12', DATE'2024-03-13'),
  (5, 'a', DATE'2024-03-20', NULL),
  (6, 'b', DATE'2024-02-27', DATE'2024-03-02'),
  (7, 'b', DATE'2024-03-03', DATE'2024-03-05'),
  (8, 'b', DATE'2024-03-03', DATE'2024-03-05')
  AS t(id, room, starts, ends);

-- case visit_paths_and_bounces, ordered
WITH marked AS (SELECT *, coalesce(at > lag(at) OVER w + INTERVAL 30 MINUTES, true) AS fresh
  FROM events WHERE user_id IS NOT NULL WINDOW w AS (PARTITION BY user_id
  ORDER BY at, event_id)), numbered AS (SELECT *, count_if(fresh) OVER (PARTITION BY user_id
  ORDER BY at, event_id) AS visit FROM marked), paths AS (SELECT array_join(sort_array(collect_list(struct(at,
  event_id, kind))).kind, ' > ') AS path, count(*) = 1 AS bounced FROM numbered
  GROUP BY user_id, visit)
SELECT path, bounced, count(*) AS visits, round(100.0 * count(*) / sum(count(*)) OVER (), 1) AS percent
FROM paths
GROUP BY ALL ORDER BY visits DESC, path
----
path string | bounced boolean | visits bigint | percent decimal(26,1)
"view" | true | 5 | 35.7
"buy" | true | 4 | 28.6
"view > cart" | false | 2 | 14.3
"cart > view > view" | false | 1 | 7.1
"view > buy" | false | 1 | 7.1
"view > view > cart" | false | 1 | 7.1

-- case funnel_step_dropoff, ordered
WITH firsts AS (SELECT user_id, min(at) FILTER (WHERE kind = 'view') AS v, min(at) FILTER (WHERE kind = 'cart') AS c,
  min(at) FILTER (WHERE kind = 'buy') AS b FROM events WHERE user_id IS NOT NULL
  GROUP BY user_id), totals AS (SELECT count(v) AS viewed, count_if(c > v) AS carted, count_if(c > v AND b > c) AS bought
  FROM firsts), steps AS (SELECT stack(3, 1, 'view', viewed, 2, 'cart', carted, 3, 'buy', bought) AS (step, label,
  n) FROM totals)
SELECT label, n, round(n / lag(n) OVER (ORDER BY step), 3) AS of_previous, round(n / first_value(n) OVER (ORDER BY step),
  3) AS of_first
FROM steps
ORDER BY step
----
label string | n bigint | of_previous double | of_first double
"view" | 6 | NULL | 1
"cart" | 3 | 0.5 | 0.5
"buy" | 2 | 0.667 | 0.333

-- case monthly_cohort_retention, ordered
WITH cohorts AS (SELECT user_id, trunc(signed_up, 'MM') AS cohort, count(*) OVER (PARTITION BY trunc(signed_up,
  'MM')) AS size FROM users)
SELECT cohort, CAST(months_between(trunc(o.day, 'MM'), cohort) AS INT) AS age, count(DISTINCT user_id) AS active,
  round(100.0 * count(DISTINCT user_id) / max(size), 1) AS percent
FROM cohorts JOIN orders o USING (user_id)
GROUP BY 1, 2
ORDER BY 1, 2
----
cohort date | age int | active bigint | percent decimal(26,1)
2024-01-01 | 0 | 2 | 66.7
2024-01-01 | 1 | 2 | 66.7
2024-01-01 | 2 | 2 | 66.7
2024-01-01 | 4 | 1 | 33.3
2024-02-01 | 0 | 1 | 33.3
2024-02-01 | 1 | 2 | 66.7
2024-03-01 | 2 | 1 | 50.0

-- case cohort_matrix_by_pivot, ordered
SELECT *
FROM (SELECT date_format(signed_up, 'yyyy-MM') AS cohort, month(day) - month(signed_up) AS age, amount
  FROM users u LEFT JOIN orders o ON u.user_id = o.user_id AND o.status = 'paid') PIVOT (sum(amount) FOR age IN (0 AS m0,
  1 AS m1, 2 AS m2, 3 AS m3))
ORDER BY cohort
----
cohort string | m0 decimal(20,2) | m1 decimal(20,2) | m2 decimal(20,2) | m3 decimal(20,2)
"2024-01" | 135.09 | 33.33 | 82.99 | NULL
"2024-02" | 12.00 | 60.50 | NULL | NULL
"2024-03" | NULL | NULL | NULL | NULL

-- case next_day_retention, ordered
WITH active AS (SELECT DISTINCT user_id, to_date(at) AS day FROM events)
SELECT a.day, count(a.user_id) AS users, count(b.user_id) AS returned, try_divide(count(b.user_id), count(a.user_id)) AS rate
FROM active a LEFT JOIN active b ON a.user_id = b.user_id AND b.day = a.day + 1
GROUP BY a.day
ORDER BY a.day
----
day date | users bigint | returned bigint | rate double
2024-03-01 | 2 | 1 | 0.5
2024-03-02 | 2 | 2 | 1
2024-03-03 | 3 | 1 | 0.3333333333
2024-03-04 | 1 | 0 | 0
2024-03-05 | 2 | 0 | 0
2024-03-07 | 2 | 0 | 0
2024-03-08 | 2 | 0 | 0

-- case new_returning_resurrected, ordered
WITH months AS (SELECT DISTINCT user_id, trunc(day, 'MONTH') AS month FROM orders
  WHERE user_id IS NOT NULL), steps AS (SELECT month, lag(month) OVER (PARTITION BY user_id
  ORDER BY month) AS previous FROM months)
SELECT month, count_if(previous IS NULL) AS fresh, count_if(add_months(previous, 1) = month) AS kept,
  count_if(add_months(previous, 1) < month) AS revived
FROM steps
GROUP BY month
ORDER BY month
----
month date | fresh bigint | kept bigint | revived bigint
2024-01-01 | 2 | 0 | 0
2024-02-01 | 2 | 1 | 0
2024-03-01 | 1 | 2 | 1
2024-05-01 | 1 | 0 | 1

-- case dedupe_by_cleaned_email
WITH cleaned AS (SELECT *, coalesce(nullif(lower(trim(email)), ''), concat('#', user_id)) AS identity
  FROM users)
SELECT identity, min_by(user_id, signed_up) AS survivor, sort_array(collect_list(user_id)) AS merged,
  max(referrer) AS referrer, nullif(split_part(identity, '@', 2), '') AS domain
FROM cleaned
GROUP BY identity
----
identity string | survivor int | merged array<int> | referrer int | domain string
"#4" | 4 | [4] | 2 | NULL
"#8" | 8 | [8] | NULL | NULL
"ann@example.com" | 1 | [1] | NULL | "example.com"
"bob@example.org" | 2 | [2, 6] | 1 | "example.org"
"cat@example.net" | 3 | [3] | 1 | "example.net"
"eva@example.com" | 5 | [5] | 4 | "example.com"
"gus@example.com" | 7 | [7] | 3 | "example.com"

-- case change_feed_latest_state
SELECT * EXCEPT (n, op, seq)
FROM (SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY seq DESC) AS n
  FROM changes)
WHERE n = 1 AND op <> 'D'
----
user_id int | day date | plan string | city string
1 | 2024-03-02 | "free" | "Bergen"
3 | 2024-02-20 | "team" | NULL
4 | 2024-03-01 | "pro" | NULL

-- case change_feed_partial_updates, ordered
WITH lives AS (SELECT *, sum(if(op = 'I', 1, 0)) OVER (PARTITION BY user_id
  ORDER BY seq) AS life FROM changes)
SELECT user_id, seq, last(plan, true) OVER w AS plan, last(city, true) OVER w AS city
FROM lives
WHERE op <> 'D'
WINDOW w AS (PARTITION BY user_id, life ORDER BY seq)
ORDER BY user_id, seq
----
user_id int | seq int | plan string | city string
1 | 1 | "free" | "Oslo"
1 | 2 | "free" | "Oslo"
1 | 3 | "pro" | "Oslo"
1 | 4 | "free" | "Bergen"
2 | 1 | "pro" | "Bern"
3 | 1 | NULL | "Reno"
3 | 2 | NULL | "Reno"
3 | 3 | "team" | "Reno"
4 | 1 | "free" | "Kobe"
4 | 3 | "pro" | NULL

-- case dimension_history_from_changes, ordered
WITH marked AS (SELECT *, lag(op) OVER w IS NULL OR op <> 'U' OR NOT plan <=> lag(plan) OVER w AS differs
  FROM changes WINDOW w AS (PARTITION BY user_id ORDER BY seq)), spans AS (SELECT user_id, op, plan, day AS valid_from,
  lead(day) OVER (PARTITION BY user_id ORDER BY seq) AS next_day FROM marked
  WHERE differs)
SELECT user_id, plan, valid_from, coalesce(date_sub(next_day, 1), DATE'9999-12-31') AS valid_to,
  next_day IS NULL AS is_current
FROM spans
WHERE op <> 'D'
ORDER BY user_id, valid_from
----
user_id int | plan string | valid_from date | valid_to date | is_current boolean
1 | "free" | 2024-01-01 | 2024-01-30 | false
1 | "pro" | 2024-01-31 | 2024-03-01 | false
1 | "free" | 2024-03-02 | 9999-12-31 | true
2 | "pro" | 2024-01-15 | 2024-02-29 | false
3 | NULL | 2024-01-31 | 2024-02-19 | false
3 | "team" | 2024-02-20 | 9999-12-31 | true
4 | "free" | 2024-02-01 | 2024-02-01 | false
4 | "pro" | 2024-03-01 | 9999-12-31 | true

-- case upsert_by_anti_join
WITH incoming AS (SELECT * FROM VALUES (109, 'paid', 4.5), (104, 'paid', NULL), (200, 'open', 1234.567) AS t(order_id,
  status, amount)), merged AS (SELECT order_id, status, amount FROM orders LEFT ANTI JOIN incoming USING (order_id)
  UNION ALL SELECT i.order_id, i.status, coalesce(i.amount, o.amount) FROM incoming i LEFT JOIN orders o ON i.order_id = o.order_id)
SELECT status, count(*) AS n, sum(amount) AS total
FROM merged
GROUP BY status
----
status string | n bigint | total decimal(21,3)
"open" | 1 | 1234.567
"paid" | 13 | 393.390
NULL | 1 | 7.770

-- case activity_streaks, ordered
WITH days AS (SELECT DISTINCT user_id, CAST(at AS DATE) AS day FROM events
  WHERE user_id IS NOT NULL), anchored AS (SELECT *, date_sub(day, row_number() OVER (PARTITION BY user_id
  ORDER BY day)) AS anchor FROM days)
SELECT user_id, min(day) AS first_day, max(day) AS last_day, count(*) AS length
FROM anchored
GROUP BY user_id, anchor
ORDER BY length DESC, user_id, first_day
----
user_id int | first_day date | last_day date | length bigint
1 | 2024-03-01 | 2024-03-03 | 3
3 | 2024-03-02 | 2024-03-04 | 3
2 | 2024-03-01 | 2024-03-01 | 1
2 | 2024-03-05 | 2024-03-05 | 1
3 | 2024-03-07 | 2024-03-07 | 1
4 | 2024-03-03 | 2024-03-03 | 1
5 | 2024-03-05 | 2024-03-05 | 1
5 | 2024-03-08 | 2024-03-08 | 1
7 | 2024-03-07 | 2024-03-07 | 1
99 | 2024-03-08 | 2024-03-08 | 1

-- case runs_of_the_same_kind
SELECT user_id, kind, min(event_id) AS first_event, count(*) AS length
FROM (SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY at, event_id) - row_number() OVER (PARTITION BY user_id,
  kind ORDER BY at, event_id) AS island FROM events)
GROUP BY user_id, kind, island
HAVING count(*) > 1 OR kind = 'buy'
----
user_id int | kind string | first_event int | length bigint
1 | "buy" | 4 | 1
1 | "buy" | 6 | 1
1 | "view" | 1 | 2
2 | "buy" | 10 | 1
2 | "view" | 8 | 2
3 | "view" | 13 | 3
4 | "buy" | 16 | 1
5 | "buy" | 19 | 1
NULL | "view" | 20 | 2

-- case peak_concurrency, ordered
WITH moves AS (SELECT starts AS day, 1 AS delta FROM bookings UNION ALL SELECT ends, -1
  FROM bookings WHERE ends IS NOT NULL), levels AS (SELECT day, sum(sum(delta)) OVER (ORDER BY day) AS occupied
  FROM moves GROUP BY day)
SELECT day, occupied, occupied = max(occupied) OVER () AS is_peak
FROM levels
ORDER BY day
----
day date | occupied bigint | is_peak boolean
2024-02-27 | 1 | false
2024-03-01 | 2 | false
2024-03-02 | 2 | false
2024-03-03 | 4 | true
2024-03-04 | 3 | false
2024-03-05 | 1 | false
2024-03-06 | 2 | false
2024-03-10 | 1 | false
2024-03-12 | 1 | false
2024-03-13 | 0 | false
2024-03-20 | 1 | false

-- case top_products_per_region, ordered
WITH sold AS (SELECT coalesce(r.region, 'Other') AS region, l.sku, sum(l.qty) AS units
  FROM lines l JOIN orders o USING (order_id) LEFT JOIN users u USING (user_id) LEFT JOIN regions r USING (country)
  GROUP BY 1, 2)
SELECT region, sku, units, place
FROM (SELECT *, dense_rank() OVER (PARTITION BY region ORDER BY units DESC) AS place
  FROM sold)
WHERE place <= 2
ORDER BY region, place, sku
----
region string | sku string | units bigint | place int
"Americas" | "jam" | 12 | 1
"Americas" | "oil" | 6 | 2
"Asia" | "jam" | 18 | 1
"Europe" | "oil" | 13 | 1
"Europe" | "tea" | 9 | 2

-- case top_customers_and_the_rest, ordered
WITH ranked AS (SELECT user_id, sum(amount) AS spent, row_number() OVER (ORDER BY sum(amount) DESC, user_id) AS n
  FROM orders GROUP BY user_id)
SELECT CASE WHEN n <= 3 THEN u.name ELSE 'Others' END AS customer, sum(spent) AS spent,
  count(*) AS accounts
FROM ranked LEFT JOIN users u USING (user_id)
GROUP BY 1
ORDER BY min(n)
----
customer string | spent decimal(30,2) | accounts bigint
"Bob Frei" | 114.48 | 1
"Cat Diaz" | 108.50 | 1
"Ann Berg" | 88.41 | 1
"Others" | 85.27 | 4

-- case date_spine_fills_zeros, ordered
WITH spine AS (SELECT explode(sequence(DATE'2024-02-28', DATE'2024-03-09')) AS day)
SELECT s.day, date_format(s.day, 'EEE') AS weekday, count(o.order_id) AS n, coalesce(sum(o.amount), 0) AS revenue,
  round(avg(coalesce(sum(o.amount), 0)) OVER (ORDER BY s.day ROWS 2 PRECEDING), 2) AS smoothed
FROM spine s LEFT JOIN orders o ON o.day = s.day AND o.status = 'paid'
GROUP BY s.day
ORDER BY s.day
----
day date | weekday string | n bigint | revenue decimal(20,2) | smoothed decimal(21,2)
2024-02-28 | "Wed" | 0 | 0.00 | 0.00
2024-02-29 | "Thu" | 1 | 33.33 | 16.67
2024-03-01 | "Fri" | 2 | 68.50 | 33.94
2024-03-02 | "Sat" | 0 | 0.00 | 33.94
2024-03-03 | "Sun" | 2 | 65.50 | 44.67
2024-03-04 | "Mon" | 0 | 0.00 | 21.83
2024-03-05 | "Tue" | 1 | 14.49 | 26.66
2024-03-06 | "Wed" | 0 | 0.00 | 4.83
2024-03-07 | "Thu" | 0 | 0.00 | 4.83
2024-03-08 | "Fri" | 0 | 0.00 | 0.00
2024-03-09 | "Sat" | 0 | 0.00 | 0.00

-- case forward_filled_rates, ordered
WITH grid AS (SELECT currency, date_add(DATE'2024-01-30', CAST(id AS INT)) AS day
  FROM (SELECT DISTINCT currency FROM rates) CROSS JOIN range(5)), filled AS (SELECT currency, day, last_value(rate) IGNORE NULLS OVER (PARTITION BY currency
  ORDER BY day) AS rate FROM grid FULL JOIN rates USING (currency, day))
SELECT *
FROM filled
WHERE day BETWEEN '2024-01-30' AND '2024-02-03'
ORDER BY currency, day
----
currency string | day date | rate decimal(9,6)
"CHF" | 2024-01-30 | NULL
"CHF" | 2024-01-31 | NULL
"CHF" | 2024-02-01 | 1.071237
"CHF" | 2024-02-02 | 1.071237
"CHF" | 2024-02-03 | 1.071237
"EUR" | 2024-01-30 | 1.000000
"EUR" | 2024-01-31 | 1.000000
"EUR" | 2024-02-01 | 1.000000
"EUR" | 2024-02-02 | 1.000000
"EUR" | 2024-02-03 | 1.000000
"USD" | 2024-01-30 | 0.905123
"USD" | 2024-01-31 | 0.905123
"USD" | 2024-02-01 | 0.905123
"USD" | 2024-02-02 | 0.926784
"USD" | 2024-02-03 | 0.926784

-- case as_of_currency_conversion
SELECT o.order_id, max_by(r.rate, r.day) AS rate, o.amount * max_by(r.rate, r.day) AS exact,
  CAST(o.amount * max_by(r.rate, r.day) AS DECIMAL(10,2)) AS euros
FROM orders o LEFT JOIN rates r ON r.currency = o.currency AND r.day <= o.day
GROUP BY o.order_id, o.amount
----
order_id int | rate decimal(9,6) | exact decimal(20,8) | euros decimal(10,2)
101 | 1.000000 | 25.00000000 | 25.00
102 | 1.000000 | 10.10000000 | 10.10
103 | NULL | NULL | NULL
104 | 0.905123 | 36.20492000 | 36.20
105 | 1.000000 | 33.33000000 | 33.33
106 | 0.926784 | 11.12140800 | 11.12
107 | 0.926784 | 56.07043200 | 56.07
108 | 1.071237 | 15.52222413 | 15.52
109 | 1.000000 | NULL | NULL
110 | 0.921005 | 55.72080250 | 55.72
111 | 1.000000 | 5.00000000 | 5.00
112 | 1.000000 | 19.98000000 | 19.98
113 | NULL | NULL | NULL
114 | 0.926784 | 7.41427200 | 7.41

-- case running_balance_crosses_threshold
WITH ledger AS (SELECT user_id, order_id, day, sum(CASE status WHEN 'paid' THEN amount WHEN 'refunded' THEN -amount END) OVER (PARTITION BY user_id
  ORDER BY day, order_id) AS balance FROM orders)
SELECT user_id, max_by(balance, struct(day, order_id)) AS closing, min(balance) AS lowest,
  min(day) FILTER (WHERE balance >= 50) AS reached_fifty
FROM ledger
GROUP BY user_id
----
user_id int | closing decimal(20,2) | lowest decimal(20,2) | reached_fifty date
1 | 88.41 | 25.00 | 2024-02-29
2 | 114.48 | 99.99 | 2024-01-20
3 | 28.50 | -40.00 | NULL
4 | 72.50 | 12.00 | 2024-03-03
5 | NULL | NULL | NULL
7 | NULL | NULL | NULL
NULL | 5.00 | 5.00 | NULL

-- case pareto_classes, ordered
WITH spend AS (SELECT user_id, sum(amount) AS spent FROM orders WHERE status = 'paid'
  GROUP BY user_id)
SELECT user_id, spent, sum(spent) OVER (ORDER BY spent DESC) / sum(spent) OVER () AS cumulative,
  CASE WHEN cumulative <= 0.6 THEN 'A' WHEN cumulative <= 0.9 THEN 'B' ELSE 'C' END AS class
FROM spend
ORDER BY spent DESC
----
user_id int | spent decimal(20,2) | cumulative decimal(38,8) | class string
2 | 114.48 | 0.32812634 | "A"
1 | 88.41 | 0.58153000 | "A"
4 | 72.50 | 0.78933188 | "B"
3 | 68.50 | 0.98566884 | "C"
NULL | 5.00 | 1.00000000 | "C"

-- case allocate_amount_to_lines
WITH shares AS (SELECT order_id, sku, amount, round(amount * qty / sum(qty) OVER (PARTITION BY order_id), 2) AS share,
  row_number() OVER (PARTITION BY order_id ORDER BY qty DESC, sku) AS n FROM lines JOIN orders USING (order_id))
SELECT order_id, sku, share + if(n = 1, amount - sum(share) OVER (PARTITION BY order_id), 0) AS allocated
FROM shares
----
order_id int | sku string | allocated decimal(34,2)
101 | "jam" | 6.25
101 | "oil" | 6.25
101 | "tea" | 12.50
102 | "tea" | 10.10
103 | "oil" | 81.81
103 | "tea" | 18.18
104 | "jam" | 40.00
105 | "jam" | 16.66
105 | "tea" | 16.67
107 | "oil" | 60.50
108 | "oil" | 7.24
108 | "tea" | 7.25
110 | "jam" | 60.50
112 | "oil" | 19.98

-- case events_by_region_distinct_users
SELECT r.region, to_date(e.at) AS day, count(*) AS n, count(DISTINCT e.user_id) AS users,
  count(DISTINCT CASE WHEN kind = 'buy' THEN e.user_id END) AS buyers
FROM events e LEFT JOIN users u ON e.user_id = u.user_id LEFT JOIN regions r ON u.country = r.country
GROUP BY r.region, to_date(e.at)
----
region string | day date | n bigint | users bigint | buyers bigint
"Americas" | 2024-03-02 | 2 | 1 | 0
"Americas" | 2024-03-03 | 1 | 1 | 0
"Americas" | 2024-03-04 | 1 | 1 | 0
"Americas" | 2024-03-07 | 1 | 1 | 0
"Asia" | 2024-03-03 | 1 | 1 | 1
"Europe" | 2024-03-01 | 7 | 2 | 1
"Europe" | 2024-03-02 | 1 | 1 | 0
"Europe" | 2024-03-03 | 1 | 1 | 1
"Europe" | 2024-03-05 | 1 | 1 | 1
NULL | 2024-03-01 | 1 | 0 | 0
NULL | 2024-03-05 | 2 | 1 | 0
NULL | 2024-03-07 | 2 | 1 | 0
NULL | 2024-03-08 | 2 | 2 | 1

-- case region_report_with_subtotals, ordered
SELECT if(grouping(region) = 1, 'All', region) AS area, if(grouping(country) = 1, 'All', country) AS place,
  count(DISTINCT user_id) AS users, count(order_id) AS n, sum(amount) AS revenue, avg(amount) AS basket
FROM regions LEFT JOIN users USING (country) LEFT JOIN orders USING (user_id)
GROUP BY ROLLUP (region, country)
ORDER BY area, place
----
area string | place string | users bigint | n bigint | revenue decimal(20,2) | basket decimal(14,6)
"Africa" | "All" | 0 | 0 | NULL | NULL
"Africa" | "KE" | 0 | 0 | NULL | NULL
"All" | "All" | 6 | 11 | 383.89 | 34.899091
"Americas" | "All" | 1 | 3 | 108.50 | 36.166667
"Americas" | "BR" | 0 | 0 | NULL | NULL
"Americas" | "US" | 1 | 3 | 108.50 | 36.166667
"Asia" | "All" | 2 | 2 | 72.50 | 36.250000
"Asia" | "JP" | 2 | 2 | 72.50 | 36.250000
"Europe" | "All" | 3 | 6 | 202.89 | 33.815000
"Europe" | "CH" | 2 | 2 | 114.48 | 57.240000
"Europe" | "NO" | 1 | 4 | 88.41 | 22.102500

-- case rolling_active_users, ordered
WITH days AS (SELECT DISTINCT to_date(at) AS day FROM events)
SELECT d.day, count(DISTINCT user_id) FILTER (WHERE to_date(at) = d.day) AS daily,
  count(DISTINCT user_id) AS three_day
FROM days d JOIN events e ON e.at >= d.day - INTERVAL 2 DAYS AND e.at < d.day + INTERVAL 1 DAY
GROUP BY d.day
ORDER BY d.day
----
day date | daily bigint | three_day bigint
2024-03-01 | 2 | 2
2024-03-02 | 2 | 3
2024-03-03 | 3 | 4
2024-03-04 | 1 | 3
2024-03-05 | 2 | 5
2024-03-07 | 2 | 4
2024-03-08 | 2 | 4

-- case local_day_per_country
SELECT u.country, to_date(from_utc_timestamp(e.at, z.zone)) AS local_day, count(*) AS n,
  min(hour(from_utc_timestamp(e.at, z.zone))) AS first_hour
FROM events e JOIN users u USING (user_id) JOIN VALUES ('NO', 'Europe/Oslo'), ('US', 'America/Los_Angeles'),
  ('JP', 'Asia/Tokyo') AS z(country, zone) ON z.country = u.country
GROUP BY ALL
----
country string | local_day date | n bigint | first_hour int
"JP" | 2024-03-04 | 1 | 1
"NO" | 2024-03-01 | 4 | 10
"NO" | 2024-03-03 | 2 | 0
"US" | 2024-03-01 | 2 | 19
"US" | 2024-03-03 | 1 | 10
"US" | 2024-03-04 | 1 | 10
"US" | 2024-03-07 | 1 | 10

-- case last_touch_attribution
WITH touched AS (SELECT kind, CAST(get_json_object(props, '$.value') AS DECIMAL(8,2)) AS value, last(get_json_object(props,
  '$.source'), true) OVER w AS last_touch, first(get_json_object(props, '$.source'), true) OVER w AS first_touch
  FROM events WINDOW w AS (PARTITION BY user_id ORDER BY at, event_id))
SELECT nvl(first_touch, 'direct') AS first_touch, nvl(last_touch, 'direct') AS last_touch,
  count(*) AS n, sum(value) AS value
FROM touched
WHERE kind = 'buy'
GROUP BY 1, 2
----
first_touch string | last_touch string | n bigint | value decimal(18,2)
"ads" | "ads" | 2 | 13.50
"ads" | "mail" | 1 | 19.98
"direct" | "direct" | 1 | 3.25
"search" | "search" | 1 | 14.49

-- case abandoned_cart_items
WITH items AS (SELECT user_id, at, kind, sku FROM events LATERAL VIEW explode(from_json(props, 'skus ARRAY<STRING>').skus) s AS sku)
SELECT user_id, sku
FROM items c
WHERE kind = 'cart' AND NOT EXISTS (SELECT 1 FROM items b WHERE b.kind = 'buy' AND b.user_id = c.user_id AND b.sku = c.sku AND b.at BETWEEN c.at AND c.at + INTERVAL 3 DAYS)
----
user_id int | sku string
1 | "jam"
2 | "oil"
5 | "tea"

-- case transition_probabilities
SELECT kind, next_kind, count(*) AS n, count(*) / sum(count(*)) OVER (PARTITION BY kind) AS p
FROM (SELECT kind, lead(kind, 1, 'exit') OVER (PARTITION BY user_id ORDER BY at, event_id) AS next_kind
  FROM events WHERE user_id IS NOT NULL)
GROUP BY kind, next_kind
----
kind string | next_kind string | n bigint | p double
"buy" | "exit" | 4 | 0.8
"buy" | "view" | 1 | 0.2
"cart" | "buy" | 2 | 0.5
"cart" | "view" | 2 | 0.5
"view" | "buy" | 2 | 0.1666666667
"view" | "cart" | 3 | 0.25
"view" | "exit" | 3 | 0.25
"view" | "view" | 4 | 0.3333333333

-- case products_bought_together, ordered
WITH totals AS (SELECT sku, count(DISTINCT order_id) AS n FROM lines GROUP BY sku),
  pairs AS (SELECT a.sku AS x, b.sku AS y, count(*) AS together FROM lines a JOIN lines b ON a.order_id = b.order_id AND a.sku < b.sku
  GROUP BY 1, 2)
SELECT x, y, together, round(together * (SELECT count(DISTINCT order_id)
  FROM lines) / (tx.n * ty.n), 4) AS lift
FROM pairs JOIN totals tx ON tx.sku = x JOIN totals ty ON ty.sku = y
ORDER BY lift DESC, x, y
----
x string | y string | together bigint | lift double
"oil" | "tea" | 3 | 1.2
"jam" | "tea" | 2 | 1
"jam" | "oil" | 1 | 0.5

-- case recency_frequency_spend_scores
WITH base AS (SELECT user_id, datediff(DATE'2024-06-01', max(day)) AS recency, count(*) AS frequency, sum(amount) AS spent
  FROM orders WHERE user_id IS NOT NULL GROUP BY user_id)
SELECT user_id, recency, concat(ntile(3) OVER (ORDER BY recency DESC, user_id), ntile(3) OVER (ORDER BY frequency,
  user_id), ntile(3) OVER (ORDER BY spent, user_id)) AS score
FROM base
----
user_id int | recency int | score string
1 | 26 | "332"
2 | 88 | "223"
3 | 92 | "133"
4 | 90 | "122"
5 | 85 | "211"
7 | 1 | "311"

-- case customer_summary_by_subqueries
SELECT user_id, (SELECT count(*) FROM orders o WHERE o.user_id = u.user_id) AS n,
  (SELECT sum(amount) FROM orders o WHERE o.user_id = u.user_id AND status = 'paid') AS spent,
  EXISTS (SELECT 1 FROM users r WHERE r.referrer = u.user_id) AS refers, coalesce((SELECT max(at)
  FROM events e WHERE e.user_id = u.user_id), signed_up) AS last_seen
FROM users u
----
user_id int | n bigint | spent decimal(20,2) | refers boolean | last_seen timestamp
1 | 4 | 88.41 | true | 2024-03-03 00:05:00
2 | 2 | 114.48 | true | 2024-03-05 08:00:00
3 | 3 | 68.50 | true | 2024-03-07 18:00:00
4 | 2 | 72.50 | true | 2024-03-03 16:30:00
5 | 1 | NULL | false | 2024-03-08 10:02:00
6 | 0 | NULL | false | 2024-02-29 00:00:00
7 | 1 | NULL | false | 2024-03-07 23:59:59
8 | 0 | NULL | false | 2024-03-02 00:00:00

-- case data_quality_report, ordered
SELECT 'orphan lines' AS test, count(*) AS failures
FROM lines LEFT ANTI JOIN orders USING (order_id)
UNION ALL SELECT 'unknown country', count(*)
FROM users
WHERE country NOT IN (SELECT country FROM regions)
UNION ALL SELECT 'no orders, by NOT IN', count(*)
FROM users
WHERE user_id NOT IN (SELECT user_id FROM orders)
UNION ALL SELECT 'no orders, by EXCEPT', count(*)
FROM (SELECT user_id FROM users EXCEPT SELECT user_id FROM orders)
UNION ALL SELECT 'bad email', count_if(email IS NULL OR email NOT RLIKE '^[a-z]+@[a-z.]+$')
FROM users
UNION ALL SELECT 'repeated key', count(*) - count(DISTINCT order_id)
FROM orders
UNION ALL SELECT 'negative total', sum(1)
FROM orders
WHERE amount < 0
ORDER BY failures DESC, test
----
test string | failures bigint
"bad email" | 4
"no orders, by EXCEPT" | 2
"orphan lines" | 1
"unknown country" | 1
"no orders, by NOT IN" | 0
"repeated key" | 0
"negative total" | NULL

-- case nested_export_as_json
WITH packed AS (SELECT order_id, map_from_entries(sort_array(collect_list(struct(sku, qty)))) AS items
  FROM lines GROUP BY order_id)
SELECT user_id, to_json(named_struct('name', max(name), 'orders', transform(array_sort(collect_list(struct(order_id,
  day, amount, items)), (l, r) -> l.order_id - r.order_id), o -> struct(o.day, o.amount, o.items)))) AS doc
FROM users JOIN orders USING (user_id) LEFT JOIN packed USING (order_id)
GROUP BY user_id
----
user_id int | doc string
1 | "{\"name\":\"Ann Berg\",\"orders\":[{\"day\":\"2024-01-02\",\"amount\":25.00,\"items\":{\"jam\":1,\"oil\":1,\"tea\":2}},{\"day\":\"2024-01-31\",\"amount\":10.10,\"items\":{\"tea\":1}},{\"day\":\"2024-02-29\",\"amount\":33.33,\"items\":{\"jam\":3,\"tea\":3}},{\"day\":\"2024-05-06\",\"amount\":19.98,\"items\":{\"oil\":2}}]}"
2 | "{\"name\":\"Bob Frei\",\"orders\":[{\"day\":\"2024-01-20\",\"amount\":99.99,\"items\":{\"oil\":9,\"tea\":2}},{\"day\":\"2024-03-05\",\"amount\":14.49,\"items\":{\"oil\":1,\"tea\":1}}]}"
3 | "{\"name\":\"Cat Diaz\",\"orders\":[{\"day\":\"2024-02-01\",\"amount\":40.00,\"items\":{\"jam\":12}},{\"day\":\"2024-03-01\",\"amount\":60.50,\"items\":{\"oil\":6}},{\"day\":\"2024-03-01\",\"amount\":8.00}]}"
4 | "{\"name\":\"Dan Ito\",\"orders\":[{\"day\":\"2024-02-03\",\"amount\":12.00},{\"day\":\"2024-03-03\",\"amount\":60.50,\"items\":{\"jam\":18}}]}"
5 | "{\"name\":\"Eva Lima\",\"orders\":[{\"day\":\"2024-03-08\"}]}"
7 | "{\"name\":\"Gus Moe\",\"orders\":[{\"day\":\"2024-05-31\",\"amount\":7.77}]}"

-- case staged_views, ordered
CREATE OR REPLACE TEMP VIEW cleaned AS SELECT DISTINCT user_id, at, kind FROM events;
CREATE OR REPLACE TEMP VIEW buckets AS
SELECT timestamp_seconds(unix_seconds(at) div 43200 * 43200) AS bucket, count(*) AS n,
  sort_array(collect_set(user_id)) AS users
FROM cleaned
GROUP BY 1;
SELECT bucket, n, round(n / (SELECT sum(n) FROM buckets), 3) AS share, users
FROM buckets
WHERE n >= (SELECT median(n) FROM buckets)
ORDER BY bucket
----
bucket timestamp | n bigint | share double | users array<int>
2024-03-01 00:00:00 | 5 | 0.227 | [1]
2024-03-01 12:00:00 | 2 | 0.091 | [2]
2024-03-02 00:00:00 | 2 | 0.091 | [3]
2024-03-03 12:00:00 | 2 | 0.091 | [3, 4]
2024-03-05 00:00:00 | 3 | 0.136 | [2, 5]
2024-03-07 12:00:00 | 2 | 0.091 | [3, 7]
2024-03-08 00:00:00 | 2 | 0.091 | [5, 99]

-- case large_visits_split_by_idle_gap, ordered
WITH clicks AS (SELECT id, id % 997 AS user_id, timestamp_seconds(1709251200 + id * 7919 % 259201) AS at
  FROM range(150000)), marked AS (SELECT *, if(at <= lag(at) OVER (PARTITION BY user_id
  ORDER BY at, id) + INTERVAL 30 MINUTES, 0, 1) AS fresh FROM clicks), visits AS (SELECT user_id, visit, count(*) AS n,
  timestampdiff(SECOND, min(at), max(at)) AS seconds FROM (SELECT *, sum(fresh) OVER (PARTITION BY user_id
  ORDER BY at, id) AS visit FROM marked) GROUP BY user_id, visit)
SELECT n, count(*) AS visits, count(DISTINCT user_id) AS users, sum(seconds) AS seconds
FROM visits
GROUP BY n
ORDER BY n
----
n bigint | visits bigint | users bigint | seconds bigint
1 | 374 | 374 | 0
2 | 374 | 372 | 363902
3 | 49034 | 997 | 95420164
4 | 444 | 444 | 1296036

-- case large_events_joined_to_regions, ordered
WITH clicks AS (SELECT CASE WHEN id % 50 > 0 THEN id * id % 30011 END AS user_id, date_add(DATE'2024-02-26',
  CAST(id % 7 AS INT)) AS day, element_at(array('NO', 'NO', 'NO', 'US', 'US', 'CH', 'JP', 'BR', 'XX', NULL, 'NO'),
  CAST(id % 11 + 1 AS INT)) AS country, CAST(id % 1999 * 0.01 AS DECIMAL(8,2)) AS amount
  FROM range(250000))
SELECT coalesce(region, 'Unknown') AS region, day, count(*) AS n, count(DISTINCT user_id) AS users,
  count(DISTINCT country) AS countries, sum(amount) AS revenue
FROM clicks LEFT JOIN regions USING (country)
GROUP BY 1, 2
ORDER BY 1, 2
----
region string | day date | n bigint | users bigint | countries bigint | revenue decimal(18,2)
"Americas" | 2024-02-26 | 9740 | 6428 | 2 | 97281.08
"Americas" | 2024-02-27 | 9741 | 8862 | 2 | 97305.09
"Americas" | 2024-02-28 | 9740 | 8674 | 2 | 97247.96
"Americas" | 2024-02-29 | 9739 | 7801 | 2 | 97209.22
"Americas" | 2024-03-01 | 9741 | 6930 | 2 | 97313.04
"Americas" | 2024-03-02 | 9741 | 8178 | 2 | 97257.16
"Americas" | 2024-03-03 | 9739 | 6605 | 2 | 97218.62
"Asia" | 2024-02-26 | 3247 | 3182 | 1 | 32431.68
"Asia" | 2024-02-27 | 3247 | 2871 | 1 | 32406.39
"Asia" | 2024-02-28 | 3246 | 3181 | 1 | 32399.70
"Asia" | 2024-02-29 | 3247 | 3182 | 1 | 32434.33
"Asia" | 2024-03-01 | 3247 | 2434 | 1 | 32429.03
"Asia" | 2024-03-02 | 3246 | 3181 | 1 | 32402.46
"Asia" | 2024-03-03 | 3247 | 3182 | 1 | 32436.98
"Europe" | 2024-02-26 | 16235 | 10477 | 2 | 162080.65
"Europe" | 2024-02-27 | 16234 | 10145 | 2 | 162071.32
"Europe" | 2024-02-28 | 16234 | 11159 | 2 | 162081.98
"Europe" | 2024-02-29 | 16234 | 13854 | 2 | 162133.99
"Europe" | 2024-03-01 | 16233 | 9708 | 2 | 162084.78
"Europe" | 2024-03-02 | 16234 | 10353 | 2 | 162116.63
"Europe" | 2024-03-03 | 16234 | 11288 | 2 | 162108.60
"Unknown" | 2024-02-26 | 6493 | 5867 | 1 | 64833.90
"Unknown" | 2024-02-27 | 6493 | 5866 | 1 | 64841.84
"Unknown" | 2024-02-28 | 6494 | 4171 | 1 | 64891.08
"Unknown" | 2024-02-29 | 6494 | 5866 | 1 | 64840.50
"Unknown" | 2024-03-01 | 6493 | 5867 | 1 | 64788.51
"Unknown" | 2024-03-02 | 6493 | 5865 | 1 | 64836.43
"Unknown" | 2024-03-03 | 6494 | 3861 | 1 | 64845.80

-- case large_dedupe_and_reconcile
WITH feed AS (SELECT concat('k', id * 31 % 45007) AS k, id AS version, id % 13 = 0 AS deleted, id % 5 AS v
  FROM range(140000)), latest AS (SELECT k, v FROM (SELECT *, row_number() OVER (PARTITION BY k
  ORDER BY version DESC) AS n FROM feed) WHERE n = 1 AND NOT deleted), stored AS (SELECT concat('k', id) AS k,
  nullif(id % 6, 5) AS v FROM range(20000, 70000))
SELECT CASE WHEN s.k IS NULL THEN 'insert' WHEN l.k IS NULL THEN 'delete' WHEN l.v <=> s.v THEN 'keep' ELSE 'update' END AS action,
  count(*) AS n, min(coalesce(l.k, s.k)) AS first_key, sum(l.v) AS total
FROM latest l FULL JOIN stored s ON l.k = s.k
GROUP BY 1
----
action string | n bigint | first_key string | total bigint
"delete" | 26916 | "k20008" | NULL
"insert" | 18461 | "k0" | 36931
"keep" | 3849 | "k20007" | 7688
"update" | 19235 | "k20000" | 38472
