package sparkconnect

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"math"
	"net"
	"slices"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
)

const (
	service        = "/" + pb.Service + "/"
	connectTimeout = 10 * time.Second
	cleanupTimeout = 2 * time.Second
	pingInterval   = 5 * time.Minute // a gRPC server hangs up on a client that pings more often
)

// client makes the protocol's calls.
type client struct {
	address
	conn     *grpc.ClientConn
	server   string // HOST:PORT
	loopback bool
}

// newClient takes the token for an address that has none.
func newClient(url, token string) (*client, error) {
	parsed, err := parseAddress(url, token)
	if err != nil {
		return nil, err
	}
	c := &client{
		address: parsed, server: net.JoinHostPort(parsed.host, parsed.port),
		loopback: parsed.host == "localhost" || net.ParseIP(parsed.host).IsLoopback(),
	}
	transport := insecure.NewCredentials()
	if c.useTLS || c.token != "" && !c.loopback { // a token never leaves the machine in the clear
		transport = credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12})
	}
	if c.token != "" {
		c.headers.Set("authorization", "Bearer "+c.token)
	}
	retries := backoff.DefaultConfig
	retries.MaxDelay = time.Second // so that a session soon finds a server that is back
	c.conn, err = grpc.NewClient(c.server, grpc.WithTransportCredentials(transport), grpc.WithDisableServiceConfig(),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retries, MinConnectTimeout: connectTimeout}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingInterval}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, errInvalidAddress
	}
	return c, nil
}

// call makes a call that has one response. Its error is still gRPC's.
func (c *client) call(ctx context.Context, method string, request, response proto.Message) error {
	return c.conn.Invoke(metadata.NewOutgoingContext(ctx, c.headers), service+method, request, response)
}

// cleanUp makes a call that frees something on the server, which in time does so by itself if this fails.
func (c *client) cleanUp(method string, request proto.Message) {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	_ = c.call(ctx, method, request, new(emptypb.Empty))
}

func (c *client) releaseSession(session string) {
	c.cleanUp("ReleaseSession", &pb.ReleaseSessionRequest{SessionId: session, UserContext: c.user, ClientType: &c.agent})
}

func (c *client) interrupt(session, operation string) {
	c.cleanUp("Interrupt", &pb.InterruptRequest{
		SessionId: session, UserContext: c.user, ClientType: &c.agent,
		InterruptType: pb.InterruptRequest_INTERRUPT_TYPE_OPERATION_ID,
		Interrupt:     &pb.InterruptRequest_OperationId{OperationId: operation},
	})
}

// configure changes settings of a session. Its error is still gRPC's.
func (c *client) configure(ctx context.Context, session string, values map[string]string) error {
	set := new(pb.ConfigRequest_Set)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		set.Pairs = append(set.Pairs, &pb.KeyValue{Key: key, Value: new(values[key])})
	}
	operation := &pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_Set{Set: set}}
	request := &pb.ConfigRequest{SessionId: session, UserContext: c.user, ClientType: &c.agent, Operation: operation}
	return c.call(ctx, "Config", request, new(pb.ConfigResponse))
}

// hasSetting reports whether a key has a value in a session. Its error is still gRPC's.
func (c *client) hasSetting(ctx context.Context, session, key string) (bool, error) {
	get := &pb.ConfigRequest_Operation_GetOption{GetOption: &pb.ConfigRequest_GetOption{Keys: []string{key}}}
	request := &pb.ConfigRequest{SessionId: session, UserContext: c.user, ClientType: &c.agent, Operation: &pb.ConfigRequest_Operation{OpType: get}}
	response := new(pb.ConfigResponse)
	err := c.call(ctx, "Config", request, response)
	return slices.ContainsFunc(response.GetPairs(), func(pair *pb.KeyValue) bool { return pair.Value != nil }), err
}

// execute runs a plan, and passes each response to receive. If it ends early, so does the server's work.
func (c *client) execute(ctx context.Context, session string, plan *pb.Plan, receive func(*pb.ExecutePlanResponse) error) error {
	operation := uuid.NewString()
	request := &pb.ExecutePlanRequest{SessionId: session, UserContext: c.user, ClientType: &c.agent, OperationId: &operation, Plan: plan}
	streaming, cancel := context.WithCancel(metadata.NewOutgoingContext(ctx, c.headers))
	defer cancel()
	stream, err := c.conn.NewStream(streaming, &grpc.StreamDesc{ServerStreams: true}, service+"ExecutePlan")
	if err != nil {
		return c.failure(ctx, session, err)
	}
	running := true
	defer func() {
		if running {
			c.interrupt(session, operation)
		}
	}()
	if err := stream.SendMsg(request); err != nil && !errors.Is(err, io.EOF) { // after io.EOF, RecvMsg has the reason
		return c.failure(ctx, session, err)
	}
	for {
		response := new(pb.ExecutePlanResponse)
		if err := stream.RecvMsg(response); err != nil {
			running = ctx.Err() != nil
			if errors.Is(err, io.EOF) {
				return nil
			}
			return c.failure(ctx, session, err)
		}
		if err := receive(response); err != nil {
			return err
		}
	}
}
