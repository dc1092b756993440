package keys

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func (x *index) find(words [][]int64, ids []int32, scratch *[]uint64) {
	if x.count == 0 {
		for i := range ids {
			ids[i] = -1
		}
		return
	}
	if x.mode == direct && len(words) == 2 && words[1] == nil {
		array := x.array
		low := x.words[0].low
		last := uint64(1)<<x.words[0].bits - 1
		for i, w := range words[0][:len(ids)] {
			key := uint64(w - low)
			ids[i] = (array[key&last] - 1) | -int32(vector.Bit(key > last))
		}
		return
	}
	*scratch = memory.Resize(*scratch, len(ids))
	keys := *scratch
	inRange := x.pack(words, keys)
	x.findKeys(words, keys, ids)
	if x.mode == packed && len(words) == 2 && words[1] == nil && !x.words[1].used {
		return // a lone word is its own key, in range or not
	}
	for j := 0; j < len(words) && !inRange; j++ {
		if w := x.words[j]; x.mode != hashed || !w.used {
			for i, value := range words[j] {
				ids[i] |= -int32(vector.Bit(uint64(value-w.low)>>w.bits != 0))
			}
		}
	}
}

func (x *index) findKeys(words [][]int64, keys []uint64, ids []int32) {
	if x.mode == direct {
		mask := uint64(len(x.array) - 1)
		for i, key := range keys {
			ids[i] = x.array[key&mask] - 1
		}
		return
	}
	for from := 0; from < len(keys); from += prefetchRows {
		to := min(from+prefetchRows, len(keys))
		x.prefetch(keys[from:to])
		x.findSlots(keys[from:to], ids[from:to])
		if x.mode == hashed {
			x.verifyHashed(words, keys, ids, from, to)
		}
	}
}

// findSlots looks up keys by linear probing. It advances all the unfinished probes one step at a time, because a
// branch on whether a probe has ended would often be mispredicted.
func (x *index) findSlots(keys []uint64, ids []int32) {
	var open [prefetchRows]uint8
	slots, mask, shift, n := x.slots, len(x.slots)-1, x.shift&63, 0
	for i, key := range keys[:len(ids)] {
		s := slots[key>>shift]
		ids[i], open[uint8(n)] = s.id-1, uint8(i)
		n += vector.Bit(s.key != key) & vector.Bit(s.id != 0)
	}
	for step := 1; n > 0; step++ {
		left := open[:n]
		n = 0
		for _, i := range left {
			key := keys[i]
			s := slots[(int(key>>shift)+step)&mask]
			ids[i], open[uint8(n)] = s.id-1, i
			n += vector.Bit(s.key != key) & vector.Bit(s.id != 0)
		}
	}
}

// verifyHashed compares the words of each row whose hash was found, and probes again for those that only collided.
func (x *index) verifyHashed(words [][]int64, keys []uint64, ids []int32, from, to int) {
	var differs [prefetchRows]int64
	for j := range x.words {
		if w := &x.words[j]; w.used {
			for i, id := range ids[from:to] {
				differs[uint8(i)] |= (w.values[max(id, 0)] ^ wordAt(words[j], from+i)) &^ int64(id>>31)
			}
		}
	}
	for i, difference := range differs[:to-from] {
		if difference != 0 {
			ids[from+i] = x.probeHashed(words, from+i, keys[from+i]).id - 1
		}
	}
}
