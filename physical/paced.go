package physical

import (
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// paced hands its input's batches on in parts, so that the operator above makes or copies only a few megabytes at once.
type paced struct {
	operator.Operator
	worker *operator.Worker
	pacer  *expr.Pacer
	batch  *vector.Batch // in hand, or nil
	at     int
	out    vector.Batch
}

// pacedFor bounds the batches of an input of node by bytes, if node computes or keeps strings, arrays or very many columns.
// Conditions need no such input, because expr.Program.Select paces itself.
func (p *Pipeline) pacedFor(node *plan.Node, input factory) factory {
	return over([]factory{input}, func(w *operator.Worker, inputs []operator.Operator) (operator.Operator, error) {
		if pacer := pacerFor(w, node); pacer != nil {
			return &paced{Operator: inputs[0], worker: w, pacer: pacer}, nil
		}
		return inputs[0], nil
	})
}

func pacerFor(w *operator.Worker, node *plan.Node) *expr.Pacer {
	switch op := node.Op.(type) {
	case *plan.Project, *plan.Expand:
		return expr.NewPacer(w.Functions, &w.Position, node.Exprs()...)
	case *plan.Dedupe, *plan.GroupTopK, *plan.TopN, *plan.MapBatches, *plan.PythonMap:
		return expr.NewCopyPacer(allColumns(node.Inputs[0]))
	case *plan.Aggregate:
		var kept []int // The keys are not among them, since equal ones are copied only once.
		for _, call := range op.Calls {
			for _, arg := range call.Args {
				if op.Step < plan.Final && arg.Kind == plan.Column && vector.ClassOf(arg.Type) >= vector.Strings && call.Name != "count" {
					kept = append(kept, arg.Index)
				}
			}
		}
		if len(kept) > 0 {
			return expr.NewCopyPacer(kept)
		}
	}
	return nil
}

func allColumns(node *plan.Node) []int {
	columns := make([]int, len(node.Schema))
	for i := range columns {
		columns[i] = i
	}
	return columns
}

func (p *paced) Start(unit int) error {
	p.batch = nil
	return p.Operator.Start(unit)
}

func (p *paced) Next() (_ *vector.Batch, err error) {
	if p.batch == nil || p.at == p.batch.Len {
		p.at = 0
		if p.batch, err = p.Operator.Next(); p.batch == nil || err != nil {
			return nil, err
		}
	}
	from := p.at
	p.at += p.pacer.Next(p.batch, from)
	if p.at-from == p.batch.Len {
		return p.batch, nil
	}
	return p.out.Slice(p.batch, from, p.at), p.worker.Yield()
}

// pacedSink gives a sink, which copies all that it takes, only a few megabytes at once.
type pacedSink struct {
	operator.Sink
	worker *operator.Worker
	part   vector.Batch
}

func (s *pacedSink) Add(batch *vector.Batch) error {
	most := vector.RowsFor(len(batch.Columns))
	rows := batch.RowsWithin(0, most, vector.BatchBytes)
	if rows == batch.Len {
		return s.Sink.Add(batch)
	}
	for from := 0; from < batch.Len; from += rows {
		rows = batch.RowsWithin(from, min(2*rows, most), vector.BatchBytes)
		if err := s.Sink.Add(s.part.Slice(batch, from, from+rows)); err != nil {
			return err
		}
		if err := s.worker.Yield(); err != nil {
			return err
		}
	}
	return nil
}
