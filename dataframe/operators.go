package dataframe

import (
	"fmt"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

// apply calls a function of c and some values.
func (c Column) apply(name string, others ...any) Column {
	args := []Column{c}
	for _, other := range others {
		args = append(args, value(other))
	}
	return Call(name, args)
}

// Eq is c = other. Here and in the other operators, other is a Column or a literal.
func (c Column) Eq(other any) Column { return c.apply("=", other) }

// Ne is c != other.
func (c Column) Ne(other any) Column { return c.Eq(other).Not() }

// Lt is c < other.
func (c Column) Lt(other any) Column { return c.apply("<", other) }

// Le is c <= other.
func (c Column) Le(other any) Column { return c.apply("<=", other) }

// Gt is c > other.
func (c Column) Gt(other any) Column { return c.apply(">", other) }

// Ge is c >= other.
func (c Column) Ge(other any) Column { return c.apply(">=", other) }

// EqNullSafe is c <=> other, in which NULL equals NULL.
func (c Column) EqNullSafe(other any) Column { return c.apply("<=>", other) }

// Between is low <= c AND c <= high.
func (c Column) Between(low, high any) Column { return c.apply("between", low, high) }

// IsIn is c IN (items), which may be given as one slice, or as one frame with one column.
func (c Column) IsIn(items ...any) Column {
	if len(items) == 1 {
		if frame, ok := items[0].(*Frame); ok {
			return frame.subquery(logical.InQueryTerm, c)
		}
	}
	list := values(items)
	if len(list) == 0 {
		return c.IsNull().And(false)
	}
	return Call("in", c, list)
}

// IsNull is c IS NULL.
func (c Column) IsNull() Column { return c.apply("isnull") }

// IsNotNull is c IS NOT NULL.
func (c Column) IsNotNull() Column { return c.apply("isnotnull") }

// IsNaN is whether c is not a number.
func (c Column) IsNaN() Column { return c.apply("isnan") }

// And is c AND other.
func (c Column) And(other any) Column { return c.apply("and", other) }

// Or is c OR other.
func (c Column) Or(other any) Column { return c.apply("or", other) }

// Not is NOT c.
func (c Column) Not() Column { return c.apply("not") }

// Add is c + other.
func (c Column) Add(other any) Column { return c.apply("+", other) }

// Sub is c - other.
func (c Column) Sub(other any) Column { return c.apply("-", other) }

// Mul is c * other.
func (c Column) Mul(other any) Column { return c.apply("*", other) }

// Div is c / other, which keeps the fraction.
func (c Column) Div(other any) Column { return c.apply("/", other) }

// Mod is c % other.
func (c Column) Mod(other any) Column { return c.apply("%", other) }

// Neg is -c.
func (c Column) Neg() Column { return c.apply("-") }

// BitwiseAnd is c & other.
func (c Column) BitwiseAnd(other any) Column { return c.apply("&", other) }

// BitwiseOr is c | other.
func (c Column) BitwiseOr(other any) Column { return c.apply("|", other) }

// BitwiseXor is c ^ other.
func (c Column) BitwiseXor(other any) Column { return c.apply("^", other) }

// Like matches a pattern in which % is any text and _ any character.
func (c Column) Like(pattern any) Column { return c.apply("like", pattern) }

// ILike is Like without regard to letter case.
func (c Column) ILike(pattern any) Column { return c.apply("ilike", pattern) }

// RLike is whether a regular expression matches anywhere in c.
func (c Column) RLike(pattern any) Column { return c.apply("rlike", pattern) }

// Contains is whether text is in c.
func (c Column) Contains(text any) Column { return c.apply("contains", text) }

// StartsWith is whether c starts with text.
func (c Column) StartsWith(text any) Column { return c.apply("startswith", text) }

// EndsWith is whether c ends with text.
func (c Column) EndsWith(text any) Column { return c.apply("endswith", text) }

// Substr is length characters of c from position, which counts from 1.
func (c Column) Substr(position, length any) Column { return c.apply("substr", position, length) }

// GetItem is c[key]: an array's element, counting from 0, or a map's value.
func (c Column) GetItem(key any) Column { return Call("getitem", c, Lit(key)) }

// GetField is a field of a struct.
func (c Column) GetField(name string) Column {
	return newColumn(logical.Term{Kind: logical.FieldTerm, Name: name}, c)
}

// WithField adds a field to a struct, or replaces the one of that name. The name may be a path, as in "address.city".
func (c Column) WithField(name string, value any) Column {
	return newColumn(logical.Term{Kind: logical.UpdateFieldTerm, Path: Col(name).term.Path}, c, Lit(value))
}

// DropFields leaves fields out of a struct. Each name may be a path, as in "address.city".
func (c Column) DropFields(names ...string) Column {
	for _, name := range names {
		c = newColumn(logical.Term{Kind: logical.UpdateFieldTerm, Path: Col(name).term.Path}, c)
	}
	return c
}

// As names the column. A generator such as posexplode takes a name for each of its columns.
func (c Column) As(name string, more ...string) Column {
	return newColumn(logical.Term{Kind: logical.AliasTerm, Path: append([]string{name}, more...)}, c)
}

// Cast converts c to a types.Type, or to one written as in SQL: "decimal(18,2)". A value that does not fit is an error.
func (c Column) Cast(to any) Column { return c.cast("cast", to) }

// TryCast is Cast, but gives NULL for a value that does not fit.
func (c Column) TryCast(to any) Column { return c.cast("try_cast", to) }

func (c Column) cast(name string, to any) Column {
	t, isType := to.(types.Type)
	if !isType {
		var err error
		if t, err = types.Parse(fmt.Sprint(to)); err != nil {
			return Column{err: located(err, caller())}
		}
	}
	return newColumn(logical.Term{Kind: logical.CastTerm, Name: name, Type: t}, c)
}

// Asc sorts upward, with NULLs first.
func (c Column) Asc() Column { return c.sorted(false, false) }

// AscNullsLast sorts upward, with NULLs last.
func (c Column) AscNullsLast() Column { return c.sorted(false, true) }

// Desc sorts downward, with NULLs last.
func (c Column) Desc() Column { return c.sorted(true, true) }

// DescNullsFirst sorts downward, with NULLs first.
func (c Column) DescNullsFirst() Column { return c.sorted(true, false) }

func (c Column) sorted(descending, nullsLast bool) Column {
	return newColumn(logical.Term{Kind: logical.SortTerm, Descending: descending, NullsLast: nullsLast}, c)
}

// When starts a CASE: result where the condition holds, and otherwise NULL.
func When(condition Column, result any) Column {
	return newColumn(logical.Term{Kind: logical.CaseTerm}, condition, Lit(result))
}

// When adds a branch to a CASE.
func (c Column) When(condition Column, result any) Column {
	return c.continueCase(condition, Lit(result))
}

// Otherwise ends a CASE with the result for all other rows.
func (c Column) Otherwise(result any) Column { return c.continueCase(Lit(result)) }

func (c Column) continueCase(more ...Column) Column {
	return c.changed(func(term *logical.Term) error {
		if term.Kind != logical.CaseTerm || len(term.Args)%2 == 1 {
			return misuse("When and Otherwise can only follow When")
		}
		args, err := terms(more)
		term.Args = append(term.Args[:len(term.Args):len(term.Args)], args...)
		return err
	})
}

// Distinct has an aggregate see each value once, as in count(DISTINCT x).
func (c Column) Distinct() Column {
	return c.changeCall("Distinct", func(call *logical.Term) { call.Distinct = true })
}

// IgnoreNulls has first, last, lag, lead or nth_value skip NULLs.
func (c Column) IgnoreNulls() Column {
	return c.changeCall("IgnoreNulls", func(call *logical.Term) { call.IgnoreNulls = true })
}

// Filter has an aggregate see only the rows for which the condition holds.
func (c Column) Filter(condition Column) Column {
	if _, err := terms([]Column{condition}); err != nil {
		return Column{err: err}
	}
	return c.changeCall("Filter", func(call *logical.Term) { call.Filter = condition.term })
}

// WithinGroup orders the rows that an aggregate such as listagg or percentile_cont sees.
func (c Column) WithinGroup(order ...any) Column {
	keys, err := terms(columns(order))
	if err != nil {
		return Column{err: err}
	}
	return c.changeCall("WithinGroup", func(call *logical.Term) { call.Within = keys })
}

func (c Column) changeCall(method string, change func(*logical.Term)) Column {
	return c.changed(func(term *logical.Term) error {
		if term.Kind != logical.CallTerm {
			return misuse("%s must directly follow the call of an aggregate or window function", method)
		}
		change(term)
		return nil
	})
}
