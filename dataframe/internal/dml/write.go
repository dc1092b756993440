package dml

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
)

// Write appends rows, and for an overwrite removes those that they replace. A format calls it from
// [table.Table.Write], once it has made the table or changed its definition as the write asks.
func (c Change) Write(rows *logical.Node, w table.Write) error {
	replaced := c.replacedRows(w)
	var more []constraint
	if replaced != nil {
		condition, err := resolveCondition(c.st, replaced, logical.ScopeOver(table.NewScan(c.tx).Node()))
		if err != nil {
			return err
		}
		message := "a new row is outside the rows that it is to replace, " + formatCondition(condition)
		more = append(more, constraint{holds: replaced, class: "DELTA_REPLACE_WHERE_MISMATCH", message: message})
	}
	added, err := c.append(rows, w.Options, true, more...)
	switch {
	case err != nil || w.Mode != sql.Overwrite:
		return err
	case replaced != nil:
		return c.delete(sql.Target{}, replaced)
	case w.Dynamic && len(c.tx.Definition().PartitionBy) > 0:
		partitions, err := table.SamePartitions(added)
		if err != nil {
			return err
		}
		return c.removeAll(partitions)
	}
	return c.removeAll(nil)
}

// replacedRows returns the condition of an overwrite that has one, or nil.
func (c Change) replacedRows(w table.Write) *logical.Term {
	replaced := w.ReplaceWhere
	if w.Dynamic {
		return replaced
	}
	for _, name := range slices.Sorted(maps.Keys(w.Partition)) {
		columns := c.tx.Definition().Columns
		column, value := logical.Named(name), w.Partition[name]
		isSame := logical.Apply("=", column, textTerm(value).CastTo(columns[columns.Index(name)].Type))
		if value == "" { // An empty string is stored as NULL.
			isSame = logical.Apply("isnull", logical.Apply("nullif", column.CastTo(types.String), textTerm("")))
		}
		replaced = logical.Apply("and", cmp.Or(replaced, boolTerm(true)), isSame)
	}
	return replaced
}

// removeAll removes the files that pass an exact filter.
func (c Change) removeAll(filter *table.Filter) error {
	c.tx.DependOn(filter)
	files, err := c.tx.Files(filter)
	c.tx.RemoveFiles(files)
	return err
}

// Append matches rows to the table's columns by name, checks them, and adds them to the table.
// With strict, a column whose cast could lose information is refused.
func (c Change) Append(rows *logical.Node, options format.Options, strict bool) error {
	_, err := c.append(rows, options, strict)
	return err
}

// TryAppend runs all the conversions and checks of Append, and writes nothing.
func (c Change) TryAppend(rows *logical.Node, strict bool) error {
	rows, _, err := c.conform(rows, strict)
	if err == nil {
		_, err = query.Run(c.st, rows, nil)
	}
	return err
}

// conform gives rows the table's columns and checks. Once they are written, the caller must pass their number to done.
func (c Change) conform(rows *logical.Node, strict bool, more ...constraint) (_ *logical.Node, done func(int64) error, err error) {
	given := rows.Schema()
	if rows, err = c.matchByName(rows, strict); err != nil {
		return nil, nil, err
	}
	isGiven := func(column *table.Column) bool { return given.Index(column.Name) >= 0 }
	if rows, done, err = c.compute(rows, omittedUnless(isGiven), "true"); err != nil {
		return nil, nil, err
	}
	rows, err = c.checked(rows, more...)
	return rows, done, err
}

func (c Change) append(rows *logical.Node, options format.Options, strict bool, more ...constraint) ([]table.File, error) {
	conformed, done, err := c.conform(rows, strict, more...)
	if err != nil {
		return nil, err
	}
	// A write that has read its own table is no blind append. Only a cached frame that is filled knows what it has read.
	filled, err := query.FillCaches(c.st, conformed)
	if err != nil {
		return nil, err
	}
	c.dependOnOwnReads(rows, nil)
	added, err := c.tx.Append(filled, options)
	if err == nil {
		err = done(added.Rows)
	}
	if err != nil {
		return nil, err
	}
	c.record.Metrics["numFiles"] = int64(len(added.Files))
	c.record.Metrics["numOutputRows"] = added.Rows
	c.record.Metrics["numOutputBytes"] = added.Bytes
	if len(c.st.Commit.Expectations) == 0 {
		return added.Files, nil
	}
	// The expectations read the new files, so the query is not computed twice.
	scan, err := table.ScanOf(c.tx, added.Files)
	if err != nil {
		return nil, err
	}
	return added.Files, c.checkExpectations(scan.Node(), "target")
}
