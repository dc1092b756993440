package command

import (
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

func set(st *session.Statement, s *sql.Set) (session.Result, error) {
	if s.Key == "" && s.Value == nil {
		return showSettings(st.Settings, s.All), nil
	}
	declared, err := settings.Find(s.Key)
	switch {
	case err != nil:
		return session.Result{}, err
	case declared.Secret:
		return session.Result{}, fault.New("CANNOT_MODIFY_CONFIG", "%s is a secret, which SQL can neither show nor set", declared.Name)
	case s.Value != nil:
		return session.Result{}, st.Session.Set(s.Key, *s.Value)
	}
	shown := newListing("key", "value")
	shown.add(s.Key, valueOf(st.Settings, declared))
	return shown.result(), nil
}

func valueOf(values settings.Values, declared settings.Declaration) string {
	if value, set := values[declared.Name]; set {
		return value
	}
	return declared.Default
}

func showSettings(values settings.Values, all bool) session.Result {
	shown := newListing("key", "value")
	if all {
		shown = newListing("key", "value", "meaning")
	}
	for _, declared := range settings.All() {
		if _, set := values[declared.Name]; !declared.Secret && (set || all) {
			shown.add([]string{declared.Name, valueOf(values, declared), declared.Doc}[:len(shown.schema)]...)
		}
	}
	return shown.result()
}
