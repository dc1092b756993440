package window

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// choice says which row a function takes its value from: the nth of those from up to to,
// counting from 1 at the front or from -1 at the back.
type choice struct{ from, to, nth int }

// picker chooses for one row, whose partition and frame it is given.
type picker func(row int, partition, frame choice, argument int) choice

var pickers = map[string]picker{
	"lead":        shifted,
	"lag":         func(row int, partition, frame choice, by int) choice { return shifted(row, partition, frame, -by) },
	"nth_value":   func(_ int, _, frame choice, n int) choice { return choice{frame.from, frame.to, n} },
	"first_value": func(_ int, _, frame choice, _ int) choice { return choice{frame.from, frame.to, 1} },
	"last_value":  func(_ int, _, frame choice, _ int) choice { return choice{frame.from, frame.to, -1} },
}

func shifted(row int, partition, _ choice, by int) choice {
	switch {
	case by > 0:
		return choice{row + 1, partition.to, by}
	case by < 0:
		return choice{partition.from, row, by}
	default:
		return choice{row, row + 1, 1}
	}
}

// nthBetween is the nth of the numbers from low up to high, counted as in choice.
func nthBetween(low, high, nth int) (number int, found bool) {
	number = low + nth - 1
	if nth < 0 {
		number = high + nth
	}
	return number, number >= low && number < high
}

// compilePickerArgs computes a call's value, and its default for when there is no such row.
func compilePickerArgs(w *operator.Worker, call plan.WindowCall) (*expr.Program, error) {
	otherwise := plan.LiteralOf(call.Args[0].Type, vector.Null)
	if len(call.Args) > 2 {
		otherwise = call.Args[2]
	}
	return expr.Compile(w.Functions, &w.Position, call.Args[0], otherwise)
}

// picking evaluates a function that copies another row's value.
func picking(w *operator.Worker, pick picker, call plan.WindowCall) (evaluator, error) {
	args, err := compilePickerArgs(w, call)
	argument := intArgument(call, 1, 1)
	var (
		frames          frames
		values          vector.Vector
		counted, before []int32 // the rows that count, and how many of them precede each row
	)
	return func(rows *sortedRows, out *vector.Vector) error {
		in, err := args.Eval(&rows.Batch)
		if err != nil {
			return err
		}
		values.Reset(call.Args[0].Type, 0)
		values.Append(in.Columns[0])
		if isShift(call) && !call.IgnoreNulls {
			shiftRows(rows, shiftOf(call), &values, in.Columns[1], out)
			return nil
		}
		counted, before = counted[:0], memory.Resize(before, rows.Len+1)
		for row := range before {
			before[row] = int32(len(counted))
			if row < rows.Len && (!call.IgnoreNulls || !values.IsNull(row)) {
				counted = append(counted, int32(row))
			}
		}
		frames.find(rows, call)
		codes := out.ResetDictionary(&values, 0, rows.Len)
		rows.eachPartition(func(from, to int) {
			for row := from; row < to; row++ {
				frame := choice{from: int(frames.starts[row]), to: int(frames.ends[row])}
				c := pick(row, choice{from: from, to: to}, frame, argument)
				if at, found := nthBetween(int(before[c.from]), int(before[c.to]), c.nth); found {
					codes[row] = counted[at]
				} else {
					codes[row] = int32(values.Len)
					values.AppendRow(in.Columns[1], row)
				}
			}
		})
		return nil
	}, err
}

// shiftOf is how many rows ahead a lead or a lag looks.
func shiftOf(call plan.WindowCall) int {
	if call.Name == "lag" {
		return -intArgument(call, 1, 1)
	}
	return intArgument(call, 1, 1)
}

// shiftRows is picking where every row counts, so that nothing needs to be searched for. It appends to values.
func shiftRows(rows *sortedRows, by int, values, defaults, out *vector.Vector) {
	codes := out.ResetDictionary(values, 0, rows.Len)
	for row := range codes {
		codes[row] = int32(row + by)
	}
	var outside []int32
	rows.eachPartition(func(from, to int) {
		if by > 0 {
			from = max(from, to-by)
		} else {
			to = min(to, from-by)
		}
		for row := from; row < to; row++ {
			codes[row] = int32(values.Len + len(outside))
			outside = append(outside, int32(row))
		}
	})
	values.AppendRows(defaults, outside)
}
