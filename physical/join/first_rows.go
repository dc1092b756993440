package join

import (
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
)

// fewRows is the size up to which the rows of a left join keep the order of its left side, as they do in Spark.
const fewRows = 32

// firstRowsSingly yields its input's first batch a row at a time, if that batch is small. A prober yields a batch's
// unmatched rows after its pairs, so this keeps those rows in their places.
type firstRowsSingly struct {
	operator.Operator
	started bool
	first   *vector.Batch // nil unless some of its rows are still to come
	next    int
	row     vector.Batch
}

func (f *firstRowsSingly) Start(unit int) error {
	f.first = nil
	return f.Operator.Start(unit)
}

func (f *firstRowsSingly) Next() (*vector.Batch, error) {
	if f.first == nil {
		batch, err := f.Operator.Next()
		if f.started || batch == nil || batch.Len < 2 || batch.Len > fewRows {
			f.started = true
			return batch, err
		}
		f.started, f.first = true, batch
	}
	row := f.row.Slice(f.first, f.next, f.next+1)
	if f.next++; f.next == f.first.Len {
		f.first = nil
	}
	return row, nil
}
