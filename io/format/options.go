package format

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
)

// Options are the values that a user gave to options, with the keys in lower case.
type Options map[string]string

// Option declares one option of a reader, a writer or a load. The package that obeys an option declares it
// once, in a package-level variable, and reads its value through that variable. The same declaration checks
// what users supply (see [OptionList.Check]) and gives the option its line in docs/options.md.
type Option struct {
	Name    string   // as the manual writes it; a final * stands for any ending
	Aliases []string // other names, which Name outranks
	Use     Use
	Support Support
	Default string   // empty if there is none, or if Doc says how the value is found
	Values  []string // the valid values, in any letter case; nil allows any text
	// SparkDefault is what a program that was written for Spark relies on in place of Default, if there is such a value.
	SparkDefault string
	// NeedsValue refuses an empty value, for an option that would do harm if it were taken as not given.
	NeedsValue bool
	// Harmless lists the values with which a SparkOnly or Unsupported option asks for what Shoal does anyway.
	Harmless []string
	// Doc says what the option does. For an option that is refused, it says what to do instead.
	Doc string
}

// Use is a set of the operations to which an option applies.
type Use uint8

// The uses.
const (
	Read   Use = 1 << iota
	Write      // writing rows, to a new table or to one that exists
	Define     // the OPTIONS of CREATE TABLE

	// Reading and Writing suit the options of files, which a table of such files keeps in its definition.
	Reading = Read | Define
	Writing = Write | Define
)

// Support says which engines obey an option: Shoal's own, or a Spark server behind Spark Connect.
type Support uint8

// The levels of support.
const (
	Supported   Support = iota // both engines obey it
	ShoalOnly                  // Spark would ignore it, so it is refused there
	NoEffect                   // it cannot change a result, so Shoal accepts and ignores it
	SparkOnly                  // Shoal's engine refuses it, and Spark obeys it
	Unsupported                // it belongs to another product, and is refused on both
)

// Boolean is the Values of an option that is true or false. Such an option takes whatever CAST takes for a boolean.
var Boolean = []string{"true", "false"}

// Key is the option's key in Options.
func (o *Option) Key() string { return strings.ToLower(o.Name) }

// Lookup returns the value that was given under any of the option's names.
func (o *Option) Lookup(options Options) (value string, given bool) {
	value, given = options[o.Key()]
	for i := 0; i < len(o.Aliases) && !given; i++ {
		value, given = options[strings.ToLower(o.Aliases[i])]
	}
	return value, given
}

// IsGiven reports whether the option has a value in options.
func (o *Option) IsGiven(options Options) bool {
	_, given := o.Lookup(options)
	return given
}

// Text returns the option's value, or its default.
func (o *Option) Text(options Options) string {
	if value, given := o.Lookup(options); given {
		return value
	}
	return o.Default
}

// Bool reports whether the option's value, or its default, is true.
func (o *Option) Bool(options Options) bool {
	value, ok := text.ParseBool([]byte(o.Text(options)))
	return ok && value
}

// Invalid returns the error for a value that the option cannot take. Wanted completes "it must be".
func (o *Option) Invalid(value, wanted string) error {
	return fault.New("INVALID_OPTION_VALUE", "the option %s is %q; it must be %s", o.Name, value, wanted)
}

// CheckValue fails if a value is not among the option's Values.
func (o *Option) CheckValue(value string) error {
	if o.NeedsValue && strings.TrimSpace(value) == "" {
		return o.Invalid(value, "given a value, or left out")
	}
	if o.Values == nil || o.isAmong(value, o.Values) {
		return nil
	}
	return o.Invalid(value, alternatives(o.Values))
}

func (o *Option) isAmong(value string, values []string) bool {
	if flag, ok := text.ParseBool([]byte(value)); ok && slices.Equal(o.Values, Boolean) {
		value = "false"
		if flag {
			value = "true"
		}
	}
	return slices.ContainsFunc(values, func(valid string) bool { return strings.EqualFold(valid, value) })
}

// hasName reports whether a key is one of the option's names.
func (o *Option) hasName(key string) bool {
	if prefix, isPrefix := strings.CutSuffix(o.Key(), "*"); isPrefix {
		return strings.HasPrefix(key, prefix)
	}
	return key == o.Key() || slices.ContainsFunc(o.Aliases, func(alias string) bool { return strings.EqualFold(alias, key) })
}

