package parquet

import (
	"context"
	"errors"
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Chunks lists the row groups of a file whose columns are stored exactly as this layout's are.
func (l *layout) Chunks(ctx context.Context, in format.Input, file store.Entry) ([]format.StoredChunk, error) {
	f, err := loadFooter(ctx, in, file)
	if err != nil || !sameStorage(f.schema.root, l.schema.root) {
		return nil, err
	}
	chunks := make([]format.StoredChunk, len(f.groups))
	for i, group := range f.groups {
		chunks[i].Rows = group.Rows
		for j := range group.Columns {
			chunks[i].Size += group.Columns[j].Meta.CompressedSize
		}
	}
	return chunks, nil
}

func sameStorage(a, b *node) bool {
	if a.field.ID != b.field.ID || a.defined != b.defined || a.repeats != b.repeats || a.field.Type.Kind != b.field.Type.Kind {
		return false
	}
	if x, y := a.leaf, b.leaf; x != nil && y != nil {
		return slices.Equal(x.path, y.path) && x.physical == y.physical && x.width == y.width &&
			x.natural.Equal(y.natural) && x.unit == y.unit && x.unsigned == y.unsigned && x.julian == y.julian
	}
	return slices.EqualFunc(a.children, b.children, sameStorage)
}

// Copy leaves behind a row group's page indexes and bloom filters.
func (l *layout) Copy(ctx context.Context, in format.Input, file store.Entry, i int, chunk *format.Chunk) error {
	f, err := loadFooter(ctx, in, file)
	if err != nil {
		return err
	}
	if i >= len(f.groups) || !sameStorage(f.schema.root, l.schema.root) {
		return fileError(file.Path, "", errors.New("its row groups cannot be copied into this table"))
	}
	from := &f.groups[i]
	if chunk.Rows, chunk.Data, chunk.Meta = from.Rows, chunk.Data[:0], chunk.Meta[:0]; from.Rows == 0 {
		return nil
	}
	source := &lazyFile{ctx: ctx, files: in.Store, entry: file}
	defer source.close()
	group := rowGroup{Rows: from.Rows, Bytes: from.Bytes, Offset: int64(len(magic)), Columns: make([]columnChunk, len(from.Columns))}
	for c, leaf := range f.schema.leaves {
		m := from.Columns[c].Meta
		source.prefetch = append(source.prefetch, store.Range{Offset: m.start(), Length: m.CompressedSize})
		if m.DictionaryOffset != m.start() {
			m.DictionaryOffset = 0
		}
		m.shift(int64(len(magic)) + group.CompressedSize - m.start())
		// Others' bounds on floats may leave out a NaN, which a summary must not.
		if m.BloomOffset = 0; f.misordersDecimals(leaf) || leaf.natural.IsFloating() && f.writer != createdBy {
			m.Statistics = statistics{Nulls: m.Statistics.Nulls}
		}
		group.Columns[c].Meta = m
		group.CompressedSize += m.CompressedSize
	}
	if group.CompressedSize > file.Size {
		return fileError(file.Path, "", errors.New("its columns overlap"))
	}
	chunk.Data = memory.Resize(chunk.Data, int(group.CompressedSize))
	rest := chunk.Data
	for _, part := range source.prefetch {
		if err := readAt(source, rest[:part.Length], part.Offset); err != nil {
			return fileError(file.Path, "", err)
		}
		rest = rest[part.Length:]
	}
	return setMeta(chunk, &group)
}
