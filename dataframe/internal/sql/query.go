package sql

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

func over(site logical.Site, clause logical.Clause, inputs ...*logical.Query) *logical.Query {
	return &logical.Query{Clause: clause, Inputs: inputs, Site: site}
}

func selectAll(input *logical.Query) *logical.Query {
	return over(input.Site, &logical.Select{Items: []*logical.Term{{Kind: logical.StarTerm}}}, input)
}

func (p *parser) seesSubquery() bool { return p.isSubquery(p.at) }

// wordsAfterValue may follow a column or a table that stands first within parentheses.
var wordsAfterValue = strings.Fields(`AND OR IS IN NOT BETWEEN LIKE ILIKE RLIKE REGEXP DIV AS ASC DESC NULLS
	JOIN INNER CROSS LEFT RIGHT FULL NATURAL SEMI ANTI`)

// isSubquery reports whether the token at i opens a query, and not an expression or a join that starts with one.
func (p *parser) isSubquery(i int) bool {
	if i+2 >= len(p.tokens) || p.tokens[i].key != "(" {
		return false
	}
	after := p.tokens[i+2].key
	switch p.tokens[i+1].key {
	case "SELECT", "WITH", "FROM":
		return true
	case "DESCRIBE", "DESC":
		return after == "HISTORY"
	case "SUMMARIZE": // The word is not reserved, so (summarize + 1) is an expression.
		return p.tokens[i+2].kind == stringToken || p.tokens[i+2].isName() && !slices.Contains(wordsAfterValue, after)
	case "VALUES", "TABLE":
		return after != ")" && after != ","
	case "(":
		switch p.tokens[p.closing[i+1]+1].key {
		case ")", "UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "LIMIT", "OFFSET", "|>":
			return p.isSubquery(i + 1)
		}
	}
	return false
}

func (p *parser) subquery() *logical.Query {
	p.expect("(")
	query := p.query()
	p.expect(")")
	return query
}

func (p *parser) query() *logical.Query {
	defer p.descend().ascend()
	site := p.site()
	if p.sees("WITH") {
		return over(site, p.with(), p.query())
	}
	query := p.organize(p.setOperations())
	for p.accept("|>") {
		query = p.pipe(query)
	}
	return query
}

func (p *parser) with() *logical.With {
	p.expect("WITH")
	recursive := p.ahead(1).key != "AS" && p.accept("RECURSIVE")
	return &logical.With{Recursive: recursive, Tables: list(p, func() logical.CommonTable {
		table := logical.CommonTable{Name: p.name()}
		if p.sees("(") && !p.seesSubquery() {
			table.Columns = p.names()
		}
		if p.accept("MAX", "RECURSION", "LEVEL") {
			table.MaxRounds = int(p.wholeNumber())
		}
		p.accept("AS")
		table.Query = p.subquery()
		return table
	})}
}

func (p *parser) setOperations() *logical.Query {
	left := p.intersections()
	for p.seesAny("UNION", "EXCEPT", "MINUS") {
		site, operation := p.site(), p.setOperator()
		right := p.intersections()
		if previous, ok := left.Clause.(*logical.SetOperation); ok &&
			*previous == *operation && operation.Kind == logical.Union && !operation.ByName {
			left.Inputs = append(left.Inputs, right)
		} else {
			left = over(site, operation, left, right)
		}
	}
	return left
}

func (p *parser) intersections() *logical.Query {
	left := p.queryPrimary()
	for p.sees("INTERSECT") {
		left = over(p.site(), p.setOperator(), left, p.queryPrimary())
	}
	return left
}

func (p *parser) setOperator() *logical.SetOperation {
	operation := &logical.SetOperation{Kind: logical.Except}
	switch p.next().key {
	case "UNION":
		operation.Kind = logical.Union
	case "INTERSECT":
		operation.Kind = logical.Intersect
	}
	operation.All = p.acceptAny("ALL", "DISTINCT") == "ALL"
	operation.ByName = operation.Kind == logical.Union && p.accept("BY", "NAME")
	return operation
}

