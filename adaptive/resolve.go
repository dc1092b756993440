package adaptive

import (
	"math"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/aggregate"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// largestTopN is the most rows that a top-N keeps in memory. Past it, the rows are sorted.
const largestTopN = 1 << 17

// resolve runs the exchanges that a node needs, and returns the fragment that is left.
func (e *execution) resolve(node *plan.Node) (*plan.Node, error) {
	if !e.isShared(node) {
		return e.resolveOwn(node)
	}
	if e.computed[node] == nil {
		fragment, err := e.resolveOwn(node)
		if err != nil {
			return nil, err
		}
		s, err := e.gather(fragment)
		if err != nil {
			return nil, err
		}
		if s.pinned, e.computed[node] = true, s; e.reused[node] {
			e.decide(s, settings.ReuseExchanges, "identical subplans computed once: %d rows", s.Rows)
		}
	}
	return e.readFreely(e.computed[node]), nil
}

func (e *execution) isShared(node *plan.Node) bool {
	switch node.Op.(type) {
	case *plan.Values, *plan.Range, *plan.Previous:
		return false // these are no dearer to make again than to read back
	default:
		return e.parents[node] > 1
	}
}

// resolveOwn is the one place that knows which distribution each operator needs.
func (e *execution) resolveOwn(node *plan.Node) (*plan.Node, error) {
	switch op := node.Op.(type) {
	case *plan.Scan:
		return e.resolveScan(node, op)
	case *plan.Join:
		return e.resolveJoin(node, op)
	case *plan.Filter:
		node = e.boundRanks(node, op)
	case *plan.TopN:
		var err error
		if node, err = e.pushTopKeys(node, op); err != nil {
			return nil, err
		}
	case *plan.Aggregate:
		if fragment, err := e.resolveExtremes(node, op); fragment != nil || err != nil {
			return fragment, err
		}
		node = e.markCounted(node, op)
	case *plan.Limit:
		var err error
		if node, err = e.tryFirstRows(node, op); err != nil {
			return nil, err
		}
	case *plan.Recursive:
		return e.resolveRecursive(node, op)
	case *plan.Previous:
		return e.readFreely(e.previous[op.ID]), nil
	}
	inputs := make([]*plan.Node, len(node.Inputs))
	for i, input := range node.Inputs {
		var err error
		if inputs[i], err = e.resolve(input); err != nil {
			return nil, err
		}
	}
	node = node.With(node.Op, inputs...)
	switch op := node.Op.(type) {
	case *plan.Exchange:
		return e.resolveExchange(inputs[0], op)
	case *plan.Aggregate:
		return e.resolveAggregate(node, op)
	case *plan.Dedupe:
		partial := node.With(&plan.Dedupe{Keys: op.Keys, Order: op.Order, Step: plan.Partial}, inputs[0])
		input, err := e.groupedBy(partial, op.Keys)
		return node.With(&plan.Dedupe{Keys: op.Keys, Order: op.Order, Step: plan.Final}, input), err
	case *plan.Window:
		return e.resolveWindow(node, op)
	case *plan.Sort:
		if op.Local {
			return node, nil
		}
		return e.sorted(inputs[0], op.Keys)
	case *plan.TopN:
		return e.resolveTopN(inputs[0], op)
	case *plan.Limit:
		return e.limited(inputs[0], op)
	default:
		return node, nil
	}
}

func (e *execution) resolveScan(node *plan.Node, op *plan.Scan) (*plan.Node, error) {
	if op.Shared > 0 {
		if fragment, err := e.readShared(node, op); fragment != nil || err != nil {
			return fragment, err
		}
	}
	scan, err := e.job.Inputs().Scan(e.shared().NewTask(e.ctx), op)
	if err != nil {
		return nil, err
	}
	planned, summary, err := scan.Plan(e.ctx)
	e.report.Scans = append(e.report.Scans, summary)
	return node.With(planned), err
}

// resolveExchange runs an exchange that the user asked for.
func (e *execution) resolveExchange(input *plan.Node, op *plan.Exchange) (*plan.Node, error) {
	s, err := e.exchange(input, *op, 0)
	switch {
	case err != nil:
		return nil, err
	case op.By == plan.ByRange:
		return e.readRanges(s, op.Partitions), nil
	case op.Partitions == 0:
		return e.readFreely(s), nil
	case op.By == plan.Gather:
		return s.read(evenRuns(sizesOf(s), op.Partitions)...), nil
	default:
		return s.read(singly(op.Partitions)...), nil
	}
}

func (e *execution) resolveAggregate(node *plan.Node, op *plan.Aggregate) (*plan.Node, error) {
	if aggregate.IsHolistic(e.Functions, op) {
		input, err := e.groupedBy(node.Inputs[0], op.Keys)
		return node.With(op, input), err
	}
	partial := node.With(&plan.Aggregate{Keys: op.Keys, Calls: op.Calls, Step: plan.Partial}, node.Inputs[0])
	var err error
	if partial.Schema, err = aggregate.PartialSchema(e.Functions, node); err != nil {
		return nil, err
	}
	keys := make([]int, len(op.Keys))
	for i := range keys {
		keys[i] = i
	}
	var input *plan.Node
	if len(keys) == 0 {
		input, err = e.tree(partial, &plan.Aggregate{Calls: finalCalls(op.Calls), Step: plan.Intermediate})
	} else {
		input, err = e.groupedBy(partial, keys)
	}
	return node.With(&plan.Aggregate{Keys: keys, Calls: finalCalls(op.Calls), Step: plan.Final}, input), err
}

// finalCalls keeps the arguments, which say how each call is bound, but not the filters, which have been applied.
func finalCalls(calls []plan.AggregateCall) []plan.AggregateCall {
	final := make([]plan.AggregateCall, len(calls))
	for i, call := range calls {
		final[i] = plan.AggregateCall{Name: call.Name, Args: call.Args}
	}
	return final
}

// groupedBy brings the rows with equal keys into one unit. Without keys there is exactly one.
func (e *execution) groupedBy(fragment *plan.Node, keys []int) (*plan.Node, error) {
	if len(keys) == 0 {
		return e.single(fragment, 0)
	}
	s, err := e.exchange(fragment, plan.Exchange{By: plan.ByHash, Keys: keys}, 0)
	if err != nil {
		return nil, err
	}
	if s, err = e.splitOversized(s); err != nil {
		return nil, err
	}
	return s.read(e.coalesce(s, sizesOf(s), e.unitSize(s.Bytes, cachedUnit))...), nil
}

func (e *execution) single(fragment *plan.Node, stopAfter int64) (*plan.Node, error) {
	s, err := e.exchange(fragment, plan.Exchange{}, stopAfter)
	if err != nil {
		return nil, err
	}
	return s.read(shuffle.Everything), nil
}

// sorted cuts the rows into ranges that each fit in memory, however many are tied, so no sort has to spill.
func (e *execution) sorted(fragment *plan.Node, keys []plan.SortKey) (*plan.Node, error) {
	s, err := e.exchange(fragment, plan.Exchange{By: plan.ByRange, Order: keys, Splittable: true}, 0)
	if err != nil {
		return nil, err
	}
	return fragment.With(&plan.Sort{Keys: keys, Local: true}, e.readRanges(s, 0)), nil
}

func (e *execution) resolveTopN(input *plan.Node, op *plan.TopN) (*plan.Node, error) {
	if op.Count > largestTopN {
		sorted, err := e.sorted(input, op.Keys)
		if err != nil {
			return nil, err
		}
		return e.limited(sorted, &plan.Limit{Count: op.Count})
	}
	var err error
	if input.Units() != 1 {
		input, err = e.tree(input.With(&plan.TopN{Keys: op.Keys, Count: op.Count, Step: plan.Partial}, input), op)
	}
	if err != nil {
		return nil, err
	}
	return input.With(&plan.TopN{Keys: op.Keys, Count: op.Count, Step: plan.Final}, input), nil
}

func (e *execution) limited(input *plan.Node, op *plan.Limit) (*plan.Node, error) {
	if op.Count == 0 {
		return empty(input), nil
	}
	if input.Units() > 1 {
		var needed int64
		if op.Count > 0 {
			needed = min(op.Count, math.MaxInt64-op.Offset) + op.Offset
			input = input.With(&plan.Limit{Count: needed, Step: plan.Partial}, input)
		}
		var err error
		if input, err = e.single(input, needed); err != nil {
			return nil, err
		}
	}
	return input.With(op, input), nil
}

// empty has node's columns and no rows.
func empty(node *plan.Node) *plan.Node {
	return &plan.Node{Op: &plan.Values{Batches: []*vector.Batch{}}, Schema: node.Schema}
}
