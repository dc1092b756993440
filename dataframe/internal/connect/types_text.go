package connect

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// parseType reads a type as a client writes it: in Spark's JSON form, as in SQL, or as a list of columns.
func parseType(written string) types.Type {
	if isJSONType(written) {
		return typeOfJSON(json.RawMessage(written))
	}
	if t, err := types.Parse(written); err == nil {
		return t
	}
	return types.Struct(must(types.ParseSchema(written))...)
}

func isJSONType(written string) bool {
	trimmed := strings.TrimSpace(written)
	return strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, `"`)
}

// jsonType is a nested type, or a struct's field, in Spark's JSON form.
type jsonType struct {
	Type                            json.RawMessage
	Name                            string
	Nullable                        *bool
	Metadata                        json.RawMessage
	Fields                          []jsonType
	ElementType, KeyType, ValueType json.RawMessage
	ContainsNull, ValueContainsNull bool
}

func typeOfJSON(encoded json.RawMessage) types.Type {
	var plain string
	if json.Unmarshal(encoded, &plain) == nil {
		return must(types.Parse(plain))
	}
	var nested jsonType
	if err := json.Unmarshal(encoded, &nested); err != nil {
		panic(fault.New("INVALID_JSON_DATA_TYPE", "cannot read a type from JSON: %w", err))
	}
	switch string(nested.Type) {
	case `"array"`:
		return withNulls(types.Array(typeOfJSON(nested.ElementType)), nested.ContainsNull)
	case `"map"`:
		return withNulls(types.Map(typeOfJSON(nested.KeyType), typeOfJSON(nested.ValueType)), nested.ValueContainsNull)
	case `"struct"`:
		fields := make([]types.Field, len(nested.Fields))
		for i, field := range nested.Fields {
			fields[i] = types.Field{Name: field.Name, Type: typeOfJSON(field.Type), NotNull: field.Nullable != nil && !*field.Nullable}
			if len(field.Metadata) > len("{}") {
				fields[i].Metadata = string(field.Metadata)
			}
		}
		return types.Struct(fields...)
	case `"udt"`:
		panic(fault.Unsupported("a user-defined type (UDT)"))
	}
	panic(fault.New("INVALID_JSON_DATA_TYPE", "no type %.60s", nested.Type))
}

// plainName is a name that needs no quotes.
var plainName = regexp.MustCompile(`^[a-zA-Z_]\w*$`)

// columnsDDL writes a list of columns as Spark's toDDL does. Between is what separates a name from its type.
func columnsDDL(fields []types.Field, between, separator string) string {
	columns := make([]string, len(fields))
	for i, field := range fields {
		name := field.Name
		if !plainName.MatchString(name) {
			name = sql.Quote(name)
		}
		columns[i] = name + between + typeDDL(field.Type)
		if field.NotNull {
			columns[i] += " NOT NULL"
		}
	}
	return strings.Join(columns, separator)
}

func typeDDL(t types.Type) string {
	switch t.Kind {
	case types.KindArray:
		return "ARRAY<" + typeDDL(t.Element()) + ">"
	case types.KindMap:
		return "MAP<" + typeDDL(t.Key()) + ", " + typeDDL(t.Value()) + ">"
	case types.KindStruct:
		return "STRUCT<" + columnsDDL(t.Fields, ": ", ", ") + ">"
	}
	return strings.ToUpper(t.String())
}
