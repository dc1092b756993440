package delta

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Load implements [table.Loader]. The files are loaded in one commit, which also records them as loaded.
func (t *Table) Load(request table.Load) (*table.Loaded, error) {
	if _, err := format.Lookup(request.Format); err != nil {
		return nil, err
	}
	t.st.Exact = true // A column that is first seen late in a file must not be lost.
	outcome := new(table.Loaded)
	tx, err := t.run(operation{
		name:      "COPY INTO",
		mayCreate: request.Create,
		prepare: func(tx *transaction) error {
			l := newLoading(request, tx)
			outcome = &l.outcome
			return l.run()
		},
		retries: func(conflict *deltalog.Conflict) bool { return conflict.Kind == deltalog.MetadataChanged },
	})
	if err != nil {
		return nil, err
	}
	outcome.Result = tx.result()
	return outcome, nil
}

// loading is one attempt at a load. It lists the source, leaves out the files that the table's
// manifests name, appends the rows of the others, and adds those to the manifests in the same commit.
type loading struct {
	table.Load
	tx      *transaction
	st      *session.Statement
	base    *deltalog.Snapshot
	options format.Options // for reading the files
	outcome table.Loaded
}

func newLoading(request table.Load, tx *transaction) *loading {
	l := &loading{Load: request, tx: tx, st: tx.st, base: tx.base, options: format.Options{}}
	maps.Copy(l.options, request.FormatOptions)
	delete(l.options, table.SkipBadOption.Key())
	delete(l.options, "enforceschema") // It is about a schema that the user declares, not those that a load derives.
	return l
}

func (l *loading) run() error {
	loads, err := l.base.Loads(l.st.Context)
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
	l.tx.reusable = nil // The writer that wins a conflict may have loaded these very files.
	if err != nil || len(files) == 0 {
		return cmp.Or(err, errNothingToDo)
	}
	app, err := loads.Record(l.st.Context, l.outcome.Files)
	l.tx.log.Apps = append(l.tx.log.Apps, app)
	l.tx.log.Parameters["source"] = l.Source
	l.tx.log.Metrics["numSourceFiles"] = int64(len(files))
	return err
}

