package connect

import (
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// The results of spark.catalog have the columns of Spark's own classes, in their order.

func catalogRows(names []string) *logical.Query {
	return rowsOf("name string, description string", names, func(name string) []vector.Value {
		return []vector.Value{{Text: name}, vector.Null}
	})
}

func schemaRows(schemas []command.SchemaInfo) *logical.Query {
	return rowsOf("name string, catalog string, description string, locationUri string", schemas, func(s command.SchemaInfo) []vector.Value {
		return []vector.Value{{Text: s.Name}, {Text: catalog.Name}, {Text: s.Comment}, {Text: addressOf(s.Location)}}
	})
}

func tableRows(tables []command.TableInfo) *logical.Query {
	const columns = "name string, catalog string, namespace array<string>, description string, tableType string, isTemporary boolean NOT NULL"
	return rowsOf(columns, tables, func(t command.TableInfo) []vector.Value {
		owner, namespace, kind := vector.Value{Text: catalog.Name}, vector.Value{}, "EXTERNAL"
		if t.Schema != "" {
			namespace.Items = []vector.Value{{Text: t.Schema}}
		}
		switch {
		case t.Temporary:
			owner, kind = vector.Null, "TEMPORARY"
		case t.View:
			kind = "VIEW"
		case t.Managed:
			kind = "MANAGED"
		}
		return []vector.Value{{Text: t.Name}, owner, namespace, textOrNull(t.Comment), {Text: kind}, vector.Bool(t.Temporary)}
	})
}

func columnRows(all []command.ColumnInfo) *logical.Query {
	const columns = "name string, description string, dataType string, " +
		"nullable boolean NOT NULL, isPartition boolean NOT NULL, isBucket boolean NOT NULL, isCluster boolean NOT NULL"
	return rowsOf(columns, all, func(c command.ColumnInfo) []vector.Value {
		return []vector.Value{
			{Text: c.Name}, textOrNull(c.Comment), {Text: c.Type.String()},
			vector.Bool(c.Nullable), vector.Bool(c.Partition), vector.Bool(false), vector.Bool(c.Cluster),
		}
	})
}

func functionRows(functions []command.FunctionInfo) *logical.Query {
	const columns = "name string, catalog string, namespace array<string>, description string, className string, isTemporary boolean NOT NULL"
	return rowsOf(columns, functions, func(f command.FunctionInfo) []vector.Value {
		owner, namespace := vector.Null, vector.Null
		if f.Schema != "" {
			owner, namespace = vector.Value{Text: catalog.Name}, vector.Value{Items: []vector.Value{{Text: f.Schema}}}
		}
		// Spark counts its built-in functions as temporary.
		return []vector.Value{{Text: f.Name}, owner, namespace, textOrNull(f.Comment), vector.Null, vector.Bool(f.Schema == "")}
	})
}

// rowsOf is a query with the given columns, and a row for each item.
func rowsOf[T any](columns string, items []T, row func(T) []vector.Value) *logical.Query {
	schema := must(types.ParseSchema(columns))
	rows := make([][]vector.Value, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return logical.NewQuery(&logical.Source{Op: logical.NewValues(schema, rows...).Op, Schema: schema})
}

func textOrNull(text string) vector.Value { return vector.Value{Text: text, Null: text == ""} }

func oneBool(value bool) *logical.Query {
	return logical.NewQuery(&logical.Inline{Rows: [][]*logical.Term{{logical.Bool(value).As("value")}}})
}
