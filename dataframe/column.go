package dataframe

import (
	"cmp"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/structs"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Column is an expression over a frame's rows. It is immutable, and carries its first error as a frame does.
type Column struct {
	term *logical.Term
	err  error
}

// Col refers to a column: "amount", "o.amount", "address.city", "`a.b`", "*" or "o.*".
func Col(name string) Column { return newColumn(*sql.ParseColumn(name)) }

// Lit is a constant of the type that fits a Go value; nil is NULL. A Column stays as it is.
func Lit(value any) Column {
	if column, ok := value.(Column); ok {
		return column
	}
	term, err := literal(value)
	if err != nil {
		return Column{err: located(err, caller())}
	}
	return newColumn(*term)
}

func literal(value any) (*logical.Term, error) {
	if value == nil {
		return logical.Constant(types.Null, vector.Null), nil
	}
	t, constant, err := structs.Literal(value)
	return logical.Constant(t, constant), err
}

// Expr reads a SQL expression, such as "price * (1 - discount) AS net".
func Expr(text string) Column {
	term, err := sql.ParseExpr(text)
	if err != nil {
		return Column{err: located(err, caller())}
	}
	return Column{term: withCallSite(term, caller())}
}

// withCallSite makes errors in a parsed expression name the line of Go that holds its text.
func withCallSite(term *logical.Term, site logical.Site) *logical.Term {
	term.Site = site
	for _, arg := range term.Args {
		withCallSite(arg, site)
	}
	return term
}

// Call applies a built-in, registered or SQL function by name. A string argument names a column, a
// func of one to three Columns that returns a Column is a lambda, a []string or a []Column is
// several arguments, and any other value is a literal.
func Call(name string, args ...any) Column {
	return newColumn(logical.Term{Kind: logical.CallTerm, Name: name}, columns(args)...)
}

// newColumn completes a term with its arguments and the user's line.
func newColumn(term logical.Term, args ...Column) Column {
	more, err := terms(args)
	term.Args, term.Site = append(term.Args, more...), caller()
	return Column{&term, err}
}

// terms unwraps columns, up to the first error.
func terms(columns []Column) ([]*logical.Term, error) {
	all := make([]*logical.Term, len(columns))
	for i, column := range columns {
		if column.err != nil {
			return nil, column.err
		}
		all[i] = column.term
		if column.term == nil {
			return nil, misuse("a Column was not set; make one with Col, Lit or Expr")
		}
	}
	return all, nil
}

// column reads an argument where a column is expected.
func column(arg any) Column {
	switch arg := arg.(type) {
	case string:
		return Col(arg)
	case func(Column) Column:
		return lambda(1, func(x []Column) Column { return arg(x[0]) })
	case func(Column, Column) Column:
		return lambda(2, func(x []Column) Column { return arg(x[0], x[1]) })
	case func(Column, Column, Column) Column:
		return lambda(3, func(x []Column) Column { return arg(x[0], x[1], x[2]) })
	}
	return Lit(arg)
}

// columns reads a list of columns.
func columns(args []any) (all []Column) {
	for _, arg := range args {
		switch list := arg.(type) {
		case []Column:
			all = append(all, list...)
		case []string:
			for _, name := range list {
				all = append(all, Col(name))
			}
		default:
			all = append(all, column(arg))
		}
	}
	return all
}

// value reads an argument where a value is expected.
func value(arg any) Column {
	c := Lit(arg)
	if _, bare := arg.(string); bare && c.err == nil {
		c.term.Bare = true
	}
	return c
}

// values reads a list of values, which may be given as one slice.
func values(args []any) []Column {
	if len(args) == 1 {
		if list := reflect.ValueOf(args[0]); list.Kind() == reflect.Slice && list.Type().Elem().Kind() != reflect.Uint8 {
			args = make([]any, list.Len())
			for i := range args {
				args[i] = list.Index(i).Interface()
			}
		}
	}
	all, site := make([]Column, len(args)), caller() // once, since the list may be long
	for i, arg := range args {
		var isColumn bool
		all[i], isColumn = arg.(Column)
		if !isColumn {
			term, err := literal(arg)
			all[i] = Column{term, located(err, site)}
		}
	}
	return all
}

var lastParameter atomic.Int64

// lambda names its parameters uniquely, so that those of an enclosing one stay within reach.
func lambda(count int, body func([]Column) Column) Column {
	names, params := make([]string, count), make([]Column, count)
	for i := range names {
		names[i] = fmt.Sprintf("%c_%d", 'x'+i, lastParameter.Add(1))
		params[i] = Col(names[i])
	}
	return newColumn(logical.Term{Kind: logical.LambdaTerm, Path: names}, body(params))
}

// changed returns a column with a changed copy of c's term. It carries c's error, or else the error of change.
func (c Column) changed(change func(*logical.Term) error) Column {
	if _, err := terms([]Column{c}); err != nil {
		return Column{err: err}
	}
	term := *c.term
	err := change(&term)
	return Column{&term, cmp.Or(c.err, err)}
}
