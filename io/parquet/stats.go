package parquet

import (
	"io"
	"math"
	"slices"
	"sync"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// matchingGroups says for each row group whether its statistics and bloom filters allow a match. The file is not open yet.
func (f *footer) matchingGroups(file lazyFile, b *binding, request format.Request) []bool {
	matching := make([]bool, len(f.groups))
	test := func(source io.ReaderAt, group int) {
		stats := func(column int) format.Stats { return f.groupStats(source, group, b.columns[column]) }
		matching[group] = f.groups[group].Rows > 0 && (request.MayMatch == nil || request.MayMatch(stats))
	}
	// Each lookup in a remote filter waits for a reply, so the row groups are tested at the same time.
	if request.MayMatch != nil && isRemote(f.file.Path) && f.hasBloomFilters() {
		_ = store.Each(f.groups, func(group int, _ rowGroup) error { // A filter that cannot be read is no error.
			own := file
			defer own.close()
			test(&own, group)
			return nil
		})
		return matching
	}
	defer file.close()
	for group := range f.groups {
		test(&file, group)
	}
	return matching
}

func (f *footer) hasBloomFilters() bool {
	return slices.ContainsFunc(f.groups, func(group rowGroup) bool {
		return slices.ContainsFunc(group.Columns, func(c columnChunk) bool { return c.Meta.BloomOffset > 0 })
	})
}

// groupStats says what a row group's metadata proves of a column. A source lets it ask bloom filters.
func (f *footer) groupStats(source io.ReaderAt, group int, column *boundColumn) format.Stats {
	if column.source == nil {
		return format.Stats{AllNull: true}
	}
	l := column.source.leaf
	if l == nil {
		return format.Stats{}
	}
	chunk := &f.groups[group].Columns[l.index].Meta
	stored := &chunk.Statistics
	low, high := stored.Min, stored.Max
	if low == nil && high == nil && l.signedOrder() {
		low, high = stored.SignedMin, stored.SignedMax
	}
	stats := f.bounds(l, column.want, low, high)
	stats.NoNulls = l.maxDefinition == 0 || stored.Nulls.Valid && stored.Nulls.V == 0
	stats.AllNull = !stats.NoNulls && stored.Nulls.Valid && stored.Nulls.V == chunk.Values
	stats.Distinct = stored.Distinct
	if source != nil && chunk.BloomOffset > 0 {
		filter := &bloomFilter{source: source, file: f.file, offset: chunk.BloomOffset, leaf: l, want: column.want}
		stats.MayContain = filter.mayContain
	}
	return stats
}

// signedOrder reports whether the statistics of old writers, which compared everything as signed, hold.
func (l *leaf) signedOrder() bool { return l.physical < meta.ByteArray && !l.unsigned }

func (f *footer) bounds(l *leaf, want types.Type, low, high []byte) format.Stats {
	var stats format.Stats
	if l.physical == meta.Int96 || l.naturalType.Kind == types.KindInterval || f.misordersDecimals(l) {
		return stats
	}
	c := converterPool.Get().(*converter)
	defer converterPool.Put(c)
	c.leaf, c.want = l, want
	stats.Min, stats.HasMin = c.statistic(low)
	stats.Max, stats.HasMax = c.statistic(high)
	// A writer that let NaN into one bound may have spoilt the other too.
	if math.IsNaN(stats.Min.Float) || math.IsNaN(stats.Max.Float) ||
		stats.HasMin && stats.HasMax && vector.CompareValues(want, stats.Min, stats.Max) > 0 {
		return format.Stats{}
	}
	return stats
}

var converterPool = sync.Pool{New: func() any { return new(converter) }}

// statistic decodes a bound, which is a plain value without the length of a byte array.
func (c *converter) statistic(data []byte) (vector.Value, bool) {
	var v *vector.Vector
	var err error
	switch {
	case data == nil, c.leaf.physical != meta.ByteArray && len(data) != max(1, c.leaf.width):
		return vector.Value{}, false
	case c.leaf.physical == meta.ByteArray:
		v, err = c.byteArrays(data, append(c.spans[:0], vector.MakeSpan(0, min(len(data), vector.MaxSpan))))
	default:
		v, err = c.fixed(data, 0, 1, nil)
	}
	if err != nil {
		return vector.Value{}, false
	}
	return v.Value(0), true
}