func (p *parser) queryPrimary() *logical.Query {
	site := p.site()
	switch {
	case p.sees("SELECT"):
		return p.selectBlock(nil)
	case p.sees("("):
		return p.subquery()
	case p.sees("VALUES"):
		return p.alias(p.values())
	case p.accept("DESCRIBE", "HISTORY") || p.accept("DESC", "HISTORY"):
		return over(site, p.history())
	case p.accept("SUMMARIZE"):
		return over(site, new(logical.Summarize), p.summarized())
	case p.accept("TABLE"):
		return over(site, &logical.Table{Path: p.path()})
	case p.accept("FROM"):
		from := p.from()
		if p.sees("SELECT") {
			return p.selectBlock(from)
		} else if p.seesAny("INTO", "OVERWRITE") || p.sees("INSERT") {
			p.unsupported("FROM ... INSERT, unlike INSERT ... SELECT,")
		}
		return from
	}
	p.expected("a query")
	return nil
}

// summarized reads what follows SUMMARIZE: a query, a table or a path.
func (p *parser) summarized() *logical.Query {
	if p.seesAny("SELECT", "WITH", "VALUES", "FROM", "TABLE", "(") {
		return p.query()
	}
	return p.relation()
}

func (p *parser) values() *logical.Query {
	site := p.site()
	p.expect("VALUES")
	var rows [][]*logical.Term
	for more := true; more; more = p.accept(",") {
		if row := p.expr(); row.Kind == logical.CallTerm && row.Name == "struct" {
			rows = append(rows, row.Args)
		} else {
			rows = append(rows, []*logical.Term{row})
		}
	}
	return over(site, &logical.Inline{Rows: rows})
}

// selectBlock reads from SELECT up to ORDER BY. If from is set, the FROM clause came first.
func (p *parser) selectBlock(from *logical.Query) *logical.Query {
	site := p.next().site()
	hints := p.hints()
	block := &logical.Select{Distinct: p.acceptAny("DISTINCT", "ALL") == "DISTINCT"}
	block.Items = list(p, func() *logical.Term {
		if p.sees("FROM") && p.tokens[p.at-1].key == "," {
			p.fail("TRAILING_COMMA_IN_SELECT", "remove the comma before: %s", p.excerpt())
		}
		return p.selectItem()
	})
	if from == nil && p.accept("FROM") {
		from = p.from()
	} else if from == nil {
		from = over(site, &logical.Inline{Rows: [][]*logical.Term{nil}})
	}
	from = p.lateralViews(from)
	whereSite := p.site()
	if p.accept("WHERE") {
		from = over(whereSite, &logical.Where{Condition: p.expr()}, from)
	}
	if p.accept("GROUP", "BY") {
		block.GroupBy = p.grouping()
	}
	if p.accept("HAVING") {
		block.Having = p.expr()
	}
	p.windows(block)
	if p.accept("QUALIFY") {
		block.Qualify = p.expr()
	}
	p.windows(block)
	query := over(site, block, from)
	for _, hint := range slices.Backward(hints) {
		query = over(site, hint, query)
	}
	return query
}

func (p *parser) selectItem() *logical.Term {
	item := p.expr()
	if p.accept("AS") {
		return item.As(oneOrEnclosed(p, p.name)...)
	}
	if p.seesBareAlias() {
		return item.As(p.name())
	}
	return item
}

func (p *parser) hints() []*logical.Hint {
	var hints []*logical.Hint
	for p.accept("/*+") {
		for !p.accept("*/") {
			hint := &logical.Hint{Name: p.name()}
			if p.sees("(") {
				hint.Args = enclosed(p, p.expr)
			}
			hints = append(hints, hint)
			p.accept(",")
		}
	}
	return hints
}

func (p *parser) windows(block *logical.Select) {
	for more := p.accept("WINDOW"); more; more = p.accept(",") {
		name := strings.ToLower(p.name())
		if block.Windows[name] != nil {
			p.fail("INVALID_SQL_SYNTAX", "the window %q is defined twice", name)
		} else if block.Windows == nil {
			block.Windows = map[string]*logical.WindowSpec{}
		}
		p.expect("AS")
		block.Windows[name] = p.windowSpec()
	}
}

