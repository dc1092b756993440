package variant

import (
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Path leads to a part of a variant. It remembers where it last found each key, since neighbouring rows mostly have
// the same fields, and so it serves one goroutine.
type Path []step

type step struct {
	key     string
	isIndex bool
	at      int // the index, or the position at which the key was last found
}

// KeyPath leads to one field of an object.
func KeyPath(key string) Path { return Path{{key: key}} }

// ParsePath reads $, followed by any of .key, ['key'], ["key"] and [0].
func ParsePath(text string) (Path, error) {
	rest, ok := strings.CutPrefix(text, "$")
	var path Path
	for ok && rest != "" {
		var next step
		switch {
		case rest[0] == '.':
			end := len(rest)
			if mark := strings.IndexAny(rest[1:], ".["); mark >= 0 {
				end = 1 + mark
			}
			next.key, rest, ok = rest[1:end], rest[end:], end > 1
		case strings.HasPrefix(rest, "['"), strings.HasPrefix(rest, `["`):
			next.key, rest, ok = strings.Cut(rest[2:], rest[1:2]+"]")
		default:
			digits, after, closed := strings.Cut(rest[1:], "]")
			index, err := strconv.ParseUint(digits, 10, 31)
			next = step{isIndex: true, at: int(index)}
			rest, ok = after, rest[0] == '[' && closed && err == nil
		}
		path = append(path, next)
	}
	if !ok {
		return nil, fault.New("INVALID_VARIANT_GET_PATH",
			"%.200q is not a path; write $ and then any of .key, ['key'] and [0], as in $.items[0].sku", text)
	}
	return path, nil
}

// Find follows the path from v. The result does not exist if a key or an element on the way is missing.
func (p Path) Find(v Value) Value {
	var d dictionary
	d.open(v.metadata)
	var c container
	for i := range p {
		s := &p[i]
		wanted := byte(basicObject)
		if s.isIndex {
			wanted = basicArray
		}
		if v.data[0]&basicMask != wanted {
			return Value{}
		}
		c.open(v.data)
		if !s.isIndex && (s.at >= c.count || string(c.key(&d, s.at)) != s.key) {
			found := c.find(&d, s.key)
			if found < 0 {
				return Value{}
			}
			s.at = found
		}
		if s.at >= c.count {
			return Value{}
		}
		v.data = c.item(s.at)
	}
	return v
}
