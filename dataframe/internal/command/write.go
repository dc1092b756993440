package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
)

// write carries out the builder's write as a write to a location, a CREATE TABLE or an INSERT.
func write(st *session.Statement, w sql.Write) (session.Result, error) {
	if w.Table == nil {
		w.Options = table.WithDefaults(st.Settings, w.Format, format.Write, w.Options)
		return writeAt(st, &catalog.Entry{Format: w.Format, Location: w.Path}, w)
	}
	existing, err := table.Find(st, w.Table)
	if err != nil {
		return session.Result{}, err
	}
	onlyInserts := w.ByPosition || w.IntoExisting
	createsTable := !onlyInserts && (existing == nil || existing.Name != "" && !keepsDefinition(existing, w) && w.Mode != sql.Append)
	if existing != nil {
		if err := checkOptionsFitTable(existing, w, createsTable); err != nil {
			return session.Result{}, err
		}
	}
	switch {
	case createsTable:
		if existing != nil {
			w.Format = cmp.Or(w.Format, existing.Format)
		}
		return createTable(st, &sql.CreateTable{
			Creation: sql.Creation{Name: w.Table, Replace: w.Mode == sql.Overwrite, IfNotExists: w.Mode == sql.Ignore},
			Format:   w.Format, Options: w.Options, PartitionBy: w.PartitionBy, ClusterBy: w.ClusterBy, Query: w.Query,
		})
	case onlyInserts:
	case existing.Name == "" || keepsDefinition(existing, w):
		return writeAt(st, existing, w)
	}
	if existing != nil {
		if err := checkSameLayout(existing, w); err != nil {
			return session.Result{}, err
		}
	}
	return insert(st, &sql.Insert{
		Table: w.Table, Overwrite: w.Mode == sql.Overwrite, ByName: !w.ByPosition, ReplaceWhere: w.ReplaceWhere, Query: w.Query,
	}, w.Options)
}

// keepsDefinition reports whether a write changes only the rows of a table. To overwrite a table
// without transactions is to create it anew.
func keepsDefinition(existing *catalog.Entry, w sql.Write) bool {
	isSameFormat := w.Format == "" || w.Format == existing.Format
	return isSameFormat && table.IsTransactional(existing.Format) && (w.Mode == sql.Append || w.Mode == sql.Overwrite)
}

func checkSameLayout(existing *catalog.Entry, w sql.Write) error {
	if w.Format != "" && w.Format != existing.Format {
		return fault.New("TABLE_FORMAT_MISMATCH", "the table %q is stored as %s, not %s", existing.Name, existing.Format, w.Format)
	}
	if w.PartitionBy != nil && existing.Columns != nil && !slices.EqualFunc(w.PartitionBy, existing.PartitionBy, strings.EqualFold) {
		return fault.New("CONFLICTING_PARTITION_COLUMN_NAMES",
			"the table %q is partitioned by %v, not %v", existing.Name, existing.PartitionBy, w.PartitionBy)
	}
	return nil
}

func writeAt(st *session.Statement, entry *catalog.Entry, w sql.Write) (session.Result, error) {
	if entry.Name == "" && !table.IsPathless(entry.Format) {
		if err := checkWritePath(st, entry.Location); err != nil {
			return session.Result{}, err
		}
	}
	target, err := table.Open(st, entry)
	if err != nil {
		return session.Result{}, err
	}
	return target.Write(table.Write{
		Rows:         func() (*logical.Node, error) { return analyzer.Plan(st, w.Query) },
		Mode:         w.Mode,
		PartitionBy:  w.PartitionBy,
		ClusterBy:    w.ClusterBy,
		Options:      w.Options,
		Dynamic:      overwritesDynamically(st, w.Options),
		ReplaceWhere: w.ReplaceWhere,
	})
}

func overwritesDynamically(st *session.Statement, options format.Options) bool {
	if mode, given := table.PartitionOverwriteOption.Lookup(options); given {
		return strings.EqualFold(mode, "dynamic")
	}
	return settings.PartitionOverwrite.Get(st.Settings) == "dynamic"
}
