package parquet

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/parquet-go/bitpack"

	"github.com/shoal-engine/shoal/internal/memory"
)

var errShortPage = errors.New("a page holds fewer values than its header states")

// hybrid reads Parquet's mix of repeated and bit-packed runs, forwards only.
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
			if size = int(h.width+7) / 8; size > len(rest) {
				return errShortPage
			}
			h.packed, h.value = nil, int32(binary.LittleEndian.Uint32(rest[:4])&(1<<(8*size)-1))
		} else {
			size, count = count*int(h.width), count*8
			if size > len(rest) { // some writers leave out the unused end of the last run
				size, count = len(rest), len(rest)*8/int(h.width)
			}
			if h.packed, h.value = rest[:size+padding], 0; h.width == 0 {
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
			fill(run, h.value)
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
	dst = dst[:len(rows)]
	for i, row := range rows {
		position := from + int(row)
		if position >= h.end {
			if err := h.seek(position); err != nil {
				return err
			}
		}
		if dst[i] = h.value; h.packed != nil {
			dst[i] = h.at(position - h.start)
		}
	}
	return nil
}

// allBelow reports whether every code is in [0, limit). It tests two in each word.
func allBelow(codes []int32, limit int) bool {
	bias := uint64(1<<31-limit) * (1<<32 + 1)
	var seen uint64
	words := view[uint64](memory.Bytes(codes))
	for ; len(words) >= 4; words = words[4:] {
		seen |= (words[0] + bias) | (words[1] + bias) | (words[2] + bias) | (words[3] + bias)
		seen |= words[0] | words[1] | words[2] | words[3]
	}
	for _, code := range codes[len(codes)&^7:] {
		seen |= uint64(uint32(code)) | (uint64(uint32(code)) + bias)
	}
	return seen&(1<<63|1<<31) == 0
}

func fill[T any](s []T, x T) {
	const byHand = 32
	for i := range min(len(s), byHand) {
		s[i] = x
	}
	for done := byHand; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}
