package physical

import (
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/aggregate"
	"github.com/shoal-engine/shoal/physical/join"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/sort"
	"github.com/shoal-engine/shoal/physical/window"
)

// factory makes one worker's operator for a node, with those of its inputs.
type factory func(w *operator.Worker) (operator.Operator, error)

// prepare sets up what the workers of a node share.
func (p *Pipeline) prepare(node *plan.Node) (factory, error) {
	switch op := node.Op.(type) {
	case *plan.Scan:
		scan, err := p.inputs.Scan(p.task, op)
		scan.Schema = node.Schema
		return scan.NewOperator, err
	case *plan.Join:
		if !op.Shuffled {
			return p.prepareBroadcast(node, op)
		}
	case *plan.Window:
		if op.Step == plan.Final {
			return p.prepareCutWindow(node)
		}
	}
	factories := make([]factory, len(node.Inputs))
	for i, input := range node.Inputs {
		var err error
		if factories[i], err = p.prepare(input); err != nil {
			return nil, err
		}
		factories[i] = p.pacedFor(node, factories[i])
	}
	return over(factories, func(w *operator.Worker, inputs []operator.Operator) (operator.Operator, error) {
		return p.newOperator(w, node, inputs)
	}), nil
}

func (p *Pipeline) prepareBroadcast(node *plan.Node, op *plan.Join) (factory, error) {
	probe, build := op.Sides()
	table, err := p.inputs.table(p.task, node.Inputs[build.Input].Op.(*plan.ShuffleRead).Stage, build.Keys)
	if err != nil {
		return nil, err
	}
	shared := join.NewBroadcast(p.task, node, table)
	input, err := p.prepare(node.Inputs[probe.Input])
	return over([]factory{input}, func(w *operator.Worker, inputs []operator.Operator) (operator.Operator, error) {
		return shared.NewOperator(w, inputs[0])
	}), err
}

func (p *Pipeline) prepareCutWindow(node *plan.Node) (factory, error) {
	var edges *vector.Batch
	summaries := node.Inputs[1].Op.(*plan.ShuffleRead)
	if err := p.inputs.withBroadcast(p.task, summaries.Stage, func(b *broadcast) { edges = b.rows }); err != nil {
		return nil, err
	}
	input, err := p.prepare(node.Inputs[0])
	return over([]factory{input}, func(w *operator.Worker, inputs []operator.Operator) (operator.Operator, error) {
		return window.NewCut(w, node, inputs[0], edges)
	}), err
}

// over makes the inputs' operators first, and closes them again if anything fails.
func over(factories []factory, build func(*operator.Worker, []operator.Operator) (operator.Operator, error)) factory {
	return func(w *operator.Worker) (built operator.Operator, err error) {
		var inputs []operator.Operator
		defer func() {
			for i := 0; err != nil && i < len(inputs); i++ {
				inputs[i].Close()
			}
		}()
		for _, newInput := range factories {
			input, err := newInput(w)
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, input)
		}
		return build(w, inputs)
	}
}

func (p *Pipeline) newOperator(w *operator.Worker, node *plan.Node, inputs []operator.Operator) (operator.Operator, error) {
	switch op := node.Op.(type) {
	case *plan.Range:
		return newRange(w, node), nil
	case *plan.Values:
		return &values{worker: w, op: op, parts: op.Parts()}, nil
	case *plan.External:
		return &external{worker: w, op: op}, nil
	case *plan.ShuffleRead:
		return &shuffleRead{p.inputs.stages.NewReader(w.Context, op.Stage), w, op}, nil
	case *plan.Filter:
		return newFilter(w, op, inputs[0])
	case *plan.Project:
		return newExpand(w, [][]*plan.Expr{op.Exprs}, inputs[0])
	case *plan.Expand:
		return newExpand(w, op.Projections, inputs[0])
	case *plan.MapBatches:
		return &mapBatches{Operator: inputs[0], worker: w, op: op}, nil
	case *plan.PythonMap:
		return newPythonMap(w, node, op, inputs[0]), nil
	case *plan.Generate:
		return &generate{Operator: inputs[0], worker: w, op: op}, nil
	case *plan.Limit:
		return &limit{Operator: inputs[0], op: op}, nil
	case *plan.Union:
		return newUnion(w, node, inputs), nil
	case *plan.Sort:
		return sort.New(w, node, inputs[0]), nil
	case *plan.Window:
		if op.Step == plan.Partial {
			return window.NewEdges(w, node, inputs[0])
		}
		return window.New(w, node, inputs[0])
	case *plan.Join:
		return join.NewShuffled(w, node, inputs)
	default:
		reducer, err := newReducer(w, node)
		return aggregate.NewFinal(w, reducer, inputs[0]), err
	}
}

func newReducer(w *operator.Worker, node *plan.Node) (operator.Reducer, error) {
	switch op := node.Op.(type) {
	case *plan.Aggregate:
		return aggregate.NewHash(w, node)
	case *plan.Dedupe:
		return aggregate.NewDedupe(node), nil
	case *plan.GroupTopK:
		return window.NewGroupTopK(node), nil
	case *plan.TopN:
		return sort.NewTopN(node.Schema, op.Keys, int(op.Count)), nil
	default:
		return nil, fault.New("INTERNAL_ERROR", "%s cannot run inside a stage", op.Name())
	}
}
