package csv

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// sampleRows is how many rows decide a file's dialect and where its header is.
const sampleRows = 40

// separators are the separators that are detected.
var separators = []string{",", "\t", ";", "|"}

// sample is the first rows of a file as one dialect reads them. The sniffer takes a sample for each
// separator that the file might have, and keeps the sample that looks most like a table.
type sample struct {
	dialect
	text        []byte
	rows        []sampleRow // from the header on, without the empty ones
	complete    bool        // there are enough rows to decide, or the file has no more
	unsureTitle bool        // the first row may be a title, or may be the header
}

// sampleRow is a row of a sample.
type sampleRow struct {
	line
	text       string   // as it is written
	cells      []string // without quotes, and without spaces around them
	filled     int      // how many cells are not empty
	afterBlank bool     // an empty row stands before it
}

func (r *sampleRow) hasTrailingSeparator(width int) bool {
	return len(r.cells) == width+1 && r.cells[width] == ""
}

// sniffer finds the dialect of one file. It tries only what the options leave open.
type sniffer struct {
	*options
	text         []byte
	final        bool // the text is the whole file
	mayHaveTitle bool
	declared     map[string]int // the names of a declared schema, in lower case
}

// sniffSource reads as much of a file as it takes to find the dialect and the header.
func (o *options) sniffSource(source *textfile.Source, mayHaveTitle bool) (*sample, error) {
	s := sniffer{options: o, mayHaveTitle: mayHaveTitle}
	if !o.inferred {
		s.declared = positionsOf(o.columns)
		delete(s.declared, strings.ToLower(o.CorruptColumn))
	}
	for size := textfile.HeadSize; ; size *= 4 {
		if err := source.Fill(min(size, textfile.MaxRecord)); err != nil {
			return nil, err
		}
		s.text = source.Data[:min(size, len(source.Data))]
		s.final = source.EOF && len(s.text) == len(source.Data)
		if looksLikeUTF16(s.text) && o.separator != "\x00" {
			return nil, source.Malformed(0, 0, "this is not UTF-8 text; set the option encoding, for instance to UTF-16LE")
		}
		best, tied := s.sniff()
		switch {
		case !best.complete && size < textfile.MaxRecord:
			continue
		case !best.complete && len(best.rows) == 0:
			return nil, source.RecordTooLong()
		case tied != nil:
			return nil, source.Malformed(best.rows[0].start, 0,
				"the separator may be %q or %q; set the option sep", best.separator, tied.separator)
		case best.unsureTitle:
			return nil, source.Malformed(best.rows[0].start, 0,
				"%s may be the header, or a title above it; set the option header to true if it is the header, "+
					"or skipRows to the number of lines above the header", textfile.Excerpt([]byte(best.rows[0].text)))
		}
		return best, nil
	}
}

func looksLikeUTF16(text []byte) bool {
	first, _, _ := bytes.Cut(text[:min(len(text), 100)], []byte("\n"))
	return bytes.Count(first, []byte{0}) > len(first)/4
}

// sniff returns the best sample, and another that is just as good if there is one.
func (s *sniffer) sniff() (best, tied *sample) {
	at := 0
	for i := 0; i < s.skipRows && at < len(s.text); i++ {
		at = nextLine(s.text, at)
	}
	candidates := separators
	if named, ok := excelSeparator(s.text[at:nextLine(s.text, at)]); ok {
		candidates, at = []string{named}, nextLine(s.text, at)
	}
	if s.separator != "" {
		candidates = []string{s.separator}
	}
	best = s.sampleWith(candidates[0], at)
	for _, separator := range candidates[1:] {
		if !bytes.Contains(s.text[at:], []byte(separator)) {
			continue
		}
		other := s.sampleWith(separator, at)
		if other.agreement() == 0 {
			continue // A single column has the default separator.
		}
		if order := s.compare(other, best); order > 0 {
			best, tied = other, nil
		} else if order == 0 {
			tied = other
		}
	}
	return best, tied
}

// excelSeparator reads a line such as sep=; with which Excel names a file's separator.
func excelSeparator(line []byte) (string, bool) {
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(line, []byte(`"`)), []byte("sep="))
	if !ok || len(rest) < 2 || isLineBreak(rest[0]) || rest[0] == '"' || rest[0] >= utf8.RuneSelf {
		return "", false
	}
	separator := string(rest[:1])
	return separator, len(bytes.Trim(rest, "\"\r\n"+separator)) == 0
}

