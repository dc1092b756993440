package keys

import (
	"math/bits"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	mostDirectBits = 26
	sparseBits     = 12
)

// plan chooses the layout that holds the present keys and n more rows, and puts the present keys into it.
func (x *index) plan(team parallel.Team, words [][]int64, n int) {
	total := 0
	for j := range x.words {
		w := &x.words[j]
		if !w.used && words[j] != nil {
			w.used = true
			w.values = memory.ExtendZero(memory.Resize(w.values, x.count+n)[:0], x.count)
		}
		switch {
		case !w.used:
		case j%2 == 1: // a NULL flag
			w.bits = 1
		case x.mode != hashed:
			w.cover(words[j], x.count == 0, x.mode == ordered)
		}
		w.shift = uint8(min(total, 64))
		total += int(w.bits)
	}
	if x.mode != hashed && total > mostDirectBits && total < 48 {
		x.shareSpareBits(48 - total)
	}
	// An array is quicker than slots, so it may be mostly empty. A table that still grows is likely to fill more of it.
	entriesPerKey := 32
	if x.final {
		entriesPerKey = 8
	}
	switch {
	case total > 64 || x.mode == hashed:
		x.mode = hashed
	case total <= mostDirectBits && 1<<total <= max(4096, min(32*x.rows, max(1<<21, entriesPerKey*(x.count+n)))):
		x.mode, x.array = direct, parallel.Zeros(team, x.array, 1<<total)
	default:
		x.mode = packed
	}
	if x.mode != direct {
		// Room for a second batch, or a table that is reused would be planned again at once.
		size := bits.Len(uint(2*(x.count+n) - 1))
		if x.count > 0 && size < 20 {
			size++
		}
		if x.final { // in a sparse table a probe's branches are well predicted
			size = max(size, min(size+3, sparseBits))
		}
		size = max(size, min(bits.Len(uint(cap(x.slots)))-1, size+4))
		x.slots = parallel.Zeros(team, x.slots, 1<<size)
		x.shift = uint8(64 - size)
	}
	x.refill()
}

// shareSpareBits widens the words' ranges by some spare bits. A key that is too wide to index an array loses nothing
// by that, and is planned again less often.
func (x *index) shareSpareBits(spare int) {
	extra, shift := uint8(spare/(len(x.words)/2)), uint8(0)
	for j := 0; extra > 0 && j < len(x.words); j++ {
		w := &x.words[j]
		if j%2 == 0 {
			w.low -= (1<<(w.bits+extra) - 1<<w.bits) / 4
			w.bits += extra
		}
		w.shift, shift = shift, shift+w.bits
	}
}

// cover widens the word's range to hold values. It at least doubles, so that this happens seldom.
func (w *word) cover(values []int64, empty, unmeasured bool) {
	low, high := vector.Extremes(values)
	if unmeasured {
		low, high = min(low, w.values[0]), max(high, w.values[len(w.values)-1])
	}
	if empty || unmeasured {
		w.low, w.bits = low, uint8(bits.Len64(uint64(high-low)))
		return
	}
	if (uint64(low-w.low)|uint64(high-w.low))>>w.bits == 0 && low-w.low <= high-w.low {
		return
	}
	extendsDown := low < w.low
	oldLow, oldHigh := vector.Extremes(w.values)
	low, high = min(low, oldLow), max(high, oldHigh)
	w.bits = min(max(w.bits+1, uint8(bits.Len64(uint64(high-low)))), 64)
	w.low = low
	if extendsDown && w.bits < 64 { // leave half of the spare room below
		w.low -= int64((1<<w.bits - 1 - uint64(high-low)) / 2)
	}
}

func (x *index) refill() {
	var keys [1024]uint64
	words := make([][]int64, len(x.words))
	for from := 0; from < x.count; from += len(keys) {
		n := min(len(keys), x.count-from)
		for j, w := range x.words {
			if w.used {
				words[j] = w.values[from : from+n]
			}
		}
		x.pack(words, keys[:n])
		for i, key := range keys[:n] {
			id := int32(from + i + 1)
			if x.mode == direct {
				x.array[key] = id
				continue
			}
			at := x.homeSlot(key)
			for x.slots[at].id != 0 {
				at = (at + 1) & (len(x.slots) - 1)
			}
			x.slots[at] = slot{key, id}
		}
	}
}
