package join

import (
	"cmp"

	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// operand is what some rows of one side bring to an inequality.
type operand struct {
	values     *vector.Vector // flat
	exemptions []*vector.Vector
}

func operandOf(columns []*vector.Vector) operand {
	return operand{values: columns[0], exemptions: columns[1:]}
}

func (o operand) columns() []*vector.Vector {
	return append([]*vector.Vector{o.values}, o.exemptions...)
}

func (o operand) slice(from, to int) operand {
	whole := vector.Batch{Len: o.values.Len, Columns: o.columns()}
	return operandOf(new(vector.Batch).Slice(&whole, from, to).Columns)
}

func concatOperands(team parallel.Team, parts []operand) operand {
	columns := parts[0].columns()
	for c := range columns {
		pieces := make([]*vector.Vector, len(parts))
		for i, part := range parts {
			pieces[i] = part.columns()[c]
		}
		columns[c] = vector.Concat(team, pieces)
	}
	return operandOf(columns)
}

func compileOperand(env *function.Env, value *plan.Expr, exemptions []*plan.Expr) (*expr.Program, error) {
	return expr.Compile(env, nil, append([]*plan.Expr{value}, exemptions...)...)
}

// evalOperand runs a program from compileOperand. It may keep the values in flat.
func evalOperand(program *expr.Program, rows *vector.Batch, flat *vector.Vector) (operand, error) {
	out, err := program.Eval(rows)
	if err != nil {
		return operand{}, err
	}
	return operand{values: out.Columns[0].Flat(flat), exemptions: out.Columns[1:]}, nil
}

// evalBuild computes the build side's operand, a chunk at a time.
func (q *inequality) evalBuild(team parallel.Team, env *function.Env, rows *vector.Batch) (operand, error) {
	if q.build.Kind == plan.Column && len(q.buildExemptions) == 0 { // A bare column needs no computing, and no copy.
		return operand{values: vector.Flatten(team, rows.Columns[q.build.Index])}, nil
	}
	failures := make([]error, parallel.ChunksOf(rows.Len))
	parts := parallel.Map(team, rows.Len, func(from, to int) (part operand) {
		program, err := compileOperand(env, q.build, q.buildExemptions)
		if err == nil {
			part, err = evalOperand(program, new(vector.Batch).Slice(rows, from, to), new(vector.Vector))
		}
		failures[from/parallel.ChunkRows] = err
		return part
	})
	if err := cmp.Or(failures...); err != nil {
		return operand{}, err
	}
	return concatOperands(team, parts), nil
}

// applyExemptions gives the exempt rows the word passing. It gives the other rows without a value the opposite
// extreme, since an exempt row of the other side must still find them.
func (o operand) applyExemptions(words []int64, passing int64) {
	for i, null := range o.values.Nulls {
		if null {
			words[i] = ^passing
		}
	}
	for _, exemption := range o.exemptions {
		for i := range words {
			if flags, at := exemption.Entry(i); flags.Bools[at] && !flags.IsNull(at) {
				words[i] = passing
			}
		}
	}
}
