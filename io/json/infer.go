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

// shape is the state of type inference for one place in the records: the narrowest type that holds the values
// seen there. Its kind is KindNull if there were none. Each split builds a tree of shapes, and the trees are merged.
type shape struct {
	kind    types.Kind
	digits  int                   // of the longest whole number beyond bigint
	size    *textfile.DecimalSize // of all numbers; nil without the option prefersDecimal
	fields  map[string]*shape
	element *shape

	// Of a struct.
	first    *shape                   // the field that came first in the last object
	objects  int                      // how many objects have been seen
	variants map[string]*caseVariants // by the fields' names in lower case

	// Of a field.
	name        string
	next        *shape // the field that followed this one in the last object
	sameName    *caseVariants
	caseMatters bool // some object has this key, and another that differs from it only in case
}

// caseVariants tracks the keys of a struct that differ only in case, to notice when one object has two of them.
type caseVariants struct {
	last   *shape // the one that was seen last
	object int    // the number of the object that had it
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
		s.fields, s.variants = map[string]*shape{}, map[string]*caseVariants{}
	}
	lower := strings.ToLower(name)
	if s.variants[lower] == nil {
		s.variants[lower] = &caseVariants{}
	}
	s.fields[name] = &shape{name: name, sameName: s.variants[lower]}
	return s.fields[name]
}

// noteField records that the present object of a struct has a field.
func (s *shape) noteField(field *shape) {
	variants := field.sameName
	if variants.object == s.objects && variants.last != field {
		field.caseMatters = true
	}
	variants.last, variants.object = field, s.objects
}

func (s *shape) decimalSize() *textfile.DecimalSize {
	if s.size == nil {
		s.size = &textfile.DecimalSize{}
	}
	return s.size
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
	s.caseMatters = s.caseMatters || o.caseMatters
	if o.size != nil {
		s.decimalSize().Merge(*o.size)
	}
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

// mergeCaseVariants makes one field of the keys that differ only in case, such as userId and userID, at every
// depth. Keys that one object tells apart stay apart. It reports whether it merged any.
func (s *shape) mergeCaseVariants() (merged bool) {
	apart := map[string]bool{}
	for name, field := range s.fields {
		if field.caseMatters {
			apart[strings.ToLower(name)] = true
		}
	}
	kept := map[string]*shape{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s.fields))) { // The name nearest to lower case is kept.
		lower := strings.ToLower(name)
		if kept[lower] == nil || apart[lower] {
			kept[lower] = s.fields[name]
			continue
		}
		kept[lower].merge(s.fields[name])
		delete(s.fields, name)
		merged = true
	}
	for _, field := range s.fields {
		merged = field.mergeCaseVariants() || merged
	}
	return s.element != nil && s.element.mergeCaseVariants() || merged
}

// resolve gives the type, and adds to undecided the paths that are strings only because they had no value.
func (s *shape) resolve(path string, undecided *[]string) types.Type {
	switch {
	case s.kind == types.KindNull, s.kind == types.KindStruct && len(s.fields) == 0:
		*undecided = append(*undecided, path)
		return types.String
	case s.kind == types.KindDecimal:
		return types.Decimal(max(s.digits, 20), 0)
	case s.kind == types.KindDouble && s.size != nil:
		return s.size.Type()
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

// observe widens a shape for the value at a position, whose syntax has been checked.
// It returns the position after the value, or -1 if there are too many different keys.
func (r *inferrer) observe(s *shape, at int) int {
	switch c := r.data[at]; {
	case c == '{':
		s.widen(types.KindStruct)
		if s.kind == types.KindStruct {
			return r.observeObject(s, at)
		}
	case c == '[':
		s.widen(types.KindArray)
		if s.kind == types.KindArray {
			return r.observeArray(s, at)
		}
	case c == 'n':
	case c == '"' || r.options.primitivesAsString:
		s.widen(types.KindString)
	case c == 't' || c == 'f':
		s.widen(types.KindBoolean)
	default:
		return r.observeNumber(s, at)
	}
	return r.skip(at, 0)
}

func (r *inferrer) observeNumber(s *shape, at int) int {
	end := r.skip(at, 0)
	if r.options.prefersDecimal {
		s.decimalSize().Add(r.data[at:end])
	}
	if s.kind != types.KindDouble || end-at > types.MaxPrecision {
		kind, digits := numberKind(r.data[at:end])
		s.widen(kind)
		s.digits = max(s.digits, digits)
	}
	return end
}

func (r *inferrer) observeArray(s *shape, at int) int {
	at, more := r.first(at, ']')
	for more {
		at, more = r.following(r.observe(s.elements(), at), ']')
	}
	return at
}

func (r *inferrer) observeObject(s *shape, at int) int {
	s.objects++
	predicted := &s.first // Records mostly repeat their keys in order, which spares a lookup.
	at, more := r.first(at, '}')
	for more {
		var name []byte
		name, at = r.key(at)
		if *predicted == nil || (*predicted).name != string(name) {
			*predicted = s.fields[string(name)]
		}
		if *predicted == nil {
			r.keys++
			if r.keys > MaxKeys {
				return -1
			}
			*predicted = s.addField(string(name))
		}
		field := *predicted
		s.noteField(field)
		predicted = &field.next
		at, more = r.following(r.observe(field, at), '}')
	}
	return at
}

// inferSplit finds the shape of a split's records, up to a limit in bytes. With a declared
// schema it only counts the records, and leaves malformed lines for the reader to report.
func (o *options) inferSplit(source *textfile.Source, limit int64, inArray, declared bool) (root *shape, rows int64, err error) {
	r := inferrer{options: o}
	r.anyValue = o.VariantColumn != ""
	r.start(source, inArray)
	root = &shape{kind: types.KindStruct}
	for more := true; more && err == nil && source.Offset() < limit; more, err = r.refill() {
		n, err := r.observeBuffer(root, declared)
		if err != nil {
			return nil, 0, err
		}
		rows += n
	}
	return root, rows, err
}

// observeBuffer goes through the whole records that the buffer has, and counts the well-formed ones.
func (r *inferrer) observeBuffer(root *shape, onlyCount bool) (rows int64, err error) {
	for r.seek() {
		end := -1
		if r.opensRecord() {
			end = r.endOfValue(r.skip(r.at, 0))
		}
		if end >= 0 {
			if !onlyCount && r.observe(root, r.at) < 0 {
				return 0, r.source.Malformed(r.at, 0,
					"the records have more than the limit of %d different keys; declare a schema, with a map for them", MaxKeys)
			}
			r.moveTo(end)
			rows++
			continue
		}
		line, err := r.recoverFrom(r.options.Mode)
		if err != nil {
			return 0, err
		}
		if line == nil {
			break
		}
		if r.options.Mode == textfile.Permissive {
			root.merge(&shape{kind: types.KindStruct, fields: map[string]*shape{r.options.CorruptColumn: {kind: types.KindString}}})
		}
	}
	return rows, r.checkText()
}
