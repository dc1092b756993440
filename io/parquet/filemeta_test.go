package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	peer "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"
)

// sampleFooter has several row groups, with statistics, page indexes, a dictionary and a bloom filter.
func sampleFooter(f *testing.F, rows int) []byte {
	type row struct {
		ID   int64
		Name *string `parquet:",dict"`
		Tags []float64
	}
	var file bytes.Buffer
	writer := peer.NewGenericWriter[row](&file, peer.MaxRowsPerRowGroup(2), peer.KeyValueMetadata("key", "value"),
		peer.BloomFilters(peer.SplitBlockFilter(8, "ID")))
	for i := range rows {
		if _, err := writer.Write([]row{{int64(i), []*string{nil, new("x")}[i%2], make([]float64, i)}}); err != nil {
			f.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		f.Fatal(err)
	}
	end := file.Len() - trailerSize
	return file.Bytes()[end-int(binary.LittleEndian.Uint32(file.Bytes()[end:])) : end]
}

func describeOwn(m fileMeta) string {
	var out strings.Builder
	fmt.Fprintln(&out, m.CreatedBy, m.KeyValues)
	for _, group := range m.RowGroups {
		fmt.Fprintln(&out, group.Rows)
		for _, c := range group.Columns {
			d, s := c.Meta, c.Meta.Statistics
			fmt.Fprintln(&out, c.OtherFile, c.OffsetIndexOffset, c.OffsetIndexLength, c.ColumnIndexOffset, c.ColumnIndexLength,
				int32(d.Type), int32(d.Codec), d.Values, d.Bytes, d.CompressedSize, d.DataOffset, d.DictionaryOffset, d.BloomOffset,
				s.Nulls.V, s.Distinct, [][]byte{s.SignedMax, s.SignedMin, s.Max, s.Min})
		}
	}
	return out.String()
}

func describeLibrary(m meta.FileMetaData) string {
	var out strings.Builder
	fmt.Fprintln(&out, m.CreatedBy, m.KeyValueMetadata)
	for _, group := range m.RowGroups {
		fmt.Fprintln(&out, group.NumRows)
		for _, c := range group.Columns {
			d, s := c.MetaData, c.MetaData.Statistics
			fmt.Fprintln(&out, c.FilePath, c.OffsetIndexOffset, c.OffsetIndexLength, c.ColumnIndexOffset, c.ColumnIndexLength,
				int32(d.Type), int32(d.Codec), d.NumValues, d.TotalUncompressedSize, d.TotalCompressedSize, d.DataPageOffset,
				d.DictionaryPageOffset, d.BloomFilterOffset, s.NullCount, s.DistinctCount, [][]byte{s.Max, s.Min, s.MaxValue, s.MinValue})
		}
	}
	return out.String()
}

// Whatever footer the library can decode and write again, both readers must find the same values in it.
// Writing it again settles what Thrift leaves open, such as which of two repeats of a field counts.
func FuzzFooterAgreesWithLibrary(f *testing.F) {
	for _, rows := range []int{0, 1, 5} {
		f.Add(sampleFooter(f, rows))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		(&thriftReader{data: data}).fileMeta() // It must survive any bytes.
		var want meta.FileMetaData
		if _, err := decodeThrift(data, &want); err != nil {
			return
		}
		canonical, err := thrift.Marshal(&compact, &want)
		if err != nil {
			return
		}
		if _, err := decodeThrift(canonical, new(meta.FileMetaData)); err != nil {
			return
		}
		reader := thriftReader{data: canonical}
		got, _ := reader.fileMeta()
		if reader.err != nil || describeOwn(got) != describeLibrary(want) {
			t.Errorf("got %v\n%s\nwant\n%s", reader.err, describeOwn(got), describeLibrary(want))
		}
	})
}
