package dml

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// DefaultValue resolves a column's DEFAULT, and converts it to the column's type. A nil term gives NULL.
func DefaultValue(st *session.Statement, term *logical.Term, field types.Field) (*logical.Expr, error) {
	if term == nil {
		return logical.NewLiteral(field.Type, vector.Null), nil
	}
	value, err := analyzer.StoredExpr(st, term, nil)
	if err != nil {
		return nil, err
	} else if value.Contains((*logical.Expr).IsSubquery) {
		return nil, fault.New("INVALID_DEFAULT_VALUE", "the default of %q cannot be a subquery", field.Name)
	}
	return analyzer.Store(st, value, field, false)
}

// convertByName converts a value for a column. The fields of structs are matched by name, and missing ones are NULL.
func convertByName(st *session.Statement, value *logical.Expr, column *table.Column) (*logical.Expr, error) {
	aligned, err := analyzer.Align(st, value, column.Type)
	if err != nil {
		return nil, err
	}
	return analyzer.Store(st, aligned, column.Field, false)
}

// matchByName gives rows exactly the table's columns. Those that the rows lack take their defaults.
// With strict, a column whose cast could lose information is refused.
func (c Change) matchByName(rows *logical.Node, strict bool) (*logical.Node, error) {
	columns, given := c.tx.Definition().Columns, rows.Schema()
	if err := table.CheckDistinct(given.Names()); err != nil {
		return nil, err
	}
	if err := checkFits(given, columns, "", strict); err != nil {
		return nil, err
	}
	exprs := make([]*logical.Expr, len(columns))
	for i, column := range columns {
		var err error
		if at := given.Index(column.Name); at >= 0 {
			exprs[i], err = convertByName(c.st, rows.Columns[at], column)
			err = cmp.Or(checkGivenIdentity(column, false), err)
		} else {
			exprs[i], err = c.defaultOf(column)
		}
		if err != nil {
			return nil, err
		}
	}
	return logical.NewProject(rows, logical.NewColumns(columns.Schema()), exprs), nil
}

func (c Change) defaultOf(column *table.Column) (*logical.Expr, error) {
	term, err := column.DefaultValue()
	if err != nil {
		return nil, err
	}
	return DefaultValue(c.st, term, column.Field)
}

// checkFits refuses fields, at any depth, that the table lacks. prefix is the path to the columns, for errors.
func checkFits(given types.Schema, columns table.Columns, prefix string, strict bool) error {
	for _, field := range given {
		at := columns.Index(field.Name)
		if at < 0 {
			return fault.New("DELTA_SCHEMA_MISMATCH", "the table's schema has no column %q, which the option mergeSchema would add%s",
				prefix+field.Name, fault.DidYouMean(field.Name, columns.Schema().Names()))
		}
		from, to := field.Type, columns[at].Type
		if from.IsNested() && from.Kind == to.Kind {
			if err := checkFits(from.Fields, columns[at].Children, prefix+field.Name+".", strict); err != nil {
				return err
			}
		} else if strict && !isLossless(from, to) {
			return fault.New("DELTA_FAILED_TO_MERGE_FIELDS",
				"the column %q is %s in the table's schema and %s in the rows; cast it", prefix+field.Name, to, from)
		}
	}
	return nil
}

// isLossless reports whether a cast either keeps a value exactly or fails.
func isLossless(from, to types.Type) bool {
	const doubleDigits = 15
	switch {
	case from.Kind == types.KindNull || from.Equal(to):
		return true
	case from.IsExact() && to.IsExact():
		return from.Scale <= to.Scale
	case to.Kind == types.KindDouble:
		return from.IsNumeric() && from.Kind != types.KindLong && from.Precision <= doubleDigits
	}
	return from.Kind == types.KindDate && to.Kind == types.KindTimestampNTZ
}

// MergesSchema reports whether a write's options, or else the session's settings, ask for schema evolution.
func MergesSchema(st *session.Statement, options format.Options) bool {
	if table.MergeSchemaOption.IsGiven(options) {
		return table.MergeSchemaOption.Bool(options)
	}
	return settings.DeltaMergeSchema.Get(st.Settings)
}

// Evolve adds the given columns and struct fields that the table lacks, and widens types where the table allows that.
func (c Change) Evolve(given types.Schema) error {
	changes := differences(c.tx.Definition().Columns, given, nil, true)
	if len(changes) == 0 {
		return nil
	}
	if evolver, ok := c.tx.(table.Evolver); ok {
		return evolver.Evolve(changes)
	}
	if slices.ContainsFunc(changes, func(change table.ColumnChange) bool { return change.IsNew }) {
		return fault.Unsupported("schema evolution on a %s table", c.tx.Layout().Table.Format)
	}
	return nil
}

// differences compares some fields with the columns at a path. Only a column or a struct's field
// can be widened, and an integer only to another integer.
func differences(columns table.Columns, given types.Schema, parent []string, mayWiden bool) (changes []table.ColumnChange) {
	for _, field := range given {
		path := append(slices.Clip(parent), field.Name)
		at := columns.Index(field.Name)
		if at < 0 {
			changes = append(changes, table.ColumnChange{Path: path, Type: field.Type, IsNew: true})
			continue
		}
		present := columns[at].Type
		if present.IsNested() && present.Kind == field.Type.Kind {
			changes = append(changes, differences(columns[at].Children, field.Type.Fields, path, present.Kind == types.KindStruct)...)
		} else if mayWiden && present.IsIntegral() == field.Type.IsIntegral() && !present.Equal(field.Type) {
			changes = append(changes, table.ColumnChange{Path: path, Type: field.Type})
		}
	}
	return changes
}
