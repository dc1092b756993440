// Package command runs statements. Those that change a table are a query and a commit.
package command

import (
	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Result is what a statement leaves to show.
type Result struct {
	Plan   *logical.Node    // yields its rows, and has not been run; nil if it has none
	Report *adaptive.Report // of the files that it wrote, or nil
}

// Run carries out a statement.
func Run(st *catalog.Statement, statement sql.Statement) (Result, error) {
	if remote, ok := st.Session.Remote.(Remote); ok && !staysInSession(st, statement) {
		return remote.Execute(st, statement)
	}
	switch s := statement.(type) {
	case *sql.Select:
		plan, err := analyze(st, s.Query)
		return Result{Plan: plan}, err
	case *sql.Explain:
		return explain(st, s)
	case *sql.Set:
		return set(st, s)
	case *sql.Reset:
		return Result{}, st.Session.Reset(s.Key)
	case *sql.Use:
		return Result{}, catalog.CheckDatabase(s.Name)
	case *sql.CreateView:
		return Result{}, createView(st, s)
	case *sql.CreateFunction:
		return Result{}, createFunction(st, s)
	case *sql.CreateTable:
		return wrote(createTable(st, s))
	case *sql.Insert:
		return wrote(insert(st, s, nil))
	case *sql.Truncate:
		return wrote(truncate(st, s))
	case *sql.Drop:
		return Result{}, drop(st, s)
	case *sql.Show:
		return show(st, s)
	case *sql.Describe:
		return describe(st, s)
	case *sql.DescribeFunction:
		return describeFunction(st, s.Name)
	}
	return runDelta(st, statement)
}

func analyze(st *catalog.Statement, q *logical.Query) (*logical.Node, error) {
	scope, err := analyzer.Analyze(st, q)
	if err != nil {
		return nil, err
	}
	return scope.Plan, nil
}

func wrote(report *adaptive.Report, err error) (Result, error) { return Result{Report: report}, err }

// listing is a result that is built row by row.
type listing struct {
	schema types.Schema
	rows   [][]vector.Value
}

// newListing has a string column for each name.
func newListing(names ...string) *listing {
	l := new(listing)
	for _, name := range names {
		l.schema = append(l.schema, types.Field{Name: name, Type: types.String})
	}
	return l
}

func (l *listing) add(cells ...string) {
	row := make([]vector.Value, len(cells))
	for i, cell := range cells {
		row[i].Text = cell
	}
	l.rows = append(l.rows, row)
}

func (l *listing) result() Result { return Result{Plan: logical.NewValues(l.schema, l.rows...)} }
