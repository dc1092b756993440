package physical_test

import (
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// If a stage's rows could change partitions when it runs again, readers that take some partitions from each attempt
// would lose some rows and get others twice.
func TestAJoinIsRepeatableOnlyIfItsRowsKeepTheirPartitions(t *testing.T) {
	gather := plan.Exchange{}
	hash := plan.Exchange{By: plan.ByHash, Keys: []int{0}, Partitions: 4}
	for name, c := range map[string]struct {
		join     plan.Join
		exchange plan.Exchange
		want     bool
	}{
		"inner":                           {plan.Join{Kind: plan.Inner}, gather, true},
		"unpaired probe rows":             {plan.Join{Kind: plan.Left}, gather, true},
		"unpaired build rows":             {plan.Join{Kind: plan.Right}, gather, false},
		"anti join that builds its left":  {plan.Join{Kind: plan.Anti, BuildLeft: true}, gather, false},
		"unpaired build rows, by hash":    {plan.Join{Kind: plan.Right}, hash, true},
		"unpaired rows of shuffled sides": {plan.Join{Kind: plan.Full, Shuffled: true}, gather, true},
	} {
		schema := types.Schema{{Name: "id", Type: types.Long}}
		left := &plan.Node{Op: &plan.ShuffleRead{Stage: 0}, Schema: schema}
		right := &plan.Node{Op: &plan.ShuffleRead{Stage: 1}, Schema: schema}
		joined := left.With(&c.join, left, right)
		if got := physical.IsRepeatable(new(function.Env), joined.With(&c.exchange, joined)); got != c.want {
			t.Errorf("%s: repeatable is %t, want %t", name, got, c.want)
		}
	}
}
