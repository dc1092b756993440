// Package planner turns an optimized logical plan into a physical one. It replaces columns' IDs with
// positions, computes keys and arguments below the operators that need them, and picks build sides.
package planner

import (
	"fmt"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/optimizer/estimate"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Plan lowers a plan that has no subqueries, lateral joins or DISTINCT arguments left.
func Plan(env *function.Env, root *logical.Node) (physical *plan.Node, err error) {
	defer fault.Recover(&err)
	p := planner{env: env, tables: map[logical.ID]*plan.Node{}, shared: map[*plan.Node]bool{}}
	named := *p.lower(root)
	if _, writes := named.Op.(*plan.Write); !writes {
		named.Schema = root.Schema()
	}
	return &named, nil
}

// planner lowers one logical plan, from the root down. It lowers each common table expression once, so the result may
// have nodes with several parents. It places no exchanges: package adaptive does that while the query runs. Each call
// of [Plan] has its own planner, and leaves the logical plan unchanged.
type planner struct {
	env       *function.Env
	estimates estimate.Estimator
	tables    map[logical.ID]*plan.Node // by logical.Shared.ID
	shared    map[*plan.Node]bool       // these have several parents, so nothing is folded into them
}

// lower returns a node whose columns are n's, in order.
func (p *planner) lower(n *logical.Node) *plan.Node {
	switch op := n.Op.(type) {
	case *logical.Files:
		return p.scan(n, op)
	case *logical.Filter:
		return p.filter(n, op)
	case *logical.Project:
		in := p.input(n.Inputs[0])
		return p.project(in.node, in.exprs(op.Exprs), n.Schema())
	case *logical.Expand:
		in, expand := p.input(n.Inputs[0]), new(plan.Expand)
		for _, projection := range op.Projections {
			expand.Projections = append(expand.Projections, in.exprs(projection))
		}
		return p.node(n, expand, in.node)
	case *logical.Generate:
		in := p.input(n.Inputs[0])
		generate := &plan.Generate{Column: in.column(op.Collection), Keep: upTo(in.width), Position: op.Position, Outer: op.Outer}
		return p.node(n, generate, in.finish())
	case *logical.Aggregate:
		return p.aggregate(n, op)
	case *logical.Window:
		return p.window(n, op)
	case *logical.Join:
		return p.join(n, op)
	case *logical.Dedupe:
		in := p.input(n.Inputs[0])
		return p.passThrough(n, in, &plan.Dedupe{Keys: in.columns(op.Keys), Order: in.sortKeys(op.Order)})
	case *logical.Sort:
		in := p.input(n.Inputs[0])
		return p.passThrough(n, in, &plan.Sort{Keys: in.sortKeys(op.Keys), Local: op.Local})
	case *logical.Exchange:
		return p.exchange(n, op)
	case *logical.Shared:
		if p.tables[op.ID] == nil {
			p.tables[op.ID] = p.lower(n.Inputs[0])
			p.shared[p.tables[op.ID]] = true
		}
		return p.tables[op.ID]
	case *plan.Limit:
		return p.limit(n, op)
	case *plan.Write:
		return p.write(n, op)
	case *plan.Range, *plan.Values, *plan.Kept, *plan.External, *plan.Previous, *plan.MapBatches, *plan.PythonMap,
		*plan.Union, *plan.Recursive:
		inputs := make([]*plan.Node, len(n.Inputs))
		for i, input := range n.Inputs {
			inputs[i] = p.lower(input)
		}
		return p.node(n, op, inputs...)
	}
	panic(fmt.Sprintf("cannot plan %T", n.Op))
}

func (p *planner) node(n *logical.Node, op plan.Op, inputs ...*plan.Node) *plan.Node {
	return &plan.Node{Op: op, Schema: n.Schema(), Inputs: inputs, Rows: p.estimates.Rows(n)}
}

// passThrough makes an operator that passes its input's columns on, and then drops those computed for it.
func (p *planner) passThrough(n *logical.Node, in *input, op plan.Op) *plan.Node {
	node := p.node(n, op, in.finish())
	node.Schema = node.Inputs[0].Schema
	return p.selectColumns(node, upTo(in.width))
}

func (p *planner) scan(n *logical.Node, files *logical.Files) *plan.Node {
	scan := &plan.Scan{
		Label: files.Label, Format: files.Format, Options: files.Options, Declared: files.Declared,
		Files: files.Files, Output: upTo(len(n.Columns)), TableRows: p.estimates.Rows(n),
	}
	for c, source := range files.Sources {
		scan.Columns = append(scan.Columns, source.ScanColumn)
		if source.Stats.Sorted {
			scan.Sorted = append(scan.Sorted, c)
		}
	}
	return p.node(n, scan)
}

// filter pushes the leading conditions into a scan below. It stops at the first condition that may not be reordered,
// and leaves that and the rest in a Filter.
func (p *planner) filter(n *logical.Node, op *logical.Filter) *plan.Node {
	in := p.input(n.Inputs[0])
	conditions := op.Condition.Conjuncts()
	if scan, ok := in.node.Op.(*plan.Scan); ok && !p.shared[in.node] {
		filtered := *scan
		for len(conditions) > 0 && p.isReorderable(conditions[0]) {
			filtered.Filters = append(slices.Clip(filtered.Filters), reindex(in.expr(conditions[0]), scan.Output))
			conditions = conditions[1:]
		}
		in.node = p.node(n, &filtered)
		if len(conditions) == 0 {
			return in.node
		}
	}
	return p.node(n, &plan.Filter{Condition: in.expr(logical.NewAnd(conditions...))}, in.node)
}

// isReorderable reports whether e may be computed fewer times than the query says, or in another order. A scan does
// both to its filters: it reorders them, and tests some only once for a whole file.
func (p *planner) isReorderable(e *logical.Expr) bool {
	return e.IsDeterministic(p.env) && !e.IsVolatile(p.env)
}

func (p *planner) aggregate(n *logical.Node, op *logical.Aggregate) *plan.Node {
	in := p.input(n.Inputs[0])
	aggregate := &plan.Aggregate{Keys: in.columns(op.Keys)}
	for _, call := range op.Calls {
		aggregate.Calls = append(aggregate.Calls, in.call(call))
	}
	below := in.finish()
	if len(in.computed) > 0 {
		below = p.selectUsed(below, aggregate)
	}
	return p.node(n, aggregate, below)
}

// selectUsed narrows an aggregate's input to the columns that it reads, and renumbers them in op. A column from which
// an argument was only computed would otherwise be shuffled too, if the aggregate has no partial step.
func (p *planner) selectUsed(input *plan.Node, op *plan.Aggregate) *plan.Node {
	var uses []*int
	for i := range op.Keys {
		uses = append(uses, &op.Keys[i])
	}
	for _, call := range op.Calls {
		for _, e := range append(slices.Clip(call.Args), call.Filter) {
			if e != nil && e.Kind == plan.Column {
				uses = append(uses, &e.Index)
			}
		}
	}
	var used []int
	for _, use := range uses {
		used = append(used, *use)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	for _, use := range uses {
		*use, _ = slices.BinarySearch(used, *use)
	}
	return p.selectColumns(input, used)
}

func (p *planner) window(n *logical.Node, op *logical.Window) *plan.Node {
	in := p.input(n.Inputs[0])
	bound := func(b logical.FrameBound) plan.FrameBound {
		if b.Edge == nil {
			return plan.FrameBound{Kind: b.Kind, Rows: b.Rows}
		}
		return plan.FrameBound{Kind: b.Kind, Column: in.column(b.Edge)}
	}
	window := &plan.Window{PartitionBy: in.columns(op.PartitionBy), OrderBy: in.sortKeys(effectiveOrder(op))}
	window.PartitionRows = p.estimates.Rows(n) / p.estimates.Groups(n.Inputs[0], op.PartitionBy)
	for _, call := range op.Calls {
		window.Calls = append(window.Calls, plan.WindowCall{
			AggregateCall: in.call(call.AggregateCall), IgnoreNulls: call.IgnoreNulls,
			Range: call.Range, Start: bound(call.Start), End: bound(call.End),
		})
	}
	node := p.node(n, window, in.finish())
	below := node.Inputs[0].Schema
	node.Schema = slices.Concat(below, node.Schema[in.width:])
	return p.selectColumns(node, slices.Delete(upTo(len(node.Schema)), in.width, len(below)))
}

// effectiveOrder drops constant sort keys, as in row_number() OVER (ORDER BY 1), so that no sort is planned for them.
func effectiveOrder(op *logical.Window) []logical.SortKey {
	if slices.ContainsFunc(op.Calls, func(call logical.WindowCall) bool { return call.Start.Edge != nil || call.End.Edge != nil }) {
		return op.OrderBy
	}
	return slices.DeleteFunc(slices.Clone(op.OrderBy), func(key logical.SortKey) bool { return key.Expr.Kind == logical.Literal })
}

func (p *planner) exchange(n *logical.Node, op *logical.Exchange) *plan.Node {
	in := p.input(n.Inputs[0])
	exchange := &plan.Exchange{By: op.By, Partitions: op.Partitions, Splittable: op.Splittable}
	if op.By == plan.ByRange {
		exchange.Order = in.sortKeys(op.Keys)
	} else {
		for _, key := range op.Keys {
			exchange.Keys = append(exchange.Keys, in.column(key.Expr))
		}
	}
	return p.passThrough(n, in, exchange)
}

// maxTopN is the most rows that a top-N keeps. It cannot spill, so more are left to a sort.
const maxTopN = 100_000

func (p *planner) limit(n *logical.Node, op *plan.Limit) *plan.Node {
	in := p.lower(n.Inputs[0])
	if op.Count > 0 && op.Count <= maxTopN && op.Offset <= maxTopN {
		if top := p.topN(in, op.Count+op.Offset); top != nil {
			in = top
			if op.Offset == 0 {
				return in
			}
		}
	}
	return p.node(n, op, in)
}

// topN turns the global Sort at the top of node, under any projections, into a TopN of count rows. It returns nil if
// there is no such Sort.
func (p *planner) topN(node *plan.Node, count int64) *plan.Node {
	if p.shared[node] {
		return nil
	}
	top := *node
	top.Rows = min(top.Rows, float64(count))
	switch op := node.Op.(type) {
	case *plan.Sort:
		top.Op = (&plan.TopN{Keys: op.Keys, Count: count})
		if !op.Local {
			return &top
		}
	case *plan.Project:
		top.Inputs = []*plan.Node{p.topN(node.Inputs[0], count)}
		if top.Inputs[0] != nil {
			return &top
		}
	}
	return nil
}

func (p *planner) write(n *logical.Node, op *plan.Write) *plan.Node {
	write := withLayoutOf(*op, n.Inputs[0])
	return p.node(n, &write, p.lower(n.Inputs[0]))
}

// withLayoutOf looks at the operators below a write for an ORDER BY, which the files must keep, and for an
// explicit number of partitions, each of which becomes one file.
func withLayoutOf(write plan.Write, rows *logical.Node) plan.Write {
	for below := rows; ; below = below.Inputs[0] {
		switch op := below.Op.(type) {
		case *logical.Project, *logical.Filter, *logical.Generate, *plan.MapBatches:
			continue
		case *plan.PythonMap:
			if !op.Grouped {
				continue
			}
		case *plan.Limit:
			if !write.FilePerUnit {
				continue
			}
		case *logical.Window:
			// The window that numbers an identity column keeps the order of its input, but not the partitions.
			if len(op.PartitionBy) == 0 && withLayoutOf(plan.Write{}, below.Inputs[0]).Ordered {
				write.Ordered = true
			}
		case *logical.Sort:
			write.Ordered = true
			if op.Local {
				continue
			}
		case *logical.Exchange:
			write.FilePerUnit = write.FilePerUnit || op.Partitions > 0
			if op.By == plan.Gather {
				continue
			}
		}
		return write
	}
}
