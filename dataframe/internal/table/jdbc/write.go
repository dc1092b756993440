package jdbc

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/database"
	"github.com/shoal-engine/shoal/physical/plan"
)

// IfExists is what a save mode does to a table in a database. No mode drops it.
func IfExists(mode sql.SaveMode) database.IfExists {
	return map[sql.SaveMode]database.IfExists{
		sql.ErrorIfExists: database.Fail, sql.Ignore: database.Skip, sql.Append: database.Append, sql.Overwrite: database.ReplaceRows,
	}[mode]
}

// Write stores a plan's rows in the table that the target names, and fills in the target's other fields.
// This process sends them, wherever the query runs, so that there is one transaction.
func Write(st *session.Statement, target database.Target, rows *logical.Node) (result session.Result, err error) {
	if err := table.CheckDistinct(rows.Schema().Names()); err != nil {
		return result, err
	}
	target.Schema, target.Zone = rows.Schema(), st.Functions.Zone
	target.Workers = query.EncodingWorkers(st, database.CopyChunkBytes)

	// A query that read the database during the transaction could wait forever for its lock or its connection.
	if rows, err = query.FillCaches(st, rows); err != nil {
		return result, err
	}
	if readsDatabase(rows) {
		var release func()
		if rows, release, err = query.Materialize(st, rows); err != nil {
			return result, err
		}
		defer release()
	}
	count, err := database.Write(st.Context, target, func(emit func(*vector.Batch) error) (err error) {
		result.Report, err = query.Run(st, rows, emit)
		return err
	})
	if err != nil {
		return session.Result{}, err
	}
	result.Exported = &session.Exported{Rows: count}
	return result, nil
}

func readsDatabase(root *logical.Node) (found bool) {
	root.Walk(func(n *logical.Node) {
		if source, ok := n.Op.(*plan.External); ok && source.Label == externalLabel {
			found = true
		}
	})
	return found
}
