package physical

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/python"
)

// pythonMap runs one Python stream for each unit. The stream pulls the input as the function asks for it.
type pythonMap struct {
	input    operator.Operator
	width    int
	keys     []plan.SortKey
	call     *python.Call
	stream   *python.Stream // of the unit in hand
	splitter batchSplitter

	lastRow *vector.Batch // of the unit's previous batch, if there are keys
	marks   vector.Vector
}

func newPythonMap(w *operator.Worker, node *plan.Node, op *plan.PythonMap, input operator.Operator) *pythonMap {
	sent := slices.Clip(node.Inputs[0].Schema[:op.Width])
	if op.Layout.Keys > 0 {
		sent = append(sent, types.Field{Name: "starts_group", Type: types.Boolean})
	}
	call := op.Function.NewCall(w.Functions.PythonCaller(), op.Layout, sent, node.Schema)
	return &pythonMap{input: input, width: op.Width, keys: op.Keys(), call: call}
}

func (m *pythonMap) Start(unit int) (err error) {
	m.closeStream()
	m.splitter.cursor = operator.Over(0)
	m.lastRow = nil
	if err := m.input.Start(unit); err != nil {
		return err
	}
	m.stream, err = m.call.Stream(unit, m.nextInput)
	return err
}

func (m *pythonMap) Next() (*vector.Batch, error) { return m.splitter.next(m.stream.Next) }

// nextInput yields the next batch as Python takes it.
func (m *pythonMap) nextInput() (*vector.Batch, error) {
	batch, err := m.input.Next()
	if batch == nil || err != nil {
		return nil, err
	}
	sent := &vector.Batch{Len: batch.Len, Columns: slices.Clip(batch.Columns[:m.width])}
	if len(m.keys) > 0 {
		sent.Columns = append(sent.Columns, m.markGroups(batch))
	}
	return sent, nil
}

// markGroups says for each row whether its keys differ from those of the row before.
func (m *pythonMap) markGroups(batch *vector.Batch) *vector.Vector {
	m.marks.Reset(types.Boolean, batch.Len)
	m.marks.Bools[0] = m.lastRow == nil || vector.CompareRows(m.lastRow, 0, batch, 0, m.keys) != 0
	for row := 1; row < batch.Len; row++ {
		m.marks.Bools[row] = vector.CompareRows(batch, row-1, batch, row, m.keys) != 0
	}
	m.lastRow = new(vector.Batch).Slice(batch, batch.Len-1, batch.Len).Clone()
	return &m.marks
}

func (m *pythonMap) closeStream() {
	if m.stream != nil {
		m.stream.Close()
	}
}

func (m *pythonMap) Close() {
	m.closeStream()
	m.input.Close()
}
