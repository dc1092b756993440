package sparksql

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Name renders a name of one or more parts.
func Name(path ...string) string { return strings.Join(renderEach(path, sql.Quote), ".") }

// String renders a string.
func String(s string) string {
	if !utf8.ValidString(s) {
		return fmt.Sprintf("CAST(X'%X' AS string)", s)
	}
	var b strings.Builder
	for _, r := range s {
		if r < ' ' || r == '\'' || r == '\\' || r == '$' { // Spark may put a variable in place of ${name}
			fmt.Fprintf(&b, `\u%04X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return "'" + b.String() + "'"
}

// Type renders a type.
func Type(t types.Type) string { return catalog.TypeSQL(t) }

func cast(value string, t types.Type) string { return "CAST(" + value + " AS " + Type(t) + ")" }

var integerSuffixes = map[types.Kind]string{types.KindByte: "Y", types.KindShort: "S", types.KindLong: "L"}

// Literal renders a constant so that it has exactly its type and value.
func Literal(t types.Type, v vector.Value) string {
	switch {
	case t.Kind == types.KindNull:
		return "NULL"
	case v.Null:
		return cast("NULL", t)
	case t.IsIntegral() && v.Int < 0:
		return fmt.Sprintf("(%d%s)", v.Int, integerSuffixes[t.Kind])
	case t.IsIntegral():
		return fmt.Sprintf("%d%s", v.Int, integerSuffixes[t.Kind])
	case t.IsNested():
		return nested(t, v.Items)
	}
	switch t.Kind {
	case types.KindString:
		return String(v.Text)
	case types.KindVariant:
		return "parse_json(" + String(text.Value(t, v, nil)) + ")"
	case types.KindBinary:
		return fmt.Sprintf("X'%X'", v.Text)
	case types.KindTimestamp:
		return fmt.Sprintf("timestamp_micros(%dL)", v.Int)
	case types.KindDecimal:
		return cast(text.Value(t, v, nil)+"BD", t)
	case types.KindDouble: // Spark takes a cast from text to be nullable, which some functions refuse.
		if v.Float > 1e-300 && v.Float < 1e300 || math.Float64bits(v.Float) == 0 {
			return text.Value(t, v, nil) + "D"
		}
	case types.KindBoolean:
		return text.Value(t, v, nil)
	case types.KindYearMonth, types.KindDayTime:
		return "(" + text.Value(t, v, nil) + ")"
	case types.KindInterval:
		months, days, micros := v.Wide.Calendar()
		return fmt.Sprintf("make_interval(0, %d, 0, %d, 0, 0, %dE-6BD)", months, days, micros)
	}
	return cast(String(text.Value(t, v, nil)), t)
}

func nested(t types.Type, items []vector.Value) string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = Literal(t.Fields[i%len(t.Fields)].Type, item)
	}
	maker, _, _ := strings.Cut(t.String(), "<")
	if t.Kind != types.KindStruct && len(items) > 0 { // a function's options must be a plain map()
		return maker + "(" + list(rendered) + ")"
	}
	return cast(maker+"("+list(rendered)+")", t)
}
