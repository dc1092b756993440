// Package randomquery makes seeded tables and queries for tests. Each query has one right answer,
// up to the order of its rows, and none fails.
package randomquery

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Tables are the names that queries read. Every relation has the columns a int, b bigint and s string.
var Tables = []string{"t0", "t1", "t2", "t3"}

// Generator gives the same tables and queries for the same seed.
type Generator struct {
	random  *rand.Rand
	aliases int
	// largeUses is how many more times the query that is being made may read one of the LargeTables.
	largeUses int
}

// New seeds a generator.
func New(seed uint64) *Generator { return &Generator{random: rand.New(rand.NewPCG(seed, 0))} }

func (g *Generator) pick(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *Generator) alias() string {
	g.aliases++
	return fmt.Sprint("r", g.aliases)
}

// Table is a query that yields some rows, with NULLs and repeats, for one of the Tables.
func (g *Generator) Table() string {
	rows := make([]string, 1+g.random.IntN(12))
	for i := range rows {
		rows[i] = fmt.Sprintf("(%s, %s, %s)", g.pick("0", "1", "1", "2", "3", "4", "NULL"),
			g.pick("-1", "0", "1", "2", "2", "5", "NULL"), g.pick("'x'", "'y'", "'xy'", "''", "NULL"))
	}
	return tableOf(rows)
}

func tableOf(rows []string) string {
	const columns = "CAST(a AS int) AS a, CAST(b AS bigint) AS b, CAST(s AS string) AS s"
	return fmt.Sprintf("SELECT %s FROM (VALUES %s) AS t(a, b, s)", columns, strings.Join(rows, ", "))
}

// Query makes the next query.
func (g *Generator) Query() string {
	g.aliases, g.largeUses = 0, 0
	return g.query(scope{depth: 3})
}

// scope is what an expression may use.
type scope struct {
	own, outer []string // aliases
	depth      int
}

func (s scope) deeper() scope { return scope{s.own, s.outer, s.depth - 1} }

// inner is the scope of a subquery or a lateral join.
func (s scope) inner() scope {
	return scope{outer: append(s.own[:len(s.own):len(s.own)], s.outer...), depth: s.depth - 1}
}

// local leaves out outer columns and subqueries, for aggregates' arguments.
func (s scope) local() scope { return scope{own: s.own} }

func (g *Generator) relation(s scope) string {
	if g.largeUses > 0 && g.random.IntN(3) > 0 {
		return g.largeRelation()
	}
	if s.depth <= 0 || g.random.IntN(2) == 0 {
		return g.pick(Tables...)
	}
	return "(" + g.query(scope{outer: s.outer, depth: s.depth - 1}) + ")"
}

// from makes FROM and WHERE clauses, and the scope that they give.
func (g *Generator) from(s scope) (string, scope) {
	s.own = []string{g.alias()}
	text := " FROM " + g.relation(s) + " " + s.own[0]
	for range g.random.IntN(max(1, s.depth+1)) {
		alias := g.alias()
		kind := g.pick("INNER", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "LATERAL")
		both := scope{own: append(s.own[:len(s.own):len(s.own)], alias), depth: s.depth - 2}
		on := fmt.Sprintf("%s.%s %s %s", alias, g.pick("a", "b"), g.pick("=", "=", "=", "IS NOT DISTINCT FROM", "<"), g.number(s.local()))
		if kind == "FULL" {
			both.depth = 0
		}
		if g.random.IntN(3) == 0 {
			on = "(" + on + ") AND " + g.condition(both)
		}
		if kind == "LATERAL" {
			text += fmt.Sprintf(" %s JOIN LATERAL (%s) %s ON true", g.pick("INNER", "LEFT"), g.query(s.inner()), alias)
		} else {
			text += fmt.Sprintf(" %s JOIN %s %s ON %s", kind, g.relation(s), alias, on)
		}
		if kind != "SEMI" && kind != "ANTI" {
			s.own = both.own
		}
	}
	switch {
	case len(s.outer) > 0 && g.random.IntN(3) > 0:
		text += fmt.Sprintf(" WHERE %s.%s = %s.%s", g.pick(s.own...), g.pick("a", "b"), g.pick(s.outer...), g.pick("a", "b"))
		if g.random.IntN(2) == 0 {
			text += " AND " + g.condition(s)
		}
	case g.random.IntN(3) > 0:
		text += " WHERE " + g.condition(s)
	}
	return text, s
}

