package types

// category groups the kinds that most code treats alike.
type category uint8

const (
	other category = iota
	integral
	fixedPoint
	floating
	datetime
	interval
	nested
)

// kinds holds the traits of each kind. A new kind needs one line here.
var kinds = [...]struct {
	name     string
	category category
	bits     int
}{
	KindNull:         {name: "void"},
	KindBoolean:      {name: "boolean"},
	KindByte:         {"tinyint", integral, 8},
	KindShort:        {"smallint", integral, 16},
	KindInt:          {"int", integral, 32},
	KindLong:         {"bigint", integral, 64},
	KindDecimal:      {"decimal", fixedPoint, 0},
	KindFloat:        {"float", floating, 32},
	KindDouble:       {"double", floating, 64},
	KindString:       {name: "string"},
	KindBinary:       {name: "binary"},
	KindDate:         {"date", datetime, 32},
	KindTimestamp:    {"timestamp", datetime, 64},
	KindTimestampNTZ: {"timestamp_ntz", datetime, 64},
	KindYearMonth:    {"interval", interval, 32},
	KindDayTime:      {"interval", interval, 64},
	KindInterval:     {"interval", interval, 0},
	KindArray:        {"array", nested, 0},
	KindMap:          {"map", nested, 0},
	KindStruct:       {"struct", nested, 0},
	KindVariant:      {name: "variant"},
}

// IsIntegral reports whether t is tinyint, smallint, int or bigint.
func (t Type) IsIntegral() bool { return kinds[t.Kind].category == integral }

// IsFloating reports whether t is float or double.
func (t Type) IsFloating() bool { return kinds[t.Kind].category == floating }

// IsExact reports whether t is integral or decimal.
func (t Type) IsExact() bool { return t.IsIntegral() || kinds[t.Kind].category == fixedPoint }

// IsNumeric reports whether t is integral, decimal or floating.
func (t Type) IsNumeric() bool { return t.IsExact() || t.IsFloating() }

// IsDatetime reports whether t is date, timestamp or timestamp_ntz.
func (t Type) IsDatetime() bool { return kinds[t.Kind].category == datetime }

// IsInterval reports whether t is a year-month, day-time or calendar interval.
func (t Type) IsInterval() bool { return kinds[t.Kind].category == interval }

// IsNested reports whether t is an array, a map or a struct.
func (t Type) IsNested() bool { return kinds[t.Kind].category == nested }

// IsScalar reports whether a value of t has no parts: t is neither nested nor variant.
func (t Type) IsScalar() bool { return !t.IsNested() && t.Kind != KindVariant }

// Bits is the width of a type whose values are one machine number, such as 16 for smallint
// and 32 for float or date. It is 0 for other types, including decimals.
func (t Type) Bits() int { return kinds[t.Kind].bits }

// IntegerFitsIn reports whether both types are integral, and wider holds every value of t.
func (t Type) IntegerFitsIn(wider Type) bool {
	return t.IsIntegral() && wider.IsIntegral() && t.Bits() <= wider.Bits()
}
