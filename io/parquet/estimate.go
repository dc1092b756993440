package parquet

import (
	"math/bits"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

const (
	sampledFiles  = 16
	sampledGroups = 8 // of each file
)

// estimateColumns describes columns for the planner, from a sample of row groups that has the first and the last.
func estimateColumns(footers []*footer, columns types.Schema, rows int64) []format.Stats {
	estimates := make([]estimate, len(columns))
	for _, i := range spread(len(footers), sampledFiles) {
		f := footers[i]
		b, err := bind(f.schema, columns)
		if err != nil {
			return nil // the scan reports it, if it needs that column
		}
		for _, group := range spread(len(f.groups), sampledGroups) {
			for c, column := range b.columns {
				if f.groups[group].Rows > 0 {
					estimates[c].add(f, group, column)
				}
			}
		}
	}
	stats := make([]format.Stats, len(columns))
	for c := range stats {
		stats[c] = estimates[c].result(columns[c].Type, rows)
	}
	return stats
}

// spread picks up to count of the numbers below n, evenly.
func spread(n, count int) []int {
	picked := make([]int, min(n, count))
	for i := range picked {
		picked[i] = i * (n - 1) / max(1, len(picked)-1)
	}
	return picked
}

// estimate gathers what the sampled row groups say of one column.
type estimate struct {
	all       format.Stats
	groups    int
	rows      int64
	distinct  int64 // the sum over the row groups; their rows where they do not say
	largest   int64 // of the row groups' counts
	clustered int   // the row groups that lie at or above all before them
}

func (e *estimate) add(f *footer, group int, column *boundColumn) {
	stats, rows := f.groupStats(nil, group, column), f.groups[group].Rows
	distinct := rows
	if stats.Distinct > 0 {
		distinct = min(rows, stats.Distinct)
	} else if column.source != nil && column.source.leaf != nil {
		l := column.source.leaf
		distinct = dictionaryEntries(&f.groups[group].Columns[l.index].Meta, l, stats)
	}
	e.groups++
	if e.groups == 1 {
		e.all.NoNulls, e.all.AllNull = true, true
	}
	e.rows, e.distinct, e.largest = e.rows+rows, e.distinct+distinct, max(e.largest, distinct)
	e.all.NoNulls = e.all.NoNulls && stats.NoNulls
	e.all.AllNull = e.all.AllNull && stats.AllNull
	if !stats.HasMin || !stats.HasMax {
		return
	}
	if e.all.HasMax && vector.CompareValues(column.want, stats.Min, e.all.Max) >= 0 {
		e.clustered++
	}
	if !e.all.HasMin || vector.CompareValues(column.want, stats.Min, e.all.Min) < 0 {
		e.all.Min, e.all.HasMin = stats.Min, true
	}
	if !e.all.HasMax || vector.CompareValues(column.want, stats.Max, e.all.Max) > 0 {
		e.all.Max, e.all.HasMax = stats.Max, true
	}
}

// dictionaryEntries guesses a chunk's distinct values from the bytes of its dictionary page.
func dictionaryEntries(chunk *columnMeta, l *leaf, stats format.Stats) int64 {
	const headerSize = 16
	size := chunk.DataOffset - chunk.start() - headerSize
	if size <= 0 || size > chunk.CompressedSize/2 {
		return chunk.Values
	}
	width := int64(l.width+1) / 2 // as compressed
	if l.width == 0 {
		width = int64(4 + (len(stats.Min.Text)+len(stats.Max.Text))/2)
	}
	entries := min(chunk.Values, 1+size/width)
	if 8*(chunk.CompressedSize-size) > chunk.Values*int64(bits.Len64(uint64(entries))+3)+8*1024 {
		return chunk.Values // the pages are too large to hold only codes, so the dictionary overflowed
	}
	return entries
}

func (e *estimate) result(t types.Type, rows int64) format.Stats {
	stats := e.all
	if e.groups == 0 || !t.IsScalar() {
		return stats
	}
	stats.Sorted = e.clustered > e.groups/2
	// Values that repeat within row groups repeat across them too, unless the file is sorted by them.
	stats.Distinct = int64(float64(e.distinct) / float64(e.rows) * float64(rows))
	if e.clustered < e.groups/2 && e.distinct < e.rows/2 {
		stats.Distinct = e.largest
	}
	if stats.HasMin && vector.ClassOf(t) == vector.Ints && stats.Min.Wide.IsInt64() && stats.Max.Wide.IsInt64() {
		if width := stats.Max.Int + stats.Max.Wide.Int64() - stats.Min.Int - stats.Min.Wide.Int64() + 1; width > 0 {
			stats.Distinct = min(stats.Distinct, width)
		}
	}
	if t.Kind == types.KindBoolean {
		stats.Distinct = 2
	}
	return stats
}
