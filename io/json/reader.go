package json

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// reader implements format.Reader for one worker. Next decodes a window of whole records into the vectors of the
// root node, and Column only slices those. Strings are spans into the source's buffer, so they last until the next Next.
type reader struct {
	decoder
	ctx        context.Context
	in         format.Input
	rowType    types.Type
	root       *node
	corrupt    *node // the column for malformed records, if it is read
	hasCorrupt bool  // whether the data has that column
	positions  []int // of the requested columns among the root's fields
	text       vector.Vector
	views      []vector.Vector
	picked     []vector.Vector
	rows       int
	before     int64
}

// NewReader implements format.Format.
func (Format) NewReader(ctx context.Context, in format.Input, request format.Request) (format.Reader, error) {
	o, err := parseOptions(in)
	if err != nil {
		return nil, err
	}
	r := &reader{ctx: ctx, in: in}
	r.views = make([]vector.Vector, len(request.Columns))
	r.picked = make([]vector.Vector, len(request.Columns))
	r.options, r.source = o, textfile.NewSource(ctx, in, o.Charset)
	r.hasCorrupt = request.Declared.Index(o.CorruptColumn) >= 0
	var read types.Schema
	places := map[string]int{}
	for _, f := range request.Columns {
		if _, known := places[f.Name]; !known {
			places[f.Name], read = len(read), append(read, f)
		}
		r.positions = append(r.positions, places[f.Name])
	}
	corrupt := read.Index(o.CorruptColumn)
	if !o.inferred && (o.Mode == textfile.DropMalformed || corrupt >= 0) {
		// Whether a record is malformed must not depend on which columns the query reads.
		for _, f := range request.Declared {
			if read.Index(f.Name) < 0 {
				read = append(read, f)
			}
		}
	}
	r.rowType = types.Struct(read...)
	r.root = o.newNode(r.rowType, types.Struct(request.Declared...), vector.New(r.rowType, 0), "", "")
	if corrupt >= 0 && read[corrupt].Type.Kind == types.KindString {
		r.corrupt = r.root.children[corrupt]
	}
	return r, nil
}

func (r *reader) Open(split format.Split) error {
	inArray, err := startsInArray(r.ctx, r.in, split)
	if err == nil {
		err = r.source.Open(split)
	}
	if err != nil {
		return err
	}
	r.source.ReadAhead()
	r.start(r.source, inArray)
	r.before, r.rows = 0, 0
	return nil
}

func (r *reader) Next() (int64, int, error) {
	r.before += int64(r.rows)
	for {
		if err := r.decodeWindow(); err != nil {
			return 0, 0, err
		}
		if r.rows > 0 {
			r.text.Data = r.strings
			r.root.share(&r.text)
			return r.before, r.rows, nil
		}
		if more, err := r.refill(); !more {
			return 0, 0, err
		}
	}
}

// decodeWindow reads the whole records that the buffer has, up to a batch of them.
func (r *reader) decodeWindow() error {
	r.rows = 0
	if !r.seek() {
		return nil
	}
	// A wide, sparse schema gets short windows, or its vectors would dwarf the text.
	most := min(vector.BatchRows, len(r.source.Data)-r.at, max(1<<22/(len(r.root.children)+1), 16))
	r.root.out.Reset(r.rowType, most)
	r.strings = r.data
	for more := true; more && r.rows < most && r.seek(); {
		var err error
		if more, err = r.decodeRecord(); err != nil {
			return err
		}
	}
	return r.checkText()
}

// decodeRecord decodes the record at which seek stopped, and deals with a malformed
// one as the mode says. It reports false if the buffer has only a part of the record.
func (r *reader) decodeRecord() (bool, error) {
	start, end := r.at, -1
	r.mismatch = ""
	if r.opensRecord() {
		end = r.object(r.root, start, r.rows, 0)
	}
	switch {
	case end < 0:
		line, err := r.recoverFrom(r.Mode)
		if err != nil || line == nil {
			return false, err
		}
		if r.guessed && r.Mode == textfile.Permissive && !r.hasCorrupt {
			return false, r.source.WrongGuess("a record is malformed")
		}
		r.root.setNull(r.rows)
	case r.mismatch == "":
		r.moveTo(end)
		r.rows++
		return true, nil
	case r.guessed:
		return false, r.source.WrongGuess(r.mismatch)
	case r.Mode == textfile.FailFast:
		return false, r.source.Malformed(r.mismatchAt, 0, "%s", r.mismatch)
	default:
		r.moveTo(end)
	}
	if r.Mode == textfile.Permissive {
		r.keepMalformed(start)
	}
	return true, nil
}

// keepMalformed counts the record that starts at a position as a row, and stores its text if that is wanted.
func (r *reader) keepMalformed(start int) {
	if r.corrupt != nil {
		r.corrupt.out.MakeNulls()[r.rows] = false
		r.corrupt.out.Spans[r.rows] = vector.MakeSpan(start, r.at-start)
	}
	r.rows++
}

func (r *reader) Column(column int, rows []int32) (*vector.Vector, error) {
	r.views[column].Slice(r.root.out.Children[r.positions[column]], 0, r.rows)
	return textfile.Pick(&r.views[column], &r.picked[column], rows), nil
}

func (r *reader) Close() error {
	r.source.Close()
	return nil
}
