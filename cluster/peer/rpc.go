package peer

import (
	"bytes"
	"context"
	"math"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/vmihailenco/msgpack/v5"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/internal/fault"
)

const (
	versionHeader = "shoal-version"
	// streamWindow is how far a sender may get ahead of a reader, which is a shuffle's back-pressure.
	streamWindow     = 2 << 20
	connectionWindow = 32 << 20
	socketBuffer     = 256 << 10
	// connectTimeout bounds the TCP connection, which the peer's kernel answers however busy the peer is.
	connectTimeout = 5 * time.Second
	// handshakeTimeout bounds TLS, which needs the CPU of both ends. At a first shuffle every executor dials every other.
	// If busy ones gave up on those handshakes and began them again, the work would grow until none could finish.
	handshakeTimeout = 30 * time.Second
	// A connection that has been quiet for pingAfter is closed if a ping then takes pingTimeout.
	pingAfter, pingTimeout = 10 * time.Second, 10 * time.Second
)

// Serve answers calls from the holders of the secret, until the server is stopped.
func (id *Identity) Serve(listener net.Listener, service flight.FlightServer) *grpc.Server {
	server := grpc.NewServer(
		grpc.Creds(coalescingTLS{credentials.NewTLS(id.tls)}), grpc.ConnectionTimeout(handshakeTimeout), grpc.StreamInterceptor(id.admit),
		grpc.MaxRecvMsgSize(math.MaxInt32), grpc.WriteBufferSize(socketBuffer),
		grpc.ForceServerCodecV2(newCodec()), experimental.BufferPool(buffers),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: pingAfter, Timeout: pingTimeout}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
	)
	flight.RegisterFlightServiceServer(server, service)
	go func() { _ = server.Serve(listener) }() // it ends when its listener is closed
	return server
}

// admit refuses another version, and keeps a panic within its call.
func (id *Identity) admit(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) (err error) {
	defer fault.Recover(&err)
	theirs := Version(strings.Join(metadata.ValueFromIncomingContext(stream.Context(), versionHeader), ""))
	if !id.Version.accepts(theirs) {
		return status.Errorf(codes.FailedPrecondition, "it runs version %s of Shoal, and this program has version %s", id.Version, theirs)
	}
	return handle(service, stream)
}

// Dialer keeps one connection to each peer.
type Dialer struct {
	id          *Identity
	mutex       sync.Mutex
	connections map[string]*connection // nil once closed
}

type connection struct {
	*grpc.ClientConn
	asked time.Time // for a client, the last time
}

// NewDialer makes a Dialer, which connects on first use.
func (id *Identity) NewDialer() *Dialer {
	return &Dialer{id: id, connections: map[string]*connection{}}
}

// Client reaches the peer at an address.
func (d *Dialer) Client(address string) (flight.Client, error) {
	c, err := d.connectionTo(address)
	if err != nil {
		return nil, err
	}
	return flight.NewClientFromConn(c, nil), nil
}

// Warm begins to connect to a peer, so that a later call need not wait for the handshake. That call reports any failure.
func (d *Dialer) Warm(address string) {
	if c, err := d.connectionTo(address); err == nil {
		c.Connect()
	}
}

func (d *Dialer) connectionTo(address string) (*grpc.ClientConn, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.connections == nil {
		return nil, net.ErrClosed
	}
	c := d.connections[address]
	if c == nil || c.GetState() == connectivity.TransientFailure {
		if c != nil { // it would repeat its last error, though the peer may be back
			c.Close()
		}
		d.forgetUnused()
		fresh, err := d.connect(address)
		if err != nil {
			return nil, err
		}
		c = &connection{ClientConn: fresh}
		d.connections[address] = c
	}
	c.asked = time.Now()
	return c.ClientConn, nil
}

// forgetUnused drops the connections that carry no calls. Each driver has a new address, so they would pile up.
func (d *Dialer) forgetUnused() {
	for address, c := range d.connections {
		if state := c.GetState(); state != connectivity.Ready && state != connectivity.Connecting && time.Since(c.asked) > connectTimeout {
			c.Close()
			delete(d.connections, address)
		}
	}
}

func (d *Dialer) connect(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(credentials.NewTLS(d.id.tls)), grpc.WithNoProxy(), grpc.WithIdleTimeout(time.Minute),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: handshakeTimeout}),
		grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
			return (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, "tcp", address)
		}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingAfter, Timeout: pingTimeout}),
		grpc.WithStaticStreamWindowSize(streamWindow), grpc.WithStaticConnWindowSize(connectionWindow),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32), grpc.ForceCodecV2(newCodec())),
		experimental.WithBufferPool(buffers),
		grpc.WithStreamInterceptor(func(
			ctx context.Context, desc *grpc.StreamDesc, c *grpc.ClientConn, method string,
			start grpc.Streamer, options ...grpc.CallOption,
		) (grpc.ClientStream, error) {
			return start(metadata.AppendToOutgoingContext(ctx, versionHeader, string(d.id.Version)), desc, c, method, options...)
		}),
	)
}

// Close ends all calls.
func (d *Dialer) Close() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, c := range d.connections {
		c.Close()
	}
	d.connections = nil
}

// The classes of the errors that no retry will mend.
const (
	wrongSecret  = "CLUSTER_SECRET_MISMATCH"
	wrongVersion = "CLUSTER_VERSION_MISMATCH"
)

// Explain turns a failed call's error into one for users.
func Explain(address string, err error) *fault.Error {
	switch reason := status.Convert(err); {
	case strings.Contains(reason.Message(), errWrongSecret.Error()):
		return fault.New(wrongSecret, "the executor at %s holds another cluster secret; give every machine the same SHOAL_CLUSTER_SECRET, "+
			"which a Go program reads only with the option dataframe.FromEnvironment", address)
	case reason.Code() == codes.FailedPrecondition:
		return fault.New(wrongVersion, "cannot use the executor at %s: %s", address, reason.Message())
	default:
		return fault.New("CLUSTER_UNREACHABLE", "no executor answers at %s: %s", address, reason.Message())
	}
}

// IsRefusal reports whether an error from Explain says that the peer is of another cluster or version.
func IsRefusal(err error) bool {
	if err == nil {
		return false
	}
	class := fault.From(err, "").Class
	return class == wrongSecret || class == wrongVersion
}

// Encode gives a message as msgpack.
func Encode[T any](message T) ([]byte, error) {
	var out bytes.Buffer
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&out)
	encoder.UseCompactInts(true)
	err := encoder.Encode(message)
	return out.Bytes(), err
}

// Decode reads a message. A field that this version does not know is an error, as it might change an answer.
func Decode[T any](data []byte) (message T, err error) {
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	decoder.Reset(bytes.NewReader(data))
	decoder.DisallowUnknownFields(true)
	err = decoder.Decode(&message)
	return message, err
}
