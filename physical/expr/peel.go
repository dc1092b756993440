package expr

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	largestPeeled = 1 << 18
	// A dictionary is likely to serve later batches too, so it is evaluated before as many rows as entries have come.
	entriesPerRow = 4
	// Few combinations of several dictionaries may really occur, so there must be many rows for each.
	rowsPerCombination = 4
)

// peeled computes an expression once for each entry of its source's dictionary, or for each combination of entries if
// it has several sources. This is known as dictionary peeling. The result is a dictionary too. The entries' results are
// kept for as long as the batches have the same dictionaries. A flat source is computed row by row as usual.
type peeled struct {
	sources []node
	body    func(sources *vector.Batch) (*vector.Vector, error)
	input   vector.Batch

	ids      []uint64 // of the dictionaries last seen
	rowsSeen int
	declined bool          // some entry fails, which is an error only if a row uses it, or the results would be too large
	results  vector.Vector // for each entry or combination
	resultID uint64        // 0 until results is filled
	out      vector.Vector
}

func newPeeled(sources []node, body func(*vector.Batch) (*vector.Vector, error)) *peeled {
	n := len(sources)
	return &peeled{sources: sources, body: body, input: vector.Batch{Columns: make([]*vector.Vector, n)}, ids: make([]uint64, n)}
}

// compilePeeled peels a whole expression of one column, or of one field.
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
	return newPeeled([]node{source}, program.evalOne), nil
}

// peelArguments peels one call, whose arguments that are not constant become the sources.
func peelArguments(c *call) node {
	var sources []node
	for i, arg := range c.args {
		if !c.call.Constant[i] {
			c.args[i] = column(len(sources))
			sources = append(sources, arg)
		}
	}
	return newPeeled(sources, c.eval)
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

func (p *peeled) eval(in *vector.Batch) (_ *vector.Vector, err error) {
	p.input.Len = in.Len
	for i, source := range p.sources {
		if p.input.Columns[i], err = source.eval(in); err != nil {
			return nil, err
		}
	}
	if !p.prepare() {
		return p.body(&p.input)
	}
	first := p.input.Columns[0]
	if len(p.sources) == 1 {
		p.out.Recode(first, &p.results, p.resultID)
		return &p.out, nil
	}
	codes := p.out.ResetDictionary(&p.results, p.resultID, in.Len)
	copy(codes, first.Codes)
	for _, v := range p.input.Columns[1:] {
		vector.CombineCodes(codes, codes, v.Codes, v.Dict.Len)
	}
	return &p.out, nil
}

// prepare evaluates the dictionaries once the rows seen have cost about as much as that will.
// It reports whether results holds for the batch in hand.
func (p *peeled) prepare() bool {
	combinations := 1
	for i, v := range p.input.Columns {
		if v.Dict == nil || v.DictID == 0 {
			return false
		}
		if v.DictID != p.ids[i] {
			p.ids[i], p.rowsSeen, p.declined, p.resultID = v.DictID, 0, false, 0
		}
		combinations = min(combinations*v.Dict.Len, largestPeeled+1)
	}
	p.rowsSeen += p.input.Len
	affordable := entriesPerRow * p.rowsSeen
	if len(p.sources) > 1 {
		affordable = p.rowsSeen / rowsPerCombination
	}
	if p.resultID != 0 || p.declined || combinations > min(affordable, largestPeeled) {
		return p.resultID != 0
	}
	p.declined = !p.evalEntries(combinations)
	return !p.declined
}

// evalEntries fills results, and reports whether it could. It gives up if combinations of long values fill much memory.
func (p *peeled) evalEntries(combinations int) bool {
	entries := &vector.Batch{Len: combinations, Columns: []*vector.Vector{p.input.Columns[0].Dict}}
	if len(p.sources) > 1 {
		entries = crossProduct(p.input.Columns, combinations)
		if entries.RowsWithin(0, combinations, vector.BatchBytes) < combinations {
			return false
		}
	}
	results, err := p.body(entries)
	if err != nil {
		return false
	}
	p.results.Reset(results.Type, 0)
	p.results.Append(results)
	p.resultID = vector.NewDictID()
	return true
}

// crossProduct has a row for each combination of some dictionaries' entries, in the order of their combined codes.
func crossProduct(columns []*vector.Vector, combinations int) *vector.Batch {
	product := &vector.Batch{Len: combinations, Columns: make([]*vector.Vector, len(columns))}
	stride := 1
	for i, v := range slices.Backward(columns) {
		product.Columns[i] = new(vector.Vector)
		codes := product.Columns[i].ResetDictionary(v.Dict, v.DictID, combinations)
		for row := range codes {
			codes[row] = int32(row / stride % v.Dict.Len)
		}
		stride *= v.Dict.Len
	}
	return product
}
