// Package regex runs the programs of regexp/syntax on many short strings. It finds what package regexp
// finds, in time that is linear too, but several times sooner and without allocating.
package regex

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// worthBuilding is how many bytes an expression must be given before it gets an automaton.
const worthBuilding = 512

// Matcher is a compiled expression. It serves one goroutine.
type Matcher struct {
	*regexp.Regexp
	program  *syntax.Prog
	prefix   string // of every match
	anchored bool   // to the start of the text

	read      int // bytes, until there is an automaton
	automaton *automaton
	searcher  *searcher
	later     *regexp.Regexp // skips one character, and then finds the expression as its first group
}

// Compile reads an expression in the syntax of package regexp.
func Compile(source string) (*Matcher, error) {
	general, err := regexp.Compile(source)
	return &Matcher{Regexp: general}, err
}

func (m *Matcher) prepare() {
	if m.program == nil {
		tree, _ := syntax.Parse(m.String(), syntax.Perl) // Compile has done the same
		m.program, _ = syntax.Compile(tree.Simplify())
		m.prefix, _ = m.program.Prefix()
		m.anchored = m.program.StartCond()&syntax.EmptyBeginText != 0
	}
}

// Matches reports whether some part of s matches.
func (m *Matcher) Matches(s string) bool {
	if m.automaton == nil {
		if m.read += 1 + len(s); m.read < worthBuilding {
			return m.MatchString(s)
		}
		m.prepare()
		m.automaton = newAutomaton(m.program, m.anchored)
	}
	if m.automaton.thrashes {
		return m.First(s) != nil
	}
	if m.prefix != "" {
		at := strings.Index(s, m.prefix)
		if at < 0 {
			return false
		}
		s = s[at:]
	}
	return m.automaton.matches(s)
}

// First gives the start and the end of each group of the first match, or nil. They last until the next call.
func (m *Matcher) First(s string) []int {
	if m.searcher == nil {
		m.prepare()
		m.searcher = newSearcher(m)
	}
	if !m.searcher.start(s) {
		return m.FindStringSubmatchIndex(s)
	}
	return m.searcher.find(s, 0)
}

// Next is First for the match after one in s that ran from start to end. As in Java, and unlike in
// package regexp, an empty match may come right after another.
func (m *Matcher) Next(s string, start, end int) []int {
	if start == end {
		if end == len(s) {
			return nil
		}
		_, size := next(s, end)
		end += size
	}
	if m.searcher.fits(s) {
		return m.searcher.find(s, end)
	}
	if m.later == nil {
		m.later = regexp.MustCompile(`\A(?s:..*?)(` + m.String() + `)`)
	}
	_, size := previous(s, end)
	groups := m.later.FindStringSubmatchIndex(s[end-size:])
	if groups == nil {
		return nil
	}
	for i, at := range groups {
		if at >= 0 {
			groups[i] += end - size
		}
	}
	return groups[2:]
}
