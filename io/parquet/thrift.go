package parquet

import (
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"
)

// The structs below leave out what Shoal has no use for, and, unlike the library's, tell a missing
// null count from a count of zero.

type fileMeta struct {
	RowGroups []rowGroup
	KeyValues []optionalValue
	CreatedBy string
}

type optionalValue struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
}

type rowGroup struct {
	Columns        thrift.Slice[columnChunk] `thrift:"1,required"`
	Bytes          int64                     `thrift:"2,required"`
	Rows           int64                     `thrift:"3,required"`
	Offset         int64                     `thrift:"5,optional"`
	CompressedSize int64                     `thrift:"6,optional"`
}

type columnChunk struct {
	OtherFile         string     `thrift:"1,optional"`
	UnusedOffset      int64      `thrift:"2,writezero"`
	Meta              columnMeta `thrift:"3,optional"`
	OffsetIndexOffset int64      `thrift:"4,optional"`
	OffsetIndexLength int32      `thrift:"5,optional"`
	ColumnIndexOffset int64      `thrift:"6,optional"`
	ColumnIndexLength int32      `thrift:"7,optional"`
}

type columnMeta struct {
	Type             meta.Type                   `thrift:"1,required"`
	Encodings        thrift.Slice[meta.Encoding] `thrift:"2,required"`
	Path             thrift.Slice[string]        `thrift:"3,required"`
	Codec            meta.CompressionCodec       `thrift:"4,required"`
	Values           int64                       `thrift:"5,required"`
	Bytes            int64                       `thrift:"6,required"`
	CompressedSize   int64                       `thrift:"7,required"`
	DataOffset       int64                       `thrift:"9,required"`
	DictionaryOffset int64                       `thrift:"11,optional"`
	Statistics       statistics                  `thrift:"12,optional"`
	BloomOffset      int64                       `thrift:"14,optional"`
	BloomLength      int32                       `thrift:"15,optional"`
}

// start is where the chunk's first page lies. Some writers put 0 for a page that they do not have.
func (c *columnMeta) start() int64 {
	if c.DictionaryOffset > 0 && (c.DictionaryOffset < c.DataOffset || c.DataOffset == 0) {
		return c.DictionaryOffset
	}
	return c.DataOffset
}

type statistics struct {
	SignedMax []byte             `thrift:"1,optional"`
	SignedMin []byte             `thrift:"2,optional"`
	Nulls     thrift.Null[int64] `thrift:"3,optional"`
	Distinct  int64              `thrift:"4,optional"`
	Max       []byte             `thrift:"5,optional"`
	Min       []byte             `thrift:"6,optional"`
	MaxExact  thrift.Null[bool]  `thrift:"7,optional"`
	MinExact  thrift.Null[bool]  `thrift:"8,optional"`
}

type pageHeader struct {
	Type           meta.PageType                          `thrift:"1,required"`
	Size           int32                                  `thrift:"2,required"`
	CompressedSize int32                                  `thrift:"3,required"`
	CRC            int32                                  `thrift:"4,optional"`
	V1             dataPageHeader                         `thrift:"5,optional"`
	Dictionary     thrift.Null[meta.DictionaryPageHeader] `thrift:"7,optional"`
	V2             thrift.Null[meta.DataPageHeaderV2]     `thrift:"8,optional"`
}

type dataPageHeader struct {
	Values             int32         `thrift:"1,required"`
	Encoding           meta.Encoding `thrift:"2,required"`
	DefinitionEncoding meta.Encoding `thrift:"3,required"`
	RepetitionEncoding meta.Encoding `thrift:"4,required"`
}

var compact thrift.CompactProtocol

// decodeThrift fills the struct that into points at, which then refers to data, and returns its length.
func decodeThrift[T any](data []byte, into *T) (int, error) {
	w := thriftReader{data: data}
	w.value(thrift.STRUCT)
	if w.err != nil {
		return 0, w.err
	}
	return w.at, decodeChecked(data[:w.at], into)
}

func decodeChecked[T any](data []byte, into *T) error {
	return thrift.NewDecoder(compact.NewReaderFromBytes(data)).Decode(into)
}
