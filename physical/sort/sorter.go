// Package sort orders rows. It radix-sorts normalized keys together with row numbers, and then moves each row once.
package sort

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Sorter computes the order of a batch's rows, without moving them. It belongs to one worker, and reuses its buffers
// from one batch to the next.
//
// Each row becomes a 64-bit item: the row's number in the low bits, and as many leading bits of its sort keys as fit
// above that. The items are radix-sorted. Each run of items that tie is then sorted in the same way by the keys' next
// bits. The row's number makes the sort stable.
type Sorter struct {
	batch        *vector.Batch
	keys         []vector.SortKey
	columns      []*vector.Vector // for each key: flat, and of class Bools, Ints, Floats or Strings
	scratch      []vector.Vector
	items, spare []uint64
	order        []int32
	rowBits      uint
	dictionaries *Sorter // ranks their entries
	ranks        []int64
}

const (
	fewRows     = 2  // are compared directly
	fewBits     = 32 // tell most numbers apart
	widestDigit = 12
	stringChunk = 7 // bytes of a string in a word; the eighth says how many are left
)

// Order lists b's rows in the order of keys. The list lasts until the next call.
func (s *Sorter) Order(b *vector.Batch, keys []vector.SortKey) []int32 {
	s.batch, s.keys, s.columns = b, keys, s.columns[:0]
	s.scratch = memory.ExtendZero(s.scratch, len(keys))
	for k, key := range keys {
		s.columns = append(s.columns, s.normalised(b.Columns[key.Column], &s.scratch[k]))
	}
	s.items = memory.Resize(s.items, b.Len)
	s.spare = memory.Resize(s.spare, b.Len)
	s.order = memory.Resize(s.order, b.Len)
	for i := range s.items {
		s.items[i] = uint64(i)
	}
	s.rowBits = uint(bits.Len(uint(b.Len)))
	s.sortByKey(0, b.Len, 0)
	for i, item := range s.items {
		s.order[i] = int32(item & s.rowMask())
	}
	return s.order
}

func (s *Sorter) rowMask() uint64 { return 1<<(s.rowBits&63) - 1 }

func (s *Sorter) normalised(v, scratch *vector.Vector) *vector.Vector {
	flat := cmp.Or(v.Dict, v)
	if flat.Class > vector.Floats && flat.Len < v.Len/2 {
		return s.ranked(v, scratch)
	}
	if flat.Class != vector.Wides && flat.Class < vector.Lists {
		return v.Flat(scratch)
	}
	scratch.Reset(types.Binary, v.Len)
	for i := range v.Len {
		start := len(scratch.Data)
		scratch.Data = vector.AppendKey(scratch.Data, v, i)
		scratch.EndBytes(i, start)
		if scratch.Data[start] == 0 {
			scratch.SetNull(i)
		}
	}
	return scratch
}

// ranked replaces each dictionary code with the rank of its entry, so that the rows can be sorted as integers.
func (s *Sorter) ranked(v, out *vector.Vector) *vector.Vector {
	if s.dictionaries == nil {
		s.dictionaries = new(Sorter)
	}
	dict := v.Dict
	order := s.dictionaries.Order(&vector.Batch{Len: dict.Len, Columns: []*vector.Vector{dict}}, []vector.SortKey{{}})
	s.ranks = memory.ExtendZero(s.ranks[:0], dict.Len)
	for i := 1; i < len(order); i++ {
		s.ranks[order[i]] = s.ranks[order[i-1]] + int64(vector.Bit(vector.Compare(dict, int(order[i]), dict, int(order[i-1])) != 0))
	}
	out.Take(&vector.Vector{Type: types.Long, Class: vector.Ints, Len: dict.Len, Ints: s.ranks, Nulls: dict.Nulls}, v.Codes)
	return out
}

// sortByKey sorts the items from up to to, which tie on the keys before k.
func (s *Sorter) sortByKey(from, to, k int) {
	if k == len(s.keys) || to-from < 2 {
		return
	}
	if nulls := s.columns[k].Nulls; len(nulls) > 0 {
		last := s.keys[k].NullsLast
		middle := from + s.partition(from, to, nulls, !last)
		if last {
			s.sortByKey(middle, to, k+1)
			to = middle
		} else {
			s.sortByKey(from, middle, k+1)
			from = middle
		}
	}
	s.sortByValue(from, to, k, 0)
}

// partition moves the rows whose flag is first to the front, keeping their order, and counts them.
func (s *Sorter) partition(from, to int, flags []bool, first bool) int {
	items, rest, n := s.items[from:to], s.spare[from:to], 0
	rowMask := s.rowMask()
	for i, item := range items {
		items[n], rest[i-n] = item, item
		n += vector.Bit(flags[item&rowMask] == first)
	}
	copy(items[n:], rest)
	return n
}

// sortByValue sorts items whose key k is not NULL, and that tie on its first depth bytes.
func (s *Sorter) sortByValue(from, to, k, depth int) {
	items, words := s.items[from:to], s.spare[from:to]
	rowBits, rowMask := s.rowBits&63, s.rowMask()
	if len(items) <= fewRows || depth > 64*stringChunk {
		slices.SortStableFunc(items, func(a, b uint64) int {
			return vector.CompareRows(s.batch, int(a&rowMask), s.batch, int(b&rowMask), s.keys[k:])
		})
		return
	}
	isString, room := s.columns[k].Class == vector.Strings, 64-int(rowBits)
	if !isString || len(items) < 1<<widestDigit { // else more passes would cost more than the ties do
		room = min(room, fewBits)
	}
	width, exact := s.pack(items, words, k, depth, 0, room)
	next := k + 1 // the first key that ties may differ in, if this one was exact
	for whole := exact && !isString; whole && width <= bits.Len(uint(len(items))) && s.packs(next); next += vector.Bit(whole) {
		width, whole = s.pack(items, words, next, 0, width, min(64-int(rowBits), fewBits+width/2))
	}
	radixSort(items, words, rowBits, width)
	if exact && !isString && next == len(s.keys) {
		return
	}
	for start, end := 0, 1; start < len(items); start, end = end, end+1 {
		for end < len(items) && items[end]>>rowBits == items[start]>>rowBits {
			end++
		}
		switch {
		case end-start == 1:
		case !exact:
			s.sortByValue(from+start, from+end, k, depth)
		case isString && s.columns[k].Spans[items[start]&rowMask].Len() > depth+stringChunk:
			s.sortByValue(from+start, from+end, k, depth+stringChunk)
		default:
			s.sortByKey(from+start, from+end, next)
		}
	}
}

