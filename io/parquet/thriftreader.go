package parquet

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// thriftReader reads Thrift's compact protocol, in which Parquet stores its metadata.
//
// It checks that the bytes hold all that they claim to. The library's decoder does not: it would allocate a list of
// any stated length, and follow any nesting. So the library gets only bytes that this reader has passed over.
// The first error is kept in err and ends all loops, so callers test it once, at the end.
type thriftReader struct {
	data  []byte
	at    int
	depth int
	err   error
}

const maxThriftDepth = 16

var errThrift = errors.New("its metadata is not valid Thrift")

// field identifies a struct's field by its id and its type. A field of an unexpected type is skipped.
type field struct {
	id   int
	kind thrift.Type
}

// fields reads a struct. For each field, take either reads the value or returns false to have it skipped. It may be nil.
func (r *thriftReader) fields(take func(field) bool) {
	r.enter()
	for f := (field{}); r.err == nil; {
		header := r.byte()
		if header == 0 {
			break
		}
		f.id, f.kind = f.id+int(header>>4), thrift.Type(header&15)
		if header>>4 == 0 {
			f.id = int(r.integer())
		}
		if f.kind != thrift.TRUE && f.kind != thrift.FALSE && (take == nil || !take(f)) {
			r.value(f.kind)
		}
	}
	r.depth--
}

// list reads a list. If the items are structs, each is called to read every one. With a nil each, they are skipped.
func (r *thriftReader) list(each func()) {
	r.enter()
	header := r.byte()
	n, kind := uint64(header>>4), thrift.Type(header&15)
	if n == 15 {
		n = r.varint()
	}
	for ; n > 0 && r.err == nil; n-- {
		start := r.at
		if kind == thrift.STRUCT && each != nil {
			each()
		} else {
			r.value(kind)
		}
		if kind == thrift.STRUCT && r.at == start+1 {
			// No list in Parquet holds empty structs. Each would take one byte here, and hundreds in memory.
			r.fail(errThrift)
		}
	}
	r.depth--
}

func (r *thriftReader) enter() {
	r.depth++
	if r.depth > maxThriftDepth {
		r.fail(errThrift)
	}
}

func (r *thriftReader) value(kind thrift.Type) {
	switch kind {
	case thrift.I16, thrift.I32, thrift.I64:
		r.varint()
	case thrift.BINARY:
		r.skip(r.varint())
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		r.skip(1)
	case thrift.DOUBLE:
		r.skip(8)
	case thrift.STRUCT:
		r.fields(nil)
	case thrift.LIST:
		r.list(nil)
	default:
		r.fail(errThrift)
	}
}

func (r *thriftReader) integer() int64 {
	x := r.varint()
	return int64(x>>1) ^ -int64(x&1)
}

func (r *thriftReader) bytes() []byte {
	n := r.varint()
	start := r.at
	r.skip(n)
	return r.data[start:r.at:r.at]
}

func (r *thriftReader) byte() byte {
	if r.at >= len(r.data) {
		r.fail(io.ErrUnexpectedEOF)
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

func (r *thriftReader) varint() uint64 {
	if r.at < len(r.data) && r.data[r.at] < 0x80 {
		r.at++
		return uint64(r.data[r.at-1])
	}
	x, n := binary.Uvarint(r.data[r.at:])
	switch {
	case n == 0:
		r.fail(io.ErrUnexpectedEOF)
	case n < 0:
		r.fail(errThrift)
	default:
		r.at += n
	}
	return x
}

func (r *thriftReader) skip(n uint64) {
	if n > uint64(len(r.data)-r.at) {
		r.fail(io.ErrUnexpectedEOF)
		return
	}
	r.at += int(n)
}

func (r *thriftReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}
