package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

// pushKeys returns a join's probe side with the build side's keys in every scan that they can reach.
func (e *execution) pushKeys(j *joining) *plan.Node {
	probe, build := j.op.Sides()
	node, s := j.inputs[probe.Input], j.measured[build.Input]
	if !e.enabled(settings.PushJoinKeys) || !probe.DropsUnmatched() {
		return node
	}
	for k, column := range probe.Keys {
		if j.op.IsNullSafe(k) {
			continue
		}
		p := &keyPush{execution: e, filter: plan.KeyFilter{Stage: s.id, Key: build.Keys[k]}}
		node = p.into(node, column)
		for _, label := range p.reached {
			e.decide(s, settings.PushJoinKeys, "%d join keys pushed into the scan of %s", s.Rows, label)
		}
	}
	return node
}

type keyPush struct {
	*execution
	filter  plan.KeyFilter
	reached []string
}

// into returns a node that may leave out the rows whose value in column is not a key.
func (p *keyPush) into(node *plan.Node, column int) *plan.Node {
	if p.isShared(node) {
		return node
	}
	if op, ok := node.Op.(*plan.Scan); ok {
		scan, filter := *op, p.filter
		filter.Column = op.Output[column]
		scan.KeyFilters = append(slices.Clip(op.KeyFilters), filter)
		p.reached = append(p.reached, op.Label)
		return node.With(&scan)
	}
	inputs := slices.Clone(node.Inputs)
	for i, source := range p.sources(node, column) {
		if source >= 0 {
			inputs[i] = p.into(inputs[i], source)
		}
	}
	return node.With(node.Op, inputs...)
}

// sources gives, for each input, a column by which its rows can be dropped with no other effect
// than that of dropping the node's rows by column; or -1.
func (e *execution) sources(node *plan.Node, column int) []int {
	switch op := node.Op.(type) {
	case *plan.Filter:
		if !expr.IsVolatile(e.Functions, op.Condition) {
			return []int{column}
		}
	case *plan.Sort, *plan.Exchange, *plan.Union:
		return slices.Repeat([]int{column}, len(node.Inputs))
	case *plan.Project:
		if source := unwidened(op.Exprs[column]); source.Kind == plan.Column && !expr.IsVolatile(e.Functions, op.Exprs...) {
			return []int{source.Index}
		}
	case *plan.Aggregate:
		if column < len(op.Keys) {
			return []int{op.Keys[column]}
		}
	case *plan.Generate:
		if column < len(op.Keep) {
			return []int{op.Keep[column]}
		}
	case *plan.Dedupe:
		if slices.Contains(op.Keys, column) {
			return []int{column}
		}
	case *plan.Window:
		if slices.Contains(op.PartitionBy, column) {
			return []int{column}
		}
	case *plan.Join:
		return joinSources(op, op.Output[column], len(node.Inputs[0].Schema))
	}
	return nil
}

// unwidened sees through a cast between integers that changes no stored value.
func unwidened(e *plan.Expr) *plan.Expr {
	if e.Kind == plan.Cast && e.Args[0].Type.IntegerFitsIn(e.Type) {
		return unwidened(e.Args[0])
	}
	return e
}

func joinSources(op *plan.Join, column, leftWidth int) []int {
	side, keys := 0, [2][]int{op.LeftKeys, op.RightKeys}
	if column >= leftWidth {
		side, column = 1, column-leftWidth
	}
	// Where a side is padded with NULLs, dropping its rows would make new ones.
	if op.Kind == plan.Full || op.Kind == plan.Right && side == 0 || op.Kind != plan.Inner && op.Kind != plan.Right && side == 1 {
		return nil
	}
	sources := []int{-1, -1}
	sources[side] = column
	if k := slices.Index(keys[side], column); k >= 0 && !op.NullAware {
		sources[1-side] = keys[1-side][k]
	}
	return sources
}
