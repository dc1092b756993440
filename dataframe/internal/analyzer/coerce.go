package analyzer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
)

// cast makes an implicit cast. A literal is converted at once. If that fails, the cast stays in the plan, so that the
// query fails only if a row reaches it.
func (a *analyzer) cast(e *logical.Expr, to types.Type) *logical.Expr {
	switch {
	case e.Type.Equal(to):
		return e
	case e.Kind != logical.Literal:
	case e.Value.Null || e.Type.IntegerFitsIn(to):
		return logical.NewLiteral(to, *e.Value)
	default:
		if value, err := function.CastValue(a.Functions, *e.Value, e.Type, to); err == nil {
			return logical.NewLiteral(to, value)
		}
	}
	return a.explicitCast("cast", e, to)
}

func (a *analyzer) explicitCast(name string, e *logical.Expr, to types.Type) *logical.Expr {
	if e.Type.Equal(to) && e.Kind != logical.Literal { // A bare literal would be typed by its digits beside a decimal.
		return e
	}
	if e.Kind == logical.Literal && e.Type.Kind == types.KindString && !e.Value.Null && to.IsDatetime() {
		e = stringLiteral(a.resolveSpecialDatetime(e.Value.Text))
	}
	a.check(function.CheckCast(e.Type, to, name == "try_cast"))
	if typed := a.castOfPath(e, to, name == "try_cast"); typed != nil {
		return typed
	}
	return &logical.Expr{Kind: logical.Cast, Name: name, Type: to, Args: []*logical.Expr{e}}
}

// commonTypeByPosition is function.CommonType, but it pairs the fields of structs by position, and keeps x's names.
// Spark does that in set operations and IN. Everywhere else the names must agree, so that no two fields are swapped.
func commonTypeByPosition(x, y types.Type) (types.Type, bool) {
	if t, ok := function.CommonType(x, y); ok {
		return t, true
	}
	return function.CommonType(x, withNamesOf(y, x))
}

func withNamesOf(t, model types.Type) types.Type {
	if t.Kind != model.Kind || len(t.Fields) != len(model.Fields) {
		return t
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range model.Fields {
		t.Fields[i].Name, t.Fields[i].Type = field.Name, withNamesOf(t.Fields[i].Type, field.Type)
	}
	return t
}

// typeRule finds the type in which two types meet: it is function.CommonType or commonTypeByPosition.
type typeRule func(x, y types.Type) (types.Type, bool)

func (a *analyzer) commonType(rule typeRule, x, y types.Type, user string) types.Type {
	t, ok := rule(x, y)
	if !ok {
		a.fail("DATATYPE_MISMATCH", "%s cannot mix %s and %s; cast one of them", user, x, y)
	}
	return t
}

// unify casts expressions to their common type.
func (a *analyzer) unify(rule typeRule, exprs []*logical.Expr, user string) []*logical.Expr {
	common := types.Null
	for _, e := range exprs {
		common = a.commonType(rule, common, e.Type, user)
	}
	cast := make([]*logical.Expr, len(exprs))
	for i, e := range exprs {
		cast[i] = a.cast(e, common)
	}
	return cast
}

// isConstant reports whether e has one value for the whole statement.
func (a *analyzer) isConstant(e *logical.Expr) bool {
	var bound []*logical.Expr
	return e.Kind != logical.Lambda && !e.Contains(func(e *logical.Expr) bool {
		if e.Kind == logical.Lambda {
			bound = append(bound, e.Args[1:]...)
		}
		return e.Kind == logical.Column || e.Kind == logical.Variable && !hasColumn(bound, e.ID) || e.IsSubquery()
	}) && !e.IsVolatile(a.Functions)
}

// fold makes a literal of e, if it is a constant that can be computed.
func (a *analyzer) fold(e *logical.Expr) *logical.Expr {
	if e.Kind != logical.Literal && a.isConstant(e) {
		if value, err := expr.Constant(a.Functions, e.Lower(nil)); err == nil {
			return logical.NewLiteral(e.Type, value)
		}
	}
	return e
}

// evaluate gives the value of e, and fails with class if it is not a constant.
func (a *analyzer) evaluate(e *logical.Expr, class, what string) vector.Value {
	if e.Kind == logical.Literal {
		return *e.Value
	}
	if !a.isConstant(e) {
		a.fail(class, "%s must be a constant", what)
	}
	value, err := expr.Constant(a.Functions, e.Lower(nil))
	a.check(err)
	return value
}

// constantInteger is evaluate for an integer that is not NULL.
func (a *analyzer) constantInteger(e *logical.Expr, class, what string) int64 {
	value := a.evaluate(e, class, what)
	if !e.Type.IsIntegral() || value.Null {
		a.fail(class, "%s must be a whole number, and not NULL", what)
	}
	return value.Int
}
