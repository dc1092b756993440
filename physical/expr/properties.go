package expr

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// IsVolatile reports whether any of exprs has a call that must not be skipped, repeated or moved.
// See [function.Function.Volatile].
func IsVolatile(env *function.Env, exprs ...*plan.Expr) bool {
	return callsAny(env, exprs, func(f *function.Function) bool { return f.Volatile })
}

// IsDeterministic reports whether all of exprs give the same results when they are computed again for the same row.
// See [function.Function.Deterministic].
func IsDeterministic(env *function.Env, exprs ...*plan.Expr) bool {
	return !callsAny(env, exprs, func(f *function.Function) bool { return !f.Deterministic })
}

func callsAny(env *function.Env, exprs []*plan.Expr, test func(*function.Function) bool) bool {
	return slices.ContainsFunc(exprs, func(e *plan.Expr) bool {
		if e.Kind == plan.Call {
			if f := env.Lookup(e.Name); f != nil && test(f) {
				return true
			}
		}
		return callsAny(env, e.Args, test)
	})
}

// IsExactAggregate reports whether a call gives the very same result for the same rows in any order.
func IsExactAggregate(env *function.Env, call plan.AggregateCall) bool {
	bound, err := BindAggregate(env, call)
	return err == nil && bound.Exact
}
