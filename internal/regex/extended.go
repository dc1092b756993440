package regex

import (
	"fmt"
	"slices"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// SearchLimit is how long one search of an [Extended] may take. Such a search can take exponential time.
// All the searches in one text share that limit too, with a little more for each byte of a long text.
const (
	SearchLimit  = 5 * time.Second
	limitPerByte = 2 * time.Microsecond
)

// Extended matches the expressions that no linear-time matcher can: those with lookaround, back references,
// atomic groups or possessive quantifiers. It has the methods of [Matcher], and likewise serves one goroutine.
// A search that runs too long finds nothing, and sets Err.
type Extended struct {
	Err error

	re *regexp2.Regexp
	// The library counts in characters, and callers in bytes.
	runes   []rune
	offsets []int // of each character, and last the text's length
	groups  []int
	started time.Time // when First was last called
}

// CompileExtended reads an expression in the syntax of package regexp, with those additions.
func CompileExtended(source string) (*Extended, error) {
	re, err := regexp2.Compile(source, regexp2.RE2, regexp2.OptionMaintainCaptureOrder())
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = SearchLimit
	return &Extended{re: re}, nil
}

// SubexpNames lists the names of the groups, from group 0 on. A group without a name goes by its number.
func (e *Extended) SubexpNames() []string { return e.re.GetGroupNames() }

// Matches reports whether some part of s matches.
func (e *Extended) Matches(s string) bool {
	found, err := e.re.MatchString(s)
	e.Err = err
	return found
}

// First is [Matcher.First].
func (e *Extended) First(s string) []int {
	e.runes, e.offsets = e.runes[:0], e.offsets[:0]
	for offset, r := range s {
		e.runes = append(e.runes, r)
		e.offsets = append(e.offsets, offset)
	}
	e.offsets = append(e.offsets, len(s))
	e.started = time.Now()
	return e.search(0)
}

// Next is [Matcher.Next], for the text that First was last given.
func (e *Extended) Next(s string, start, end int) []int {
	if limit := e.re.MatchTimeout + time.Duration(len(s))*limitPerByte; time.Since(e.started) > limit {
		e.Err = fmt.Errorf("match timeout after %v", limit.Round(time.Second))
		return nil
	}
	from, _ := slices.BinarySearch(e.offsets, end)
	if start == end {
		from++
	}
	if from > len(e.runes) {
		return nil
	}
	return e.search(from)
}

func (e *Extended) search(from int) []int {
	match, err := e.re.FindRunesMatchStartingAt(e.runes, from)
	e.Err = err
	if match == nil {
		return nil
	}
	e.groups = e.groups[:0]
	for _, group := range match.Groups() {
		if len(group.Captures) == 0 {
			e.groups = append(e.groups, -1, -1)
		} else {
			e.groups = append(e.groups, e.offsets[group.RuneIndex], e.offsets[group.RuneIndex+group.RuneLength])
		}
	}
	return e.groups
}
