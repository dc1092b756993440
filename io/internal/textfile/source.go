package textfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	// MaxRecord is the longest row or JSON record, in bytes.
	MaxRecord = 64 << 20
	// Padding is how many zero bytes follow a Source's Data, so that it can be read a word at a time.
	Padding = 64
	// HeadSize is how much text is looked at to learn a file's layout, or to find where a record starts.
	HeadSize = 64 << 10

	chunkSize     = 512 << 10 // with what is parsed from it, this stays in a core's cache
	maxZstdWindow = 128 << 20
	byteOrderMark = "\xef\xbb\xbf"
)

// Source gives a split's text as UTF-8, a buffer at a time, whatever the file's compression and character set are.
// A caller parses the whole records in Data, and then calls Advance with the number of bytes that it has used; the
// unfinished record moves to the front, and more text follows it. A Source owns Data, and serves one goroutine.
type Source struct {
	Data  []byte // Padding zeros follow it, and then room to append to
	EOF   bool   // Data reaches the split's end
	Plain bool   // the text is the file's own bytes, and so the file can be split
	Split format.Split

	ctx     context.Context
	in      format.Input
	charset encoding.Encoding
	file    *store.PinnedFile
	text    io.Reader
	release func()
	offset  int64 // of Data, in all the file's text
	buffer  []byte
}

// NewSource makes a Source, which keeps its buffer from split to split.
func NewSource(ctx context.Context, in format.Input, charset encoding.Encoding) *Source {
	return &Source{ctx: ctx, in: in, charset: charset}
}

// Whole is the split that covers a file.
func Whole(file store.Entry) format.Split {
	return format.Split{File: file, End: file.Size, Bytes: file.Size}
}

// Open starts a split, and has its first bytes in Data.
func (s *Source) Open(split format.Split) (err error) {
	s.Close()
	s.Split = split
	s.offset = split.Start
	s.Data = s.buffer[:0]
	s.EOF = false
	s.Plain = true
	if s.file, err = store.OpenPinned(s.ctx, s.in.Store, split.File); err != nil {
		return s.unreadable(err)
	}
	s.text = io.NewSectionReader(s.file, split.Start, split.End-split.Start)
	if err := s.Fill(HeadSize); err != nil || split.Start > 0 {
		return err
	}
	if err := s.decompress(); err != nil {
		return err
	}
	if s.charset != nil || s.startsWith("\xff\xfe") || s.startsWith("\xfe\xff") {
		charset := s.charset
		if charset == nil {
			charset = unicode.UTF8
		}
		if err := s.readThrough(transform.NewReader(s.rest(), unicode.BOMOverride(charset.NewDecoder()))); err != nil {
			return err
		}
	}
	if s.startsWith(byteOrderMark) {
		s.drop(len(byteOrderMark))
	}
	return nil
}

func (s *Source) startsWith(magic string) bool { return bytes.HasPrefix(s.Data, []byte(magic)) }

func (s *Source) decompress() error {
	switch {
	case s.startsWith("\x1f\x8b"):
		r, err := gzip.NewReader(s.rest())
		if err != nil {
			return s.unreadable(err)
		}
		return s.readThrough(r)
	case s.startsWith("\x28\xb5\x2f\xfd"), s.startsWith("\x50\x2a\x4d\x18"):
		r, err := zstd.NewReader(s.rest(), zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecoderConcurrency(1))
		if err != nil {
			return s.unreadable(err)
		}
		s.release = r.Close
		return s.readThrough(r)
	case s.startsWith("BZh") && bytes.HasPrefix(s.Data[min(4, len(s.Data)):], []byte("1AY&SY")):
		return s.readThrough(bzip2.NewReader(s.rest()))
	case s.startsWith("PAR1\x15"):
		return s.unreadable(errors.New("it is a Parquet file; use the format parquet"))
	case s.startsWith("PK\x03\x04"), s.startsWith("\xd0\xcf\x11\xe0"):
		return s.unreadable(errors.New("it is a zip archive or an Excel workbook; unpack it, or save it as CSV"))
	}
	return nil
}

// rest reads on from the start of Data.
func (s *Source) rest() io.Reader {
	return io.MultiReader(bytes.NewReader(slices.Clone(s.Data)), bufio.NewReaderSize(s.text, int(min(s.Split.End, chunkSize))))
}

func (s *Source) readThrough(r io.Reader) error {
	s.text, s.Data, s.EOF, s.Plain = r, s.buffer[:0], false, false
	return s.Fill(HeadSize)
}

// ReadAhead announces that all of the split will be read.
func (s *Source) ReadAhead() {
	if from := s.Split.Start + HeadSize; from < s.Split.End {
		s.file.Prefetch([]store.Range{{Offset: from, Length: s.Split.End - from}})
	}
}

