package settings

// The settings of SQL and of tables.
var (
	MaxRecursion = declare(between(1, 1<<30), Declaration{
		Name: "recursion.max_rounds", Spark: "spark.sql.cteRecursionLevelLimit", Default: "100",
		Doc: "The most rounds that a recursive CTE may take.",
	})
	_ = declare(fixedAt("true"), Declaration{
		Name: "ansi.enabled", Spark: "spark.sql.ansi.enabled", Default: "true",
		Doc: "Always true. It is accepted so that scripts which set it for Spark can run.",
	})
	RepeatedMapKeys = declare(oneOf("exception", "last_win"), Declaration{
		Name: "map.repeated_keys", Spark: "spark.sql.mapKeyDedupPolicy", Default: "EXCEPTION",
		Doc: "What happens when a function builds a map with a repeated key. EXCEPTION fails, and LAST_WIN keeps the last " +
			"value.",
	})
	Substitute = declare(boolean, Declaration{
		Name: "variable.substitute", Spark: "spark.sql.variable.substitute", Default: "true",
		Doc: "Whether ${name} in SQL stands for a variable that SET has made. With false it is plain text.",
	})
	DefaultFormat = declare(oneOf("delta", "parquet", "csv", "json"), Declaration{
		Name: "sources.default", Spark: "spark.sql.sources.default", Default: "delta",
		Doc: "The format of a new table without USING. In a session of shoal serve it is parquet, and PySpark's load and save " +
			"use it too.",
	})
	OptionDefaults = declare(oneOf("shoal", "spark"), Declaration{
		Name: "sources.option_defaults", Default: "shoal",
		Doc: "Whose defaults the options have: shoal or spark. With spark, CSV has commas, no header and no inferred types. " +
			"Sessions of shoal serve start with spark.",
	})
	FileURIs = declare(boolean, Declaration{
		Name: "sources.file_uris", Default: "false",
		Doc: "Whether input_file_name gives a local file as a file:// URI, as it does in Spark and in a session of shoal serve.",
	})
	PartitionOverwrite = declare(oneOf("static", "dynamic"), Declaration{
		Name: "write.partition_overwrite", Spark: "spark.sql.sources.partitionOverwriteMode", Default: "static",
		Doc: "What an overwrite of a partitioned table replaces: all of it (static), or the partitions that get new rows (dynamic).",
	})
)
