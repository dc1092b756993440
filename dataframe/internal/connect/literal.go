package connect

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func literals(messages []*pb.Expression_Literal) []*logical.Term {
	terms := make([]*logical.Term, len(messages))
	for i, message := range messages {
		terms[i] = literal(message)
	}
	return terms
}

// literal translates a constant. One that is nested becomes the call that builds it, so the analyzer checks its parts.
func literal(message *pb.Expression_Literal) *logical.Term {
	integer := func(t types.Type, n int64) *logical.Term { return logical.Constant(t, vector.Value{Int: n}) }
	switch l := message.GetLiteralType().(type) {
	case *pb.Expression_Literal_Null:
		return logical.Constant(logical.Plain(TypeOf(l.Null)), vector.Null)
	case *pb.Expression_Literal_Boolean:
		return logical.Bool(l.Boolean)
	case *pb.Expression_Literal_Byte:
		return integer(types.Byte, int64(int8(l.Byte)))
	case *pb.Expression_Literal_Short:
		return integer(types.Short, int64(int16(l.Short)))
	case *pb.Expression_Literal_Integer:
		return logical.Int(l.Integer)
	case *pb.Expression_Literal_Long:
		return logical.Long(l.Long)
	case *pb.Expression_Literal_Float:
		return logical.Constant(types.Float, vector.Value{Float: float64(l.Float)})
	case *pb.Expression_Literal_Double:
		return logical.Double(l.Double)
	case *pb.Expression_Literal_Decimal_:
		return decimalLiteral(l.Decimal)
	case *pb.Expression_Literal_String_:
		return logical.String(l.String_)
	case *pb.Expression_Literal_Binary:
		return logical.Constant(types.Binary, vector.Value{Text: string(l.Binary)})
	case *pb.Expression_Literal_Date:
		return integer(types.Date, int64(l.Date))
	case *pb.Expression_Literal_Timestamp:
		return integer(types.Timestamp, l.Timestamp)
	case *pb.Expression_Literal_TimestampNtz:
		return integer(types.TimestampNTZ, l.TimestampNtz)
	case *pb.Expression_Literal_YearMonthInterval:
		return integer(types.YearMonth, int64(l.YearMonthInterval))
	case *pb.Expression_Literal_DayTimeInterval:
		return integer(types.DayTime, l.DayTimeInterval)
	case *pb.Expression_Literal_CalendarInterval_:
		x := l.CalendarInterval
		return logical.Constant(types.Interval, vector.Value{Wide: vector.CalendarInterval(x.GetMonths(), x.GetDays(), x.GetMicroseconds())})
	}
	return nestedLiteral(message)
}

//nolint:staticcheck // PySpark 4.1 still sends the types in the deprecated fields.
func nestedLiteral(message *pb.Expression_Literal) *logical.Term {
	var built *logical.Term
	var declared types.Type
	switch l := message.GetLiteralType().(type) {
	case *pb.Expression_Literal_Array_:
		built = logical.Apply("array", literals(l.Array.GetElements())...)
		if element := l.Array.GetElementType(); element != nil {
			declared = types.Array(TypeOf(element))
		}
	case *pb.Expression_Literal_Map_:
		keys, values := literals(l.Map.GetKeys()), literals(l.Map.GetValues())
		built = logical.Apply("map_from_arrays", logical.Apply("array", keys...), logical.Apply("array", values...))
		if l.Map.GetKeyType() != nil {
			declared = types.Map(TypeOf(l.Map.GetKeyType()), TypeOf(l.Map.GetValueType()))
		}
	case *pb.Expression_Literal_Struct_:
		built = logical.Apply("struct", literals(l.Struct.GetElements())...)
		if l.Struct.GetStructType() != nil {
			declared = TypeOf(l.Struct.GetStructType())
		}
	default:
		panic(refused(message, "literal_type"))
	}
	if message.GetDataType() != nil {
		declared = TypeOf(message.GetDataType())
	}
	if !declared.IsNested() {
		return built
	}
	return built.CastTo(logical.Plain(declared))
}