func (s *Sorter) packs(k int) bool {
	return k < len(s.keys) && s.columns[k].Class != vector.Strings && len(s.columns[k].Nulls) == 0
}

// pack appends the leading bits of key k to the used bits of each item, up to room bits in all. It returns the new
// number of bits, and whether the whole key fitted.
func (s *Sorter) pack(items, words []uint64, k, depth, used, room int) (width int, exact bool) {
	low, needed := s.load(items, words, k, depth)
	taken := max(min(needed, room-used), 0)
	rowBits, rowMask, kept := s.rowBits&63, s.rowMask(), uint64(1)<<used-1
	for i, word := range words {
		items[i] = ((items[i]>>rowBits&kept)<<taken|(word-low)>>(needed-taken))<<rowBits | items[i]&rowMask
	}
	return used + taken, taken == needed
}

// load fills words with key k of each item, ascending as the key sorts, and gives their range.
func (s *Sorter) load(items, words []uint64, k, depth int) (low uint64, width int) {
	v, rowMask := s.columns[k], s.rowMask()
	words = words[:len(items)]
	switch v.Class {
	case vector.Ints:
		for i, item := range items {
			words[i] = uint64(v.Ints[item&rowMask]) ^ 1<<63
		}
	case vector.Floats:
		for i, item := range items {
			words[i] = uint64(vector.OrderedBits(v.Floats[item&rowMask])) ^ 1<<63
		}
	case vector.Bools:
		for i, item := range items {
			words[i] = uint64(vector.Bit(v.Bools[item&rowMask]))
		}
	default:
		for i, item := range items {
			words[i] = stringWord(v.Data, v.Spans[item&rowMask], depth)
		}
	}
	flip, low, high := -uint64(vector.Bit(s.keys[k].Descending)), ^uint64(0), uint64(0)
	for i, word := range words {
		word ^= flip
		words[i], low, high = word, min(low, word), max(high, word)
	}
	return low, bits.Len64(high - low)
}

func stringWord(data []byte, span vector.Span, depth int) uint64 {
	at, left := span.Offset()+depth, min(span.Len()-depth, stringChunk+1)
	var word uint64
	if at+8 <= len(data) {
		word = binary.BigEndian.Uint64(data[at:])
	} else {
		var padded [8]byte
		copy(padded[:], data[at:])
		word = binary.BigEndian.Uint64(padded[:])
	}
	return word&^(^uint64(0)>>(8*min(left, stringChunk))) | uint64(left)
}

// radixSort sorts items by the width bits above the row's number, keeping the order of ties.
func radixSort(items, spare []uint64, rowBits uint, width int) {
	if width == 0 || slices.IsSorted(items) {
		return
	}
	if len(items) < 48 {
		insertionSort(items)
		return
	}
	countBits := bits.Len(uint(len(items)))
	digit := min(widestDigit, countBits)
	// Two passes over the leading bits tell most items apart, unless the items are very many.
	rest := width - 2*digit
	if rest <= 0 || countBits > 2*digit-4 {
		sortByDigits(items, spare, rowBits, width, digit)
		return
	}
	tied := (rowBits + uint(rest)) & 63
	sortByDigits(items, spare, tied, 2*digit, digit)
	for at := 1; at < len(items); at++ {
		if items[at] >= items[at-1] {
			continue
		}
		from, leading := at-1, items[at]>>tied
		for from > 0 && items[from-1]>>tied == leading {
			from--
		}
		for at < len(items) && items[at]>>tied == leading {
			at++
		}
		radixSort(items[from:at], spare[from:at], rowBits, rest)
	}
}

// sortByDigits sorts items by the width bits above their lowest ones, in stable passes from the least significant digit.
func sortByDigits(items, spare []uint64, lowest uint, width, digit int) {
	passes := (width + digit - 1) / digit
	digit = (width + passes - 1) / passes
	var table []int32
	if digit <= 8 { // so that a short run does not pay for clearing the larger table
		table = make([]int32, 1<<8)
	} else {
		table = make([]int32, 1<<widestDigit)
	}
	starts, mask := table[:1<<digit], uint64(1)<<digit-1
	src, dst := items, spare
	for pass := range passes {
		shift := (lowest + uint(pass*digit)) & 63
		clear(starts)
		for _, item := range src {
			starts[item>>shift&mask]++
		}
		var total int32
		for d, count := range starts {
			starts[d], total = total, total+count
		}
		for _, item := range src {
			d := item >> shift & mask
			dst[starts[d]] = item
			starts[d]++
		}
		src, dst = dst, src
	}
	if passes%2 == 1 {
		copy(items, src)
	}
}

func insertionSort(items []uint64) {
	for i, item := range items {
		for ; i > 0 && items[i-1] > item; i-- {
			items[i] = items[i-1]
		}
		items[i] = item
	}
}
