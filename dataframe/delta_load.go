package dataframe

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/loader"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// CopyOptions say which files [DeltaTable.CopyInto] loads, and how.
type CopyOptions struct {
	Format        string            // csv, json, parquet, text or binaryFile
	FormatOptions map[string]string // as for [Reader.Option]
	Files         []string          // only these, below the source
	Pattern       string            // or only those that match this glob, below the source
	Query         string            // as in [LoadOptions]
	MergeSchema   bool              // new columns are added to the table
	Force         bool              // also load the files that have been loaded before

	Create   bool // makes the table if there is none at its path
	MaxFiles int  // in this commit, oldest first; 0 is all
	SkipBad  bool // a file that cannot be loaded is reported, and does not fail the others
	// Ready, if set, is asked about each new file. One that it refuses is left for a later call.
	Ready func(store.Entry) bool
}

// BadFile is a file that could not be loaded, and why. A later call tries it again.
type BadFile struct {
	store.Entry
	Err error
}

// CopyReport says what became of the source's files.
type CopyReport struct {
	*WriteReport
	Loaded  []store.Entry
	Bad     []BadFile
	Changed []store.Entry // since they were loaded; they are not loaded again
	Nested  []store.Entry // not loaded, as they are in subfolders that are not named key=value
	Left    int           // the new files beyond MaxFiles
}

// CopyInto loads, in one commit, the files of a folder or glob that the table has not had yet.
// Each is loaded exactly once, also when loaders race or crash.
func (t DeltaTable) CopyInto(ctx context.Context, source string, o CopyOptions) (report *CopyReport, err error) {
	load := table.Load{Create: o.Create, MaxFiles: o.MaxFiles, SkipBad: o.SkipBad, Ready: o.Ready}
	load.CopyInto = sql.CopyInto{
		Table: t.target.Table, Source: source, Files: o.Files, Pattern: o.Pattern,
		Format: strings.ToLower(o.Format), FormatOptions: lowerKeys(o.FormatOptions),
		CopyOptions: format.Options{table.ForceOption.Key(): strconv.FormatBool(o.Force)},
	}
	if o.MergeSchema {
		load.CopyOptions[table.MergeSchemaOption.Key()] = "true"
	}
	if load.Select, err = sql.ParseLoadQuery(o.Query); err != nil {
		return nil, located(err, caller())
	}
	err = t.statement(ctx, func(st *session.Statement) error {
		loaded, err := command.Load(st, load)
		if err == nil {
			report = copyReportOf(loaded)
		}
		return err
	})
	return report, err
}

func lowerKeys(given map[string]string) (options format.Options) {
	for key, value := range given {
		options = withOption(options, key, value)
	}
	return options
}

func copyReportOf(loaded *table.Loaded) *CopyReport {
	return &CopyReport{reportOf(loaded.Result), loaded.Files, badFiles(loaded.Bad), loaded.Changed, loaded.Nested, loaded.Left}
}

func badFiles(files []table.BadFile) (bad []BadFile) {
	for _, file := range files {
		bad = append(bad, BadFile(file))
	}
	return bad
}

// LoadOptions say how [DeltaTable.Load] picks files up.
type LoadOptions struct {
	Format        string            // csv, json, parquet, text or binaryFile; by default as each file's name says
	FormatOptions map[string]string // as for [Reader.Option]
	Pattern       string            // only the files that match this glob, below the source
	BatchFiles    int               // the most files in one commit; 0 is 1,000
	// Query, if set, makes the table's rows from those of the files. It is a select list, such as
	// "SELECT *, _metadata.file_path AS source, current_timestamp() AS loaded_at".
	Query string

	Watch bool          // go on until the context ends
	Poll  time.Duration // between looks at the source; 0 is a second
	// Settle is how long a local file must have been unchanged before it counts as whole; 0 is two seconds.
	Settle time.Duration

	// Monitor, if set, is the HOST:PORT that serves /healthz and /metrics while the load runs. Neither asks for a secret.
	Monitor string

	// OnBatch, if set, is called for each commit. It is told only once about each file that is bad or has changed.
	OnBatch func(*CopyReport)
	// OnSkip, if set, is called once for each file in [LoadReport.Skipped].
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
	items, err := sql.ParseLoadQuery(o.Query)
	if err = cmp.Or(t.check(), err); err != nil {
		return new(LoadReport), located(err, caller())
	}
	options := loader.Options{
		Table: t.target.Table, Source: source, Format: o.Format, FormatOptions: lowerKeys(o.FormatOptions), Pattern: o.Pattern,
		Select: items, BatchFiles: o.BatchFiles, Watch: o.Watch, Poll: o.Poll, Settle: o.Settle, Monitor: o.Monitor,
	}
	if o.OnBatch != nil {
		options.OnBatch = func(loaded *table.Loaded) { o.OnBatch(copyReportOf(loaded)) }
	}
	if o.OnSkip != nil {
		options.OnSkip = func(file table.BadFile) { o.OnSkip(BadFile(file)) }
	}
	// Most looks at a watched source find nothing, and would flood the log.
	look := t.options()
	look.Description, look.Visibility = "load of "+source, session.VisibleIfEventful
	run := func(work func(*session.Statement) error) error { return t.session.statement(ctx, look, work) }
	report, err := loader.Load(ctx, run, options)
	return &LoadReport{
		Files: report.Files, Rows: report.Rows, Changed: report.Changed, Waiting: report.Waiting,
		Bad: badFiles(report.Bad), Skipped: badFiles(report.Skipped),
	}, located(err, caller())
}
