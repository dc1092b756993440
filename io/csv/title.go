package csv

import (
	"slices"
	"strconv"
	"strings"
)

// findTitle counts the rows above the header, such as a title or the details of an export.
//
// To take a header for a title would silently lose the first row of data. So the rows must leave much of
// the table's width unused, a row of names must follow them, and two of these signs must agree:
//
//   - the first row has too few fields to be the header;
//   - an empty row sets the table apart;
//   - the first row is several words of prose;
//   - one of the names stands above a column of numbers or dates.
//
// With fewer signs the first row is the header. If it could be either, unsure is true and the user must say.
// A declared schema that names a row's cells decides alone.
func (s *sniffer) findTitle(rows []sampleRow, separator string) (count int, unsure bool) {
	width := usualWidth(rows)
	for count < len(rows) && mayBeTitle(rows[count:], width, separator) {
		count++
	}
	fillsWidth := count == 0 && isProseAboveHeader(rows, separator)
	if fillsWidth {
		count = 1
	}
	if width < 2 || count == 0 || count == len(rows) || len(rows[count].cells) != width {
		return 0, false
	}
	first, header, data := rows[0], rows[count], rows[count+1:]
	namesAbove := s.declaredNamesIn(first)
	namesBelow := s.declaredNamesIn(header)
	if namesBelow > namesAbove && namesBelow >= min(len(s.declared), header.filled) {
		return count, false
	}
	if namesAbove > 0 {
		return 0, false
	}
	// A header without the separator that ends the other rows is narrower than they are, but no emptier.
	if !isRowOfNames(header.cells) || first.filled >= header.filled && len(first.cells) < width {
		return 0, false
	}

	// Where the table itself has spaces after its separators, such a space is no sign of prose.
	spacedTable := strings.Contains(header.text, separator+" ")
	allPhrases := !slices.ContainsFunc(rows[:count], func(r sampleRow) bool {
		return !isPhrase(r, separator) || spacedTable && r.filled > 1
	})
	tooNarrow := len(first.cells) < width
	setApart := header.afterBlank && (len(data) == 0 || !data[0].afterBlank) // Some files have an empty row after every row.
	isProse := allPhrases && !spacedTable && strings.Contains(first.cells[0], " ")
	signs := countTrue(tooNarrow, setApart, isProse, namesValues(header, data))
	switch {
	case s.headerGiven: // The user expects the header at the top, so only an unmistakable title is passed over.
		if signs >= 3 && allPhrases {
			return count, false
		}
		return 0, false
	case fillsWidth:
		return 0, true
	case signs >= 2 && (allPhrases || setApart):
		return count, false
	}
	return 0, signs > 0 && !tooNarrow // A header that is too narrow fails at the first row that is wider.
}

// mayBeTitle reports whether the first of the rows is too empty for a table of the given width, or is a line of prose on its own.
func mayBeTitle(rows []sampleRow, width int, separator string) bool {
	r := rows[0]
	halfEmpty := r.filled <= (width+1)/2 && r.cells[0] != "" // A header may lack its first name, as pandas writes it.
	standsAlone := len(rows) > 1 && rows[1].afterBlank && isPhrase(r, separator) && !isPhrase(rows[1], separator)
	return len(r.cells) < width || halfEmpty || standsAlone
}

// isProseAboveHeader reports whether the first row may be a title such as "Sales report, March",
// whose commas happen to give it as many fields as the header below it has.
func isProseAboveHeader(rows []sampleRow, separator string) bool {
	return len(rows) > 2 && strings.Contains(rows[0].cells[0], " ") &&
		isPhrase(rows[0], separator) && !isPhrase(rows[1], separator) && namesValues(rows[1], rows[2:])
}

// isPhrase reports whether a row reads as one piece of text, which any separators only punctuate or pad.
func isPhrase(r sampleRow, separator string) bool {
	text := strings.TrimRight(r.text, separator+`" `)
	separates := func(candidate string) bool { return !isPunctuation(text, candidate) }
	return !separates(separator) && !slices.ContainsFunc(separators, separates)
}

// isRowOfNames reports whether the cells are different words, among which there may be
// years. The first may be empty above an index, and the last after a trailing separator.
func isRowOfNames(cells []string) bool {
	seen, words := map[string]bool{}, 0
	for i, cell := range cells {
		switch {
		case cell == "" && (i == 0 || i == len(cells)-1), isYear(cell):
		case cell == "" || isValue(cell) || seen[cell]:
			return false
		default:
			seen[cell] = true
			words++
		}
	}
	return words > 0
}

// namesValues reports whether some word of a row stands above nothing but numbers, dates or booleans.
func namesValues(header sampleRow, data []sampleRow) bool {
	for i, name := range header.cells {
		values, others := 0, 0
		for _, r := range data {
			switch {
			case len(r.cells) != len(header.cells) || r.cells[i] == "":
			case isValue(r.cells[i]):
				values++
			default:
				others++
			}
		}
		if values > 0 && others == 0 && name != "" && !isYear(name) {
			return true
		}
	}
	return false
}

// usualWidth is the commonest number of cells in the later half of the rows. Of two that are as common, it is the greater.
func usualWidth(rows []sampleRow) (width int) {
	counts := map[int]int{}
	for _, r := range rows[len(rows)/2:] {
		n := len(r.cells)
		counts[n]++
		if counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

func isYear(cell string) bool {
	year, err := strconv.Atoi(cell)
	return err == nil && year >= 1900 && year < 2100
}

func countTrue(conditions ...bool) (count int) {
	for _, holds := range conditions {
		if holds {
			count++
		}
	}
	return count
}
