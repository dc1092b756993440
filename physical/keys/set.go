package keys

import (
	"math/bits"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// Set summarises a join's keys, so that a scan can drop rows early. It may hold values that are not keys.
type Set struct {
	keyType types.Type
	empty   bool
	few     []vector.Value // all the keys in order, if there are few
	// Integers of a modest range have a bit for each value from low. Other keys have a Bloom filter.
	ranged, exact bool
	low, high     int64
	bits          []uint64
}

const fewKeys = 1024

// NewSet summarises the values of a flat vector that are not NULL.
func NewSet(keys *vector.Vector) *Set {
	if len(keys.Nulls) > 0 {
		present := new(vector.Vector)
		present.Take(keys, vector.Where(nil, keys.Nulls, false))
		keys, present.Nulls = present, nil
	}
	s := &Set{keyType: keys.Type, empty: keys.Len == 0}
	for i := 0; keys.Len <= fewKeys && i < keys.Len; i++ {
		s.few = append(s.few, keys.Value(i))
	}
	slices.SortFunc(s.few, s.compare)
	if s.ranged = keys.Class == vector.Ints && keys.Type.Precision == 0 && !s.empty; s.ranged {
		s.low, s.high = vector.Extremes(keys.Ints)
		s.exact = uint64(s.high-s.low) < uint64(min(max(1<<16, 16384*keys.Len), max(1<<26, 64*keys.Len)))
	}
	if s.exact {
		words := int(s.high-s.low)/64 + 2 // the last stays empty, and answers for values out of range
		s.bits = memory.Make[uint64](words, words)
		for _, x := range keys.Ints {
			s.bits[(x-s.low)>>6] |= 1 << ((x - s.low) & 63)
		}
		return s
	}
	s.bits = make([]uint64, 1<<bits.Len(uint(keys.Len/4)))
	hashes := make([]uint64, keys.Len)
	new(vector.Hasher).Add(hashes, keys)
	for _, hash := range hashes {
		s.bits[int(hash>>32)&(len(s.bits)-1)] |= bloomBits(hash)
	}
	return s
}

func bloomBits(hash uint64) uint64 { return 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) }

func (s *Set) compare(a, b vector.Value) int { return vector.CompareValues(s.keyType, a, b) }

// MayMatch is false only if no value within the statistics is a key.
func (s *Set) MayMatch(stats format.Stats) bool {
	switch {
	case s.empty || stats.AllNull:
		return false
	case !stats.HasMin || !stats.HasMax || s.keyType.IsFloating():
		return true
	case s.few != nil:
		at, _ := slices.BinarySearchFunc(s.few, stats.Min, s.compare)
		return at < len(s.few) && s.compare(s.few[at], stats.Max) <= 0
	case !s.ranged:
		return true
	}
	low, high := max(stats.Min.Int, s.low), min(stats.Max.Int, s.high)
	if low > high || !s.exact {
		return low <= high
	}
	if low == high {
		return s.bits[(low-s.low)>>6]>>((low-s.low)&63)&1 != 0
	}
	return slices.ContainsFunc(s.bits[(low-s.low)>>6:(high-s.low)>>6+1], func(w uint64) bool { return w != 0 })
}

// Sieve applies a Set for one worker.
type Sieve struct {
	set           *Set
	hasher        vector.Hasher
	hashes        []uint64
	passes        []bool
	flat          vector.Vector
	dictID        uint64
	entries, mask vector.Vector // whether each entry of that dictionary passes
}

// NewSieve makes a Sieve.
func (s *Set) NewSieve() *Sieve { return &Sieve{set: s} }

// Select lists the rows of v that may be keys, reusing rows.
func (s *Sieve) Select(v *vector.Vector, rows []int32) []int32 {
	if v.Dict == nil || v.DictID == 0 || v.DictID != s.dictID && v.Dict.Len > 8*v.Len {
		return s.selectFlat(v.Flat(&s.flat), rows)
	}
	if v.DictID != s.dictID {
		s.dictID = v.DictID
		s.entries.Reset(types.Boolean, v.Dict.Len)
		s.test(s.entries.Bools, v.Dict)
	}
	s.mask.Recode(v, &s.entries, 0)
	return s.mask.True(rows)
}

func (s *Sieve) selectFlat(v *vector.Vector, rows []int32) []int32 {
	s.passes = memory.Resize(s.passes, v.Len)
	s.test(s.passes, v)
	return vector.Where(rows, s.passes, true)
}

func (s *Sieve) test(passes []bool, v *vector.Vector) {
	words := s.set.bits
	if s.set.exact {
		testBitmap(passes, v.Ints, words, s.set.low)
		return
	}
	s.hashes = memory.ExtendZero(s.hashes[:0], v.Len)
	s.hasher.Add(s.hashes, v)
	for i, hash := range s.hashes[:len(passes)] {
		want := bloomBits(hash)
		passes[i] = words[int(hash>>32)&(len(words)-1)]&want == want
	}
}

// testBitmap is apart so that its variables stay in registers.
//
//go:noinline
func testBitmap(passes []bool, values []int64, words []uint64, low int64) {
	last := uint64(len(words) - 1)
	has := func(x int64) bool {
		offset := uint64(x - low)
		return words[min(offset>>6, last)]&(1<<(offset&63)) != 0
	}
	i := 0
	for passes = passes[:len(values)]; i < len(values)-7; i += 8 {
		p, v := (*[8]bool)(passes[i:i+8]), (*[8]int64)(values[i:i+8])
		p[0], p[1], p[2], p[3] = has(v[0]), has(v[1]), has(v[2]), has(v[3])
		p[4], p[5], p[6], p[7] = has(v[4]), has(v[5]), has(v[6]), has(v[7])
	}
	for ; i < len(values); i++ {
		passes[i] = has(values[i])
	}
}
