package function

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// isANSIInterval is true of year-month and day-time intervals, which are one number, unlike calendar intervals.
func isANSIInterval(t types.Type) bool {
	return t.Kind == types.KindYearMonth || t.Kind == types.KindDayTime
}

// bitsOf is the width of a type that is stored in an int64.
func bitsOf(t types.Type) int { return cmp.Or(t.Bits(), 64) }

// wrap keeps the low bits of x, as a signed number.
func wrap(x int64, bits int) int64 { return x << (64 - bits) >> (64 - bits) }

var integerPrecision = [...]int{types.KindByte: 3, types.KindShort: 5, types.KindInt: 10, types.KindLong: 20}

// asDecimal is the decimal type that holds every value of a numeric type, in Spark's view.
func asDecimal(t types.Type) types.Type {
	switch {
	case t.IsIntegral():
		return types.Decimal(integerPrecision[t.Kind], 0)
	case t.Kind == types.KindFloat:
		return types.Decimal(14, 7)
	case t.Kind == types.KindDouble:
		return types.Decimal(30, 15)
	default:
		return t
	}
}

// wholeDigits is how many digits a decimal has before its point.
func wholeDigits(t types.Type) int { return int(t.Precision) - int(t.Scale) }

// boundedDecimal cuts both parameters to the most that a decimal may have.
func boundedDecimal(precision, scale int) types.Type {
	return types.Decimal(min(precision, types.MaxPrecision), min(scale, types.MaxPrecision))
}

// Orderable reports whether values of t can be sorted and compared.
func Orderable(t types.Type) bool {
	return !t.Holds(types.KindMap) && !t.Holds(types.KindInterval) && !t.Holds(types.KindVariant)
}

// CommonType is the type in which values of a and b meet, as in a UNION or a CASE.
func CommonType(a, b types.Type) (types.Type, bool) { return commonType(a, b, true) }

func commonType(a, b types.Type, byName bool) (types.Type, bool) {
	if a.IsNested() && b.IsNested() && !a.Equal(b) {
		return commonParts(a, b, byName)
	}
	if t, ok := promote(a, b); ok {
		return t, true
	}
	return promote(b, a)
}

// promote holds the rules for types that are not nested. It lists each pair of types in one order only.
func promote(a, b types.Type) (types.Type, bool) {
	switch {
	case a.Kind == types.KindNull || a.Equal(b):
		return b, true
	case a.IsNumeric() && (b.IsFloating() || b.Kind == types.KindString):
		if a.IsIntegral() && b.Kind == types.KindString {
			return types.Long, true
		}
		return types.Double, true
	case a.IntegerFitsIn(b):
		return b, true
	case a.IsExact() && b.Kind == types.KindDecimal:
		a = asDecimal(a)
		whole := max(wholeDigits(a), wholeDigits(b))
		scale := min(int(max(a.Scale, b.Scale)), types.MaxPrecision-whole)
		return types.Decimal(whole+scale, scale), true
	case a.Kind == types.KindBoolean && b.Kind == types.KindString:
		return a, true
	case a.Kind == types.KindString && (b.Kind == types.KindBinary || b.Kind == types.KindVariant || b.IsDatetime()):
		return b, true
	case a.Kind == types.KindDate && b.IsDatetime():
		return b, true
	case a.Kind == types.KindTimestamp && b.Kind == types.KindTimestampNTZ:
		return types.Timestamp, true
	case isANSIInterval(a) && a.Kind == b.Kind:
		return types.Type{Kind: a.Kind, From: min(a.From, b.From), To: max(a.To, b.To)}, true
	default:
		return types.Null, false
	}
}

func commonParts(a, b types.Type, byName bool) (types.Type, bool) {
	if a.Kind != b.Kind || len(a.Fields) != len(b.Fields) {
		return types.Null, false
	}
	a.Fields = slices.Clone(a.Fields)
	for i, other := range b.Fields {
		f := &a.Fields[i]
		t, ok := commonType(f.Type, other.Type, byName)
		if !ok || byName && a.Kind == types.KindStruct && !strings.EqualFold(f.Name, other.Name) {
			return types.Null, false
		}
		f.Type, f.NotNull = t, f.NotNull && other.NotNull
	}
	return a, true
}

// mixesText reports whether a string would have to become something else for two types to meet.
func mixesText(a, b types.Type) bool {
	return somePair(a, b, func(a, b types.Type) bool { return (a.Kind == types.KindString) != (b.Kind == types.KindString) })
}

// needsWidening is mixesText that also holds where a decimal would have to change.
func needsWidening(a, b types.Type) bool {
	return mixesText(a, b) || somePair(a, b, func(a, b types.Type) bool {
		t, _ := CommonType(a, b)
		return t.Kind == types.KindDecimal && !a.Equal(b) && (a.Kind == b.Kind || !t.Equal(a) && !t.Equal(b))
	})
}

// somePair tests the matching parts of two types, but for those that are void.
func somePair(a, b types.Type, test func(a, b types.Type) bool) bool {
	if a.IsNested() && b.IsNested() {
		return !partsPass(a, b, func(a, b types.Type) bool { return !somePair(a, b, test) })
	}
	return a.Kind != types.KindNull && b.Kind != types.KindNull && test(a, b)
}

// partsPass applies a test of two types to the parts of two nested types.
func partsPass(from, to types.Type, test func(from, to types.Type) bool) bool {
	return from.Kind == to.Kind && slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool { return test(a.Type, b.Type) })
}

// CanStore reports whether INSERT may put a value of one type in a column of another.
func CanStore(from, to types.Type) bool {
	return from.Kind == types.KindNull || from.IsNumeric() && to.IsNumeric() || from.IsDatetime() && to.IsDatetime() ||
		!from.IsNested() && to.Kind == types.KindString || partsPass(from, to, CanStore)
}

// canCoerce reports whether a function may cast an argument without being asked.
func canCoerce(from, to types.Type) bool {
	return CanStore(from, to) || from.Kind == types.KindString && !to.IsNested() && to.Kind != types.KindNull
}

// CanCast reports whether CAST allows the pair of types.
func CanCast(from, to types.Type) bool {
	switch {
	case to.Kind == types.KindString || canCoerce(from, to):
		return true
	case from.Kind == types.KindVariant:
		return fitsVariant(to, true) && !to.Holds(types.KindNull)
	case to.Kind == types.KindVariant:
		return fitsVariant(from, false)
	case from.IsNested():
		return partsPass(from, to, CanCast)
	case to.IsNumeric():
		from, to = to, from
	}
	return from.IsNumeric() && (to.Kind == types.KindBoolean || to.Kind == types.KindTimestamp) || from.IsExact() && isANSIInterval(to)
}
