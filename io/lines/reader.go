package lines

import (
	"bytes"
	"context"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// reader implements format.Reader for one worker. Its lines are spans into the source's buffer.
type reader struct {
	*options
	source     *textfile.Source
	at         int  // where the next line starts in the source's buffer
	hasReturns bool // whether that buffer has a \r
	before     int64
	text, out  vector.Vector
	picked     vector.Vector
}

// NewReader implements format.Format.
func (Format) NewReader(ctx context.Context, in format.Input, _ format.Request) (format.Reader, error) {
	o, err := parseOptions(in.Options)
	if err != nil {
		return nil, err
	}
	return &reader{options: o, source: textfile.NewSource(ctx, in, o.Charset)}, nil
}

func (r *reader) Open(split format.Split) error {
	r.at, r.before = 0, 0
	if err := r.source.Open(split); err != nil {
		return err
	}
	r.source.ReadAhead()
	return r.refill()
}

func (r *reader) refill() error {
	err := r.source.Advance(r.at)
	r.at = 0
	r.hasReturns = bytes.IndexByte(r.source.Data, '\r') >= 0
	return err
}

func (r *reader) Next() (int64, int, error) {
	for {
		start := r.at
		r.out.Reset(types.String, vector.BatchRows)
		rows := 0
		for ; rows < vector.BatchRows && r.at < len(r.source.Data); rows++ {
			length, ending := r.measureLine(r.source.Data[r.at:])
			if length < 0 {
				break
			}
			r.out.Spans[rows] = vector.MakeSpan(r.at, length)
			r.at += length + ending
		}
		if rows > 0 || r.source.EOF {
			r.out.Truncate(rows)
			r.text.Data = r.source.Data
			r.out.SharePayload(&r.text)
			r.before += int64(rows)
			return r.before - int64(rows), rows, r.source.CheckUTF8(start, r.at)
		}
		if err := r.refill(); err != nil {
			return 0, 0, err
		}
	}
}

// measureLine gives the length of the first line of text, and that of its ending. The length is -1 if more text is needed.
func (r *reader) measureLine(text []byte) (length, ending int) {
	switch {
	case r.wholeText:
		length = -1
	case r.separator != nil:
		length, ending = bytes.Index(text, r.separator), len(r.separator)
	case !r.hasReturns:
		length, ending = bytes.IndexByte(text, '\n'), 1
	default:
		length, ending = bytes.IndexAny(text, "\r\n"), 1
		if length >= 0 && bytes.HasPrefix(text[length:], []byte("\r\n")) {
			ending = 2
		} else if length == len(text)-1 && !r.source.EOF {
			length = -1 // The \n of a \r\n may be yet to come.
		}
	}
	if length < 0 && r.source.EOF {
		return len(text), 0
	}
	return length, ending
}

func (r *reader) Column(_ int, rows []int32) (*vector.Vector, error) {
	return textfile.Pick(&r.out, &r.picked, rows), nil
}

func (r *reader) Close() error {
	r.source.Close()
	return nil
}
