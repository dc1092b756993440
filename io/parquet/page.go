package parquet

import (
	"bytes"
	"errors"
	"math/bits"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// valueForm says how a page's values are reached.
type valueForm uint8

const (
	fixedValues     valueForm = iota // data holds them as PLAIN does
	dictionaryCodes                  // codes point into the dictionary
	prefixedValues                   // data holds byte arrays, each after its length
	spannedValues                    // spans point into data
)

// page is a data page that has been read. An entry is a value, a NULL or an empty list.
type page struct {
	repetitions []byte // a level for each entry, where the leaf repeats
	definitions []byte // a level for each entry, or nil if all are values
	values      int

	form  valueForm
	data  []byte
	spans []vector.Span
	codes hybrid

	// Cursors, which only move forwards.
	countedEntries, countedValues int
	walkedValues, walkedBytes     int

	body, repetitionRoom, definitionRoom, expanded, spanRoom buffer
}

func (p *page) release() {
	release(&p.body, &p.repetitionRoom, &p.definitionRoom, &p.expanded, &p.spanRoom)
	p.repetitions = nil
	p.definitions = nil
	p.data = nil
	p.spans = nil
	p.codes = hybrid{}
}

func (p *page) load(stream *pageStream, ref *pageRef, l *leaf) error {
	body, levels, err := stream.read(ref, stream.buffered(ref.offset), &p.body)
	if err != nil {
		return err
	}
	p.countedEntries = 0
	p.countedValues = 0
	p.walkedValues = 0
	p.walkedBytes = 0
	p.data, p.values = body, ref.values()
	encoding := ref.V1.Encoding
	v2 := &ref.V2.V
	if ref.Type == meta.DataPageV2 {
		encoding = v2.Encoding
		repetitions := levels[:v2.RepetitionLevelsByteLength]
		definitions := levels[v2.RepetitionLevelsByteLength:]
		if p.repetitions, err = p.runLevels(&p.repetitionRoom, repetitions, l.maxRepetition, false); err == nil {
			p.definitions, err = p.runLevels(&p.definitionRoom, definitions, l.maxDefinition, true)
		}
	} else if p.repetitions, err = p.cutLevels(&p.repetitionRoom, ref.V1.RepetitionEncoding, l.maxRepetition, false); err == nil {
		p.definitions, err = p.cutLevels(&p.definitionRoom, ref.V1.DefinitionEncoding, l.maxDefinition, true)
	}
	if err != nil {
		return err
	}
	if p.definitions != nil {
		p.values = bytes.Count(p.definitions, []byte{l.maxDefinition})
		if p.values == len(p.definitions) {
			p.definitions = nil
		}
	}
	if p.values == 0 {
		return nil
	}
	return p.openValues(encoding, l)
}

// cutLevels takes levels off the front of a first-version page.
func (p *page) cutLevels(room *buffer, encoding meta.Encoding, limit uint8, omitFull bool) (levels []byte, err error) {
	if limit == 0 {
		return nil, nil
	}
	if encoding == meta.BitPacked {
		width := bits.Len8(limit)
		size := (p.values*width + 7) / 8
		if size > len(p.data) {
			return nil, errShortPage
		}
		levels = decodeBitPacked(room, p.data, p.values, width, limit)
		p.data = p.data[size:]
		return levels, nil
	}
	if levels, p.data, err = cutPrefixed(p.data); err != nil {
		return nil, err
	}
	return p.runLevels(room, levels, limit, omitFull)
}

// runLevels expands levels. With omitFull it gives nil where a quick test shows that all are at the limit.
func (p *page) runLevels(room *buffer, data []byte, limit uint8, omitFull bool) ([]byte, error) {
	runs := hybrid{data: data, width: uint(bits.Len8(limit))}
	if limit == 0 || omitFull && runs.allEqual(p.values, limit) {
		return nil, nil
	}
	return decodeLevels(room, data, p.values, limit)
}

// allEqual is a quick test of whether the first n values are all x, which may miss that they are. It works on a copy of the reader.
func (h hybrid) allEqual(n int, x uint8) bool {
	for h.end < n {
		if h.seek(h.end) != nil {
			return false
		}
		if h.packed == nil {
			if h.value != int32(x) {
				return false
			}
			continue
		}
		count := min(h.end, n) - h.start
		if h.width != 1 || bytes.Count(h.packed[:count/8], []byte{255}) != count/8 || bits.TrailingZeros8(^h.packed[count/8]) < count%8 {
			return false
		}
	}
	return true
}

func (p *page) openValues(encoding meta.Encoding, l *leaf) (err error) {
	isInteger := l.physical == meta.Int32 || l.physical == meta.Int64
	isBytes := l.physical >= meta.ByteArray
	p.form = fixedValues
	switch {
	case encoding == meta.PlainDictionary || encoding == meta.RLEDictionary: //nolint:staticcheck // many writers still use the old name
		if len(p.data) == 0 || p.data[0] > 32 {
			return errors.New("a page's dictionary codes are damaged")
		}
		p.form, p.codes = dictionaryCodes, hybrid{data: p.data[1:], width: uint(p.data[0])}
		return nil
	case encoding == meta.Plain && l.physical == meta.ByteArray:
		p.form = prefixedValues
		return nil
	case encoding == meta.Plain:
	case encoding == meta.ByteStreamSplit && l.width > 0:
		p.data = joinStreams(&p.expanded, p.data, l.width)
	case encoding == meta.DeltaBinaryPacked && isInteger:
		values, _, err := decodeDeltas(&p.expanded, p.data, p.values)
		if err != nil {
			return err
		}
		p.data = p.expanded
		if l.physical == meta.Int32 {
			p.data = narrow(values)
		}
	case encoding == meta.DeltaLengthByteArray && isBytes:
		p.form = spannedValues
		p.spans, p.data, err = decodeLengths(&p.spanRoom, p.data, p.values)
	case encoding == meta.DeltaByteArray && isBytes:
		p.form = spannedValues
		p.spans, err = decodePrefixed(&p.spanRoom, &p.expanded, p.data, p.values)
		p.data = p.expanded
	case encoding == meta.RLE && l.physical == meta.Boolean:
		err = p.expandBooleans()
	default:
		return fault.Unsupported("the encoding %s for %s", encoding, l.physical)
	}
	if err != nil {
		return err
	}
	return p.checkWidths(l)
}

func (p *page) checkWidths(l *leaf) error {
	if p.form == fixedValues {
		if len(p.data) < plainSize(l, p.values) {
			return errShortPage
		}
		return nil
	}
	for i := 0; l.width > 0 && i < len(p.spans); i++ {
		if p.spans[i].Len() != l.width {
			return errDelta
		}
	}
	return nil
}

// plainSize is the least that n PLAIN values take.
func plainSize(l *leaf, n int) int {
	switch l.physical {
	case meta.Boolean:
		return (n + 7) / 8
	case meta.ByteArray:
		return 4 * n
	}
	return n * l.width
}

func (p *page) expandBooleans() error {
	runs, _, err := cutPrefixed(p.data)
	if err != nil {
		return err
	}
	flags, err := decodeLevels(&p.spanRoom, runs, p.values, 1)
	p.data = appendBits(p.expanded.resize(len(flags)/8 + 1)[:0], flags)
	return err
}

// appendBits packs bytes that are 0 or 1, eight to a byte.
func appendBits(dst, flags []byte) []byte {
	for _, word := range memory.View[uint64](flags) {
		dst = append(dst, byte(word*0x0102040810204080>>56))
	}
	if rest := flags[len(flags)&^7:]; len(rest) > 0 {
		var last byte
		for i, flag := range rest {
			last |= flag << i
		}
		dst = append(dst, last)
	}
	return dst
}

// valuesBefore counts the values among the entries before a position.
func (p *page) valuesBefore(entry int, l *leaf) int {
	if p.definitions == nil {
		return entry
	}
	p.countedValues += bytes.Count(p.definitions[p.countedEntries:entry], []byte{l.maxDefinition})
	p.countedEntries = entry
	return p.countedValues
}

// walk sets spans to the length-prefixed values from a position on.
func (p *page) walk(spans []vector.Span, from int) (err error) {
	for p.walkedValues < from+len(spans) && err == nil {
		step := spans
		if p.walkedValues < from {
			var skipped [512]vector.Span
			step = skipped[:min(len(skipped), from-p.walkedValues)]
		}
		p.walkedBytes, err = walkStrings(step, p.data, p.walkedBytes)
		p.walkedValues += len(step)
	}
	return err
}
