package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

const everyByte = 0x0101010101010101

var errLevel = errors.New("a page has a level that its schema does not allow")

// decodeLevels expands n hybrid-encoded values of at most limit into bytes. Runs of levels are often
// only a few long, so it stores whole words, and lets the next run or the padding take the excess.
func decodeLevels(dst *buffer, data []byte, n int, limit uint8) ([]byte, error) {
	width := bits.Len8(limit)
	if runs := (hybrid{data: data, width: uint(width)}); n > trustedSize/8 && runs.seek(n-1) != nil {
		return nil, errShortPage
	}
	out := dst.resize(n)[:n+padding]
	var above uint64 // has a byte's top bit if a level is too high
	for at := 0; at < n; {
		if len(data) < 2 {
			return nil, errShortPage
		}
		header, size := uint64(data[0]), 1
		if header >= 0x80 {
			header, size = binary.Uvarint(data)
			if size <= 0 || size == len(data) || header > math.MaxUint32 {
				return nil, errShortPage
			}
		}
		if header&1 == 0 {
			word, end := uint64(data[size])*everyByte, min(n, at+int(header>>1))
			binary.LittleEndian.PutUint64(out[at:], word)
			binary.LittleEndian.PutUint64(out[at+8:], word)
			for at += 16; at < end; at += 8 {
				binary.LittleEndian.PutUint64(out[at:], word)
			}
			at = end
			data = data[size+1:]
			above = above | word | (word + uint64(127-limit)*everyByte)
			continue
		}
		count := min(n-at, int(header>>1)*8)
		data = data[size:]
		if (count*width+7)/8 > len(data) {
			return nil, errShortPage
		}
		above |= unpackLevels(out[at:], data[:len(data)+8], count, limit)
		at, data = at+count, data[(count*width+7)/8:]
	}
	if above&(0x80*everyByte) != 0 {
		return nil, errLevel
	}
	return out[:n], nil
}

// unpackLevels spreads each group of eight values over a word, by halving it three times.
func unpackLevels(out, packed []byte, count int, limit uint8) (above uint64) {
	width := uint(bits.Len8(limit)) & 7
	four := uint64(1)<<(4*width) - 1
	two := (uint64(1)<<(2*width) - 1) * (1<<32 + 1)
	one := (uint64(1)<<width - 1) * 0x0001000100010001
	for group := 0; group*8 < count; group++ {
		x := binary.LittleEndian.Uint64(packed[group*int(width):])
		x = x&four | (x>>(4*width)&four)<<32
		x = x&two | (x>>(2*width)&two)<<16
		x = x&one | (x>>width&one)<<8
		if left := count - group*8; left < 8 {
			x &= 1<<(8*left) - 1
		}
		binary.LittleEndian.PutUint64(out[group*8:], x)
		above |= x + uint64(127-limit)*everyByte
	}
	return above
}

// decodeBitPacked expands the first format's levels, whose bits run from the most significant.
func decodeBitPacked(dst *buffer, data []byte, n, width int, limit uint8) []byte {
	out := dst.resize(n)
	for i := range out {
		bit := i * width
		out[i] = min(limit, byte(binary.BigEndian.Uint16(data[bit/8:bit/8+2])<<(bit%8)>>(16-width)))
	}
	return out
}

// skipRows moves over the starts of up to n rows in repetition levels. It returns how many it passed,
// and stops at the start of the next or at the end.
func skipRows(levels []byte, at, n int) (end, passed int) {
	for step := min(n, len(levels)-at); step >= 32; step = min(n-passed, len(levels)-at) {
		passed, at = passed+bytes.Count(levels[at:at+step], []byte{0}), at+step
	}
	for ; at < len(levels); at++ {
		if levels[at] == 0 {
			if passed == n {
				break
			}
			passed++
		}
	}
	return at, passed
}

// rankLevels says, for the given entries or for all, which are NULL and which value each has.
// A NULL takes a neighbour's, so that one gather spreads the values out. ranks has room for all entries.
func rankLevels(ranks []int32, nulls []bool, levels []byte, full uint8, rows []int32) {
	if rows != nil && full == 1 && len(levels) <= vector.BatchRows && 2*len(rows) < len(levels) {
		rankFew(ranks, nulls, levels, rows)
		return
	}
	ranks, nulls = ranks[:len(levels)], nulls[:len(levels)]
	seen := int32(-1)
	for i, level := range levels {
		seen += int32(vector.Bit(level == full))
		ranks[i], nulls[i] = seen, level != full
	}
	for i := 0; ranks[i] < 0; i++ {
		ranks[i] = 0
	}
	if rows != nil {
		vector.Gather(ranks, ranks, rows)
		vector.Gather(nulls, nulls, rows)
	}
}

// rankFew sums levels that are 0 or 1 eight at a time, by multiplying. It reads into the padding.
func rankFew(ranks []int32, nulls []bool, levels []byte, rows []int32) {
	var before [vector.BatchRows / 8]int32
	words := memory.View[uint64](levels[:(len(levels)+7)&^7])
	seen := int32(0)
	for i, word := range words {
		before[i], seen = seen, seen+int32(word*everyByte>>56)
	}
	for i, row := range rows {
		upTo := int32(byte(words[row/8] * everyByte >> (8 * (row & 7))))
		ranks[i], nulls[i] = max(before[row/8]+upTo-1, 0), levels[row] == 0
	}
}
