package parquet

import (
	"math"
	"math/bits"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// bloomProbes is how many bits each value sets in a split-block bloom filter.
const bloomProbes = 8

// bloomSettings say how large a column's bloom filters are.
type bloomSettings struct {
	falsePositives float64 // the share of absent values that a filter may let pass
	maxBytes       int
}

// bytesFor is the size at which a filter of so many distinct values has the wanted rate of false positives.
func (b *bloomSettings) bytesFor(distinct float64) float64 {
	filled := math.Pow(b.falsePositives, 1.0/bloomProbes)
	return min(-bloomProbes*distinct/math.Log1p(-filled)/8, float64(b.maxBytes))
}

// blocksFor rounds that size to a power of two, since Arrow's readers refuse any other.
func (b *bloomSettings) blocksFor(distinct float64) int {
	blocks := 1
	for float64(blocks*bloom.BlockSize) < b.bytesFor(distinct) && 2*blocks*bloom.BlockSize <= b.maxBytes {
		blocks *= 2
	}
	return blocks
}

// bloomWriter builds the bloom filter of one column chunk. It keeps the values' hashes until the chunk ends, so the
// filter fits the values that came and nobody has to predict their number. A nil bloomWriter ignores all values.
type bloomWriter struct {
	*bloomSettings
	hashes buffer // of uint64
}

// addIntegers takes values that are stored in width bytes each.
func (w *bloomWriter) addIntegers(values []int64, width int) {
	if w == nil {
		return
	}
	hashes := grown[uint64](&w.hashes, len(values))
	if width == 8 {
		bloom.XXH64{}.MultiSum64Uint64(hashes, memory.View[uint64](memory.Bytes(values)))
		return
	}
	for i, x := range values {
		hashes[i] = bloom.XXH64{}.Sum64Uint32(uint32(x))
	}
}

func (w *bloomWriter) addBytes(spans []vector.Span, data []byte) {
	if w == nil {
		return
	}
	hashes := grown[uint64](&w.hashes, len(spans))
	for i, span := range spans {
		hashes[i] = bloom.XXH64{}.Sum64(data[span.Offset():span.End()])
	}
}

// sizeWith is the most that the filter can take if so many more values come, with its header and after rounding.
func (w *bloomWriter) sizeWith(more int) int64 {
	return 2 * (bloom.BlockSize + int64(w.bytesFor(float64(len(w.hashes)/8+more))))
}

func (w *bloomWriter) held() int {
	if w == nil {
		return 0
	}
	return cap(w.hashes)
}

// finish appends the filter, after its header, and forgets the values.
func (w *bloomWriter) finish(data []byte) ([]byte, error) {
	var room buffer
	defer release(&room, &w.hashes)
	hashes := memory.View[uint64](w.hashes)
	filter := buildFilter(&room, w.blocksFor(float64(len(hashes))), hashes)
	// Values that repeat leave the filter emptier than it need be.
	if blocks := w.blocksFor(distinctIn(filter)); blocks < len(filter) {
		filter = buildFilter(&room, blocks, hashes)
	}
	header, err := thrift.Marshal(&compact, &meta.BloomFilterHeader{
		NumBytes:    int32(len(room)),
		Algorithm:   meta.BloomFilterAlgorithm{Value: &meta.SplitBlockAlgorithm{}},
		Hash:        meta.BloomFilterHash{Value: &meta.XxHash{}},
		Compression: meta.BloomFilterCompression{Value: &meta.BloomFilterUncompressed{}},
	})
	return append(append(data, header...), filter.Bytes()...), err
}

func buildFilter(room *buffer, blocks int, hashes []uint64) bloom.SplitBlockFilter {
	clear(room.resize(blocks * bloom.BlockSize))
	filter := bloom.MakeSplitBlockFilter(*room)
	filter.InsertBulk(hashes)
	return filter
}

// distinctIn estimates the number of values in a filter from the share of its bits that are set.
func distinctIn(filter bloom.SplitBlockFilter) float64 {
	set := 0
	for _, word := range memory.View[uint64](filter.Bytes()) {
		set += bits.OnesCount64(word)
	}
	all := float64(8 * len(filter.Bytes()))
	return -all / bloomProbes * math.Log1p(-float64(set)/all)
}
