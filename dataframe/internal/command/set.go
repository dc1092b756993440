package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

func set(st *session.Statement, s *sql.Set) (session.Result, error) {
	if s.Key == "" && s.Value == nil {
		return showSettings(st, s.All), nil
	}
	if st.SessionVariables()[strings.ToLower(s.Key)] != nil {
		return session.Result{}, fault.New("UNSUPPORTED_FEATURE", "%q was made by DECLARE; change it with SET VAR", s.Key)
	}
	if name := sql.VariableName(s.Key); settings.MayNameVariable(name) {
		return setVariable(st, name, s)
	}
	declared, err := settings.Find(s.Key)
	switch {
	case err != nil:
		return session.Result{}, err
	case declared.Secret:
		return session.Result{}, fault.New("CANNOT_MODIFY_CONFIG",
			"%s is a secret, which SQL can neither show nor set", declared.Name)
	case s.Value != nil:
		return session.Result{}, st.Session.Set(s.Key, *s.Value)
	}
	shown := newListing("key", "value")
	shown.add(s.Key, valueOf(st.Settings, declared))
	return shown.result(), nil
}

func setVariable(st *session.Statement, name string, s *sql.Set) (session.Result, error) {
	if s.Value != nil {
		st.Session.SetVariable(name, s.Text)
		return session.Result{}, nil
	}
	text, defined := st.Session.Variables()[name]
	if !defined {
		return session.Result{}, fault.New("SQL_CONF_NOT_FOUND", "no setting or variable %q", name)
	}
	shown := newListing("key", "value")
	shown.add(s.Key, text)
	return shown.result(), nil
}

func valueOf(values settings.Values, declared settings.Declaration) string {
	if value, set := values[declared.Name]; set {
		return value
	}
	return declared.Default
}

func showSettings(st *session.Statement, all bool) session.Result {
	values := st.Settings
	shown := newListing("key", "value")
	if all {
		shown = newListing("key", "value", "meaning")
		for _, declared := range settings.All() {
			if !declared.Secret {
				shown.add(declared.Name, valueOf(values, declared), declared.Doc)
			}
		}
	} else {
		set := values.Public()
		for _, name := range slices.Sorted(maps.Keys(set)) {
			shown.add(name, set[name])
		}
		variables := st.Session.Variables()
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			shown.add(name, variables[name])
		}
	}
	return shown.result()
}
