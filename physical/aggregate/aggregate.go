// Package aggregate groups rows by key. Its reducers serve both the partial and the final step.
package aggregate

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Hash is one worker's hash aggregate. A table numbers the distinct keys, and each call's accumulator keeps its state
// for all groups in columns, indexed by those numbers. The partial step yields the keys and a state for each call,
// which are the final step's input.
type Hash struct {
	op         *plan.Aggregate
	table      *keys.Table
	calls      []*Call
	groups     []int32
	keys       vector.Batch
	flat       vector.Vector
	joinedKeys joinedKeys
	totals     function.Totals
	runs       runs
	ofRuns     []int32
	lookups    int // how many keys of the last batch were looked up
	hasLanes   bool
	reading    bool
	cursor     operator.Cursor
	out        *vector.Batch
	passed     vector.Batch

	rereading []*Call // in a later pass, the calls that asked for it
}

// NewHash makes one worker's aggregate for a node.
func NewHash(w *operator.Worker, node *plan.Node) (*Hash, error) {
	op := node.Op.(*plan.Aggregate)
	h := &Hash{op: op, table: keys.NewTable(node.Schema[:len(op.Keys)].Types()), out: vector.NewBatch(node.Schema)}
	_, canReread := node.Inputs[0].Op.(*plan.ShuffleRead)
	for _, spec := range op.Calls {
		call, err := NewCall(w, spec)
		if err != nil {
			return nil, err
		}
		if canReread && op.Step == plan.Whole && call.Bound.NewMultiPass != nil {
			call.Accumulator, call.nextPass = call.Bound.NewMultiPass(int64(w.Share()) / int64(4*len(op.Calls)))
		}
		h.calls = append(h.calls, call)
	}
	return h, nil
}

// IsHolistic reports whether a partial step would only copy the rows, because some call keeps them all.
// A sketch does so too, if the planner expects many groups of modest size.
func IsHolistic(env *function.Env, node *plan.Node) bool {
	// Where the planner knows nothing of the keys, it guesses at groups of fewer than leastKnownGroup rows.
	const manyGroups, leastKnownGroup, smallestSketchedGroup = 1000, 8, 50_000
	groupRows := node.Inputs[0].Rows / max(node.Rows, 1)
	hasModestGroups := node.Rows >= manyGroups && groupRows >= leastKnownGroup && groupRows < smallestSketchedGroup
	return slices.ContainsFunc(node.Op.(*plan.Aggregate).Calls, func(call plan.AggregateCall) bool {
		bound, err := expr.BindAggregate(env, call)
		return err == nil && (bound.Holistic || bound.Sketch && hasModestGroups)
	})
}

// PartialSchema is what the partial step of an aggregate yields.
func PartialSchema(env *function.Env, node *plan.Node) (types.Schema, error) {
	op := node.Op.(*plan.Aggregate)
	schema := append(types.Schema(nil), node.Schema...)
	for i, call := range op.Calls {
		bound, err := expr.BindAggregate(env, call)
		if err != nil {
			return nil, err
		}
		schema[len(op.Keys)+i].Type = bound.State
	}
	return schema, nil
}

// Add takes in rows, or in the final step states.
func (h *Hash) Add(batch *vector.Batch) error {
	before := h.table.Len()
	h.findGroups(h.keys.Pick(batch, h.op.Keys))
	if h.rereading != nil {
		return h.addAgain(batch)
	}
	states := h.table.Len()
	if before == 0 && h.op.Step == plan.Partial {
		h.startLanes(batch.Len)
	}
	if h.hasLanes && states > mostGroupsWithLanes {
		if err := h.mergeLanes(before); err != nil {
			return err
		}
	}
	if h.hasLanes {
		spreadOverLanes(h.groups)
		states *= lanes
	}
	var totals *function.Totals
	if states > 1 && states < batch.Len/8 {
		totals = &h.totals
		totals.Reset(h.groups, states)
	}
	for i, call := range h.calls {
		call.Resize(states)
		var err error
		if h.op.Step >= plan.Final {
			err = call.Merge(h.groups, batch.Columns[len(h.op.Keys)+i].Flat(&h.flat))
		} else {
			err = call.add(h.groups, call.picked.Pick(batch, call.columns), totals)
		}
		if err != nil {
			return err
		}
	}
	return h.checkBudget()
}

