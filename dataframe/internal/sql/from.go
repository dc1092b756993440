package sql

import (
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/physical/plan"
)

func (p *parser) from() *logical.Query {
	from := p.joins(p.relation())
	for site := p.site(); p.accept(","); site = p.site() {
		from = p.joins(over(site, &logical.JoinWith{Lateral: p.accept("LATERAL")}, from, p.relation()))
	}
	return p.joins(p.lateralViews(from))
}

// joins reads the joins, pivots and unpivots that follow a relation.
func (p *parser) joins(left *logical.Query) *logical.Query {
	for {
		site := p.site()
		switch {
		case p.accept("PIVOT"):
			left = p.alias(over(site, p.pivot(), left))
		case p.accept("UNPIVOT"):
			left = p.alias(over(site, p.unpivot(), left))
		case p.seesAny("JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "NATURAL", "SEMI", "ANTI"):
			left = p.join(left)
		default:
			return left
		}
	}
}

func (p *parser) join(left *logical.Query) *logical.Query {
	site, join := p.site(), &logical.JoinWith{Natural: p.accept("NATURAL")}
	switch p.acceptAny("INNER", "CROSS", "LEFT", "RIGHT", "FULL") {
	case "LEFT":
		join.Kind = plan.Left
	case "RIGHT":
		join.Kind = plan.Right
	case "FULL":
		join.Kind = plan.Full
	}
	mayFilter := join.Kind == plan.Inner || join.Kind == plan.Left
	if mayFilter && p.accept("SEMI") {
		join.Kind = plan.Semi
	} else if mayFilter && p.accept("ANTI") {
		join.Kind = plan.Anti
	} else if join.Kind != plan.Inner {
		p.accept("OUTER")
	}
	p.expect("JOIN")
	join.Lateral = p.accept("LATERAL")
	right := p.relation()
	if !join.Natural && p.accept("ON") {
		join.On = p.expr()
	} else if !join.Natural && p.accept("USING") {
		join.Using = p.names()
	}
	return over(site, join, left, right)
}

// relation reads one table, subquery or function, with its sample and alias.
func (p *parser) relation() *logical.Query {
	defer p.descend().ascend()
	var relation *logical.Query
	site := p.site()
	switch {
	case p.seesSubquery():
		relation = p.sample(p.subquery())
		if !p.sees("AS") && !p.seesBareAlias() {
			return over(site, &logical.Alias{Name: "__auto_generated_subquery_name"}, relation)
		}
	case p.accept("("):
		relation = p.from()
		p.expect(")")
	case p.sees("VALUES"):
		relation = p.values()
	case p.peek().kind == stringToken:
		relation = p.quotedPath()
	default:
		if !p.peek().isName() || p.seesAny("WHERE", "SELECT") {
			p.expected("a table")
		} else if p.sees("STREAM") && p.ahead(1).isName() && (p.ahead(2).key == "." || p.ahead(1).key == "READ_FILES") {
			p.unsupported("reading a STREAM")
		}
		path := p.path()
		if p.sees("(") {
			relation = over(site, &logical.TableFunction{Call: p.functionCall(site, path)})
		} else {
			relation = over(site, p.table(path))
		}
	}
	return p.sample(p.alias(p.sample(relation)))
}

// quotedPath reads a file or a folder in quotes, such as 'orders.csv' or 'lake/orders' VERSION AS OF 3.
func (p *parser) quotedPath() *logical.Query {
	site, path := p.site(), p.stringValue()
	return over(site, p.table([]string{folder.FormatOf(path), path}))
}

func (p *parser) table(path []string) *logical.Table {
	table := &logical.Table{Path: path}
	if p.sees("FOR") && p.ahead(2).key == "AS" {
		p.next()
	}
	if p.accept("@") {
		p.versionSuffix(table)
	} else if p.accept("VERSION", "AS", "OF") || p.accept("SYSTEM_VERSION", "AS", "OF") {
		table.Version = p.primary()
	} else if p.accept("TIMESTAMP", "AS", "OF") || p.accept("SYSTEM_TIME", "AS", "OF") {
		table.Timestamp = p.value()
	}
	if p.sees("WITH", "(") {
		p.next()
		table.Options = p.options()
	}
	return table
}

func (p *parser) versionSuffix(table *logical.Table) {
	switch version, timestamp := VersionSuffix(p.peek().text); {
	case version != "":
		table.Version = logical.Constant(types.String, vector.Value{Text: version})
	case timestamp != "":
		table.Timestamp = logical.Constant(types.String, vector.Value{Text: timestamp})
	default:
		p.expected("a version such as v12, or a time as yyyyMMddHHmmssSSS")
	}
	p.next()
}

func (p *parser) alias(relation *logical.Query) *logical.Query {
	if !p.accept("AS") && !p.seesBareAlias() {
		return relation
	}
	site, alias := p.site(), &logical.Alias{Name: p.name()}
	if p.sees("(") {
		alias.Columns = p.names()
	}
	return over(site, alias, relation)
}

func (p *parser) sample(relation *logical.Query) *logical.Query {
	site := p.site()
	if !p.accept("TABLESAMPLE", "(") {
		return relation
	}
	sample := new(logical.Sample)
	switch {
	case p.accept("BUCKET"):
		bucket := p.wholeNumber()
		p.expect("OUT", "OF")
		sample.Upper = float64(bucket) / float64(p.wholeNumber())
	case p.ahead(1).key == "PERCENT":
		percent, err := strconv.ParseFloat(p.peek().text, 64)
		if err != nil {
			p.expected("a number")
		}
		p.at += 2
		sample.Upper = percent / 100
	default:
		rows := &logical.Slice{Limit: p.expr()}
		p.expect("ROWS", ")")
		return over(site, rows, relation)
	}
	p.expect(")")
	if p.accept("REPEATABLE", "(") {
		sample.Seed = new(p.wholeNumber())
		p.expect(")")
	}
	return over(site, sample, relation)
}

func (p *parser) lateralViews(from *logical.Query) *logical.Query {
	for site := p.site(); p.accept("LATERAL", "VIEW"); site = p.site() {
		view := &logical.LateralView{Outer: p.accept("OUTER")}
		view.Call = p.functionCall(p.site(), p.path())
		if p.seesBareAlias() && !p.sees("AS") {
			view.Name = p.name()
		}
		if p.accept("AS") || p.seesBareAlias() {
			view.Columns = list(p, p.name)
		}
		from = over(site, view, from)
	}
	return from
}

func (p *parser) pivot() *logical.Pivot {
	p.expect("(")
	pivot := &logical.Pivot{Implicit: true, Aggregates: list(p, p.selectItem)}
	p.expect("FOR")
	pivot.Column = p.postfix()
	p.expect("IN")
	pivot.Values = enclosed(p, p.selectItem)
	p.expect(")")
	return pivot
}

func (p *parser) unpivot() *logical.Unpivot {
	unpivot := &logical.Unpivot{Implicit: true, SkipNulls: !p.accept("INCLUDE", "NULLS")}
	p.accept("EXCLUDE", "NULLS")
	p.expect("(")
	unpivot.ValueNames = oneOrEnclosed(p, p.name)
	p.expect("FOR")
	unpivot.VariableName = p.name()
	p.expect("IN")
	unpivot.Values = enclosed(p, func() []*logical.Term {
		columns := oneOrEnclosed(p, p.postfix)
		label := ""
		if p.accept("AS") || p.peek().isName() {
			label = p.name()
		}
		unpivot.Labels = append(unpivot.Labels, label)
		return columns
	})
	p.expect(")")
	return unpivot
}
