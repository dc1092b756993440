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

// prober streams one worker's probe batches through a table. Both join operators are built on it.
//
// For each batch it looks the keys up, and then lists the pairs with equal keys, at most a batch of them at a time.
// It applies the condition to the pairs, and records which rows of each side have matched. After the batch's last pair
// it yields the probe rows that the kind of join wants without a partner.
type prober struct {
	op        *plan.Join
	worker    *operator.Worker
	input     operator.Operator
	probe     plan.JoinSide
	build     plan.JoinSide
	condition *expr.Program
	tested    *output // the columns that the condition reads
	output    *output
	mostPairs int // in one batch of output

	table   *Table
	finder  *keys.Finder
	search  *search       // nil unless the table has a candidateIndex
	marks   marks         // nil unless the build side's matches matter
	history *matchHistory // nil unless the probe rows meet several tables, and their matches matter

	// These describe the whole build side of a null-aware join, of which the table may be only a part.
	buildHasRows, buildHasNull bool

	batch   *vector.Batch // the probe batch in hand, or nil
	keys    vector.Batch
	flat    vector.Vector
	ids     []int32 // each row's key in the table, or -1
	matched []bool
	row     int   // the next row to be paired
	paired  int32 // how many pairs that row has had

	probeRows, buildRows, passing []int32
}

func newProber(w *operator.Worker, node *plan.Node, input operator.Operator) (*prober, error) {
	op := node.Op.(*plan.Join)
	p := &prober{op: op, worker: w, input: input, output: newOutput(node, op.Output, op.Kind == plan.Mark)}
	p.probe, p.build = op.Sides()
	p.mostPairs = vector.RowsFor(len(op.Output))
	if op.Condition == nil {
		return p, nil
	}
	condition, used := op.Condition.Compact()
	p.tested = newOutput(node, used, false)
	var err error
	p.condition, err = expr.Compile(w.Functions, &w.Position, condition)
	return p, err
}

// use makes table the one that later batches are joined to. The index may be nil.
func (p *prober) use(table *Table, index *candidateIndex) (err error) {
	if p.table != table {
		p.table, p.finder = table, table.keys.NewFinder()
	}
	p.search, p.batch = nil, nil
	if index != nil {
		p.search, err = newSearch(p.worker.Functions, index)
	}
	return err
}

// oneMatchIsEnough reports whether the join asks only whether each probe row has a match.
func (p *prober) oneMatchIsEnough() bool {
	return !p.op.YieldsPairs() && p.build.Unpaired == plan.Never
}

// next yields the pairs and the unpaired probe rows, and nil at the end of the probe side's unit.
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
			out := p.unpairedProbeRows()
			p.batch = nil
			if out != nil {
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

// lookUp starts on a batch by finding its keys in the table.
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
	if p.search != nil {
		p.search.start(batch, p.ids, p.oneMatchIsEnough())
	} else {
		p.table.prefetch(p.ids)
	}
	if p.probe.Unpaired == plan.Never {
		return
	}
	p.matched = memory.ExtendZero(p.matched[:0], batch.Len)
	if p.condition == nil && p.oneMatchIsEnough() {
		for i, id := range p.ids {
			p.matched[i] = id >= 0
		}
		p.row = batch.Len
	}
	if p.history != nil {
		p.history.recall(p.matched)
	}
}

// match finds the next pairs that pass the condition, and records that their rows have matched.
func (p *prober) match() error {
	p.probeRows = memory.Resize(p.probeRows, vector.BatchRows)
	p.buildRows = memory.Resize(p.buildRows, vector.BatchRows)
	var n int
	switch {
	case p.search != nil:
		n = p.pairCandidates()
	case p.table.starts == nil:
		n = p.pairUnique()
	default:
		n = p.pairRepeated()
	}
	if p.row < p.batch.Len { // One batch may have any number of pairs.
		if err := p.worker.Yield(); err != nil {
			return err
		}
	}
	p.probeRows, p.buildRows = p.probeRows[:n], p.buildRows[:n]
	if p.condition != nil && n > 0 {
		var err error
		p.passing, err = p.condition.Select(p.tested.of(p.batch, p.probeRows, p.table, p.buildRows), p.passing)
		if err != nil {
			return err
		}
		vector.Gather(p.probeRows, p.probeRows, p.passing)
		vector.Gather(p.buildRows, p.buildRows, p.passing)
		p.probeRows = p.probeRows[:len(p.passing)]
		p.buildRows = p.buildRows[:len(p.passing)]
	}
	return p.recordMatches()
}

