package keys

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Matcher tests rows against a Set. It holds one worker's scratch space, and caches the outcome for each entry of a
// dictionary.
type Matcher struct {
	set           *Set
	hasher        vector.Hasher
	hashes        []uint64
	passes        []bool
	flat          vector.Vector
	dictID        uint64
	entries, mask vector.Vector // whether each entry of that dictionary passes
}

// NewMatcher makes a Matcher for one worker.
func (s *Set) NewMatcher() *Matcher { return &Matcher{set: s} }

// Select lists the rows of v that may be keys, reusing rows.
func (s *Matcher) Select(v *vector.Vector, rows []int32) []int32 {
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

func (s *Matcher) selectFlat(v *vector.Vector, rows []int32) []int32 {
	s.passes = memory.Resize(s.passes, v.Len)
	s.test(s.passes, v)
	return vector.Where(rows, s.passes, true)
}

func (s *Matcher) test(passes []bool, v *vector.Vector) {
	words := s.set.bits
	if s.set.exact {
		testBitmap(passes, v.Ints, words, s.set.low)
		return
	}
	if s.set.ranged {
		testScattered(passes, v.Ints, words)
		return
	}
	s.hashes = memory.ExtendZero(s.hashes[:0], v.Len)
	s.hasher.Add(s.hashes, v)
	for i, hash := range s.hashes[:len(passes)] {
		want := bloomBits(hash)
		passes[i] = words[int(hash>>32)&(len(words)-1)]&want == want
	}
}

// testBitmap is a separate function so that its variables stay in registers.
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

//go:noinline
func testScattered(passes []bool, values []int64, words []uint64) {
	shift := scatterShift(words)
	for i, x := range values[:len(passes)] {
		at := uint64(x) * scatter >> shift
		passes[i] = words[at>>6]&(1<<(at&63)) != 0
	}
}
