package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// openExisting opens a table that must exist, and reads its definition.
func openExisting(st *session.Statement, name []string, operation string) (table.Table, *table.Definition, error) {
	target, entry, err := table.OpenNamed(st, name, operation)
	if err != nil {
		return nil, nil, err
	}
	definition, err := target.Definition()
	if definition == nil && err == nil {
		err = fault.New("PATH_NOT_FOUND", "there is no %s table at %s; make one with CREATE TABLE", entry.Format, entry.Location)
	}
	return target, definition, err
}

func truncate(st *session.Statement, s *sql.Truncate) (session.Result, error) {
	target, definition, err := openExisting(st, s.Table, "TRUNCATE")
	if err != nil {
		return session.Result{}, err
	}
	constants, err := partitionConstants(st, definition, s.Partition)
	if err != nil {
		return session.Result{}, err
	} else if len(constants) != len(s.Partition) {
		return session.Result{}, fault.New("INVALID_SQL_SYNTAX", "TRUNCATE needs one value for each column that PARTITION names")
	}
	rows := table.NoRows(slices.DeleteFunc(slices.Clone(definition.Columns), (*table.Column).IsComputed).Schema())
	return target.Write(table.Write{Mode: sql.Overwrite, PartitionBy: definition.PartitionBy, Partition: partitionValues(st, constants), Rows: rows})
}

func insert(st *session.Statement, s *sql.Insert, options format.Options) (session.Result, error) {
	target, definition, err := openExisting(st, s.Table, "INSERT")
	if err != nil {
		return session.Result{}, err
	}
	constants, err := partitionConstants(st, definition, s.Partition)
	if err != nil {
		return session.Result{}, err
	}
	w := table.Write{
		Rows:         func() (*logical.Node, error) { return insertedRows(st, s, definition.Columns, constants) },
		Mode:         sql.Append,
		PartitionBy:  definition.PartitionBy,
		Options:      options,
		ReplaceWhere: s.ReplaceWhere,
	}
	if s.Overwrite {
		w.Mode, w.Partition = sql.Overwrite, partitionValues(st, constants)
		w.Dynamic = overwritesDynamically(st, options) && len(constants) < len(definition.PartitionBy)
	}
	if _, mayEvolve := target.(table.Transactional); mayEvolve && s.ByName && len(constants) == 0 && dml.MergesSchema(st, options) {
		// The table must see the query's own columns, so that it can add the new ones.
		w.Rows = func() (*logical.Node, error) { return analyzer.Plan(st, s.Query) }
	}
	return target.Write(w)
}

func partitionValues(st *session.Statement, constants map[string]*logical.Expr) map[string]string {
	values := map[string]string{}
	for name, constant := range constants {
		values[name] = formatPartitionValue(st, constant.Type, *constant.Value)
	}
	return values
}

// formatPartitionValue formats a value as CAST does. NULL is the empty string.
func formatPartitionValue(st *session.Statement, t types.Type, value vector.Value) string {
	if value.Null {
		return ""
	}
	return text.Value(t, value, st.Functions.Zone)
}

// partitionConstants returns the literals of a PARTITION clause, by the names of the table's columns.
func partitionConstants(st *session.Statement, d *table.Definition, clause []sql.PartitionValue) (map[string]*logical.Expr, error) {
	constants := map[string]*logical.Expr{}
	for _, given := range clause {
		if !slices.ContainsFunc(d.PartitionBy, func(name string) bool { return strings.EqualFold(name, given.Column) }) {
			return nil, fault.New("NON_PARTITION_COLUMN", "the table is not partitioned by %q", given.Column)
		}
		if given.Value == nil {
			continue
		}
		column := d.Columns[d.Columns.Index(given.Column)]
		value, err := evaluate(st, given.Value.CastTo(column.Type), "in PARTITION")
		if err != nil {
			return nil, err
		}
		constants[column.Name] = logical.NewLiteral(column.Type, value)
	}
	return constants, nil
}

