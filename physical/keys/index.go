package keys

import (
	"math/bits"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	cachedSlots  = 1 << 15 // a larger table does not fit in the cache, so its slots are prefetched
	prefetchRows = 256     // the rows in one round of prefetching; a position among them fits in a byte
)

// index gives an id to each distinct tuple of 64-bit words. Each key column contributes two words: its value and its
// NULL flag.
//
// The index picks the cheapest [mode] that fits the keys so far. When a new key lies outside the planned ranges, or
// the table is half full, [index.plan] chooses again and reinserts all keys. The hash modes use open addressing with
// linear probing.
type index struct {
	words []word
	count int
	rows  int // how many have been inserted, repeats included
	mode  mode
	final bool    // it is laid out once, and then only searched
	array []int32 // by packed key: the id plus 1
	slots []slot
	shift uint8   // turns a hash into a position in slots
	fresh []int32 // the rows of the batch in hand that brought new keys

	last         int64 // the key that an ordered table took last, which a reset keeps
	hasLast      bool
	hasDecreased bool
}

type mode uint8

const (
	unplanned mode = iota
	ordered        // the key is one word that has never decreased, so only the last key can recur
	direct         // the packed key indexes array
	packed         // the packed key is in the slot
	hashed         // a hash of the words is in the slot, and the words are compared
)

type slot struct {
	key uint64
	id  int32 // plus 1; 0 is empty
}

// word describes one position of the tuples. An unused position is 0 in all of them, as is the NULL flag of a column
// without NULLs.
type word struct {
	used        bool
	values      []int64 // by id
	low         int64   // packs as 0
	bits, shift uint8
}

// reset keeps the layout of a table that was well filled, since the next keys are likely to be alike.
func (x *index) reset() {
	if x.mode <= direct || x.final || x.count <= len(x.slots)/16 {
		x.forget()
		return
	}
	x.count, x.rows = 0, 0
	for i := range x.words {
		x.words[i].values = x.words[i].values[:0]
	}
	clear(x.slots)
}

func (x *index) forget() {
	x.count, x.rows, x.mode = 0, 0, unplanned
	for i := range x.words {
		x.words[i] = word{values: x.words[i].values[:0]}
	}
}

// build inserts all the rows that an empty index will have.
func (x *index) build(words [][]int64, ids []int32, scratch *[]uint64) {
	x.rows, x.final = len(ids), true
	x.plan(parallel.Team{}, words, len(ids))
	part := make([][]int64, len(words))
	for from := 0; from < len(ids); from += vector.BatchRows {
		to := min(from+vector.BatchRows, len(ids))
		x.insert(sliceWords(part, words, from, to), ids[from:to], scratch)
	}
}

// sliceWords sets part to some rows of words, and returns it.
func sliceWords(part, words [][]int64, from, to int) [][]int64 {
	for j := range words {
		if words[j] != nil {
			part[j] = words[j][from:to]
		}
	}
	return part
}

func (x *index) size() int64 {
	size := 4 * len(x.array)
	if x.mode > direct {
		size = 32 * x.count
	}
	for _, w := range x.words {
		size += 8 * len(w.values)
	}
	return int64(size)
}

func (x *index) insert(words [][]int64, ids []int32, scratch *[]uint64) {
	n := len(ids)
	x.rows += n
	if x.staysOrdered(words) {
		x.insertOrdered(words[0], ids)
		return
	}
	*scratch = memory.Resize(*scratch, n)
	keys := *scratch
	if x.mode < direct || x.mode != direct && 2*(x.count+n) > len(x.slots) || !x.pack(words, keys) {
		x.plan(parallel.Team{}, words, n)
		x.pack(words, keys)
	}
	first := x.count
	x.fresh = memory.Resize(x.fresh, n)
	switch x.mode {
	case direct:
		x.insertDirect(keys, ids)
	case packed:
		x.insertPacked(keys, ids)
	default:
		x.insertHashed(words, keys, ids)
		return
	}
	for i := range x.words {
		if w := &x.words[i]; w.used {
			w.values = memory.Extend(w.values, x.count)
			if words[i] == nil {
				clear(w.values[first:])
			} else {
				vector.Gather(w.values[first:], words[i], x.fresh[:x.count-first])
			}
		}
	}
}

//go:noinline
func (x *index) insertDirect(keys []uint64, ids []int32) {
	array := x.array
	fresh := x.fresh
	first := int32(x.count)
	count := int32(x.count)
	for i, key := range keys[:len(ids)] {
		id := array[key]
		if id == 0 {
			fresh[count-first] = int32(i)
			count++
			id, array[key] = count, count
		}
		ids[i] = id - 1
	}
	x.count = int(count)
}