func (g *Generator) query(s scope) string {
	choice := g.random.IntN(12)
	if choice == 0 && s.depth > 0 {
		return fmt.Sprintf("(%s) %s (%s)", g.query(s.deeper()),
			g.pick("UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT", "EXCEPT ALL"), g.query(s.deeper()))
	}
	name := g.alias()
	if choice == 1 && s.depth > 0 {
		x, y := g.alias(), g.alias()
		g.largeUses /= 2 // The table is joined to itself.
		return fmt.Sprintf("WITH %[1]s AS (%[2]s) SELECT %[3]s.a, %[4]s.b, %[3]s.s FROM %[1]s %[3]s JOIN %[1]s %[4]s ON "+
			"%[3]s.a = %[4]s.b WHERE %[5]s",
			name, g.query(scope{depth: s.depth - 1}), x, y, g.condition(scope{own: []string{x, y}, outer: s.outer}))
	}
	from, s := g.from(s)
	row := func(a, b, text string) string {
		return fmt.Sprintf("CAST(%s AS int) AS a, CAST(%s AS bigint) AS b, %s AS s", a, b, text)
	}
	own := g.pick(s.own...)
	switch choice {
	case 2, 3:
		keys := fmt.Sprintf(g.pick("%s", "%s", "%s", "ROLLUP (%s)", "GROUPING SETS (%s)"), own+".a, "+own+".s")
		return fmt.Sprintf("SELECT %s%s GROUP BY %s%s", row(own+".a", g.aggregate(s), own+".s"),
			from, keys, g.pick("", "", " HAVING count(*) > 1"))
	case 4:
		return "SELECT " + row(g.aggregate(s), g.aggregate(s), "max("+own+".s)") + from
	case 5:
		call := g.pick("rank()", "sum("+own+".b)", "count(*)")
		return "SELECT " + row(own+".a",
			fmt.Sprintf("%s OVER (PARTITION BY %s.a ORDER BY %s NULLS FIRST)", call, own, own+".b"), own+".s") + from
	case 6:
		return fmt.Sprintf("SELECT a, b, s FROM (SELECT %[1]s.*, row_number() OVER (PARTITION BY %[1]s.s ORDER BY %[1]s.a "+
			"DESC NULLS LAST, %[1]s.b NULLS FIRST) AS n%[2]s) %[3]s WHERE n %[4]s",
			own, from, g.alias(), g.pick("= 1", "<= 2"))
	case 7:
		return fmt.Sprintf("SELECT %s.*%s ORDER BY 1 NULLS FIRST, 2 DESC NULLS LAST, 3 NULLS FIRST LIMIT %d%s",
			own, from, 1+g.random.IntN(4), g.pick("", "", " OFFSET 1"))
	}
	return "SELECT " + g.pick("", "", "", "DISTINCT ") + row(g.number(s), g.number(s), g.column(s, "s")) + from
}

func (g *Generator) aggregate(s scope) string {
	if g.random.IntN(5) == 0 {
		return "count(*)"
	}
	call := fmt.Sprintf("%s(%s%s)", g.pick("count", "sum", "min", "max"), g.pick("", "", "DISTINCT "), g.number(s.local()))
	if g.random.IntN(5) == 0 {
		call += " FILTER (WHERE " + g.condition(s.local()) + ")"
	}
	return call
}

func (g *Generator) column(s scope, names ...string) string {
	if len(s.outer) > 0 && g.random.IntN(5) == 0 {
		return g.pick(s.outer...) + "." + g.pick(names...)
	}
	return g.pick(s.own...) + "." + g.pick(names...)
}

func (g *Generator) number(s scope) string {
	switch choice := g.random.IntN(14); {
	case choice == 0:
		return fmt.Sprintf("(%s %s %s)", g.number(s.deeper()), g.pick("+", "-"), g.pick("1", "2", g.column(s, "a", "b")))
	case choice == 1:
		return fmt.Sprintf("coalesce(%s, %s)", g.number(s.deeper()), g.pick("0", "2"))
	case choice == 2:
		return fmt.Sprintf("CASE WHEN %s THEN %s ELSE 1 END", g.condition(s.deeper()), g.number(s.deeper()))
	case choice == 3 && s.depth > 0:
		from, inner := g.from(s.inner())
		return "(SELECT " + g.aggregate(inner) + from + ")"
	}
	return g.column(s, "a", "b")
}

func (g *Generator) condition(s scope) string {
	switch choice := g.random.IntN(14); {
	case choice <= 2:
		return fmt.Sprintf("(%s %s %s)", g.condition(s.deeper()), g.pick("AND", "OR", "OR"), g.condition(s.deeper()))
	case choice == 3:
		return "(NOT " + g.condition(s.deeper()) + ")"
	case choice == 4:
		return fmt.Sprintf("(%s %s)", g.number(s),
			g.pick("IS NULL", "IS NOT NULL", "IN (1, 2)", "NOT IN (0, 5)", "IN (1, NULL)", "BETWEEN 1 AND 3"))
	case choice == 5:
		return fmt.Sprintf("(%s %s)", g.column(s, "s"), g.pick("= 'x'", "LIKE 'x%'", "<> ''", "<= "+g.column(s, "s")))
	case choice <= 7 && s.depth > 0:
		return fmt.Sprintf("(%sEXISTS (%s))", g.pick("", "NOT "), g.query(s.inner()))
	case choice <= 9 && s.depth > 0:
		return fmt.Sprintf("(%s %sIN (SELECT %s FROM (%s) %s))", g.number(s.deeper()),
			g.pick("", "NOT "), g.pick("a", "b"), g.query(s.inner()), g.alias())
	}
	return fmt.Sprintf("(%s %s %s)", g.number(s), g.pick("=", "<>", "<", ">=", ">="), g.pick("1", "2", "1.5", g.number(s.deeper())))
}
