package sparksql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// key renders a sort key, in which a bare number would be taken for a position.
func (r *Renderer) key(e *logical.Expr) string {
	if e.Kind == logical.Literal {
		return cast(r.expr(e), e.Type)
	}
	return r.expr(e)
}

func (r *Renderer) sortKeys(keys []logical.SortKey) string {
	return list(renderEach(keys, func(key logical.SortKey) string {
		direction, nulls := " ASC", " NULLS FIRST"
		if key.Descending {
			direction = " DESC"
		}
		if key.NullsLast {
			nulls = " NULLS LAST"
		}
		return r.key(key.Expr) + direction + nulls
	}))
}

// aggregateCall renders a call, with over after it.
func (r *Renderer) aggregateCall(call logical.AggregateCall, over string) string {
	r.refuseGoFunction(call.Name)
	name, ordered := strings.CutSuffix(call.Name, "_within_group")
	args, suffix := call.Args, ""
	if ordered {
		// Each key came after the plain arguments, as itself and two flags.
		var keys []logical.SortKey
		for n := len(args); n >= 3 && isFlag(args[n-1]) && isFlag(args[n-2]); n = len(args) {
			keys = append(keys, logical.SortKey{Expr: args[n-3], Descending: args[n-2].Value.Int != 0, NullsLast: args[n-1].Value.Int != 0})
			args = args[:n-3]
		}
		slices.Reverse(keys)
		suffix = " WITHIN GROUP (ORDER BY " + r.sortKeys(keys) + ")"
	}
	if call.Filter != nil {
		suffix += " FILTER (WHERE " + r.expr(call.Filter) + ")"
	}
	inside := list(r.exprs(args))
	if call.Distinct {
		inside = "DISTINCT " + inside
	} else if name == "count" && len(args) == 0 {
		inside = "1"
	}
	rest := "(" + inside + ")" + suffix + over
	if name == "corr" { // Spark's own fails on a constant
		return fmt.Sprintf("try_divide(regr_sxy%[1]s, sqrt(regr_sxx%[1]s * regr_syy%[1]s))", rest)
	}
	return name + rest
}

func (r *Renderer) over(partitionBy []*logical.Expr, orderBy []logical.SortKey, frame string) string {
	partitions, order := "", "0" // Spark numbers rows only in some order
	if len(partitionBy) > 0 {
		partitions = "PARTITION BY " + list(renderEach(partitionBy, r.key)) + " "
	}
	if len(orderBy) > 0 {
		order = r.sortKeys(orderBy)
	} else if strings.Count(frame, "UNBOUNDED") == 2 {
		return " OVER (" + partitions + ")"
	}
	return " OVER (" + partitions + "ORDER BY " + order + frame + ")"
}

var frameless = []string{"row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead"}

func (r *Renderer) window(n *logical.Node, op *logical.Window) string {
	values := r.names(n.Inputs[0].Columns)
	for _, call := range op.Calls {
		frame := ""
		if !slices.Contains(frameless, call.Name) {
			frame = " ROWS"
			if call.Range {
				frame = " RANGE"
			}
			frame += " BETWEEN " + r.bound(op, call.Start, "PRECEDING") + " AND " + r.bound(op, call.End, "FOLLOWING")
		}
		over := r.over(op.PartitionBy, op.OrderBy, frame)
		if call.IgnoreNulls {
			over = " IGNORE NULLS" + over
		}
		values = append(values, r.aggregateCall(call.AggregateCall, over))
	}
	return selectFrom(r.selectListAs(n.Columns, values), r.source(n.Inputs[0]))
}

func (r *Renderer) bound(op *logical.Window, bound logical.FrameBound, outward string) string {
	switch {
	case bound.Kind == plan.Unbounded:
		return "UNBOUNDED " + outward
	case bound.Kind == plan.CurrentRow:
		return "CURRENT ROW"
	case bound.Edge == nil && bound.Rows < 0:
		return fmt.Sprint(-bound.Rows, " PRECEDING")
	case bound.Edge == nil:
		return fmt.Sprint(bound.Rows, " FOLLOWING")
	}
	edge := bound.Edge // the key plus or minus a constant
	for edge.Kind == logical.Cast {
		edge = edge.Args[0]
	}
	if (edge.Name == "-") != op.OrderBy[0].Descending {
		return r.constantLiteral(edge.Args[1]) + " PRECEDING"
	}
	return r.constantLiteral(edge.Args[1]) + " FOLLOWING"
}

func (r *Renderer) dedupe(n *logical.Node, op *logical.Dedupe) string {
	number := r.alias()
	numbered := selectFrom(append(r.selectList(n.Columns), "row_number()"+r.over(op.Keys, op.Order, "")+" AS "+number),
		r.source(n.Inputs[0]))
	return selectFrom(r.selectList(n.Columns), "("+numbered+") WHERE "+number+" = 1")
}
