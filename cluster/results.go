package cluster

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
)

// batchesAhead is how far a worker may get ahead of the caller, in each unit.
const batchesAhead = 32

// results carries a stage's rows from its workers to the caller, in the order of the units.
type results struct {
	task *operator.Task
	emit func(*vector.Batch) error
	// Unit i uses lane i modulo their number, once the caller has emptied it and said so in turns.
	lanes []chan *vector.Batch
	turns []chan struct{}
}

func newResults(task *operator.Task, emit func(*vector.Batch) error) *results {
	r := &results{task: task, emit: emit}
	if emit == nil {
		return r
	}
	for range min(2*task.Workers, len(task.Units)) {
		r.lanes = append(r.lanes, make(chan *vector.Batch, batchesAhead))
	}
	for i := range task.Units {
		if r.turns = append(r.turns, make(chan struct{})); i < len(r.lanes) {
			close(r.turns[i])
		}
	}
	return r
}

// deliver emits every unit's rows, or returns early if the task fails.
func (r *results) deliver() error {
	for i := 0; i < len(r.turns); {
		select {
		case <-r.task.Context.Done():
			return nil
		case batch := <-r.lanes[i%len(r.lanes)]:
			if batch != nil {
				if err := r.emit(batch); err != nil {
					return err
				}
			} else if i++; i+len(r.lanes) <= len(r.turns) {
				close(r.turns[i+len(r.lanes)-1])
			}
		}
	}
	return nil
}

type resultSink struct {
	*results
	worker *operator.Worker
	lane   chan *vector.Batch
}

func (r *results) newSink(w *operator.Worker) operator.Sink {
	return &resultSink{results: r, worker: w}
}

func (s *resultSink) Start(unit int) error {
	i, _ := slices.BinarySearch(s.task.Units, unit)
	s.lane = s.lanes[i%len(s.lanes)]
	select {
	case <-s.turns[i]:
	default:
		s.worker.Wait(func() {
			select {
			case <-s.turns[i]:
			case <-s.task.Context.Done():
			}
		})
	}
	return s.task.Context.Err()
}

func (s *resultSink) Add(batch *vector.Batch) error { return s.send(batch.Clone()) }

func (s *resultSink) End() error { return s.send(nil) }

func (s *resultSink) send(batch *vector.Batch) error {
	select {
	case s.lane <- batch:
	default:
		s.worker.Wait(func() {
			select {
			case s.lane <- batch:
			case <-s.task.Context.Done():
			}
		})
	}
	return s.task.Context.Err()
}

func (*resultSink) Flush() error { return nil }
func (*resultSink) Close()       {}
