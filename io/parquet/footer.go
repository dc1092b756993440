package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 8 // the footer's length, and the magic
	maxFooterSize  = 512 << 20
	remoteTail     = 128 << 10 // holds most footers, and so saves a request
	localTail      = 4 << 10   // holds the footer of a small file, and so saves a read and its check of the version
)

// footer is a file's metadata: its schema, and the place and the statistics of each column in each row group.
//
// It is parsed once in a statement, and checked then, so readers may trust its offsets and counts.
// Workers share it without locks, since nothing in it changes but the page cache and the index region.
type footer struct {
	file    store.Entry
	schema  *schema
	groups  []rowGroup
	firsts  []int64 // each row group's first row, and then the number of rows
	writer  string
	cache   pageCache
	indexes indexRegion
}

// misordersDecimals is true of Arrow's C++ writer while it called itself parquet-cpp 1.x.
func (f *footer) misordersDecimals(l *leaf) bool {
	return l.naturalType.Kind == types.KindDecimal && l.physical >= meta.ByteArray &&
		strings.HasPrefix(f.writer, "parquet-cpp version 1.")
}

func (f *footer) rows() int64 { return f.firsts[len(f.groups)] }

func isRemote(path string) bool { return strings.Contains(path, "://") }

// loadFooter parses a file's footer once in a statement. The footer's entry names the version of the file that it
// came from, also if the given entry does not, as those from a Delta log do not. Pages must be read from that version.
func loadFooter(ctx context.Context, in format.Input, file store.Entry) (*footer, error) {
	key := "parquet footer " + strconv.FormatInt(file.Size, 10) + " " + file.Path
	f, err := format.Cached(in.Cache, key, func() (*footer, error) {
		source, err := store.OpenPinned(ctx, in.Store, file)
		if err != nil {
			return nil, err
		}
		defer source.Close()
		data, err := readFooter(source, file)
		if err == nil && file.Version == "" {
			file.Version, err = source.Version()
		}
		if err != nil {
			return nil, err
		}
		return parseFooter(in.Cache, file, data)
	})
	if err == nil && !file.SameVersion(f.file) {
		err = store.ErrChanged
	}
	return f, fileError(file.Path, "", err)
}

// readFooter gives the Thrift bytes at the end of a file.
func readFooter(source io.ReaderAt, file store.Entry) ([]byte, error) {
	if file.Size < int64(len(magic))+trailerSize {
		return nil, notParquet(file.Path, "it has only %d bytes", file.Size)
	}
	tailSize := min(file.Size, localTail)
	if isRemote(file.Path) {
		tailSize = min(file.Size, remoteTail)
	}
	tail, err := readRange(source, file, file.Size-tailSize, tailSize)
	if err != nil {
		return nil, err
	}
	tail, trailer := tail[:tailSize-trailerSize], tail[tailSize-trailerSize:]
	length := int64(binary.LittleEndian.Uint32(trailer))
	switch {
	case string(trailer[4:]) == encryptedMagic:
		return nil, fault.Unsupported("Parquet encryption")
	case string(trailer[4:]) != magic:
		return nil, notParquet(file.Path, "it does not end in %s, so it is cut short or of another format", magic)
	case length > file.Size-trailerSize-int64(len(magic)):
		return nil, notParquet(file.Path, "its footer claims %d bytes", length)
	case length > maxFooterSize:
		return nil, fault.New(notParquetClass,
			"the footer of %s claims %d bytes, which is past the limit of %d MB", file.Path, length, maxFooterSize>>20)
	}
	data := make([]byte, length)
	have := copy(data[max(0, len(data)-len(tail)):], tail[max(0, len(tail)-len(data)):])
	return data, readAt(source, data[:len(data)-have], file.Size-trailerSize-length)
}

