package parquet

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack"
)

// appendCodes writes a page of codes into a dictionary of the given size.
func appendCodes(page []byte, codes []int32, entries int) []byte {
	width := max(1, bits.Len(uint(entries-1)))
	return appendHybrid(append(page, byte(width)), codes, width)
}

// appendHybrid bit-packs values, but for runs that are long enough to be worth a reader's time.
func appendHybrid(dst []byte, values []int32, width int) []byte {
	shortest := max(16, 64/width&^7)
	packedFrom := 0
	for at := 0; at+shortest <= len(values); {
		x, end := values[at], at
		if values[at+shortest-1]^x|(values[at+shortest/2]^x)|(values[at+shortest/4]^x) != 0 {
			at += shortest / 2 &^ 7
			continue
		}
		for end < len(values) && values[end] == x {
			end++
		}
		if end-at < shortest {
			at += 8
			continue
		}
		dst = appendRepeatedRun(appendPackedRun(dst, values[packedFrom:at], width), x, end-at, width)
		packedFrom, at = end, end
	}
	return appendPackedRun(dst, values[packedFrom:], width)
}

func appendRepeatedRun(dst []byte, x int32, n, width int) []byte {
	dst = binary.AppendUvarint(dst, uint64(n)<<1)
	return binary.LittleEndian.AppendUint32(dst, uint32(x))[:len(dst)+(width+7)/8]
}

func appendPackedRun(dst []byte, values []int32, width int) []byte {
	if len(values) == 0 {
		return dst
	}
	groups := (len(values) + 7) / 8
	return appendPacked(binary.AppendUvarint(dst, uint64(groups)<<1|1), values, groups*width, width)
}

// appendPacked adds size bytes: the packed values, and then zeros.
func appendPacked[T int32 | int64](dst []byte, values []T, size, width int) []byte {
	at := len(dst)
	dst = slices.Grow(dst, size+padding)[:at+size]
	if width > 0 {
		bitpack.Pack(dst[at:at+size+padding], values, uint(width))
		clear(dst[at+(len(values)*width+7)/8:])
	}
	return dst
}

const (
	deltaMiniblocks = 4
	deltaMiniblock  = 64
	deltaBlock      = deltaMiniblocks * deltaMiniblock
)

// appendDeltas writes DELTA_BINARY_PACKED. Differences wrap around in T, the physical type, as readers' sums do.
func appendDeltas[T int32 | int64](dst []byte, values []int64) []byte {
	dst = binary.AppendUvarint(dst, deltaBlock)
	dst = binary.AppendUvarint(dst, deltaMiniblocks)
	dst = binary.AppendUvarint(dst, uint64(len(values)))
	dst = binary.AppendVarint(dst, values[0])
	var room [deltaBlock]T
	last, unsigned := T(values[0]), uint64(1)<<32-1
	if T(unsigned) > 0 {
		unsigned = 1<<64 - 1
	}
	for block := range slices.Chunk(values[1:], deltaBlock) {
		deltas, least := room[:len(block)], T(block[0])-last
		for i, x := range block {
			delta := T(x) - last
			deltas[i], last, least = delta, T(x), min(least, delta)
		}
		dst = append(binary.AppendVarint(dst, int64(least)), 0, 0, 0, 0)
		for widthAt := len(dst) - deltaMiniblocks; len(deltas) > 0; widthAt++ {
			run := deltas[:min(len(deltas), deltaMiniblock)]
			var all T
			for i := range run {
				run[i] -= least
				all |= run[i]
			}
			width := bits.Len64(uint64(all) & unsigned)
			dst = appendPacked(dst, run, deltaMiniblock/8*width, width)
			deltas = deltas[len(run):]
			dst[widthAt] = byte(width)
		}
	}
	return dst
}
