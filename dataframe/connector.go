package dataframe

import (
	"context"
	stdsql "database/sql"
	"database/sql/driver"

	"github.com/shoal-engine/shoal/dataframe/internal/sqlrows"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Connector lets code that is written for database/sql query the session: sql.OpenDB(s.Connector()).
// Each connection is a [Session.NewSession]. The caller still owns s, and closes it after the *sql.DB.
func (s *Session) Connector() driver.Connector { return connector{s} }

// connector is its own driver, for which every name means the one session.
type connector struct{ parent *Session }

func (c connector) Driver() driver.Driver                        { return c }
func (c connector) Connect(context.Context) (driver.Conn, error) { return c.Open("") }

func (c connector) Open(string) (driver.Conn, error) {
	if c.parent.lifetime.Err() != nil {
		return nil, errClosed
	}
	return connection{c.parent.NewSession()}, nil
}

// connection is a [driver.Conn].
type connection struct{ session *Session }

func (c connection) Close() error                             { return c.session.Close() }
func (c connection) Prepare(text string) (driver.Stmt, error) { return prepared{c, text}, nil }

func (connection) Begin() (driver.Tx, error) {
	return nil, fault.New("UNSUPPORTED_FEATURE", "Shoal has no transaction of several statements; each one commits by itself")
}

// CheckNamedValue lets every argument through as it is, since the session takes more types than database/sql, such as slices.
func (connection) CheckNamedValue(*driver.NamedValue) error { return nil }

func (c connection) start(ctx context.Context, text string, values []driver.NamedValue) (*Frame, error) {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value.Value
		if value.Name != "" {
			args[i] = stdsql.Named(value.Name, value.Value)
		}
	}
	return c.session.Statement(ctx, text, args...)
}

func (c connection) QueryContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Rows, error) {
	result, err := c.start(ctx, text, args)
	if err != nil {
		return nil, err
	}
	return sqlrows.Start(stream(func(yield func(sqlrows.Part) error) error {
		return result.each(ctx, func(info resultInfo) (batchSink, error) {
			emit := func(batch *vector.Batch) error {
				return yield(sqlrows.Part{Batch: batch, Schema: info.schema, Zone: info.zone})
			}
			return emit, emit(new(vector.Batch)) // It carries the schema, also of a result without rows.
		})
	}))
}

func (c connection) ExecContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.start(ctx, text, args)
	if err != nil {
		return nil, err
	}
	if result.written == nil {
		_, err = result.Run(ctx)
		return driver.RowsAffected(0), err
	}
	// DELETE, UPDATE and MERGE also write the rows that they keep, so they give their own count.
	const affected = "num_affected_rows"
	ctx = context.WithoutCancel(ctx) // The statement has committed.
	if schema, err := result.Schema(ctx); err != nil || schema.Index(affected) < 0 {
		return driver.RowsAffected(result.written.Rows), err
	}
	count, err := First[int64](ctx, result.SelectExpr(affected))
	return driver.RowsAffected(count), err
}

// prepared is a [driver.Stmt]. It only keeps the text, since a plan depends on the arguments and on the files of the moment.
type prepared struct {
	connection connection
	text       string
}

func (prepared) Close() error  { return nil }
func (prepared) NumInput() int { return -1 }

func (p prepared) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return p.connection.QueryContext(ctx, p.text, args)
}

func (p prepared) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return p.connection.ExecContext(ctx, p.text, args)
}

// The interface requires these two, and database/sql calls those with a context in their place.
func (prepared) Query([]driver.Value) (driver.Rows, error)  { return nil, driver.ErrSkip }
func (prepared) Exec([]driver.Value) (driver.Result, error) { return nil, driver.ErrSkip }
