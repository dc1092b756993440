package physical

import (
	"cmp"

	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/shuffle"
)

// Run is some neighboring partitions of a stage's output. It ends where the next run begins.
type Run struct {
	From int // its first partition
	Rows int64
}

// fetch reads a stage's whole output into one batch, in its order. The members of the team each read some of it.
func fetch(task *operator.Task, stages Stages, stage int) (*vector.Batch, error) {
	schema, runs := stages.Describe(stage)
	runs = joinRuns(runs, task.Team.Size)
	counts := make([]int, len(runs))
	for i, run := range runs {
		counts[i] = int(run.Rows)
	}
	rows := vector.NewAssembler(schema, counts)
	failures := make([]error, len(runs))
	task.Team.Each(len(runs), func(i int) {
		reader := stages.NewReader(task.Context, stage)
		defer reader.Close()
		slice := shuffle.Slice{From: runs[i].From, To: shuffle.Everything.To}
		if i+1 < len(runs) {
			slice.To = runs[i+1].From
		}
		failures[i] = collect(rows.Parts[i], reader, slice, counts[i])
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	return rows.Finish(task.Team), nil
}

// joinRuns leaves about two runs for each member of a team, and none so short that sharing would not pay.
// There is at least one, and the first begins at partition 0.
func joinRuns(runs []Run, members int) []Run {
	var total int64
	for _, run := range runs {
		total += run.Rows
	}
	wanted := total + 1
	if members > 1 {
		wanted = max(total/int64(2*members), parallel.ChunkRows)
	}
	joined := []Run{{}}
	for _, run := range runs {
		if joined[len(joined)-1].Rows >= wanted {
			joined = append(joined, Run{From: run.From})
		}
		joined[len(joined)-1].Rows += run.Rows
	}
	return joined
}

func collect(rows *vector.Collector, reader SliceReader, slice shuffle.Slice, count int) error {
	if err := reader.Start(slice); err != nil {
		return err
	}
	for {
		batch, err := reader.Next()
		if batch == nil || err != nil {
			return err
		}
		isFirst := rows.Len == 0
		rows.Append(batch)
		if isFirst {
			rows.Expect(count)
		}
	}
}
