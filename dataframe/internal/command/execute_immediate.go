package command

import (
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// executeImmediate runs the statement in a string as a part of st, so under the same checks and commit options.
func executeImmediate(st *session.Statement, s *sql.ExecuteImmediate) (session.Result, error) {
	targets, err := findTargets(st, s.Into)
	if err != nil {
		return session.Result{}, err
	}
	statement, err := parseImmediate(st, s)
	if err != nil {
		return session.Result{}, err
	}
	if _, isNested := statement.(*sql.ExecuteImmediate); isNested {
		return session.Result{}, fault.New("NESTED_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE cannot run another EXECUTE IMMEDIATE")
	}
	if _, isQuery := statement.(*sql.Select); !isQuery && targets != nil {
		return session.Result{}, fault.New("INVALID_STATEMENT_FOR_EXECUTE_INTO", "EXECUTE IMMEDIATE with INTO needs a query")
	}
	result, err := Run(st, statement)
	if err != nil || targets == nil {
		return result, err
	}
	return session.Result{}, assignRow(st, targets, result.Plan)
}

// parseImmediate computes the statement's text and arguments, and parses the text with those as its parameters.
func parseImmediate(st *session.Statement, s *sql.ExecuteImmediate) (sql.Statement, error) {
	values, err := computeTerms(st, append([]*logical.Term{s.Text}, s.Arguments...)...)
	if err != nil {
		return nil, err
	}
	text, arguments := values[0], values[1:]
	if text.Type.Kind != types.KindString {
		return nil, fault.New("INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE needs a string, not %s", text.Type)
	} else if text.Value.Null {
		return nil, fault.New("NULL_QUERY_STRING_EXECUTE_IMMEDIATE", "the text of EXECUTE IMMEDIATE is NULL")
	}
	params, allNamed := map[string]*logical.Term{}, true
	for i, argument := range s.Arguments {
		params[strconv.Itoa(i+1)] = arguments[i]
		name := argumentName(argument)
		if name == "" {
			allNamed = false
			continue
		}
		if params[name] != nil && argument.Kind == logical.AliasTerm {
			return nil, fault.New("EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES", "two values after USING are called %q", name)
		}
		params[name] = arguments[i]
	}
	parsed, err := analyzer.Parse(st, text.Value.Text, params)
	switch {
	case err != nil:
		return nil, err
	case parsed.UsesNamed && parsed.UsesPositional:
		return nil, fault.New("INVALID_QUERY_MIXED_QUERY_PARAMETERS", "the statement has both :name and ?; use one kind of parameter")
	case parsed.UsesNamed && !allNamed:
		return nil, fault.New("ALL_PARAMETERS_MUST_BE_NAMED", "the statement has named parameters, so each value after USING needs AS name")
	}
	st.Text = ""
	if !parsed.UsesBindings {
		st.Text = text.Value.Text
	}
	return parsed.Statement, nil
}

// argumentName is an argument's alias, or the name of the variable that it consists of, or "".
func argumentName(argument *logical.Term) string {
	if argument.Kind == logical.AliasTerm || argument.Kind == logical.NameTerm {
		return argument.Path[len(argument.Path)-1]
	}
	return ""
}
