package parquet

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/parquet-go/bitpack"

	"github.com/shoal-engine/shoal/internal/memory"
)

var errShortPage = errors.New("a page holds fewer values than its header states")

// hybrid reads the RLE/bit-packing hybrid encoding, which holds levels and dictionary codes. It moves forwards only.
type hybrid struct {
	data       []byte // the runs to come, followed by padding
	width      uint
	start, end int    // the positions that the present run covers
	packed     []byte // its bits, with padding, or nil if it repeats value
	value      int32
}

// seek moves to the run that holds a position.
func (h *hybrid) seek(position int) error {
	for position >= h.end {
		header, n := binary.Uvarint(h.data)
		if n <= 0 || header > math.MaxUint32 {
			return errShortPage
		}
		count, rest := int(header>>1), h.data[n:]
		var size int
		if header&1 == 0 {
			size = int(h.width+7) / 8
			if size > len(rest) {
				return errShortPage
			}
			h.packed, h.value = nil, int32(binary.LittleEndian.Uint32(rest[:4])&(1<<(8*size)-1))
			if uint64(uint32(h.value))>>h.width != 0 {
				return errors.New("a run's value has more bits than its page states")
			}
		} else {
			size, count = count*int(h.width), count*8
			if size > len(rest) { // some writers leave out the unused end of the last run
				size, count = len(rest), len(rest)*8/int(h.width)
			}
			h.packed, h.value = rest[:size+padding], 0
			if h.width == 0 {
				h.packed = nil
			}
		}
		h.data, h.start, h.end = rest[size:], h.end, h.end+count
	}
	return nil
}

// at unpacks the i-th value of the present run.
func (h *hybrid) at(i int) int32 {
	bit := uint(i) * h.width
	return int32(binary.LittleEndian.Uint64(h.packed[bit/8:]) >> (bit % 8) & (1<<(h.width&63) - 1))
}

// read fills dst with the values from a position on.
func (h *hybrid) read(dst []int32, from int) error {
	for len(dst) > 0 {
		if err := h.seek(from); err != nil {
			return err
		}
		run := dst[:min(len(dst), h.end-from)]
		dst, from = dst[len(run):], from+len(run)
		if h.packed == nil {
			memory.Fill(run, h.value)
			continue
		}
		i := from - len(run) - h.start
		for ; i%8 != 0 && len(run) > 0; i, run = i+1, run[1:] {
			run[0] = h.at(i)
		}
		if len(run) > 0 {
			bitpack.Unpack(run, h.packed[i/8*int(h.width):], h.width)
		}
	}
	return nil
}

// pick unpacks only the values at from plus each of rows, which never descend.
func (h *hybrid) pick(dst []int32, from int, rows []int32) error {
	for len(rows) > 0 {
		if err := h.seek(from + int(rows[0])); err != nil {
			return err
		}
		n, end := 0, h.end-from
		if h.packed != nil {
			n = pickPacked(dst, rows, h.packed, h.width, from-h.start, end)
		} else {
			for ; n < len(rows) && int(rows[n]) < end; n++ {
				dst[n] = h.value
			}
		}
		dst, rows = dst[n:], rows[n:]
	}
	return nil
}

// pickPacked unpacks the values at shift plus each of the rows before end, and returns how many those are.
func pickPacked(dst, rows []int32, packed []byte, width uint, shift, end int) int {
	dst = dst[:len(rows)]
	mask := uint64(1)<<(width&63) - 1
	for i, row := range rows {
		if int(row) >= end {
			return i
		}
		bit := uint(int(row)+shift) * width
		dst[i] = int32(binary.LittleEndian.Uint64(packed[bit/8:bit/8+8]) >> (bit % 8) & mask)
	}
	return len(rows)
}

// allBelow reports whether every code, of so many bits, is in [0, limit). It tests two in each word.
func allBelow(codes []int32, width uint, limit int) bool {
	if 1<<width <= limit {
		return true
	}
	bias := uint64(1<<31-limit) * (1<<32 + 1)
	var seen uint64
	blocks := memory.View[[8]uint64](memory.Bytes(codes))
	if width == 32 { // a negative code could carry into its neighbour
		blocks = nil
	}
	for i := range blocks {
		w := &blocks[i]
		seen |= (w[0] + bias) | (w[1] + bias) | (w[2] + bias) | (w[3] + bias)
		seen |= (w[4] + bias) | (w[5] + bias) | (w[6] + bias) | (w[7] + bias)
	}
	for _, code := range codes[16*len(blocks):] {
		seen |= uint64(uint32(code)) | uint64(uint32(code)+uint32(bias))
	}
	return seen&(1<<63|1<<31) == 0
}
