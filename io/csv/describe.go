package csv

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/store"
)

// Describe passes what it finds to the readers in these options, since a plan carries options to other machines.
const (
	columnsKey = "shoal.columns" // a line for each column: its evidence as a number, and its quoted name
	schemaKey  = "shoal.schema"  // how the schema came about, unless it was declared

	schemaExact   = "exact"   // it was inferred from all rows
	schemaGuessed = "guessed" // it was inferred from a sample
)

func appendColumnLine(lines []byte, name string, e evidence) []byte {
	return fmt.Appendf(lines, "%d %q\n", e, name)
}

// loadDescription reads what Describe has left in the options.
func (o *options) loadDescription(given format.Options) {
	o.inferred = given[schemaKey] != ""
	o.guessed = given[schemaKey] == schemaGuessed
	for line := range strings.Lines(given[columnsKey]) {
		number, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		e, _ := strconv.Atoi(number)
		name, _ := strconv.Unquote(quoted)
		o.columns = append(o.columns, name)
		o.evidence = append(o.evidence, evidence(e))
	}
}

// withDeclaredNames replaces what an earlier Describe left in the options by the names of a declared schema,
// if there is one. The names help to find each file's separator and header.
func withDeclaredNames(given format.Options, declared types.Schema) format.Options {
	var lines []byte
	for _, f := range declared {
		lines = appendColumnLine(lines, f.Name, 0)
	}
	options := format.Options{}
	maps.Copy(options, given)
	options[columnsKey] = string(lines)
	delete(options, schemaKey)
	return options
}

// column is what inference has learned of one column, in one split or in all of them.
type column struct {
	name     string
	file     string
	evidence evidence
	trailing bool // it has no name, and may be only a separator at the end of each row

	// With the option prefersDecimal, these are the digits that the values need under each decimal mark.
	pointSize, commaSize textfile.DecimalSize
}

// inferredType is the type of all the column's values.
func (c *column) inferredType(prefersDecimal bool) types.Type {
	t, valueFormat := c.evidence.resolve()
	if t.Kind != types.KindDouble || !prefersDecimal {
		return t
	}
	size := c.pointSize
	if c.evidence.has(formatPerFile) {
		size.Merge(c.commaSize)
	} else if valueFormat == asCommaDouble {
		size = c.commaSize
	}
	return size.Type()
}

// measure adds the digits of the column's values in the tokenizer's present rows.
func (c *column) measure(t *tokenizer, position int, values *cells) {
	var room [48]byte
	t.gather(values, t.rows, position, false)
	for _, span := range values.spans {
		value := text.Trim(t.value(span))
		if plain, ok := toPlainNumber(room[:0], value, '.'); ok {
			c.pointSize.Add(plain)
		}
		if plain, ok := toPlainNumber(room[:0], value, ','); ok {
			c.commaSize.Add(plain)
		}
	}
}

// Describe implements format.Format.
func (Format) Describe(
	ctx context.Context, in format.Input, files []store.Entry, declared types.Schema,
) (format.Description, error) {
	names := declared
	if format.VariantColumn.IsGiven(in.Options) {
		names = nil // They are not those of the files' fields.
	}
	in.Options = withDeclaredNames(in.Options, names)
	o, err := parseOptions(in)
	if err == nil && o.VariantColumn != "" {
		declared, err = o.VariantSchema(declared)
	}
	if err != nil {
		return format.Description{}, err
	}
	infer := func(source *textfile.Source, limit int64) ([]column, int64, error) {
		return o.inferSplit(ctx, in, source, limit, len(declared) > 0)
	}
	perSplit, d, sampled, err := textfile.Sample(ctx, in, &o.Common, files, o.findBoundaries, infer)
	if err != nil || len(declared) > 0 {
		d.Schema = declared
		return d, err
	}
	columns := mergeColumns(perSplit)
	needsAllRows := allowFormatPerFile(columns, perSplit) || o.prefersDecimal
	var lines []byte
	for _, c := range columns {
		if !c.trailing || c.evidence.has(sawValue) {
			d.Schema = append(d.Schema, types.Field{Name: c.name, Type: c.inferredType(o.prefersDecimal)})
			lines = appendColumnLine(lines, c.name, c.evidence)
		}
	}
	d.Options[columnsKey], d.Options[schemaKey] = string(lines), schemaExact
	switch {
	case sampled && (len(d.Schema) == 0 || needsAllRows):
		in.Options = d.Options
		in.Options[format.Exact] = "true"
		return Format{}.Describe(ctx, in, files, nil)
	case len(d.Schema) == 0:
		return d, fault.New("UNABLE_TO_INFER_SCHEMA", "%s is empty; declare a schema to read it", textfile.Name(files))
	case sampled:
		d.Guessed, d.Options[schemaKey] = true, schemaGuessed
	}
	return d, nil
}

