package format

import (
	"io"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Writable is a Format that can also be written. Workers encode rows into chunks, in parallel, and
// files are packed from chunks by their real sizes.
type Writable interface {
	// NewLayout checks the schema and the options of one write.
	NewLayout(out Output) (Layout, error)
}

// SingleFileWritable is a Writable that has other defaults for a file that stands alone, and is not a part of a table.
type SingleFileWritable interface {
	NewFileLayout(out Output) (Layout, error)
}

// FormulaGuard is a Layout that can keep a spreadsheet from running text as a formula.
type FormulaGuard interface {
	// Guarded counts the cells that it has changed so far.
	Guarded() int64
}

// Output says what a write's files hold.
type Output struct {
	Schema      types.Schema // without the partition columns
	Options     Options
	Compression string // the write.compression setting; the option "compression" comes first
	// ParquetVersion is the write.parquet_version setting; the option "parquet.writer.version" comes first.
	ParquetVersion string
	Zone           *time.Location
	ChunkSize      int64 // the Size at which chunks will be finished, or 0
}

// Layout makes the parts of one write's files. It is safe for concurrent use.
type Layout interface {
	// Extension ends each file's name, as in ".snappy.parquet" or ".csv".
	Extension() string
	// NewEncoder is cheap: a write keeps one or more for each table partition that it is filling.
	NewEncoder() Encoder
	// NewPacker starts a file. It writes nothing to w before its first Append or Close.
	NewPacker(w io.Writer) Packer
}

// Encoder turns rows into chunks, and keeps its buffers from each to the next.
// Its calls never overlap, but they may come from different goroutines.
type Encoder interface {
	// Add takes the given rows of a borrowed batch, in that order; nil means all.
	// The batch may be longer than vector.BatchRows.
	Add(batch *vector.Batch, rows []int32) error
	// Size estimates the chunk's Size if it were finished now. It is at least half of the truth.
	Size() int64
	// Held is the memory that the encoder's buffers take.
	Held() int64
	// Finish puts the rows added since the last Finish into chunk, whose buffers it may reuse or swap.
	Finish(chunk *Chunk) error
}

// Chunk is encoded rows that can stand anywhere in any file of their Layout: a row group, or
// whole lines as one compressed member. It is plain data, so that it can be spilled or sent.
type Chunk struct {
	Rows int64
	Data []byte // goes into the file as it is
	Meta []byte // the format's own, such as the chunk's share of the footer
}

// Size is about what the chunk adds to a file.
func (c *Chunk) Size() int64 { return int64(len(c.Data) + len(c.Meta)) }

// Packer lays chunks into one file.
type Packer interface {
	// Append borrows a chunk.
	Append(chunk *Chunk) error
	// Size is about how large the file would be if it were closed now.
	Size() int64
	// Close ends the file, which is valid even with no chunks, and leaves the writer open.
	// It returns the file's statistics if the format keeps any.
	Close() ([]ColumnSummary, error)
}

// ColumnSummary describes a column of a written file, or a field of a struct at any depth.
// Arrays, maps, and what is inside them have none.
type ColumnSummary struct {
	Path  []string // the column's name, then the names of struct fields
	Type  types.Type
	Nulls int64 // counts rows in which an enclosing struct is NULL too; -1 if unknown
	// Min and Max bound the values, and those of a long string are shortened. A column has neither
	// if it is all NULL or may hold NaN.
	HasMin, HasMax bool
	Min, Max       vector.Value
}
