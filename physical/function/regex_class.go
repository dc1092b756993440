package function

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// class finds the matches of expressions such as \s+ and [^0-9], which clean most text, many times faster than regexp.
type class struct {
	ascii   [utf8.RuneSelf]bool
	ranges  []rune // first and last in turn, in order
	repeats bool
}

// asClass is nil unless the expression is one class of characters, perhaps with a greedy +.
func asClass(source string) *class {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil
	}
	c := &class{repeats: tree.Op == syntax.OpPlus && tree.Flags&syntax.NonGreedy == 0}
	if c.repeats {
		tree = tree.Sub[0]
	}
	switch {
	case tree.Op == syntax.OpCharClass:
		c.ranges = tree.Rune
	case tree.Op == syntax.OpLiteral && len(tree.Rune) == 1 && tree.Flags&syntax.FoldCase == 0:
		c.ranges = []rune{tree.Rune[0], tree.Rune[0]}
	default:
		return nil
	}
	for i := range c.ascii {
		c.ascii[i] = c.holds(rune(i))
	}
	return c
}

func (c *class) holds(character rune) bool {
	i, found := slices.BinarySearch(c.ranges, character)
	return found || i%2 == 1
}

// appendBounds appends the start and the end of each match.
func (c *class) appendBounds(bounds []int, s string) []int {
	for at, size := 0, 0; at < len(s); at += size {
		var inside bool
		if size = 1; s[at] < utf8.RuneSelf {
			inside = c.ascii[s[at]]
		} else {
			var character rune
			character, size = utf8.DecodeRuneInString(s[at:])
			inside = c.holds(character)
		}
		if last := len(bounds) - 1; inside && c.repeats && last > 0 && bounds[last] == at {
			bounds[last] += size
		} else if inside {
			bounds = append(bounds, at, at+size)
		}
	}
	return bounds
}
