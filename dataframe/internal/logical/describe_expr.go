package logical

import (
	"slices"
	"strings"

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
		described := f.all(slices.DeleteFunc(slices.Clone(results), isNullLiteral))
		field := either(e.Type, described...)
		field.NotNull = field.NotNull && len(described) == len(results)
		return field
	case Coalesce:
		choices := f.all(e.Args)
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

func (f fields) call(e *Expr) types.Field {
	if slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Kind == Lambda }) {
		f.bindElement(e)
	}
	args := f.all(e.Args)
	field := nullable(e.Type)
	field.NotNull = neverNull[e.Name] || nullOnlyForNull[e.Name] && allNotNull(args)
	parts := field.Type.Fields
	switch {
	case e.Name == "array" && len(parts) == 1:
		setPart(&parts[0], args...)
	case e.Name == "named_struct":
		for i := range parts {
			setPart(&parts[i], args[2*i+1])
		}
	case e.Name == "map":
		var values []types.Field
		for i := 1; i < len(args); i += 2 {
			values = append(values, args[i])
		}
		setPart(&parts[1], values...)
	case e.Name == "transform", e.Name == "array_repeat":
		setPart(&parts[0], args[slices.Index([]string{"array_repeat", "transform"}, e.Name)])
	case e.Name == "concat_ws":
		field.NotNull = args[0].NotNull
	case keepsElements[e.Name]:
		field.Type = narrowed(e.Type, slices.DeleteFunc(args, func(arg types.Field) bool { return arg.Type.Kind != e.Type.Kind }))
	case hasNoNullElements[e.Name] && len(parts) == 1:
		parts[0].NotNull = true
	}
	return field
}

// bindElement describes the first parameter of a lambda that is applied to each element of an array.
func (f fields) bindElement(call *Expr) {
	if (call.Name == "transform" || call.Name == "filter") && call.Args[0].Type.Kind == types.KindArray {
		f[call.Args[1].Args[1].ID] = f.of(call.Args[0]).Type.Fields[0]
	}
}

// setPart describes a part of a nested value, which holds one of the given values.
func setPart(part *types.Field, values ...types.Field) {
	described := either(part.Type, values...)
	part.Type, part.NotNull = described.Type, described.NotNull
}

func (f fields) aggregate(call AggregateCall, result types.Type) types.Field {
	field := nullable(result)
	field.NotNull = neverNull[call.Name]
	if hasNoNullElements[call.Name] && result.Kind == types.KindArray {
		element := &field.Type.Fields[0]
		element.Type, element.NotNull = narrowed(element.Type, f.all(call.Args[:1])), true
	} else if keepsElements[call.Name] {
		field.Type = narrowed(result, f.all(call.Args[:1]))
	}
	return field
}

func nameSet(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

var (
	// neverNull lists the functions whose result is never NULL.
	neverNull = nameSet(`isnull isnotnull isnan <=> equal_null array map named_struct hash xxhash64
		count count_if approx_count_distinct regr_count collect_list collect_set array_agg
		row_number rank dense_rank percent_rank cume_dist ntile`)

	// nullOnlyForNull lists the functions whose result Spark calls nullable only if an argument is.
	nullOnlyForNull = nameSet(`+ - * negative positive = != < <= > >= not & | ^ ~ like ilike rlike concat`)

	// keepsElements lists the functions whose result has only parts of their arguments of the same kind.
	keepsElements = nameSet(`concat sort_array array_sort array_distinct array_union array_remove reverse slice shuffle filter
		map_concat map_filter min max first last first_value last_value any_value min_by max_by lag lead nth_value`)

	// hasNoNullElements lists the functions that make an array without NULLs.
	hasNoNullElements = nameSet(`split sequence array_compact collect_list collect_set array_agg`)
)
