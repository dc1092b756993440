package logical

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/plan"
)

// MapInputs returns n with each input replaced, or n itself if none changed. Its Columns stay.
func (n *Node) MapInputs(replace func(*Node) *Node) *Node {
	inputs, changed := mapAll(n.Inputs, replace)
	if !changed {
		return n
	}
	return &Node{Op: n.Op, Inputs: inputs, Columns: n.Columns}
}

// MapExprs returns n with each of its operator's expressions replaced, or n itself if none changed.
func (n *Node) MapExprs(replace func(*Expr) *Expr) *Node {
	m := exprMapper{replace: replace}
	op := m.op(n.Op)
	if m.changed {
		return &Node{Op: op, Inputs: n.Inputs, Columns: n.Columns}
	}
	return n
}

// EachExpr visits the expressions of n's operator.
func (n *Node) EachExpr(visit func(*Expr)) {
	n.MapExprs(func(e *Expr) *Expr {
		visit(e)
		return e
	})
}

// MapSubqueries returns n with the plan of each subquery in its own expressions replaced.
func (n *Node) MapSubqueries(replace func(*Node) *Node) *Node {
	inExpr := func(e *Expr) *Expr {
		if e.Plan != nil {
			if replaced := replace(e.Plan); replaced != e.Plan {
				copied := *e
				copied.Plan = replaced
				return &copied
			}
		}
		return e
	}
	return n.MapExprs(func(e *Expr) *Expr { return e.Transform(inExpr) })
}

// Transform rewrites a plan from the leaves up, subqueries included. A node with several parents
// is rewritten once, and what did not change keeps its address.
func (n *Node) Transform(rewrite func(*Node) *Node) *Node {
	done := map[*Node]*Node{}
	var visit func(*Node) *Node
	visit = func(n *Node) *Node {
		result := done[n]
		if result == nil {
			result = rewrite(n.MapInputs(visit).MapSubqueries(visit))
			done[n] = result
		}
		return result
	}
	return visit(n)
}

// Walk visits each node of a plan once, from the leaves up, subqueries included.
func (n *Node) Walk(visit func(*Node)) {
	n.Transform(func(n *Node) *Node {
		visit(n)
		return n
	})
}

// HasExpr reports whether any part of any expression of a plan, or of its subqueries, passes a test.
func (n *Node) HasExpr(test func(*Expr) bool) (found bool) {
	n.Walk(func(n *Node) {
		n.EachExpr(func(e *Expr) { found = found || e.Contains(test) })
	})
	return found
}

// OuterColumns lists the columns that a plan refers to and does not define.
func (n *Node) OuterColumns() []*Expr {
	known := map[ID]bool{}
	var used, outer []*Expr
	n.Walk(func(n *Node) {
		project, _ := n.Op.(*Project)
		aggregate, _ := n.Op.(*Aggregate)
		var passed []*Expr // may name outer columns under their own IDs
		if project != nil {
			passed = project.Exprs
		} else if aggregate != nil {
			passed = aggregate.Keys
		}
		for i, column := range n.Columns {
			if i >= len(passed) || passed[i].ID != column.ID {
				known[column.ID] = true
			}
		}
		n.EachExpr(func(e *Expr) {
			e.Walk(func(e *Expr) {
				if e.Kind == Column && !known[e.ID] {
					used = append(used, e)
				}
			})
		})
	})
	for _, column := range used {
		if !known[column.ID] {
			known[column.ID] = true
			outer = append(outer, column)
		}
	}
	return outer
}

// Refresh copies a plan with new IDs for all the columns that it defines, and maps the old IDs to
// the new. The inputs of Shared nodes stay as they are.
func Refresh(n *Node) (*Node, map[ID]ID) {
	renamed := map[ID]ID{}
	for _, column := range n.OuterColumns() {
		renamed[column.ID] = column.ID
	}
	copies := map[*Expr]*Expr{}
	rename := func(e *Expr) *Expr {
		if e.Kind != Column {
			return e
		}
		if copies[e] == nil {
			if renamed[e.ID] == 0 {
				renamed[e.ID] = NewID()
			}
			copied := *e
			copied.ID = renamed[e.ID]
			copies[e] = &copied
		}
		return copies[e]
	}
	loops := map[int]int{}
	var visit func(*Node) *Node
	visit = func(n *Node) *Node {
		op := n.Op
		switch old := op.(type) {
		case *plan.Recursive:
			loops[old.ID] = int(NewID())
			op = &plan.Recursive{ID: loops[old.ID], MaxRounds: old.MaxRounds, Enough: old.Enough}
		case *plan.Previous:
			if id, inside := loops[old.ID]; inside {
				op = &plan.Previous{ID: id}
			}
		}
		columns, _ := mapAll(n.Columns, rename)
		n = &Node{Op: op, Inputs: n.Inputs, Columns: columns}
		if _, shared := op.(*Shared); shared {
			return n
		}
		return n.MapInputs(visit).MapSubqueries(visit).MapExprs(func(e *Expr) *Expr { return e.Transform(rename) })
	}
	return visit(n), renamed
}

// exprMapper knows where each operator keeps its expressions.
type exprMapper struct {
	replace func(*Expr) *Expr
	changed bool
}

func (m *exprMapper) op(op Op) Op {
	switch op := op.(type) {
	case *Filter:
		return &Filter{m.one(op.Condition)}
	case *Project:
		return &Project{m.all(op.Exprs)}
	case *Expand:
		projections := slices.Clone(op.Projections)
		for i := range projections {
			projections[i] = m.all(projections[i])
		}
		return &Expand{projections}
	case *Generate:
		return &Generate{m.one(op.Collection), op.Position, op.Outer}
	case *Aggregate:
		mapped := &Aggregate{m.all(op.Keys), slices.Clone(op.Calls)}
		for i := range mapped.Calls {
			m.call(&mapped.Calls[i])
		}
		return mapped
	case *Dedupe:
		return &Dedupe{m.all(op.Keys), m.keys(op.Order)}
	case *Join:
		mapped := *op
		mapped.Condition = m.one(op.Condition)
		return &mapped
	case *Sort:
		return &Sort{m.keys(op.Keys), op.Local}
	case *Window:
		mapped := &Window{m.all(op.PartitionBy), m.keys(op.OrderBy), slices.Clone(op.Calls)}
		for i := range mapped.Calls {
			call := &mapped.Calls[i]
			m.call(&call.AggregateCall)
			call.Start.Edge, call.End.Edge = m.one(call.Start.Edge), m.one(call.End.Edge)
		}
		return mapped
	case *Exchange:
		return &Exchange{op.By, m.keys(op.Keys), op.Partitions, op.Splittable}
	}
	return op
}

func (m *exprMapper) one(e *Expr) *Expr {
	if e == nil {
		return nil
	}
	replaced := m.replace(e)
	m.changed = m.changed || replaced != e
	return replaced
}

func (m *exprMapper) all(exprs []*Expr) []*Expr {
	mapped, _ := mapAll(exprs, m.one)
	return mapped
}

func (m *exprMapper) keys(keys []SortKey) []SortKey {
	mapped, _ := mapAll(keys, func(key SortKey) SortKey {
		key.Expr = m.one(key.Expr)
		return key
	})
	return mapped
}

func (m *exprMapper) call(call *AggregateCall) {
	call.Args, call.Filter = m.all(call.Args), m.one(call.Filter)
}