// nameFor returns the one of the option's names that a key stands for.
func (o *Option) nameFor(key string) string {
	for _, alias := range o.Aliases {
		if strings.EqualFold(alias, key) {
			return alias
		}
	}
	return o.Name
}

// alternatives writes "a, b or c".
func alternatives(values []string) string {
	last := len(values) - 1
	if last == 0 {
		return values[0]
	}
	return strings.Join(values[:last], ", ") + " or " + values[last]
}

// OptionList is all the options of one kind of source or target. Where two entries of the same
// name suit an operation, the earlier entry counts.
type OptionList []*Option

// Operation describes the read, write or definition whose options are checked.
type Operation struct {
	Use     Use
	Label   string // for messages, such as "reading csv"
	OnSpark bool   // a Spark server will carry it out
}

// Check fails unless the operation can obey, or safely ignore, each of the given options. Call it before
// any work, and only with the options that a statement supplies: stored ones must never block a table.
func (l OptionList) Check(given Options, operation Operation) error {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		option := l.find(key, operation.Use)
		if option == nil {
			return l.unknown(key, operation)
		}
		if err := option.check(key, given[key], operation); err != nil {
			return err
		}
	}
	return nil
}

// Override returns stored options, with those that a statement gives in their place under whichever name.
func (l OptionList) Override(stored, given Options) Options {
	merged := Options{}
	maps.Copy(merged, stored)
	for _, option := range l {
		if option.IsGiven(given) {
			maps.DeleteFunc(merged, func(key, _ string) bool { return option.hasName(key) })
		}
	}
	maps.Copy(merged, given)
	return merged
}

// WithSparkDefaults adds Spark's default for each option of the given use that has no value.
func (l OptionList) WithSparkDefaults(given Options, use Use) Options {
	defaults := Options{}
	for _, option := range l {
		if option.SparkDefault != "" && option.Use&use != 0 {
			defaults[option.Key()] = option.SparkDefault
		}
	}
	return l.Override(defaults, given)
}

// Accepted returns those of the given options that pass Check.
func (l OptionList) Accepted(given Options, operation Operation) Options {
	accepted := Options{}
	for key, value := range given {
		if l.Check(Options{key: value}, operation) == nil {
			accepted[key] = value
		}
	}
	return accepted
}

func (l OptionList) find(key string, use Use) *Option {
	for _, option := range l {
		if option.Use&use != 0 && option.hasName(key) {
			return option
		}
	}
	return nil
}

func (o *Option) check(key, value string, operation Operation) error {
	if err := o.CheckValue(value); err != nil {
		return err
	}
	switch {
	case o.isAmong(value, o.Harmless):
		return nil
	case o.Support == ShoalOnly && operation.OnSpark:
		return fault.Unsupported("on Spark, the option %s", o.Name)
	case o.Support == Unsupported, o.Support == SparkOnly && !operation.OnSpark:
		unless := ""
		if o.Harmless != nil {
			unless = " unless it is " + alternatives(o.Harmless)
		}
		return fault.New("UNSUPPORTED_FEATURE", "%s does not support the option %s%s. %s",
			operation.Label, o.nameFor(key), unless, o.Doc)
	}
	return nil
}

// unknown returns the error for a key that no option of the operation has. The message leaves
// out the value, which may be a credential that was meant for another product.
func (l OptionList) unknown(key string, operation Operation) error {
	const class = "INVALID_OPTIONS"
	if other := l.find(key, Read|Write|Define); other != nil {
		return fault.New(class, "the option %s does not apply to %s", other.nameFor(key), operation.Label)
	}
	var all, obeyed []string
	for _, option := range l {
		if option.Use&operation.Use == 0 {
			continue
		}
		all = append(append(all, option.Name), option.Aliases...)
		if option.Support == Supported || option.Support == ShoalOnly {
			obeyed = append(obeyed, option.Name)
		}
	}
	hint := fault.DidYouMean(key, all)
	if hint == "." && len(obeyed) > 0 {
		slices.Sort(obeyed)
		hint = ". Its options are " + strings.Join(slices.Compact(obeyed), ", ") + "."
	}
	return fault.New(class, "%s has no option %q%s", operation.Label, key, hint)
}
