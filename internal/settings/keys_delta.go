package settings

// The settings of Delta tables.
var (
	DeltaAutoCompact = declare(boolean, Declaration{
		Name: "delta.auto_compact", Spark: "spark.databricks.delta.autoCompact.enabled", Default: "true",
		Doc: "Pack small files after a write, in the tables whose delta.autoOptimize.autoCompact is true, " +
			"as it is in those that Shoal creates.",
	})
	DeltaAutoCompactFiles = declare(between(2, 1<<20), Declaration{
		Name: "delta.auto_compact_files", Spark: "spark.databricks.delta.autoCompact.minNumFiles", Default: "32",
		Doc: "The number of small files in a partition at which they are packed.",
	})
	DeltaMergeSchema = declare(boolean, Declaration{
		Name: "delta.merge_schema", Spark: "spark.databricks.delta.schema.autoMerge.enabled", Default: "false",
		Doc: "Add new columns to the table in every write by name, MERGE and COPY INTO.",
	})
	DeltaRetentionCheck = declare(boolean, Declaration{
		Name: "delta.retention_check", Spark: "spark.databricks.delta.retentionDurationCheck.enabled", Default: "true",
		Doc: "Refuse a VACUUM that retains less than the table's delta.deletedFileRetentionDuration.",
	})
)
