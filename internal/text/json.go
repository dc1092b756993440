package text

import (
	"encoding/base64"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
)

// AppendVariant writes a variant as JSON. The kinds that JSON lacks become strings.
func AppendVariant(dst []byte, v variant.Value, zone *time.Location) []byte {
	w := variantWriter{zone: zone, limit: len(dst) + vector.MaxSpan}
	return w.append(dst, v, 0)
}

type variantWriter struct {
	zone  *time.Location
	limit int // on the output, which repeats keys that the variant holds once
}

func (w *variantWriter) append(dst []byte, v variant.Value, depth int) []byte {
	switch v.Kind() {
	case variant.Null:
		return append(dst, "null"...)
	case variant.Boolean:
		return strconv.AppendBool(dst, v.Bool())
	case variant.Integer:
		return strconv.AppendInt(dst, v.Int(), 10)
	case variant.Decimal:
		unscaled, scale := v.Decimal()
		return decimal.Append(dst, unscaled, scale)
	case variant.String:
		return AppendJSONString(dst, v.Bytes())
	case variant.Array:
		return append(w.appendItems(append(dst, '['), v, false, variant.Deeper(depth)), ']')
	case variant.Object:
		return append(w.appendItems(append(dst, '{'), v, true, variant.Deeper(depth)), '}')
	case variant.Float, variant.Double:
		if f := v.Float(); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return AppendVariantScalar(dst, v, w.zone)
		}
	}
	return append(AppendVariantScalar(append(dst, '"'), v, w.zone), '"')
}

func (w *variantWriter) appendItems(dst []byte, v variant.Value, withKeys bool, depth int) []byte {
	start := len(dst)
	for key, item := range v.Items() {
		if len(dst) > w.limit {
			panic(vector.ErrTooLong)
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if withKeys {
			dst = append(AppendJSONString(dst, key), ':')
		}
		dst = w.append(dst, item, depth)
	}
	return dst
}

// AppendVariantScalar writes a floating-point number, or a value of a kind that JSON lacks, without quotes.
func AppendVariantScalar(dst []byte, v variant.Value, zone *time.Location) []byte {
	switch v.Kind() {
	case variant.Float:
		return AppendFloat(dst, v.Float())
	case variant.Double:
		return AppendDouble(dst, v.Float())
	case variant.Binary:
		return base64.StdEncoding.AppendEncode(dst, v.Bytes())
	case variant.UUID:
		return append(dst, uuid.UUID(v.Bytes()).String()...)
	case variant.Date:
		return AppendDate(dst, v.Int())
	case variant.Time:
		return time.UnixMicro(v.Int()).UTC().AppendFormat(dst, "15:04:05.999999")
	case variant.TimestampNTZ:
		return AppendTimestamp(dst, v.Int(), nil)
	default:
		if zone == nil {
			zone = time.UTC
		}
		return time.UnixMicro(v.Int()).In(zone).AppendFormat(AppendTimestamp(dst, v.Int(), zone), "-07:00")
	}
}

var shortEscapes = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendJSONString writes s in quotes, with JSON's escapes. A byte that is not UTF-8 becomes U+FFFD.
func AppendJSONString(dst, s []byte) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	from := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c >= utf8.RuneSelf:
			if _, size := utf8.DecodeRune(s[i:]); size > 1 {
				i += size - 1
				continue
			}
			dst = utf8.AppendRune(append(dst, s[from:i]...), utf8.RuneError)
		case shortEscapes[c] != 0:
			dst = append(append(dst, s[from:i]...), '\\', shortEscapes[c])
		case c < ' ':
			dst = append(append(dst, s[from:i]...), '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			continue
		}
		from = i + 1
	}
	return append(append(dst, s[from:]...), '"')
}
