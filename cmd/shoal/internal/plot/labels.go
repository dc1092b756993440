package plot

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// labels fits the points' labels to a width, so that labels that differ still do. It cuts their ends if that is enough,
// or else their middles, or else the start that they share. As a last resort it numbers them.
func (c Chart) labels(width int) []string {
	whole := make([]string, len(c.Points))
	for i, p := range c.Points {
		whole[i] = printable(p.Label)
	}
	shared := sharedStart(whole, width)
	cuts := []func(i int) string{
		func(i int) string { return clip(whole[i], width) },
		func(i int) string { return clipMiddle(whole[i], width) },
		func(i int) string { return clip("…"+strings.TrimPrefix(whole[i], shared), width) },
		func(i int) string { return clip(fmt.Sprintf("%d. %s", i+1, whole[i]), width) },
	}
	short := slices.Clone(whole)
	for _, cut := range cuts {
		for i := range whole {
			if uniseg.StringWidth(whole[i]) > width {
				short[i] = cut(i)
			}
		}
		if countDistinct(short) >= countDistinct(whole) {
			break
		}
	}
	return short
}

func countDistinct(labels []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(labels))))
}

// sharedStart is the longest run of whole words that starts every label wider than width.
func sharedStart(labels []string, width int) string {
	long := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return uniseg.StringWidth(label) <= width })
	if len(long) == 0 {
		return ""
	}
	first, last := []rune(slices.Min(long)), []rune(slices.Max(long))
	end := 0
	for i := 0; i < min(len(first), len(last)) && first[i] == last[i]; i++ {
		if !unicode.IsLetter(first[i]) && !unicode.IsDigit(first[i]) {
			end = i + 1
		}
	}
	return string(first[:end])
}

// printable replaces what neither a terminal nor XML may be given.
func printable(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, label)
}

// clip makes a label printable, and cuts its end to fit a width.
func clip(label string, width int) string {
	label = printable(label)
	if uniseg.StringWidth(label) <= width {
		return label
	}
	end, used := 0, 0
	for letters := uniseg.NewGraphemes(label); letters.Next() && used+letters.Width() < width; used += letters.Width() {
		_, end = letters.Positions()
	}
	return label[:end] + "…"
}

// clipMiddle keeps the two ends of a label that is too wide.
func clipMiddle(label string, width int) string {
	start := clip(label, width/2)
	end := uniseg.ReverseString(clip(uniseg.ReverseString(label), width-width/2+1))
	return start + strings.TrimPrefix(end, "…")
}
