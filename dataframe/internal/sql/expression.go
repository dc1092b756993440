package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

func call(site logical.Site, name string, args ...*logical.Term) *logical.Term {
	return &logical.Term{Kind: logical.CallTerm, Name: name, Args: args, Site: site}
}

func (p *parser) expr() *logical.Term {
	defer p.descend().ascend()
	return p.chain("OR", func() *logical.Term { return p.chain("AND", p.negation) })
}

func (p *parser) exprs() []*logical.Term { return list(p, p.expr) }

// chain reads operands between ANDs or ORs as one call, so that a long condition is not a deep one.
func (p *parser) chain(key string, operand func() *logical.Term) *logical.Term {
	first := operand()
	if !p.sees(key) {
		return first
	}
	all := call(p.site(), strings.ToLower(key), first)
	for p.accept(key) {
		all.Args = append(all.Args, operand())
	}
	return all
}

func (p *parser) negation() *logical.Term {
	site := p.site()
	if p.acceptAny("NOT", "!") != "" {
		defer p.descend().ascend()
		return call(site, "not", p.negation())
	}
	value := p.value()
	for {
		tested := p.predicate(value)
		if tested == nil {
			return value
		}
		value = tested
	}
}

// predicate reads a test of value, if one follows.
func (p *parser) predicate(value *logical.Term) *logical.Term {
	site, start := p.site(), p.at
	negated := p.accept("NOT")
	var test *logical.Term
	switch key := p.acceptAny("BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP", "IS"); key {
	case "BETWEEN":
		low := p.value()
		p.expect("AND")
		test = call(site, "between", value, low, p.value())
	case "IN":
		test = p.in(site, value)
	case "LIKE", "ILIKE":
		return p.like(site, strings.ToLower(key), value, negated)
	case "RLIKE", "REGEXP":
		test = call(site, "rlike", value, p.value())
	case "IS":
		test = p.is(site, value)
	default:
		p.at = start
		return nil
	}
	return negateIf(negated, test)
}

func negateIf(negated bool, test *logical.Term) *logical.Term {
	if negated {
		return call(test.Site, "not", test)
	}
	return test
}

func (p *parser) in(site logical.Site, value *logical.Term) *logical.Term {
	if !p.seesSubquery() {
		return call(site, "in", append([]*logical.Term{value}, enclosed(p, p.expr)...)...)
	}
	values := []*logical.Term{value}
	if value.Kind == logical.CallTerm && value.Name == "struct" {
		values = value.Args
	}
	return &logical.Term{Kind: logical.InQueryTerm, Args: values, Query: p.subquery(), Site: site}
}

func (p *parser) like(site logical.Site, name string, value *logical.Term, negated bool) *logical.Term {
	if p.seesAny("ANY", "SOME", "ALL") && p.ahead(1).key == "(" {
		tests := call(site, "or")
		if p.next().key == "ALL" {
			tests.Name = "and"
		}
		for _, pattern := range enclosed(p, p.expr) {
			tests.Args = append(tests.Args, negateIf(negated, call(site, name, value, pattern)))
		}
		return tests
	}
	test := call(site, name, value, p.value())
	if p.accept("ESCAPE") {
		test.Args = append(test.Args, stringTerm(p.stringValue()))
	}
	return negateIf(negated, test)
}

func (p *parser) is(site logical.Site, value *logical.Term) *logical.Term {
	negated := p.accept("NOT")
	switch key := p.expectAny("NULL", "UNKNOWN", "TRUE", "FALSE", "DISTINCT"); key {
	case "TRUE", "FALSE":
		return negateIf(negated, call(site, "<=>", value, logical.Constant(types.Boolean, vector.Bool(key == "TRUE"))))
	case "DISTINCT":
		p.expect("FROM")
		return negateIf(!negated, call(site, "<=>", value, p.value()))
	}
	if negated {
		return call(site, "isnotnull", value)
	}
	return call(site, "isnull", value)
}

// binaryOperator gives an operator's function and how tightly it binds, or 0.
func binaryOperator(key string) (name string, precedence int) {
	switch key {
	case "=", "!=", "<", "<=", ">", ">=", "<=>":
		return key, 1
	case "==":
		return "=", 1
	case "<>":
		return "!=", 1
	case "!<":
		return ">=", 1
	case "!>":
		return "<=", 1
	case "|":
		return key, 2
	case "^":
		return key, 3
	case "&":
		return key, 4
	case "<<", ">>", ">>>":
		return key, 5
	case "+", "-":
		return key, 6
	case "||":
		return "concat", 6
	case "*", "/", "%":
		return key, 7
	case "DIV":
		return "div", 7
	}
	return "", 0
}

// value reads an expression without AND, OR, NOT or a predicate.
func (p *parser) value() *logical.Term { return p.binary(1) }

func (p *parser) binary(least int) *logical.Term {
	left := p.unary()
	for {
		name, precedence := binaryOperator(p.peek().key)
		if precedence < least {
			return left
		}
		site := p.next().site()
		if p.seesAny("ANY", "SOME", "ALL") && p.isSubquery(p.at+1) {
			p.unsupported("comparing with ANY or ALL of a subquery")
		}
		left = call(site, name, left, p.binary(precedence+1))
	}
}

func (p *parser) unary() *logical.Term {
	site := p.site()
	name := ""
	switch {
	case p.sees("-") && p.ahead(1).kind == numberToken:
		return p.postfix()
	case p.accept("-"):
		name = "-"
	case p.accept("+"):
		name = "positive"
	case p.accept("~"):
		name = "~"
	default:
		return p.postfix()
	}
	defer p.descend().ascend()
	return call(site, name, p.unary())
}

