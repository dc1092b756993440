package sql

import "github.com/shoal-engine/shoal/dataframe/internal/logical"

// argumentValue reads what a function is given for one parameter: a table argument, or else what other reads.
func (p *parser) argumentValue(other func() *logical.Term) *logical.Term {
	if !p.sees("TABLE", "(") {
		return other()
	}
	term := &logical.Term{Kind: logical.TableTerm, Site: p.site()}
	p.next()
	if p.seesSubquery() {
		term.Query = p.subquery()
	} else {
		p.next()
		term.Query = over(p.site(), &logical.Table{Path: p.path()})
		p.expect(")")
	}
	switch {
	case p.accept("WITH", "SINGLE", "PARTITION"):
		term.Over = new(logical.WindowSpec)
	case p.accept("PARTITION", "BY") || p.accept("DISTRIBUTE", "BY"):
		term.Over = &logical.WindowSpec{PartitionBy: oneOrEnclosed(p, p.expr)}
	default:
		return term
	}
	if p.accept("ORDER", "BY") || p.accept("SORT", "BY") {
		term.Over.OrderBy = oneOrEnclosed(p, p.sortKey)
	}
	return term
}
