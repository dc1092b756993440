package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	evaluate "github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
)

// definitions says what some columns stand for.
type definitions map[logical.ID]*expr

// define makes columns[i] stand for exprs[i].
func define(columns, exprs []*expr) definitions {
	defined := definitions{}
	for i, e := range exprs {
		if !e.Equal(columns[i]) {
			defined[columns[i].ID] = e
		}
	}
	return defined
}

func (d definitions) apply(e *expr) *expr {
	if e.Kind == logical.Column && d[e.ID] != nil {
		return d[e.ID]
	}
	return e.MapArgs(d.apply)
}

func (d definitions) applyAll(exprs []*expr) []*expr {
	applied := make([]*expr, len(exprs))
	for i, e := range exprs {
		applied[i] = d.apply(e)
	}
	return applied
}

func predicate(name string, args ...*expr) *expr {
	return logical.NewCall(name, types.Boolean, args...)
}

func anyOf(conditions ...*expr) *expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return &expr{Kind: logical.Or, Type: types.Boolean, Args: conditions}
}

func coalesce(args ...*expr) *expr {
	return &expr{Kind: logical.Coalesce, Type: args[0].Type, Args: args}
}

func cast(e *expr, to types.Type) *expr {
	if e.Type.Equal(to) {
		return e
	}
	return &expr{Kind: logical.Cast, Name: "cast", Type: to, Args: []*expr{e}}
}

func isColumn(e *expr) bool  { return e.Kind == logical.Column }
func isLiteral(e *expr) bool { return e.Kind == logical.Literal }
func isNull(e *expr) bool    { return isLiteral(e) && e.Value.Null }
func isTrue(e *expr) bool    { return isLiteral(e) && !e.Value.Null && e.Value.Int != 0 }
func isNever(e *expr) bool   { return isLiteral(e) && !isTrue(e) }

// size counts an expression's parts.
func size(e *expr) (parts int) {
	e.Walk(func(*expr) { parts++ })
	return parts
}

// appendNew adds the expressions that list lacks. To a very long list it adds them all.
func appendNew(list []*expr, more ...*expr) []*expr {
	const longest = 100
	if len(list)+len(more) > longest {
		return slices.Concat(list, more)
	}
	list = slices.Clip(list)
	for _, e := range more {
		if !slices.ContainsFunc(list, e.Equal) {
			list = append(list, e)
		}
	}
	return list
}

// volatile reports whether e must be computed exactly where it is.
func (o *optimizer) volatile(e *expr) bool { return e.IsVolatile(o.env) }

// costly reports whether e should not be computed twice.
func (o *optimizer) costly(e *expr) bool {
	const parts = 30
	return size(e) > parts || e.Contains(func(e *expr) bool {
		return e.Kind == logical.Lambda || e.Kind == logical.Call && o.env.User[e.Name] != nil
	})
}

func (o *optimizer) bind(e *expr) (function.Scalar, error) {
	if e.Kind == logical.Cast {
		return function.BindCast(o.env, e.Args[0].Type, e.Type, e.Name == "try_cast")
	}
	return o.env.Lookup(e.Name).Scalar(o.env, logical.DescribeArgs(e.Args))
}

func (o *optimizer) bindAggregate(name string, args ...*expr) (function.Aggregate, error) {
	return o.env.Lookup(name).Aggregate(o.env, logical.DescribeArgs(args))
}

// safe reports whether e can be computed for any row, even one that the query would not have asked about.
func (o *optimizer) safe(e *expr) bool {
	return !o.volatile(e) && !o.mayFail(e)
}

func (o *optimizer) mayFail(e *expr) bool {
	switch e.Kind {
	case logical.MayHold:
		return false
	case logical.Call, logical.Cast:
		if bound, err := o.bind(e); err != nil || !bound.Safe {
			return true
		}
	}
	return e.IsSubquery() || slices.ContainsFunc(e.Args, o.mayFail)
}

// mayHold is a copy of a condition that can be tested early, since it passes the rows on which the condition fails.
func mayHold(condition *expr) *expr {
	return &expr{Kind: logical.MayHold, Type: types.Boolean, Args: []*expr{condition}}
}

// comparesColumns reports whether c is a comparison with columns on both sides, as the keys and ranges of joins are.
func comparesColumns(c *expr) bool {
	return c.Kind == logical.Call && comparisons[c.Name].mirrored != "" &&
		c.Args[0].Contains(isColumn) && c.Args[1].Contains(isColumn)
}

// fold computes an expression over literals. One that fails stays: it may be in a branch that no row takes.
func (o *optimizer) fold(e *expr) *expr {
	value, err := evaluate.Constant(o.env, e.Lower(nil))
	if err != nil {
		return e
	}
	return logical.NewLiteral(e.Type, value)
}

// nullWhen reports whether e is NULL whenever all the given columns are.
func (o *optimizer) nullWhen(e *expr, columns logical.ColumnSet) bool {
	isNull := func(arg *expr) bool { return o.nullWhen(arg, columns) }
	switch e.Kind {
	case logical.Column:
		return columns[e.ID]
	case logical.Cast, logical.Field:
		return isNull(e.Args[0])
	case logical.In:
		return len(e.Value.Items) > 0 && isNull(e.Args[0])
	case logical.Call:
		if slices.ContainsFunc(e.Args, isNull) {
			bound, err := o.bind(e)
			return err == nil && !bound.SeesNulls
		}
	}
	return false
}

// rejectsNulls reports whether the condition c cannot hold when all the given columns are NULL.
func (o *optimizer) rejectsNulls(c *expr, columns logical.ColumnSet) bool {
	rejects := func(arg *expr) bool { return o.rejectsNulls(arg, columns) }
	switch {
	case c.Kind == logical.And:
		return slices.ContainsFunc(c.Args, rejects)
	case c.Kind == logical.Or:
		return all(c.Args, rejects)
	case c.IsCall("isnotnull"):
		return o.nullWhen(c.Args[0], columns)
	}
	return o.nullWhen(c, columns)
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
