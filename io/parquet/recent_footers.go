package parquet

import (
	"bytes"
	"slices"
	"sync"
)

const (
	smallestRemembered = 64 << 10 // bytes of a footer, which take about a quarter of a millisecond to decode
	mostRemembered     = 4 << 20  // bytes of all footers, which take about three times as much once they are decoded
)

// decodedFooter is what a footer's bytes say. It does not change, so statements may share it.
type decodedFooter struct {
	fileMeta
	data      []byte
	schemaEnd int
}

// footerCache holds the large footers that were decoded last.
//
// Decoding takes one core a time that grows with the file, and a script's statements mostly read the same files.
// Each still reads the footer, and shares only one of the very same bytes, so it never sees an older file.
type footerCache struct {
	mutex   sync.Mutex
	footers []*decodedFooter // the oldest first
	bytes   int
}

var recentFooters footerCache

func decodeFooter(data []byte) (*decodedFooter, error) {
	isRemembered := len(data) >= smallestRemembered && len(data) <= mostRemembered
	if isRemembered {
		if known := recentFooters.find(data); known != nil {
			return known, nil
		}
	}
	reader := thriftReader{data: data}
	decoded := &decodedFooter{data: data}
	decoded.fileMeta, decoded.schemaEnd = reader.fileMeta()
	if isRemembered && reader.err == nil {
		recentFooters.add(decoded)
	}
	return decoded, reader.err
}

func (c *footerCache) find(data []byte) *decodedFooter {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, known := range c.footers {
		if bytes.Equal(known.data, data) {
			return known
		}
	}
	return nil
}

func (c *footerCache) add(decoded *decodedFooter) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.footers = append(c.footers, decoded)
	c.bytes += len(decoded.data)
	for c.bytes > mostRemembered {
		c.bytes -= len(c.footers[0].data)
		c.footers = slices.Delete(c.footers, 0, 1)
	}
}
