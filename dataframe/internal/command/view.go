package command

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

func createView(st *session.Statement, s *sql.CreateView) error {
	id, err := st.Identify(s.Name)
	if err != nil {
		return err
	}
	name := id.Name
	switch existing, err := st.Load(id); {
	case err != nil || existing != nil && s.IfNotExists:
		return err
	case existing != nil && s.Replace && !existing.IsView():
		return fault.New("EXPECT_VIEW_NOT_TABLE", "%q is a table, which a view cannot replace", name)
	}
	scope, err := analyzer.AnalyzePersistentView(st, name, s.Query)
	if err != nil {
		return err
	}
	view := catalog.Entry{Identifier: id, Comment: s.Comment, Query: s.Text, QueryColumns: scope.Plan.Schema().Names()}
	schema, err := viewSchema(s, scope.Plan)
	if err != nil {
		return err
	}
	for _, field := range schema {
		view.Columns = append(view.Columns, catalog.ColumnOf(field))
	}
	return st.Save(view, s.Replace)
}

func createTemporaryView(st *session.Statement, s *sql.CreateView) error {
	name, query := s.Name[0], s.Query
	if len(s.Name) > 1 {
		return fault.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS",
			"a temporary view has a plain name, unlike %q", strings.Join(s.Name, "."))
	}
	if s.IfNotExists && st.TemporaryView(name) != nil {
		return nil
	}
	scope, err := analyzer.AnalyzeView(st, name, query)
	if err != nil {
		return err
	}
	if shadowsTable(st, name) {
		query = st.Session.Pin(query)
	}
	if _, err := viewSchema(s, scope.Plan); err != nil {
		return err
	}
	if s.Columns != nil {
		query = logical.NewQuery(&logical.Rename{To: s.Columns}, query)
	}
	return st.Session.CreateView(name, query, s.Replace)
}

// shadowsTable reports whether a new temporary view takes the name of a persistent table, which its query may read.
func shadowsTable(st *session.Statement, name string) bool {
	if st.TemporaryView(name) != nil {
		return false
	}
	entry, _ := st.Find([]string{name}) // A back end without a catalog here tells only through NamedTables.
	return entry != nil || st.NamedTables[strings.ToLower(name)]
}

func viewSchema(s *sql.CreateView, plan *logical.Node) (types.Schema, error) {
	schema := plan.Schema()
	if s.Columns != nil && len(s.Columns) != len(schema) {
		return nil, fault.New("CREATE_VIEW_COLUMN_ARITY_MISMATCH",
			"the view names %d columns, but its query has %d", len(s.Columns), len(schema))
	}
	for i, name := range s.Columns {
		schema[i].Name = name
	}
	return schema, table.CheckDistinct(schema.Names())
}

func isUserFunction(st *session.Statement, name string) bool {
	return slices.Contains(st.UserFunctions(), strings.ToLower(name))
}

func createFunction(st *session.Statement, s *sql.CreateFunction) error {
	name := strings.Join(s.Name, ".")
	switch exists := isUserFunction(st, name); {
	case !s.Temporary || len(s.Name) > 1:
		return fault.Unsupported("a function that is not TEMPORARY, or has a qualified name,")
	case exists && s.IfNotExists:
		return nil
	case exists && !s.Replace:
		return fault.New("ROUTINE_ALREADY_EXISTS", "there is already a function %q; use CREATE OR REPLACE to change it", name)
	}
	if err := analyzer.CheckFunction(st, s); err != nil {
		return err
	}
	st.Session.CreateFunction(name, s)
	return nil
}
