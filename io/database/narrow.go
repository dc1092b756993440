package database

import (
	"database/sql"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// isComparable leaves out the types whose values change on the way here, such as those that become text or are rounded.
func isComparable(c *sql.ColumnType) bool {
	switch c.DatabaseTypeName() {
	case "BOOL", "INT2", "INT4", "INT8", "DATE", "TIMESTAMP", "TIMESTAMPTZ", "TEXT", "VARCHAR":
		return true
	case "NUMERIC":
		precision, scale, _ := c.DecimalSize()
		return precision <= types.MaxPrecision && typeOf(c, false).Equal(types.Decimal(int(precision), int(scale)))
	}
	return false
}

// CanNarrow reports whether the source is a PostgreSQL whose columns can be told apart by name.
func (s *Source) CanNarrow() bool {
	names := s.Schema.Names()
	slices.Sort(names)
	return s.query.Postgres && len(slices.Compact(names)) == len(s.Schema)
}

// Narrow returns a source of some of the columns, for the rows that pass a condition in SQL, which may be empty.
func (s *Source) Narrow(columns []int, condition string) *Source {
	narrowed := &Source{query: s.query, connections: s.connections}
	var names []string
	for _, column := range columns {
		narrowed.Schema = append(narrowed.Schema, s.Schema[column])
		narrowed.comparable = append(narrowed.comparable, s.comparable[column])
		names = append(names, postgresDialect.quote(s.Schema[column].Name))
	}
	if condition != "" {
		condition = " WHERE " + condition
	}
	for _, statement := range s.statements {
		narrowed.statements = append(narrowed.statements, selectFrom(statement, strings.Join(names, ", "), condition))
	}
	return narrowed
}

// Comparison writes a test of a column in SQL: one of = != < <= > >= with a value, IN with several, or IS NULL or
// IS NOT NULL with none. It gives "" unless PostgreSQL would keep every row that passes the test here.
func (s *Source) Comparison(column int, operator string, t types.Type, values ...vector.Value) string {
	field := s.Schema[column]
	// A collation may order strings in its own way, and may call more of them equal, but never fewer.
	isOrdering := operator != "=" && operator != "IN" && len(values) > 0
	if !s.comparable[column] || field.Type.Kind == types.KindString && isOrdering {
		return ""
	}
	test := postgresDialect.quote(field.Name) + " " + operator
	if len(values) == 0 {
		return test
	}
	literals := make([]string, len(values))
	for i, value := range values {
		if value.Null || !utf8.ValidString(value.Text) || strings.Contains(value.Text, "\x00") {
			return ""
		}
		literals[i] = string(postgresAppender(t, nil)(nil, vector.Of(t, value), 0))
		if !t.IsNumeric() { // The prefix E makes the meaning of a backslash independent of the server's settings.
			literals[i] = "E'" + literalEscaper.Replace(literals[i]) + "'"
		}
	}
	return test + " (" + strings.Join(literals, ", ") + ")"
}

var literalEscaper = strings.NewReplacer(`\`, `\\`, `'`, `''`)
