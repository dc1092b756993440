package page

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

// query is one query of a statement, as the template sees it.
type query struct {
	dataframe.QueryState
	Number      int  // within its statement, from 1
	HasSiblings bool // the statement has other queries
	HasOwnError bool // its error is not the one that the statement shows
}

// Explanation says why a query has ended without an error, but before its last row.
func (q *query) Explanation() string {
	switch {
	case q.Restarted:
		return "Restarted: " + q.RestartReason + "."
	case q.StoppedEarly:
		return "Stopped early: its reader wanted no more after " + plural(q.Report.Rows, "row") + ". The whole result may have more."
	}
	return ""
}

// stage is a stage as the template sees it.
type stage struct {
	dataframe.StageReport
	State string // "running", "failed" or "stopped"; empty if it has finished
}

// Stages lists all the stages that have begun, each after those that it reads.
func (q *query) Stages() (stages []stage) {
	for _, finished := range q.Report.Stages {
		stages = append(stages, stage{StageReport: finished})
	}
	return append(stages, q.Unfinished()...)
}

func (q *query) Unfinished() (stages []stage) {
	for _, s := range q.Report.Unfinished {
		state := "stopped"
		switch {
		case !q.Done && s.Elapsed == 0:
			state = "running"
		case s.Failed && q.Status() == "failed":
			state = "failed"
		}
		stages = append(stages, stage{s, state})
	}
	return stages
}

// Progress says how far an unfinished stage has come.
func (s stage) Progress() string {
	tasks := count(int64(s.Tasks)) + " of " + plural(int64(s.TasksPlanned), "task")
	if s.State == "running" {
		return fmt.Sprintf("Stage %d: %s", s.ID, tasks)
	}
	text := fmt.Sprintf("Stage %d %s after %s, with %s done", s.ID, s.State, duration(s.Elapsed), tasks)
	if s.RowsIn > 0 {
		text += " and " + plural(s.RowsIn, "row") + " read"
	}
	return text + "."
}

type totals struct{ Tasks, Scanned, Shuffled, Spilled, Written, RowsWritten int64 }

func (q *query) Totals() (t totals) {
	for _, stage := range q.Stages() {
		t.Tasks += int64(max(stage.Tasks, len(stage.Timeline))) // The timeline has the interrupted ones too.
		t.Shuffled += stage.ShuffleBytes
		t.Spilled += stage.SpillBytes
	}
	for _, scan := range q.Report.Scans {
		t.Scanned += scan.Bytes
	}
	for _, file := range q.Report.Files {
		t.Written, t.RowsWritten = t.Written+file.Size, t.RowsWritten+file.Rows
	}
	return t
}

type decision struct {
	dataframe.Decision
	Stage  int
	Charts []bars // before and after, if it changed partitions
}

func (q *query) Decisions() (all []decision) {
	for _, stage := range q.Report.Stages {
		for _, d := range stage.Decisions {
			shown := decision{Decision: d, Stage: stage.ID}
			if len(d.Before) > 0 && len(d.After) > 0 {
				ceiling := max(slices.Max(d.Before), slices.Max(d.After))
				shown.Charts = []bars{newBars("Before", "partition", d.Before, ceiling), newBars("After", "partition", d.After, ceiling)}
			}
			all = append(all, shown)
		}
	}
	return all
}

func (q *query) Files() bars {
	var sizes []int64
	for _, file := range q.Report.Files {
		sizes = append(sizes, file.Size)
	}
	slices.SortFunc(sizes, func(a, b int64) int { return cmp.Compare(b, a) })
	ceiling := max(sizes[0], q.TargetFileSize)
	b := newBars("Written", "file", sizes, ceiling)
	b.Target, b.TargetY = q.TargetFileSize, 100-heightOf(q.TargetFileSize, ceiling)
	return b
}

// bars is a row of sizes, in percent of the drawing's width and height.
type bars struct {
	Name, Summary string
	Bars          []box
	Target        int64
	TargetY       float64
}

type box struct {
	X, Y, Width, Height float64
	Tip                 string
	Colour              int
	Faint               bool
}

func newBars(name, noun string, sizes []int64, ceiling int64) bars {
	const most, fewest = 200, 12
	sorted := slices.Sorted(slices.Values(sizes))
	largest := sorted[len(sorted)-1]
	b := bars{Name: name, Summary: plural(int64(len(sizes)), noun) + " of " + dataframe.FormatSize(largest)}
	if sorted[0] < largest {
		median := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
		b.Summary = fmt.Sprintf("%s, median %s, largest %s", plural(int64(len(sizes)), noun),
			dataframe.FormatSize(median), dataframe.FormatSize(largest))
	}
	groups := slices.Collect(slices.Chunk(sizes, (len(sizes)+most-1)/most)) // a bar is the largest of its group, so skew shows
	slot := 100 / float64(max(len(groups), fewest))
	for i, group := range groups {
		size := slices.Max(group)
		height := heightOf(size, ceiling)
		if size > 0 {
			height = max(height, 4)
		}
		b.Bars = append(b.Bars,
			box{X: slot * float64(i), Y: 100 - height, Width: slot * 0.85, Height: height, Tip: dataframe.FormatSize(size)})
	}
	return b
}

func heightOf(size, ceiling int64) float64 { return 95 * float64(size) / float64(max(ceiling, 1)) }

func shorten(text string, most int) string {
	if letters := []rune(text[:min(len(text), 4*most+4)]); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}

// count groups a number's digits in threes.
func count(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(n) + " " + noun + "s"
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Minute:
		return d.Round(time.Second).String()
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= 100*time.Millisecond:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}
