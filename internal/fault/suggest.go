package fault

import (
	"fmt"
	"strings"
)

// DidYouMean gives `; did you mean "x"?` for the candidate nearest to name, or "." if none is near.
func DidYouMean(name string, candidates []string) string {
	// A candidate that shares no letter with a short name is no suggestion.
	best, least := "", min(max(2, len(name)/3)+1, max(1, len(name)))
	for _, candidate := range candidates {
		if d := Distance([]rune(strings.ToLower(name)), []rune(strings.ToLower(candidate))); d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return "."
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// Distance is the Levenshtein distance.
func Distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i, x := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j, y := range b {
			if x != y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
