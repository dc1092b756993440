package json

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// VariantParser turns JSON text into variants. It keeps its buffers, and serves one goroutine.
type VariantParser struct {
	scanner
	builder   variant.Builder
	padded    []byte
	unescaped []byte
	takesNaN  bool // as the readers of files do
}

// Parse stores in a row of out the variant of s, which must be exactly one value of strict JSON.
func (p *VariantParser) Parse(s []byte, out *vector.Vector, row int) error {
	if err := p.Add(&p.builder, s); err != nil {
		p.builder.Reset()
		return err
	}
	return p.builder.Finish(out, row)
}

// Add is Parse for a value that is part of a variant which the caller is building.
func (p *VariantParser) Add(b *variant.Builder, s []byte) error {
	p.padded = append(append(p.padded[:0], s...), make([]byte, textfile.Padding)...)
	p.data = p.padded
	end := p.value(b, p.space(0), 0)
	if end >= 0 && p.space(end) < len(s) {
		end = p.fail(p.space(end), "the end of the text")
	}
	if end < 0 && b.Err() == nil {
		return fmt.Errorf("expected %s at position %d", p.expected, p.failedAt+1)
	}
	return b.Err()
}

// AddExactNumber adds s if it is a number of JSON that an integer or a decimal holds, and reports whether it is.
func (p *VariantParser) AddExactNumber(b *variant.Builder, s []byte) bool {
	if len(s) == 0 || len(s) > types.MaxPrecision || s[0] > '9' || bytes.ContainsAny(s, "eE") {
		return false
	}
	p.padded = append(append(p.padded[:0], s...), make([]byte, textfile.Padding)...)
	p.data = p.padded
	if p.number(0) != len(s) {
		return false
	}
	addNumber(b, s)
	return true
}

// store reads the value at a position of a scanner's text into a row of out. It returns the position after
// the value, or -1 for bad syntax. The error is for valid JSON that no variant can hold, such as a repeated key.
func (p *VariantParser) store(s *scanner, at, depth int, out *vector.Vector, row int) (end int, err error) {
	p.data, p.takesNaN = s.data, true
	end = p.value(&p.builder, at, depth)
	if end >= 0 {
		return end, p.builder.Finish(out, row)
	}
	err = p.builder.Err()
	p.builder.Reset()
	return s.skip(at, depth), err
}

// value adds any value to b. It gives up early, as for bad syntax, once b has an error.
func (p *VariantParser) value(b *variant.Builder, at, depth int) int {
	switch c := p.data[at]; {
	case c == '"':
		end, escaped := p.text(at)
		if escaped {
			p.unescaped = unescape(p.unescaped[:0], p.data[at+1:end-1])
			b.String(p.unescaped)
		} else if end >= 0 {
			b.String(p.data[at+1 : end-1])
		}
		return end
	case c-'0' <= 9 || c == '-' && p.data[at+1] != 'I':
		end := p.number(at)
		if end >= 0 {
			addNumber(b, p.data[at:end])
		}
		return end
	case (c == '{' || c == '[') && depth < MaxDepth:
		return p.container(b, at, depth+1)
	}
	end := p.skip(at, depth)
	switch c := p.data[at]; {
	case end < 0:
	case c == 'n':
		b.Null()
	case c == 't' || c == 'f':
		b.Bool(c == 't')
	case p.takesNaN:
		f, _ := text.ParseDouble(p.data[at:end])
		b.Double(f)
	default:
		return p.fail(at, "a value")
	}
	return end
}

func (p *VariantParser) container(b *variant.Builder, at, depth int) int {
	kind, closer := variant.Array, closerOf(p.data[at])
	if closer == '}' {
		kind = variant.Object
	}
	b.Begin(kind)
	at, more := p.first(at, closer)
	for more {
		if kind == variant.Array {
			b.Element()
		} else {
			var name []byte
			if name, at = p.key(at); at < 0 {
				return -1
			}
			b.Field(name)
		}
		if b.Err() != nil {
			return -1
		}
		at, more = p.following(p.value(b, at, depth), closer)
	}
	if at >= 0 {
		b.End()
	}
	return at
}

// addNumber adds a valid JSON number as Spark does: as an integer or a decimal if one holds it exactly and it has
// no exponent, and otherwise as a double.
func addNumber(b *variant.Builder, token []byte) {
	var unscaled int64
	scale := 0
	hasExponent := false
	for i, c := range token {
		switch {
		case c-'0' <= 9:
			unscaled = unscaled*10 + int64(c-'0')
		case c == '.':
			scale = len(token) - i - 1
		case c != '-':
			hasExponent = true
		}
	}
	if token[0] == '-' {
		unscaled = -unscaled
	}
	switch isShort := len(token) <= decimal.MaxNarrow; {
	case hasExponent:
	case isShort && scale == 0:
		b.Int(unscaled)
		return
	case isShort:
		b.Decimal(vector.Wide(unscaled), scale)
		return
	case addLongNumber(b, token, scale):
		return
	}
	f, _ := strconv.ParseFloat(string(token), 64) // A number out of range is infinite.
	b.Double(f)
}

// addLongNumber adds a number without an exponent, unless it has more digits than a decimal holds.
func addLongNumber(b *variant.Builder, token []byte, scale int) bool {
	digits := bytes.TrimLeft(token, "-0")
	if len(digits)-min(scale, 1) > types.MaxPrecision {
		return false
	}
	x, err := decimal.Parse(token, types.Decimal(types.MaxPrecision, scale))
	switch {
	case err != nil:
		return false
	case scale == 0 && x.IsInt64():
		b.Int(x.Int64())
	default:
		b.Decimal(x, scale)
	}
	return true
}
