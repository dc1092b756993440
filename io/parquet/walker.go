package parquet

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// walker checks that Thrift bytes hold all that they claim to. The library's decoder does not: it
// would allocate a list of any stated length, and follow any nesting.
type walker struct {
	data  []byte
	at    int
	depth int
	err   error
}

const maxThriftDepth = 16

var errThrift = errors.New("its metadata is not valid Thrift")

// field is a struct's field by its number and its type, so that one of the wrong type is only passed over.
type field struct {
	id   int
	kind thrift.Type
}

// fields passes over a struct. take, if set, reads a field's value, or reports that it has no use for it.
func (w *walker) fields(take func(field) bool) {
	w.enter()
	for f := (field{}); w.err == nil; {
		header := w.byte()
		if header == 0 {
			break
		}
		if f.id, f.kind = f.id+int(header>>4), thrift.Type(header&15); header>>4 == 0 {
			f.id = int(w.integer())
		}
		if f.kind != thrift.TRUE && f.kind != thrift.FALSE && (take == nil || !take(f)) {
			w.value(f.kind)
		}
	}
	w.depth--
}

// list passes over a list, and has each read its items if they are structs.
func (w *walker) list(each func()) {
	w.enter()
	header := w.byte()
	n, kind := uint64(header>>4), thrift.Type(header&15)
	if n == 15 {
		n = w.varint()
	}
	for ; n > 0 && w.err == nil; n-- {
		start := w.at
		if kind == thrift.STRUCT && each != nil {
			each()
		} else {
			w.value(kind)
		}
		if kind == thrift.STRUCT && w.at == start+1 {
			w.fail(errThrift) // no list in Parquet holds empty structs, which cost a byte each
		}
	}
	w.depth--
}

func (w *walker) enter() {
	if w.depth++; w.depth > maxThriftDepth {
		w.fail(errThrift)
	}
}

func (w *walker) value(kind thrift.Type) {
	switch kind {
	case thrift.I16, thrift.I32, thrift.I64:
		w.varint()
	case thrift.BINARY:
		w.skip(w.varint())
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		w.skip(1)
	case thrift.DOUBLE:
		w.skip(8)
	case thrift.STRUCT:
		w.fields(nil)
	case thrift.LIST:
		w.list(nil)
	default:
		w.fail(errThrift)
	}
}

func (w *walker) integer() int64 {
	x := w.varint()
	return int64(x>>1) ^ -int64(x&1)
}

func (w *walker) bytes() []byte {
	n := w.varint()
	start := w.at
	w.skip(n)
	return w.data[start:w.at:w.at]
}

func (w *walker) byte() byte {
	if w.at >= len(w.data) {
		w.fail(io.ErrUnexpectedEOF)
		return 0
	}
	w.at++
	return w.data[w.at-1]
}

func (w *walker) varint() uint64 {
	x, n := binary.Uvarint(w.data[w.at:])
	switch {
	case n == 0:
		w.fail(io.ErrUnexpectedEOF)
	case n < 0:
		w.fail(errThrift)
	default:
		w.at += n
	}
	return x
}

func (w *walker) skip(n uint64) {
	if n > uint64(len(w.data)-w.at) {
		w.fail(io.ErrUnexpectedEOF)
		return
	}
	w.at += int(n)
}

func (w *walker) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}
