package sort

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/shuffle"
)

// sorted sorts each unit. A range exchange below it makes the order global, and keeps the units small.
//
// The units of SORT BY are the user's own partitions, which may have any size. A unit that outgrows the worker's memory
// goes into a sorted shuffle of the operator's own, which spills, and is then sorted one key range at a time.
type sorted struct {
	input    operator.Operator
	worker   *operator.Worker
	schema   types.Schema
	keys     []vector.SortKey
	mostHeld int64

	rows   operator.Buffer
	sorter Sorter
	order  []int32
	at     int // in order, of the next row
	out    vector.Batch

	overflow *shuffle.Output // nil unless the unit has outgrown the memory
	ranges   []shuffle.Slice // of overflow, which are still to be sorted
}

// New sorts each unit of input.
func New(w *operator.Worker, input operator.Operator, schema types.Schema, keys []vector.SortKey) operator.Operator {
	return &sorted{
		input:    input,
		worker:   w,
		schema:   schema,
		keys:     keys,
		mostHeld: w.MostHeld(),
		rows:     operator.NewCodedBuffer(w, schema),
	}
}

func (s *sorted) Start(unit int) error {
	s.dropOverflow()
	s.order, s.at = nil, 0
	if err := s.input.Start(unit); err != nil {
		return err
	}
	complete, err := s.rows.LoadUpTo(s.input, s.mostHeld)
	switch {
	case err != nil:
		return err
	case !complete:
		return s.spill()
	}
	s.order = s.sorter.Order(s.rows.Batch, s.keys)
	return nil
}

// spill moves the loaded rows and the rest of the unit into overflow, and cuts that into ranges.
func (s *sorted) spill() error {
	w := s.worker
	layout := shuffle.Layout{Schema: s.schema, Order: s.keys, BreakTies: true}
	s.overflow = shuffle.NewOutput(layout, w.Memory/2, settings.SpillDir.Get(w.Settings))
	order := func(block *vector.Batch) []int32 { return s.sorter.Order(block, s.keys) }
	writer := s.overflow.NewWriter(shuffle.Partitioner{Order: order}, w.Share())
	defer writer.Close()
	var part vector.Batch
	for from, to := 0, 0; to < s.rows.Len; from = to {
		to += s.rows.RowsWithin(from, vector.RowsFor(len(s.schema)), vector.BatchBytes)
		if err := writer.Add(part.Slice(s.rows.Batch, from, to)); err != nil {
			return err
		}
	}
	if err := operator.Drain(s.input, writer.Add); err != nil {
		return err
	}
	if err := writer.Flush(); err != nil {
		return err
	}
	stats := s.overflow.Finish()
	w.Metrics.SpillBytes.Add(stats.Spilled)
	stats.SortSamples()
	s.ranges, _ = stats.Ranges(int(2*stats.Bytes/s.mostHeld) + 1)
	return nil
}

func (s *sorted) Next() (*vector.Batch, error) {
	for s.at == len(s.order) {
		if len(s.ranges) == 0 {
			return nil, nil
		}
		if err := s.sortNextRange(); err != nil {
			return nil, err
		}
	}
	from := s.at
	s.at = min(from+vector.RowsFor(len(s.schema)), len(s.order))
	return s.out.Take(s.rows.Batch, s.order[from:s.at]), s.worker.Yield()
}

func (s *sorted) sortNextRange() error {
	reader := shuffle.NewReader(s.overflow)
	if err := reader.Start(s.ranges[0]); err != nil {
		return err
	}
	if _, err := s.rows.LoadUpTo(reader, operator.NoLimit); err != nil {
		return err
	}
	s.ranges = s.ranges[1:]
	s.order, s.at = s.sorter.Order(s.rows.Batch, s.keys), 0
	return nil
}

func (s *sorted) dropOverflow() {
	if s.overflow != nil {
		s.overflow.Close()
	}
	s.overflow, s.ranges = nil, nil
}

func (s *sorted) Close() {
	s.dropOverflow()
	s.rows.Close()
	s.input.Close()
}
