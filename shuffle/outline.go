package shuffle

import (
	"encoding/binary"

	"github.com/shoal-engine/shoal/internal/vector"
)

// outline is what stays in memory of a spilled block: how to unpack its columns, without their rows. It takes a few
// bytes for each column, where a packedColumn takes hundreds. That counts when a block has more columns than rows.
type outline struct {
	numbers []byte         // varints, column by column
	shared  []packedColumn // the columns that keep a dictionary or shared text, in their order
}

// keptWhole stands for a column's class in an outline's numbers, if the column is among the shared ones.
const keptWhole = -1

func (o *outline) add(columns []packedColumn) {
	o.addNumber(int64(len(columns)))
	for _, column := range columns {
		if column.dict != nil || column.sharedText {
			for _, array := range column.arrays() {
				array.data = nil
			}
			o.addNumber(keptWhole)
			o.shared = append(o.shared, column)
			continue
		}
		o.addNumber(int64(column.class))
		for _, array := range column.arrays() {
			o.addNumber(int64(array.width))
			o.addNumber(array.base)
		}
		if column.class == vector.Structs {
			o.add(column.fields)
		}
	}
}

func (o *outline) addNumber(n int64) { o.numbers = binary.AppendVarint(o.numbers, n) }

// cutColumns appends the columns that one call of add described, and moves o past them.
func (o *outline) cutColumns(columns []packedColumn) []packedColumn {
	for range o.cutNumber() {
		class := o.cutNumber()
		if class == keptWhole {
			columns = append(columns, o.shared[0])
			o.shared = o.shared[1:]
			continue
		}
		column := packedColumn{class: vector.Class(class)}
		for _, array := range column.arrays() {
			array.width = int(o.cutNumber())
			array.base = o.cutNumber()
		}
		if column.class == vector.Structs {
			column.fields = o.cutColumns(nil)
		}
		columns = append(columns, column)
	}
	return columns
}

func (o *outline) cutNumber() int64 {
	n, size := binary.Varint(o.numbers)
	o.numbers = o.numbers[size:]
	return n
}
