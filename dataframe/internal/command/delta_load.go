package command

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Load is COPY INTO, with what a loader needs beyond the statement.
type Load struct {
	sql.CopyInto
	Create   bool                   // makes the table if there is none at its path
	MaxFiles int                    // in this commit; 0 is all
	SkipBad  bool                   // a file that cannot be loaded is left out, and does not fail the others
	Ready    func(store.Entry) bool // if set, says which new files to take now
}

// Loaded says what became of each file that was not loaded before, or has changed since.
type Loaded struct {
	Files   []store.Entry
	Bad     []BadFile
	Changed []store.Entry
	Nested  []store.Entry
	Left    int // beyond MaxFiles
	Report  *adaptive.Report
}

// BadFile is a file that could not be loaded.
type BadFile struct {
	store.Entry
	Err error
}

func copyInto(st *catalog.Statement, s *sql.CopyInto) (Result, error) {
	for key := range s.CopyOptions {
		if key != "force" && key != "mergeschema" {
			return Result{}, fault.New("INVALID_OPTIONS", "COPY_OPTIONS has force and mergeSchema, and no %s", key)
		}
	}
	load := Load{CopyInto: *s, SkipBad: isSet(s.FormatOptions, "ignorecorruptfiles")}
	loaded, err := load.Run(st)
	if err != nil {
		return Result{}, err
	}
	rows := vector.Value{Int: st.Committed.Metrics["numOutputRows"]}
	result, err := rowsOf("num_affected_rows bigint, num_inserted_rows bigint, num_skipped_corrupt_files bigint", []vector.Value{rows, rows, {Int: int64(len(loaded.Bad))}})
	result.Report = loaded.Report
	return result, err
}

// Run loads the files in one commit.
func (l Load) Run(st *catalog.Statement) (*Loaded, error) {
	if _, err := format.Lookup(l.Format); err != nil {
		return nil, err
	}
	st.Exact = true // a column that is first seen late in a file must not be lost
	var loading *loading
	a, err := deltaChange{
		operation: "COPY INTO", creates: l.Create,
		prepare: func(a *attempt) error {
			loading = newLoading(l, a)
			return loading.run()
		},
		survives: func(conflict *delta.Conflict) bool { return conflict.Kind == delta.MetadataChanged },
	}.runOn(st, l.Table)
	if err != nil || loading == nil {
		return new(Loaded), err
	}
	loading.outcome.Report = a.report
	return &loading.outcome, nil
}

type loading struct {
	Load
	*attempt
	options format.Options
	outcome Loaded
}

func newLoading(load Load, a *attempt) *loading {
	l := &loading{Load: load, attempt: a, options: format.Options{}}
	maps.Copy(l.options, load.FormatOptions)
	delete(l.options, "ignorecorruptfiles")
	delete(l.options, "mergeschema") // files always merge
	a.kept = nil                     // the last attempt's files may have been loaded by now
	return l
}

func (l *loading) run() error {
	loads, err := l.Base.Loads(l.st.Context)
	if err != nil {
		return err
	}
	files, err := l.newFiles(loads)
	if err != nil {
		return err
	}
	if l.SkipBad {
		files, err = l.loadGood(files)
	} else {
		err = l.load(files)
	}
	if l.keep = nil; err != nil || len(files) == 0 {
		return cmp.Or(err, errNothingToDo)
	}
	app, err := loads.Record(l.st.Context, l.outcome.Files)
	l.Apps, l.Parameters["source"], l.Metrics["numSourceFiles"] = append(l.Apps, app), l.Source, int64(len(files))
	return err
}

// newFiles lists those to load now, oldest first.
func (l *loading) newFiles(loads *delta.Loads) (files []store.Entry, err error) {
	source, err := store.Canonical(l.Source)
	if err != nil {
		return nil, err
	} else if store.IsInherited(source) || l.Files != nil && l.Pattern != "" {
		return nil, fault.New("INVALID_OPTIONS", "COPY INTO takes files that have lasting names, by FILES or by PATTERN but not both")
	}
	paths, in := []string{source}, l.st.Files
	in.Options = maps.Clone(l.options)
	if l.Files != nil || l.Pattern != "" {
		paths, in.Options["basepath"] = nil, source
		for _, name := range append(slices.Clone(l.Files), l.Pattern) {
			if name != "" {
				paths = append(paths, store.Join(source, name))
			}
		}
	}
	listing, err := folder.List(l.st.Context, in, paths, l.Base.Columns.Schema())
	if hasClass(err, "PATH_NOT_FOUND") && l.Pattern != "" {
		_, err = in.Store.Stat(l.st.Context, source) // a pattern need not match anything yet
		return nil, err
	} else if err != nil {
		return nil, err
	}
	if depth := len(listing.Partitions); depth > 0 && l.options["basepath"] == "" {
		l.options["basepath"] = store.Join(listing.Files[0].Path, strings.Repeat("../", depth+1))
	}
	l.outcome.Nested = slices.DeleteFunc(listing.Nested, func(file store.Entry) bool {
		_, isLoaded := loads.Lookup(file.Path)
		return isLoaded
	})
	for _, file := range listing.Entries() {
		before, isLoaded := loads.Lookup(file.Path)
		if !isLoaded || isSet(l.CopyOptions, "force") {
			if l.Ready == nil || l.Ready(file) {
				files = append(files, file)
			}
		} else if before != delta.LoadedAs(file) {
			l.outcome.Changed = append(l.outcome.Changed, file)
		}
	}
	slices.SortStableFunc(files, func(a, b store.Entry) int { return a.Modified.Compare(b.Modified) })
	if l.MaxFiles > 0 && len(files) > l.MaxFiles {
		files, l.outcome.Left = files[:l.MaxFiles], len(files)-l.MaxFiles
	}
	return files, nil
}

