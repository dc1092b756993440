package command

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

func renameTemporaryView(st *session.Statement, s *sql.Rename) error {
	if len(s.To) > 1 && (len(s.From) == 1 || session.ViewKey(s.To) == "") {
		return notAPlainName(s.To)
	}
	return st.Session.RenameView(session.ViewKey(s.From), s.To[len(s.To)-1])
}

// rename leaves the table in its schema, unless the new name has another.
func rename(st *session.Statement, s *sql.Rename) error {
	entry, err := table.Get(st, s.From)
	switch {
	case err != nil:
		return err
	case entry.Name == "" || table.AtPath(s.To) != nil:
		return fault.Unsupported("renaming a table by its path")
	case s.View && !entry.IsView():
		return notAView(s.From)
	}
	defer st.Within(entry.Namespace)()
	to, err := st.Identify(s.To)
	if err != nil {
		return err
	} else if to == entry.Identifier {
		return catalog.AlreadyExists(to.String())
	}
	renamer, err := session.CatalogAs[catalog.Renamer](st, "RENAME TO")
	if err != nil {
		return err
	}
	return renamer.Rename(st.Context, entry, to)
}

func notAView(name []string) error {
	return fault.New("EXPECT_VIEW_NOT_TABLE", "%q is a table, and the statement needs a view", strings.Join(name, "."))
}
