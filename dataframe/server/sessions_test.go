package server_test

import (
	"net/http"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
)

func TestSessionsShareOnlyTablesAndWhatTheProgramRegistered(t *testing.T) {
	s := start(t)
	check(t, s.root.Register(dataframe.Func1("twice", func(x int64) int64 { return 2 * x })))
	ann, bob := s.connect(), s.connect()
	check(t, ann.set("spark.sql.session.timeZone", "Asia/Seoul"))
	for _, statement := range []string{
		"CREATE TEMP VIEW mine AS SELECT 1 AS x", "CREATE TEMP FUNCTION own() RETURN 2", "SET name = 3",
		"CREATE GLOBAL TEMP VIEW ours AS SELECT 4 AS x", "CREATE TABLE stored AS SELECT 5 AS x", "CREATE SCHEMA other", "USE other",
	} {
		_, err := ann.sql(statement)
		check(t, err)
	}
	ann.want("SELECT x, own(), ${name}, current_timezone(), current_schema(), twice(x) FROM mine", "1,2,3,Asia/Seoul,other,2")

	bob.want("SELECT current_timezone(), current_schema(), twice(ours.x), stored.x FROM global_temp.ours, stored", "UTC,default,8,5")
	bob.wantFailure("SELECT * FROM mine", "TABLE_OR_VIEW_NOT_FOUND")
	bob.wantFailure("SELECT own()", "UNRESOLVED_ROUTINE")
	bob.wantFailure("SELECT ${name}", "name")
	dataframetest.Equal(t, s.root.SQL("SELECT current_timezone()"), []string{"UTC"})
}

func TestAnIdleSessionExpires(t *testing.T) {
	s := start(t, dataframe.Set("serve.session_timeout", "1ms"))
	g := s.addGate()
	c := s.connect()
	running := c.execute(c.request("SELECT gate(id) FROM range(1)"))
	<-g.entered

	check(t, s.connect().set("time_zone", "UTC"))
	s.awaitMetric("sessions", 1) // The later session has expired, and the busy one has not.
	g.open()
	_, err := running.rest()
	check(t, err)
	s.awaitMetric("sessions", 0)
	s.awaitMetric("operations", 0)

	next := c.request("SELECT 1")
	next.ClientObservedServerSideSessionId = &running.last().ServerSideSessionId
	_, err = c.execute(next).rest()
	wantError(t, err, "INVALID_HANDLE.SESSION_CHANGED")
}

func TestReleasingASessionEndsItsWork(t *testing.T) {
	s := start(t)
	c := s.connect()
	request := c.request(endless)
	running := c.execute(request)
	s.awaitMetric("operations", 1)
	for range 2 { // A client may repeat any call.
		check(t, c.call("ReleaseSession", &pb.ReleaseSessionRequest{SessionId: c.session}, new(pb.ReleaseSessionResponse)))
	}
	_, err := running.rest()
	wantError(t, err, "SESSION_CLOSED")
	s.awaitMetric("operations", 0)
	c.wantFailure("SELECT 1", "SESSION_CLOSED")
	// PySpark releases results from other threads, so these calls may come after the session's end.
	check(t, c.release(request))
}

func TestASessionCannotStarveAnother(t *testing.T) {
	s := start(t, dataframe.Set("slots.max_queries", "4"))
	greedy := s.connect()
	const queries = 12
	for range queries {
		greedy.execute(greedy.request(endless))
	}
	s.awaitMetric("operations", queries)
	s.connect().want("SELECT count(DISTINCT id % 1000) FROM range(1000000)", "1000")
}

func TestADrainFinishesRunningQueriesAndRefusesOthers(t *testing.T) {
	s := start(t, dataframe.Set("serve.drain", "10m"))
	g := s.addGate()
	c := s.connect()
	request := c.request("SELECT gate(id) FROM range(7, 8)")
	running := c.execute(request)
	<-g.entered

	s.stop()
	eventually(t, "the server is unhealthy", func() bool {
		code, _ := s.get("/healthz")
		return code == http.StatusServiceUnavailable
	})
	for _, late := range []*client{c, s.connect()} {
		if _, err := late.sql("SELECT 1"); status.Code(err) != codes.Unavailable {
			t.Errorf("a new query: %v", err)
		}
	}
	g.open()
	if rows, err := running.rest(); err != nil || strings.Join(rows, " ") != "7" {
		t.Errorf("the running query gives %v, %v", rows, err)
	}
	_ = c.release(request) // The server may already have stopped.
	check(t, s.wait())
}

func TestADrainCancelsWhatOutlastsIt(t *testing.T) {
	s := start(t)
	c := s.connect()
	running := c.execute(c.request(endless))
	s.awaitMetric("operations", 1)
	s.stop()
	check(t, s.wait())
	if _, err := running.rest(); err == nil {
		t.Error("the query has succeeded")
	}
}

func TestHealthAndMetrics(t *testing.T) {
	s := start(t)
	if code, body := s.get("/healthz"); code != http.StatusOK || body != "ok\n" {
		t.Errorf("/healthz gives %d, %q", code, body)
	}
	c := s.connect()
	c.want("SELECT 'private'", "private")
	c.wantFailure("SELECT private", "UNRESOLVED_COLUMN")
	for name, want := range map[string]int64{"sessions": 1, "operations": 0, "operations_finished_total": 1, "operations_failed_total": 1} {
		if got := s.metric(name); got != want {
			t.Errorf("%s is %d, want %d", name, got, want)
		}
	}
	if _, page := s.get("/metrics"); s.metric("result_bytes_total") == 0 || strings.Contains(page, "private") || strings.Contains(page, c.session) {
		t.Errorf("the metrics are:\n%s", page)
	}
}
