package table

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Snapshot is one version of a table that keeps a list of its files. It serves one goroutine.
type Snapshot interface {
	Definition() *Definition
	Layout() Layout
	// Files lists the files that may hold rows which pass a filter, in a fixed order. It asks
	// [Filter.MayMatch] about each file that it returns. A nil filter passes all.
	Files(filter *Filter) ([]File, error)
	// Locate prepares some of the table's files for a scan, which includes finding their deleted rows.
	Locate(files []File) ([]plan.File, error)
}

// Layout says how a table's data files hold its columns.
type Layout struct {
	Table ID
	// FileFormat must have row positions if the table is to take DELETE, UPDATE and MERGE.
	FileFormat string
	// Columns has the source of each of the table's columns, under the name that it has in the files.
	Columns []plan.ScanColumn
	// RowTracking is nil unless the table gives its rows ids.
	RowTracking *logical.RowTracking
}

// File is a table format's record of one data file. It is only ever handed back to the table that listed it.
type File interface {
	// FileStats bounds the values of each column, by the column's position in the table.
	plan.FileStats
	// Partition fails if a partition value cannot be read, but even then returns a key.
	Partition() (Partition, error)
	// Rows counts the rows that are not deleted, if the format has recorded that.
	Rows() (rows int64, known bool)
}

// Partition has a value for each partition column. The files of one partition have the same Key.
type Partition struct {
	Values []vector.Value
	Key    string
}

// Scan reads chosen files of a snapshot. It starts without any, so that a query can be analyzed over
// it first, and the query's own condition can then decide which files to [Scan.Fill] it with.
type Scan struct {
	Op     *logical.Files
	Schema types.Schema

	snapshot Snapshot
	declared types.Schema
}

// NewScan returns a scan that has no files yet.
func NewScan(snapshot Snapshot) *Scan {
	layout := snapshot.Layout()
	op := &logical.Files{Label: layout.Table.Location, Format: layout.FileFormat, Table: layout.Table, RowTracking: layout.RowTracking}
	for _, column := range layout.Columns {
		op.Sources = append(op.Sources, logical.FileColumn{ScanColumn: column})
	}
	columns := snapshot.Definition().Columns
	return &Scan{Op: op, Schema: columns.Schema(), snapshot: snapshot, declared: columns.Declared()}
}

// ScanOf returns a scan of the given files.
func ScanOf(snapshot Snapshot, files []File) (*Scan, error) {
	scan := NewScan(snapshot)
	return scan, scan.Fill(files)
}

// DeferredScan returns a plan for [Format.Scan] that lists the snapshot's files only once the
// optimizer has found the query's filter. rows is an estimate of the table's size.
func DeferredScan(env *function.Env, snapshot Snapshot, rows int64) *logical.Node {
	scan := NewScan(snapshot)
	scan.Op.Rows = rows
	scan.Op.Lister = func(n *logical.Node, condition *logical.Expr) ([]plan.File, error) {
		files, err := snapshot.Files(NewFilter(env, n.Op.(*logical.Files).Sources, n.Columns, condition))
		if err != nil {
			return nil, err
		}
		return snapshot.Locate(files)
	}
	return scan.Node()
}

// WithPositions adds two columns: each row's file, as an index into those given to Fill, and the
// row's position in that file.
func (s *Scan) WithPositions() *Scan {
	s.AddColumn(plan.ScanColumn{Field: types.Field{Name: logical.FileIndexColumn, Type: types.Long}, Origin: plan.FromFileIndex})
	s.AddColumn(plan.ScanColumn{Field: types.Field{Name: logical.RowIndexColumn, Type: types.Long}, Origin: plan.FromRowIndex})
	return s
}

// AddColumn adds a column that is not one of the table's.
func (s *Scan) AddColumn(column plan.ScanColumn) {
	s.Schema = append(s.Schema, column.Field)
	s.Op.Sources = append(s.Op.Sources, logical.FileColumn{ScanColumn: column})
}

// AddConstant adds a column that has one value throughout each file. The scan must have its files already.
// The values travel after the files' partition values, so a filter on the column skips whole files.
func (s *Scan) AddConstant(field types.Field, valueOf func(file int) vector.Value) {
	column := plan.ScanColumn{Field: field, Origin: plan.FromPartition}
	for i := range s.Op.Files {
		file := &s.Op.Files[i]
		column.Index = len(file.Partition)
		file.Partition = append(slices.Clip(file.Partition), valueOf(i))
	}
	s.AddColumn(column)
}

// Fill gives the scan its files.
func (s *Scan) Fill(files []File) error {
	located, err := s.snapshot.Locate(files)
	s.SetFiles(located)
	return err
}

// SetFiles is Fill for files that have already been located.
func (s *Scan) SetFiles(files []plan.File) {
	const guessedRowBytes = 64
	s.Op.Files, s.Op.Rows = files, 0
	for _, file := range files {
		s.Op.Rows += cmp.Or(file.Rows, file.Size/guessedRowBytes)
	}
}

// Node returns the scan as a plan.
func (s *Scan) Node() *logical.Node {
	return &logical.Node{Op: s.Op, Columns: logical.MarkChars(logical.NewColumns(s.Schema), s.declared, true)}
}

// Query returns the scan as a relation that the analyzer can build on.
func (s *Scan) Query() *logical.Query {
	return logical.NewQuery(&logical.Source{Op: s.Op, Schema: s.Schema, Declared: s.declared})
}
