package function

import (
	"bytes"
	"math/bits"

	"github.com/shoal-engine/shoal/internal/memory"
)

// pairSearch finds text by its two rarest bytes, 32 positions at a step. bytes.Index stops at every
// occurrence of one byte, which in prose is several times slower.
type pairSearch struct {
	text          []byte
	first, second int // the positions of those bytes
}

func newPairSearch(text string, sample []byte) pairSearch {
	var counts [256]int
	for _, b := range sample {
		counts[b]++
	}
	s := pairSearch{text: []byte(text)}
	for i, b := range s.text {
		if counts[b] < counts[text[s.first]] {
			s.first = i
		}
	}
	// Neighbours often come together, so a byte further away tells more.
	cost := func(i int) int {
		return (counts[text[i]] + 1) * [...]int{1 << 20, 4, 1}[min(max(i-s.first, s.first-i), 2)]
	}
	for i := range s.text {
		if cost(i) < cost(s.second) {
			s.second = i
		}
	}
	return s
}

// next is the first position of the text in data from a position on, or -1.
func (s *pairSearch) next(data []byte, from int) int {
	const step = 32
	for ; len(data)-from >= step+len(s.text); from += step {
		steps := (len(data) - from - len(s.text)) / step * step
		firsts := memory.View[[4]uint64](data[from+s.first:][:steps])
		seconds := memory.View[[4]uint64](data[from+s.second:][:steps])
		x := uint64(s.text[s.first]) * lowBits
		y := uint64(s.text[s.second]) * lowBits
		i := skipUnpaired(firsts, seconds, x, y)
		from += i * step
		if i == len(firsts) {
			break
		}
		for w := range 4 {
			for found := zeroBytes((firsts[i][w] ^ x) | (seconds[i][w] ^ y)); found != 0; found &= found - 1 {
				if at := from + 8*w + bits.TrailingZeros64(found)/8; bytes.HasPrefix(data[at:], s.text) {
					return at
				}
			}
		}
	}
	if at := bytes.Index(data[from:], s.text); at >= 0 {
		return from + at
	}
	return -1
}

const lowBits = 0x0101010101010101

// zeroBytes sets the top bit of each byte that is zero, and perhaps of some above one.
func zeroBytes(w uint64) uint64 { return (w - lowBits) &^ w & (lowBits << 7) }

//go:noinline
func skipUnpaired(firsts, seconds [][4]uint64, x, y uint64) int {
	for i := range seconds[:len(firsts)] {
		f, s := &firsts[i], &seconds[i]
		a := (f[0] ^ x) | (s[0] ^ y)
		b := (f[1] ^ x) | (s[1] ^ y)
		c := (f[2] ^ x) | (s[2] ^ y)
		d := (f[3] ^ x) | (s[3] ^ y)
		if ((a-lowBits)&^a|(b-lowBits)&^b|(c-lowBits)&^c|(d-lowBits)&^d)&(lowBits<<7) != 0 {
			return i
		}
	}
	return len(firsts)
}
