package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

func (a *analyzer) setOperation(clause *logical.SetOperation, inputs []*logical.Scope) *logical.Scope {
	columns := make([][]*logical.Expr, len(inputs))
	for i, input := range inputs {
		columns[i] = visibleColumns(input)
	}
	first := slices.Clone(columns[0])
	names := namesOf(first)
	if clause.ByName {
		names = a.matchByName(columns, clause.AllowMissing)
	}
	common := a.commonColumnTypes(columns)
	nodes := make([]*logical.Node, len(inputs))
	for i, input := range inputs {
		for j, t := range common {
			columns[i][j] = a.cast(columns[i][j], t)
		}
		nodes[i] = projectTo(input.Plan, columns[i])
	}
	var node *logical.Node
	if clause.Kind == logical.Union {
		node = unionOf(nodes)
	} else {
		node = a.intersectOrExcept(clause, nodes[0], nodes[1])
	}
	outputs := make([]*logical.Expr, len(names))
	for i, name := range names {
		outputs[i] = renamed(node.Columns[i], name)
	}
	if !clause.All {
		node = a.distinct(node, outputs)
	}
	// The second input is an empty scope, so that a name resolves neither to its columns nor to dropped ones.
	scope := &logical.Scope{
		Plan: node, Attributes: attributesOf(outputs, nil), Inputs: []*logical.Scope{inputs[0], {}}, Renamed: map[logical.ID]logical.ID{},
	}
	for i, attribute := range attributesWith(inputs[0], logical.Visible) {
		scope.Attributes[i].Qualifier, scope.Renamed[first[i].ID] = attribute.Qualifier, outputs[i].ID
	}
	return scope
}

func (a *analyzer) commonColumnTypes(inputs [][]*logical.Expr) []types.Type {
	common := make([]types.Type, len(inputs[0]))
	for i, columns := range inputs {
		if len(columns) != len(common) {
			a.fail("NUM_COLUMNS_MISMATCH", "the first query has %d columns, but query %d has %d", len(common), i+1, len(columns))
		}
		for j, column := range columns {
			t, ok := commonTypeByPosition(common[j], column.Type)
			if !ok {
				a.fail("INCOMPATIBLE_COLUMN_TYPE", "column %d is of type %s in query %d, but %s before; cast one of them",
					j+1, column.Type, i+1, common[j])
			}
			common[j] = t
		}
	}
	return common
}

// matchByName puts the columns of all inputs in one order, and returns their names.
func (a *analyzer) matchByName(inputs [][]*logical.Expr, allowMissing bool) []string {
	var merged types.Schema
	for _, columns := range inputs {
		a.checkDistinctNames(namesOf(columns), "COLUMN_ALREADY_EXISTS")
		if !allowMissing && len(columns) != len(inputs[0]) {
			a.commonColumnTypes(inputs)
		}
		merged = mergeFields(merged, (&logical.Node{Columns: columns}).Schema())
	}
	for i, columns := range inputs {
		schema := (&logical.Node{Columns: columns}).Schema()
		inputs[i] = make([]*logical.Expr, len(merged))
		for j, field := range merged {
			if k := schema.Index(field.Name); k >= 0 {
				inputs[i][j] = a.alignFields(columns[k], field.Type, allowMissing)
			} else {
				inputs[i][j] = null(types.Null)
				if !allowMissing {
					a.fail("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", "one side of the union has no column %q. Its columns are %s.",
						field.Name, strings.Join(schema.Names(), ", "))
				}
			}
		}
	}
	return merged.Names()
}

// mergeFields adds the fields that are new, at any depth, after those that are known.
func mergeFields(known, more types.Schema) types.Schema {
	known = slices.Clone(known)
	for _, field := range more {
		if i := known.Index(field.Name); i < 0 {
			known = append(known, field)
		} else if t := &known[i].Type; t.Kind == field.Type.Kind && t.IsNested() {
			t.Fields = mergeFields(t.Fields, field.Type.Fields)
		}
	}
	return known
}

// unionOf joins plans whose columns have the same types, and takes apart those that are unions themselves.
func unionOf(nodes []*logical.Node) *logical.Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	union := &logical.Node{Op: new(plan.Union), Columns: fresh(nodes[0].Columns)}
	for _, node := range nodes {
		keepSharedChars(union.Columns, node.Columns)
		if _, nested := node.Op.(*plan.Union); nested {
			union.Inputs = append(union.Inputs, node.Inputs...)
		} else {
			union.Inputs = append(union.Inputs, node)
		}
	}
	return union
}

// intersectOrExcept is INTERSECT or EXCEPT as a join. With ALL, equal rows are numbered, so that each cancels one.
func (a *analyzer) intersectOrExcept(clause *logical.SetOperation, left, right *logical.Node) *logical.Node {
	a.checkComparable(left.Columns)
	if clause.All {
		left, right = numberDuplicates(left), numberDuplicates(right)
	}
	conditions := make([]*logical.Expr, len(left.Columns))
	for i, column := range left.Columns {
		conditions[i] = a.call("<=>", column, right.Columns[i])
	}
	op := &logical.Join{Kind: plan.Semi, Condition: logical.NewAnd(conditions...)}
	if clause.Kind == logical.Except {
		op.Kind = plan.Anti
	}
	return &logical.Node{Op: op, Inputs: []*logical.Node{left, right}, Columns: left.Columns}
}

func numberDuplicates(input *logical.Node) *logical.Node {
	call := logical.WindowCall{AggregateCall: logical.AggregateCall{Name: "row_number"}}
	return over(input, &logical.Window{PartitionBy: input.Columns, Calls: []logical.WindowCall{call}},
		logical.NewColumn("repeat", types.Int))
}
