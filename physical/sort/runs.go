package sort

import (
	"slices"
	"sort"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/shuffle"
)

// runs is the store of an external merge sort. Each sorted run is one partition of a shuffle, which spills.
//
// The merge works on batches, not on single rows. Each step takes from every run the rows up to a common bound, and
// leaves it to the caller to sort that small set.
type runs struct {
	worker *operator.Worker
	keys   []vector.SortKey
	output *shuffle.Output
	writer *shuffle.Writer
	count  int
	heads  []*head // of the runs that still have rows, in the order of the runs
}

// head is the part of a run that is in memory.
type head struct {
	reader *shuffle.Reader
	batch  *vector.Batch
	at     int
}

func newRuns(w *operator.Worker, schema types.Schema, keys []vector.SortKey) *runs {
	output := shuffle.NewOutput(shuffle.Layout{Schema: schema}, w.Memory/2, settings.SpillDir.Get(w.Settings))
	// The merge holds a block of every run at once. A writer with no share of the memory makes the smallest blocks.
	return &runs{worker: w, keys: keys, output: output, writer: output.NewWriter(shuffle.Partitioner{}, 0)}
}

// add stores one run, whose rows next yields in order.
func (r *runs) add(next func() (*vector.Batch, error)) error {
	if err := r.writer.Start(r.count); err != nil {
		return err
	}
	r.count++
	for {
		batch, err := next()
		if err != nil {
			return err
		}
		if batch == nil {
			return r.writer.End()
		}
		if err := r.writer.Add(batch); err != nil {
			return err
		}
	}
}

// startMerge follows the last run.
func (r *runs) startMerge() error {
	r.worker.Metrics.SpillBytes.Add(r.output.Finish().Spilled)
	for run := range r.count {
		reader := shuffle.NewReader(r.output)
		if err := reader.Start(shuffle.Slice{From: run, To: run + 1}); err != nil {
			return err
		}
		r.heads = append(r.heads, &head{reader: reader, batch: new(vector.Batch)})
	}
	return nil
}

// takeLowest appends to out some rows that come before all that remain. It appends none once the runs are used up.
// Tied rows are taken in the order of their runs, so the whole sort is stable.
func (r *runs) takeLowest(out *vector.Batch) error {
	if err := r.refill(); err != nil || len(r.heads) == 0 {
		return err
	}
	// No run has an unread row below the last row of its head, so the lowest of those last rows is a safe bound.
	lowest := 0
	for i, h := range r.heads {
		if r.compareToLast(h, h.batch.Len-1, r.heads[lowest]) < 0 {
			lowest = i
		}
	}
	for i, h := range r.heads {
		count := sort.Search(h.batch.Len-h.at, func(n int) bool {
			order := r.compareToLast(h, h.at+n, r.heads[lowest])
			return order > 0 || order == 0 && i > lowest
		})
		out.AppendRange(h.batch, h.at, h.at+count)
		h.at += count
	}
	return nil
}

func (r *runs) compareToLast(h *head, row int, other *head) int {
	return vector.CompareRows(h.batch, row, other.batch, other.batch.Len-1, r.keys)
}

// refill reads the next batch of each head that is used up, and drops the runs that have ended.
func (r *runs) refill() (err error) {
	for _, h := range r.heads {
		if h.at < h.batch.Len {
			continue
		}
		h.at = 0
		if h.batch, err = h.reader.Next(); err != nil {
			return err
		}
	}
	r.heads = slices.DeleteFunc(r.heads, func(h *head) bool { return h.batch == nil })
	return nil
}

func (r *runs) close() {
	r.writer.Close()
	r.output.Close()
}
