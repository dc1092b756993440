package analyzer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/function"
)

const withinGroup = "_within_group"

func (a *analyzer) isAggregate(name string, term *logical.Term) bool {
	f := a.Functions.Lookup(name)
	return f != nil && f.Aggregate != nil || (f == nil || term.Within != nil) && a.Functions.Lookup(name+withinGroup) != nil
}

// aggregate gives the column that stands for an aggregate's result.
func (a *analyzer) aggregate(in *env, name string, term *logical.Term) *logical.Expr {
	if in.inAggregate {
		a.fail("NESTED_AGGREGATE_FUNCTION", "%s stands inside another aggregate; compute the inner one in a subquery", name)
	}
	uses := map[*env]int{}
	for at := in; at != nil; at = at.outer {
		uses[at] = at.uses
	}
	in.inAggregate = true
	call, result := a.aggregateCall(in, name, term)
	in.inAggregate = false

	// An aggregate that uses only an outer query's columns is computed by that outer query.
	owner := in
	for at := in; at != nil; at = at.outer {
		if at.uses > uses[at] {
			owner = at
			break
		}
	}
	if owner.block == nil {
		switch in.clause {
		case "WHERE":
			a.fail("INVALID_WHERE_CONDITION", "WHERE cannot use the aggregate %s; use HAVING", name)
		case "GROUP BY":
			a.fail("GROUP_BY_AGGREGATE", "GROUP BY cannot use the aggregate %s", name)
		}
		a.fail("UNSUPPORTED_EXPR_FOR_OPERATOR", "%s cannot use the aggregate %s", in.clause, name)
	}
	return owner.block.addAggregate(call, result, in.variables)
}

func (b *block) addAggregate(call logical.AggregateCall, result types.Type, variables []*logical.Expr) *logical.Expr {
	prepare := func(e *logical.Expr) *logical.Expr {
		e = b.inline(e)
		switch {
		case b.usesAggregate(e):
			b.fail("NESTED_AGGREGATE_FUNCTION", "%s is given another aggregate; compute the inner one in a subquery", call.Name)
		case b.usesWindow(e):
			b.fail("UNSUPPORTED_EXPR_FOR_OPERATOR", "%s is given a window function; compute that in a subquery", call.Name)
		case e.Contains(func(e *logical.Expr) bool { return hasColumn(variables, e.ID) }):
			b.unsupported("an aggregate of a lambda's parameter")
		}
		return e
	}
	for i, arg := range call.Args {
		call.Args[i] = prepare(arg)
	}
	if call.Filter != nil {
		call.Filter = prepare(call.Filter)
	}
	b.grouped = true
	key := keyOfCall(call)
	for _, i := range b.callsByKey[key] {
		if sameCall(call, b.calls[i]) {
			return b.results[i]
		}
	}
	if b.callsByKey == nil {
		b.callsByKey, b.isResult = map[callKey][]int{}, map[logical.ID]bool{}
	}
	column := logical.NewColumn(call.Name, result)
	b.callsByKey[key] = append(b.callsByKey[key], len(b.calls))
	b.isResult[column.ID] = true
	b.calls, b.results = append(b.calls, call), append(b.results, column)
	return column
}

// callKey is the same for equal calls, and differs for most others. It spares a query that aggregates thousands of
// columns from comparing each call with all the others.
type callKey struct {
	name       string
	lastColumn logical.ID
}

func keyOfCall(call logical.AggregateCall) callKey {
	key := callKey{name: call.Name}
	for _, arg := range call.Args {
		arg.Walk(func(e *logical.Expr) {
			if e.Kind == logical.Column {
				key.lastColumn = e.ID
			}
		})
	}
	return key
}

func sameCall(x, y logical.AggregateCall) bool {
	return x.Name == y.Name && x.Distinct == y.Distinct && x.Filter.Equal(y.Filter) &&
		slices.EqualFunc(x.Args, y.Args, (*logical.Expr).Equal)
}

func (b *block) usesAggregate(e *logical.Expr) (uses bool) {
	eachColumn(e, func(column *logical.Expr) {
		uses = uses || b.isResult[column.ID] || b.groupingCalls[column.ID] != nil
	})
	return uses
}

