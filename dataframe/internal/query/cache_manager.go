package query

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// CacheManager has the queries that a session has cached, with CACHE TABLE or by persisting a frame. Before a plan runs,
// each part of it that has the [Fingerprint] of a cached query is replaced with that query's rows.
//
// The rows are never out of date, and no writer needs to announce itself. A statement lists the files of a cached query as
// it would anyway, and computes the rows again if they came from other files. It is safe for concurrent use.
type CacheManager struct {
	mutex   sync.Mutex
	entries map[Fingerprint]*cachedQuery
}

type cachedQuery struct {
	level StorageLevel
	rows  *Cache
	// A fingerprint holds the addresses of Go code. Keeping that code alive stops other code from getting its address.
	plan      *logical.Node
	functions map[string]*function.Function
}

// StorageLevel is how a program has asked Spark to keep some rows. It is only reported back, since all cached rows are kept
// in memory while the budget allows and on disk past that. The zero level is that of a query that is not cached.
type StorageLevel struct {
	Disk, Memory, OffHeap, Deserialized bool
	Replicas                            int32
}

// DefaultStorageLevel is Spark's MEMORY_AND_DISK.
var DefaultStorageLevel = StorageLevel{Disk: true, Memory: true, Deserialized: true, Replicas: 1}

// CacheManagerOf returns a session's manager.
func CacheManagerOf(s *session.Session) *CacheManager { return session.Cache[CacheManager](s) }

// cachedPlan analyzes a query into the plan that other plans have within them when they build on that query.
func cachedPlan(st *session.Statement, q *logical.Query) (*logical.Node, error) {
	st.Exact = true
	scope, err := analyzer.Analyze(st, q)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(scope.Plan.Columns, scope.Inputs[0].Plan.Columns) {
		return scope.Plan.Inputs[0], nil // Only the root of a plan drops hidden columns, such as the keys of a USING join.
	}
	return scope.Plan, nil
}

// Add caches a query, unless it is cached already. The first plan that needs its rows computes them.
func (m *CacheManager) Add(st *session.Statement, q *logical.Query, level StorageLevel) error {
	if _, isNative := st.Session.Backend.(materializer); !isNative {
		return fault.Unsupported("caching a query for the session, on this back end,")
	}
	root, err := cachedPlan(st, q)
	if err != nil {
		return err
	}
	key := FingerprintOf(st, root)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.entries == nil {
		m.entries = map[Fingerprint]*cachedQuery{}
	}
	if m.entries[key] == nil {
		m.entries[key] = &cachedQuery{level: level, rows: NewCache(nil), plan: root, functions: st.Functions.User}
	}
	return nil
}

// Fill computes the rows of the cached queries that a query reads.
func (m *CacheManager) Fill(st *session.Statement, q *logical.Query) error {
	root, err := cachedPlan(st, q)
	if err == nil {
		_, err = prepare(st, root)
	}
	return err
}

// LevelOf returns the level at which a query is cached.
func (m *CacheManager) LevelOf(st *session.Statement, q *logical.Query) (StorageLevel, error) {
	root, err := cachedPlan(st, q)
	if err != nil {
		return StorageLevel{}, err
	}
	if entry := m.snapshot()[FingerprintOf(st, root)]; entry != nil {
		return entry.level, nil
	}
	return StorageLevel{}, nil
}

// Remove stops caching a query. Those that build on it stay cached.
func (m *CacheManager) Remove(st *session.Statement, q *logical.Query) error {
	if m.IsEmpty() {
		return nil
	}
	root, err := cachedPlan(st, q)
	if err == nil {
		removed := FingerprintOf(st, root)
		m.removeIf(func(key Fingerprint, _ *cachedQuery) bool { return key == removed })
	}
	return err
}

// RemoveReadersOf stops caching the queries that read the table at a location.
func (m *CacheManager) RemoveReadersOf(location string) {
	m.removeIf(func(_ Fingerprint, entry *cachedQuery) bool {
		return slices.ContainsFunc(TablesOf(entry.plan), func(id logical.TableID) bool { return id.Location == location })
	})
}

// Clear stops caching all queries.
func (m *CacheManager) Clear() { m.removeIf(func(Fingerprint, *cachedQuery) bool { return true }) }

