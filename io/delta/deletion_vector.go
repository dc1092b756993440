package delta

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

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
