// Package settings declares every setting once, with its type, default and description.
// A feature adds its keys in a keys*.go file here; docs/settings.md is generated from them.
package settings

//go:generate go test . -update

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Values maps the canonical names of settings to their validated text. It is immutable, so statements and goroutines
// share it freely, and [Values.With] returns a changed copy. The nil Values gives every default.
type Values map[string]string

// Declaration describes a setting.
type Declaration struct {
	Name    string
	Spark   string // Spark's name for it, also accepted
	Default string
	Doc     string
	Secret  bool // never shown, forwarded, or taken from SET or a flag
	Process bool // belongs to the whole engine, so a session that shares the engine cannot change it
	check   func(string) error
}

// Key is the typed handle of one setting, declared as a package-level variable. Code reads the setting with
// key.Get(values).
type Key[T any] struct {
	Name  string
	text  string
	parse func(string) (T, error)
}

var declared []Declaration

func declare[T any](parse func(string) (T, error), d Declaration) Key[T] {
	d.check = func(text string) error {
		_, err := parse(text)
		return err
	}
	declared = append(declared, d)
	return Key[T]{d.Name, d.Default, parse}
}

// Get is the setting's value, or its default.
func (k Key[T]) Get(values Values) T {
	text, set := values[k.Name]
	if !set {
		text = k.text
	}
	value, _ := k.parse(text) // With has checked it
	return value
}

// IsSet reports whether the user chose the value.
func (k Key[T]) IsSet(values Values) bool {
	_, set := values[k.Name]
	return set
}

// All lists the declarations by name.
func All() []Declaration {
	return slices.SortedFunc(slices.Values(declared), func(a, b Declaration) int { return strings.Compare(a.Name, b.Name) })
}

// Find looks a setting up by its own name or Spark's. It also finds the keys in foreign.go.
func Find(name string) (Declaration, error) {
	name = cmp.Or(databricksKeys[strings.ToLower(name)], name)
	var names []string
	for _, d := range declared {
		if strings.EqualFold(name, d.Name) || d.Spark != "" && strings.EqualFold(name, d.Spark) {
			return d, nil
		}
		names = append(names, d.Name, d.Spark)
	}
	if d, found := findForeign(name); found {
		return d, nil
	}
	return Declaration{}, fault.New("SQL_CONF_NOT_FOUND", "no setting %q%s", name, unknownHint(name, names))
}

// With returns the values with one more set.
func (v Values) With(name, text string) (Values, error) {
	d, err := Find(name)
	if err != nil {
		return nil, err
	}
	text = cmp.Or(sparkSpellings[[2]string{d.Name, strings.ToLower(text)}], text)
	if err := d.check(text); err != nil {
		shown := strconv.Quote(text)
		if d.Secret {
			shown = "that value"
		}
		return nil, fault.New("INVALID_CONF_VALUE", "%s cannot be %s: %w", name, shown, err)
	}
	changed := make(Values, len(v)+1)
	maps.Copy(changed, v)
	changed[d.Name] = text
	return changed, nil
}

// Public returns the values without the secret ones.
func (v Values) Public() Values {
	public := maps.Clone(v)
	for _, d := range declared {
		if d.Secret {
			delete(public, d.Name)
		}
	}
	return public
}
