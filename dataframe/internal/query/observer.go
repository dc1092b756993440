package query

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Observer computes aggregates over rows while they pass on to the rest of a query, so the rows are computed only once.
// It sees only those that the query asks for, and sees them again if a task is retried.
type Observer struct {
	// Plan yields the rows. It has the columns of the input that is observed, under new IDs.
	Plan *logical.Node

	metrics, aggregate *logical.Node
	bound              []function.Aggregate
	rows               atomic.Int64

	mutex sync.Mutex
	idle  []*partialMetrics // a worker takes one for each batch, so that workers do not wait for each other
}

// partialMetrics has an accumulator for each call, over some of the rows.
type partialMetrics struct {
	accumulators []function.Accumulator
	groups       []int32 // all 0, since there is one group
}

// NewObserver takes a plan that computes one row of metrics from an Aggregate without keys, DISTINCT or FILTER.
func NewObserver(env *function.Env, metrics *logical.Node) (*Observer, error) {
	o := &Observer{metrics: metrics, aggregate: metrics}
	for !isAggregate(o.aggregate) {
		o.aggregate = o.aggregate.Inputs[0]
	}
	input := o.aggregate.Inputs[0]
	columns, exprs := slices.Clone(input.Columns), slices.Clone(input.Columns)
	for _, call := range o.calls() {
		bound, err := env.Lookup(call.Name).Aggregate(env, logical.DescribeArgs(call.Args))
		if err != nil {
			return nil, err
		}
		o.bound = append(o.bound, bound)
		for _, arg := range call.Args {
			columns, exprs = append(columns, logical.NewColumn(call.Name, arg.Type)), append(exprs, arg)
		}
	}
	o.Plan = &logical.Node{
		Op:      &plan.MapBatches{Map: o.add},
		Inputs:  []*logical.Node{logical.NewProject(input, columns, exprs)},
		Columns: logical.DeclaredColumns(logical.Describe(input)),
	}
	return o, nil
}

func isAggregate(n *logical.Node) bool {
	_, is := n.Op.(*logical.Aggregate)
	return is
}

func (o *Observer) calls() []logical.AggregateCall { return o.aggregate.Op.(*logical.Aggregate).Calls }

// add takes in a batch that has the input's columns and then the calls' arguments, and returns the former.
func (o *Observer) add(_ context.Context, batch *vector.Batch) (*vector.Batch, error) {
	partial := o.take()
	defer o.put(partial)
	o.rows.Add(int64(batch.Len))
	if len(partial.groups) < batch.Len {
		partial.groups = make([]int32, batch.Len)
	}
	width := len(o.Plan.Columns)
	next := width
	for i, call := range o.calls() {
		args := make([]*vector.Vector, len(call.Args))
		for j := range args {
			args[j] = batch.Columns[next].Flat(new(vector.Vector))
			next++
		}
		if err := partial.accumulators[i].Update(partial.groups[:batch.Len], args); err != nil {
			return nil, err
		}
	}
	return &vector.Batch{Len: batch.Len, Columns: batch.Columns[:width]}, nil
}

func (o *Observer) take() *partialMetrics {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if last := len(o.idle) - 1; last >= 0 {
		partial := o.idle[last]
		o.idle = o.idle[:last]
		return partial
	}
	partial := new(partialMetrics)
	for _, bound := range o.bound {
		accumulator := bound.New()
		accumulator.Resize(1)
		partial.accumulators = append(partial.accumulators, accumulator)
	}
	return partial
}

func (o *Observer) put(partial *partialMetrics) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.idle = append(o.idle, partial)
}

// Rows is how many rows have passed.
func (o *Observer) Rows() int64 { return o.rows.Load() }

// Metrics is a plan that yields the one row of metrics. Call it once, after the query has ended.
func (o *Observer) Metrics() (*logical.Node, error) {
	total := o.take()
	results := &vector.Batch{Len: 1}
	for i, accumulator := range total.accumulators {
		for _, partial := range o.idle {
			state := vector.New(o.bound[i].State, 0)
			if err := partial.accumulators[i].State(0, 1, state); err != nil {
				return nil, err
			}
			if err := accumulator.Merge([]int32{0}, state); err != nil {
				return nil, err
			}
		}
		results.Columns = append(results.Columns, vector.New(o.bound[i].Result, 0))
		if err := accumulator.Result(0, 1, results.Columns[i]); err != nil {
			return nil, err
		}
	}
	return o.overResults(o.metrics, results), nil
}

// overResults copies the projections above the Aggregate, with the results in its place.
func (o *Observer) overResults(n *logical.Node, results *vector.Batch) *logical.Node {
	if n == o.aggregate {
		return &logical.Node{Op: &plan.Values{Batches: []*vector.Batch{results}}, Columns: n.Columns}
	}
	return n.MapInputs(func(input *logical.Node) *logical.Node { return o.overResults(input, results) })
}
