package dml

import (
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

const outsideInterval = "BACKFILL_ROW_OUTSIDE_INTERVAL"

// checkInterval applies [session.Checks.Interval], if the statement has one. It fails if a removed
// row is outside the interval, and returns the constraint that keeps the added rows inside.
func (r *rewrite) checkInterval() ([]constraint, error) {
	inside := r.st.Interval
	if inside == nil {
		return nil, nil
	}
	// The copy has a scan of its own, so the plans over r's scan keep their files.
	touched := *r
	touched.scan = table.NewScan(r.tx).WithPositions()
	touched.scan.SetFiles(r.scan.Op.Files)
	touched.keepTouchedFiles()

	isOutside := logical.Apply("or", logical.Apply("not", inside), logical.Apply("isnull", inside))
	outside, err := analyzer.Plan(r.st, logical.NewQuery(&logical.Where{Condition: isOutside}, touched.scan.Query()))
	if err != nil {
		return nil, err
	}
	sets, err := touched.findRows(outside, nil)
	if err != nil {
		return nil, err
	}
	var count uint64
	for _, set := range sets {
		count += set.rows.AndCardinality(touched.removed[set.file])
	}
	operation := r.record.Operation
	if count > 0 {
		return nil, fault.New(outsideInterval,
			"the %s would change %d rows outside its interval; its conditions need the job's column >= :start and < :end",
			operation, count)
	}
	message := "the " + operation + " would put a row outside its interval"
	return []constraint{{holds: inside, class: outsideInterval, message: message}}, nil
}
