package expr

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
)

// in tests membership of a list of constants.
type in struct {
	arg       node
	finder    *keys.Finder
	hasNull   bool
	ids       []int32
	flat, out vector.Vector
}

func newIn(arg node, t types.Type, items []vector.Value) *in {
	values := vector.Of(t, items...)
	table, _ := newConstantTable(values)
	return &in{arg: arg, finder: table.NewFinder(), hasNull: values.HasNull()}
}

// newConstantTable hashes some values, and gives the id of each.
func newConstantTable(values *vector.Vector) (*keys.Table, []int32) {
	table := keys.NewTable([]types.Type{values.Type})
	return table, table.Build([]*vector.Vector{values}, values.Len, nil)
}

func (n *in) eval(batch *vector.Batch) (*vector.Vector, error) {
	v, err := n.arg.eval(batch)
	if err != nil {
		return nil, err
	}
	v = v.Flat(&n.flat)
	n.ids = n.finder.Find([]*vector.Vector{v}, v.Len, n.ids)
	n.out.Reset(types.Boolean, v.Len)
	n.out.AddNulls(v.Nulls)
	for i, id := range n.ids {
		n.out.Bools[i] = id >= 0
		if n.hasNull && id < 0 {
			n.out.SetNull(i)
		}
	}
	return &n.out, nil
}
