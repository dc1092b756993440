package analyzer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// Parse reads a statement that a user has submitted. Unlike [sql.Parse], it can compute
// the argument of IDENTIFIER from the session's variables and functions.
func Parse(st *session.Statement, text string, params map[string]*logical.Term) (sql.Parsed, error) {
	return sql.ParseWith(text, sql.Bindings{Params: params, Evaluate: func(term *logical.Term) (*logical.Term, error) {
		return run(st, func(a *analyzer) *logical.Term {
			const place = "the argument of IDENTIFIER"
			e := a.expr(a.newEnv(nil, place), term)
			return logical.Constant(e.Type, a.evaluate(e, "NOT_A_CONSTANT_STRING", place))
		})
	}})
}

// sessionVariable resolves a name that no column has. It is nil if no variable has that name either.
func (a *analyzer) sessionVariable(term *logical.Term) *logical.Expr {
	variables := a.SessionVariables()
	if a.pin != nil && a.pin.Variables != nil {
		variables = a.pin.Variables
	}
	if term.Query != nil {
		return nil
	}
	variable, fields := variables.Find(term.Path)
	if variable == nil {
		return nil
	}
	if a.persistent || a.inStoredText {
		a.fail("INVALID_TEMP_OBJ_REFERENCE", "a definition that outlasts the session cannot use the variable %q", variable.Name)
	}
	value := a.expr(nil, variable.Value)
	for _, field := range fields {
		value = a.field(value, field)
	}
	return value
}

// spreadLists replaces each list that was bound to a parameter among the items of IN by its elements, so that
// id IN (:ids) takes a Go slice. A list stays whole if the tested value, which is args[0], is such a list too.
// A nil slice has no elements.
func spreadLists(terms []*logical.Term, args []*logical.Expr) []*logical.Expr {
	if len(terms) != len(args) { // A star has been expanded.
		return args
	}
	spread := []*logical.Expr{args[0]}
	for i, item := range args[1:] {
		isBound := terms[i+1].Kind == logical.LiteralTerm
		if !isBound || arrayDepth(item.Type) <= arrayDepth(args[0].Type) {
			spread = append(spread, item)
			continue
		}
		for _, element := range item.Value.Items {
			spread = append(spread, logical.NewLiteral(item.Type.Element(), element))
		}
	}
	return spread
}

func arrayDepth(t types.Type) int {
	if t.Kind != types.KindArray {
		return 0
	}
	return 1 + arrayDepth(t.Element())
}
