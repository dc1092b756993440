package function

import (
	"errors"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/json"
)

func init() {
	scalar := family(Variants)
	scalar("parse_json", "json", "reads JSON text as a variant", parseJSON)
	scalar("try_parse_json", "json", "is parse_json, but NULL for text that is not JSON", safe(try(parseJSON)))
	scalar("variant_get", "v, 'path', ['targetType']",
		"takes what a path such as $.items[0].sku leads to, cast to a type if one is named; it is NULL if nothing is there", variantGet)
	scalar("try_variant_get", "v, 'path', ['targetType']", "is variant_get, but NULL for a value that cannot be cast", try(variantGet))
	scalar("is_variant_null", "v", "is true of JSON's null in a variant, and false of all else, including NULL",
		seesNulls(ofVariant(types.Boolean, bools(func(r *row) bool { return !r.isNull(0) && r.variant(0).Kind() == variant.Null }))))
	scalar("to_variant_object", "col", "makes a variant of a struct, a map or an array, in which structs and maps become objects",
		func(b *binding) (types.Type, step) {
			if !b.types[0].IsNested() || !fitsVariant(b.types[0], true) {
				b.mismatch(0, "a struct, a map with string keys or an array, without intervals")
			}
			return types.Variant, castToVariant()
		})
	entry := types.Struct(
		types.Field{Name: "pos", Type: types.Int, NotNull: true},
		types.Field{Name: "key", Type: types.String},
		types.Field{Name: "value", Type: types.Variant, NotNull: true})
	scalar(VariantEntries, "v", "", ofVariant(types.Array(entry), variantEntries()))
}

// VariantEntries names the function that lists the position, key and value of each item of a variant.
const VariantEntries = "variant_entries"

func (r *row) variant(k int) variant.Value { return variant.At(r.Args[k], r.i) }

// ofVariant is the rule of a function of one variant. Text is not taken for one, since it would not be parsed.
func ofVariant(result types.Type, run step) rule {
	return func(b *binding) (types.Type, step) {
		b.exactly(0, types.Variant)
		return result, run
	}
}

func parseJSON(b *binding) (types.Type, step) {
	b.exactly(0, types.String)
	return types.Variant, perWorker(func() step {
		var parser json.VariantParser
		return each(func(r *row) {
			switch err := parser.Parse(r.bytes(0), r.Out, r.i); {
			case err == nil:
			case r.lenient:
				r.null()
			case errors.Is(err, variant.ErrTooLarge):
				r.abort(err)
			default:
				r.fail("MALFORMED_RECORD_IN_PARSING", "cannot parse %q: %v; use try_parse_json to get NULL instead", r.shown(0), err)
			}
		})
	})
}

func variantGet(b *binding) (types.Type, step) {
	b.exactly(0, types.Variant)
	b.exactly(1, types.String)
	t := types.Variant
	if b.has(2) {
		t = b.schema(2)
	}
	if !fitsVariant(t, true) || t.Holds(types.KindNull) {
		b.refuse("DATATYPE_MISMATCH", "cannot cast a variant to %s", t)
	}
	return t, compiled(1, "", variant.ParsePath, func(pathOf func(*row) (variant.Path, bool)) step {
		var found []variant.Value
		var cast variantCaster
		return func(r *row) {
			found = memory.Resize(found, r.Len)
			clear(found)
			var path variant.Path
			isKnown, isConstant := false, r.isConstant(1)
			for r.next() {
				if !isKnown || !isConstant {
					path, isKnown = pathOf(r)
				}
				if isKnown {
					found[r.i] = path.Find(r.variant(0))
				}
			}
			cast.into(r, found, r.Out)
		}
	})
}

func variantEntries() step {
	return perWorker(func() step {
		var builder variant.Builder
		return lists(func(r *row) {
			v := r.variant(0)
			if kind := v.Kind(); kind != variant.Array && kind != variant.Object {
				return
			}
			entries := r.Out.Children[0]
			positions, keys, values := entries.Children[0], entries.Children[1], entries.Children[2]
			first := entries.Len
			for key, item := range v.Items() {
				at := entries.Grow(1)
				positions.Ints[at] = int64(at - first)
				keys.SetBytes(at, key)
				if v.Kind() == variant.Array {
					keys.SetNull(at)
				}
				builder.Value(item)
				if r.abort(builder.Finish(values, at)) {
					return
				}
			}
		})
	})
}

// setVariant stores what a builder holds. It reports whether the batch goes on.
func (r *row) setVariant(b *variant.Builder, out *vector.Vector, at int) bool {
	err := b.Finish(out, at)
	if err != nil && r.lenient {
		out.SetNull(at)
		return true
	}
	return !r.abort(err)
}
