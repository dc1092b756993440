package sparkconnect

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/apache/spark-connect-go/spark/client/channel"
	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/shoal-engine/shoal/internal/fault"
)

const (
	service        = "/spark.connect.SparkConnectService/"
	connectTimeout = 10 * time.Second
	cleanupTimeout = 2 * time.Second
	pingInterval   = 5 * time.Minute // a gRPC server hangs up on a client that pings more often
)

// client makes the protocol's calls.
type client struct {
	conn        *grpc.ClientConn
	server      string // HOST:PORT
	loopback    bool
	token       string
	headers     metadata.MD
	user, agent string
}

// newClient reads sc://HOST:PORT/;key=value;... Its errors never repeat the address, which may hold a token.
func newClient(address, token string) (*client, error) {
	invalid := fault.New("INVALID_CONNECT_URL",
		"the address of a Spark Connect server is sc://HOST:PORT, or sc://HOST:PORT/;key=value;key=value")
	base, parameters, _ := strings.Cut(address, ";")
	kept, secure := strings.TrimSuffix(base, "/")+"/;", false
	// The library would drop a token that ends in "=", and knows no use_ssl.
	for parameter := range strings.SplitSeq(parameters, ";") {
		key, value, isPair := strings.Cut(parameter, "=")
		var err error
		switch strings.ToLower(key) {
		case "token":
			token, err = url.PathUnescape(value)
		case "use_ssl":
			secure, err = strconv.ParseBool(value)
		default:
			kept += ";" + parameter
		}
		if err != nil || !isPair && key != "" {
			return nil, invalid
		}
	}
	builder, err := channel.NewBuilder(kept)
	if err != nil {
		return nil, invalid
	}
	c := &client{
		server: net.JoinHostPort(builder.Host(), strconv.Itoa(builder.Port())), token: token,
		loopback: builder.Host() == "localhost" || net.ParseIP(builder.Host()).IsLoopback(),
		headers:  metadata.New(builder.Headers()), user: builder.User(), agent: builder.UserAgent(),
	}
	transport := insecure.NewCredentials()
	if secure || token != "" && !c.loopback { // a token never leaves the machine in the clear
		transport = credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12})
	}
	if token != "" {
		c.headers.Set("authorization", "Bearer "+token)
	}
	retries := backoff.DefaultConfig
	retries.MaxDelay = time.Second // so that a session soon finds a server that is back
	c.conn, err = grpc.NewClient(c.server, grpc.WithTransportCredentials(transport), grpc.WithDisableServiceConfig(),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retries, MinConnectTimeout: connectTimeout}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingInterval}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, invalid
	}
	return c, nil
}

func (c *client) prepare(ctx context.Context, method string, r request) (_ context.Context, in, out proto.Message, err error) {
	r.UserContext.UserID, r.ClientType = c.user, c.agent
	in, out, err = messagesOf(method, r)
	return metadata.NewOutgoingContext(ctx, c.headers), in, out, err
}

// call makes a call that has one response. Its error is still gRPC's.
func (c *client) call(ctx context.Context, method string, r request) (protoreflect.Message, error) {
	ctx, in, out, err := c.prepare(ctx, method, r)
	if err != nil {
		return nil, err
	}
	return out.ProtoReflect(), c.conn.Invoke(ctx, service+method, in, out)
}

// cleanUp makes a call that frees something on the server, which in time does so by itself if this fails.
func (c *client) cleanUp(method string, r request) {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	_, _ = c.call(ctx, method, r)
}

// execute runs a plan, and lends each response to receive. If it ends early, so does the server's work.
func (c *client) execute(ctx context.Context, session string, plan planMessage, receive func(protoreflect.Message) error) error {
	operation := uuid.NewString()
	streaming, in, out, err := c.prepare(ctx, "ExecutePlan", request{SessionID: session, OperationID: operation, Plan: &plan})
	if err != nil {
		return err
	}
	streaming, cancel := context.WithCancel(streaming)
	defer cancel()
	stream, err := c.conn.NewStream(streaming, &grpc.StreamDesc{ServerStreams: true}, service+"ExecutePlan")
	if err != nil {
		return c.failure(ctx, session, err)
	}
	running := true
	defer func() {
		if running {
			c.cleanUp("Interrupt", request{SessionID: session, OperationID: operation, InterruptType: "INTERRUPT_TYPE_OPERATION_ID"})
		}
	}()
	if err := stream.SendMsg(in); err != nil && !errors.Is(err, io.EOF) { // after io.EOF, RecvMsg has the reason
		return c.failure(ctx, session, err)
	}
	for {
		if err := stream.RecvMsg(out); err != nil {
			running = ctx.Err() != nil
			if errors.Is(err, io.EOF) {
				return nil
			}
			return c.failure(ctx, session, err)
		}
		if err := receive(out.ProtoReflect()); err != nil {
			return err
		}
	}
}
