package database

import (
	"bytes"

	"github.com/shoal-engine/shoal/internal/vector"
)

// parser stores some text as a row of a flat vector, and reports whether the text is of the vector's type.
type parser = func(text []byte, out *vector.Vector, row int) bool

// arrayParser reads an array of one dimension as PostgreSQL writes it: {1,NULL,"a \"b\""}.
func arrayParser(parseElement parser) parser {
	var element []byte
	return func(text []byte, out *vector.Vector, row int) bool {
		rest, isArray := bytes.CutPrefix(text, []byte("{"))
		elements := out.Children[0]
		first := elements.Len
		for len(rest) > 1 && isArray {
			if rest[0] == '{' {
				return false
			}
			isQuoted := rest[0] == '"'
			element, rest = cutElement(element[:0], rest)
			if at := elements.Grow(1); !isQuoted && string(element) == "NULL" {
				elements.SetNull(at)
			} else if !parseElement(element, elements, at) {
				return false
			}
		}
		out.EndList(row, first)
		return isArray
	}
}

// cutElement appends the first element to dst without its quotes, and returns what follows its comma or the closing brace.
func cutElement(dst, text []byte) (element, rest []byte) {
	inQuotes := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\' && i+1 < len(text):
			i++
			dst = append(dst, text[i])
		case b == '"':
			inQuotes = !inQuotes
		case !inQuotes && (b == ',' || b == '}'):
			return dst, text[i+1:]
		default:
			dst = append(dst, b)
		}
	}
	return dst, nil
}
