package dataframe

import (
	"context"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// CopyOptions say which files [DeltaTable.CopyInto] loads, and how.
type CopyOptions struct {
	Format        string            // csv, json or parquet
	FormatOptions map[string]string // as for [Reader.Option]
	Files         []string          // only these, below the source
	Pattern       string            // or only those that match this glob, below the source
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
	load := table.Load{Create: o.Create, MaxFiles: o.MaxFiles, SkipBad: o.SkipBad, Ready: o.Ready, CopyInto: sql.CopyInto{
		Table: t.target.Table, Source: source, Format: strings.ToLower(o.Format), Files: o.Files, Pattern: o.Pattern,
		CopyOptions: format.Options{"force": strconv.FormatBool(o.Force)},
	}}
	for key, value := range o.FormatOptions {
		load.FormatOptions = withOption(load.FormatOptions, key, value)
	}
	if o.MergeSchema {
		load.CopyOptions["mergeschema"] = "true"
	}
	err = t.statement(ctx, func(st *session.Statement) error {
		loaded, err := command.Load(st, load)
		if err == nil {
			bad := each(loaded.Bad, func(file table.BadFile) BadFile { return BadFile(file) })
			report = &CopyReport{reportOf(loaded.Result), loaded.Files, bad, loaded.Changed, loaded.Nested, loaded.Left}
		}
		return err
	})
	return report, err
}
