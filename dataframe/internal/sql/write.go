package sql

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/io/format"
)

// SaveMode says what a write does where there is already data.
type SaveMode uint8

// The save modes.
const (
	ErrorIfExists SaveMode = iota
	Append
	Overwrite
	Ignore
)

// Write stores a query's rows at a Path or in a Table. It has no SQL text: the Go builder makes it.
type Write struct {
	Query       *logical.Query
	Format      string // in lower case; may be empty for a Table
	Path        string
	Table       []string
	Mode        SaveMode
	PartitionBy []string
	Options     format.Options
	ByPosition  bool // match columns as INSERT does; the Table must exist
	// IntoExisting is ByPosition, but matches columns by name.
	IntoExisting bool

	// Only transactional tables take these.
	ClusterBy    []string
	ReplaceWhere *logical.Term
}

func (*Write) statement() {}
