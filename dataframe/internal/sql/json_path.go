package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// PathOperator names the call that stands for value:path. Its arguments are the value, the path as
// variant_get takes it, and the last key on the path, which names the result and is empty if there is none.
const PathOperator = ":"

// seesPath reports whether a colon starts a path into the value before it. A parameter has a colon
// too, and may follow an expression after a keyword such as LIMIT, but never directly.
func (p *parser) seesPath() bool {
	return p.sees(":") && (p.ahead(1).isName() || p.ahead(1).key == "[")
}

// jsonPath reads :key.key[0]['key'], in which the first step may be in brackets too.
func (p *parser) jsonPath(value *logical.Term) *logical.Term {
	site := p.next().site()
	path, lastKey := "$", ""
	for first := true; ; first = false {
		switch {
		case p.accept("[", "*", "]"):
			path += "[*]"
		case p.sees("[") && p.ahead(1).kind == stringToken:
			p.next()
			lastKey = p.stringValue()
			path += p.bracketed(lastKey)
			p.expect("]")
		case p.sees("[") && p.ahead(1).kind == numberToken:
			p.next()
			path += "[" + p.next().text + "]"
			p.expect("]")
		case first || p.accept("."):
			lastKey = p.name()
			if lastKey == "" || strings.ContainsAny(lastKey, ".[") {
				path += p.bracketed(lastKey)
			} else {
				path += "." + lastKey
			}
		default:
			return call(site, PathOperator, value, stringTerm(path), stringTerm(lastKey))
		}
	}
}

// bracketed writes a step of a path, which has no escapes, in the quotes that its key allows.
func (p *parser) bracketed(key string) string {
	if !strings.Contains(key, "']") {
		return "['" + key + "']"
	}
	if strings.Contains(key, `"]`) {
		p.unsupported(`a key that has both '] and "] in a path`)
	}
	return `["` + key + `"]`
}