func (h *Hash) findGroups(keys *vector.Batch) {
	h.lookups = keys.Len
	if h.joinedKeys.applies(keys) {
		h.groups = h.joinedKeys.insert(h.table, keys, h.groups)
		return
	}
	if isCostly(keys) {
		if heads := h.runs.collapse(keys); heads != nil {
			h.lookups, h.ofRuns = heads.Len, h.table.Insert(heads.Columns, heads.Len, h.ofRuns)
			h.groups = h.runs.spread(h.groups, h.ofRuns)
			return
		}
	}
	h.groups = h.table.Insert(keys.Columns, keys.Len, h.groups)
}

// isCostly reports whether looking keys up costs more than comparing each with the one before.
func isCostly(keys *vector.Batch) bool {
	return slices.ContainsFunc(keys.Columns, func(v *vector.Vector) bool {
		return v.Dict == nil && (len(keys.Columns) > 1 || v.Class == vector.Strings)
	})
}

// Lookups is how many rows of the last batch were looked up. The others followed a row of their group.
func (h *Hash) Lookups() int { return h.lookups }

// Bypass makes each run of rows its own group, without the table, for a partial step that is not reducing.
func (h *Hash) Bypass(batch *vector.Batch) (*vector.Batch, error) {
	out := h.passed.Pick(batch, h.op.Keys)
	groups := vector.AllRows(batch.Len)
	if heads := h.runs.collapse(out); heads != nil {
		h.groups = h.runs.spread(h.groups, groups)
		out.Len = heads.Len
		out.Columns = append(out.Columns[:0], heads.Columns...)
		groups = h.groups
	}
	for i, call := range h.calls {
		call.Resize(0)
		call.Resize(out.Len)
		if err := call.Add(groups, batch); err != nil {
			return nil, err
		}
		state := h.out.Columns[len(h.op.Keys)+i]
		if err := call.State(0, out.Len, state); err != nil {
			return nil, err
		}
		out.Columns = append(out.Columns, state)
	}
	return out, nil
}

// Next yields the groups.
func (h *Hash) Next() (*vector.Batch, error) {
	if h.hasLanes {
		if err := h.mergeLanes(h.table.Len()); err != nil {
			return nil, err
		}
	}
	if !h.reading {
		groups := h.table.Len()
		if len(h.op.Keys) == 0 && h.op.Step != plan.Partial {
			groups = 1
		}
		for _, call := range h.calls {
			call.Resize(groups)
		}
		h.reading, h.cursor = true, operator.Over(groups)
	}
	from, to := h.cursor.NextFor(len(h.out.Columns))
	if from == to {
		return nil, nil
	}
	h.out.Len = to - from
	for c := range h.op.Keys {
		h.table.Keys(c, from, to, h.out.Columns[c])
	}
	for i, call := range h.calls {
		read := call.Result
		if h.op.Step == plan.Partial || h.op.Step == plan.Intermediate {
			read = call.State
		}
		if err := read(from, to, h.out.Columns[len(h.op.Keys)+i]); err != nil {
			return nil, err
		}
	}
	return h.out, nil
}

// Reset forgets the groups.
func (h *Hash) Reset() {
	h.reading, h.hasLanes, h.joinedKeys.table = false, false, nil
	h.rereading = nil
	h.table.Reset()
	for _, call := range h.calls {
		call.Resize(0)
	}
}

// Ordered reports whether all keys have come in ascending order.
func (h *Hash) Ordered() bool { return h.table.Ordered() }

// Len is the number of groups.
func (h *Hash) Len() int { return h.table.Len() }

// Size is about the bytes that they take.
func (h *Hash) Size() int64 {
	size := h.table.Size() + h.joinedKeys.size()
	for _, call := range h.calls {
		size += call.Size()
	}
	return size
}
