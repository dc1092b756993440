// Package session holds the state of a session and of each of its statements, and names the back
// end that runs them. Everything that analyzes or executes a statement takes a [Statement].
package session

import (
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/python"
)

// Session holds what lasts from one statement to the next: settings, variables, temporary views and
// temporary functions. It is safe for concurrent use, once its exported fields are set. Each statement takes a
// snapshot of the state when it begins, and so is not disturbed by a later SET or CREATE.
type Session struct {
	Backend Backend
	Clock   func() time.Time
	// Track, if set, is called as each statement begins.
	Track Track
	// GlobalViews are the session's own, unless it is given those of others.
	GlobalViews *GlobalViews

	initial settings.Values // to which RESET returns
	isChild bool            // it shares its engine with other sessions
	caches  cacheSet

	mutex sync.Mutex
	state state
}

// state's maps are replaced and never changed, so that a statement can keep those it began with.
// Their keys are in lower case.
type state struct {
	settings        settings.Values
	namespace       string            // the current one
	variables       map[string]string // the SQL text for each ${name}; these keys keep their case, as in Spark
	views           map[string]*logical.Query
	goFunctions     map[string]*function.Function
	sqlFunctions    map[string]*sql.CreateFunction
	pythonFunctions map[string]*python.Function

	sessionVariables logical.SessionVariables
}

// New starts a session with the given settings.
func New(values settings.Values, backend Backend) *Session {
	return &Session{
		Backend: backend, Clock: time.Now, GlobalViews: new(GlobalViews),
		initial: values, state: state{settings: values, namespace: catalog.DefaultNamespace},
	}
}

func (s *Session) snapshot() state {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.state
}

// withEntry copies a map with one entry changed, or removed if the value is nil.
func withEntry[T any](entries map[string]*T, name string, value *T) map[string]*T {
	changed := make(map[string]*T, len(entries)+1)
	maps.Copy(changed, entries)
	if value == nil {
		delete(changed, strings.ToLower(name))
	} else {
		changed[strings.ToLower(name)] = value
	}
	return changed
}

// Settings are the present values.
func (s *Session) Settings() settings.Values { return s.snapshot().settings }

// Namespace is the current namespace, in which unqualified names are looked up.
func (s *Session) Namespace() string { return s.snapshot().namespace }

// SetNamespace changes the current namespace for the statements that begin later.
func (s *Session) SetNamespace(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.state.namespace = name
}

// Set changes a setting for the statements that begin later.
func (s *Session) Set(key, value string) error {
	if !s.MaySet(key) {
		return fault.New("CANNOT_MODIFY_CONFIG",
			"%s holds for all the sessions that share this engine, and is set where the engine starts", key)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	changed, err := s.state.settings.With(key, value)
	if err == nil {
		s.state.settings = changed
	}
	return err
}

// Variables are those that SET has made. The caller must not change the map.
func (s *Session) Variables() map[string]string { return s.snapshot().variables }

// SetVariable gives ${name} its text, for the statements that are submitted later.
func (s *Session) SetVariable(name, text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	changed := make(map[string]string, len(s.state.variables)+1)
	maps.Copy(changed, s.state.variables)
	changed[name] = text
	s.state.variables = changed
}

// DropVariable removes what [Session.SetVariable] has made.
func (s *Session) DropVariable(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.state.variables = maps.Clone(s.state.variables)
	delete(s.state.variables, name)
}

// Reset returns a setting or a variable, or all if key is empty, to what the session began with.
func (s *Session) Reset(key string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if key == "" {
		s.state.settings = s.initial
		s.state.variables = nil
		return nil
	}
	if name := sql.VariableName(key); settings.MayNameVariable(name) {
		s.state.variables = maps.Clone(s.state.variables)
		delete(s.state.variables, name)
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

// RegisterFunction adds a Go function, in place of any other of its name.
func (s *Session) RegisterFunction(f *function.Function) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.state.goFunctions = withEntry(s.state.goFunctions, f.Name, f)
	s.state.sqlFunctions = withEntry(s.state.sqlFunctions, f.Name, nil)
	s.state.pythonFunctions = withEntry(s.state.pythonFunctions, f.Name, nil)
}

// CreateFunction adds a SQL function, in place of any other of its name.
func (s *Session) CreateFunction(name string, f *sql.CreateFunction) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.state.goFunctions = withEntry(s.state.goFunctions, name, nil)
	s.state.sqlFunctions = withEntry(s.state.sqlFunctions, name, f)
	s.state.pythonFunctions = withEntry(s.state.pythonFunctions, name, nil)
}

// DropFunction removes one of the session's functions.
func (s *Session) DropFunction(name string) { s.CreateFunction(name, nil) }
