package csv

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// reader implements format.Reader for one worker. Its tokenizer yields a buffer of rows, which Next cuts into
// windows. All the requested columns of a window are decoded at once and not on demand, because a value that
// does not fit its type must be reported even in a row that a filter would drop.
type reader struct {
	tokenizer
	ctx        context.Context
	in         format.Input
	declared   types.Schema // without the columns for malformed rows and rescued data
	decoders   []*decoder   // the requested columns, and then those that only decide whether a row is malformed
	corrupt    *decoder     // nil unless the column for malformed rows is read
	hasCorrupt bool         // whether the data has that column
	rescuer    *rescuer     // nil unless the rescued data is read
	variants   *variantRows // nil unless rows are read as variants
	trailing   int          // a field of the file that was guessed to be always empty, or -1

	positions map[string]int // of the open file's fields, by the lower-case names of the columns that they fill
	dataStart int            // where the open file's rows begin
	failed    error          // from looking through the file for a column's format

	pending    []int32 // the buffer's rows after the window
	kept       []int32 // the window's rows that are not dropped; nil for all
	before     int64   // the number of rows that the split has yielded
	cells      cells
	mismatches []int32
	chosen     []int32
}

// NewReader implements format.Format.
func (Format) NewReader(ctx context.Context, in format.Input, request format.Request) (format.Reader, error) {
	o, err := parseOptions(in)
	if err != nil {
		return nil, err
	}
	r := &reader{
		tokenizer: tokenizer{source: textfile.NewSource(ctx, in, o.Charset), options: o, mode: o.Mode},
		ctx:       ctx, in: in, declared: request.Declared,
	}
	if len(r.declared) == 0 {
		r.declared = request.Columns
	}
	r.declared = format.WithoutRescued(r.declared, in.Options)
	read := request.Columns
	corrupt, rescued := -1, format.RescuedPosition(read, in.Options)
	if at := r.declared.Index(o.CorruptColumn); !o.inferred && at >= 0 && r.declared[at].Type.Kind == types.KindString {
		r.declared, corrupt = slices.Delete(slices.Clone(r.declared), at, at+1), read.Index(o.CorruptColumn)
		r.hasCorrupt = true
	}
	if o.VariantColumn != "" {
		r.declared = nil
	}
	if !o.inferred && (o.Mode == textfile.DropMalformed || corrupt >= 0 || rescued >= 0) {
		// Whether a row is malformed, and what is rescued of it, must not depend on which columns the query reads.
		read = slices.Concat(read, slices.DeleteFunc(slices.Clone(r.declared), func(f types.Field) bool {
			return f.Type.Kind == types.KindString || read.Index(f.Name) >= 0
		}))
	}
	known := positionsOf(o.columns)
	for i, f := range read {
		d := &decoder{field: f}
		at, isKnown := known[strings.ToLower(f.Name)]
		switch {
		case i == rescued:
			r.rescuer, r.keepsOrigins = &rescuer{out: d}, o.Mode == textfile.Permissive
		case o.VariantColumn != "" && f.Type.Kind == types.KindVariant:
			r.variants = &variantRows{out: d}
		case !f.Type.IsScalar():
			return nil, unsupportedType(f)
		case isKnown && o.inferred && !o.evidence[at].has(formatPerFile):
			d = o.newInferredDecoder(f, o.evidence[at])
		default:
			d = r.newPerFileDecoder(f)
			refuseCodes(d, in.Options)
		}
		r.decoders = append(r.decoders, d)
	}
	if corrupt >= 0 {
		r.corrupt, r.keepsOrigins = r.decoders[corrupt], true
	}
	return r, nil
}

func unsupportedType(f types.Field) error {
	return fault.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
		"CSV cannot hold the column %s of type %s; use to_json and from_json, or another format", f.Name, f.Type)
}

// positionsOf indexes names in lower case.
func positionsOf(names []string) map[string]int {
	positions := make(map[string]int, len(names))
	for i, name := range names {
		positions[strings.ToLower(name)] = i
	}
	return positions
}

