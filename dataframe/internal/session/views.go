package session

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/fault"
)

// GlobalViews holds the temporary views that several sessions share, under the namespace global_temp.
// The zero value is ready, and is safe for concurrent use.
type GlobalViews struct {
	mutex sync.Mutex
	views map[string]*logical.Query // by ViewKey; replaced and never changed
}

const globalPrefix = catalog.GlobalNamespace + "."

// ViewKey is the key of a name among the temporary views. It is empty for a name that no such view can have.
func ViewKey(path []string) string {
	if len(path) == 1 || len(path) == 2 && strings.EqualFold(path[0], catalog.GlobalNamespace) {
		return strings.ToLower(strings.Join(path, "."))
	}
	return ""
}

// addTo returns a session's own views together with the global ones.
func (g *GlobalViews) addTo(own map[string]*logical.Query) map[string]*logical.Query {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if len(g.views) == 0 {
		return own
	}
	all := maps.Clone(g.views)
	maps.Copy(all, own)
	return all
}

// lockViews returns the views among which a key belongs, for the caller to replace before it calls unlock.
func (s *Session) lockViews(key string) (views *map[string]*logical.Query, unlock func()) {
	if strings.HasPrefix(key, globalPrefix) {
		s.GlobalViews.mutex.Lock()
		return &s.GlobalViews.views, s.GlobalViews.mutex.Unlock
	}
	s.mutex.Lock()
	return &s.state.views, s.mutex.Unlock
}

// CreateView names a query for the rest of the session. Each use analyzes it afresh. The name may be a [ViewKey].
func (s *Session) CreateView(name string, query *logical.Query, replace bool) error {
	views, unlock := s.lockViews(name)
	defer unlock()
	if !replace && (*views)[strings.ToLower(name)] != nil {
		return fault.New("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
			"there is already a temporary view %q; use CREATE OR REPLACE to change it", name)
	}
	*views = withEntry(*views, name, query)
	return nil
}

// DropView removes a temporary view, and reports whether there was one. The name may be a [ViewKey].
func (s *Session) DropView(name string) bool {
	views, unlock := s.lockViews(name)
	defer unlock()
	before := len(*views)
	*views = withEntry(*views, name, nil)
	return len(*views) < before
}

// RenameView gives the temporary view of a [ViewKey] another name. A global view stays global.
func (s *Session) RenameView(key, name string) error {
	name = strings.ToLower(name)
	if strings.HasPrefix(key, globalPrefix) {
		name = globalPrefix + name
	}
	views, unlock := s.lockViews(key)
	defer unlock()
	if (*views)[name] != nil {
		return catalog.AlreadyExists(name)
	}
	*views = withEntry(withEntry(*views, name, (*views)[key]), key, nil)
	return nil
}

// CreateGlobalView is CreateView for global_temp.name.
func (s *Session) CreateGlobalView(name string, query *logical.Query, replace bool) error {
	return s.CreateView(globalPrefix+name, query, replace)
}

// DropGlobalView is DropView for global_temp.name.
func (s *Session) DropGlobalView(name string) bool { return s.DropView(globalPrefix + name) }

// Pin ties a frame's query to the temporary views, the variables and the current namespace as they are now, so that
// the frame keeps its meaning after USE, and when a view is replaced, even by that very frame.
func (s *Session) Pin(query *logical.Query) *logical.Query {
	now := s.snapshot()
	return now.pin(query, s.GlobalViews.addTo(now.views), now.namespace)
}

// Pin is [Session.Pin] for the temporary views and the namespace that the statement sees.
func (st *Statement) Pin(query *logical.Query) *logical.Query {
	return st.state.pin(query, st.state.views, st.DefaultNamespace)
}

func (s state) pin(query *logical.Query, views map[string]*logical.Query, namespace string) *logical.Query {
	pinned := &logical.Pinned{Variables: s.sessionVariables, Views: views, Namespace: namespace}
	return &logical.Query{Clause: pinned, Inputs: []*logical.Query{query}, Site: query.Site}
}

// AddView names a query for this statement alone.
func (st *Statement) AddView(name string, query *logical.Query) {
	st.state.views = withEntry(st.state.views, name, query)
}

// TemporaryView is nil if a name of one or more parts stands for none.
func (st *Statement) TemporaryView(path ...string) *logical.Query {
	return st.state.views[ViewKey(path)]
}

// IsTemporaryView reports whether a name stands for a temporary view, which may be a global one.
func (st *Statement) IsTemporaryView(path []string) bool { return st.TemporaryView(path...) != nil }

// TemporaryViewNames lists the session's own temporary views, in order.
func (st *Statement) TemporaryViewNames() []string {
	isGlobal := func(key string) bool { return strings.HasPrefix(key, globalPrefix) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(st.state.views)), isGlobal)
}

// GlobalViewNames lists the global temporary views in order, without their namespace.
func (st *Statement) GlobalViewNames() (names []string) {
	for _, key := range slices.Sorted(maps.Keys(st.state.views)) {
		if name, isGlobal := strings.CutPrefix(key, globalPrefix); isGlobal {
			names = append(names, name)
		}
	}
	return names
}
