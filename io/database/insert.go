package database

import (
	"context"
	"database/sql"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// maxArguments is the most that one statement takes in older versions of SQLite, the least of the common databases.
const maxArguments = 999

// insert sends the rows as the arguments of statements that each add many of them.
func (w *write) insert(ctx context.Context, tx *sql.Tx, rows format.Rows) (count int64, err error) {
	width := len(w.columns)
	if width == 0 { // Only the table was to be cleared.
		return 0, rows(func(*vector.Batch) error { return fault.Unsupported("a row without any value for a database") })
	}
	rowsAtOnce := max(1, maxArguments/width)
	full, err := tx.PrepareContext(ctx, w.insertStatement(rowsAtOnce))
	if err != nil {
		return 0, failure(err)
	}
	defer full.Close()
	converters := w.converters()
	var args []any
	err = rows(func(batch *vector.Batch) error {
		for row := range batch.Len {
			for i, column := range batch.Columns {
				args = append(args, converters[i].Value(column, row))
			}
			if len(args) == rowsAtOnce*width {
				if _, err := full.ExecContext(ctx, args...); err != nil {
					return failure(err)
				}
				args = args[:0]
			}
		}
		count += int64(batch.Len)
		return nil
	})
	if err != nil || len(args) == 0 {
		return count, err
	}
	if _, err := tx.ExecContext(ctx, w.insertStatement(len(args)/width), args...); err != nil {
		return 0, failure(err)
	}
	return count, nil
}

func (w *write) insertStatement(rows int) string {
	tuples, placeholders := make([]string, rows), make([]string, len(w.columns))
	for row := range tuples {
		for i := range placeholders {
			placeholders[i] = w.dialect.placeholder(row*len(placeholders) + i + 1)
		}
		tuples[row] = "(" + strings.Join(placeholders, ", ") + ")"
	}
	return "INSERT INTO " + w.tableAndColumns() + " VALUES " + strings.Join(tuples, ", ")
}

func (w *write) converters() (converters []Converter) {
	if w.dialect == postgresDialect { // The same text as for COPY gives the same values.
		for _, value := range w.postgresAppenders() {
			converters = append(converters, asString(value))
		}
		return converters
	}
	for _, field := range w.Schema {
		converters = append(converters, NewConverter(field.Type, w.Zone))
	}
	return converters
}
