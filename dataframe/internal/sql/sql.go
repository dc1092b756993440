// Package sql parses Spark SQL into statements and logical queries.
//
// Inside the package a failure unwinds the descent with a panic, as in go/parser; each
// exported function turns that into its error.
package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// MaxNesting is how deep parentheses, subqueries and prefix operators may lie in each other.
const MaxNesting = 1000

// Parse reads one statement. Params are the literals that stand for :name, and for the nth ? under "n".
func Parse(text string, params map[string]*logical.Term) (Statement, error) {
	parsed, err := ParseWith(text, Bindings{Params: params})
	return parsed.Statement, err
}

// ParseExpr reads an item of a select list: an expression, which may have an alias, or a star.
func ParseExpr(text string) (*logical.Term, error) { return parse(text, nil, (*parser).selectItem) }

// ParseName reads the name of a table, such as orders, default.orders or parquet.`path`.
func ParseName(text string) ([]string, error) { return parse(text, nil, (*parser).path) }

// ParseTable is ParseName for a table that is read, which may name a version, as in orders@v12.
func ParseTable(text string) (*logical.Table, error) {
	return parse(text, nil, func(p *parser) *logical.Table {
		table := &logical.Table{Path: p.path()}
		if p.accept("@") {
			p.versionSuffix(table)
		}
		return table
	})
}

// ParseColumn reads a column's name as the builder takes it: parts between dots, which need
// backticks only to hold a dot, and perhaps a last star.
func ParseColumn(name string) *logical.Term {
	var path []string
	for rest, more := name, true; more; {
		part := rest
		if kind, size := scanQuoted(rest+" ", quotedToken, 0, false); strings.HasPrefix(rest, "`") && kind == quotedToken {
			part = unquote(rest[:size])
			rest, more = strings.CutPrefix(rest[size:], ".")
			if !more && rest != "" {
				return logical.Named(name)
			}
		} else {
			part, rest, more = strings.Cut(part, ".")
			if part == "*" && !more {
				return &logical.Term{Kind: logical.StarTerm, Path: path}
			}
		}
		path = append(path, part)
	}
	return logical.Named(path...)
}

// Split cuts a script at the semicolons that are outside quotes and comments, and leaves out empty statements.
func Split(script string) []string {
	var statements []string
	start := -1
	for _, t := range lex(script) {
		switch {
		case t.key != ";" && t.kind != endToken:
			if start < 0 {
				start = t.start
			}
		case start >= 0:
			statements = append(statements, strings.TrimSpace(script[start:t.start]))
			start = -1
		}
	}
	return statements
}

// Quote writes a name so that it reads back as one part of a name.
func Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
