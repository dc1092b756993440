package transfer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// A calendar interval travels as the 128 bits that it is, in a decimal column: Arrow's own counts
// nanoseconds, which overflow sooner.

// onTheWire gives the fields with decimals for intervals.
func onTheWire(fields []types.Field) []types.Field {
	wire := slices.Clone(fields)
	for i := range wire {
		t := &wire[i].Type
		t.Fields = onTheWire(t.Fields)
		if t.Kind == types.KindInterval {
			*t = types.Decimal(types.MaxPrecision, 0)
		}
	}
	return wire
}

// relabel gives vectors the types of fields, in place.
func relabel(columns []*vector.Vector, fields []types.Field) {
	for i, field := range fields {
		columns[i].Type = field.Type
		if field.Type.Kind == types.KindInterval {
			columns[i].Widen()
		}
		relabel(columns[i].Children, field.Type.Fields)
	}
}
