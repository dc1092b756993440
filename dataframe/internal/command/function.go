package command

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

func isUserFunction(st *session.Statement, name string) bool {
	return slices.Contains(st.UserFunctions(), strings.ToLower(name))
}

func createTemporaryFunction(st *session.Statement, s sql.CreateFunction) error {
	name := strings.Join(s.Name, ".")
	switch exists := isUserFunction(st, name); {
	case len(s.Name) > 1:
		return fault.New("INVALID_SQL_SYNTAX", "a temporary function has a plain name, unlike %q", name)
	case exists && s.IfNotExists:
		return nil
	case exists && !s.Replace:
		return catalog.FunctionExists(name)
	}
	s.Namespace = st.DefaultNamespace
	if err := analyzer.CheckFunction(st, &s); err != nil {
		return err
	}
	st.Session.CreateFunction(name, &s)
	return nil
}

func createFunction(st *session.Statement, s sql.CreateFunction) error {
	id, err := st.Identify(s.Name)
	if err != nil {
		return err
	}
	functions, err := session.CatalogAs[catalog.FunctionStore](st, "a function that is not TEMPORARY")
	if err != nil {
		return err
	}
	s.Name, s.Namespace = []string{id.Namespace, id.Name}, st.DefaultNamespace
	if err := analyzer.CheckFunction(st, &s); err != nil {
		return err
	}
	err = functions.SaveFunction(st.Context, catalog.Function{Identifier: id, Definition: s.Text, QueryNamespace: s.Namespace}, s.Replace)
	if s.IfNotExists && fault.HasClass(err, "ROUTINE_ALREADY_EXISTS") {
		return nil
	}
	return err
}

// dropFunction drops a persistent function.
func dropFunction(st *session.Statement, s *sql.Drop) error {
	if id, err := st.Identifier(s.Name); err == nil && !s.Temporary {
		names, err := storedFunctionNames(st, id.Namespace)
		if err != nil {
			return err
		} else if slices.Contains(names, id.Name) {
			return dropStoredFunction(st, id)
		}
	}
	if s.IfExists {
		return nil
	}
	return fault.New("ROUTINE_NOT_FOUND", "there is no function %q to drop", strings.Join(s.Name, "."))
}

func dropStoredFunction(st *session.Statement, id catalog.Identifier) error {
	functions, err := session.CatalogAs[catalog.FunctionStore](st, "DROP FUNCTION")
	if err != nil {
		return err
	}
	return functions.DropFunction(st.Context, id)
}

// storedFunctionNames lists a namespace's persistent functions.
func storedFunctionNames(st *session.Statement, namespace string) (names []string, err error) {
	functions, err := session.CatalogAs[catalog.FunctionStore](st, "a persistent function")
	if err == nil {
		names, err = functions.Functions(st.Context, namespace)
	}
	if fault.HasClass(err, "UNSUPPORTED_FEATURE") {
		return nil, nil // The catalog has no functions, or is a server's and cannot be read from here.
	}
	return names, err
}

func noFunction(name string) error {
	return fault.New("UNRESOLVED_ROUTINE", "no function %q%s", name, fault.DidYouMean(name, analyzer.FunctionNames()))
}
