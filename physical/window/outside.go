package window

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// outside is the part of a partition that lies before or after a unit.
type outside struct {
	rows, peers int
	states      vector.Vector // of the call in hand, one for each unit, in order

	summaries []int32 // the edge rows that hold those
	nearest   []int32 // the edge rows that are within reach, in order
}

// cutWindow is the final step.
type cutWindow struct {
	*window
	reach  int
	edges  *vector.Batch
	widths []int // where each unit's edge rows start, and then their number
	wider  *window
}

// NewCut makes one worker's operator for the final step, given all that the partial step yielded.
func NewCut(w *operator.Worker, node *plan.Node, input operator.Operator, edges *vector.Batch) (operator.Operator, error) {
	op := *node.Op.(*plan.Window)
	cut, _ := PlanCut(&op)
	op.Calls = slices.Clone(op.Calls)
	for i, call := range op.Calls {
		if isCumulative(call) {
			op.Calls[i] = asAggregate(call)
		}
	}
	node = node.With(&op, node.Inputs...)
	c := &cutWindow{window: newWindow(w, node, input), wider: newWindow(w, node, nil), reach: cut.Reach, edges: edges.Clone()}
	c.wider.buffer = operator.NewBuffer(w, node.Inputs[0].Schema) // flat, since it is appended to directly
	for row, units := 0, c.total(edgeUnit); row <= len(units); row++ {
		if row == 0 || row == len(units) || units[row] != units[row-1] {
			c.widths = append(c.widths, row)
		}
	}
	return c, c.bind(node)
}

func (c *cutWindow) total(column int) []int64 {
	return c.edges.Columns[len(c.buffer.Columns)+column].Ints
}

func (c *cutWindow) Start(unit int) error {
	if err := c.load(unit); err != nil || c.buffer.Len == 0 {
		return err
	}
	first, _ := slices.BinarySearch(c.total(edgeUnit), int64(unit))
	own, _ := slices.BinarySearch(c.widths, first)
	c.look(&c.rows.before, own, -1, 0)
	c.look(&c.rows.after, own, 1, c.rows.Len-1)
	c.wider.buffer.Reset()
	states := c.edges.Columns[len(c.buffer.Columns)+edgeStates:]
	for i, call := range c.op.Calls {
		if isCumulative(call) {
			c.rows.before.states.Take(states[0], c.rows.before.summaries)
			c.rows.after.states.Take(states[0], c.rows.after.summaries)
			states = states[1:]
		}
		if err := c.evaluate(i, call); err != nil {
			return err
		}
	}
	c.finish()
	return nil
}

// look gathers what lies in one direction of the partition of one of the unit's rows.
func (c *cutWindow) look(o *outside, own, step, row int) {
	*o = outside{}
	keys := ascending(c.op.PartitionBy)
	for u := own + step; u >= 0 && u < len(c.widths)-1; u += step {
		at := c.widths[u+vector.Bit(step < 0)] - vector.Bit(step < 0) // the edge row that is nearest
		if vector.CompareRows(c.edges, at, &c.rows.Batch, row, keys) != 0 {
			break
		}
		rows := int(c.total(edgeRows)[at])
		for i := range min(rows, c.reach-len(o.nearest)) {
			o.nearest = append(o.nearest, int32(at+i*step))
		}
		o.rows, o.peers, o.summaries = o.rows+rows, o.peers+int(c.total(edgePeers)[at]), append(o.summaries, int32(at))
	}
	if step < 0 {
		slices.Reverse(o.nearest)
		slices.Reverse(o.summaries)
	}
}

// evaluate runs a call that looks at nearby rows over the unit with its neighbours' edges added.
func (c *cutWindow) evaluate(i int, call plan.WindowCall) error {
	if rankings[call.Name] != nil || isCumulative(call) {
		return c.evaluators[i](&c.rows, c.results.Columns[i])
	}
	if rows := c.wider.buffer; rows.Len == 0 {
		rows.AppendRows(c.edges, c.rows.before.nearest)
		rows.Append(&c.rows.Batch)
		rows.AppendRows(c.edges, c.rows.after.nearest)
		c.wider.arrange()
	}
	all, skipped := new(vector.Vector), len(c.rows.before.nearest)
	if err := c.evaluators[i](&c.wider.rows, all); err != nil {
		return err
	}
	c.results.Columns[i].Slice(all, skipped, skipped+c.rows.Len)
	return nil
}
