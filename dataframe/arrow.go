package dataframe

import (
	"context"
	"iter"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/udf"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// FromArrow copies records of the given schema into a frame. The caller may then release them.
func (s *Session) FromArrow(schema *arrow.Schema, records ...arrow.RecordBatch) *Frame {
	if schema == nil {
		return s.failed(misuse("FromArrow needs a schema"))
	}
	columns, err := arrowconv.FromSchema(schema)
	rows := &plan.Values{Batches: make([]*vector.Batch, len(records))}
	for i := 0; i < len(records) && err == nil; i++ {
		rows.Batches[i], err = arrowconv.FromRecord(columns, records[i])
	}
	if err != nil {
		return s.failed(err)
	}
	return s.from(&logical.Source{Op: rows, Schema: columns})
}

// Records yields the frame's rows as Arrow records, as [Rows] does. They live on Go's heap, and may be kept.
// A frame without rows yields one empty record, which carries the schema.
func (f *Frame) Records(ctx context.Context) iter.Seq2[arrow.RecordBatch, error] {
	return stream(func(yield func(arrow.RecordBatch) error) error {
		var emit batchSink
		var none *vector.Batch
		err := f.each(ctx, func(result resultInfo) (batchSink, error) {
			schema := arrowconv.Schema(result.schema)
			none, emit = vector.NewBatch(result.schema), func(batch *vector.Batch) error {
				none = nil
				record, err := arrowconv.Record(schema, batch)
				if err != nil {
					return err
				}
				return yield(record)
			}
			return emit, nil
		})
		if err == nil && none != nil {
			return emit(none)
		}
		return err
	})
}

// MapBatches passes the rows through a Go function, some thousands at a time. It may return any number
// of rows of the given schema (see [Reader.Schema]), or nil for none. It is called concurrently.
func (f *Frame) MapBatches(schema any, convert func(context.Context, arrow.RecordBatch) (arrow.RecordBatch, error)) *Frame {
	out, err := schemaOf(schema)
	if err != nil {
		return f.then(nil, err)
	}
	in, err := f.schemaNow()
	inSchema := arrowconv.Schema(in)
	return f.then(&logical.Source{Schema: out, Op: &plan.MapBatches{
		Map: func(ctx context.Context, batch *vector.Batch) (*vector.Batch, error) {
			record, err := arrowconv.Record(inSchema, batch)
			if err == nil {
				err = udf.Guard("MapBatches", func() (err error) {
					record, err = convert(ctx, record)
					return err
				})
			}
			if err != nil || record == nil {
				return vector.NewBatch(out), err
			}
			return arrowconv.FromRecord(out, record)
		},
	}}, err)
}
