package sql

import "github.com/shoal-engine/shoal/dataframe/internal/logical"

// Target is a table whose rows a statement changes.
type Target struct {
	Table []string
	Alias string
}

// Delete removes the rows for which Where is true, or all if it is nil.
type Delete struct {
	Target
	Where *logical.Term
}

// Update changes the rows for which Where is true, or all if it is nil.
type Update struct {
	Target
	Set   []Assignment
	Where *logical.Term
}

// Assignment gives a column, or a field of one, a value.
type Assignment struct {
	Column []string
	Value  *logical.Term
}

// Merge changes a table by how its rows match those of Source.
type Merge struct {
	Target
	Source  *logical.Query
	On      *logical.Term
	Clauses []MergeClause
	Evolve  bool // the source's new columns are added to the table
}

// MergeCase says which rows a clause is for.
type MergeCase uint8

// The cases.
const (
	Matched MergeCase = iota
	NotMatched
	NotMatchedBySource
)

// MergeClause is one WHEN. Unless it deletes, it inserts rows that are NotMatched and updates others.
type MergeClause struct {
	When      MergeCase
	Condition *logical.Term
	Delete    bool
	All       bool         // each column takes the source's of its name
	Set       []Assignment // an INSERT without a list of columns leaves their names nil
}

func (*Delete) statement() {}
func (*Update) statement() {}
func (*Merge) statement()  {}

func (p *parser) target() Target {
	target := Target{Table: p.path()}
	if p.accept("AS") || p.seesBareAlias() {
		target.Alias = p.name()
	}
	return target
}

// conditionAfter is nil unless the keyword comes next.
func (p *parser) conditionAfter(key string) *logical.Term {
	if p.accept(key) {
		return p.expr()
	}
	return nil
}

func (p *parser) delete() *Delete {
	p.expect("DELETE", "FROM")
	return &Delete{Target: p.target(), Where: p.conditionAfter("WHERE")}
}

func (p *parser) update() *Update {
	p.expect("UPDATE")
	update := &Update{Target: p.target()}
	p.expect("SET")
	update.Set, update.Where = list(p, p.assignment), p.conditionAfter("WHERE")
	return update
}

func (p *parser) assignment() Assignment {
	column := p.path()
	p.expect("=")
	return Assignment{column, p.expr()}
}

func (p *parser) merge() *Merge {
	p.expect("MERGE")
	merge := &Merge{Evolve: p.accept("WITH", "SCHEMA", "EVOLUTION")}
	p.expect("INTO")
	merge.Target = p.target()
	p.expect("USING")
	merge.Source = p.relation()
	p.expect("ON")
	for merge.On = p.expr(); len(merge.Clauses) == 0 || p.sees("WHEN"); {
		merge.Clauses = append(merge.Clauses, p.mergeClause())
	}
	return merge
}

func (p *parser) mergeClause() (c MergeClause) {
	p.expect("WHEN")
	switch {
	case p.accept("NOT", "MATCHED", "BY", "SOURCE"):
		c.When = NotMatchedBySource
	case p.accept("NOT", "MATCHED"):
		c.When = NotMatched
		p.accept("BY", "TARGET")
	default:
		p.expect("MATCHED")
	}
	c.Condition = p.conditionAfter("AND")
	p.expect("THEN")
	if c.When == NotMatched {
		p.expect("INSERT")
		if p.accept("*") {
			c.All = true
		} else {
			c.Set = p.insertedValues()
		}
	} else {
		c.Delete = p.expectAny("UPDATE", "DELETE") == "DELETE"
		if !c.Delete {
			p.expect("SET")
			c.All = c.When == Matched && p.accept("*")
			if !c.All {
				c.Set = list(p, p.assignment)
			}
		}
	}
	return c
}

func (p *parser) insertedValues() []Assignment {
	var columns [][]string
	if p.sees("(") {
		columns = enclosed(p, p.path)
	}
	p.expect("VALUES")
	set := enclosed(p, func() Assignment { return Assignment{Value: p.expr()} })
	if columns != nil && len(columns) != len(set) {
		p.fail("INSERT_COLUMN_ARITY_MISMATCH", "INSERT names %d columns, but has %d values", len(columns), len(set))
	}
	for i, column := range columns {
		set[i].Column = column
	}
	return set
}
