package parquet

import (
	"errors"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// dictionary is a chunk's dictionary page, which is read when a code first needs it.
type dictionary struct {
	found bool
	ref   pageRef
	head  []byte // what was read along with its header

	entries *vector.Vector
	id      uint64
	size    int // of the stored entries; a NULL may follow them

	body      buffer
	converter converter
	withNull  vector.Vector
}

func (d *dictionary) load(stream *pageStream, column boundLeaf, chunk *columnMeta) error {
	if !d.found {
		return errors.New("its dictionary page is missing")
	}
	body, _, err := stream.read(&d.ref, d.head, &d.body)
	if err != nil {
		return err
	}
	l, c := column.leaf, &d.converter
	c.leaf = l
	c.want = column.want
	d.size = int(d.ref.Dictionary.V.NumValues)
	if len(body) < plainSize(l, d.size) {
		return errShortPage
	}
	if l.physical != meta.ByteArray {
		d.entries, err = c.fixed(body, 0, d.size, nil)
	} else {
		c.spans = memory.Resize(c.spans, d.size)
		if _, err = walkStrings(c.spans, body, 0); err == nil {
			d.entries, err = c.byteArrays(body, c.spans)
		}
	}
	if err != nil {
		return err
	}
	d.id = vector.NewDictID()
	if chunk.Statistics.Nulls.V > 0 {
		d.nullCode()
	}
	return nil
}

// nullCode gives the code for NULL. If it has to add that entry, the dictionary gets a new id.
func (d *dictionary) nullCode() int32 {
	if d.entries.Len == d.size {
		d.withNull.Reset(d.entries.Type, 0)
		d.withNull.Append(d.entries)
		d.withNull.AppendNulls(1)
		// Codes that are already out keep pointing at entries, so it changes in place.
		*d.entries, d.id = d.withNull, vector.NewDictID()
	}
	return int32(d.size)
}
