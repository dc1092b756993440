package aggregate

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Call is one aggregate call of one worker: an accumulator, with the program that picks the call's arguments from
// a batch and applies its FILTER. The hash aggregate and the window operator both use it.
type Call struct {
	function.Accumulator
	Bound         function.Aggregate
	name          string
	budget        memory.Budget
	nextPass      func() bool   // nil unless the accumulator may read its rows again
	columns       []int         // that it reads
	args          *expr.Program // over those columns; the filter, if any, is its last result
	rows, groups  []int32
	picked, taken vector.Batch
	passing       vector.Batch
	flats         []vector.Vector
	flatArgs      []*vector.Vector
}

// NewCall binds a call.
func NewCall(w *operator.Worker, spec plan.AggregateCall) (*Call, error) {
	bound, err := expr.BindAggregate(w.Functions, spec)
	if err != nil {
		return nil, err
	}
	n := len(spec.Args)
	inputs := &plan.Expr{Kind: plan.Call, Args: spec.Args}
	if spec.Filter != nil {
		inputs.Args = append(spec.Args[:n:n], spec.Filter)
	}
	c := &Call{Accumulator: bound.New(), Bound: bound, flats: make([]vector.Vector, n), flatArgs: make([]*vector.Vector, n)}
	c.name, c.budget = spec.Name, w.Memory
	inputs, c.columns = inputs.Compact()
	c.args, err = expr.Compile(w.Functions, &w.Position, inputs.Args...)
	return c, err
}

// Add updates groups with the rows of batch that pass the call's filter.
func (c *Call) Add(groups []int32, batch *vector.Batch) error {
	return c.add(groups, c.picked.Pick(batch, c.columns), nil)
}

// AddRows is Add for some rows of batch.
func (c *Call) AddRows(groups []int32, batch *vector.Batch, rows []int32) error {
	return c.add(groups, c.taken.Take(c.picked.Pick(batch, c.columns), rows), nil)
}

// add uses the batch's totals where it can, unless they are nil.
func (c *Call) add(groups []int32, columns *vector.Batch, totals *function.Totals) error {
	args, err := c.args.Eval(columns)
	if err != nil {
		return err
	}
	if n := len(c.flatArgs); len(args.Columns) > n {
		c.rows = args.Columns[n].True(c.rows)
		if len(c.rows) == 0 {
			return nil
		}
		c.groups = memory.Resize(c.groups, len(c.rows))
		vector.Gather(c.groups, groups, c.rows)
		groups, args = c.groups, c.passing.Take(args, c.rows)
	} else if totalled, ok := c.Accumulator.(function.Totalled); ok && totals != nil &&
		!slices.ContainsFunc(args.Columns, mayHaveNull) && totalled.AddTotals(totals, args.Columns) {
		return nil
	}
	for i := range c.flatArgs {
		c.flatArgs[i] = args.Columns[i]
		if arg := args.Columns[i]; arg.Dict != nil {
			c.flats[i].Expand(arg)
			c.flatArgs[i] = &c.flats[i]
		}
	}
	return c.Update(groups, c.flatArgs)
}

func mayHaveNull(v *vector.Vector) bool {
	if v.Dict != nil {
		v = v.Dict
	}
	return len(v.Nulls) > 0
}
