package regex

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// backtracker finds the groups of a match. It is a bounded backtracker as in RE2: a bitmap records which forks
// have been visited at which positions, so that none is tried twice and the time stays linear. It also looks one
// byte ahead at each fork. That usually rules out one branch, and then there is no choice to come back to.
type backtracker struct {
	*Matcher
	steps  []step
	starts lookahead // not 0 for the bytes with which a match may start
	words  int       // how many words of visited each position of the text has

	visited []uint64 // a bit for each position and fork
	choices []choice
	groups  []int
}

// The backtracker declines a text or a program beyond these sizes, for which it would need much memory.
const (
	maxVisitedWords = 1 << 20
	maxInstructions = 1 << 11
)

// lookahead says, for each next byte and last for the end of the text, which branches of a step may lead to a match.
type lookahead [257]uint8

// The branches of a fork.
const (
	preferred = 1 << iota
	other
	either = preferred | other
)

// step is an instruction of the program, with what has been worked out about it in advance.
type step struct {
	*syntax.Inst
	lookahead *lookahead
	op        syntax.InstOp
	next      int    // the step that follows: Out, or the one after the literal
	literal   string // of several characters, which this step and those that follow it match
	loops     bool   // it is a fork whose preferred branch takes one character and comes back, as in a*
	word      int    // with bit, the fork's place in visited
	bit       uint64
}

// choice is a branch to come back to. If pc is negative, it is instead a value to restore to groups[^pc].
type choice struct{ pc, at int }

func newBacktracker(m *Matcher) *backtracker {
	s := &backtracker{Matcher: m, groups: make([]int, 2+2*m.NumSubexp())}
	insts := m.program.Inst
	if len(insts) > maxInstructions {
		return s
	}
	w, forks := closure{program: m.program}, 0
	s.steps = make([]step, len(insts))
	for pc := range insts {
		step := &s.steps[pc]
		step.Inst, step.op = &insts[pc], insts[pc].Op
		step.literal, step.next = literalAt(insts, pc)
		if step.op >= syntax.InstRune {
			step.op, step.lookahead = syntax.InstRune, new(lookahead)
			for c := range rune(utf8.RuneSelf) {
				if step.MatchRune(c) {
					step.lookahead[c] = either
				}
			}
			// A letter that ignores case may match beyond ASCII, as k matches the Kelvin sign.
			beyondASCII := len(step.Rune) > 0 && (step.Arg != 0 || slices.Max(step.Rune) >= utf8.RuneSelf)
			for c := utf8.RuneSelf; c < 256 && beyondASCII; c++ {
				step.lookahead[c] = either
			}
		}
	}
	ahead := func(to *lookahead, branch uint8, from uint32) {
		w.reach(^syntax.EmptyOp(0), func(pc uint32) {
			for c := range to {
				if first := &s.steps[pc]; first.op == syntax.InstMatch || first.lookahead[c] != 0 {
					to[c] |= branch
				}
			}
		}, from)
	}
	for pc := range s.steps {
		if step := &s.steps[pc]; step.op == syntax.InstAlt {
			step.lookahead = new(lookahead)
			step.word = forks / 64
			step.bit = 1 << (forks % 64)
			step.loops = s.steps[step.Out].op == syntax.InstRune && s.steps[step.Out].Out == uint32(pc)
			ahead(step.lookahead, preferred, step.Out)
			ahead(step.lookahead, other, step.Arg)
			forks++
		}
	}
	ahead(&s.starts, either, uint32(m.program.Start))
	// A pattern that has one start, and whose next byte settles every fork, never comes back to a place.
	isOpen := func(st step) bool { return st.op == syntax.InstAlt && slices.Contains(st.lookahead[:], either) }
	if !m.anchored || slices.ContainsFunc(s.steps, isOpen) {
		s.words = (forks + 63) / 64
	}
	return s
}

// literalAt gives the fixed text that several instructions from pc on match, if they do, and the instruction after it.
func literalAt(insts []syntax.Inst, pc int) (literal string, next int) {
	const longest = 32
	var text []byte
	next = pc
	for len(text) < longest && insts[next].Op == syntax.InstRune1 && insts[next].Rune[0] < utf8.RuneSelf {
		text = append(text, byte(insts[next].Rune[0]))
		next = int(insts[next].Out)
	}
	if len(text) < 2 {
		return "", int(insts[pc].Out)
	}
	return string(text), next
}

func (s *backtracker) fits(text string) bool {
	return s.steps != nil && len(text)*s.words < maxVisitedWords
}

// start prepares for a new text, if it fits.
func (s *backtracker) start(text string) bool {
	if !s.fits(text) {
		return false
	}
	s.visited = append(s.visited[:0], make([]uint64, (len(text)+1)*s.words)...)
	return true
}

// find gives the first match that starts at or after a place.
func (s *backtracker) find(text string, at int) []int {
	// Only this position's forks are cleared. Those visited beyond the last match's end failed, and would fail again.
	for i := range s.words {
		s.visited[at*s.words+i] = 0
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
		s.groups[0] = at
		if s.starts[byteAt(text, at)] != 0 && s.matchAt(text, at) {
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

func (s *backtracker) matchAt(text string, at int) bool {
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
			s.choices, pc, at = s.choices[:len(s.choices)-1], last.pc, last.at
			if pc < 0 {
				s.groups[^pc] = at
			}
		}
	}
}

// run follows the preferred branches until it matches or fails.
func (s *backtracker) run(text string, pc, at int) bool {
	for {
		step := &s.steps[pc]
		pc = step.next
		switch step.op {
		case syntax.InstRune:
			if step.literal != "" {
				if !strings.HasPrefix(text[at:], step.literal) {
					return false
				}
				at += len(step.literal)
				continue
			}
			c := byteAt(text, at)
			if step.lookahead[c] == 0 {
				return false
			}
			at++
			if c >= utf8.RuneSelf {
				character, size := utf8.DecodeRuneInString(text[at-1:])
				at += size - 1
				if !step.MatchRune(character) {
					return false
				}
			}
		case syntax.InstAlt:
			pc, at = s.fork(step, text, at)
			if pc < 0 {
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

// fork returns the step and the position at which to go on, or a step of -1 if
// neither branch can match. It runs a loop over single characters itself, for speed.
func (s *backtracker) fork(step *step, text string, at int) (pc, after int) {
	if s.words == 0 {
		return step.settle(text, at)
	}
	visited, lookahead, bit := s.visited, step.lookahead, step.bit
	for i := at*s.words + step.word; visited[i]&bit == 0; i, at = i+s.words, at+1 {
		visited[i] |= bit
		c := byteAt(text, at)
		switch lookahead[c] {
		case 0:
			return -1, at
		case other:
			return int(step.Arg), at
		case either:
			s.choices = append(s.choices, choice{int(step.Arg), at})
		}
		if !step.loops || c >= utf8.RuneSelf {
			return step.next, at
		}
	}
	return -1, at
}

// settle is fork for a pattern in which the next byte always leaves one branch at most.
func (step *step) settle(text string, at int) (pc, after int) {
	lookahead := step.lookahead
	for step.loops && at < len(text) && text[at] < utf8.RuneSelf && lookahead[text[at]] == preferred {
		at++
	}
	switch lookahead[byteAt(text, at)] {
	case preferred:
		return step.next, at
	case other:
		return int(step.Arg), at
	default:
		return -1, at
	}
}
