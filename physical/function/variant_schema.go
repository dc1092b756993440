package function

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	family(Variants)("schema_of_variant", "v", "describes the shape of a variant, as in OBJECT<id: BIGINT>",
		ofVariant(types.String, texts(func(dst []byte, r *row) []byte {
			var s variantShape
			s.observe(r.variant(0), 0)
			return s.appendTo(dst)
		})))
	aggregate("schema_of_variant_agg", "v", "describes the shape that all variants fit, with VARIANT where they disagree",
		func(b *binding) Aggregate {
			b.exactly(0, types.Variant)
			return Aggregate{Result: types.String, State: types.Binary, New: func() Accumulator { return withoutNulls(new(variantShapes)) }}
		})
}

// variantShape describes the values seen at one place in some variants. Its fields are exported so that it can be encoded.
type variantShape struct {
	Kind         variant.Kind             // Null until there is another
	Mixed        bool                     `msgpack:",omitempty"` // the kinds have nothing in common
	Whole, Scale int                      `msgpack:",omitempty"` // the most digits of an exact number, before and after the point
	Element      *variantShape            `msgpack:",omitempty"`
	Fields       map[string]*variantShape `msgpack:",omitempty"`
}

// observe widens the shape to hold a value, and counts the fields that it gains.
func (s *variantShape) observe(v variant.Value, depth int) (added int) {
	kind, whole, scale := v.Kind(), 0, 0
	switch kind {
	case variant.Integer:
		whole = integerPrecision[types.KindLong]
	case variant.Decimal:
		var unscaled decimal.Int
		unscaled, scale = v.Decimal()
		whole = max(decimal.Digits(unscaled), scale, 1) - scale
	}
	s.widen(kind, whole, scale)
	if s.Mixed || kind != variant.Array && kind != variant.Object {
		return 0
	}
	for key, item := range v.Items() {
		part := s.Element
		if kind == variant.Object {
			part = s.Fields[string(key)]
		}
		if part == nil {
			part = new(variantShape)
			s.Fields[string(key)] = part
			added++
		}
		added += part.observe(item, variant.Deeper(depth))
	}
	return added
}

// merge widens the shape to hold another, and counts the fields that it gains.
func (s *variantShape) merge(other *variantShape) (added int) {
	s.Mixed = s.Mixed || other.Mixed
	s.widen(other.Kind, other.Whole, other.Scale)
	if s.Mixed {
		return 0
	}
	if other.Element != nil {
		added = s.Element.merge(other.Element)
	}
	for name, field := range other.Fields {
		if s.Fields[name] == nil {
			s.Fields[name] = new(variantShape)
			added++
		}
		added += s.Fields[name].merge(field)
	}
	return added
}

// widen applies Spark's rules for the type in which two kinds meet.
func (s *variantShape) widen(kind variant.Kind, whole, scale int) {
	s.Whole, s.Scale = max(s.Whole, whole), max(s.Scale, scale)
	low, high := min(s.Kind, kind), max(s.Kind, kind)
	switch {
	case s.Mixed || kind == s.Kind || kind == variant.Null:
	case low == variant.Null:
		s.Kind = kind
		switch kind {
		case variant.Array:
			s.Element = new(variantShape)
		case variant.Object:
			s.Fields = map[string]*variantShape{}
		}
	case low == variant.Decimal && high == variant.Float:
		s.Kind = variant.Double
	case low >= variant.Integer && high <= variant.Double, low == variant.Date && high <= variant.TimestampNTZ:
		s.Kind = high
	case low == variant.Timestamp && high == variant.TimestampNTZ:
		s.Kind = low
	default:
		*s = variantShape{Mixed: true}
	}
}

var variantKindNames = map[variant.Kind]string{variant.Time: "TIME", variant.UUID: "UUID"}

func (s *variantShape) appendTo(dst []byte) []byte {
	switch {
	case s.Mixed:
		return append(dst, "VARIANT"...)
	case s.Kind == variant.Array:
		return append(s.Element.appendTo(append(dst, "ARRAY<"...)), '>')
	case s.Kind == variant.Object:
		dst = append(dst, "OBJECT<"...)
		for i, name := range slices.Sorted(maps.Keys(s.Fields)) {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			dst = s.Fields[name].appendTo(append(dst, quoteIfNeeded(name)+": "...))
		}
		return append(dst, '>')
	case s.Kind == variant.Decimal && s.Whole+s.Scale > types.MaxPrecision:
		return append(dst, ddl(types.Double)...)
	case s.Kind == variant.Decimal:
		return append(dst, ddl(types.Decimal(s.Whole+s.Scale, s.Scale))...)
	default:
		return append(dst, cmp.Or(variantKindNames[s.Kind], ddl(variantTypes[s.Kind]))...)
	}
}

// variantShapes is the accumulator of schema_of_variant_agg.
type variantShapes struct {
	groups []variantShape
	fields int // in all groups
}

func (a *variantShapes) Resize(n int) {
	a.groups = memory.ExtendZero(a.groups, n)
	if n == 0 {
		a.fields = 0
	}
}

func (a *variantShapes) Size() int64 {
	const perShape = 128
	return perShape * int64(len(a.groups)+a.fields)
}

func (a *variantShapes) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		a.fields += a.groups[g].observe(variant.At(args[0], i), 0)
	}
	return nil
}

func (a *variantShapes) Merge(groups []int32, states *vector.Vector) error {
	for i, g := range groups {
		var state variantShape
		if err := msgpack.Unmarshal(states.Bytes(i), &state); err != nil {
			return err
		}
		a.fields += a.groups[g].merge(&state)
	}
	return nil
}

func (a *variantShapes) State(from, to int, out *vector.Vector) error {
	out.Reset(types.Binary, to-from)
	for i := range out.Len {
		state, err := msgpack.Marshal(&a.groups[from+i])
		if err != nil {
			return err
		}
		out.SetBytes(i, state)
	}
	return nil
}

func (a *variantShapes) Result(from, to int, out *vector.Vector) error {
	out.Reset(types.String, to-from)
	for i := range out.Len {
		out.SetBytes(i, a.groups[from+i].appendTo(nil))
	}
	return nil
}
