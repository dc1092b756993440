package delta

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/io/store"
)

const (
	vectorFileVersion = 1
	// vectorFileBytes is the size from which a file of vectors takes no more of them.
	vectorFileBytes = 2 << 20
)

// Deletion is a data file together with all of its deleted rows, including those of its present vector.
type Deletion struct {
	File *File
	Rows *roaring64.Bitmap // positions in the whole file
}

// WriteDeletionVectors stores a vector for each deletion, and returns the files with those vectors. A commit then
// removes each old file and adds the new one. A file that has no row left is not returned, as it only needs removing.
//
// written has the paths of the files of vectors, also after an error. The caller deletes them if it does not commit.
func (t *Table) WriteDeletionVectors(ctx context.Context, deletions []Deletion) (files []*File, written []string, err error) {
	files, vectors := make([]*File, len(deletions)), make([][]byte, len(deletions))
	err = store.Each(deletions, func(i int, deletion Deletion) error {
		rows, err := t.CountRows(ctx, deletion.File)
		deleted := int64(deletion.Rows.GetCardinality())
		if err != nil || deleted == rows {
			return err
		}
		if vectors[i], err = encodeVector(deletion.Rows); err != nil {
			return err
		}
		file := *deletion.File
		file.Stats = loosenStats(file.Stats, rows)
		file.DeletionVector = &DeletionVector{StorageType: "u", SizeInBytes: int32(len(vectors[i])), Cardinality: deleted}
		files[i] = &file
		return nil
	})
	if err != nil {
		return nil, nil, err
	}

	var packs []*vectorFile
	for i, file := range files {
		if file == nil {
			continue
		}
		if len(packs) == 0 || packs[len(packs)-1].size >= vectorFileBytes {
			packs = append(packs, &vectorFile{id: uuid.New(), size: 1})
			written = append(written, store.Join(t.dir, vectorFileName(packs[len(packs)-1].id)))
		}
		packs[len(packs)-1].add(file.DeletionVector, vectors[i])
	}
	err = store.Each(packs, func(i int, pack *vectorFile) error {
		return store.WriteFile(ctx, t.store, written[i], pack.encode(), store.Replace)
	})
	return slices.DeleteFunc(files, func(f *File) bool { return f == nil }), written, err
}

func vectorFileName(id uuid.UUID) string { return "deletion_vector_" + id.String() + ".bin" }

// vectorFile gathers the vectors of several data files, so that a small change to many files is one write.
type vectorFile struct {
	id      uuid.UUID
	vectors [][]byte
	size    int // of the encoded file so far
}

// add appends a vector, and records its place in the vector's descriptor.
func (f *vectorFile) add(descriptor *DeletionVector, vector []byte) {
	descriptor.PathOrInlineDv = encodeZ85(f.id[:])
	descriptor.Offset = new(int32(f.size))
	f.vectors = append(f.vectors, vector)
	f.size += 4 + len(vector) + 4
}

// encode puts each vector between its size and its checksum.
func (f *vectorFile) encode() []byte {
	data := append(make([]byte, 0, f.size), vectorFileVersion)
	for _, vector := range f.vectors {
		data = binary.BigEndian.AppendUint32(data, uint32(len(vector)))
		data = append(data, vector...)
		data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(vector))
	}
	return data
}

func encodeVector(rows *roaring64.Bitmap) ([]byte, error) {
	rows = rows.Clone()
	rows.RunOptimize()
	bitmap, err := rows.ToBytes()
	return append(binary.LittleEndian.AppendUint32(nil, portableBitmap), bitmap...), err
}

// encodeZ85 takes a multiple of four bytes.
func encodeZ85(data []byte) string {
	var encoded []byte
	for group := range slices.Chunk(data, 4) {
		var digits [5]byte
		word := binary.BigEndian.Uint32(group)
		for i := len(digits) - 1; i >= 0; i-- {
			digits[i] = z85Digits[word%85]
			word /= 85
		}
		encoded = append(encoded, digits[:]...)
	}
	return string(encoded)
}

// WritesDeletionVectors reports whether the table asks for deletion vectors, and its protocol makes readers apply them.
func (d *Definition) WritesDeletionVectors() bool {
	return d.Enabled(DeletionVectors) && slices.Contains(d.Protocol.ReaderFeatures, "deletionVectors")
}
