package physical

import (
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// pacedBytes is about the most that calls such as sequence and repeat should make of one batch.
const pacedBytes = 1 << 20

// paced hands an operator only as many rows at once as it has lately been turning into pacedBytes.
type paced struct {
	operator.Operator
	worker  *operator.Worker
	batch   *vector.Batch // in hand, or nil
	at      int
	step    int
	swollen int64 // the worker's count when out was handed on
	out     vector.Batch
}

// pacedFor slows an input of node down, if node's expressions swell.
func (p *Pipeline) pacedFor(node *plan.Node, input factory) factory {
	swells := expr.Swells(p.task.Functions, node.Exprs()...)
	if op, ok := node.Op.(*plan.Aggregate); ok && op.Step != plan.Final {
		for _, call := range op.Calls {
			swells = swells || expr.Swells(p.task.Functions, call.Args...) || expr.Swells(p.task.Functions, call.Filter)
		}
	}
	if !swells {
		return input
	}
	return over([]factory{input}, func(w *operator.Worker, inputs []operator.Operator) (operator.Operator, error) {
		return &paced{Operator: inputs[0], worker: w, step: 1}, nil
	})
}

func (p *paced) Start(unit int) error {
	p.batch, p.out.Len = nil, 0
	return p.Operator.Start(unit)
}

func (p *paced) Next() (_ *vector.Batch, err error) {
	if rows := int64(p.out.Len); rows > 0 {
		made := max(p.worker.Position.Swollen-p.swollen, 1)
		p.step = max(1, int(min(rows*pacedBytes/made, 4*int64(p.step), vector.BatchRows)))
	}
	if p.batch == nil || p.at == p.batch.Len {
		p.at, p.out.Len = 0, 0
		if p.batch, err = p.Operator.Next(); p.batch == nil || err != nil {
			return nil, err
		}
	}
	from := p.at
	p.at, p.swollen = min(from+p.step, p.batch.Len), p.worker.Position.Swollen
	return p.out.Slice(p.batch, from, p.at), p.worker.Yield()
}
