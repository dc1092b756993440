package dataframe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	deltatable "github.com/shoal-engine/shoal/dataframe/internal/table/delta"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/store"
)

// LoadOptions say how [DeltaTable.Load] picks files up.
type LoadOptions struct {
	Format        string            // csv, json or parquet; by default as each file's name says
	FormatOptions map[string]string // as for [Reader.Option]
	Pattern       string            // only the files that match this glob, below the source
	BatchFiles    int               // the most files in one commit; 0 is 1,000

	Watch bool          // go on until the context ends
	Poll  time.Duration // between looks at the source; 0 is a second
	// Settle is how long a local file must have been unchanged before it counts as whole; 0 is two seconds.
	Settle time.Duration

	// OnBatch, if set, hears of each commit, and once of each file that is bad or has changed.
	OnBatch func(*CopyReport)
	// OnSkip, if set, hears once of each file in [LoadReport.Skipped].
	OnSkip func(BadFile)
}

// LoadReport adds up the batches of a load.
type LoadReport struct {
	Files   int
	Rows    int64
	Bad     []BadFile
	Changed []store.Entry // since they were loaded; they are not loaded again
	Waiting []store.Entry // still being written when the load ended
	Skipped []BadFile     // not taken for data, by their names or places
}

// Load adds the new files of a folder, bucket or glob to the table, each exactly once, in batches. It makes
// the table if there is none, and adds new columns. A bad file is reported, and does not hold up the others.
// With Watch, it is tried again after pauses that double, and the end of ctx is no error.
func (t DeltaTable) Load(ctx context.Context, source string, o LoadOptions) (*LoadReport, error) {
	l := &loader{LoadOptions: o, table: t, source: source, reported: map[fileState]bool{}, failed: map[fileState]retry{}}
	l.Settle, l.Poll = cmp.Or(o.Settle, 2*time.Second), cmp.Or(o.Poll, time.Second)
	// A single pass still waits for the files that it found too young, but not for ever.
	for patience := time.Now().Add(l.Settle); ; {
		patient := time.Now().Before(patience)
		more, err := l.batch(ctx)
		switch {
		case o.Watch && ctx.Err() != nil:
			return &l.report, nil
		case err != nil:
			return &l.report, err
		case more:
			continue
		case !o.Watch && (len(l.report.Waiting) == 0 || !patient):
			return &l.report, nil
		}
		select {
		case <-time.After(min(l.Poll, l.Settle)):
		case <-ctx.Done():
		}
	}
}

// createIfNamed makes a missing named table without columns, which the first load gives it.
func (t DeltaTable) createIfNamed(ctx context.Context) error {
	return t.statement(ctx, func(st *session.Statement) error {
		if table.AtPath(t.target.Table) != nil {
			return nil
		}
		_, err := command.Run(st, &sql.CreateTable{Creation: sql.Creation{Name: t.target.Table, IfNotExists: true}, Format: deltatable.Name})
		return err
	})
}

type loader struct {
	LoadOptions
	table    DeltaTable
	source   string
	format   string // of the next batch
	report   LoadReport
	reported map[fileState]bool // as changed or skipped
	failed   map[fileState]retry
	young    map[fileState]time.Time // when each file that is not ready was first seen as it is
}

// retry is when a watcher next tries a bad file. The cause may pass, and it cannot tell: storage
// fails for a while, permissions are mended, tables are altered.
type retry struct {
	at    time.Time
	pause time.Duration
}

type fileState struct {
	path           string
	size, modified int64
}

func stateOf(file store.Entry) fileState {
	return fileState{file.Path, file.Size, file.Modified.UnixNano()}
}

// batch makes at most one commit, and reports whether more files are ready.
func (l *loader) batch(ctx context.Context) (more bool, err error) {
	if l.format == "" {
		if l.format, err = l.findFormat(ctx); l.format == "" {
			return false, err
		}
		if err := l.table.createIfNamed(ctx); err != nil {
			return false, err
		}
	}
	next := l.format
	waiting, young := map[string]store.Entry{}, map[fileState]time.Time{}
	copied, err := l.table.CopyInto(ctx, l.source, CopyOptions{
		Format: l.format, FormatOptions: l.FormatOptions, Pattern: l.Pattern, MaxFiles: cmp.Or(l.BatchFiles, 1000),
		MergeSchema: true, Create: true, SkipBad: true,
		Ready: func(file store.Entry) bool {
			state := stateOf(file)
			since := cmp.Or(l.young[state], time.Now())
			switch format, err := l.formatOf(file); {
			case l.reported[state] || l.isSetAside(state):
			case err != nil:
				l.skip(file, err)
			case !l.isWhole(file, since):
				waiting[file.Path], young[state] = file, since
			case format != l.format:
				next, young[state] = format, since
			default:
				return true
			}
			return false
		},
	})
	if err != nil {
		return false, err
	}
	l.young, l.report.Waiting = young, slices.Collect(maps.Values(waiting))
	l.record(copied)
	more, l.format = copied.Left > 0 || next != l.format, next
	return more, nil
}

