package command

import (
	"cmp"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
)

// columnDefault is a column's DEFAULT, or else NULL.
func columnDefault(c *delta.Column) (*logical.Term, error) {
	return sql.ParseExpr(cmp.Or(c.Text(delta.DefaultKey), "NULL"))
}

// assign converts a value for a column. The fields of structs go by name, and those that it lacks are NULL.
func assign(st *catalog.Statement, value *logical.Expr, c *delta.Column) (*logical.Expr, error) {
	field := c.Field()
	aligned, err := analyzer.Align(st, value, field.Type)
	if err != nil {
		return nil, err
	}
	return analyzer.Store(st, aligned, field, false)
}

// byName gives rows the table's columns. With strict, a type that could lose something is refused, and not cast.
func (a *attempt) byName(rows *logical.Node, strict bool) (*logical.Node, error) {
	columns, given := a.definition().Columns, rows.Schema()
	if err := checkDistinct(given.Names()); err != nil {
		return nil, err
	}
	if err := checkFits(given, columns, "", strict); err != nil {
		return nil, err
	}
	exprs := make([]*logical.Expr, len(columns))
	for i, c := range columns {
		missing, err := columnDefault(c)
		if at := given.Index(c.Name); at >= 0 {
			exprs[i], err = assign(a.st, rows.Columns[at], c)
		} else if err == nil {
			exprs[i], err = defaultValue(a.st, missing, c.Field())
		}
		if err != nil {
			return nil, err
		}
	}
	return logical.NewProject(rows, logical.NewColumns(columns.Schema()), exprs), nil
}

func checkFits(given types.Schema, columns delta.Columns, prefix string, strict bool) error {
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
		} else if strict && !losesNothing(from, to) {
			return fault.New("DELTA_FAILED_TO_MERGE_FIELDS", "the column %q is %s in the table's schema and %s in the rows; cast it", prefix+field.Name, columns[at].Field().Type, from)
		}
	}
	return nil
}

// losesNothing reports whether a cast keeps each value or else fails.
func losesNothing(from, to types.Type) bool {
	exact := func(t types.Type) bool { return t.IsIntegral() || t.Kind == types.KindDecimal }
	return from.Kind == types.KindNull || from.Equal(to) || exact(from) && exact(to) && from.Scale <= to.Scale ||
		to.Kind == types.KindDouble && from.IsNumeric() && from.Kind != types.KindLong && from.Precision <= 15 ||
		from.Kind == types.KindDate && to.Kind == types.KindTimestampNTZ
}

// evolve adds the columns and fields that the table lacks, and widens types if the table allows that.
func (a *attempt) evolve(given types.Schema) error {
	d, changed := a.definition().Edit(), false
	var merge func(columns *delta.Columns, given types.Schema, widens bool)
	merge = func(columns *delta.Columns, given types.Schema, widens bool) {
		for _, field := range given {
			at := columns.Index(field.Name)
			if at < 0 {
				*columns, changed = append(*columns, delta.ColumnsOf(types.Schema{field})...), true
			} else if c := (*columns)[at]; c.Type.IsNested() && c.Type.Kind == field.Type.Kind {
				merge(&c.Children, field.Type.Fields, d.Enabled(delta.TypeWidening) && c.Type.Kind == types.KindStruct)
			} else if widens && c.Type.IsIntegral() == field.Type.IsIntegral() && !c.Type.Equal(field.Type) {
				changed = c.Widen(field.Type) == nil || changed
			}
		}
	}
	if merge(&d.Columns, given, d.Enabled(delta.TypeWidening)); !changed {
		return nil
	}
	a.Definition = d
	return d.Settle(&a.Base.Definition)
}

func isSet(options format.Options, key string) bool { return strings.EqualFold(options[key], "true") }

func mergesSchema(st *catalog.Statement, options format.Options) bool {
	return isSet(options, "mergeschema") || options["mergeschema"] == "" && settings.DeltaMergeSchema.Get(st.Settings)
}
