package optimizer_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

var tables = map[string]string{
	"sales": `SELECT id, int(id % 100) AS shop, id % 1000 AS item, DATE '2024-01-01' + int(id % 365) AS day, id % 7 AS amount,
		named_struct('city', 'c' || id % 3, 'point', named_struct('x', id, 'y', -id), 'note', 'none') AS place FROM range(20000)`,
	"shops": `SELECT int(id) AS shop, 'shop ' || id AS name, id % 5 AS region FROM range(100)`,
	"items": `SELECT id AS item, 'brand ' || id % 50 AS brand, IF(id = 3, 'n/a', string(id)) AS code FROM range(1000)`,
}

// Each case's plan must match has, in which … is any text, and must not contain lacks.
var cases = []struct{ name, query, has, lacks string }{
	{"constants fold", "SELECT id FROM sales WHERE day < DATE '2024-01-01' + 2 AND 1 < 2", "where (day < 2024-01-03)", "Filter"},
	{"a failing constant stays in its branch", "SELECT IF(id < 0, 1 DIV 0, 2) FROM sales", "div", ""},
	{
		"casts come off columns",
		"SELECT id FROM sales WHERE shop = 3.0 AND day >= TIMESTAMP '2024-02-01 00:00' AND shop IN (3L, 4L)", "(shop = 3)", "cast",
	},
	{
		"a cast that matters stays",
		"SELECT id FROM sales WHERE shop < 2.5 AND shop <> 5000000000 AND day > TIMESTAMP '2024-02-01 10:00'", "cast", "",
	},
	{
		"a guard comes first", "SELECT n FROM (SELECT CAST(code AS int) AS n FROM items WHERE code <> 'n/a') WHERE n < 5",
		`where (code != "n/a"), (cast(code as int) < 5)`, "",
	},
	{
		"a guard across a join holds",
		"SELECT name FROM items JOIN shops ON item = shop WHERE (code <> 'n/a' OR name = '') AND CAST(code AS int) < 5",
		"Join", "where (cast",
	},
	{
		"no filter passes a random column",
		"SELECT count(*) FROM (SELECT id, rand(1) AS r FROM sales) WHERE id < 9 AND r < 0.5", "Filter", "where",
	},
	{"a bound crosses a join", "SELECT name FROM sales JOIN shops USING (shop) WHERE shop = 7", "(shop = 7)…(shop = 7)", ""},
	{
		"an OR gives a key and a filter for each side",
		"SELECT id FROM sales s, shops p WHERE (s.shop = p.shop AND amount = 1 AND region = 2) OR (s.shop = p.shop AND " +
			"amount = 3 AND region = 4)",
		"on shop = shop…amount in (1, 3)…region in (2, 4)", "",
	},
	{"an outer join becomes inner", "SELECT id FROM sales FULL JOIN shops USING (shop) WHERE region + amount = 2", "Join inner", ""},
	{
		"a later join makes it inner too",
		"SELECT id FROM sales s LEFT JOIN shops p ON s.shop = p.shop JOIN items i ON p.region = i.item", "Join inner", "Join left",
	},
	{"an outer join stays outer", "SELECT id FROM sales LEFT JOIN shops USING (shop) WHERE coalesce(region, 2) = 2", "Join left", ""},
	{
		"unused columns and fields are not read",
		"SELECT place.point.y FROM (SELECT *, rank() OVER (ORDER BY day) FROM sales) WHERE place.city = 'c1'", "[place]", "Window",
	},
	{
		"no cross product", "SELECT count(*) FROM shops p, items i, sales s WHERE s.shop = p.shop AND s.item = i.item",
		"Join inner on…Join inner on", "",
	},
	{
		"the selective join comes first, through a renaming",
		"SELECT id, n FROM (SELECT id, item AS i, name AS n FROM sales JOIN shops USING (shop)) JOIN items ON i = item WHERE " +
			"brand = 'brand 1'",
		"on shop = shop…on item = item", "",
	},
	{
		"the small side is built", "SELECT name FROM shops WHERE shop IN (SELECT shop FROM sales)",
		"Join semi on shop = shop, build left", "",
	},
	{
		"a hint picks the side", "SELECT /*+ BROADCAST(sales) */ name FROM shops JOIN sales USING (shop)",
		"Join inner…Scan…shops…sales", "build left",
	},
	{
		"NOT EXISTS is an anti join",
		"SELECT id FROM sales s WHERE NOT EXISTS (SELECT 1 FROM shops p WHERE p.shop = s.shop AND region > amount)", "Join anti", "mark",
	},
	{
		"NOT IN of a row needs no nested loop",
		"SELECT id FROM sales WHERE (shop, amount) NOT IN (SELECT shop, nullif(region, 1) FROM shops)", "where or(isnull", "",
	},
	{
		"a correlated aggregate is grouped once",
		"SELECT name FROM shops p WHERE region < (SELECT avg(amount) FROM sales s WHERE s.shop = p.shop)",
		"Join inner…Aggregate avg…by shop", "computed once",
	},
	{"a scalar subquery is a key", "SELECT id FROM sales WHERE day = (SELECT max(day) FROM sales)", "Join inner on day =", ""},
	{"top-N", "SELECT id + 1 FROM (SELECT * FROM sales ORDER BY amount, id) LIMIT 3 OFFSET 2", "TopN 5", "Sort"},
	{"row_number() = 1", "SELECT id FROM sales QUALIFY row_number() OVER (PARTITION BY shop ORDER BY id DESC) = 1", "Dedupe", "Window"},
	{"a needless sort goes", "SELECT sum(amount) FROM (SELECT * FROM sales ORDER BY day)", "Aggregate", "Sort"},
	{"a sort that is observed stays", "SELECT collect_list(name) FROM (SELECT * FROM shops ORDER BY name DESC)", "Sort", ""},
	{
		"a costly common table is computed once",
		"WITH t AS (SELECT shop, sum(amount) AS n, max(id) AS unused FROM sales GROUP BY shop) SELECT a.shop FROM t a JOIN t " +
			"b ON a.n = b.shop", "computed once", "max",
	},
	{
		"a cheap one takes each use's filters",
		"WITH t AS (SELECT * FROM sales) SELECT id FROM t WHERE id = 1 UNION ALL SELECT id FROM t WHERE id = 2",
		"(id = 1)…(id = 2)", "computed once",
	},
	{
		"an aggregate goes below a join",
		"SELECT name, count(id), sum(amount) FROM shops LEFT JOIN sales USING (shop) GROUP BY name",
		"Join left…Aggregate count(id), shoal_state_of(\"sum\", amount) by shop", "",
	},
	{
		"a common table keeps only the rows that a use wants",
		"WITH t AS (SELECT shop, item, sum(amount) AS n FROM sales GROUP BY ALL) SELECT a.item FROM t a JOIN t b USING (n) " +
			"WHERE a.shop = 1 AND a.n > 3 AND b.shop = 2",
		"where shop in (1, 2)…computed once", "",
	},
	{
		"grouping sets start from the finest",
		"SELECT shop, amount, avg(item), count(*) FILTER (WHERE id > 5) FROM sales GROUP BY ROLLUP (shop, amount)", "Expand…Aggregate", "",
	},
	{
		"and keep the total of no rows",
		"SELECT shop, count(*), avg(id) FROM sales WHERE id % 2 = 2 GROUP BY CUBE (shop)", "Expand…Aggregate", "",
	},
	{"one DISTINCT needs no copies of rows", "SELECT count(DISTINCT item), sum(amount) FROM sales", "by item", "Expand"},
	{
		"a decimal average is merged too",
		"SELECT day, count(DISTINCT item), avg(CAST(id / 7 AS decimal(12, 3))), avg(decimal(nullif(item, item))) FROM sales GROUP BY day",
		"by day, item", "Union",
	},
	{
		"any small state is merged across grouping sets",
		"SELECT shop, amount, round(stddev(id), 5), round(corr(id, item), 5), avg(CAST(id / 7 AS decimal(30, 3))), " +
			"bit_xor(id), count_if(item > 5), " +
			"bool_and(id > 0) FILTER (WHERE item = 0) FROM sales GROUP BY CUBE (shop, amount)", "Expand…Aggregate", "",
	},
	{
		"but not one in which the order of the rows breaks ties",
		"SELECT shop, amount, max_by(day, id) FROM sales GROUP BY CUBE (shop, amount)", "Aggregate…Expand", "Expand…Aggregate",
	},
	{
		"even of no rows", "SELECT shop, stddev(id), count_if(id > 1), bit_and(id) FROM sales WHERE id % 2 = 2 GROUP BY ROLLUP (shop)", "Expand…Aggregate", "",
	},
	{
		"a struct key is taken apart",
		"SELECT (shop, nullif(amount, 1), 7), count(DISTINCT (day, item)) FROM sales GROUP BY 1", "day, item", "",
	},
	{"its names stay constant", "SELECT 'a' AS k, named_struct('a', shop), count(*) FROM sales GROUP BY 1, 2", "Aggregate", ""},
	{
		"an OR of keys gives a join for each",
		"SELECT a.item, b.item AS b FROM items a JOIN items b ON a.item = b.item OR a.brand = b.code OR nullif(a.code, '5') = b.code", "Union…on item = item", "",
	},
	{"and one for the padding", orJoin("LEFT"), "Union…Join inner on…Join anti on", "Join left"},
	{"each left row once in a semi join", orJoin("SEMI"), "Union…Join semi on…Join semi on", ""},
	{
		"also in each round of a recursion",
		"WITH RECURSIVE r(n, depth) AS (SELECT item, 0 FROM items WHERE item < 3 UNION ALL " +
			"SELECT id, depth + 1 FROM r JOIN sales ON n = item OR n = id WHERE depth < 2) SELECT * FROM r",
		"Recursive…Union…Join inner on…Join inner on", "",
	},
	{"and none in an anti join", orJoin("ANTI"), "Join anti on…Join anti on", "Union"},
	{
		"conditional calls share one table of distinct values",
		"SELECT shop, count(DISTINCT CASE WHEN amount < 2 THEN item END), sum(DISTINCT IF(id > 19950, item, NULL)), " +
			"max(CASE WHEN amount = 1 THEN id END), " +
			"count(CASE WHEN id < 50 THEN 1 END), sum(CASE WHEN id < 50 THEN id ELSE 0 END) FROM sales GROUP BY shop", "Aggregate", "Union",
	},
	{"several read a column each", "SELECT count(DISTINCT item), count(DISTINCT day) FROM sales", "[item]…[day]", "computed once"},
	{
		"or share a costly input",
		"SELECT region, count(DISTINCT item), count(DISTINCT day) FROM sales JOIN shops USING (shop) GROUP BY region", "computed once", "",
	},
	{
		"many groups are rolled up level by level",
		"SELECT day, shop, item, grouping_id(), avg(amount), sum(decimal(id)), count(*) FILTER (WHERE id > 5), " +
			"min(place.city) FROM sales GROUP BY ROLLUP (day, shop, item)",
		"Union…computed once", "Expand",
	},
	{
		"with a set that repeats",
		"SELECT id, shop, max(day) FROM sales GROUP BY GROUPING SETS ((id), (shop), (id), (id, shop))", "Union", "Expand",
	},
	{
		"and the total of no rows",
		"SELECT id, day, shop, count(*), sum(item) FROM sales WHERE sign(id + 1) <> 1 GROUP BY CUBE (id, day, shop)", "Union", "Expand",
	},
	{
		"but not where sets share groups",
		"SELECT v, count(*) FROM sales UNPIVOT INCLUDE NULLS (v FOR n IN (id, item)) GROUP BY v", "Expand", "",
	},
	{
		"totals are joined to their rows",
		"SELECT id, sum(amount) OVER (PARTITION BY nullif(shop, 3)), count(*) OVER () FROM sales", "Join inner", "Window",
	},
	{"unless they are many", "SELECT id, sum(amount) OVER (PARTITION BY day, item) FROM sales", "Window", ""},
	{"or running", "SELECT id, sum(amount) OVER (PARTITION BY shop ORDER BY id) FROM sales", "Window", ""},
	{
		"a left join for its padding is an anti join",
		"SELECT id, name FROM sales s LEFT JOIN shops p ON s.item = p.shop WHERE p.shop IS NULL", "Join anti", "Join left",
	},
	{
		"unless a match may be NULL too",
		"SELECT id FROM sales LEFT JOIN (SELECT nullif(shop, 1) AS k, nullif(region, 1) AS r FROM shops) ON nullif(item, " +
			"1) <=> k WHERE k IS NULL AND r IS NULL", "Join left", "",
	},
	{"distinct rows stay so", "SELECT DISTINCT n, item FROM (SELECT item, count(*) AS n FROM sales GROUP BY item)", "by item", "by n"},
	{"but not a part of their keys", "SELECT DISTINCT shop FROM (SELECT DISTINCT item, shop FROM sales)", "by shop…by item", ""},
	{
		"a call that may fail goes below a join only for rows that match",
		"SELECT name, sum(100 DIV s.shop) FROM sales s JOIN shops p ON s.shop = p.shop AND name <> 'shop 0' GROUP BY name",
		"Join inner…Aggregate…Join semi", "",
	},
}

