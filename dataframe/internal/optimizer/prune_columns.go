package optimizer

import (
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// pruneColumns drops the columns and the computations that nothing above uses, so that scans read less:
//
//	Aggregate sum(x)                       Aggregate sum(x)
//	  Project x, upper(s)            =>      Scan x
//	    Scan x, s, t
func pruneColumns(_ *optimizer, root *node) *node {
	p := pruner{uses: map[logical.ID][]tableUse{}}
	pruned := p.prune(root, logical.SetOf(root.Columns...))
	// A common table is pruned after all its uses, which may lie in other such tables.
	var tables []logical.ID
	root.Walk(func(n *node) {
		if shared, ok := n.Op.(*logical.Shared); ok && !slices.Contains(tables, shared.ID) {
			tables = append(tables, shared.ID)
		}
	})
	for _, id := range slices.Backward(tables) {
		p.pruneTable(p.uses[id])
	}
	return pruned
}

type pruner struct{ uses map[logical.ID][]tableUse }

// tableUse is a new Shared node, which pruneTable completes, and the positions that are needed of it.
type tableUse struct {
	node   *node
	needed []int
}

func (p *pruner) pruneTable(uses []tableUse) {
	if len(uses) == 0 {
		return
	}
	var needed []int
	for _, use := range uses {
		needed = append(needed, use.needed...)
	}
	needed = slices.Compact(slices.Sorted(slices.Values(needed)))
	table := uses[0].node.Inputs[0]
	table = p.prune(table, logical.SetOf(pick(table.Columns, needed)...))
	for _, use := range uses {
		use.node.Inputs, use.node.Columns = []*node{table}, pick(use.node.Columns, needed)
	}
}

// prune returns n with exactly those of its columns that are needed, in their order.
func (p *pruner) prune(n *node, needed logical.ColumnSet) *node {
	var kept []int
	for i, column := range n.Columns {
		if needed[column.ID] {
			kept = append(kept, i)
		}
	}
	columns := pick(n.Columns, kept)
	if shared, ok := n.Op.(*logical.Shared); ok {
		use := *n
		p.uses[shared.ID] = append(p.uses[shared.ID], tableUse{&use, kept})
		return logical.NewProject(&use, columns, columns)
	}
	return choose(p.narrow(n, kept, needed), columns)
}

// narrow drops what it can of n and below it. The result has at least the kept columns.
func (p *pruner) narrow(n *node, kept []int, needed logical.ColumnSet) *node {
	narrowed := &node{Op: n.Op, Inputs: n.Inputs, Columns: pick(n.Columns, kept)}
	switch op := n.Op.(type) {
	case *logical.Files:
		files := *op
		files.Sources, narrowed.Op = pick(op.Sources, kept), &files
		return narrowed
	case *plan.External:
		if op.Narrow != nil && len(kept) < len(n.Columns) {
			narrowed.Op = op.Narrow(kept, nil)
			return narrowed
		}
	case *plan.Values:
		return narrowValues(n, narrowed, kept)
	case *logical.Project:
		narrowed.Op = &logical.Project{Exprs: pick(op.Exprs, kept)}
		narrowed = p.pruneBelow(narrowed)
		if slices.EqualFunc(narrowed.Inputs[0].Columns, pick(op.Exprs, kept), (*expr).Equal) &&
			slices.EqualFunc(narrowed.Inputs[0].Columns, narrowed.Columns, (*expr).Equal) {
			return narrowed.Inputs[0]
		}
		return narrowed
	case *logical.Expand:
		expand := new(logical.Expand)
		for _, projection := range op.Projections {
			expand.Projections = append(expand.Projections, pick(projection, kept))
		}
		narrowed.Op = expand
		return p.pruneBelow(narrowed)
	case *logical.Aggregate:
		calls, results := neededCalls(op.Calls, n.Columns[len(op.Keys):], needed)
		if len(op.Keys)+len(calls) == 0 {
			return logical.NewValues(nil, nil)
		}
		narrowed.Op = &logical.Aggregate{Keys: op.Keys, Calls: calls}
		narrowed.Columns = slices.Concat(n.Columns[:len(op.Keys)], results)
		return p.pruneBelow(narrowed)
	case *plan.Union:
		return narrowed.MapInputs(func(input *node) *node {
			return choose(p.prune(input, logical.SetOf(pick(input.Columns, kept)...)), pick(input.Columns, kept))
		})
	case *logical.Window:
		calls, results := neededCalls(op.Calls, added(n), needed)
		if len(calls) == 0 {
			return p.prune(n.Inputs[0], needed)
		}
		narrowed.Op = &logical.Window{PartitionBy: op.PartitionBy, OrderBy: op.OrderBy, Calls: calls}
		narrowed.Columns = slices.Concat(n.Inputs[0].Columns, results)
		return over(p.prune(n.Inputs[0], usedBy(narrowed, needed)), narrowed)
	case *logical.Join:
		if op.Kind == plan.Mark && !needed[last(n.Columns).ID] {
			return p.prune(n.Inputs[0], needed)
		}
		needed = usedBy(n, needed)
		return rejoin(n, p.prune(n.Inputs[0], needed), p.prune(n.Inputs[1], needed), op.Condition.Conjuncts())
	case *logical.Filter, *logical.Sort, *logical.Dedupe, *logical.Exchange, *logical.Generate, *plan.Limit:
		return over(p.prune(n.Inputs[0], usedBy(n, needed)), n)
	}
	return n.MapInputs(func(input *node) *node { return p.prune(input, logical.SetOf(input.Columns...)) })
}

// pruneBelow prunes the input of an operator that passes no column on unless its expressions say so.
func (p *pruner) pruneBelow(n *node) *node {
	return n.MapInputs(func(input *node) *node { return p.prune(input, usedBy(n, nil)) })
}

// usedBy is the columns that n's expressions use, and the others.
func usedBy(n *node, others logical.ColumnSet) logical.ColumnSet {
	used := make(logical.ColumnSet, len(n.Columns))
	maps.Copy(used, others)
	n.EachExpr(used.Add)
	return used
}

func neededCalls[Call any](calls []Call, results []*expr, needed logical.ColumnSet) (kept []Call, columns []*expr) {
	for i, column := range results {
		if needed[column.ID] {
			kept, columns = append(kept, calls[i]), append(columns, column)
		}
	}
	return kept, columns
}

func narrowValues(n, narrowed *node, kept []int) *node {
	if len(kept) == len(n.Columns) {
		return n
	}
	values := new(plan.Values)
	for _, batch := range n.Op.(*plan.Values).Batches {
		values.Batches = append(values.Batches, &vector.Batch{Len: batch.Len, Columns: pick(batch.Columns, kept)})
	}
	narrowed.Op = values
	return narrowed
}

func pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}