func (r *reader) Open(split format.Split) error {
	r.pending, r.before, r.ended = nil, 0, true
	if err := r.source.Open(split); err != nil {
		return err
	}
	r.source.ReadAhead()
	h, err := r.options.headOf(r.ctx, r.in, r.source)
	if err != nil {
		return err
	}
	r.trailing, r.dataStart = -1, h.dataStart
	r.start(h, h.dataStart, len(h.names))
	positions := positionsOf(h.names)
	if r.options.VariantColumn != "" {
		positions = nil
	} else if r.options.inferred {
		err = r.checkNames(h)
	} else if byName, mismatch := r.matchDeclared(h, positions); !byName {
		positions, err = positionsOf(r.declared.Names()), mismatch
	}
	for _, d := range r.decoders {
		d.position = -1
		if at, ok := positions[strings.ToLower(d.field.Name)]; ok && d != r.corrupt && (r.rescuer == nil || d != r.rescuer.out) {
			d.position = at
		}
		r.resetFormat(d)
	}
	r.positions = positions
	if r.rescuer != nil {
		r.findExtra()
	}
	return err
}

// checkNames makes sure that a guessed schema has all of the file's columns.
func (r *reader) checkNames(h *head) error {
	if !r.options.guessed || slices.Equal(h.names, r.options.columns) {
		return nil
	}
	known := positionsOf(r.options.columns)
	for i, name := range h.names {
		if _, ok := known[strings.ToLower(name)]; ok {
			continue
		} else if !h.trailingSeparator || i < len(h.names)-1 {
			return r.source.WrongGuess("the column " + name + " is new")
		}
		r.trailing = i
	}
	return nil
}

// matchDeclared goes by the header's names where they cover the schema or the schema covers them, and else by position.
// If data is rescued, the columns are expected to drift, and one shared name is enough.
func (r *reader) matchDeclared(h *head, positions map[string]int) (byName bool, err error) {
	named, moved, width := 0, "", len(h.names)
	for i, f := range r.declared {
		if at, ok := positions[strings.ToLower(f.Name)]; ok {
			named++
			if at != i {
				moved = f.Name
			}
		}
	}
	if h.trailingSeparator && width != len(r.declared) {
		width--
	}
	usesNames := r.options.header && !r.options.byPosition
	switch {
	case len(h.names) == 0 || usesNames && (named == len(r.declared) || named == width || named > 0 && r.options.Rescues):
		return true, nil
	case usesNames && moved != "":
		return false, r.source.Malformed(h.headerStart, 0,
			"the header (%s) and the schema (%s) have different names, and %q in different places",
			strings.Join(h.names, ", "), strings.Join(r.declared.Names(), ", "), moved)
	case r.options.header && !r.options.headerGiven && named == 0 && r.isData(h.firstRow):
		r.dataStart = h.headerStart
		r.start(h, h.headerStart, len(r.declared))
	case width != len(r.declared):
		r.width = len(r.declared)
	}
	return false, nil
}

// isData reports whether a supposed header has values of the declared types, not all of which are strings.
func (r *reader) isData(cells []string) bool {
	typed := 0
	for i, f := range r.declared {
		isNull := i >= len(cells) || cells[i] == "" || cells[i] == r.options.null
		if isNull || vector.ClassOf(f.Type) == vector.Strings || f.Type.IsNested() {
			continue
		}
		// The file's own formats are not known yet, so a value such as 3,5 or 31.01.2024 counts in any of them.
		inAnyFormat := isValue(cells[i]) && !f.Type.IsIntegral()
		if !inAnyFormat && !r.options.newDecoder(f).parse([]byte(cells[i]), vector.New(f.Type, 1), 0) {
			return false
		}
		typed++
	}
	return typed > 0
}

func (r *reader) Next() (int64, int, error) {
	for {
		if len(r.pending) == 0 {
			if more, err := r.advance(math.MaxInt64); !more || err != nil {
				return 0, 0, err
			}
			r.pending = r.rows
			continue
		}
		windows := (len(r.pending) + vector.BatchRows - 1) / vector.BatchRows
		window := r.pending[:(len(r.pending)+windows-1)/windows]
		r.pending = r.pending[len(window):]
		n, err := r.decode(window)
		r.before += int64(n)
		if n > 0 || err != nil {
			return r.before - int64(n), n, err
		}
	}
}

