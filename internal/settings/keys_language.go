package settings

// The settings of SQL and of tables.
var (
	MaxRecursion = declare(between(1, 1<<30), Declaration{
		Name: "recursion.max_rounds", Spark: "spark.sql.cteRecursionLevelLimit", Default: "100",
		Doc: "The most rounds that a recursive CTE may take.",
	})
	PartitionOverwrite = declare(oneOf("static", "dynamic"), Declaration{
		Name: "write.partition_overwrite", Spark: "spark.sql.sources.partitionOverwriteMode", Default: "static",
		Doc: "What an overwrite of a partitioned table replaces: all of it (static), or the partitions that get new rows (dynamic).",
	})
)
