package physical_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// operatorCase is one operator over small inputs, with the rows that it must yield.
//
// run checks those rows with the inputs in every layout: batch size, encoding and settings. It then puts random NULLs
// into the inputs, and makes the first input longer than a batch, and checks that all layouts still agree.
type operatorCase struct {
	op      plan.Op
	inputs  []table
	output  []types.Type
	want    string // as in table.rows
	ordered bool   // the order of the rows counts
}

// table has its rows separated by commas and its values by spaces. A dash is NULL, and an array's elements are as in [1;2].
type table struct {
	columns []types.Type
	rows    string
}

// layout is one of the ways in which the same rows can reach an operator.
type layout struct {
	batchRows int
	encoding  string
	settings  settings.Values
}

var encodings = map[string]func(*rand.Rand, types.Type, []vector.Value) *vector.Vector{
	"flat": func(_ *rand.Rand, t types.Type, values []vector.Value) *vector.Vector { return vector.Of(t, values...) },
	// What lies under a NULL is arbitrary, and a mask may mark no row at all.
	"masked": func(random *rand.Rand, t types.Type, values []vector.Value) *vector.Vector {
		filled := slices.Clone(values)
		for i := range filled {
			if filled[i].Null {
				filled[i] = values[random.IntN(len(values))]
			}
		}
		v := vector.Of(t, filled...)
		for i := range v.MakeNulls() {
			v.Nulls[i] = values[i].Null
		}
		return v
	},
	// A dictionary's entries may come in any order, repeat, or be unused.
	"dictionary": func(random *rand.Rand, t types.Type, values []vector.Value) *vector.Vector {
		entries, v := make([]vector.Value, len(values)+1), new(vector.Vector)
		order := random.Perm(len(entries))
		entries[order[len(values)]] = vector.Null
		for row, value := range values {
			entries[order[row]] = value
		}
		codes := v.ResetDictionary(vector.Of(t, entries...), 0, len(values))
		for row := range codes {
			codes[row] = int32(order[row])
		}
		return v
	},
	// Equal values share an entry, so a column of one value is a constant.
	"compact dictionary": func(_ *rand.Rand, t types.Type, values []vector.Value) *vector.Vector {
		var entries []vector.Value
		codeOf, codes := map[string]int32{}, make([]int32, len(values))
		for row, value := range values {
			key := fmt.Sprint(value)
			if _, known := codeOf[key]; !known {
				codeOf[key] = int32(len(entries))
				entries = append(entries, value)
			}
			codes[row] = codeOf[key]
		}
		v := new(vector.Vector)
		copy(v.ResetDictionary(vector.Of(t, entries...), vector.NewPermanentDictID(), len(values)), codes)
		return v
	},
}

func layouts(batchSizes ...int) (all []layout) {
	shuffledAndSpilling := settings.Values{
		"join.broadcast_limit": "0", "memory": "16KB", "rules.thresholds": "low", "shuffle.partitions": "3",
	}
	for _, batchRows := range batchSizes {
		for _, encoding := range []string{"flat", "masked", "dictionary", "compact dictionary"} {
			all = append(all, layout{batchRows, encoding, nil}, layout{batchRows, encoding, shuffledAndSpilling})
		}
	}
	return all
}

func (c operatorCase) run(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	inputs := make([][][]vector.Value, len(c.inputs))
	for i, input := range c.inputs {
		inputs[i] = input.parse()
	}
	check := func(inputs [][][]vector.Value, want []string, layouts []layout) {
		t.Helper()
		for _, l := range layouts {
			if got := c.execute(t, random, inputs, l); !slices.Equal(got, want) {
				t.Fatalf("in the layout %v\ngot  %d rows: %.400s\nwant %d rows: %.400s",
					l, len(got), strings.Join(got, ", "), len(want), strings.Join(want, ", "))
			}
		}
	}
	want := strings.Split(c.want, ", ")
	if !c.ordered {
		slices.Sort(want)
	}
	check(inputs, want, layouts(1, 2, 3, vector.BatchRows))

	plain := layout{batchRows: vector.BatchRows, encoding: "flat"}
	for _, nullShare := range []float64{0.2, 0.5, 1} {
		withNulls := make([][][]vector.Value, len(inputs))
		for i, rows := range inputs {
			withNulls[i] = addNulls(random, rows, nullShare)
		}
		check(withNulls, c.execute(t, random, withNulls, plain), layouts(1, 3))
	}

	long := slices.Clone(inputs)
	long[0] = slices.Repeat(inputs[0], vector.BatchRows/len(inputs[0])+2)
	check(long, c.execute(t, random, long, plain), layouts(vector.BatchRows-1))
}

