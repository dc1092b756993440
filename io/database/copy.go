package database

import (
	"context"
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// CopyChunkBytes is how many bytes of rows in memory one goroutine encodes at a time.
const CopyChunkBytes = 256 << 10

// copyFunction runs a COPY ... FROM STDIN, whose input it takes from a reader.
type copyFunction func(ctx context.Context, input io.Reader, statement string) error

// copyFunctionOf is nil unless the connection is one of pgx. It reaches Conn().PgConn().CopyFrom by
// reflection, since to name those types would link the driver into every program that uses Shoal.
func copyFunctionOf(driverConn any) copyFunction {
	conn := resultOf(reflect.ValueOf(driverConn).MethodByName("Conn"))
	lowLevel := resultOf(conn.MethodByName("PgConn"))
	copyFrom := lowLevel.MethodByName("CopyFrom")
	if !copyFrom.IsValid() {
		return nil
	}
	return func(ctx context.Context, input io.Reader, statement string) error {
		results := copyFrom.Call([]reflect.Value{reflect.ValueOf(ctx), reflect.ValueOf(input), reflect.ValueOf(statement)})
		err, _ := reflect.TypeAssert[error](results[1])
		return err
	}
}

// resultOf calls a getter. For anything else it gives a value that has no methods.
func resultOf(method reflect.Value) reflect.Value {
	if !method.IsValid() || method.Type().NumIn() != 0 || method.Type().NumOut() != 1 {
		return reflect.ValueOf(struct{}{})
	}
	return method.Call(nil)[0]
}

var errCopyEnded = errors.New("the database has ended the COPY")

// copy streams the rows in COPY's text format. The server parses text as whatever type a column has,
// where the binary format would need each type to match exactly.
func (w *write) copy(ctx context.Context, copyFrom copyFunction, rows format.Rows) (int64, error) {
	reader, writer := io.Pipe()
	copied := make(chan error, 1)
	go func() {
		copied <- copyFrom(ctx, reader, "COPY "+w.tableAndColumns()+" FROM STDIN (ENCODING 'UTF8')")
		reader.CloseWithError(errCopyEnded)
	}()
	pipeline := format.Pipeline{
		NewEncoder: func() format.Encoder { return &copyEncoder{values: w.postgresAppenders()} },
		Deliver: func(chunk *format.Chunk) error {
			_, err := writer.Write(chunk.Data)
			return err
		},
		Workers: w.Workers, ChunkBytes: CopyChunkBytes,
	}
	count, rowsErr := pipeline.Run(ctx, rows)
	writer.CloseWithError(rowsErr) // An error makes the server give the COPY up.
	copyErr := <-copied
	if rowsErr != nil && !errors.Is(rowsErr, errCopyEnded) || copyErr == nil {
		return count, rowsErr
	}
	return 0, failure(copyErr)
}

// copyEncoder writes a line for each row, with tabs between its values.
type copyEncoder struct {
	values  []appender
	lines   []byte
	rows    int64
	scratch []byte
}

func (e *copyEncoder) Add(batch *vector.Batch, rows []int32) error {
	if rows == nil {
		rows = vector.AllRows(batch.Len)
	}
	lines := e.lines
	for _, row := range rows {
		for i, column := range batch.Columns {
			switch v, at := column.Entry(int(row)); {
			case v.IsNull(at):
				lines = append(lines, `\N`...)
			case v.Class == vector.Strings || isJSON(v.Type):
				e.scratch = e.values[i](e.scratch[:0], v, at)
				lines = appendEscaped(lines, e.scratch)
			default: // Numbers and times have nothing to escape.
				lines = e.values[i](lines, v, at)
			}
			lines = append(lines, '\t')
		}
		lines[len(lines)-1] = '\n'
	}
	e.lines = lines
	e.rows += int64(len(rows))
	return nil
}

var copyEscapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

func appendEscaped(dst, value []byte) []byte {
	for {
		at := slices.IndexFunc(value, func(b byte) bool { return copyEscapes[b] != 0 })
		if at < 0 {
			return append(dst, value...)
		}
		dst = append(append(dst, value[:at]...), '\\', copyEscapes[value[at]])
		value = value[at+1:]
	}
}

func (e *copyEncoder) Size() int64 { return int64(len(e.lines)) }
func (e *copyEncoder) Held() int64 { return int64(cap(e.lines)) }

func (e *copyEncoder) Finish(chunk *format.Chunk) error {
	chunk.Data, e.lines = e.lines, chunk.Data[:0]
	chunk.Rows, e.rows = e.rows, 0
	return nil
}
