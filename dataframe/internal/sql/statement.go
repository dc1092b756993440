package sql

import (
	"strings"
	"unicode"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/io/format"
)

// Statement is a pointer to one of this package's structs. To add one, give it a file here, a
// case in [parser.statement], and a case in package command.
type Statement interface{ statement() }

// Select is a query.
type Select struct{ Query *logical.Query }

// Explain shows a statement's plan, and with Analyze runs it to show what was measured.
type Explain struct {
	Statement Statement
	Analyze   bool
}

// Set changes a setting or a variable or, without a Value, shows it. Without a Key it shows all that have been set, or All.
type Set struct {
	Key   string
	Value *string
	Text  string // Value with any quotes that were around it, which a variable keeps, as in Spark
	All   bool
}

// Reset returns a setting, or without a Key all, to what the session began with.
type Reset struct{ Key string }

func (*Select) statement()  {}
func (*Explain) statement() {}
func (*Set) statement()     {}
func (*Reset) statement()   {}

func (p *parser) statement() Statement {
	defer p.descend().ascend()
	p.isStatement = true
	if statement := p.catalogStatement(); statement != nil {
		return statement
	}
	if statement := p.deltaStatement(); statement != nil {
		return statement
	}
	if statement := p.variableStatement(); statement != nil {
		return statement
	}
	switch p.peek().key {
	case "SELECT", "VALUES", "TABLE", "FROM", "SUMMARIZE", "(":
		return &Select{p.query()}
	case "WITH":
		return p.withStatement()
	case "EXPLAIN":
		p.next()
		analyze := p.acceptAny("ANALYZE", "EXTENDED", "FORMATTED", "COST") == "ANALYZE"
		return &Explain{Analyze: analyze, Statement: p.statement()}
	case "SET":
		return p.set()
	case "RESET":
		p.next()
		return &Reset{p.rawUntil(";")}
	case "CREATE", "REPLACE":
		return p.create()
	case "COPY":
		return p.copyTo()
	case "INSERT":
		return p.insert()
	case "TRUNCATE":
		p.expect("TRUNCATE", "TABLE")
		return &Truncate{Table: p.path(), Partition: p.partitionClause()}
	case "DROP":
		return p.drop()
	case "SHOW":
		return p.show()
	case "DESCRIBE", "DESC":
		return p.describe()
	}
	if p.peek().kind == endToken {
		p.fail("PARSE_EMPTY_STATEMENT", "the statement is empty")
	}
	p.expected("a statement")
	return nil
}

func (p *parser) set() *Set {
	p.expect("SET")
	switch {
	case p.accept("TIME", "ZONE"):
		return &Set{Key: "time_zone", Value: new(p.stringValue())}
	case p.accept("-", "V"):
		return &Set{All: true}
	}
	set := &Set{Key: p.rawUntil("=")}
	if p.accept("=") {
		first := p.peek()
		set.Value = new(p.rawUntil(";"))
		set.Text = *set.Value
		if first.kind == stringToken && first == &p.tokens[p.at-1] {
			set.Text = first.text
		}
	}
	return set
}

// rawUntil reads text as it was written, up to a symbol or the statement's end, and without quotes around it.
func (p *parser) rawUntil(symbol string) string {
	first := p.at
	for !p.seesAny(symbol, ";") && p.peek().kind != endToken {
		p.next()
	}
	if p.at == first {
		return ""
	}
	if only := p.tokens[first]; p.at == first+1 && (only.kind == stringToken || only.kind == quotedToken) {
		return unquote(only.text)
	}
	// What touches the last token belongs to it, though it looks like a comment, as in /tmp/a--b.
	gap := p.text[p.tokens[p.at-1].end():p.peek().start]
	if space := strings.IndexFunc(gap, unicode.IsSpace); space >= 0 {
		gap = gap[:space]
	}
	return p.since(first) + gap
}

// properties reads (key = value, ...), in which the = and most quotes may be left out.
func (p *parser) properties() map[string]string {
	properties := map[string]string{}
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		key := p.propertyKey()
		properties[key] = p.propertyValue()
	}
	p.expect(")")
	return properties
}

func (p *parser) propertyValue() string {
	p.accept("=")
	if kind := p.peek().kind; kind == numberToken || kind == wordToken {
		return p.next().text
	}
	return p.stringValue()
}

func (p *parser) options() format.Options {
	options := format.Options{}
	for key, value := range p.properties() {
		options[strings.ToLower(key)] = value
	}
	return options
}
