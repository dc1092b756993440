package sql

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// DeclareVariable makes session variables. It has a Type, a Default, or both.
type DeclareVariable struct {
	Names   [][]string
	Replace bool
	Type    *types.Type
	Default *logical.Term
}

// SetVariable is SET VAR. It has either one of Values for each name, or a Query whose one row has them all.
type SetVariable struct {
	Names  [][]string
	Values []*logical.Term // nil stands for DEFAULT
	Query  *logical.Query
}

// DropVariable removes a session variable.
type DropVariable struct {
	Name     []string
	IfExists bool
}

// ExecuteImmediate runs the statement in a string.
type ExecuteImmediate struct {
	Text      *logical.Term
	Into      [][]string      // the variables that take the result's one row
	Arguments []*logical.Term // the values of its parameters, which may have aliases
}

func (*DeclareVariable) statement()  {}
func (*SetVariable) statement()      {}
func (*DropVariable) statement()     {}
func (*ExecuteImmediate) statement() {}

// variableStatement reads a statement about session variables, if one comes next.
func (p *parser) variableStatement() Statement {
	switch {
	case p.accept("DECLARE"):
		return p.declareVariable()
	case p.accept("EXECUTE", "IMMEDIATE"):
		return p.executeImmediate()
	case p.sees("SET") && isVariableKeyword(p.ahead(1)) && (p.ahead(2).isName() || p.ahead(2).key == "("):
		p.at += 2
		return p.setVariable()
	case p.sees("DROP", "TEMPORARY") && isVariableKeyword(p.ahead(2)), p.sees("DROP", "TEMP") && isVariableKeyword(p.ahead(2)):
		p.at += 3
		return &DropVariable{IfExists: p.accept("IF", "EXISTS"), Name: p.path()}
	}
	return nil
}

func isVariableKeyword(t *token) bool { return t.key == "VAR" || t.key == "VARIABLE" }

func (p *parser) declareVariable() *DeclareVariable {
	declare := &DeclareVariable{Replace: p.accept("OR", "REPLACE")}
	if isVariableKeyword(p.peek()) && p.ahead(1).isName() && p.ahead(1).key != "DEFAULT" {
		p.next()
	}
	declare.Names = list(p, p.path)
	if p.peek().kind == wordToken && !p.sees("DEFAULT") {
		declare.Type = new(p.dataType())
	}
	if p.acceptAny("DEFAULT", "=") != "" {
		declare.Default = p.expr()
	} else if declare.Type == nil {
		p.fail("INVALID_SQL_SYNTAX", "a variable needs a type, a default, or both")
	}
	return declare
}

func (p *parser) setVariable() *SetVariable {
	set := new(SetVariable)
	if p.sees("(") {
		set.Names = enclosed(p, p.path)
		p.expect("=")
		set.Query = p.subquery()
		return set
	}
	set.Values = list(p, func() *logical.Term {
		set.Names = append(set.Names, p.path())
		p.expect("=")
		if p.accept("DEFAULT") {
			return nil
		}
		return p.expr()
	})
	return set
}

func (p *parser) executeImmediate() *ExecuteImmediate {
	execute := &ExecuteImmediate{Text: p.expr()}
	if p.accept("INTO") {
		execute.Into = list(p, p.path)
	}
	if !p.accept("USING") {
		return execute
	}
	// Parentheses enclose the list only if they end the statement. Otherwise they belong to its first value.
	after := &p.tokens[min(p.closing[p.at]+1, len(p.tokens)-1)]
	if p.sees("(") && !p.seesSubquery() && (after.kind == endToken || after.key == ";") {
		execute.Arguments = enclosed(p, p.selectItem)
	} else {
		execute.Arguments = list(p, p.selectItem)
	}
	return execute
}
