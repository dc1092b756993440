package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// withStatement reads common tables and the statement that uses them. A statement is no query, so
// the common tables are put in front of each query within it: its source, and each of its subqueries.
func (p *parser) withStatement() Statement {
	scope := commonTables{site: p.site(), copies: map[*logical.Term]*logical.Term{}}
	scope.with = p.with()
	switch p.peek().key {
	case "INSERT":
		insert := p.insert()
		insert.Query = scope.query(insert.Query)
		return insert
	case "DELETE":
		statement := p.delete()
		p.checkTarget(statement.Target, scope)
		statement.Where = scope.term(statement.Where)
		return statement
	case "UPDATE":
		update := p.update()
		p.checkTarget(update.Target, scope)
		update.Where = scope.term(update.Where)
		scope.assignments(update.Set)
		return update
	case "MERGE":
		merge := p.merge()
		p.checkTarget(merge.Target, scope)
		merge.Source = scope.query(merge.Source)
		merge.On = scope.term(merge.On)
		for i := range merge.Clauses {
			clause := &merge.Clauses[i]
			clause.Condition = scope.term(clause.Condition)
			scope.assignments(clause.Set)
		}
		return merge
	}
	return &Select{scope.query(p.query())}
}

// checkTarget refuses to change a common table. Changing the table that it hides would harm rows that the user did not mean.
func (p *parser) checkTarget(target Target, scope commonTables) {
	for _, common := range scope.with.Tables {
		if len(target.Table) == 1 && strings.EqualFold(target.Table[0], common.Name) {
			p.fail("EXPECT_TABLE_NOT_VIEW",
				"%q is defined by WITH, and cannot be changed; give it another name than the table", common.Name)
		}
	}
}

// commonTables is a WITH clause that stands before a statement.
type commonTables struct {
	site logical.Site
	with *logical.With
	// copies keeps a term shared that the parser uses several times, as it does the subject of a simple CASE.
	copies map[*logical.Term]*logical.Term
}

func (c commonTables) query(q *logical.Query) *logical.Query { return over(c.site, c.with, q) }

// term returns a copy of t, which may be nil, whose subqueries see the common tables.
func (c commonTables) term(t *logical.Term) *logical.Term {
	if t == nil {
		return nil
	}
	if c.copies[t] != nil {
		return c.copies[t]
	}
	changed := *t
	changed.Args = nil
	for _, arg := range t.Args {
		changed.Args = append(changed.Args, c.term(arg))
	}
	switch t.Kind {
	case logical.SubqueryTerm, logical.ExistsTerm, logical.InQueryTerm:
		changed.Query = c.query(t.Query)
	}
	c.copies[t] = &changed
	return &changed
}

func (c commonTables) assignments(set []Assignment) {
	for i := range set {
		set[i].Value = c.term(set[i].Value)
	}
}
