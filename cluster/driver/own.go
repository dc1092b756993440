package driver

import (
	"context"
	"errors"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/shuffle"
)

// runOnDriver runs a whole stage as one task in this process.
func (j *job) runOnDriver(ctx context.Context, s *stage) error {
	for _, input := range s.inputs {
		j.reader.Locate(input.ID, input.source(input.tasks))
	}
	work, id := s.Stage, transfer.Attempt(j.lastAttempt.Add(1))
	out := &holdback{emit: s.Emit}
	if work.Attempt = id.String(); s.Emit != nil {
		if work.Emit = out.add; len(s.inputs) == 0 {
			work.Emit = s.Emit
		}
	}
	outcome, output, err := cluster.RunTask(ctx, j.query, j.slots, j.inputs, work, cluster.Units(0, s.units))
	if err != nil {
		return j.recoverFrom(err, out)
	}
	if output != nil {
		j.shuffleStore.Put(id, output)
	}
	for i := range outcome.Timeline {
		outcome.Timeline[i].Executor = "driver"
	}
	s.tasks = []*task{{to: s.units, done: true, attempt: id, holder: j.self, rows: outcome.Stats.Rows, result: &protocol.Result{Outcome: outcome}}}
	return out.flush()
}

// recoverFrom gives errInputLost if err is a failed fetch, and the work can be done again.
func (j *job) recoverFrom(err error, out *holdback) error {
	fetch, ok := errors.AsType[*transfer.FetchError](err)
	switch {
	case !ok:
		return err
	case out.emitted:
		return fault.New("SHUFFLE_OUTPUT_LOST", "an executor was lost while the result was being read, so the query must be run again: %s", fetch.Error())
	default:
		return j.accuse(fetch)
	}
}

// deliver emits a finished task's rows, or else has the task run again.
func (r *round) deliver(ctx context.Context, t *task) (delivered bool, err error) {
	out := &holdback{emit: r.Emit}
	reader := r.reader.Read(ctx, r.source([]*task{t}))
	defer reader.Close()
	err = reader.Start(shuffle.Everything)
	for batch := (*vector.Batch)(nil); err == nil; err = out.add(batch) {
		if batch, err = reader.Next(); batch == nil || err != nil {
			break
		}
	}
	if err == nil {
		r.discard(t)
		err = out.flush()
		return err == nil, err
	}
	if err = r.recoverFrom(err, out); errors.Is(err, errInputLost) {
		err = r.lose(t.holder)
	}
	return false, err
}

// mostHeldBack is the most bytes of a result that wait for the rest of their task's.
const mostHeldBack = 32 << 20

// holdback keeps rows from the caller until all have come, since until then the task can still run again.
type holdback struct {
	emit    func(*vector.Batch) error
	held    []*vector.Batch
	bytes   int64
	emitted bool
}

func (h *holdback) add(batch *vector.Batch) error {
	if h.emitted {
		return h.emit(batch)
	}
	batch = batch.Clone()
	if h.held, h.bytes = append(h.held, batch), h.bytes+batch.Size()+int64(batch.Len); h.bytes < mostHeldBack {
		return nil
	}
	return h.flush()
}

func (h *holdback) flush() error {
	held := h.held
	h.held, h.emitted = nil, true
	for _, batch := range held {
		if err := h.emit(batch); err != nil {
			return err
		}
	}
	return nil
}
