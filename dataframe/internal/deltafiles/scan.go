// Package deltafiles translates between a Delta log and the engine: files into scans, and written files into log entries.
package deltafiles

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// The columns that [Scan.WithPositions] adds.
const (
	FileColumn = "__shoal_file"
	RowColumn  = "__shoal_row"
)

// Scan reads files of a table with a definition's columns. A query can be analyzed over it before it has its files.
type Scan struct {
	*logical.Files
	Schema types.Schema

	table      *delta.Table
	definition *delta.Definition
	partitions *Partitions
	in         format.Input
}

// NewScan has no files yet. Its Label is the table's folder.
func NewScan(in format.Input, table *delta.Table, d *delta.Definition) *Scan {
	s := &Scan{
		Files:  &logical.Files{Label: table.Dir(), Format: "parquet"},
		Schema: d.Columns.Schema(), table: table, definition: d, partitions: NewPartitions(d, in.Zone), in: in,
	}
	for i, field := range d.Columns.Stored(d.MatchesByID()) {
		column := plan.ScanColumn{Field: field, Index: i}
		if p := slices.Index(s.partitions.columns, d.Columns[i]); p >= 0 {
			column.Origin, column.Index = plan.FromPartition, p
		}
		s.Sources = append(s.Sources, logical.FileColumn{ScanColumn: column})
	}
	return s
}

// WithPositions adds each row's file, as its place among those given to Fill, and its place in that.
func (s *Scan) WithPositions() *Scan {
	for i, name := range []string{FileColumn, RowColumn} {
		column := plan.ScanColumn{Field: types.Field{Name: name, Type: types.Long}, Origin: []plan.Origin{plan.FromFileIndex, plan.FromRowIndex}[i]}
		s.Schema, s.Sources = append(s.Schema, column.Field), append(s.Sources, logical.FileColumn{ScanColumn: column})
	}
	return s
}

// Node is the scan as a plan.
func (s *Scan) Node() *logical.Node {
	return &logical.Node{Op: s.Files, Columns: logical.NewColumns(s.Schema)}
}

// Query is the scan as a relation.
func (s *Scan) Query() *logical.Query {
	return logical.NewQuery(&logical.Source{Op: s.Files, Schema: s.Schema})
}

// Fill gives the scan its files, and reads their deletion vectors.
func (s *Scan) Fill(ctx context.Context, files []*delta.File) (err error) {
	const guessedRowBytes = 64
	planned, stats := make([]plan.File, len(files)), make([]fileStats, len(files))
	var thinned []int
	for i, f := range files {
		stats[i] = fileStats{f, s.definition}
		planned[i].Entry = store.Entry{Path: s.table.Locate(f.Path), Size: f.Size, Modified: time.UnixMilli(f.ModificationTime)}
		if planned[i].Partition, err = s.partitions.Of(f); err != nil {
			return err
		}
		planned[i].Stats = &stats[i]
		planned[i].Rows, _ = f.Rows()
		s.Rows += cmp.Or(planned[i].Rows, f.Size/guessedRowBytes)
		if f.DeletionVector != nil {
			thinned = append(thinned, i)
		}
	}
	s.Files.Files = planned
	return store.Each(thinned, func(_, i int) error {
		deleted, err := s.table.DeletedRows(ctx, files[i])
		if err == nil {
			planned[i].Deleted, err = deleted.ToBytes()
		}
		return err
	})
}

// Estimate describes the columns for the optimizer: from the footers if they are few, since those
// also tell of distinct values, and otherwise from the log's bounds for a sample of the files.
func (s *Scan) Estimate(ctx context.Context) {
	const fewFiles, fewRows, sampledBounds = 16, 10_000, 1024
	files := s.Files.Files
	var described format.Description
	if len(files) <= fewFiles && s.Rows > fewRows {
		entries := make([]store.Entry, len(files))
		for i, f := range files {
			entries[i] = f.Entry
		}
		// A file that cannot be read fails only a query that needs it.
		described, _ = parquet.Format{}.Describe(ctx, s.in, entries, s.definition.Columns.Stored(s.definition.MatchesByID()))
	}
	step := 1 + len(files)*len(s.Sources)/sampledBounds
	for i := range s.definition.Columns {
		source := &s.Sources[i]
		switch {
		case source.Origin == plan.FromPartition:
			source.Stats = s.partitions.estimate(source.Index)
		case i < len(described.Columns):
			source.Stats = described.Columns[i]
		default:
			for f := len(files) - 1; f >= 0; f -= step {
				widen(&source.Stats, source.Field.Type, files[f].Stats.Column(i))
			}
		}
	}
}

// widen takes in another's bounds, where it has them.
func widen(s *format.Stats, t types.Type, other format.Stats) {
	if other.HasMin && (!s.HasMin || vector.CompareValues(t, other.Min, s.Min) < 0) {
		s.HasMin, s.Min = true, other.Min
	}
	if other.HasMax && (!s.HasMax || vector.CompareValues(t, other.Max, s.Max) > 0) {
		s.HasMax, s.Max = true, other.Max
	}
}
