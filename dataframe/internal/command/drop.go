package command

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

// dropTemporary drops the session's own view or function of that name, and reports whether there was one.
func dropTemporary(st *session.Statement, s *sql.Drop) bool {
	name := strings.Join(s.Name, ".")
	if s.Kind != "FUNCTION" {
		return st.IsTemporaryView(s.Name) && st.Session.DropView(session.ViewKey(s.Name))
	}
	st.Session.DropFunction(name)
	return isUserFunction(st, name) // The statement still sees the functions that it began with.
}

func drop(st *session.Statement, s *sql.Drop) error {
	name := strings.Join(s.Name, ".")
	if s.Kind == "FUNCTION" {
		return dropFunction(st, s)
	}
	find := table.Get
	if s.IfExists {
		find = table.Find
	}
	entry, err := find(st, s.Name)
	switch {
	case entry == nil || err != nil:
		return err
	case entry.Name == "":
		return fault.Unsupported("dropping a table by its path")
	case entry.IsView() && s.Kind != "VIEW":
		return fault.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%q is a view; use DROP VIEW", name)
	case !entry.IsView() && s.Kind == "VIEW":
		return fault.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%q is a table; use DROP TABLE", name)
	}
	return st.Drop(entry)
}
