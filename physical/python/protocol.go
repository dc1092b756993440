package python

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/vector"
)

// A message is a header and a payload. The two sides take turns, so neither writes while the other does:
//
//	load                                   has no answer; a function that cannot be loaded fails when it is used
//	apply or analyze    →  rows, done
//	stream              →  rows or more ..., done        and each more is answered with rows or end
//
// The worker may send failed in place of any answer, which also ends the exchange.
// shoal_worker/channel.py has the same kinds and header.
type messageKind byte

const (
	loadMessage    messageKind = 'L' // a loadRequest, as JSON
	applyMessage   messageKind = 'A' // a batch of arguments
	analyzeMessage messageKind = 'Z' // the arguments of a table function's analyze method
	streamMessage  messageKind = 'S'
	rowsMessage    messageKind = 'R' // a batch
	endMessage     messageKind = 'E' // the stream's input has no more batches
	moreMessage    messageKind = 'M' // the worker wants the next batch
	doneMessage    messageKind = 'D'
	failedMessage  messageKind = 'F' // a traceback
)

// header is written in little-endian order, without padding.
type header struct {
	Kind   messageKind
	Call   uint32 // the number that a loadRequest gave the call
	Unit   uint32 // which Python code sees as its partition's id
	Length uint32 // of the payload
}

// loadRequest tells a worker all about a call. shoal_worker/call.py reads it.
type loadRequest struct {
	Name     string   `json:"name"`
	EvalType EvalType `json:"eval_type"`
	Pickle   []byte   `json:"pickle"`
	Version  string   `json:"version"`
	Keywords []string `json:"keywords"`
	Analysis []byte   `json:"analysis"`
	Layout   Layout   `json:"layout"`
	Input    []byte   `json:"input"` // an Arrow stream without batches
	Output   []byte   `json:"output"`
	Zone     string   `json:"zone"`
	Modules  []module `json:"modules"` // those that the worker lacks
	// Forget says that a new statement has begun, so that no state of earlier calls may remain.
	Forget bool `json:"forget"`
}

func (w *worker) send(h header, payload []byte) error {
	h.Length = uint32(len(payload))
	if err := binary.Write(w.input, binary.LittleEndian, h); err != nil || len(payload) == 0 {
		return err
	}
	_, err := w.input.Write(payload)
	return err
}

func (w *worker) receive() (messageKind, []byte, error) {
	var h header
	if err := binary.Read(w.output, binary.LittleEndian, &h); err != nil {
		return 0, nil, err
	}
	payload := make([]byte, h.Length)
	_, err := io.ReadFull(w.output, payload)
	return h.Kind, payload, err
}

// encodeStream makes an Arrow IPC stream of one batch, or of none if batch is nil.
func encodeStream(schema *arrow.Schema, batch *vector.Batch) ([]byte, error) {
	var stream bytes.Buffer
	writer := ipc.NewWriter(&stream, ipc.WithSchema(schema))
	if batch != nil {
		record, err := arrowconv.Record(schema, batch)
		if err != nil {
			return nil, err
		}
		if err := writer.Write(record); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return stream.Bytes(), err
}

// decodeBatch reads an Arrow IPC stream of one batch.
func decodeBatch(schema types.Schema, stream []byte) (*vector.Batch, error) {
	reader, err := ipc.NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	defer reader.Release()
	record, err := reader.Read()
	if err != nil {
		return nil, err
	}
	return arrowconv.FromRecord(schema, record)
}
