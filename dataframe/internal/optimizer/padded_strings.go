package optimizer

import (
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// mostSpellings keeps the list short for a very long CHAR.
const mostSpellings = 4096

// withoutPadding rewrites a test of a CHAR(n) for constants as one of the stored column, by which a scan can skip files:
//
//	rpad(c, greatest(length(c), 4)) = 'ab  '   =>   c IN ('ab  ', 'ab ', 'ab')
//
// It returns nil if the subject is not such a padded column.
func withoutPadding(subject *expr, constants ...vector.Value) *expr {
	column, length := paddedColumn(subject)
	if column == nil {
		return nil
	}
	var spellings []vector.Value
	for _, constant := range constants {
		characters := int64(utf8.RuneCountInString(constant.Text))
		if constant.Null || characters < length {
			return nil
		}
		spellings = append(spellings, constant)
		for text := constant.Text; characters == length && strings.HasSuffix(text, " "); {
			text = text[:len(text)-1]
			spellings = append(spellings, vector.Value{Text: text})
			if len(spellings) > mostSpellings {
				return nil
			}
		}
	}
	return among(column, spellings)
}

// paddedColumn recognises the form in which the analyzer pads a CHAR(n). The column is nil for any other.
func paddedColumn(e *expr) (column *expr, length int64) {
	if !e.IsCall("rpad") || len(e.Args) != 2 || !isColumn(e.Args[0]) || e.Type.Kind != types.KindString {
		return nil, 0
	}
	column, longest := e.Args[0], e.Args[1]
	if !longest.IsCall("greatest") || len(longest.Args) != 2 || !isLiteral(longest.Args[1]) || isNull(longest.Args[1]) ||
		!longest.Args[0].Equal(logical.NewCall("length", types.Int, column)) {
		return nil, 0
	}
	return column, longest.Args[1].Value.Int
}
