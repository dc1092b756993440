package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/golang/snappy"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	meta "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
)

const (
	// A page's stated size is trusted up to here, or up to the ratio that Snappy and LZ4 can reach.
	// Past both, memory is taken only as the page really expands.
	trustedSize = 16 << 20
	snappyRatio = 32
	lz4Ratio    = 255
)

var errPageSize = errors.New("a page does not have the size that its header states")

var (
	zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
	})
	zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true), zstd.WithWindowSize(1<<20))
	})
	gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
)

// decompress expands src, which must give exactly size bytes, into dst.
func decompress(codec meta.CompressionCodec, dst *buffer, src []byte, size int) error {
	if size == 0 {
		dst.resize(0)
		return nil
	}
	switch codec {
	case meta.Uncompressed:
		if size != len(src) {
			return errPageSize
		}
		copy(dst.resize(size), src)
		return nil
	case meta.Snappy:
		if n, err := s2.DecodedLen(src); err != nil || n != size || size/snappyRatio > len(src) {
			return errPageSize
		}
		_, err := s2.Decode(dst.resize(size), src)
		return err
	case meta.Lz4, meta.Lz4Raw:
		if size/lz4Ratio > len(src) {
			return errPageSize
		}
		// The old codec means Hadoop's framing to some writers, and a raw block to others.
		if codec == meta.Lz4 && decompressHadoopLZ4(dst.resize(size), src) {
			return nil
		}
		n, err := lz4.UncompressBlock(src, dst.resize(size))
		return checkSize(n, size, err)
	case meta.Zstd:
		return decompressZstd(dst, src, size)
	case meta.Gzip:
		stream := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(stream)
		if err := stream.Reset(bytes.NewReader(src)); err != nil {
			return err
		}
		return decompressStream(dst, stream, size)
	case meta.Brotli:
		return decompressStream(dst, brotli.NewReader(bytes.NewReader(src)), size)
	}
	return fault.Unsupported("the Parquet codec %s", codec)
}

func checkSize(got, want int, err error) error {
	if err == nil && got != want {
		return errPageSize
	}
	return err
}

func decompressZstd(dst *buffer, src []byte, size int) error {
	if size > trustedSize && size/snappyRatio > len(src) {
		stream, err := zstd.NewReader(bytes.NewReader(src), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<27))
		if err != nil {
			return err
		}
		defer stream.Close()
		return decompressStream(dst, stream, size)
	}
	decoder, err := zstdDecoder()
	if err != nil {
		return err
	}
	out, err := decoder.DecodeAll(src, dst.resize(size)[:0])
	if err == nil && len(out) == size && &out[0] != &(*dst)[0] {
		copy(*dst, out)
	}
	return checkSize(len(out), size, err)
}

func decompressStream(dst *buffer, stream io.Reader, size int) error {
	if _, err := io.ReadFull(stream, dst.resize(min(size, trustedSize))); err != nil {
		return fmt.Errorf("a page does not decompress: %w", err)
	}
	for done := len(*dst); done < size; done = len(*dst) {
		var larger buffer
		copy(larger.resize(min(size, 4*done)), *dst)
		dst.release()
		*dst = larger
		if _, err := io.ReadFull(stream, larger[done:]); err != nil {
			return fmt.Errorf("a page does not decompress: %w", err)
		}
	}
	// Reading on to the end checks the stream's checksum.
	n, err := io.CopyN(io.Discard, stream, 1)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return checkSize(size+int(n), size, err)
}

// decompressHadoopLZ4 reads blocks that are each a big-endian size and then pieces, each with its own length.
func decompressHadoopLZ4(dst, src []byte) bool {
	for len(src) >= 4 {
		size := int(binary.BigEndian.Uint32(src))
		src = src[4:]
		if size > len(dst) {
			return false
		}
		for size > 0 {
			if len(src) < 4 || int(binary.BigEndian.Uint32(src)) > len(src)-4 {
				return false
			}
			end := 4 + int(binary.BigEndian.Uint32(src))
			n, err := lz4.UncompressBlock(src[4:end], dst[:size])
			if err != nil {
				return false
			}
			src, dst, size = src[end:], dst[n:], size-n
		}
	}
	return len(src) == 0 && len(dst) == 0
}

// compress returns src compressed, in the memory of scratch where that is large enough.
func compress(codec meta.CompressionCodec, scratch, src []byte) ([]byte, error) {
	switch codec {
	case meta.Snappy:
		// klauspost's encoders are slower, for much the same size.
		return snappy.Encode(memory.Resize(scratch, snappy.MaxEncodedLen(len(src))), src), nil
	case meta.Zstd:
		encoder, err := zstdEncoder()
		if err != nil {
			return nil, err
		}
		return encoder.EncodeAll(src, scratch[:0]), nil
	case meta.Gzip:
		stream, out := gzipWriters.Get().(*gzip.Writer), bytes.NewBuffer(scratch[:0])
		defer gzipWriters.Put(stream)
		stream.Reset(out)
		_, err := stream.Write(src)
		err = errors.Join(err, stream.Close())
		return out.Bytes(), err
	}
	return append(scratch[:0], src...), nil
}
