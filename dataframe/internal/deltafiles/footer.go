package deltafiles

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
)

// Summarize counts the rows of a Parquet file that another has written, and bounds its columns by its footer.
func Summarize(ctx context.Context, in format.Input, file store.Entry, columns types.Schema) (rows int64, summaries []format.ColumnSummary, err error) {
	bounds, unbounded, mayHaveNulls := make([]format.Stats, len(columns)), make([]bool, len(columns)), make([]bool, len(columns))
	splits, _, err := parquet.Format{}.Split(ctx, in, file, format.Request{Columns: columns, MayMatch: func(ofGroup func(int) format.Stats) bool {
		for i, column := range columns {
			stats := ofGroup(i)
			widen(&bounds[i], column.Type, stats)
			// Writers leave NaN out of their bounds.
			unbounded[i] = unbounded[i] || column.Type.IsFloating() || !stats.AllNull && (!stats.HasMin || !stats.HasMax)
			mayHaveNulls[i] = mayHaveNulls[i] || !stats.NoNulls
		}
		return true
	}})
	for _, split := range splits {
		rows += split.End - split.Start
	}
	for i, column := range columns {
		b := bounds[i]
		summary := format.ColumnSummary{Path: []string{column.Name}, Type: column.Type, HasMin: b.HasMin && !unbounded[i], HasMax: b.HasMax, Min: b.Min, Max: b.Max}
		if mayHaveNulls[i] {
			summary.Nulls = -1
		}
		summaries = append(summaries, summary)
	}
	return rows, summaries, err
}
