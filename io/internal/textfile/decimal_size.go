package textfile

import (
	"bytes"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// DecimalSize is how many digits a decimal type needs, before and after its point, to hold some numbers exactly.
type DecimalSize struct{ whole, scale int }

// Add makes room for a number as JSON writes it, such as -12.50 or 1e-7. No decimal has room for NaN or an infinity.
func (s *DecimalSize) Add(number []byte) {
	const tooLarge = types.MaxPrecision + 1
	mantissa, exponent := bytes.TrimLeft(number, "+-"), int64(0)
	if at := bytes.IndexAny(mantissa, "eE"); at >= 0 {
		exponent, _ = strconv.ParseInt(string(mantissa[at+1:]), 10, 16) // One that is out of range is clamped.
		mantissa = mantissa[:at]
	}
	if len(bytes.Trim(mantissa, "0123456789.")) > 0 {
		s.whole = tooLarge
		return
	}
	whole, fraction, _ := bytes.Cut(mantissa, []byte("."))
	s.Merge(DecimalSize{whole: len(bytes.TrimLeft(whole, "0")) + int(exponent), scale: len(fraction) - int(exponent)})
}

// Merge makes room for the numbers of another size.
func (s *DecimalSize) Merge(other DecimalSize) {
	s.whole, s.scale = max(s.whole, other.whole), max(s.scale, other.scale)
}

// Type returns the narrowest decimal that holds the numbers, or a double if no decimal does.
func (s DecimalSize) Type() types.Type {
	if s.whole+s.scale > types.MaxPrecision {
		return types.Double
	}
	return types.Decimal(max(s.whole+s.scale, 1), s.scale)
}