func addNulls(random *rand.Rand, rows [][]vector.Value, share float64) (changed [][]vector.Value) {
	for _, row := range rows {
		row = slices.Clone(row)
		for c := range row {
			if random.Float64() < share {
				row[c] = vector.Null
			}
		}
		changed = append(changed, row)
	}
	return changed
}

// execute runs the operator as a query, and formats its rows as want has them.
func (c operatorCase) execute(t *testing.T, random *rand.Rand, inputs [][][]vector.Value, l layout) (rows []string) {
	t.Helper()
	root := &plan.Node{Op: c.op, Schema: schemaOf(c.output)}
	for i, input := range c.inputs {
		values := new(plan.Values)
		for batchRows := range slices.Chunk(inputs[i], l.batchRows) {
			batch := &vector.Batch{Len: len(batchRows)}
			for column, columnType := range input.columns {
				cells := make([]vector.Value, len(batchRows))
				for r, row := range batchRows {
					cells[r] = row[column]
				}
				batch.Columns = append(batch.Columns, encodings[l.encoding](random, columnType, cells))
			}
			values.Batches = append(values.Batches, batch)
		}
		root.Inputs = append(root.Inputs, &plan.Node{Op: values, Schema: schemaOf(input.columns)})
	}
	job := adaptive.NewJob(t.Context(), nil)
	defer job.Close(nil)
	query := adaptive.Query{Plan: root, Settings: l.settings, Functions: &function.Env{Zone: time.UTC}}
	_, err := job.Run(t.Context(), query, func(batch *vector.Batch) error {
		if batch.Len == 0 || batch.Len > vector.BatchRows {
			return fmt.Errorf("a batch has %d rows", batch.Len)
		}
		rows = appendFormatted(rows, batch)
		return nil
	})
	if err != nil {
		t.Fatalf("in the layout %v: %v", l, err)
	}
	if !c.ordered {
		slices.Sort(rows)
	}
	return rows
}

func appendFormatted(rows []string, batch *vector.Batch) []string {
	lines := make([][]byte, batch.Len)
	for _, column := range batch.Columns {
		column = column.Flat(new(vector.Vector))
		for row := range lines {
			if column.IsNull(row) {
				lines[row] = append(lines[row], " -"...)
			} else {
				lines[row] = text.Append(append(lines[row], ' '), column, row, time.UTC)
			}
		}
	}
	for _, line := range lines {
		rows = append(rows, string(line[1:]))
	}
	return rows
}

func schemaOf(columns []types.Type) (schema types.Schema) {
	for i, t := range columns {
		schema = append(schema, types.Field{Name: fmt.Sprint("c", i), Type: t})
	}
	return schema
}

func (t table) parse() (rows [][]vector.Value) {
	for line := range strings.SplitSeq(t.rows, ", ") {
		var row []vector.Value
		for _, cell := range strings.Fields(line) {
			row = append(row, parseValue(cell))
		}
		rows = append(rows, row)
	}
	return rows
}

func parseValue(cell string) vector.Value {
	if cell == "-" {
		return vector.Null
	}
	if elements, isArray := strings.CutPrefix(cell, "["); isArray {
		var array vector.Value
		for element := range strings.FieldsFuncSeq(elements, func(r rune) bool { return r == ';' || r == ']' }) {
			array.Items = append(array.Items, parseValue(element))
		}
		return array
	}
	if number, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return vector.Value{Int: number}
	}
	return vector.Value{Text: cell}
}
