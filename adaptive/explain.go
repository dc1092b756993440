package adaptive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Explain shows a plan as a tree.
func Explain(root *plan.Node) string { return root.String() }

// Placement says, in a line, why some of a query will not run on its cluster's executors. It is empty if all may.
func Placement(ctx context.Context, on cluster.Cluster, query Query) string {
	if on == nil {
		return ""
	}
	return on.Explain(ctx, query.forCluster())
}

// String is the text of EXPLAIN ANALYZE.
func (r *Report) String() string {
	var b strings.Builder
	size := settings.FormatSize
	fmt.Fprintf(&b, "%d stages in %s, %s of it queued\n", len(r.Stages), rounded(r.Elapsed), rounded(r.Queued))
	if r.Restarts > 0 {
		fmt.Fprintf(&b, "Restarts after the loss of an executor: %d\n", r.Restarts)
	}
	for i, s := range slices.Concat(r.Stages, r.Unfinished) {
		tasks := fmt.Sprint(s.Tasks)
		if i >= len(r.Stages) {
			tasks = fmt.Sprintf("stopped after %d of %d", s.Tasks, s.TasksPlanned)
		}
		fmt.Fprintf(&b, "\nStage %d: %s tasks in %s (wait %s, run %s; slowest task %s, median %s)\n",
			s.ID, tasks, rounded(s.Elapsed), rounded(s.Wait), rounded(s.Run), rounded(s.Slowest), rounded(s.Median))
		fmt.Fprintf(&b, "  in %d rows, %s; out %d rows; shuffled %s; spilled %s\n",
			s.RowsIn, size(s.BytesIn), s.RowsOut, size(s.ShuffleBytes), size(s.SpillBytes))
		for line := range strings.Lines(s.Plan()) {
			b.WriteString("    " + line)
		}
		for _, note := range s.Notes {
			fmt.Fprintf(&b, "  * %s\n", note)
		}
		for _, d := range s.Decisions {
			fmt.Fprintf(&b, "  * %s\n", d.Reason)
		}
	}
	for _, s := range r.Scans {
		fmt.Fprintf(&b, "\nScan of %s: read %d files, %d row groups, %s; skipped %d files, %d row groups, %s",
			s.Label, s.Files, s.RowGroups, size(s.Bytes), s.FilesSkipped, s.RowGroupsSkipped, size(s.BytesSkipped))
	}
	return strings.TrimRight(b.String(), "\n") + "\n" + formatRuleTimes(r.Rules)
}

// formatRuleTimes lists the rules that ran, the slowest first, a few to a line.
func formatRuleTimes(times settings.RuleTimes) string {
	if len(times) == 0 {
		return ""
	}
	const rulesPerLine = 3
	times = slices.Clone(times)
	slices.SortStableFunc(times, func(a, b settings.RuleTime) int { return cmp.Compare(b.Elapsed, a.Elapsed) })
	var total time.Duration
	var lines strings.Builder
	for line := range slices.Chunk(times, rulesPerLine) {
		var entries []string
		for _, t := range line {
			total += t.Elapsed
			entries = append(entries, fmt.Sprintf("%s %s", t.Rule, t.Elapsed.Round(time.Microsecond)))
		}
		lines.WriteString("  " + strings.Join(entries, ", ") + "\n")
	}
	return fmt.Sprintf("\nRules: %s\n%s", total.Round(time.Microsecond), &lines)
}

func rounded(d time.Duration) time.Duration {
	if d > 100*time.Millisecond {
		return d.Round(time.Millisecond)
	}
	return d.Round(10 * time.Microsecond)
}
