package delta

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// DeletionVector says where the positions of a file's deleted rows are kept.
type DeletionVector struct {
	StorageType    string `json:"storageType"`
	PathOrInlineDv string `json:"pathOrInlineDv"`
	Offset         *int32 `json:"offset,omitempty"`
	SizeInBytes    int32  `json:"sizeInBytes"`
	Cardinality    int64  `json:"cardinality"`
}

const (
	portableBitmap = 1681511377
	z85Digits      = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	z85UUID        = 20
)

// decodeZ85 turns each group of five digits into four bytes. Writers in Rust shorten the last group
// by one byte for each # at its start, where no whole group can have one.
func decodeZ85(s string) ([]byte, error) {
	var data []byte
	for group := range slices.Chunk([]byte(s), 5) {
		digits := bytes.TrimLeft(group, "#")
		var word uint64
		for _, c := range digits {
			digit := strings.IndexByte(z85Digits, c)
			if digit < 0 {
				return nil, fmt.Errorf("%q is not Z85", s)
			}
			word = word*85 + uint64(digit)
		}
		size := len(digits) - 1
		if len(group) < 5 || size < 1 || word>>(8*size) != 0 {
			return nil, fmt.Errorf("%q is not Z85", s)
		}
		data = append(data, binary.BigEndian.AppendUint64(nil, word)[8-size:]...)
	}
	return data, nil
}

// vectorPath is "" for a vector that is absent or in the log itself.
func (t *Table) vectorPath(dv *DeletionVector) (string, error) {
	switch {
	case dv == nil || dv.StorageType == "i":
		return "", nil
	case dv.StorageType == "p":
		return t.Locate(dv.PathOrInlineDv), nil
	case dv.StorageType != "u" || len(dv.PathOrInlineDv) < z85UUID:
		return "", fmt.Errorf("unknown kind of deletion vector %q", dv.StorageType+dv.PathOrInlineDv)
	}
	cut := len(dv.PathOrInlineDv) - z85UUID
	id, err := decodeZ85(dv.PathOrInlineDv[cut:])
	if err != nil {
		return "", err
	}
	return store.Join(t.dir, dv.PathOrInlineDv[:cut], vectorFileName(uuid.UUID(id))), nil
}

// DeletedRows gives the positions, in the whole file, of the rows that no longer count.
func (t *Table) DeletedRows(ctx context.Context, f *File) (*roaring64.Bitmap, error) {
	rows := roaring64.New()
	if f.DeletionVector == nil {
		return rows, nil
	}
	data, err := t.readVector(ctx, f.DeletionVector)
	if err == nil && (len(data) < 4 || binary.LittleEndian.Uint32(data) != portableBitmap) {
		err = errors.New("it is not a portable bitmap")
	}
	if err == nil {
		_, err = rows.ReadFrom(bytes.NewReader(data[4:]))
	}
	if err == nil && int64(rows.GetCardinality()) != f.DeletionVector.Cardinality {
		err = errors.New("it has another number of rows than the log says")
	}
	if err != nil {
		return nil, fault.New("FAILED_READ_FILE", "cannot read the deletion vector of the file %s: %w", t.Locate(f.Path), err)
	}
	return rows, nil
}

func (t *Table) readVector(ctx context.Context, dv *DeletionVector) ([]byte, error) {
	path, err := t.vectorPath(dv)
	if err != nil {
		return nil, err
	} else if path == "" {
		return decodeZ85(dv.PathOrInlineDv)
	}
	file, err := t.store.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	offset := int64(1) // past the format's version
	if dv.Offset != nil {
		offset = int64(*dv.Offset)
	}
	framed := make([]byte, 4+int(max(0, dv.SizeInBytes))+4)
	if _, err := io.ReadFull(io.NewSectionReader(file, offset, int64(len(framed))), framed); err != nil {
		return nil, err
	}
	data := framed[4 : len(framed)-4]
	if int(binary.BigEndian.Uint32(framed)) != len(data) || binary.BigEndian.Uint32(framed[len(framed)-4:]) != crc32.ChecksumIEEE(data) {
		return nil, fmt.Errorf("%s fails its checksum", path)
	}
	return data, nil
}
