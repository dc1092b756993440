package csv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

var (
	headerOption = &format.Option{
		Name: "header", Use: textfile.ReadWrite, Default: "true", SparkDefault: "false", Values: format.Boolean,
		Doc: "Whether a row of names comes first. " +
			"If the option is not given, a first row that fits a declared schema's types is data.",
	}
	separatorOption = &format.Option{
		Name: "sep", Aliases: []string{"delimiter"}, Use: textfile.ReadWrite, SparkDefault: ",",
		Doc: "One or more characters between fields. If it is not given, a reader detects it and a writer uses a comma.",
	}
	quoteOption = &format.Option{
		Name: "quote", Use: textfile.ReadWrite, Default: `"`,
		Doc: "The ASCII character around a quoted field. An empty value turns quoting off for reading.",
	}
	escapeOption = &format.Option{
		Name: "escape", Use: textfile.ReadWrite,
		Doc: "The ASCII character before a quote inside a quoted field. By default the quote is doubled.",
	}
	commentOption = &format.Option{
		Name: "comment", Use: textfile.ReadWrite,
		Doc: "The ASCII character that starts a line to leave out. A writer quotes the values that hold it.",
	}
	skipRowsOption = &format.Option{
		Name: "skipRows", Use: format.Reading, Support: format.ShoalOnly,
		Doc: "The number of lines above the header. If it is not given, a title is detected; 0 turns that off.",
	}
	unitsRowOption = &format.Option{
		Name: "unitsRow", Use: format.Reading, Support: format.ShoalOnly,
		Values: []string{skipRow, keepRow}, Harmless: []string{keepRow},
		Doc: "`skip` leaves out a row of units below the header, and `keep` reads it as data. Such a row is otherwise an error.",
	}
	totalsRowOption = &format.Option{
		Name: "totalsRow", Use: format.Reading, Support: format.ShoalOnly,
		Values: []string{skipRow, keepRow}, Harmless: []string{keepRow},
		Doc: "`skip` leaves out a last row of totals, and `keep` reads it as data. Such a row is otherwise an error.",
	}
	skipEmptyRowsOption = &format.Option{
		Name: "skipEmptyRows", Use: format.Reading, Support: format.ShoalOnly, Default: "true", SparkDefault: "false", Values: format.Boolean,
		Doc: "Leaves out rows that have only separators. The default is false in files named `part-*`, " +
			"since Shoal and Spark write a row of NULLs that way.",
	}
	inferSchemaOption = &format.Option{
		Name: "inferSchema", Use: format.Reading, Default: "true", SparkDefault: "false", Values: format.Boolean,
		Doc: "If false, every column that is not declared is a string.",
	}
	enforceSchemaOption = &format.Option{
		Name: "enforceSchema", Use: format.Reading, Default: "false", SparkDefault: "true", Values: format.Boolean,
		Doc: "Matches a declared schema to the fields by position, " +
			"whatever the header's names are. A load always goes by name.",
	}
	preferDateOption = &format.Option{
		Name: "preferDate", Use: format.Reading, Default: "true", Values: format.Boolean,
		Doc: "If false, a column of dates is inferred as timestamps.",
	}
	prefersDecimalOption = &format.Option{
		Name: format.PrefersDecimal, Use: format.Reading, Support: format.ShoalOnly, Default: "false", Values: format.Boolean,
		Doc: "Infers a decimal in place of a double, where 38 digits hold every value exactly.",
	}
	nullValueOption  = &format.Option{Name: "nullValue", Use: textfile.ReadWrite, Doc: "The text that stands for NULL."}
	emptyValueOption = &format.Option{
		Name: "emptyValue", Use: textfile.ReadWrite,
		Doc: "The text that `\"\"` is read as, and that an empty string is written as.",
	}
	nanOption         = &format.Option{Name: "nanValue", Use: format.Reading, Default: "NaN", Doc: "The text that stands for NaN."}
	positiveInfOption = &format.Option{Name: "positiveInf", Use: format.Reading, Default: "Inf", Doc: "The text for infinity."}
	negativeInfOption = &format.Option{Name: "negativeInf", Use: format.Reading, Default: "-Inf", Doc: "The text for minus infinity."}
	trimLeftOption    = &format.Option{
		Name: "ignoreLeadingWhiteSpace", Use: textfile.ReadWrite, Default: "false", Values: format.Boolean,
		Doc: "Drops the spaces before a value. A reader turns it on if the header has a space after each separator.",
	}
	trimRightOption = &format.Option{
		Name: "ignoreTrailingWhiteSpace", Use: textfile.ReadWrite, Default: "false", Values: format.Boolean,
		Doc: "Drops the spaces after a value.",
	}
	decimalSeparatorOption = &format.Option{
		Name: "decimalSeparator", Use: textfile.ReadWrite, Support: format.ShoalOnly, Values: []string{".", ","},
		Doc: "`.` reads `1,234.5`, and `,` reads `1.234,5` and writes `1234,5`. " +
			"The default is a point. In a file with semicolons, the default is detected for each column.",
	}
	quoteAllOption = &format.Option{
		Name: "quoteAll", Use: format.Writing, Default: "false", Values: format.Boolean,
		Doc: "Quotes every value that is not NULL.",
	}
	escapeFormulasOption = &format.Option{
		Name: "escapeFormulas", Use: format.Writing, Support: format.ShoalOnly, Default: "false", Values: format.Boolean,
		Doc: "Writes `'` before text that a spreadsheet would run, but not before a phone number or a handle. " +
			"It is on for `--format csv` and for [one file](files.md#writing-one-file).",
	}
)