func orJoin(kind string) string {
	const rows = "(SELECT id, nullif(item, 7) AS item, amount FROM sales WHERE id < 1500)"
	return "SELECT * FROM " + rows + " a " + kind + " JOIN " + rows +
		" b ON (a.id = b.item OR a.item = b.id AND b.amount > 1) AND a.amount <= b.amount"
}

func TestRulesFireAndKeepTheAnswer(t *testing.T) {
	optimized := dataframetest.Session(t)
	plain := dataframetest.Session(t, dataframe.Set("optimizer.enabled", "false"))
	dir := t.TempDir()
	for name, query := range tables {
		if _, err := plain.SQL(query).Write().Parquet(t.Context(), filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
		for _, s := range []*dataframe.Session{optimized, plain} {
			if err := s.Read().Parquet(filepath.Join(dir, name)).CreateTempView(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			plan, err := optimized.SQL(c.query).Explain(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			plan = strings.ReplaceAll(plan, dir, "")
			has := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(c.has), "…", "(?s:.*)"))
			if !has.MatchString(plan) || c.lacks != "" && strings.Contains(plan, c.lacks) {
				t.Errorf("want %q and not %q in:\n%s", c.has, c.lacks, plan)
			}
			if c.name != "no cross product" { // which has two billion rows
				dataframetest.EqualFrames(t, optimized.SQL(c.query), plain.SQL(c.query))
			}
		})
	}
}

