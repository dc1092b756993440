// Package postgres lets SQL, and the formats jdbc and postgresql, reach PostgreSQL by a URL. Import it for its effect:
//
//	import _ "github.com/shoal-engine/shoal/io/database/postgres"
//
// A program that has a *sql.DB of its own does not need it.
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/database"
)

func init() { database.RegisterPostgres(open) }

func open(ctx context.Context, address *url.URL) (*sql.DB, error) {
	config, err := pgx.ParseConfig(address.String())
	if err != nil { // The error itself quotes the URL, and its cause does not.
		return nil, fault.New("INVALID_OPTION_VALUE", "the parameters of the option url are not valid: %v",
			cmp.Or(errors.Unwrap(err), errors.New("one is unknown")))
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, patience)
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "shoal")
	// A pool lasts for one statement, so cached statements would save nothing, and a proxy may not keep them.
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec

	watch := newWatch(config.Config.Copy())
	config.DialFunc = watch.dial
	db := stdlib.OpenDB(*config)
	go watch.run(ctx, db)
	context.AfterFunc(ctx, func() { _ = db.Close() })
	if err := db.PingContext(ctx); err != nil {
		// A failed ping gives no cause.
		return nil, connectFailure(ctx, cmp.Or(context.Cause(watch.stalled), err), config)
	}
	return db, nil
}

func connectFailure(ctx context.Context, err error, config *pgx.ConnConfig) error {
	const class, invalidPassword = "FAILED_JDBC", "28P01"
	refusal, isRefusal := errors.AsType[*pgconn.PgError](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isTimeout(err) || errors.Is(err, errStalled):
		return fault.New(class, "PostgreSQL at %s, port %d, is not responding: it has not answered within %v",
			config.Host, config.Port, config.ConnectTimeout)
	case isRefusal && refusal.Code == invalidPassword && config.Password == "":
		return fault.New(class, "PostgreSQL wants a password for %q, and a table's definition never keeps one; "+
			"set PGPASSWORD, write it in ~/.pgpass, or give the option password", config.User)
	}
	return fault.New(class, "%w", err)
}