var ownOptions = format.OptionList{
	headerOption, separatorOption, quoteOption, escapeOption, commentOption, skipRowsOption, unitsRowOption, totalsRowOption,
	skipEmptyRowsOption, inferSchemaOption, enforceSchemaOption, preferDateOption, prefersDecimalOption,
	nullValueOption, emptyValueOption, nanOption, positiveInfOption, negativeInfOption,
	trimLeftOption, trimRightOption, decimalSeparatorOption, quoteAllOption, escapeFormulasOption,
	{Name: "inferSchema", Use: format.Write, Support: format.NoEffect, Values: format.Boolean, Doc: "Written rows have their types."},
	{
		Name: "maxColumns", Aliases: []string{"maxCharsPerColumn", "maxMalformedLogPerPartition", "inputBufferSize", "columnPruning"},
		Use: format.Reading, Support: format.NoEffect,
		Doc: "These size and tune Spark's parser.",
	},
	{
		Name: "escapeQuotes", Use: textfile.ReadWrite, Support: format.SparkOnly, Values: format.Boolean, Harmless: []string{"true"},
		Doc: "A value that holds a quote is always quoted.",
	},
	{
		Name: "unescapedQuoteHandling", Use: format.Reading, Support: format.SparkOnly, Harmless: []string{"RAISE_ERROR"},
		Doc: "Text after a closing quote makes a row malformed; see `mode`, `quote` and `escape`.",
	},
	{
		Name: "charToEscapeQuoteEscaping", Use: textfile.ReadWrite, Support: format.SparkOnly,
		Doc: "The character that `escape` names also escapes itself.",
	},
	{Name: "extension", Use: format.Writing, Support: format.SparkOnly, Harmless: []string{"csv"}, Doc: "Files are named `*.csv`."},
}

// Options implements format.Format.
func (Format) Options() format.OptionList {
	return slices.Concat(Values{}.Options(), textfile.FileOptions, format.OptionList{format.RescuedCodes})
}

// Options declares the options of from_csv, to_csv and schema_of_csv.
func (Values) Options() format.OptionList { return slices.Concat(ownOptions, textfile.CommonOptions) }

// options holds the parsed options of one read, with what Describe found out. A field whose name ends in
// Given says that the user set the option, which turns off the detection that would stand in for it.
type options struct {
	textfile.Common
	dialect                    // its separator is empty if it is to be detected
	header, headerGiven        bool
	escapeGiven, trimGiven     bool
	skipRows                   int
	skipRowsGiven              bool
	keepEmptyRows, emptyGiven  bool
	inferTypes, preferDate     bool
	byPosition, prefersDecimal bool
	decimalComma               bool
	decimalGiven               bool
	unitsRow, totalsRow        string // skipRow, keepRow, or empty to refuse such a row
	null, empty                string
	nan, infinity              string
	negativeInfinity           string

	inferred bool       // the schema was inferred, not declared
	guessed  bool       // it was inferred from a sample, so readers must check it
	columns  []string   // the names in the schema
	evidence []evidence // for each of the columns, if they were inferred

	ownCache format.Cache // for a caller that has no cache
}

var unescapeOption = strings.NewReplacer(`\t`, "\t", `\\`, `\`, `\u0000`, "\x00", `\u0001`, "\x01", `\"`, `"`, `\'`, `'`)

// character reads an option that is one ASCII character. It returns 0 for an empty value.
func character(given *textfile.OptionParser, option *format.Option) byte {
	value := unescapeOption.Replace(given.Text(option))
	if len(value) > 1 || strings.ContainsAny(value, "\r\n") {
		given.Invalid(option, "one ASCII character, or empty")
	}
	if value == "" {
		return 0
	}
	return value[0]
}

func parseDialect(given *textfile.OptionParser) dialect {
	d := dialect{
		separator: unescapeOption.Replace(given.Text(separatorOption)),
		quote:     character(given, quoteOption),
		escape:    character(given, escapeOption),
		comment:   character(given, commentOption),
		trimLeft:  given.Bool(trimLeftOption),
		trimRight: given.Bool(trimRightOption),
	}
	if d.escape == d.quote {
		d.escape = 0
	}
	holdsQuote := d.quote != 0 && strings.IndexByte(d.separator, d.quote) >= 0
	if given.Has(separatorOption) && d.separator == "" || strings.ContainsAny(d.separator, "\r\n") || holdsQuote {
		given.Invalid(separatorOption, "one or more characters, other than the quote and line breaks")
	}
	return d
}

func parseOptions(in format.Input) (*options, error) {
	given := &textfile.OptionParser{Values: in.Options}
	o := &options{
		Common: given.Common(in.Zone), dialect: parseDialect(given),
		header: given.Bool(headerOption), headerGiven: given.Has(headerOption),
		escapeGiven: given.Has(escapeOption), trimGiven: given.Has(trimLeftOption),
		skipRows: given.Count(skipRowsOption), skipRowsGiven: given.Has(skipRowsOption),
		keepEmptyRows: !given.Bool(skipEmptyRowsOption), emptyGiven: given.Has(skipEmptyRowsOption),
		inferTypes: given.Bool(inferSchemaOption), preferDate: given.Bool(preferDateOption),
		byPosition: given.Bool(enforceSchemaOption), prefersDecimal: given.Bool(prefersDecimalOption),
		decimalComma: given.Text(decimalSeparatorOption) == ",", decimalGiven: given.Has(decimalSeparatorOption),
		unitsRow: strings.ToLower(given.Text(unitsRowOption)), totalsRow: strings.ToLower(given.Text(totalsRowOption)),
		null: given.Text(nullValueOption), empty: given.Text(emptyValueOption),
		nan: given.Text(nanOption), infinity: given.Text(positiveInfOption), negativeInfinity: given.Text(negativeInfOption),
	}
	o.loadDescription(in.Options)
	return o, cmp.Or(given.Err, o.CanParse())
}
