package physical

import (
	"sort"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

type filter struct {
	operator.Operator
	condition *expr.Program
	rows      []int32
	out       vector.Batch
}

func newFilter(w *operator.Worker, op *plan.Filter, input operator.Operator) (operator.Operator, error) {
	condition, err := expr.Compile(w.Functions, &w.Position, op.Condition)
	return &filter{Operator: input, condition: condition}, err
}

func (f *filter) Next() (*vector.Batch, error) {
	for {
		batch, err := f.Operator.Next()
		if batch == nil || err != nil {
			return nil, err
		}
		switch f.rows, err = f.condition.Select(batch, f.rows); {
		case err != nil || len(f.rows) == batch.Len:
			return batch, err
		case len(f.rows) > 0:
			return f.out.Take(batch, f.rows), nil
		}
	}
}

// expand applies each of its projections to each batch. A Project has just one.
type expand struct {
	operator.Operator
	projections []*expr.Program
	batch       *vector.Batch
	next        int
}

func newExpand(w *operator.Worker, projections [][]*plan.Expr, input operator.Operator) (operator.Operator, error) {
	e := &expand{Operator: input}
	for _, exprs := range projections {
		program, err := expr.Compile(w.Functions, &w.Position, exprs...)
		if err != nil {
			return nil, err
		}
		e.projections = append(e.projections, program)
	}
	return e, nil
}

func (e *expand) Start(unit int) error {
	e.next = 0
	return e.Operator.Start(unit)
}

func (e *expand) Next() (_ *vector.Batch, err error) {
	if e.next == 0 {
		if e.batch, err = e.Operator.Next(); e.batch == nil || err != nil {
			return nil, err
		}
	}
	projection := e.projections[e.next]
	e.next = (e.next + 1) % len(e.projections)
	return projection.Eval(e.batch)
}

type mapBatches struct {
	operator.Operator
	worker   *operator.Worker
	op       *plan.MapBatches
	splitter batchSplitter
}

func (m *mapBatches) Start(unit int) error {
	m.splitter.cursor = operator.Over(0)
	return m.Operator.Start(unit)
}

func (m *mapBatches) Next() (*vector.Batch, error) {
	return m.splitter.next(func() (*vector.Batch, error) {
		batch, err := m.Operator.Next()
		if batch == nil || err != nil {
			return nil, err
		}
		batch, err = m.op.Map(m.worker.Context, batch)
		if batch == nil {
			batch = new(vector.Batch)
		}
		return batch, err
	})
}

// limit cuts each unit short.
type limit struct {
	operator.Operator
	op         *plan.Limit
	skip, left int64
	out        vector.Batch
}

func (l *limit) Start(unit int) error {
	l.skip, l.left = l.op.Offset, l.op.Count
	if l.left < 0 {
		l.left = 1<<63 - 1
	}
	return l.Operator.Start(unit)
}

func (l *limit) Next() (*vector.Batch, error) {
	for l.left > 0 {
		batch, err := l.Operator.Next()
		if batch == nil || err != nil {
			return nil, err
		}
		from := min(l.skip, int64(batch.Len))
		n := min(l.left, int64(batch.Len)-from)
		l.skip -= from
		l.left -= n
		if n > 0 {
			return l.out.Slice(batch, int(from), int(from+n)), nil
		}
	}
	return nil, nil
}

// union has the units of all its inputs, one after another.
type union struct {
	operator.Operator // the input that is being read
	worker            *operator.Worker
	inputs            []operator.Operator
	starts            []int
	unit              int
}

func newUnion(w *operator.Worker, node *plan.Node, inputs []operator.Operator) *union {
	u := &union{worker: w, inputs: inputs, starts: []int{0}}
	for i, input := range node.Inputs {
		u.starts = append(u.starts, u.starts[i]+input.Units())
	}
	return u
}

func (u *union) Start(unit int) error {
	i := sort.SearchInts(u.starts, unit+1) - 1
	u.Operator, u.unit = u.inputs[i], unit-u.starts[i]
	defer u.enter()()
	return u.Operator.Start(u.unit)
}

func (u *union) Next() (*vector.Batch, error) {
	defer u.enter()()
	return u.Operator.Next()
}

// enter has the operators below see their own input's unit, until the function that it returns is called.
func (u *union) enter() (leave func()) {
	outer := u.worker.Position.SourceUnit
	u.worker.Position.SourceUnit = u.unit
	return func() { u.worker.Position.SourceUnit = outer }
}

func (u *union) Close() {
	for _, input := range u.inputs {
		input.Close()
	}
}
