// Package formattest reads and writes files through a format.Format as the engine does, for tests.
package formattest

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// File makes a temporary file.
func File(t testing.TB, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Query says what to read.
type Query struct {
	Paths    []string
	Options  format.Options
	Declared string   // a schema, or "" to infer one
	Columns  []string // nil for all
	Discard  bool     // count the rows and keep none
}

// Result is what was read.
type Result struct {
	Schema    types.Schema
	Batch     *vector.Batch
	Splits    int
	Restarted bool // a guess was wrong
}

// String is the schema, and then a line for each row with | between the values.
func (r Result) String() string {
	lines := []string{r.Schema.String()}
	for row := range r.Batch.Len {
		var cells []string
		for _, v := range r.Batch.Columns {
			if v.IsNull(row) {
				cells = append(cells, "NULL")
			} else {
				cells = append(cells, string(text.Append(nil, v, row, nil)))
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n")
}

// Read describes, splits and reads files, and starts over if a guess was wrong.
func Read(f format.Format, q Query) (Result, error) {
	result, err := read(f, q)
	if errors.Is(err, format.ErrWrongGuess) {
		exact := format.Options{format.Exact: "true"}
		maps.Copy(exact, q.Options)
		q.Options = exact
		result, err = read(f, q)
		result.Restarted = true
	}
	return result, err
}

func read(f format.Format, q Query) (r Result, err error) {
	ctx := context.Background()
	in := format.Input{Store: store.Local, Options: q.Options, Zone: time.UTC, Cache: &format.Cache{}}
	files := make([]store.Entry, len(q.Paths))
	for i, path := range q.Paths {
		if files[i], err = in.Store.Stat(ctx, path); err != nil {
			return r, err
		}
	}
	var declared types.Schema
	if q.Declared != "" {
		if declared, err = types.ParseSchema(q.Declared); err != nil {
			return r, err
		}
	}
	d, err := f.Describe(ctx, in, files, declared)
	if err != nil {
		return r, err
	}
	in.Options, r.Schema = d.Options, d.Schema
	if q.Columns != nil {
		r.Schema = nil
		for _, name := range q.Columns {
			r.Schema = append(r.Schema, d.Schema[d.Schema.Index(name)])
		}
	}
	r.Batch = vector.NewBatch(r.Schema)
	request := format.Request{Columns: r.Schema, Declared: d.Schema}
	reader, err := f.NewReader(ctx, in, request)
	if err != nil {
		return r, err
	}
	defer reader.Close()
	for _, file := range files {
		splits, _, err := f.Split(ctx, in, file, request)
		for i := 0; err == nil && i < len(splits); i++ {
			r.Splits++
			err = readSplit(reader, splits[i], r.Batch, q.Discard)
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

func readSplit(reader format.Reader, split format.Split, into *vector.Batch, discard bool) error {
	if err := reader.Open(split); err != nil {
		return err
	}
	for {
		_, rows, err := reader.Next()
		if rows == 0 || err != nil {
			return err
		}
		into.Len += rows
		for i, column := range into.Columns {
			v, err := reader.Column(i, nil)
			if err != nil {
				return err
			} else if !discard {
				column.Append(v)
			}
		}
	}
}

// Write encodes a batch as one file of two chunks.
func Write(t testing.TB, f format.Writable, out format.Output, batch *vector.Batch) (contents, extension string) {
	t.Helper()
	layout, err := f.NewLayout(out)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	encoder := layout.NewEncoder()
	packer := layout.NewPacker(&file)
	rows := vector.AllRows(batch.Len)
	var chunk format.Chunk
	for _, half := range [][]int32{rows[:batch.Len/2], rows[batch.Len/2:]} {
		if err := errors.Join(encoder.Add(batch, half), encoder.Finish(&chunk), packer.Append(&chunk)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := packer.Close(); err != nil || packer.Size() != int64(file.Len()) {
		t.Fatalf("the packer counted %d of %d bytes: %v", packer.Size(), file.Len(), err)
	}
	return file.String(), layout.Extension()
}

// Case is a file, and what reading it gives.
type Case struct {
	Name, Text string
	Options    format.Options
	Declared   string
	Columns    []string
	Want       string // a Result's String
	Error      string // or parts of the message, with * between them
}

// Run tries each case.
func Run(t *testing.T, f format.Format, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			paths := []string{File(t, "input.txt", c.Text)}
			got, err := Read(f, Query{Paths: paths, Options: c.Options, Declared: c.Declared, Columns: c.Columns})
			switch {
			case c.Error != "":
				for part := range strings.SplitSeq(c.Error, "*") {
					if err == nil || !strings.Contains(err.Error(), part) {
						t.Fatalf("got the error %v, want one with %q", err, part)
					}
				}
			case err != nil:
				t.Fatal(err)
			case got.String() != c.Want:
				t.Errorf("got\n%s\nwant\n%s", got, c.Want)
			}
		})
	}
}

// Rows builds a batch from values as CAST reads them, where "NULL" is NULL.
func Rows(t testing.TB, ddl string, rows ...[]string) Result {
	t.Helper()
	schema, err := types.ParseSchema(ddl)
	if err != nil {
		t.Fatal(err)
	}
	batch := vector.NewBatch(schema)
	batch.Len = len(rows)
	for i, v := range batch.Columns {
		for _, row := range rows {
			at := v.Grow(1)
			if row[i] == "NULL" {
				v.SetNull(at)
			} else if !text.Parser(v.Type, nil)([]byte(row[i]), v, at) {
				t.Fatalf("%q is no %s", row[i], v.Type)
			}
		}
	}
	return Result{Schema: schema, Batch: batch}
}

// Awkward is a value or two of each plain type that text formats tend to lose.
func Awkward(t testing.TB) Result {
	return Rows(t, "s string, n bigint, d double, f float, m decimal(38,10), b boolean, "+
		"day date, at timestamp, wall timestamp_ntz, raw binary, span interval day to second",
		[]string{"", "-9223372036854775808", "-0.0", "0.1", "-1234567890123456789012345678.0123456789", "true",
			"0001-01-01", "1850-03-04 05:06:07.000001", "2024-03-31 02:30:00", "\x00\xff", "1 02:03:04.5"},
		[]string{"NULL", "NULL", "NULL", "NULL", "NULL", "NULL", "NULL", "NULL", "NULL", "NULL", "NULL"},
		[]string{" a,\"b\"\r\n\\ \t\x01é😀 ", "9007199254740993", "NaN", "-Infinity", "0.5", "false",
			"9999-12-31", "2024-10-27 00:30:00.123", "1969-12-31 23:59:59.999999", "", "-0 00:00:01"},
		[]string{"=1+1", "0", "1.0E-300", "3.4E38", "0", "true",
			"2024-02-29", "2024-10-27 01:30:00", "2000-01-01", "x", "0 00:00:00"})
}
