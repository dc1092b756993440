package analyzer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// observe resolves the metrics of an observation, and lets the clause put an operator above the input to compute them.
func (a *analyzer) observe(clause *logical.Observe, input *logical.Scope) *logical.Scope {
	const class = "INVALID_OBSERVED_METRICS"
	b := a.newBlock(new(logical.Select), input)
	b.local, b.grouped = idSet(input.Plan.Columns), true
	in := b.env("an observation", noAliases)
	in.noWindows = true
	for _, term := range clause.Metrics {
		b.addItem(in, term)
	}
	if slices.ContainsFunc(b.calls, func(call logical.AggregateCall) bool { return call.Distinct || call.Filter != nil }) {
		a.fail(class, "an observed aggregate cannot have DISTINCT or FILTER")
	}
	watched, err := clause.Watch(exactPlan(b.finish()))
	a.check(err)
	if watched == nil {
		return derive(input, input.Plan, input.Attributes)
	}
	return withPlan(derive(input, input.Plan, input.Attributes), watched)
}
