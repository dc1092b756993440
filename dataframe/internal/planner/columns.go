package planner

import (
	"fmt"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

// positions maps each column's ID to its position in an operator's input.
type positions map[logical.ID]int

func (at positions) add(columns []*logical.Expr, first int) positions {
	for i, column := range columns {
		at[column.ID] = first + i
	}
	return at
}

func (at positions) of(id logical.ID) int {
	i, ok := at[id]
	if !ok {
		panic(fmt.Sprintf("the input has no column #%d", id))
	}
	return i
}

func (at positions) expr(e *logical.Expr) *plan.Expr { return e.Lower(at.of) }

func (at positions) exprs(exprs []*logical.Expr) []*plan.Expr {
	lowered := make([]*plan.Expr, len(exprs))
	for i, e := range exprs {
		lowered[i] = at.expr(e)
	}
	return lowered
}

// input is the lowered input of one operator. Physical operators take their keys and arguments as column positions, so
// [input.column] gives each other expression a new position, and [input.finish] adds the Project that computes them.
// For GROUP BY a + 1, the Aggregate thus reads an extra column that holds a + 1.
type input struct {
	positions
	planner  *planner
	node     *plan.Node
	width    int
	computed []*logical.Expr
}

func (p *planner) input(n *logical.Node) *input {
	at := make(positions, len(n.Columns)).add(n.Columns, 0)
	return &input{positions: at, planner: p, node: p.lower(n), width: len(n.Columns)}
}

// column is the position that e will have.
func (in *input) column(e *logical.Expr) int {
	if e.Kind == logical.Column {
		return in.of(e.ID)
	}
	i := slices.IndexFunc(in.computed, e.Equal)
	if i < 0 || !in.planner.isReorderable(e) {
		i, in.computed = len(in.computed), append(in.computed, e)
	}
	return in.width + i
}

func (in *input) columns(exprs []*logical.Expr) []int {
	var columns []int
	for _, e := range exprs {
		columns = append(columns, in.column(e))
	}
	return columns
}

func (in *input) sortKeys(keys []logical.SortKey) []plan.SortKey {
	var lowered []plan.SortKey
	for _, key := range keys {
		lowered = append(lowered, plan.SortKey{Column: in.column(key.Expr), Descending: key.Descending, NullsLast: key.NullsLast})
	}
	return lowered
}

func (in *input) call(call logical.AggregateCall) plan.AggregateCall {
	reference := func(e *logical.Expr) *plan.Expr {
		return &plan.Expr{Kind: plan.Column, Type: e.Type, Name: label(e), Index: in.column(e)}
	}
	lowered := plan.AggregateCall{Name: call.Name}
	for _, arg := range call.GuardedArgs() {
		if arg.Kind == logical.Literal {
			lowered.Args = append(lowered.Args, in.expr(arg))
		} else {
			lowered.Args = append(lowered.Args, reference(arg))
		}
	}
	if call.Filter != nil {
		lowered.Filter = reference(call.Filter)
	}
	return lowered
}

// finish returns the input with its computed columns.
func (in *input) finish() *plan.Node {
	if len(in.computed) == 0 {
		return in.node
	}
	exprs := references(in.node.Schema, upTo(in.width))
	schema := slices.Clone(in.node.Schema)
	for _, e := range in.computed {
		exprs, schema = append(exprs, in.expr(e)), append(schema, types.Field{Name: label(e), Type: e.Type})
	}
	return in.planner.project(in.node, exprs, schema)
}

// label names a computed column in plans, after the first column that it uses.
func label(e *logical.Expr) string {
	name := "constant"
	e.Contains(func(part *logical.Expr) bool {
		if part.Kind == logical.Column {
			name = part.Name
		}
		return part.Kind == logical.Column
	})
	if len(e.Args) > 0 {
		return "f(" + name + ")"
	}
	return name
}

// selectColumns yields some of a node's columns.
func (p *planner) selectColumns(node *plan.Node, columns []int) *plan.Node {
	return p.project(node, references(node.Schema, columns), choose(node.Schema, columns))
}

// project computes exprs over node. A projection that only selects columns is folded into a scan, a join or another
// operator below that can select its own output.
func (p *planner) project(node *plan.Node, exprs []*plan.Expr, schema types.Schema) *plan.Node {
	if below, ok := node.Op.(*plan.Project); ok && !p.shared[node] {
		if columns, plain := plainColumns(below.Exprs); plain {
			for i, e := range exprs {
				exprs[i] = reindex(e, columns)
			}
			node = node.Inputs[0]
		}
	}
	above := &plan.Node{Op: &plan.Project{Exprs: exprs}, Schema: schema, Inputs: []*plan.Node{node}, Rows: node.Rows}
	columns, plain := plainColumns(exprs)
	switch {
	case plain && slices.Equal(columns, upTo(len(node.Schema))):
		return node
	case !plain || p.shared[node] || len(slices.Compact(slices.Sorted(slices.Values(columns)))) < len(columns):
		return above
	}
	folded := &plan.Node{Schema: schema, Inputs: node.Inputs, Rows: node.Rows}
	switch op := node.Op.(type) {
	case *plan.Scan:
		scan := *op
		scan.Output, folded.Op = choose(op.Output, columns), &scan
	case *plan.Join:
		join := *op
		join.Output, folded.Op = choose(op.Output, columns), &join
	case *plan.Project:
		folded.Op = &plan.Project{Exprs: choose(op.Exprs, columns)}
	case *plan.Generate:
		kept := len(columns) - (len(node.Schema) - len(op.Keep))
		if kept < 0 || !slices.Equal(columns[kept:], upTo(len(node.Schema))[len(op.Keep):]) {
			return above
		}
		generate := *op
		generate.Keep, folded.Op = choose(op.Keep, columns[:kept]), &generate
	default:
		return above
	}
	return folded
}

func plainColumns(exprs []*plan.Expr) ([]int, bool) {
	columns := make([]int, len(exprs))
	for i, e := range exprs {
		if e.Kind != plan.Column {
			return nil, false
		}
		columns[i] = e.Index
	}
	return columns, true
}

// reindex makes e refer to column to[i] wherever it referred to column i.
func reindex(e *plan.Expr, to []int) *plan.Expr {
	return e.Substitute(func(column *plan.Expr) *plan.Expr {
		moved := *column
		moved.Index = to[column.Index]
		return &moved
	})
}

func references(schema types.Schema, columns []int) []*plan.Expr {
	exprs := make([]*plan.Expr, len(columns))
	for i, column := range columns {
		exprs[i] = plan.ColumnOf(schema, column)
	}
	return exprs
}

func choose[S ~[]T, T any](items S, positions []int) S {
	chosen := make(S, len(positions))
	for i, position := range positions {
		chosen[i] = items[position]
	}
	return chosen
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
