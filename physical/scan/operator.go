package scan

import (
	"bytes"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

const windowsBetweenReorders = 4

// scanOperator is one worker's scan, and owns its reader and buffers. It reads a split one window at a time, where a
// window is a batch of rows before filtering. For each filter it decodes only that filter's columns, and drops the
// rows that fail. It decodes the other columns only for the rows that are left (late materialization).
type scanOperator struct {
	Scan
	worker    *operator.Worker
	reader    format.Reader
	filters   []*filter
	positions []int
	columns   []column
	lastUse   []int // for each column, the last filter that reads it, or their number if it is output
	windows   int

	file      int
	deleted   *roaring64.Bitmap
	uncounted int64 // rows left of a split that is only counted, or -1

	provenUntil   int64   // the position up to which the filters' proofs hold
	first         int64   // the window's position in the file
	rows          []int32 // of the window that are still wanted; nil is all
	kept, passing []int32
	window, out   vector.Batch // window has nil for a column that is not decoded
}

type column struct {
	constant *vector.Vector
	id       uint64
	full     bool // it is only counted, and has no NULL here
	made     vector.Vector
	narrowed [2]vector.Vector // taken in turns
}

// NewOperator makes one worker's operator over the planned splits.
func (s Scan) NewOperator(w *operator.Worker) (operator.Operator, error) {
	source, err := format.Lookup(s.Format)
	if err != nil {
		return nil, err
	}
	n := len(s.Columns)
	r := &scanOperator{Scan: s, worker: w, positions: s.dataPositions(), columns: make([]column, n), lastUse: make([]int, n), file: -1}
	r.window.Columns = make([]*vector.Vector, n)
	if r.filters, err = s.newFilters(w); err != nil {
		return nil, err
	}
	s.Input.Options = s.Options
	r.reader, err = source.NewReader(w.Context, s.Input, s.request(nil))
	return r, err
}

func (r *scanOperator) Start(unit int) error {
	split := r.Splits[unit]
	r.provenUntil = 0
	if split.File != r.file {
		if err := r.enterFile(split.File); err != nil {
			return err
		}
	}
	r.uncounted = -1
	if split.Start == countOnly {
		r.uncounted = split.End
		return nil
	}
	r.worker.Metrics.BytesIn.Add(split.Bytes)
	return r.reader.Open(format.Split{File: r.Files[r.file].Entry, Start: split.Start, End: split.End, Bytes: split.Bytes})
}

func (r *scanOperator) enterFile(f int) error {
	r.file, r.deleted = f, nil
	for i, c := range r.Columns {
		if isFileConstant(c) {
			r.columns[i].constant, r.columns[i].id = vector.Of(c.Field.Type, r.constant(c, f)), vector.NewDictID()
		}
	}
	if file := r.Files[f]; len(file.Deleted) > 0 {
		r.deleted = roaring64.New()
		if _, err := r.deleted.ReadFrom(bytes.NewReader(file.Deleted)); err != nil {
			return fault.New("FAILED_READ_FILE", "the deleted rows of %s are damaged: %w", file.Path, err)
		}
	}
	return nil
}

func (r *scanOperator) Next() (*vector.Batch, error) {
	for {
		if err := r.advance(); err != nil || r.window.Len == 0 {
			return nil, err
		}
		if r.deleted != nil && r.uncounted < 0 {
			r.narrow(r.undeleted(), 0)
		}
		if err := r.filter(); err != nil {
			return nil, err
		}
		if r.window.Len > 0 {
			if err := r.decode(r.Output); err != nil {
				return nil, err
			}
			r.out.Pick(&r.window, r.Output)
			for i, field := range r.Schema {
				r.out.Columns[i] = renamed(r.out.Columns[i], field.Type)
			}
			return &r.out, nil
		}
	}
}

// renamed is a view of v in which the fields of structs have t's names.
func renamed(v *vector.Vector, t types.Type) *vector.Vector {
	if !t.IsNested() || v.Type.Equal(t) {
		return v
	}
	view := new(vector.Vector)
	view.Alias(v)
	view.Type, view.Children = t, nil
	if v.Dict != nil {
		view.Dict = renamed(v.Dict, t)
		return view
	}
	for i, child := range v.Children {
		view.Children = append(view.Children, renamed(child, t.Fields[i].Type))
	}
	return view
}

func (r *scanOperator) advance() (err error) {
	clear(r.window.Columns)
	r.rows = nil
	if r.uncounted >= 0 {
		r.window.Len = int(min(r.uncounted, vector.BatchRows))
		r.uncounted -= int64(r.window.Len)
	} else if r.first, r.window.Len, err = r.reader.Next(); err != nil {
		return err
	}
	r.worker.CountIn(r.window.Len)
	return r.worker.Yield()
}

// undeleted lists the window's rows that are not deleted. It copies the runs between deleted rows, which are usually few.
func (r *scanOperator) undeleted() []int32 {
	first, all := uint64(r.first), vector.AllRows(r.window.Len)
	last := first + uint64(len(all)) - 1
	r.passing = r.passing[:0]
	// A scan of only the rows that a commit has changed skips most windows whole.
	if r.deleted.Contains(first) && r.deleted.Rank(last)-r.deleted.Rank(first) == last-first {
		return r.passing
	}
	deleted, start := r.deleted.Iterator(), 0
	deleted.AdvanceIfNeeded(first)
	for deleted.HasNext() && deleted.PeekNext() <= last {
		row := int(deleted.Next() - first)
		r.passing = append(r.passing, all[start:row]...)
		start = row + 1
	}
	r.passing = append(r.passing, all[start:]...)
	return r.passing
}

func (r *scanOperator) filter() (err error) {
	if r.windows%windowsBetweenReorders == 0 {
		reorder(r.filters)
		for i, f := range r.filters {
			for _, c := range f.columns {
				r.lastUse[c] = i
			}
		}
		for _, c := range r.Output {
			r.lastUse[c] = len(r.filters)
		}
	}
	r.windows++
	r.applyStatistics()
	for i, f := range r.filters {
		if r.window.Len == 0 {
			break
		}
		if f.proven {
			continue
		}
		if f.skipsLeft > 0 {
			f.skipsLeft--
			continue
		}
		if err = r.decode(f.columns); err != nil {
			return err
		}
		if r.passing, err = f.apply(&r.window, r.passing); err != nil {
			return err
		}
		r.narrow(r.passing, i)
	}
	return nil
}

// narrow keeps the passing rows, in the decoded columns that are still needed after filter i.
func (r *scanOperator) narrow(passing []int32, i int) {
	if len(passing) == r.window.Len {
		return
	}
	if r.rows == nil {
		r.kept = append(r.kept[:0], passing...)
	} else {
		vector.Gather(r.kept, r.kept, passing)
	}
	r.rows, r.window.Len = r.kept[:len(passing)], len(passing)
	for c, v := range r.window.Columns {
		if v == nil || r.lastUse[c] <= i || len(passing) == 0 {
			continue
		}
		narrowed := &r.columns[c].narrowed[vector.Bit(v == &r.columns[c].narrowed[0])]
		narrowed.Take(v, passing)
		r.window.Columns[c] = narrowed
	}
}

func (r *scanOperator) decode(columns []int) (err error) {
	for _, c := range columns {
		if r.window.Columns[c] != nil {
			continue
		}
		made := &r.columns[c].made
		r.window.Columns[c] = made
		switch r.Columns[c].Origin {
		case plan.FromData:
			if r.uncounted >= 0 || r.columns[c].full {
				r.useConstant(c, r.uncounted >= 0)
			} else if r.window.Columns[c], err = r.reader.Column(r.positions[c], r.rows); err != nil {
				return err
			}
		case plan.FromRowIndex:
			made.Reset(types.Long, r.window.Len)
			rows := r.rows
			if rows == nil {
				rows = vector.AllRows(r.window.Len)
			}
			for i, row := range rows {
				made.Ints[i] = r.first + int64(row)
			}
		default:
			made.Repeat(r.columns[c].constant, r.columns[c].id, r.window.Len)
		}
	}
	return nil
}

// useConstant fills a column that is not read with a constant: NULL, or an arbitrary value if only its being non-NULL
// matters.
func (r *scanOperator) useConstant(c int, null bool) {
	column := &r.columns[c]
	if column.constant == nil || column.constant.IsNull(0) != null {
		column.constant, column.id = vector.Of(r.Columns[c].Field.Type, vector.Value{Null: null}), vector.NewDictID()
	}
	column.made.Repeat(column.constant, column.id, r.window.Len)
}

func (r *scanOperator) Close() { _ = r.reader.Close() } // nothing was written, so nothing can be lost