// Fill reads until Data has n bytes, or the split ends.
func (s *Source) Fill(n int) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if s.Plain {
		n = int(min(int64(n), s.Split.End-s.offset))
	}
	if len(s.buffer) < n+Padding {
		s.buffer = make([]byte, n+Padding+min(n, chunkSize))
		s.Data = s.buffer[:copy(s.buffer, s.Data)]
	}
	for len(s.Data) < n && !s.EOF {
		read, err := s.text.Read(s.buffer[len(s.Data):n])
		s.Data = s.buffer[:len(s.Data)+read]
		s.EOF = errors.Is(err, io.EOF)
		if err != nil && !s.EOF {
			return s.unreadable(err)
		}
	}
	if s.Plain && s.offset+int64(len(s.Data)) == s.Split.End {
		s.EOF = true
	}
	clear(s.buffer[len(s.Data):][:Padding])
	return nil
}

func (s *Source) drop(n int) {
	s.Data = s.buffer[:copy(s.buffer, s.Data[n:])]
	s.offset += int64(n)
	clear(s.buffer[len(s.Data):][:Padding])
}

// Advance drops the first n bytes of Data, and reads more. What is left must be part of one record.
func (s *Source) Advance(n int) error {
	s.drop(n)
	if len(s.Data) >= MaxRecord {
		return s.RecordTooLong()
	}
	return s.Fill(min(max(chunkSize, 2*len(s.Data)), MaxRecord))
}

// RecordTooLong is the error for a record that starts at Data[0] and exceeds MaxRecord.
func (s *Source) RecordTooLong() error {
	message := fmt.Sprintf("a record is longer than the limit of %d MB; is a quote or a bracket left open?", MaxRecord>>20)
	return s.failure("EXCEED_LIMIT_LENGTH", 0, 0, message)
}

// Offset is how much of the split's text came before Data.
func (s *Source) Offset() int64 { return s.offset - s.Split.Start }

// CheckUTF8 fails if Data[from:to] is not UTF-8.
func (s *Source) CheckUTF8(from, to int) error {
	if utf8.Valid(s.Data[from:to]) {
		return nil
	}
	for {
		r, size := utf8.DecodeRune(s.Data[from:to])
		if r == utf8.RuneError && size == 1 {
			return s.Malformed(from, 0,
				"the byte 0x%X is not UTF-8; set the option encoding, for instance to windows-1252", s.Data[from])
		}
		from += size
	}
}

// Malformed is the error for what stands the given number of lines after Data[at].
func (s *Source) Malformed(at, lines int, message string, args ...any) error {
	return s.failure("MALFORMED_RECORD_IN_PARSING", at, lines, fmt.Sprintf(message, args...))
}

func (s *Source) failure(class string, at, lines int, message string) error {
	if s.Split.Start > 0 && s.in.Options[splitsKey] == splitsGuessed {
		return s.WrongGuess(message) // the split may have begun inside a record
	}
	return fault.New(class, "%s, line %d: %s", s.Split.File.Path, s.lineAt(s.offset+int64(at))+lines, message)
}

// WrongGuess is format.ErrWrongGuess, with its reason.
func (s *Source) WrongGuess(reason string) error {
	return fault.New(format.ErrWrongGuess.Class, "%s: %s (%w)", s.Split.File.Path, reason, format.ErrWrongGuess)
}

// EndsEarly reports whether the split ends before its file does.
func (s *Source) EndsEarly() bool { return s.Split.End < s.Split.File.Size }

// lineAt returns the line number of an offset. It reads the file again, which spares readers from counting lines.
func (s *Source) lineAt(offset int64) int {
	again, line := NewSource(s.ctx, s.in, s.charset), 1
	defer again.Close()
	for err := again.Open(Whole(s.Split.File)); err == nil && again.offset < offset && len(again.Data) > 0; {
		n := int(min(int64(len(again.Data)), offset-again.offset))
		if n > 1 && again.Data[n-1] == '\r' {
			n-- // its \n may be yet to come
		}
		line += CountLines(again.Data[:n])
		err = again.Advance(n)
	}
	return line
}

// CountLines counts the line ends of all three kinds.
func CountLines(b []byte) int {
	return bytes.Count(b, []byte("\n")) + bytes.Count(b, []byte("\r")) - bytes.Count(b, []byte("\r\n"))
}

func (s *Source) unreadable(err error) error {
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	return fault.New("FAILED_READ_FILE", "cannot read %s: %w", s.Split.File.Path, err)
}

// Close ends the present split.
func (s *Source) Close() {
	if s.release != nil {
		s.release()
	}
	if s.file != nil {
		_ = s.file.Close()
	}
	s.file, s.release = nil, nil
}

// Excerpt quotes the start of some text for a message.
func Excerpt(b []byte) string {
	const most = 100
	if len(b) > most {
		return strconv.Quote(string(bytes.ToValidUTF8(b[:most], nil)) + "...")
	}
	return strconv.Quote(string(b))
}
