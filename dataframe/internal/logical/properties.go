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
	args := make([]function.Arg, len(c.Args))
	for i, arg := range c.Args {
		args[i].Type = arg.Type
		if arg.Kind == Literal {
			args[i].Const = arg.Value
		}
	}
	bound, err := env.Lookup(c.Name).Aggregate(env, args)
	return err == nil && bound.Exact
}
