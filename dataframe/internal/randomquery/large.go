package randomquery

import (
	"fmt"
	"strings"
)

// LargeTables are the names of the tables that only LargeQuery reads. They have enough rows to reach the rules that
// depend on sizes, once the setting rules.thresholds is low.
var LargeTables = []string{"large0", "large1"}

// LargeTable is a query that yields a few hundred rows for one of the LargeTables. Column a has few values, of which
// one is heavy. Column b has many, which mostly ascend. All columns have NULLs, and share values with the small Tables.
func (g *Generator) LargeTable() string {
	rows := make([]string, 200+g.random.IntN(200))
	for i := range rows {
		a := g.pick("1", "1", "1", "0", "2", "3", "4", fmt.Sprint(g.random.IntN(9)), "NULL")
		b := fmt.Sprint(i/2 - g.random.IntN(3))
		if g.random.IntN(20) == 0 {
			b = "NULL"
		}
		s := g.pick("'x'", "'y'", "'xy'", "''", "NULL", fmt.Sprintf("'text %d'", g.random.IntN(12)))
		rows[i] = fmt.Sprintf("(%s, %s, %s)", a, b, s)
	}
	return tableOf(rows)
}

// LargeQuery makes a query that reads the LargeTables too. It reads them only twice, so that its joins stay small.
func (g *Generator) LargeQuery() string {
	g.aliases, g.largeUses = 0, 2
	return g.query(scope{depth: 2})
}

// largeRelation is a large table, or a query over one of the kind that some rule looks for.
// Such kinds are too particular to arise by chance, but what surrounds them is random.
func (g *Generator) largeRelation() string {
	g.largeUses--
	table, other := g.pick(LargeTables...), g.pick(LargeTables...)
	limit := 1 + g.random.IntN(5)
	direction := func() string { return g.pick("", " DESC") + g.pick("", " NULLS FIRST", " NULLS LAST") }
	columns := g.pick("b a s", "b s a", "a b s", "s b a")
	order := strings.ReplaceAll(columns, " ", direction()+", ") + direction()
	key := g.pick("a", "b")

	var a, b, s, rest string
	switch g.random.IntN(14) {
	case 0: // the extremes of a table
		a, b, s, rest = "count(*)", g.pick("min(b)", "max(b)"), g.pick("'x'", "'x'", "max(s)"), table
	case 1: // a top-N
		return fmt.Sprintf("(SELECT * FROM %s%s ORDER BY %s LIMIT %d)", table, g.pick("", " WHERE a <> 2"), order, limit)
	case 2: // any few distinct rows, of which only the number is certain
		a, b, s, rest = "count(*)", "0", "'x'", fmt.Sprintf("(SELECT DISTINCT %s FROM %s LIMIT %d)", g.pick("a", "b", "a, s"), table, limit)
	case 3: // the totals of window partitions
		a, b, s, rest = "a", fmt.Sprintf("%s OVER (%s)", g.pick("sum(b)", "count(b)", "max(b)"), g.pick("", "PARTITION BY a")), "s", table
	case 4: // a long window partition
		call := g.pick("rank()", "dense_rank()", "sum(b)", "count(s)", "min(b)")
		a, b, s, rest = "a", fmt.Sprintf("%s OVER (%sORDER BY b%s)", call, g.pick("", "PARTITION BY a "), direction()), "s", table
	case 5: // grouping sets
		a, b, s = "a", g.pick("sum(b)", "count(b)", "min(b)"), "s"
		rest = table + " GROUP BY " + g.pick("ROLLUP (a, s)", "CUBE (a, s)")
	case 6: // an aggregate above a join
		a, b, s = "y.a", g.pick("sum(x.b)", "count(*)", "max(x.b)"), "y.s"
		rest = fmt.Sprintf("%s x %s JOIN %s y ON x.a = y.a GROUP BY y.a, y.s", table, g.pick("INNER", "LEFT"), g.pick(Tables...))
	case 7: // rows compared with their group, for a few keys
		a, b, s = "x.a", "x.b", "x.s"
		rest = fmt.Sprintf("%[1]s x JOIN %[2]s y ON x.b = y.b WHERE y.b %% 50 = %[3]d AND y.s = 'x' AND "+
			"x.a >= (SELECT min(a) FROM %[1]s WHERE b = y.b)", table, other, limit)
	case 8: // two scans with one filter
		filtered := fmt.Sprintf("%s WHERE b < %d", table, 5*limit)
		a, b, s, rest = "a", "b", "s", fmt.Sprintf("(SELECT * FROM %[1]s UNION ALL SELECT * FROM %[1]s AND a > 0)", filtered)
	case 9: // a join whose side is larger than it seems
		a, b, s = "x.a", "y.n", "x.s"
		rest = fmt.Sprintf("%s x JOIN (SELECT explode(sequence(0, 500)) AS n) y ON x.%s = y.n", table, key)
	default:
		return table
	}
	return fmt.Sprintf("(SELECT CAST(%s AS int) AS a, CAST(%s AS bigint) AS b, %s AS s FROM %s)", a, b, s, rest)
}
