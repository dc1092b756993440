package physical_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

var (
	long, str = types.Long, types.String

	// sales has a key, a label and an amount.
	sales = table{[]types.Type{long, str, long}, "1 a 10, 2 b 20, 1 a 5, - c 7, 2 - -, 3 b 20, 1 b 10"}
	// shops has a key and a label.
	shops = table{[]types.Type{long, str}, "1 a, 2 b, 2 c, 4 a, - -"}

	key, label, amount = column(0, long), column(1, str), column(2, long)
)

func column(index int, t types.Type) *plan.Expr {
	return &plan.Expr{Kind: plan.Column, Index: index, Type: t}
}

func number(n int64) *plan.Expr { return plan.LiteralOf(long, vector.Value{Int: n}) }

func call(name string, t types.Type, args ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: plan.Call, Name: name, Type: t, Args: args}
}

func aggregateOf(name string, args ...*plan.Expr) plan.AggregateCall {
	return plan.AggregateCall{Name: name, Args: args}
}

func runAll(t *testing.T, cases map[string]operatorCase) {
	for name, c := range cases {
		if c.inputs == nil {
			c.inputs = []table{sales}
		}
		if c.output == nil {
			c.output = c.inputs[0].columns
		}
		t.Run(name, c.run)
	}
}

func TestStreamingOperators(t *testing.T) {
	isLarge := call(">", types.Boolean, amount, number(7))
	hasNoLabel := call("isnull", types.Boolean, label)
	runAll(t, map[string]operatorCase{
		"filter": {
			op:   &plan.Filter{Condition: &plan.Expr{Kind: plan.Or, Type: types.Boolean, Args: []*plan.Expr{isLarge, hasNoLabel}}},
			want: "1 a 10, 2 b 20, 2 - -, 3 b 20, 1 b 10", ordered: true,
		},
		"project": {
			op: &plan.Project{Exprs: []*plan.Expr{
				call("+", long, key, amount),
				call("upper", str, label),
				{Kind: plan.Case, Type: long, Args: []*plan.Expr{isLarge, key, number(0)}},
				{Kind: plan.Coalesce, Type: long, Args: []*plan.Expr{key, amount}},
			}},
			output: []types.Type{long, str, long, long},
			want:   "11 A 1 1, 22 B 2 2, 6 A 0 1, - C 0 7, - - 0 2, 23 B 3 3, 11 B 1 1", ordered: true,
		},
		"expand": {
			op:     &plan.Expand{Projections: [][]*plan.Expr{{key, label}, {number(9), label}}},
			inputs: []table{shops},
			want:   "1 a, 2 b, 2 c, 4 a, - -, 9 a, 9 b, 9 c, 9 a, 9 -",
		},
		"generate": {
			op:     &plan.Generate{Column: 1, Keep: []int{0}, Position: true, Outer: true},
			inputs: []table{{[]types.Type{str, types.Array(long)}, "a [1;2], b [], c -, - [-;3], a [1;2]"}},
			output: []types.Type{str, types.Int, long},
			want:   "a 0 1, a 1 2, b - -, c - -, - 0 -, - 1 3, a 0 1, a 1 2", ordered: true,
		},
		"limit": {op: &plan.Limit{Count: 3, Offset: 2}, want: "1 a 5, - c 7, 2 - -", ordered: true},
		"union": {op: &plan.Union{}, inputs: []table{shops, {shops.columns, "7 z"}}, want: "1 a, 2 b, 2 c, 4 a, - -, 7 z", ordered: true},
	})
}

func TestExchanges(t *testing.T) {
	runAll(t, map[string]operatorCase{
		"gather":      {op: &plan.Exchange{Partitions: 2}, want: sales.rows, ordered: true},
		"hash":        {op: &plan.Exchange{By: plan.ByHash, Keys: []int{1, 0}}, want: sales.rows},
		"range":       {op: &plan.Exchange{By: plan.ByRange, Order: []plan.SortKey{{Column: 1}}, Partitions: 3}, want: sales.rows},
		"round robin": {op: &plan.Exchange{By: plan.RoundRobin, Partitions: 3}, want: sales.rows},
	})
}

func TestAggregates(t *testing.T) {
	calls := []plan.AggregateCall{aggregateOf("count"), aggregateOf("count", label), aggregateOf("sum", amount), aggregateOf("max", label)}
	results := []types.Type{long, long, long, str}
	runAll(t, map[string]operatorCase{
		"without keys": {op: &plan.Aggregate{Calls: calls}, output: results, want: "7 6 72 c"},
		"by a number": {
			op: &plan.Aggregate{Keys: []int{0}, Calls: calls}, output: slices.Concat([]types.Type{long}, results),
			want: "1 3 3 25 b, 2 2 1 20 b, 3 1 1 20 b, - 1 1 7 c",
		},
		"by a string": {
			op: &plan.Aggregate{Keys: []int{1}, Calls: calls}, output: slices.Concat([]types.Type{str}, results),
			want: "a 2 2 15 a, b 3 3 50 b, c 1 1 7 c, - 1 0 - -",
		},
		"distinct": {op: &plan.Aggregate{Keys: []int{0, 1}}, output: shops.columns, want: "1 a, 1 b, 2 b, 2 -, 3 b, - c"},
		"dedupe": {
			op:   &plan.Dedupe{Keys: []int{0}, Order: []plan.SortKey{{Column: 2, NullsLast: true}, {Column: 1}}},
			want: "1 a 5, 2 b 20, 3 b 20, - c 7",
		},
	})
}

