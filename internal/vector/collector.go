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
	isCoded  bool    // the column is a dictionary vector
	entries  *Vector // of that vector, or those that Reset has kept for the next rows
	id       uint64  // of entries
	isShared bool    // entries has been handed out, and must not change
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
// The next rows get the same dictionary if it has their values, so that work on its entries need not be repeated.
func (c *Collector) Reset() {
	c.Batch.Reset()
	for i := range c.builders {
		b := &c.builders[i]
		if b.entries == nil || IsPermanent(b.id) || b.isFullerThan(maxCollectedEntries/2) {
			*b = dictionaryBuilder{remapped: b.remapped}
		}
		b.isCoded = false
		b.isShared = true
	}
}

// Append copies src.
func (c *Collector) Append(src *Batch) {
	for i, column := range c.Columns {
		builder, v := &c.builders[i], src.Columns[i]
		if (c.Len == 0 || builder.isCoded) && builder.append(column, v) {
			continue
		}
		if builder.isCoded {
			codes := column.Codes[:c.Len]
			column.Reset(column.Type, 0)
			column.AppendRows(builder.entries, codes)
			*builder = dictionaryBuilder{remapped: builder.remapped}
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
	if !c.isCoded && IsPermanent(src.DictID) && src.Dict.Len > maxCollectedEntries {
		*c = dictionaryBuilder{isCoded: true, entries: src.Dict, id: src.DictID, remapped: c.remapped}
		dst.ResetDictionary(src.Dict, src.DictID, 0)
	}
	if IsPermanent(c.id) {
		if src.DictID == c.id {
			dst.Codes, dst.Len = append(dst.Codes, src.Codes...), dst.Len+src.Len
		}
		return src.DictID == c.id
	}
	if src.Dict.Len > maxCollectedEntries || len(src.Dict.Data) > BatchBytes {
		return false
	}
	if c.entries == nil {
		*c = dictionaryBuilder{entries: New(dst.Type, 0), codes: map[string]int32{}, null: -1, remapped: c.remapped}
	}
	if !c.isCoded {
		c.isCoded = true
		dst.ResetDictionary(c.entries, c.id, 0)
	}
	if src.DictID != c.sourceID {
		c.remap(src)
		if c.isFullerThan(maxCollectedEntries) {
			return false
		}
		dst.Dict, dst.DictID = c.entries, c.id
	}
	dst.Codes = memory.Extend(dst.Codes, dst.Len+src.Len)
	Gather(dst.Codes[dst.Len:], c.remapped, src.Codes)
	dst.Len += src.Len
	return true
}

// isFullerThan reports whether the dictionary has more than so many entries, or more text than they usually have.
func (c *dictionaryBuilder) isFullerThan(entries int) bool {
	const entryBytes = 64
	return c.entries.Len > entries || len(c.entries.Data) > entryBytes*entries
}

// remap finds the code of each entry of src's dictionary, and adds the entries that are new.
func (c *dictionaryBuilder) remap(src *Vector) {
	dict := src.Dict
	c.sourceID = src.DictID
	c.remapped = memory.Resize(c.remapped, dict.Len)
	for i := range c.remapped {
		code, known := c.codes[string(dict.Bytes(i))]
		if dict.IsNull(i) {
			code, known = c.null, c.null >= 0
		}
		if !known {
			code = c.add(dict, i)
		}
		c.remapped[i] = code
	}
}

func (c *dictionaryBuilder) add(dict *Vector, row int) (code int32) {
	if c.isShared {
		c.entries = c.entries.Clone()
		c.isShared = false
	}
	code = int32(c.entries.Len)
	c.entries.AppendRow(dict, row)
	c.id = NewDictID()
	if dict.IsNull(row) {
		c.null = code
	} else {
		c.codes[string(dict.Bytes(row))] = code
	}
	return code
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
