package database

import "github.com/shoal-engine/shoal/io/format"

// Options declares the options of Spark's JDBC source. A Query has fields for all that matters, so none is obeyed.
var Options = format.OptionList{
	{
		Name: "fetchSize", Use: format.Read, Support: format.NoEffect,
		Doc: "The database's driver decides how many rows to fetch at once.",
	},
	{
		Name: "partitionColumn", Aliases: []string{"numPartitions", "lowerBound", "upperBound"},
		Use: format.Read, Support: format.Unsupported,
		Doc: "Set `SplitBy` and `Parts` in the `DatabaseQuery`.",
	},
	{
		Name: "query", Aliases: []string{"dbtable"}, Use: format.Read, Support: format.Unsupported,
		Doc: "Set `SQL` in the `DatabaseQuery`.",
	},
	{Name: "customSchema", Use: format.Read, Support: format.Unsupported, Doc: "Declare the types with `Schema`."},
}
