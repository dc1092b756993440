// Package textfile holds what the CSV, JSON and text formats share: their common options, reading and writing
// compressed or encoded text, cutting a file into splits, sampling it, and fast parsers for numbers and dates.
package textfile

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/format"
)

// ReadWrite is the use of an option that applies to both reading and writing.
const ReadWrite = format.Reading | format.Writing

var (
	modeOption = &format.Option{
		Name: "mode", Use: format.Reading, Default: "FAILFAST", Values: []string{"FAILFAST", "PERMISSIVE", "DROPMALFORMED"},
		Doc: "What becomes of a malformed row. `FAILFAST` fails the statement. `PERMISSIVE` gives NULL for what cannot be read. " +
			"`DROPMALFORMED` leaves the row out, whichever columns the query reads.",
	}
	corruptColumnOption = &format.Option{
		Name: "columnNameOfCorruptRecord", Use: format.Reading, Default: "_corrupt_record",
		Doc: "The string column that gets the text of a malformed row in the mode `PERMISSIVE`, if the schema has that column.",
	}
	encodingOption = &format.Option{
		Name: "encoding", Aliases: []string{"charset"}, Use: ReadWrite, Default: "UTF-8",
		Doc: "The character set, such as `windows-1252` or `UTF-16LE`.",
	}
	dateFormatOption = &format.Option{
		Name: "dateFormat", Use: ReadWrite,
		Doc: "The pattern of dates, such as `dd/MM/yyyy`. Dates are written as ISO 8601 without it.",
	}
	timestampFormatOption    = &format.Option{Name: "timestampFormat", Use: ReadWrite, Doc: "The pattern of timestamps."}
	timestampNTZFormatOption = &format.Option{
		Name: "timestampNTZFormat", Use: ReadWrite,
		Doc: "The pattern of `timestamp_ntz` values.",
	}
	timeZoneOption = &format.Option{
		Name: "timeZone", Use: ReadWrite,
		Doc: "The zone in which timestamps are written, and read if they have no offset. The default is the session's zone.",
	}
	compressionOption = &format.Option{
		Name: "compression", Aliases: []string{"codec"}, Use: format.Writing, Default: "none",
		Doc: "`none`, `gzip` or `zstd`.",
	}
	lineSepOption = &format.Option{
		Name: "lineSep", Use: ReadWrite, Default: `\n`,
		Doc: "The line ending to write: `\\n`, `\\r\\n` or `\\r`. All three are always read.",
	}
)

// EncodingOptions are the options of all files of text.
var EncodingOptions = format.OptionList{
	encodingOption, compressionOption,
	{
		Name: "compression", Aliases: []string{"codec"}, Use: format.Read, Support: format.NoEffect,
		Doc: "Compression is recognised by a file's contents.",
	},
}

// CommonOptions are the options of both CSV and JSON.
var CommonOptions = append(format.OptionList{
	modeOption, corruptColumnOption, dateFormatOption, timestampFormatOption, timestampNTZFormatOption,
	timeZoneOption, lineSepOption,
	{
		Name: "multiLine", Use: ReadWrite, Support: format.NoEffect, Values: format.Boolean,
		Doc: "A record may always span lines.",
	},
	{Name: "samplingRatio", Use: format.Reading, Support: format.NoEffect, Doc: "Inferred types always fit all rows."},
	{
		Name: "mergeSchema", Use: ReadWrite, Support: format.NoEffect, Values: format.Boolean,
		Doc: "The columns of several files are always merged when they are read.",
	},
	{
		Name: "locale", Use: ReadWrite, Support: format.SparkOnly, Harmless: []string{"en-US", "en", "US"},
		Doc: "Months and days have their English names. For CSV, see `decimalSeparator`.",
	},
	{
		Name: "enableDateTimeParsingFallback", Use: format.Reading, Support: format.SparkOnly,
		Values: format.Boolean, Harmless: []string{"false"},
		Doc: "A value must match the pattern that is given.",
	},
}, EncodingOptions...)

// FileOptions are those that CSV and JSON have for files, and not in functions such as from_json.
var FileOptions = format.OptionList{format.RescuedColumn, format.VariantColumn}

// UnescapeLineEnds lets an option spell line breaks as \r and \n.
func UnescapeLineEnds(value string) string {
	return strings.NewReplacer(`\r`, "\r", `\n`, "\n").Replace(value)
}

// Mode says what becomes of a malformed record.
type Mode uint8

// The modes, as in Spark.
const (
	FailFast      Mode = iota
	Permissive         // what cannot be read is NULL
	DropMalformed      // the record is left out
)

