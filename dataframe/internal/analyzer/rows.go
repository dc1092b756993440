package analyzer

import (
	"math"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

// whereOrHaving analyzes a filter. Directly after a frame's aggregation it may use aggregates, and is then a HAVING.
func (a *analyzer) whereOrHaving(term *logical.Term, input *logical.Query) *logical.Scope {
	below, isSelect := input.Clause.(*logical.Select)
	if !isSelect || below.GroupBy == nil || below.GroupBy.Ordinals || below.Having != nil || !a.usesAggregate(term) {
		return a.where(term, a.query(input))
	}
	defer a.useSeedOf(input)()
	having := *below
	having.Having = term
	scope := a.newSelect(input, &having).finish()
	scope.Query = input
	return derive(scope, scope.Plan, scope.Attributes)
}

func (a *analyzer) usesAggregate(term *logical.Term) bool {
	defer a.leave(a.enter(term.Site))
	if term.Kind == logical.CallTerm && term.Over == nil && a.isAggregate(strings.ToLower(term.Name), term) {
		return true
	}
	return slices.ContainsFunc(term.Args, a.usesAggregate)
}

func (a *analyzer) where(term *logical.Term, input *logical.Scope) *logical.Scope {
	in := a.newEnv(input, "WHERE")
	in.resolvesMissing = true
	condition := a.condition(in, term)
	return derive(input, filter(in.plan, condition), input.Attributes)
}

func (a *analyzer) dropDuplicates(clause *logical.DropDuplicates, input *logical.Scope) *logical.Scope {
	visible := attributesWith(input, logical.Visible)
	if len(clause.Columns) == 0 {
		return derive(input, a.distinct(input.Plan, columnsOf(visible)), visible)
	}
	var keys []*logical.Expr
	for _, name := range clause.Columns {
		before := len(keys)
		for _, attribute := range visible {
			if strings.EqualFold(attribute.Column.Name, name) {
				keys = append(keys, attribute.Column)
			}
		}
		if len(keys) == before {
			a.unresolved(name, input)
		}
	}
	a.checkComparable(keys)
	return derive(input, over(input.Plan, &logical.Dedupe{Keys: uniqueColumns(keys)}), input.Attributes)
}

func (a *analyzer) slice(clause *logical.Slice, input *logical.Scope) *logical.Scope {
	count := func(term *logical.Term, what string, otherwise int64) int64 {
		const class = "INVALID_LIMIT_LIKE_EXPRESSION"
		if term == nil {
			return otherwise
		}
		n := a.constantInteger(a.expr(a.newEnv(input, what), term), class, what)
		if n < 0 {
			a.fail(class, "%s cannot be negative, but is %d", what, n)
		}
		return min(n, math.MaxInt64/2) // so that the two can be added
	}
	op := &plan.Limit{Count: count(clause.Limit, "LIMIT", -1), Offset: count(clause.Offset, "OFFSET", 0)}
	return derive(input, logical.Over(input.Plan, op), input.Attributes)
}

func (a *analyzer) sample(clause *logical.Sample, input *logical.Scope) *logical.Scope {
	const mostRepeats, rounding = 100, 1e-9
	fraction, most := clause.Upper-clause.Lower, 1.0
	if clause.WithReplacement {
		most = mostRepeats
	}
	if math.IsNaN(fraction) || fraction < 0 || fraction > most+rounding {
		a.fail("INVALID_FRACTION_OF_SAMPLE", "the fraction of a sample must be from 0 to %v, but is %v", most, fraction)
	}
	seed := a.newSeed()
	if clause.Seed != nil {
		seed = integer(types.Long, *clause.Seed)
	}
	draw := logical.NewColumn("draw", types.Double)
	node := extend(input.Plan, []*logical.Expr{draw}, []*logical.Expr{a.call("rand", seed)})
	if !clause.WithReplacement {
		within := logical.NewAnd(a.call(">=", draw, double(clause.Lower)), a.call("<", draw, double(clause.Upper)))
		return derive(input, filter(node, within), input.Attributes)
	}
	// A row's number of repeats follows Poisson's distribution, by inversion.
	var branches []*logical.Expr
	repeats, chance := int64(0), math.Exp(-fraction)
	for total := chance; total < 1-rounding; total += chance {
		branches = append(branches, a.call("<", draw, double(total)), integer(types.Int, repeats))
		repeats++
		chance *= fraction / float64(repeats)
	}
	branches = append(branches, logical.NewBool(true), integer(types.Int, repeats))
	copies := &logical.Generate{Collection: a.call("array_repeat", logical.NewBool(true), a.conditional(branches))}
	return derive(input, over(node, copies, logical.NewColumn("copy", types.Boolean)), input.Attributes)
}

const maxPartitions = 1 << 20

func (a *analyzer) hint(clause *logical.Hint, analyzeInput func() *logical.Scope) *logical.Scope {
	name, hinted := strings.ToLower(clause.Name), a.broadcast
	broadcasts := name == "broadcast" || name == "broadcastjoin" || name == "mapjoin"
	for _, arg := range clause.Args {
		if broadcasts && arg.Kind == logical.NameTerm {
			a.broadcast = append(slices.Clip(a.broadcast), arg.Path[len(arg.Path)-1])
		}
	}
	input := analyzeInput()
	a.broadcast = hinted
	scope := derive(input, input.Plan, input.Attributes)
	scope.Broadcast = scope.Broadcast || broadcasts && len(clause.Args) == 0
	if slices.Contains([]string{"repartition", "repartition_by_range", "repartition_by_id", "rebalance", "coalesce"}, name) {
		scope.Plan = a.exchange(name, clause.Args, input)
	}
	return scope
}

func (a *analyzer) exchange(name string, args []*logical.Term, input *logical.Scope) *logical.Node {
	const class = "INVALID_PARAMETER_VALUE"
	op := &logical.Exchange{By: plan.RoundRobin, Splittable: name == "rebalance"}
	if len(args) > 0 && args[0].Kind == logical.LiteralTerm && args[0].Type.IsIntegral() {
		n := args[0].Value.Int
		if n < 1 || n > maxPartitions {
			a.fail(class, "%s takes from 1 to %d partitions, not %d", name, maxPartitions, n)
		}
		args = args[1:]
		if !op.Splittable { // the number that a rebalance is given is only where it starts from
			op.Partitions = int(n)
		}
	}
	in := a.newEnv(input, name)
	in.resolvesMissing = true
	for _, term := range args {
		if term.Kind == logical.LiteralTerm && term.Type.Kind == types.KindString {
			term = logical.Named(term.Value.Text)
		}
		op.By, op.Keys = plan.ByHash, append(op.Keys, a.sortKey(in, term))
	}
	switch {
	case name == "coalesce" && (op.Partitions == 0 || len(args) > 0):
		a.fail(class, "coalesce takes a number of partitions, and nothing else")
	case name == "coalesce":
		op.By = plan.Gather
	case name == "repartition_by_range" && len(args) == 0:
		a.fail(class, "repartition_by_range needs at least one column")
	case name == "repartition_by_range":
		op.By = plan.ByRange
	case name == "repartition_by_id" && (op.Partitions == 0 || len(args) != 1 || !op.Keys[0].Expr.Type.IsIntegral()):
		a.fail(class, "repartition_by_id takes a number of partitions, and one column of integers")
	case name == "repartition_by_id":
		op.By, op.Keys[0].Expr = plan.ByID, a.cast(op.Keys[0].Expr, types.Long)
	}
	return over(in.plan, op)
}
