package join

import (
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// prober streams one worker's probe batches through a table.
type prober struct {
	op        *plan.Join
	worker    *operator.Worker
	input     operator.Operator
	probe     plan.JoinSide
	build     plan.JoinSide
	condition *expr.Program
	tested    *output // the columns that the condition reads
	output    *output

	table  *Table
	marks  marks // nil unless the build side's matches matter
	finder *keys.Finder
	ranges *ranges // may be nil
	bounds [2]*bound
	limits [2][]int64 // of the batch in hand

	batch   *vector.Batch // in hand, or nil
	keys    vector.Batch
	flat    vector.Vector
	ids     []int32 // each row's key in the table, or -1
	matched []bool
	row     int   // the next to be paired
	paired  int32 // how many of its matches have been

	probeRows, buildRows, passing []int32
}

func newProber(w *operator.Worker, node *plan.Node, input operator.Operator) (*prober, error) {
	op := node.Op.(*plan.Join)
	p := &prober{op: op, worker: w, input: input, output: newOutput(node, op.Output, op.Kind == plan.Mark)}
	p.probe, p.build = op.Sides()
	if op.Condition == nil {
		return p, nil
	}
	condition, used := op.Condition.Compact()
	p.tested = newOutput(node, used, false)
	var err error
	p.condition, err = expr.Compile(w.Functions, &w.Position, condition)
	return p, err
}

func (p *prober) use(table *Table, r *ranges) {
	if p.table != table {
		p.table, p.finder = table, table.keys.NewFinder()
	}
	p.ranges, p.batch = r, nil
	for i := 0; r != nil && i < len(p.bounds); i++ {
		p.bounds[i], _ = newBound(p.worker.Functions, r.probe[i]) // without a program it narrows nothing
	}
}

// next yields what the probe side's rows give: pairs, and rows on their own.
func (p *prober) next() (*vector.Batch, error) {
	for {
		if p.batch == nil {
			batch, err := p.input.Next()
			if batch == nil || err != nil {
				return nil, err
			}
			p.lookUp(batch)
		}
		if p.row == p.batch.Len {
			out := p.alone()
			if p.batch = nil; out != nil {
				return out, nil
			}
			continue
		}
		if err := p.match(); err != nil {
			return nil, err
		}
		if len(p.probeRows) > 0 && p.op.YieldsPairs() {
			return p.output.of(p.batch, p.probeRows, p.table, p.buildRows), nil
		}
	}
}

func (p *prober) lookUp(batch *vector.Batch) {
	p.batch, p.row, p.paired = batch, 0, 0
	p.ids = p.finder.Find(p.keys.Pick(batch, p.probe.Keys).Columns, batch.Len, p.ids)
	for k, key := range p.keys.Columns {
		if flat, _ := key.Entry(0); len(flat.Nulls) == 0 || p.op.IsNullSafe(k) {
			continue
		}
		for i, null := range key.Flat(&p.flat).Nulls {
			p.ids[i] |= -int32(vector.Bit(null))
		}
	}
	for i := 0; p.ranges != nil && i < len(p.bounds); i++ {
		p.limits[i] = p.bounds[i].eval(batch)
	}
	p.table.touch(p.ids)
	if p.probe.Unpaired == plan.Never {
		return
	}
	p.matched = memory.ExtendZero(p.matched[:0], batch.Len)
	if p.condition == nil && p.marks == nil && !p.op.YieldsPairs() {
		for i, id := range p.ids {
			p.matched[i] = id >= 0
		}
		p.row = batch.Len
	}
}

// match finds the next pairs that pass the condition, and notes who has been matched.
func (p *prober) match() error {
	p.probeRows, p.buildRows = memory.Resize(p.probeRows, vector.BatchRows), memory.Resize(p.buildRows, vector.BatchRows)
	n := 0
	if p.table.starts == nil {
		n = p.pairUnique()
	} else if n = p.pairRepeated(); n == vector.BatchRows {
		if err := p.worker.Yield(); err != nil {
			return err
		}
	}
	p.probeRows, p.buildRows = p.probeRows[:n], p.buildRows[:n]
	if p.condition != nil && n > 0 {
		var err error
		if p.passing, err = p.condition.Select(p.tested.of(p.batch, p.probeRows, p.table, p.buildRows), p.passing); err != nil {
			return err
		}
		vector.Gather(p.probeRows, p.probeRows, p.passing)
		vector.Gather(p.buildRows, p.buildRows, p.passing)
		p.probeRows, p.buildRows = p.probeRows[:len(p.passing)], p.buildRows[:len(p.passing)]
	}
	return p.note()
}

func (p *prober) pairUnique() int {
	probeRows, buildRows, n := p.probeRows, p.buildRows, 0
	for i, id := range p.ids {
		probeRows[n], buildRows[n] = int32(i), id
		n += vector.Bit(id >= 0)
	}
	p.row = len(p.ids)
	return n
}

func (p *prober) pairRepeated() int {
	starts, byKey, n := p.table.starts, p.table.byKey, 0
	if p.ranges != nil {
		byKey = p.ranges.byKey
	}
	// Where only the fact of a match counts, pairs that could tell nothing new are left out.
	probeOnce := !p.op.YieldsPairs() && p.marks == nil
	buildOnce := !p.op.YieldsPairs() && p.marks != nil && p.condition == nil
	for ; p.row < len(p.ids); p.row, p.paired = p.row+1, 0 {
		id := p.ids[p.row]
		if id < 0 || probeOnce && p.matched[p.row] || buildOnce && p.paired == 0 && p.marks.set(byKey[starts[id]]) {
			continue
		}
		from, to := starts[id], starts[id+1]
		if p.ranges != nil {
			from, to = p.ranges.narrow(from, to, &p.limits, p.row)
		}
		rows := byKey[from+p.paired : to]
		rows = rows[:min(len(rows), vector.BatchRows-n)]
		probeRows, buildRows, probeRow := p.probeRows[n:n+len(rows)], p.buildRows[n:n+len(rows)], int32(p.row)
		for i, row := range rows {
			probeRows[i], buildRows[i] = probeRow, row
		}
		if n += len(rows); n == vector.BatchRows {
			p.paired += int32(len(rows))
			return n
		}
	}
	return n
}

func (p *prober) note() error {
	again := false
	if p.marks != nil {
		for _, row := range p.buildRows {
			again = p.marks.set(row) || again
		}
	}
	if p.probe.Unpaired != plan.Never {
		for _, row := range p.probeRows {
			again = again || p.matched[row]
			p.matched[row] = true
		}
	}
	if again && p.op.Kind == plan.Single {
		return fault.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "a subquery that is used as a value gave more than one row")
	}
	return nil
}

