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
		column := catalog.ColumnOf(field)
		column.Comment = s.Comments[field.Name]
		view.Columns = append(view.Columns, column)
	}
	return st.Save(view, s.Replace)
}

// alterView changes a view's comment, its properties or the comment of a column.
func alterView(st *session.Statement, view catalog.Entry, s *sql.AlterTable) error {
	if s.Kind == sql.SetProperties || s.Kind == sql.UnsetProperties {
		view.AlterProperties(s)
		return st.Save(view, true)
	}
	if s.Kind != sql.ChangeColumn || len(s.Columns) != 1 || s.Columns[0].Comment == nil || s.Columns[0].Declared != nil {
		return fault.New("EXPECT_TABLE_NOT_VIEW", "%q is a view, and ALTER TABLE needs a table", view.Identifier)
	}
	name := strings.Join(s.Columns[0].Path, ".")
	at := view.ColumnIndex(name)
	if at < 0 {
		return fault.New("UNRESOLVED_COLUMN", "the view has no column %q", name)
	}
	view.Columns = slices.Clone(view.Columns)
	view.Columns[at].Comment = *s.Columns[0].Comment
	return st.Save(view, true)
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
