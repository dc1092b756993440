package csv

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// Each file may have its own decimal mark, and its own order of day and month. That goes for declared columns,
// and for inferred columns whose files agree on a type but not on its format. When a decoder meets the first
// value that depends on the format, the reader looks through that column of the file for a value that settles it.

// The pairs of formats between which a file must decide.
const (
	eitherMark  = asDouble | asCommaDouble
	eitherOrder = asDayFirst | asMonthFirst
)

func isFractional(t types.Type) bool { return t.IsFloating() || t.Kind == types.KindDecimal }

// allowFormatPerFile gives a type to the merged columns that are text only because their files differ in
// format. It reports whether there may be such columns, since a sample is not enough to decide on them.
func allowFormatPerFile(merged []column, perSplit [][]column) (possible bool) {
	byNameAndFile := map[string]map[string]evidence{}
	for _, c := range merged {
		if c.evidence.isText() {
			byNameAndFile[strings.ToLower(c.name)] = map[string]evidence{}
		}
	}
	for _, columns := range perSplit {
		for _, c := range columns {
			files := byNameAndFile[strings.ToLower(c.name)]
			if files == nil || !c.evidence.has(sawValue) {
				continue
			}
			if earlier, ok := files[c.file]; ok {
				c.evidence = c.evidence.merge(earlier)
			}
			files[c.file] = c.evidence
		}
	}
	for i, c := range merged {
		files := byNameAndFile[strings.ToLower(c.name)]
		if len(files) < 2 {
			continue
		}
		allDates, allNumbers, allSettled := true, true, true
		for _, e := range files {
			_, valueFormat := e.resolve()
			allDates = allDates && e.has(anyDate)
			allNumbers = allNumbers && e.has(eitherMark)
			allSettled = allSettled && valueFormat.has(asLong|eitherMark|anyDate)
		}
		possible = possible || allDates || allNumbers
		if allSettled && allDates {
			merged[i].evidence |= asPlainDate | formatPerFile
		} else if allSettled && allNumbers {
			merged[i].evidence |= asDouble | formatPerFile
		}
	}
	return possible
}

// newPerFileDecoder makes a decoder that follows the format of whichever file is open.
func (r *reader) newPerFileDecoder(f types.Field) *decoder {
	d := r.options.newDecoder(f)
	switch {
	case f.Type.IsDatetime() && r.options.PatternOf(f.Type) == nil:
		d.parse = r.perFileDateParser(d, d.parse)
	case isFractional(f.Type) && !r.options.decimalGiven:
		d.parse, d.detectsMark = r.perFileNumberParser(d, d.parse), true
	}
	return d
}

// resetFormat makes a decoder forget the format of the file before.
func (r *reader) resetFormat(d *decoder) {
	d.fileFormat, d.allowsGroups = 0, false
	if !d.detectsMark {
		return
	}
	// The fast path would read 12.000 as twelve, so it must wait wherever a decimal comma is possible.
	d.fastPath = r.head.separator != ";" || !r.head.hasComma && !r.options.inferred
	if d.fastPath {
		d.fileFormat = asDouble
	}
}

func (r *reader) perFileDateParser(d *decoder, parseISO textfile.Parser) textfile.Parser {
	return func(s []byte, out *vector.Vector, row int) bool {
		date, ok := splitDate(text.Trim(s))
		if !ok || date.ordered {
			return parseISO(s, out, row) || ok && d.storeDate(date, asPlainDate, out, row)
		}
		if d.fileFormat == 0 {
			d.fileFormat = cmp.Or(r.formatsInFile(d.position, eitherOrder), eitherOrder)
		}
		return d.fileFormat != eitherOrder && d.storeDate(date, d.fileFormat, out, row)
	}
}

