package dataframe

import (
	"context"
	"errors"
	"iter"
	"reflect"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
	"github.com/shoal-engine/shoal/dataframe/internal/structs"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// checked carries the checks that package backfill sets on a frame or a table.
type checked = session.Checked

// options are those of the frame's statements.
func (f *Frame) options() session.Options {
	if f == nil {
		return session.Options{}
	}
	return session.Options{Checks: session.ChecksOf(f.checked)}
}

// lookupOptions are for a statement that only looks at the frame, as to find its columns.
func (f *Frame) lookupOptions() session.Options {
	options := f.options()
	options.Visibility = session.VisibleIfItQueries
	return options
}

// describe names an action on a frame that was made from SQL, by that SQL and the line of Go that calls the action.
func (f *Frame) describe() string {
	if f.text == "" || f.fromShell {
		return f.text
	}
	if site := caller().String(); site != "" {
		return site + ": " + f.text
	}
	return f.text
}

// statement runs work as one statement, unless the frame has an error.
func (f *Frame) statement(ctx context.Context, options session.Options, work func(*session.Statement) error) error {
	if f == nil || f.session == nil {
		return f.Err()
	}
	options.Description = f.describe()
	if f.err != nil {
		return f.session.refuse(ctx, options, f.err)
	}
	err := f.session.statement(ctx, options, work)
	if f.fromShell {
		return located(err, logical.Site{})
	}
	return located(err, caller())
}

// act analyzes the frame and hands its plan to work.
func (f *Frame) act(ctx context.Context, work func(*session.Statement, *logical.Node) error) error {
	return f.actWith(ctx, f.options(), work)
}

func (f *Frame) actWith(ctx context.Context, options session.Options, work func(*session.Statement, *logical.Node) error) error {
	return f.statement(ctx, options, func(st *session.Statement) error {
		root, err := analyzer.Plan(st, f.query)
		if err != nil {
			return err
		}
		return work(st, root)
	})
}

// resultInfo is what is known of a result before its rows.
type resultInfo struct {
	schema types.Schema
	zone   *time.Location
	plan   *logical.Node
}

// batchSink borrows each batch of a result.
type batchSink = func(*vector.Batch) error

// errStop, from a batchSink, ends a query without failing it.
var errStop = errors.New("the caller wants no more rows")

// each runs the frame. It calls start once, when the result's types are certain, even if it has no rows.
func (f *Frame) each(ctx context.Context, start func(resultInfo) (batchSink, error)) error {
	options := f.options()
	if f.holdsRows() {
		options.Visibility = session.Hidden
	}
	return f.eachWith(ctx, options, start)
}

func (f *Frame) eachWith(ctx context.Context, options session.Options, start func(resultInfo) (batchSink, error)) error {
	return f.actWith(ctx, options, func(st *session.Statement, n *logical.Node) error {
		info := resultInfo{n.Schema(), st.Functions.Zone, n}
		var sink batchSink
		_, err := query.Run(st, n, func(batch *vector.Batch) (err error) {
			if sink == nil {
				if sink, err = start(info); err != nil {
					return err
				}
			}
			return sink(batch)
		})
		if errors.Is(err, errStop) {
			return nil
		}
		if err == nil && sink == nil {
			_, err = start(info)
		}
		return err
	})
}

// Schema lists the frame's columns. It reads what it must of the files, and runs nothing.
func (f *Frame) Schema(ctx context.Context) (schema types.Schema, err error) {
	err = f.statement(ctx, f.lookupOptions(), func(st *session.Statement) (err error) {
		schema, err = analyzer.Schema(st, f.query)
		return err
	})
	return schema, err
}

// Columns lists the names of the frame's columns.
func (f *Frame) Columns(ctx context.Context) ([]string, error) {
	schema, err := f.Schema(ctx)
	return schema.Names(), err
}

// Count is the number of rows.
func (f *Frame) Count(ctx context.Context) (int64, error) {
	return First[int64](ctx, f.Select(Call("count", Lit(1))))
}

// IsEmpty reports whether the frame has no row.
func (f *Frame) IsEmpty(ctx context.Context) (bool, error) {
	count, err := f.Limit(1).Count(ctx)
	return count == 0, err
}

// Scan replaces the contents of a slice, given by its address, with the frame's rows. Its elements are
// structs or pointers to them, or for a frame of one column plain values. A field takes the column
// that its tag `shoal:"name"` names, or else that has its name, without regard to case and underscores.
func (f *Frame) Scan(ctx context.Context, slice any) error {
	pointer := reflect.ValueOf(slice)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Slice {
		return misuse("Scan takes the address of a slice, not a %T", slice)
	}
	// Rows gather in chunks, so that each is copied once and the result has no spare room.
	const chunkRows = 16 * vector.BatchRows
	var chunks []reflect.Value
	rows, total := reflect.New(pointer.Elem().Type()).Elem(), 0
	err := f.decode(ctx, rows, func() error {
		if rows.Len() > chunkRows-vector.BatchRows {
			chunks, total = append(chunks, rows.Slice(0, rows.Len())), total+rows.Len()
			rows.Set(reflect.MakeSlice(rows.Type(), 0, chunkRows))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(chunks) > 0 {
		all := reflect.MakeSlice(rows.Type(), 0, total+rows.Len())
		for _, chunk := range append(chunks, rows) {
			all = reflect.AppendSlice(all, chunk)
		}
		rows = all
	}
	pointer.Elem().Set(rows)
	return nil
}

// decode appends each batch to the slice rows, and then calls appended.
func (f *Frame) decode(ctx context.Context, rows reflect.Value, appended func() error) error {
	return f.each(ctx, func(result resultInfo) (batchSink, error) {
		decoder, err := structs.NewRowDecoder(rows.Type().Elem(), result.schema, result.zone)
		return func(batch *vector.Batch) error {
			if err := decoder.Append(rows, batch); err != nil {
				return err
			}
			return appended()
		}, err
	})
}

// Collect returns all the frame's rows, as [Frame.Scan] reads them.
func Collect[T any](ctx context.Context, f *Frame) (rows []T, err error) {
	err = f.Scan(ctx, &rows)
	return rows, err
}

// ErrNoRows is what First fails with, by errors.Is, on an empty frame.
var ErrNoRows = errors.New("the frame has no rows")

// First returns the frame's first row.
func First[T any](ctx context.Context, f *Frame) (first T, err error) {
	rows, err := Collect[T](ctx, f.Limit(1))
	if err == nil && len(rows) == 0 {
		err = located(ErrNoRows, caller())
	}
	if err != nil {
		return first, err
	}
	return rows[0], nil
}

// Tail runs the frame, and returns a frame that holds its last n rows.
func (f *Frame) Tail(ctx context.Context, n int) (*Frame, error) {
	last := f.then(nil, nil)
	last.err = f.statement(ctx, f.options(), func(st *session.Statement) (err error) {
		last.query, err = steps.Tail(st, f.query, n)
		return err
	})
	return last, last.err
}

// Rows yields the frame's rows as they are computed, so they need not fit in memory. An error is
// yielded last, and leaving the loop stops the query.
func Rows[T any](ctx context.Context, f *Frame) iter.Seq2[T, error] {
	return stream(func(yield func(T) error) error {
		var rows []T
		return f.decode(ctx, reflect.ValueOf(&rows).Elem(), func() error {
			for _, row := range rows {
				if err := yield(row); err != nil {
					return err
				}
			}
			clear(rows)
			rows = rows[:0]
			return nil
		})
	})
}

// stream makes an iterator of an action.
func stream[T any](action func(yield func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		stopped := false
		err := action(func(item T) error {
			stopped = !yield(item, nil)
			if stopped {
				return errStop
			}
			return nil
		})
		if err != nil && !stopped {
			var none T
			yield(none, err)
		}
	}
}

// Table holds a result whose columns are not known at compile time.
type Table struct {
	Schema types.Schema
	Rows   [][]any // NULL is nil; docs/dataframe.md lists the other values' Go types
}

// CollectTable returns all the frame's rows as plain Go values.
func (f *Frame) CollectTable(ctx context.Context) (table Table, err error) {
	err = f.each(ctx, func(result resultInfo) (batchSink, error) {
		table.Schema = result.schema
		return func(batch *vector.Batch) error {
			width := len(batch.Columns)
			values := make([]any, batch.Len*width)
			for row := range batch.Len {
				for c, v := range batch.Columns {
					values[row*width+c] = structs.Natural(v, row, result.zone)
				}
				table.Rows = append(table.Rows, values[row*width:][:width:width])
			}
			return nil
		}, nil
	})
	return table, err
}
