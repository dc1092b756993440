package dataframe

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/structs"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Reader makes frames of files. Its methods return a changed copy.
type Reader struct {
	session *Session
	read    logical.Read
	err     error
}

// Read starts a frame of files. Each action lists them anew.
func (s *Session) Read() Reader { return Reader{session: s, read: logical.Read{Format: "parquet"}} }

// Option sets one of the format's options, by Spark's name. The value is a string, a number or a bool.
// An option that is unknown, or does not apply, fails the read before any work. docs/options.md lists them.
func (r Reader) Option(key string, value any) Reader {
	r.read.Options = withOption(r.read.Options, key, value)
	return r
}

// Options sets several options.
func (r Reader) Options(options map[string]string) Reader {
	for key, value := range options {
		r = r.Option(key, value)
	}
	return r
}

func withOption(options format.Options, key string, value any) format.Options {
	changed := format.Options{}
	maps.Copy(changed, options)
	changed[strings.ToLower(key)] = fmt.Sprint(value)
	return changed
}

// Schema declares the columns, as a types.Schema or as in SQL: "id bigint, amount decimal(18,2)".
func (r Reader) Schema(schema any) Reader {
	declared, err := schemaOf(schema)
	r.read.Schema, r.err = declared, cmp.Or(r.err, err)
	return r
}

func schemaOf(schema any) (types.Schema, error) {
	switch schema := schema.(type) {
	case nil:
		return nil, nil
	case types.Schema:
		return slices.Clone(schema), nil
	case string:
		parsed, err := types.ParseSchema(schema)
		return parsed, located(err, caller())
	}
	return nil, misuse("a schema is a types.Schema or a string, not a %T", schema)
}

// Format names the format for Load. The default is parquet.
func (r Reader) Format(name string) Reader {
	r.read.Format = name
	return r
}

// Load reads files, folders and globs. The format jdbc takes no path.
func (r Reader) Load(paths ...string) *Frame {
	if len(paths) == 0 && !table.IsPathless(r.read.Format) {
		r.err = misuse("no path to read")
	}
	if r.err != nil {
		return r.session.failed(r.err)
	}
	r.read.Paths = slices.Clone(paths)
	return r.session.from(&r.read)
}

// Parquet reads Parquet files, folders and globs.
func (r Reader) Parquet(paths ...string) *Frame { return r.Format("parquet").Load(paths...) }

// CSV reads delimited text. The header, the separator and the types are found unless options say.
func (r Reader) CSV(paths ...string) *Frame { return r.Format("csv").Load(paths...) }

// JSON reads JSON records, one to a line or in an array.
func (r Reader) JSON(paths ...string) *Frame { return r.Format("json").Load(paths...) }

// Text reads each line of some files into the string column "value".
func (r Reader) Text(paths ...string) *Frame { return r.Format("text").Load(paths...) }

// Delta reads a Delta table.
func (r Reader) Delta(path string) *Frame { return r.Format("delta").Load(path) }

// Table reads a table or a view by name. A name such as "orders@v12" reads that version of a Delta table.
func (r Reader) Table(name string) *Frame {
	named, err := sql.ParseTable(name)
	if err = cmp.Or(r.err, err); err != nil {
		return r.session.failed(err)
	}
	named.Options = r.read.Options
	table := r.session.from(named)
	table.query = r.session.state.Pin(table.query)
	return table
}

// Table reads a table or a view by name.
func (s *Session) Table(name string) *Frame { return s.Read().Table(name) }

// Range counts in a bigint column "id". It takes end; start and end; start, end and step; or those
// and a number of partitions. The end is left out.
func (s *Session) Range(args ...int64) *Frame {
	call := Call("range", each(args, func(n int64) Column { return Lit(n) }))
	return s.from(&logical.TableFunction{Call: call.term})
}

// Empty has the given columns, as for [Reader.Schema], and no rows.
func (s *Session) Empty(schema any) *Frame {
	declared, err := schemaOf(schema)
	if err != nil {
		return s.failed(err)
	}
	return s.from(&logical.Source{Op: new(plan.Values), Schema: declared})
}

// FromSlice copies structs into a frame, with a column for each exported field. The tag
// `shoal:"amount,decimal(18,2)"` gives a field its name and type. Other values go into a column "value".
func FromSlice[T any](s *Session, rows []T) *Frame { return s.FromSlice(rows) }

// FromSlice is the function FromSlice, for a slice whose type is not known at compile time.
func (s *Session) FromSlice(slice any) *Frame {
	rows := reflect.ValueOf(slice)
	if rows.Kind() != reflect.Slice {
		return s.failed(misuse("FromSlice takes a slice, not a %T", slice))
	}
	schema, batches, err := structs.ToBatches(rows)
	if err != nil {
		return s.failed(err)
	}
	return s.from(&logical.Source{Op: &plan.Values{Batches: batches}, Schema: schema})
}
