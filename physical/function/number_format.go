package function

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Strings)
	scalar("to_char to_varchar", "col, 'format'",
		"writes a number by a format such as $9,990.00, a time by a date pattern, or bytes as base64, hex or utf-8", toChar)
	scalar("to_number", "str, 'format'", "reads a decimal by a format such as $9,990.00", toNumber)
	scalar("try_to_number", "str, 'format'", "is to_number, but NULL for text that does not match", try(toNumber))
}

// numberFormat is a number's format: [S or MI] [$] digits [. digits] [$] [S, MI or PR].
type numberFormat struct {
	before, after   []string // the signs and the dollar
	whole, fraction string   // of 0 and 9, and in whole also commas
	groups          []string // of whole, between its commas
	hasPoint        bool
}

func compileNumberFormat(source string) (p numberFormat, ok bool) {
	rest := strings.NewReplacer("G", ",", "D", ".").Replace(strings.ToUpper(source))
	symbols := func(choices ...string) (found []string) {
		for _, symbol := range choices {
			if after, has := strings.CutPrefix(rest, symbol); has {
				found, rest = append(found, symbol), after
			}
		}
		return found
	}
	p.before = symbols("S", "MI", "$")
	number := rest[:len(rest)-len(strings.TrimLeft(rest, "09,."))]
	rest = rest[len(number):]
	p.after = symbols("$", "S", "MI", "PR")
	p.whole, p.fraction, p.hasPoint = strings.Cut(number, ".")
	p.groups = strings.Split(p.whole, ",")
	all := slices.Concat(p.before, p.after)
	slices.Sort(all)
	if slices.Contains(p.after, "PR") {
		p.before = slices.Insert(p.before, 0, "<")
	}
	return p, rest == "" && p.precision() > 0 && p.precision() <= types.MaxPrecision && len(all) == len(slices.Compact(all)) &&
		!slices.Contains(p.after, "$") && !strings.ContainsAny(p.fraction,
		".,") && (p.whole == "" || !strings.Contains(","+p.whole+",", ",,"))
}

func (p *numberFormat) precision() int {
	return len(p.whole) - strings.Count(p.whole, ",") + len(p.fraction)
}

func (b *binding) numberFormat() numberFormat {
	b.exactly(1, types.String)
	if b.args[1].Const == nil {
		b.refuse("DATATYPE_MISMATCH", "needs a constant format")
		return numberFormat{}
	}
	source := b.args[1].Const
	p, ok := compileNumberFormat(source.Text)
	if !ok && !source.Null {
		b.refuse("INVALID_FORMAT", "needs a format of the form [S or MI] [$] 9,990.00 [S, MI or PR], but was given %q", source.Text)
	}
	return p
}

