package vector

import (
	"bytes"
	"math/bits"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
)

// Bit is 1 for true and 0 for false. It compiles to no branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Where lists the positions of flags that equal want, reusing rows.
func Where(rows []int32, flags []bool, want bool) []int32 {
	rows = memory.Resize(rows, len(flags))
	return rows[:listFlags(rows, flags, want, 0)]
}

// listFlags writes first plus the position of each flag that equals want, and returns how many there are.
func listFlags(rows []int32, flags []bool, want bool, first int32) (n int) {
	// In a block of 64 flags with more matches than this, testing every flag is quicker than finding each set bit.
	const sparse = 20
	for ; len(flags) >= 64; flags, first = flags[64:], first+64 {
		mask := packFlags((*[64]bool)(flags)) ^ (uint64(Bit(want)) - 1)
		if count := bits.OnesCount64(mask); count > sparse {
			n += listDense(rows[n:], flags[:64], want, first, count)
			continue
		}
		for ; mask != 0; mask &= mask - 1 {
			rows[n] = first + int32(bits.TrailingZeros64(mask))
			n++
		}
	}
	return n + listDense(rows[n:], flags, want, first, -1)
}

func packFlags(flags *[64]bool) uint64 {
	const spread = 0x0102040810204080 // moves the low bit of each byte into the top byte
	w := (*[8]uint64)(unsafe.Pointer(flags))
	return w[0]*spread>>56 | w[1]*spread>>56<<8 | w[2]*spread>>56<<16 | w[3]*spread>>56<<24 |
		w[4]*spread>>56<<32 | w[5]*spread>>56<<40 | w[6]*spread>>56<<48 | w[7]*spread>>56<<56
}

//go:noinline
func listDense(rows []int32, flags []bool, want bool, first int32, count int) (n int) {
	if count == len(flags) {
		return copy(rows, AllRows(int(first) + count)[first:])
	}
	for i, flag := range flags {
		rows[n] = first + int32(i)
		n += Bit(flag == want)
	}
	return n
}

// True lists the rows of a boolean vector that are true, and so not NULL, reusing rows.
func (v *Vector) True(rows []int32) []int32 {
	if v.Dict == nil && len(v.Nulls) == 0 {
		return Where(rows, v.Bools, true)
	}
	rows = memory.Resize(rows, v.Len)
	var flagRoom, nullRoom [512]bool
	n := 0
	for from := 0; from < v.Len; from += len(flagRoom) {
		to := min(from+len(flagRoom), v.Len)
		flags, nulls := flagRoom[:to-from], nullRoom[:0]
		if v.Dict == nil {
			copy(flags, v.Bools[from:to])
			nulls = v.Nulls[from:to]
		} else {
			Gather(flags, v.Dict.Bools, v.Codes[from:to])
			if len(v.Dict.Nulls) > 0 {
				nulls = nullRoom[:to-from]
				Gather(nulls, v.Dict.Nulls, v.Codes[from:to])
			}
		}
		clearWhere(memory.Bytes(flags), memory.Bytes(nulls))
		n += listFlags(rows[n:], flags, true, int32(from))
	}
	return rows[:n]
}

func clearWhere(flags, nulls []byte) {
	words := memory.View[uint64](flags)
	for i, null := range memory.View[uint64](nulls) {
		words[i] &^= null
	}
	for i := len(nulls) &^ 7; i < len(nulls); i++ {
		flags[i] &^= nulls[i]
	}
}

// AddNulls also makes NULL each row that nulls marks.
func (v *Vector) AddNulls(nulls []bool) {
	if len(nulls) == 0 {
		return
	}
	v.coded = nil
	if len(v.Nulls) == 0 {
		v.Nulls = append(v.Nulls, nulls...)
		return
	}
	dst := memory.Bytes(v.Nulls)
	for i, null := range memory.Bytes(nulls)[:len(dst)] {
		dst[i] |= null
	}
}

// Recode makes v a view of src's codes over another dictionary of the same length.
func (v *Vector) Recode(src, dict *Vector, id uint64) {
	*v = Vector{Type: dict.Type, Len: src.Len, Codes: src.Codes, Dict: dict, DictID: id, borrowed: borrowsAll}
}

// Pick makes b a view of some of src's columns, and returns b. b must not be used with Take or Slice.
func (b *Batch) Pick(src *Batch, columns []int) *Batch {
	b.Len, b.Columns = src.Len, b.Columns[:0]
	for _, c := range columns {
		b.Columns = append(b.Columns, src.Columns[c])
	}
	return b
}

// HasNull reports whether a flat vector has a NULL row.
func (v *Vector) HasNull() bool { return bytes.IndexByte(memory.Bytes(v.Nulls), 1) >= 0 }

// Types lists the types of b's columns.
func (b *Batch) Types() []types.Type {
	all := make([]types.Type, len(b.Columns))
	for i, column := range b.Columns {
		all[i] = column.Type
	}
	return all
}

// CombineCodes sets dst to high*base + low, two codes in each word.
func CombineCodes(dst, high, low []int32, base int) {
	pairs := pairsOf(dst)
	highs, lows := pairsOf(high)[:len(pairs)], pairsOf(low)[:len(pairs)]
	for i := range pairs {
		pairs[i] = highs[i]*uint64(base) + lows[i]
	}
	if last := len(dst) - 1; len(dst)%2 == 1 {
		dst[last] = high[last]*int32(base) + low[last]
	}
}

func pairsOf(codes []int32) []uint64 { return memory.View[uint64](memory.Bytes(codes)) }
