package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// splitStructKeys groups by the fields of a struct that is built only to be a key, as in count(DISTINCT (a, b)).
// Plain columns hash much faster than a struct:
//
//	Aggregate by struct(a, b)        =>    Project struct(a, b)
//	                                         Aggregate by a, b
func splitStructKeys(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Aggregate)
	isStruct := func(key *expr) bool { return key.IsCall("named_struct") && len(key.Args) > 0 }
	if !ok || !slices.ContainsFunc(op.Keys, isStruct) || anyExpr(n, o.volatile) || o.env.User["named_struct"] != nil {
		return n
	}
	var fields []*expr
	for _, key := range op.Keys {
		if !isStruct(key) {
			fields = appendNew(fields, key)
			continue
		}
		_, values := partition(key.Args, isLiteral)
		fields = appendNew(fields, values...)
	}
	if len(fields) == 0 {
		return n
	}
	grouped, columns := aggregate(n.Inputs[0], fields, op.Calls, n.Columns[len(op.Keys):])
	var rebuilt func(e *expr) *expr
	rebuilt = func(e *expr) *expr {
		if i := slices.IndexFunc(fields, e.Equal); i >= 0 && !isLiteral(e) { // a field's name may equal a constant key
			return columns[i]
		}
		return e.MapArgs(rebuilt)
	}
	exprs := slices.Clone(n.Columns)
	for i, key := range op.Keys {
		exprs[i] = rebuilt(key)
	}
	return logical.NewProject(grouped, n.Columns, exprs)
}
