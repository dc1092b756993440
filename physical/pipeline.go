// Package physical builds and runs the operators of one task.
package physical

import (
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/aggregate"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/write"
	"github.com/shoal-engine/shoal/shuffle"
)

// Pipeline is one attempt at a task, ready for its workers.
//
// Prepare builds what the workers share, such as broadcast tables and the output. Each worker then calls Work, which
// gives it a tree of operators and a sink of its own, and pulls unit after unit through them. Work may be called from
// several goroutines at once. When all have returned, the owner calls Finish, or Abort if anything failed.
type Pipeline struct {
	task       *operator.Task
	inputs     *Inputs
	source     factory
	partial    *plan.Node // the step that reduces rows on their way to the sink, if any
	newSink    SinkFactory
	shuffle    *shuffle.Output
	files      *write.Output
	remainders *plan.Node // where the rows go that fill no file, on a cluster
}

// SinkFactory makes one worker's sink.
type SinkFactory func(w *operator.Worker) operator.Sink

// Product is what a task leaves behind.
type Product struct {
	Shuffle *shuffle.Output // now the caller's to close
	Stats   shuffle.Stats
	Files   []plan.WrittenFile
}

// Prepare sets up what the workers share. A root that is an Exchange or a Write is the sink;
// the rows of any other go to the sinks that results makes.
func Prepare(task *operator.Task, root *plan.Node, inputs *Inputs, results SinkFactory) (p *Pipeline, err error) {
	defer fault.Recover(&err)
	p = &Pipeline{task: task, inputs: inputs, newSink: results}
	body := root
	switch root.Op.(type) {
	case *plan.Exchange, *plan.Write:
		body = root.Inputs[0]
	}
	if isPartial(body) {
		p.partial, body = body, body.Inputs[0]
	}
	if p.source, err = p.prepare(body); err != nil {
		return nil, err
	}
	if p.partial != nil {
		p.source = p.pacedFor(p.partial, p.source)
	}
	switch op := root.Op.(type) {
	case *plan.Exchange:
		// Half of the budget stays free for the tables and buffers that cannot spill.
		p.shuffle = shuffle.NewOutput(layoutOf(root), task.Memory/2, settings.SpillDir.Get(task.Settings))
		p.newSink = func(w *operator.Worker) operator.Sink {
			writer := p.shuffle.NewWriter(newPartitioner(w, op), task.Share())
			if op.NullKeys.Drop {
				return &nullDroppingSink{Sink: writer, finder: nullFinder{columns: op.NullKeys.Columns}}
			}
			return writer
		}
	case *plan.Write:
		if p.files, err = write.New(task, root); err != nil {
			return nil, err
		}
		p.newSink = p.files.NewSink
		if op.PacksRemainders {
			p.newSink = p.files.NewPackingSink
		} else if len(op.Copies) > 0 {
			p.newSink = p.files.NewCopyingSink
		}
		if op.KeepsRemainders {
			p.files.HoldRemainders()
			p.remainders = RemaindersOf(root)
		}
	}
	return p, nil
}

func isPartial(node *plan.Node) bool {
	switch op := node.Op.(type) {
	case *plan.Aggregate:
		return op.Step == plan.Partial
	case *plan.Dedupe:
		return op.Step == plan.Partial
	case *plan.GroupTopK:
		return true
	case *plan.TopN:
		return op.Step == plan.Partial
	default:
		return false
	}
}

// Work runs one worker until next has no more units for it. next is called before each unit and after the last.
func (p *Pipeline) Work(w *operator.Worker, next func() (unit int, ok bool)) (err error) {
	defer fault.Recover(&err)
	source, err := p.source(w)
	if err != nil {
		return err
	}
	defer source.Close()
	var sink operator.Sink = &countingSink{&pacedSink{Sink: p.newSink(w), worker: w}, w}
	defer func() { sink.Close() }()
	if p.partial != nil {
		reducer, err := newReducer(w, p.partial)
		if err != nil {
			return err
		}
		sink = aggregate.NewPartial(w, p.partial, reducer, sink)
	}
	for unit, ok := next(); ok; unit, ok = next() {
		w.Position = function.Position{Unit: unit, SourceUnit: unit, Epoch: w.Position.Epoch + 1}
		if err := sink.Start(unit); err != nil {
			return err
		}
		if err := operator.Read(source, unit, sink.Add); err != nil {
			return err
		}
		if err := sink.End(); err != nil {
			return err
		}
	}
	if err := w.Context.Err(); err != nil {
		return err
	}
	return sink.Flush()
}

type countingSink struct {
	operator.Sink
	worker *operator.Worker
}

func (c *countingSink) Add(batch *vector.Batch) error {
	c.worker.Metrics.RowsOut.Add(int64(batch.Len))
	return c.Sink.Add(batch)
}

// Finish follows the workers, if all have succeeded.
func (p *Pipeline) Finish() (product Product, err error) {
	defer fault.Recover(&err)
	if p.remainders != nil {
		if err := p.shuffleRemainders(); err != nil {
			return product, err
		}
	}
	if p.files != nil {
		product.Files, err = p.files.Finish()
	}
	if p.shuffle != nil {
		product.Shuffle, product.Stats = p.shuffle, p.shuffle.Finish()
		p.task.Metrics.SpillBytes.Add(product.Stats.Spilled)
	}
	return product, err
}

// Abort discards what a failed attempt has made.
func (p *Pipeline) Abort() {
	if p.files != nil {
		p.files.Abort()
	}
	if p.shuffle != nil {
		p.shuffle.Close()
	}
}