func TestOnlyTheUsedFieldsOfAStructAreScanned(t *testing.T) {
	s, path := dataframetest.Session(t), filepath.Join(t.TempDir(), "rows")
	if _, err := s.SQL("SELECT named_struct('wide', uuid(), 'inner', named_struct('wide', uuid(), 'n', id % 2)) AS s FROM range(5000)").Write().Parquet(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	narrow := s.SQL(fmt.Sprintf("SELECT sum(s.inner.n) FROM parquet.`%s`", path))
	if cost, err := narrow.DryRun(t.Context()); err != nil || cost.Bytes > 5000 {
		t.Errorf("a field of one bit costs %s: %v", cost, err)
	}
	dataframetest.Equal(t, narrow, []int{2500})
}

// The rule for these is required, so the plain session cannot check it.
func TestSeveralDistinctAggregates(t *testing.T) {
	s := dataframetest.Session(t)
	const from = " FROM (SELECT id, id % 3 AS k, nullif(id % 7, 2) AS a, string(id % 11) AS b FROM range(500))"
	calls := []string{"count(DISTINCT a)", "sum(DISTINCT a) FILTER (WHERE k = 1)", "count(DISTINCT a, b)", "median(id)", "count(*)"}
	for _, rest := range []string{
		"", " WHERE id < 0", " GROUP BY k + 1", " GROUP BY ROLLUP (k, b)", " JOIN range(90) USING (id) GROUP BY k",
	} {
		for i, call := range calls {
			together := fmt.Sprintf("SELECT c%d FROM (SELECT %s%s) AS t(c0, c1, c2, c3, c4)", i, strings.Join(calls, ", "), from+rest)
			dataframetest.EqualFrames(t, s.SQL(together), s.SQL(fmt.Sprintf("SELECT %s AS c%d%s", call, i, from+rest)))
		}
	}
	const mean = "SELECT avg(CAST(id / -7 AS decimal(12, 3))) AS c"
	dataframetest.EqualFrames(t, s.SQL("SELECT c FROM ("+mean+", count(DISTINCT b) AS n"+from+" GROUP BY a)"),
		s.SQL(mean+from+" GROUP BY a"))
	// Each call must see the same random rows.
	dataframetest.Equal(t, s.SQL("SELECT count(DISTINCT id) - count(DISTINCT -id) FROM range(5000) WHERE rand() < 0.5"), []int{0})
}

// These need the general dependent join, whose answers the optional rules cannot check.
func TestCorrelatedSubqueries(t *testing.T) {
	s := dataframetest.Session(t)
	const with = "WITH o AS (SELECT * FROM VALUES (1), (2), (2), (NULL) AS t(k)), i AS (SELECT * FROM VALUES (1, 10), (1, " +
		"20), (3, 30), (NULL, 40) AS t(k, v)) "
	for subquery, want := range map[string]string{
		"SELECT count(*) + o.k FROM i WHERE i.k = o.k":                                                    "- 3 2 2",
		"SELECT count(*) FROM i WHERE i.k > o.k OR o.k IS NULL":                                           "4 1 1 1",
		"SELECT count(*) FROM i WHERE i.k = o.k HAVING count(*) < 2":                                      "0 - 0 0",
		"SELECT v FROM i WHERE i.k >= o.k ORDER BY v LIMIT 1 OFFSET 1":                                    "- 20 - -",
		"SELECT sum(v) FROM (SELECT v FROM i WHERE i.k = o.k UNION ALL SELECT 5)":                         "5 35 5 5",
		"SELECT count(*) FROM (SELECT k FROM i WHERE i.k = o.k) a FULL JOIN i b ON a.k = b.k":             "4 6 4 4",
		"SELECT max((SELECT sum(j.v) FROM i j WHERE j.k = i.k AND j.v > o.k * 10)) FROM i WHERE i.v < 30": "- 20 - -",
		"SELECT int((o.k, 10) IN (SELECT k, v FROM i))":                                                   "- 1 0 0",
		"SELECT int((o.k, 40) IN (SELECT k, v FROM i))":                                                   "- - - -",
	} {
		got, err := dataframe.Collect[string](t.Context(), s.SQL(with+"SELECT coalesce(string(("+subquery+")), '-') FROM o ORDER BY k"))
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %s", subquery, got, err, want)
		}
	}
}
