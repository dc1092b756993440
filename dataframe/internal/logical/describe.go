package logical

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

// The engine takes every value to be nullable, and its types carry no metadata. Spark's clients show both, so they are
// worked out here from an analyzed plan, by Spark's rules. Where no rule is known, a value is nullable.

// DeclaredColumns is [NewColumns] for a source that knows its columns' nullability and metadata.
func DeclaredColumns(schema types.Schema) []*Expr {
	columns := make([]*Expr, len(schema))
	for i, field := range schema {
		columns[i] = NewColumn(field.Name, Plain(field.Type))
		columns[i].Declared = &schema[i]
	}
	return columns
}

// Plain is a type whose parts are all nullable, and have no metadata.
func Plain(t types.Type) types.Type { return narrowed(t, nil) }

// Describe is the schema of an analyzed plan, with each column's nullability and metadata.
func Describe(root *Node) types.Schema {
	d := describer{columns: map[*Node]fields{}}
	described := d.node(root)
	schema := make(types.Schema, len(root.Columns))
	for i, column := range root.Columns {
		schema[i] = described.of(column)
		schema[i].Name = column.Name
	}
	return schema
}

// DescribeConstants describes the column that holds the given constants, which are all of type t.
func DescribeConstants(t types.Type, constants []*Expr) types.Field {
	return either(t, fields{}.choices(constants)...)
}

// fields describes the columns of a node, and the parameters of lambdas.
type fields map[ID]types.Field

type describer struct{ columns map[*Node]fields }

func (d describer) node(n *Node) fields {
	if known := d.columns[n]; known != nil {
		return known
	}
	input := d.inputs(n)
	out := make(fields, len(n.Columns))
	for i, column := range n.Columns {
		field, isPassedOn := input[column.ID]
		if !isPassedOn {
			field = d.defined(n, i, input)
		}
		out[column.ID] = field
	}
	d.columns[n] = out
	return out
}

// inputs describes the columns that a node reads. An outer join makes those of a side nullable.
func (d describer) inputs(n *Node) fields {
	join, isJoin := n.Op.(*Join)
	all := fields{}
	for side, input := range n.Inputs {
		isPadded := isJoin && (join.Kind == plan.Full || side == 0 && join.Kind == plan.Right || side == 1 && join.Kind == plan.Left)
		for id, field := range d.node(input) {
			field.NotNull = field.NotNull && !isPadded
			all[id] = field
		}
	}
	return all
}

// defined describes column i of a node, which the node itself defines.
func (d describer) defined(n *Node, i int, input fields) types.Field {
	column := n.Columns[i]
	switch op := n.Op.(type) {
	case *Project:
		field := input.of(op.Exprs[i])
		if column.Declared != nil {
			field.Metadata = column.Declared.Metadata
		}
		return field
	case *Expand:
		var choices []types.Field
		for _, projection := range op.Projections {
			choices = append(choices, input.of(projection[i]))
		}
		return either(column.Type, choices...)
	case *Aggregate:
		if i < len(op.Keys) {
			return input.of(op.Keys[i])
		}
		return input.aggregate(op.Calls[i-len(op.Keys)], column.Type)
	case *Window:
		return input.aggregate(op.Calls[i-len(n.Inputs[0].Columns)].AggregateCall, column.Type)
	case *Generate:
		return generated(op, input.of(op.Collection).Type, i-len(n.Inputs[0].Columns))
	case *plan.Union, *Shared:
		var choices []types.Field
		for _, branch := range n.Inputs {
			choices = append(choices, input.of(branch.Columns[i]))
		}
		field := either(column.Type, choices...)
		field.Metadata = choices[0].Metadata
		return field
	case *plan.Range:
		return types.Field{Type: column.Type, NotNull: true}
	}
	if column.Declared != nil {
		return *column.Declared
	}
	return nullable(column.Type)
}

// generated describes the ith of the columns that a generator adds.
func generated(op *Generate, collection types.Type, i int) types.Field {
	parts := collection.Fields
	if op.Position {
		parts = slices.Concat([]types.Field{{Type: types.Int, NotNull: true}}, parts)
	}
	field := parts[i]
	field.NotNull = field.NotNull && !op.Outer
	return field
}

func nullable(t types.Type) types.Field { return types.Field{Type: Plain(t)} }

// either describes a value of type t that is one of several.
func either(t types.Type, choices ...types.Field) types.Field {
	return types.Field{Type: narrowed(t, choices), NotNull: allNotNull(choices)}
}

func allNotNull(all []types.Field) bool {
	return !slices.ContainsFunc(all, func(field types.Field) bool { return !field.NotNull })
}

// narrowed is t, with a part not nullable only if all the models say so. It has the first model's metadata.
func narrowed(t types.Type, models []types.Field) types.Type {
	if !t.IsNested() {
		return t
	}
	hasOtherShape := func(model types.Field) bool {
		return model.Type.Kind != t.Kind || len(model.Type.Fields) != len(t.Fields)
	}
	if slices.ContainsFunc(models, hasOtherShape) {
		models = nil
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		parts := make([]types.Field, len(models))
		for j, model := range models {
			parts[j] = model.Type.Fields[i]
		}
		part := &t.Fields[i]
		part.Type, part.Metadata = narrowed(part.Type, parts), ""
		part.NotNull = t.Kind == types.KindMap && i == 0 || len(parts) > 0 && allNotNull(parts)
		if len(parts) > 0 {
			part.Metadata = parts[0].Metadata
		}
	}
	return t
}
