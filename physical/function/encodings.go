package function

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Encodings)
	str, binary := types.String, types.Binary
	scalar("bin", "col", "writes a bigint in binary digits", total(str, texts(func(dst []byte, r *row) []byte {
		return strconv.AppendUint(dst, uint64(r.int(0)), 2)
	}), types.Long))
	scalar("hex", "col", "writes a bigint, or the bytes of a string, in hexadecimal", safe(func(b *binding) (types.Type, step) {
		b.as(0, types.Long, binary, str)
		return str, texts(appendHex)
	}))
	scalar("unhex", "str", "reads hexadecimal digits as bytes, or gives NULL", try(total(binary, texts(fromHex), str)))
	scalar("base64", "col", "writes bytes in Base64, in lines of 76 characters", total(str, texts(appendBase64), binary))
	scalar("unbase64", "str", "reads Base64 as bytes, and skips other characters", typed(binary, texts(fromBase64(false)), str))
	scalar("to_binary", "str, ['format']", "reads hex, which is the default, base64 or utf-8 as bytes", toBinary)
	scalar("try_to_binary", "str, ['format']", "is to_binary, but NULL for text that is not in the format", try(toBinary))
	scalar("encode", "str, 'charset'", "gives a string's bytes in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32",
		typed(binary, recode(encodeText), str))
	scalar("decode", "col, 'args'...",
		"reads bytes in a charset; or, given pairs of a search and a result and perhaps a default, picks the result whose search equals col",
		typed(str, recode(decodeText), binary, str)) // the analyzer makes a CASE of the second form
}

func appendHex(dst []byte, r *row) []byte {
	if r.Args[0].Class == vector.Ints {
		r.buffer = strconv.AppendUint(r.buffer[:0], uint64(r.int(0)), 16)
	} else {
		r.buffer = hex.AppendEncode(r.buffer[:0], r.bytes(0))
	}
	return appendUpper(dst, view(r.buffer))
}

func (r *row) notIn(format string) {
	r.fail("CONVERSION_INVALID_INPUT", "%q is not %s; use try_to_binary to get NULL instead", r.shown(0), format)
}

func fromHex(dst []byte, r *row) []byte {
	r.buffer = append(append(r.buffer[:0], "0"[:r.span(0).Len()%2]...), r.bytes(0)...)
	dst, err := hex.AppendDecode(dst, r.buffer)
	if err != nil {
		r.notIn("hexadecimal")
	}
	return dst
}

func appendBase64(dst []byte, r *row) []byte {
	const lineBytes = 57
	lineEnd := ""
	for line := range slices.Chunk(r.bytes(0), lineBytes) {
		dst = base64.StdEncoding.AppendEncode(append(dst, lineEnd...), line)
		lineEnd = "\r\n"
	}
	return dst
}

func fromBase64(strict bool) func(dst []byte, r *row) []byte {
	return func(dst []byte, r *row) []byte {
		// Try the text as it is first. The decoder skips line breaks, and refuses any other stray character.
		if decoded, err := base64.StdEncoding.AppendDecode(dst, r.bytes(0)); err == nil {
			return decoded
		}
		r.buffer = r.buffer[:0]
		for _, c := range r.bytes(0) {
			if isAlphanumeric(c) || c == '+' || c == '/' || c == '=' || strict && c > ' ' {
				r.buffer = append(r.buffer, c)
			}
		}
		form := base64.RawStdEncoding
		if bytes.HasSuffix(r.buffer, []byte("=")) {
			form = base64.StdEncoding
		}
		dst, err := form.AppendDecode(dst, r.buffer)
		if err != nil {
			r.notIn("Base64")
		}
		return dst
	}
}

func isAlphanumeric(c byte) bool { return c|0x20-'a' < 26 || c-'0' <= 9 }

func toBinary(b *binding) (types.Type, step) {
	b.as(0, types.String)
	switch format := b.constant(1, types.String, vector.Value{Text: "hex"}); strings.ToLower(format.Text) {
	case "hex":
		return types.Binary, texts(fromHex)
	case "base64":
		return types.Binary, texts(fromBase64(true))
	case "utf-8", "utf8":
		return types.Binary, unchanged
	default:
		if !format.Null && !b.lenient {
			b.refuse("DATATYPE_MISMATCH", "knows the formats hex, base64 and utf-8, but not %q", format.Text)
		}
		return types.Binary, allNull
	}
}

func charsetNamed(name string) (encoding.Encoding, error) {
	switch strings.ToUpper(name) {
	case "US-ASCII":
		return ianaindex.IANA.Encoding(name)
	case "ISO-8859-1":
		return charmap.ISO8859_1, nil
	case "UTF-8":
		return unicode.UTF8, nil
	case "UTF-16":
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), nil
	case "UTF-16BE":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), nil
	case "UTF-16LE":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), nil
	case "UTF-32":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), nil
	}
	return nil, fault.New("INVALID_PARAMETER_VALUE",
		"%q is not one of the charsets US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE and UTF-32", name)
}

func encodeText(charset encoding.Encoding, s []byte) ([]byte, bool) {
	encoded, err := charset.NewEncoder().Bytes(s)
	return encoded, err == nil
}

// decodeText notices the library's replacement characters by whether they lead back to the same bytes.
func decodeText(charset encoding.Encoding, encoded []byte) ([]byte, bool) {
	s, err := charset.NewDecoder().Bytes(encoded)
	if err != nil || !bytes.ContainsRune(s, utf8.RuneError) {
		return s, err == nil
	}
	again, ok := encodeText(charset, s)
	return s, ok && bytes.Equal(again, encoded)
}

func recode(convert func(encoding.Encoding, []byte) ([]byte, bool)) step {
	return compiled(1, "", charsetNamed, func(named func(*row) (encoding.Encoding, bool)) step {
		return texts(func(dst []byte, r *row) []byte {
			charset, ok := named(r)
			if !ok || r.text(0) == "" || charset == unicode.UTF8 && utf8.Valid(r.bytes(0)) {
				return append(dst, r.bytes(0)...)
			}
			converted, ok := convert(charset, r.bytes(0))
			if !ok {
				r.fail("MALFORMED_CHARACTER_CODING", "%q does not convert to or from %s", r.shown(0), r.text(1))
			}
			return append(dst, converted...)
		})
	})
}
