package dataframe

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
)

// Grouped is a frame's rows in groups, waiting for aggregates.
type Grouped struct {
	frame *Frame
	keys  []*logical.Term
	sets  [][]int
	pivot *logical.Pivot
	err   error
}

// GroupBy groups the rows that have equal keys.
func (f *Frame) GroupBy(keys ...any) Grouped {
	exprs, err := terms(columns(keys))
	return Grouped{frame: f, keys: exprs, err: err}
}

// Rollup groups by all the keys, then by all but the last, and so on down to none.
func (f *Frame) Rollup(keys ...any) Grouped {
	g := f.GroupBy(keys...)
	g.sets = logical.Rollup(len(g.keys))
	return g
}

// Cube groups by every subset of the keys.
func (f *Frame) Cube(keys ...any) Grouped {
	g := f.GroupBy(keys...)
	g.sets = logical.Cube(len(g.keys))
	return g
}

// GroupingSets groups by each of the sets of named columns.
func (f *Frame) GroupingSets(sets ...[]string) Grouped {
	var names []string
	positions := each(sets, func(set []string) []int {
		return each(set, func(name string) int {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
			return slices.Index(names, name)
		})
	})
	g := f.GroupBy(names)
	g.sets = positions
	return g
}

// Agg computes aggregates over all the rows.
func (f *Frame) Agg(aggregates ...any) *Frame { return f.GroupBy().Agg(aggregates...) }

// Agg yields the keys and then the aggregates, in one row for each group.
func (g Grouped) Agg(aggregates ...any) *Frame {
	exprs, err := terms(columns(aggregates))
	err = cmp.Or(g.err, err)
	if g.pivot != nil {
		pivot := *g.pivot
		pivot.GroupBy, pivot.Aggregates = g.keys, exprs
		return g.frame.then(&pivot, err)
	}
	return g.frame.then(steps.Aggregate(nil, g.keys, g.sets, exprs).Clause, err)
}

// Count counts each group's rows, in the column "count".
func (g Grouped) Count() *Frame { return g.Agg(Call("count", "*").As("count")) }

// Sum sums each column.
func (g Grouped) Sum(cols ...any) *Frame { return g.aggregateEach("sum", cols) }

// Avg averages each column.
func (g Grouped) Avg(cols ...any) *Frame { return g.aggregateEach("avg", cols) }

// Min finds the least value of each column.
func (g Grouped) Min(cols ...any) *Frame { return g.aggregateEach("min", cols) }

// Max finds the greatest value of each column.
func (g Grouped) Max(cols ...any) *Frame { return g.aggregateEach("max", cols) }

func (g Grouped) aggregateEach(name string, cols []any) *Frame {
	if len(cols) == 0 {
		g.err = cmp.Or(g.err, misuse("name the columns to take the %s of", name))
	}
	return g.Agg(each(columns(cols), func(c Column) Column { return Call(name, c) }))
}

// Pivot spreads each aggregate over one column for each of the given values of col. Given none, it
// runs a query at once to find them all, as Spark does; only closing the session cancels that.
func (g Grouped) Pivot(col any, items ...any) Grouped {
	exprs, err := terms(append([]Column{column(col)}, values(items)...))
	g.err = cmp.Or(g.err, err, g.frame.Err())
	if g.err == nil && (g.sets != nil || g.pivot != nil) {
		g.err = misuse("Pivot must directly follow GroupBy")
	}
	if g.err != nil {
		return g
	}
	g.pivot = &logical.Pivot{Column: exprs[0], Values: exprs[1:]}
	if len(items) > 0 {
		return g
	}
	g.err = g.frame.statement(g.frame.session.lifetime, g.frame.lookupOptions(), func(st *session.Statement) (err error) {
		g.pivot.Values, err = steps.PivotValues(st, g.frame.query, g.pivot.Column)
		return err
	})
	return g
}

// Unpivot keeps the ids, and makes a row of each of the other named columns, or of all others if
// none is named: the column's name goes into variableName and its value into valueName.
func (f *Frame) Unpivot(ids, names []string, variableName, valueName string) *Frame {
	name := func(name string) *logical.Term { return Col(name).term }
	unpivot := &logical.Unpivot{IDs: each(ids, name), VariableName: variableName, ValueNames: []string{valueName}}
	for _, column := range names {
		unpivot.Values = append(unpivot.Values, []*logical.Term{name(column)})
	}
	return f.then(unpivot, nil)
}

// Transpose makes a column of each row and a row of each column. The values of the named column name the new columns, and
// give their order. Like [Grouped.Pivot], it runs a query at once.
func (f *Frame) Transpose(index string) *Frame {
	return f.step(nil, func(st *session.Statement, input *logical.Query) (*logical.Query, error) {
		return steps.Transpose(st, input, Col(index).term)
	})
}