// temporaryEndings are those that uploaders, browsers and editors give a file until they rename it.
var temporaryEndings = []string{".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".inprogress", "._copying_", ".swp"}

func isTemporary(name string) bool {
	return slices.Contains(temporaryEndings, strings.ToLower(path.Ext(name))) || strings.HasSuffix(name, "~")
}

// formatOf says how to read a file, or why it is not to be loaded.
func (l *loader) formatOf(file store.Entry) (string, error) {
	switch given, named := strings.ToLower(l.Format), folder.FormatOf(file.Path); {
	case isTemporary(file.Path):
		return "", errors.New("its name is a temporary one, and it would be loaded again once renamed")
	case given == "" && named == "":
		return "", errors.New("its name does not say its format; give that, if it is data")
	case given != "" && named != "" && named != given && l.Pattern == "":
		return "", fmt.Errorf("its name says %s, not %s; give a pattern that matches it, if the name is wrong", named, given)
	default:
		return cmp.Or(given, named), nil
	}
}

func (l *loader) skip(file store.Entry, why error) {
	name := fileState{path: file.Path} // whatever it may come to hold
	if l.reported[name] {
		return
	}
	l.reported[name] = true
	skipped := BadFile{Entry: file, Err: why}
	if l.report.Skipped = append(l.report.Skipped, skipped); l.OnSkip != nil {
		l.OnSkip(skipped)
	}
}

// isWhole goes by the file's time, or by how long it has been seen unchanged, in case its clock is ahead. An object appears only when whole.
func (l *loader) isWhole(file store.Entry, unchangedSince time.Time) bool {
	settled := max(time.Since(file.Modified), time.Since(unchangedSince)) >= l.Settle
	return !store.IsLocal(file.Path) || settled && !isOpenForWriting(file.Path)
}

func (l *loader) record(copied *CopyReport) {
	copied.Changed = slices.DeleteFunc(copied.Changed, func(file store.Entry) bool { return l.reported[stateOf(file)] })
	for _, file := range copied.Changed {
		l.reported[stateOf(file)] = true
	}
	l.recordFailures(copied)
	for _, file := range copied.Nested {
		l.skip(file, errors.New("it is in a subfolder that is not named key=value; the option recursiveFileLookup loads those"))
	}
	r := &l.report
	r.Files, r.Rows = r.Files+len(copied.Loaded), r.Rows+copied.Rows
	r.Bad, r.Changed = append(r.Bad, copied.Bad...), append(r.Changed, copied.Changed...)
	if l.OnBatch != nil && len(copied.Loaded)+len(copied.Bad)+len(copied.Changed) > 0 {
		l.OnBatch(copied)
	}
}

func (l *loader) isSetAside(state fileState) bool {
	next, failed := l.failed[state]
	return failed && (!l.Watch || time.Now().Before(next.at))
}

// recordFailures leaves in the batch's report only the files that are bad for the first time.
func (l *loader) recordFailures(copied *CopyReport) {
	copied.Bad = slices.DeleteFunc(copied.Bad, func(file BadFile) bool {
		last, known := l.failed[stateOf(file.Entry)]
		pause := max(2*last.pause, l.Poll)
		l.failed[stateOf(file.Entry)] = retry{time.Now().Add(pause), pause}
		return known
	})
	for _, file := range copied.Loaded {
		if _, known := l.failed[stateOf(file)]; known {
			delete(l.failed, stateOf(file))
			l.report.Bad = slices.DeleteFunc(l.report.Bad, func(bad BadFile) bool { return bad.Path == file.Path })
		}
	}
}

// findFormat takes, for the first batch, the format that most of the files' names give. It is empty while there are no files.
func (l *loader) findFormat(ctx context.Context) (format string, err error) {
	if format = cmp.Or(strings.ToLower(l.Format), folder.FormatOf(l.Pattern), folder.FormatOf(l.source)); format != "" {
		return format, nil
	}
	err = l.table.statement(ctx, func(st *session.Statement) error {
		in := st.Files
		for key, value := range l.FormatOptions {
			in.Options = withOption(in.Options, key, value)
		}
		if l.Pattern != "" { // which may lead into subfolders
			in.Options = withOption(in.Options, "recursiveFileLookup", "true")
		}
		listing, err := folder.List(st.Context, in, []string{l.source}, nil)
		if err != nil {
			return err
		}
		listing.Files = slices.DeleteFunc(listing.Files, func(file folder.File) bool { return isTemporary(file.Path) })
		votes := map[string]int{}
		for _, file := range listing.Files {
			if name := folder.FormatOf(file.Path); name != "" {
				if votes[name]++; votes[name] > votes[format] {
					format = name
				}
			}
		}
		if format == "" && len(listing.Files) > 0 {
			return misuse("the names of the files in %s do not say their format; give it", l.source)
		}
		return nil
	})
	return format, err
}
