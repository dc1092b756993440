// Package regex matches regular expressions against many short strings. It runs the programs that regexp/syntax
// compiles, finds exactly what package regexp finds, and also takes linear time. It is faster because it keeps
// its state from one string to the next and does not allocate; docs/architecture.md has the measurements.
package regex

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// minBytesForDFA is how much text an expression must have been given before building a DFA pays.
const minBytesForDFA = 512

// Matcher is a compiled expression, for one goroutine. It picks one of three engines for each call. A lazy DFA
// answers whether a text matches. A bounded backtracker finds the positions of groups. Package regexp takes the
// rest: the first few texts, and texts or programs that would cost the other two too much memory.
type Matcher struct {
	*regexp.Regexp
	program  *syntax.Prog
	prefix   string // with which every match starts
	anchored bool   // a match must start where the text does

	read           int // how many bytes were matched before there was a DFA
	dfa            *dfa
	backtracker    *backtracker
	afterFirstRune *regexp.Regexp // skips one character, and then finds the expression as its first group
}

// Compile reads an expression in the syntax of package regexp.
func Compile(source string) (*Matcher, error) {
	general, err := regexp.Compile(source)
	return &Matcher{Regexp: general}, err
}

func (m *Matcher) prepare() {
	if m.program == nil {
		tree, _ := syntax.Parse(m.String(), syntax.Perl) // This cannot fail, since Compile has parsed the same text.
		m.program, _ = syntax.Compile(tree.Simplify())
		m.prefix, _ = m.program.Prefix()
		m.anchored = m.program.StartCond()&syntax.EmptyBeginText != 0
	}
}

// Matches reports whether some part of s matches.
func (m *Matcher) Matches(s string) bool {
	if m.dfa == nil {
		m.read += 1 + len(s)
		if m.read < minBytesForDFA {
			return m.MatchString(s)
		}
		m.prepare()
		m.dfa = newDFA(m.program, m.anchored)
	}
	if m.dfa.thrashes {
		return m.First(s) != nil
	}
	if m.prefix != "" {
		at := strings.Index(s, m.prefix)
		if at < 0 {
			return false
		}
		s = s[at:]
	}
	return m.dfa.matches(s)
}

// First gives the start and the end of each group of the first match, or nil. They last until the next call.
func (m *Matcher) First(s string) []int {
	if m.backtracker == nil {
		m.prepare()
		m.backtracker = newBacktracker(m)
	}
	if !m.backtracker.start(s) {
		return m.FindStringSubmatchIndex(s)
	}
	return m.backtracker.find(s, 0)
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
	if m.backtracker.fits(s) {
		return m.backtracker.find(s, end)
	}
	// Package regexp cannot start inside a text. One character of context keeps ^ and \b right.
	if m.afterFirstRune == nil {
		m.afterFirstRune = regexp.MustCompile(`\A(?s:..*?)(` + m.String() + `)`)
	}
	_, size := previous(s, end)
	groups := m.afterFirstRune.FindStringSubmatchIndex(s[end-size:])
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
