package expr

import (
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

const largestPeeled = 1 << 18

// peeled computes an expression of one column, or of one field, once for each entry of that column's dictionary.
// This is known as dictionary peeling. The result is a dictionary with the column's own codes. The entries' results are
// kept for as long as the batches have the same dictionary. A flat column is computed row by row as usual.
type peeled struct {
	source  node
	program *Program
	input   vector.Batch

	id       uint64 // of the dictionary last seen
	rowsSeen int
	failed   bool          // some entry fails, which is an error only if a row uses it
	results  vector.Vector // for each entry
	resultID uint64        // 0 until results is filled
	out      vector.Vector
}

func (s *scope) compilePeeled(e *plan.Expr) (node, error) {
	input := s.factsOf(e).input
	source, err := s.compile(input)
	if err != nil {
		return nil, err
	}
	if input.Kind == plan.Field {
		e = s.replace(e, input, &plan.Expr{Kind: plan.Column, Type: input.Type}, map[*plan.Expr]*plan.Expr{})
	}
	program, err := s.compiler.program([]*plan.Expr{e}, func(*plan.Expr) int { return 0 }, false)
	if err != nil {
		return nil, err
	}
	s.program.safe = s.program.safe && program.safe
	return &peeled{source: source, program: program, input: vector.Batch{Columns: make([]*vector.Vector, 1)}}, nil
}

func (s *scope) replace(e, old, with *plan.Expr, done map[*plan.Expr]*plan.Expr) *plan.Expr {
	if s.idOf(e) == s.idOf(old) {
		return with
	}
	if done[e] == nil {
		changed := *e
		changed.Args, done[e] = nil, &changed
		for _, arg := range e.Args {
			changed.Args = append(changed.Args, s.replace(arg, old, with, done))
		}
	}
	return done[e]
}

func (p *peeled) eval(in *vector.Batch) (*vector.Vector, error) {
	v, err := p.source.eval(in)
	if err != nil {
		return nil, err
	}
	if v.Dict == nil || v.DictID == 0 || !p.prepare(v) {
		return p.run(v)
	}
	p.out.Recode(v, &p.results, p.resultID)
	return &p.out, nil
}

func (p *peeled) run(v *vector.Vector) (*vector.Vector, error) {
	p.input.Len, p.input.Columns[0] = v.Len, v
	return p.program.evalOne(&p.input)
}

// prepare evaluates the dictionary once the rows seen have cost about as much as that will.
func (p *peeled) prepare(v *vector.Vector) bool {
	if v.DictID != p.id {
		p.id, p.rowsSeen, p.failed, p.resultID = v.DictID, 0, false, 0
	}
	p.rowsSeen += v.Len
	if p.resultID != 0 || p.failed || v.Dict.Len > min(4*p.rowsSeen, largestPeeled) {
		return p.resultID != 0
	}
	results, err := p.run(v.Dict)
	p.failed = err != nil
	if p.failed {
		return false
	}
	p.results.Reset(results.Type, 0)
	p.results.Append(results)
	p.resultID = vector.NewDictID()
	return true
}
