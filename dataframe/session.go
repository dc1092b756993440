package dataframe

import (
	"cmp"
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/driver"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/querylog"
	"github.com/shoal-engine/shoal/internal/settings"
	_ "github.com/shoal-engine/shoal/io/binaryfile"
	_ "github.com/shoal-engine/shoal/io/csv"
	_ "github.com/shoal-engine/shoal/io/json"
	_ "github.com/shoal-engine/shoal/io/lines"
	_ "github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
)

// Session is the entry point: it makes frames, runs SQL, and holds the settings, temporary views and functions.
//
// A Session is safe for concurrent use. Each action takes a snapshot of the session's state when it starts, so a later
// Set does not affect it. The caller of [Open] owns the session and must call [Session.Close].
type Session struct {
	holder
	state      *session.Session
	cluster    *driver.Cluster // nil without one
	logger     *slog.Logger
	lastReport atomic.Pointer[Report]

	root     *Session        // the session that owns the engine; nil if this one does
	lifetime context.Context // ends at Close
	end      context.CancelCauseFunc
}

// holder lets package server reach the session's state.
type holder = session.Holder

// Option configures a session.
type Option func(*config)

type config struct {
	settings    [][2]string
	environment bool
	logger      *slog.Logger
	clock       func() time.Time
	progress    func(adaptive.Progress)
	cluster     []string
	remote      string
	watchers
}

// Set gives a setting its value. docs/settings.md lists them.
func Set(key, value string) Option {
	return func(c *config) { c.settings = append(c.settings, [2]string{key, value}) }
}

// FromEnvironment reads settings from shoal.yaml in the working folder and from SHOAL_* variables.
// Those given with [Set] come first.
func FromEnvironment() Option { return func(c *config) { c.environment = true } }

// Logger has the session log the start and the end of each statement, the executors that it loses, and at the debug
// level each adaptive decision. Without this option a session logs nothing. docs/cluster.md lists the records.
func Logger(logger *slog.Logger) Option { return func(c *config) { c.logger = logger } }

// Clock is where current_timestamp and current_date get the time, once for each statement.
func Clock(now func() time.Time) Option { return func(c *config) { c.clock = now } }

// OnProgress calls report as a query's tasks finish. Queries that run at the same time call it concurrently.
func OnProgress(report func(Progress)) Option {
	return func(c *config) {
		c.progress = nil
		if report != nil {
			c.progress = func(p adaptive.Progress) { report(progressOf(p)) }
		}
	}
}

// Open starts a session, which lasts until Close, whatever becomes of ctx.
func Open(ctx context.Context, options ...Option) (*Session, error) {
	c := config{logger: slog.New(slog.DiscardHandler), clock: time.Now}
	for _, option := range options {
		option(&c)
	}
	values, err := c.values()
	if err != nil {
		return nil, err
	}
	if err := checkReportsDir(ctx, values); err != nil {
		return nil, err
	}
	s := &Session{logger: c.logger}
	openBackend := s.nativeBackend
	if c.remote != "" {
		openBackend = s.sparkBackend
	}
	backend, err := openBackend(ctx, c, values)
	if err != nil {
		return nil, err
	}
	s.state = session.New(values, backend)
	s.state.Clock = c.clock
	s.state.Track = (&observers{watchers: c.watchers, logger: c.logger}).track
	s.holder = session.Hold(s.state)
	s.lifetime, s.end = context.WithCancelCause(context.WithoutCancel(ctx))
	return s, nil
}

// nativeBackend sets up Shoal's own engine, in this process or on the executors of a cluster.
func (s *Session) nativeBackend(ctx context.Context, c config, values settings.Values) (_ session.Backend, err error) {
	native := &command.Native{Files: store.Default}
	native.Engine = query.Engine{Progress: c.progress, Finished: s.record}
	if len(c.cluster) > 0 {
		if s.cluster, err = driver.Connect(ctx, values, c.cluster); err != nil {
			return nil, err
		}
		native.Cluster, native.OnClose = s.cluster, s.cluster.Close
	}
	return native, nil
}

func (c *config) values() (values settings.Values, err error) {
	if c.environment {
		values, err = settings.Load(".")
	}
	for _, setting := range c.settings {
		if err == nil {
			values, err = values.With(setting[0], setting[1])
		}
	}
	return values, err
}

var errClosed = fault.New("SESSION_CLOSED", "the session has been closed")

// NewSession starts a session that shares this one's engine: its slots, memory, cluster and warehouse. It costs next to
// nothing, so a service can make one for each user or request.
//
// It begins with this session's settings, current schema, temporary views and functions. From then on neither sees the
// other's changes, except to global temporary views, which they share. It cannot change the settings of the engine,
// such as memory. Such sessions get equal turns on the slots.
// The caller must close it. Closing the session that [Open] returned closes it too.
func (s *Session) NewSession() *Session {
	child := &Session{root: cmp.Or(s.root, s), cluster: s.cluster, logger: s.logger}
	backend := s.state.Backend
	if native, ok := backend.(*command.Native); ok {
		own := *native
		own.Tenant, own.Finished = cluster.NewTenant(), child.record
		backend = &own
	}
	child.state = s.state.Child(backend)
	child.holder = session.Hold(child.state)
	child.lifetime, child.end = context.WithCancelCause(child.root.lifetime)
	return child
}

// Close cancels the actions that are still running.
func (s *Session) Close() error {
	s.end(errClosed)
	if s.root != nil {
		return nil
	}
	return s.state.Backend.Close()
}

// Set changes a setting for the actions that start later, as SET does.
func (s *Session) Set(key, value string) error { return s.state.Set(key, value) }

// Setting is the present value of a setting that is not secret.
func (s *Session) Setting(key string) (string, error) {
	declared, err := publicSetting(key)
	if value, set := s.state.Settings()[declared.Name]; set && err == nil {
		return value, nil
	}
	return declared.Default, err
}

// CheckSetting says why a setting cannot take a value from a place that others may see, such as a flag.
func CheckSetting(key, value string) error {
	_, err := publicSetting(key)
	if err == nil {
		_, err = settings.Values{}.With(key, value)
	}
	return err
}

func publicSetting(key string) (settings.Declaration, error) {
	declared, err := settings.Find(key)
	if declared.Secret {
		err = fault.New("CANNOT_MODIFY_CONFIG",
			"%s is secret: it is never shown, and is set in shoal.yaml or the environment", declared.Name)
	}
	return declared, err
}

// MemoryBudget is the number of bytes past which the session's work spills to disk.
func (s *Session) MemoryBudget() int64 {
	if budget := settings.Memory.Get(s.state.Settings()); budget > 0 {
		return budget
	}
	return memory.DefaultLimit()
}

// statement runs work as one statement. Every action comes through here.
func (s *Session) statement(ctx context.Context, options session.Options, work func(*session.Statement) error) error {
	if s.lifetime.Err() != nil {
		return errClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	options.Label = cmp.Or(options.Label, labelOf(ctx))
	if options.Label == "" && options.Description == "" {
		options.Description = caller().String()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.lifetime, func() { cancel(querylog.Cancellation(errClosed.Message)) })()
	err := query.Statement(ctx, s.state, options, work)
	if err != nil && s.lifetime.Err() != nil {
		return errClosed
	}
	return err
}

// refuse shows those who watch the session a statement that failed before it could begin, and returns its error.
func (s *Session) refuse(ctx context.Context, options session.Options, err error) error {
	_ = s.statement(ctx, options, func(*session.Statement) error { return err })
	return err
}