func (p *parser) postfix() *logical.Term {
	site := p.site()
	term := p.primary()
	if term.Site.Line == 0 {
		term.Site = site
	}
	for {
		site := p.site()
		switch {
		case p.accept("["):
			term = call(site, "getitem", term, p.expr())
			p.expect("]")
		case p.accept("."):
			term = &logical.Term{Kind: logical.FieldTerm, Name: p.name(), Args: []*logical.Term{term}, Site: site}
		case p.accept("::"):
			term = term.CastTo(p.dataType())
		case p.accept("?", "::"):
			term = term.CastTo(p.dataType())
			term.Name = "try_cast"
		case p.seesPath():
			term = p.jsonPath(term)
		case p.sees("COLLATE"):
			p.unsupported("COLLATE")
		default:
			return term
		}
	}
}

func (p *parser) primary() *logical.Term {
	switch t := p.peek(); {
	case t.kind == numberToken:
		return p.number("")
	case t.kind == stringToken:
		return stringTerm(p.stringValue())
	case p.accept("-"):
		return p.number("-")
	case t.key == ":" || t.key == "?":
		return p.parameter()
	case t.key == "*":
		return p.star(nil)
	case t.key == "(":
		return p.parenthesized()
	case t.kind == wordToken:
		if term := p.keywordTerm(); term != nil {
			return term
		}
	case t.kind != quotedToken:
		p.expected("an expression")
	}
	if p.ahead(1).key == "->" {
		return p.lambda([]string{p.name()})
	}
	site, path := p.site(), p.path()
	switch {
	case p.sees("("):
		return p.functionCall(site, path)
	case p.sees(".", "*"):
		p.next()
		return p.star(path)
	}
	return logical.Named(path...)
}

// keywordTerm reads a term that starts with a keyword, if the next word is one here.
func (p *parser) keywordTerm() *logical.Term {
	key, after := p.peek().key, p.ahead(1)
	switch key {
	case "NULL":
		p.next()
		return logical.Constant(types.Null, vector.Null)
	case "TRUE", "FALSE":
		p.next()
		return logical.Constant(types.Boolean, vector.Bool(key == "TRUE"))
	case "DATE", "TIMESTAMP", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "X":
		if after.kind == stringToken {
			return p.typedLiteral()
		}
	case "TIME":
		if after.kind == stringToken {
			p.unsupported("the type TIME")
		}
	case "INTERVAL":
		if after.kind == stringToken || p.seesAmount(1) {
			return p.interval()
		}
	case "CASE":
		if after.kind != endToken && after.key != "," && after.key != ")" && after.key != "FROM" && after.key != "AS" {
			return p.caseTerm()
		}
	case "EXISTS":
		if p.isSubquery(p.at + 1) {
			p.next()
			return &logical.Term{Kind: logical.ExistsTerm, Query: p.subquery()}
		}
	case "SELECT", "FROM", "WHERE":
		p.expected("an expression")
	}
	return nil
}

func (p *parser) star(path []string) *logical.Term {
	p.expect("*")
	star := &logical.Term{Kind: logical.StarTerm, Path: path}
	if p.sees("EXCEPT", "(") && !p.isSubquery(p.at+1) {
		p.next()
		star.Args = enclosed(p, func() *logical.Term {
			return &logical.Term{Kind: logical.NameTerm, Site: p.site(), Path: p.path()}
		})
	}
	return star
}

func (p *parser) parenthesized() *logical.Term {
	if p.seesSubquery() {
		return &logical.Term{Kind: logical.SubqueryTerm, Query: p.subquery()}
	}
	if closing := p.closing[p.at]; closing > 0 && p.tokens[closing+1].key == "->" {
		return p.lambda(p.names())
	}
	site := p.site()
	items := enclosed(p, p.aliased)
	if len(items) == 1 && items[0].Kind != logical.AliasTerm {
		return items[0]
	}
	return call(site, "struct", items...)
}

// aliased reads an expression, and its alias if that has AS.
func (p *parser) aliased() *logical.Term {
	term := p.expr()
	if p.accept("AS") {
		return term.As(p.name())
	}
	return term
}

func (p *parser) lambda(params []string) *logical.Term {
	p.expect("->")
	return &logical.Term{Kind: logical.LambdaTerm, Path: params, Args: []*logical.Term{p.expr()}}
}

func (p *parser) caseTerm() *logical.Term {
	p.expect("CASE")
	var subject *logical.Term
	if !p.sees("WHEN") {
		subject = p.expr()
	}
	term := &logical.Term{Kind: logical.CaseTerm}
	for p.sees("WHEN") || len(term.Args) == 0 {
		p.expect("WHEN")
		condition := p.expr()
		if subject != nil {
			condition = call(condition.Site, "=", subject, condition)
		}
		p.expect("THEN")
		term.Args = append(term.Args, condition, p.expr())
	}
	if p.accept("ELSE") {
		term.Args = append(term.Args, p.expr())
	}
	p.expect("END")
	return term
}

func (p *parser) sortKey() *logical.Term {
	key := &logical.Term{Kind: logical.SortTerm, Site: p.site(), Args: []*logical.Term{p.expr()}}
	key.Descending = p.acceptAny("ASC", "DESC") == "DESC"
	key.NullsLast = key.Descending
	if p.accept("NULLS") {
		key.NullsLast = p.expectAny("FIRST", "LAST") == "LAST"
	}
	return key
}