// newFiles lists those to load now, oldest first.
func (l *loading) newFiles(loads *deltalog.Loads) (files []store.Entry, err error) {
	source, err := store.Canonical(l.Source)
	if err != nil {
		return nil, err
	} else if store.IsInherited(source) || l.Files != nil && l.Pattern != "" {
		return nil, fault.New("INVALID_OPTIONS",
			"COPY INTO takes files that have permanent names, by FILES or by PATTERN but not both")
	}
	paths, in := []string{source}, l.st.Files
	in.Options = maps.Clone(l.options)
	if l.Files != nil || l.Pattern != "" {
		paths, in.Options[folder.BasePath.Key()] = nil, source
		for _, name := range append(slices.Clone(l.Files), l.Pattern) {
			if name != "" {
				paths = append(paths, store.Join(source, name))
			}
		}
	}
	listing, err := folder.List(l.st.Context, in, paths, l.base.Columns.Schema())
	if fault.HasClass(err, "PATH_NOT_FOUND") && l.Pattern != "" {
		_, err = in.Store.Stat(l.st.Context, source) // A pattern need not match anything yet.
		return nil, err
	} else if err != nil {
		return nil, err
	}
	if depth := len(listing.Partitions); depth > 0 && l.options[folder.BasePath.Key()] == "" {
		l.options[folder.BasePath.Key()] = store.Join(listing.Files[0].Path, strings.Repeat("../", depth+1))
	}
	l.outcome.Nested = slices.DeleteFunc(listing.Nested, func(file store.Entry) bool {
		_, isLoaded := loads.Lookup(file.Path)
		return isLoaded
	})
	for _, file := range listing.Entries() {
		before, isLoaded := loads.Lookup(file.Path)
		if !isLoaded || table.ForceOption.Bool(l.CopyOptions) {
			if l.Ready == nil || l.Ready(file) {
				files = append(files, file)
			}
		} else if before != deltalog.LoadedAs(file) {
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
	l.outcome.Files = files
	if len(files) == 0 {
		return nil
	}
	rows, err := l.rowsOf(files)
	if err != nil {
		return err
	}
	return l.tx.change().Append(rows, nil, l.isStrict())
}

// isTyped reports whether the files store their own types.
func (l *loading) isTyped() bool { return format.CapabilitiesOf(l.Format).Typed }

// isStrict is true where the files have types of their own, which must not be cut down unasked.
func (l *loading) isStrict() bool { return l.Select == nil && l.isTyped() }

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
	found, err := l.st.Scan(read)
	if fault.HasClass(err, "UNABLE_TO_INFER_SCHEMA") && len(l.base.Columns) > 0 { // The files have no rows.
		l.tx.redefine(nil)
		return logical.NewValues(l.base.Columns.Schema()), nil
	} else if err != nil {
		return nil, err
	}
	source := logical.NewQuery(read)
	l.tx.redefine(nil) // An earlier try, with other files, may have changed it.
	if l.base.Exists() {
		if err := l.chooseTypes(read, files, found); err != nil {
			return nil, err
		}
	}
	if l.Select != nil {
		if found, err = l.st.Scan(read); err != nil {
			return nil, err
		}
		items, err := l.planSelect(read, found)
		if err != nil {
			return nil, err
		}
		source = logical.NewQuery(&logical.Select{Items: items}, source)
	}
	if read.Schema != nil {
		if found, err = l.st.Scan(read); err != nil {
			return nil, err
		}
	}
	unchanged := func(now plan.File, listed store.Entry) bool {
		return now.Size == listed.Size && now.SameVersion(listed)
	}
	if !slices.EqualFunc(found.Op.(*logical.Files).Files, files, unchanged) {
		return nil, fault.New("FAILED_READ_FILE", "a file in %s changed while it was being loaded", l.Source)
	}
	rows, err := analyzer.Plan(l.st, source)
	switch {
	case err != nil:
	case !l.base.Exists():
		err = l.tx.define(deltalog.ColumnsOf(rows.Schema()), new(sql.CreateTable))
	case dml.MergesSchema(l.st, l.CopyOptions):
		err = l.tx.change().Evolve(withTypesOf(l.base.Columns, rows.Schema()))
	}
	if err == nil && l.tx.log.Definition != nil && !l.isTyped() {
		err = l.markGuesses()
	}
	return rows, err
}

// chooseTypes gives a read the schema that suits the columns of the table, where that is not the one that was found.
func (l *loading) chooseTypes(read *logical.Read, files []store.Entry, found *logical.Node) error {
	if l.rescues() && !l.isHeaderless(found.Schema()) {
		l.rescueMisfits(read, found.Schema())
		return nil
	}
	if l.Select == nil {
		read.Schema = l.declared(found)
	}
	return l.checkGuesses(files, found.Schema())
}

// isHeaderless reports whether files with the given columns have no names that the table knows.
func (l *loading) isHeaderless(own types.Schema) bool {
	return format.CapabilitiesOf(l.Format).Positional && own[0].Name == "_c0" && l.base.Columns.Index("_c0") < 0
}

// declared has text parsed straight to the types of the table's columns. It is nil if the files' own types will do.
func (l *loading) declared(found *logical.Node) types.Schema {
	columns, own := l.base.Columns, found.Schema()
	if l.isHeaderless(own) && len(own) == len(columns) {
		return columns.Schema() // Files without a header are matched by position.
	}
	declared := withTypesOf(columns, own)
	for i, source := range found.Op.(*logical.Files).Sources {
		if l.isTyped() && source.Origin != plan.FromPartition {
			declared[i] = own[i]
		}
	}
	if types.Struct(declared...).Equal(types.Struct(own...)) {
		return nil
	}
	return declared
}

// withTypesOf gives the fields that the table has, at any depth, the table's types.
func withTypesOf(columns deltalog.Columns, fields types.Schema) types.Schema {
	typed := slices.Clone(fields)
	for i, field := range fields {
		at := columns.Index(field.Name)
		if at < 0 {
			continue
		}
		if c := columns[at]; c.Type.IsNested() && c.Type.Kind == field.Type.Kind {
			typed[i].Type.Fields = withTypesOf(c.Children, field.Type.Fields)
		} else {
			typed[i].Type = c.Field().Type
		}
	}
	return typed
}
