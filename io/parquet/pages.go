package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sort"

	meta "github.com/parquet-go/parquet-go/format"
)

const (
	headerRead    = 1 << 10
	smallPage     = 8 << 10 // after such a page several more are read at once, as a call costs more than their bytes
	maxHeaderSize = 16 << 20
	maxPageValues = 1 << 26
)

// pageStream walks the pages of a column chunk, and reads a page's body only when asked.
type pageStream struct {
	source     io.ReaderAt
	codec      meta.CompressionCodec
	next, end  int64         // the bytes still to walk
	compressed *buffer       // scratch, which a reader's columns share
	pages      pageLocations // if set, the stream may be moved to any of these

	cache        *pageCache  // if set, pages are shared with other workers
	whileWaiting func() bool // does other work while one of those is decompressing a page that this stream needs

	ahead   buffer // bytes that were read along with a header
	aheadAt int64  // their offset in the file
}

// pageRef is a page that has been found, but perhaps not read.
type pageRef struct {
	pageHeader
	offset int64 // of its body
}

func (p *pageRef) values() int {
	if p.Type == meta.DataPageV2 {
		return int(p.V2.V.NumValues)
	}
	return int(p.V1.Values)
}

func (s *pageStream) open(chunk *columnMeta) {
	s.codec, s.next, s.end, s.ahead = chunk.Codec, chunk.start(), chunk.start()+chunk.CompressedSize, s.ahead[:0]
	s.pages = nil
}

// advance finds the next page.
func (s *pageStream) advance(page *pageRef) error {
	want := int64(headerRead)
	if page.CompressedSize > 0 && page.CompressedSize < smallPage {
		want = 4 * smallPage
	}
	// The next page may be one to skip, which a remote store has not fetched.
	if after := sort.Search(len(s.pages), func(i int) bool { return s.pages[i].Offset > s.next }); after < len(s.pages) {
		want = min(want, s.pages[after].Offset-s.next+padding)
	}
	for ; ; want *= 4 {
		*page = pageRef{}
		known := s.buffered(s.next)
		n, err := 0, io.ErrUnexpectedEOF
		if len(known) > 0 {
			n, err = decodeThrift(known, &page.pageHeader)
		}
		if err == nil {
			page.offset = s.next + int64(n)
			break
		}
		if !errors.Is(err, io.ErrUnexpectedEOF) || len(known) >= maxHeaderSize {
			return fmt.Errorf("a page's header is damaged: %w", err)
		}
		if int64(len(known)) >= s.end-s.next {
			return errors.New("its pages end before its rows do")
		}
		// The buffered bytes are kept, because a remote store drops a prefetched range once it has been read.
		s.ahead, s.aheadAt = s.ahead[:copy(s.ahead, known)], s.next
		more := max(min(want-padding, s.end-s.next)-int64(len(known)), 0)
		if err := readAt(s.source, s.ahead.grow(int(more)), s.next+int64(len(known))); err != nil {
			s.ahead = s.ahead[:0]
			return err
		}
	}
	s.next = page.offset + int64(page.CompressedSize)
	if page.CompressedSize < 0 || page.Size < 0 || s.next > s.end {
		return errors.New("a page's header claims more bytes than its column has")
	}
	if n := max(uint32(page.values()), uint32(page.Dictionary.V.NumValues)); n > maxPageValues {
		return fmt.Errorf("a page's header claims %d values, and the limit is %d", n, maxPageValues)
	}
	return nil
}

// buffered is the bytes from an offset on that have been read already.
func (s *pageStream) buffered(offset int64) []byte {
	if offset < s.aheadAt || offset > s.aheadAt+int64(len(s.ahead)) {
		return nil
	}
	return s.ahead[offset-s.aheadAt:]
}

// read gives a page's body, of which head has been read already, and may use room for it. The levels of a
// second-version page, which are never compressed, come back apart, and last until another page is read.
func (s *pageStream) read(page *pageRef, head []byte, room *buffer) (body, levels []byte, err error) {
	if s.cache == nil {
		levels, err = s.readBody(page, head, room)
		return *room, levels, err
	}
	p, _ := s.cache.load(s, page, head)
	p.await(s.whileWaiting)
	return p.body, p.levels, p.err
}

// readBody reads a page, verifies its checksum, and decompresses it into dst.
func (s *pageStream) readBody(page *pageRef, head []byte, dst *buffer) (levels []byte, err error) {
	codec, levelBytes, size := s.codec, 0, int(page.CompressedSize)
	v2 := &page.V2.V
	if page.Type == meta.DataPageV2 {
		levelBytes = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		if v2.RepetitionLevelsByteLength < 0 || v2.DefinitionLevelsByteLength < 0 || levelBytes > min(size, int(page.Size)) {
			return nil, errPageSize
		}
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			codec = meta.Uncompressed
		}
	}
	direct := codec == meta.Uncompressed && levelBytes == 0 && page.Size == page.CompressedSize
	room := s.compressed
	if direct {
		room = dst
	}
	stored := room.resize(size)
	have := copy(stored, head)
	if err := readAt(s.source, stored[have:], page.offset+int64(have)); err != nil {
		return nil, err
	}
	if page.CRC != 0 && crc32.ChecksumIEEE(stored) != uint32(page.CRC) {
		return nil, errors.New("a page does not match its checksum")
	}
	if direct {
		return stored[:0], nil
	}
	return stored[:levelBytes], decompress(codec, dst, stored[levelBytes:], int(page.Size)-levelBytes)
}
