package shuffle

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// A parcel is some rows on their way to another process. They stay packed as their block has them, so sending them is
// one copy for each column. A parcel holds, each padded to 8 bytes:
//
//	the length of its outline, and the outline: the number of rows, and the form of each column
//	the number of shared texts that the outline refers to, and those texts
//	for each column, any new dictionary and then the rows, as a spill file has them
//
// The parcels of one stream must all be decoded, in their order, because a dictionary is sent only once.

// columnForm says how a column of a parcel is stored.
type columnForm int64

const (
	plainValues    columnForm = iota
	lastDictionary            // codes of the last dictionary that was sent for the column
	newDictionary             // a dictionary, and codes of it
)

const (
	// largestSentDictionary bounds what a Decoder holds for a column, in bytes.
	largestSentDictionary = 1 << 20
	// sharedTextPerRow is the most bytes of shared text for each row that are cheaper to send than the rows' own strings.
	sharedTextPerRow = 8
)

// Encoder makes the parcels of one stream.
type Encoder struct {
	columns []encodedColumn
	outline outline
	packer  packer
}

// encodedColumn is one column of the present parcel, and what the stream knows of that column's dictionaries.
type encodedColumn struct {
	packedColumn
	form     columnForm
	from, to int // the parcel's rows in packedColumn

	sentID    uint64 // of the last dictionary that was sent
	unsentID  uint64 // of the last one that was not
	plainRows int    // that have been sent as plain values in place of that one's codes
	flat      vector.Vector
}

// AppendNext appends a parcel of r's next rows to dst, whose length must be a multiple of 8.
// It appends nothing at the end of r's slice.
func (e *Encoder) AppendNext(dst []byte, r *Reader) ([]byte, error) {
	from, to, err := r.advance()
	if from == to {
		return dst, err
	}
	e.columns = memory.ExtendZero(e.columns, len(r.run))
	e.outline = outline{e.outline.numbers[:0], e.outline.shared[:0]}
	e.outline.addNumber(int64(to - from))
	for c := range e.columns {
		e.describe(r, c, from, to)
	}
	dst = appendSized(dst, e.outline.numbers)
	dst = appendWord(dst, len(e.outline.shared))
	for _, shared := range e.outline.shared {
		dst = appendSized(dst, shared.sharedText)
	}
	for c := range e.columns {
		column := &e.columns[c]
		if column.form == newDictionary {
			dst = column.dict.Encode(dst)
		}
		dst = column.appendRows(dst, column.from, column.to)
	}
	return dst, nil
}

// describe chooses the form of some rows of r's column c, and adds it to the outline.
// Only a whole column can have a dictionary, since a vector's children are always flat.
func (e *Encoder) describe(r *Reader, c, from, to int) {
	column := &e.columns[c]
	column.packedColumn = r.run[c]
	column.from, column.to = from, to
	column.form = column.chooseForm()
	e.outline.addNumber(int64(column.form))
	if column.form != plainValues {
		return
	}
	if column.dict != nil || column.sharedTextBytes() > sharedTextPerRow*(to-from) {
		r.unpackColumn(c, from, to)
		e.packer.rows = vector.AllRows(to - from)
		column.packedColumn = e.packer.column(r.rows.Columns[c].Flat(&column.flat))
		column.from, column.to = 0, to-from
	}
	e.outline.addColumn(&column.packedColumn)
}

// chooseForm sends a dictionary once it has served as many rows as it has entries. Until then plain values take less room.
func (c *encodedColumn) chooseForm() columnForm {
	switch {
	case c.dict == nil:
		return plainValues
	case c.dictID == c.sentID:
		return lastDictionary
	case c.dictID != c.unsentID:
		c.unsentID = c.dictID
		c.plainRows = 0
	}
	c.plainRows += c.to - c.from
	if c.plainRows < c.dict.Len || c.dict.Size() > largestSentDictionary {
		return plainValues
	}
	c.sentID = c.dictID
	return newDictionary
}

func (c *packedColumn) sharedTextBytes() int {
	bytes := len(c.sharedText)
	for i := range c.children {
		bytes += c.children[i].sharedTextBytes()
	}
	return bytes
}

// Decoder reads the parcels of one stream.
type Decoder struct {
	schema   types.Schema
	coded    []packedColumn // for each column, its last dictionary
	unpacked []unpacked
	rows     vector.Batch
}

// NewDecoder makes a Decoder for rows of a schema.
func NewDecoder(schema types.Schema) *Decoder {
	d := &Decoder{schema: schema, coded: make([]packedColumn, len(schema)), unpacked: make([]unpacked, len(schema))}
	d.rows.Columns = make([]*vector.Vector, len(schema))
	return d
}

// Decode gives a parcel's rows. They are valid until the next call, and only while the parcel is unchanged.
// The parcel is trusted to be an Encoder's, and must be aligned to 8 bytes.
func (d *Decoder) Decode(parcel []byte) *vector.Batch {
	outline := outline{numbers: cutSized(&parcel)}
	for range cutWord(&parcel) {
		outline.shared = append(outline.shared, sharedValues{sharedText: cutSized(&parcel)})
	}
	n := int(outline.cutNumber())
	for c, field := range d.schema {
		var column packedColumn
		switch columnForm(outline.cutNumber()) {
		case plainValues:
			column = outline.cutColumn()
		case newDictionary:
			var dict vector.Vector
			parcel = dict.Decode(field.Type, parcel)
			d.coded[c] = codesOf(dict.Clone(), vector.NewDictID())
			column = d.coded[c]
		case lastDictionary:
			column = d.coded[c]
		}
		column = column.restore(n, &parcel)
		d.rows.Columns[c] = column.unpack(field.Type, 0, n, &d.unpacked[c])
	}
	d.rows.Len = n
	return &d.rows
}
