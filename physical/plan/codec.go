package plan

import (
	"reflect"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// portable lists the operators that are plain data. A stage with any other runs on the driver.
var portable = []Op{
	&Range{}, &Values{}, &Scan{}, &ShuffleRead{}, &Filter{}, &Project{}, &Expand{}, &Generate{}, &Aggregate{},
	&Dedupe{}, &GroupTopK{}, &Join{}, &Sort{}, &TopN{}, &Limit{}, &Window{}, &Union{}, &Exchange{}, &Write{},
	&PythonMap{},
}

func newOp(name string) Op {
	for _, op := range portable {
		if op.Name() == name {
			return reflect.New(reflect.TypeOf(op).Elem()).Interface().(Op)
		}
	}
	return nil
}

// IsPortable reports whether an operator can be sent to another process.
func IsPortable(op Op) bool { return newOp(op.Name()) != nil }

// EncodeMsgpack writes the node and all below it.
func (n *Node) EncodeMsgpack(e *msgpack.Encoder) error {
	return e.EncodeMulti(n.Op.Name(), n.Op, n.Schema, n.Inputs, n.Rows)
}

// DecodeMsgpack reads what EncodeMsgpack wrote.
func (n *Node) DecodeMsgpack(d *msgpack.Decoder) error {
	name, err := d.DecodeString()
	if err != nil {
		return err
	}
	n.Op = newOp(name)
	if n.Op == nil {
		return fault.New("INTERNAL_ERROR", "the operator %s cannot run on an executor", name)
	}
	return d.DecodeMulti(n.Op, &n.Schema, &n.Inputs, &n.Rows)
}

// plainBatch is a batch as values, which suits only a few rows.
type plainBatch struct {
	Len     int
	Types   []types.Type
	Columns [][]vector.Value
}

// EncodeMsgpack writes the rows.
func (v *Values) EncodeMsgpack(e *msgpack.Encoder) error {
	batches := make([]plainBatch, len(v.Batches))
	for b, batch := range v.Batches {
		plain := plainBatch{Len: batch.Len}
		for _, column := range batch.Columns {
			values := make([]vector.Value, batch.Len)
			for row := range values {
				values[row] = column.Value(row)
			}
			plain.Types = append(plain.Types, column.Type)
			plain.Columns = append(plain.Columns, values)
		}
		batches[b] = plain
	}
	return e.Encode(batches)
}

// DecodeMsgpack reads what EncodeMsgpack wrote.
func (v *Values) DecodeMsgpack(d *msgpack.Decoder) error {
	var batches []plainBatch
	err := d.Decode(&batches)
	for _, plain := range batches {
		batch := &vector.Batch{Len: plain.Len}
		for c, values := range plain.Columns {
			batch.Columns = append(batch.Columns, vector.Of(plain.Types[c], values...))
		}
		v.Batches = append(v.Batches, batch)
	}
	return err
}
