package query

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/spill"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Cache is the source of a cached frame. The first query that reads it computes its rows, which this
// process then keeps, in memory while the budget allows and on disk past that. It is safe for
// concurrent use: other queries wait for the first one.
type Cache struct {
	compute Compute
	lock    chan struct{} // a mutex that can be waited for with a context
	rows    *keptRows
	tables  atomic.Pointer[[]logical.TableID] // that the rows were last computed from
}

// Compute emits the rows of a cached frame, and returns the plan that gave them. st is the statement that first needs them.
type Compute func(st *session.Statement, emit func(*vector.Batch) error) (*logical.Node, error)

// NewCache keeps the rows that compute emits.
func NewCache(compute Compute) *Cache {
	return &Cache{compute: compute, lock: make(chan struct{}, 1)}
}

// Name implements logical.Op.
func (*Cache) Name() string { return "Cache" }

// Clear forgets the rows. Queries that are reading them can finish.
func (c *Cache) Clear() {
	c.lock <- struct{}{}
	defer func() { <-c.lock }()
	c.forget()
}

func (c *Cache) forget() {
	if c.rows != nil {
		c.rows.reserved.Release()
		c.rows = nil
	}
}

// source fills the cache if it is empty, and returns an operator that yields its rows.
func (c *Cache) source(st *session.Statement, schema types.Schema) (logical.Op, error) {
	return c.rowsOf(st, schema, Fingerprint{}, c.compute)
}

// rowsOf is source for rows that may go out of date. It computes them again unless they are of the given version.
func (c *Cache) rowsOf(st *session.Statement, schema types.Schema, version Fingerprint, compute Compute) (logical.Op, error) {
	select {
	case c.lock <- struct{}{}:
		defer func() { <-c.lock }()
	case <-st.Context.Done():
		return nil, st.Context.Err()
	}
	if c.rows == nil || c.rows.version != version {
		c.forget()
		// Half of the budget is left to the queries that will read the rows.
		budget := cluster.Query{Settings: st.Settings}.Budget() / 2
		rows := &keptRows{schema: schema, version: version, reserved: budget.Reserve(), spillDir: settings.SpillDir.Get(st.Settings)}
		runtime.AddCleanup(rows, (*memory.Reservation).Release, rows.reserved)
		computed, err := compute(st, rows.add)
		if err != nil {
			rows.reserved.Release()
			return nil, err
		}
		c.tables.Store(new(TablesOf(computed)))
		c.rows = rows
	}
	if c.rows.file == nil {
		return &plan.Values{Batches: c.rows.held}, nil
	}
	return &plan.External{Label: "cache", Parts: len(c.rows.held) + len(c.rows.spilled), Read: c.rows.read}, nil
}

// TablesOf lists the tables that a plan reads, also through those cached frames that have been filled.
func TablesOf(root *logical.Node) (tables []logical.TableID) {
	root.Walk(func(n *logical.Node) {
		switch op := n.Op.(type) {
		case *logical.Files:
			tables = append(tables, op.Table)
		case *Cache:
			if cached := op.tables.Load(); cached != nil {
				tables = append(tables, *cached...)
			}
		}
	})
	return tables
}

// keptRows holds the first batches in memory, and the rest on disk.
type keptRows struct {
	schema   types.Schema
	version  Fingerprint // of the data that the rows come from
	reserved *memory.Reservation
	held     []*vector.Batch
	spillDir string
	file     *spill.File
	spilled  []extent
}

type extent struct {
	offset int64
	length int
}

func (k *keptRows) add(borrowed *vector.Batch) (err error) {
	batch := borrowed.Clone()
	if k.file == nil && k.reserved.TryResize(k.reserved.Bytes()+batch.Size()) {
		k.held = append(k.held, batch)
		return nil
	}
	if k.file == nil {
		if k.file, err = spill.Create(k.spillDir); err != nil {
			return err
		}
		runtime.AddCleanup(k, (*spill.File).Close, k.file)
	}
	encoded := batch.Encode(nil)
	offset, err := k.file.Append(encoded)
	k.spilled = append(k.spilled, extent{offset, len(encoded)})
	return err
}

func (k *keptRows) read(_ context.Context, part int, emit func(*vector.Batch) error) error {
	if part < len(k.held) {
		return emit(k.held[part])
	}
	at := k.spilled[part-len(k.held)]
	encoded := make([]byte, at.length)
	err := k.file.ReadAt(encoded, at.offset)
	runtime.KeepAlive(k)
	if err != nil {
		return err
	}
	var batch vector.Batch
	batch.Decode(k.schema, encoded)
	return emit(&batch)
}

func replaceCaches(root *logical.Node, source func(*Cache, types.Schema) logical.Op) *logical.Node {
	return root.Transform(func(n *logical.Node) *logical.Node {
		if cache, ok := n.Op.(*Cache); ok {
			return &logical.Node{Op: source(cache, n.Schema()), Columns: n.Columns}
		}
		return n
	})
}

// FillCaches computes the cached frames that a plan reads, and gives a plan that reads their rows.
func FillCaches(st *session.Statement, root *logical.Node) (_ *logical.Node, err error) {
	root = replaceCaches(root, func(cache *Cache, schema types.Schema) (op logical.Op) {
		if err == nil {
			op, err = cache.source(st, schema)
		}
		return op
	})
	return root, err
}

// hideCaches is for a plan that will not run.
func hideCaches(root *logical.Node) *logical.Node {
	return replaceCaches(root, func(*Cache, types.Schema) logical.Op { return &plan.External{Label: "cache"} })
}
