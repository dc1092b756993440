package database

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
)

// IfExists says what a write does to a table that is already there.
type IfExists uint8

// The choices.
const (
	Fail IfExists = iota
	Skip
	Append
	ReplaceRows  // keeps the table, with its indexes and grants
	ReplaceTable // like ReplaceRows if the table's columns have the same names, and otherwise makes it anew
)

// Target is the table that a write fills, and makes if it is missing.
type Target struct {
	DB       *sql.DB
	Table    string // as SQL names it
	IfExists IfExists
	Schema   types.Schema // of the rows, whose columns are matched by name
	Zone     *time.Location
	Workers  int // how many goroutines encode rows for COPY
}

// Column is a column of a table in a database.
type Column struct {
	Name       string
	Type       string // as the database names it, in lower case
	HasDefault bool   // the database computes it for a row that leaves it out
}

// write is one write in progress.
type write struct {
	Target
	conn    *sql.Conn
	dialect dialect
	columns []Column // for each field of the schema, the column that it fills
}

// Write stores rows in one transaction, and counts them.
func Write(ctx context.Context, target Target, rows format.Rows) (count int64, err error) {
	if err := checkTableName(target.Table); err != nil {
		return 0, err
	}
	conn, err := target.DB.Conn(ctx)
	if err != nil {
		return 0, failure(err)
	}
	defer conn.Close()
	w := &write{Target: target, conn: conn}
	if w.dialect, err = dialectOf(ctx, target.DB, conn); err != nil {
		return 0, err
	}
	existing, err := w.dialect.columnsOf(ctx, conn, w.Table)
	if err != nil || existing != nil && w.IfExists == Skip {
		return 0, err
	}
	preparation, err := w.plan(existing)
	if err != nil {
		return 0, err
	}
	if existing == nil && w.dialect == mysqlDialect { // There, CREATE TABLE would end the transaction.
		if _, err := conn.ExecContext(ctx, preparation[0]); err != nil {
			return 0, failure(err)
		}
		preparation = nil
	}

	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return 0, failure(err)
	}
	defer func() { _ = tx.Rollback() }() // It does nothing after Commit.
	for _, statement := range preparation {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return 0, failure(err)
		}
	}
	if count, err = w.send(ctx, tx, rows); err != nil {
		return 0, cmp.Or(ctx.Err(), err) // A driver may report a cancellation as a closed connection.
	}
	if err := tx.Commit(); err != nil {
		return 0, failure(err)
	}
	return count, nil
}

// plan finds the columns to fill, and returns the statements that make the table ready for the rows.
func (w *write) plan(existing []Column) (statements []string, err error) {
	if existing == nil {
		return []string{w.create()}, nil
	} else if w.IfExists == Fail {
		return nil, fault.New("TABLE_OR_VIEW_ALREADY_EXISTS",
			"the database already has a table %s; append to it, overwrite it, or choose another name", w.Table)
	}
	w.columns, err = w.match(existing)
	switch hasOtherColumns := err != nil || len(existing) != len(w.Schema); {
	case w.IfExists == ReplaceTable && hasOtherColumns:
		return []string{"DROP TABLE " + w.Table, w.create()}, nil
	case w.IfExists == Append:
		return nil, err
	}
	return []string{w.dialect.clear(w.Table)}, err
}

// create chooses the columns of a new table, and returns the statement that makes it.
func (w *write) create() string {
	w.columns = nil
	var definitions []string
	for _, field := range w.Schema {
		typeName := w.dialect.typeName(field.Type)
		w.columns = append(w.columns, Column{Name: field.Name, Type: strings.ToLower(typeName)})
		definitions = append(definitions, w.dialect.quote(field.Name)+" "+typeName)
	}
	return "CREATE TABLE " + w.Table + " (" + strings.Join(definitions, ", ") + ")"
}

// match finds the table's column for each field. One whose name has the same letter case comes first.
func (w *write) match(existing []Column) (matched []Column, err error) {
	names := make([]string, len(existing))
	for i, column := range existing {
		names[i] = column.Name
	}
	for _, field := range w.Schema {
		at := slices.Index(names, field.Name)
		if at < 0 {
			at = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, field.Name) })
		}
		if at < 0 {
			return nil, fault.New("COLUMN_NOT_DEFINED_IN_TABLE",
				"the database's table %s has no column %q%s", w.Table, field.Name, fault.DidYouMean(field.Name, names))
		}
		matched = append(matched, existing[at])
	}
	return matched, nil
}

// send passes the rows on by COPY where the driver offers that, and otherwise by INSERT.
func (w *write) send(ctx context.Context, tx *sql.Tx, rows format.Rows) (count int64, err error) {
	copied := false
	if w.dialect == postgresDialect && len(w.columns) > 0 {
		err = w.conn.Raw(func(driverConn any) (err error) {
			if copyFrom := copyFunctionOf(driverConn); copyFrom != nil {
				copied = true
				count, err = w.copy(ctx, copyFrom, rows)
			}
			return err
		})
	}
	if copied || err != nil {
		return count, err
	}
	return w.insert(ctx, tx, rows)
}

// tableAndColumns is the part that COPY and INSERT share: table (a, b).
func (w *write) tableAndColumns() string {
	quoted := make([]string, len(w.columns))
	for i, column := range w.columns {
		quoted[i] = w.dialect.quote(column.Name)
	}
	return w.Table + " (" + strings.Join(quoted, ", ") + ")"
}
