package command

import (
	"cmp"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/store"
)

func describeQuery(st *session.Statement, q *logical.Query) (session.Result, error) {
	schema, err := analyzer.Schema(st, q)
	return listColumns(schema, new(table.Definition)).result(), err
}

// describe describes a persistent table or view.
func describe(st *session.Statement, s *sql.Describe) (session.Result, error) {
	schema, err := analyzer.Schema(st, s.Query)
	if err != nil {
		return session.Result{}, err
	}
	if id, _ := st.Identifier(s.Table); id.Namespace == catalog.InformationNamespace {
		return describeQuery(st, s.Query)
	}
	entry, definition, err := findDefinition(st, s.Table)
	if err != nil {
		return session.Result{}, err
	}
	shown := listColumns(schema, definition)
	if s.Extended {
		addDetails(shown, entry, definition)
	}
	return shown.result(), nil
}

// findDefinition returns the entry and the definition of a persistent table or view.
func findDefinition(st *session.Statement, name []string) (*catalog.Entry, *table.Definition, error) {
	entry, err := table.Get(st, name)
	if err != nil {
		return nil, nil, err
	}
	definition, err := readDefinition(st, entry)
	if definition == nil && err == nil { // Reading the table gives its format's own error.
		_, err = analyzer.Schema(st, tableQuery(name))
		definition = new(table.Definition)
	}
	return entry, definition, err
}

// readDefinition is nil if there is no table at the entry's location. A view has the columns that it was made with.
func readDefinition(st *session.Statement, entry *catalog.Entry) (*table.Definition, error) {
	if entry.IsView() {
		schema, err := entry.Schema()
		columns := table.ColumnsOf(schema)
		for i := range columns {
			columns[i].Comment = entry.Columns[i].Comment
		}
		return &table.Definition{Columns: columns, Comment: entry.Comment, Properties: entry.Properties}, err
	}
	target, err := table.Open(st, entry)
	if err != nil {
		return nil, err
	}
	return target.Definition()
}

// declaredTypeName is empty unless the type has a CHAR or a VARCHAR in it.
func declaredTypeName(field types.Field) string {
	if !dml.HasLength(field) {
		return ""
	}
	return strings.ReplaceAll(catalog.DeclaredTypeSQL(field), "`", "")
}

func kindOf(entry *catalog.Entry) string {
	switch {
	case entry.IsView():
		return "VIEW"
	case entry.Managed:
		return "MANAGED"
	}
	return "EXTERNAL"
}

// listColumns shows a schema, with what the table's definition adds. The schema may be that of an earlier version.
func listColumns(schema types.Schema, definition *table.Definition) *listing {
	shown := newListing("col_name", "data_type", "comment")
	addColumn := func(field types.Field) {
		typeName, comment := field.Type.String(), vector.Null
		if i := definition.Columns.Index(field.Name); i >= 0 {
			column := definition.Columns[i]
			comment = table.TextOrNull(column.Comment)
			typeName = cmp.Or(declaredTypeName(column.Declared), typeName)
		}
		shown.rows = append(shown.rows, []vector.Value{{Text: field.Name}, {Text: typeName}, comment})
	}
	for _, field := range schema {
		addColumn(field)
	}
	if len(definition.PartitionBy) > 0 {
		shown.add("# Partition Information", "", "")
		shown.add("# col_name", "data_type", "comment")
	}
	for _, name := range definition.PartitionBy {
		if i := schema.Index(name); i >= 0 {
			addColumn(schema[i])
		}
	}
	return shown
}

func addDetails(shown *listing, entry *catalog.Entry, definition *table.Definition) {
	shown.add("", "", "")
	shown.add("# Detailed Table Information", "", "")
	for _, detail := range [][2]string{
		{"Database", entry.Namespace}, {"Table", entry.Name}, {"Type", kindOf(entry)}, {"Provider", entry.Format},
		{"Comment", definition.Comment}, {"Location", store.WithoutQuery(entry.Location)}, {"View Text", entry.Query},
	} {
		if detail[1] != "" {
			shown.add(detail[0], detail[1], "")
		}
	}
}

func describeFunction(st *session.Statement, name string) (session.Result, error) {
	name = strings.ToLower(name)
	function, defined, err := findFunction(st, strings.Split(name, "."))
	if function == nil {
		return session.Result{}, cmp.Or(err, noFunction(name))
	}
	shown := newListing("function_desc")
	shown.add("Function: " + name)
	if defined != nil {
		var params types.Schema
		for _, param := range defined.Params {
			params = append(params, param.Field)
		}
		shown.add(strings.TrimSpace("Usage: " + name + "(" + params.String() + ") " + defined.Comment))
	} else if f := st.Functions.Lookup(name); f != nil {
		shown.add(strings.TrimSpace("Usage: " + name + "(" + strings.ReplaceAll(f.Params, "'", "") + ") " + f.Doc))
	}
	return shown.result(), nil
}