// organize reads the clauses that order and cut a query's rows.
func (p *parser) organize(query *logical.Query) *logical.Query {
	block := query
	site := p.site()
	if p.accept("ORDER", "BY") {
		query = over(site, &logical.OrderBy{Keys: list(p, p.sortKey), Ordinals: true}, query)
	}
	site = p.site()
	if p.accept("CLUSTER", "BY") {
		keys := p.exprs()
		query = over(site, &logical.OrderBy{Keys: keys, Local: true}, over(site, &logical.Hint{Name: "repartition", Args: keys}, query))
	}
	site = p.site()
	if p.accept("DISTRIBUTE", "BY") {
		query = over(site, &logical.Hint{Name: "repartition", Args: p.exprs()}, query)
	}
	site = p.site()
	if p.accept("SORT", "BY") {
		query = over(site, &logical.OrderBy{Keys: list(p, p.sortKey), Local: true, Ordinals: true}, query)
	}
	if selected, ok := block.Clause.(*logical.Select); ok {
		p.windows(selected)
	}
	site = p.site()
	slice := new(logical.Slice)
	if p.accept("LIMIT") && !p.accept("ALL") {
		slice.Limit = p.rowCount()
	}
	if p.accept("OFFSET") {
		slice.Offset = p.rowCount()
	}
	if slice.Limit == nil && slice.Offset == nil {
		return query
	}
	return over(site, slice, query)
}

// pipe reads what follows |>.
func (p *parser) pipe(input *logical.Query) *logical.Query {
	site := p.site()
	switch {
	case p.sees("SELECT"):
		return p.selectBlock(input)
	case p.accept("WHERE"):
		return over(site, &logical.Where{Condition: p.expr()}, input)
	case p.accept("EXTEND"):
		query := selectAll(input)
		block := query.Clause.(*logical.Select)
		block.Items = append(block.Items, list(p, p.selectItem)...)
		return query
	case p.accept("SET"):
		for more := true; more; more = p.accept(",") {
			name := p.name()
			p.expect("=")
			input = over(site, &logical.WithColumns{Names: []string{name}, Terms: []*logical.Term{p.expr()}, Existing: true}, input)
		}
		return input
	case p.accept("DROP"):
		except := list(p, func() *logical.Term { return logical.Named(p.path()...) })
		return over(site, &logical.Select{Items: []*logical.Term{{Kind: logical.StarTerm, Args: except, Site: site}}}, input)
	case p.accept("AS"):
		return over(site, &logical.Alias{Name: p.name()}, input)
	case p.accept("AGGREGATE"):
		return p.pipeAggregate(input)
	case p.seesAny("UNION", "INTERSECT", "EXCEPT", "MINUS"):
		return over(site, p.setOperator(), input, p.queryPrimary())
	case p.sees("TABLESAMPLE"):
		return p.sample(input)
	}
	start := p.at
	query := p.organize(p.joins(input))
	if p.at == start {
		p.expected("a pipe operator")
	}
	return query
}

func (p *parser) pipeAggregate(input *logical.Query) *logical.Query {
	site, block := p.site(), &logical.Select{GroupBy: new(logical.Grouping)}
	var aggregates []*logical.Term
	if !p.sees("GROUP", "BY") {
		aggregates = list(p, p.selectItem)
	}
	if p.accept("GROUP", "BY") {
		block.GroupBy.Keys = list(p, p.selectItem)
	}
	block.Items = slices.Concat(block.GroupBy.Keys, aggregates)
	return over(site, block, input)
}

// rowCount reads the number after LIMIT or OFFSET. A parameter may give it as a string, since those of the command are strings.
func (p *parser) rowCount() *logical.Term {
	isParameter := p.seesAny(":", "?")
	count := p.expr()
	if isParameter && count.Kind == logical.LiteralTerm && count.Type.Kind == types.KindString {
		return count.CastTo(types.Long)
	}
	return count
}