// alone yields the rows of the batch in hand that stand without a partner, or nil.
func (p *prober) alone() *vector.Batch {
	switch p.probe.Unpaired {
	case plan.Never:
		return nil
	case plan.Always:
		p.output.setMark(p.matched)
		if p.op.NullAware && p.table.rows.Len > 0 {
			key := p.keys.Columns[0].Flat(&p.flat)
			for i, matched := range p.matched {
				if !matched && (p.table.hasNull || key.IsNull(i)) {
					p.output.mark.SetNull(i)
				}
			}
		}
		return p.output.of(p.batch, vector.AllRows(p.batch.Len), nil, nil)
	}
	if p.probeRows = vector.Where(p.probeRows, p.matched, p.probe.Unpaired == plan.IfMatched); len(p.probeRows) == 0 {
		return nil
	}
	return p.output.of(p.batch, p.probeRows, nil, nil)
}

// buildAlone yields the build rows within cursor that stand without a partner. All probing must be over.
func (p *prober) buildAlone(cursor *operator.Cursor, first int) (*vector.Batch, error) {
	for {
		from, to := cursor.Next()
		if from == to {
			return nil, nil
		}
		p.buildRows, p.matched = p.buildRows[:0], p.matched[:0]
		for row := int32(first + from); row < int32(first+to); row++ {
			if matched := p.marks.has(row); p.build.Unpaired == plan.Always || matched == (p.build.Unpaired == plan.IfMatched) {
				p.buildRows, p.matched = append(p.buildRows, row), append(p.matched, matched)
			}
		}
		if len(p.buildRows) > 0 {
			p.output.setMark(p.matched)
			return p.output.of(nil, nil, p.table, p.buildRows), p.worker.Yield()
		}
	}
}