func toChar(b *binding) (types.Type, step) {
	if b.types[0].IsDatetime() {
		return dateFormat(b)
	}
	if b.kind(0) == types.KindBinary {
		switch format := b.constant(1, types.String, vector.Null).Text; strings.ToLower(strings.TrimSpace(format)) {
		case "base64":
			return types.String, texts(appendBase64)
		case "hex":
			return types.String, texts(appendHex)
		case "utf-8":
			return types.String, unchanged
		default:
			b.refuse("INVALID_PARAMETER_VALUE", "writes bytes as base64, hex or utf-8, but not %q", format)
		}
	}
	if b.types[0].IsNumeric() {
		b.cast(0, asDecimal(b.types[0]))
	}
	b.as(0, types.Decimal(types.MaxPrecision, 18))
	p := b.numberFormat()
	return types.String, texts(func(dst []byte, r *row) []byte {
		whole, fraction, negative := r.digits(0, 0, r.scale(0), decimal.Down)
		return append(dst, p.write(strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0"), negative)...)
	})
}

func (p *numberFormat) write(whole, fraction string, negative bool) string {
	places := len(p.fraction)
	width := p.precision() - places
	if len(whole) > width || len(fraction) > places {
		whole = strings.Repeat("#", width)
		fraction = strings.Repeat("#", places)
	}
	whole = strings.Repeat(" ", width-len(whole)) + whole
	var out []byte
	// A sign stays next to its digits: spaces go before a leading one, and after a trailing one.
	space := func() {
		at := len(out)
		for at > 0 && strings.IndexByte("+-<", out[at-1]) >= 0 {
			at--
		}
		out = slices.Insert(out, at, ' ')
	}
	symbols := func(all []string) {
		for _, symbol := range all {
			switch sign := symbolText(symbol, negative); {
			case symbol == "$":
				out = append(out, '$')
			case sign != "":
				out = slices.Insert(out, len(strings.TrimRight(view(out), " ")), sign[0])
			case symbol == "PR":
				out = append(out, "  "...)
			case symbol == "MI":
				out = append(out, ' ')
			}
		}
	}
	symbols(p.before)
	zeros := false
	for i := range len(p.whole) {
		if i == 0 || p.whole[i-1] == ',' {
			zeros = p.whole[i] == '0'
		}
		switch {
		case p.whole[i] == ',' && out[len(out)-1]-'0' <= 9:
			out = append(out, ',')
		case p.whole[i] == ',' || whole[0] == ' ' && !zeros:
			space()
		case whole[0] == ' ':
			out = append(out, '0')
		default:
			out = append(out, whole[0])
		}
		whole = whole[vector.Bit(p.whole[i] != ','):]
	}
	if n := len(out); p.hasPoint && n > 0 && out[n-1] == ' ' {
		out[n-1] = '0'
	}
	if places > 0 {
		out = append(append(append(out, '.'), fraction...), strings.Repeat("0", places-len(fraction))...)
	} else if p.hasPoint {
		out = append(out, ' ')
	}
	symbols(p.after)
	return string(out)
}

func symbolText(symbol string, negative bool) string {
	switch {
	case symbol == "$" || symbol == "<" && negative:
		return symbol
	case symbol == "PR" && negative:
		return ">"
	case negative:
		return "-"
	case symbol == "S":
		return "+"
	}
	return ""
}

func toNumber(b *binding) (types.Type, step) {
	b.as(0, types.String)
	p := b.numberFormat()
	t := types.Decimal(cmp.Or(p.precision(), 10), len(p.fraction))
	return t, each(func(r *row) {
		var ok bool
		r.buffer, ok = p.read(r.buffer[:0], r.text(0))
		if x, err := decimal.Parse(r.buffer, t); ok && err == nil {
			r.Out.SetDecimal(r.i, x)
		} else {
			r.fail("INVALID_FORMAT", "%q does not match the format %q; use try_to_number to get NULL instead", r.shown(0), r.text(1))
		}
	})
}

var (
	printable  = byteSetOf(func(c byte) bool { return c > ' ' && c < utf8.RuneSelf })
	numberText = byteSetOf(func(c byte) bool { return c-'0' <= 9 || c == ',' || c == '.' })
)

// read appends the number in s, without its formatting.
func (p *numberFormat) read(dst []byte, s string) (_ []byte, ok bool) {
	if printable.leading(s) < len(s) {
		s = strings.Join(strings.Fields(s), "")
	}
	negative, brackets := false, 0
	symbols := func(all []string) bool {
		for _, symbol := range all {
			var found bool
			s, found = strings.CutPrefix(s, symbolText(symbol, true))
			if symbol == "$" && !found {
				return false
			} else if symbol == "S" && !found {
				s = strings.TrimPrefix(s, "+")
			} else if symbol != "$" && found {
				negative = true
				brackets += vector.Bit(symbol == "<" || symbol == "PR")
			}
		}
		return true
	}
	ok = symbols(p.before)
	number := s[:numberText.leading(s)]
	s = s[len(number):]
	whole, fraction, hasPoint := strings.Cut(number, ".")
	ok = ok && symbols(p.after) && s == "" && brackets != 1 && len(fraction) <= len(p.fraction) && (p.hasPoint || !hasPoint)
	omitted := len(p.groups) - 1 - strings.Count(whole, ",")
	dst = append(dst, "-"[:vector.Bit(negative)]...)
	for i, wanted := range p.groups {
		var group string
		if i >= omitted {
			group, whole, _ = strings.Cut(whole, ",")
		}
		dst = append(dst, group...)
		ok = ok && (len(group) == len(wanted) || len(group) < len(wanted) && wanted[0] == '9')
	}
	return append(append(dst, '.'), fraction...), ok && omitted >= 0
}
