// Package window computes window functions. Each unit holds whole partitions, unless one is too large: see Cut.
package window

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/sort"
)

// evaluator computes one call for all the sorted rows of a unit.
type evaluator func(rows *sortedRows, out *vector.Vector) error

// sortedRows is a unit in the window's order.
type sortedRows struct {
	vector.Batch
	orderBy    []plan.SortKey
	partitions []int32 // where each starts, and then the number of rows
	newPeers   []bool  // whether each row differs from the one before in partition or, if a call asks, in order

	before, after outside // of the first and of the last partition
}

// window is the operator for units that hold whole partitions. It loads a unit, sorts it by partition and order, and has
// an evaluator for each call fill one result column. The steps of a Cut embed it for the loading and the output.
type window struct {
	op         *plan.Window
	worker     *operator.Worker
	input      operator.Operator
	buffer     operator.Buffer
	evaluators []evaluator
	table      *keys.Table
	ids        []int32
	numbers    vector.Vector
	sortedKey  vector.Vector
	sorter     sort.Sorter
	rows       sortedRows
	results    vector.Batch
	cursor     operator.Cursor
	all, out   vector.Batch
}

// New makes one worker's operator for a node.
func New(w *operator.Worker, node *plan.Node, input operator.Operator) (operator.Operator, error) {
	if op := node.Op.(*plan.Window); OnlyNumbers(op) {
		return &numbering{Operator: input, calls: len(op.Calls)}, nil
	}
	win := newWindow(w, node, input)
	return win, win.bind(node)
}

func newWindow(w *operator.Worker, node *plan.Node, input operator.Operator) *window {
	op, schema := node.Op.(*plan.Window), node.Inputs[0].Schema
	return &window{
		op: op, worker: w, input: input, buffer: operator.NewCodedBuffer(w, schema, node.Inputs[0].UnitRows()),
		table: keys.NewTable(plan.Pick(schema, op.PartitionBy).Types()), rows: sortedRows{orderBy: op.OrderBy},
	}
}

func (w *window) bind(node *plan.Node) error {
	for i, call := range w.op.Calls {
		result := node.Schema[len(w.buffer.Columns)+i].Type
		evaluate, err := newEvaluator(w.worker, call, result)
		if err != nil {
			return err
		}
		w.evaluators, w.results.Columns = append(w.evaluators, evaluate), append(w.results.Columns, vector.New(result, 0))
	}
	return nil
}

func newEvaluator(w *operator.Worker, call plan.WindowCall, result types.Type) (evaluator, error) {
	if rank := rankings[call.Name]; rank != nil {
		return ranking(rank, call, result), nil
	}
	if pick := pickers[call.Name]; pick != nil {
		return picking(w, pick, call)
	}
	return aggregating(w, call)
}

// load reads and sorts a unit.
func (w *window) load(unit int) error {
	w.cursor = operator.Over(0)
	err := w.buffer.Load(w.input, unit)
	if err == nil && w.buffer.Len > 0 {
		w.arrange()
	}
	return err
}

func (w *window) Start(unit int) error {
	if err := w.load(unit); err != nil || w.buffer.Len == 0 {
		return err
	}
	for i, evaluate := range w.evaluators {
		if err := w.worker.Yield(); err != nil {
			return err
		}
		if err := evaluate(&w.rows, w.results.Columns[i]); err != nil {
			return err
		}
	}
	w.finish()
	return nil
}

func (w *window) finish() {
	w.all.Columns = append(append(w.all.Columns[:0], w.rows.Columns...), w.results.Columns...)
	w.cursor = operator.Over(w.rows.Len)
}

