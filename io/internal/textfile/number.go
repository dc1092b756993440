package textfile

import (
	"encoding/binary"
	"math/bits"

	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
)

// The functions here are fast paths for numbers and dates in their plainest forms. They work on eight bytes at a
// time inside one 64-bit word (SWAR), so they may read past a value, and the text must have Padding after it.
// They decline any other form, which the caller then gives to package text.

// Ones has a 1 in each byte: a byte times Ones fills a word.
const Ones = 0x0101010101010101

// Word is the eight bytes at a position, the first one lowest.
func Word(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8]) }

// nonDigits has the high bit set in the first byte that is no digit, and in none before it.
func nonDigits(w uint64) uint64 {
	w ^= '0' * Ones
	return (w + 0x76*Ones | w) & (0x80 * Ones)
}

// DigitCount is the number of digits with which a word starts.
func DigitCount(w uint64) int { return bits.TrailingZeros64(nonDigits(w)) >> 3 }

// Digits is the value of a word's first n digits, from 1 to 8.
func Digits(w uint64, n int) int64 {
	w = w << (uint(64-8*n) & 63) & (0x0f * Ones)
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(w * (10000<<32 + 1) >> 32)
}

// Pow10 holds the powers of ten by which a Number can be scaled.
var Pow10 = [16]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Number reads up to 15 digits, which a double holds exactly, with perhaps a minus and a point among
// them. It declines leading zeros and -0, and then end is -1. The number may go on past end.
func Number(data []byte, at int) (unscaled int64, scale, end int) {
	w, sign := Word(data, at), int64(1)
	if byte(w) == '-' {
		at++
		w, sign = Word(data, at), -1
	}
	n := DigitCount(w)
	if n == 0 || byte(w) == '0' && n > 1 {
		return 0, 0, -1
	}
	unscaled, end = Digits(w, n), at+n
	if n == 8 {
		w = Word(data, end)
		n = DigitCount(w)
		if n > 0 {
			unscaled, end = unscaled*Pow10[n&15]+Digits(w, n), end+n
		}
	}
	if data[end] == '.' {
		w = Word(data, end+1)
		scale = DigitCount(w)
		if scale == 0 {
			return 0, 0, -1
		}
		unscaled, end = unscaled*Pow10[scale&15]+Digits(w, scale), end+1+scale
		at++
	}
	if end-at > 15 || sign < 0 && unscaled == 0 {
		return 0, 0, -1
	}
	return sign * unscaled, scale, end
}

// Double is a Number's value. Both parts are exact, so the quotient is correctly rounded.
func Double(unscaled int64, scale int) float64 { return float64(unscaled) / float64(Pow10[scale&15]) }

// Fraction reads a number with a point and up to 19 digits, as programs write doubles. It declines as Number does.
func Fraction(data []byte, at int) (f float64, end int) {
	w, sign := Word(data, at), 1.0
	if byte(w) == '-' {
		at++
		w, sign = Word(data, at), -1
	}
	whole := DigitCount(w)
	if whole == 0 || byte(w) == '0' && whole > 1 || data[at+whole] != '.' {
		return 0, -1
	}
	unscaled, scale := uint64(Digits(w, whole)), 0
	at += whole + 1
	if unscaled == 0 {
		whole = 0
	}
	for n := 8; n == 8; scale += n {
		w = Word(data, at+scale)
		n = DigitCount(w)
		if n > 0 {
			unscaled = unscaled*uint64(Pow10[n&15]) + uint64(Digits(w, n))
		}
	}
	if scale == 0 || whole+scale > 19 || sign < 0 && unscaled == 0 {
		return 0, -1
	}
	return sign * decimal.Double(unscaled, scale), at + scale
}

var (
	monthLengths = [16]uint64{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	daysSinceFeb = [16]uint64{0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275}
)

// Date reads the ten bytes of 2024-02-29 as days since 1970.
func Date(data []byte, at int) (int64, bool) {
	const dashes, dashBytes = '-'<<32 | '-'<<56, 0xff<<32 | 0xff<<56
	w := Word(data, at)
	digits := w&0xffffffff | w>>8&(0xffff<<32) | Word(data, at+2)&(0xffff<<48)
	pairs := digits & (0x0f * Ones) * (10<<8 + 1) >> 8
	year := pairs&0xff*100 + pairs>>16&0xff
	month := pairs >> 32 & 0xff
	day := pairs >> 48 & 0xff
	if w&dashBytes != dashes || nonDigits(digits) != 0 || month > 12 || year == 0 {
		return 0, false
	}
	if day-1 >= monthLengths[month&15] {
		return civil.ValidDays(int64(year), int64(month), int64(day))
	}
	year -= (month - 3) >> 63 // years start in March, so that the leap day comes last
	const to1970 = 719469
	return int64(year*365+year/4-year/100+year/400+daysSinceFeb[month&15]+day) - to1970, true
}

// Timestamp reads data[at:end] if it is 2024-02-29 13:45:56, perhaps with a T, a fraction and a Z.
func Timestamp(data []byte, at, end int, zone *civil.Zone) (int64, bool) {
	const colons, colonBytes = ':'<<16 | ':'<<40, 0xff<<16 | 0xff<<40
	if end-at < len("2024-02-29 13:45:56") || data[at+10] != ' ' && data[at+10] != 'T' {
		return 0, false
	}
	days, ok := Date(data, at)
	w := Word(data, at+11)
	pairs := w & (0x0f * Ones &^ colonBytes) * (10<<8 + 1) >> 8
	hour := int64(pairs & 0xff)
	minute := int64(pairs >> 24 & 0xff)
	second := int64(pairs >> 48 & 0xff)
	if !ok || w&colonBytes != colons || nonDigits(w^colons^'0'*Ones&colonBytes) != 0 || hour > 23 || minute > 59 || second > 59 {
		return 0, false
	}
	wall := days*civil.Day + hour*civil.Hour + minute*civil.Minute + second*civil.Second
	at += 19
	if at < end && data[at] == '.' {
		w = Word(data, at+1)
		n := DigitCount(w)
		if n == 0 || n > 6 {
			return 0, false
		}
		wall, at = wall+Digits(w, n)*Pow10[6-n], at+1+n
	}
	if at == end {
		return zone.Instant(wall), true
	}
	return wall, at+1 == end && data[at] == 'Z'
}
