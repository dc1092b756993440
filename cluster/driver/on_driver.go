package driver

import (
	"context"
	"errors"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/shuffle"
)

// runOnDriver runs a whole stage as one task in this process.
func (j *job) runOnDriver(ctx context.Context, s *stage) (err error) {
	for _, input := range s.inputs {
		j.reader.Locate(input.ID, input.source(input.tasks))
	}
	id := transfer.Attempt(j.lastAttempt.Add(1))
	work := s.Stage
	work.Attempt = id.String()
	out := &resultBuffer{emit: s.Emit}
	if s.Emit != nil && len(s.inputs) > 0 { // A stage without inputs cannot lose any, so its rows need not wait.
		work.Emit = out.add
	}
	var outcome cluster.Outcome
	var output *shuffle.Output
	j.unlocked(func() {
		outcome, output, err = s.runner.ownHost.RunTask(ctx, s.runner.query, work, 0, s.units)
		if err == nil {
			err = out.flush()
		}
	})
	for i := range outcome.Timeline {
		outcome.Timeline[i].Executor = "driver"
	}
	if err != nil {
		s.interrupted = outcome
		return j.recoverFrom(err, out)
	}
	if output != nil {
		j.shuffleStore.Put(id, output)
	}
	result := &protocol.Result{Outcome: outcome}
	s.tasks = []*task{{to: s.units, done: true, attempt: id, holder: j.self, rows: outcome.Stats.Rows, result: result}}
	return nil
}

// recoverFrom gives errInputLost if err is a failed fetch, and the work can be done again.
func (j *job) recoverFrom(err error, out *resultBuffer) error {
	fetch, ok := errors.AsType[*transfer.FetchError](err)
	switch {
	case !ok:
		return err
	case out.emitted:
		return fault.New("SHUFFLE_OUTPUT_LOST",
			"an executor was lost while the result was being read, so the query must be run again: %s", fetch.Error())
	default:
		return j.fetchFailed(fetch)
	}
}

// deliver emits a finished task's rows. If they cannot be fetched, it has the task run again.
func (r *round) deliver(ctx context.Context, t *task) (delivered bool, err error) {
	out := &resultBuffer{emit: r.Emit}
	reader := r.reader.Read(ctx, r.source([]*task{t}))
	r.unlocked(func() { err = out.copyFrom(reader) })
	if err == nil {
		r.discard(t)
		return true, nil
	}
	err = r.recoverFrom(err, out)
	if errors.Is(err, errInputLost) {
		err = r.lose(t.holder)
	}
	return false, err
}

// mostBufferedBytes is the most bytes of a result that wait for the rest of their task's rows.
const mostBufferedBytes = 32 << 20

// resultBuffer keeps a task's rows from the caller until all have come, since until then the task can still run again.
type resultBuffer struct {
	emit    func(*vector.Batch) error
	batches []*vector.Batch
	bytes   int64
	emitted bool // the caller has seen rows, so the task cannot run again
}

// copyFrom emits all the rows of a reader, and closes it.
func (b *resultBuffer) copyFrom(reader physical.SliceReader) error {
	defer reader.Close()
	if err := reader.Start(shuffle.Everything); err != nil {
		return err
	}
	for {
		batch, err := reader.Next()
		if err != nil {
			return err
		}
		if batch == nil {
			return b.flush()
		}
		if err := b.add(batch); err != nil {
			return err
		}
	}
}

func (b *resultBuffer) add(batch *vector.Batch) error {
	if b.emitted {
		return b.emit(batch)
	}
	batch = batch.Clone()
	b.batches = append(b.batches, batch)
	b.bytes += batch.Size() + int64(batch.Len)
	if b.bytes < mostBufferedBytes {
		return nil
	}
	return b.flush()
}

func (b *resultBuffer) flush() error {
	batches := b.batches
	b.batches = nil
	b.emitted = true
	for _, batch := range batches {
		if err := b.emit(batch); err != nil {
			return err
		}
	}
	return nil
}
