package postgres

import (
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// serveUntil starts a server that answers so many messages in all, and then only listens. It knows no query but a ping.
func serveUntil(t *testing.T, answers int64) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	var answered atomic.Int64
	serve := func(conn net.Conn) {
		defer conn.Close()
		backend := pgproto3.NewBackend(conn, conn)
		_, err := backend.ReceiveStartupMessage()
		var reply pgproto3.BackendMessage = new(pgproto3.AuthenticationOk)
		for err == nil && answered.Add(1) <= answers {
			backend.Send(reply)
			backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
			_ = backend.Flush()
			_, err = backend.Receive()
			reply = new(pgproto3.EmptyQueryResponse)
		}
		_, _ = io.Copy(io.Discard, conn)
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

func TestAServerThatStallsFailsTheStatement(t *testing.T) {
	before := patience
	patience = 50 * time.Millisecond
	t.Cleanup(func() { patience = before })
	s := dataframetest.Session(t)
	for answers := range int64(4) { // It stalls at signing in, at one of two pings, or at the first query.
		for _, rest := range []string{"", "AS SELECT 1 AS n"} {
			url := "postgresql://u:hunter2@" + serveUntil(t, answers) + "/d?sslmode=disable"
			_, err := s.Exec(t.Context(), "CREATE TABLE t USING postgresql OPTIONS (url ?, dbtable 't') "+rest, url)
			if err == nil || !strings.Contains(err.Error(), "responding") || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("after %d answers, %q gave %v", answers, rest, err)
			}
		}
	}
}

func TestAnErrorAboutAURLShowsNoPassword(t *testing.T) {
	s := dataframetest.Session(t)
	for _, url := range []string{
		"jdbc:mysql://u:hunter2@127.0.0.1/d", "postgresql://u:hunter2%@127.0.0.1/d", "host=127.0.0.1 password=hunter2",
		"postgresql://127.0.0.1:1/hunter2@127.0.0.1/d", "postgresql://127.0.0.1:1?hunter2@127.0.0.1/d",
		"postgresql://127.0.0.1/d?password=hunter2&sslmode=sometimes", "postgresql://127.0.0.1/d?password=hunter2&connect_timeout=x",
	} {
		_, err := s.Read().Format("jdbc").Option("url", url).Option("dbtable", "t").Load().Count(t.Context())
		if err == nil || !strings.Contains(err.Error(), "INVALID_OPTION_VALUE") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}
