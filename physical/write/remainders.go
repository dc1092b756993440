package write

import (
	"bytes"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/shuffle"
)

// ChunkSchema is the schema of chunks in a shuffle. Each row has a table partition's keys and one chunk.
// The keys and the position after them order the chunks of an ordered write.
func ChunkSchema(keys types.Schema) types.Schema {
	return slices.Concat(keys, types.Schema{
		{Name: "position", Type: types.Long},
		{Name: "rows", Type: types.Long}, {Name: "data", Type: types.Binary}, {Name: "meta", Type: types.Binary},
	})
}

// positionKeyBytes is the length of the position at the end of a chunk's sort key: a byte for NULL, and the number.
const positionKeyBytes = 1 + 8

// OrderedSlices cuts the chunks of an ordered write into slices, each of which is to become one file for each table
// partition in it. The samples are sorted, and each stands for one chunk. Small table partitions share a slice until
// that has about least bytes.
func OrderedSlices(chunks []shuffle.Sample, target, least int64) []shuffle.Slice {
	partitionOf := func(key []byte) []byte { return key[:len(key)-positionKeyBytes] }
	cuts := []shuffle.Slice{{}}
	var fileBytes, sliceBytes int64
	for i, chunk := range chunks {
		cut := false
		switch {
		case i == 0:
		case !bytes.Equal(partitionOf(chunk.Key), partitionOf(chunks[i-1].Key)):
			fileBytes, cut = 0, sliceBytes >= least
		default:
			cut = isFull(fileBytes, chunk.Bytes, target)
		}
		if cut {
			cuts[len(cuts)-1].High = chunk.Key
			cuts = append(cuts, shuffle.Slice{Low: chunk.Key})
			fileBytes, sliceBytes = 0, 0
		}
		fileBytes, sliceBytes = fileBytes+chunk.Bytes, sliceBytes+chunk.Bytes
	}
	return cuts
}

// RemainderRows lends out the Remainders as rows of ChunkSchema.
func (o *Output) RemainderRows(each func(*vector.Batch) error) error {
	row := vector.NewBatch(ChunkSchema(o.keys))
	position := int64(o.firstUnit()) << 32
	return o.Remainders(func(partition []vector.Value, chunk *format.Chunk) error {
		row.Reset()
		for i, value := range partition {
			row.Columns[i].AppendValue(value)
		}
		own := row.Columns[len(partition):]
		own[0].AppendValue(vector.Value{Int: position})
		own[1].AppendValue(vector.Value{Int: chunk.Rows})
		own[2].SetBytes(own[2].Grow(1), chunk.Data)
		own[3].SetBytes(own[3].Grow(1), chunk.Meta)
		position++
		row.Len = 1
		return each(row)
	})
}

// NewPackingSink makes a worker's sink for rows of ChunkSchema.
func (o *Output) NewPackingSink(*operator.Worker) operator.Sink {
	return &packingSink{output: o, unit: o.firstUnit(), sequences: map[*fileSequence]bool{}}
}

type packingSink struct {
	output    *Output
	unit      int                    // that names the files
	sequences map[*fileSequence]bool // that the present unit has added to
}

func (s *packingSink) Start(unit int) error {
	if s.output.op.FilePerUnit {
		s.unit = unit
	}
	return nil
}

func (s *packingSink) Add(batch *vector.Batch) error {
	partition := make([]vector.Value, len(s.output.keys))
	own := batch.Columns[len(partition):]
	for row := range batch.Len {
		for i := range partition {
			partition[i] = batch.Columns[i].Value(row)
		}
		files, err := s.output.sequenceOf(partition, s.unit)
		if err != nil {
			return err
		}
		s.sequences[files] = true
		chunk := spareChunks.Get().(*format.Chunk)
		chunk.Rows = own[1].Value(row).Int
		chunk.Data = appendCell(chunk.Data[:0], own[2], row)
		chunk.Meta = appendCell(chunk.Meta[:0], own[3], row)
		if err := files.addChunk(chunk); err != nil {
			return err
		}
	}
	return nil
}

func appendCell(dst []byte, column *vector.Vector, row int) []byte {
	flat, i := column.Entry(row)
	return append(dst, flat.Bytes(i)...)
}

// End closes the unit's files, if each unit has its own.
func (s *packingSink) End() error {
	defer clear(s.sequences)
	if !s.output.op.FilePerUnit {
		return nil
	}
	for files := range s.sequences {
		if err := files.pack(true); err != nil {
			return err
		}
	}
	return nil
}

func (*packingSink) Flush() error { return nil }
func (*packingSink) Close()       {}
