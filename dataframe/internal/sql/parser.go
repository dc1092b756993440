package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

type parser struct {
	text    string
	tokens  []token
	closing map[int]int // for each opening parenthesis, where its partner is
	at      int
	depth   int
	// isStatement is false if the text is only an expression or a name.
	isStatement bool

	params     map[string]*logical.Term
	positional int // how many ? have been read
	paramsUsed int
	evaluate   func(*logical.Term) (*logical.Term, error) // see [Bindings]
	evaluated  int                                        // how often evaluate has been called
}

func parse[T any](text string, params map[string]*logical.Term, rule func(*parser) T) (result T, err error) {
	defer fault.Recover(&err)
	p := &parser{text: text, tokens: lex(text), closing: map[int]int{}, params: params}
	var open []int
	for i, t := range p.tokens {
		if t.key == "(" {
			open = append(open, i)
			if len(open) > MaxNesting {
				p.at = i
				p.tooDeep()
			}
		} else if last := len(open) - 1; t.key == ")" && last >= 0 {
			p.closing[open[last]], open = i, open[:last]
		}
	}
	parsed := rule(p)
	if p.peek().kind != endToken {
		p.expected("the end of the statement")
	}
	return parsed, nil
}

func (p *parser) peek() *token { return &p.tokens[p.at] }

func (p *parser) ahead(n int) *token { return &p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) next() *token {
	t := p.peek()
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *parser) site() logical.Site { return p.peek().site() }

// sees reports whether the given keywords or symbols come next, in that order.
func (p *parser) sees(keys ...string) bool {
	for i, key := range keys {
		if p.ahead(i).key != key {
			return false
		}
	}
	return true
}

func (p *parser) seesAny(keys ...string) bool { return slices.Contains(keys, p.peek().key) }

func (p *parser) accept(keys ...string) bool {
	found := p.sees(keys...)
	if found {
		p.at += len(keys)
	}
	return found
}

// acceptAny takes whichever of the keys comes next, and returns it, or "".
func (p *parser) acceptAny(keys ...string) string {
	if p.seesAny(keys...) {
		return p.next().key
	}
	return ""
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		if !p.accept(key) {
			p.expected(key)
		}
	}
}

func (p *parser) expectAny(keys ...string) string {
	if !p.seesAny(keys...) {
		p.expected(strings.Join(keys, " or "))
	}
	return p.next().key
}

func (p *parser) expected(what string) {
	p.refuseMissingFeature()
	switch t := p.peek(); {
	case t.kind == endToken:
		p.fail("PARSE_SYNTAX_ERROR", "expected %s, but the statement ends", what)
	case t.kind == unclosedToken && t.text[0] == '/':
		p.fail("UNCLOSED_BRACKETED_COMMENT", "this comment is never closed: %s", p.excerpt())
	case t.kind == unclosedToken:
		p.fail("PARSE_SYNTAX_ERROR", "this quote is never closed: %s", p.excerpt())
	}
	p.fail("PARSE_SYNTAX_ERROR", "expected %s at: %s", what, p.excerpt())
}

func (p *parser) excerpt() string {
	line, _, _ := strings.Cut(RedactMessage(redactFrom(p.text, p.peek().start)), "\n")
	return fmt.Sprintf("%.60s", strings.TrimSpace(line))
}

func (p *parser) fail(class, format string, args ...any) {
	failAt(p.site(), fault.New(class, format, args...))
}

func (p *parser) unsupported(feature string) { failAt(p.site(), fault.Unsupported("%s", feature)) }

func failAt(site logical.Site, err *fault.Error) {
	err.Site = site.String()
	panic(err)
}

func (p *parser) tooDeep() {
	p.fail("FAILED_TO_PARSE_TOO_COMPLEX", "the statement is nested more than %d levels deep", MaxNesting)
}

// descend counts a level of nesting, until the caller's deferred ascend.
func (p *parser) descend() *parser {
	p.depth++
	if p.depth > MaxNesting {
		p.tooDeep()
	}
	return p
}

