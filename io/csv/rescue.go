package csv

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// rescuer gathers the cells of a window that no column takes, for the column of rescued data.
type rescuer struct {
	out     *decoder // of that column, which reads no field
	extra   []int    // the open file's fields that the schema lacks
	members [][]byte // for each row of the window, its rescued cells as members of a JSON object
}

// findExtra lists the fields of a newly opened file that fill no column.
func (r *reader) findExtra() {
	taken := map[int]bool{}
	for _, f := range r.declared {
		if at, found := r.positions[strings.ToLower(f.Name)]; found {
			taken[at] = true
		}
	}
	r.rescuer.extra = r.rescuer.extra[:0]
	for at := range min(r.width, len(r.head.names)) {
		if !taken[at] {
			r.rescuer.extra = append(r.rescuer.extra, at)
		}
	}
}

// start forgets the window before.
func (s *rescuer) start(rows int) {
	for len(s.members) < rows {
		s.members = append(s.members, nil)
	}
	for i := range rows {
		s.members[i] = s.members[i][:0]
	}
}

func (s *rescuer) add(row int, name string, value []byte) {
	s.members[row] = textfile.AppendMember(s.members[row], name, value)
}

// finishRescue adds the extra fields and the malformed rows to what the decoders have refused, and fills the column.
func (r *reader) finishRescue(window []int32) {
	s := r.rescuer
	for _, position := range s.extra {
		r.gather(&r.cells, window, position, false)
		for i, cell := range r.cells.spans {
			if cell.Len() > 0 {
				s.add(i, r.head.names[position], r.value(cell))
			}
		}
	}
	out := &s.out.out
	for i, row := range window {
		if span, isMalformed := r.malformed[row]; isMalformed && r.keepsOrigins && !r.hasCorrupt {
			s.add(i, r.options.CorruptColumn, r.value(r.asWritten(span)))
		}
		if len(s.members[i]) > 0 {
			start := len(out.Data)
			out.Data = append(append(out.Data, '{'), s.members[i]...)
			textfile.EndRescued(out, i, start, r.source.Split.File.Path)
		}
	}
}

// refuseCodes makes a decoder decline values such as 01234 and +47, if the options list its column for that.
func refuseCodes(d *decoder, options format.Options) {
	if d.parse == nil || !slices.Contains(strings.Split(format.RescuedCodes.Text(options), "\n"), d.field.Name) {
		return
	}
	parse := d.parse // The fast path takes no such value.
	d.parse = func(s []byte, out *vector.Vector, row int) bool {
		s = text.Trim(s)
		isCode := len(s) > 1 && (s[0] == '0' || s[0] == '+')
		return !isCode && parse(s, out, row)
	}
}
