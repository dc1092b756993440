package parquet

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/parquet-go/bitpack"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// The encodings here have no random access, so a page of them is expanded whole.

var errDelta = errors.New("a delta-encoded page is damaged")

// deltaHeader opens DELTA_BINARY_PACKED values.
type deltaHeader struct {
	miniblocks, perMiniblock, count int
	first                           int64
}

func readDeltaHeader(data []byte) (deltaHeader, []byte, error) {
	w := thriftReader{data: data}
	perBlock := w.varint()
	miniblocks := w.varint()
	count := w.varint()
	first := w.varint()
	if w.err != nil || count > maxPageValues || perBlock > maxPageValues ||
		miniblocks == 0 || miniblocks > perBlock || perBlock%(8*miniblocks) != 0 {
		return deltaHeader{}, nil, errDelta
	}
	return deltaHeader{int(miniblocks), int(perBlock / miniblocks), int(count), unzigzag(first)}, data[w.at:], nil
}

func unzigzag(x uint64) int64 { return int64(x>>1) ^ -int64(x&1) }

// decodeDeltas expands at least n values into dst, and returns them with the bytes that follow.
// Sums wrap around, so 32-bit values are right in their low halves.
func decodeDeltas(dst *buffer, data []byte, n int) ([]int64, []byte, error) {
	h, data, err := readDeltaHeader(data)
	if err != nil || h.count < n || h.count > n+trustedSize/8 || (h.count-1)/(h.miniblocks*h.perMiniblock)*(1+h.miniblocks) > len(data) {
		return nil, nil, errDelta
	}
	values := memory.View[int64](dst.resize(8 * h.count))
	if h.count == 0 {
		return values, data, nil
	}
	values[0] = h.first
	for last, rest := h.first, values[1:]; len(rest) > 0; {
		least, size := binary.Varint(data)
		if size <= 0 || len(data) < size+h.miniblocks {
			return nil, nil, errDelta
		}
		widths := data[size : size+h.miniblocks]
		data = data[size+h.miniblocks:]
		for i := 0; i < len(widths) && len(rest) > 0; i++ {
			run, width := rest[:min(len(rest), h.perMiniblock)], int(widths[i])
			if width > 64 || (len(run)*width+7)/8 > len(data) {
				return nil, nil, errDelta
			}
			if width == 0 {
				clear(run)
			} else {
				bitpack.Unpack(run, data[:len(data)+padding], uint(width))
			}
			for j, delta := range run {
				last += delta + least
				run[j] = last
			}
			data = data[min(len(data), h.perMiniblock/8*width):]
			rest = rest[len(run):]
		}
	}
	return values[:n], data, nil
}

// narrow turns 64-bit values into plain 32-bit ones, in place.
func narrow(values []int64) []byte {
	narrowed := memory.View[int32](memory.Bytes(values))[:len(values)]
	for i, x := range values {
		narrowed[i] = int32(x)
	}
	return memory.Bytes(narrowed)
}

// decodeLengths reads DELTA_LENGTH_BYTE_ARRAY as spans, in dst, of the bytes that it returns.
func decodeLengths(dst *buffer, data []byte, n int) ([]vector.Span, []byte, error) {
	lengths, data, err := decodeDeltas(dst, data, n)
	if err != nil {
		return nil, nil, err
	}
	spans, at := memory.View[vector.Span](memory.Bytes(lengths)), 0
	for i, x := range lengths {
		length := int(uint32(x))
		if length > min(len(data)-at, vector.MaxSpan) {
			return nil, nil, errDelta
		}
		spans[i] = vector.MakeSpan(at, length)
		at += length
	}
	return spans, data, nil
}

// decodePrefixed reads DELTA_BYTE_ARRAY, in which each value begins with a part of the one before.
func decodePrefixed(spanRoom, text *buffer, data []byte, n int) ([]vector.Span, error) {
	var prefixRoom buffer
	defer prefixRoom.release()
	prefixes, data, err := decodeDeltas(&prefixRoom, data, n)
	if err != nil {
		return nil, err
	}
	spans, data, err := decodeLengths(spanRoom, data, n)
	if err != nil {
		return nil, err
	}
	total, previous := 0, 0
	for i, x := range prefixes {
		prefix := int(uint32(x))
		if prefix > previous || total > math.MaxInt32 || prefix+spans[i].Len() > vector.MaxSpan {
			return nil, errDelta
		}
		previous = prefix + spans[i].Len()
		total += previous
	}
	out, last := text.resize(total)[:0], 0
	for i, suffix := range spans {
		start := len(out)
		out = append(append(out, out[last:last+int(uint32(prefixes[i]))]...), data[suffix.Offset():suffix.End()]...)
		spans[i], last = vector.MakeSpan(start, len(out)-start), start
	}
	return spans, nil
}

// joinStreams undoes BYTE_STREAM_SPLIT, which stores all first bytes, then all second ones, and so on.
func joinStreams(dst *buffer, data []byte, width int) []byte {
	n := len(data) / width
	out := dst.resize(n * width)
	for stream := range width {
		for i, b := range data[stream*n : (stream+1)*n] {
			out[i*width+stream] = b
		}
	}
	return out
}

// cutPrefixed splits off bytes that follow their own 32-bit length.
func cutPrefixed(data []byte) (inside, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

// walkStrings sets spans to the PLAIN byte arrays that start at an offset, and returns where they end.
func walkStrings(spans []vector.Span, data []byte, at int) (int, error) {
	var lengths int
	for i := range spans {
		if at+4 > len(data) {
			return 0, errShortPage
		}
		length := int(binary.LittleEndian.Uint32(data[at : at+4]))
		spans[i] = vector.MakeSpan(at+4, length)
		at += 4 + length
		lengths |= length
	}
	switch {
	case at > len(data):
		return 0, errShortPage
	case lengths > vector.MaxSpan:
		return 0, vector.ErrTooLong
	}
	return at, nil
}
