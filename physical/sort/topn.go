package sort

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
)

// topN keeps the first count rows of an order. It collects rows until it has about twice that many, and then sorts
// them and drops the surplus. From then on the last row that it has kept is a threshold, which rejects most new rows
// with one comparison.
type topN struct {
	keys        []vector.SortKey
	count       int
	kept, spare *vector.Batch
	full        bool // the first count rows of kept are sorted
	reading     bool
	cursor      operator.Cursor
	sorter      Sorter
	sieve       sieve
	out         vector.Batch
}

// NewTopN makes the reducer of both steps of a top-N.
func NewTopN(schema types.Schema, keys []vector.SortKey, count int) operator.Reducer {
	return &topN{keys: keys, count: count, kept: vector.NewBatch(schema), spare: vector.NewBatch(schema)}
}

func (t *topN) Add(batch *vector.Batch) error {
	switch {
	case t.count == 0:
	case t.full:
		t.kept.AppendRows(batch, t.better(batch))
	default:
		t.kept.Append(batch)
	}
	if t.kept.Len >= 2*t.count+64 || t.kept.Len > t.count+t.count/4 && t.kept.Size() > vector.BatchBytes {
		t.trim()
	}
	return nil
}

// better lists the rows that come before the last one kept.
func (t *topN) better(batch *vector.Batch) []int32 {
	rows, n := t.candidates(batch), 0
	for _, row := range rows {
		rows[n] = row
		n += vector.Bit(vector.CompareRows(batch, int(row), t.kept, t.count-1, t.keys) < 0)
	}
	return rows[:n]
}

// candidates rejects most rows quickly, one key at a time. Only the rows that tie with the threshold go on to the next key.
func (t *topN) candidates(batch *vector.Batch) []int32 {
	t.sieve.start(batch.Len)
	for _, key := range t.keys {
		if len(t.sieve.tied) == 0 || !t.sieve.sift(batch.Columns[key.Column], t.kept.Columns[key.Column], t.count-1, key.Descending) {
			break
		}
	}
	return append(t.sieve.passed, t.sieve.tied...)
}

func (t *topN) trim() {
	order := t.sorter.Order(t.kept, t.keys)
	t.spare.Reset()
	t.spare.AppendRows(t.kept, order[:min(len(order), t.count)])
	t.kept, t.spare, t.full = t.spare, t.kept, len(order) >= t.count
}

func (t *topN) Next() (*vector.Batch, error) {
	if !t.reading {
		t.trim()
		t.reading, t.cursor = true, operator.Over(t.kept.Len)
	}
	if from, to := t.cursor.Next(); from < to {
		return t.out.Slice(t.kept, from, to), nil
	}
	return nil, nil
}

func (t *topN) Reset() {
	t.kept.Reset()
	t.full, t.reading = false, false
}

func (t *topN) Len() int    { return min(t.kept.Len, t.count) }
func (t *topN) Size() int64 { return 2 * t.kept.Size() }
