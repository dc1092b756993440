package regex

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// automaton decides whether a text matches with one look-up for each character. It builds its states as texts reach them.
type automaton struct {
	walker
	anchored bool
	// Characters that the program cannot tell apart form a class. Class 0 is the end of the text.
	firsts []rune // of each class
	ascii  [utf8.RuneSelf]int32

	table  []int32 // for each state a row, with the start of the row to which each class leads
	states []state
	rows   map[string]int32

	read     int  // bytes, since it started afresh
	thrashes bool // its states are used too seldom to be worth building
}

// What the table holds in place of a row. No character leads back to the first row.
const (
	unknown = -iota
	matched
	failed
)

// largestTable bounds the entries of the table, and the threads of the states. Past it the automaton starts afresh.
const largestTable = 1 << 18

// leastReadPerState is the bytes that a search gets through in the time it takes to build a state.
const leastReadPerState = 32

// state is the instructions that are under way, and a character like the one before.
type state struct {
	threads []uint32
	before  rune
}

func newAutomaton(program *syntax.Prog, anchored bool) *automaton {
	firsts := []rune{edge, 0, '\n', '\n' + 1, '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1}
	for _, inst := range program.Inst {
		if len(inst.Rune) == 1 {
			c := inst.Rune[0]
			firsts = append(firsts, c, c+1)
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				firsts = append(firsts, other, other+1)
			}
			continue
		}
		for i, c := range inst.Rune {
			firsts = append(firsts, c+rune(i%2))
		}
	}
	slices.Sort(firsts)
	a := &automaton{walker: walker{program: program}, anchored: anchored, firsts: slices.Compact(firsts)}
	for c := range a.ascii {
		a.ascii[c] = a.classOf(rune(c))
	}
	a.forget()
	return a
}

func (a *automaton) classOf(c rune) int32 {
	after, _ := slices.BinarySearch(a.firsts, c+1)
	return int32(after - 1)
}

func (a *automaton) forget() {
	a.table, a.states, a.rows = a.table[:0], a.states[:0], map[string]int32{}
	a.rowOf(state{[]uint32{uint32(a.program.Start)}, edge})
}

func (a *automaton) rowOf(s state) int32 {
	key := []byte{byte(s.before)}
	for _, pc := range s.threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	row, ok := a.rows[string(key)]
	if !ok {
		row = int32(len(a.table))
		a.rows[string(key)], a.states = row, append(a.states, s)
		a.table = append(a.table, make([]int32, len(a.firsts))...)
	}
	return row
}

func (a *automaton) matches(s string) bool {
	var row int32
	a.read += len(s)
	for at := 0; ; {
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
			to = a.learn(row, class)
		}
		if row = to; row < unknown {
			return row == matched
		}
	}
}

// learn fills in one entry of the table.
func (a *automaton) learn(row, class int32) (to int32) {
	from, c := a.states[int(row)/len(a.firsts)], a.firsts[class]
	if len(a.states) > 16 && len(a.states)*max(len(a.firsts), len(from.threads)) > largestTable {
		a.thrashes, a.read = a.read < leastReadPerState*len(a.states), 0
		a.forget()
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
	case c == edge || len(after.threads) == 0:
		to = failed
	default:
		slices.Sort(after.threads)
		after.threads = slices.Compact(after.threads)
		to = a.rowOf(after)
	}
	a.table[row+class] = to
	return to
}
