package delta

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// loadGood loads those of the files that it can, and returns them.
func (l *loading) loadGood(files []store.Entry) ([]store.Entry, error) {
	files = l.withoutUnrelated(files)
	err := l.load(files)
	if err != nil && l.st.Context.Err() == nil {
		if good := l.bisect(files); len(good) < len(files) && l.st.Context.Err() == nil {
			// If the storage itself is down, no file is to blame.
			if _, outage := l.st.Files.Store.Stat(l.st.Context, store.Dir(files[0].Path)); outage != nil {
				return nil, outage
			}
			files, err = good, l.load(good)
		}
	}
	// Files may clash only with each other. The older ones then give the table its types,
	// and the next batch judges the rest.
	for err != nil && l.MaxFiles > 0 && len(files) > 1 && l.st.Context.Err() == nil {
		half := len(files) / 2
		files, l.outcome.Left = files[:half], l.outcome.Left+len(files)-half
		err = l.load(files)
	}
	return files, err
}

// bisect tries halves of the files until it has found those that fail alone, and returns the others.
func (l *loading) bisect(files []store.Entry) []store.Entry {
	rows, err := l.rowsOf(files)
	if err == nil {
		err = l.tx.change().TryAppend(rows, l.isStrict())
	}
	switch half := len(files) / 2; {
	case err == nil || l.st.Context.Err() != nil:
		return files
	case half == 0:
		l.outcome.Bad = append(l.outcome.Bad, table.BadFile{Entry: files[0], Err: err})
		return nil
	default:
		return slices.Concat(l.bisect(files[:half]), l.bisect(files[half:]))
	}
}

// withoutUnrelated sets aside the files that share no column with the table, such as a saved error page
// or an export that has lost its header. Merging would make columns of their first line.
func (l *loading) withoutUnrelated(files []store.Entry) []store.Entry {
	known := l.base.Columns.Schema()
	if len(files) == 0 || !l.copiesAll() || l.base.Exists() && !dml.MergesSchema(l.st, l.CopyOptions) {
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
		votes[header]++
		if len(l.base.Columns) == 0 && len(columns) > 0 && votes[header] > most {
			known, most = columns, votes[header] // A new table goes by the most common columns.
		}
	}
	return slices.DeleteFunc(files, func(file store.Entry) bool {
		names := own[file.Path].Names()
		if len(names) == 0 || names[0] == "_c0" || slices.ContainsFunc(names, func(name string) bool { return !isNew(name) }) {
			return false
		}
		l.outcome.Bad = append(l.outcome.Bad, table.BadFile{Entry: file, Err: fault.New("DELTA_SCHEMA_MISMATCH",
			"it has none of the table's columns, and its own begin with %q; if it does belong there, add that column to the table",
			names[0])})
		return true
	})
}

// storedColumns are those in the files themselves. There are none if the files cannot be read, which loading them reports.
func (l *loading) storedColumns(files []store.Entry) (columns types.Schema) {
	found, err := l.st.Scan(l.readOf(files))
	if err != nil {
		return nil
	}
	schema := found.Schema()
	for i, source := range found.Op.(*logical.Files).Sources {
		if source.Origin != plan.FromPartition {
			columns = append(columns, schema[i])
		}
	}
	return format.WithoutRescued(columns, l.options)
}
