package parquet

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// bytesDictionary numbers distinct byte arrays, and keeps them as a PLAIN page.
type bytesDictionary struct {
	page    buffer
	entries buffer // of vector.Span, into page
	slots   buffer // of bytesSlot

	// The entries of an incoming dictionary are looked up once each, when a row first uses them.
	source   uint64
	remapped buffer // of int32: a code plus one, or 0
}

// bytesSlot holds a value of up to 15 bytes whole, with its length, and the hash of a longer one.
type bytesSlot struct {
	key  [2]uint64
	code int32 // plus one; 0 in an empty slot
}

const (
	slotSize  = int(unsafe.Sizeof(bytesSlot{}))
	inlineKey = 15
)

func (d *bytesDictionary) len() int             { return len(d.entries) / 8 }
func (d *bytesDictionary) spans() []vector.Span { return memory.View[vector.Span](d.entries) }

// keep drops all but the first n entries. Nothing may be looked up afterwards.
func (d *bytesDictionary) keep(n int) {
	if n < d.len() {
		d.page, d.entries = d.page[:d.spans()[n].Offset()-4], d.entries[:8*n]
	}
	release(&d.slots, &d.remapped)
}

// remaps reports whether it pays to keep a code for each entry of v's dictionary, from which n rows come.
func (d *bytesDictionary) remaps(v *vector.Vector, n int) bool {
	if d.source != v.DictID {
		if v.Dict.Len > 16*n {
			return false
		}
		d.source = v.DictID
		clear(d.remapped.resize(4 * v.Dict.Len))
	}
	return true
}

// remap does what code does for the rows of a dictionary vector, and looks each of its entries up only once.
func (d *bytesDictionary) remap(codes []int32, v *vector.Vector, rows []int32) bool {
	if rows == nil {
		copy(codes, v.Codes)
	} else {
		vector.Gather(codes, v.Codes, rows)
	}
	remapped := memory.View[int32](d.remapped)
	for i, from := range codes {
		if remapped[from] == 0 {
			if !d.code(codes[i:i+1], v.Dict.Spans[from:from+1], v.Dict.Data) {
				return false
			}
			remapped[from] = codes[i] + 1
		}
		codes[i] = remapped[from] - 1
	}
	return true
}

// code finds or adds each value, and fails when the dictionary is full.
func (d *bytesDictionary) code(codes []int32, spans []vector.Span, data []byte) bool {
	if len(d.slots) == 0 {
		d.grow()
	}
	slots := memory.View[bytesSlot](d.slots)
	for i, span := range spans {
		var head, tail uint64
		switch from, size := span.Offset(), span.Len(); {
		case size > inlineKey:
			head, tail = xxh3.Hash(data[from:from+size]), 255<<56
		case from+16 <= len(data):
			masks := &keyMasks[size]
			head = binary.LittleEndian.Uint64(data[from:from+8]) & masks[0]
			tail = binary.LittleEndian.Uint64(data[from+8:from+16])&masks[1] | uint64(size)<<56
		default:
			var padded [16]byte
			copy(padded[:], data[from:from+size])
			head, tail = binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])|uint64(size)<<56
		}
		for at := hashKey(head, tail); ; at++ {
			slot := &slots[at&uint64(len(slots)-1)]
			if slot.code == 0 {
				if !d.insert(slot, head, tail, data[span.Offset():span.End()]) {
					return false
				}
				codes[i], slots = int32(d.len()-1), memory.View[bytesSlot](d.slots)
				break
			}
			if slot.key[0] == head && slot.key[1] == tail &&
				(span.Len() <= inlineKey || d.holds(slot.code-1, data[span.Offset():span.End()])) {
				codes[i] = slot.code - 1
				break
			}
		}
	}
	return true
}

var keyMasks = func() (masks [inlineKey + 1][2]uint64) {
	for size := range masks {
		masks[size] = [2]uint64{1<<(8*size) - 1, 1<<(8*max(0, size-8)) - 1}
	}
	return masks
}()

func hashKey(head, tail uint64) uint64 {
	high, low := bits.Mul64(head^0xa0761d6478bd642f, tail^goldenRatio)
	return (high ^ low) * goldenRatio >> 40
}

func (d *bytesDictionary) holds(code int32, value []byte) bool {
	span := d.spans()[code]
	return string(d.page[span.Offset():span.End()]) == string(value)
}

func (d *bytesDictionary) insert(slot *bytesSlot, head, tail uint64, value []byte) bool {
	if d.len() == maxDictionaryEntries || len(d.page)+len(value) > maxDictionaryBytes {
		return false
	}
	grown[vector.Span](&d.entries, 1)[0] = vector.MakeSpan(len(d.page)+4, len(value))
	room := d.page.grow(4 + len(value))
	binary.LittleEndian.PutUint32(room, uint32(len(value)))
	copy(room[4:], value)
	*slot = bytesSlot{[2]uint64{head, tail}, int32(d.len())}
	// A small table is kept nearly empty, as each collision is a mispredicted branch for many rows.
	if slots := len(d.slots) / slotSize; 2*d.len() > slots || slots < 1024 && 16*d.len() > slots {
		d.grow()
	}
	return true
}

func (d *bytesDictionary) grow() {
	old := d.slots
	d.slots = nil
	clear(d.slots.resize(max(64*slotSize, 4*len(old))))
	slots := memory.View[bytesSlot](d.slots)
	for _, slot := range memory.View[bytesSlot](old) {
		if slot.code == 0 {
			continue
		}
		at := hashKey(slot.key[0], slot.key[1])
		for slots[at&uint64(len(slots)-1)].code != 0 {
			at++
		}
		slots[at&uint64(len(slots)-1)] = slot
	}
	old.release()
}