func (r *reader) perFileNumberParser(d *decoder, parsePlain textfile.Parser) textfile.Parser {
	parseComma := withDecimalMark(parsePlain, ',')
	parseGrouped := withDecimalMark(parsePlain, '.')
	return func(s []byte, out *vector.Vector, row int) bool {
		if d.fileFormat != asDouble && d.fileFormat != asCommaDouble && !bytes.ContainsAny(s, ".,"+groupSpaces) {
			return parsePlain(s, out, row)
		}
		if d.fileFormat == 0 {
			d.fileFormat = r.decimalMarkOf(d.position)
			d.fastPath = d.fileFormat == asDouble
		}
		if d.fileFormat == asCommaDouble {
			return parseComma(s, out, row)
		}
		if d.fileFormat != asDouble {
			return false
		}
		if !d.allowsGroups && bytes.IndexByte(s, ',') >= 0 {
			// 1,250 is more than a thousand only if another value of the column proves the decimal point.
			d.allowsGroups = r.formatsInFile(d.position, eitherMark) == asDouble
			if !d.allowsGroups {
				return false
			}
		}
		return parseGrouped(s, out, row)
	}
}

// decimalMarkOf returns the format of a column of numbers, or eitherMark if the column cannot be read safely.
// Values such as 52.123 fit both marks. They are read with the point, unless another declared column has decimal
// commas: then 52.123 may well mean 52123, and the user must say.
func (r *reader) decimalMarkOf(position int) evidence {
	own := r.formatsInFile(position, eitherMark)
	if own != eitherMark {
		return cmp.Or(own, asDouble) // If the marks are mixed, the first comma is reported.
	}
	for _, f := range r.declared {
		other, found := r.positions[strings.ToLower(f.Name)]
		if found && other < r.width && isFractional(f.Type) && r.formatsInFile(other, eitherMark) == asCommaDouble {
			return eitherMark
		}
	}
	return asDouble
}

// formatsInFile returns those of a pair of formats that fit a column of the open file. All of the
// file's splits share the answer. A failure to read the file is left in r.failed.
func (r *reader) formatsInFile(position int, pair evidence) evidence {
	key := fmt.Sprint("csv formats:", r.source.Split.File.Path, position, pair, r.dataStart, r.width, r.in.Options)
	fitting, err := format.Cached(cmp.Or(r.in.Cache, &r.options.ownCache), key, func() (evidence, error) {
		return r.scanFormats(position, pair)
	})
	r.failed = cmp.Or(r.failed, err)
	return fitting
}

// scanFormats reads a column from the start of the file, and stops after the buffer that rules out a format.
func (r *reader) scanFormats(position int, pair evidence) (evidence, error) {
	source := textfile.NewSource(context.WithoutCancel(r.ctx), r.in, r.options.Charset)
	defer source.Close()
	if err := source.Open(textfile.Whole(r.source.Split.File)); err != nil {
		return 0, err
	}
	t := tokenizer{source: source, options: r.options, mode: textfile.Permissive}
	t.start(r.head, r.dataStart, r.width)
	var c cells
	fitting := pair
	for fitting == pair {
		if more, err := t.advance(math.MaxInt64); !more || err != nil {
			return fitting, err
		}
		t.gather(&c, t.rows, position, false)
		for _, span := range c.spans {
			fitting &= r.options.formatsOf(text.Trim(t.value(span)), pair)
		}
	}
	return fitting, nil
}

// formatsOf returns those of a pair of formats that a value fits. A value that
// fits neither is malformed, and says nothing of the others, so it leaves both.
func (o *options) formatsOf(value []byte, pair evidence) evidence {
	if len(value) == 0 {
		return pair
	}
	if pair == eitherOrder {
		return cmp.Or(dateFormats(value)&pair, pair)
	}
	fits := o.numberFormats(value)
	if fits.has(asGroupedDouble) { // 1,250 may be a thousand and more.
		fits |= asDouble
	}
	if !fits.has(sawDecimalComma) && !fits.has(asDouble) { // 10.100.200.250 is no proof of a decimal comma.
		return pair
	}
	return cmp.Or(fits&pair, pair)
}
