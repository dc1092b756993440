package parquet

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// CopyableChunks lists the row groups of a file that a write could take over as bytes, without decoding them.
//
// Those are the ones that the write might have made itself. Shoal must have written the file, which settles its calendar
// and the meaning of its statistics. The schema with its field ids, the codec and the encodings must be the write's own,
// and the row group must have page indexes and all the bloom filters that the write asks for.
// A file of one row group has none to list, since a rewrite is only for a file that changes.
func (Format) CopyableChunks(ctx context.Context, in format.Input, file store.Entry, out format.Output) ([]format.Split, error) {
	f, err := loadFooter(ctx, in, file)
	if err != nil || f.writer != createdBy || len(f.groups) < 2 {
		return nil, err
	}
	l, err := newLayout(out)
	if err != nil {
		return nil, err
	}
	groups, err := l.groupsOf(ctx, in, f)
	var chunks []format.Split
	for i := range groups {
		if group := &groups[i]; l.couldWrite(group) {
			chunks = append(chunks, format.Split{
				File: f.file, Start: f.firsts[i], End: f.firsts[i+1], Bytes: group.storedSize(), RowGroups: 1,
			})
		}
	}
	return chunks, err
}

// ReadChunk fills chunk with a row group that [Format.CopyableChunks] has listed for this layout.
func (l *layout) ReadChunk(ctx context.Context, in format.Input, from format.Split, chunk *format.Chunk) error {
	f, err := loadFooter(ctx, in, from.File)
	if err != nil {
		return err
	}
	groups, err := l.groupsOf(ctx, in, f)
	if err != nil {
		return err
	}
	at := f.groupAt(from.Start)
	if at >= len(groups) || f.firsts[at] != from.Start || f.firsts[at+1] != from.End || !l.couldWrite(&groups[at]) {
		return fileError(f.file.Path, "", errors.New("a row group cannot be copied into the new file"))
	}
	group := groups[at]
	source := &lazyFile{ctx: ctx, files: in.Store, entry: f.file}
	defer source.close()
	chunk.Rows = group.Rows
	chunk.Data = memory.Resize(chunk.Data, int(group.storedSize()))
	if err := readAt(source, chunk.Data, group.Offset); err != nil {
		return fileError(f.file.Path, "", err)
	}

	indexes, err := f.encodedIndexes(source, &group)
	if err == nil {
		// A chunk has the offsets that it would have as the first in a file.
		group.Columns = slices.Clone(group.Columns)
		err = group.shift(int64(len(magic))-group.Offset, indexes)
	}
	if err != nil {
		return fileError(f.file.Path, "", err)
	}
	return setMeta(chunk, &group, indexes)
}

func (f *footer) encodedIndexes(source io.ReaderAt, group *rowGroup) (indexes []encodedIndex, err error) {
	indexes = make([]encodedIndex, len(group.Columns))
	for i := range indexes {
		c := &group.Columns[i]
		if indexes[i].bounds, err = f.readIndexBytes(source, c.ColumnIndexOffset, c.ColumnIndexLength); err != nil {
			return nil, err
		}
		if indexes[i].offsets, err = f.readIndexBytes(source, c.OffsetIndexOffset, c.OffsetIndexLength); err != nil {
			return nil, err
		}
	}
	return indexes, nil
}

// groupsOf returns the whole metadata of a file's row groups, of which a footer has only what readers need.
// It returns none if the file's schema is not exactly the layout's.
func (l *layout) groupsOf(ctx context.Context, in format.Input, f *footer) ([]rowGroup, error) {
	key := "parquet whole footer " + strconv.FormatInt(f.file.Size, 10) + " " + f.file.Path
	whole, err := format.Cached(in.Cache, key, func() (*writtenFooter, error) {
		source := &lazyFile{ctx: ctx, files: in.Store, entry: f.file}
		defer source.close()
		data, err := readFooter(source, f.file)
		if err != nil {
			return nil, err
		}
		whole := new(writtenFooter)
		_, err = decodeThrift(data, whole)
		return whole, err
	})
	if err != nil {
		return nil, fileError(f.file.Path, "", err)
	}
	empty := *whole
	empty.Rows, empty.RowGroups = 0, []rowGroup{}
	theirs, theirErr := thrift.Marshal(&compact, &empty)
	ours, ourErr := thrift.Marshal(&compact, &l.footer)
	if err := errors.Join(theirErr, ourErr); err != nil || !bytes.Equal(theirs, ours) {
		return nil, err
	}
	return whole.RowGroups, nil
}

// couldWrite reports whether a row group has the layout's codec, encodings, page indexes and bloom filters, and is
// one run of bytes with its filters.
func (l *layout) couldWrite(group *rowGroup) bool {
	isForbidden := func(e meta.Encoding) bool {
		return !l.deltas && e != meta.Plain && e != meta.RLE && e != meta.RLEDictionary
	}
	end, filtersEnd := group.Offset, group.Offset+group.CompressedSize
	for i := range group.Columns {
		c := &group.Columns[i].Meta
		// Some readers fail on a file in which only some row groups have an offset index.
		lacksIndex := group.Columns[i].OffsetIndexLength <= 0 || l.blooms[i] != nil && c.BloomOffset == 0
		isApart := c.start() != end || c.BloomOffset != 0 && (c.BloomOffset != filtersEnd || c.BloomLength <= 0)
		if lacksIndex || isApart || c.Codec != l.codec || slices.ContainsFunc(c.Encodings, isForbidden) {
			return false
		}
		end += c.CompressedSize
		filtersEnd += int64(c.BloomLength)
	}
	return group.Rows > 0 && end == group.Offset+group.CompressedSize
}
