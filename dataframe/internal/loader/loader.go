// Package loader keeps a table up to date with the files that arrive in a folder or a bucket. It
// decides which files are ready, and in what batches. The table's own COPY INTO then loads each
// batch, and guarantees that no file is loaded twice.
package loader

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/monitor"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Options say which files to load, and when. dataframe.LoadOptions documents them.
type Options struct {
	Table         []string
	Source        string
	Format        string
	FormatOptions format.Options
	Pattern       string
	Select        []*logical.Term
	BatchFiles    int

	Watch        bool
	Poll, Settle time.Duration
	Monitor      string

	OnBatch func(*table.Loaded) // may be nil
	OnSkip  func(table.BadFile) // may be nil
}

// Report adds up the batches of a load.
type Report struct {
	Files   int
	Rows    int64
	Bad     []table.BadFile
	Changed []store.Entry
	Waiting []store.Entry
	Skipped []table.BadFile
}

// Runner runs work as one statement.
type Runner func(work func(*session.Statement) error) error

// loader is one run of [Load]. The table remembers which files are loaded. The loader remembers only
// what it needs to report each other file once, and to know when to look at that file again.
type loader struct {
	Options
	run    Runner
	format string // of the next batch; each batch has files of one format
	report Report
	gauges gauges

	skipped   map[string]bool         // by path
	changed   map[fileState]bool      // those that have been reported as changed since they were loaded
	failed    map[fileState]retry     // the bad files
	firstSeen map[fileState]time.Time // for each file that is not ready yet
}

// fileState identifies a file's contents, as far as a listing can.
type fileState struct {
	path           string
	size, modified int64
}

func stateOf(file store.Entry) fileState {
	return fileState{file.Path, file.Size, file.Modified.UnixNano()}
}

// retry says when a watcher next tries a bad file. It cannot tell whether the cause will pass:
// storage fails for a while, permissions are mended, and tables are altered.
type retry struct {
	at    time.Time
	pause time.Duration
}

// Load loads batches until no new file is left, or with Watch until ctx ends.
func Load(ctx context.Context, run Runner, options Options) (Report, error) {
	options.Format = strings.ToLower(options.Format)
	options.BatchFiles = cmp.Or(options.BatchFiles, 1000)
	options.Poll = cmp.Or(options.Poll, time.Second)
	options.Settle = cmp.Or(options.Settle, 2*time.Second)
	l := &loader{
		Options: options, run: run,
		skipped: map[string]bool{}, changed: map[fileState]bool{}, failed: map[fileState]retry{},
	}
	health, err := monitor.Listen(l.Monitor, "LOAD_CANNOT_LISTEN")
	if err != nil {
		return Report{}, err
	}
	defer health.Close()
	health.Serve(monitor.Handler(func() bool { return ctx.Err() != nil }, l.gauges.metrics))
	// A single pass still waits for the files that it found too young, but only until this deadline.
	deadline := time.Now().Add(l.Settle)
	for {
		isLastLook := !time.Now().Before(deadline)
		more, err := l.batch()
		if err == nil {
			l.gauges.update(l)
		}
		switch {
		case l.Watch && ctx.Err() != nil:
			return l.report, nil
		case err != nil:
			return l.report, err
		case more:
			continue
		case !l.Watch && (len(l.report.Waiting) == 0 || isLastLook):
			return l.report, nil
		}
		select {
		case <-time.After(min(l.Poll, l.Settle)):
		case <-ctx.Done():
		}
	}
}

// batch makes at most one commit, and reports whether more files are ready.
func (l *loader) batch() (more bool, err error) {
	if l.format == "" {
		l.format, err = l.findFormat()
		if err != nil || l.format == "" {
			return false, err
		}
		if err := l.run(l.createNamedTable); err != nil {
			return false, err
		}
	}
	nextFormat := l.format
	waiting := map[string]store.Entry{}
	firstSeen := map[fileState]time.Time{}
	isReady := func(file store.Entry) bool {
		state := stateOf(file)
		since := cmp.Or(l.firstSeen[state], time.Now())
		fileFormat, err := l.formatOf(file)
		switch {
		case l.changed[state] || l.awaitsRetry(state):
		case err != nil:
			l.skip(file, err)
		case !l.isComplete(file, since):
			waiting[file.Path], firstSeen[state] = file, since
		case fileFormat != l.format:
			nextFormat, firstSeen[state] = fileFormat, since
		default:
			return true
		}
		return false
	}
	request := table.Load{
		CopyInto: sql.CopyInto{
			Table: l.Table, Source: l.Source, Pattern: l.Pattern, Format: l.format, Select: l.Select,
			FormatOptions: table.LoadOptionsFitting(l.format, l.FormatOptions),
			CopyOptions:   format.Options{table.MergeSchemaOption.Key(): "true"},
		},
		Create: true, SkipBad: true, MaxFiles: l.BatchFiles, Ready: isReady,
	}
	var loaded *table.Loaded
	err = l.run(func(st *session.Statement) (err error) {
		loaded, err = command.Load(st, request)
		return err
	})
	if err != nil {
		return false, err
	}
	l.firstSeen, l.report.Waiting = firstSeen, slices.Collect(maps.Values(waiting))
	l.record(loaded)
	more = loaded.Left > 0 || nextFormat != l.format
	l.format = nextFormat
	return more, nil
}

