// Package page shows what queries did, on a web page that is drawn on the server.
package page

import (
	"cmp"
	"slices"
	"sync"

	"github.com/shoal-engine/shoal/dataframe"
)

// keptQueries bounds the memory of a long session.
const keptQueries = 200

// Log keeps the latest state of a session's latest queries. The zero Log is ready.
//
// It is safe for concurrent use: running queries call Record, while the web server reads copies.
type Log struct {
	mutex   sync.Mutex
	queries []dataframe.QueryState // by ID
	version int64
}

// Record is for dataframe.OnQuery.
func (l *Log) Record(state dataframe.QueryState) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.version++
	at, found := slices.BinarySearchFunc(l.queries, state.ID, func(q dataframe.QueryState, id int64) int { return cmp.Compare(q.ID, id) })
	if found {
		l.queries[at] = state
		return
	}
	l.queries = slices.Insert(l.queries, at, state)
	l.queries = slices.Delete(l.queries, 0, max(0, len(l.queries)-keptQueries))
}

// Queries lists the queries, the newest first.
func (l *Log) Queries() []dataframe.QueryState {
	queries, _ := l.snapshot()
	return queries
}

func (l *Log) snapshot() (queries []dataframe.QueryState, version int64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	queries = slices.Clone(l.queries)
	slices.Reverse(queries)
	return queries, l.version
}
