package function

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Nested)
	scalar("map", "[keysAndValues...]", "makes a map from keys and values in turn", seesNulls(func(b *binding) (types.Type, step) {
		if len(b.args)%2 != 0 {
			b.wrongCount()
		}
		return b.newMap(b.common(0, 2), b.common(1, 2)), checkingKeys(interleave)
	}))
	scalar("map_keys", "map", "lists a map's keys", mapPart(0))
	scalar("map_values", "map", "lists a map's values", mapPart(1))
	scalar("map_entries", "map", "lists a map's entries as structs of key and value", safe(func(b *binding) (types.Type, step) {
		return types.Array(types.Struct(b.mapping(0).Fields...)), func(r *row) {
			r.flatten(0, r.Out.Spans)
			entries := r.Out.Children[0]
			entries.Len = len(r.picks)
			for c, child := range entries.Children {
				child.Take(r.Args[0].Children[c], r.picks)
			}
		}
	}))
	scalar("map_contains_key", "map, 'key'", "tells whether a map has a key", safe(func(b *binding) (types.Type, step) {
		b.notVoid()
		t := b.mapping(0)
		b.cast(0, types.Array(t.Key()))
		b.cast(0, types.Map(b.withElement(1, mixesText).Element(), t.Value()))
		return types.Boolean, bools(func(r *row) bool { return r.find() >= 0 })
	}))
	scalar("map_concat", "[maps...]", "joins maps", func(b *binding) (types.Type, step) {
		if !b.has(0) {
			return types.Map(types.String, types.String), func(*row) {}
		}
		b.common(0, 1)
		return b.mapping(0), checkingKeys(lists(concatLists))
	})
	scalar("map_from_arrays", "keys, values", "makes a map from an array of keys and one of values", func(b *binding) (types.Type, step) {
		return b.newMap(b.array(0).Element(), b.array(1).Element()), checkingKeys(func(r *row) {
			for r.next() {
				if keys, values := r.span(0).Len(), r.span(1).Len(); keys != values {
					r.fail("MAP_KEY_VALUE_DIFF_SIZES", "a map cannot be made from %d keys and %d values", keys, values)
				}
			}
			r.zip(r.Out.Children, 0, 1)
		})
	})
	scalar("map_from_entries", "entries", "makes a map from an array of structs of key and value", mapFromEntries)
	scalar("str_to_map", "str, ['pairPattern'], ['keyPattern']", "splits text such as a:1,b:2 into a map, at regular expressions",
		typed(types.Map(types.String, types.String), checkingKeys(stringToMap), types.String))
}

func (b *binding) newMap(key, value types.Type) types.Type {
	if key.Kind != types.KindInterval && !Orderable(key) {
		b.refuse("DATATYPE_MISMATCH", "cannot make a map whose keys are of type %s", key)
	}
	return types.Map(key, value)
}

// checkingKeys refuses the maps that build makes if a key is NULL, or is repeated and the last one does not win.
//
//go:noinline
func checkingKeys(build step) step {
	return func(r *row) {
		var seen valueSet
		repeats := false
		for build(r); r.next(); {
			seen.clear()
			keys, s := r.Out.Children[0], r.Out.Spans[r.i]
			for j := s.Offset(); j < s.End() && r.err == nil; j++ {
				switch {
				case keys.IsNull(j):
					r.fail("NULL_MAP_KEY", "a map's key cannot be NULL")
				case seen.add(keys, j):
				case r.env.LastKeyWins:
					repeats = true
				default:
					r.fail("DUPLICATED_MAP_KEY", "the key %q occurs twice in a map; set map.repeated_keys to LAST_WIN to keep the last value",
						text.Append(nil, keys, j, r.env.Zone))
				}
			}
		}
		if repeats {
			keepLastValues(r)
		}
	}
}

// keepLastValues leaves each key of the result's maps where it first came, with the value that came last.
func keepLastValues(r *row) {
	var seen valueSet
	var keyRows, valueRows []int32
	for i, s := range r.Out.Spans {
		start := len(keyRows)
		seen.clear()
		for j := s.Offset(); j < s.End() && !r.Out.IsNull(i); j++ {
			if keys := r.Out.Children[0]; seen.add(keys, j) {
				keyRows, valueRows = append(keyRows, int32(j)), append(valueRows, int32(j))
			} else {
				valueRows[start+seen.find(keys, j)] = int32(j)
			}
		}
		r.Out.Spans[i] = vector.MakeSpan(start, len(keyRows)-start)
	}
	for c, rows := range [][]int32{keyRows, valueRows} {
		kept := new(vector.Vector)
		kept.Reset(r.Out.Children[c].Type, 0)
		kept.AppendRows(r.Out.Children[c], rows)
		r.Out.Children[c].Alias(kept)
	}
}

func mapPart(c int) rule {
	return safe(func(b *binding) (types.Type, step) {
		return types.Array(b.mapping(0).Fields[c].Type), func(r *row) {
			copy(r.Out.Spans, r.Args[0].Spans)
			r.Out.Children[0].Alias(r.Args[0].Children[c])
		}
	})
}

func mapFromEntries(b *binding) (types.Type, step) {
	entry := b.array(0).Element()
	if entry.Kind != types.KindStruct || len(entry.Fields) != 2 {
		b.mismatch(0, "an array of structs of two fields")
		return entry, nil
	}
	return b.newMap(entry.Fields[0].Type, entry.Fields[1].Type), checkingKeys(func(r *row) {
		for r.next() {
			if r.holdsNull(0) {
				r.null()
			}
		}
		r.flatten(0, r.Out.Spans)
		for c, child := range r.Out.Children {
			child.Take(r.Args[0].Children[0].Children[c], r.picks)
		}
	})
}

var stringToMap = perWorker(func() step {
	pairs := memo[*expression]{compile: compileRegex}
	keys := memo[*expression]{compile: compileRegex}
	var entries, halves []string
	return lists(func(r *row) {
		betweenPairs, ok := pairs.get(r, 1, ",")
		afterKey, alsoOK := keys.get(r, 2, ":")
		if !ok || !alsoOK {
			return
		}
		entries = betweenPairs.split(entries[:0], r.text(0), -1)
		first := r.Out.Children[0].Grow(len(entries))
		r.Out.Children[1].Grow(len(entries))
		for i, entry := range entries {
			halves = afterKey.split(halves[:0], entry, 2)
			for c, half := range halves {
				r.Out.Children[c].SetText(first+i, half)
			}
			if len(halves) < 2 {
				r.Out.Children[1].SetNull(first + i)
			}
		}
	})
})
