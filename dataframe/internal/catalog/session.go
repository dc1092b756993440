// Package catalog holds what names stand for: a session's settings, temporary views and
// functions, and the tables and views that last in the warehouse.
package catalog

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/function"
)

// Session is safe for concurrent use, once its fields are set.
type Session struct {
	Store  store.Store
	Clock  func() time.Time
	Remote Remote // nil on Shoal's own engine

	initial      settings.Values
	descriptions descriptionCache
	deltaLogs    deltaLogs

	mutex sync.Mutex
	state state
}

// state's maps are replaced and never changed, so that a statement can keep those it began with.
// Their keys are in lower case.
type state struct {
	settings     settings.Values
	views        map[string]*logical.Query
	goFunctions  map[string]*function.Function
	sqlFunctions map[string]*sql.CreateFunction
}

// NewSession starts with the given settings, to which RESET returns.
func NewSession(values settings.Values) *Session {
	return &Session{Store: store.Default, Clock: time.Now, initial: values, state: state{settings: values}}
}

func (s *Session) snapshot() state {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.state
}

// with copies a map with one entry changed, or removed if the value is nil.
func with[T any](entries map[string]*T, name string, value *T) map[string]*T {
	changed := make(map[string]*T, len(entries)+1)
	maps.Copy(changed, entries)
	if changed[strings.ToLower(name)] = value; value == nil {
		delete(changed, strings.ToLower(name))
	}
	return changed
}

// Settings are the present values.
func (s *Session) Settings() settings.Values { return s.snapshot().settings }

// Set changes a setting for the statements that begin later.
func (s *Session) Set(key, value string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	changed, err := s.state.settings.With(key, value)
	if err == nil {
		s.state.settings = changed
	}
	return err
}

// Reset returns a setting, or all if key is empty, to what the session began with.
func (s *Session) Reset(key string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if key == "" {
		s.state.settings = s.initial
		return nil
	}
	declared, err := settings.Find(key)
	if err != nil {
		return err
	}
	changed := maps.Clone(s.state.settings)
	delete(changed, declared.Name)
	if value, set := s.initial[declared.Name]; set {
		changed[declared.Name] = value
	}
	s.state.settings = changed
	return nil
}

// CreateView names a query for the rest of the session. Each use analyzes it afresh.
func (s *Session) CreateView(name string, query *logical.Query, replace bool) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !replace && s.state.views[strings.ToLower(name)] != nil {
		return fault.New("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "there is already a temporary view %q; use CREATE OR REPLACE to change it", name)
	}
	s.state.views = with(s.state.views, name, query)
	return nil
}

// Pin ties a frame's query to the temporary views as they are now, so that the frame
// keeps its meaning when one is replaced, even by that very frame.
func (s *Session) Pin(query *logical.Query) *logical.Query {
	return &logical.Query{Clause: &logical.Pinned{Views: s.snapshot().views}, Inputs: []*logical.Query{query}, Site: query.Site}
}

// DropView removes a temporary view, and reports whether there was one.
func (s *Session) DropView(name string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	before := len(s.state.views)
	s.state.views = with(s.state.views, name, nil)
	return len(s.state.views) < before
}

// RegisterFunction adds a Go function, in place of any other of its name.
func (s *Session) RegisterFunction(f *function.Function) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.state.goFunctions = with(s.state.goFunctions, f.Name, f)
	s.state.sqlFunctions = with(s.state.sqlFunctions, f.Name, nil)
}

// CreateFunction adds a SQL function, in place of any other of its name.
func (s *Session) CreateFunction(name string, f *sql.CreateFunction) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.state.goFunctions = with(s.state.goFunctions, name, nil)
	s.state.sqlFunctions = with(s.state.sqlFunctions, name, f)
}

// DropFunction removes one of the session's functions.
func (s *Session) DropFunction(name string) { s.CreateFunction(name, nil) }

// Statement is what one statement sees: the session as it was when the statement began, one
// clock, and one state of each table. It serves one goroutine.
type Statement struct {
	Context   context.Context
	Text      string // as the user wrote it, if it is SQL without parameters
	Session   *Session
	Settings  settings.Values
	Functions *function.Env
	Files     format.Input // without options
	Exact     bool         // find the types of text files from all their rows, and not from a sample

	RemoteTables map[string]bool // the lower-case names of those that it has read from a Remote

	Commit    CommitOptions // for a change to a Delta table
	Committed *Committed    // what that did

	Sources      []Source // what it has opened to read
	SpelledClock bool     // a constant in it is a word such as 'today'

	snapshots map[string]*delta.Snapshot
	state     state
	tables    map[string]*Table
	opened    map[string]*logical.Node
}

// Begin starts a statement.
func (s *Session) Begin(ctx context.Context) *Statement {
	now := s.snapshot()
	zone := settings.TimeZone.Get(now.settings)
	return &Statement{
		Context: ctx, Session: s, RemoteTables: map[string]bool{}, Settings: now.settings,
		Functions: &function.Env{Zone: zone, Now: s.Clock().UnixMicro(), Seed: rand.Int64(), User: now.goFunctions},
		Files:     format.Input{Store: s.Store, Zone: zone, Cache: new(format.Cache)},
		state:     now, tables: map[string]*Table{}, opened: map[string]*logical.Node{},
	}
}

// TemporaryView is nil if there is none of that name.
func (st *Statement) TemporaryView(name string) *logical.Query {
	return st.state.views[strings.ToLower(name)]
}

// SQLFunction is nil if there is none of that name.
func (st *Statement) SQLFunction(name string) *sql.CreateFunction {
	return st.state.sqlFunctions[strings.ToLower(name)]
}

// UserFunctions lists the names of the session's functions, in Go and in SQL.
func (st *Statement) UserFunctions() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(st.state.goFunctions)), maps.Keys(st.state.sqlFunctions))
}
