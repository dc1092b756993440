package parquet

import (
	"encoding/json"
	"strings"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
)

// Parquet has no annotation for SQL's intervals. Spark stores them as plain integers, and names
// their types in a schema of its own in the footer, so Shoal does the same. Spark 4.0 marks variants only there too.
const sparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata"

// sparkType is a type in Spark's JSON: a name alone, or an object for a nested type.
type sparkType struct {
	name   string
	nested sparkNested
}

type sparkNested struct {
	Type              string       `json:"type"`
	Fields            []sparkField `json:"fields,omitzero"`
	Element           *sparkType   `json:"elementType,omitempty"`
	Key               *sparkType   `json:"keyType,omitempty"`
	Value             *sparkType   `json:"valueType,omitempty"`
	ContainsNull      bool         `json:"containsNull,omitempty"`
	ValueContainsNull bool         `json:"valueContainsNull,omitempty"`
}

type sparkField struct {
	Name     string     `json:"name"`
	Type     *sparkType `json:"type"`
	Nullable bool       `json:"nullable"`
	Metadata struct{}   `json:"metadata"`
}

func (t *sparkType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.name)
	}
	return json.Unmarshal(data, &t.nested)
}

func (t *sparkType) MarshalJSON() ([]byte, error) {
	if t.name != "" {
		return json.Marshal(t.name)
	}
	return json.Marshal(t.nested)
}

// hints are what Spark says of a file that Parquet's own schema does not.
type hints struct {
	schema string // Spark's own, if it has intervals or variants
	// Spark 2, and later versions on request, count days before October 1582 in the Julian calendar.
	julian, julianInt96 bool
}

func sparkHints(entries []optionalValue) (h hints) {
	for _, entry := range entries {
		switch entry.Key {
		case sparkSchemaKey:
			if strings.Contains(entry.Value, `"interval `) || strings.Contains(entry.Value, `"variant"`) {
				h.schema = entry.Value
			}
		case "org.apache.spark.version":
			old := strings.HasPrefix(entry.Value, "2.")
			h.julian = h.julian || old
			h.julianInt96 = h.julianInt96 || old || strings.HasPrefix(entry.Value, "3.0.")
		case "org.apache.spark.legacyDateTime":
			h.julian = true
		case "org.apache.spark.legacyINT96":
			h.julianInt96 = true
		}
	}
	return h
}

func (h hints) apply(s *schema) {
	var t sparkType
	if h.schema != "" && json.Unmarshal([]byte(h.schema), &t) == nil {
		t.apply(s.root)
	}
	for _, l := range s.leaves {
		l.julian = h.julian && (l.naturalType.Kind == types.KindDate || l.naturalType.Kind == types.KindTimestamp)
		if l.physical == meta.Int96 {
			l.julian = h.julianInt96
		}
	}
}

const firstGregorianDay = -141_427 // 1582-10-15

// fromJulian gives times before the Gregorian calendar the dates that they had in the Julian one.
func fromJulian(dst, values []int64, perDay int64) []int64 {
	const yearZero = -719_470 // the 1st of March in the Julian year 0
	for i, x := range values {
		dst[i] = x
		if x < firstGregorianDay*perDay {
			year := civil.FloorDiv(4*(civil.FloorDiv(x, perDay)-yearZero)+3, 1461)
			dst[i] += (2 - civil.FloorDiv(year, 100) + civil.FloorDiv(year, 400)) * perDay
		}
	}
	return dst
}

func (t *sparkType) apply(n *node) {
	if t == nil {
		return
	}
	if n.leaf != nil {
		switch hinted, err := types.Parse(t.name); {
		case err != nil:
		case hinted.Kind == types.KindYearMonth && n.leaf.naturalType.Kind == types.KindInt,
			hinted.Kind == types.KindDayTime && n.leaf.naturalType.Kind == types.KindLong:
			n.leaf.naturalType = hinted
		}
		return
	}
	n.isVariant = n.isVariant || t.name == types.Variant.String()
	var children []*sparkType
	switch n.field.Type.Kind {
	case types.KindArray:
		children = append(children, t.nested.Element)
	case types.KindMap:
		children = append(children, t.nested.Key, t.nested.Value)
	default:
		for _, field := range t.nested.Fields {
			children = append(children, field.Type)
		}
	}
	for i := range min(len(children), len(n.children)) {
		children[i].apply(n.children[i])
	}
}

var sparkNames = map[types.Kind]string{
	types.KindNull: "integer", types.KindByte: "byte", types.KindShort: "short", types.KindInt: "integer", types.KindLong: "long",
}

func sparkTypeOf(t types.Type) *sparkType {
	switch t.Kind {
	case types.KindArray:
		return &sparkType{nested: sparkNested{Type: "array", Element: sparkTypeOf(t.Element()), ContainsNull: true}}
	case types.KindMap:
		key, value := sparkTypeOf(t.Key()), sparkTypeOf(t.Value())
		return &sparkType{nested: sparkNested{Type: "map", Key: key, Value: value, ValueContainsNull: true}}
	case types.KindStruct:
		fields := make([]sparkField, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = sparkField{Name: field.Name, Type: sparkTypeOf(field.Type), Nullable: true}
		}
		return &sparkType{nested: sparkNested{Type: "struct", Fields: fields}}
	}
	if name, ok := sparkNames[t.Kind]; ok {
		return &sparkType{name: name}
	}
	return &sparkType{name: t.String()}
}
