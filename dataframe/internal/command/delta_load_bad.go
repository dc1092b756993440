package command

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// loadGood loads those of the files that it can, and returns them.
func (l *loading) loadGood(files []store.Entry) ([]store.Entry, error) {
	files = l.withoutStrays(files)
	err := l.load(files)
	if err != nil && l.st.Context.Err() == nil {
		if good := l.sortOut(files); len(good) < len(files) && l.st.Context.Err() == nil {
			if _, outage := l.st.Files.Store.Stat(l.st.Context, store.Dir(files[0].Path)); outage != nil { // then no file is to blame
				return nil, outage
			}
			files, err = good, l.load(good)
		}
	}
	// Files may clash only with each other. The older ones then give the table its types, and the next batch judges the rest.
	for err != nil && l.MaxFiles > 0 && len(files) > 1 && l.st.Context.Err() == nil {
		half := len(files) / 2
		files, l.outcome.Left = files[:half], l.outcome.Left+len(files)-half
		err = l.load(files)
	}
	return files, err
}

// sortOut tries halves of the files until it has found those that fail alone, and returns the others.
func (l *loading) sortOut(files []store.Entry) []store.Entry {
	rows, err := l.rowsOf(files)
	if err == nil {
		rows, err = l.byName(rows, l.isStrict())
	}
	if err == nil {
		rows, err = l.checked(rows)
	}
	if err == nil {
		_, err = query.Run(l.st, rows, nil)
	}
	switch half := len(files) / 2; {
	case err == nil || l.st.Context.Err() != nil:
		return files
	case half == 0:
		l.outcome.Bad = append(l.outcome.Bad, BadFile{files[0], err})
		return nil
	default:
		return slices.Concat(l.sortOut(files[:half]), l.sortOut(files[half:]))
	}
}

// withoutStrays sets aside the files that share no column with the table, such as a saved error page
// or an export that has lost its header. Merging would make columns of their first line.
func (l *loading) withoutStrays(files []store.Entry) []store.Entry {
	known := l.Base.Columns.Schema()
	if len(files) == 0 || l.Select != nil || l.Base.Exists() && !mergesSchema(l.st, l.CopyOptions) {
		return files
	}
	isNew := func(name string) bool { return known.Index(name) < 0 }
	if len(known) == 0 {
		known = l.storedColumns(files[:1])
	}
	if all := l.storedColumns(files).Names(); len(all) > 0 && (all[0] == "_c0" || !slices.ContainsFunc(all, isNew)) {
		return files
	}
	own := map[string]types.Schema{}
	votes, most := map[string]int{}, 0
	for i, file := range files {
		columns := l.storedColumns(files[i : i+1])
		header := strings.ToLower(strings.Join(columns.Names(), ","))
		own[file.Path] = columns
		if votes[header]++; len(l.Base.Columns) == 0 && len(columns) > 0 && votes[header] > most {
			known, most = columns, votes[header] // a new table goes by the commonest columns
		}
	}
	return slices.DeleteFunc(files, func(file store.Entry) bool {
		names := own[file.Path].Names()
		if len(names) == 0 || names[0] == "_c0" || slices.ContainsFunc(names, func(name string) bool { return !isNew(name) }) {
			return false
		}
		l.outcome.Bad = append(l.outcome.Bad, BadFile{file, fault.New("DELTA_SCHEMA_MISMATCH",
			"it has none of the table's columns, and its own begin with %q; if it does belong there, add that column to the table", names[0])})
		return true
	})
}

// storedColumns are those in the files themselves. There are none if the files cannot be read, which loading them reports.
func (l *loading) storedColumns(files []store.Entry) (columns types.Schema) {
	found, err := l.st.Open(l.readOf(files))
	if err != nil {
		return nil
	}
	schema := found.Schema()
	for i, source := range found.Op.(*logical.Files).Sources {
		if source.Origin != plan.FromPartition {
			columns = append(columns, schema[i])
		}
	}
	return columns
}
