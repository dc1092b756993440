package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

// thinnest is the share of the timeline, in percent, below which neighbouring tasks are drawn as one.
const thinnest = 0.25

// timeline has a lane for each worker of each executor.
type timeline struct {
	Executors []executor
	Ticks     []string
}

type executor struct {
	Name  string
	Tasks int64
	Lanes [][]box
}

type stageRun struct {
	dataframe.TaskRun
	stage int
}

func (q *query) Timeline() (t timeline) {
	runs := map[string]map[int][]stageRun{}
	span := max(q.Elapsed, 1)
	for _, stage := range q.Stages() {
		for _, run := range stage.Timeline {
			if runs[run.Executor] == nil {
				runs[run.Executor] = map[int][]stageRun{}
			}
			runs[run.Executor][run.Worker] = append(runs[run.Executor][run.Worker], stageRun{run, stage.ID})
			span = max(span, run.Start.Add(run.Elapsed).Sub(q.Start))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		e := executor{Name: cmp.Or(name, "this process")}
		for _, worker := range slices.Sorted(maps.Keys(runs[name])) {
			e.Tasks += int64(len(runs[name][worker]))
			e.Lanes = append(e.Lanes, lane(runs[name][worker], q.Start, span))
		}
		t.Executors = append(t.Executors, e)
	}
	for quarter := range time.Duration(5) {
		t.Ticks = append(t.Ticks, duration(span*quarter/4))
	}
	return t
}

func lane(runs []stageRun, start time.Time, span time.Duration) (boxes []box) {
	percent := func(d time.Duration) float64 { return 100 * float64(max(d, 0)) / float64(span) }
	slices.SortFunc(runs, func(a, b stageRun) int { return a.Start.Compare(b.Start) })
	first := 0 // the first run of the last box
	for i, run := range runs {
		x, width := percent(run.Start.Sub(start)), percent(run.Elapsed)
		if last := len(boxes) - 1; last >= 0 && runs[first].stage == run.stage && x+width-boxes[last].X < 2*thinnest {
			boxes[last].Width = max(x+width-boxes[last].X, thinnest)
			boxes[last].Tip = fmt.Sprintf("Stage %d: %d short tasks", run.stage, i-first+1)
			continue
		}
		first = i
		tip := fmt.Sprintf("Stage %d, task %d: %s, %s", run.stage, run.Task, duration(run.Elapsed), plural(run.Rows, "row"))
		if run.Interrupted {
			tip = fmt.Sprintf("Stage %d, task %d: interrupted after %s", run.stage, run.Task, duration(run.Elapsed))
		}
		boxes = append(boxes, box{X: x, Width: max(width, thinnest), Colour: run.stage % colours, Tip: tip, Faint: run.Interrupted})
	}
	return boxes
}
