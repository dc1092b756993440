// Package table is the contract between table formats and the statements that use them.
//
// A [Format] scans tables and opens them. Every [Table] can be created and written. One that is
// also [Transactional] takes MERGE, UPDATE and DELETE, which package dml implements once for all
// formats. The small interfaces in optional.go add ALTER TABLE, maintenance and loading.
//
// A format is one package below this one, which registers itself and passes the tests of package
// tabletest. Code outside that package never asks which format a table has, only what it can do.
package table

import (
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
)

// DefaultFormat is the format of a named table whose statement gives none, unless the setting sources.default says otherwise.
const DefaultFormat = "delta"

// ID is a table's identity. Each scan of the table carries it, as logical.Files.Table.
type ID = logical.TableID

// Format is one way of storing tables. It keeps no state of its own and is safe for concurrent use:
// what it must remember goes into [session.Cache] and [session.Pinned].
type Format interface {
	// Transactional reports whether the format's tables implement [Transactional]. Such a table keeps
	// its own definition, so the catalog records only its location, and an overwrite leaves the
	// definition as it is.
	Transactional() bool
	// Scan returns a plan, usually one *logical.Files, that reads the version of the table which the
	// options [VersionOption] or [TimestampOption] ask for, or else the version that the statement has pinned.
	Scan(st *session.Statement, read *logical.Read) (*logical.Node, error)
	// Open returns the table that an entry describes, which need not exist yet. It reads nothing.
	Open(st *session.Statement, entry *catalog.Entry) (Table, error)
}

// Table is a table as one statement sees it. It lasts as long as that statement, and serves its goroutine.
type Table interface {
	// Definition describes the table. It is nil if there is no table at the location yet.
	Definition() (*Definition, error)
	// Create makes the table, and fills it if the statement has a query. With replace, the new table
	// takes the place of the one at its location. With neither columns nor a query, Create adopts the
	// table that is there. It fills in whatever the catalog must remember in the entry given to Open.
	Create(s *sql.CreateTable, replace bool) (session.Result, error)
	// Write adds or replaces rows, all at once or not at all. It makes the table if there is none.
	Write(w Write) (session.Result, error)
}

// Write says which rows to store in a table, and which of its rows they replace.
type Write struct {
	// Rows analyzes the query. A format calls it only once the table is ready, since the query may
	// read the table, and calls it again for each new attempt.
	Rows        func() (*logical.Node, error)
	Mode        sql.SaveMode
	PartitionBy []string
	ClusterBy   []string
	Options     format.Options

	// An overwrite replaces all the rows, unless one of these narrows it.
	Dynamic      bool              // only the partitions that get new rows
	Partition    map[string]string // only the partitions with these values, as CAST formats them; "" is NULL
	ReplaceWhere *logical.Term     // only the rows that pass a condition
}

// NoRows is a [Write.Rows] for an empty result.
func NoRows(schema types.Schema) func() (*logical.Node, error) {
	return func() (*logical.Node, error) { return logical.NewValues(schema), nil }
}
