package delta

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// DeletedRows gives the positions, in the whole file, of the rows that no longer count.
func (t *Table) DeletedRows(ctx context.Context, f *File) (*roaring64.Bitmap, error) {
	deleted := roaring64.New()
	err := t.EachDeletionVector(ctx, []*File{f}, func(_ int, rows *roaring64.Bitmap) error {
		deleted = rows
		return nil
	})
	return deleted, err
}

// EachDeletionVector calls visit, in parallel, with the index and the deleted rows of each file that has a vector.
// Vectors that are stored together are read together, since each read of an object is a request.
func (t *Table) EachDeletionVector(ctx context.Context, files []*File, visit func(i int, rows *roaring64.Bitmap) error) error {
	failed := func(i int, err error) error {
		return fault.New("FAILED_READ_FILE", "cannot read the deletion vector of the file %s: %w", t.Locate(files[i].Path), err)
	}
	var vectors []storedVector
	for i, f := range files {
		if f.DeletionVector == nil {
			continue
		}
		vector, err := t.locateVector(f.DeletionVector)
		if err != nil {
			return failed(i, err)
		}
		vector.file = i
		vectors = append(vectors, vector)
	}
	return store.Each(groupVectors(vectors), func(_ int, group vectorGroup) error {
		span, err := t.readSpan(ctx, group)
		if err != nil {
			return failed(group.vectors[0].file, err)
		}
		for _, vector := range group.vectors {
			rows, err := vector.decode(span[vector.start-group.start : vector.end-group.start])
			if err != nil {
				return failed(vector.file, err)
			}
			if err := visit(vector.file, rows); err != nil {
				return err
			}
		}
		return nil
	})
}

// storedVector is the place of a vector, with its size and its checksum. One in the log itself has no path and no bytes.
type storedVector struct {
	*DeletionVector
	file       int // the index of its data file
	path       string
	start, end int64
}

func (t *Table) locateVector(dv *DeletionVector) (storedVector, error) {
	path, err := t.vectorPath(dv)
	if err != nil || path == "" {
		return storedVector{DeletionVector: dv}, err
	}
	start := int64(1) // past the format's version
	if dv.Offset != nil {
		start = int64(*dv.Offset)
	}
	return storedVector{DeletionVector: dv, path: path, start: start, end: start + 4 + int64(max(0, dv.SizeInBytes)) + 4}, nil
}

// vectorGroup is some vectors that one read fetches.
type vectorGroup struct {
	path       string
	start, end int64
	vectors    []storedVector
}

func groupVectors(vectors []storedVector) (groups []vectorGroup) {
	slices.SortFunc(vectors, func(a, b storedVector) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.start, b.start)) })
	for _, vector := range vectors {
		if n := len(groups); n == 0 || groups[n-1].path != vector.path || vector.end-groups[n-1].start > vectorFileBytes {
			groups = append(groups, vectorGroup{path: vector.path, start: vector.start, end: vector.end})
		}
		group := &groups[len(groups)-1]
		group.end = max(group.end, vector.end)
		group.vectors = append(group.vectors, vector)
	}
	return groups
}

func (t *Table) readSpan(ctx context.Context, group vectorGroup) ([]byte, error) {
	if group.path == "" {
		return nil, nil
	}
	file, err := t.store.Open(ctx, group.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	span := make([]byte, group.end-group.start)
	_, err = io.ReadFull(io.NewSectionReader(file, group.start, int64(len(span))), span)
	return span, err
}

// decode takes the vector's bytes from its file.
func (v storedVector) decode(framed []byte) (*roaring64.Bitmap, error) {
	data, err := v.unframe(framed)
	if err != nil {
		return nil, err
	}
	if len(data) < 4 || binary.LittleEndian.Uint32(data) != portableBitmap {
		return nil, errors.New("it is not a portable bitmap")
	}
	rows := roaring64.New()
	if _, err := rows.ReadFrom(bytes.NewReader(data[4:])); err != nil {
		return nil, err
	}
	if int64(rows.GetCardinality()) != v.Cardinality {
		return nil, errors.New("it has another number of rows than the log says")
	}
	return rows, nil
}

func (v storedVector) unframe(framed []byte) ([]byte, error) {
	if v.path == "" {
		return decodeZ85(v.PathOrInlineDv)
	}
	data, checksum := framed[4:len(framed)-4], binary.BigEndian.Uint32(framed[len(framed)-4:])
	if int(binary.BigEndian.Uint32(framed)) != len(data) || checksum != crc32.ChecksumIEEE(data) {
		return nil, fmt.Errorf("%s fails its checksum", v.path)
	}
	return data, nil
}
