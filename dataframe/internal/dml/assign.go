package dml

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// newRow gives each of the table's columns its value after the assignments of a SET or an INSERT.
// old has the columns' present values, or is nil for a new row, whose other columns take their defaults.
func (r *rewrite) newRow(set []sql.Assignment, scope *logical.Scope, old []*logical.Expr) ([]*logical.Expr, error) {
	byColumn := make([][]sql.Assignment, len(r.columns))
	for _, assignment := range set {
		assignment.Column = r.unqualified(assignment.Column)
		if err := r.columns.CheckPath(assignment.Column); err != nil {
			return nil, err
		}
		i := r.columns.Index(assignment.Column[0])
		byColumn[i] = append(byColumn[i], assignment)
	}
	values := make([]*logical.Expr, len(r.columns))
	for i, column := range r.columns {
		if r.gives(set, column) {
			if err := checkGivenIdentity(column, old != nil); err != nil {
				return nil, err
			}
		} else if column.IsComputed() {
			byColumn[i] = nil // A later step computes the value.
		}
		before := logical.NewNull(column.Type)
		if old != nil {
			before = old[i]
		} else if byColumn[i] == nil {
			byColumn[i] = []sql.Assignment{{Column: []string{column.Name}, Value: logical.Named("default")}}
		}
		var err error
		if values[i], err = r.newValue(column, 1, byColumn[i], scope, before); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// gives reports whether some assignments give a column a value other than DEFAULT.
func (r *rewrite) gives(set []sql.Assignment, column *table.Column) bool {
	return slices.ContainsFunc(set, func(s sql.Assignment) bool {
		isDefault := s.Value.Kind == logical.NameTerm && len(s.Value.Path) == 1 && strings.EqualFold(s.Value.Path[0], "default")
		return !isDefault && strings.EqualFold(r.unqualified(s.Column)[0], column.Name)
	})
}

// unqualified takes the table's name off the path of an assigned column.
func (r *rewrite) unqualified(path []string) []string {
	if r.columns.CheckPath(path) == nil {
		return path
	}
	for name := append(slices.Clip(r.prefix), r.name); len(name) > 0; name = name[1:] {
		if len(path) > len(name) && slices.EqualFunc(path[:len(name)], name, strings.EqualFold) {
			return path[len(name):]
		}
	}
	return path
}

// newValue applies the assignments whose first depth names lead to a column. If they set single
// fields of a struct, it builds the struct again from those and the fields' old values.
func (r *rewrite) newValue(
	column *table.Column, depth int, set []sql.Assignment, scope *logical.Scope, before *logical.Expr,
) (*logical.Expr, error) {
	whole := slices.IndexFunc(set, func(s sql.Assignment) bool { return len(s.Column) == depth })
	switch {
	case len(set) == 0:
		return before, nil
	case whole >= 0 && len(set) > 1:
		return nil, fault.New("DELTA_CONFLICT_SET_COLUMN",
			"the column %q is given more than one value", strings.Join(set[whole].Column, "."))
	case whole >= 0:
		return r.resolveValue(column, set[0].Value, scope, before)
	case column.Type.Kind != types.KindStruct:
		return nil, fault.New("DELTA_UNSUPPORTED_FIELD_UPDATE_NON_STRUCT",
			"only the fields of a struct can be set, and %q is not one", column.Name)
	}
	var fields []*logical.Expr
	for i, child := range column.Children {
		isForOther := func(s sql.Assignment) bool { return !strings.EqualFold(s.Column[depth], child.Name) }
		old := &logical.Expr{Kind: logical.Field, Type: child.Type, Name: child.Name, Index: i, Args: []*logical.Expr{before}}
		value, err := r.newValue(child, depth+1, slices.DeleteFunc(slices.Clone(set), isForOther), scope, old)
		if err != nil {
			return nil, err
		}
		fields = append(fields, value)
	}
	return analyzer.Struct(r.st, column.Children.Schema().Names(), fields)
}

// resolveValue resolves the right side of an assignment, and converts it for the column.
func (r *rewrite) resolveValue(
	column *table.Column, term *logical.Term, scope *logical.Scope, before *logical.Expr,
) (_ *logical.Expr, err error) {
	if isDefaultKeyword(term, scope) {
		if term, err = column.DefaultValue(); err != nil {
			return nil, err
		}
	}
	value, err := analyzer.Expr(r.st, term, scope)
	if err != nil {
		return nil, err
	}
	if isPositional(column, value) {
		return analyzer.Store(r.st, value, column.Field, false)
	}
	if isUpdate := before.Kind != logical.Literal; isUpdate && !r.fillsMissingFields {
		if err := checkHasAllFields(column, value); err != nil {
			return nil, err
		}
	}
	return r.convert(column, value)
}

// replaceColumn converts the value that UPDATE SET * gives a column. The user has not named that column,
// so under schema evolution the struct fields that the source lacks keep their old values.
func (r *rewrite) replaceColumn(column *table.Column, value, old *logical.Expr) (_ *logical.Expr, err error) {
	if !r.fillsMissingFields {
		err = checkHasAllFields(column, value)
	} else {
		value, err = analyzer.Overlay(r.st, value, old)
	}
	if err != nil {
		return nil, err
	}
	return r.convert(column, value)
}

// checkHasAllFields refuses a value that would erase a struct field by leaving it out.
func checkHasAllFields(column *table.Column, value *logical.Expr) error {
	missing := analyzer.MissingField(value.Type, column.Type)
	if missing == nil {
		return nil
	}
	return fault.New("DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION",
		"cannot cast %s to the column %q, as it lacks the field %q; "+
			"give every field, set single fields, or use MERGE WITH SCHEMA EVOLUTION",
		value.Type, column.Name, strings.Join(missing, "."))
}

// isPositional is true of a struct that shares no field name with its column, such as struct(1, 2).
// Only a value that the user has assigned is then paired by position. The * of a MERGE always goes by name.
func isPositional(column *table.Column, value *logical.Expr) bool {
	isKnown := func(field types.Field) bool { return column.Children.Index(field.Name) >= 0 }
	return value.Type.Kind == types.KindStruct && !slices.ContainsFunc(value.Type.Fields, isKnown)
}

// isDefaultKeyword is false where the user's DEFAULT names a column that is called "default".
func isDefaultKeyword(term *logical.Term, scope *logical.Scope) bool {
	if term.Kind != logical.NameTerm || len(term.Path) != 1 || !strings.EqualFold(term.Path[0], "default") {
		return false
	}
	isGenerated := term.Site.Line == 0
	return isGenerated || scope.Plan.Schema().Index("default") < 0
}

// convert converts an assigned value for a column. Unlike INSERT, it parses a string as the column's
// type, as Delta does.
func (r *rewrite) convert(column *table.Column, value *logical.Expr) (*logical.Expr, error) {
	if value.Type.Kind == types.KindString && !column.Type.IsNested() && column.Type.Kind != types.KindString {
		return &logical.Expr{Kind: logical.Cast, Name: "cast", Type: column.Type, Args: []*logical.Expr{value}}, nil
	}
	return convertByName(r.st, value, column)
}
