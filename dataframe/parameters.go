package dataframe

import (
	stdsql "database/sql"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Substitute shows the text that [Session.SQL] and [Session.Exec] would parse. They replace ${name} with the
// value of SET name=value or, inside a string literal, with a named argument that is a string.
// A name that is neither is an error. Write \${ for the text itself.
func (s *Session) Substitute(text string, args ...any) (string, error) {
	params, err := parameters(args)
	if err != nil {
		return "", err
	}
	return s.substitute(text, params)
}

func (s *Session) substitute(text string, params map[string]*logical.Term) (string, error) {
	if !settings.Substitute.Get(s.state.Settings()) {
		return text, nil
	}
	return sql.Substitute(text, s.state.Variables(), params)
}

// parse reads a statement that a user has submitted. It also returns the text after substitution
// if that can run elsewhere as it stands, and otherwise "".
func (s *Session) parse(text string, args []any) (sql.Statement, string, error) {
	params, err := parameters(args)
	if err != nil {
		return nil, "", err
	}
	if text, err = s.substitute(text, params); err != nil {
		return nil, "", err
	}
	parsed, err := analyzer.Parse(s.state.Begin(s.lifetime, session.Options{}), text, params)
	if parsed.UsesBindings {
		text = ""
	}
	return parsed.Statement, text, err
}

// parameters gives each argument's value by its name, or for the nth plain argument by "n".
func parameters(args []any) (map[string]*logical.Term, error) {
	params, positional := map[string]*logical.Term{}, 0
	for _, arg := range args {
		named, ok := arg.(stdsql.NamedArg)
		if !ok {
			positional++
			named = stdsql.Named(strconv.Itoa(positional), arg)
		}
		value, err := literal(named.Value)
		if column, ok := named.Value.(Column); ok { // such as Lit("2024-01-31").Cast("date")
			value, err = termOf(column)
		}
		if err != nil {
			return nil, err
		}
		params[named.Name] = value
	}
	return params, nil
}
