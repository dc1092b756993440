// Package textfile holds what the CSV and JSON formats share: reading and writing compressed or
// encoded text, cutting a file into splits, sampling it, and the quick paths for numbers and dates.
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

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/format"
)

// Mode says what becomes of a malformed record.
type Mode uint8

// The modes, as in Spark.
const (
	FailFast      Mode = iota
	Permissive         // what cannot be read is NULL
	DropMalformed      // the record is left out
)

// Options reads typed values from a format's options, and keeps the first error in Err.
type Options struct {
	Values format.Options
	Err    error
}

// Invalid records that an option has a value that is of no use.
func (o *Options) Invalid(name, wanted string) {
	if o.Err == nil {
		o.Err = fault.New("INVALID_OPTION_VALUE", "the option %s is %q; it must be %s", name, o.Text(name, ""), wanted)
	}
}

// Has reports whether an option was given.
func (o *Options) Has(name string) bool {
	_, ok := o.Values[strings.ToLower(name)]
	return ok
}

// Text is an option as it was written.
func (o *Options) Text(name, otherwise string) string {
	if value, ok := o.Values[strings.ToLower(name)]; ok {
		return value
	}
	return otherwise
}

// Flag is an option that is true or false.
func (o *Options) Flag(name string, otherwise bool) bool {
	if !o.Has(name) {
		return otherwise
	}
	value, ok := text.ParseBool([]byte(o.Text(name, "")))
	if !ok {
		o.Invalid(name, "true or false")
	}
	return value
}

// Count is an option that is a number, or 0.
func (o *Options) Count(name string) int {
	n, err := strconv.Atoi(o.Text(name, "0"))
	if err != nil || n < 0 {
		o.Invalid(name, "a whole number")
	}
	return n
}

// Refuse fails for those of Spark's flags that would change the result and are not implemented.
func (o *Options) Refuse(names ...string) {
	for _, name := range names {
		if o.Flag(name, false) && o.Err == nil {
			o.Err = fault.Unsupported("the option %s", name)
		}
	}
}

// Common is the options of both formats.
type Common struct {
	Mode                             Mode
	CorruptColumn                    string
	Charset                          encoding.Encoding // nil for UTF-8
	Zone                             *time.Location
	Date, Timestamp, TimestampNoZone *text.Pattern // nil for ISO
	LineEnd                          string
}

// Common reads the options of both formats.
func (o *Options) Common(zone *time.Location) Common {
	c := Common{
		CorruptColumn: o.Text("columnNameOfCorruptRecord", "_corrupt_record"), Charset: o.charset(), Zone: cmp.Or(zone, time.UTC),
		Date: o.pattern("dateFormat"), Timestamp: o.pattern("timestampFormat"), TimestampNoZone: o.pattern("timestampNTZFormat"),
		LineEnd: strings.NewReplacer(`\r`, "\r", `\n`, "\n").Replace(o.Text("lineSep", "\n")),
	}
	switch strings.ToUpper(o.Text("mode", "FAILFAST")) {
	case "FAILFAST":
	case "PERMISSIVE":
		c.Mode = Permissive
	case "DROPMALFORMED":
		c.Mode = DropMalformed
	default:
		o.Invalid("mode", "FAILFAST, PERMISSIVE or DROPMALFORMED")
	}
	if c.LineEnd != "\n" && c.LineEnd != "\r\n" && c.LineEnd != "\r" {
		o.Invalid("lineSep", `\n, \r\n or \r`)
	}
	if o.Has("timeZone") {
		var err error
		if c.Zone, err = text.ParseZone(o.Text("timeZone", "")); err != nil {
			o.Invalid("timeZone", "a zone such as Europe/Oslo or +01:00")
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

func (o *Options) pattern(name string) *text.Pattern {
	if !o.Has(name) {
		return nil
	}
	p, err := text.CompilePattern(o.Text(name, ""))
	o.Err = cmp.Or(o.Err, err)
	return p
}

func (o *Options) charset() encoding.Encoding {
	option := "encoding"
	if o.Has("charset") {
		option = "charset"
	}
	if !o.Has(option) {
		return nil
	}
	charset, _ := ianaindex.IANA.Encoding(o.Text(option, ""))
	if charset == nil {
		charset, _ = htmlindex.Get(o.Text(option, "")) // knows cp1252, utf8 and other everyday names
	}
	switch charset {
	case nil:
		o.Invalid(option, "a character set such as UTF-8, UTF-16LE, ISO-8859-1 or windows-1252")
	case unicode.UTF8:
		return nil
	}
	return charset
}
