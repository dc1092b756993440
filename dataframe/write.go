package dataframe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/settings"
)

// SaveMode says what a write does where there is already data.
type SaveMode string

// The modes.
const (
	ErrorIfExists SaveMode = "errorifexists" // the default
	Append        SaveMode = "append"
	Overwrite     SaveMode = "overwrite"
	Ignore        SaveMode = "ignore"
)

var saveModes = map[SaveMode]sql.SaveMode{
	ErrorIfExists: sql.ErrorIfExists, "error": sql.ErrorIfExists,
	Append: sql.Append, Overwrite: sql.Overwrite, Ignore: sql.Ignore,
}

// Writer stores a frame's rows. Its methods return a changed copy.
type Writer struct {
	frame  *Frame
	write  sql.Write
	commit commitOptions
	err    error

	namespace string // in which the table's name is looked up; empty is the current one
}

// Write starts a write, whose files come out at the size of the setting write.target_file_size.
// It takes effect whole or not at all.
func (f *Frame) Write() Writer { return Writer{frame: f} }

// Mode says what to do where there is already data.
func (w Writer) Mode(mode SaveMode) Writer {
	found, known := saveModes[SaveMode(strings.ToLower(string(mode)))]
	w.write.Mode = found
	if !known {
		w.err = cmp.Or(w.err, misuse("no save mode %q; want errorifexists, append, overwrite or ignore", mode))
	}
	return w
}

// PartitionBy puts the rows into a key=value folder for each value of the named columns.
func (w Writer) PartitionBy(names ...string) Writer {
	w.write.PartitionBy = slices.Clone(names)
	return w
}

// Option sets one of the format's options, by Spark's name. The value is a string, a number or a bool.
// An option that is unknown, or does not apply, fails the write before any work. docs/options.md lists them.
func (w Writer) Option(key string, value any) Writer {
	w.write.Options = withOption(w.write.Options, key, value)
	return w
}

// Options sets several options.
func (w Writer) Options(options map[string]string) Writer {
	for key, value := range options {
		w = w.Option(key, value)
	}
	return w
}

// Format names the format for Save and SaveAsTable.
func (w Writer) Format(name string) Writer {
	w.write.Format = strings.ToLower(name)
	return w
}

// Save writes to a folder, as Parquet unless Format says otherwise. For the format jdbc, the path is empty.
func (w Writer) Save(ctx context.Context, path string) (*WriteReport, error) {
	if path == "" && !table.IsPathless(w.write.Format) {
		return nil, misuse("no path to write to")
	}
	w.write.Path, w.write.Format = path, cmp.Or(w.write.Format, "parquet")
	return w.run(ctx)
}

// Parquet writes a folder of Parquet files.
func (w Writer) Parquet(ctx context.Context, path string) (*WriteReport, error) {
	return w.Format("parquet").Save(ctx, path)
}

// Text writes a folder of text files, with a line for each row. The frame must have one column, of strings.
func (w Writer) Text(ctx context.Context, path string) (*WriteReport, error) {
	return w.Format("text").Save(ctx, path)
}

// CSV writes a folder of CSV files.
func (w Writer) CSV(ctx context.Context, path string) (*WriteReport, error) {
	return w.Format("csv").Save(ctx, path)
}

// JSON writes a folder of files with a JSON record on each line.
func (w Writer) JSON(ctx context.Context, path string) (*WriteReport, error) {
	return w.Format("json").Save(ctx, path)
}

// Delta writes to a Delta table.
func (w Writer) Delta(ctx context.Context, path string) (*WriteReport, error) {
	return w.Format("delta").Save(ctx, path)
}

// SaveAsTable writes to a table of the warehouse, and makes it if need be. Columns are matched by name.
func (w Writer) SaveAsTable(ctx context.Context, name string) (*WriteReport, error) {
	table, err := sql.ParseName(name)
	w.write.Table, w.err = table, cmp.Or(w.err, located(err, caller()))
	return w.run(ctx)
}

// InsertInto adds the rows to a table that exists, or with the mode Overwrite replaces its own.
// Columns are matched by position.
func (w Writer) InsertInto(ctx context.Context, name string) (*WriteReport, error) {
	w.write.ByPosition = true
	if w.write.Mode != sql.Overwrite {
		w.write.Mode = sql.Append
	}
	return w.SaveAsTable(ctx, name)
}