func parseFooter(cache *format.Cache, file store.Entry, data []byte) (*footer, error) {
	parsed, err := decodeFooter(data)
	if err != nil {
		return nil, notParquet(file.Path, "its footer is damaged: %v", err)
	}
	schemaEnd := parsed.schemaEnd
	// A table's files mostly have one schema, which is then parsed, merged and bound only once.
	hints := sparkHints(parsed.KeyValues)
	shared, err := format.Cached(cache, fmt.Sprint("parquet schema ", hints)+string(data[:schemaEnd]), func() (*schema, error) {
		var head struct {
			Schema thrift.Slice[meta.SchemaElement] `thrift:"2,required"`
		}
		if err := decodeChecked(append(data[:schemaEnd:schemaEnd], 0), &head); err != nil {
			return nil, fmt.Errorf("its schema is damaged: %w", err)
		}
		return parseSchema(head.Schema, hints)
	})
	if err != nil {
		return nil, err
	}
	f := &footer{
		file: file, schema: shared, groups: parsed.RowGroups, firsts: make([]int64, 1, len(parsed.RowGroups)+1),
		writer: parsed.CreatedBy,
	}
	for i := range f.groups {
		if err := f.check(&f.groups[i], f.firsts[i]); err != nil {
			return nil, fmt.Errorf("row group %d is damaged: %w", i, err)
		}
		f.firsts = append(f.firsts, f.firsts[i]+f.groups[i].Rows)
	}
	return f, nil
}

func (f *footer) check(group *rowGroup, first int64) error {
	if group.Rows < 0 || group.Rows > math.MaxInt64/2-first {
		return fmt.Errorf("it claims %d rows", group.Rows)
	}
	if len(group.Columns) != len(f.schema.leaves) {
		return fmt.Errorf("it has %d columns, and the schema has %d", len(group.Columns), len(f.schema.leaves))
	}
	if group.Rows == 0 {
		return nil
	}
	for i, leaf := range f.schema.leaves {
		switch c := &group.Columns[i].Meta; {
		case group.Columns[i].OtherFile != "":
			return fault.Unsupported("a Parquet summary file, whose columns lie in other files,")
		case c.Type != leaf.physical:
			return fmt.Errorf("column %q is %s there and %s in the schema", leaf.name(), c.Type, leaf.physical)
		case c.start() < int64(len(magic)) || c.CompressedSize < 0 || c.CompressedSize > f.file.Size-c.start():
			return fmt.Errorf("column %q lies outside the file", leaf.name())
		case c.Values < group.Rows || c.Values > group.Rows && leaf.maxRepetition == 0:
			return fmt.Errorf("column %q has %d values for %d rows", leaf.name(), c.Values, group.Rows)
		}
	}
	return nil
}

// readRange reads bytes whose place the file itself has stated.
func readRange(source io.ReaderAt, file store.Entry, offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > file.Size-offset || length > maxFooterSize {
		return nil, errors.New("its metadata points outside the file")
	}
	data := make([]byte, length)
	return data, readAt(source, data, offset)
}

func readAt(source io.ReaderAt, data []byte, offset int64) error {
	if len(data) == 0 {
		return nil
	}
	n, err := source.ReadAt(data, offset)
	if n == len(data) {
		return nil
	}
	return err
}

const notParquetClass = "FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER"

func notParquet(path, why string, args ...any) error {
	return fault.New(notParquetClass, "%s is not a Parquet file: %s", path, fmt.Sprintf(why, args...))
}

// fileError names the file, and the place in it, in any error that has not done so.
func fileError(path, place string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		if strings.Contains(known.Message, path) {
			return known
		}
		named := fault.From(known, "")
		named.Message = fmt.Sprintf("cannot read %s%s: %s", path, place, known.Message)
		return named
	}
	class := "FAILED_READ_FILE.NO_HINT"
	if errors.Is(err, fs.ErrNotExist) {
		class = "FAILED_READ_FILE.FILE_NOT_EXIST"
	}
	return fault.New(class, "cannot read %s%s: %w", path, place, err)
}

// lazyFile opens its file at the first read, so that a scan which needs no page opens nothing.
type lazyFile struct {
	ctx      context.Context
	files    store.Store
	entry    store.Entry
	open     store.File
	prefetch []store.Range // announced at the next read
}

func (l *lazyFile) ReadAt(data []byte, offset int64) (int, error) {
	if l.open == nil {
		file, err := store.OpenPinned(l.ctx, l.files, l.entry)
		if err != nil {
			return 0, err
		}
		l.open = file
	}
	if len(l.prefetch) > 0 {
		l.open.Prefetch(l.prefetch)
		l.prefetch = nil
	}
	return l.open.ReadAt(data, offset)
}

func (l *lazyFile) close() {
	if l.open != nil {
		_ = l.open.Close() // nothing was written
	}
	l.open, l.prefetch = nil, nil
}
