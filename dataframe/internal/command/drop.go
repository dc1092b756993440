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
		return len(s.Name) == 1 && st.Session.DropView(name)
	}
	st.Session.DropFunction(name)
	return isUserFunction(st, name) // The statement still sees the functions that it began with.
}

func drop(st *session.Statement, s *sql.Drop) error {
	name := strings.Join(s.Name, ".")
	if s.Kind == "FUNCTION" { // The catalog holds no functions.
		if s.IfExists {
			return nil
		}
		return fault.New("ROUTINE_NOT_FOUND", "the session has no function %q", name)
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
