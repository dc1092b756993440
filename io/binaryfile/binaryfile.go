// Package binaryfile is the format "binaryFile", in which each file is one row that holds its bytes.
package binaryfile

import (
	"context"
	"io"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

func init() { format.Register("binaryfile", Format{}) }

// Format is the format "binaryFile". It cannot be written.
type Format struct{}

// The positions of the columns in schema.
const (
	pathColumn = iota
	modifiedColumn
	lengthColumn
	contentColumn
)

var schema = types.Schema{
	pathColumn:     {Name: "path", Type: types.String},
	modifiedColumn: {Name: "modificationTime", Type: types.Timestamp},
	lengthColumn:   {Name: "length", Type: types.Long},
	contentColumn:  {Name: "content", Type: types.Binary},
}

// Options implements format.Format.
func (Format) Options() format.OptionList { return nil }

// Capabilities implements format.Capable.
func (Format) Capabilities() format.Capabilities {
	return format.Capabilities{Typed: true, AnyFile: true}
}

// Describe implements format.Format.
func (Format) Describe(_ context.Context, in format.Input, files []store.Entry, declared types.Schema) (format.Description, error) {
	d := format.Description{Schema: declared, Options: in.Options, Rows: int64(len(files))}
	if len(declared) == 0 {
		d.Schema = slices.Clone(schema)
	}
	for _, f := range declared {
		if at := schema.Index(f.Name); at < 0 || !schema[at].Type.Equal(f.Type) {
			return d, fault.New("INVALID_SCHEMA", "binaryFile has no column %s of type %s; its columns are %s", f.Name, f.Type, schema)
		}
	}
	return d, nil
}

// Split implements format.Format.
func (Format) Split(_ context.Context, _ format.Input, file store.Entry, _ format.Request) ([]format.Split, format.Skipped, error) {
	return []format.Split{{File: file, End: file.Size, Bytes: file.Size}}, format.Skipped{}, nil
}

// NewReader implements format.Format.
func (Format) NewReader(ctx context.Context, in format.Input, request format.Request) (format.Reader, error) {
	return &reader{ctx: ctx, store: in.Store, columns: request.Columns, out: make([]vector.Vector, len(request.Columns))}, nil
}

// reader implements format.Reader for one worker. It opens a file only if its content is asked for.
type reader struct {
	ctx     context.Context
	store   store.Store
	columns types.Schema
	out     []vector.Vector
	file    store.Entry
	left    int // the rows that the split has yet to yield
}

func (r *reader) Open(split format.Split) error {
	r.file, r.left = split.File, 1
	return nil
}

func (r *reader) Next() (first int64, rows int, err error) {
	rows, r.left = r.left, 0
	return 0, rows, nil
}

func (r *reader) Column(column int, _ []int32) (*vector.Vector, error) {
	out := &r.out[column]
	out.Reset(r.columns[column].Type, 1)
	switch schema.Index(r.columns[column].Name) {
	case pathColumn:
		out.SetText(0, r.file.Path)
	case modifiedColumn:
		out.Ints[0] = r.file.Modified.UnixMicro()
	case lengthColumn:
		out.Ints[0] = r.file.Size
	case contentColumn:
		if r.file.Size > vector.MaxSpan {
			return nil, fault.New("EXCEED_LIMIT_LENGTH",
				"%s is larger than the limit of %d MB for one value; leave it out by its length", r.file.Path, (vector.MaxSpan+1)>>20)
		}
		if err := r.readInto(out); err != nil {
			return nil, fault.New("FAILED_READ_FILE", "cannot read %s: %w", r.file.Path, err)
		}
	}
	return out, nil
}

func (r *reader) readInto(out *vector.Vector) error {
	file, err := store.OpenPinned(r.ctx, r.store, r.file)
	if err != nil {
		return err
	}
	defer file.Close()
	size := int(r.file.Size)
	out.Data = slices.Grow(out.Data[:0], size)[:size]
	out.EndBytes(0, 0)
	_, err = io.ReadFull(io.NewSectionReader(file, 0, r.file.Size), out.Data)
	return err
}

func (r *reader) Close() error { return nil }
