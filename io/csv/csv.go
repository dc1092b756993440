// Package csv reads and writes delimited text. It finds each file's separator and header by itself,
// cuts rows into fields with bit masks, and then parses a column at a time.
package csv

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/store"
)

func init() { format.Register("csv", Format{}) }

// Format is the format "csv".
type Format struct{}

// MaxColumns is the most columns that a file may have.
const MaxColumns = 20480

// What Describe tells readers, unless the schema was declared.
const (
	evidenceOption = "shoal.evidence" // a line for each column: a number, and its quoted name
	guessedOption  = "shoal.guessed"
)

// column is what a survey learns of one column.
type column struct {
	name     string
	file     string
	evidence evidence
	spare    bool // only a separator at the end of each row
}

// Describe implements format.Format.
func (Format) Describe(ctx context.Context, in format.Input, files []store.Entry, declared types.Schema) (format.Description, error) {
	o, err := parseOptions(in)
	if err != nil {
		return format.Description{}, err
	}
	found, d, sampled, err := textfile.Survey(ctx, in, &o.Common, files, o.cut, func(s *textfile.Source, limit int64) ([]column, int64, error) {
		return o.look(ctx, in, s, limit, len(declared) > 0)
	})
	delete(d.Options, evidenceOption)
	delete(d.Options, guessedOption)
	if d.Schema = declared; err != nil || len(declared) > 0 {
		return d, err
	}
	var lines []string
	columns := mergeColumns(found)
	interdependent := settleMarks(columns) // which a reader of some columns could not verify
	interdependent = spellByFile(columns, found) || interdependent
	for _, c := range columns {
		if !c.spare || c.evidence&sawValue != 0 {
			t, _ := c.evidence.resolve()
			d.Schema = append(d.Schema, types.Field{Name: c.name, Type: t})
			lines = append(lines, fmt.Sprintf("%d %q\n", c.evidence, c.name))
		}
	}
	d.Options[evidenceOption] = strings.Join(lines, "")
	switch {
	case sampled && (len(d.Schema) == 0 || interdependent):
		in.Options = d.Options
		in.Options[format.Exact] = "true"
		return Format{}.Describe(ctx, in, files, nil)
	case len(d.Schema) == 0:
		return d, fault.New("UNABLE_TO_INFER_SCHEMA", "%s is empty; declare a schema to read it", textfile.Name(files))
	case sampled:
		d.Guessed, d.Options[guessedOption] = true, "true"
	}
	return d, nil
}

// mergeColumns matches the columns of several files or splits by name.
func mergeColumns(found [][]column) []column {
	var merged []column
	positions := map[string]int{}
	for _, columns := range found {
		for _, c := range columns {
			if at, ok := positions[strings.ToLower(c.name)]; ok {
				merged[at].evidence, merged[at].spare = merged[at].evidence.and(c.evidence), merged[at].spare && c.spare
			} else {
				positions[strings.ToLower(c.name)], merged = len(merged), append(merged, c)
			}
		}
	}
	return merged
}

// look gathers evidence of types. With a declared schema it only counts, and leaves malformed rows to the reader.
func (o *options) look(ctx context.Context, in format.Input, source *textfile.Source, limit int64, declared bool) (columns []column, count int64, err error) {
	h, err := o.headOf(ctx, in, source)
	if err != nil {
		return nil, 0, err
	}
	columns = make([]column, len(h.names))
	for i, name := range h.names {
		columns[i] = column{name: name, file: source.Split.File.Path, evidence: o.candidates(h), spare: h.spare && i == len(h.names)-1}
	}
	t := table{source: source, options: o, mode: o.Mode}
	if declared {
		t.mode, columns = textfile.Permissive, nil
	}
	t.start(h, h.dataStart, len(h.names))
	var examiner examiner
	for more := true; more; {
		if more, err = t.advance(limit); err != nil {
			return nil, 0, err
		}
		count += int64(len(t.rows))
		for i := range columns {
			if c := &columns[i]; len(t.rows) > 0 && c.evidence != c.evidence.asText() {
				c.evidence = examiner.examine(&t, i, c.evidence)
			}
		}
	}
	return columns, count, nil
}

// examiner gathers evidence about as quickly as a reader parses.
type examiner struct {
	cells   cells
	decoder decoder
	others  []int32
}

// examine adds a column's values in the table's rows to e.
func (x *examiner) examine(t *table, column int, e evidence) evidence {
	const few = 8
	t.gather(&x.cells, t.rows, column, false)
	spans := x.cells.spans
	add := func(rows []int32) {
		for _, i := range rows {
			e = e.with(t.options, t.text.Data[spans[i].Offset():spans[i].End()])
		}
	}
	add(vector.AllRows(min(few, len(spans))))
	// Once a type leads, its plainest values say nothing new, unless they rule out a spelling that could yet replace it.
	leading, spelling := e.resolve()
	if spelling == 0 || e&(asDatePattern|asTimePattern) != 0 || spelling != asLong && e&asCommaDouble != 0 {
		add(vector.AllRows(len(spans)))
		return e
	}
	x.decoder.field.Type, x.decoder.quick, x.decoder.zone = leading, true, civil.In(nil)
	x.decoder.out.Reset(leading, len(spans))
	x.others = x.decoder.decodeQuickly(t.text.Data[:t.textEnd], spans, x.others[:0])
	add(x.others)
	return e
}

// Split implements format.Format.
func (Format) Split(ctx context.Context, in format.Input, file store.Entry, _ format.Request) ([]format.Split, format.Skipped, error) {
	o, err := parseOptions(in)
	if err != nil {
		return nil, format.Skipped{}, err
	}
	splits, err := textfile.Split(ctx, in, &o.Common, file, o.cut)
	return splits, format.Skipped{}, err
}

func (o *options) cut(source *textfile.Source) (int, func([]byte) int, error) {
	h, err := o.readHead(source)
	if err != nil {
		return 0, nil, err
	}
	return h.dataStart, h.findRow, nil
}

// headOf gives the head of the file in which a source has just opened a split.
func (o *options) headOf(ctx context.Context, in format.Input, source *textfile.Source) (*head, error) {
	if source.Split.Start == 0 && !source.EndsEarly() {
		return o.readHead(source)
	}
	key := fmt.Sprint("csv head:", source.Split.File.Path, in.Options)
	return format.Cached(cmp.Or(in.Cache, &o.heads), key, func() (*head, error) {
		whole := textfile.NewSource(context.WithoutCancel(ctx), in, o.Charset)
		defer whole.Close()
		if err := whole.Open(textfile.Whole(source.Split.File)); err != nil {
			return nil, err
		}
		return o.readHead(whole)
	})
}
