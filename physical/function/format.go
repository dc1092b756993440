package function

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Strings)
	scalar("format_string printf", "'format', [cols...]",
		"fills in a format with Java's %s, %d, %f, %e, %g, %x, %o, %c and %b", seesNulls(func(b *binding) (types.Type, step) {
			return b.as(0, types.String), formatString
		}))
	scalar("format_number", "col, 'format'",
		"writes a number with commas and so many places, or by a pattern such as #,##0.00", formatNumber)
}

// maxPlaces is the most digits after the point that any double has.
const maxPlaces = 340

// digits formats the magnitude of the finite number in argument k, times ten to the power shift, with so many places.
// The strings last until the next call.
func (r *row) digits(k, shift, places int, mode decimal.Rounding) (whole, fraction string, negative bool) {
	var x decimal.Int
	scale := r.scale(k)
	if r.Args[k].Class != vector.Floats {
		x = r.decimal(k)
		negative = x.Hi < 0
	} else if n, ok := decimal.Nearest(r.float(k) * math.Pow10(shift+places)); ok &&
		shift+places >= 0 && shift+places <= 22 && mode <= decimal.HalfEven {
		x, scale, negative = vector.Wide(int64(n)), shift+places, math.Signbit(r.float(k))
	} else {
		f := r.float(k)
		negative = math.Signbit(f)
		x, scale = decimal.Shortest(f)
		if mode == decimal.HalfEven && scale-shift > places {
			// What reads as a half may lie on either side of it.
			whole, fraction, _ = strings.Cut(strconv.FormatFloat(math.Abs(f)*math.Pow10(shift), 'f', places, 64), ".")
			return whole, fraction, negative
		}
	}
	scale -= shift
	if scale > places {
		x, _ = decimal.Shift(x, places-scale, mode)
		scale = places
	}
	r.buffer = decimal.Append(r.buffer[:0], decimal.Abs(x), max(scale, 0))
	if scale < 0 && x != (decimal.Int{}) {
		r.buffer = r.appendRepeated(r.buffer, "0", int64(-scale))
	}
	if scale <= 0 {
		r.buffer = append(r.buffer, '.')
	}
	r.buffer = r.appendRepeated(r.buffer, "0", int64(places-max(scale, 0)))
	point := len(r.buffer) - places - 1
	return view(r.buffer[:point]), view(r.buffer[point+1:]), negative
}

// appendNumber puts a comma before every group digits of whole, unless group is 0.
func appendNumber(dst []byte, whole, fraction string, group int) []byte {
	for group > 0 && len(whole) > group {
		n := (len(whole)-1)%group + 1
		dst, whole = append(append(dst, whole[:n]...), ','), whole[n:]
	}
	dst = append(dst, whole...)
	if fraction != "" {
		dst = append(append(dst, '.'), fraction...)
	}
	return dst
}

// numberPattern is one of Java's DecimalFormat patterns.
type numberPattern struct {
	prefix, suffix          [2]string // of positive and of negative numbers
	leastWhole, group       int
	leastPlaces, mostPlaces int
	shift                   int
}

func compileNumberPattern(source string) (p numberPattern, err error) {
	if source == "" {
		source = "#,##0"
	}
	split := func(s string) (prefix, number, suffix string) {
		start := strings.IndexAny(s+"#", "#0,.")
		suffix = strings.TrimLeft(s[start:], "#0,.")
		return without(s[:start], "'"), s[start : len(s)-len(suffix)], without(suffix, "'")
	}
	positive, negative, _ := strings.Cut(source, ";")
	var number string
	p.prefix[0], number, p.suffix[0] = split(positive)
	p.prefix[1], _, p.suffix[1] = split(negative)
	if p.prefix[1] == p.prefix[0] && p.suffix[1] == p.suffix[0] || negative == "" {
		p.prefix[1], p.suffix[1] = "-"+p.prefix[0], p.suffix[0]
	}
	whole, fraction, hasPoint := strings.Cut(number, ".")
	if strings.HasPrefix(p.suffix[0], "E0") || strings.ContainsAny(fraction, ".,") {
		return p, fault.Unsupported("the number pattern %q", source)
	}
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		p.group = len(whole) - comma - 1
	}
	p.leastWhole = strings.Count(whole, "0")
	p.leastPlaces = strings.Count(fraction, "0")
	p.mostPlaces = len(fraction)
	if hasPoint && !strings.Contains(number, "0") {
		p.leastWhole, p.leastPlaces = vector.Bit(whole != ""), vector.Bit(whole == "" && fraction != "")
	}
	p.shift = 2 * vector.Bit(strings.Contains(positive, "%"))
	return p, nil
}

