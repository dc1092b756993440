package vector

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
)

// mostCollected is the most entries that a Collector's dictionary may have.
const mostCollected = 1024

// Collector copies batches into one, as Batch.Append does, but a string column that arrives as
// small dictionaries, or as a permanent one, stays a dictionary. Its codes are cheaper to move, sort and encode again.
type Collector struct {
	Batch
	coders []coder
}

type coder struct {
	entries  *Vector // nil unless the column is a dictionary
	codes    map[string]int32
	null     int32 // the code of NULL, or -1
	sourceID uint64
	remapped []int32 // for each entry of that dictionary
}

// NewCollector makes an empty Collector.
func NewCollector(schema types.Schema) *Collector {
	return &Collector{Batch: *NewBatch(schema), coders: make([]coder, len(schema))}
}

// Reset empties the collector. Dictionaries that it has handed out stay as they are.
func (c *Collector) Reset() {
	c.Batch.Reset()
	for i := range c.coders {
		c.coders[i].entries, c.coders[i].sourceID = nil, 0
	}
}

// Append copies src.
func (c *Collector) Append(src *Batch) {
	for i, column := range c.Columns {
		coder, v := &c.coders[i], src.Columns[i]
		if (c.Len == 0 || coder.entries != nil) && coder.append(column, v) {
			continue
		}
		if coder.entries != nil {
			codes := column.Codes[:c.Len]
			column.Reset(column.Type, 0)
			column.AppendRows(coder.entries, codes)
			coder.entries = nil
		}
		column.Append(v)
	}
	c.Len += src.Len
}

// append adds src to dst as codes, if its dictionary and the joint one are small.
func (c *coder) append(dst, src *Vector) bool {
	if src.Dict == nil || src.DictID == 0 || src.Dict.Class != Strings {
		return false
	}
	if c.entries == nil && IsPermanent(src.DictID) && src.Dict.Len > mostCollected {
		c.entries = src.Dict
		dst.ResetDictionary(src.Dict, src.DictID, 0)
	}
	if c.entries != nil && IsPermanent(dst.DictID) {
		if src.DictID == dst.DictID {
			dst.Codes, dst.Len = append(dst.Codes, src.Codes...), dst.Len+src.Len
		}
		return src.DictID == dst.DictID
	}
	if src.Dict.Len > mostCollected || len(src.Dict.Data) > BatchBytes {
		return false
	}
	if c.entries == nil {
		c.entries, c.codes, c.null = New(dst.Type, 0), map[string]int32{}, -1
		dst.ResetDictionary(c.entries, 0, 0)
	}
	if src.DictID != c.sourceID {
		known := c.entries.Len
		if c.remap(src.Dict); c.entries.Len > mostCollected || len(c.entries.Data) > 64*mostCollected {
			return false
		}
		if c.sourceID = src.DictID; c.entries.Len > known {
			dst.DictID = NewDictID()
		}
	}
	dst.Codes = memory.Extend(dst.Codes, dst.Len+src.Len)
	Gather(dst.Codes[dst.Len:], c.remapped, src.Codes)
	dst.Len += src.Len
	return true
}

func (c *coder) remap(dict *Vector) {
	c.remapped = memory.Resize(c.remapped, dict.Len)
	for i := range c.remapped {
		code, known := c.codes[string(dict.Bytes(i))]
		if dict.IsNull(i) {
			code, known = c.null, c.null >= 0
		}
		if !known {
			code = int32(c.entries.Len)
			if c.entries.AppendRow(dict, i); dict.IsNull(i) {
				c.null = code
			} else {
				c.codes[string(dict.Bytes(i))] = code
			}
		}
		c.remapped[i] = code
	}
}

// FlatSize is about what the rows would take without dictionaries.
func (c *Collector) FlatSize() int64 {
	size := c.Size()
	for _, column := range c.Columns {
		if column.Dict != nil {
			size += column.Dict.Size() * int64(c.Len) / int64(column.Dict.Len)
		}
	}
	return size
}
