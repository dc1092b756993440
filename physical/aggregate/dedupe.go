package aggregate

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Dedupe keeps the best row of each key. A row that beats its key's best is appended,
// and the beaten ones are removed when they far outnumber the rest.
type Dedupe struct {
	op           *plan.Dedupe
	table        *keys.Table
	kept, spare  *vector.Batch
	best         []int32 // by key: a row of kept, or while a batch is added, ^row of that batch
	groups       []int32
	winners      []int32
	keys, out    vector.Batch
	flat         vector.Vector
	firstKey     []int64 // by key: the first order column of its best row, while that is a plain integer
	needsCompare bool    // some first order column has not been a plain integer
	reading      bool
	cursor       operator.Cursor
}

// NewDedupe makes one worker's reducer for a node.
func NewDedupe(node *plan.Node) *Dedupe {
	op := node.Op.(*plan.Dedupe)
	return &Dedupe{
		op: op, table: keys.NewTable(plan.Pick(node.Schema, op.Keys).Types()),
		kept: vector.NewBatch(node.Schema), spare: vector.NewBatch(node.Schema),
	}
}

// Add takes in rows.
func (d *Dedupe) Add(batch *vector.Batch) error {
	known := int32(d.table.Len())
	d.groups = d.table.Insert(d.keys.Pick(batch, d.op.Keys).Columns, batch.Len, d.groups)
	d.best, d.firstKey = memory.Extend(d.best, d.table.Len()), memory.Extend(d.firstKey, d.table.Len())
	firstKeys, flip := d.firstKeys(batch)
	for i, group := range d.groups {
		var firstKey int64
		if firstKeys != nil {
			firstKey = firstKeys[i] ^ flip
		}
		switch {
		case group == known:
			known++
		case firstKeys != nil && firstKey != d.firstKey[group]:
			if firstKey > d.firstKey[group] {
				continue
			}
		case !d.beats(batch, i, d.best[group]):
			continue
		}
		d.best[group], d.firstKey[group] = ^int32(i), firstKey
	}
	d.winners = d.winners[:0]
	for i, group := range d.groups {
		if d.best[group] == ^int32(i) {
			d.best[group] = int32(d.kept.Len + len(d.winners))
			d.winners = append(d.winners, int32(i))
		}
	}
	d.kept.AppendRows(batch, d.winners)
	if d.isMostlyBeaten() {
		d.compact()
	}
	return nil
}

// firstKeys gives the first order column where integers alone can decide most comparisons.
func (d *Dedupe) firstKeys(batch *vector.Batch) (values []int64, flip int64) {
	if len(d.op.Order) == 0 {
		return nil, 0
	}
	v := batch.Columns[d.op.Order[0].Column].Flat(&d.flat)
	d.needsCompare = d.needsCompare || v.Class != vector.Ints || len(v.Nulls) > 0
	if d.needsCompare {
		return nil, 0
	}
	return v.Ints, -int64(vector.Bit(d.op.Order[0].Descending))
}

func (d *Dedupe) beats(batch *vector.Batch, row int, best int32) bool {
	if best < 0 {
		return vector.CompareRows(batch, row, batch, int(^best), d.op.Order) < 0
	}
	return vector.CompareRows(batch, row, d.kept, int(best), d.op.Order) < 0
}

func (d *Dedupe) isMostlyBeaten() bool {
	excess := d.kept.Len - 5*len(d.best)/2
	return excess > vector.BatchRows || excess > 0 && d.kept.Size() > vector.BatchBytes
}

func (d *Dedupe) compact() {
	d.spare.Reset()
	d.spare.AppendRows(d.kept, d.best)
	d.spare.Expect(d.kept.Len + vector.RowsFor(len(d.kept.Columns)))
	d.kept, d.spare = d.spare, d.kept
	for i := range d.best {
		d.best[i] = int32(i)
	}
}

// Bypass returns the batch as it is, for a partial step that is not reducing.
func (d *Dedupe) Bypass(batch *vector.Batch) (*vector.Batch, error) { return batch, nil }

// Next yields the best rows.
func (d *Dedupe) Next() (*vector.Batch, error) {
	if !d.reading {
		d.reading, d.cursor = true, operator.Over(len(d.best))
	}
	if from, to := d.cursor.NextFor(len(d.kept.Columns)); from < to {
		return d.out.Take(d.kept, d.best[from:to]), nil
	}
	return nil, nil
}

// Reset forgets the rows.
func (d *Dedupe) Reset() {
	d.table.Reset()
	d.kept.Reset()
	d.spare.Reset()
	d.best, d.reading, d.needsCompare = d.best[:0], false, false
}

// Len is the number of keys.
func (d *Dedupe) Len() int { return len(d.best) }

// Size is about the bytes held.
func (d *Dedupe) Size() int64 { return d.table.Size() + d.kept.Size() + d.spare.Size() }
