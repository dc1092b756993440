// Package arrowconv converts schemas and batches between Shoal's vectors and Arrow. Shoal uses Arrow only at its
// edges: for users' records and functions, and for Spark Connect. Both directions copy, so neither side borrows from
// the other.
package arrowconv

import (
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Schema gives the Arrow types that Spark's toArrow would.
func Schema(schema types.Schema) *arrow.Schema { return arrow.NewSchema(arrowFields(schema), nil) }

// arrowFields makes every field nullable, as the fields of a NULL struct are NULL themselves.
func arrowFields(fields []types.Field) []arrow.Field {
	all := make([]arrow.Field, len(fields))
	for i, f := range fields {
		all[i] = arrow.Field{Name: f.Name, Type: Type(f.Type), Nullable: true}
	}
	return all
}

var plainTypes = [...]arrow.DataType{
	types.KindNull:         arrow.Null,
	types.KindBoolean:      arrow.FixedWidthTypes.Boolean,
	types.KindByte:         arrow.PrimitiveTypes.Int8,
	types.KindShort:        arrow.PrimitiveTypes.Int16,
	types.KindInt:          arrow.PrimitiveTypes.Int32,
	types.KindLong:         arrow.PrimitiveTypes.Int64,
	types.KindFloat:        arrow.PrimitiveTypes.Float32,
	types.KindDouble:       arrow.PrimitiveTypes.Float64,
	types.KindString:       arrow.BinaryTypes.String,
	types.KindBinary:       arrow.BinaryTypes.Binary,
	types.KindDate:         arrow.FixedWidthTypes.Date32,
	types.KindTimestamp:    arrow.FixedWidthTypes.Timestamp_us,
	types.KindTimestampNTZ: &arrow.TimestampType{Unit: arrow.Microsecond},
	types.KindYearMonth:    arrow.FixedWidthTypes.MonthInterval,
	types.KindDayTime:      arrow.FixedWidthTypes.Duration_us,
	types.KindInterval:     arrow.FixedWidthTypes.MonthDayNanoInterval,
	types.KindVariant: arrow.StructOf(
		arrow.Field{Name: "value", Type: arrow.BinaryTypes.Binary},
		arrow.Field{Name: "metadata", Type: arrow.BinaryTypes.Binary, Metadata: arrow.MetadataFrom(map[string]string{variantTag: "true"})},
	),
}

// variantTag is the key by which Spark marks the field "metadata" of a struct that stands for a variant.
const variantTag = "variant"

// isVariant reports whether a struct has the two parts of a variant, and whether it has Spark's mark too.
func isVariant(t arrow.DataType) (hasParts, isMarked bool) {
	parts, ok := t.(*arrow.StructType)
	if !ok || parts.NumFields() != 2 {
		return false, false
	}
	value, hasValue := parts.FieldByName("value")
	metadata, hasMetadata := parts.FieldByName("metadata")
	isBinary := func(f arrow.Field) bool { return plainKinds[f.Type.ID()].Kind == types.KindBinary }
	hasParts = hasValue && hasMetadata && isBinary(value) && isBinary(metadata)
	tag, _ := metadata.Metadata.GetValue(variantTag)
	return hasParts, hasParts && tag == "true"
}

// Type is the Arrow type that holds t.
func Type(t types.Type) arrow.DataType {
	switch t.Kind {
	case types.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.KindArray:
		return arrow.ListOfField(arrow.Field{Name: "element", Type: Type(t.Element()), Nullable: true})
	case types.KindMap:
		return arrow.MapOf(Type(t.Key()), Type(t.Value()))
	case types.KindStruct:
		return arrow.StructOf(arrowFields(t.Fields)...)
	default:
		return plainTypes[t.Kind]
	}
}

// FromSchema finds the types that hold every value of an Arrow schema.
func FromSchema(schema *arrow.Schema) (types.Schema, error) { return fromFields(schema.Fields()) }

func fromFields(fields []arrow.Field) (types.Schema, error) {
	schema := make(types.Schema, len(fields))
	for i, f := range fields {
		t, err := fromType(f.Name, f.Type)
		if err != nil {
			return nil, err
		}
		schema[i] = types.Field{Name: f.Name, Type: t}
	}
	return schema, nil
}

var plainKinds = map[arrow.Type]types.Type{
	arrow.NULL: types.Null, arrow.BOOL: types.Boolean,
	arrow.INT8: types.Byte, arrow.INT16: types.Short, arrow.INT32: types.Int, arrow.INT64: types.Long,
	arrow.UINT8: types.Short, arrow.UINT16: types.Int, arrow.UINT32: types.Long, arrow.UINT64: types.Decimal(20, 0),
	arrow.FLOAT16: types.Float, arrow.FLOAT32: types.Float, arrow.FLOAT64: types.Double,
	arrow.STRING: types.String, arrow.LARGE_STRING: types.String, arrow.STRING_VIEW: types.String,
	arrow.BINARY: types.Binary, arrow.LARGE_BINARY: types.Binary, arrow.BINARY_VIEW: types.Binary,
	arrow.FIXED_SIZE_BINARY: types.Binary, arrow.DATE32: types.Date, arrow.DATE64: types.Date,
	arrow.DURATION: types.DayTime, arrow.TIME32: types.DayTime, arrow.TIME64: types.DayTime,
	arrow.INTERVAL_MONTHS: types.YearMonth, arrow.INTERVAL_MONTH_DAY_NANO: types.Interval,
}

func fromType(column string, t arrow.DataType) (types.Type, error) {
	switch t := t.(type) {
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return types.TimestampNTZ, nil
		}
		return types.Timestamp, nil
	case arrow.DecimalType:
		if p, s := t.GetPrecision(), t.GetScale(); p <= types.MaxPrecision && s >= 0 && s <= p {
			return types.Decimal(int(p), int(s)), nil
		}
	case *arrow.DictionaryType:
		return fromType(column, t.ValueType)
	case *arrow.RunEndEncodedType:
		return fromType(column, t.Encoded())
	case arrow.ExtensionType:
		if hasParts, _ := isVariant(t.StorageType()); hasParts && strings.HasSuffix(t.ExtensionName(), "parquet.variant") {
			return types.Variant, nil
		}
		return fromType(column, t.StorageType())
	case *arrow.MapType:
		entry, err := fromFields([]arrow.Field{t.KeyField(), t.ItemField()})
		if err != nil {
			return types.Null, err
		}
		return types.Map(entry[0].Type, entry[1].Type), nil
	case arrow.ListLikeType:
		element, err := fromType(column, t.Elem())
		return types.Array(element), err
	case *arrow.StructType:
		if _, isMarked := isVariant(t); isMarked {
			return types.Variant, nil
		}
		fields, err := fromFields(t.Fields())
		return types.Struct(fields...), err
	}
	if plain, ok := plainKinds[t.ID()]; ok {
		return plain, nil
	}
	return types.Null, fault.New("UNSUPPORTED_ARROWTYPE", "column %q has the Arrow type %s, which has no SQL type", column, t)
}
