package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/expr"
)

// target is a table that a statement is about to change.
type target struct {
	table  *catalog.Table
	format tableFormat
	*definition
}

// findTarget leaves the definition nil if the name is a path at which there is no table yet.
func findTarget(st *catalog.Statement, name []string) (t target, err error) {
	isTemporary := len(name) == 1 && st.TemporaryView(name[0]) != nil
	if !isTemporary {
		if t.table, err = st.Get(name); err != nil {
			return t, err
		}
	}
	if isTemporary || t.table.IsView() {
		return t, fault.New("EXPECT_TABLE_NOT_VIEW", "%q is a view, and only a table can be changed", strings.Join(name, "."))
	}
	if t.format, err = formatNamed(t.table.Format); err == nil {
		t.definition, err = t.format.definition(st, t.table)
	}
	return t, err
}

func (t target) missing() error {
	return fault.New("PATH_NOT_FOUND", "there is no %s table at %s; make one with CREATE TABLE", t.table.Format, t.table.Location)
}

func insert(st *catalog.Statement, s *sql.Insert, options format.Options) (*adaptive.Report, error) {
	t, err := findTarget(st, s.Table)
	if err != nil {
		return nil, err
	} else if t.definition == nil {
		return nil, t.missing()
	}
	c := change{mode: Append, partitionBy: t.partitionBy, options: options, replaceWhere: s.ReplaceWhere}
	constants, err := partitionConstants(st, t.definition, s.Partition)
	if err != nil {
		return nil, err
	}
	if s.Overwrite {
		c.mode, c.partition = Overwrite, map[string]string{}
		for name, constant := range constants {
			if c.partition[name] = ""; !constant.Value.Null {
				c.partition[name] = text.Value(constant.Type, *constant.Value, st.Functions.Zone)
			}
		}
		c.dynamic = overwritesDynamically(st, options) && len(constants) < len(t.partitionBy)
	}
	c.rows = func() (*logical.Node, error) { return insertedRows(st, s, t.definition, constants) }
	if s.ByName && len(constants) == 0 && t.table.Format == catalog.Delta && mergesSchema(st, options) {
		c.rows = func() (*logical.Node, error) { return analyze(st, s.Query) }
	}
	return t.format.write(st, t.table, c)
}

// partitionConstants gives the literals of a PARTITION clause, under the table's own spelling of their columns.
func partitionConstants(st *catalog.Statement, table *definition, entries []sql.PartitionValue) (map[string]*logical.Expr, error) {
	constants := map[string]*logical.Expr{}
	for _, entry := range entries {
		if !slices.ContainsFunc(table.partitionBy, func(name string) bool { return strings.EqualFold(name, entry.Column) }) {
			return nil, fault.New("NON_PARTITION_COLUMN", "the table is not partitioned by %q", entry.Column)
		}
		if entry.Value == nil {
			continue
		}
		field := table.schema[table.schema.Index(entry.Column)]
		constant, err := analyzer.Expr(st, entry.Value.CastTo(field.Type), nil)
		if err != nil {
			return nil, err
		} else if constant.Contains((*logical.Expr).IsSubquery) {
			return nil, fault.Unsupported("a subquery in PARTITION")
		}
		value, err := expr.Constant(st.Functions, constant.Lower(nil))
		if err != nil {
			return nil, err
		}
		constants[field.Name] = logical.NewLiteral(field.Type, value)
	}
	return constants, nil
}

// insertedRows gives the query's rows the table's columns. Those that the statement leaves out take their defaults.
func insertedRows(st *catalog.Statement, s *sql.Insert, table *definition, constants map[string]*logical.Expr) (*logical.Node, error) {
	names, schema := s.Columns, table.schema
	if names == nil {
		names = slices.DeleteFunc(schema.Names(), func(name string) bool { return constants[name] != nil })
	}
	rows, err := analyze(st, withDefaults(s.Query, names, table))
	if err != nil {
		return nil, err
	}
	if s.ByName {
		names = rows.Schema().Names()
	}
	if len(names) != len(rows.Columns) {
		return nil, fault.New("INSERT_COLUMN_ARITY_MISMATCH", "the query has %d columns, but must fill %d: %s", len(rows.Columns), len(names), strings.Join(names, ", "))
	}
	if err := checkDistinct(names); err != nil {
		return nil, err
	}
	exprs := make([]*logical.Expr, len(schema))
	for i, name := range names {
		switch j := schema.Index(name); {
		case j < 0 && s.ByName:
			return nil, fault.New("INCOMPATIBLE_DATA_FOR_TABLE", "the table has no column %q%s", name, fault.DidYouMean(name, schema.Names()))
		case j < 0:
			return nil, fault.New("UNRESOLVED_COLUMN", "the table has no column %q%s", name, fault.DidYouMean(name, schema.Names()))
		case constants[schema[j].Name] != nil:
			return nil, fault.New("STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST", "the column %q already has its value from PARTITION", name)
		default:
			exprs[j] = rows.Columns[i]
		}
	}
	for i, field := range schema {
		if exprs[i] = cmp.Or(exprs[i], constants[field.Name]); exprs[i] == nil {
			if exprs[i], err = defaultValue(st, table.defaults[field.Name], field); err != nil {
				return nil, err
			}
		}
		if exprs[i], err = analyzer.Store(st, exprs[i], field, s.ByName); err != nil {
			return nil, err
		}
	}
	return logical.NewProject(rows, logical.NewColumns(schema), exprs), nil
}

// withDefaults replaces the word DEFAULT in a query that is a list of VALUES for the named columns.
func withDefaults(q *logical.Query, names []string, table *definition) *logical.Query {
	values, ok := q.Clause.(*logical.Inline)
	if !ok {
		return q
	}
	rows := slices.Clone(values.Rows)
	for r, row := range rows {
		for i, term := range row[:min(len(row), len(names))] {
			if term.Kind != logical.NameTerm || !strings.EqualFold(term.Path[0], "default") {
				continue
			}
			rows[r] = slices.Clone(rows[r])
			rows[r][i] = logical.Constant(types.Null, vector.Null)
			if j := table.schema.Index(names[i]); j >= 0 {
				rows[r][i] = cmp.Or(table.defaults[table.schema[j].Name], rows[r][i])
			}
		}
	}
	return &logical.Query{Clause: &logical.Inline{Rows: rows}, Site: q.Site}
}

// defaultValue is NULL if term is nil.
func defaultValue(st *catalog.Statement, term *logical.Term, field types.Field) (*logical.Expr, error) {
	if term == nil {
		return logical.NewLiteral(field.Type, vector.Null), nil
	}
	value, err := analyzer.Expr(st, term, nil)
	if err != nil {
		return nil, err
	} else if value.Contains((*logical.Expr).IsSubquery) {
		return nil, fault.New("INVALID_DEFAULT_VALUE", "the default of %q cannot be a subquery", field.Name)
	}
	return analyzer.Store(st, value, field, false)
}

func truncate(st *catalog.Statement, s *sql.Truncate) (*adaptive.Report, error) {
	t, err := findTarget(st, s.Table)
	if err != nil {
		return nil, err
	} else if t.definition == nil {
		return nil, t.missing()
	}
	return t.format.write(st, t.table, change{mode: Overwrite, partitionBy: t.partitionBy, rows: noRows(t.schema)})
}

func noRows(schema types.Schema) func() (*logical.Node, error) {
	return func() (*logical.Node, error) { return logical.NewValues(schema), nil }
}
