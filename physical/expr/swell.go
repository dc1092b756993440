package expr

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Swells reports whether any of exprs may make values far larger than its input, as sequence and repeat do.
func Swells(env *function.Env, exprs ...*plan.Expr) bool {
	return slices.ContainsFunc(exprs, func(e *plan.Expr) bool { return e != nil && (swells(env, e) || Swells(env, e.Args...)) })
}

func swells(env *function.Env, e *plan.Expr) bool {
	if e.Kind != plan.Call {
		return false
	}
	f := env.Lookup(e.Name)
	return f != nil && f.Swells != nil && f.Swells(Args(e.Args))
}

// spannedBytes is about the size of the strings or lists in v, without what else lies in buffers that it shares.
func spannedBytes(v *vector.Vector) (bytes int64) {
	for _, span := range v.Spans {
		bytes += int64(span.Len())
	}
	if v.Class == vector.Lists {
		bytes *= 8
	}
	return bytes
}
