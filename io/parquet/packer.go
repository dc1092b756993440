package parquet

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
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
	if c.DataOffset += by; c.DictionaryOffset > 0 {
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
	return summarize(nil, &footer{groups: p.groups}, p.layout.schema.root), nil
}

func summarize(summaries []format.ColumnSummary, f *footer, n *node) []format.ColumnSummary {
	if n.field.Type.Kind == types.KindStruct {
		for _, child := range n.children {
			summaries = summarize(summaries, f, child)
		}
	}
	if n.leaf == nil {
		return summaries
	}
	t, anyValue := n.field.Type, false
	all := format.ColumnSummary{Path: n.leaf.path, Type: t}
	for i := range f.groups {
		if nulls := f.groups[i].Columns[n.leaf.index].Meta.Statistics.Nulls; nulls.Valid && all.Nulls >= 0 {
			all.Nulls += nulls.V
		} else {
			all.Nulls = -1
		}
		stats := f.groupStats(nil, i, &boundColumn{want: t, source: n})
		if stats.AllNull {
			continue
		}
		if !anyValue || vector.CompareValues(t, stats.Min, all.Min) < 0 {
			all.Min = stats.Min
		}
		if !anyValue || vector.CompareValues(t, stats.Max, all.Max) > 0 {
			all.Max = stats.Max
		}
		all.HasMin, all.HasMax = stats.HasMin && (all.HasMin || !anyValue), stats.HasMax && (all.HasMax || !anyValue)
		anyValue = true
	}
	return append(summaries, all)
}
