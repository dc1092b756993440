package json

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// MaxKeys is how many different keys an inferred schema may have, at all depths together.
const MaxKeys = 100_000

// shape is the narrowest type that holds the values seen at one place. KindNull is where there were none.
type shape struct {
	kind    types.Kind
	digits  int // of the longest whole number beyond bigint
	fields  map[string]*shape
	element *shape

	name        string // of a field
	first, next *shape // the field that came first in this one last time, and the one after it
}

// widen makes room for a value of another kind. Values with nothing in common are kept as JSON text.
func (s *shape) widen(kind types.Kind) {
	switch {
	case kind == s.kind || kind == types.KindNull:
	case s.kind == types.KindNull:
		s.kind = kind
	case types.Type{Kind: kind}.IsNumeric() && types.Type{Kind: s.kind}.IsNumeric():
		// Numbers widen from bigint through decimal to double.
		if s.kind == types.KindLong || kind == types.KindDouble {
			s.kind = kind
		}
	default:
		s.kind, s.fields, s.element, s.first = types.KindString, nil, nil, nil
	}
}

func (s *shape) addField(name string) *shape {
	if s.fields == nil {
		s.fields = map[string]*shape{}
	}
	s.fields[name] = &shape{name: name}
	return s.fields[name]
}

func (s *shape) elements() *shape {
	if s.element == nil {
		s.element = &shape{}
	}
	return s.element
}

func (s *shape) merge(o *shape) {
	s.widen(o.kind)
	s.digits = max(s.digits, o.digits)
	if s.kind == types.KindArray && o.element != nil {
		s.elements().merge(o.element)
	}
	for name, other := range o.fields {
		if s.kind == types.KindStruct {
			if s.fields[name] == nil {
				s.addField(name)
			}
			s.fields[name].merge(other)
		}
	}
}

// joinCases merges, at every depth, the fields whose names differ only in case, and reports whether there were any.
func (s *shape) joinCases() (found bool) {
	kept := map[string]*shape{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s.fields))) { // lower case first
		if twin := kept[strings.ToLower(name)]; twin != nil {
			twin.merge(s.fields[name])
			delete(s.fields, name)
			found = true
		} else {
			kept[strings.ToLower(name)] = s.fields[name]
		}
	}
	for _, field := range s.fields {
		found = field.joinCases() || found
	}
	return s.element != nil && s.element.joinCases() || found
}

// resolve gives the type, and adds to undecided the paths that are strings only for want of any value.
func (s *shape) resolve(path string, undecided *[]string) types.Type {
	switch {
	case s.kind == types.KindNull, s.kind == types.KindStruct && len(s.fields) == 0:
		*undecided = append(*undecided, path)
		return types.String
	case s.kind == types.KindDecimal:
		return types.Decimal(max(s.digits, 20), 0)
	case s.kind == types.KindArray:
		return types.Array(s.elements().resolve(path+elementStep, undecided))
	case s.kind == types.KindStruct:
		var fields []types.Field
		for _, name := range slices.Sorted(maps.Keys(s.fields)) {
			fields = append(fields, types.Field{Name: name, Type: s.fields[name].resolve(path+fieldStep(name), undecided)})
		}
		return types.Struct(fields...)
	default:
		return types.Type{Kind: s.kind}
	}
}

// A path names a place in a record by its steps.
const elementStep = "[]"

func fieldStep(name string) string { return strconv.Quote(name) }

// numberKind is the narrowest kind that holds a number exactly as it is written, or a double.
func numberKind(number []byte) (kind types.Kind, digits int) {
	digits = len(bytes.TrimPrefix(number, []byte("-")))
	for _, c := range number[len(number)-digits:] {
		if c-'0' > 9 {
			return types.KindDouble, 0
		}
	}
	if digits > types.MaxPrecision {
		return types.KindString, 0
	}
	if digits > 18 {
		if _, err := strconv.ParseInt(string(number), 10, 64); err != nil {
			return types.KindDecimal, digits
		}
	}
	return types.KindLong, 0
}

// inferrer finds the shape of records.
type inferrer struct {
	records
	options *options
	keys    int
}

// observe reads a value whose syntax has been checked.
func (r *inferrer) observe(s *shape, at int) int {
	c := r.data[at]
	switch {
	case c == '{':
		s.widen(types.KindStruct)
	case c == '[':
		s.widen(types.KindArray)
	case c == 'n':
	case c == '"' || r.options.primitivesAsString:
		s.widen(types.KindString)
	case c == 't' || c == 'f':
		s.widen(types.KindBoolean)
	default:
		end := r.skip(at, 0)
		if s.kind == types.KindDouble && end-at <= types.MaxPrecision {
			return end
		}
		kind, digits := numberKind(r.data[at:end])
		s.widen(kind)
		s.digits = max(s.digits, digits)
		return end
	}
	if c != '{' && c != '[' || s.kind == types.KindString {
		return r.skip(at, 0)
	}
	at, more := r.first(at, c+2)
	for foreseen := &s.first; more; {
		var inner *shape
		if c == '[' {
			inner = s.elements()
		} else {
			var name []byte
			if name, at = r.key(at); *foreseen == nil || (*foreseen).name != string(name) {
				*foreseen = s.fields[string(name)]
			}
			if *foreseen == nil {
				if r.keys++; r.keys > MaxKeys {
					return -1
				}
				*foreseen = s.addField(string(name))
			}
			inner = *foreseen
			foreseen = &inner.next
		}
		at, more = r.following(r.observe(inner, at), c+2)
	}
	return at
}

// look is a textfile.Look. With a declared schema it only counts, and leaves errors in lines to the reader.
func (o *options) look(source *textfile.Source, limit int64, inArray, declared bool) (root *shape, rows int64, err error) {
	r := inferrer{options: o}
	r.start(source, inArray)
	root = &shape{kind: types.KindStruct}
	for more := true; more && err == nil && source.Offset() < limit; more, err = r.refill() {
		for r.seek() {
			if r.opens() {
				if end := r.skip(r.at, 0); end >= 0 {
					if !declared && r.observe(root, r.at) < 0 {
						return nil, 0, source.Malformed(r.at, 0, "the records have more than the limit of %d different keys; declare a schema, with a map for them", MaxKeys)
					}
					r.pass(end)
					rows++
					continue
				}
			}
			if line, err := r.recoverFrom(o.Mode); err != nil {
				return nil, 0, err
			} else if line == nil {
				break
			}
			if o.Mode == textfile.Permissive {
				root.merge(&shape{kind: types.KindStruct, fields: map[string]*shape{o.CorruptColumn: {kind: types.KindString}}})
			}
		}
		if err := r.checkText(); err != nil {
			return nil, 0, err
		}
	}
	return root, rows, err
}
