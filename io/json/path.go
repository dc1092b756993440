package json

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// Document is one JSON value out of a string column. It serves one goroutine, and keeps its buffers.
type Document struct {
	scanner
	root    int
	scratch []byte
	allowed looseness

	sawOtherCase bool // follow has passed a key that a step might match in another letter case
}

// Load reads the value that s starts with, and reports whether there is one.
// Like Spark, it takes single quotes, and control characters inside strings.
func (d *Document) Load(s []byte) bool {
	return d.check(append(d.data[:0], s...)) || d.check(d.allowed.appendStrict(d.data[:0], s))
}

func (d *Document) pad(s []byte) {
	d.data = append(s, make([]byte, textfile.Padding)...)
	d.root = d.space(0)
}

func (d *Document) check(s []byte) bool {
	d.pad(s)
	return d.skip(d.root, 0) >= 0
}

// items yields the key, if any, and the position of each value in an object or an array whose syntax has been checked.
func (s *scanner) items(at int) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		closer := closerOf(s.data[at])
		for at, more := s.first(at, closer); more; at, more = s.following(s.skip(at, 0), closer) {
			var name []byte
			if closer == '}' {
				name, at = s.key(at)
			}
			if !yield(name, at) {
				return
			}
		}
	}
}

// Items calls visit with each key of an object, or with nil for each element of an array.
// It reports whether the value opens with the given bracket.
func (d *Document) Items(bracket byte, visit func(key []byte)) bool {
	if d.data[d.root] != bracket {
		return false
	}
	for key := range d.items(d.root) {
		visit(key)
	}
	return true
}

// appendText writes a string's contents, and any other value as JSON.
func (d *Document) appendText(dst []byte, at int) []byte {
	if d.data[at] != '"' {
		return d.appendValue(dst, at)
	}
	end, escaped := d.text(at)
	if !escaped {
		return append(dst, d.data[at+1:end-1]...)
	}
	return unescape(dst, d.data[at+1:end-1])
}

// appendValue writes a value anew, as Spark does: without spaces or needless escapes, and fractions as doubles.
func (d *Document) appendValue(dst []byte, at int) []byte {
	switch c := d.data[at]; c {
	case '"':
		d.scratch = d.appendText(d.scratch[:0], at)
		return text.AppendJSONString(dst, d.scratch)
	case '{', '[':
		dst = append(dst, c)
		for key, item := range d.items(at) {
			if c == '{' {
				dst = append(text.AppendJSONString(dst, key), ':')
			}
			dst = append(d.appendValue(dst, item), ',')
		}
		return closeWith(dst, closerOf(c))
	}
	token := d.data[at:d.skip(at, 0)]
	if token[0] <= '9' && slices.ContainsFunc(token, func(c byte) bool { return c == '.' || c|0x20 == 'e' }) {
		f, _ := text.ParseDouble(token)
		return text.AppendDouble(dst, f)
	}
	return append(dst, token...)
}

// Path leads to some values of a document.
type Path []pathStep

type pathStep struct {
	key   string
	index int  // or byKey, or everyElement
	last  bool // a repeated key gives its last value, and not its first
	// anyCase lets a key match in another letter case, in an object that lacks the key as it is written.
	anyCase bool
}

func (p Path) hasOnlyKeys() bool {
	return !slices.ContainsFunc(p, func(step pathStep) bool { return step.index != byKey })
}

// keyIn is the spelling of the step's key in the object at a position, whose syntax has been checked.
func (d *Document) keyIn(at int, step pathStep) string {
	if !step.anyCase {
		return step.key
	}
	spelled := step.key
	for key := range d.items(at) {
		if string(key) == step.key {
			return step.key
		}
		if spelled == step.key && bytes.EqualFold(key, []byte(step.key)) {
			spelled = string(key)
		}
	}
	return spelled
}

const (
	byKey        = -1
	everyElement = -2
)

// KeyPath leads to one key of an object. As in Spark's json_tuple, the last value of a repeated key counts.
func KeyPath(key string) Path { return Path{{key: key, index: byKey, last: true}} }

// ParsePath reads $, followed by any of .key, ['key'], [0] and [*]. It returns nil for other text.
func ParsePath(s string) Path { return parsePath(s, false) }

// ParsePathIgnoringCase is ParsePath, but .key matches in any letter case. ['key'] is still exact.
func ParsePathIgnoringCase(s string) Path { return parsePath(s, true) }

func parsePath(s string, anyCase bool) Path {
	s, ok := strings.CutPrefix(s, "$")
	path := Path{}
	for ok && s != "" {
		step := pathStep{index: byKey}
		switch {
		case s[0] == '.':
			end := 1 + strings.IndexAny(s[1:]+".", ".[")
			step.key, s, ok = s[1:end], s[end:], end > 1
			step.anyCase = anyCase
		case strings.HasPrefix(s, "['"):
			step.key, s, ok = strings.Cut(s[2:], "']")
		case strings.HasPrefix(s, "[*]"):
			step.index, s = everyElement, s[3:]
		default:
			digits, rest, closed := strings.Cut(s[1:], "]")
			index, err := strconv.ParseUint(digits, 10, 31)
			step.index, s, ok = int(index), rest, s[0] == '[' && closed && err == nil
		}
		path = append(path, step)
	}
	if !ok {
		return nil
	}
	return path
}

