package format

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Rows passes the batches of a result to emit, which borrows them, in order.
type Rows func(emit func(*vector.Batch) error) error

// Pipeline encodes one stream of rows on several goroutines, and delivers the chunks in the order of the rows.
// It holds the rows of up to Workers+1 chunks, and as many encoded ones.
type Pipeline struct {
	NewEncoder func() Encoder
	Deliver    func(*Chunk) error // borrows each chunk, on one goroutine
	Workers    int
	ChunkBytes int64 // how many bytes of rows in memory make one chunk
}

// pipelineJob is the work of one chunk. A job is used again once its chunk has been delivered.
type pipelineJob struct {
	encoder Encoder
	batches []*vector.Batch
	size    int64
	chunk   Chunk
	done    chan error
}

func (j *pipelineJob) encode() (err error) {
	defer fault.Recover(&err)
	for _, batch := range j.batches {
		if err := j.encoder.Add(batch, nil); err != nil {
			return err
		}
	}
	j.batches, j.size = nil, 0
	return j.encoder.Finish(&j.chunk)
}

// Run encodes and delivers all the rows, and counts them. No goroutine outlasts it.
func (p Pipeline) Run(ctx context.Context, rows Rows) (count int64, err error) {
	idle, started := make(chan *pipelineJob, p.Workers+1), make(chan *pipelineJob, p.Workers+1)
	for range cap(idle) {
		idle <- &pipelineJob{encoder: p.NewEncoder(), done: make(chan error, 1)}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		defer fault.Recover(&err)
		for job := range started {
			if err := <-job.done; err != nil {
				return err
			}
			if err := p.Deliver(&job.chunk); err != nil {
				return err
			}
			count += job.chunk.Rows
			idle <- job
		}
		return nil
	})

	filling := <-idle
	start := func(job *pipelineJob) {
		started <- job
		group.Go(func() error {
			job.done <- job.encode()
			return nil
		})
	}
	rowsErr := rows(func(batch *vector.Batch) error {
		kept := batch.Clone()
		filling.batches = append(filling.batches, kept)
		filling.size += kept.Size()
		if filling.size < p.ChunkBytes {
			return nil
		}
		start(filling)
		select {
		case filling = <-idle:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	})
	if rowsErr == nil && len(filling.batches) > 0 {
		start(filling)
	}
	close(started)
	if err := group.Wait(); err != nil {
		return 0, err
	}
	return count, rowsErr
}
