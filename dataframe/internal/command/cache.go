package command

import (
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

func cacheTable(st *session.Statement, s *sql.Cache) error {
	st.Exact = true // The statement makes a view before it reads any rows, so it must not start again.
	if s.View != nil {
		if err := createTemporaryView(st, s.View); err != nil {
			return err
		}
		st = st.Nested()
	}
	if err := CacheTable(st, s.Table, query.DefaultStorageLevel); err != nil || s.Lazy {
		return err
	}
	return query.CacheManagerOf(st.Session).Fill(st, tableQuery(s.Table))
}

// CacheTable caches a table or a view, without computing its rows yet.
func CacheTable(st *session.Statement, name []string, level query.StorageLevel) error {
	if st.IsTemporaryView(name) {
		seeded := st.TemporaryView(name...).Seeded()
		st.AddView(session.ViewKey(name), seeded)
		if err := st.Session.CreateView(session.ViewKey(name), seeded, true); err != nil {
			return err
		}
	}
	return query.CacheManagerOf(st.Session).Add(st, tableQuery(name), level)
}

// IsCached reports whether a table or a view is cached. It fails if there is none of that name.
func IsCached(st *session.Statement, name []string) (bool, error) {
	level, err := query.CacheManagerOf(st.Session).LevelOf(st, tableQuery(name))
	return level != query.StorageLevel{}, err
}

func uncache(st *session.Statement, s *sql.Uncache) error {
	caches := query.CacheManagerOf(st.Session)
	if s.Table == nil {
		caches.Clear()
		return nil
	}
	isCached, err := IsCached(st, s.Table)
	switch {
	case isCached:
		return caches.Remove(st, tableQuery(s.Table))
	case s.IfExists && fault.HasClass(err, "TABLE_OR_VIEW_NOT_FOUND"):
		return nil
	}
	return err
}

// uncacheDropped frees the rows of a table or a view that is about to be dropped. Any error is for the DROP to report.
func uncacheDropped(st *session.Statement, s *sql.Drop) {
	caches := query.CacheManagerOf(st.Session)
	if caches.IsEmpty() || s.Kind != "TABLE" && s.Kind != "VIEW" {
		return
	}
	_ = caches.Remove(st, tableQuery(s.Name))
	if entry, _ := table.Find(st, s.Name); entry != nil && !entry.IsView() && !st.IsTemporaryView(s.Name) {
		caches.RemoveReadersOf(entry.Location)
	}
}
