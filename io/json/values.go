package json

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// Values reads and writes JSON in a string column, for from_json, to_json and schema_of_json.
// Unlike a file's reader, it keeps exactly to Spark's rules.
type Values struct{}

// Reader returns what reads s into a row of out, whose type is t, and reports whether all of it fit.
// What does not fit is NULL. The function serves one goroutine.
func (Values) Reader(in format.Input, t types.Type) (func(s []byte, out *vector.Vector, row int) bool, error) {
	o, err := parseOptions(in)
	if err != nil {
		return nil, err
	}
	r := &valueReader{Document: Document{allowed: loosenessOf(in.Options)}, converter: decoder{options: o}}
	var root *node
	return func(s []byte, out *vector.Vector, row int) bool {
		if root == nil || root.out != out {
			root = o.newNode(t, t, out, "", "")
		}
		if len(bytes.TrimSpace(s)) == 0 {
			root.setNull(row)
			return true
		}
		r.fits = r.Load(s)
		if r.fits && r.data[r.root] == '{' && t.Kind == types.KindArray && t.Element().Kind == types.KindStruct {
			// As in Spark, one object stands for an array that holds it.
			r.Load(slices.Concat([]byte("["), r.data[:r.skip(r.root, 0)], []byte("]")))
		}
		r.converter.data = r.data
		if !r.fits || r.data[r.root] == 'n' && t.Kind != types.KindVariant || !r.read(root, r.root, row) {
			root.setNull(row)
			out.Nulls[row], r.fits = t.Kind != types.KindStruct, false
		}
		return r.fits
	}, nil
}

// valueReader reads a Document into nodes. It leaves numbers, dates and other scalars to the decoder of files.
type valueReader struct {
	Document
	converter decoder
	fits      bool
}

// read reports whether a value fit. A struct always does, since each of its fields fails alone.
func (r *valueReader) read(n *node, at, row int) bool {
	out, c := n.out, r.data[at]
	if len(out.Nulls) > 0 {
		out.Nulls[row] = false
	}
	switch {
	case n.kind == types.KindVariant:
		_, err := r.converter.variants.store(&r.scanner, at, 0, out, row)
		return err == nil
	case c == 'n':
		n.setNull(row)
	case n.kind == types.KindString:
		start := len(out.Data)
		out.Data = r.appendText(out.Data, at)
		out.EndBytes(row, start)
	case n.kind == types.KindStruct && c == '{':
		for _, child := range n.children {
			child.setNull(row)
		}
		for key, item := range r.items(at) {
			if field := n.fields[string(key)]; field != nil && !r.read(field, item, row) {
				field.setNull(row)
				r.fits = false
			}
		}
	case n.kind == types.KindArray && c == '[', n.kind == types.KindMap && c == '{':
		start, values := out.Children[0].Len, n.children[len(n.children)-1]
		for key, item := range r.items(at) {
			if c == '{' {
				out.Children[0].SetBytes(out.Children[0].Grow(1), key)
			}
			if !r.read(values, item, values.out.Grow(1)) {
				return false
			}
		}
		out.EndList(row, start)
	default:
		return r.converter.convert(n, at, r.skip(at, 0), row)
	}
	return true
}

// Writer returns what appends a row of type t that is not NULL. The function serves one goroutine.
func (Values) Writer(in format.Input, t types.Type) (func(dst []byte, v *vector.Vector, row int) []byte, error) {
	o := &textfile.OptionParser{Values: in.Options}
	c := o.Common(in.Zone)
	write := Appender(&c, t, o.Bool(ignoreNullFieldsOption))
	if !o.Bool(prettyOption) {
		return write, o.Err
	}
	var d Document
	return func(dst []byte, v *vector.Vector, row int) []byte {
		if !d.check(write(d.data[:0], v, row)) {
			return write(dst, v, row) // it is nested too deeply to read back
		}
		return d.appendPretty(dst, d.root, "\n")
	}, o.Err
}

// appendPretty gives each key a line, and keeps an array's elements together.
func (d *Document) appendPretty(dst []byte, at int, newLine string) []byte {
	c := d.data[at]
	if c != '{' && c != '[' {
		return append(dst, d.data[at:d.skip(at, 0)]...)
	}
	before, end := c, " "
	for key, item := range d.items(at) {
		dst, before = append(dst, before), ','
		if c == '[' {
			dst = d.appendPretty(append(dst, ' '), item, newLine)
			continue
		}
		dst = append(text.AppendJSONString(append(dst, newLine+"  "...), key), " : "...)
		dst, end = d.appendPretty(dst, item, newLine+"  "), newLine
	}
	if before == c {
		dst = append(dst, c)
	}
	return append(append(dst, end...), closerOf(c))
}

// TypeOf infers the type of s.
func (Values) TypeOf(in format.Input, s []byte) (types.Type, error) {
	o, err := parseOptions(in)
	d := Document{allowed: loosenessOf(in.Options)}
	if err != nil || !d.Load(s) {
		return types.Null, cmp.Or[error](err, fault.New("MALFORMED_RECORD_IN_PARSING", "%s is not JSON", textfile.Excerpt(s)))
	}
	var root shape
	r := inferrer{records: records{scanner: d.scanner}, options: o}
	r.observe(&root, d.root)
	if root.kind == types.KindStruct && len(root.fields) == 0 {
		return types.Struct(), nil
	}
	return root.resolve("", new([]string)), nil
}
