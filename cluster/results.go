package cluster

import (
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
)

// batchesAhead is how far a worker may get ahead of the caller, in each unit.
const batchesAhead = 32

// resultQueue holds the batches of one unit until the caller takes them. It limits their bytes as well as their number,
// or a slow caller would let long values pile up beyond the memory budget.
type resultQueue struct {
	batches chan queuedBatch
	room    *semaphore.Weighted
}

// queuedBatch is a batch and the room that it takes in its queue.
type queuedBatch struct {
	batch *vector.Batch
	bytes int64
}

// results carries a stage's rows from its workers to the caller, in the order of the units.
type results struct {
	task *operator.Task
	emit func(*vector.Batch) error
	// Unit i sends to queue i modulo their number, and ends with a nil batch. It waits for mayStart[i] to be closed,
	// which happens when the caller has taken all the rows of the queue's previous unit.
	queues     []resultQueue
	mayStart   []chan struct{}
	queueBytes int64
}

func newResults(task *operator.Task, emit func(*vector.Batch) error) *results {
	r := &results{task: task, emit: emit}
	if emit == nil {
		return r
	}
	// Each worker has two queues, so together the queues take a quarter of the budget, unless that is less than a batch each.
	r.queueBytes = max(int64(task.Share())/8, vector.BatchBytes)
	for range min(2*task.Workers, len(task.Units)) {
		r.queues = append(r.queues, resultQueue{make(chan queuedBatch, batchesAhead), semaphore.NewWeighted(r.queueBytes)})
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
		queue := r.queues[i%len(r.queues)]
		select {
		case <-r.task.Context.Done():
			return nil
		case queued := <-queue.batches:
			if queued.batch != nil {
				if err := r.emit(queued.batch); err != nil {
					return err
				}
				queue.room.Release(queued.bytes)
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
	queue  resultQueue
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

func (s *resultSink) Add(batch *vector.Batch) (err error) {
	batch = batch.Clone()
	bytes := min(batch.Size(), s.queueBytes)
	if !s.queue.room.TryAcquire(bytes) {
		s.worker.Wait(func() { err = s.queue.room.Acquire(s.task.Context, bytes) })
	}
	if err != nil {
		return err
	}
	return s.send(queuedBatch{batch, bytes})
}

func (s *resultSink) End() error { return s.send(queuedBatch{}) }

func (s *resultSink) send(queued queuedBatch) error {
	select {
	case s.queue.batches <- queued:
	default:
		s.worker.Wait(func() {
			select {
			case s.queue.batches <- queued:
			case <-s.task.Context.Done():
			}
		})
	}
	return s.task.Context.Err()
}

func (*resultSink) Flush() error { return nil }
func (*resultSink) Close()       {}
