package csv

import (
	"math/bits"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// block says which of 64 bytes of text are separators, line breaks and quotes, with a bit for each byte.
type block struct{ separators, lineEnds, quotes uint64 }

// classifyWords fills each block from 64 bytes of text, on any processor.
func classifyWords(blocks []block, text []byte, separator, quote byte) {
	const low7 = 0x7f * textfile.Ones
	differs := func(w uint64, c byte) uint64 {
		w ^= uint64(c) * textfile.Ones
		return (w&low7 + low7) | w
	}
	pack := func(differing uint64) uint64 { return ^(differing | low7) * 0x02040810204081 >> 56 }
	for i := range blocks {
		var b block
		for at := 56; at >= 0; at -= 8 {
			w := textfile.Word(text, i*64+at)
			b.separators = b.separators<<8 | pack(differs(w, separator))
			b.lineEnds = b.lineEnds<<8 | pack(differs(w, '\n')&differs(w, '\r'))
			b.quotes = b.quotes<<8 | pack(differs(w, quote))
		}
		blocks[i] = b
	}
}

// manyQuoted is the number of quoted fields in a buffer from which all columns are taken to have some.
const manyQuoted = 4096

// index lists where the fields of RFC 4180 text end. It is built 64 bytes at a time, as in simdjson: a prefix XOR
// over the bits of the quotes tells which bytes are inside quoted fields, and those are masked out of the delimiters.
type index struct {
	// delimiters has the position of each separator and line break outside quotes, after one just before the text.
	delimiters []int32
	// lineEnds has the positions in delimiters of that first one, and of the line breaks.
	lineEnds []int32
	// quoted has the positions in delimiters of the ends of quoted fields, until there are too many to be of use.
	quoted  []int32
	doubled bool // whether any field has a quote inside

	// These carry the state of one block's last byte over to the next block.
	inside    uint64 // all ones if it is inside quotes
	afterEdge uint64 // 1 if it is a delimiter or a quote
	closed    uint64 // 1 if it is a closing quote
}

// build indexes text[from:to], which padding follows. It fails where a quote is neither at the edge of a field nor doubled.
func (x *index) build(text []byte, from, to int, separator, quote byte) bool {
	*x = index{
		delimiters: append(x.delimiters[:0], int32(from-1)), lineEnds: append(x.lineEnds[:0], 0), quoted: x.quoted[:0], afterEdge: 1,
	}
	var blocks [64]block
	for at := from; at < to; at += len(blocks) * 64 {
		n := min(len(blocks), (to-at+63)/64)
		classify(blocks[:n], text[at:at+n*64], separator, quote)
		if left := to - at - (n-1)*64; left < 64 {
			last, keep := &blocks[n-1], uint64(1)<<left-1
			*last = block{last.separators & keep, last.lineEnds & keep, last.quotes & keep}
		}
		if !x.add(blocks[:n], at, to) {
			return false
		}
	}
	return true
}

func (x *index) add(blocks []block, at, to int) bool {
	count, lines := len(x.delimiters), len(x.lineEnds)
	delimiters := memory.Extend(x.delimiters, count+len(blocks)*64+8)
	lineEnds := memory.Extend(x.lineEnds, lines+len(blocks)*64+1)
	for i := range blocks {
		b, base := blocks[i], int32(at+i*64)
		ends := b.separators | b.lineEnds
		edges := ends | b.quotes
		if b.quotes|x.inside|x.closed != 0 {
			inside := prefixXOR(b.quotes) ^ x.inside
			opening, closing := b.quotes&inside, b.quotes&^inside
			afterClosing := closing<<1 | x.closed
			stray := opening&^(edges<<1|x.afterEdge) | afterClosing&^edges
			if stray != 0 && int(base)+bits.TrailingZeros64(stray) < to {
				return false
			}
			x.doubled = x.doubled || opening&afterClosing != 0
			x.inside, x.closed = uint64(int64(inside)>>63), closing>>63
			ends, b.lineEnds = ends&^inside, b.lineEnds&^inside
			for ; opening != 0 && len(x.quoted) < manyQuoted; opening &= opening - 1 {
				x.quoted = append(x.quoted, int32(count+bits.OnesCount64(ends&(opening&-opening-1))))
			}
		}
		x.afterEdge = edges >> 63
		// The first line end is written even if the block has none, since a branch would be mispredicted.
		lineEnds[lines] = int32(count + bits.OnesCount64(ends&(b.lineEnds&-b.lineEnds-1)))
		lines += int((b.lineEnds | -b.lineEnds) >> 63)
		for rest := b.lineEnds & (b.lineEnds - 1); rest != 0; rest &= rest - 1 {
			lineEnds[lines] = int32(count + bits.OnesCount64(ends&(rest&-rest-1)))
			lines++
		}
		count += listBits(delimiters[count:], ends, base)
	}
	x.delimiters, x.lineEnds = delimiters[:count], lineEnds[:lines]
	return true
}

// markQuoted sets the flag of each column that may have a quoted field.
func (x *index) markQuoted(columns []bool) {
	for i := range columns {
		columns[i] = len(x.quoted) == manyQuoted
	}
	line := 0
	for _, end := range x.quoted {
		for line+1 < len(x.lineEnds) && x.lineEnds[line+1] < end {
			line++
		}
		if column := int(end - x.lineEnds[line] - 1); column < len(columns) {
			columns[column] = true
		}
	}
}

// listBits writes the positions of a mask's bits, eight at a time, and returns how many of them are real.
func listBits(out []int32, mask uint64, base int32) int {
	n := bits.OnesCount64(mask)
	next := func() int32 {
		at := base + int32(bits.TrailingZeros64(mask|1<<63))
		mask &= mask - 1
		return at
	}
	for i := 0; i < n; i += 8 {
		o := (*[8]int32)(out[i:])
		o[0], o[1], o[2], o[3] = next(), next(), next(), next()
		o[4], o[5], o[6], o[7] = next(), next(), next(), next()
	}
	return n
}

// prefixXOR sets the bits from each odd quote up to the next one.
func prefixXOR(m uint64) uint64 {
	m ^= m << 1
	m ^= m << 2
	m ^= m << 4
	m ^= m << 8
	m ^= m << 16
	return m ^ m<<32
}
