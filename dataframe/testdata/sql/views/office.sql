CREATE TEMPORARY VIEW staff AS SELECT * FROM VALUES
  (1, 'Amara', 'eng', 9100, 500, NULL, DATE '2016-03-14', true),
  (2, 'Bruno', 'eng', 7200, NULL, 1, DATE '2019-11-02', true),
  (3, 'chen', 'eng', 7200, 0, 1, DATE '2020-02-29', false),
  (4, 'Dalia', 'ops', 5400, 250, 1, DATE '2018-07-01', NULL),
  (5, 'Émile', 'ops', NULL, 100, 4, NULL, true),
  (6, 'Farid', NULL, 4100, NULL, 4, DATE '2023-01-31', false),
  (7, NULL, 'sales', 6100, 1200, 2, DATE '2021-12-31', true),
  (8, 'Zoe', NULL, NULL, NULL, 7, DATE '2024-05-20', NULL),
  (9, 'bruno', 'sales', 5400, 250, 7, DATE '2018-07-01', true)
  AS t(id, name, dept, salary, bonus, boss, hired, active);
CREATE TEMPORARY VIEW truth AS SELECT * FROM VALUES
  (1, true, true), (2, true, false), (3, true, NULL), (4, false, true), (5, false, false),
  (6, false, NULL), (7, NULL, true), (8, NULL, false), (9, NULL, NULL)
  AS t(id, p, q);
CREATE TEMPORARY VIEW ratios AS SELECT * FROM VALUES
  (1, 10, 4), (2, 7, 0), (3, NULL, 0), (4, 9, NULL), (5, -6, 3), (6, 0, 5), (7, NULL, NULL), (8, 3, 3)
  AS t(id, n, d);
CREATE TEMPORARY VIEW words AS SELECT * FROM VALUES
  (1, 'report.csv'), (2, 'reportXcsv'), (3, 'REPORT.CSV'), (4, '50% off'), (5, '50 off'), (6, 'a_b'), (7, 'axb'),
  (8, ''), (9, NULL), (10, 'Ünï'), (11, 'two\nlines'), (12, 'c:\\tmp'), (13, 'ab '), (14, '(x)+[y]'), (15, 'a😀b'), (16, 'aba')
  AS t(id, s);
CREATE TEMPORARY VIEW bag_a AS SELECT * FROM VALUES
  (1, 'x'), (1, 'x'), (1, 'x'), (2, 'y'), (2, 'y'), (3, NULL), (NULL, 'z'), (NULL, NULL), (NULL, NULL), (4, 'w')
  AS t(k, v);
CREATE TEMPORARY VIEW bag_b AS SELECT * FROM VALUES
  (1, 'x'), (1, 'x'), (2, 'Y'), (3, NULL), (3, NULL), (NULL, NULL), (5, 'u')
  AS t(k, v);
CREATE TEMPORARY VIEW sales AS SELECT * FROM VALUES
  ('north', 'Q1', 2023, 10), ('north', 'Q1', 2024, 15), ('north', 'Q2', 2024, NULL), ('north', 'Q3', 2023, 7),
  ('south', 'Q1', 2024, 20), ('south', 'Q2', 2023, 5), ('south', 'Q2', 2023, 6), ('south', NULL, 2024, 99),
  (NULL, 'Q2', 2024, 3), ('west', 'Q4', 2023, 8)
  AS t(region, qtr, yr, amount);
CREATE TEMPORARY VIEW wide AS SELECT * FROM VALUES
  ('tea', 1, 2, 3, 1.50, 2.25), ('rice', NULL, 20, NULL, NULL, 0.75), ('salt', NULL, NULL, NULL, NULL, NULL)
  AS t(item, jan, feb, mar, jan_price, feb_price);
CREATE TEMPORARY VIEW nest AS SELECT * FROM VALUES
  (1, array(1, 2), map('a', 1), named_struct('x', 1, 'y', named_struct('p', 'u', 'q', 2)), TIMESTAMP '2024-01-01 10:07:00'),
  (2, array(), map('a', 2, 'b', 3), named_struct('x', 2, 'y', named_struct('p', 'v', 'q', 3)), TIMESTAMP '2024-01-01 10:21:30'),
  (3, NULL, NULL, NULL, NULL)
  AS t(id, xs, m, s, at);