// aggregateCall binds an aggregate function, for a group or a window.
func (a *analyzer) aggregateCall(in *env, name string, term *logical.Term) (logical.AggregateCall, types.Type) {
	call := logical.AggregateCall{Name: name, Distinct: term.Distinct}
	if name != "count" || term.Distinct || !isCountOfRows(term.Args) {
		if name == "count" && !term.Distinct && len(term.Args) == 1 && term.Args[0].Kind == logical.StarTerm {
			a.fail("INVALID_USAGE_OF_STAR_OR_REGEX", "count takes a bare *, or the columns that must not be NULL")
		}
		call.Args = a.exprsWithStars(in, term.Args)
		if len(call.Args) == 0 && name == "count" {
			a.fail("WRONG_NUM_ARGS", "count needs an argument, or *")
		}
	}
	switch ordered := a.Functions.Lookup(name + withinGroup); {
	case term.Within != nil && ordered == nil:
		a.fail("INVALID_SQL_SYNTAX", "%s takes no WITHIN GROUP", name)
	case term.Within != nil:
		call.Name += withinGroup
		for _, key := range a.sortKeys(in, term.Within) {
			call.Args = append(call.Args, key.Expr, logical.NewBool(key.Descending), logical.NewBool(key.NullsLast))
		}
	case term.Distinct && (name == "listagg" || name == "string_agg") && len(call.Args) > 0 && a.Functions.User[name] == nil:
		// Distinct values have no order of their own, so they are sorted to give the same text each time.
		call.Name += withinGroup
		call.Args = append(call.Args, call.Args[0], logical.NewBool(false), logical.NewBool(false))
	case a.Functions.Lookup(name) == nil || name == "percentile_cont" || name == "percentile_disc":
		a.fail("INVALID_WITHIN_GROUP_EXPRESSION", "%s needs WITHIN GROUP (ORDER BY ...)", name)
	}
	if term.IgnoreNulls {
		if !slices.Contains([]string{"first", "last", "first_value", "last_value", "any_value"}, name) {
			a.fail("INVALID_SQL_SYNTAX", "%s takes no IGNORE NULLS", name)
		}
		call.Args = append(call.Args[:min(1, len(call.Args))], logical.NewBool(true))
	}
	if term.Filter != nil {
		call.Filter = a.expr(in, term.Filter)
		if call.Filter.Type.Kind != types.KindBoolean {
			a.fail("INVALID_AGGREGATE_FILTER", "FILTER needs a boolean, but was given %s", call.Filter.Type)
		}
	}
	var bound function.Aggregate
	call.Args = a.bind(call.Args, func(known []function.Arg) (_ []types.Type, err error) {
		bound, err = a.function(call.Name).Aggregate(a.Functions, known)
		return bound.Args, err
	})
	if call.Distinct {
		for i, arg := range call.Args {
			call.Args[i] = a.groupable(arg)
		}
	}
	return call, bound.Result
}

// isCountOfRows reports whether the arguments are those of count(*) or count(1).
func isCountOfRows(args []*logical.Term) bool {
	if len(args) != 1 {
		return false
	}
	arg := args[0]
	return arg.Kind == logical.StarTerm && len(arg.Path) == 0 && len(arg.Args) == 0 || arg.Kind == logical.LiteralTerm && !arg.Value.Null
}

// groupableKey is groupable for a key of GROUP BY. Equal variants may differ in their bytes, so they cannot be keys.
func (a *analyzer) groupableKey(e *logical.Expr) *logical.Expr {
	if e.Type.Holds(types.KindVariant) {
		a.fail("GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE", "cannot group by a variant; cast it, as in v:country::string")
	}
	return a.groupable(e)
}

// groupable puts a map's entries in order, so that equal maps fall in one group.
func (a *analyzer) groupable(e *logical.Expr) *logical.Expr {
	if !e.Type.Holds(types.KindMap) {
		return e
	}
	if e.Type.Kind != types.KindMap || e.Type.Value().Holds(types.KindMap) {
		a.unsupported("grouping by a value that has a map inside")
	}
	return a.call("map_from_entries", a.call("sort_array", a.call("map_entries", e)))
}
