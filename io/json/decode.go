package json

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// decoder parses values straight into the vectors of nodes, in one pass and with no tree in between. Like the
// scanner's methods, its methods take a position and return the position after the value, or -1 for bad syntax.
type decoder struct {
	records
	*options
	strings  []byte // the buffer, followed by the strings that had to be rewritten
	variants VariantParser

	// The first value of the present record that did not fit. It counts only once the record is whole.
	mismatch   string
	mismatchAt int
	lost       []int // the positions of all the record's values that are in no column, if they are to be rescued
}

// object reads an object into a row of a struct. The fields that the object lacks are NULL.
func (d *decoder) object(n *node, at, row, depth int) int {
	n.visits++
	data, predicted, read := d.data, &n.first, 0
	at, more := d.first(at, '}')
	for more {
		field := *predicted
		if field != nil && field.isAt(data, at) {
			at = d.space(at + len(field.key))
		} else {
			field, at = d.field(n, at)
			if at < 0 {
				return -1
			} else if field.key != "" {
				*predicted = field
			}
		}
		predicted = &field.next
		if field.out == nil {
			d.lose(at)
			at = d.skip(at, depth+1)
		} else {
			if field.visited != n.visits {
				field.visited = n.visits
				read++
			} else {
				d.lose(field.valueAt) // The last value of a repeated key counts.
			}
			field.valueAt = at
			at = d.value(field, at, row, depth+1)
		}
		if at >= 0 && data[at] == ',' && data[at+1] == '"' {
			at++
		} else {
			at, more = d.following(at, '}')
		}
	}
	if read < len(n.children) {
		for _, child := range n.children {
			if child.visited != n.visits {
				child.setNull(row)
			}
		}
	}
	return at
}

// field reads a key that was not predicted. It returns the key's node and the position of its value.
func (d *decoder) field(n *node, at int) (*node, int) {
	name, next := d.key(at)
	if next < 0 {
		return nil, -1
	}
	field := n.fields[string(name)]
	if field == nil && d.guessed {
		if d.mismatch == "" {
			d.mismatch = "the key " + textfile.Excerpt(name) + " is new"
			d.mismatchAt = at
		}
		return &node{}, next
	}
	if field == nil {
		field = n.fieldIgnoringCase(string(name))
	}
	if field.visited == n.visits && field.name != string(name) {
		return &node{}, next // In {"id": 1, "ID": 2}, the key in the column's own letter case counts.
	}
	return field, next
}

// value reads any value into a row of a node. It has fast paths for the plainest strings and numbers.
func (d *decoder) value(n *node, at, row, depth int) int {
	out, data := n.out, d.data
	if len(out.Nulls) > 0 {
		out.Nulls[row] = false
	}
	switch n.kind {
	case types.KindString:
		if data[at] == '"' && !n.undecided {
			end, escaped := d.text(at)
			if escaped {
				out.Spans[row] = d.unescaped(at, end)
			} else if end >= 0 {
				out.Spans[row] = vector.MakeSpan(at+1, end-at-2)
			}
			return end
		}
	case types.KindLong:
		if x, scale, end := textfile.Number(data, at); end >= 0 && scale == 0 && endsNumber(data[end]) {
			out.Ints[row] = x
			return end
		}
	case types.KindDouble:
		if f, end := textfile.Fraction(data, at); end >= 0 && endsNumber(data[end]) {
			out.Floats[row] = f
			return end
		}
		if x, scale, end := textfile.Number(data, at); end >= 0 && endsNumber(data[end]) {
			out.Floats[row] = textfile.Double(x, scale)
			return end
		}
	case types.KindStruct:
		if data[at] == '{' && depth < MaxDepth {
			return d.object(n, at, row, depth)
		}
	case types.KindArray:
		if data[at] == '[' && depth < MaxDepth {
			return d.list(n, at, row, depth)
		}
	case types.KindMap:
		if data[at] == '{' && depth < MaxDepth {
			return d.list(n, at, row, depth)
		}
	case types.KindVariant:
		end, err := d.variants.store(&d.scanner, at, depth, out, row)
		if end >= 0 && err != nil {
			d.reject(n, at, end)
			n.setNull(row)
			if d.mismatch != "" && d.mismatchAt == at {
				d.mismatch += ": " + err.Error()
			}
		}
		return end
	}
	end := d.skip(at, depth)
	if end >= 0 && data[at] == 'n' {
		n.setNull(row)
	} else if end >= 0 && !d.convert(n, at, end, row) {
		d.reject(n, at, end)
		n.setNull(row)
	}
	return end
}

