package scan

import (
	"slices"

	"github.com/shoal-engine/shoal/io/format"
)

// taper cuts the last splits of a scan finer, given those of each file. Workers end their long splits at different
// times, and the short ones then keep them all busy to the end. Cutting every split would repeat more work, since each
// worker that enters a row group must decode its dictionaries.
func taper(splits [][]format.Split, slots int) {
	const pieces = 4
	left := slots/2 + 1
	for f := len(splits) - 1; f >= 0 && left > 0 && slots > 1; f-- {
		whole := max(len(splits[f])-left, 0)
		left -= len(splits[f]) - whole
		tapered := slices.Clone(splits[f][:whole])
		for _, split := range splits[f][whole:] {
			if split.Divisible {
				tapered = split.AppendPieces(tapered, pieces)
			} else {
				tapered = append(tapered, split)
			}
		}
		splits[f] = tapered
	}
}
