package keys

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// column says how one key column's values become words.
type column struct {
	keyType            types.Type
	interner           *interner // for values that do not fit a word
	nullPlaceholder    int64     // the word that is stored for a NULL: a value that occurs, so that it widens no range
	hasNullPlaceholder bool
}

func newColumn(t types.Type) *column {
	c := &column{keyType: t}
	if vector.ClassOf(t) >= vector.Wides || t.Precision > 18 {
		c.interner = newInterner(t)
	}
	return c
}

func (c *column) reset() {
	c.nullPlaceholder, c.hasNullPlaceholder = 0, false
	if c.interner != nil {
		c.interner.reset()
	}
}

func (c *column) decode(words, nulls []int64, out *vector.Vector) {
	if c.interner != nil {
		for i, codes := 0, out.ResetDictionary(c.interner.values, c.interner.dictID(), len(words)); i < len(words); i++ {
			codes[i] = int32(words[i])
		}
		return
	}
	out.Reset(c.keyType, len(words))
	switch out.Class {
	case vector.Ints:
		copy(out.Ints, words)
	case vector.Floats:
		for i, w := range words {
			out.Floats[i] = vector.FromOrderedBits(w)
		}
	default:
		for i, w := range words {
			out.Bools[i] = w != 0
		}
	}
	for i, null := range nulls {
		if null != 0 {
			out.SetNull(i)
		}
	}
}

// encoder is one worker's scratch space for one column.
type encoder struct {
	flat         vector.Vector
	words, nulls []int64
	key          []byte
	unseen       []int32
	dictID       uint64
	entries      []int32 // for each entry of that dictionary: 0 if not yet seen, else its word plus 2
}

func (e *encoder) encode(c *column, v *vector.Vector, insert bool) (words, nulls []int64) {
	if c.interner != nil {
		return e.intern(c.interner, v.Coded(), insert), nil
	}
	v = v.Flat(&e.flat)
	hasNulls := v.HasNull()
	if v.Class == vector.Ints && !hasNulls {
		words = v.Ints
	} else {
		words = e.convert(v)
	}
	if insert && !c.hasNullPlaceholder {
		if first := slices.Index(v.Nulls, false); first >= 0 || !hasNulls {
			c.nullPlaceholder = words[max(first, 0)]
		}
		c.hasNullPlaceholder = true
	}
	if !hasNulls {
		return words, nil
	}
	e.nulls = memory.Resize(e.nulls, v.Len)
	for i, null := range v.Nulls {
		flag := int64(vector.Bit(null))
		e.nulls[i], words[i] = flag, words[i]&(flag-1)|c.nullPlaceholder&-flag
	}
	return words, e.nulls
}

func (e *encoder) convert(v *vector.Vector) []int64 {
	e.words = memory.Resize(e.words, v.Len)
	switch v.Class {
	case vector.Ints:
		copy(e.words, v.Ints)
	case vector.Floats:
		for i, x := range v.Floats {
			e.words[i] = vector.OrderedBits(x)
		}
	case vector.Wides:
		for i, x := range v.Wides {
			e.words[i] = x.Int64()
		}
	default:
		for i, x := range v.Bools {
			e.words[i] = int64(vector.Bit(x))
		}
	}
	return e.words
}

// maxCachedEntries is the size of the largest dictionary for which an encoder caches each entry's word.
const maxCachedEntries = 1 << 18

func (e *encoder) intern(in *interner, v *vector.Vector, insert bool) []int64 {
	e.words = memory.Resize(e.words, v.Len)
	words := e.words
	if v.Dict == nil || v.DictID == 0 || v.Dict.Len > maxCachedEntries {
		in.lookupAll(v.Flat(&e.flat), words, insert, &e.key)
		return words
	}
	if v.DictID != e.dictID {
		e.dictID = v.DictID
		e.entries = memory.ExtendZero(e.entries[:0], v.Dict.Len)
	}
	if e.fillFromCache(v.Codes, words) {
		return words
	}
	// The new entries are looked up together, so that their cache misses overlap.
	e.unseen = e.unseen[:0]
	for _, code := range v.Codes {
		if e.entries[code] == 0 {
			e.entries[code], e.unseen = 1, append(e.unseen, code)
		}
	}
	e.flat.Take(v.Dict, e.unseen)
	in.lookupAll(&e.flat, words[:len(e.unseen)], insert, &e.key)
	for i, code := range e.unseen {
		e.entries[code] = int32(words[i]) + 2
	}
	e.fillFromCache(v.Codes, words)
	return words
}

// fillFromCache fills words from the entries, and reports whether all had been seen.
func (e *encoder) fillFromCache(codes []int32, words []int64) bool {
	entries, unseen := e.entries, int32(0)
	for i, code := range codes[:len(words)] {
		unseen |= entries[code] - 1
		words[i] = int64(entries[code] - 2)
	}
	return unseen >= 0
}
