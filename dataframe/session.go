package dataframe

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/cluster/driver"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"

	// The file formats that every session reads and writes.
	_ "github.com/shoal-engine/shoal/io/csv"
	_ "github.com/shoal-engine/shoal/io/json"
	_ "github.com/shoal-engine/shoal/io/parquet"
)

// Session holds settings, temporary views and functions. It is safe for concurrent use.
type Session struct {
	catalog    *catalog.Session
	engine     query.Engine
	cluster    *driver.Cluster // nil without one
	logger     *slog.Logger
	lastReport atomic.Pointer[Report]

	lifetime context.Context // ends at Close
	end      context.CancelCauseFunc
}

// Option configures a session.
type Option func(*config)

type config struct {
	settings    [][2]string
	environment bool
	logger      *slog.Logger
	clock       func() time.Time
	progress    func(Progress)
	cluster     []string
	remote      string
	watchers    []func(QueryState)
}

// Set gives a setting its value. docs/settings.md lists them.
func Set(key, value string) Option {
	return func(c *config) { c.settings = append(c.settings, [2]string{key, value}) }
}

// FromEnvironment reads settings from shoal.yaml in the working folder and from SHOAL_* variables.
// Those given with [Set] come first.
func FromEnvironment() Option { return func(c *config) { c.environment = true } }

// Logger has the session log each query, and at the debug level each adaptive decision.
func Logger(logger *slog.Logger) Option { return func(c *config) { c.logger = logger } }

// Clock is where current_timestamp and current_date get the time, once for each statement.
func Clock(now func() time.Time) Option { return func(c *config) { c.clock = now } }

// OnProgress has report called as a query's tasks finish. Queries that run at once call it at once.
func OnProgress(report func(Progress)) Option { return func(c *config) { c.progress = report } }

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
	s := &Session{catalog: catalog.NewSession(values), logger: c.logger}
	s.catalog.Clock = c.clock
	s.engine = query.Engine{Progress: c.progress, Finished: s.record, Watch: (&audience{watchers: c.watchers}).watch}
	if err := s.dial(ctx, c); err != nil {
		return nil, err
	}
	if err := s.connect(ctx, c.cluster); err != nil {
		return nil, err
	}
	s.lifetime, s.end = context.WithCancelCause(context.WithoutCancel(ctx))
	return s, nil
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

// Close cancels the actions that are still running.
func (s *Session) Close() error {
	if s.end(errClosed); s.cluster != nil {
		s.cluster.Close()
	}
	if remote := s.catalog.Remote; remote != nil {
		return remote.Close()
	}
	return nil
}

// Set changes a setting for the actions that start later, as SET does.
func (s *Session) Set(key, value string) error { return s.catalog.Set(key, value) }

// Setting is the present value of a setting that is not secret.
func (s *Session) Setting(key string) (string, error) {
	declared, err := publicSetting(key)
	if value, set := s.catalog.Settings()[declared.Name]; set && err == nil {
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
		err = fault.New("CANNOT_MODIFY_CONFIG", "%s is secret: it is never shown, and is set in shoal.yaml or the environment", declared.Name)
	}
	return declared, err
}

// MemoryBudget is the number of bytes past which the session's work spills to disk.
func (s *Session) MemoryBudget() int64 {
	if budget := settings.Memory.Get(s.catalog.Settings()); budget > 0 {
		return budget
	}
	return memory.DefaultLimit()
}

// statement runs work as one statement. If the types that were guessed for a text file prove
// wrong, it runs work again with exact ones.
func (s *Session) statement(ctx context.Context, work func(*catalog.Statement) error) error {
	if s.lifetime.Err() != nil {
		return errClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(query.WithEngine(ctx, s.engine))
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()
	err := work(s.catalog.Begin(ctx))
	if query.NeedsExactTypes(err) {
		exact := s.catalog.Begin(ctx)
		exact.Exact = true
		err = work(exact)
	}
	if err != nil && s.lifetime.Err() != nil {
		return errClosed
	}
	return err
}