// mergeColumns matches the columns of several files or splits by name.
func mergeColumns(perSplit [][]column) []column {
	var merged []column
	positions := map[string]int{}
	for _, columns := range perSplit {
		for _, c := range columns {
			at, known := positions[strings.ToLower(c.name)]
			if !known {
				positions[strings.ToLower(c.name)] = len(merged)
				merged = append(merged, c)
				continue
			}
			merged[at].evidence = merged[at].evidence.merge(c.evidence)
			merged[at].trailing = merged[at].trailing && c.trailing
			merged[at].pointSize.Merge(c.pointSize)
			merged[at].commaSize.Merge(c.commaSize)
		}
	}
	return merged
}

// inferSplit gathers evidence of types from the rows of a split, up to a limit in bytes. With a
// declared schema it only counts the rows, and leaves malformed ones for the reader to report.
func (o *options) inferSplit(
	ctx context.Context, in format.Input, source *textfile.Source, limit int64, declared bool,
) (columns []column, rows int64, err error) {
	h, err := o.headOf(ctx, in, source)
	if err != nil {
		return nil, 0, err
	}
	t := tokenizer{source: source, options: o, mode: textfile.Permissive}
	if !declared {
		t.mode = o.Mode
		for i, name := range h.names {
			trailing := h.trailingSeparator && i == len(h.names)-1
			columns = append(columns, column{
				name: name, file: source.Split.File.Path, evidence: o.candidates(h.separator), trailing: trailing,
			})
		}
	}
	t.start(h, h.dataStart, len(h.names))
	var inferrer columnInferrer
	for more := true; more; {
		if more, err = t.advance(limit); err != nil {
			return nil, 0, err
		}
		rows += int64(len(t.rows))
		for i := range columns {
			c := &columns[i]
			if len(t.rows) > 0 && !c.evidence.isText() {
				c.evidence = inferrer.addRows(&t, i, c.evidence)
			}
			if o.prefersDecimal && c.evidence.has(anyNumber) {
				c.measure(&t, i, &inferrer.cells)
			}
		}
	}
	for i := range columns {
		// Whole numbers must not rule out a decimal comma in other files, whatever this file's separator is.
		if c := &columns[i]; c.evidence.has(asLong) && c.evidence.has(asDouble) && !o.decimalGiven {
			c.evidence |= asCommaDouble
		}
	}
	return columns, rows, nil
}

// columnInferrer gathers evidence about as quickly as a reader parses. Once the first values have
// suggested a type, it runs that type's fast parser, and examines only the values that the parser declines.
type columnInferrer struct {
	cells    cells
	decoder  decoder
	declined []int32
}

// addRows adds a column's values in the tokenizer's present rows to e.
func (x *columnInferrer) addRows(t *tokenizer, column int, e evidence) evidence {
	const firstValues = 8
	t.gather(&x.cells, t.rows, column, false)
	spans := x.cells.spans
	add := func(rows []int32) {
		for _, i := range rows {
			e = e.add(t.options, t.value(spans[i]))
		}
	}
	add(vector.AllRows(min(firstValues, len(spans))))
	likelyType, valueFormat := e.resolve()
	if valueFormat == 0 || !e.allowsFastPath() {
		add(vector.AllRows(len(spans)))
		return e
	}
	x.decoder.field.Type, x.decoder.fastPath, x.decoder.zone = likelyType, true, civil.In(nil)
	x.decoder.out.Reset(likelyType, len(spans))
	x.declined = x.decoder.decodeFast(t.text.Data[:t.textEnd], spans, x.declined[:0])
	add(x.declined)
	return e
}