func (p *numberPattern) append(dst []byte, r *row) []byte {
	whole, fraction, negative, group := "∞", "", false, 0
	switch {
	case r.Args[0].Class == vector.Floats && isNaN(r.float(0)):
		return append(dst, "NaN"...)
	case r.Args[0].Class == vector.Floats && !isFinite(r.float(0)):
		negative = r.float(0) < 0
	default:
		whole, fraction, negative = r.digits(0, p.shift, p.mostPlaces, decimal.HalfEven)
		fraction = fraction[:max(p.leastPlaces, len(strings.TrimRight(fraction, "0")))]
		if whole == "0" && fraction != "" {
			whole = ""
		}
		group = p.group
		if len(whole) < p.leastWhole {
			whole = strings.Repeat("0", p.leastWhole-len(whole)) + whole
		}
	}
	return append(appendNumber(append(dst, p.prefix[vector.Bit(negative)]...), whole, fraction, group), p.suffix[vector.Bit(negative)]...)
}

func formatNumber(b *binding) (types.Type, step) {
	b.number(0)
	if b.as(1, types.Int, types.String).Kind == types.KindString {
		return types.String, compiled(1, "", compileNumberPattern, func(pattern func(*row) (numberPattern, bool)) step {
			return texts(func(dst []byte, r *row) []byte {
				p, _ := pattern(r)
				return p.append(dst, r)
			})
		})
	}
	return types.String, texts(func(dst []byte, r *row) []byte {
		places := int(min(r.int(1), maxPlaces))
		if places < 0 {
			r.null()
			return dst
		}
		p := numberPattern{prefix: [2]string{1: "-"}, leastWhole: 1, group: 3, leastPlaces: places, mostPlaces: places}
		return p.append(dst, r)
	})
}

// directive is some text, and then a conversion such as %-8.2f, unless that is 0.
type directive struct {
	before           string
	argument         int
	flags            string
	plus             string // the sign of a positive number
	width, precision int    // -1 if not given
	conversion       byte
}

func compileFormat(source string) (all []directive, err error) {
	rest, ordinary, previous := source, 0, 0
	run := func(characters string) (s string) {
		s = rest[:len(rest)-len(strings.TrimLeft(rest, characters))]
		rest = rest[len(s):]
		return s
	}
	number := func() int {
		n, err := strconv.ParseInt(run("0123456789"), 10, 24)
		if err != nil {
			return -1
		}
		return int(n)
	}
	for {
		d := directive{precision: -1}
		var found bool
		d.before, rest, found = strings.Cut(rest, "%")
		if !found {
			return append(all, d), nil
		}
		start := rest
		d.argument = number()
		if run("$") == "" {
			rest, d.argument = start, -1
		}
		d.flags, d.width = run("-#+ 0,(<"), number()
		if run(".") != "" {
			d.precision = number()
		}
		if rest == "" || !strings.Contains("sSdfeEgGxXocCbBn%", rest[:1]) || d.argument == 0 {
			return nil, fault.New("INVALID_PARAMETER_VALUE",
				"the format %q has a %% that is not understood; write %%%% for a percent sign", source)
		}
		d.conversion, d.plus, rest = rest[0], without(d.flags, "-#0,(<"), rest[1:]
		switch {
		case d.conversion == '%' || d.conversion == 'n':
			d = directive{before: d.before + strings.ReplaceAll(string(d.conversion), "n", "\n")}
		case d.has('<'):
			d.argument = previous
		case d.argument < 0:
			ordinary++
			d.argument = ordinary
		}
		all = append(all, d)
		if d.conversion != 0 {
			previous = d.argument
		}
	}
}

