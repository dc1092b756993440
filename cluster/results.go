package cluster

import (
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
)

const (
	// batchesAhead is how far a worker may get ahead of the caller, in each unit.
	batchesAhead = 32
	// A result of at most smallResultBytes waits for the caller without keeping further units from starting.
	// Otherwise one slow unit, such as a large group of an aggregate, would soon leave all other workers idle.
	smallResultBytes = 16 << 10
	// mostSmallResults bounds the memory that those take.
	mostSmallResults = 1024
)

// resultQueue holds the batches of one unit until the caller takes them. It limits their bytes as well as their number,
// or a slow caller would let long values pile up beyond the memory budget.
type resultQueue struct {
	mayStart chan struct{} // closed once the other fields are set
	batches  chan queuedBatch
	room     *semaphore.Weighted
	isSmall  bool // the unit has ended with a small result, and has already admitted another
}

// queuedBatch is a batch and the room that it takes in its queue.
type queuedBatch struct {
	batch *vector.Batch
	bytes int64
}

// results carries a stage's rows from its workers to the caller, in the order of the units.
//
// Each unit sends to a queue of its own, and ends with a nil batch. Only a few units are admitted at first,
// and each admits one more when the caller has taken its rows.
type results struct {
	task       *operator.Task
	emit       func(*vector.Batch) error
	queues     []resultQueue
	queueBytes int64
	admitted   atomic.Int64
	small      atomic.Int64 // the small results that are waiting
}

func newResults(task *operator.Task, emit func(*vector.Batch) error) *results {
	r := &results{task: task, emit: emit}
	if emit == nil {
		return r
	}
	r.queues = make([]resultQueue, len(task.Units))
	for i := range r.queues {
		r.queues[i].mayStart = make(chan struct{})
	}
	// Each worker has two queues, so together the queues take a quarter of the budget, unless that is less than a batch each.
	r.queueBytes = max(int64(task.Share())/8, vector.BatchBytes)
	for range 2 * task.Workers {
		r.admitNext()
	}
	return r
}

// admitNext lets one more unit start, if any is left.
func (r *results) admitNext() {
	if i := int(r.admitted.Add(1)) - 1; i < len(r.queues) {
		queue := &r.queues[i]
		queue.batches = make(chan queuedBatch, batchesAhead)
		queue.room = semaphore.NewWeighted(r.queueBytes)
		close(queue.mayStart)
	}
}

// deliver emits every unit's rows, or returns early if the task fails.
func (r *results) deliver() error {
	for i := range r.queues {
		queue := &r.queues[i]
		// Each earlier unit has admitted one more, so this waits only until a worker's admitNext has made the queue.
		<-queue.mayStart
		if err := r.deliverUnit(queue); err != nil || r.task.Context.Err() != nil {
			return err
		}
		queue.batches = nil
		if queue.isSmall {
			r.small.Add(-1)
		} else {
			r.admitNext()
		}
	}
	return nil
}

func (r *results) deliverUnit(queue *resultQueue) error {
	for {
		select {
		case <-r.task.Context.Done():
			return nil
		case queued := <-queue.batches:
			if queued.batch == nil {
				return nil
			}
			if err := r.emit(queued.batch); err != nil {
				return err
			}
			queue.room.Release(queued.bytes)
		}
	}
}

type resultSink struct {
	*results
	worker *operator.Worker
	queue  *resultQueue
	sent   int64 // the bytes of the present unit
}

func (r *results) newSink(w *operator.Worker) operator.Sink {
	return &resultSink{results: r, worker: w}
}

func (s *resultSink) Start(unit int) error {
	i, _ := slices.BinarySearch(s.task.Units, unit)
	s.queue = &s.queues[i]
	s.sent = 0
	select {
	case <-s.queue.mayStart:
	default:
		s.worker.Wait(func() {
			select {
			case <-s.queue.mayStart:
			case <-s.task.Context.Done():
			}
		})
	}
	return s.task.Context.Err()
}

func (s *resultSink) Add(batch *vector.Batch) (err error) {
	batch = batch.Clone()
	bytes := min(batch.Size(), s.queueBytes)
	s.sent += bytes
	if !s.queue.room.TryAcquire(bytes) {
		s.worker.Wait(func() { err = s.queue.room.Acquire(s.task.Context, bytes) })
	}
	if err != nil {
		return err
	}
	return s.send(queuedBatch{batch, bytes})
}

func (s *resultSink) End() error {
	if s.sent <= smallResultBytes && s.small.Load() < mostSmallResults {
		s.queue.isSmall = true
		s.small.Add(1)
		s.admitNext()
	}
	return s.send(queuedBatch{})
}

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
