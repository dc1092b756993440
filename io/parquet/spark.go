package parquet

import (
	"encoding/json"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// Parquet has no annotation for SQL's intervals. Spark stores them as plain integers, and names
// their types in a schema of its own in the footer, so Shoal does the same.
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

// sparkHints is Spark's schema of a file, if it says anything that Parquet's does not.
func sparkHints(entries []optionalValue) string {
	for _, entry := range entries {
		if entry.Key == sparkSchemaKey && strings.Contains(entry.Value, `"interval `) {
			return entry.Value
		}
	}
	return ""
}

func applySparkHints(root *node, hints string) {
	var t sparkType
	if hints != "" && json.Unmarshal([]byte(hints), &t) == nil {
		t.apply(root)
	}
}

func (t *sparkType) apply(n *node) {
	if t == nil {
		return
	}
	if n.leaf != nil {
		switch hinted, err := types.Parse(t.name); {
		case err != nil:
		case hinted.Kind == types.KindYearMonth && n.leaf.natural.Kind == types.KindInt,
			hinted.Kind == types.KindDayTime && n.leaf.natural.Kind == types.KindLong:
			n.leaf.natural = hinted
		}
		return
	}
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
		return &sparkType{nested: sparkNested{Type: "map", Key: sparkTypeOf(t.Key()), Value: sparkTypeOf(t.Value()), ValueContainsNull: true}}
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
