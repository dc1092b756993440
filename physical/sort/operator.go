package sort

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
)

// sorted sorts each unit. A range exchange below it makes the order global.
type sorted struct {
	input  operator.Operator
	worker *operator.Worker
	keys   []vector.SortKey
	rows   operator.Buffer
	sorter Sorter
	order  []int32
	cursor operator.Cursor
	out    vector.Batch
}

// New sorts each unit of input.
func New(w *operator.Worker, input operator.Operator, schema types.Schema, keys []vector.SortKey) operator.Operator {
	return &sorted{input: input, worker: w, keys: keys, rows: operator.NewCodedBuffer(w, schema)}
}

func (s *sorted) Start(unit int) error {
	if err := s.rows.Load(s.input, unit); err != nil {
		return err
	}
	s.order, s.cursor = s.sorter.Order(s.rows.Batch, s.keys), operator.Over(s.rows.Len)
	return nil
}

func (s *sorted) Next() (*vector.Batch, error) {
	from, to := s.cursor.Next()
	if from == to {
		return nil, nil
	}
	return s.out.Take(s.rows.Batch, s.order[from:to]), s.worker.Yield()
}

func (s *sorted) Close() {
	s.rows.Close()
	s.input.Close()
}
