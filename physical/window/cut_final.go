package window

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// outside is the part of a partition that lies before or after a unit.
type outside struct {
	rows   int
	peers  int           // how many groups of tied rows it has, not counting one that goes on into the unit
	tied   int           // how many of its rows tie with the unit's nearest row
	states vector.Vector // of the call in hand, one for each unit, in order

	summaries []int32 // the boundary rows that hold the units' summaries, in order
	nearest   []int32 // the boundary rows that are within reach, in order
}

// cutWindow is the final step of a Cut. Ranks and cumulative aggregates start from the summaries of the other units.
// Calls that look at nearby rows run over the unit with the nearest boundary rows added at both ends.
type cutWindow struct {
	*window
	reach      int
	boundaries *vector.Batch // those of all units
	unitStarts []int         // where each unit's boundary rows start, and then their number
	wider      *window       // the unit with the nearest boundary rows
}

// NewCut makes one worker's operator for the final step, given all that the partial step yielded.
func NewCut(w *operator.Worker, node *plan.Node, input operator.Operator, boundaries *vector.Batch) (operator.Operator, error) {
	op := *node.Op.(*plan.Window)
	cut, _ := PlanCut(&op)
	node = node.With(&op, node.Inputs...)
	c := &cutWindow{window: newWindow(w, node, input), reach: cut.Reach, boundaries: &vector.Batch{Len: boundaries.Len}}
	for _, column := range boundaries.Columns {
		c.boundaries.Columns = append(c.boundaries.Columns, column.Flat(new(vector.Vector)))
	}
	for row, units := 0, c.total(boundaryUnit); row <= len(units); row++ {
		if row == 0 || row == len(units) || units[row] != units[row-1] {
			c.unitStarts = append(c.unitStarts, row)
		}
	}
	if op.ReadsNeighbors {
		return newNeighborWindow(w, node, c)
	}
	op.Calls = slices.Clone(op.Calls)
	for i, call := range op.Calls {
		if isCumulative(call) {
			op.Calls[i] = asAggregate(call)
		}
	}
	c.wider = newWindow(w, node, nil)
	c.wider.buffer = operator.NewBuffer(w, node.Inputs[0].Schema) // It must be flat, since it is appended to directly.
	return c, c.bind(node)
}

// total is one of the columns that follow the input's in the boundary rows.
func (c *cutWindow) total(column int) []int64 {
	return c.boundaries.Columns[len(c.buffer.Columns)+column].Ints
}

func (c *cutWindow) boundaryStates() []*vector.Vector {
	return c.boundaries.Columns[len(c.buffer.Columns)+boundaryStates:]
}

func (c *cutWindow) Start(unit int) error {
	if err := c.loadAndLook(unit); err != nil || c.buffer.Len == 0 {
		return err
	}
	c.wider.buffer.Reset()
	states := c.boundaryStates()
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

// loadAndLook loads a unit, and finds what lies before and after it.
func (c *cutWindow) loadAndLook(unit int) error {
	if err := c.load(unit); err != nil || c.buffer.Len == 0 {
		return err
	}
	first, _ := slices.BinarySearch(c.total(boundaryUnit), int64(unit))
	own, _ := slices.BinarySearch(c.unitStarts, first)
	c.look(&c.rows.before, own, -1, 0)
	c.look(&c.rows.after, own, 1, c.rows.Len-1)
	return nil
}

// look gathers the part of one row's partition that lies in earlier units, if step is -1, or in later ones, if it is 1.
func (c *cutWindow) look(o *outside, own, step, row int) {
	*o = outside{}
	keys := ascending(c.op.PartitionBy)
	for u := own + step; u >= 0 && u < len(c.unitStarts)-1; u += step {
		at := c.unitStarts[u] // the unit's boundary row that is nearest
		if step < 0 {
			at = c.unitStarts[u+1] - 1
		}
		if vector.CompareRows(c.boundaries, at, &c.rows.Batch, row, keys) != 0 {
			break
		}
		rows := int(c.total(boundaryRows)[at])
		for i := range min(rows, c.reach-len(o.nearest)) {
			o.nearest = append(o.nearest, int32(at+i*step))
		}
		o.rows += rows
		o.peers += int(c.total(boundaryPeers)[at])
		if c.op.ReadsNeighbors && vector.CompareRows(c.boundaries, at, c.boundaries, at-step, c.op.OrderBy) == 0 {
			o.peers-- // A group of tied rows runs through the cut.
		}
		o.summaries = append(o.summaries, int32(at))
	}
	if step < 0 {
		slices.Reverse(o.nearest)
		slices.Reverse(o.summaries)
	}
}

// evaluate runs a call that looks at nearby rows over the unit with its neighbors' boundary rows added.
func (c *cutWindow) evaluate(i int, call plan.WindowCall) error {
	if !readsNearbyRows(call) {
		return c.evaluators[i](&c.rows, c.results.Columns[i])
	}
	if rows := c.wider.buffer; rows.Len == 0 {
		rows.AppendRows(c.boundaries, c.rows.before.nearest)
		rows.Append(&c.rows.Batch)
		rows.AppendRows(c.boundaries, c.rows.after.nearest)
		c.wider.arrange()
	}
	all, skipped := new(vector.Vector), len(c.rows.before.nearest)
	if err := c.evaluators[i](&c.wider.rows, all); err != nil {
		return err
	}
	c.results.Columns[i].Slice(all, skipped, skipped+c.rows.Len)
	return nil
}
