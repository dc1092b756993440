package folder

import (
	"path"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	wildcards       = `*?[`
	maxAlternatives = 10_000
)

// glob is a pattern for each name in a path. "**" stands for any number of folders.
type glob []string

// splitGlob cuts a path into the folder before its first wildcard, and the rest.
func splitGlob(p string) (string, glob) {
	var g glob
	for strings.ContainsAny(p, wildcards) && p != store.Dir(p) {
		g = append(glob{strings.ReplaceAll(store.Base(p), "[!", "[^")}, g...)
		p = store.Dir(p)
	}
	return p, g
}

// match gives the number of names, from the first, that the whole glob covers, or -1.
func (g glob) match(names []string) int {
	switch {
	case len(g) == 0:
		return 0
	case len(names) == 0:
		return -1
	case g[0] == "**" && len(g) == 1:
		return len(names)
	case g[0] == "**":
		if n := g[1:].match(names); n >= 0 {
			return n
		}
	case !matches(g[0], names[0]):
		return -1
	default:
		g = g[1:]
	}
	if n := g.match(names[1:]); n >= 0 {
		return n + 1
	}
	return -1
}

func matches(pattern, name string) bool {
	ok, _ := path.Match(pattern, name)
	return ok || pattern == name
}

// alternatives expands each choice of {a,b} in a pattern.
func alternatives(pattern string) ([]string, error) {
	var done []string
	for todo := []string{pattern}; len(todo) > 0; todo = todo[1:] {
		before, after, closed := strings.Cut(todo[0], "}")
		open := strings.LastIndexByte(before, '{')
		if !closed || open < 0 {
			done = append(done, todo[0])
			continue
		}
		for choice := range strings.SplitSeq(before[open+1:], ",") {
			todo = append(todo, before[:open]+choice+after)
		}
		if len(todo) > maxAlternatives {
			return nil, fault.New("INVALID_PATH", "%s has more than %d alternatives", pattern, maxAlternatives)
		}
	}
	return done, nil
}
