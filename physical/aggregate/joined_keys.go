package aggregate

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
)

// joinedKeys finds groups quickly where several keys are columns of one joined row, as in
// GROUP BY a customer's id, name and address. Those keys share their codes, so one
// integer stands for them all, and their values are looked up only for a new one.
type joinedKeys struct {
	shape   []keyShape // of the batches that table has seen
	next    []keyShape
	table   *keys.Table
	groups  []int32 // for each of table's ids
	columns []*vector.Vector
	codes   []vector.Vector
	ids     []int32
	fresh   []int32
	found   []int32
	taken   vector.Batch
}

type keyShape struct {
	dictID uint64 // 0 unless the key is a permanent dictionary
	shares int    // the first key that has the same codes
}

// applies reports whether some keys share their codes, and starts afresh if they are not those of before.
func (m *joinedKeys) applies(batch *vector.Batch) bool {
	m.next = m.next[:0]
	shared := 0
	for k, v := range batch.Columns {
		shape := keyShape{shares: k}
		if v.Dict != nil && vector.IsPermanent(v.DictID) {
			shape = keyShape{v.DictID, slices.IndexFunc(batch.Columns, func(other *vector.Vector) bool {
				return v.SharesCodes(other) && vector.IsPermanent(other.DictID)
			})}
		}
		shared += vector.Bit(shape.shares < k)
		m.next = append(m.next, shape)
	}
	if shared > 0 && !slices.Equal(m.shape, m.next) {
		m.shape = slices.Clone(m.next)
		m.table = nil
		m.codes = make([]vector.Vector, len(m.next))
	}
	return shared > 0
}

// insert does what table.Insert would.
func (m *joinedKeys) insert(table *keys.Table, batch *vector.Batch, groups []int32) []int32 {
	m.columns = m.columns[:0]
	for k, v := range batch.Columns {
		if m.shape[k].shares < k {
			continue
		}
		if m.shape[k].dictID != 0 {
			m.codes[k].Reset(types.Long, v.Len)
			for i, code := range v.Codes {
				m.codes[k].Ints[i] = int64(code)
			}
			v = &m.codes[k]
		}
		m.columns = append(m.columns, v)
	}
	if m.table == nil {
		m.table = keys.NewTable((&vector.Batch{Columns: m.columns}).Types())
		m.groups = m.groups[:0]
	}
	m.ids = m.table.Insert(m.columns, batch.Len, m.ids)
	m.fresh = m.fresh[:0]
	for row := 0; len(m.groups)+len(m.fresh) < m.table.Len(); row++ {
		if int(m.ids[row]) == len(m.groups)+len(m.fresh) {
			m.fresh = append(m.fresh, int32(row))
		}
	}
	m.found = table.Insert(m.taken.Take(batch, m.fresh).Columns, len(m.fresh), m.found)
	m.groups, groups = append(m.groups, m.found...), memory.Resize(groups, batch.Len)
	vector.Gather(groups, m.groups, m.ids)
	return groups
}

func (m *joinedKeys) size() int64 {
	if m.table == nil {
		return 0
	}
	return m.table.Size()
}
