package join

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// shuffled joins inputs that are partitioned alike, with a table for each unit.
type shuffled struct {
	*prober
	node       *plan.Node
	buildInput operator.Operator
	rows       operator.Buffer
	own        Table
	index      *memory.Reservation
	probing    bool
	cursor     operator.Cursor
}

// NewShuffled makes one worker's operator.
func NewShuffled(w *operator.Worker, node *plan.Node, inputs []operator.Operator) (operator.Operator, error) {
	probe, build := node.Op.(*plan.Join).Sides()
	p, err := newProber(w, node, inputs[probe.Input])
	return &shuffled{
		prober: p, node: node, buildInput: inputs[build.Input],
		rows: operator.NewBuffer(w, node.Inputs[build.Input].Schema), index: w.Memory.Reserve(),
	}, err
}

func (s *shuffled) Start(unit int) error {
	if err := s.rows.Load(s.buildInput, unit); err != nil {
		return err
	}
	table := &s.own
	table.fill(s.rows.Batch, s.build.Keys, vector.NewDictID)
	s.index.Resize(table.Size())
	s.use(table, newRanges(s.worker.Functions, s.node, table))
	s.marks = nil
	s.probing, s.cursor = true, operator.Over(0)
	if s.build.Unpaired != plan.Never {
		s.marks, s.cursor = newMarks(s.rows.Len), operator.Over(s.rows.Len)
	}
	return s.input.Start(unit)
}

func (s *shuffled) Next() (*vector.Batch, error) {
	if s.probing {
		if batch, err := s.next(); batch != nil || err != nil {
			return batch, err
		}
		s.probing = false
	}
	return s.buildAlone(&s.cursor, 0)
}

func (s *shuffled) Close() {
	s.index.Release()
	s.rows.Close()
	s.buildInput.Close()
	s.input.Close()
}
