package parquet

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/parquet-go/parquet-go/bloom"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/store"
)

// blockReads is how many values are looked up by reading only their own block of a filter. For more, as in a long IN
// list, the filter is read whole.
const blockReads = 4

// bloomFilter answers lookups from one stored filter, which it opens at the first. A filter that cannot be read rules
// nothing out. It serves one goroutine.
type bloomFilter struct {
	source io.ReaderAt
	file   store.Entry
	offset int64 // of its header
	leaf   *leaf
	want   types.Type

	lookups int
	size    int64 // of its bits, or 0 if it is of no use
	whole   bloom.SplitBlockFilter
}

func (b *bloomFilter) mayContain(x vector.Value) bool {
	plain, ok := b.leaf.plainValue(b.want, x)
	if !ok {
		return true
	}
	if b.lookups == 0 {
		b.open()
	}
	b.lookups++
	if b.size == 0 {
		return true
	}
	hash := bloom.XXH64{}.Sum64(plain)
	if b.lookups <= blockReads {
		found, err := bloom.CheckSplitBlock(b.source, b.size, hash)
		return found || err != nil
	}
	if b.whole == nil {
		data := make([]byte, b.size)
		if readAt(b.source, data, 0) != nil {
			b.size = 0
			return true
		}
		b.whole = bloom.MakeSplitBlockFilter(data)
	}
	return b.whole.Check(hash)
}

// open reads the header, and narrows the source to the bits that follow it.
func (b *bloomFilter) open() {
	const headerRoom = 64
	data, err := readRange(b.source, b.file, b.offset, min(headerRoom, b.file.Size-b.offset))
	if err != nil {
		return
	}
	var header meta.BloomFilterHeader
	n, err := decodeThrift(data, &header)
	_, plain := header.Compression.Value.(*meta.BloomFilterUncompressed)
	if err != nil || !plain || header.Algorithm.Value == nil || header.Hash.Value == nil {
		return
	}
	start, size := b.offset+int64(n), int64(header.NumBytes)
	if size > 0 && size%bloom.BlockSize == 0 && size <= min(b.file.Size-start, maxFooterSize) {
		b.source, b.size = io.NewSectionReader(b.source, start, size), size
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
