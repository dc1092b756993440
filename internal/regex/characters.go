package regex

import (
	"regexp/syntax"
	"unicode/utf8"
)

// textBoundary stands for the character before the text, and the one after it.
const textBoundary = -1

func next(s string, at int) (rune, int) {
	if at == len(s) {
		return textBoundary, 0
	}
	return utf8.DecodeRuneInString(s[at:])
}

func previous(s string, at int) (rune, int) {
	if at == 0 {
		return textBoundary, 0
	}
	return utf8.DecodeLastRuneInString(s[:at])
}

// closure computes epsilon closures: it follows the instructions that take no character.
type closure struct {
	program *syntax.Prog
	seen    []int // the last round in which each instruction was reached
	round   int
	pending []uint32
}

// reach visits the instructions that take a character or match, and that can be reached from some
// others where the given assertions hold.
func (w *closure) reach(holding syntax.EmptyOp, visit func(pc uint32), from ...uint32) {
	w.round++
	if w.seen == nil {
		w.seen = make([]int, len(w.program.Inst))
	}
	for w.pending = append(w.pending[:0], from...); len(w.pending) > 0; {
		pc := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		if w.seen[pc] == w.round {
			continue
		}
		w.seen[pc] = w.round
		switch inst := &w.program.Inst[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			w.pending = append(w.pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			w.pending = append(w.pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holding == 0 {
				w.pending = append(w.pending, inst.Out)
			}
		default:
			visit(pc)
		}
	}
}