// decimalLiteral has at least the declared precision and scale, and more if its digits need them. PySpark declares
// every decimal as (10,0).
func decimalLiteral(message *pb.Expression_Literal_Decimal) *logical.Term {
	own, value, ok := sql.ParseDecimal(message.GetValue())
	if !ok {
		panic(fault.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "%.60q is not a decimal of at most 38 digits", message.GetValue()))
	}
	scale := max(int(own.Scale), int(message.GetScale()))
	precision := max(int(own.Precision-own.Scale)+scale, int(message.GetPrecision()))
	t := decimalType(precision, scale)
	value.Wide, _ = decimal.Convert(value.Wide, int(own.Scale), t) // It has room for all the digits.
	return logical.Constant(t, value)
}

// literalMessage is the reverse of literal.
//
//nolint:staticcheck // PySpark 4.1 still reads the types from the deprecated fields.
func literalMessage(t types.Type, x vector.Value) *pb.Expression_Literal {
	message := new(pb.Expression_Literal)
	parts := make([][]*pb.Expression_Literal, len(t.Fields))
	for i, item := range x.Items {
		part := i % len(t.Fields)
		parts[part] = append(parts[part], literalMessage(t.Fields[part].Type, item))
	}
	switch {
	case x.Null:
		message.LiteralType = &pb.Expression_Literal_Null{Null: TypeMessage(t)}
	case t.Kind == types.KindArray:
		message.LiteralType = &pb.Expression_Literal_Array_{
			Array: &pb.Expression_Literal_Array{ElementType: TypeMessage(t.Element()), Elements: parts[0]},
		}
	case t.Kind == types.KindMap:
		message.LiteralType = &pb.Expression_Literal_Map_{
			Map: &pb.Expression_Literal_Map{KeyType: TypeMessage(t.Key()), ValueType: TypeMessage(t.Value()), Keys: parts[0], Values: parts[1]},
		}
	case t.Kind == types.KindStruct:
		message.LiteralType = &pb.Expression_Literal_Struct_{
			Struct: &pb.Expression_Literal_Struct{StructType: TypeMessage(t), Elements: slices.Concat(parts...)},
		}
	default:
		setPlainValue(message, t, x)
	}
	return message
}

func setPlainValue(message *pb.Expression_Literal, t types.Type, x vector.Value) {
	switch t.Kind {
	case types.KindBoolean:
		message.LiteralType = &pb.Expression_Literal_Boolean{Boolean: x.Int != 0}
	case types.KindByte, types.KindShort, types.KindInt:
		message.LiteralType = &pb.Expression_Literal_Integer{Integer: int32(x.Int)}
	case types.KindLong:
		message.LiteralType = &pb.Expression_Literal_Long{Long: x.Int}
	case types.KindFloat, types.KindDouble:
		message.LiteralType = &pb.Expression_Literal_Double{Double: x.Float}
	case types.KindDecimal:
		message.LiteralType = &pb.Expression_Literal_Decimal_{Decimal: &pb.Expression_Literal_Decimal{
			Value: text.Value(t, x, nil), Precision: new(int32(t.Precision)), Scale: new(int32(t.Scale)),
		}}
	case types.KindBinary:
		message.LiteralType = &pb.Expression_Literal_Binary{Binary: []byte(x.Text)}
	case types.KindDate:
		message.LiteralType = &pb.Expression_Literal_Date{Date: int32(x.Int)}
	case types.KindTimestamp:
		message.LiteralType = &pb.Expression_Literal_Timestamp{Timestamp: x.Int}
	case types.KindTimestampNTZ:
		message.LiteralType = &pb.Expression_Literal_TimestampNtz{TimestampNtz: x.Int}
	case types.KindDayTime:
		message.LiteralType = &pb.Expression_Literal_DayTimeInterval{DayTimeInterval: x.Int}
	default:
		message.LiteralType = &pb.Expression_Literal_String_{String_: strings.ToValidUTF8(text.Value(t, x, nil), "\uFFFD")}
	}
}
