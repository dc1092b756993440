package postgres

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// patience is how long a server may take to accept a connection, and to answer a statement that is no work.
// Only tests change it.
var patience = 10 * time.Second

var errStalled = errors.New("PostgreSQL has stopped responding")

// watch ends the connections to a server that has stalled. Silence alone shows nothing, since a query may
// take hours. So when the connections in use are silent, it tries whether the server answers a new one.
type watch struct {
	config   *pgconn.Config
	interval time.Duration
	moved    atomic.Bool     // some bytes have passed since the last look
	stalled  context.Context // ends once the server has stalled
	giveUp   context.CancelCauseFunc
}

func newWatch(config *pgconn.Config) *watch {
	w := &watch{config: config, interval: patience / 2}
	w.stalled, w.giveUp = context.WithCancelCause(context.Background())
	return w
}

// run watches a pool until ctx ends.
func (w *watch) run(ctx context.Context, db *sql.DB) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(w.interval):
		}
		isSilent := !w.moved.Swap(false) && db.Stats().InUse > 0
		if isSilent && !w.answers(ctx) && !w.moved.Load() {
			w.giveUp(errStalled)
			return
		}
	}
}

// answers reports whether the server responds at all. A refusal, such as for too many connections, is a response.
func (w *watch) answers(ctx context.Context) bool {
	conn, err := pgconn.ConnectConfig(ctx, w.config)
	if err != nil {
		return !isTimeout(err)
	}
	ctx, cancel := context.WithTimeout(ctx, w.config.ConnectTimeout)
	defer cancel()
	defer conn.Close(ctx)
	return !isTimeout(conn.Ping(ctx))
}

func isTimeout(err error) bool {
	return pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded)
}

func (w *watch) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if w.stalled.Err() != nil {
		return nil, errStalled
	}
	conn, err := w.config.DialFunc(ctx, network, address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(w.stalled, func() { _ = conn.Close() })
	return watchedConn{conn, w}, nil
}

// watchedConn tells its watch of traffic, and names the cause when the watch has closed it.
type watchedConn struct {
	net.Conn
	watch *watch
}

func (c watchedConn) Read(p []byte) (int, error)  { return c.note(c.Conn.Read(p)) }
func (c watchedConn) Write(p []byte) (int, error) { return c.note(c.Conn.Write(p)) }

func (c watchedConn) note(n int, err error) (int, error) {
	if n > 0 {
		c.watch.moved.Store(true)
	}
	if err != nil && c.watch.stalled.Err() != nil {
		return n, errStalled
	}
	return n, err
}