// style is how the values at the end of a path are written.
type style uint8

const (
	plain     style = iota // a string without its quotes
	asJSON                 // within an array of matches
	flattened              // the elements of arrays one by one
)

// Extract appends what a path leads to in s, as get_json_object gives it, and reports whether there was anything.
func (d *Document) Extract(dst, s []byte, path Path) ([]byte, bool) {
	if path.hasOnlyKeys() {
		d.pad(append(d.data[:0], s...))
		d.sawOtherCase = false
		if at, end := d.follow(d.root, path, 0); end >= 0 && at >= 0 {
			return d.appendText(dst, at), true
		} else if end >= 0 && !d.sawOtherCase {
			return dst, false
		}
	}
	return d.extractAny(dst, s, path)
}

// follow checks a value as skip does, and meanwhile finds where a path of keys leads, or -1.
func (d *Document) follow(at int, path Path, depth int) (found, end int) {
	if len(path) == 0 {
		return at, d.skip(at, depth)
	}
	found = -1
	if d.data[at] != '{' || depth >= MaxDepth {
		return found, d.skip(at, depth)
	}
	at, more := d.first(at, '}')
	for more {
		var key []byte
		key, at = d.key(at)
		if at < 0 {
			return -1, -1
		} else if (found < 0 || path[0].last) && string(key) == path[0].key && d.data[at] != 'n' {
			found, at = d.follow(at, path[1:], depth+1)
		} else {
			d.sawOtherCase = d.sawOtherCase || path[0].anyCase && bytes.EqualFold(key, []byte(path[0].key))
			at = d.skip(at, depth+1)
		}
		at, more = d.following(at, '}')
	}
	return found, at
}

func (d *Document) extractAny(dst, s []byte, path Path) ([]byte, bool) {
	if !d.Load(s) {
		return dst, false
	}
	return d.extractLoaded(dst, path)
}

// extractLoaded follows any path in a document whose syntax has been checked.
func (d *Document) extractLoaded(dst []byte, path Path) ([]byte, bool) {
	found, ok := d.extract(dst, d.root, path, plain)
	if !ok {
		return found[:len(dst)], false
	}
	return found[:len(found)-1], true
}

// extract puts a comma after each value that it writes.
func (d *Document) extract(dst []byte, at int, path Path, how style) (_ []byte, found bool) {
	isArray := d.data[at] == '['
	switch {
	case len(path) == 0 && how == plain:
		return append(d.appendText(dst, at), ','), true
	case len(path) == 0 && how == flattened && isArray:
		dst, n := d.extractEach(dst, at, path, how)
		return dst, n > 0
	case len(path) == 0:
		return append(d.appendValue(dst, at), ','), true
	case path[0].index == byKey && d.data[at] == '{':
		start, wanted := len(dst), d.keyIn(at, path[0])
		for key, item := range d.items(at) {
			if string(key) == wanted && d.data[item] != 'n' {
				if found {
					dst = dst[:start]
				}
				dst, found = d.extract(dst, item, path[1:], how)
				if found && !path[0].last {
					break
				}
			}
		}
	case path[0].index == everyElement && isArray:
		return d.extractAll(dst, at, path[1:], how)
	case path[0].index >= 0 && isArray:
		if len(path) > 1 && path[1].index == everyElement {
			how = asJSON
		}
		i := 0
		for _, item := range d.items(at) {
			i++
			if i > path[0].index {
				return d.extract(dst, item, path[1:], how)
			}
		}
	}
	return dst, found
}

func (d *Document) extractEach(dst []byte, at int, path Path, how style) (_ []byte, matches int) {
	for _, item := range d.items(at) {
		var found bool
		dst, found = d.extract(dst, item, path, how)
		if found {
			matches++
		}
	}
	return dst, matches
}

// extractAll follows [*]. The outermost one drops its brackets around a single match.
func (d *Document) extractAll(dst []byte, at int, rest Path, how style) ([]byte, bool) {
	start, bracketed, inner := len(dst), how == asJSON, max(how, asJSON)
	if len(rest) > 0 && rest[0].index == everyElement {
		rest, bracketed, inner = rest[1:], true, flattened
	}
	dst, matches := d.extractEach(append(dst, '['), at, rest, inner)
	if bracketed || matches > 1 && how == plain {
		return append(closeWith(dst, ']'), ','), matches > 0
	}
	return append(dst[:start], dst[start+1:]...), matches > 0
}
