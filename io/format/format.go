// Package format is the contract between file formats and the engine. It knows nothing of plans.
package format

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/store"
)

// Input is what every call on a format needs.
type Input struct {
	Store   store.Store
	Options Options
	Zone    *time.Location
	Cache   *Cache // lasts one statement, so that a footer is parsed once; may be nil
}

// Description is what a format learns of some files before a query is planned.
type Description struct {
	Schema  types.Schema
	Options Options // the caller's options, with whatever was detected and readers must be told
	Rows    int64   // an estimate for all the files
	Columns []Stats // estimates for each column over all the files, for planning only; may be nil
	Guessed bool    // the types come from a sample, and a reader may fail with ErrWrongGuess
}

// ErrWrongGuess says that a value did not fit a guessed type. The caller describes the
// files again with the option Exact set to "true", and starts over.
var ErrWrongGuess = fault.New("SCHEMA_GUESS_FAILED", "a value does not fit the type that was guessed from a sample")

// Exact is the option that makes Describe look at every row. It is the engine's own, and users cannot give it.
const Exact = "exactschema"

// PrefersDecimal names the option with which a format that infers types takes exact decimals in place of doubles.
const PrefersDecimal = "prefersDecimal"

// Split is a part of a file that one worker reads. It is plain data.
type Split struct {
	File       store.Entry
	Start, End int64 // the format's own: row groups, or bytes
	Bytes      int64 // about how much will be read
	RowGroups  int64 // how many start in it, for reports
	Divisible  bool  // it is long, and its reader can begin anywhere in it at little cost
}

// AppendPieces cuts the split into so many of equal length, and appends them.
func (s Split) AppendPieces(splits []Split, pieces int64) []Split {
	step := (s.End - s.Start + pieces - 1) / pieces
	for piece := s; piece.Start < s.End; piece.Start, piece.RowGroups = piece.End, 0 {
		piece.End = min(piece.Start+step, s.End)
		piece.Bytes = s.Bytes / pieces
		splits = append(splits, piece)
	}
	return splits
}

// Request says what a scan wants of each file.
type Request struct {
	// Columns are matched to the file's by ID where that is set, and otherwise by name without
	// regard to case, at every depth: a struct lists only the fields that are needed. One that the
	// file lacks is NULL. The reader widens the file's type to the one asked for, or fails.
	Columns types.Schema
	// Declared is all the columns of the data, for formats that match them by position.
	Declared types.Schema
	// Files is how many the scan opens, and Slots how many workers may read them, if those are known.
	// A format may cut its files more finely, so that no slot stays idle.
	Files, Slots int
	// MayMatch, if set, is false when no row that has these statistics can be wanted.
	// Its argument gives the statistics of a position in Columns.
	MayMatch func(stats func(column int) Stats) bool
}

// Format reads one kind of file, in three steps. Describe runs on the driver before a query is planned. Split then cuts
// each file into units of work, and each worker reads its share of those with its own Reader. A Format has no state, so
// any goroutine may call it. Whatever Describe detects must travel to the readers in Description.Options, since they
// may run on other machines. A format that can also write implements Writable.
type Format interface {
	// Options declares the options that users may give to the format's readers and writers.
	Options() OptionList
	// Describe finds the schema that covers all the files. If declared is set, that is the schema.
	Describe(ctx context.Context, in Input, files []store.Entry, declared types.Schema) (Description, error)
	// Split cuts a file into parts, in order, leaving out those that cannot match, which it counts.
	Split(ctx context.Context, in Input, file store.Entry, request Request) (splits []Split, skipped Skipped, err error)
	// NewReader makes one worker's reader, which keeps its buffers from split to split.
	NewReader(ctx context.Context, in Input, request Request) (Reader, error)
}

// Skipped counts what statistics saved.
type Skipped struct{ Splits, Bytes, Rows int64 }

// Reader moves through a split in windows of rows, and decodes only what is asked for. A scan first asks for the columns
// that its filter needs, and then for the other columns of only the rows that passed. A Reader serves one goroutine.
type Reader interface {
	// Open leaves the present split, if any, and starts another.
	Open(split Split) error
	// Next moves to the next window, of at most vector.BatchRows rows. It returns the position in the
	// file of its first row (where the format knows it) and its length, which is 0 at the split's end.
	Next() (first int64, rows int, err error)
	// Column decodes the given rows of the window, which ascend; nil means all. It is called at most
	// once for a column and window, in any order of columns. The vector lasts until the next Next.
	Column(column int, rows []int32) (*vector.Vector, error)
	Close() error
}

// Summarizer is a Reader that knows statistics of the rows around its window.
type Summarizer interface {
	// Summary holds for the window, and for those after it in the file that start before end.
	Summary() (stats func(column int) Stats, end int64)
}

// Stats bound a column's values in some rows. The zero Stats says nothing.
type Stats struct {
	HasMin, HasMax bool
	Min, Max       vector.Value // of the requested type; floats may hold NaN beyond Max
	NoNulls        bool
	AllNull        bool
	Distinct       int64 `msgpack:",omitempty"` // an estimate, or 0
	Sorted         bool  `msgpack:",omitempty"` // a guess, that the values ascend from one row group to the next
	// MayContain, if set, asks a bloom filter.
	MayContain func(vector.Value) bool `msgpack:"-"`
}

var formats = map[string]Format{}

// Register adds a format. Its package calls this from init.
func Register(name string, f Format) { formats[name] = f }

// Names lists the registered formats, in order.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// Lookup finds a format by name.
func Lookup(name string) (Format, error) {
	if f, ok := formats[strings.ToLower(name)]; ok {
		return f, nil
	}
	if IsForeign(name) {
		return nil, fault.New("DATA_SOURCE_NOT_FOUND", "the format %s is not supported", name)
	}
	return nil, fault.New("DATA_SOURCE_NOT_FOUND", "no file format %q%s", name, fault.DidYouMean(name, Names()))
}

var foreignFormats = strings.Fields(`
	avro orc xml excel iceberg hudi hive paimon deltasharing cloudfiles kafka kinesis eventhubs rate socket image libsvm
	snowflake redshift bigquery mongodb cassandra`)

// IsForeign reports whether a name is that of a format which Spark or Databricks can read, and Shoal cannot.
func IsForeign(name string) bool { return slices.Contains(foreignFormats, strings.ToLower(name)) }
