package function

import (
	"bytes"
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
)

// fitsVariant reports whether the values of a type have a form as variants. Structs and maps do only
// withObjects, since an object keeps neither the order of its fields nor which of the two it was.
func fitsVariant(t types.Type, withObjects bool) bool {
	switch {
	case t.IsInterval():
		return false
	case t.Kind == types.KindMap && t.Key().Kind != types.KindString:
		return false
	case !withObjects && (t.Kind == types.KindStruct || t.Kind == types.KindMap):
		return false
	}
	return !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !fitsVariant(f.Type, withObjects) })
}

func castToVariant() step {
	return perWorker(func() step {
		var builder variant.Builder
		return each(func(r *row) {
			builder.Row(r.Args[0], r.i)
			r.setVariant(&builder, r.Out, r.i)
		})
	})
}

func castFromVariant() step {
	return perWorker(func() step {
		var values []variant.Value
		var cast variantCaster
		return func(r *row) {
			values = memory.Resize(values, r.Len)
			clear(values)
			for r.next() {
				values[r.i] = r.variant(0)
			}
			cast.into(r, values, r.Out)
		}
	})
}

// variantCaster casts variants to one type. It belongs to one worker.
//
// A scalar is cast as a value of its own SQL type would be. Those that need no work are stored at once.
// The others are grouped by their types, and each group goes through the ordinary cast kernel in one call.
type variantCaster struct {
	groups  []*scalarGroup
	parts   []variantCaster // for an array's elements, a map's values or a struct's fields
	items   []variant.Value // what the parts are given
	builder variant.Builder
}

// scalarGroup is the scalars of one SQL type in a batch.
type scalarGroup struct {
	in, out vector.Vector
	rows    []int32
	kernel  Kernel // TRY_CAST; nil if the type cannot be cast to the target
}

// into sets each row of out, which has been reset, to its value. A value that does not exist gives NULL.
func (c *variantCaster) into(r *row, values []variant.Value, out *vector.Vector) {
	if r.err != nil {
		return
	}
	switch out.Type.Kind {
	case types.KindVariant:
		c.intoVariants(r, values, out)
	case types.KindStruct:
		c.intoStructs(r, values, out)
	case types.KindArray, types.KindMap:
		c.intoLists(r, values, out)
	default:
		c.intoScalars(r, values, out)
	}
}

// refuse makes a row NULL in a try_ function, and otherwise ends the batch.
func (c *variantCaster) refuse(r *row, v variant.Value, out *vector.Vector, at int) {
	const most = 100
	out.SetNull(at)
	if r.lenient || r.err != nil {
		return
	}
	shown := text.AppendVariant(nil, v, r.env.Zone)
	if len(shown) > most {
		shown = append(bytes.ToValidUTF8(shown[:most], nil), "..."...)
	}
	r.abort(fault.New("INVALID_VARIANT_CAST",
		"the variant %s cannot be cast to %s; use try_cast or try_variant_get to get NULL instead", shown, out.Type))
}

// intoVariants encodes each value again, so that it does not carry the keys of the variant that it was part of.
func (c *variantCaster) intoVariants(r *row, values []variant.Value, out *vector.Vector) {
	for i, v := range values {
		if !v.Exists() {
			out.SetNull(i)
			continue
		}
		c.builder.Value(v)
		if !r.setVariant(&c.builder, out, i) {
			return
		}
	}
}

// expect reports whether a value is of a kind. If it is not, its row becomes NULL or the batch fails.
func (c *variantCaster) expect(r *row, kind variant.Kind, v variant.Value, out *vector.Vector, at int) bool {
	switch {
	case !v.Exists() || v.Kind() == variant.Null:
		out.SetNull(at)
	case v.Kind() != kind:
		c.refuse(r, v, out, at)
	default:
		return true
	}
	return false
}

func (c *variantCaster) intoStructs(r *row, values []variant.Value, out *vector.Vector) {
	if c.parts == nil {
		c.parts = make([]variantCaster, len(out.Children))
	}
	for i, v := range values {
		c.expect(r, variant.Object, v, out, i)
	}
	c.items = memory.Resize(c.items, len(values))
	for f, field := range out.Type.Fields {
		path := variant.KeyPath(field.Name)
		clear(c.items)
		for i, v := range values {
			if !out.IsNull(i) {
				c.items[i] = path.Find(v)
			}
		}
		c.parts[f].into(r, c.items, out.Children[f])
	}
}

func (c *variantCaster) intoLists(r *row, values []variant.Value, out *vector.Vector) {
	if c.parts == nil {
		c.parts = make([]variantCaster, 1)
	}
	kind := variant.Array
	if out.Type.Kind == types.KindMap {
		kind = variant.Object
	}
	c.items = c.items[:0]
	for i, v := range values {
		if !c.expect(r, kind, v, out, i) {
			continue
		}
		start := len(c.items)
		for key, item := range v.Items() {
			if kind == variant.Object {
				out.Children[0].AppendBytes(key)
			}
			c.items = append(c.items, item)
		}
		out.Spans[i] = vector.MakeSpan(start, len(c.items)-start)
	}
	items := out.Children[len(out.Children)-1]
	items.Reset(items.Type, len(c.items))
	c.parts[0].into(r, c.items, items)
}

