package command

import (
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
	existing, err := st.Load(id)
	switch {
	case err != nil || existing != nil && s.IfNotExists:
		return err
	case existing == nil && s.MustExist:
		return st.NotFound(s.Name)
	case existing != nil && s.Replace && !existing.IsView():
		return notAView(s.Name)
	}
	scope, err := analyzer.AnalyzePersistentView(st, id, s.Query)
	if err != nil {
		return err
	}
	view := catalog.Entry{
		Identifier: id, Comment: s.Comment, Properties: s.Properties, Query: s.Text, QueryColumns: scope.Plan.Schema().Names(),
	}
	if s.MustExist { // ALTER VIEW changes only the query.
		view.Comment, view.Properties = existing.Comment, existing.Properties
	}
	if st.DefaultNamespace != catalog.DefaultNamespace {
		view.QueryNamespace = st.DefaultNamespace
	}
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
	name := s.Name
	if len(name) > 1 && !s.MustExist {
		return notAPlainName(name)
	} else if s.Global {
		name = []string{catalog.GlobalNamespace, name[0]}
	}
	if s.IfNotExists && st.IsTemporaryView(name) {
		return nil
	}
	scope, err := analyzer.AnalyzeView(st, name, s.Query)
	if err != nil {
		return err
	}
	query := logical.NewQuery(&logical.InNamespace{Name: st.DefaultNamespace}, s.Query)
	// Other sessions use a global view, and have other temporary views.
	if isGlobal := len(name) > 1; isGlobal || shadowsTable(st, name[0]) {
		query = st.Session.Pin(s.Query)
		query.Clause.(*logical.Pinned).Variables = nil // A view reads the values of the moment.
	}
	if _, err := viewSchema(s, scope.Plan); err != nil {
		return err
	}
	if s.Columns != nil {
		query = logical.NewQuery(&logical.Rename{To: s.Columns}, query)
	}
	return st.Session.CreateView(session.ViewKey(name), query, s.Replace)
}

func notAPlainName(name []string) error {
	return fault.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "a temporary view has a plain name, unlike %q", strings.Join(name, "."))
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
