package command

import (
	"context"
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Remote is another engine that also carries out writes, and the statements that concern its tables.
type Remote interface {
	catalog.Remote
	Execute(st *catalog.Statement, statement sql.Statement) (Result, error)
	Write(st *catalog.Statement, w Write) (Result, error)
}

// Dial connects to a Remote, which calls finished after each query. Importing package sparkconnect sets it.
var Dial func(ctx context.Context, address string, values settings.Values, finished func(*adaptive.Report)) (Remote, error)

// staysInSession reports whether a statement needs no more of a Remote than its queries do.
func staysInSession(st *catalog.Statement, statement sql.Statement) bool {
	isView := func(name []string) bool { return len(name) == 1 && st.TemporaryView(name[0]) != nil }
	switch s := statement.(type) {
	case *sql.Select, *sql.Explain, *sql.Set, *sql.Reset, *sql.CreateFunction, *sql.DescribeFunction:
		return true
	case *sql.CreateView:
		return s.Temporary
	case *sql.Drop:
		return s.Kind == "FUNCTION" && isUserFunction(st, strings.Join(s.Name, ".")) || s.Kind != "FUNCTION" && isView(s.Name)
	case *sql.Describe:
		return s.Table == nil || isView(s.Table)
	case *sql.Show:
		return s.What == "FUNCTIONS" || s.What == "COLUMNS" || s.Name == nil && (s.What == "TABLES" || s.What == "VIEWS")
	}
	return false
}