// arrange sorts the rows, and finds where partitions and peers start.
func (w *window) arrange() {
	keyed, by := w.buffer.Batch, w.op.PartitionBy
	// A number is cheaper to sort by than keys, but only their order tells which partitions a cut runs through.
	// A few rows are sorted by their keys too, and so are shown in the order that Spark gives them.
	const fewRows = 200
	if len(by) > 0 && w.op.Step == plan.Whole && keyed.Len > fewRows {
		keyed, by = w.numbered(), []int{len(keyed.Columns)}
	}
	order := w.sorter.Order(keyed, append(ascending(by), w.op.OrderBy...))
	w.rows.Take(w.buffer.Batch, order)
	changed := memory.ExtendZero(w.rows.newPeers[:0], len(order))
	changed[0] = true
	for _, column := range by {
		w.sortedKey.Take(keyed.Columns[column], order)
		markChanges(changed, &w.sortedKey)
	}
	w.rows.partitions = append(vector.Where(w.rows.partitions[:0], changed, true), int32(len(order)))
	if slices.ContainsFunc(w.op.Calls, usesPeers) {
		for _, key := range w.op.OrderBy {
			markChanges(changed, w.rows.Columns[key.Column])
		}
	}
	w.rows.newPeers = changed
}

// numbered is the buffer with the number of each row's partition as a last column.
func (w *window) numbered() *vector.Batch {
	w.table.Reset()
	w.numbers.Reset(types.Int, w.buffer.Len)
	var part, picked vector.Batch
	for cursor := operator.Over(w.buffer.Len); ; {
		from, to := cursor.Next()
		if from == to {
			return &vector.Batch{Len: to, Columns: append(slices.Clip(w.buffer.Columns), &w.numbers)}
		}
		w.ids = w.table.Insert(picked.Pick(part.Slice(w.buffer.Batch, from, to), w.op.PartitionBy).Columns, to-from, w.ids)
		for i, id := range w.ids {
			w.numbers.Ints[from+i] = int64(id)
		}
	}
}

func ascending(columns []int) []plan.SortKey {
	keys := make([]plan.SortKey, len(columns))
	for i, column := range columns {
		keys[i].Column = column
	}
	return keys
}

// usesPeers is true of a call that treats rows that tie alike.
func usesPeers(call plan.WindowCall) bool {
	if rankings[call.Name] != nil {
		return call.Name != "row_number" && call.Name != "ntile"
	}
	return !isShift(call) && call.Range && (call.Start.Kind == plan.CurrentRow || call.End.Kind == plan.CurrentRow)
}

func markChanges(changed []bool, v *vector.Vector) {
	switch plain := v.Dict == nil && len(v.Nulls) == 0; {
	case plain && v.Class == vector.Ints:
		for i := 1; i < len(changed); i++ {
			changed[i] = vector.Bit(changed[i])|vector.Bit(v.Ints[i] != v.Ints[i-1]) != 0
		}
	case plain && v.Class == vector.Floats:
		for i := 1; i < len(changed); i++ {
			changed[i] = vector.Bit(changed[i])|vector.Bit(vector.OrderedBits(v.Floats[i]) != vector.OrderedBits(v.Floats[i-1])) != 0
		}
	default:
		for i := 1; i < len(changed); i++ {
			changed[i] = changed[i] || (v.Dict == nil || v.Codes[i] != v.Codes[i-1]) && vector.Compare(v, i, v, i-1) != 0
		}
	}
}

// peersEnd is one past the last peer of row, which starts its peers.
func (r *sortedRows) peersEnd(row int) int {
	for row++; row < r.Len && !r.newPeers[row]; row++ {
	}
	return row
}

// eachPartition calls visit with each partition's rows.
func (r *sortedRows) eachPartition(visit func(from, to int)) {
	for p := 1; p < len(r.partitions); p++ {
		visit(int(r.partitions[p-1]), int(r.partitions[p]))
	}
}

func (w *window) Next() (*vector.Batch, error) {
	if from, to := w.cursor.Next(); from < to {
		return w.out.Slice(&w.all, from, to), w.worker.Yield()
	}
	return nil, nil
}

func (w *window) Close() {
	w.buffer.Close()
	w.input.Close()
}
