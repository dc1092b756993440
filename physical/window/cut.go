package window

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// A partition that is too large for one worker is sorted and cut into units, and takes two passes. The
// partial step yields each unit's edges: its first and last few rows, each with totals of the
// partition that it lies in. From all the edges, the final step learns what lies outside its unit.

// longestReach bounds how many rows an edge holds.
const longestReach = 4096

// Cut says how a window is computed over partitions that are cut into units.
type Cut struct {
	Order     []plan.SortKey // by which the rows are cut
	Reach     int            // the most rows away that any call looks; at least 1
	NeedPeers bool           // rows that tie must be in one unit
}

// The columns that follow the input's in an edge. A state follows for each call that is cumulative.
const (
	edgeUnit = iota
	edgeRows
	edgePeers
	edgeStates
)

// PlanCut reports whether all of a window's calls can be computed that way.
func PlanCut(op *plan.Window) (cut Cut, ok bool) {
	cut.Order, cut.Reach = append(ascending(op.PartitionBy), op.OrderBy...), 1
	for _, call := range op.Calls {
		start, end := call.Start.Kind, call.End.Kind
		switch {
		case rankings[call.Name] != nil:
		case isShift(call) && !call.IgnoreNulls:
			cut.Reach = max(cut.Reach, distance(int64(intArgument(call, 1, 1))))
		case isShift(call), call.Range && (start == plan.AtOffset || end == plan.AtOffset):
			return cut, false
		case !isCumulative(call):
			cut.Reach = max(cut.Reach, distance(call.Start.Rows), distance(call.End.Rows))
		case call.Name == "nth_value" || start == plan.AtOffset || end == plan.AtOffset:
			return cut, false
		}
		cut.NeedPeers = cut.NeedPeers || usesPeers(call)
	}
	return cut, cut.Reach <= longestReach
}

func distance(rows int64) int {
	rows = min(max(rows, -2*longestReach), 2*longestReach)
	return int(max(rows, -rows))
}

func isShift(call plan.WindowCall) bool { return call.Name == "lag" || call.Name == "lead" }

// isCumulative is true of a call whose frame runs to an end of the partition.
func isCumulative(call plan.WindowCall) bool {
	return rankings[call.Name] == nil && !isShift(call) && (call.Start.Kind == plan.Unbounded || call.End.Kind == plan.Unbounded)
}

// asAggregate gives a cumulative call in a form that has a state.
func asAggregate(call plan.WindowCall) plan.WindowCall {
	if pickers[call.Name] != nil {
		call.Name = map[string]string{"first_value": "first", "last_value": "last"}[call.Name]
		call.Args = []*plan.Expr{call.Args[0], plan.LiteralOf(types.Boolean, vector.Bool(call.IgnoreNulls))}
	}
	return call
}

// EdgeSchema is what the partial step yields.
func EdgeSchema(env *function.Env, op *plan.Window, input types.Schema) (types.Schema, error) {
	schema := append(input[:len(input):len(input)], types.Field{Name: "unit", Type: types.Long},
		types.Field{Name: "rows", Type: types.Long}, types.Field{Name: "peers", Type: types.Long})
	for _, call := range op.Calls {
		if isCumulative(call) {
			bound, err := expr.BindAggregate(env, asAggregate(call).AggregateCall)
			if err != nil {
				return nil, err
			}
			schema = append(schema, types.Field{Name: call.Name, Type: bound.State})
		}
	}
	return schema, nil
}