func (x *index) insertPacked(keys []uint64, ids []int32) {
	slots, mask, first, count := x.slots, len(x.slots)-1, int32(x.count), int32(x.count)
	for i, key := range keys[:len(ids)] {
		if i%prefetchRows == 0 {
			x.prefetch(keys[i:])
		}
		at := x.homeSlot(key)
		for slots[at].key != key && slots[at].id != 0 {
			at = (at + 1) & mask
		}
		if slots[at].id == 0 {
			x.fresh[count-first] = int32(i)
			count++
			slots[at] = slot{key, count}
		}
		ids[i] = slots[at].id - 1
	}
	x.count = int(count)
}

func (x *index) insertHashed(words [][]int64, keys []uint64, ids []int32) {
	for i := range x.words {
		if w := &x.words[i]; w.used {
			w.values = memory.Extend(w.values, x.count+len(ids))[:x.count]
		}
	}
	for i, key := range keys {
		if i%prefetchRows == 0 {
			x.prefetch(keys[i:])
		}
		s := x.probeHashed(words, i, key)
		if s.id == 0 {
			x.count++
			*s = slot{key, int32(x.count)}
			for j := range x.words {
				if w := &x.words[j]; w.used {
					w.values = append(w.values, wordAt(words[j], i))
				}
			}
		}
		ids[i] = s.id - 1
	}
}

func wordAt(words []int64, row int) int64 {
	if words == nil {
		return 0
	}
	return words[row]
}

// probeHashed finds a row's slot, or the empty one where it belongs.
func (x *index) probeHashed(words [][]int64, row int, key uint64) *slot {
	for at := x.homeSlot(key); ; at = (at + 1) & (len(x.slots) - 1) {
		if s := &x.slots[at]; s.id == 0 || s.key == key && x.equal(words, row, s.id-1) {
			return s
		}
	}
}

func (x *index) equal(words [][]int64, row int, id int32) bool {
	for j := range x.words {
		if w := &x.words[j]; w.used && w.values[id] != wordAt(words[j], row) {
			return false
		}
	}
	return true
}

func (x *index) homeSlot(key uint64) int { return int(key >> (x.shift & 63)) }

// prefetch loads the slots of the next rows in a loop without branches, so that their cache misses overlap.
func (x *index) prefetch(keys []uint64) {
	if len(x.slots) <= cachedSlots {
		return
	}
	var sum uint64
	for _, key := range keys[:min(len(keys), prefetchRows)] {
		sum += x.slots[x.homeSlot(key)].key
	}
	vector.Keep(sum)
}

// pack makes each row's key, and reports whether all the words were within the planned ranges.
func (x *index) pack(words [][]int64, keys []uint64) bool {
	inRange := x.combine(words, keys)
	if x.mode > direct {
		// The top bits choose the slot, so they must depend on all the others. Distinct keys stay distinct.
		for i, key := range keys {
			keys[i] = (key ^ key>>29) * 0xbf58476d1ce4e5b9
		}
	}
	return inRange
}

// combine makes one word of each row's words.
func (x *index) combine(words [][]int64, keys []uint64) bool {
	if w := x.words; len(w) == 2 && words[1] == nil && x.mode != hashed {
		var seen uint64
		low := w[0].low
		for i, value := range words[0][:len(keys)] {
			keys[i] = uint64(value - low)
			seen |= uint64(value - low)
		}
		return seen>>w[0].bits == 0
	}
	clear(keys)
	inRange := true
	for j := range x.words {
		w, values := &x.words[j], words[j]
		switch {
		case values == nil: // zeros, which pack and hash as nothing
		case !w.used:
			inRange = false
		case x.mode == hashed:
			salt := vector.Mix(uint64(j)) | 1
			for i, value := range values[:len(keys)] {
				hi, lo := bits.Mul64(uint64(value), salt)
				keys[i] += hi ^ lo
			}
		default:
			inRange = packWord(keys, values, w.low, w.shift)>>w.bits == 0 && inRange
		}
	}
	return inRange
}

// packWord returns all the bits that it has seen. It is a separate function so that its variables stay in registers.
//
//go:noinline
func packWord(keys []uint64, values []int64, low int64, shift uint8) (seen uint64) {
	for i, value := range values[:len(keys)] {
		offset := uint64(value - low)
		seen |= offset
		keys[i] |= offset << (shift & 63)
	}
	return seen
}
