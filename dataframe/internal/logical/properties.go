package logical

import "github.com/shoal-engine/shoal/physical/function"

// IsVolatile reports whether e has a call that must not be skipped, repeated or moved.
// See [function.Function.Volatile].
func (e *Expr) IsVolatile(env *function.Env) bool {
	return e.Contains(func(e *Expr) bool { return e.Kind == Call && env.Lookup(e.Name).Volatile })
}

// IsDeterministic reports whether e gives the same result when it is computed again for the same row.
// A subquery is not taken to, since it may have a LIMIT or a random function. See [function.Function.Deterministic].
func (e *Expr) IsDeterministic(env *function.Env) bool {
	return !e.Contains(func(e *Expr) bool { return e.IsSubquery() || e.Kind == Call && !env.Lookup(e.Name).Deterministic })
}

// CallsGoFunction reports whether e calls one of the session's Go functions.
func (e *Expr) CallsGoFunction(env *function.Env) bool {
	return e.Contains(func(e *Expr) bool { return e.Kind == Call && env.User[e.Name] != nil })
}

// IsExact reports whether a call gives the very same result for the same rows in any order. See [function.Aggregate.Exact].
func (c AggregateCall) IsExact(env *function.Env) bool {
	bound, err := env.Lookup(c.Name).Aggregate(env, DescribeArgs(c.Args))
	return err == nil && bound.Exact
}

// DescribeArgs says what a function's type rule may know of its arguments: their types, and the values of literals.
func DescribeArgs(exprs []*Expr) []function.Arg {
	args := make([]function.Arg, len(exprs))
	for i, e := range exprs {
		args[i].Type = e.Type
		if e.Kind == Literal {
			args[i].Const = e.Value
		}
	}
	return args
}
