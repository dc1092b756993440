package json

import (
	"context"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// reader implements format.Reader for one worker. Next decodes a window of whole records into the vectors of the
// root node, and Column only slices those. Strings are spans into the source's buffer, so they last until the next Next.
type reader struct {
	decoder
	ctx          context.Context
	in           format.Input
	rowType      types.Type
	root         *node
	corrupt      *node // the column for malformed records, if it is read
	hasCorrupt   bool  // whether the data has that column
	whole        *node // the column that takes each record as a variant, if there is one
	rescued      vector.Vector
	keepsRescued bool // whether the rescued data is read
	requested    types.Schema
	positions    []int // of the requested columns among the root's fields; -1 for the rescued data
	text         vector.Vector
	views        []vector.Vector
	picked       []vector.Vector
	rows         int
	before       int64
}

// NewReader implements format.Format.
func (Format) NewReader(ctx context.Context, in format.Input, request format.Request) (format.Reader, error) {
	o, err := parseOptions(in)
	if err != nil {
		return nil, err
	}
	r := &reader{ctx: ctx, in: in, requested: request.Columns}
	r.views = make([]vector.Vector, len(request.Columns))
	r.picked = make([]vector.Vector, len(request.Columns))
	r.options, r.source = o, textfile.NewSource(ctx, in, o.Charset)
	r.anyValue = o.VariantColumn != ""
	declared := format.WithoutRescued(request.Declared, in.Options)
	r.hasCorrupt = declared.Index(o.CorruptColumn) >= 0
	rescued := format.RescuedPosition(request.Columns, in.Options)
	judgesRecords := !o.inferred && (o.Mode == textfile.DropMalformed || request.Columns.Index(o.CorruptColumn) >= 0)

	var read types.Schema
	places := map[string]int{}
	add := func(f types.Field) int {
		if _, known := places[f.Name]; !known {
			places[f.Name], read = len(read), append(read, f)
		}
		return places[f.Name]
	}
	if judgesRecords || rescued >= 0 || r.anyValue {
		// Whether a record is malformed, and what is rescued of it, must not depend on what the query reads.
		for _, f := range declared {
			add(f)
		}
	}
	for _, f := range request.Columns {
		if rescued >= 0 && f.Name == request.Columns[rescued].Name {
			r.positions = append(r.positions, -1)
		} else {
			r.positions = append(r.positions, add(f))
		}
	}
	r.rowType = types.Struct(read...)
	r.root = o.newNode(r.rowType, types.Struct(declared...), vector.New(r.rowType, 0), "", "")
	r.keepsRescued = rescued >= 0
	if at := read.Index(o.CorruptColumn); at >= 0 && read[at].Type.Kind == types.KindString {
		r.corrupt = r.root.children[at]
	}
	if at := read.Index(o.VariantColumn); at >= 0 && r.anyValue {
		r.whole = r.root.children[at]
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
	if r.keepsRescued {
		r.rescued.Reset(types.String, most)
	}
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
	r.mismatch, r.lost = "", r.lost[:0]
	if r.whole != nil {
		r.root.setNull(r.rows)
		end = r.endOfValue(r.value(r.whole, start, r.rows, 0))
	} else if r.opensRecord() {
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
		if r.keepsRescued {
			r.rescueLine(line)
		}
	case r.mismatch == "":
		if r.keepsRescued {
			r.rescueRecord(start)
		}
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
	all := &r.rescued
	if at := r.positions[column]; at >= 0 {
		all = pruned(r.root.out.Children[at], r.requested[column].Type)
	}
	r.views[column].Slice(all, 0, r.rows)
	return textfile.Pick(&r.views[column], &r.picked[column], rows), nil
}

// pruned is a view of v with only those fields of its structs that t has.
func pruned(v *vector.Vector, t types.Type) *vector.Vector {
	if !t.IsNested() || v.Type.Equal(t) {
		return v
	}
	view := new(vector.Vector)
	view.Alias(v)
	view.Type, view.Children = t, nil
	for i, f := range t.Fields {
		if t.Kind == types.KindStruct {
			i = slices.IndexFunc(v.Type.Fields, func(whole types.Field) bool { return whole.Name == f.Name })
		}
		if i < 0 {
			i = types.Schema(v.Type.Fields).Index(f.Name)
		}
		view.Children = append(view.Children, pruned(v.Children[i], f.Type))
	}
	return view
}

func (r *reader) Close() error {
	r.source.Close()
	return nil
}
