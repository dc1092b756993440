package keys

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

const maxCachedCombinations = 4096

// codeCache maps each combination of dictionary codes to its key's id. It applies while all key columns are small
// dictionaries, and then a row's values need not be read at all.
type codeCache struct {
	dictIDs []uint64
	ids     []int32 // -1 until the combination has been seen

	codes, unseen, found []int32
	taken                vector.Batch
}

func (c *codeCache) forget() { c.dictIDs = c.dictIDs[:0] }

func (c *codeCache) applies(columns []*vector.Vector, rows int) bool {
	count := 1
	for _, v := range columns {
		if v.Dict == nil || v.DictID == 0 || v.Dict.Len*count > maxCachedCombinations {
			return false
		}
		count *= v.Dict.Len
	}
	if len(columns) == 0 || rows == 0 {
		return false
	}
	if slices.EqualFunc(columns, c.dictIDs, func(v *vector.Vector, id uint64) bool { return v.DictID == id }) {
		return true
	}
	if count > rows {
		return false
	}
	c.forget()
	for _, v := range columns {
		c.dictIDs = append(c.dictIDs, v.DictID)
	}
	c.ids = memory.Resize(c.ids, count)
	memory.Fill(c.ids, -1)
	return true
}

func (c *codeCache) insert(t *Table, columns []*vector.Vector, ids []int32) {
	codes := columns[0].Codes[:len(ids)]
	for _, v := range columns[1:] {
		c.codes = memory.Resize(c.codes, len(ids))
		vector.CombineCodes(c.codes, codes, v.Codes, v.Dict.Len)
		codes = c.codes
	}
	vector.Gather(ids, c.ids, codes)
	if !anyNegative(ids) {
		return
	}
	c.unseen = c.unseen[:0]
	for row, code := range codes {
		if c.ids[code] < 0 {
			c.ids[code], c.unseen = 0, append(c.unseen, int32(row))
		}
	}
	c.found = memory.Resize(c.found, len(c.unseen))
	t.insert(c.taken.Take(&vector.Batch{Len: len(ids), Columns: columns}, c.unseen).Columns, c.found)
	for i, row := range c.unseen {
		c.ids[codes[row]] = c.found[i]
	}
	vector.Gather(ids, c.ids, codes)
}

func anyNegative(ids []int32) bool {
	seen := uint64(ids[len(ids)-1])
	for _, pair := range memory.View[uint64](memory.Bytes(ids)) {
		seen |= pair
	}
	return seen&(1<<63|1<<31) != 0
}