// compare is positive if a is the likelier sample, negative if b is, and 0 if nothing decides between them.
func (s *sniffer) compare(a, b *sample) int {
	if len(b.rows) == 0 {
		return 1
	}
	first, other := a.rows[0], b.rows[0]
	order := cmp.Or(
		// What the user declared comes first: the names, and failing those the number of columns.
		cmp.Compare(s.declaredNamesIn(first), s.declaredNamesIn(other)),
		compareBools(len(first.cells) == len(s.declared), len(other.cells) == len(s.declared)),
		cmp.Compare(a.agreement(), b.agreement()),
		compareBools(a.separator == "\t", b.separator == "\t"), // Values seldom hold tabs.
	)
	if order != 0 {
		return order
	}
	aIsText := isPunctuation(first.text, a.separator)
	bIsText := isPunctuation(other.text, b.separator)
	// If one sample takes the other's header for a title, it loses, unless that header does read like a title.
	switch {
	case first.start < other.start && !aIsText:
		return 1
	case other.start < first.start && !bIsText:
		return -1
	case first.start != other.start:
		return 0
	}
	return cmp.Or(compareBools(bIsText, aIsText), cmp.Compare(len(first.cells), len(other.cells)))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// declaredNamesIn counts the cells of a row that name declared columns.
func (s *sniffer) declaredNamesIn(r sampleRow) (count int) {
	for _, cell := range r.cells {
		if _, ok := s.declared[strings.ToLower(cell)]; ok {
			count++
		}
	}
	return count
}

// isPunctuation reports whether a separator stands in some text only as it would in
// a sentence or a number: before a space as in "Ayr, North", or as the comma in 3,5.
func isPunctuation(text, separator string) bool {
	parts := strings.Split(text, separator)
	for i := 1; i < len(parts); i++ {
		before, after := parts[i-1], parts[i]
		inNumber := separator == "," && before != "" && after != "" && before[len(before)-1]-'0' <= 9 && after[0]-'0' <= 9
		if !inNumber && !strings.HasPrefix(after, " ") {
			return false
		}
	}
	return true
}

// agreement is the share of the rows that have the header's width. It is 0 for a single column.
func (s *sample) agreement() float64 {
	if len(s.rows) == 0 || len(s.rows[0].cells) == 1 || s.rows[0].problem > strayQuote {
		return 0
	}
	agreeing, width := 0, len(s.rows[0].cells)
	for _, r := range s.rows {
		if r.problem <= strayQuote && (len(r.cells) == width || r.hasTrailingSeparator(width)) {
			agreeing++
		}
	}
	return float64(agreeing) / float64(len(s.rows))
}

func (s *sample) hasBadQuotes() bool {
	return slices.ContainsFunc(s.rows, func(r sampleRow) bool { return r.problem > strayQuote })
}

// sampleWith reads the rows from a position on with one separator. It also tries backslash
// escapes, as Spark writes them, and a space after each separator, as people type them.
func (s *sniffer) sampleWith(separator string, at int) *sample {
	d := s.dialect
	d.separator = separator
	found := s.readSample(d, at)
	if !s.escapeGiven && found.hasBadQuotes() && bytes.Contains(s.text, []byte{'\\', d.quote}) {
		d.escape = '\\'
		if escaped := s.readSample(d, at); !escaped.hasBadQuotes() && escaped.agreement() >= found.agreement() {
			found = escaped
		}
	}
	if s.trimGiven || !s.header || len(found.rows) == 0 {
		return found
	}
	if header := found.rows[0]; len(header.fields) > 1 && strings.Contains(header.text, separator+" ") {
		d = found.dialect
		d.trimLeft = true
		lacksSpace := func(f field) bool { return s.text[f.start-1] != ' ' }
		if trimmed := s.readSample(d, at); len(trimmed.rows) > 0 && !slices.ContainsFunc(trimmed.rows[0].fields[1:], lacksSpace) {
			found = trimmed
		}
	}
	return found
}

func (s *sniffer) readSample(d dialect, at int) *sample {
	found := &sample{dialect: d, text: s.text}
	var l line
	var value []byte
	for afterBlank := false; at < len(s.text) && len(found.rows) < sampleRows; at = l.next {
		d.read(&l, s.text, at, s.final)
		if l.problem == truncated {
			break
		}
		r := sampleRow{line: l, text: string(s.text[l.start:l.end]), cells: make([]string, len(l.fields)), afterBlank: afterBlank}
		for i, f := range l.fields {
			value = d.appendValue(value[:0], s.text, f)
			if !f.quoted {
				value = bytes.TrimSpace(value)
			}
			r.cells[i] = string(value)
			if len(value) > 0 || f.quoted && !s.mayHaveTitle { // Some programs pad a title with "".
				r.filled++
			}
		}
		afterBlank = r.filled == 0
		if r.filled > 0 {
			r.fields = slices.Clone(l.fields)
			found.rows = append(found.rows, r)
		}
	}
	found.complete = s.final || len(found.rows) > 1
	if s.mayHaveTitle {
		var titleRows int
		titleRows, found.unsureTitle = s.findTitle(found.rows, d.separator)
		found.rows = found.rows[titleRows:]
	}
	return found
}
