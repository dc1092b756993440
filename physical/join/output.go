package join

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// output puts batches together from the rows of both sides.
type output struct {
	columns []outputColumn
	mark    vector.Vector
	batch   vector.Batch
}

type outputColumn struct {
	isMark, ofBuild bool
	index           int
	null            *vector.Vector // one row, for a side that is missing
	nullID          uint64
	picked, out     vector.Vector
}

func newOutput(node *plan.Node, picks []int, marked bool) *output {
	o := &output{columns: make([]outputColumn, len(picks))}
	left, right := node.Inputs[0].Schema, node.Inputs[1].Schema
	buildLeft := node.Op.(*plan.Join).BuildLeft
	for i, pick := range picks {
		c := &o.columns[i]
		switch {
		case pick < len(left):
			c.index, c.ofBuild, c.null = pick, buildLeft, vector.Of(left[pick].Type, vector.Null)
		case marked:
			c.isMark = true
		default:
			c.index, c.ofBuild = pick-len(left), !buildLeft
			c.null = vector.Of(right[c.index].Type, vector.Null)
		}
		c.nullID = vector.NewDictID()
	}
	return o
}

func (o *output) setMark(matched []bool) {
	o.mark.Reset(types.Boolean, len(matched))
	copy(o.mark.Bools, matched)
}

// of pairs probe's rows with the table's. A side that is nil gives NULLs. The build side's
// columns are dictionaries over the table, so that only those that are used are ever copied.
func (o *output) of(probe *vector.Batch, probeRows []int32, table *Table, buildRows []int32) *vector.Batch {
	n := max(len(probeRows), len(buildRows))
	whole := probe != nil && n == probe.Len && ascendsFrom(0, probeRows)
	o.batch.Len, o.batch.Columns = n, o.batch.Columns[:0]
	var lastCoded, lastTaken *vector.Vector // an earlier join's columns share their codes, and go on doing so
	for i := range o.columns {
		c := &o.columns[i]
		v := &c.out
		switch {
		case c.isMark:
			v = &o.mark
		case c.ofBuild && table == nil || !c.ofBuild && probe == nil:
			v.Repeat(c.null, c.nullID, n)
		case c.ofBuild && table.rows.Columns[c.index].Dict != nil:
			v = &c.picked
			v.Take(table.rows.Columns[c.index], buildRows)
		case c.ofBuild:
			v.Recode(&vector.Vector{Len: n, Codes: buildRows}, table.rows.Columns[c.index], table.dictIDs[c.index])
		case whole:
			v = probe.Columns[c.index]
		case lastCoded != nil && probe.Columns[c.index].SharesCodes(lastCoded):
			v.Recode(lastTaken, probe.Columns[c.index].Dict, probe.Columns[c.index].DictID)
		default:
			v = &c.picked
			v.Take(probe.Columns[c.index], probeRows)
			if v.Dict != nil {
				lastCoded, lastTaken = probe.Columns[c.index], v
			}
		}
		o.batch.Columns = append(o.batch.Columns, v)
	}
	return &o.batch
}

// ascendsFrom reports whether rows counts up from first, by one.
func ascendsFrom(first int32, rows []int32) bool {
	var differs int32
	for i, row := range rows {
		differs |= row ^ (first + int32(i))
	}
	return differs == 0
}
