package delta

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
)

// summarizeFooter counts the rows of a Parquet file that another program wrote, and bounds its
// columns by the statistics of its row groups.
func summarizeFooter(
	ctx context.Context, in format.Input, file store.Entry, columns types.Schema,
) (rows int64, summaries []format.ColumnSummary, err error) {
	bounds := make([]format.Stats, len(columns))
	unbounded, mayHaveNulls := make([]bool, len(columns)), make([]bool, len(columns))
	visitRowGroup := func(statsOf func(column int) format.Stats) bool {
		for i, column := range columns {
			stats := statsOf(i)
			widenBounds(&bounds[i], column.Type, stats)
			// Writers leave NaN out of their bounds, so those of floats cannot be trusted.
			unbounded[i] = unbounded[i] || column.Type.IsFloating() || !stats.AllNull && (!stats.HasMin || !stats.HasMax)
			mayHaveNulls[i] = mayHaveNulls[i] || !stats.NoNulls
		}
		return true
	}
	splits, _, err := parquet.Format{}.Split(ctx, in, file, format.Request{Columns: columns, MayMatch: visitRowGroup})
	for _, split := range splits {
		rows += split.End - split.Start
	}
	for i, column := range columns {
		summary := format.ColumnSummary{
			Path: []string{column.Name}, Type: column.Type,
			HasMin: bounds[i].HasMin && !unbounded[i], Min: bounds[i].Min,
			HasMax: bounds[i].HasMax, Max: bounds[i].Max,
		}
		if mayHaveNulls[i] {
			summary.Nulls = -1
		}
		summaries = append(summaries, summary)
	}
	return rows, summaries, err
}
