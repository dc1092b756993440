package parquet

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// integerDigits is the precision of the decimal that holds each kind of integer.
var integerDigits = [...]uint8{types.KindByte: 3, types.KindShort: 5, types.KindInt: 10, types.KindLong: 20}

func asDecimal(t types.Type) (whole, scale uint8, ok bool) {
	if t.IsIntegral() {
		return integerDigits[t.Kind], 0, true
	}
	return t.Precision - t.Scale, t.Scale, t.Kind == types.KindDecimal
}

// widens reports whether every value of one plain type is a value of another.
func widens(from, to types.Type) bool {
	switch {
	case from.Kind == types.KindNull:
		return true
	case to.Kind == types.KindDecimal:
		whole, scale, ok := asDecimal(from)
		return ok && scale <= to.Scale && whole <= to.Precision-to.Scale
	case to.IsIntegral():
		return from.IntegerFitsIn(to)
	case to.Kind == types.KindDouble:
		return from.IsFloating() || from.IntegerFitsIn(types.Int)
	case to.Kind == types.KindTimestampNTZ && from.Kind == types.KindDate, to.Kind == types.KindBinary && from.Kind == types.KindString:
		return true
	}
	return from.Kind == to.Kind
}

// readable also lets a declared schema say what the stored values mean.
func readable(from, to types.Type) bool {
	switch to.Kind {
	case types.KindString:
		return from.Kind == types.KindBinary || widens(from, to)
	case types.KindTimestamp:
		return from.Kind == types.KindTimestampNTZ || widens(from, to)
	case types.KindTimestampNTZ:
		return from.Kind == types.KindTimestamp || widens(from, to)
	case types.KindYearMonth:
		return from.Kind == types.KindInt || widens(from, to)
	case types.KindDayTime:
		return from.Kind == types.KindLong || widens(from, to)
	}
	return widens(from, to)
}

// mergeTypes finds the type that holds both, matching the fields of structs by name.
func mergeTypes(column string, a, b types.Type) (types.Type, error) {
	switch {
	case a.Kind == b.Kind && a.IsNested():
		return mergeFields(column, a, b)
	case widens(b, a):
		return a, nil
	case widens(a, b):
		return b, nil
	}
	wholeA, scaleA, okA := asDecimal(a)
	wholeB, scaleB, okB := asDecimal(b)
	if scale := max(scaleA, scaleB); okA && okB && max(wholeA, wholeB)+scale <= types.MaxPrecision {
		return types.Decimal(int(max(wholeA, wholeB)+scale), int(scale)), nil
	}
	return a, fault.New("CANNOT_MERGE_SCHEMAS", "column %q is %s there, and %s in the files before it", column, b, a)
}

func mergeFields(column string, a, b types.Type) (types.Type, error) {
	known := types.Schema(a.Fields)
	a.Fields = slices.Clone(a.Fields)
	for i, field := range b.Fields {
		if a.Kind == types.KindStruct && (i >= len(known) || known[i].Name != field.Name) {
			i = known.Index(field.Name)
			if i < 0 {
				a.Fields = append(a.Fields, field)
				continue
			}
		}
		merged, err := mergeTypes(strings.TrimPrefix(column+"."+field.Name, "."), a.Fields[i].Type, field.Type)
		if err != nil {
			return a, err
		}
		a.Fields[i].Type = merged
	}
	return a, nil
}

// inferred drops field ids, which mean nothing across unrelated files, and gives a column that
// is NULL in every file the type that Spark does.
func inferred(t types.Type) types.Type {
	if t.Kind == types.KindNull {
		return types.Int
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].ID, t.Fields[i].Type = 0, inferred(t.Fields[i].Type)
	}
	return t
}