func (c *variantCaster) intoScalars(r *row, values []variant.Value, out *vector.Vector) {
	for _, g := range c.groups {
		g.in.Reset(g.in.Type, 0)
		g.rows = g.rows[:0]
	}
	to, bits := out.Type.Kind, bitsOf(out.Type)
	isIntegral := out.Type.IsIntegral()
	for i, v := range values {
		if !v.Exists() {
			out.SetNull(i)
			continue
		}
		switch kind := v.Kind(); {
		case kind == variant.String && to == types.KindString:
			out.SetBytes(i, v.Bytes())
		case kind == variant.Integer && isIntegral:
			n := v.Int()
			out.Ints[i] = n
			if wrap(n, bits) != n {
				c.refuse(r, v, out, i)
			}
		case kind == variant.Double && to == types.KindDouble:
			out.Floats[i] = v.Float()
		case kind == variant.Decimal && to == types.KindDouble:
			unscaled, scale := v.Decimal()
			out.Floats[i] = decimal.Float(unscaled, scale, bits)
		case kind == variant.Null:
			out.SetNull(i)
		case kind == variant.Integer && to == types.KindTimestamp && (v.Int() > maxSeconds || v.Int() < -maxSeconds):
			c.refuse(r, v, out, i) // The ordinary cast would give the last instant that there is.
		case variantTypes[kind].Kind != types.KindNull:
			c.group(r, v, i, out.Type)
		case to == types.KindString:
			start := len(out.Data)
			if kind == variant.Array || kind == variant.Object {
				out.Data = text.AppendVariant(out.Data, v, r.env.Zone)
			} else {
				out.Data = text.AppendVariantScalar(out.Data, v, r.env.Zone)
			}
			out.EndBytes(i, start)
		default:
			c.refuse(r, v, out, i)
		}
	}
	for _, g := range c.groups {
		c.castGroup(r, g, values, out)
	}
}

const maxSeconds = math.MaxInt64 / civil.Second

// variantTypes has the SQL type of each kind of scalar that has one. A decimal's scale is its own.
var variantTypes = [variant.Object + 1]types.Type{
	variant.Boolean: types.Boolean, variant.Integer: types.Long, variant.Decimal: types.Decimal(types.MaxPrecision, 0),
	variant.Float: types.Float, variant.Double: types.Double, variant.String: types.String, variant.Binary: types.Binary,
	variant.Date: types.Date, variant.Timestamp: types.Timestamp, variant.TimestampNTZ: types.TimestampNTZ,
}

// group adds a scalar to the group of its type.
func (c *variantCaster) group(r *row, v variant.Value, row int, to types.Type) {
	kind := v.Kind()
	t := variantTypes[kind]
	var unscaled decimal.Int
	if kind == variant.Decimal {
		var scale int
		unscaled, scale = v.Decimal()
		t.Scale = uint8(scale)
	}
	found := slices.IndexFunc(c.groups, func(g *scalarGroup) bool { return g.in.Type.Kind == t.Kind && g.in.Type.Scale == t.Scale })
	if found < 0 {
		found = len(c.groups)
		c.groups = append(c.groups, newScalarGroup(r.env, t, to))
	}
	g := c.groups[found]
	g.rows = append(g.rows, int32(row))
	at := g.in.Grow(1)
	switch kind {
	case variant.Boolean:
		g.in.Bools[at] = v.Bool()
	case variant.Decimal:
		g.in.SetDecimal(at, unscaled)
	case variant.Float, variant.Double:
		g.in.Floats[at] = v.Float()
	case variant.String, variant.Binary:
		g.in.SetBytes(at, v.Bytes())
	default:
		g.in.Ints[at] = v.Int()
	}
}

func newScalarGroup(env *Env, from, to types.Type) *scalarGroup {
	g := new(scalarGroup)
	g.in.Reset(from, 0)
	if bound, err := BindCast(env, from, to, true); err == nil {
		g.kernel = bound.NewKernel()
	}
	return g
}

// castGroup casts a group's scalars, and puts them in their rows of out.
func (c *variantCaster) castGroup(r *row, g *scalarGroup, values []variant.Value, out *vector.Vector) {
	if len(g.rows) == 0 {
		return
	}
	g.out.Reset(out.Type, g.in.Len)
	if g.kernel != nil && r.abort(g.kernel(&Call{Len: g.in.Len, Args: []*vector.Vector{&g.in}, Out: &g.out})) {
		return
	}
	for i, row := range g.rows {
		switch at := int(row); {
		case g.kernel == nil || g.out.IsNull(i):
			c.refuse(r, values[at], out, at)
		case out.Class == vector.Strings:
			out.SetBytes(at, g.out.Bytes(i))
		case out.Class == vector.Floats:
			out.Floats[at] = g.out.Floats[i]
		case out.Class == vector.Bools:
			out.Bools[at] = g.out.Bools[i]
		default:
			out.SetDecimal(at, g.out.Decimal(i))
		}
	}
}
