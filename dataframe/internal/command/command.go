// Package command runs statements. [Run] carries out those that concern only the session, and hands
// the others to the session's back end. [Native], Shoal's own back end, turns each of those into
// calls on the catalog, on a table's format, or on package dml.
package command

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Run carries out a statement. For a query it only returns the plan.
func Run(st *session.Statement, statement sql.Statement) (session.Result, error) {
	switch s := statement.(type) {
	case *sql.Select:
		rows, err := analyzer.Plan(st, s.Query)
		return session.Result{Plan: rows}, err
	case *sql.Explain:
		return explain(st, s)
	case *sql.Set:
		return set(st, s)
	case *sql.Reset:
		return session.Result{}, st.Session.Reset(s.Key)
	case *sql.Use:
		return session.Result{}, use(st, s)
	case *sql.Cache:
		return session.Result{}, cacheTable(st, s)
	case *sql.Uncache:
		return session.Result{}, uncache(st, s)
	case *sql.DeclareVariable:
		return session.Result{}, declareVariables(st, s)
	case *sql.SetVariable:
		return session.Result{}, assignVariables(st, s)
	case *sql.DropVariable:
		return session.Result{}, dropVariable(st, s)
	case *sql.ExecuteImmediate:
		return executeImmediate(st, s)
	case *sql.CopyTo:
		return copyTo(st, s)
	case *sql.CreateFunction:
		if s.Temporary {
			return session.Result{}, createTemporaryFunction(st, *s)
		}
	case *sql.Rename:
		if st.IsTemporaryView(s.From) {
			return session.Result{}, renameTemporaryView(st, s)
		}
	case *sql.Refresh:
		if st.IsTemporaryView(s.Table) {
			return session.Result{}, refresh(st, s)
		}
	case *sql.DescribeFunction:
		return describeFunction(st, s.Name)
	case *sql.CreateView:
		if s.Temporary || s.MustExist && st.IsTemporaryView(s.Name) {
			return session.Result{}, createTemporaryView(st, s)
		}
	case *sql.Drop:
		uncacheDropped(st, s)
		if dropTemporary(st, s) {
			return session.Result{}, nil
		}
	case *sql.Describe:
		if s.Table == nil || st.IsTemporaryView(s.Table) {
			return describeQuery(st, s.Query)
		}
	case *sql.Show:
		inSession := s.Name == nil || strings.EqualFold(s.Name[0], catalog.GlobalNamespace)
		listsTables := inSession && (s.What == "TABLES" || s.What == "VIEWS")
		if listsTables || s.What == "FUNCTIONS" || s.What == "COLUMNS" {
			return show(st, s)
		}
	case *sql.Write:
		if err := checkWriteOptions(st, s); err != nil {
			return session.Result{}, err
		}
	case *sql.CreateTable:
		if err := checkCreateOptions(st, s); err != nil {
			return session.Result{}, err
		}
	}
	return st.Session.Backend.Execute(st, statement)
}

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

func (l *listing) result() session.Result {
	return session.Result{Plan: logical.NewValues(l.schema, l.rows...)}
}
