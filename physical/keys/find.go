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
		array, low, last := x.array, x.words[0].low, uint64(1)<<x.words[0].bits-1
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
	for from := 0; from < len(keys); from += touchedRows {
		to := min(from+touchedRows, len(keys))
		x.touch(keys[from:to])
		x.findSlots(keys[from:to], ids[from:to])
		if x.mode == hashed {
			x.confirm(words, keys, ids, from, to)
		}
	}
}

// findSlots takes all the keys one step at a time, as a branch on whether a probe ends would be guessed wrong.
func (x *index) findSlots(keys []uint64, ids []int32) {
	var open [touchedRows]uint8
	slots, mask, shift, n := x.slots, len(x.slots)-1, x.shift, 0
	for i, key := range keys[:len(ids)] {
		s := slots[home(key, shift)]
		ids[i], open[uint8(n)] = s.id-1, uint8(i)
		n += vector.Bit(s.key != key) & vector.Bit(s.id != 0)
	}
	for step := 1; n > 0; step++ {
		left := open[:n]
		n = 0
		for _, i := range left {
			key := keys[i]
			s := slots[(home(key, shift)+step)&mask]
			ids[i], open[uint8(n)] = s.id-1, i
			n += vector.Bit(s.key != key) & vector.Bit(s.id != 0)
		}
	}
}

// confirm checks the words of the rows whose hash was found.
func (x *index) confirm(words [][]int64, keys []uint64, ids []int32, from, to int) {
	var differs [touchedRows]int64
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