// createNamedTable makes a missing named table without columns, which the first batch then gives it.
// A table at a path needs no entry in the catalog, so the first batch makes that by itself.
func (l *loader) createNamedTable(st *session.Statement) error {
	if table.AtPath(l.Table) != nil {
		return nil
	}
	_, err := command.Run(st, &sql.CreateTable{Creation: sql.Creation{Name: l.Table, IfNotExists: true}})
	return err
}

// isComplete reports whether a file's writer seems to be done. An object in a bucket appears only
// when it is. A local file must have settled: by its own time or, in case that clock is ahead, by
// how long the loader has seen it unchanged.
func (l *loader) isComplete(file store.Entry, unchangedSince time.Time) bool {
	hasSettled := max(time.Since(file.Modified), time.Since(unchangedSince)) >= l.Settle
	return !store.IsLocal(file.Path) || hasSettled && !isOpenForWriting(file.Path)
}

func (l *loader) awaitsRetry(state fileState) bool {
	next, failed := l.failed[state]
	return failed && (!l.Watch || time.Now().Before(next.at))
}

// skip reports a file as not being data, once, whatever it may come to hold.
func (l *loader) skip(file store.Entry, why error) {
	if l.skipped[file.Path] {
		return
	}
	l.skipped[file.Path] = true
	skipped := table.BadFile{Entry: file, Err: why}
	l.report.Skipped = append(l.report.Skipped, skipped)
	if l.OnSkip != nil {
		l.OnSkip(skipped)
	}
}

// record adds a batch to the report, and passes on what is news in it.
func (l *loader) record(loaded *table.Loaded) {
	loaded.Changed = slices.DeleteFunc(loaded.Changed, func(file store.Entry) bool { return l.changed[stateOf(file)] })
	for _, file := range loaded.Changed {
		l.changed[stateOf(file)] = true
	}
	l.recordFailures(loaded)
	for _, file := range loaded.Nested {
		l.skip(file, errors.New("it is in a subfolder that is not named key=value; the option recursiveFileLookup loads those"))
	}
	if len(loaded.Files) > 0 {
		l.gauges.commits.Add(1)
		l.gauges.lastCommit.Store(time.Now().Unix())
	}
	l.gauges.backlog.Store(int64(loaded.Left))
	l.report.Files += len(loaded.Files)
	l.report.Rows += loaded.Commit.Metrics["numOutputRows"]
	l.report.Bad = append(l.report.Bad, loaded.Bad...)
	l.report.Changed = append(l.report.Changed, loaded.Changed...)
	if l.OnBatch != nil && len(loaded.Files)+len(loaded.Bad)+len(loaded.Changed) > 0 {
		l.OnBatch(loaded)
	}
}

// recordFailures doubles the pause of each bad file, and leaves in the batch only those that are bad for the first time.
func (l *loader) recordFailures(loaded *table.Loaded) {
	loaded.Bad = slices.DeleteFunc(loaded.Bad, func(file table.BadFile) bool {
		last, failedBefore := l.failed[stateOf(file.Entry)]
		pause := max(2*last.pause, l.Poll)
		l.failed[stateOf(file.Entry)] = retry{time.Now().Add(pause), pause}
		return failedBefore
	})
	for _, file := range loaded.Files {
		if _, failedBefore := l.failed[stateOf(file)]; failedBefore {
			delete(l.failed, stateOf(file))
			l.report.Bad = slices.DeleteFunc(l.report.Bad, func(bad table.BadFile) bool { return bad.Path == file.Path })
		}
	}
}
