package vector

import (
	"encoding/binary"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
)

// Encode appends b's memory to dst, for a spill file or a shuffle. b must have been built by appending.
// The bytes are in this machine's byte order, and their length is a multiple of 8.
func (b *Batch) Encode(dst []byte) []byte {
	dst = binary.NativeEndian.AppendUint64(dst, uint64(b.Len))
	for _, column := range b.Columns {
		dst = column.Encode(dst)
	}
	return dst
}

// Encode is [Batch.Encode] for one flat column.
func (v *Vector) Encode(dst []byte) []byte {
	dst = binary.NativeEndian.AppendUint64(dst, uint64(v.Len)<<8|uint64(v.Class))
	dst = encodeSlice(dst, v.Nulls)
	switch v.Class {
	case Bools:
		return encodeSlice(dst, v.Bools)
	case Ints:
		return encodeSlice(dst, v.Ints)
	case Floats:
		return encodeSlice(dst, v.Floats)
	case Wides:
		return encodeSlice(dst, v.Wides)
	case Strings:
		return encodeSlice(encodeSlice(dst, v.Spans), v.Data)
	case Lists:
		dst = encodeSlice(dst, v.Spans)
	}
	for _, child := range v.Children {
		dst = child.Encode(dst)
	}
	return dst
}

func encodeSlice[T any](dst []byte, s []T) []byte {
	raw := memory.Bytes(s)
	dst = append(binary.NativeEndian.AppendUint64(dst, uint64(len(s))), raw...)
	return append(dst, make([]byte, -len(raw)&7)...)
}

// Decode makes b a read-only view of one encoded batch, and returns the bytes after it.
// src must be aligned to 8 bytes.
func (b *Batch) Decode(schema types.Schema, src []byte) []byte {
	rows := decodeWord(&src)
	for i, column := range b.resize(len(schema), rows) {
		column.decode(schema[i].Type, &src)
	}
	return src
}

// Decode is [Batch.Decode] for one column of type t.
func (v *Vector) Decode(t types.Type, src []byte) []byte {
	v.decode(t, &src)
	return src
}

func (v *Vector) decode(t types.Type, src *[]byte) {
	header := decodeWord(src)
	*v = Vector{Type: t, Len: header >> 8, Class: Class(header), borrowed: borrowsAll, Nulls: decodeSlice[bool](src)}
	switch v.Class {
	case Bools:
		v.Bools = decodeSlice[bool](src)
	case Ints:
		v.Ints = decodeSlice[int64](src)
	case Floats:
		v.Floats = decodeSlice[float64](src)
	case Wides:
		v.Wides = decodeSlice[Int128](src)
	case Strings:
		v.Spans = decodeSlice[Span](src)
		v.Data = decodeSlice[byte](src)
	case Lists:
		v.Spans = decodeSlice[Span](src)
	}
	for i, child := range v.ownChildren() {
		child.decode(Parts(t)[i].Type, src)
	}
}

func decodeWord(src *[]byte) int {
	word := binary.NativeEndian.Uint64(*src)
	*src = (*src)[8:]
	return int(word)
}

func decodeSlice[T any](src *[]byte) []T {
	n := decodeWord(src)
	if n == 0 {
		return nil
	}
	size := n * int(unsafe.Sizeof(*new(T)))
	raw := (*src)[:size]
	*src = (*src)[size+-size&7:]
	return unsafe.Slice((*T)(unsafe.Pointer(&raw[0])), n)
}