// pairUnique lists all the batch's pairs, for a table that has one row for each key.
func (p *prober) pairUnique() int {
	probeRows, buildRows, n := p.probeRows, p.buildRows, 0
	for i, id := range p.ids {
		probeRows[n], buildRows[n] = int32(i), id
		n += vector.Bit(id >= 0)
	}
	p.row = len(p.ids)
	return n
}

// pairRepeated lists the next pairs, for a table in which keys repeat.
func (p *prober) pairRepeated() int {
	starts, byKey, n := p.table.starts, p.table.byKey, 0
	// Where only the fact of a match counts, pairs that could tell nothing new are left out.
	probeOnce := p.oneMatchIsEnough()
	buildOnce := !p.op.YieldsPairs() && p.marks != nil && p.condition == nil
	for ; p.row < len(p.ids); p.row, p.paired = p.row+1, 0 {
		id := p.ids[p.row]
		if id < 0 || probeOnce && p.matched[p.row] || buildOnce && p.paired == 0 && p.marks.set(byKey[starts[id]]) {
			continue
		}
		rows := byKey[starts[id]+p.paired : starts[id+1]]
		rows = rows[:min(len(rows), p.mostPairs-n)]
		probeRows := p.probeRows[n : n+len(rows)]
		buildRows := p.buildRows[n : n+len(rows)]
		probeRow := int32(p.row)
		for i, row := range rows {
			probeRows[i], buildRows[i] = probeRow, row
		}
		n += len(rows)
		if n == p.mostPairs {
			p.paired += int32(len(rows))
			return n
		}
	}
	return n
}

// pairCandidates lists the next pairs that the table's index offers.
func (p *prober) pairCandidates() int {
	var settled []bool
	if p.oneMatchIsEnough() {
		settled = p.matched
	}
	n := p.search.pair(p.probeRows[:p.mostPairs], p.buildRows[:p.mostPairs], settled, p.marks)
	if p.search.done() {
		p.row = p.batch.Len
	}
	return n
}

func (p *prober) recordMatches() error {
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

// unpairedProbeRows yields the rows of the batch in hand that are in the result without a partner, or nil.
func (p *prober) unpairedProbeRows() *vector.Batch {
	switch {
	case p.probe.Unpaired == plan.Never:
		return nil
	case p.history != nil && !p.history.isLastPass:
		p.history.remember(p.matched)
		return nil
	case p.probe.Unpaired == plan.Always:
		p.output.setMark(p.matched)
		if p.op.NullAware && p.buildHasRows {
			p.markUnknown()
		}
		return p.output.of(p.batch, vector.AllRows(p.batch.Len), nil, nil)
	}
	p.probeRows = vector.Where(p.probeRows, p.matched, p.probe.Unpaired == plan.IfMatched)
	if len(p.probeRows) == 0 {
		return nil
	}
	return p.output.of(p.batch, p.probeRows, nil, nil)
}

// markUnknown gives IN its third value: without a match, a NULL on either side makes the answer NULL.
func (p *prober) markUnknown() {
	key := p.keys.Columns[0].Flat(&p.flat)
	for i, matched := range p.matched {
		if !matched && (p.buildHasNull || key.IsNull(i)) {
			p.output.mark.SetNull(i)
		}
	}
}

// unpairedBuildRows yields the build rows that are in the result without a partner. The cursor counts from
// the table's row first. All probing of the table must be over.
func (p *prober) unpairedBuildRows(cursor *operator.Cursor, first int) (*vector.Batch, error) {
	for {
		from, to := cursor.NextFor(len(p.table.rows.Columns))
		if from == to {
			return nil, nil
		}
		p.buildRows, p.matched = p.buildRows[:0], p.matched[:0]
		for row := int32(first + from); row < int32(first+to); row++ {
			matched := p.marks.has(row)
			if p.build.Unpaired == plan.Always || matched == (p.build.Unpaired == plan.IfMatched) {
				p.buildRows = append(p.buildRows, row)
				p.matched = append(p.matched, matched)
			}
		}
		if len(p.buildRows) > 0 {
			p.output.setMark(p.matched)
			return p.output.of(nil, nil, p.table, p.buildRows), p.worker.Yield()
		}
	}
}
