// Package server makes a program a Spark Connect server, so that PySpark programs and JDBC tools run on Shoal.
//
// [Serve] takes a session and gives each client a child of it, so clients can use the Go functions and the temporary
// views that the program has registered. docs/serve.md describes what clients see.
//
// This package holds what lies around a plan: the gRPC service, the token, the clients' sessions, and the operations
// that buffer each result until its client has read it. Package connect turns the plans into Shoal's own.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"os"
	"strconv"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/monitor"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/python"
)

// DefaultAddress is where Spark's clients look for a server.
const DefaultAddress = "127.0.0.1:15002"

// Config says where a server listens, and what it can run. The zero Config serves this machine at [DefaultAddress].
//
// The token that clients must present is the session's setting serve.token, or else the variable SHOAL_SERVE_TOKEN.
// Without either, a random token is kept in the user's config folder.
type Config struct {
	// Bind is the HOST:PORT to listen at. Any host but loopback needs TLS.
	Bind string
	// TLS, if set, holds the server's certificate.
	TLS *tls.Config
	// Python, if set, is the interpreter that runs clients' Python functions.
	Python string
	// Monitor, if set, is the HOST:PORT for /healthz and /metrics, which ask for no token.
	Monitor string
	// Logger, if set, hears of the drain, and at the debug level of each session.
	Logger *slog.Logger
	// Ready, if set, is called once the server takes calls.
	Ready func(Endpoint)
}

// Endpoint is what a client needs to reach a running server.
type Endpoint struct {
	// URL is the connection string without the token, such as sc://localhost:15002/. Add ";token=" and the token.
	URL string
	// Token is secret. TokenFile is where it is kept, if the server made it.
	Token, TokenFile string
	// Monitor is the HOST:PORT of /healthz and /metrics, if they are served.
	Monitor string
}

// server is the state that all calls share.
type server struct {
	root     *dataframe.Session
	settings settings.Values
	python   *python.Pool
	logger   *slog.Logger
	counters counters

	mutex      sync.Mutex
	sessions   map[sessionKey]*clientSession
	released   recent[sessionKey, struct{}]
	isDraining bool
	unfinished sync.WaitGroup // the operations whose clients still await something
	unfreed    sync.WaitGroup // the sessions that still hold resources
}

// Serve answers Spark Connect clients until ctx ends. It then lets running queries finish, for as long as the setting
// serve.drain allows, and returns nil. The caller still owns the session.
func Serve(ctx context.Context, root *dataframe.Session, config Config) error {
	s := &server{
		root:     root,
		settings: session.Of(root).Settings(),
		logger:   cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		sessions: map[sessionKey]*clientSession{},
	}
	var endpoint Endpoint
	var err error
	if endpoint.Token, endpoint.TokenFile, err = findToken(s.settings); err != nil {
		return err
	}
	if s.python, err = python.NewPool(config.Python); err != nil {
		return err
	}
	defer s.python.Close()

	listener, err := listen(config, endpoint.Token)
	if err != nil {
		return err
	}
	defer listener.Close()
	endpoint.URL = urlOf(listener.Addr().(*net.TCPAddr), config)

	health, err := monitor.Listen(config.Monitor, "CONNECT_CANNOT_LISTEN")
	if err != nil {
		return err
	}
	defer health.Close()
	health.Serve(monitor.Handler(s.isLeaving, s.metrics))
	endpoint.Monitor = health.Address()

	rpc := s.newRPCServer(config.TLS, endpoint.Token)
	failed := make(chan error, 1)
	go func() { failed <- rpc.Serve(listener) }()
	if config.Ready != nil {
		config.Ready(endpoint)
	}
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	s.drain(rpc)
	return err
}

// listen refuses to let a token, or anybody's data, cross a network in the clear.
func listen(config Config, token string) (net.Listener, error) {
	const class = "CONNECT_CANNOT_LISTEN"
	bind := cmp.Or(config.Bind, DefaultAddress)
	address, err := net.ResolveTCPAddr("tcp", bind)
	switch {
	case err != nil:
		return nil, fault.New(class, "cannot listen at %s: %w", bind, err)
	case address.IP.IsLoopback():
	case config.TLS == nil:
		return nil, fault.New(class, "other machines can reach %s, so it needs TLS; give a certificate and its key", bind)
	case len(token) < shortestPublicToken:
		return nil, fault.New(class, "other machines can reach %s, so its token needs at least %d characters", bind, shortestPublicToken)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fault.New(class, "cannot listen at %s: %w", bind, err)
	}
	return listener, nil
}

// urlOf spells loopback as localhost, since PySpark sends a token without TLS to no other host.
func urlOf(address *net.TCPAddr, config Config) string {
	host, _, _ := net.SplitHostPort(config.Bind)
	if address.IP.IsLoopback() {
		host = "localhost"
	} else if address.IP.IsUnspecified() {
		host, _ = os.Hostname()
	}
	url := "sc://" + net.JoinHostPort(host, strconv.Itoa(address.Port)) + "/"
	if config.TLS != nil {
		url += ";use_ssl=true"
	}
	return url
}

func (s *server) newRPCServer(certificate *tls.Config, token string) *grpc.Server {
	options := []grpc.ServerOption{
		grpc.InTapHandle(s.requireToken(token)),
		grpc.MaxRecvMsgSize(maxRequestBytes),
		grpc.WriteBufferSize(256 << 10),
		// Pings find a client that has vanished without closing its connection, and clients may ping in turn.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute, Timeout: time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
	}
	if certificate != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(certificate)))
	}
	rpc := grpc.NewServer(options...)
	rpc.RegisterService(s.service(), nil)
	return rpc
}

func (s *server) isLeaving() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.isDraining
}

// drain refuses new operations, waits for the others, and closes every session.
func (s *server) drain(rpc *grpc.Server) {
	// PySpark asks for a setting or two after it has read a result, to convert it.
	const lastCalls = 500 * time.Millisecond

	s.mutex.Lock()
	s.isDraining = true
	s.mutex.Unlock()
	if running := s.counters.operations.Load(); running > 0 {
		s.logger.Info("finishing the running queries", slog.Int64("queries", running))
		waitAtMost(settings.ServeDrain.Get(s.settings), s.unfinished.Wait)
		time.Sleep(lastCalls)
	}
	s.closeSessions()
	waitAtMost(lastCalls, rpc.GracefulStop)
	rpc.Stop()
	s.unfreed.Wait()
}

func waitAtMost(limit time.Duration, wait func()) {
	done := make(chan struct{})
	go func() {
		wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}
