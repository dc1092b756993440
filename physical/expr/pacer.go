package expr

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// expandedBytes is about the most that expanding calls should make at once.
	expandedBytes = 1 << 20
	// A call that makes a string or an array from a constant of more bytes than this counts as expanding.
	largeConstant = vector.BatchBytes / vector.BatchRows
)

// Pacer says how many rows of a batch some expressions can take at once without making too many bytes.
//
// Most calls that make strings or arrays make about as many bytes as they read, so the pacer measures their input.
// The results of expanding calls, such as sequence and repeat, cannot be foreseen. For those it starts with one row,
// and goes by the bytes that the rows before have made. A Pacer belongs to one worker.
type Pacer struct {
	columns  []int // the input columns whose payload may be copied
	measured vector.Batch
	mostRows int

	position *function.Position // nil unless a call expands
	rows     int                // how many it allowed last time
	allowed  int                // how many the results so far allow
	expanded int64              // position.ExpandedBytes at that time
}

// NewPacer gives nil if exprs can take any batch whole. Their program must be compiled with the same position.
func NewPacer(env *function.Env, position *function.Position, exprs ...*plan.Expr) *Pacer {
	p := &Pacer{mostRows: vector.RowsFor(len(exprs)), allowed: 1}
	var visit func(e *plan.Expr, copied bool)
	visit = func(e *plan.Expr, copied bool) {
		switch {
		case e.Kind == plan.Column && copied && hasPayload(e):
			p.columns = append(p.columns, e.Index)
		case expands(env, e):
			p.position = position
		}
		for _, arg := range e.Args {
			visit(arg, copied || hasPayload(e) && e.Kind != plan.Field || hasLambda(e))
		}
	}
	for _, e := range exprs {
		visit(e, false)
	}
	if len(p.columns) == 0 && p.position == nil && p.mostRows == vector.BatchRows {
		return nil
	}
	slices.Sort(p.columns)
	p.columns = slices.Compact(p.columns)
	return p
}

// NewCopyPacer is the Pacer for an operator that copies the given columns.
func NewCopyPacer(columns []int) *Pacer {
	return &Pacer{columns: columns, mostRows: vector.RowsFor(len(columns))}
}

// Next is the number of batch's rows, starting at from, to evaluate next. The rows that it allowed before must have been evaluated.
func (p *Pacer) Next(batch *vector.Batch, from int) int {
	most := p.mostRows
	if p.position != nil {
		if p.rows > 0 {
			made := max(p.position.ExpandedBytes-p.expanded, 1)
			p.allowed = max(1, int(min(int64(p.rows)*expandedBytes/made, 4*int64(p.allowed), vector.BatchRows)))
		}
		most, p.expanded = min(most, p.allowed), p.position.ExpandedBytes
	}
	p.rows = p.measured.Pick(batch, p.columns).RowsWithin(from, most, vector.BatchBytes)
	return p.rows
}

func hasPayload(e *plan.Expr) bool { return vector.ClassOf(e.Type) >= vector.Strings }

func hasLambda(e *plan.Expr) bool {
	return slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool { return arg.Kind == plan.Lambda })
}

// expands reports whether the result of a call itself may be far larger than the columns that it reads.
func expands(env *function.Env, e *plan.Expr) bool {
	if e.Kind != plan.Call {
		return false
	}
	if f := env.Lookup(e.Name); f != nil && f.Expands != nil && f.Expands(Args(e.Args)) {
		return true
	}
	return (hasPayload(e) || hasLambda(e)) && slices.ContainsFunc(e.Args, func(arg *plan.Expr) bool {
		return arg.Kind == plan.Literal && len(arg.Value.Text)+8*len(arg.Value.Items) > largeConstant || expands(env, arg)
	})
}
