package server

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/arrow/util"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
)

const (
	// batchBytes is the size to which rows are gathered. Each response costs PySpark a call to release it,
	// and other gRPC clients take no more than 4 MB by default.
	batchBytes = 2 << 20
	// batchDelay is how long rows wait for more of their kind, so that a slow query's first rows come early.
	batchDelay = 200 * time.Millisecond
	// A batch that is larger than a chunk is sent in pieces, if the client can join them.
	smallestChunkBytes, largestChunkBytes = 1 << 10, 32 << 20
)

// resultWriter is the connect.Output of one operation. It gathers records into batches, each of which is a whole
// Arrow stream with one record, as clients expect.
type resultWriter struct {
	ctx      context.Context
	session  *clientSession
	op       *operation
	chunking *pb.ResultChunkingOptions // may be nil

	schema       *arrow.Schema // nil for a command
	unsentSchema *pb.DataType  // It goes with the first batch, which saves the client a call.
	pending      []arrow.RecordBatch
	pendingBytes int64
	pendingSince time.Time
	rowsSent     int64
}

// add queues a response without waiting for the client. Any goroutine may call it.
func (w *resultWriter) add(response *pb.ExecutePlanResponse) {
	response.SessionId, response.ServerSideSessionId, response.OperationId = w.session.key.id, w.session.serverID, w.op.id
	w.op.responses.add(response)
}

// Schema implements connect.Output.
func (w *resultWriter) Schema(spark *pb.DataType, schema *arrow.Schema) error {
	w.schema, w.unsentSchema = schema, spark
	return nil
}

// Response implements connect.Output. It succeeds even after an interrupt, since a write may already have committed.
func (w *resultWriter) Response(response *pb.ExecutePlanResponse) error {
	w.add(response)
	return nil
}

// Record implements connect.Output.
func (w *resultWriter) Record(record arrow.RecordBatch) error {
	rows, size := record.NumRows(), util.TotalRecordSize(record)
	if rows == 0 {
		return nil
	}
	if w.pendingBytes+size > batchBytes {
		if err := w.flush(); err != nil {
			return err
		}
	}
	if size > batchBytes {
		step := max(rows*batchBytes/size, 1)
		for from := int64(0); from < rows; from += step {
			if err := w.send(record.NewSlice(from, min(from+step, rows)), batchBytes); err != nil {
				return err
			}
		}
		return nil
	}
	if len(w.pending) == 0 {
		w.pendingSince = time.Now()
	}
	w.pending = append(w.pending, record)
	w.pendingBytes += max(size, rows) // Rows without columns count too.
	if time.Since(w.pendingSince) > batchDelay {
		return w.flush()
	}
	return nil
}

// finishRows sends the last rows. Clients need at least one batch for each result that has a schema.
func (w *resultWriter) finishRows() error {
	if w.schema == nil || w.rowsSent > 0 || len(w.pending) > 0 {
		return w.flush()
	}
	return w.send(array.NewRecordBuilder(memory.DefaultAllocator, w.schema).NewRecordBatch(), 0)
}

func (w *resultWriter) flush() error {
	if len(w.pending) == 0 {
		return nil
	}
	record, err := concatenate(w.pending)
	if err != nil {
		return err
	}
	size := w.pendingBytes
	w.pending, w.pendingBytes = nil, 0
	return w.send(record, size)
}

func concatenate(records []arrow.RecordBatch) (_ arrow.RecordBatch, err error) {
	if len(records) == 1 {
		return records[0], nil
	}
	var rows int64
	for _, record := range records {
		rows += record.NumRows()
	}
	columns := make([]arrow.Array, records[0].NumCols())
	parts := make([]arrow.Array, len(records))
	for column := range columns {
		for i, record := range records {
			parts[i] = record.Column(column)
		}
		if columns[column], err = array.Concatenate(parts, memory.DefaultAllocator); err != nil {
			return nil, err
		}
	}
	return array.NewRecordBatch(records[0].Schema(), columns, rows), nil
}

// send encodes a record of roughly the given size, and queues it once the client has nearly caught up.
func (w *resultWriter) send(record arrow.RecordBatch, size int64) error {
	const headerBytesPerColumn = 512
	encoded := bytes.NewBuffer(make([]byte, 0, size+headerBytesPerColumn*record.NumCols()))
	stream := ipc.NewWriter(encoded, ipc.WithSchema(record.Schema()))
	if err := stream.Write(record); err != nil {
		return err
	}
	if err := stream.Close(); err != nil {
		return err
	}
	if err := w.op.responses.awaitRoom(w.ctx); err != nil {
		return err
	}
	chunks := [][]byte{encoded.Bytes()}
	if w.chunking.GetAllowArrowBatchChunking() {
		chunks = slices.Collect(slices.Chunk(encoded.Bytes(), w.chunkBytes()))
	}
	for i, chunk := range chunks {
		batch := &pb.ExecutePlanResponse_ArrowBatch{RowCount: record.NumRows(), Data: chunk, StartOffset: new(w.rowsSent)}
		if len(chunks) > 1 {
			batch.ChunkIndex, batch.NumChunksInBatch = new(int64(i)), new(int64(len(chunks)))
		}
		w.add(&pb.ExecutePlanResponse{Schema: w.unsentSchema, ResponseType: &pb.ExecutePlanResponse_ArrowBatch_{ArrowBatch: batch}})
		w.unsentSchema = nil
	}
	w.rowsSent += record.NumRows()
	return nil
}

func (w *resultWriter) chunkBytes() int {
	if preferred := w.chunking.GetPreferredArrowChunkSize(); preferred >= smallestChunkBytes {
		return int(min(preferred, largestChunkBytes))
	}
	return largestChunkBytes
}
