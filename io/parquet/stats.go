package parquet

import (
	"encoding/binary"
	"io"
	"math"
	"sync"

	"github.com/parquet-go/parquet-go/bloom"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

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
		stats.MayContain = f.bloomFilter(source, chunk.BloomOffset, l, column.want)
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

// bloomFilter reads a filter when it is first asked. One that cannot be read rules nothing out.
func (f *footer) bloomFilter(source io.ReaderAt, offset int64, l *leaf, want types.Type) func(vector.Value) bool {
	load := sync.OnceValue(func() bloom.SplitBlockFilter {
		const headerRoom = 64
		data, err := readRange(source, f.file, offset, min(headerRoom, f.file.Size-offset))
		if err != nil {
			return nil
		}
		var header meta.BloomFilterHeader
		n, err := decodeThrift(data, &header)
		_, plain := header.Compression.Value.(*meta.BloomFilterUncompressed)
		if err != nil || !plain || header.Algorithm.Value == nil || header.Hash.Value == nil || header.NumBytes%bloom.BlockSize != 0 {
			return nil
		}
		if data, err = readRange(source, f.file, offset+int64(n), int64(header.NumBytes)); err != nil {
			return nil
		}
		return bloom.MakeSplitBlockFilter(data)
	})
	return func(x vector.Value) bool {
		plain, ok := l.plainValue(want, x)
		return !ok || len(load()) == 0 || load().Check(bloom.XXH64{}.Sum64(plain))
	}
}

// plainValue gives the only bytes that can store x, where there are such.
func (l *leaf) plainValue(want types.Type, x vector.Value) ([]byte, bool) {
	sameMeaning := want.Equal(l.naturalType) || want.IsIntegral() && l.naturalType.IsIntegral()
	switch {
	case x.Null || !sameMeaning || l.unit != micros || l.julian:
		return nil, false
	case vector.ClassOf(want) == vector.Strings:
		return []byte(x.Text), true
	case l.physical == meta.Int32 || l.physical == meta.Int64:
		return binary.LittleEndian.AppendUint64(nil, uint64(x.Int)|x.Wide.Lo)[:l.width], true
	case x.Float == 0 || math.IsNaN(x.Float):
		return nil, false
	case l.physical == meta.Float:
		return binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(x.Float))), true
	default:
		return binary.LittleEndian.AppendUint64(nil, math.Float64bits(x.Float)), l.physical == meta.Double
	}
}
