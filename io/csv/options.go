package csv

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// options are those for reading.
type options struct {
	textfile.Common
	dialect                   // with no separator where that is to be found
	header, headerGiven       bool
	escapeGiven, trimGiven    bool
	skipRows                  int
	skipRowsGiven             bool
	keepEmptyRows, emptyGiven bool
	inferTypes, preferDate    bool
	decimalComma              bool
	decimalGiven              bool
	unitsRow, totalsRow       string // skipRow, keepRow, or empty to refuse one
	null, empty               string
	specials                  [3]string // NaN and the infinities

	inferred, guessed bool
	columns           []string   // of an inferred schema
	evidence          []evidence // for each of those

	heads format.Cache // for a caller that has no cache
}

var unescapeOption = strings.NewReplacer(`\t`, "\t", `\\`, `\`, `\u0000`, "\x00", `\u0001`, "\x01", `\"`, `"`, `\'`, `'`)

// character reads an option that is one ASCII character, or none, which is 0.
func character(given *textfile.Options, name, otherwise string) byte {
	value := unescapeOption.Replace(given.Text(name, otherwise))
	if len(value) > 1 || strings.ContainsAny(value, "\r\n") {
		given.Invalid(name, "one ASCII character, or empty")
	}
	return (value + "\x00")[0]
}

func parseDialect(given *textfile.Options) dialect {
	name := "sep"
	if !given.Has(name) {
		name = "delimiter"
	}
	d := dialect{
		separator: unescapeOption.Replace(given.Text(name, "")),
		quote:     character(given, "quote", `"`), escape: character(given, "escape", ""), comment: character(given, "comment", ""),
		trimLeft: given.Flag("ignoreLeadingWhiteSpace", false), trimRight: given.Flag("ignoreTrailingWhiteSpace", false),
	}
	if d.escape == d.quote {
		d.escape = 0
	}
	if given.Has(name) && d.separator == "" || strings.ContainsAny(d.separator, "\r\n") || d.quote != 0 && strings.IndexByte(d.separator, d.quote) >= 0 {
		given.Invalid(name, "one or more characters, other than the quote and line breaks")
	}
	return d
}

func parseOptions(in format.Input) (*options, error) {
	given := &textfile.Options{Values: in.Options}
	o := &options{
		Common: given.Common(in.Zone), dialect: parseDialect(given),
		header: given.Flag("header", true), headerGiven: given.Has("header"),
		escapeGiven: given.Has("escape"), trimGiven: given.Has("ignoreLeadingWhiteSpace"),
		skipRows: given.Count("skipRows"), skipRowsGiven: given.Has("skipRows"),
		keepEmptyRows: !given.Flag("skipEmptyRows", true), emptyGiven: given.Has("skipEmptyRows"),
		inferTypes: given.Flag("inferSchema", true), preferDate: given.Flag("preferDate", true),
		decimalComma: given.Text("decimalSeparator", ".") == ",",
		decimalGiven: given.Has("decimalSeparator"),
		unitsRow:     rowChoice(given, "unitsRow"), totalsRow: rowChoice(given, "totalsRow"),
		null: given.Text("nullValue", ""), empty: given.Text("emptyValue", ""),
		specials: [3]string{given.Text("nanValue", "NaN"), given.Text("positiveInf", "Inf"), given.Text("negativeInf", "-Inf")},
		inferred: given.Has(evidenceOption), guessed: given.Has(guessedOption),
	}
	if !o.decimalComma && given.Text("decimalSeparator", ".") != "." {
		given.Invalid("decimalSeparator", "a point or a comma")
	}
	for line := range strings.Lines(in.Options[evidenceOption]) {
		number, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		e, _ := strconv.Atoi(number)
		name, _ := strconv.Unquote(quoted)
		o.columns, o.evidence = append(o.columns, name), append(o.evidence, evidence(e))
	}
	return o, cmp.Or(given.Err, o.CanParse())
}
