package variant

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Path leads to a part of a variant. It remembers the last id of each key, since neighbouring rows mostly have
// the same fields, and so it serves one goroutine.
type Path []step

type step struct {
	key     string
	isIndex bool
	index   int
	id      int // the number that the key had in the metadata in which it was last found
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
			next = step{isIndex: true, index: int(index)}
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
	data, metadata := v.data(), v.metadata()
	for i := range p {
		item := p[i].guess(data, metadata)
		if item == nil {
			item = p[i].search(data, metadata)
		}
		if item == nil {
			return Value{}
		}
		data = item
	}
	return borrow(data, metadata)
}

// search takes a step into any value. It returns the bytes from the item's start on, or nil if there is no such item.
func (s *step) search(data, metadata []byte) []byte {
	if basic := data[0] & basicMask; s.isIndex && basic != basicArray || !s.isIndex && basic != basicObject {
		return nil
	}
	var c container
	c.open(data)
	position := s.index
	if !s.isIndex {
		var d dictionary
		d.open(metadata)
		if position = c.find(&d, s.key); position < 0 {
			return nil
		}
		s.id = unsignedAt(c.ids, position, c.idWidth)
	}
	if position >= c.count {
		return nil
	}
	return c.item(position)
}

// guess is search for the usual case: a container of under 256 items, in which the key has the same one-byte id as
// last time. It gives nil in any other case. It does not branch on the widths of offsets, which vary from row to row.
func (s *step) guess(data, metadata []byte) []byte {
	const (
		arrayFlags  = 0b0001_0011 // the basic type, and whether the count is large
		objectFlags = 0b0111_0011 // those, and the width of ids
		ids         = 2           // after the first byte and the count
	)
	if len(data) < ids {
		return nil
	}
	head, count := data[0], int(data[1])
	position, offsets := s.index, ids
	switch {
	case s.isIndex && head&arrayFlags == basicArray:
	case !s.isIndex && head&objectFlags == basicObject && ids+count < len(data) && s.hasSameID(metadata):
		position, offsets = bytes.IndexByte(data[ids:ids+count], byte(s.id)), ids+count
	default:
		return nil
	}
	width := int(head>>2&3) + 1
	items := offsets + (count+1)*width
	if position < 0 || position >= count || items+maskedSlack > len(data) {
		return nil
	}
	start, end := items+masked(data, offsets+position*width, width), items+masked(data, items-width, width)
	if start >= end || end > len(data) {
		return nil
	}
	return data[start:end]
}

// hasSameID reports whether the key's last id fits a byte, and stands for that key in this metadata too.
func (s *step) hasSameID(metadata []byte) bool {
	width := int(metadata[0]>>6) + 1
	offset := 1 + (1+s.id)*width
	if s.id > math.MaxUint8 || offset+2*width+maskedSlack > len(metadata) {
		return false
	}
	count := masked(metadata, 1, width)
	text := 1 + (count+2)*width
	start, end := text+masked(metadata, offset, width), text+masked(metadata, offset+width, width)
	return s.id < count && start <= end && end <= len(metadata) && string(metadata[start:end]) == s.key
}

// maskedSlack is how many bytes masked may read beyond its number.
const maskedSlack = 3

// masked reads a little-endian number of one to four bytes with a single load.
func masked(b []byte, at, width int) int {
	return int(uint64(binary.LittleEndian.Uint32(b[at:at+4])) & (1<<(8*width&63) - 1))
}
