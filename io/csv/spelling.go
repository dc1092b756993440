package csv

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// Each file may have its own decimal mark and order of day and month. That goes for
// declared columns, and for inferred ones whose files agree on a type but not on its spelling.

// markRows is how many rows may show a decimal comma in a declared column.
const markRows = 1000

func isFraction(t types.Type) bool { return t.IsFloating() || t.Kind == types.KindDecimal }

// spellByFile gives a type to the merged columns that are text only because their files differ. It reports
// whether there may be any, which a sample cannot settle.
func spellByFile(merged []column, found [][]column) (possible bool) {
	perFile := map[string]map[string]evidence{}
	for _, c := range merged {
		if t, _ := c.evidence.resolve(); t.Kind == types.KindString && c.evidence&anything == 0 {
			perFile[strings.ToLower(c.name)] = map[string]evidence{}
		}
	}
	for _, columns := range found {
		for _, c := range columns {
			if files := perFile[strings.ToLower(c.name)]; files != nil && c.evidence&sawValue != 0 {
				if before, ok := files[c.file]; ok {
					c.evidence = c.evidence.and(before)
				}
				files[c.file] = c.evidence
			}
		}
	}
	for i, c := range merged {
		files := perFile[strings.ToLower(c.name)]
		dates, numbers, settled := len(files) > 1, len(files) > 1, true
		for _, e := range files {
			dates, numbers = dates && e&anyDate != 0, numbers && e&(asDouble|asCommaDouble) != 0
			alone := []column{{evidence: e}}
			settleMarks(alone)
			_, spelling := alone[0].evidence.resolve()
			settled = settled && spelling&(asLong|asDouble|asCommaDouble|anyDate) != 0
		}
		if possible = possible || dates || numbers; settled && dates {
			merged[i].evidence |= asPlainDate | byFile
		} else if settled && numbers {
			merged[i].evidence |= asDouble | byFile
		}
	}
	return possible
}

// newFileDecoder makes a decoder that takes the spellings of the file that is open.
func (r *reader) newFileDecoder(f types.Field) *decoder {
	d := r.options.newDecoder(f)
	if d.byFile = true; !f.Type.IsDatetime() || r.options.PatternOf(f.Type) != nil {
		return d
	}
	iso := d.parse
	d.parse = func(s []byte, out *vector.Vector, row int) bool {
		date, ok := splitDate(text.Trim(s))
		if !ok || date.ordered {
			return iso(s, out, row) || ok && d.storeDate(date, asPlainDate, out, row)
		}
		if d.order == 0 {
			d.order = r.dateOrder(d.position)
		}
		return d.storeDate(date, d.order, out, row)
	}
	return d
}

// dateOrder is the order that the values of a column settle in all of the file, or else asPlainDate.
func (r *reader) dateOrder(position int) evidence {
	orders, err := r.examineFile(math.MaxInt, []int{position}, anyDate, func(e evidence, value []byte) evidence {
		if fits := dateFits(value) & anyDate; fits != 0 {
			return e & fits
		}
		return e
	})
	if r.failed = cmp.Or(r.failed, err); err != nil || orders[0] != asDayFirst && orders[0] != asMonthFirst {
		return asPlainDate
	}
	return orders[0]
}

// findDecimalMark has fractions read with a comma if the first rows of a file with semicolons show one. It cannot
// wait for a value that does not fit, since 12.000 fits both ways.
func (r *reader) findDecimalMark(h *head, positions map[string]int) error {
	o := r.options
	if o.decimalGiven {
		return nil
	}
	var fractions []int
	rows := markRows
	if o.inferred { // the type rests on all rows
		rows = math.MaxInt
	}
	needed := h.separator == ";" && (h.hasComma || o.inferred) && slices.ContainsFunc(r.decoders, func(d *decoder) bool { return d.byFile && isFraction(d.field.Type) })
	for _, f := range r.declared {
		if !needed {
			break
		} else if at, ok := positions[strings.ToLower(f.Name)]; ok && at < r.width && isFraction(f.Type) {
			fractions = append(fractions, at)
		}
	}
	marks, err := r.examineFile(rows, fractions, asDouble|asCommaDouble, func(e evidence, value []byte) evidence {
		if fits := o.numberFits(value, asCommaDouble); fits&(asDouble|asCommaDouble) != 0 {
			return e.and(fits)
		}
		return e
	})
	commas := slices.ContainsFunc(marks, func(e evidence) bool { return e&asCommaDouble != 0 && e&sawDecimalComma != 0 })
	for _, d := range r.decoders {
		if d.byFile && isFraction(d.field.Type) {
			at := slices.Index(fractions, d.position)
			comma := commas && at >= 0 && marks[at]&asCommaDouble != 0
			d.quick, d.parse = !comma, o.numberParser(d.field.Type, comma)
		}
	}
	return err
}

// examineFile folds the values of some columns of the open file, in its first rows. All its splits share the answer.
func (r *reader) examineFile(rows int, positions []int, start evidence, add func(evidence, []byte) evidence) ([]evidence, error) {
	if len(positions) == 0 {
		return nil, nil
	}
	file := r.source.Split.File
	return format.Cached(cmp.Or(r.in.Cache, &r.options.heads), fmt.Sprint("csv spellings:", file.Path, positions, start, r.dataStart, r.width, r.in.Options), func() ([]evidence, error) {
		t := table{source: textfile.NewSource(context.WithoutCancel(r.ctx), r.in, r.options.Charset), options: r.options, mode: textfile.Permissive}
		defer t.source.Close()
		if err := t.source.Open(textfile.Whole(file)); err != nil {
			return nil, err
		}
		h, err := r.options.readHead(t.source)
		if err != nil {
			return nil, err
		}
		t.start(h, r.dataStart, r.width)
		found := slices.Repeat([]evidence{start}, len(positions))
		var c cells
		for more := true; more && rows > 0; {
			if more, err = t.advance(math.MaxInt64); err != nil {
				return nil, err
			}
			some := t.rows[:min(rows, len(t.rows))]
			rows -= len(some)
			for i, position := range positions {
				t.gather(&c, some, position, false)
				for _, span := range c.spans {
					if value := text.Trim(t.text.Data[span.Offset():span.End()]); len(value) > 0 {
						found[i] = add(found[i], value)
					}
				}
			}
		}
		return found, nil
	})
}