// File writes one file, with the rows in their order. It appears whole or not at all, and replaces another file only
// with the mode Overwrite. The format is that of the name's extension, unless Format says otherwise.
func (w Writer) File(ctx context.Context, path string) (*WriteReport, error) {
	if w.write.Mode == sql.Append || w.write.PartitionBy != nil {
		return nil, misuse("one file can be neither appended to nor partitioned")
	}
	statement := &sql.CopyTo{Query: w.query(), Path: path, Format: w.write.Format, Mode: w.write.Mode, Options: w.write.Options}
	return w.export(ctx, func(st *session.Statement) (session.Result, error) { return command.Run(st, statement) })
}

// writeWork carries out a write within a statement.
type writeWork = func(*session.Statement) (session.Result, error)

// export runs a write whose target is no table of Shoal's.
func (w Writer) export(ctx context.Context, work writeWork) (*WriteReport, error) {
	if w.commit.App != nil || w.commit.Expectations != nil || w.write.ReplaceWhere != nil || w.write.ClusterBy != nil {
		return nil, misuse("Once, Expect, ReplaceWhere and ClusterBy need a Delta table")
	}
	return w.execute(ctx, work)
}

// query is nil for a frame that has an error, which execute reports.
func (w Writer) query() *logical.Query {
	if w.frame.Err() != nil {
		return nil
	}
	return w.frame.query
}

func (w Writer) run(ctx context.Context) (*WriteReport, error) {
	w.write.Query = w.query()
	return w.execute(ctx, func(st *session.Statement) (session.Result, error) { return command.Run(st, &w.write) })
}

func (w Writer) execute(ctx context.Context, work writeWork) (*WriteReport, error) {
	if err := cmp.Or(w.err, w.commit.check()); err != nil {
		work = func(*session.Statement) (session.Result, error) { return session.Result{}, err }
	}
	options := w.frame.options()
	options.Commit, options.DefaultNamespace = w.commit.CommitOptions, w.namespace
	var report *WriteReport
	err := w.frame.statement(ctx, options, func(st *session.Statement) error {
		result, err := work(st)
		report = reportOf(result)
		return err
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

// WriteReport says what a write did.
type WriteReport struct {
	Files       int
	Rows, Bytes int64
	FileSizes   []int64
	Guarded     int64 // the cells of one CSV file that got a ' before them, so that a spreadsheet does not run them
	Execution   *Report
	Commit      *Committed // to a Delta table; nil for a plain folder
}

func newWriteReport(execution *Report) *WriteReport {
	if execution == nil {
		return nil
	}
	r := &WriteReport{Files: len(execution.Files), Execution: execution}
	if len(execution.Stages) == 0 { // Spark gives only the total
		r.Rows = execution.Rows
	}
	for _, file := range execution.Files {
		r.Rows = r.Rows + file.Rows
		r.Bytes = r.Bytes + file.Size
		r.FileSizes = append(r.FileSizes, file.Size)
	}
	return r
}

// String gives the files, rows and bytes, and then a line for each adaptive decision.
func (r *WriteReport) String() string {
	files, rows := counted(int64(r.Files), "file"), counted(r.Rows, "row")
	lines := []string{fmt.Sprintf("wrote %s, %s, %s", files, rows, settings.FormatSize(r.Bytes))}
	if c := r.Commit; c != nil && c.Skipped {
		lines[0] = "nothing to commit"
	} else if c != nil && r.Files == 0 {
		lines[0] = fmt.Sprint("committed version ", c.Version)
	} else if c != nil {
		lines[0] += fmt.Sprint(", as version ", c.Version)
	} else if r.Files == 0 && r.Rows > 0 {
		lines[0] = "wrote " + rows
	}
	if r.Guarded > 0 {
		lines = append(lines, fmt.Sprintf("put ' before %s that a spreadsheet would run", counted(r.Guarded, "text cell")))
	}
	for _, decision := range r.Execution.Decisions() {
		lines = append(lines, decision.Reason)
	}
	return strings.Join(lines, "\n  ")
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
