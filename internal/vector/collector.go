package vector

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
)

// maxCollectedEntries is the most entries that a Collector's dictionary may have.
const maxCollectedEntries = 1024

// Collector concatenates batches, as Batch.Append does, but it keeps a string column dictionary-encoded if it arrives
// as small dictionaries or as one permanent dictionary. Codes are cheaper than strings to move, sort and encode again.
// A Collector belongs to one goroutine.
type Collector struct {
	Batch
	builders []dictionaryBuilder
}

type dictionaryBuilder struct {
	entries  *Vector // nil unless the column is a dictionary
	codes    map[string]int32
	null     int32 // the code of NULL, or -1
	sourceID uint64
	remapped []int32 // for each entry of that dictionary
}

// NewCollector makes an empty Collector.
func NewCollector(schema types.Schema) *Collector {
	return &Collector{Batch: *NewBatch(schema), builders: make([]dictionaryBuilder, len(schema))}
}

// Reset empties the collector. Dictionaries that it has handed out stay as they are.
func (c *Collector) Reset() {
	c.Batch.Reset()
	for i := range c.builders {
		c.builders[i].entries, c.builders[i].sourceID = nil, 0
	}
}

// Append copies src.
func (c *Collector) Append(src *Batch) {
	for i, column := range c.Columns {
		dictionaryBuilder, v := &c.builders[i], src.Columns[i]
		if (c.Len == 0 || dictionaryBuilder.entries != nil) && dictionaryBuilder.append(column, v) {
			continue
		}
		if dictionaryBuilder.entries != nil {
			codes := column.Codes[:c.Len]
			column.Reset(column.Type, 0)
			column.AppendRows(dictionaryBuilder.entries, codes)
			dictionaryBuilder.entries = nil
		}
		column.Append(v)
	}
	c.Len += src.Len
}

// append adds src to dst as codes, if its dictionary and the joint one are small.
func (c *dictionaryBuilder) append(dst, src *Vector) bool {
	if src.Dict == nil || src.DictID == 0 || src.Dict.Class != Strings {
		return false
	}
	if c.entries == nil && IsPermanent(src.DictID) && src.Dict.Len > maxCollectedEntries {
		c.entries = src.Dict
		dst.ResetDictionary(src.Dict, src.DictID, 0)
	}
	if c.entries != nil && IsPermanent(dst.DictID) {
		if src.DictID == dst.DictID {
			dst.Codes, dst.Len = append(dst.Codes, src.Codes...), dst.Len+src.Len
		}
		return src.DictID == dst.DictID
	}
	if src.Dict.Len > maxCollectedEntries || len(src.Dict.Data) > BatchBytes {
		return false
	}
	if c.entries == nil {
		c.entries, c.codes, c.null = New(dst.Type, 0), map[string]int32{}, -1
		dst.ResetDictionary(c.entries, 0, 0)
	}
	if src.DictID != c.sourceID {
		known := c.entries.Len
		c.remap(src.Dict)
		if c.entries.Len > maxCollectedEntries || len(c.entries.Data) > 64*maxCollectedEntries {
			return false
		}
		c.sourceID = src.DictID
		if c.entries.Len > known {
			dst.DictID = NewDictID()
		}
	}
	dst.Codes = memory.Extend(dst.Codes, dst.Len+src.Len)
	Gather(dst.Codes[dst.Len:], c.remapped, src.Codes)
	dst.Len += src.Len
	return true
}

func (c *dictionaryBuilder) remap(dict *Vector) {
	c.remapped = memory.Resize(c.remapped, dict.Len)
	for i := range c.remapped {
		code, known := c.codes[string(dict.Bytes(i))]
		if dict.IsNull(i) {
			code, known = c.null, c.null >= 0
		}
		if !known {
			code = int32(c.entries.Len)
			c.entries.AppendRow(dict, i)
			if dict.IsNull(i) {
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
