package folder

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/table"
	folderio "github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
)

// sparkOptions are those that scripts for Spark and Databricks give to files of any format.
var sparkOptions = format.OptionList{
	{
		Name: "overwriteSchema", Use: format.Writing, Support: format.NoEffect, Values: format.Boolean,
		Doc: "An overwrite of a folder always replaces its columns.",
	},
	{
		Name: table.VersionOption.Name, Aliases: []string{table.TimestampOption.Name}, Use: format.Read, Support: format.Unsupported,
		Doc: "Time travel needs a Delta table.",
	},
	{
		Name: table.ReplaceWhereOption.Name, Aliases: []string{"txnAppId", "txnVersion", "userMetadata"},
		Use: format.Write, Support: format.Unsupported,
		Doc: "It needs a Delta table.",
	},
	{
		Name: "badRecordsPath", Use: format.Reading, Support: format.Unsupported,
		Doc: "To keep the malformed rows of CSV and JSON, set `mode` to `PERMISSIVE`, and `rescuedDataColumn`.",
	},
	{
		Name: "readerCaseSensitive", Use: format.Reading, Support: format.Unsupported,
		Values: format.Boolean, Harmless: []string{"false"},
		Doc: "Names are matched without regard to case.",
	},
	{
		Name: "cloudFiles.*", Use: format.Reading, Support: format.Unsupported,
		Doc: "`shoal load --watch` loads files as they arrive.",
	},
}

// Options implements [table.OptionDeclarer].
func (plainFormat) Options(name string) format.OptionList {
	fileFormat, err := format.Lookup(name)
	if err != nil {
		return nil // Package table has already looked the name up.
	}
	return slices.Concat(fileFormat.Options(), folderio.ListOptions, sparkOptions)
}
