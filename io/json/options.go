package json

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

var (
	primitivesAsStringOption = &format.Option{
		Name: "primitivesAsString", Use: format.Reading, Default: "false", Values: format.Boolean,
		Doc: "Infers strings for numbers and booleans.",
	}
	prefersDecimalOption = &format.Option{
		Name: format.PrefersDecimal, Use: format.Reading, Default: "false", Values: format.Boolean,
		Doc: "Infers a decimal in place of a double, where 38 digits hold every value exactly.",
	}
	ignoreNullFieldsOption = &format.Option{
		Name: "ignoreNullFields", Use: format.Writing, Default: "true", Values: format.Boolean,
		Doc: "Leaves out the keys whose values are NULL.",
	}
	prettyOption = &format.Option{Name: "pretty", Use: format.Write, Default: "false", Values: format.Boolean}
)

// strictSyntax declares one of Spark's options that let a reader accept text that is not JSON.
func strictSyntax(name string) *format.Option {
	return &format.Option{
		Name: name, Use: format.Reading, Support: format.SparkOnly, Values: format.Boolean, Harmless: []string{"false"},
		Doc: "Files must be valid JSON.",
	}
}

var ownOptions = format.OptionList{
	primitivesAsStringOption, prefersDecimalOption, ignoreNullFieldsOption,
	strictSyntax("allowComments"), strictSyntax("allowSingleQuotes"), strictSyntax("allowUnquotedFieldNames"),
	strictSyntax("allowNumericLeadingZeros"), strictSyntax("allowBackslashEscapingAnyCharacter"),
	strictSyntax("allowUnquotedControlChars"),
	{
		Name: "allowNonNumericNumbers", Use: format.Reading, Support: format.SparkOnly,
		Values: format.Boolean, Harmless: []string{"true"},
		Doc: "`NaN` and `Infinity` are always read as numbers.",
	},
	{
		Name: "inferTimestamp", Use: format.Reading, Support: format.SparkOnly,
		Values: format.Boolean, Harmless: []string{"false"},
		Doc: "Declare a schema with the timestamps, or cast the strings.",
	},
	{
		Name: "dropFieldIfAllNull", Use: format.Reading, Support: format.SparkOnly,
		Values: format.Boolean, Harmless: []string{"false"},
		Doc: "A key that is always null is a string column; select the other columns.",
	},
	{
		Name: "inferSchema", Use: format.Reading, Support: format.SparkOnly,
		Values: format.Boolean, Harmless: []string{"true"},
		Doc: "Types are always inferred; see `primitivesAsString`.",
	},
	{
		Name: "pretty", Use: format.Writing, Support: format.SparkOnly,
		Values: format.Boolean, Harmless: []string{"false"},
		Doc: "Files have a record on each line. `to_json` takes this option.",
	},
}

// Options implements format.Format.
func (Format) Options() format.OptionList {
	return slices.Concat(ownOptions, textfile.CommonOptions, textfile.FileOptions)
}

// Options declares the options of from_json, to_json and schema_of_json.
func (Values) Options() format.OptionList {
	lenient := &format.Option{
		Name: "allowSingleQuotes", Aliases: []string{"allowUnquotedControlChars"},
		Use: format.Read, Support: format.NoEffect, Values: format.Boolean,
	}
	own := format.OptionList{prettyOption, lenient, commentsOption, bareKeysOption, leadingZerosOption, anyEscapeOption}
	return slices.Concat(own, ownOptions, textfile.CommonOptions)
}

// Describe passes what it finds to the readers in these options, since a plan carries options to other machines.
const (
	schemaKey    = "shoal.schema"    // how the schema came about, unless it was declared
	undecidedKey = "shoal.undecided" // the paths at which the sample had no value, one to a line

	schemaExact   = "exact"   // it was inferred from all records
	schemaGuessed = "guessed" // it was inferred from a sample
)

// options holds the parsed options of one read, with what Describe found out.
type options struct {
	textfile.Common
	primitivesAsString bool
	prefersDecimal     bool
	inferred           bool // the schema was inferred, not declared
	guessed            bool // it was inferred from a sample, so readers must check it
	undecided          map[string]bool
}

func parseOptions(in format.Input) (*options, error) {
	given := textfile.OptionParser{Values: in.Options}
	o := &options{
		Common:             given.Common(in.Zone),
		primitivesAsString: given.Bool(primitivesAsStringOption),
		prefersDecimal:     given.Bool(prefersDecimalOption),
		inferred:           in.Options[schemaKey] != "",
		guessed:            in.Options[schemaKey] == schemaGuessed,
		undecided:          map[string]bool{},
	}
	for path := range strings.Lines(in.Options[undecidedKey]) {
		o.undecided[strings.TrimSuffix(path, "\n")] = true
	}
	return o, cmp.Or(given.Err, o.CanParse())
}
