package rules

import "github.com/shoal-engine/shoal/internal/settings"

// dropEmpty drops a join whose build side has no rows, if probe rows without a match are not in its result.
// The probe side is skipped, or stopped if some of its stages have begun.
//
//	SELECT * FROM sales JOIN (SELECT id FROM shops WHERE closed) s ON shop = s.id
//
//	Join inner                          =>     Values (no rows)
//	  Scan sales
//	  ShuffleRead stage 0  (no rows measured)
var dropEmpty = Rule{
	Setting:    settings.Rule("adaptive.drop_empty"),
	AfterBuild: dropIfEmpty,
}

func dropIfEmpty(c *Context, j *Join) error {
	probe, _ := j.Op.Sides()
	if j.build().Rows == 0 && probe.DropsUnmatched() {
		j.Strategy = Dropped
		c.record(j.build(), "%s join dropped with its other side: no rows measured", j.Op.Kind)
	}
	return nil
}