func endsNumber(c byte) bool { return c == ',' || c == '}' || c == ']' || c <= ' ' }

// reject records that the value between two positions does not fit its node.
func (d *decoder) reject(n *node, at, end int) {
	n.rejected++
	d.lose(at)
	if d.mismatch == "" && (!d.Rescues || d.guessed) {
		shown := textfile.Excerpt(bytes.Trim(d.data[at:end], `"`))
		d.mismatch = fmt.Sprintf("the value %s of %s is not of type %s", shown, n.label, n.out.Type)
		d.mismatchAt = at
		if d.data[at] == '"' {
			d.mismatch += " (it is a JSON string)"
		}
	}
}

func (d *decoder) unescaped(at, end int) vector.Span {
	start := len(d.strings)
	d.strings = unescape(d.strings, d.data[at+1:end-1])
	return vector.MakeSpan(start, len(d.strings)-start)
}

// list reads an array, or an object as a map.
func (d *decoder) list(n *node, at, row, depth int) int {
	closer, start := closerOf(d.data[at]), n.children[0].out.Len
	values := n.children[len(n.children)-1]
	rejected := values.rejected
	at, more := d.first(at, closer)
	for more {
		if n.kind == types.KindMap {
			at = d.mapKey(n, at)
			if at < 0 {
				return -1
			}
		}
		at, more = d.following(d.value(values, at, values.out.Grow(1), depth+1), closer)
	}
	n.out.EndList(row, start)
	if n.kind == types.KindArray && values.rejected > rejected { // As in Spark, one element that does not fit makes the array NULL.
		n.rejected++
		n.setNull(row)
	}
	return at
}

func (d *decoder) mapKey(n *node, at int) int {
	name, next := d.key(at)
	if next < 0 {
		return -1
	}
	keys := n.children[0]
	row := keys.out.Grow(1)
	if keys.kind == types.KindString {
		keys.out.Spans[row] = vector.MakeSpan(len(d.strings), len(name))
		d.strings = append(d.strings, name...)
	} else if keys.parse == nil || !keys.parse(name, keys.out, row) {
		d.lose(next)
		d.reject(keys, at, next)
	}
	return next
}

// convert stores a value that is valid JSON and not null, if Spark would take it for the node's type.
func (d *decoder) convert(n *node, at, end, row int) bool {
	token, t := d.data[at:end], n.out.Type
	c := token[0]
	isNumber := c != '"' && c != '{' && c != '[' && c != 't' && c != 'f'
	switch {
	case n.undecided && string(token) != "{}", t.IsNested():
		return false
	case t.Kind == types.KindString && (c == '{' || c == '['):
		start, compact := len(d.strings), bytes.NewBuffer(d.strings)
		if json.Compact(compact, token) != nil {
			compact.Write(token) // it holds a NaN
		}
		d.strings = compact.Bytes()
		n.out.Spans[row] = vector.MakeSpan(start, len(d.strings)-start)
		return true
	case t.Kind == types.KindString:
		n.out.Spans[row] = vector.MakeSpan(at, end-at)
		return true
	case t.Kind == types.KindBoolean:
		n.out.Bools[row] = c == 't'
		return c == 't' || c == 'f'
	case isNumber && t.IsNumeric():
		if d.guessed {
			if kind, _ := numberKind(token); kind > t.Kind {
				return false
			}
		}
		return n.parse(token, n.out, row)
	case isNumber && t.Kind == types.KindTimestamp:
		seconds, ok := text.ParseInt(token)
		n.out.Ints[row] = seconds * civil.Second
		return ok && n.out.Ints[row]/civil.Second == seconds
	case c != '"' || d.guessed || t.IsIntegral():
		return false
	}
	token = token[1 : len(token)-1]
	if bytes.IndexByte(token, '\\') >= 0 {
		token = unescape(nil, token)
	}
	return n.parse(token, n.out, row) && (!t.IsFloating() || math.IsNaN(n.out.Floats[row]) || math.IsInf(n.out.Floats[row], 0))
}
