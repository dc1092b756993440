package logical

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// of describes an expression over the columns in f.
func (f fields) of(e *Expr) types.Field {
	switch e.Kind {
	case Column, Variable:
		if field, known := f[e.ID]; known {
			return field
		}
	case Literal:
		return types.Field{Type: Plain(e.Type), NotNull: !e.Value.Null}
	case Call:
		return f.call(e)
	case Cast:
		mayBeNull := e.Name == "try_cast" || castIsNullable(e.Args[0].Type, e.Type)
		return types.Field{Type: Plain(e.Type), NotNull: !mayBeNull && f.of(e.Args[0]).NotNull}
	case And, Or:
		return either(e.Type, f.all(e.Args)...)
	case In:
		return types.Field{Type: e.Type, NotNull: f.of(e.Args[0]).NotNull && !holdsNull(e)}
	case Case:
		var results []*Expr
		for i := 1; i < len(e.Args); i += 2 {
			results = append(results, e.Args[i])
		}
		results = append(results, e.Args[len(e.Args)-1])
		return either(e.Type, f.choices(results)...)
	case Coalesce:
		choices := f.choices(e.Args)
		isNotNull := slices.ContainsFunc(choices, func(choice types.Field) bool { return choice.NotNull })
		return types.Field{Type: narrowed(e.Type, choices), NotNull: isNotNull}
	case Field:
		parent := f.of(e.Args[0])
		field := parent.Type.Fields[e.Index]
		field.NotNull = field.NotNull && parent.NotNull
		return field
	case Lambda:
		return f.of(e.Args[0])
	case Exists:
		return types.Field{Type: e.Type, NotNull: true}
	}
	return nullable(e.Type)
}

func (f fields) all(exprs []*Expr) []types.Field {
	described := make([]types.Field, len(exprs))
	for i, e := range exprs {
		described[i] = f.of(e)
	}
	return described
}

// choices describes values of one type, of which one is taken. A NULL or an empty list has no parts, so it does not
// make the parts of the others nullable.
func (f fields) choices(exprs []*Expr) []types.Field {
	described := f.all(exprs)
	someHaveParts := slices.ContainsFunc(exprs, hasParts)
	for i, e := range exprs {
		if someHaveParts && !hasParts(e) {
			described[i].Type = withoutNulls(described[i].Type)
		}
	}
	return described
}

func hasParts(e *Expr) bool {
	if e.Kind == Cast {
		e = e.Args[0]
	}
	isEmptyList := e.Kind == Call && len(e.Args) == 0 && (e.Name == "array" || e.Name == "map")
	return !isEmptyList && !isNullLiteral(e)
}

func withoutNulls(t types.Type) types.Type {
	t.Fields = slices.Clone(t.Fields)
	for i, part := range t.Fields {
		t.Fields[i].Type, t.Fields[i].NotNull = withoutNulls(part.Type), true
	}
	return t
}

func isNullLiteral(e *Expr) bool { return e.Kind == Literal && e.Value.Null }

func holdsNull(in *Expr) bool {
	for _, item := range in.Value.Items {
		if item.Null {
			return true
		}
	}
	return false
}

// castIsNullable reports whether Spark calls the result of a cast nullable, whatever its input is.
func castIsNullable(from, to types.Type) bool {
	switch {
	case from.Equal(to) || to.Kind == types.KindString:
		return false
	case from.Kind == types.KindString:
		return to.Kind != types.KindBinary
	case to.Kind == types.KindDate:
		return from.Kind != types.KindTimestamp
	case from.Kind == types.KindDate:
		return to.Kind != types.KindTimestamp
	case to.Kind == types.KindDecimal:
		return wholeDigits(from) > wholeDigits(to)
	case to.IsIntegral():
		return from.IsNumeric() && !from.IsIntegral() || from.Kind == types.KindTimestamp && to.Kind != types.KindLong
	}
	return to.Kind == types.KindTimestamp && from.IsFloating()
}

// wholeDigits is the most digits that a value has before its point.
func wholeDigits(t types.Type) int {
	switch {
	case t.Kind == types.KindDecimal:
		return int(t.Precision) - int(t.Scale)
	case t.IsIntegral():
		return map[int]int{8: 3, 16: 5, 32: 10, 64: 20}[t.Bits()]
	}
	return types.MaxPrecision + 1
}
