package tabletest_test

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// The data files of the memory format are slices of rows, which the file format "memory_rows" reads.

func init() { format.Register("memory_rows", rowsFormat{}) }

// memoryFiles has each *memoryFile by its path.
var memoryFiles sync.Map

// memoryFile implements table.File.
type memoryFile struct {
	path      string
	schema    types.Schema
	partition table.Partition
	rows      [][]vector.Value
}

func (f *memoryFile) Partition() (table.Partition, error) { return f.partition, nil }
func (f *memoryFile) Rows() (int64, bool)                 { return int64(len(f.rows)), true }
func (f *memoryFile) Column(int) format.Stats             { return format.Stats{} }

// writeMemoryFiles runs a plan, and makes one file for each partition of its rows.
func writeMemoryFiles(st *session.Statement, rows *logical.Node, d *table.Definition) (files []*memoryFile, err error) {
	schema, byPartition := d.Columns.Schema(), map[string]*memoryFile{}
	_, err = query.Run(st, rows, func(borrowed *vector.Batch) error {
		batch := borrowed.Clone()
		for i := range batch.Len {
			var row []vector.Value
			for _, column := range batch.Columns {
				row = append(row, column.Value(i))
			}
			var partition table.Partition
			for _, name := range d.PartitionBy {
				partition.Values = append(partition.Values, row[schema.Index(name)])
			}
			partition.Key = fmt.Sprint(partition.Values)
			file := byPartition[partition.Key]
			if file == nil {
				file = &memoryFile{path: uuid.NewString(), schema: schema, partition: partition}
				byPartition[partition.Key], files = file, append(files, file)
				memoryFiles.Store(file.path, file)
			}
			file.rows = append(file.rows, row)
		}
		return nil
	})
	return files, err
}

type rowsFormat struct{}

func (rowsFormat) Options() format.OptionList { return nil }

func (rowsFormat) Capabilities() format.Capabilities {
	return format.Capabilities{RowPositions: true, Typed: true}
}

func (rowsFormat) Describe(context.Context, format.Input, []store.Entry, types.Schema) (format.Description, error) {
	return format.Description{}, errors.New("only a table knows the columns of these files")
}

func (rowsFormat) Split(
	_ context.Context, _ format.Input, file store.Entry, _ format.Request,
) ([]format.Split, format.Skipped, error) {
	return []format.Split{{File: file, End: file.Size, Bytes: file.Size}}, format.Skipped{}, nil
}

func (rowsFormat) NewReader(_ context.Context, _ format.Input, request format.Request) (format.Reader, error) {
	return &rowsReader{columns: request.Columns}, nil
}

type rowsReader struct {
	columns    types.Schema
	file       *memoryFile
	start, end int // of the present window
}

func (r *rowsReader) Open(split format.Split) error {
	file, _ := memoryFiles.Load(split.File.Path)
	r.file, r.start, r.end = file.(*memoryFile), 0, 0
	return nil
}

func (r *rowsReader) Next() (first int64, rows int, err error) {
	r.start, r.end = r.end, min(r.end+vector.BatchRows, len(r.file.rows))
	return int64(r.start), r.end - r.start, nil
}

func (r *rowsReader) Column(column int, rows []int32) (*vector.Vector, error) {
	if rows == nil {
		rows = vector.AllRows(r.end - r.start)
	}
	values := vector.New(r.columns[column].Type, 0)
	at := r.file.schema.Index(r.columns[column].Name)
	for _, row := range rows {
		values.AppendValue(r.file.rows[r.start+int(row)][at])
	}
	return values, nil
}

func (r *rowsReader) Close() error { return nil }