// OptionParser reads typed values from a format's options. It keeps the first error in Err,
// so that a caller can read all of its options and then check once.
type OptionParser struct {
	Values format.Options
	Err    error
}

// Invalid records that an option has a value that cannot be used. Wanted completes "it must be".
func (p *OptionParser) Invalid(option *format.Option, wanted string) {
	p.Err = cmp.Or(p.Err, option.Invalid(option.Text(p.Values), wanted))
}

// Has reports whether an option was given.
func (p *OptionParser) Has(option *format.Option) bool { return option.IsGiven(p.Values) }

// Text returns an option as it was written, or its default.
func (p *OptionParser) Text(option *format.Option) string {
	if value, given := option.Lookup(p.Values); given {
		p.Err = cmp.Or(p.Err, option.CheckValue(value))
	}
	return option.Text(p.Values)
}

// Bool returns an option that is true or false.
func (p *OptionParser) Bool(option *format.Option) bool {
	p.Text(option) // which records an invalid value
	return option.Bool(p.Values)
}

// Count returns an option that is a whole number, or 0 if it was not given.
func (p *OptionParser) Count(option *format.Option) int {
	if !p.Has(option) {
		return 0
	}
	n, err := strconv.Atoi(p.Text(option))
	if err != nil || n < 0 {
		p.Invalid(option, "a whole number")
	}
	return n
}

// Common holds the parsed values of CommonOptions, and makes the parsers and formatters that obey them.
// It does not change once it is made, so goroutines may share it.
type Common struct {
	Mode                             Mode
	CorruptColumn                    string
	Rescues                          bool              // a value that does not fit is rescued, and does not make its record malformed
	VariantColumn                    string            // if set, each record is one variant in this column
	Charset                          encoding.Encoding // nil for UTF-8
	Zone                             *time.Location
	Date, Timestamp, TimestampNoZone *text.Pattern // nil for ISO
	LineEnd                          string
}

// Common reads the options of both formats. The zone is the session's.
func (p *OptionParser) Common(zone *time.Location) Common {
	c := Common{
		CorruptColumn:   p.Text(corruptColumnOption),
		Charset:         p.charset(),
		Zone:            cmp.Or(zone, time.UTC),
		Date:            p.pattern(dateFormatOption),
		Timestamp:       p.pattern(timestampFormatOption),
		TimestampNoZone: p.pattern(timestampNTZFormatOption),
		LineEnd:         UnescapeLineEnds(p.Text(lineSepOption)),
		Rescues:         p.Text(format.RescuedColumn) != "",
		VariantColumn:   p.Text(format.VariantColumn),
	}
	if c.Rescues && c.VariantColumn != "" {
		p.Invalid(format.RescuedColumn, "left out beside "+format.VariantColumn.Name+", which takes any record whole")
	}
	switch strings.ToUpper(p.Text(modeOption)) {
	case "PERMISSIVE":
		c.Mode = Permissive
	case "DROPMALFORMED":
		c.Mode = DropMalformed
	}
	if c.LineEnd != "\n" && c.LineEnd != "\r\n" && c.LineEnd != "\r" {
		p.Invalid(lineSepOption, `\n, \r\n or \r`)
	}
	if p.Has(timeZoneOption) {
		var err error
		if c.Zone, err = text.ParseZone(p.Text(timeZoneOption)); err != nil {
			p.Invalid(timeZoneOption, "a zone such as Europe/Oslo or +01:00")
		}
	}
	return c
}

// CanParse refuses date patterns that serve only for writing.
func (c *Common) CanParse() error {
	for _, p := range []*text.Pattern{c.Date, c.Timestamp, c.TimestampNoZone} {
		if p != nil && p.CanParse() != nil {
			return p.CanParse()
		}
	}
	return nil
}

func (p *OptionParser) pattern(option *format.Option) *text.Pattern {
	if !p.Has(option) {
		return nil
	}
	pattern, err := text.CompilePattern(p.Text(option))
	p.Err = cmp.Or(p.Err, err)
	return pattern
}

func (p *OptionParser) charset() encoding.Encoding {
	if !p.Has(encodingOption) {
		return nil
	}
	name := p.Text(encodingOption)
	charset, _ := ianaindex.IANA.Encoding(name)
	if charset == nil {
		charset, _ = htmlindex.Get(name) // This index knows cp1252, utf8 and other everyday names.
	}
	switch charset {
	case nil:
		p.Invalid(encodingOption, "a character set such as UTF-8, UTF-16LE, ISO-8859-1 or windows-1252")
	case unicode.UTF8:
		return nil
	}
	return charset
}
