package settings

import "errors"

// Thresholds are the sizes at which rules start to act. They decide only how fast a query runs, never its answer,
// so tests lower them to reach every rule with small tables.
type Thresholds struct {
	// The logical optimizer's rules compare these with estimates.
	EarlyAggregateRows float64 // the fewest rows that are aggregated below a join
	CascadedGroups     float64 // the fewest groups from which a coarser grouping set is computed
	JoinedTotalsRows   float64 // the fewest rows for which a window's totals become an aggregate and a join

	// These apply to the size of a scan.
	SharedScanRows    float64 // the smallest table that several scans read together
	ExtremesRows      float64 // the smallest table whose min and max are sought through its statistics
	TopNBoundRatio    float64 // a top-N bounds its scan if it keeps at most one row in this many
	TopNKeysRatio     float64 // a top-N reads its keys first if it keeps at most one row in this many
	SampledSplits     int     // a sample takes one split in this many, and at most this many
	DistinctHeadRows  int64   // the rows in which a LIMIT of a DISTINCT first looks
	DistinctHeadRatio float64 // it looks there only if the table has this many times as many rows

	// These apply to what stages measure.
	SmallestUnitBytes int64   // no rule cuts a shuffle into smaller units
	CachedUnitBytes   int64   // the unit whose hash table stays in a core's cache
	TopNRows          int64   // the most rows that a top-N keeps in memory; more are sorted
	SwappedBuildRows  int64   // the smallest build side that may prove to be the wrong one
	LargeBuildRows    float64 // a join table of more rows is quicker shuffled, even if it fits in memory
	CachedBuildRows   int64   // the build rows in each partition of such a join
	LongWindowRows    float64 // a window partition that is expected to have this many rows is computed in ranges
	LongWindowBytes   int64   // so is one that proves to have more than this many bytes
	SearchedRows      int64   // the most rows that one slot ranks in a search for percentiles
}

var defaultThresholds = Thresholds{
	EarlyAggregateRows: 10_000,
	CascadedGroups:     10_000,
	JoinedTotalsRows:   10_000,

	SharedScanRows:    1 << 15,
	ExtremesRows:      1 << 17,
	TopNBoundRatio:    1000,
	TopNKeysRatio:     20_000,
	SampledSplits:     16,
	DistinctHeadRows:  20_000,
	DistinctHeadRatio: 20,

	SmallestUnitBytes: 256 << 10,
	CachedUnitBytes:   1 << 20,
	TopNRows:          1 << 17,
	SwappedBuildRows:  1 << 16,
	LargeBuildRows:    1 << 22,
	CachedBuildRows:   1 << 15,
	LongWindowRows:    500_000,
	LongWindowBytes:   8 << 20,
	SearchedRows:      1 << 17,
}

var lowThresholds = Thresholds{
	EarlyAggregateRows: 1,
	CascadedGroups:     1,
	JoinedTotalsRows:   1,

	SharedScanRows:    1,
	ExtremesRows:      1,
	TopNBoundRatio:    2,
	TopNKeysRatio:     4,
	SampledSplits:     2,
	DistinctHeadRows:  8,
	DistinctHeadRatio: 2,

	SmallestUnitBytes: 128,
	CachedUnitBytes:   256,
	TopNRows:          3,
	SwappedBuildRows:  2,
	LargeBuildRows:    32,
	CachedBuildRows:   8,
	LongWindowRows:    32,
	LongWindowBytes:   256,
	SearchedRows:      4,
}

// RuleThresholds chooses the sizes at which rules start to act.
var RuleThresholds = declare(thresholds, Declaration{
	Name: "rules.thresholds", Default: "default",
	Doc: "The sizes at which rules start to act: default, or low, with which a few rows reproduce a fault in a rule. " +
		"Large queries are slow under low.",
})

func thresholds(text string) (Thresholds, error) {
	switch text {
	case "default":
		return defaultThresholds, nil
	case "low":
		return lowThresholds, nil
	default:
		return Thresholds{}, errors.New("it must be default or low")
	}
}
