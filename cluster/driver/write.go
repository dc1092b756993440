package driver

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// filesInPiece is how many files' worth of remainders make it worth another task to pack them.
const filesInPiece = 4

// write runs a Write. Remainders fit only the files of the attempt that left them, so if they are
// lost, all is written again.
func (j *job) write(ctx context.Context, work cluster.Stage) (cluster.Outcome, error) {
	for tries := 1; ; tries++ {
		outcome, err := j.writeOnce(ctx, work)
		if lost, ok := errors.AsType[lostError](err); !ok || lost.stage >= 0 || tries == mostFailures {
			return outcome, err
		}
		j.note("wrote the files again, having lost rows that were waiting for theirs")
	}
}

// writeOnce has the tasks write the files that they can fill. The rest of their rows go, still
// encoded, through small shuffles by table partition, until each partition's are in one task.
func (j *job) writeOnce(ctx context.Context, work cluster.Stage) (total cluster.Outcome, err error) {
	root, op := work.Root, *work.Root.Op.(*plan.Write)
	var passes []*stage
	defer func() {
		for _, s := range passes {
			j.Release(s.ID)
		}
	}()
	for before := int64(math.MaxInt64); ; {
		pass := op
		j.lastID--
		work.ID, work.Root = j.lastID, root.With(&pass, work.Root.Inputs[0])
		s := j.newStage(work)
		passes = append(passes, s)
		if !op.PacksRemainders {
			pass.KeepsRemainders = !op.FilePerUnit && !s.onDriver && !s.indivisible && s.units > 1
		}
		if err := j.complete(ctx, s); err != nil {
			return total, err
		}
		outcome := s.outcome()
		if op.PacksRemainders {
			outcome.RowsOut, outcome.Timeline = 0, nil // its rows are chunks
		}
		if addCosts(&total, outcome); outcome.Stats.Rows == 0 {
			break
		}
		read := &plan.ShuffleRead{Stage: s.ID, Slices: []shuffle.Slice{shuffle.Everything}}
		if op.KeepsRemainders = false; !op.Ordered {
			read.Slices, op.KeepsRemainders = j.packingSlices(&op, outcome.Stats, outcome.Stats.Bytes < before/2)
		}
		op.PacksRemainders, op.Ordered, before = true, false, outcome.Stats.Bytes
		work = cluster.Stage{Root: root.With(&op, &plan.Node{Op: read, Schema: s.output.Schema, Rows: math.Inf(1)})}
	}
	for _, s := range passes {
		j.files.keep(s)
	}
	return total, nil
}

// packingSlices keeps each table partition's remainders together, unless mayCut and they would fill
// many files. The tasks that get such pieces must hold their own remainders in turn.
func (j *job) packingSlices(op *plan.Write, stats shuffle.Stats, mayCut bool) (slices []shuffle.Slice, cut bool) {
	target := cmp.Or(max(op.TargetSize, 0), settings.TargetFileSize.Get(j.query.Settings))
	share := stats.Bytes/int64(2*j.shape.Slots) + 1
	filled := share
	for p, size := range stats.Partitions {
		switch pieces := int(min(size.Bytes/target/filesInPiece, int64(j.shape.Processes))); {
		case size.Rows == 0:
		case mayCut && pieces > 1:
			for piece := range pieces {
				slices = append(slices, shuffle.Slice{From: p, To: p + 1, Piece: piece, Pieces: pieces})
			}
			cut, filled = true, share
		case filled >= share:
			slices, filled = append(slices, shuffle.Slice{From: p, To: p + 1}), size.Bytes
		default:
			slices[len(slices)-1].To, filled = p+1, filled+size.Bytes
		}
	}
	return slices, cut
}
