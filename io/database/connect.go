package database

import (
	"context"
	"database/sql"
	"net/url"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Opener returns a pool of connections to the PostgreSQL at a URL of libpq's form. The pool closes when ctx ends.
type Opener func(ctx context.Context, address *url.URL) (*sql.DB, error)

var openPostgres Opener

// RegisterPostgres sets the driver that [Address.Connect] uses. Package postgres calls it from init.
func RegisterPostgres(open Opener) { openPostgres = open }

// Connect returns a pool of connections, which closes when ctx ends.
func (a Address) Connect(ctx context.Context) (*sql.DB, error) {
	if openPostgres == nil {
		return nil, fault.New("DATA_SOURCE_NOT_FOUND",
			"this program has no driver for PostgreSQL; build it with import _ %q", "github.com/shoal-engine/shoal/io/database/postgres")
	}
	return openPostgres(ctx, a.libpqURL())
}