func (d *directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

var formatString = compiled(0, "", compileFormat, func(format func(*row) ([]directive, bool)) step {
	return texts(func(dst []byte, r *row) []byte {
		if r.isNull(0) {
			r.null()
			return dst
		}
		all, _ := format(r)
		for i := range all {
			dst = append(dst, all[i].before...)
			if all[i].conversion != 0 {
				dst = all[i].append(dst, r)
			}
		}
		return dst
	})
})

func (d *directive) append(dst []byte, r *row) []byte {
	if !r.has(d.argument) {
		r.fail("INVALID_PARAMETER_VALUE", "the format %q needs more arguments", r.text(0))
		return dst
	}
	start := len(dst)
	dst, ok := d.convert(dst, r, d.argument)
	if !ok {
		r.fail("INVALID_PARAMETER_VALUE", "in the format %q, %%%c cannot write a value of type %s",
			r.text(0), d.conversion, r.Args[d.argument].Type)
	}
	if d.conversion < 'a' {
		dst = append(dst[:start], strings.ToUpper(view(dst[start:]))...)
	}
	if d.width <= 0 {
		return dst
	}
	missing := d.width - int(countCharacters(view(dst[start:])))
	if d.has('-') {
		start = len(dst)
	}
	return insertRepeated(dst, start, ' ', missing)
}

func insertRepeated(dst []byte, at int, c byte, n int) []byte {
	if n > 0 {
		dst = append(dst, make([]byte, n)...)
		copy(dst[at+n:], dst[at:])
		for i := range n {
			dst[at+i] = c
		}
	}
	return dst
}

func (d *directive) convert(dst []byte, r *row, k int) ([]byte, bool) {
	v, start := r.Args[k], len(dst)
	whole := v.Class == vector.Ints && v.Type.Kind != types.KindDecimal
	switch c := d.conversion | 0x20; {
	case c == 'b':
		return strconv.AppendBool(dst, !r.isNull(k) && (v.Class != vector.Bools || r.bool(k))), true
	case c == 's' || r.isNull(k):
		dst = text.Append(dst, v, r.i, r.env.Zone)
		if d.precision >= 0 {
			dst = dst[:start+offsetOf(view(dst[start:]), int64(d.precision))]
		}
		return dst, true
	case c == 'c' && whole:
		return utf8.AppendRune(dst, rune(r.int(k))), true
	case c == 'd' && whole:
		return d.fixed(dst, r, k, 0), true
	case (c == 'x' || c == 'o') && whole:
		prefix, base := "0x", 16
		if c == 'o' {
			prefix, base = "0", 8
		}
		dst = append(dst, prefix[:len(prefix)*vector.Bit(d.has('#'))]...)
		return d.withZeros(strconv.AppendUint(dst, unsigned(r.int(k), bitsOf(v.Type)), base), start, len(dst)), true
	case whole || !v.Type.IsNumeric() || c < 'e' || c > 'g':
		return dst, false
	case v.Class == vector.Floats && !isFinite(r.float(k)):
		return append(dst, r.shown(k)...), true
	default:
		return d.floating(dst, r, k), true
	}
}

func (d *directive) floating(dst []byte, r *row, k int) []byte {
	precision := d.precision
	if precision < 0 {
		precision = 6
	}
	if d.conversion == 'f' {
		return d.fixed(dst, r, k, precision)
	}
	general := d.conversion|0x20 == 'g'
	if general {
		precision = max(precision, 1) - 1
	}
	whole, fraction, _ := r.digits(k, 0, maxPlaces, decimal.Down)
	exponent := 0
	if significant := strings.TrimLeft(whole+fraction, "0"); significant != "" {
		exponent = len(significant) - maxPlaces - 1
	}
	whole, _, _ = r.digits(k, -exponent, precision, decimal.HalfUp)
	if len(whole) > 1 {
		exponent++
	}
	if general && exponent >= -4 && exponent <= precision {
		return d.fixed(dst, r, k, precision-exponent)
	}
	whole, fraction, negative := r.digits(k, -exponent, precision, decimal.HalfUp)
	power := decimal.AppendPadded([]byte{'e', "+-"[vector.Bit(exponent < 0)]}, uint64(max(exponent, -exponent)), 2)
	return d.signed(dst, whole, fraction, string(power), negative)
}

func (d *directive) fixed(dst []byte, r *row, k, places int) []byte {
	whole, fraction, negative := r.digits(k, 0, places, decimal.HalfUp)
	return d.signed(dst, whole, fraction, "", negative)
}

func (d *directive) signed(dst []byte, whole, fraction, power string, negative bool) []byte {
	start, before, after := len(dst), d.plus, ""
	if negative && d.has('(') {
		before, after = "(", ")"
	} else if negative {
		before = "-"
	}
	dst = appendNumber(append(dst, before...), whole, fraction, 3*vector.Bit(d.has(',')))
	return d.withZeros(append(append(dst, power...), after...), start, start+len(before))
}

// withZeros pads the number that lies from start on, if the flag 0 asks for that.
func (d *directive) withZeros(dst []byte, start, firstDigit int) []byte {
	if d.has('0') {
		return insertRepeated(dst, firstDigit, '0', d.width-(len(dst)-start))
	}
	return dst
}
