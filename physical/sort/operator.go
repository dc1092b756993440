package sort

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// sorted sorts each unit. A range exchange below it makes the order global, and usually keeps the units small.
//
// A unit can still outgrow the worker's memory. The units of SORT BY are the user's own partitions, and an exchange
// cannot divide rows whose keys share a very long prefix. Such a unit is sorted in runs, which are then merged.
type sorted struct {
	input    operator.Operator
	worker   *operator.Worker
	schema   types.Schema
	keys     []vector.SortKey
	mostHeld int64

	loaded operator.Buffer
	rows   *vector.Batch // that are being yielded: the loaded ones, or a step of the merge
	sorter Sorter
	order  []int32
	at     int // in order, of the next row
	out    vector.Batch

	runs *runs // nil unless the unit has outgrown the memory
}

// New makes one worker's operator for a node, which sorts each unit of input.
func New(w *operator.Worker, node *plan.Node, input operator.Operator) operator.Operator {
	return &sorted{
		input:    input,
		worker:   w,
		schema:   node.Schema,
		keys:     node.Op.(*plan.Sort).Keys,
		mostHeld: w.MostHeld(),
		loaded:   operator.NewCodedBuffer(w, node.Schema, node.Inputs[0].UnitRows()),
	}
}

func (s *sorted) Start(unit int) error {
	s.dropRuns()
	if err := s.input.Start(unit); err != nil {
		return err
	}
	complete, err := s.load()
	if complete || err != nil {
		return err
	}
	return s.writeRuns()
}

// load sorts as much of the input as fits in memory.
func (s *sorted) load() (complete bool, err error) {
	complete, err = s.loaded.LoadUpTo(s.input, s.mostHeld)
	if err == nil {
		s.sort(s.loaded.Batch)
	}
	return complete, err
}

func (s *sorted) sort(rows *vector.Batch) {
	s.rows, s.order, s.at = rows, s.sorter.Order(rows, s.keys), 0
}

// writeRuns stores the loaded rows, and then the rest of the unit, as sorted runs.
func (s *sorted) writeRuns() (err error) {
	s.runs = newRuns(s.worker, s.schema, s.keys)
	for complete := false; ; {
		if err := s.runs.add(s.nextForRun); err != nil {
			return err
		}
		if complete {
			s.rows = vector.NewBatch(s.schema)
			return s.runs.startMerge()
		}
		if complete, err = s.load(); err != nil {
			return err
		}
	}
}

// nextForRun yields the sorted rows in parts that are small enough for the merge to hold one of each run.
func (s *sorted) nextForRun() (*vector.Batch, error) {
	const partBytes = 256 << 10
	rowBytes := s.rows.Size()/int64(max(s.rows.Len, 1)) + 1
	return s.take(int(min(partBytes/rowBytes+1, vector.BatchRows)))
}

func (s *sorted) Next() (*vector.Batch, error) {
	if s.runs != nil && s.at == len(s.order) {
		s.rows.Reset()
		if err := s.runs.takeLowest(s.rows); err != nil {
			return nil, err
		}
		s.sort(s.rows)
	}
	return s.take(vector.RowsFor(len(s.schema)))
}

// take yields up to count of the sorted rows, or nil after the last.
func (s *sorted) take(count int) (*vector.Batch, error) {
	if s.at == len(s.order) {
		return nil, nil
	}
	from := s.at
	s.at = min(from+count, len(s.order))
	return s.out.Take(s.rows, s.order[from:s.at]), s.worker.Yield()
}

func (s *sorted) dropRuns() {
	if s.runs != nil {
		s.runs.close()
	}
	s.runs = nil
}

func (s *sorted) Close() {
	s.dropRuns()
	s.loaded.Close()
	s.input.Close()
}
