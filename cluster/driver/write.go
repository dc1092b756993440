package driver

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/write"
	"github.com/shoal-engine/shoal/shuffle"
)

// filesInPiece is how many files' worth of remainders make it worth another task to pack them.
const filesInPiece = 4

// write runs a Write. A task's remainders are the rows that it had left over after filling whole files. They complement
// only the files of that same attempt, so if remainders are lost, everything is written again.
func (r *runner) write(ctx context.Context, work cluster.Stage) (cluster.Outcome, error) {
	for tries := 1; ; tries++ {
		outcome, err := r.writeOnce(ctx, work)
		if lost, ok := errors.AsType[cluster.LostError](err); !ok || lost.Stage >= 0 || tries == mostFailures {
			return outcome, err
		}
		r.note("wrote the files again, having lost rows that were waiting for theirs")
	}
}

// writeOnce has the tasks write the files that they can fill. The rest of their rows go, still
// encoded, through small shuffles by table partition, until each partition's are in one task.
// The tasks of an ordered write store nothing at first. Their chunks' sizes decide where each file begins, and a
// second pass then has a unit for each file.
func (r *runner) writeOnce(ctx context.Context, work cluster.Stage) (total cluster.Outcome, err error) {
	root, op := work.Root, *work.Root.Op.(*plan.Write)
	var passes []*stage
	defer func() {
		for _, s := range passes {
			r.release(s)
		}
	}()
	for before := int64(math.MaxInt64); ; {
		pass := op
		r.lastWriteID--
		work.ID, work.Root = r.lastWriteID, root.With(&pass, work.Root.Inputs[0])
		s := r.newStage(work)
		passes = append(passes, s)
		if !op.PacksRemainders {
			pass.KeepsRemainders = !op.FilePerUnit && !s.onDriver && !s.indivisible && s.units > 1
		}
		if err := r.complete(ctx, s); err != nil {
			if !op.PacksRemainders {
				addCosts(&total, s.progress())
			}
			return total, err
		}
		outcome := s.finish()
		if op.PacksRemainders {
			outcome.RowsOut, outcome.Timeline = 0, nil // its rows are chunks
		}
		addCosts(&total, outcome)
		if outcome.Stats.Rows == 0 {
			break
		}
		read := &plan.ShuffleRead{Stage: s.ID}
		if op.Ordered {
			outcome.Stats.SortSamples()
			read.Slices = write.OrderedSlices(outcome.Stats.Samples, r.targetSize(&op), r.shareOf(outcome.Stats))
			op.FilePerUnit = true
		} else {
			read.Slices, op.KeepsRemainders = r.packingSlices(&op, outcome.Stats, outcome.Stats.Bytes < before/2)
		}
		op.PacksRemainders = true
		op.Ordered = false
		before = outcome.Stats.Bytes
		work = cluster.Stage{Root: root.With(&op, &plan.Node{Op: read, Schema: s.output.Schema, Rows: math.Inf(1)})}
	}
	for _, s := range passes {
		r.files.keep(s)
	}
	return total, nil
}

func (r *runner) targetSize(op *plan.Write) int64 {
	return cmp.Or(max(op.TargetSize, 0), settings.TargetFileSize.Get(r.query.Settings))
}

// shareOf is the bytes of remainders that one unit should pack, so that all slots have work.
func (r *runner) shareOf(stats shuffle.Stats) int64 { return stats.Bytes/int64(2*r.shape.Slots) + 1 }

// packingSlices keeps each table partition's remainders together, unless maySplit and they would fill
// many files. The tasks that get such pieces must keep their own remainders in turn.
func (r *runner) packingSlices(op *plan.Write, stats shuffle.Stats, maySplit bool) (slices []shuffle.Slice, split bool) {
	target, share := r.targetSize(op), r.shareOf(stats)
	filled := share
	for p, size := range stats.Partitions {
		switch pieces := int(min(size.Bytes/target/filesInPiece, int64(r.shape.Processes))); {
		case size.Rows == 0:
		case maySplit && pieces > 1:
			for piece := range pieces {
				slices = append(slices, shuffle.Slice{From: p, To: p + 1, Piece: piece, Pieces: pieces})
			}
			split, filled = true, share
		case filled >= share:
			slices = append(slices, shuffle.Slice{From: p, To: p + 1})
			filled = size.Bytes
		default:
			slices[len(slices)-1].To, filled = p+1, filled+size.Bytes
		}
	}
	return slices, split
}
