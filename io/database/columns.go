package database

import (
	"context"
	"database/sql"
	"strings"
)

// PostgresColumns lists the columns of a table in PostgreSQL. It gives nil if there is no such table.
func PostgresColumns(ctx context.Context, db *sql.DB, table string) ([]Column, error) {
	return postgresDialect.columnsOf(ctx, db, table)
}

// querier is a pool or one of its connections.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// columnsOf gives nil for a table that is missing.
func (d dialect) columnsOf(ctx context.Context, db querier, table string) ([]Column, error) {
	if d == postgresDialect {
		return columnsFromCatalog(ctx, db, table)
	}
	rows, err := db.QueryContext(ctx, "SELECT * FROM "+table+" WHERE 1 = 0")
	if err != nil {
		return nil, ctx.Err() // Drivers have no common error for a missing table. Any other cause fails CREATE TABLE next.
	}
	defer rows.Close()
	described, err := rows.ColumnTypes()
	if err != nil {
		return nil, failure(err)
	}
	columns := make([]Column, len(described))
	for i, c := range described {
		columns[i] = Column{Name: c.Name(), Type: strings.ToLower(c.DatabaseTypeName())}
	}
	return columns, nil
}

// columnsFromCatalog also serves a user who may insert into the table and not read it.
func columnsFromCatalog(ctx context.Context, db querier, table string) (columns []Column, err error) {
	rows, err := db.QueryContext(ctx, `SELECT attname, format_type(atttypid, NULL), atthasdef OR attidentity <> ''
		FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum`, table)
	if err != nil {
		return nil, failure(err)
	}
	defer rows.Close()
	for rows.Next() {
		var c Column
		if err := rows.Scan(&c.Name, &c.Type, &c.HasDefault); err != nil {
			return nil, failure(err)
		}
		columns = append(columns, c)
	}
	if err := rows.Err(); err != nil {
		return nil, failure(err)
	}
	return columns, nil
}
