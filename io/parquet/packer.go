package parquet

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/shoal-engine/shoal/io/format"
)

// packer writes one file. It appends encoded row groups as they come, shifts the
// offsets in their metadata to where they landed, and ends with the footer.
type packer struct {
	layout    *layout
	out       io.Writer
	groups    []rowGroup
	data      int64 // the bytes of the row groups
	described int64 // and about those of their metadata
}

func (l *layout) NewPacker(w io.Writer) format.Packer {
	return &packer{layout: l, out: w, groups: []rowGroup{}}
}

func (p *packer) Append(chunk *format.Chunk) error {
	if chunk.Rows == 0 {
		return nil
	}
	var group rowGroup
	if _, err := decodeThrift(slices.Clone(chunk.Meta), &group); err != nil {
		return err
	}
	if len(group.Columns) != len(p.layout.schema.leaves) || group.CompressedSize != int64(len(chunk.Data)) {
		return errors.New("a row group does not belong in this Parquet file")
	}
	if err := p.start(); err != nil {
		return err
	}
	group.Offset += p.data
	for i := range group.Columns {
		group.Columns[i].Meta.shift(p.data)
	}
	p.groups = append(p.groups, group)
	p.data += int64(len(chunk.Data))
	p.described += int64(len(chunk.Meta) + 2*len(group.Columns)) // larger offsets take more bytes
	_, err := p.out.Write(chunk.Data)
	return err
}

func (c *columnMeta) shift(by int64) {
	c.DataOffset += by
	if c.DictionaryOffset > 0 {
		c.DictionaryOffset += by
	}
}

func (p *packer) start() error {
	if len(p.groups) > 0 {
		return nil
	}
	_, err := io.WriteString(p.out, magic)
	return err
}

func (p *packer) Size() int64 {
	return int64(len(magic)) + p.data + p.described + p.layout.footerSize + trailerSize
}

func (p *packer) Close() ([]format.ColumnSummary, error) {
	if err := p.start(); err != nil {
		return nil, err
	}
	written := p.layout.footer
	written.RowGroups = p.groups
	for i := range p.groups {
		written.Rows += p.groups[i].Rows
	}
	data, err := thrift.Marshal(&compact, &written)
	if err != nil {
		return nil, err
	}
	if _, err := p.out.Write(append(binary.LittleEndian.AppendUint32(data, uint32(len(data))), magic...)); err != nil {
		return nil, err
	}
	columns := p.layout.schema.root.field.Type.Fields
	b, err := bind(p.layout.schema, columns)
	if err != nil {
		return nil, err
	}
	return (&footer{groups: p.groups}).summarize(nil, nil, columns, b.columns), nil
}
