package json

import (
	"bytes"
	"slices"

	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// The decoder only notes where the values are that it has left out. A record that has any is walked a second time,
// here, to gather them for the column of rescued data. A record that fits its schema thus costs nothing more.

// rescueRecord fills the present row of the rescued data for the well-formed record at a position.
func (r *reader) rescueRecord(at int) {
	if len(r.lost) == 0 {
		r.rescued.SetNull(r.rows)
		return
	}
	slices.Sort(r.lost)
	start := len(r.rescued.Data)
	r.rescued.Data = r.appendLost(append(r.rescued.Data, '{'), at)
	textfile.EndRescued(&r.rescued, r.rows, start, r.source.Split.File.Path)
}

// rescueLine keeps a malformed line, unless it has a column of its own.
func (r *reader) rescueLine(line []byte) {
	start := len(r.rescued.Data)
	r.rescued.Data = append(r.rescued.Data, '{')
	if !r.hasCorrupt {
		r.rescued.Data = textfile.AppendMember(r.rescued.Data, r.CorruptColumn, line)
	}
	textfile.EndRescued(&r.rescued, r.rows, start, r.source.Split.File.Path)
}

// appendLost writes those members of an object in which something was lost, each with a comma after it.
// Of a nested object it writes only the lost members. An array that lost anything is written whole.
func (d *decoder) appendLost(dst []byte, at int) []byte {
	for key, value := range d.items(at) {
		end := d.skip(value, 0)
		if !d.lostWithin(value, end) {
			continue
		}
		dst = append(text.AppendJSONString(dst, key), ':')
		if d.data[value] == '{' && !d.lostWithin(value, value+1) {
			dst = d.appendLost(append(dst, '{'), value)
			dst = append(bytes.TrimSuffix(dst, []byte(",")), '}', ',')
		} else {
			dst = append(append(dst, d.data[value:end]...), ',')
		}
	}
	return dst
}

// lose notes that the value at a position is in no column.
func (d *decoder) lose(at int) {
	if d.Rescues && d.data[at] != 'n' {
		d.lost = append(d.lost, at)
	}
}

// lostWithin reports whether any lost value starts between two positions. The list must have been sorted.
func (d *decoder) lostWithin(from, to int) bool {
	next, _ := slices.BinarySearch(d.lost, from)
	return next < len(d.lost) && d.lost[next] < to
}
