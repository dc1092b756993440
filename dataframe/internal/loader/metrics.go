package loader

import (
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/internal/monitor"
)

// gauges holds a load's figures where the monitor's goroutines can read them.
type gauges struct {
	files, rows, commits           atomic.Int64
	backlog, waiting, bad, changed atomic.Int64
	skipped                        atomic.Int64
	lastLook, lastCommit           atomic.Int64 // in seconds since 1970
}

// update follows each look at the source.
func (g *gauges) update(l *loader) {
	g.files.Store(int64(l.report.Files))
	g.rows.Store(l.report.Rows)
	g.waiting.Store(int64(len(l.report.Waiting)))
	g.bad.Store(int64(len(l.report.Bad)))
	g.changed.Store(int64(len(l.report.Changed)))
	g.skipped.Store(int64(len(l.report.Skipped)))
	g.lastLook.Store(time.Now().Unix())
}

func (g *gauges) metrics() []monitor.Metric {
	return []monitor.Metric{
		monitor.Counter("load_files_total", "Files that were loaded.", g.files.Load()),
		monitor.Counter("load_rows_total", "Rows that were loaded.", g.rows.Load()),
		monitor.Counter("load_commits_total", "Batches that were committed.", g.commits.Load()),
		monitor.Gauge("load_files_queued", "Files that are ready, and did not fit in the last batch.", g.backlog.Load()),
		monitor.Gauge("load_files_waiting", "Files that are still being written.", g.waiting.Load()),
		monitor.Gauge("load_files_bad", "Files that could not be loaded.", g.bad.Load()),
		monitor.Counter("load_files_changed_total", "Files that changed after they were loaded.", g.changed.Load()),
		monitor.Counter("load_files_skipped_total", "Files that were not taken for data.", g.skipped.Load()),
		monitor.Gauge("load_last_look_timestamp_seconds", "When the last look at the source ended.", g.lastLook.Load()),
		monitor.Gauge("load_last_commit_timestamp_seconds", "When the last batch was committed, or 0.", g.lastCommit.Load()),
	}
}