func (l *loading) load(files []store.Entry) error {
	if l.outcome.Files = files; len(files) == 0 {
		return nil
	}
	rows, err := l.rowsOf(files)
	if err != nil {
		return err
	}
	return l.append(rows, nil, l.isStrict())
}

func hasClass(err error, class string) bool {
	failure, ok := errors.AsType[*fault.Error](err)
	return ok && failure.Class == class
}

// isStrict is true where the files have types of their own, which must not be cut down unasked.
func (l *loading) isStrict() bool { return l.Select == nil && l.Format == "parquet" }

func (l *loading) readOf(files []store.Entry) *logical.Read {
	read := &logical.Read{Format: l.Format, Options: l.options}
	for _, file := range files {
		read.Paths = append(read.Paths, file.Path)
	}
	return read
}

// rowsOf reads the files, and gives the table whatever definition they call for.
func (l *loading) rowsOf(files []store.Entry) (*logical.Node, error) {
	read := l.readOf(files)
	found, err := l.st.Open(read)
	if hasClass(err, "UNABLE_TO_INFER_SCHEMA") && len(l.Base.Columns) > 0 { // the files have no rows
		l.Definition = nil
		return logical.NewValues(l.Base.Columns.Schema()), nil
	} else if err != nil {
		return nil, err
	}
	source := logical.NewQuery(read)
	if l.Definition = nil; l.Select != nil {
		source = logical.NewQuery(&logical.Select{Items: l.Select}, source)
	} else if l.Base.Exists() {
		if err := l.checkGuesses(files, found.Schema()); err != nil {
			return nil, err
		}
		if read.Schema = l.declared(found); read.Schema != nil {
			if found, err = l.st.Open(read); err != nil {
				return nil, err
			}
		}
	}
	if !slices.EqualFunc(found.Op.(*logical.Files).Files, files, func(now plan.File, listed store.Entry) bool { return now.Size == listed.Size }) {
		return nil, fault.New("FAILED_READ_FILE", "a file in %s changed while it was being loaded", l.Source)
	}
	rows, err := analyze(l.st, source)
	switch {
	case err != nil:
	case !l.Base.Exists():
		err = l.define(delta.ColumnsOf(rows.Schema()), new(sql.CreateTable))
	case mergesSchema(l.st, l.CopyOptions):
		err = l.evolve(withTypesOf(l.Base.Columns, rows.Schema()))
	}
	if err == nil && l.Definition != nil && l.Select == nil && l.Format != "parquet" {
		err = l.markGuesses()
	}
	return rows, err
}

// declared has text parsed straight to the types of the table's columns. It is nil if the files' own types will do.
func (l *loading) declared(found *logical.Node) types.Schema {
	columns, own := l.Base.Columns, found.Schema()
	if l.Format == "csv" && own[0].Name == "_c0" && columns.Index("_c0") < 0 && len(own) == len(columns) {
		return columns.Schema() // without a header, by position
	}
	declared := withTypesOf(columns, own)
	for i, source := range found.Op.(*logical.Files).Sources {
		if l.Format == "parquet" && source.Origin != plan.FromPartition {
			declared[i] = own[i]
		}
	}
	if types.Struct(declared...).Equal(types.Struct(own...)) {
		return nil
	}
	return declared
}

// withTypesOf gives the fields that the table has, at any depth, the table's types.
func withTypesOf(columns delta.Columns, fields types.Schema) types.Schema {
	typed := slices.Clone(fields)
	for i, field := range fields {
		if at := columns.Index(field.Name); at < 0 {
			continue
		} else if c := columns[at]; c.Type.IsNested() && c.Type.Kind == field.Type.Kind {
			typed[i].Type.Fields = withTypesOf(c.Children, field.Type.Fields)
		} else {
			typed[i].Type = c.Field().Type
		}
	}
	return typed
}
