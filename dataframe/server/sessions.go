package server

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/connect"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/python"
)

// sessionKey is how a client names its session.
type sessionKey struct{ user, id string }

// clientSession is one client's session. Each call and each running operation holds it, from [server.acquire] to
// [clientSession.release]. It expires when nothing has held it for a while. Once it is closed, the last holder frees it.
type clientSession struct {
	server *server
	key    sessionKey
	// serverID is new for each session. By it a client notices that its session has expired or the server has restarted.
	serverID  string
	child     *dataframe.Session
	state     *session.Session // the child's
	plans     *connect.Session
	python    *python.Session
	artifacts artifacts
	isJVM     atomic.Bool // the client is Spark's own for Scala and Java

	lifetime context.Context // ends when the session is closed
	end      context.CancelCauseFunc

	// The server's mutex guards these.
	holders int
	expiry  *time.Timer

	mutex      sync.Mutex
	operations map[string]*operation
	dropped    recent[string, struct{}] // operations that are gone, and must not start again
	failures   recent[string, exception]
}

// openMode says what a call does if the server does not know its session.
type openMode bool

const (
	openIfNew openMode = true
	mustExist openMode = false
)

var errSessionClosed = fault.New("INVALID_HANDLE.SESSION_CLOSED", "the session has been closed")

// acquire finds or opens a session, and holds it for the caller.
func (s *server) acquire(key sessionKey, observedID string, mode openMode) (*clientSession, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.sessions[key]
	_, wasReleased := s.released.get(key)
	switch {
	case c == nil && wasReleased:
		return nil, errSessionClosed
	case observedID != "" && (c == nil || observedID != c.serverID):
		// A new session in its place would lack the client's views and settings, and might run a write a second time.
		return nil, fault.New("INVALID_HANDLE.SESSION_CHANGED", "the session has expired, or the server has restarted; create a new session")
	case c != nil:
		c.holders++
		c.expiry.Stop()
		return c, nil
	case mode == mustExist:
		return nil, fault.New("INVALID_HANDLE.SESSION_NOT_FOUND", "the server has no session %s", key.id)
	}
	return s.open(key, s.root)
}

// open starts a session as a child of parent, and holds it for the caller, who has locked the server's mutex.
func (s *server) open(key sessionKey, parent *dataframe.Session) (*clientSession, error) {
	switch {
	case s.isDraining:
		return nil, errDraining
	case uuid.Validate(key.id) != nil:
		return nil, fault.New("INVALID_HANDLE.FORMAT", "a session's ID must be a UUID")
	case s.sessions[key] != nil:
		return nil, fault.New("INVALID_CLONE_SESSION_REQUEST.TARGET_SESSION_ID_ALREADY_EXISTS", "there is already a session %s", key.id)
	case len(s.sessions) >= maxSessions:
		return nil, fault.New("TOO_MANY_SESSIONS", "the server already has %d sessions; stop those that are done", maxSessions)
	}
	c := &clientSession{
		server: s, key: key, serverID: uuid.NewString(), holders: 1,
		child: parent.NewSession(), python: s.python.NewSession(), operations: map[string]*operation{},
	}
	c.state = session.Of(c.child)
	c.artifacts.folder = settings.SpillDir.Get(s.settings)
	c.plans = connect.NewSession(c.state, connect.Options{Cached: c.cached, Conf: c.conf, Python: c.python})
	c.lifetime, c.end = context.WithCancelCause(context.Background())
	c.expiry = time.AfterFunc(time.Hour, c.expire)
	c.expiry.Stop()
	s.sessions[key] = c
	s.unfreed.Add(1)
	s.logger.Debug("session opened", slog.String("session", key.id), slog.String("user", key.user))
	return c, nil
}

func (c *clientSession) noteClientType(clientType string) {
	if strings.Contains(clientType, "scala/") {
		c.isJVM.Store(true)
	}
}

// release ends one hold on the session.
func (c *clientSession) release() {
	c.server.mutex.Lock()
	defer c.server.mutex.Unlock()
	c.holders--
	switch {
	case c.holders > 0:
	case c.lifetime.Err() == nil:
		c.expiry.Reset(settings.ServeSessionTimeout.Get(c.server.settings))
	default:
		go c.free()
	}
}

func (c *clientSession) expire() {
	c.server.mutex.Lock()
	defer c.server.mutex.Unlock()
	if c.holders == 0 {
		c.close("idle")
	}
}

// close cancels the session's work. The caller has locked the server's mutex.
func (c *clientSession) close(reason string) {
	if c.lifetime.Err() != nil {
		return
	}
	c.server.logger.Debug("session closed", slog.String("session", c.key.id), slog.String("reason", reason))
	delete(c.server.sessions, c.key)
	c.expiry.Stop()
	c.end(errSessionClosed)
	if c.holders == 0 {
		go c.free()
	}
}

// free gives back all that a closed session holds.
func (c *clientSession) free() {
	defer c.server.unfreed.Done()
	for _, op := range c.listOperations() {
		c.drop(op)
	}
	c.plans.Close()
	c.python.Close()
	c.artifacts.close()
	c.child.Close()
}

func (s *server) closeSessions() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, c := range s.sessions {
		c.close("the server is stopping")
	}
}

// releaseSession succeeds for an unknown session too, since the client may be repeating its call.
func (s *server) releaseSession(r *pb.ReleaseSessionRequest, stream grpc.ServerStream) error {
	response := &pb.ReleaseSessionResponse{SessionId: r.GetSessionId()}
	s.mutex.Lock()
	if c := s.sessions[keyOf(r)]; c != nil {
		response.ServerSideSessionId = c.serverID
		c.close("released")
		if !r.GetAllowReconnect() {
			s.released.put(c.key, struct{}{})
		}
	}
	s.mutex.Unlock()
	return stream.SendMsg(response)
}

func (c *clientSession) cloneSession(_ context.Context, r *pb.CloneSessionRequest) (*pb.CloneSessionResponse, error) {
	key := sessionKey{user: c.key.user, id: cmp.Or(r.GetNewSessionId(), uuid.NewString())}
	c.server.mutex.Lock()
	clone, err := c.server.open(key, c.child)
	c.server.mutex.Unlock()
	if err != nil {
		return nil, err
	}
	defer clone.release()
	if err := c.artifacts.each(clone.addArtifact); err != nil {
		return nil, err
	}
	return &pb.CloneSessionResponse{
		SessionId: c.key.id, ServerSideSessionId: c.serverID, NewSessionId: key.id, NewServerSideSessionId: clone.serverID,
	}, nil
}

func (c *clientSession) analyzePlan(ctx context.Context, r *pb.AnalyzePlanRequest) (*pb.AnalyzePlanResponse, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.lifetime, cancel)()
	response, err := c.plans.Analyze(ctx, r)
	if err != nil {
		return nil, err
	}
	response.SessionId, response.ServerSideSessionId = c.key.id, c.serverID
	return response, nil
}
