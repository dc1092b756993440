package sparkconnect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/expr"
)

// The statements that change the rows of a Delta table.

// condition renders a term over a query's columns, by their plain names.
func (d *requestBuilder) condition(over *logical.Query, term *logical.Term) (string, error) {
	scope, err := analyzer.Analyze(d.st, over)
	if err != nil {
		return "", err
	}
	d.Bind(scope.Plan.Columns)
	e, err := analyzer.Expr(d.st, term, scope)
	if err != nil {
		return "", err
	}
	return d.Expr(e)
}

// term is empty for nil.
func (s *statementRenderer) term(term *logical.Term, scope *logical.Scope) string {
	if term == nil {
		return ""
	}
	return must(s.Expr(must(analyzer.Expr(s.st, term, scope))))
}

func (s *statementRenderer) constantText(term *logical.Term) string {
	value := must(expr.Constant(s.st.Functions, must(analyzer.Expr(s.st, term.CastTo(types.String), nil)).Lower(nil)))
	if value.Null {
		panic(sparksql.Unsupported("NULL as a partition's value or a version"))
	}
	return value.Text
}

// bindTarget gives the scope of the table that changes, which the text calls target.
func (s *statementRenderer) bindTarget(t sql.Target) (text string, scope *logical.Scope) {
	text, query := s.name(t.Table)+" AS target", tableQuery(t.Table)
	if t.Alias != "" {
		query = logical.NewQuery(&logical.Alias{Name: t.Alias}, query)
	}
	scope = must(analyzer.Analyze(s.st, query))
	s.Bind(scope.Plan.Columns, "target")
	return text, scope
}

func (s *statementRenderer) delete(d *sql.Delete) string {
	target, scope := s.bindTarget(d.Target)
	return "DELETE FROM " + target + clause("WHERE ", s.term(d.Where, scope), "")
}

// assigned renders a column that is set, without the name or the alias of its table.
func assigned(a sql.Assignment, t sql.Target) string {
	path := a.Column
	if len(path) > 1 && strings.EqualFold(path[0], cmp.Or(t.Alias, t.Table[len(t.Table)-1])) {
		path = path[1:]
	}
	return sparksql.Name(path...)
}

func (s *statementRenderer) assignments(set []sql.Assignment, t sql.Target, scope *logical.Scope) string {
	return joined(set, func(a sql.Assignment) string { return assigned(a, t) + " = " + s.term(a.Value, scope) })
}

func (s *statementRenderer) update(u *sql.Update) string {
	target, scope := s.bindTarget(u.Target)
	return "UPDATE " + target + " SET " + s.assignments(u.Set, u.Target, scope) + clause("WHERE ", s.term(u.Where, scope), "")
}

func (s *statementRenderer) merge(m *sql.Merge) string {
	into, target := s.bindTarget(m.Target)
	source := must(analyzer.Analyze(s.st, m.Source))
	rows := must(s.Query(must(query.FillCaches(s.st, source.Plan))))
	s.Bind(source.Plan.Columns, "source")
	both := &logical.Scope{
		Plan:       &logical.Node{Columns: slices.Concat(target.Plan.Columns, source.Plan.Columns)},
		Attributes: slices.Concat(target.Attributes, source.Attributes), Inputs: []*logical.Scope{target, source},
	}
	text := "MERGE" + when(m.Evolve, "WITH SCHEMA EVOLUTION") + " INTO " + into + " USING (" + rows + ") AS source ON " + s.term(m.On, both)
	for _, c := range m.Clauses {
		matching, scope := "MATCHED", both
		switch c.When {
		case sql.NotMatched:
			matching, scope = "NOT MATCHED", source
		case sql.NotMatchedBySource:
			matching, scope = "NOT MATCHED BY SOURCE", target
		}
		text += " WHEN " + matching + clause("AND ", s.term(c.Condition, scope), "") + " THEN "
		switch {
		case c.Delete:
			text += "DELETE"
		case c.When != sql.NotMatched && c.All:
			text += "UPDATE SET *"
		case c.When != sql.NotMatched:
			text += "UPDATE SET " + s.assignments(c.Set, m.Target, scope)
		case c.All:
			text += "INSERT *"
		default:
			columns := joined(c.Set, func(a sql.Assignment) string { return assigned(a, m.Target) })
			if c.Set[0].Column == nil {
				columns = names(target.Plan.Schema().Names())
			}
			text += "INSERT (" + columns + ") VALUES (" + joined(c.Set,
				func(a sql.Assignment) string { return s.term(a.Value, scope) }) + ")"
		}
	}
	return text
}

func (s *statementRenderer) optimize(o *sql.Optimize) string {
	text := "OPTIMIZE " + s.name(o.Table) + when(o.Full, "FULL")
	if o.Purge {
		text = "REORG TABLE " + s.name(o.Table)
	}
	if o.Where != nil {
		text += " WHERE " + must(s.condition(tableQuery(o.Table), o.Where))
	}
	text += when(o.Purge, "APPLY (PURGE)")
	return text + clause("ZORDER BY (", joined(o.ZOrderBy, func(path []string) string { return sparksql.Name(path...) }), ")")
}

func (s *statementRenderer) restore(r *sql.Restore) string {
	text := "RESTORE TABLE " + s.name(r.To.Path)
	if r.To.Version != nil {
		return text + " TO VERSION AS OF " + strconv.FormatInt(must(strconv.ParseInt(s.constantText(r.To.Version), 10, 64)), 10)
	}
	return text + " TO TIMESTAMP AS OF " + sparksql.String(s.constantText(r.To.Timestamp))
}
