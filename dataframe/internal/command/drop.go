package command

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

func drop(st *catalog.Statement, s *sql.Drop) error {
	name := strings.Join(s.Name, ".")
	if s.Kind == "FUNCTION" {
		if !isUserFunction(st, name) && !s.IfExists {
			return fault.New("ROUTINE_NOT_FOUND", "the session has no function %q", name)
		}
		st.Session.DropFunction(name)
		return nil
	}
	if len(s.Name) == 1 && st.Session.DropView(name) {
		return nil
	}
	find := st.Get
	if s.IfExists {
		find = st.Find
	}
	switch table, err := find(s.Name); {
	case table == nil || err != nil:
		return err
	case table.Name == "":
		return fault.Unsupported("dropping a table by its path")
	case table.IsView() && s.Kind != "VIEW":
		return fault.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%q is a view; use DROP VIEW", name)
	case !table.IsView() && s.Kind == "VIEW":
		return fault.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "%q is a table; use DROP TABLE", name)
	default:
		return st.Remove(table)
	}
}
