package scan

import (
	"testing"

	"github.com/shoal-engine/shoal/io/format"
)

func TestTaperCutsOnlyTheLastDivisibleSplitsAndLosesNoRow(t *testing.T) {
	const rows = 1001
	split := func(number int64, divisible bool) format.Split {
		return format.Split{Start: number * rows, End: (number + 1) * rows, Divisible: divisible}
	}
	splits := [][]format.Split{{split(0, true), split(1, true)}, nil, {split(0, false), split(1, true)}}
	taper(splits, 4)
	for f, want := range []int{1 + 4, 0, 1 + 4} {
		var end int64
		for _, piece := range splits[f] {
			if piece.Start != end {
				t.Errorf("file %d has a split from %d after one up to %d", f, piece.Start, end)
			}
			end = piece.End
		}
		if len(splits[f]) != want || want > 0 && end != 2*rows {
			t.Errorf("file %d has %d splits up to row %d, want %d splits", f, len(splits[f]), end, want)
		}
	}
}
