package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// MayMatch is false only if no row within the statistics can pass all the filters.
func MayMatch(filters []*plan.Expr, stats func(column int) format.Stats) bool {
	return !slices.ContainsFunc(filters, func(e *plan.Expr) bool { return !pruner(stats).mayBe(true, e) })
}

// MustMatch is true only if every row within the statistics passes a filter.
func MustMatch(filter *plan.Expr, stats func(column int) format.Stats) bool {
	return pruner(stats).neverNull(filter) && !pruner(stats).mayBe(false, filter)
}

// neverNull is true only of what also cannot fail.
func (p pruner) neverNull(e *plan.Expr) bool {
	switch {
	case e.Kind == plan.Literal:
		return !e.Value.Null
	case e.Kind == plan.And, e.Kind == plan.Or,
		e.Kind == plan.Call && (e.Name == "not" || e.Name == "isnotnull" || negated[e.Name] != ""):
		return !slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return !p.neverNull(arg) })
	default:
		return p.statsOf(e).NoNulls
	}
}

// pruner evaluates conditions over statistics in place of rows. It gives the statistics of each column.
type pruner func(column int) format.Stats

var (
	mirrored = map[string]string{"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=", "<=>": "<=>"}
	negated  = map[string]string{"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
)

// mayBe reports whether e can be want, and so not NULL, in some row.
func (p pruner) mayBe(want bool, e *plan.Expr) bool {
	switch e.Kind {
	case plan.Literal:
		return !e.Value.Null && (e.Value.Int != 0) == want
	case plan.Column:
		return mayCompare(p(e.Index), e.Type, "=", vector.Bool(want))
	case plan.And, plan.Or:
		if (e.Kind == plan.Or) == want {
			return slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return p.mayBe(want, arg) })
		}
		return !slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return !p.mayBe(want, arg) })
	case plan.In:
		s := p.statsOf(e.Args[0])
		return !want || slices.ContainsFunc(e.Value.Items, func(x vector.Value) bool { return mayCompare(s, e.Args[0].Type, "=", x) })
	case plan.Call:
		return p.callMayBe(want, e)
	default:
		return true
	}
}

func (p pruner) callMayBe(want bool, e *plan.Expr) bool {
	switch e.Name {
	case "not":
		return p.mayBe(!want, e.Args[0])
	case "isnull", "isnotnull":
		s := p.statsOf(e.Args[0])
		if (e.Name == "isnull") != want {
			return !s.AllNull
		} else {
			return !s.NoNulls
		}
	case "startswith", "like":
		return !want || p.mayStartWith(e)
	}
	op, ok := mirrored[e.Name]
	if !ok {
		return true
	}
	side, constant := e.Args[1], e.Args[0]
	if side.Kind == plan.Literal {
		side, constant, op = constant, side, e.Name
	}
	if constant.Kind != plan.Literal || side.Type.Scale != constant.Type.Scale || !sameStorage(side.Type, constant.Type) {
		return true
	}
	if op == "<=>" {
		return !want || constant.Value.Null || mayCompare(p.statsOf(side), side.Type, "=", *constant.Value)
	}
	if !want {
		op = negated[op]
	}
	return mayCompare(p.statsOf(side), side.Type, op, *constant.Value)
}

func sameStorage(a, b types.Type) bool { return a.Kind == b.Kind || a.IsIntegral() && b.IsIntegral() }

// statsOf sees through a cast that changes no stored value.
func (p pruner) statsOf(e *plan.Expr) format.Stats {
	if e.Kind == plan.Cast {
		from := e.Args[0].Type
		if from.IntegerFitsIn(e.Type) ||
			from.Precision > 0 && from.Precision <= e.Type.Precision && from.Scale == e.Type.Scale {
			s := p.statsOf(e.Args[0])
			s.MayContain = nil // a filter takes values of the column's own type
			return s
		}
	}
	if e.Kind != plan.Column {
		return format.Stats{}
	}
	return p(e.Index)
}

func (p pruner) mayStartWith(e *plan.Expr) bool {
	if len(e.Args) != 2 || e.Args[1].Kind != plan.Literal {
		return true
	}
	prefix, s := e.Args[1].Value.Text, p.statsOf(e.Args[0])
	if i := strings.IndexAny(prefix, `%_\`); i >= 0 && e.Name == "like" {
		prefix = prefix[:i]
	}
	return !s.AllNull && (!s.HasMax || s.Max.Text >= prefix) && (!s.HasMin || s.Min.Text[:min(len(prefix), len(s.Min.Text))] <= prefix)
}

// mayCompare reports whether `column op x` can be true.
func mayCompare(s format.Stats, t types.Type, op string, x vector.Value) bool {
	if s.AllNull || x.Null {
		return false
	}
	low, high := -1, 1 // how the least and the greatest value compare with x
	if s.HasMin && !math.IsNaN(s.Min.Float) {
		low = vector.CompareValues(t, s.Min, x)
	}
	// Writers leave NaN, the greatest float, out of their maxima.
	if s.HasMax && (!t.IsFloating() || op == "=" && !math.IsNaN(x.Float)) {
		high = vector.CompareValues(t, s.Max, x)
	}
	switch op {
	case "=":
		return low <= 0 && high >= 0 && (s.MayContain == nil || s.MayContain(x))
	case "!=":
		return low != 0 || high != 0
	case "<":
		return low < 0
	case "<=":
		return low <= 0
	case ">":
		return high > 0
	default:
		return high >= 0
	}
}
