package rules

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// nullKeys keeps the rows whose join key is NULL out of the way, since under = they match nothing. They are dropped
// before they are stored, unless the join yields unmatched rows of their side. Then the left side's go to one partition
// and the right side's to another, so that two huge partitions never meet. Keys compared with <=> are left alone.
//
//	SELECT * FROM visits LEFT JOIN orders USING (coupon)  -- most rows have no coupon
//
//	Join left, shuffled                         Join left, shuffled
//	  visits: NULLs in partition 57       =>      visits: NULLs in partition 0
//	  orders: NULLs in partition 57               orders: no NULLs
var nullKeys = Rule{
	Setting:    settings.Rule("adaptive.null_keys"),
	BeforeJoin: routeNullKeys,
}

func routeNullKeys(_ *Context, j *Join) error {
	probe, build := j.Op.Sides()
	for _, side := range []plan.JoinSide{probe, build} {
		// NOT IN must see the NULLs on its right, since one of them changes every answer.
		nulls := plan.NullKeys{Drop: side.DropsUnmatched() && !j.Op.NullAware, Partition: side.Input}
		for k, column := range side.Keys {
			if !j.Op.IsNullSafe(k) {
				nulls.Columns = append(nulls.Columns, column)
			}
		}
		j.NullKeys[side.Input] = nulls
	}
	return nil
}
