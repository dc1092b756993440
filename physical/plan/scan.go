package plan

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Scan reads files. The engine skips files, row groups and rows by Filters, so the planner need not.
type Scan struct {
	Label    string // the table or path, for plans
	Format   string
	Options  format.Options
	Declared types.Schema // all the columns in the files, for formats that match by position
	Files    []File
	Columns  []ScanColumn
	Filters  []*Expr // over Columns; a row must pass all. Those that may fail come after their guards.
	Output   []int   // the Columns that the node yields

	TableRows float64 // the planner's estimate before Filters
	Sorted    []int   // the Columns that seem to ascend through the files

	// Set by the rules of package rewrite.
	Shared  *SharedUse `msgpack:"-"` // if the scan may take its rows from a read that it shares with other scans
	Counted []int      // the Columns of which only whether they are NULL matters

	// Set by package adaptive.
	KeyFilters []KeyFilter
	Splits     []ScanSplit
}

// SharedRead is one read of a table for several scans, which all want only the rows that match the same few keys
// or pass the same filters.
type SharedRead struct {
	Scan  *Node // yields the columns of all its users, under the filters that they have in common
	Users int

	// Keys, unless it is nil, is a node elsewhere in the plan, of which the read is one more parent.
	// Only the rows are read whose value in column ScanColumn is in column KeyColumn of Keys.
	Keys                  *Node
	KeyColumn, ScanColumn int
	MostKeys              float64 // if Keys proves to have more rows, each user reads on its own
}

// SharedUse says how one scan gets its rows from a SharedRead.
type SharedUse struct {
	Read    *SharedRead
	Filters []*Expr // those of the scan's filters that the read does not apply, over the read's columns
	Output  []int   // the read's columns that the scan yields
}

// TestedColumns lists the Columns that Filters and KeyFilters read.
func (s *Scan) TestedColumns() []int {
	_, columns := (&Expr{Kind: And, Args: s.Filters}).Compact()
	for _, filter := range s.KeyFilters {
		columns = append(columns, filter.Column)
	}
	return columns
}

// Origin says where a scan column's values come from.
type Origin uint8

// The origins.
const (
	FromData      Origin = iota // the file's column Field, matched as format.Request says
	FromPartition               // File.Partition[Index]
	FromPath                    // the file's path, a string
	FromSize                    // its size, a bigint
	FromModified                // its modification time, a timestamp
	FromRowIndex                // the row's position in its file, a bigint
	FromFileIndex               // the file's position in Files, a bigint
)

// ScanColumn is one column that a scan reads.
type ScanColumn struct {
	Field  types.Field // with the names and ids that the files use
	Origin Origin
	Index  int // in File.Partition, or for FromData in File.Stats
}

// File is one input of a scan, pinned when the statement began.
type File struct {
	store.Entry
	Partition []vector.Value
	Stats     FileStats `msgpack:"-"` // from a table's log; may be nil
	Rows      int64     // from a table's log, not counting deleted rows; 0 if unknown
	Deleted   []byte    // the positions of deleted rows, as a portable 64-bit roaring bitmap
}

// FileStats bounds a file's columns, by their ScanColumn.Index. It is asked only for those that are filtered on.
type FileStats interface {
	Column(index int) format.Stats
}

// ScanSplit is one unit of a scan's work.
type ScanSplit struct {
	File              int
	Start, End, Bytes int64
}

// KeyFilter drops the rows whose value in Column is not in column Key of a finished stage.
// It may let other rows through.
type KeyFilter struct {
	Column int
	Stage  int
	Key    int
	// RowsOnly says that the keys are unlikely to rule out a file or a row group, so the scan is planned without them.
	RowsOnly bool
}
