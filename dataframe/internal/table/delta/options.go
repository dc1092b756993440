package delta

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
)

var (
	overwriteSchemaOption = &format.Option{
		Name: "overwriteSchema", Use: format.Writing, Default: "false", Values: format.Boolean,
		Doc: "Lets an overwrite of the whole table replace its columns and its partitioning.",
	}
	userMetadataOption = &format.Option{
		Name: "userMetadata", Use: format.Writing,
		Doc: "A note on the commit, which `DESCRIBE HISTORY` shows.",
	}
	txnAppIDOption = &format.Option{
		Name: "txnAppId", Use: format.Writing, NeedsValue: true,
		Doc: "With `txnVersion`, the same as `Once`: names the application that writes.",
	}
	txnVersionOption = &format.Option{
		Name: "txnVersion", Use: format.Writing, NeedsValue: true,
		Doc: "The write is skipped unless this number is above the last that the application committed.",
	}
	propertyOption = &format.Option{
		Name: propertyPrefix + "*", Use: format.Writing,
		Doc: "A [property](delta.md#maintenance) of a new table. For a table that exists, it must have that value already.",
	}
)

const propertyPrefix = "delta."

var ownOptions = format.OptionList{
	table.VersionOption, table.TimestampOption, table.ReplaceWhereOption, table.MergeSchemaOption,
	table.ChangeFeedOption, table.StartingVersionOption, table.StartingTimestampOption,
	table.EndingVersionOption, table.EndingTimestampOption,
	overwriteSchemaOption, userMetadataOption, txnAppIDOption, txnVersionOption, propertyOption,
	{
		Name: "mergeSchema", Aliases: []string{"inferSchema"}, Use: format.Read, Support: format.NoEffect, Values: format.Boolean,
		Doc: "The log gives the table's columns.",
	},
	{
		Name: "autoCompact", Use: format.Writing, Support: format.NoEffect, Values: format.Boolean,
		Doc: "The table's property `delta.autoOptimize.autoCompact` decides.",
	},
	{
		Name: "dataChange", Use: format.Writing, Support: format.SparkOnly, Values: format.Boolean, Harmless: []string{"true"},
		Doc: "`OPTIMIZE` rewrites files without changing the rows.",
	},
}

// Options implements [table.OptionDeclarer]. A write also takes the options of writing Parquet.
func (deltaFormat) Options(string) format.OptionList {
	notForWriting := func(option *format.Option) bool { return option.Use&format.Write == 0 || option.Use&format.Read != 0 }
	return slices.Concat(ownOptions, slices.DeleteFunc(parquet.Format{}.Options(), notForWriting))
}

// propertiesIn returns the table properties among the options of a write.
func propertiesIn(options format.Options) map[string]string {
	properties := maps.Clone(options)
	maps.DeleteFunc(properties, func(key, _ string) bool { return !strings.HasPrefix(key, propertyPrefix) })
	return properties
}

// checkSameProperties refuses options that ask for other properties than a table has, since only a new table takes them.
func checkSameProperties(present *deltalog.Definition, options format.Options) error {
	for key, value := range propertiesIn(options) {
		if err := present.Edit().SetProperty(key, value); err != nil {
			return err
		}
		name := deltalog.PropertyName(key)
		isRequest := strings.HasPrefix(key, "delta.feature.") || strings.HasPrefix(key, "delta.min") // These go into the protocol.
		if own := present.Property(name); !isRequest && !strings.EqualFold(own, value) {
			return fault.New("INVALID_OPTIONS",
				"the option %s applies only to a new table, and this table has it as %q; use ALTER TABLE ... SET TBLPROPERTIES",
				name, own)
		}
	}
	return nil
}
