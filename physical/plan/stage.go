package plan

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/shuffle"
)

// ShuffleRead is the leaf that stands for a finished stage. Each slice is one unit.
// As the build side of a join that is not Shuffled, it stands for all of the stage's rows.
type ShuffleRead struct {
	Stage  int
	Slices []shuffle.Slice
}

// Name is the operator's name in plans.
func (*ShuffleRead) Name() string { return "ShuffleRead" }

const (
	// rangeUnit is the most rows in a unit of a Range, until that would make too many.
	rangeUnit  = 1 << 17
	rangeUnits = 1 << 14
)

// Units is the number of units into which a stage cuts its work. No Exchange may be below n.
func (n *Node) Units() int {
	switch op := n.Op.(type) {
	case *Range:
		if op.Partitions > 0 {
			return op.Partitions
		}
		return int(min(op.Len()/rangeUnit+1, rangeUnits))
	case *Values:
		return len(op.Parts())
	case *External:
		return op.Parts
	case *Scan:
		return len(op.Splits)
	case *ShuffleRead:
		return len(op.Slices)
	case *Union:
		total := 0
		for _, input := range n.Inputs {
			total += input.Units()
		}
		return total
	case *Join:
		probe, build := op.Sides()
		if !op.Shuffled && build.Unpaired != Never {
			return n.Inputs[probe.Input].Units() + n.Inputs[build.Input].BuildUnits()
		}
		return n.Inputs[probe.Input].Units()
	default:
		return n.Inputs[0].Units()
	}
}

// UnitRows is the average number of rows in n's units if they have been measured, and otherwise 0.
func (n *Node) UnitRows() int {
	if read, ok := n.Op.(*ShuffleRead); ok && len(read.Slices) > 0 {
		return int(n.Rows) / len(read.Slices)
	}
	return 0
}

// BuildUnits is the number of units in which a broadcast join yields the unpaired rows of n, its measured build side.
func (n *Node) BuildUnits() int {
	const unitRows, mostUnits = 1 << 14, 256
	return int(min(n.Rows/unitRows+1, mostUnits))
}

// Len is the number of rows.
func (r *Range) Len() uint64 {
	switch {
	case r.Step > 0 && r.End > r.Start:
		return (uint64(r.End-r.Start)-1)/uint64(r.Step) + 1
	case r.Step < 0 && r.End < r.Start:
		return (uint64(r.Start-r.End)-1)/uint64(-r.Step) + 1
	default:
		return 0
	}
}

// ValuesPart is one unit of a Values: rows of its batches, counted through them all.
type ValuesPart struct{ From, To int }

// Parts cuts the rows into units.
func (v *Values) Parts() []ValuesPart {
	total := 0
	for _, batch := range v.Batches {
		total += batch.Len
	}
	var parts []ValuesPart
	for from := 0; from < total; from += rangeUnit {
		parts = append(parts, ValuesPart{from, min(from+rangeUnit, total)})
	}
	return parts
}

// Walk visits n and all below it, once for each path.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, input := range n.Inputs {
		input.Walk(visit)
	}
}

// WalkOnce visits n and all below it, each node once however many parents it has, and before its inputs.
func (n *Node) WalkOnce(visit func(*Node)) {
	seen := map[*Node]bool{}
	var walk func(*Node)
	walk = func(node *Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		visit(node)
		for _, input := range node.Inputs {
			walk(input)
		}
	}
	walk(n)
}

// With is n with another operator and other inputs.
func (n *Node) With(op Op, inputs ...*Node) *Node {
	return &Node{Op: op, Schema: n.Schema, Inputs: inputs, Rows: n.Rows}
}

// Pick lists some columns of a schema.
func Pick(schema types.Schema, columns []int) types.Schema {
	picked := make(types.Schema, len(columns))
	for i, c := range columns {
		picked[i] = schema[c]
	}
	return picked
}

// Compact renumbers e's columns from 0, and lists the numbers that they had.
func (e *Expr) Compact() (compacted *Expr, columns []int) {
	compacted = e.Substitute(func(column *Expr) *Expr {
		if !slices.Contains(columns, column.Index) {
			columns = append(columns, column.Index)
		}
		return &Expr{Kind: Column, Type: column.Type, Name: column.Name, Index: slices.Index(columns, column.Index)}
	})
	return compacted, columns
}

// Exprs lists the expressions in the node's own operator.
func (n *Node) Exprs() []*Expr {
	switch op := n.Op.(type) {
	case *Scan:
		return op.Filters
	case *Filter:
		return []*Expr{op.Condition}
	case *Project:
		return op.Exprs
	case *Expand:
		return slices.Concat(op.Projections...)
	case *Join:
		if op.Condition != nil {
			return []*Expr{op.Condition}
		}
	}
	return nil
}

// Conjuncts lists the terms that must all be true for e to be.
func (e *Expr) Conjuncts() []*Expr {
	if e.Kind == And {
		return e.Args
	}
	return []*Expr{e}
}