// insertedRows gives the query's rows the table's columns. Those that the statement leaves out take their defaults,
// unless the table computes them.
func insertedRows(
	st *session.Statement, s *sql.Insert, columns table.Columns, constants map[string]*logical.Expr,
) (*logical.Node, error) {
	names, schema := s.Columns, columns.Schema()
	if names == nil {
		names = slices.DeleteFunc(schema.Names(), func(name string) bool { return constants[name] != nil })
	}
	defaults, err := parseDefaults(columns)
	if err != nil {
		return nil, err
	}
	rows, err := analyzer.Plan(st, withDefaults(s.Query, names, schema, defaults))
	if err != nil {
		return nil, err
	}
	if s.ByName {
		names = rows.Schema().Names()
	}
	if len(names) != len(rows.Columns) {
		return nil, fault.New("INSERT_COLUMN_ARITY_MISMATCH",
			"the query has %d columns, but must fill %d: %s", len(rows.Columns), len(names), strings.Join(names, ", "))
	}
	if err := table.CheckDistinct(names); err != nil {
		return nil, err
	}
	unknownColumn := "UNRESOLVED_COLUMN"
	if s.ByName {
		unknownColumn = "INCOMPATIBLE_DATA_FOR_TABLE"
	}
	exprs := make([]*logical.Expr, len(schema))
	for i, name := range names {
		at := schema.Index(name)
		if at < 0 {
			return nil, fault.New(unknownColumn, "the table has no column %q%s", name, fault.DidYouMean(name, schema.Names()))
		} else if constants[schema[at].Name] != nil {
			return nil, fault.New("STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST",
				"the column %q already has its value from PARTITION", name)
		}
		exprs[at] = rows.Columns[i]
		if columns[at].IsComputed() {
			if isLeftOut, err := isAlwaysDefault(s.Query, i, name); err != nil {
				return nil, err
			} else if isLeftOut {
				exprs[at] = nil
			}
		}
	}
	var given types.Schema
	var values []*logical.Expr
	for i, field := range schema {
		value := cmp.Or(exprs[i], constants[field.Name])
		if value == nil && columns[i].IsComputed() {
			continue
		} else if value == nil {
			if value, err = dml.DefaultValue(st, defaults[i], field); err != nil {
				return nil, err
			}
		}
		if value, err = analyzer.Store(st, value, field, s.ByName); err != nil {
			return nil, err
		}
		given, values = append(given, field), append(values, value)
	}
	return logical.NewProject(rows, logical.NewColumns(given), values), nil
}

// isAlwaysDefault reports whether a query is a list of VALUES that has DEFAULT for a computed column in every row.
func isAlwaysDefault(q *logical.Query, position int, column string) (bool, error) {
	values, ok := q.Clause.(*logical.Inline)
	if !ok {
		return false, nil
	}
	defaults := 0
	for _, row := range values.Rows {
		if isDefault(row[position]) {
			defaults++
		}
	}
	if defaults > 0 && defaults < len(values.Rows) {
		return false, fault.Unsupported("DEFAULT for the generated column %q in only some of the rows", column)
	}
	return defaults > 0, nil
}

func isDefault(term *logical.Term) bool {
	return term.Kind == logical.NameTerm && strings.EqualFold(term.Path[0], "default")
}

// parseDefaults returns each column's DEFAULT, or nil where it has none.
func parseDefaults(columns table.Columns) (defaults []*logical.Term, err error) {
	defaults = make([]*logical.Term, len(columns))
	for i, column := range columns {
		if column.Default != "" && err == nil {
			defaults[i], err = column.DefaultValue()
		}
	}
	return defaults, err
}

// withDefaults replaces the word DEFAULT in a query that is a list of VALUES for the named columns.
func withDefaults(q *logical.Query, names []string, schema types.Schema, defaults []*logical.Term) *logical.Query {
	values, ok := q.Clause.(*logical.Inline)
	if !ok {
		return q
	}
	rows := slices.Clone(values.Rows)
	for r, row := range rows {
		for i, term := range row[:min(len(row), len(names))] {
			if !isDefault(term) {
				continue
			}
			rows[r] = slices.Clone(rows[r])
			rows[r][i] = logical.Constant(types.Null, vector.Null)
			if at := schema.Index(names[i]); at >= 0 && defaults[at] != nil {
				rows[r][i] = defaults[at]
			}
		}
	}
	return &logical.Query{Clause: &logical.Inline{Rows: rows}, Site: q.Site}
}
