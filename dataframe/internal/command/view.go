package command

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

func createView(st *catalog.Statement, s *sql.CreateView) error {
	if s.Temporary {
		return createTemporaryView(st, s)
	}
	name, err := catalog.TableName(s.Name)
	if err != nil {
		return err
	}
	switch existing, err := st.Find(s.Name); {
	case err != nil || existing != nil && s.IfNotExists:
		return err
	case existing != nil && s.Replace && !existing.IsView():
		return fault.New("EXPECT_VIEW_NOT_TABLE", "%q is a table, which a view cannot replace", name)
	}
	scope, err := analyzer.AnalyzeLasting(st, name, s.Query)
	if err != nil {
		return err
	}
	view := catalog.Table{Name: name, Comment: s.Comment, Query: s.Text, QueryColumns: scope.Plan.Schema().Names()}
	schema, err := viewSchema(s, scope.Plan)
	if err != nil {
		return err
	}
	for _, field := range schema {
		view.Columns = append(view.Columns, catalog.ColumnOf(field))
	}
	return st.Save(view, s.Replace)
}

func createTemporaryView(st *catalog.Statement, s *sql.CreateView) error {
	name, query := s.Name[0], s.Query
	if len(s.Name) > 1 {
		return fault.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "a temporary view has a plain name, unlike %q", strings.Join(s.Name, "."))
	}
	if s.IfNotExists && st.TemporaryView(name) != nil {
		return nil
	}
	if st.TemporaryView(name) == nil {
		query = shadowing(st, name, query)
	}
	scope, err := analyzer.AnalyzeView(st, name, query)
	if st.TemporaryView(name) == nil && st.RemoteTables[strings.ToLower(name)] { // it shadows one of the server's tables
		query = st.Session.Pin(query)
	}
	if err != nil {
		return err
	}
	if _, err := viewSchema(s, scope.Plan); err != nil {
		return err
	}
	if s.Columns != nil {
		query = logical.NewQuery(&logical.Rename{To: s.Columns}, query)
	}
	return st.Session.CreateView(name, query, s.Replace)
}

// shadowing lets a temporary view read the lasting table whose name it takes.
func shadowing(st *catalog.Statement, name string, query *logical.Query) *logical.Query {
	if table, _ := st.Find([]string{name}); table != nil {
		return st.Session.Pin(query)
	}
	return query
}

func viewSchema(s *sql.CreateView, plan *logical.Node) (types.Schema, error) {
	schema := plan.Schema()
	if s.Columns != nil && len(s.Columns) != len(schema) {
		return nil, fault.New("CREATE_VIEW_COLUMN_ARITY_MISMATCH", "the view names %d columns, but its query has %d", len(s.Columns), len(schema))
	}
	for i, name := range s.Columns {
		schema[i].Name = name
	}
	return schema, checkDistinct(schema.Names())
}

func checkDistinct(names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			return fault.New("COLUMN_ALREADY_EXISTS", "there are two columns called %q; rename one", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}

func isUserFunction(st *catalog.Statement, name string) bool {
	return slices.Contains(st.UserFunctions(), strings.ToLower(name))
}

func createFunction(st *catalog.Statement, s *sql.CreateFunction) error {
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
