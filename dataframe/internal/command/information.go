package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/store"
)

// informationViews are the views of information_schema. Their columns and values follow those of Databricks.
var informationViews = []string{"columns", "schemata", "tables", "views"}

type row = []vector.Value

const tableKey = "table_catalog string, table_schema string, table_name string, "

// informationView returns the rows of one of the informationViews, as the catalog is now.
func informationView(st *session.Statement, name string) (*logical.Node, error) {
	switch name {
	case "schemata":
		schemas, err := Schemas(st)
		if err != nil {
			return nil, err
		}
		var rows []row
		for _, schema := range schemas {
			rows = append(rows, texts(catalog.Name, schema.Name, schema.Comment))
		}
		return table.Rows("catalog_name string, schema_name string, comment string", rows...)
	case "tables":
		return describeEntries(st, tableRows, "table_type string, data_source_format string, storage_path string, comment string")
	case "views":
		return describeEntries(st, viewRows, "view_definition string")
	case "columns":
		return describeEntries(st, columnRows, "column_name string, ordinal_position int, column_default string, is_nullable string, "+
			"data_type string, full_data_type string, comment string, character_maximum_length int, "+
			"numeric_precision int, numeric_scale int, partition_index int")
	}
	return nil, fault.New("TABLE_OR_VIEW_NOT_FOUND", "%s has no view %q, but only %s",
		catalog.InformationNamespace, name, strings.Join(informationViews, ", "))
}

// describeEntries describes every table and view of the catalog in parallel, and starts each row with the entry's name.
func describeEntries(
	st *session.Statement, describe func(*session.Statement, *catalog.Entry) ([]row, error), columns string,
) (*logical.Node, error) {
	namespaces, err := st.Namespaces()
	if err != nil {
		return nil, err
	}
	var entries []*catalog.Entry
	for _, namespace := range namespaces {
		loaded, err := loadEntries(st, namespace)
		if err != nil {
			return nil, err
		}
		entries = append(entries, loaded...)
	}
	described := make([][]row, len(entries))
	err = store.Each(entries, func(i int, entry *catalog.Entry) error {
		rows, err := describe(st.Nested(), entry)
		for _, cells := range rows {
			described[i] = append(described[i], append(texts(catalog.Name, entry.Namespace, entry.Name), cells...))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return table.Rows(tableKey+columns, slices.Concat(described...)...)
}

func tableRows(st *session.Statement, entry *catalog.Entry) ([]row, error) {
	info := listingOf(entry)
	addComment(st, &info)
	return []row{texts(kindOf(entry), strings.ToUpper(entry.Format), entry.Location, info.Comment)}, nil
}

func viewRows(_ *session.Statement, entry *catalog.Entry) ([]row, error) {
	if !entry.IsView() {
		return nil, nil
	}
	return []row{texts(entry.Query)}, nil
}

func columnRows(st *session.Statement, entry *catalog.Entry) (rows []row, err error) {
	definition, err := readDefinition(st, entry)
	if fault.HasClass(err, "FAILED_JDBC") {
		return nil, nil // A database that is down, or that wants a password, must not hide the other tables.
	} else if definition == nil {
		return nil, err
	}
	for i, column := range definition.Columns {
		field, t := column.Declared, column.Type
		isNullable := "YES"
		if field.NotNull {
			isNullable = "NO"
		}
		fullType := sql.FormatType(field)
		baseType := fullType[:strings.IndexAny(fullType+" ", "(< ")]
		isDecimal := t.Kind == types.KindDecimal
		partition := slices.Index(definition.PartitionBy, column.Name)
		rows = append(rows, slices.Concat(
			row{{Text: column.Name}, {Int: int64(i + 1)}},
			texts(column.Default, isNullable, baseType, cmp.Or(declaredTypeName(field), t.String()), column.Comment),
			row{
				{Int: int64(field.Length), Null: field.Length == 0},
				{Int: int64(t.Precision), Null: !isDecimal},
				{Int: int64(t.Scale), Null: !isDecimal},
				{Int: int64(partition), Null: partition < 0},
			}))
	}
	return rows, nil
}

// texts makes NULL of each empty string.
func texts(cells ...string) row {
	values := make(row, len(cells))
	for i, cell := range cells {
		values[i] = table.TextOrNull(cell)
	}
	return values
}
