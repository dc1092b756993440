package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// searcher finds a match's groups by backtracking. It looks one byte ahead, so that it seldom has a
// choice to remember, and it never tries a fork twice at one place.
type searcher struct {
	*Matcher
	steps  []step
	starts ways // either: whether a match may start with a byte
	words  int  // in tried, for each place in the text

	tried   []uint64 // a bit for each place and fork
	choices []choice
	groups  []int
}

// The searcher declines a text or a program past these sizes, for which it would need much memory.
const (
	mostTried = 1 << 20
	mostSteps = 1 << 11
)

// ways says, for each byte and then for the end of the text, which ways out of a step may lead to a match.
type ways [257]uint8

const (
	preferred = 1 << iota
	other
	either = preferred | other
)

type step struct {
	*syntax.Inst
	ways  *ways
	op    syntax.InstOp
	loops bool // a fork whose preferred way is one character, and then the fork again
	word  int
	bit   uint64
}

// choice is a way not yet taken or, if pc is negative, the value to give back to groups[^pc].
type choice struct{ pc, at int }

func newSearcher(m *Matcher) *searcher {
	s := &searcher{Matcher: m, groups: make([]int, 2+2*m.NumSubexp())}
	insts := m.program.Inst
	if len(insts) > mostSteps {
		return s
	}
	w, forks := walker{program: m.program}, 0
	s.steps = make([]step, len(insts))
	for pc := range insts {
		step := &s.steps[pc]
		step.Inst, step.op = &insts[pc], insts[pc].Op
		if step.op >= syntax.InstRune {
			step.op, step.ways = syntax.InstRune, new(ways)
			for c := range rune(utf8.RuneSelf) {
				if step.MatchRune(c) {
					step.ways[c] = either
				}
			}
			for c := utf8.RuneSelf; c < 256 && len(step.Rune) > 0 && (step.Arg != 0 || slices.Max(step.Rune) >= utf8.RuneSelf); c++ {
				step.ways[c] = either
			}
		}
	}
	ahead := func(to *ways, way uint8, from uint32) {
		w.reach(^syntax.EmptyOp(0), func(pc uint32) {
			for c := range to {
				if first := &s.steps[pc]; first.op == syntax.InstMatch || first.ways[c] != 0 {
					to[c] |= way
				}
			}
		}, from)
	}
	for pc := range s.steps {
		if step := &s.steps[pc]; step.op == syntax.InstAlt {
			step.ways, step.word, step.bit = new(ways), forks/64, 1<<(forks%64)
			step.loops = s.steps[step.Out].op == syntax.InstRune && s.steps[step.Out].Out == uint32(pc)
			ahead(step.ways, preferred, step.Out)
			ahead(step.ways, other, step.Arg)
			forks++
		}
	}
	ahead(&s.starts, either, uint32(m.program.Start))
	s.words = (forks + 63) / 64
	return s
}

func (s *searcher) fits(text string) bool { return s.steps != nil && len(text)*s.words < mostTried }

// start prepares for a new text, if it fits.
func (s *searcher) start(text string) bool {
	if !s.fits(text) {
		return false
	}
	s.tried = append(s.tried[:0], make([]uint64, (len(text)+1)*s.words)...)
	return true
}

// find gives the first match that starts at or after a place.
func (s *searcher) find(text string, at int) []int {
	// What was tried past the end of the last match has failed, and would again.
	for i := range s.words {
		s.tried[at*s.words+i] = 0
	}
	for i := range s.groups {
		s.groups[i] = -1
	}
	for {
		switch {
		case s.anchored:
		case s.prefix != "":
			skipped := strings.Index(text[at:], s.prefix)
			if skipped < 0 {
				return nil
			}
			at += skipped
		default:
			for at < len(text) && s.starts[text[at]] == 0 {
				at++
			}
		}
		if s.groups[0] = at; s.starts[byteAt(text, at)] != 0 && s.matchAt(text, at) {
			return s.groups
		}
		if at == len(text) || s.anchored {
			return nil
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
}

func byteAt(text string, at int) int {
	if at < len(text) {
		return int(text[at])
	}
	return 256
}

func (s *searcher) matchAt(text string, at int) bool {
	s.choices = s.choices[:0]
	for pc := s.program.Start; ; {
		if s.run(text, pc, at) {
			return true
		}
		for pc = -1; pc < 0; {
			if len(s.choices) == 0 {
				return false
			}
			last := s.choices[len(s.choices)-1]
			if s.choices, pc, at = s.choices[:len(s.choices)-1], last.pc, last.at; pc < 0 {
				s.groups[^pc] = at
			}
		}
	}
}

// run follows the preferred ways until it matches or fails.
func (s *searcher) run(text string, pc, at int) bool {
	for {
		step := &s.steps[pc]
		pc = int(step.Out)
		switch step.op {
		case syntax.InstRune:
			c := byteAt(text, at)
			if step.ways[c] == 0 {
				return false
			}
			if at++; c >= utf8.RuneSelf {
				character, size := utf8.DecodeRuneInString(text[at-1:])
				if at += size - 1; !step.MatchRune(character) {
					return false
				}
			}
		case syntax.InstAlt:
			if pc, at = s.fork(step, text, at); pc < 0 {
				return false
			}
		case syntax.InstCapture:
			s.choices = append(s.choices, choice{^int(step.Arg), s.groups[step.Arg]})
			s.groups[step.Arg] = at
		case syntax.InstEmptyWidth:
			before, _ := previous(text, at)
			if after, _ := next(text, at); !step.MatchEmptyWidth(before, after) {
				return false
			}
		case syntax.InstMatch:
			s.groups[1] = at
			return true
		case syntax.InstFail:
			return false
		}
	}
}

// fork picks the step and the place at which to go on, or -1. It stays in a loop for as long as it can.
func (s *searcher) fork(step *step, text string, at int) (pc, after int) {
	tried, ways, bit := s.tried, step.ways, step.bit
	for i := at*s.words + step.word; tried[i]&bit == 0; i, at = i+s.words, at+1 {
		tried[i] |= bit
		c := byteAt(text, at)
		switch ways[c] {
		case 0:
			return -1, at
		case other:
			return int(step.Arg), at
		case either:
			s.choices = append(s.choices, choice{int(step.Arg), at})
		}
		if !step.loops || c >= utf8.RuneSelf {
			return int(step.Out), at
		}
	}
	return -1, at
}
