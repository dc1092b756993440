package connect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/fault"
)

// TypeOf translates a type, with the nullability and the metadata of its parts.
func TypeOf(message *pb.DataType) types.Type {
	switch k := message.GetKind().(type) {
	case *pb.DataType_Null:
		return types.Null
	case *pb.DataType_Boolean_:
		return types.Boolean
	case *pb.DataType_Byte_:
		return types.Byte
	case *pb.DataType_Short_:
		return types.Short
	case *pb.DataType_Integer_:
		return types.Int
	case *pb.DataType_Long_:
		return types.Long
	case *pb.DataType_Float_:
		return types.Float
	case *pb.DataType_Double_:
		return types.Double
	case *pb.DataType_Decimal_:
		const defaultPrecision = 10
		return decimalType(int(cmp.Or(k.Decimal.GetPrecision(), defaultPrecision)), int(k.Decimal.GetScale()))
	case *pb.DataType_String_:
		if collation := k.String_.GetCollation(); collation != "" && collation != binaryCollation {
			panic(fault.Unsupported("the collation %s", collation))
		}
		return types.String
	case *pb.DataType_Char_, *pb.DataType_VarChar_:
		return types.String
	case *pb.DataType_Binary_:
		return types.Binary
	case *pb.DataType_Date_:
		return types.Date
	case *pb.DataType_Timestamp_:
		return types.Timestamp
	case *pb.DataType_TimestampNtz:
		return types.TimestampNTZ
	case *pb.DataType_Variant_:
		return types.Variant
	case *pb.DataType_CalendarInterval_:
		return types.Interval
	case *pb.DataType_YearMonthInterval_:
		return intervalType(types.YearMonth, k.YearMonthInterval.StartField, k.YearMonthInterval.EndField)
	case *pb.DataType_DayTimeInterval_:
		return intervalType(types.DayTime, k.DayTimeInterval.StartField, k.DayTimeInterval.EndField)
	case *pb.DataType_Array_:
		return withNulls(types.Array(TypeOf(k.Array.GetElementType())), k.Array.GetContainsNull())
	case *pb.DataType_Map_:
		return withNulls(types.Map(TypeOf(k.Map.GetKeyType()), TypeOf(k.Map.GetValueType())), k.Map.GetValueContainsNull())
	case *pb.DataType_Struct_:
		var fields []types.Field
		for _, field := range k.Struct.GetFields() {
			fields = append(fields, types.Field{
				Name: field.GetName(), Type: TypeOf(field.GetDataType()), NotNull: !field.GetNullable(), Metadata: field.GetMetadata(),
			})
		}
		return types.Struct(fields...)
	case *pb.DataType_Unparsed_:
		return parseType(k.Unparsed.GetDataTypeString())
	}
	panic(refused(message, "kind"))
}

const binaryCollation = "UTF8_BINARY"

// SchemaOf is TypeOf for a type that must be a struct.
func SchemaOf(message *pb.DataType) types.Schema { return fieldsOf(TypeOf(message)) }

func fieldsOf(t types.Type) types.Schema {
	if t.Kind != types.KindStruct {
		panic(fault.New("INVALID_SCHEMA", "a schema is a struct, not %s", t))
	}
	return t.Fields
}

// withNulls says whether the elements of a new array, or the values of a new map, may be NULL.
func withNulls(collection types.Type, nullable bool) types.Type {
	collection.Fields[len(collection.Fields)-1].NotNull = !nullable
	return collection
}

func decimalType(precision, scale int) types.Type {
	return must(types.Parse(fmt.Sprintf("decimal(%d,%d)", precision, scale)))
}

// intervalType narrows the widest interval of a kind. The protocol numbers the units from that interval's first.
func intervalType(widest types.Type, start, end *int32) types.Type {
	t := widest
	if start != nil {
		t.From = widest.From + types.Unit(*start)
		t.To = t.From
	}
	if end != nil {
		t.To = widest.From + types.Unit(*end)
	}
	if t.From < widest.From || t.From > t.To || t.To > widest.To {
		panic(invalid("no such range of interval units"))
	}
	return t
}

// SchemaMessage is the reverse of SchemaOf.
func SchemaMessage(schema types.Schema) *pb.DataType { return TypeMessage(types.Struct(schema...)) }

