package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
)

//go:generate go test . -run TestTheDocsListEveryOption -update

// The options that statements read themselves, or that any transactional format may offer.
var (
	PathOption = &format.Option{
		Name: "path", Use: format.Define, NeedsValue: true,
		Doc: "The table's folder, as `LOCATION` gives it. `CREATE TEMP VIEW ... USING` takes it too.",
	}
	PartitionOverwriteOption = &format.Option{
		Name: "partitionOverwriteMode", Use: format.Write, Values: []string{"static", "dynamic"},
		Doc: "With `dynamic`, an overwrite replaces only the partitions that get new rows. " +
			"The default is the setting `write.partition_overwrite`.",
	}
	VersionOption = &format.Option{
		Name: "versionAsOf", Use: format.Read, NeedsValue: true,
		Doc: "Reads this version of the table.",
	}
	TimestampOption = &format.Option{
		Name: "timestampAsOf", Use: format.Read, NeedsValue: true,
		Doc: "Reads the version that was the newest at this time.",
	}
	ChangeFeedOption = &format.Option{
		Name: "readChangeFeed", Aliases: []string{"readChangeData"}, Use: format.Read, Default: "false", Values: format.Boolean,
		Doc: "Reads the table's [changes](delta-changes.md#the-change-data-feed) in place of its rows. It needs a start.",
	}
	StartingVersionOption = &format.Option{
		Name: "startingVersion", Use: format.Read, NeedsValue: true,
		Doc: "The first version whose changes are read.",
	}
	StartingTimestampOption = &format.Option{
		Name: "startingTimestamp", Use: format.Read, NeedsValue: true,
		Doc: "Reads the changes that were committed at this time or later.",
	}
	EndingVersionOption = &format.Option{
		Name: "endingVersion", Use: format.Read, NeedsValue: true,
		Doc: "The last version whose changes are read. Without an end, that is the newest.",
	}
	EndingTimestampOption = &format.Option{
		Name: "endingTimestamp", Use: format.Read, NeedsValue: true,
		Doc: "Reads the changes that were committed at this time or earlier.",
	}
	ReplaceWhereOption = &format.Option{
		Name: "replaceWhere", Use: format.Write, NeedsValue: true,
		Doc: "A condition in SQL. An overwrite replaces only the rows that pass it, and all the new rows must pass it.",
	}
	MergeSchemaOption = &format.Option{
		Name: "mergeSchema", Use: format.Writing, Values: format.Boolean,
		Doc: "Adds the columns and fields that the table lacks. The default is the setting `delta.merge_schema`.",
	}
)

// commonOptions apply to the tables of every format.
var commonOptions = format.OptionList{
	PathOption, PartitionOverwriteOption,
	{
		Name: "maxRecordsPerFile", Aliases: []string{"optimizeWrite"}, Use: format.Writing, Support: format.NoEffect,
		Doc: "Files are cut at the size of the setting `write.target_file_size`.",
	},
	{
		Name: "ignoreCorruptFiles", Aliases: []string{"ignoreMissingFiles"}, Use: format.Reading, Support: format.SparkOnly,
		Values: format.Boolean, Harmless: []string{"false"},
		Doc: "A query fails on a file that it cannot read. `COPY INTO` and `shoal load` can leave out bad files.",
	},
}

// The options of COPY INTO.
var (
	ForceOption = &format.Option{
		Name: "force", Use: format.Write, Default: "false", Values: format.Boolean,
		Doc: "Also loads the files that have been loaded before.",
	}
	SkipBadOption = &format.Option{
		Name: "ignoreCorruptFiles", Use: format.Read, Default: "false", Values: format.Boolean,
		Doc: "Leaves out the files that cannot be loaded, and loads the others. `shoal load` always does.",
	}

	// CopyOptions are those of the clause COPY_OPTIONS.
	CopyOptions = format.OptionList{ForceOption, MergeSchemaOption}
)

// OptionDeclarer is a [Format] that has options beyond those of all tables.
type OptionDeclarer interface {
	// Options declares them. The name is the one under which the format was looked up.
	Options(name string) format.OptionList
}

// OptionsOf lists the options of the format with the given name.
func OptionsOf(name string) (format.OptionList, error) {
	found, err := Lookup(name)
	if declarer, ok := found.(OptionDeclarer); ok {
		return slices.Concat(declarer.Options(name), commonOptions), nil
	}
	return commonOptions, err
}

// WithDefaults adds the session's defaults to the options of a path or of a new table. A table that exists keeps the options
// that it was made with, so all sessions read it alike.
func WithDefaults(values settings.Values, name string, use format.Use, given format.Options) format.Options {
	if settings.OptionDefaults.Get(values) != "spark" {
		return given
	}
	known, _ := OptionsOf(name) // The read or the write reports an unknown format.
	return known.WithSparkDefaults(given, use)
}

// FormatNames lists the names that Lookup knows: those of table formats, and then those of file formats.
func FormatNames() []string { return append(slices.Sorted(maps.Keys(formats)), format.Names()...) }

// CheckOptions fails unless each of the options that a statement supplies fits at least one of the named formats.
// There are several names where only a server knows the format.
func CheckOptions(names []string, given format.Options, operation format.Operation) error {
	return checkAgainst(names, OptionsOf, given, operation)
}

// CheckLoadOptions is CheckOptions for reading the files of a load, which may have several formats.
func CheckLoadOptions(names []string, given format.Options) error {
	return checkAgainst(names, loadOptionsOf, given, format.Operation{Use: format.Read})
}

// LoadOptionsFitting returns those of a load's options that are for the files of one format.
func LoadOptionsFitting(name string, given format.Options) format.Options {
	options, _ := loadOptionsOf(name) // The load itself reports an unknown format.
	return options.Accepted(given, format.Operation{Use: format.Read})
}

func loadOptionsOf(name string) (format.OptionList, error) {
	options, err := OptionsOf(name)
	return append(format.OptionList{SkipBadOption}, options...), err
}

func checkAgainst(
	names []string, optionsOf func(name string) (format.OptionList, error), given format.Options, operation format.Operation,
) error {
	operation.Label = verbs[operation.Use] + strings.Join(names, " or ")
	var all format.OptionList
	rejected := maps.Clone(given)
	for _, name := range names {
		options, err := optionsOf(name)
		if err != nil {
			return err
		}
		all = append(all, options...)
		for key := range options.Accepted(given, operation) {
			delete(rejected, key)
		}
	}
	return all.Check(rejected, operation)
}

var verbs = map[format.Use]string{
	format.Read: "reading ", format.Write: "writing ", format.Writing: "writing ", format.Define: "creating a table of ",
}
