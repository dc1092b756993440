package regex

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// dfa decides whether a text matches, with one table look-up for each character. It is a lazy DFA as in RE2: a
// state is the set of instructions that the program could be at, and is built when a text first reaches it.
// The table is bounded. When it is full the DFA starts again, and if that happens often the Matcher stops using it.
type dfa struct {
	closure
	anchored bool
	// Characters that the program cannot tell apart form a class. Class 0 is the end of the text.
	classStarts []rune               // the first character of each class
	ascii       [utf8.RuneSelf]int32 // the class of each ASCII character

	table  []int32 // a row for each state; its entry for a class is where the next state's row starts
	states []state
	rows   map[string]int32 // where each state's row starts, by the state's encoding

	read     int  // bytes, since the last reset
	thrashes bool // states are used too seldom to be worth building
}

// These stand in the table in place of a row. Row 0 is free for that, since no transition leads to the start state.
const (
	unknown = -iota
	matched
	failed
)

// maxTableSize bounds the entries of the table, and the threads of all states.
const maxTableSize = 1 << 18

// minBytesPerState is how many bytes the backtracker gets through in the time that it takes to build a state.
const minBytesPerState = 32

// state is a state of the DFA.
type state struct {
	threads []uint32 // the instructions that the program could be at
	before  rune     // stands for the previous character, of which assertions only ask whether it is a letter or a line break
}

func newDFA(program *syntax.Prog, anchored bool) *dfa {
	classStarts := []rune{textBoundary, 0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	for _, inst := range program.Inst {
		if len(inst.Rune) == 1 {
			c := inst.Rune[0]
			classStarts = append(classStarts, c, c+1)
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				classStarts = append(classStarts, other, other+1)
			}
			continue
		}
		for i, c := range inst.Rune {
			classStarts = append(classStarts, c+rune(i%2))
		}
	}
	slices.Sort(classStarts)
	a := &dfa{closure: closure{program: program}, anchored: anchored, classStarts: slices.Compact(classStarts)}
	for c := range a.ascii {
		a.ascii[c] = a.classOf(rune(c))
	}
	a.reset()
	return a
}

func (a *dfa) classOf(c rune) int32 {
	after, _ := slices.BinarySearch(a.classStarts, c+1)
	return int32(after - 1)
}

// reset drops all states but the start state.
func (a *dfa) reset() {
	a.table = a.table[:0]
	a.states = a.states[:0]
	a.rows = map[string]int32{}
	a.rowOf(state{[]uint32{uint32(a.program.Start)}, textBoundary})
}

// rowOf returns where the row of a state starts, and adds the state if it is new.
func (a *dfa) rowOf(s state) int32 {
	key := []byte{byte(s.before)}
	for _, pc := range s.threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	row, ok := a.rows[string(key)]
	if !ok {
		row = int32(len(a.table))
		a.rows[string(key)], a.states = row, append(a.states, s)
		a.table = append(a.table, make([]int32, len(a.classStarts))...)
	}
	return row
}

func (a *dfa) matches(s string) bool {
	var row int32
	a.read += len(s)
	for at := 0; ; {
		// Most of the time is spent in this loop, over ASCII characters whose transitions are known.
		for table := a.table; at < len(s) && s[at] < utf8.RuneSelf; at++ {
			to := table[row+a.ascii[s[at]]]
			if to <= unknown {
				break
			}
			row = to
		}
		var class int32
		if at < len(s) && s[at] < utf8.RuneSelf {
			class, at = a.ascii[s[at]], at+1
		} else if at < len(s) {
			c, size := utf8.DecodeRuneInString(s[at:])
			class, at = a.classOf(c), at+size
		}
		to := a.table[row+class]
		if to == unknown {
			to = a.addTransition(row, class)
		}
		row = to
		if row < unknown {
			return row == matched
		}
	}
}

// addTransition computes the entry of the table for a state and a class, and returns it.
func (a *dfa) addTransition(row, class int32) (to int32) {
	from, c := a.states[int(row)/len(a.classStarts)], a.classStarts[class]
	if len(a.states) > 16 && len(a.states)*max(len(a.classStarts), len(from.threads)) > maxTableSize {
		a.thrashes, a.read = a.read < minBytesPerState*len(a.states), 0
		a.reset()
		row = a.rowOf(from)
	}
	after := state{before: ' '}
	a.reach(syntax.EmptyOpContext(from.before, c), func(pc uint32) {
		if inst := &a.program.Inst[pc]; inst.Op == syntax.InstMatch {
			to = matched
		} else if inst.MatchRune(c) {
			after.threads = append(after.threads, inst.Out)
		}
	}, from.threads...)
	if !a.anchored {
		after.threads = append(after.threads, uint32(a.program.Start))
	}
	if c == '\n' {
		after.before = c
	} else if syntax.IsWordChar(c) {
		after.before = 'a'
	}
	switch {
	case to == matched:
	case c == textBoundary || len(after.threads) == 0:
		to = failed
	default:
		slices.Sort(after.threads)
		after.threads = slices.Compact(after.threads)
		to = a.rowOf(after)
	}
	a.table[row+class] = to
	return to
}
