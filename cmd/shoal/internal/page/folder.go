package page

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/dataframe"
)

const (
	// relistAfter spares a large folder or a bucket a listing at each of the page's polls.
	relistAfter = 2 * time.Second
	// readsAtOnce hides the latency of a bucket.
	readsAtOnce = 16
)

// Folder is the reports that the setting reports.dir has kept. Sessions may still be adding to them.
type Folder struct {
	dir string

	mutex    sync.Mutex
	reports  []dataframe.KeptReport // the newest first
	listedAt time.Time
	read     map[dataframe.KeptReport]dataframe.StatementState // those of the last listing; a report never changes
}

// OpenFolder fails if there is no such folder.
func OpenFolder(ctx context.Context, dir string) (*Folder, error) {
	reports, err := dataframe.KeptReports(ctx, dir)
	return &Folder{dir: dir, reports: reports, listedAt: time.Now()}, err
}

func (f *Folder) list(ctx context.Context, wanted string) (listing, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if time.Since(f.listedAt) > relistAfter {
		reports, err := dataframe.KeptReports(ctx, f.dir)
		if err != nil {
			return listing{}, err
		}
		f.reports, f.listedAt = reports, time.Now()
	}
	chosen := slices.Clone(f.reports[:min(len(f.reports), listedStatements)])
	if at := slices.IndexFunc(f.reports, func(r dataframe.KeptReport) bool { return r.ID == wanted }); at >= len(chosen) {
		chosen = append(chosen, f.reports[at])
	}
	states, failures := f.readAll(ctx, chosen)

	l := listing{folder: f.dir}
	f.read = map[dataframe.KeptReport]dataframe.StatementState{}
	for i, report := range chosen {
		if failures[i] != nil {
			l.problems = append(l.problems, failures[i].Error())
			continue
		}
		f.read[report] = states[i]
		l.statements = append(l.statements, states[i])
	}
	l.version = fmt.Sprint(len(f.reports), len(l.problems), f.reports[:min(len(f.reports), 1)])
	return l, nil
}

// readAll gives each report's statement, or why it cannot be read.
func (f *Folder) readAll(ctx context.Context, reports []dataframe.KeptReport) ([]dataframe.StatementState, []error) {
	states, failures := make([]dataframe.StatementState, len(reports)), make([]error, len(reports))
	var reads errgroup.Group
	reads.SetLimit(readsAtOnce)
	for i, report := range reports {
		if state, isRead := f.read[report]; isRead {
			states[i] = state
			continue
		}
		reads.Go(func() error {
			states[i], failures[i] = report.Read(ctx)
			return nil
		})
	}
	_ = reads.Wait() // Each read keeps its own error.
	return states, failures
}
