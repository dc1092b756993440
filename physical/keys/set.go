package keys

import (
	"math/bits"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// Set is a runtime filter: a summary of a join's build keys, with which a scan of the probe side skips files, row
// groups and rows. It may have false positives, but no false negatives. It is immutable, so workers share it, and each
// tests rows through its own [Matcher].
type Set struct {
	keyType types.Type
	empty   bool
	few     []vector.Value // all the keys in order, if there are few
	// Integers of a modest range have a bit for each value from low, and other integers a bit for each hash.
	// Other keys have a Bloom filter.
	ranged, exact bool
	low, high     int64
	bits          []uint64
}

const fewKeys = 1024

// NewSet summarises the values of a vector that are not NULL.
func NewSet(team parallel.Team, column *vector.Vector) *Set {
	keys := vector.Flatten(team, column)
	if keys.HasNull() {
		keys = withoutNulls(team, keys)
	}
	s := &Set{keyType: keys.Type, empty: keys.Len == 0}
	for i := 0; keys.Len <= fewKeys && i < keys.Len; i++ {
		s.few = append(s.few, keys.Value(i))
	}
	slices.SortFunc(s.few, s.compare)
	s.ranged = keys.Class == vector.Ints && keys.Type.Precision == 0 && !s.empty
	if s.ranged {
		s.addIntegers(team, keys.Ints[:keys.Len])
	} else {
		s.addToBloomFilter(team, keys)
	}
	return s
}

func withoutNulls(team parallel.Team, v *vector.Vector) *vector.Vector {
	return vector.Concat(team, parallel.Map(team, v.Len, func(from, to int) *vector.Vector {
		var part vector.Vector
		part.Slice(v, from, to)
		present := vector.New(v.Type, 0)
		present.AppendRows(&part, vector.Where(nil, part.Nulls, false))
		return present
	}))
}

func (s *Set) addIntegers(team parallel.Team, keys []int64) {
	n := len(keys)
	low, high, ascend := rangeOf(team, keys)
	s.low, s.high = low, high
	s.exact = uint64(high-low) < uint64(min(max(1<<16, 16384*n), max(1<<26, 64*n)))
	if s.exact {
		s.bits = parallel.Zeros[uint64](team, nil, int(high-low)/64+2) // The last word stays empty, and answers for values out of range.
		setBits(team, s.bits, n, ascend, func(from int, positions []uint64) {
			for i, key := range keys[from : from+len(positions)] {
				positions[i] = uint64(key - low)
			}
		})
		return
	}
	s.bits = parallel.Zeros[uint64](team, nil, 1<<bits.Len(uint(max(min(4*n, 1<<15), n/4, 1<<10))))
	shift := scatterShift(s.bits)
	setBits(team, s.bits, n, false, func(from int, positions []uint64) {
		for i, key := range keys[from : from+len(positions)] {
			positions[i] = uint64(key) * scatter >> shift
		}
	})
}

func (s *Set) addToBloomFilter(team parallel.Team, keys *vector.Vector) {
	words := parallel.Zeros[uint64](team, nil, 1<<bits.Len(uint(keys.Len/4)))
	s.bits = words
	hashesOf := func(from int, hashes []uint64) {
		var part vector.Vector
		part.Slice(keys, from, from+len(hashes))
		clear(hashes)
		new(vector.Hasher).Add(hashes, &part)
	}
	add := func(_ int, hashes []uint64, _ []int32) {
		for _, hash := range hashes {
			words[int(hash>>32)&(len(words)-1)] |= bloomBits(hash)
		}
	}
	if team.Helps(keys.Len) {
		parallel.Divide(team, keys.Len, 32+parallel.ShiftFor(len(words)), hashesOf).Each(team, add)
		return
	}
	hashes := make([]uint64, keys.Len)
	hashesOf(0, hashes)
	add(0, hashes, nil)
}

// scatter spreads integers over the top bits of a word.
const scatter = 0x9e3779b97f4a7c15

func scatterShift(words []uint64) uint { return uint(bits.LeadingZeros(uint(len(words)*64-1))) & 63 }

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
