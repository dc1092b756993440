package parquet

import (
	"encoding/binary"
	"io"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/shoal-engine/shoal/io/format"
)

// packer writes one file. It appends encoded row groups as they come, shifts the
// offsets in their metadata to where they landed, and ends with the page indexes and the footer.
//
// The indexes lie together at the end because readers fetch them all in one range.
type packer struct {
	layout    *layout
	out       io.Writer
	groups    []rowGroup
	indexes   []encodedIndex // of each column of each row group
	data      int64          // the bytes of the row groups and their bloom filters
	described int64          // and about those of their metadata and indexes
}

func (l *layout) NewPacker(w io.Writer) format.Packer {
	return &packer{layout: l, out: w, groups: []rowGroup{}}
}

func (p *packer) Append(chunk *format.Chunk) error {
	if chunk.Rows == 0 {
		return nil
	}
	group, indexes, err := parseMeta(slices.Clone(chunk.Meta))
	if err != nil {
		return err
	}
	if len(group.Columns) != len(p.layout.schema.leaves) || group.storedSize() != int64(len(chunk.Data)) {
		return errForeignGroup
	}
	if err := p.start(); err != nil {
		return err
	}
	if err := group.shift(p.data, indexes); err != nil {
		return err
	}
	p.groups, p.indexes = append(p.groups, group), append(p.indexes, indexes...)
	p.data += int64(len(chunk.Data))
	p.described += int64(len(chunk.Meta) + 2*len(group.Columns)) // larger offsets take more bytes
	_, err = p.out.Write(chunk.Data)
	return err
}

// storedSize is the size of a row group together with the bloom filters that follow it.
func (g *rowGroup) storedSize() int64 {
	size := g.CompressedSize
	for i := range g.Columns {
		size += int64(g.Columns[i].Meta.BloomLength)
	}
	return size
}

// shift changes all that points at a row group's pages and bloom filters, when those move within a file.
func (g *rowGroup) shift(by int64, indexes []encodedIndex) error {
	g.Offset += by
	for i := range g.Columns {
		c := &g.Columns[i].Meta
		c.DataOffset += by
		if c.DictionaryOffset > 0 {
			c.DictionaryOffset += by
		}
		if c.BloomOffset > 0 {
			c.BloomOffset += by
		}
		if err := indexes[i].shift(by); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) start() error {
	if len(p.groups) > 0 {
		return nil
	}
	_, err := io.WriteString(p.out, magic)
	return err
}

func (p *packer) Size() int64 {
	// The footer will have two offsets for each page index. Each is a field's header and a varint of seven bits to a byte.
	offsets := int64(2 * len(p.indexes) * (2 + bits.Len64(uint64(p.data))/7))
	return int64(len(magic)) + p.data + p.described + offsets + p.layout.footerSize + trailerSize
}

// layOutIndexes returns all column indexes and then all offset indexes, and points the row groups at them.
func (p *packer) layOutIndexes() (data []byte) {
	start, leaves := int64(len(magic))+p.data, len(p.layout.schema.leaves)
	for i, index := range p.indexes {
		if len(index.bounds) > 0 {
			p.groups[i/leaves].Columns[i%leaves].ColumnIndexOffset = start + int64(len(data))
			data = append(data, index.bounds...)
		}
	}
	for i, index := range p.indexes {
		c := &p.groups[i/leaves].Columns[i%leaves]
		c.OffsetIndexOffset, c.OffsetIndexLength = start+int64(len(data)), int32(len(index.offsets))
		data = append(data, index.offsets...)
	}
	return data
}

func (p *packer) Close() ([]format.ColumnSummary, error) {
	if err := p.start(); err != nil {
		return nil, err
	}
	indexes := p.layOutIndexes()
	written := p.layout.footer
	written.RowGroups = p.groups
	for i := range p.groups {
		written.Rows += p.groups[i].Rows
	}
	data, err := thrift.Marshal(&compact, &written)
	if err != nil {
		return nil, err
	}
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(data)))
	if _, err := p.out.Write(slices.Concat(indexes, data, length, []byte(magic))); err != nil {
		return nil, err
	}
	columns := p.layout.schema.root.field.Type.Fields
	b, err := bind(p.layout.schema, columns)
	if err != nil {
		return nil, err
	}
	return (&footer{groups: p.groups}).summarize(nil, nil, columns, b.columns), nil
}