func (p *parser) ascend() { p.depth-- }

// since is the text from the given token up to the last one read.
func (p *parser) since(first int) string { return p.text[p.tokens[first].start:p.tokens[p.at-1].end()] }

// list reads items between commas.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// enclosed reads items between commas, in parentheses.
func enclosed[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	p.expect(")")
	return items
}

// oneOrEnclosed reads one item, or several in parentheses.
func oneOrEnclosed[T any](p *parser, item func() T) []T {
	if p.sees("(") {
		return enclosed(p, item)
	}
	return []T{item()}
}

func (t *token) isName() bool { return t.kind == wordToken || t.kind == quotedToken }

func (p *parser) name() string {
	switch p.peek().kind {
	case wordToken:
		return p.next().text
	case quotedToken:
		return unquote(p.next().text)
	}
	p.expected("a name")
	return ""
}

func (p *parser) names() []string { return enclosed(p, p.name) }

// path reads names between dots, or IDENTIFIER('name').
func (p *parser) path() []string {
	if p.accept("IDENTIFIER", "(") {
		return p.identifier()
	}
	path := []string{p.name()}
	for p.sees(".") && p.ahead(1).isName() {
		p.next()
		path = append(path, p.name())
	}
	return path
}

// stringValue reads adjacent strings as one, or a parameter that holds a string.
func (p *parser) stringValue() string {
	if p.seesAny(":", "?") {
		if value := p.parameter(); value.Type.Kind == types.KindString && !value.Value.Null {
			return value.Value.Text
		}
		p.fail("DATATYPE_MISMATCH", "the parameter must be a string")
	}
	if p.peek().kind != stringToken {
		p.expected("a string in quotes")
	}
	var value strings.Builder
	for p.peek().kind == stringToken {
		value.WriteString(unquote(p.next().text))
	}
	return value.String()
}

// seesBareAlias reports whether the next word is an alias without AS, and not the start of a clause.
func (p *parser) seesBareAlias() bool {
	switch p.peek().key {
	case "FROM", "WHERE", "HAVING", "UNION", "INTERSECT", "EXCEPT", "MINUS", "ON", "USING", "JOIN", "INNER", "CROSS",
		"LEFT", "RIGHT", "FULL", "NATURAL", "SEMI", "ANTI", "LATERAL", "SELECT", "WHEN", "FOR", "SET":
		return false
	case "GROUP", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE":
		return p.ahead(1).key != "BY"
	case "LIMIT", "OFFSET", "QUALIFY", "WINDOW", "PIVOT", "UNPIVOT", "TABLESAMPLE":
		after := p.ahead(1)
		return after.kind == endToken || after.key == "," || after.key == ")" || after.key == "FROM"
	}
	return p.peek().isName()
}

func (p *parser) dataType() types.Type { return p.declaredType("").Type }

// declaredType finds where a column's type ends, and has package types read it.
func (p *parser) declaredType(name string) types.Field {
	first := p.at
	if p.peek().kind != wordToken {
		p.expected("a type")
	}
	switch key := p.next().key; {
	case key == "INTERVAL":
		if _, found := p.intervalUnit(); found && p.accept("TO") {
			p.intervalUnit()
		}
	case p.sees("(") && p.closing[p.at] > 0:
		p.at = p.closing[p.at] + 1
	case (key == "ARRAY" || key == "MAP" || key == "STRUCT") && p.seesAny("<", "<>"):
		for depth := 0; p.at == first+1 || depth > 0 && p.peek().kind != endToken; {
			key := p.next().key
			depth += strings.Count(key, "<") - strings.Count(key, ">")
		}
	}
	words := make([]string, p.at-first)
	for i, t := range p.tokens[first:p.at] {
		words[i] = t.text
	}
	field, err := types.ParseField(strings.Join(words, " "))
	if err != nil {
		failAt(p.tokens[first].site(), fault.From(err, ""))
	}
	if p.sees("COLLATE") {
		p.unsupported("COLLATE")
	}
	field.Name = name
	return field
}
