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
	// Unit i sends to queue i modulo their number, and ends with a nil batch. It waits for mayStart[i] to be closed,
	// which happens when the caller has taken all the rows of the queue's previous unit.
	queues   []chan *vector.Batch
	mayStart []chan struct{}
}

func newResults(task *operator.Task, emit func(*vector.Batch) error) *results {
	r := &results{task: task, emit: emit}
	if emit == nil {
		return r
	}
	for range min(2*task.Workers, len(task.Units)) {
		r.queues = append(r.queues, make(chan *vector.Batch, batchesAhead))
	}
	for i := range task.Units {
		r.mayStart = append(r.mayStart, make(chan struct{}))
		if i < len(r.queues) {
			close(r.mayStart[i])
		}
	}
	return r
}

// deliver emits every unit's rows, or returns early if the task fails.
func (r *results) deliver() error {
	for i := 0; i < len(r.mayStart); {
		select {
		case <-r.task.Context.Done():
			return nil
		case batch := <-r.queues[i%len(r.queues)]:
			if batch != nil {
				if err := r.emit(batch); err != nil {
					return err
				}
				continue
			}
			if next := i + len(r.queues); next < len(r.mayStart) {
				close(r.mayStart[next])
			}
			i++
		}
	}
	return nil
}

type resultSink struct {
	*results
	worker *operator.Worker
	queue  chan *vector.Batch
}

func (r *results) newSink(w *operator.Worker) operator.Sink {
	return &resultSink{results: r, worker: w}
}

func (s *resultSink) Start(unit int) error {
	i, _ := slices.BinarySearch(s.task.Units, unit)
	s.queue = s.queues[i%len(s.queues)]
	select {
	case <-s.mayStart[i]:
	default:
		s.worker.Wait(func() {
			select {
			case <-s.mayStart[i]:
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
	case s.queue <- batch:
	default:
		s.worker.Wait(func() {
			select {
			case s.queue <- batch:
			case <-s.task.Context.Done():
			}
		})
	}
	return s.task.Context.Err()
}

func (*resultSink) Flush() error { return nil }
func (*resultSink) Close()       {}
