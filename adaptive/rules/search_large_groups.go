package rules

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// This file is the part of searchPercentiles that serves a GROUP BY. Each group that has a large share of the rows
// is taken out, and aggregated as a table of its own, which all slots then share.
//
//	SELECT kind, median(latency) FROM events GROUP BY kind  -- half of the events are views
//
//	Aggregate median(latency) by kind           Union
//	  ShuffleRead stage 0 in 5 partitions  =>     Aggregate median(latency) by kind  (of the other kinds)
//	                                              Project 'view', median
//	                                                Aggregate final median(latency)  (of the views)

const (
	// searchCost is about how many times as much work a search takes as ranking the same rows on one slot.
	searchCost = 3
	// groupSampleRows is how many rows of a large partition are counted to find its large groups.
	groupSampleRows = 1 << 14
	// spilledSampleBytes is the size of that sample if the shuffle has spilled, since a piece then has whole blocks or none.
	spilledSampleBytes = 64 << 20
)

func searchLargeGroups(c *Context, fragment *plan.Node) (*plan.Node, error) {
	op, ok := fragment.Op.(*plan.Aggregate)
	if !ok || op.Step != plan.Whole || len(op.Keys) == 0 || len(searchableCalls(c, op)) == 0 {
		return fragment, nil
	}
	// A shuffle that has been read in pieces cannot be computed again, so a lost executor would end the query.
	if c.Shape.Distributed {
		return fragment, nil
	}
	read := fragment.Inputs[0].Op.(*plan.ShuffleRead)
	s := c.StageOf(read)
	if s.Exchange.By != plan.ByHash || slices.ContainsFunc(plan.Pick(s.Schema, op.Keys).Types(), isComposite) {
		return fragment, nil
	}
	fewestRows := max(searchCost*s.Rows/int64(c.Shape.Slots), searchCost*c.Thresholds.SearchedRows)
	var small []shuffle.Slice
	var parts []*plan.Node
	for _, unit := range read.Slices {
		keys, err := largeGroupsOf(c, s, unit, op.Keys, fewestRows)
		if err != nil {
			return nil, err
		}
		if len(keys) == 0 {
			small = append(small, unit)
			continue
		}
		unitParts, err := aggregateApart(c, fragment, s, unit, keys)
		if err != nil {
			return nil, err
		}
		parts = append(parts, unitParts...)
	}
	if len(parts) == 0 {
		return fragment, nil
	}
	return fragment.With(&plan.Union{}, append(parts, fragment.With(op, s.Fragment(small...)))...), nil
}

// isComposite reports whether a type's values have parts. Not all such types can be compared with a literal.
func isComposite(t types.Type) bool {
	class := vector.ClassOf(t)
	return class == vector.Lists || class == vector.Structs || t.Kind == types.KindInterval
}

// groupKey is a literal for each key column.
type groupKey []*plan.Expr

// largeGroupsOf finds, from a sample, the groups of a unit that seem to have at least so many rows.
func largeGroupsOf(c *Context, s *Stage, unit shuffle.Slice, columns []int, fewestRows int64) (keys []groupKey, err error) {
	rows := s.SizeOf(unit).Rows
	if rows < fewestRows {
		return nil, nil
	}
	sampled, err := sampleOf(c, s, unit, rows)
	if err != nil {
		return nil, err
	}
	sample := sampled.Fragment(shuffle.Everything)
	counted := sample.With(&plan.Aggregate{Keys: columns, Calls: []plan.AggregateCall{{Name: "count"}}}, resolved(sample))
	counted.Schema = append(plan.Pick(s.Schema, columns), types.Field{Name: "count", Type: types.Long})
	least := plan.LiteralOf(types.Long, vector.Value{Int: sampled.Rows*fewestRows/rows + 1})
	isLarge := predicate(">=", plan.ColumnOf(counted.Schema, len(columns)), least)
	large, _, err := c.Collect(counted.With(&plan.Filter{Condition: isLarge}, counted))
	if err != nil {
		return nil, err
	}
	for row := range large.Len {
		var key groupKey
		for i := range columns {
			key = append(key, plan.LiteralOf(counted.Schema[i].Type, large.Columns[i].Value(row)))
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// sampleOf stores a few of a unit's rows.
func sampleOf(c *Context, s *Stage, unit shuffle.Slice, rows int64) (*Stage, error) {
	unit.Pieces = int(rows/groupSampleRows + 1)
	if s.Spilled > 0 {
		unit.Pieces = min(unit.Pieces, int(s.Bytes/spilledSampleBytes+1))
	}
	c.Retain(s)
	return c.Measure(resolved(s.Fragment(unit)))
}

// aggregateApart gives a fragment for each of a unit's large groups, and one for the rest of the unit.
func aggregateApart(c *Context, node *plan.Node, s *Stage, unit shuffle.Slice, keys []groupKey) (parts []*plan.Node, err error) {
	op := node.Op.(*plan.Aggregate)
	target := c.unitSize(s.SizeOf(unit).Bytes, unbounded)
	rows := s.Fragment(splitToSize(s, []shuffle.Slice{unit}, target)...)
	rest := resolved(rows)
	for _, key := range keys {
		c.record(s, "a large group is aggregated on all slots")
		isInGroup := key.matches(s.Schema, op.Keys)
		c.Retain(s)
		part, err := c.Resolve(aggregateOneGroup(node, key, rows.With(&plan.Filter{Condition: isInGroup}, resolved(rows))))
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		rest = rest.With(&plan.Filter{Condition: predicate("not", isInGroup)}, rest)
	}
	c.Retain(s)
	others, err := c.Measure(rest)
	if err != nil {
		return nil, err
	}
	return append(parts, node.With(op, others.Fragment(shuffle.Everything))), nil
}

// matches is the condition that some columns hold the key. It is never NULL.
func (key groupKey) matches(schema types.Schema, columns []int) *plan.Expr {
	var terms []*plan.Expr
	for i, column := range columns {
		terms = append(terms, predicate("<=>", plan.ColumnOf(schema, column), key[i]))
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return &plan.Expr{Kind: plan.And, Type: types.Boolean, Args: terms}
}

// aggregateOneGroup gives the plan that yields the row of node, an aggregate, for the key that all of input has.
func aggregateOneGroup(node *plan.Node, key groupKey, input *plan.Node) *plan.Node {
	keyless := &plan.Aggregate{Calls: node.Op.(*plan.Aggregate).Calls}
	results := &plan.Node{Op: keyless, Schema: node.Schema[len(key):], Inputs: []*plan.Node{input}, Rows: 1}
	exprs := slices.Clone(key)
	for i := range results.Schema {
		exprs = append(exprs, plan.ColumnOf(results.Schema, i))
	}
	return &plan.Node{Op: &plan.Project{Exprs: exprs}, Schema: node.Schema, Inputs: []*plan.Node{results}, Rows: 1}
}
