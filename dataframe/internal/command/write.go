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

	// For Delta tables.
	ClusterBy    []string
	ReplaceWhere *logical.Term
}

// Run carries out the write.
func (w Write) Run(st *catalog.Statement) (Result, error) {
	if err := w.checkDeltaOnly(st); err != nil {
		return Result{}, err
	}
	if remote, ok := st.Session.Remote.(Remote); ok {
		return remote.Write(st, w)
	}
	if w.Table == nil {
		return wrote(w.toPath(st))
	}
	return wrote(w.toTable(st))
}

// checkDeltaOnly refuses what another format would ignore.
func (w Write) checkDeltaOnly(st *catalog.Statement) error {
	if w.ClusterBy == nil && w.ReplaceWhere == nil && st.Commit.App == nil && st.Commit.Expectations == nil && w.Options["txnappid"] == "" {
		return nil
	}
	if w.Table != nil && w.Format == "" {
		if existing, err := st.Find(w.Table); err != nil {
			return err
		} else if existing != nil {
			w.Format = existing.Format
		}
	}
	if w.Format != "" && w.Format != catalog.Delta {
		return fault.New("UNSUPPORTED_FEATURE", "Once, Expect, ReplaceWhere and ClusterBy need a Delta table, not %s", w.Format)
	}
	return nil
}

func (w Write) toPath(st *catalog.Statement) (*adaptive.Report, error) {
	target, err := formatNamed(w.Format)
	if err != nil {
		return nil, err
	}
	return target.write(st, &catalog.Table{Format: w.Format, Location: w.Path}, change{
		rows: func() (*logical.Node, error) { return analyze(st, w.Query) },
		mode: w.Mode, partitionBy: w.PartitionBy, options: w.Options, dynamic: overwritesDynamically(st, w.Options),
		clusterBy: w.ClusterBy, replaceWhere: w.ReplaceWhere,
	})
}

func (w Write) toTable(st *catalog.Statement) (*adaptive.Report, error) {
	existing, err := st.Find(w.Table)
	if err != nil {
		return nil, err
	}
	// A Delta table keeps its definition through an overwrite.
	changesDelta := existing != nil && existing.Format == catalog.Delta && cmp.Or(w.Format, catalog.Delta) == catalog.Delta && (w.Mode == Append || w.Mode == Overwrite)
	if existing != nil && (existing.Name == "" || changesDelta) && !w.ByPosition {
		w.Format, w.Path = existing.Format, existing.Location
		return w.toPath(st)
	}
	if !w.ByPosition && (existing == nil || w.Mode != Append) {
		if existing != nil {
			w.Format = cmp.Or(w.Format, existing.Format)
		}
		return createTable(st, &sql.CreateTable{
			Creation: sql.Creation{Name: w.Table, Replace: w.Mode == Overwrite, IfNotExists: w.Mode == Ignore},
			Format:   w.Format, Options: w.Options, PartitionBy: w.PartitionBy, ClusterBy: w.ClusterBy, Query: w.Query,
		})
	}
	if existing != nil && w.Format != "" && w.Format != existing.Format {
		return nil, fault.New("TABLE_FORMAT_MISMATCH", "the table %q is stored as %s, not %s", existing.Name, existing.Format, w.Format)
	}
	if existing != nil && w.PartitionBy != nil && existing.Columns != nil && !slices.EqualFunc(w.PartitionBy, existing.PartitionBy, strings.EqualFold) {
		return nil, fault.New("CONFLICTING_PARTITION_COLUMN_NAMES", "the table %q is partitioned by %v, not %v", existing.Name, existing.PartitionBy, w.PartitionBy)
	}
	return insert(st, &sql.Insert{Table: w.Table, Overwrite: w.Mode == Overwrite, ByName: !w.ByPosition, ReplaceWhere: w.ReplaceWhere, Query: w.Query}, w.Options)
}