// TypeMessage is the reverse of TypeOf.
func TypeMessage(t types.Type) *pb.DataType {
	message := new(pb.DataType)
	switch t.Kind {
	case types.KindDecimal:
		message.Kind = &pb.DataType_Decimal_{Decimal: &pb.DataType_Decimal{Precision: new(int32(t.Precision)), Scale: new(int32(t.Scale))}}
	case types.KindYearMonth:
		message.Kind = &pb.DataType_YearMonthInterval_{
			YearMonthInterval: &pb.DataType_YearMonthInterval{StartField: new(int32(t.From)), EndField: new(int32(t.To))},
		}
	case types.KindDayTime:
		message.Kind = &pb.DataType_DayTimeInterval_{
			DayTimeInterval: &pb.DataType_DayTimeInterval{StartField: new(int32(t.From - types.Day)), EndField: new(int32(t.To - types.Day))},
		}
	case types.KindArray:
		message.Kind = &pb.DataType_Array_{Array: &pb.DataType_Array{ElementType: TypeMessage(t.Element()), ContainsNull: !t.Fields[0].NotNull}}
	case types.KindMap:
		message.Kind = &pb.DataType_Map_{
			Map: &pb.DataType_Map{KeyType: TypeMessage(t.Key()), ValueType: TypeMessage(t.Value()), ValueContainsNull: !t.Fields[1].NotNull},
		}
	case types.KindStruct:
		fields := make([]*pb.DataType_StructField, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = &pb.DataType_StructField{Name: field.Name, DataType: TypeMessage(field.Type), Nullable: !field.NotNull}
			if field.Metadata != "" {
				fields[i].Metadata = &field.Metadata
			}
		}
		message.Kind = &pb.DataType_Struct_{Struct: &pb.DataType_Struct{Fields: fields}}
	default:
		message = plainTypes[t.Kind]
	}
	return message
}

// plainTypes has the messages of the types that take no parameters. They are shared, and never changed.
var plainTypes = map[types.Kind]*pb.DataType{
	types.KindNull:         {Kind: &pb.DataType_Null{Null: new(pb.DataType_NULL)}},
	types.KindBoolean:      {Kind: &pb.DataType_Boolean_{Boolean: new(pb.DataType_Boolean)}},
	types.KindByte:         {Kind: &pb.DataType_Byte_{Byte: new(pb.DataType_Byte)}},
	types.KindShort:        {Kind: &pb.DataType_Short_{Short: new(pb.DataType_Short)}},
	types.KindInt:          {Kind: &pb.DataType_Integer_{Integer: new(pb.DataType_Integer)}},
	types.KindLong:         {Kind: &pb.DataType_Long_{Long: new(pb.DataType_Long)}},
	types.KindFloat:        {Kind: &pb.DataType_Float_{Float: new(pb.DataType_Float)}},
	types.KindDouble:       {Kind: &pb.DataType_Double_{Double: new(pb.DataType_Double)}},
	types.KindString:       {Kind: &pb.DataType_String_{String_: &pb.DataType_String{Collation: binaryCollation}}},
	types.KindBinary:       {Kind: &pb.DataType_Binary_{Binary: new(pb.DataType_Binary)}},
	types.KindDate:         {Kind: &pb.DataType_Date_{Date: new(pb.DataType_Date)}},
	types.KindTimestamp:    {Kind: &pb.DataType_Timestamp_{Timestamp: new(pb.DataType_Timestamp)}},
	types.KindTimestampNTZ: {Kind: &pb.DataType_TimestampNtz{TimestampNtz: new(pb.DataType_TimestampNTZ)}},
	types.KindVariant:      {Kind: &pb.DataType_Variant_{Variant: new(pb.DataType_Variant)}},
	types.KindInterval:     {Kind: &pb.DataType_CalendarInterval_{CalendarInterval: new(pb.DataType_CalendarInterval)}},
}

// arrowSchema is the schema of a result's records.
func arrowSchema(schema types.Schema) *arrow.Schema {
	renamed := slices.Clone(schema)
	for i := range renamed {
		renamed[i].Type = withDistinctNames(renamed[i].Type)
	}
	return arrowconv.Schema(renamed)
}

// withDistinctNames numbers the fields of a struct that share a name, as clients expect in Arrow: a_0, a_1.
func withDistinctNames(t types.Type) types.Type {
	counts, numbered := map[string]int{}, map[string]int{}
	for _, field := range t.Fields {
		counts[field.Name]++
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Type = withDistinctNames(field.Type)
		if counts[field.Name] > 1 {
			t.Fields[i].Name = fmt.Sprint(field.Name, "_", numbered[field.Name])
			numbered[field.Name]++
		}
	}
	return t
}
