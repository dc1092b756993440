package scan

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// filter is one condition or one runtime filter of a scan. It counts the rows that it has seen and passed, so that the
// scan can put the most selective filters first.
type filter struct {
	columns   []int
	condition *plan.Expr
	program   *expr.Program // set for a condition, as matcher is for a runtime filter
	matcher   *keys.Matcher
	cost      float64 // of decoding its columns, roughly

	input        vector.Batch
	seen, passed float64
	skipsLeft    int  // the number of windows for which it is still skipped
	proven       bool // statistics show that every row of the window passes
}

const (
	// A runtime filter that passes more than maxKeyPassRate of the rows costs more than it saves, so it is skipped for
	// the next skippedWindows windows. That is safe because the join checks the keys again.
	maxKeyPassRate = 0.8
	skippedWindows = 64
)

func (s Scan) newFilters(w *operator.Worker) ([]*filter, error) {
	var filters []*filter
	for _, condition := range mergeByColumn(s.Filters) {
		compact, used := condition.Compact()
		program, err := expr.Compile(w.Functions, &w.Position, compact)
		if err != nil {
			return nil, err
		}
		filters = append(filters, &filter{columns: used, condition: condition, program: program})
	}
	for i, set := range s.Keys {
		filters = append(filters, &filter{columns: []int{s.KeyFilters[i].Column}, matcher: set.NewMatcher()})
	}
	for _, f := range filters {
		for _, c := range f.columns {
			f.cost += float64(1 + vector.Bit(vector.ClassOf(s.Columns[c].Field.Type) >= vector.Strings))
		}
	}
	return filters, nil
}

// mergeByColumn makes one condition of those that only compare the same column with constants,
// so that a range costs one pass over a dictionary's codes.
func mergeByColumn(conditions []*plan.Expr) []*plan.Expr {
	var joined []*plan.Expr
	places := map[int]int{}
	for _, e := range conditions {
		if e.Kind == plan.Call && slices.Contains([]string{"<", "<=", ">", ">=", "!="}, e.Name) &&
			e.Args[0].Kind == plan.Column && e.Args[1].Kind == plan.Literal {
			if at, ok := places[e.Args[0].Index]; ok {
				joined[at] = &plan.Expr{Kind: plan.And, Type: types.Boolean, Args: []*plan.Expr{joined[at], e}}
				continue
			}
			places[e.Args[0].Index] = len(joined)
		}
		joined = append(joined, e)
	}
	return joined
}

func (f *filter) apply(batch *vector.Batch, rows []int32) (passing []int32, err error) {
	if f.matcher != nil {
		passing = f.matcher.Select(batch.Columns[f.columns[0]], rows)
	} else if passing, err = f.program.Select(f.input.Pick(batch, f.columns), rows); err != nil {
		return nil, err
	}
	f.seen = f.seen + float64(batch.Len)
	f.passed = f.passed + float64(len(passing))
	if f.matcher != nil && f.seen >= vector.BatchRows && f.passed > maxKeyPassRate*f.seen {
		f.skipsLeft, f.seen, f.passed = skippedWindows, f.seen/16, f.passed/16
	}
	return passing, nil
}

// applyStatistics uses a row group's statistics to skip work. It marks the filters that every row is known to pass,
// and the columns that are only counted and are known to have no NULL.
func (r *scanOperator) applyStatistics() {
	summarizer, ok := r.reader.(format.Summarizer)
	if !ok || len(r.Filters)+len(r.Counted) == 0 || r.uncounted >= 0 || r.first < r.provenUntil {
		return
	}
	var stats func(int) format.Stats
	stats, r.provenUntil = summarizer.Summary()
	for _, c := range r.Counted {
		r.columns[c].full = r.Columns[c].Origin == plan.FromData && stats(r.positions[c]).NoNulls
	}
	for _, f := range r.filters {
		f.proven = f.condition != nil && expr.MustMatch(f.condition, func(c int) format.Stats {
			if r.Columns[c].Origin != plan.FromData {
				return format.Stats{}
			}
			return stats(r.positions[c])
		})
	}
}

// rank is the filter's cost for each row that it removes. A filter that may fail ranks last, so that it runs after the
// conditions that guard it.
func (f *filter) rank() float64 {
	if f.program != nil && !f.program.Safe() {
		return 1e9
	}
	return f.cost / (1.001 - f.passed/(f.seen+1))
}

// reorder puts first the filters that have removed the most rows for their cost.
func reorder(filters []*filter) {
	slices.SortStableFunc(filters, func(a, b *filter) int { return cmp.Compare(a.rank(), b.rank()) })
	for _, f := range filters {
		f.seen, f.passed = f.seen*0.75, f.passed*0.75
	}
}
