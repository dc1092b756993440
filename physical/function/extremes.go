package function

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// extremeRow finds the row of the largest value or, if sign is -1, the smallest, in a flat vector
// that has rows and no NULL. A new best is rare, so the loops' branches cost little.
func extremeRow(v *vector.Vector, sign int) (best int) {
	flip := int64(sign >> 1) // turns the smallest into the largest
	switch v.Class {
	case vector.Bools:
		return max(bytes.IndexByte(memory.Bytes(v.Bools), byte(1+flip)), 0)
	case vector.Ints:
		return extremeInt(v.Ints, flip)
	case vector.Floats:
		return extremeFloat(v.Floats, flip)
	case vector.Strings:
		return extremeString(v, sign)
	case vector.Wides:
		for i, x := range v.Wides {
			if y := v.Wides[best]; x.Hi^flip >= y.Hi^flip && x.Compare(y) == sign {
				best = i
			}
		}
	default:
		for i := range v.Len {
			if vector.Compare(v, i, v, best) == sign {
				best = i
			}
		}
	}
	return best
}

func extremeInt(values []int64, flip int64) (best int) {
	for i, top := 0, values[0]^flip; ; top, best = values[i]^flip, i {
		for i < len(values) && values[i]^flip <= top {
			i++
		}
		if i == len(values) {
			return best
		}
	}
}

func extremeFloat(values []float64, flip int64) (best int) {
	top := values[0]
	for i, x := range values {
		if flip == 0 && x < top || flip != 0 && x > top {
			continue
		}
		if floatOrder(x)^flip > floatOrder(top)^flip {
			best, top = i, x
		}
	}
	return best
}

// extremeString drops most rows by their first eight bytes, or as the best one's entry of a dictionary.
func extremeString(v *vector.Vector, sign int) (best int) {
	data, flip := v.Data, uint64(sign>>1)
	bestSpan, bestHead := v.Spans[0], uint64(0)
	for i, s := range v.Spans {
		var head uint64
		if s.Offset()+8 <= len(data) {
			head = binary.BigEndian.Uint64(data[s.Offset():]) &^ (math.MaxUint64 >> (8 * uint(s.Len())))
		} else {
			var padded [8]byte
			copy(padded[:], v.Bytes(i))
			head = binary.BigEndian.Uint64(padded[:])
		}
		head ^= flip
		if vector.Bit(head >= bestHead)&vector.Bit(s != bestSpan) != 0 && strings.Compare(v.Text(i), v.Text(best)) == sign || i == 0 {
			best, bestSpan, bestHead = i, s, head
		}
	}
	return best
}
