package sql

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func stringTerm(s string) *logical.Term { return logical.Constant(types.String, vector.Value{Text: s}) }

// number reads a number, whose sign, if any, has been taken.
func (p *parser) number(sign string) *logical.Term {
	if p.peek().kind != numberToken {
		p.expected("a number")
	}
	site, written := p.site(), sign+strings.ToUpper(p.next().text)
	digits := strings.TrimRight(written, "LSYDFB")
	t, value, ok := numberValue(digits, written[len(digits):])
	if !ok && t.Kind == types.KindDecimal {
		failAt(site, fault.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "%.60s has more than 38 digits", written))
	} else if !ok {
		failAt(site, fault.New("INVALID_NUMERIC_LITERAL_RANGE", "%.60s does not fit %s", written, t))
	}
	return logical.Constant(t, value)
}

func numberValue(digits, suffix string) (types.Type, vector.Value, bool) {
	integer := func(t types.Type, bits int) (types.Type, vector.Value, bool) {
		n, err := strconv.ParseInt(digits, 10, bits)
		return t, vector.Value{Int: n}, err == nil
	}
	floating := func(t types.Type, bits int) (types.Type, vector.Value, bool) {
		f, err := strconv.ParseFloat(digits, bits)
		return t, vector.Value{Float: f}, err == nil
	}
	switch {
	case suffix == "Y":
		return integer(types.Byte, 8)
	case suffix == "S":
		return integer(types.Short, 16)
	case suffix == "L":
		return integer(types.Long, 64)
	case suffix == "F":
		return floating(types.Float, 32)
	case suffix == "D" || suffix == "" && strings.Contains(digits, "E"):
		return floating(types.Double, 64)
	}
	if t, value, ok := integer(types.Long, 64); ok && suffix == "" {
		if value.Int >= math.MinInt32 && value.Int <= math.MaxInt32 {
			t = types.Int
		}
		return t, value, true
	}
	return ParseDecimal(digits)
}

// ParseDecimal reads a number such as -1.50 or 2E+3 as the narrowest decimal that has all its digits.
func ParseDecimal(digits string) (types.Type, vector.Value, bool) {
	mantissa, exponent, _ := strings.Cut(digits, "E")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(mantissa, "-"), ".")
	shift, _ := strconv.ParseInt(exponent, 10, 16) // 0 if there is none, and clamped if it is huge
	scale := len(fraction) - int(shift)
	precision := max(len(strings.TrimLeft(whole+fraction, "0")), 1) + max(-scale, 0)
	precision, scale = max(precision, scale), max(scale, 0)
	t := types.Decimal(precision, scale)
	if precision > types.MaxPrecision {
		return t, vector.Value{}, false
	}
	x, err := decimal.Parse([]byte(digits), t)
	return t, vector.Value{Wide: x}, err == nil
}

// wholeNumber reads an integer that is not negative.
func (p *parser) wholeNumber() int64 {
	n, err := strconv.ParseInt(p.peek().text, 10, 64)
	if err != nil {
		p.expected("a whole number")
	}
	p.next()
	return n
}

// parameter reads :name or ?.
func (p *parser) parameter() *logical.Term {
	site := p.site()
	var name string
	if p.next().key == "?" {
		p.positional++
		name = strconv.Itoa(p.positional)
	} else {
		name = p.name()
	}
	value := p.params[name]
	if value == nil {
		failAt(site, fault.New("UNBOUND_SQL_PARAMETER", "the parameter %q has no value", name))
	}
	p.paramsUsed++
	bound := *value
	if bound.Kind == logical.LiteralTerm {
		bound.Name = name
	}
	return &bound
}

// typedLiteral reads a word and a string, such as DATE '2024-01-31'.
func (p *parser) typedLiteral() *logical.Term {
	site, key, value := p.site(), p.next().key, p.stringValue()
	if key != "X" {
		t, _ := types.Parse(key) // the caller has matched the name
		return &logical.Term{Kind: logical.TypedTerm, Type: t, Name: value}
	}
	bytes, err := hex.DecodeString(strings.Repeat("0", len(value)%2) + value)
	if err != nil {
		failAt(site, fault.New("INVALID_TYPED_LITERAL", "%q is not hexadecimal", value))
	}
	return logical.Constant(types.Binary, vector.Value{Text: string(bytes)})
}

func (p *parser) intervalUnit() (types.Unit, bool) {
	for unit := types.Year; unit <= types.Second; unit++ {
		if p.accept(strings.ToUpper(unit.String())) {
			return unit, true
		}
	}
	return 0, false
}

func isUnitName(key string) bool {
	switch strings.TrimSuffix(key, "S") {
	case "YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND":
		return true
	}
	return false
}

// seesAmount reports whether a number or a string, with any sign, and then a unit stand n tokens ahead.
func (p *parser) seesAmount(n int) bool {
	if key := p.ahead(n).key; key == "-" || key == "+" {
		n++
	}
	kind := p.ahead(n).kind
	return (kind == numberToken || kind == stringToken) && isUnitName(p.ahead(n+1).key)
}

// interval reads INTERVAL '1-2' YEAR TO MONTH, INTERVAL 1 DAY 2 HOURS or INTERVAL '1 day'.
func (p *parser) interval() *logical.Term {
	first := p.at
	invalid := func(class string) {
		failAt(p.tokens[first].site(), fault.New(class, "%s is not a valid interval", p.since(first)))
	}
	p.expect("INTERVAL")
	var written, class = "", "INVALID_INTERVAL_FORMAT"
	if !p.seesAmount(0) {
		written, class = p.stringValue(), "INVALID_TYPED_LITERAL"
	}
	for p.seesAmount(0) {
		negative := p.acceptAny("-", "+") == "-"
		amount := p.next().text
		if p.tokens[p.at-1].kind == stringToken {
			amount = strings.TrimSpace(unquote(amount))
		}
		if negative {
			amount = strings.TrimPrefix("-"+strings.TrimPrefix(amount, "+"), "--")
		}
		if p.ahead(1).key == "TO" {
			t := p.intervalRange()
			value, ok := text.ParseIntervalFields(amount, t)
			if !ok || written != "" {
				invalid(class)
			}
			return logical.Constant(t, vector.Value{Int: value})
		}
		written += " " + amount + " " + p.next().text
	}
	interval, ok := text.ParseInterval(written)
	if !ok {
		invalid(class)
	}
	t, value, ok := interval.Typed()
	if !ok {
		invalid("INVALID_INTERVAL_FORMAT")
	}
	return logical.Constant(t, vector.Value{Int: value})
}

func (p *parser) intervalRange() types.Type {
	from, found := p.intervalUnit()
	p.accept("TO")
	to, _ := p.intervalUnit()
	if !found || to <= from || from <= types.Month && to > types.Month {
		p.expected("a range of units, such as YEAR TO MONTH or DAY TO SECOND")
	}
	return types.IntervalOf(from, to)
}
