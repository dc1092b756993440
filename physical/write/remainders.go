package write

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/operator"
)

// ChunkSchema is the schema of chunks in a shuffle. Each row has a table partition's keys and one chunk.
func ChunkSchema(keys types.Schema) types.Schema {
	return slices.Concat(keys,
		types.Schema{{Name: "rows", Type: types.Long}, {Name: "data", Type: types.Binary}, {Name: "meta", Type: types.Binary}})
}

// RemainderRows lends out the Remainders as rows of ChunkSchema.
func (o *Output) RemainderRows(each func(*vector.Batch) error) error {
	row := vector.NewBatch(ChunkSchema(o.keys))
	return o.Remainders(func(partition []vector.Value, chunk *format.Chunk) error {
		row.Reset()
		for i, value := range partition {
			row.Columns[i].AppendValue(value)
		}
		own := row.Columns[len(partition):]
		own[0].AppendValue(vector.Value{Int: chunk.Rows})
		own[1].SetBytes(own[1].Grow(1), chunk.Data)
		own[2].SetBytes(own[2].Grow(1), chunk.Meta)
		row.Len = 1
		return each(row)
	})
}

// NewPackingSink makes a worker's sink for rows of ChunkSchema.
func (o *Output) NewPackingSink(*operator.Worker) operator.Sink { return packingSink{o} }

type packingSink struct{ output *Output }

func (s packingSink) Add(batch *vector.Batch) error {
	partition := make([]vector.Value, len(s.output.keys))
	own := batch.Columns[len(partition):]
	for row := range batch.Len {
		for i := range partition {
			partition[i] = batch.Columns[i].Value(row)
		}
		chunk := spareChunks.Get().(*format.Chunk)
		chunk.Rows, chunk.Data, chunk.Meta = own[0].Value(row).Int, appendCell(chunk.Data[:0],
			own[1], row), appendCell(chunk.Meta[:0], own[2], row)
		if err := s.output.AddChunk(partition, chunk); err != nil {
			return err
		}
	}
	return nil
}

func appendCell(dst []byte, column *vector.Vector, row int) []byte {
	flat, i := column.Entry(row)
	return append(dst, flat.Bytes(i)...)
}

func (packingSink) Start(int) error { return nil }
func (packingSink) End() error      { return nil }
func (packingSink) Flush() error    { return nil }
func (packingSink) Close()          {}
