package dml

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

const updatedRows = "numUpdatedRows"

// Update carries out an UPDATE.
func Update(st *session.Statement, s *sql.Update) (session.Result, error) {
	work := func(c Change) error { return c.update(s) }
	return transact(st, s.Table, "UPDATE", work, table.CountOf("num_affected_rows", updatedRows))
}

func (c Change) update(s *sql.Update) error {
	if err := c.tx.Allows(table.SingleRows); err != nil {
		return err
	}
	r := c.newRewrite(s.Target)
	selected, err := r.where(s.Where)
	if err != nil {
		return err
	}
	values, err := r.newRow(s.Set, selected.scope, selected.rows.Columns)
	if err != nil {
		return err
	}
	position := positions(selected.rows.Columns)
	columns := append(logical.NewColumns(r.columns.Schema()), position...)
	updated := logical.NewProject(selected.rows, columns, append(values, position...))
	updated, err = r.generate(updated, omittedUnless(func(column *table.Column) bool { return r.gives(s.Set, column) }))
	if err != nil {
		return err
	}
	return r.nowAndOnAppends(updated, func(rows *logical.Node) error { return r.updateRows(rows, selected.condition) })
}

// updateRows replaces rows of the chosen files. updated yields each new row, and then the old row's position.
func (r *rewrite) updateRows(updated *logical.Node, condition *logical.Expr) (err error) {
	if err := r.fillScan(updated); err != nil {
		return err
	}

	// Finding the rows a second time is cheaper than keeping them, but needs a condition that picks the same ones.
	rescans := condition == nil || condition.IsDeterministic(r.st.Functions)
	if rescans {
		// A backfill stores a fingerprint of the first plan that its guard sees, so this plan must keep its shape.
		position := positions(updated.Columns)
		err = r.st.Analyzed(logical.NewProject(updated, position, position))
	} else {
		var release func()
		if updated, release, err = query.Materialize(r.st, updated); err == nil {
			defer release()
		}
	}
	if err != nil {
		return err
	}

	count, err := r.removeRows(updated)
	r.record.Metrics[updatedRows] += count
	if err != nil || count == 0 {
		return err
	}
	if len(r.st.Commit.Expectations) > 0 {
		return fault.Unsupported("an expectation on an UPDATE, unlike a MERGE,")
	}
	if rescans {
		r.keepTouchedFiles()
	}
	copied, err := r.apply(updated)
	r.record.Metrics[copiedRows] += copied
	return err
}
