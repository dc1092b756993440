package dml

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

const (
	deletedRows = "numDeletedRows"
	copiedRows  = "numCopiedRows"
)

// Delete carries out a DELETE.
func Delete(st *session.Statement, s *sql.Delete) (session.Result, error) {
	work := func(c Change) error { return c.delete(s.Target, s.Where) }
	return transact(st, s.Table, "DELETE", work, table.CountOf("num_affected_rows", deletedRows))
}

func (c Change) delete(target sql.Target, where *logical.Term) error {
	r := c.newRewrite(target)
	selected, err := r.where(where)
	if err != nil {
		return err
	}
	if selected.wholeFiles {
		return r.nowAndOnAppends(selected.rows, func(*logical.Node) error {
			if !r.filter.Exact() {
				return fault.New("DELTA_CONCURRENT_APPEND",
					"the condition fails on a partition that another writer has just added; nothing was changed")
			}
			return c.deleteFiles(r.files)
		})
	}
	if err := c.tx.Allows(table.SingleRows); err != nil {
		return err
	}
	return r.nowAndOnAppends(selected.rows, r.deleteRows)
}

// deleteRows removes those rows of the chosen files that a plan over the target yields.
func (r *rewrite) deleteRows(rows *logical.Node) error {
	if err := r.fillScan(rows); err != nil || len(r.files) == 0 {
		return err
	}
	deleted, err := r.removeRows(rows)
	if err != nil {
		return err
	}
	copied, err := r.apply(nil)
	r.record.Metrics[deletedRows] += deleted
	r.record.Metrics[copiedRows] += copied
	return err
}

// deleteFiles removes whole files. It opens only those whose rows the table has not counted.
func (c Change) deleteFiles(files []table.File) error {
	if err := c.tx.Allows(table.WholeFiles); err != nil {
		return err
	}
	c.tx.RemoveFiles(files)
	var uncounted []table.File
	for _, file := range files {
		if rows, known := file.Rows(); known {
			c.record.Metrics[deletedRows] += rows
		} else {
			uncounted = append(uncounted, file)
		}
	}
	if uncounted == nil {
		return nil
	}
	scan, err := table.ScanOf(c.tx, uncounted)
	if err != nil {
		return err
	}
	report, err := query.Run(c.st, logical.NewProject(scan.Node(), nil, nil), nil)
	if err != nil {
		return err
	}
	c.record.Metrics[deletedRows] += report.Rows
	return nil
}
