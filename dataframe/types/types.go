// Package types describes the columns of a frame, with Spark's types and names.
package types

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a type without its parameters.
type Kind uint8

// The kinds. Their order means nothing: ask a [Type]'s methods, such as [Type.IsNumeric].
const (
	KindNull Kind = iota
	KindBoolean
	KindByte
	KindShort
	KindInt
	KindLong
	KindDecimal
	KindFloat
	KindDouble
	KindString
	KindBinary
	KindDate
	KindTimestamp
	KindTimestampNTZ
	KindYearMonth
	KindDayTime
	KindInterval
	KindArray
	KindMap
	KindStruct
	KindVariant
)

// Unit is one field of an interval type.
type Unit uint8

// The units of intervals, largest first.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// Type is a column's type. The zero Type is Null.
type Type struct {
	Kind             Kind
	Precision, Scale uint8   // of a decimal
	From, To         Unit    // of a year-month or day-time interval
	Fields           []Field // a struct's fields, an array's element, or a map's key and value
}

// The types that take no parameters.
var (
	Null         = Type{Kind: KindNull}
	Boolean      = Type{Kind: KindBoolean}
	Byte         = Type{Kind: KindByte}
	Short        = Type{Kind: KindShort}
	Int          = Type{Kind: KindInt}
	Long         = Type{Kind: KindLong}
	Float        = Type{Kind: KindFloat}
	Double       = Type{Kind: KindDouble}
	String       = Type{Kind: KindString}
	Binary       = Type{Kind: KindBinary}
	Date         = Type{Kind: KindDate}
	Timestamp    = Type{Kind: KindTimestamp}
	TimestampNTZ = Type{Kind: KindTimestampNTZ}
	YearMonth    = Type{Kind: KindYearMonth, From: Year, To: Month}
	DayTime      = Type{Kind: KindDayTime, From: Day, To: Second}
	Interval     = Type{Kind: KindInterval} // months, days and microseconds together
	Variant      = Type{Kind: KindVariant}  // a value of any shape, such as a JSON document
)

// Decimal has precision digits, scale of them after the point.
func Decimal(precision, scale int) Type {
	return Type{Kind: KindDecimal, Precision: uint8(precision), Scale: uint8(scale)}
}

// Array is a list of elements.
func Array(element Type) Type {
	return Type{Kind: KindArray, Fields: []Field{{Name: "element", Type: element}}}
}

// Map pairs keys, which are never NULL, with values.
func Map(key, value Type) Type {
	return Type{Kind: KindMap, Fields: []Field{{Name: "key", Type: key, NotNull: true}, {Name: "value", Type: value}}}
}

// Struct is a row of named fields.
func Struct(fields ...Field) Type { return Type{Kind: KindStruct, Fields: fields} }

// Element is an array's element type.
func (t Type) Element() Type { return t.Fields[0].Type }

// Key is a map's key type.
func (t Type) Key() Type { return t.Fields[0].Type }

// Value is a map's value type.
func (t Type) Value() Type { return t.Fields[1].Type }

// Holds reports whether t, or a part of it at any depth, is of a kind.
func (t Type) Holds(kind Kind) bool {
	return t.Kind == kind || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Holds(kind) })
}

// Equal compares kinds, parameters and field names, but not nullability or ids.
func (t Type) Equal(o Type) bool {
	return t.Kind == o.Kind && t.Precision == o.Precision && t.Scale == o.Scale && t.From == o.From && t.To == o.To &&
		slices.EqualFunc(t.Fields, o.Fields, func(a, b Field) bool {
			return (t.Kind != KindStruct || a.Name == b.Name) && a.Type.Equal(b.Type)
		})
}

var unitNames = [...]string{"year", "month", "day", "hour", "minute", "second"}

// String formats the unit as SQL does.
func (u Unit) String() string { return unitNames[u] }

// String formats the type as Spark's typeof does.
func (t Type) String() string {
	switch t.Kind {
	case KindDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case KindYearMonth, KindDayTime:
		if t.From == t.To {
			return "interval " + t.From.String()
		}
		return fmt.Sprintf("interval %s to %s", t.From, t.To)
	case KindArray:
		return fmt.Sprintf("array<%s>", t.Element())
	case KindMap:
		return fmt.Sprintf("map<%s,%s>", t.Key(), t.Value())
	case KindStruct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = f.Name + ":" + f.Type.String()
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	default:
		return kinds[t.Kind].name
	}
}
