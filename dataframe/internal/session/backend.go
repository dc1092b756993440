package session

import (
	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Backend is the engine that has a session's files and persistent tables, and runs its statements.
// There are two: command.Native is Shoal's own engine, in this process or on executors, and package
// sparkconnect sends the work to Spark. Either way, Shoal parses and analyzes each query itself, and
// settings, temporary views and temporary functions stay in the session. A Backend is safe for
// concurrent use.
type Backend interface {
	// Store is the storage that this process may use for the session's paths.
	Store() store.Store

	// CheckOptions fails unless the back end obeys, or can safely ignore, each option that a statement supplies.
	// The format's name is empty for a table whose format the statement does not give and Resolve does not know.
	CheckOptions(formatName string, use format.Use, given format.Options) error

	// Resolve finds what the name of a persistent table or view, or format.`path`, stands for.
	Resolve(st *Statement, path []string, options format.Options) (Relation, error)
	// Scan returns a plan that reads files or a table. Call it through [Statement.Scan].
	Scan(st *Statement, read *logical.Read) (*logical.Node, error)
	// Tables lists the persistent tables and views of a namespace, by name.
	Tables(st *Statement, namespace string) ([]Listing, error)

	// Run, Explain and DryRun take an analyzed plan. Call them through package query.
	Run(st *Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error)
	Explain(st *Statement, n *logical.Node) (string, error)
	DryRun(st *Statement, n *logical.Node) ([]adaptive.Scan, error)

	// Execute carries out a statement about persistent tables or views. Call it through command.Run.
	Execute(st *Statement, statement sql.Statement) (Result, error)

	Close() error
}

// Relation is what a name stands for. Exactly one of View, Read and Plan is set.
type Relation struct {
	Namespace string // that the name was found in; empty for a path

	View *catalog.Entry // a view, whose text the analyzer expands
	Read *logical.Read  // a table to scan
	Plan *logical.Node  // a leaf that the back end has made
}

// Listing describes a table or a view.
type Listing struct {
	Name      string
	View      bool
	Temporary bool
	Format    string // of a table
	Location  string // of a table
	Schema    string // empty for a temporary view that is not global
	Managed   bool   // DROP deletes the table's files
	Comment   string
}

// Result is the outcome of a statement. Any of its fields may be nil.
type Result struct {
	Plan     *logical.Node    // yields the rows to show, and has not been run yet
	Report   *adaptive.Report // of the query that wrote the statement's files
	Commit   *Commit          // if the statement was a transaction on a table
	Exported *Exported        // if this process wrote the rows itself
}

// Exported counts what a statement has written to one file or to a database.
type Exported struct {
	Files       int
	Rows, Bytes int64
	Guarded     int64 // the cells that were changed so that a spreadsheet does not run them
}

// Commit is the outcome of a transaction.
type Commit struct {
	Version int64 // the table's version afterwards
	Skipped bool  // there was nothing to commit
	Metrics map[string]int64
}