func TestSorts(t *testing.T) {
	order := []plan.SortKey{{Column: 1, Descending: true, NullsLast: true}, {Column: 2}, {Column: 0}}
	runAll(t, map[string]operatorCase{
		"sort":  {op: &plan.Sort{Keys: order}, want: "- c 7, 1 b 10, 2 b 20, 3 b 20, 1 a 5, 1 a 10, 2 - -", ordered: true},
		"top-N": {op: &plan.TopN{Keys: order, Count: 3}, want: "- c 7, 1 b 10, 2 b 20", ordered: true},
	})
}

func TestWindows(t *testing.T) {
	running := func(name string, args ...*plan.Expr) plan.WindowCall {
		return plan.WindowCall{AggregateCall: aggregateOf(name, args...), Range: true, End: plan.FrameBound{Kind: plan.CurrentRow}}
	}
	byAmount := []plan.SortKey{{Column: 2}}
	runAll(t, map[string]operatorCase{
		"ranks and running totals": {
			op: &plan.Window{
				PartitionBy: []int{0}, OrderBy: byAmount, Calls: []plan.WindowCall{running("rank"), running("sum", amount)},
			},
			output: []types.Type{long, str, long, types.Int, long},
			want:   "1 a 5 1 5, 1 a 10 2 25, 1 b 10 2 25, 2 - - 1 -, 2 b 20 2 20, 3 b 20 1 20, - c 7 1 7",
		},
		"whole partitions": {
			op:     &plan.Window{PartitionBy: []int{1}, Calls: []plan.WindowCall{{AggregateCall: aggregateOf("min", key)}}},
			output: []types.Type{long, str, long, long},
			want:   "1 a 10 1, 1 a 5 1, 2 b 20 1, 3 b 20 1, 1 b 10 1, - c 7 -, 2 - - 2",
		},
	})
}

func TestJoins(t *testing.T) {
	const (
		matches        = "1 a 1 a, 1 a 1 a, 1 b 1 a, 2 b 2 b, 2 b 2 c, 2 - 2 b, 2 - 2 c"
		unmatchedLeft  = ", - c - -, 3 b - -"
		unmatchedRight = ", - - 4 a, - - - -"
	)
	pairs, left := []int{0, 1, 3, 4}, []int{0, 1}
	onKey := func(kind plan.JoinKind, output []int) plan.Join {
		return plan.Join{Kind: kind, LeftKeys: []int{0}, RightKeys: []int{0}, Output: output}
	}
	nullSafe := plan.Join{LeftKeys: []int{1}, RightKeys: []int{1}, NullSafe: []bool{true}, Output: []int{0, 3}}
	twoKeys := plan.Join{LeftKeys: []int{0, 1}, RightKeys: []int{0, 1}, Output: []int{2, 4}}
	withCondition := onKey(plan.Left, pairs)
	withCondition.Condition = call("<", types.Boolean, label, column(4, str))
	withoutKeys := plan.Join{Condition: call(">", types.Boolean, key, column(3, long)), Output: []int{0, 3}}
	notIn := onKey(plan.Mark, []int{0, 3})
	notIn.NullAware = true

	cases := map[string]operatorCase{}
	for name, c := range map[string]struct {
		join plan.Join
		want string
	}{
		"inner":            {onKey(plan.Inner, pairs), matches},
		"left":             {onKey(plan.Left, pairs), matches + unmatchedLeft},
		"right":            {onKey(plan.Right, pairs), matches + unmatchedRight},
		"full":             {onKey(plan.Full, pairs), matches + unmatchedLeft + unmatchedRight},
		"semi":             {onKey(plan.Semi, left), "1 a, 1 a, 1 b, 2 b, 2 -"},
		"anti":             {onKey(plan.Anti, left), "- c, 3 b"},
		"mark":             {onKey(plan.Mark, []int{0, 3}), "1 true, 1 true, 1 true, 2 true, 2 true, 3 false, - false"},
		"null-aware mark":  {notIn, "1 true, 1 true, 1 true, 2 true, 2 true, 3 -, - -"},
		"null-safe":        {nullSafe, "1 1, 1 4, 1 1, 1 4, 2 2, 3 2, 1 2, - 2, 2 -"},
		"two keys":         {twoKeys, "10 a, 5 a, 20 b"},
		"with a condition": {withCondition, "1 a - -, 1 a - -, 1 b - -, 2 b 2 c, 2 - - -" + unmatchedLeft},
		"without keys":     {withoutKeys, "2 1, 2 1, 3 1, 3 2, 3 2"},
	} {
		offered := slices.Concat(sales.columns, shops.columns)
		if c.join.Kind == plan.Mark {
			offered[3] = types.Boolean
		}
		output := plan.Pick(schemaOf(offered), c.join.Output).Types()
		for _, buildLeft := range []bool{false, true} {
			join := c.join
			join.BuildLeft = buildLeft
			cases[fmt.Sprintf("%s, build left %t", name, buildLeft)] = operatorCase{
				op: &join, inputs: []table{sales, shops}, output: output, want: c.want,
			}
		}
	}
	runAll(t, cases)
}
