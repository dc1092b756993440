package dataframe

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table/jdbc"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/database"
	"github.com/shoal-engine/shoal/io/format"
)

// DatabaseQuery says what to read from a SQL database.
type DatabaseQuery struct {
	SQL  string // a SELECT in the database's own dialect
	Args []any

	// SplitBy names a whole-number, date or timestamp column whose ranges are read in parallel.
	// Each range is a statement of its own, so they do not share a snapshot.
	SplitBy     string
	Parts       int // how many ranges; 0 for one a connection
	Connections int // the most that are used at once; 0 for 4
}

// Database reads a query's rows from db, anew for each action. The columns that
// [Reader.Schema] names get those types, and the others follow the database's.
func (r Reader) Database(db *sql.DB, q DatabaseQuery) *Frame {
	err := database.Options.Check(r.read.Options, format.Operation{Use: format.Read, Label: "reading a database"})
	if err = cmp.Or(r.err, located(err, caller())); err != nil {
		return r.session.failed(err)
	}
	query := database.Query{
		DB: db, SQL: q.SQL, Args: slices.Clone(q.Args), Declared: r.read.Schema,
		SplitBy: q.SplitBy, Parts: q.Parts, Connections: q.Connections,
	}
	return r.session.from(&logical.Source{Resolve: func(ctx context.Context) (logical.Op, types.Schema, error) {
		source, err := database.Open(ctx, query)
		if err != nil {
			return nil, nil, err
		}
		return jdbc.External(source), source.Schema, nil
	}})
}

// Database writes the rows to a table of db in one transaction, and makes the table if it is missing. The table is named
// as in the database's SQL, and columns are matched by name. The mode Overwrite replaces its rows and keeps its definition.
// PostgreSQL gets the rows by COPY if the driver is pgx.
func (w Writer) Database(ctx context.Context, db *sql.DB, table string) (*WriteReport, error) {
	if db == nil || w.write.Format != "" || w.write.Options != nil || w.write.PartitionBy != nil {
		return nil, misuse("Database needs a *sql.DB, and takes no format, option or partitioning")
	}
	return w.export(ctx, func(st *session.Statement) (session.Result, error) {
		rows, err := analyzer.Plan(st, w.query())
		if err != nil {
			return session.Result{}, err
		}
		return jdbc.Write(st, database.Target{DB: db, Table: table, IfExists: jdbc.IfExists(w.write.Mode)}, rows)
	})
}