// decode returns the number of rows that are kept.
func (r *reader) decode(window []int32) (int, error) {
	r.text.Data, r.kept = r.text.Data[:r.textEnd], nil
	if r.trailing >= 0 {
		r.gather(&r.cells, window, r.trailing, false)
		if slices.ContainsFunc(r.cells.spans, func(s vector.Span) bool { return len(text.Trim(r.value(s))) > 0 }) {
			return 0, r.source.WrongGuess("the last column has a value")
		}
	}
	if r.rescuer != nil {
		r.rescuer.start(len(window))
	}
	for _, d := range r.decoders {
		r.mismatches = d.decode(&r.tokenizer, window, &r.cells, r.mismatches[:0])
		if r.failed != nil {
			return 0, r.failed
		}
		for _, i := range r.mismatches {
			if err := r.mismatch(d, window, int(i)); err != nil {
				return 0, err
			}
		}
	}
	if r.rescuer != nil {
		r.finishRescue(window)
	} else if r.variants != nil {
		if err := r.decodeVariants(window); err != nil {
			return 0, err
		}
	}
	for _, d := range r.decoders {
		if d.field.Type.Kind == types.KindString && d.position >= 0 {
			d.out.SharePayload(&r.text)
		}
	}
	if len(r.malformed) == 0 {
		return len(window), nil
	}
	kept := make([]int32, 0, len(window))
	for i, row := range window {
		if span, isMalformed := r.malformed[row]; !isMalformed || r.mode == textfile.Permissive {
			kept = append(kept, int32(i))
			if isMalformed && r.corrupt != nil {
				r.corrupt.out.Spans[i], r.corrupt.out.Nulls[i] = r.asWritten(span), false
				r.corrupt.out.SharePayload(&r.text)
			}
		}
	}
	if len(kept) < len(window) {
		r.kept = kept
	}
	return len(kept), nil
}

// mismatch deals with the value in a window's i-th row that does not fit its column, as the options say.
func (r *reader) mismatch(d *decoder, window []int32, i int) error {
	row, cell := window[i], r.cells.spans[i]
	if r.options.Rescues && !r.options.guessed {
		if r.rescuer != nil {
			r.rescuer.add(i, d.field.Name, r.value(cell))
		}
		return nil
	}
	if r.options.guessed || r.mode == textfile.FailFast {
		message := fmt.Sprintf("the value %s in the column %s is not of type %s",
			textfile.Excerpt(r.value(cell)), d.field.Name, d.field.Type)
		if r.options.guessed {
			return r.source.WrongGuess(message)
		}
		switch d.fileFormat {
		case eitherOrder:
			message += ", as the file does not settle whether the day or the month comes first"
		case eitherMark:
			message += ", as it fits both a decimal point and the decimal comma that another column has"
		}
		return r.failure(int(r.delimiters[int(row)+d.position])+1, "%s%s", message, hints[d.field.Type.Kind])
	}
	start := int(r.delimiters[row]) + 1
	r.markMalformed(row, vector.MakeSpan(start, int(r.delimiters[int(row)+r.width])-start))
	return nil
}

var hints = map[types.Kind]string{
	types.KindDate:         "; the option dateFormat takes other formats",
	types.KindTimestamp:    "; the option timestampFormat takes other formats",
	types.KindTimestampNTZ: "; the option timestampNTZFormat takes other formats",
	types.KindDouble:       "; see the options decimalSeparator and nullValue",
	types.KindDecimal:      "; see the options decimalSeparator and nullValue",
}

func (r *reader) Column(column int, rows []int32) (*vector.Vector, error) {
	if r.kept != nil && rows == nil {
		rows = r.kept
	} else if r.kept != nil {
		r.chosen = append(r.chosen[:0], rows...)
		vector.Gather(r.chosen, r.kept, rows)
		rows = r.chosen
	}
	d := r.decoders[column]
	return textfile.Pick(&d.out, &d.picked, rows), nil
}

func (r *reader) Close() error {
	r.source.Close()
	return nil
}
