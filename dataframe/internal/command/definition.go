package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// SHOW CREATE TABLE and CREATE TABLE LIKE both turn a table's definition back into a statement.

// creationOf returns the statement that would make an empty table of a definition, without its name and location.
func creationOf(entry *catalog.Entry, definition *table.Definition) (*sql.CreateTable, error) {
	s := &sql.CreateTable{
		Creation: sql.Creation{Comment: definition.Comment},
		Format:   entry.Format, Options: entry.Options, Properties: maps.Clone(definition.Properties),
		PartitionBy: definition.PartitionBy, ClusterBy: definition.ClusterBy, Keys: definition.Keys,
	}
	tableFormat, err := table.Lookup(entry.Format)
	if err != nil {
		return nil, err
	}
	if keeper, ok := tableFormat.(table.PropertyKeeper); ok {
		maps.DeleteFunc(s.Properties, keeper.IsOwnProperty)
	}
	for _, name := range slices.Sorted(maps.Keys(definition.Constraints)) {
		s.Checks = append(s.Checks, sql.Check{Name: name, Condition: definition.Constraints[name]})
	}
	for _, column := range definition.Columns {
		declared := sql.ColumnDefinition{
			Field: column.Declared, Comment: column.Comment, DefaultText: column.Default, Generated: column.Generated, Identity: column.Identity,
		}
		if column.Default != "" {
			if declared.Default, err = column.DefaultValue(); err != nil {
				return nil, err
			}
		}
		s.Columns = append(s.Columns, declared)
	}
	return s, nil
}

func showCreate(st *session.Statement, s *sql.ShowCreate) (session.Result, error) {
	if st.IsTemporaryView(s.Name) {
		return session.Result{}, fault.New("EXPECT_PERMANENT_VIEW_NOT_TEMP",
			"%q is a temporary view, whose statement is not kept", strings.Join(s.Name, "."))
	}
	entry, definition, err := findDefinition(st, s.Name)
	if err != nil {
		return session.Result{}, err
	}
	name := []string{entry.Namespace, entry.Name}
	shown := newListing("createtab_stmt")
	if entry.IsView() {
		view := sql.CreateView{Creation: sql.Creation{Name: name, Comment: entry.Comment}, Properties: entry.Properties}
		view.Text = qualifiedQuery(st, entry)
		view.Comments = map[string]string{}
		for _, column := range entry.Columns {
			view.Columns = append(view.Columns, column.Name)
			view.Comments[column.Name] = column.Comment
		}
		shown.add(view.SQL())
		return shown.result(), nil
	}
	creation, err := creationOf(entry, definition)
	if err != nil {
		return session.Result{}, err
	}
	creation.Name = name
	if entry.Name == "" {
		creation.Name = []string{entry.Format, store.WithoutQuery(entry.Location)}
	} else if !entry.Managed {
		creation.Location = entry.Location
	}
	shown.add(creation.SQL())
	return shown.result(), nil
}

// qualifiedQuery is a view's query as a new session must write it. If the view was made after USE, its short names get that schema.
func qualifiedQuery(st *session.Statement, view *catalog.Entry) string {
	if view.QueryNamespace == "" {
		return view.Query
	}
	names, _ := analyzer.ShortNames(st, view) // A view whose tables are gone is shown as it was written.
	return sql.Qualify(view.Query, view.QueryNamespace, names)
}

// expandLike returns CREATE TABLE LIKE as a statement that declares its columns. What s itself gives comes first.
func expandLike(st *session.Statement, s *sql.CreateTable) (*sql.CreateTable, error) {
	if s.Columns != nil || s.Query != nil || s.Clone != nil || s.PartitionBy != nil || s.ClusterBy != nil {
		return nil, fault.New("INVALID_SQL_SYNTAX", "CREATE TABLE LIKE takes its columns and its layout from the other table, and has no rows")
	}
	like, err := creationLike(st, s.Like)
	if err != nil {
		return nil, err
	}
	given := s.Format
	if at := table.AtPath(s.Name); at != nil {
		given = cmp.Or(given, at.Format)
	}
	if given != "" && given != like.Format { // Options and properties mean something only to their own format.
		like.Format, like.Options, like.Properties = given, nil, nil
		like.ClusterBy, like.Keys, like.Checks = nil, nil, nil
		for i := range like.Columns {
			like.Columns[i].Generated, like.Columns[i].Identity = "", nil
		}
	}
	comment := cmp.Or(s.Comment, like.Comment)
	like.Creation, like.MustExist, like.Location = s.Creation, s.MustExist, s.Location
	like.Comment = comment
	like.Options, like.Properties = overlay(like.Options, s.Options), overlay(like.Properties, s.Properties)
	return like, nil
}

// creationLike is creationOf for a table, and has only the columns of a view or of a table in a database.
func creationLike(st *session.Statement, name []string) (*sql.CreateTable, error) {
	if !st.IsTemporaryView(name) {
		entry, definition, err := findDefinition(st, name)
		if err != nil {
			return nil, err
		} else if !entry.IsView() && !table.IsPathless(entry.Format) {
			return creationOf(entry, definition)
		}
	}
	schema, err := analyzer.Schema(st, tableQuery(name))
	if err != nil {
		return nil, err
	}
	return creationOf(&catalog.Entry{Format: table.DefaultFormat}, &table.Definition{Columns: table.ColumnsOf(schema)})
}

// overlay returns a copy of base with the entries of top put over it.
func overlay(base, top map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, base)
	maps.Copy(merged, top)
	return merged
}
