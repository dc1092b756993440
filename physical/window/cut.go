package window

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// longestReach bounds how many boundary rows the partial step yields at each end of a unit.
const longestReach = 4096

// Cut says how a window is computed when its partitions are too large for one worker.
//
// The rows are sorted and cut into units, which are read in two passes. The partial step yields each unit's boundary
// rows: its first and last few rows, each with a summary of the unit's part of that row's partition. The final step
// has the boundary rows of all units, and learns from them what lies outside its own unit.
//
// That is enough for ranks, for running and whole-partition aggregates, and for frames of a few rows. For any other
// call the window is marked plan.Window.ReadsNeighbors, and the final step also loads the units in which frames start and end.
type Cut struct {
	Order     []plan.SortKey // by which the rows are cut
	Reach     int            // the number of boundary rows at each end of a unit; at least 1
	NeedPeers bool           // rows that tie must be in one unit
}

// The columns that follow the input's in a boundary row. A state follows for each call that has a summary.
const (
	boundaryUnit = iota
	boundaryRows
	boundaryPeers
	boundaryStates
)

// PlanCut says how to cut a window's rows. It reports false if the window must be marked ReadsNeighbors first.
func PlanCut(op *plan.Window) (cut Cut, ok bool) {
	cut.Order = append(ascending(op.PartitionBy), op.OrderBy...)
	cut.Reach = 1
	if op.ReadsNeighbors {
		return cut, true
	}
	for _, call := range op.Calls {
		hasOffset := call.Start.Kind == plan.AtOffset || call.End.Kind == plan.AtOffset
		switch {
		case rankings[call.Name] != nil:
		case isShift(call) && !call.IgnoreNulls:
			cut.Reach = max(cut.Reach, distance(int64(intArgument(call, 1, 1))))
		case isShift(call), call.Range && hasOffset:
			return cut, false
		case !isCumulative(call):
			cut.Reach = max(cut.Reach, distance(call.Start.Rows), distance(call.End.Rows))
		case call.Name == "nth_value" || hasOffset:
			return cut, false
		}
		cut.NeedPeers = cut.NeedPeers || usesPeers(call)
	}
	return cut, cut.Reach <= longestReach
}

// CanReadNeighbors reports whether a window gains from being cut with ReadsNeighbors. It does not if it has a running
// aggregate that keeps every value, such as a running median, because each unit would load all the units before it.
func CanReadNeighbors(env *function.Env, op *plan.Window) bool {
	return !slices.ContainsFunc(op.Calls, func(call plan.WindowCall) bool {
		return isAggregate(call) && isCumulative(call) && !coversPartition(call) && keepsValues(env, call)
	})
}

func distance(rows int64) int {
	rows = min(max(rows, -2*longestReach), 2*longestReach)
	return int(max(rows, -rows))
}

func isShift(call plan.WindowCall) bool { return call.Name == "lag" || call.Name == "lead" }

func isAggregate(call plan.WindowCall) bool {
	return rankings[call.Name] == nil && pickers[call.Name] == nil
}

// isCumulative is true of a call whose frame runs to an end of the partition.
func isCumulative(call plan.WindowCall) bool {
	return rankings[call.Name] == nil && !isShift(call) && (call.Start.Kind == plan.Unbounded || call.End.Kind == plan.Unbounded)
}

// readsNearbyRows is true of a call whose frame has no edge at an end of the partition.
func readsNearbyRows(call plan.WindowCall) bool {
	return rankings[call.Name] == nil && !isCumulative(call)
}

func coversPartition(call plan.WindowCall) bool {
	return call.Start.Kind == plan.Unbounded && call.End.Kind == plan.Unbounded
}

// keepsValues is true of an aggregate whose state grows with its rows.
func keepsValues(env *function.Env, call plan.WindowCall) bool {
	bound, err := expr.BindAggregate(env, call.AggregateCall)
	return err == nil && bound.State.Kind == types.KindArray
}

// asAggregate gives a cumulative call in a form that has a state.
func asAggregate(call plan.WindowCall) plan.WindowCall {
	if pickers[call.Name] != nil {
		call.Name = map[string]string{"first_value": "first", "last_value": "last"}[call.Name]
		call.Args = []*plan.Expr{call.Args[0], plan.LiteralOf(types.Boolean, vector.Bool(call.IgnoreNulls))}
	}
	return call
}

// summaryOf is the aggregate whose state the partial step yields for a call, if the call has one.
func summaryOf(env *function.Env, op *plan.Window, call plan.WindowCall) (summary plan.AggregateCall, ok bool) {
	switch {
	case !op.ReadsNeighbors && isCumulative(call):
		return asAggregate(call).AggregateCall, true
	case !op.ReadsNeighbors, rankings[call.Name] != nil:
		return summary, false
	case isAggregate(call):
		return call.AggregateCall, coversPartition(call) || !keepsValues(env, call)
	default:
		return plan.AggregateCall{Name: "count", Args: call.Args[:1]}, call.IgnoreNulls
	}
}

// EdgeSchema is the schema of the boundary rows that the partial step yields.
func EdgeSchema(env *function.Env, op *plan.Window, input types.Schema) (types.Schema, error) {
	schema := append(slices.Clip(input), types.Field{Name: "unit", Type: types.Long},
		types.Field{Name: "rows", Type: types.Long}, types.Field{Name: "peers", Type: types.Long})
	for _, call := range op.Calls {
		if summary, ok := summaryOf(env, op, call); ok {
			bound, err := expr.BindAggregate(env, summary)
			if err != nil {
				return nil, err
			}
			schema = append(schema, types.Field{Name: call.Name, Type: bound.State})
		}
	}
	return schema, nil
}
