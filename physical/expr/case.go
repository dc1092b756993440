package expr

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/plan"
)

// fewestSwitched is the number of WHENs from which one lookup in a hash table beats testing each.
const fewestSwitched = 5

// caseWhen is CASE. It keeps a list of the open rows, which no WHEN has taken yet, and tests each condition on only
// those. Each result is computed for only the rows that chose it.
type caseWhen struct {
	merger
	steps    []caseStep
	results  []*branch      // one for each WHEN, and last the ELSE; nil if literals is set
	literals *vector.Vector // the results, where all are literals: a dictionary that is the same for every batch
	id       uint64
	flat     vector.Vector
	chosen   []int32
	switched []uint64 // the number of a WHEN in the high half, and a row in the low
}

// caseStep tests one WHEN, or a run of WHENs that compare the same value with constants.
type caseStep struct {
	first int     // the number of its first WHEN
	test  *branch // the condition, or the value that is compared

	finder *keys.Finder // nil for a single WHEN
	whens  []int32      // for each constant in the finder's table, the first WHEN that has it
	ids    []int32
}

func (s *scope) compileCase(e *plan.Expr) (node, error) {
	var conditions, results []*plan.Expr
	for pair := range slices.Chunk(e.Args, 2) {
		conditions = append(conditions, pair[:len(pair)-1]...)
		results = append(results, pair[len(pair)-1])
	}
	c := &caseWhen{merger: merger{result: e.Type}}
	for first := 0; first < len(conditions); {
		step, count, err := s.compileCaseStep(conditions, first)
		if err != nil {
			return nil, err
		}
		c.steps = append(c.steps, step)
		first += count
	}
	if slices.ContainsFunc(results, func(result *plan.Expr) bool { return result.Kind != plan.Literal }) {
		var err error
		c.results, err = s.branches(results)
		return c, err
	}
	c.literals, c.id = vector.New(e.Type, 0), vector.NewDictID()
	for _, result := range results {
		c.literals.AppendValue(*result.Value)
	}
	return c, nil
}

// compileCaseStep compiles the condition first, and as many of the next as can be looked up with it.
func (s *scope) compileCaseStep(conditions []*plan.Expr, first int) (step caseStep, count int, err error) {
	step.first = first
	subject, _ := comparedWithConstants(conditions[first])
	var values []vector.Value
	var whens []int32
	for subject != nil && first+count < len(conditions) {
		other, constants := comparedWithConstants(conditions[first+count])
		if other == nil || s.idOf(other) != s.idOf(subject) || s.factsOf(other).volatile {
			break
		}
		for _, value := range constants {
			if !value.Null {
				values, whens = append(values, value), append(whens, int32(first+count))
			}
		}
		count++
	}
	if count < fewestSwitched {
		step.test, err = s.branch(conditions[first], nil)
		return step, 1, err
	}
	table, ids := newConstantTable(vector.Of(subject.Type, values...))
	step.finder, step.whens = table.NewFinder(), make([]int32, table.Len())
	for i, id := range slices.Backward(ids) {
		step.whens[id] = whens[i]
	}
	step.test, err = s.branch(subject, nil)
	return step, count, err
}

// comparedWithConstants takes x = 1 or x IN (1, 2) apart. The subject is nil for any other condition.
func comparedWithConstants(condition *plan.Expr) (subject *plan.Expr, constants []vector.Value) {
	args := condition.Args
	switch {
	case condition.Kind == plan.In:
		return args[0], condition.Value.Items
	case condition.Kind == plan.Call && condition.Name == "=" && args[1].Kind == plan.Literal && args[0].Type.Equal(args[1].Type):
		return args[0], []vector.Value{*args[1].Value}
	}
	return nil, nil
}

func (c *caseWhen) eval(in *vector.Batch) (*vector.Vector, error) {
	c.start(in.Len)
	for i := 0; i < len(c.steps) && len(c.open) > 0; i++ {
		step := &c.steps[i]
		tested, err := step.test.eval(in, c.open)
		if err != nil {
			return nil, err
		}
		if step.finder != nil {
			err = c.lookUp(in, step, tested)
		} else if rows := c.choose(tested.Flat(&c.flat)); len(rows) == in.Len && c.literals == nil {
			return c.results[step.first].eval(in, rows)
		} else {
			err = c.settle(in, step.first, rows)
		}
		if err != nil {
			return nil, err
		}
	}
	if c.literals != nil {
		c.point(c.open, int32(c.literals.Len-1))
		c.out.Dict, c.out.DictID = c.literals, c.id
		return &c.out, nil
	}
	otherwise := len(c.results) - 1
	if len(c.open) == in.Len && in.Len > 0 {
		return c.results[otherwise].eval(in, c.open)
	}
	return &c.out, c.settle(in, otherwise, c.open)
}

// settle gives some rows the result of one WHEN.
func (c *caseWhen) settle(in *vector.Batch, when int, rows []int32) error {
	if c.literals != nil {
		c.point(rows, int32(when))
		return nil
	}
	if len(rows) == 0 {
		return nil
	}
	v, err := c.results[when].eval(in, rows)
	if err == nil {
		c.add(rows, v)
	}
	return err
}

// choose takes out of the open rows those whose condition is true.
func (c *caseWhen) choose(condition *vector.Vector) []int32 {
	c.chosen = memory.Resize(c.chosen, len(c.open))
	open, chosen, n := c.open, c.chosen, 0
	for i, row := range open {
		chosen[n], open[i-n] = row, row
		n += vector.Bit(condition.Bools[i]) &^ vector.Bit(condition.IsNull(i))
	}
	c.open = open[:len(open)-n]
	return chosen[:n]
}

// lookUp settles the open rows whose subject is one of a step's constants.
func (c *caseWhen) lookUp(in *vector.Batch, step *caseStep, subjects *vector.Vector) error {
	step.ids = step.finder.Find([]*vector.Vector{subjects}, subjects.Len, step.ids)
	tested := c.open
	c.open, c.switched = c.open[:0], c.switched[:0]
	for i, row := range tested {
		switch id := step.ids[i]; {
		case id < 0:
			c.open = append(c.open, row)
		case c.literals != nil:
			c.codes[row] = step.whens[id]
		default:
			c.switched = append(c.switched, uint64(step.whens[id])<<32|uint64(row))
		}
	}
	slices.Sort(c.switched)
	for rest := c.switched; len(rest) > 0; {
		when := rest[0] >> 32
		for c.chosen = c.chosen[:0]; len(rest) > 0 && rest[0]>>32 == when; rest = rest[1:] {
			c.chosen = append(c.chosen, int32(rest[0]))
		}
		if err := c.settle(in, int(when), c.chosen); err != nil {
			return err
		}
	}
	return nil
}
