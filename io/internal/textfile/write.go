package textfile

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// Lines writes the given rows of a batch as whole lines. It serves one goroutine.
type Lines func(dst []byte, batch *vector.Batch, rows []int32) []byte

// Layout is a format.Layout whose chunks are whole lines. Each is compressed by itself,
// since gzip and zstd both allow one member to follow another.
type Layout struct {
	extension string
	header    []byte // as it goes into a file
	newLines  func() Lines
	charset   encoding.Encoding
	compress  func(dst, src []byte) []byte
	sizeRatio atomic.Int64 // the last chunk's size, in thousandths of its text's
}

// NewLayout reads the option compression. The write.compression setting is for Parquet alone.
func NewLayout(o *OptionParser, c *Common, extension string, header []byte, newLines func() Lines) (*Layout, error) {
	l := &Layout{extension: extension, newLines: newLines, charset: c.Charset}
	l.sizeRatio.Store(1000)
	switch strings.ToLower(o.Text(compressionOption)) {
	case "none", "uncompressed":
	case "gzip", "gz":
		l.extension, l.compress = extension+".gz", appendGzip
	case "zstd":
		l.extension, l.compress = extension+".zst", func(dst, src []byte) []byte { return zstdEncoder().EncodeAll(src, dst) }
	default:
		o.Invalid(compressionOption, "none, gzip or zstd")
	}
	if l.charset != nil {
		one, _ := l.charset.NewEncoder().String("a")
		if two, _ := l.charset.NewEncoder().String("aa"); two != one+one {
			o.Invalid(encodingOption, "one that needs no byte-order mark, such as UTF-16LE")
		}
	}
	if o.Err != nil {
		return nil, o.Err
	}
	var err error
	l.header, err = l.encode(nil, header)
	return l, err
}

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	e, _ := zstd.NewWriter(nil, zstd.WithZeroFrames(true))
	return e
})

var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func appendGzip(dst, src []byte) []byte {
	w, out := gzipWriters.Get().(*gzip.Writer), bytes.NewBuffer(dst)
	defer gzipWriters.Put(w)
	w.Reset(out)
	_, _ = w.Write(src) // a Buffer does not fail
	_ = w.Close()
	return out.Bytes()
}

func (l *Layout) encode(dst, lines []byte) ([]byte, error) {
	if l.charset != nil {
		var err error
		if lines, err = l.charset.NewEncoder().Bytes(lines); err != nil {
			return nil, fault.New("MALFORMED_CHARACTER_CODING",
				"some text cannot be written in the encoding %v; use UTF-8", l.charset)
		}
	}
	if l.compress != nil {
		return l.compress(dst, lines), nil
	}
	return append(dst, lines...), nil
}

// Extension implements format.Layout.
func (l *Layout) Extension() string { return l.extension }

// NewEncoder implements format.Layout.
func (l *Layout) NewEncoder() format.Encoder { return &encoder{layout: l, lines: l.newLines()} }

// NewPacker implements format.Layout.
func (l *Layout) NewPacker(w io.Writer) format.Packer {
	return &packer{w: w, header: l.header, size: int64(len(l.header))}
}

type encoder struct {
	layout *Layout
	lines  Lines
	text   []byte
	rows   int64
}

func (e *encoder) Add(batch *vector.Batch, rows []int32) error {
	if rows == nil {
		rows = vector.AllRows(batch.Len)
	}
	e.text, e.rows = e.lines(e.text, batch, rows), e.rows+int64(len(rows))
	return nil
}

// Size assumes no better than fourfold compression, which also bounds the text that is held.
func (e *encoder) Size() int64 {
	return int64(len(e.text)) * max(e.layout.sizeRatio.Load(), 250) / 1000
}

func (e *encoder) Held() int64 { return int64(cap(e.text)) }

func (e *encoder) Finish(chunk *format.Chunk) (err error) {
	if e.layout.charset == nil && e.layout.compress == nil {
		chunk.Data, e.text = e.text, chunk.Data
	} else {
		chunk.Data, err = e.layout.encode(chunk.Data[:0], e.text)
		e.layout.sizeRatio.Store(int64(1000 * len(chunk.Data) / max(len(e.text), 1)))
	}
	chunk.Rows, chunk.Meta = e.rows, chunk.Meta[:0]
	e.text, e.rows = e.text[:0], 0
	return err
}

type packer struct {
	w      io.Writer
	header []byte // until it is written
	size   int64
}

func (p *packer) start() (err error) {
	if len(p.header) > 0 {
		_, err = p.w.Write(p.header)
		p.header = nil
	}
	return err
}

func (p *packer) Append(chunk *format.Chunk) error {
	if err := p.start(); err != nil {
		return err
	}
	p.size += chunk.Size()
	_, err := p.w.Write(chunk.Data)
	return err
}

func (p *packer) Size() int64 { return p.size }

func (p *packer) Close() ([]format.ColumnSummary, error) { return nil, p.start() }

// Stream writes batches to a writer as they come.
type Stream struct {
	encoder format.Encoder
	packer  format.Packer
	chunk   format.Chunk
}

// NewStream writes the header, if there is one.
func (l *Layout) NewStream(w io.Writer) (*Stream, error) {
	p := &packer{w: w, header: l.header}
	return &Stream{encoder: l.NewEncoder(), packer: p}, p.start()
}

// Write writes all the rows of a batch, and keeps none back.
func (s *Stream) Write(batch *vector.Batch) error {
	if err := s.encoder.Add(batch, nil); err != nil {
		return err
	}
	if err := s.encoder.Finish(&s.chunk); err != nil {
		return err
	}
	return s.packer.Append(&s.chunk)
}