func (m *CacheManager) removeIf(test func(Fingerprint, *cachedQuery) bool) {
	for key, entry := range m.snapshot() {
		if test(key, entry) {
			m.mutex.Lock()
			delete(m.entries, key)
			m.mutex.Unlock()
			entry.rows.Clear()
		}
	}
}

// IsEmpty reports whether no query is cached.
func (m *CacheManager) IsEmpty() bool { return len(m.snapshot()) == 0 }

func (m *CacheManager) snapshot() map[Fingerprint]*cachedQuery {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return maps.Clone(m.entries)
}

// use returns a plan that reads cached rows wherever it can, and computes those that are missing or out of date.
// The plan of the query that is being computed, if any, is not replaced with its own rows.
func (m *CacheManager) use(st *session.Statement, root *logical.Node, computing *cachedQuery) (_ *logical.Node, err error) {
	root = m.replace(st, root, computing, func(entry *cachedQuery, n *logical.Node) (op logical.Op) {
		if err == nil {
			op, err = m.source(st, entry, n)
		}
		return op
	})
	return root, err
}

// hide is use for a plan that will not run.
func (m *CacheManager) hide(st *session.Statement, root *logical.Node) *logical.Node {
	return m.replace(st, root, nil, func(_ *cachedQuery, n *logical.Node) logical.Op {
		return &plan.External{Label: fmt.Sprint(n.Schema().Names()), Cached: true}
	})
}

// replace puts a leaf in place of each of the largest parts of a plan that are cached.
func (m *CacheManager) replace(
	st *session.Statement, root *logical.Node, except *cachedQuery, leaf func(*cachedQuery, *logical.Node) logical.Op,
) *logical.Node {
	entries := m.snapshot()
	if len(entries) == 0 {
		return root
	}
	_, isWrite := root.Op.(*plan.Write)
	fingerprints := newFingerprinter(st)
	fingerprints.node(root)
	done := map[*logical.Node]*logical.Node{}
	var visit func(*logical.Node) *logical.Node
	visit = func(n *logical.Node) *logical.Node {
		switch entry := entries[fingerprints.known[n]]; {
		case done[n] != nil:
		case entry != nil && entry != except && !onlyRenames(n):
			done[n] = &logical.Node{Op: leaf(entry, n), Columns: n.Columns}
			if _, isExchange := n.Op.(*logical.Exchange); isExchange && isWrite {
				done[n] = logical.Over(done[n], n.Op) // Cached rows have no partitions, and a write makes a file of each.
			}
		default:
			done[n] = n.MapInputs(visit).MapSubqueries(visit)
		}
		return done[n]
	}
	return visit(root)
}

// source returns an operator that yields the rows of n, which is a plan of the cached query.
func (m *CacheManager) source(st *session.Statement, entry *cachedQuery, n *logical.Node) (logical.Op, error) {
	version, err := versionOf(st, n)
	if err != nil {
		return nil, err
	}
	compute := func(st *session.Statement, emit func(*vector.Batch) error) (*logical.Node, error) {
		inner, err := m.use(st, n, entry)
		if err != nil {
			return nil, err
		}
		report, err := st.Session.Backend.Run(st, inner, emit)
		st.AddReport(report)
		return n, err
	}
	return entry.rows.rowsOf(st, n.Schema(), version, compute)
}

// versionOf sums up what a plan's rows depend on besides the plan: the files that it reads, and the time zone.
func versionOf(st *session.Statement, root *logical.Node) (version Fingerprint, err error) {
	digest := sha256.New()
	fmt.Fprintln(digest, st.Functions.Zone)
	root.Walk(func(n *logical.Node) {
		if _, isScan := n.Op.(*logical.Files); !isScan || err != nil {
			return
		}
		n, err = logical.ListFiles(n)
		for _, file := range n.Op.(*logical.Files).Files {
			fmt.Fprintf(digest, "%q %d %d %q %x %v\n", file.Path, file.Size, file.Modified.UnixNano(), file.Version, file.Deleted, file.Partition)
		}
		fmt.Fprintln(digest)
	})
	return Fingerprint(digest.Sum(nil)), err
}
