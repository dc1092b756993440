package dataframe

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Cache returns a frame whose first action keeps its rows for later ones, in memory while the
// budget allows and on disk past that. Unlike Spark's, it leaves f itself as it was.
// The rows are freed by Unpersist, or once nothing refers to the frame.
func (f *Frame) Cache() *Frame {
	schema, err := f.schemaNow()
	if err != nil {
		return f.then(nil, err)
	}
	cache := query.NewCache(func(reader *session.Statement, emit batchSink) (computed *logical.Node, err error) {
		options := session.Options{Tracker: reader.Tracker, Checks: reader.Checks}
		err = f.eachWith(reader.Context, options, func(result resultInfo) (batchSink, error) {
			computed = result.plan
			return emit, sameColumns(schema, result.schema)
		})
		return computed, err
	})
	cached := f.session.from(&logical.Source{Op: cache, Schema: schema})
	cached.cache = cache
	return cached
}

// Persist caches the frame's rows for the whole session, as CACHE TABLE does: they serve any query that has the same steps
// within it. The first such query computes them, and so does the first one after their files have changed. That is unlike
// [Frame.Cache], whose rows stay as they were. They are kept until Unpersist, CLEAR CACHE or the session's end.
func (f *Frame) Persist() *Frame {
	if err := f.Err(); err != nil {
		return f.then(nil, err)
	}
	persisted := *f
	persisted.query = f.query.Seeded()
	err := f.statement(f.session.lifetime, f.lookupOptions(), func(st *session.Statement) error {
		return query.CacheManagerOf(st.Session).Add(st, persisted.query, query.DefaultStorageLevel)
	})
	if err != nil {
		return f.then(nil, err)
	}
	return &persisted
}

// Unpersist frees the rows of a frame that Cache or Persist returned. Its next action computes them again.
func (f *Frame) Unpersist() {
	switch {
	case f.Err() != nil:
	case f.cache != nil:
		f.cache.Clear()
	default:
		// A frame that can no longer be analyzed cannot be found in the cache, and its next action says why.
		_ = f.statement(f.session.lifetime, f.lookupOptions(), func(st *session.Statement) error {
			return query.CacheManagerOf(st.Session).Remove(st, f.query)
		})
	}
}

// schemaNow is Schema for the steps that depend on the columns' types.
func (f *Frame) schemaNow() (types.Schema, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	return f.Schema(f.session.lifetime)
}

// sameColumns fails if files or views have changed their columns since a frame was built on them.
func sameColumns(then, now types.Schema) error {
	if !types.Struct(then...).Equal(types.Struct(now...)) {
		return fault.New("SCHEMA_CHANGED",
			"the columns were (%s) when the frame was built, and are now (%s); build it again", then, now)
	}
	return nil
}
