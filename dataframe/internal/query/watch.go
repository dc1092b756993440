package query

import (
	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Watcher follows one query.
type Watcher interface {
	Progress(adaptive.Progress)
	End(*adaptive.Report, error)
}

// runWatched runs a query, and tells its watcher, if the engine gives it one.
func runWatched(st *catalog.Statement, q adaptive.Query, emit func(*vector.Batch) error) (report *adaptive.Report, err error) {
	var watcher Watcher
	if watch := engineOf(st).Watch; watch != nil {
		watcher = watch(st.Context, q.Plan)
	}
	if watcher != nil {
		progress := q.Progress
		q.Progress = func(p adaptive.Progress) {
			if watcher.Progress(p); progress != nil {
				progress(p)
			}
		}
		defer func() { watcher.End(report, err) }()
	}
	return adaptive.Run(st.Context, q, emit)
}
