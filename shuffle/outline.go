package shuffle

import (
	"encoding/binary"

	"github.com/shoal-engine/shoal/internal/vector"
)

// outline says how to unpack some columns, without their rows. It is what stays in memory of a spilled block. It takes a few
// bytes for each column, where a packedColumn takes hundreds. That counts when a block has more columns than rows.
type outline struct {
	numbers []byte         // varints, column by column
	shared  []sharedValues // of the columns that have any, in their order
}

func (o *outline) add(columns []packedColumn) {
	o.addNumber(int64(len(columns)))
	for c := range columns {
		o.addColumn(&columns[c])
	}
}

func (o *outline) addColumn(column *packedColumn) {
	o.addNumber(int64(column.class))
	o.addNumber(int64(vector.Bit(column.isShared())))
	if column.isShared() {
		o.shared = append(o.shared, column.sharedValues)
	}
	for _, array := range column.arrays() {
		o.addNumber(int64(array.width))
		o.addNumber(array.base)
	}
	if column.hasChildren() {
		o.add(column.children)
	}
}

func (o *outline) addNumber(n int64) { o.numbers = binary.AppendVarint(o.numbers, n) }

// cutColumns appends the columns that one call of add described, and moves o past them.
func (o *outline) cutColumns(columns []packedColumn) []packedColumn {
	for range o.cutNumber() {
		columns = append(columns, o.cutColumn())
	}
	return columns
}

func (o *outline) cutColumn() (column packedColumn) {
	column.class = vector.Class(o.cutNumber())
	if isShared := o.cutNumber() != 0; isShared {
		column.sharedValues, o.shared = o.shared[0], o.shared[1:]
	}
	for _, array := range column.arrays() {
		array.width = int(o.cutNumber())
		array.base = o.cutNumber()
	}
	if column.hasChildren() {
		column.children = o.cutColumns(nil)
	}
	return column
}

func (o *outline) cutNumber() int64 {
	n, size := binary.Varint(o.numbers)
	o.numbers = o.numbers[size:]
	return n
}
