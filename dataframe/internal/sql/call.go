package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// functionCall reads from the parenthesis that follows a function's name.
func (p *parser) functionCall(site logical.Site, path []string) *logical.Term {
	term := call(site, strings.ToLower(strings.Join(path, ".")))
	p.expect("(")
	if !p.specialArguments(term) {
		if !p.sees("ALL", ")") && !p.sees("ALL", ",") {
			term.Distinct = p.acceptAny("DISTINCT", "ALL") == "DISTINCT"
		}
		if !p.sees(")") {
			term.Args = list(p, p.argument)
		}
		p.nullTreatment(term)
	}
	p.expect(")")
	if p.accept("WITHIN", "GROUP") {
		p.expect("(", "ORDER", "BY")
		term.Within = list(p, p.sortKey)
		p.expect(")")
	}
	if p.accept("FILTER", "(") {
		p.expect("WHERE")
		term.Filter = p.expr()
		p.expect(")")
	}
	p.nullTreatment(term)
	if p.accept("OVER") {
		term.Over = p.windowSpec()
	}
	return term
}

func (p *parser) argument() *logical.Term {
	if p.ahead(1).key != "=>" {
		return p.argumentValue(p.aliased)
	}
	named := &logical.Term{Kind: logical.NamedArgTerm, Site: p.site(), Name: p.name()}
	p.next()
	named.Args = []*logical.Term{p.argumentValue(p.expr)}
	return named
}

func (p *parser) nullTreatment(term *logical.Term) {
	if !p.accept("RESPECT", "NULLS") && p.accept("IGNORE", "NULLS") {
		term.IgnoreNulls = true
	}
}

// specialArguments reads the arguments of the functions that separate them by keywords.
func (p *parser) specialArguments(term *logical.Term) bool {
	if p.sees(")") {
		return false
	}
	switch term.Name {
	case "cast", "try_cast":
		term.Kind, term.Args = logical.CastTerm, []*logical.Term{p.expr()}
		p.expect("AS")
		term.Type = p.dataType()
	case "extract":
		if !p.peek().isName() || p.ahead(1).key != "FROM" {
			p.keywordArguments(term, "FROM")
			break
		}
		term.Args = []*logical.Term{stringTerm(p.name())}
		p.next()
		term.Args = append(term.Args, p.expr())
	case "substring", "substr":
		p.keywordArguments(term, "FROM", "FOR")
	case "overlay":
		p.keywordArguments(term, "PLACING", "FROM", "FOR")
	case "position":
		term.Args = list(p, p.value)
		if len(term.Args) == 1 && p.accept("IN") {
			term.Name, term.Args = "locate", append(term.Args, p.value())
		}
	case "trim":
		p.trim(term)
	case "timestampadd", "dateadd", "date_add":
		return p.unitArguments(term, "timestampadd")
	case "timestampdiff", "datediff", "date_diff", "timediff":
		return p.unitArguments(term, "timestampdiff")
	default:
		return false
	}
	return true
}

// keywordArguments reads arguments between commas, or between the given keywords.
func (p *parser) keywordArguments(term *logical.Term, keys ...string) {
	term.Args = p.exprs()
	for i, key := range keys {
		if len(term.Args) == i+1 && p.accept(key) {
			term.Args = append(term.Args, p.expr())
		}
	}
}

// trim gives the characters first and the string last, as Spark's two-argument trim takes them.
func (p *parser) trim(term *logical.Term) {
	if after := p.ahead(1).key; after != ")" && after != "," {
		switch p.acceptAny("BOTH", "LEADING", "TRAILING") {
		case "LEADING":
			term.Name = "ltrim"
		case "TRAILING":
			term.Name = "rtrim"
		}
	}
	p.accept("FROM")
	p.keywordArguments(term, "FROM")
}

// unitArguments reads the form with three arguments, of which the first is a bare unit.
func (p *parser) unitArguments(term *logical.Term, name string) bool {
	bare := p.peek().kind == wordToken && p.ahead(1).key == ","
	term.Args = p.exprs()
	if len(term.Args) == 3 && bare {
		term.Name, term.Args[0] = name, stringTerm(strings.ToUpper(term.Args[0].Path[0]))
	}
	return true
}

func (p *parser) windowSpec() *logical.WindowSpec {
	if !p.accept("(") {
		return &logical.WindowSpec{Base: p.name()}
	}
	spec := new(logical.WindowSpec)
	if p.peek().isName() && !p.seesAny("PARTITION", "DISTRIBUTE", "CLUSTER", "ORDER", "SORT", "ROWS", "RANGE") {
		spec.Base = p.name()
	}
	if p.acceptAny("PARTITION", "DISTRIBUTE", "CLUSTER") != "" {
		p.expect("BY")
		spec.PartitionBy = p.exprs()
	}
	if p.acceptAny("ORDER", "SORT") != "" {
		p.expect("BY")
		spec.OrderBy = list(p, p.sortKey)
	}
	if unit := p.acceptAny("ROWS", "RANGE"); unit != "" {
		between := p.accept("BETWEEN")
		spec.Frame = &logical.Frame{Range: unit == "RANGE", Start: p.frameBound()}
		if between {
			p.expect("AND")
			spec.Frame.End = p.frameBound()
		}
	}
	p.expect(")")
	return spec
}

func (p *parser) frameBound() logical.Bound {
	var bound logical.Bound
	if p.accept("CURRENT", "ROW") {
		return bound
	}
	bound.Unbounded = p.accept("UNBOUNDED")
	if !bound.Unbounded {
		bound.Offset = p.value()
	}
	bound.Preceding = p.expectAny("PRECEDING", "FOLLOWING") == "PRECEDING"
	return bound
}
