package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
)

// Mode says what a write does where there is already data.
type Mode uint8

// The modes.
const (
	ErrorIfExists Mode = iota
	Append
	Overwrite
	Ignore
)

// Write is the builder's way to store a query's rows, at a Path or in a Table.
type Write struct {
	Query       *logical.Query
	Format      string // in lower case; a Table may leave it empty
	Path        string
	Table       []string
	Mode        Mode
	PartitionBy []string
	Options     format.Options
	ByPosition  bool // as INSERT does; the Table must exist
}

// Run carries out the write.
func (w Write) Run(st *catalog.Statement) (Result, error) {
	if w.Table == nil {
		return wrote(w.toPath(st))
	}
	return wrote(w.toTable(st))
}

func (w Write) toPath(st *catalog.Statement) (*adaptive.Report, error) {
	target, err := formatNamed(w.Format)
	if err != nil {
		return nil, err
	}
	return target.write(st, &catalog.Table{Format: w.Format, Location: w.Path}, change{
		rows: func() (*logical.Node, error) { return analyze(st, w.Query) },
		mode: w.Mode, partitionBy: w.PartitionBy, options: w.Options, dynamic: overwritesDynamically(st, w.Options),
	})
}

func (w Write) toTable(st *catalog.Statement) (*adaptive.Report, error) {
	existing, err := st.Find(w.Table)
	if err != nil {
		return nil, err
	}
	if existing != nil && existing.Name == "" && !w.ByPosition {
		w.Format, w.Path = existing.Format, existing.Location
		return w.toPath(st)
	}
	if !w.ByPosition && (existing == nil || w.Mode != Append) {
		if existing != nil {
			w.Format = cmp.Or(w.Format, existing.Format)
		}
		return createTable(st, &sql.CreateTable{
			Creation: sql.Creation{Name: w.Table, Replace: w.Mode == Overwrite, IfNotExists: w.Mode == Ignore},
			Format:   w.Format, Options: w.Options, PartitionBy: w.PartitionBy, Query: w.Query,
		})
	}
	if existing != nil && w.Format != "" && w.Format != existing.Format {
		return nil, fault.New("TABLE_FORMAT_MISMATCH", "the table %q is stored as %s, not %s", existing.Name, existing.Format, w.Format)
	}
	if existing != nil && w.PartitionBy != nil && existing.Columns != nil && !slices.EqualFunc(w.PartitionBy, existing.PartitionBy, strings.EqualFold) {
		return nil, fault.New("CONFLICTING_PARTITION_COLUMN_NAMES", "the table %q is partitioned by %v, not %v", existing.Name, existing.PartitionBy, w.PartitionBy)
	}
	return insert(st, &sql.Insert{Table: w.Table, Overwrite: w.Mode == Overwrite, ByName: !w.ByPosition, Query: w.Query}, w.Options)
}
