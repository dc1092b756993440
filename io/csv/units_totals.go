package csv

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// A spreadsheet often has a row of units below its header, or one of totals at its end. Read as data, the
// first makes text of the numbers and the second doubles their sums. Either might be data, so the user must say.
const (
	skipRow = "skip"
	keepRow = "keep"
)

// checkUnits skips or refuses the first of the rows below the header, if that is a row of units.
func (o *options) checkUnits(source *textfile.Source, h *head, rows []sampleRow) error {
	switch {
	case o.unitsRow == keepRow || len(rows) < 2 || !o.isUnits(rows[0].cells, rows[1:]):
		return nil
	case o.unitsRow == skipRow:
		h.dataStart = rows[0].next
		return nil
	}
	return source.Malformed(rows[0].start, 0,
		"%s looks like a row of units; set the option unitsRow to skip, or to keep if it is data",
		textfile.Excerpt(source.Data[rows[0].start:rows[0].end]))
}

// isUnits is true of a row with no values, a unit above some column of values, and no words above the other columns.
func (o *options) isUnits(cells []string, below []sampleRow) bool {
	found := false
	for i, cell := range cells {
		if cell == "" || cell == "-" || cell == o.null {
			continue
		}
		overValues := slices.ContainsFunc(below, func(r sampleRow) bool { return i < len(r.cells) && isValue(r.cells[i]) })
		if isValue(cell) || !overValues && !isUnit(cell) {
			return false
		}
		found = found || overValues && isUnit(cell)
	}
	return found && len(cells) > 1
}

func isUnit(cell string) bool {
	const names = " kg g mg t lb lbs oz m cm mm km ft in mi l ml s ms sec min h hours days years pcs units count" +
		" m/s km/h mph kw kwh mv hz pa hpa kpa psi rpm ppm deg degc usd eur gbp chf jpy kb mb gb "
	const digits = "0123456789"
	first, last := cell[0], cell[len(cell)-1]
	inParentheses := first == '(' && last == ')' && !strings.ContainsAny(cell[1:2], digits) // (12) is a negative amount.
	inBrackets := first == '[' && last == ']' && len(cell) > 2
	isSymbol := strings.ContainsAny(cell, "$€£¥%°µ") && !strings.ContainsAny(cell, digits)
	return inParentheses || inBrackets || isSymbol || strings.Contains(names, " "+strings.ToLower(cell)+" ")
}

// checkTotals skips or refuses the file's last row, if the buffer has that row and it is a row of totals.
func (t *tokenizer) checkTotals() error {
	s := t.source
	if !t.head.mayHaveTotals || len(t.rows) == 0 || !s.EOF || s.EndsEarly() || t.consumed < len(s.Data) {
		return nil
	}
	last := t.rows[len(t.rows)-1:]
	values := make([]string, t.width)
	var c cells
	for i := range values {
		t.gather(&c, last, i, false)
		values[i] = strings.TrimSpace(string(t.value(c.spans[0])))
	}
	switch {
	case !isTotals(values):
		return nil
	case t.options.totalsRow == skipRow:
		t.rows = t.rows[:len(t.rows)-1]
		return nil
	}
	return t.failure(int(t.delimiters[last[0]])+1,
		"%s looks like a row of totals; set the option totalsRow to skip, or to keep if it is data",
		textfile.Excerpt([]byte(strings.Join(values, t.head.separator))))
}

// isTotals is true of a label such as "Total:", followed by only numbers.
func isTotals(cells []string) bool {
	labels := []string{
		"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "totaal", "totale", "итого", "合计", "合計", "합계",
	}
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" || cell == "-" })
	return len(cells) > 1 && slices.Contains(labels, strings.ToLower(strings.TrimRight(cells[0], ": "))) &&
		!slices.ContainsFunc(cells[1:], func(cell string) bool {
			digits := strings.Trim(cell, "$€£¥% ")
			return !isValue(digits) || dateFormats([]byte(digits))&anyDate != 0
		})
}
