package session

import (
	"reflect"
	"sync"
)

// cacheSet holds at most one value of each type. A table format keeps its caches here, under types
// of its own, so that this package need not know any format.
type cacheSet struct{ byType sync.Map }

func cacheOf[T any](set *cacheSet) *T {
	key := reflect.TypeFor[T]()
	cache, found := set.byType.Load(key)
	if !found {
		cache, _ = set.byType.LoadOrStore(key, new(T))
	}
	return cache.(*T)
}

// Cache returns the session's one T, which starts as the zero value. Statements use it concurrently.
func Cache[T any](s *Session) *T { return cacheOf[T](&s.caches) }

// Pinned returns the statement's one T, which starts as the zero value, and does so again after [Statement.Unpin].
func Pinned[T any](st *Statement) *T { return cacheOf[T](st.pinned) }
