package server_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/server"
)

// This file has a server on loopback, and a client that makes the protocol's calls one by one.

const testToken = "a-token-for-the-tests"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got the error %v, want one with %q", err, part)
	}
}

// eventually waits for a condition that the server reaches by itself.
func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// testServer runs until the test ends.
type testServer struct {
	server.Endpoint
	t    testing.TB
	root *dataframe.Session
	stop context.CancelFunc // begins the drain
	wait func() error       // for Serve to return
}

// start serves a new session that has the given options.
func start(t testing.TB, options ...dataframe.Option) *testServer {
	options = append([]dataframe.Option{dataframe.Set("serve.token", testToken), dataframe.Set("serve.drain", "1ms")}, options...)
	return serve(t, dataframetest.Session(t, options...), server.Config{})
}

func serve(t testing.TB, root *dataframe.Session, config server.Config) *testServer {
	ctx, stop := context.WithCancel(t.Context())
	ready, ended := make(chan server.Endpoint, 1), make(chan error, 1)
	config.Bind, config.Monitor = "127.0.0.1:0", "127.0.0.1:0"
	config.Ready = func(e server.Endpoint) { ready <- e }
	go func() { ended <- server.Serve(ctx, root, config) }()
	s := &testServer{t: t, root: root, stop: stop, wait: sync.OnceValue(func() error { return <-ended })}
	select {
	case s.Endpoint = <-ready:
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(func() { check(t, s.wait()) })
	return s
}

// get asks the monitor for a page, without the token.
func (s *testServer) get(path string) (status int, body string) {
	reply, err := http.Get("http://" + s.Monitor + path)
	check(s.t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	check(s.t, err)
	return reply.StatusCode, string(text)
}

func (s *testServer) metric(name string) int64 {
	_, page := s.get("/metrics")
	found := regexp.MustCompile(`(?m)^shoal_` + name + ` (\d+)$`).FindStringSubmatch(page)
	if found == nil {
		s.t.Fatalf("there is no %s in:\n%s", name, page)
	}
	value, err := strconv.ParseInt(found[1], 10, 64)
	check(s.t, err)
	return value
}

func (s *testServer) awaitMetric(name string, want int64) {
	s.t.Helper()
	eventually(s.t, name+" is "+strconv.FormatInt(want, 10), func() bool { return s.metric(name) == want })
}

// gate is the Go function gate(x), which gives x but not before the gate is open. It keeps a query running.
type gate struct {
	entered chan struct{} // closed by the first call
	open    func()
}

// addGate must come before the first call of the clients that use it.
func (s *testServer) addGate() gate {
	entered, opened := make(chan struct{}), make(chan struct{})
	enter := sync.OnceFunc(func() { close(entered) })
	g := gate{entered, sync.OnceFunc(func() { close(opened) })}
	check(s.t, s.root.Register(dataframe.Func1("gate", func(x int64) int64 {
		enter()
		<-opened
		return x
	})))
	s.t.Cleanup(g.open)
	return g
}

// client has a connection and a session of its own.
type client struct {
	t             testing.TB
	conn          *grpc.ClientConn
	authorization string
	session       string
}

func (s *testServer) connect(options ...grpc.DialOption) *client {
	address, _, _ := strings.Cut(strings.TrimPrefix(s.URL, "sc://localhost"), "/")
	options = append([]grpc.DialOption{grpc.WithTransportCredentials(insecure.NewCredentials())}, options...)
	conn, err := grpc.NewClient("127.0.0.1"+address, options...)
	check(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	return &client{t: s.t, conn: conn, authorization: "Bearer " + s.Token, session: uuid.NewString()}
}

// reconnect drops a client's connection, and gives the same session a new one.
func (s *testServer) reconnect(c *client) *client {
	c.conn.Close()
	again := s.connect()
	again.session = c.session
	return again
}

func (c *client) context() context.Context {
	if c.authorization == "" {
		return c.t.Context()
	}
	return metadata.AppendToOutgoingContext(c.t.Context(), "authorization", c.authorization)
}

func (c *client) call(method string, request, response proto.Message) error {
	return c.conn.Invoke(c.context(), "/"+pb.Service+"/"+method, request, response)
}

func (c *client) config(operation *pb.ConfigRequest_Operation) (*pb.ConfigResponse, error) {
	response := new(pb.ConfigResponse)
	return response, c.call("Config", &pb.ConfigRequest{SessionId: c.session, Operation: operation}, response)
}

func (c *client) set(key, value string) error {
	set := &pb.ConfigRequest_Set{Pairs: []*pb.KeyValue{{Key: key, Value: &value}}}
	_, err := c.config(&pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_Set{Set: set}})
	return err
}

func sqlRelation(text string) *pb.Relation {
	return &pb.Relation{RelType: &pb.Relation_Sql{Sql: &pb.SQL{Query: text}}}
}

// request asks for a statement as PySpark does: with an ID, and reattachable.
func (c *client) request(text string, tags ...string) *pb.ExecutePlanRequest {
	reattachable := &pb.ExecutePlanRequest_RequestOption_ReattachOptions{ReattachOptions: &pb.ReattachOptions{Reattachable: true}}
	return &pb.ExecutePlanRequest{
		SessionId: c.session, OperationId: new(uuid.NewString()), Tags: tags,
		Plan:           &pb.Plan{OpType: &pb.Plan_Root{Root: sqlRelation(text)}},
		RequestOptions: []*pb.ExecutePlanRequest_RequestOption{{RequestOption: reattachable}},
	}
}

func (c *client) execute(request *pb.ExecutePlanRequest) *responses {
	return c.stream("ExecutePlan", request)
}

// reattach resumes after a response, or from the start if after is empty.
func (c *client) reattach(request *pb.ExecutePlanRequest, after string) *responses {
	return c.stream("ReattachExecute", &pb.ReattachExecuteRequest{
		SessionId: c.session, OperationId: request.GetOperationId(), LastResponseId: &after,
	})
}

func (c *client) release(request *pb.ExecutePlanRequest) error {
	return c.call("ReleaseExecute", &pb.ReleaseExecuteRequest{
		SessionId: c.session, OperationId: request.GetOperationId(),
		Release: &pb.ReleaseExecuteRequest_ReleaseAll_{ReleaseAll: new(pb.ReleaseExecuteRequest_ReleaseAll)},
	}, new(pb.ReleaseExecuteResponse))
}

// sql runs a statement to its end, and gives its rows.
func (c *client) sql(text string) ([]string, error) {
	request := c.request(text)
	rows, err := c.execute(request).rest()
	_ = c.release(request) // It fails only where the statement has failed too.
	return rows, err
}

// want checks a statement's rows, which are separated by spaces.
func (c *client) want(text, rows string) {
	c.t.Helper()
	got, err := c.sql(text)
	check(c.t, err)
	if strings.Join(got, " ") != rows {
		c.t.Fatalf("%s gives %q, want %q", text, got, rows)
	}
}

func (c *client) wantFailure(text, part string) {
	c.t.Helper()
	_, err := c.sql(text)
	wantError(c.t, err, part)
}

// responses is the stream of one call.
type responses struct {
	t      testing.TB
	stream grpc.ClientStream
	seen   []*pb.ExecutePlanResponse
}

func (c *client) stream(method string, request proto.Message) *responses {
	stream, err := c.conn.NewStream(c.context(), &grpc.StreamDesc{ServerStreams: true}, "/"+pb.Service+"/"+method)
	check(c.t, err)
	if err := stream.SendMsg(request); !errors.Is(err, io.EOF) { // After io.EOF, RecvMsg has the reason.
		check(c.t, err)
	}
	return &responses{t: c.t, stream: stream}
}

// next reads one response, and gives its rows as values that are separated by commas.
func (r *responses) next() (rows []string, err error) {
	response := new(pb.ExecutePlanResponse)
	if err := r.stream.RecvMsg(response); err != nil {
		return nil, err
	}
	r.seen = append(r.seen, response)
	if response.GetArrowBatch() == nil {
		return nil, nil
	}
	reader, err := ipc.NewReader(bytes.NewReader(response.GetArrowBatch().GetData()))
	check(r.t, err)
	record, err := reader.Read()
	check(r.t, err)
	values := make([]string, record.NumCols())
	for row := range int(record.NumRows()) {
		for i, column := range record.Columns() {
			values[i] = column.ValueStr(row)
		}
		rows = append(rows, strings.Join(values, ","))
	}
	return rows, nil
}

// firstRows reads up to the first response that has rows.
func (r *responses) firstRows() (rows []string) {
	for len(rows) == 0 {
		var err error
		rows, err = r.next()
		check(r.t, err)
	}
	return rows
}

// rest reads to the end of the stream.
func (r *responses) rest() (all []string, err error) {
	for {
		rows, err := r.next()
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return all, err
		}
		all = append(all, rows...)
	}
}

func (r *responses) last() *pb.ExecutePlanResponse { return r.seen[len(r.seen)-1] }
