package settings

// The settings that every layer may need.
var (
	TargetFileSize = declare(positiveSize, Declaration{
		Name: "write.target_file_size", Default: "128MB",
		Doc: "The size of written files. A table's delta.targetFileSize comes first.",
	})
	Compression = declare(oneOf("snappy", "zstd", "gzip", "uncompressed", "none"), Declaration{
		Name: "write.compression", Spark: "spark.sql.parquet.compression.codec", Default: "snappy",
		Doc: "The codec of written Parquet: snappy, zstd, gzip or uncompressed. A table's delta.parquet.compression.codec comes first.",
	})
	SuccessMarker = declare(boolean, Declaration{
		Name: "write.success_marker", Spark: "mapreduce.fileoutputcommitter.marksuccessfuljobs", Default: "false",
		Doc: "Whether a write of plain files to a path ends by making the empty file _SUCCESS there, as it does in Spark " +
			"and in a session of shoal serve.",
	})
	ParquetVersion = declare(oneOf("v1", "v2"), Declaration{
		Name: "write.parquet_version", Spark: "parquet.writer.version", Default: "v1",
		Doc: "The encodings of written Parquet. Every engine reads v1. v2 gives smaller files, which some readers refuse or misread. " +
			"A table's delta.parquet.format.version comes first.",
	})
	TimeZone = declare(ParseZone, Declaration{
		Name: "time_zone", Spark: "spark.sql.session.timeZone", Default: "UTC",
		Doc: "The zone in which timestamps are read, shown and cut into days.",
	})
	Memory = declare(ParseSize, Declaration{
		Name: "memory", Default: "0", Process: true,
		Doc: "The budget of the process, past which work spills to disk. 0 is 60% of the least of the machine, the cgroup and GOMEMLIMIT.",
	})
	Warehouse = declare(text, Declaration{
		Name: "warehouse", Spark: "spark.sql.warehouse.dir", Default: "./warehouse", Process: true,
		Doc: "The folder or bucket that holds named tables, made on first use.",
	})
	Adaptive = declare(boolean, Declaration{
		Name: "adaptive.enabled", Spark: "spark.sql.adaptive.enabled", Default: "true",
		Doc: "Re-plan each query from what its stages measure.",
	})
	PartitionSize = declare(positiveSize, Declaration{
		Name: "adaptive.partition_size", Spark: "spark.sql.adaptive.advisoryPartitionSizeInBytes", Default: "64MB",
		Doc: "The size up to which small shuffle partitions are read together. A smaller size is used if slots would be idle " +
			"or memory is short.",
	})
	ShufflePartitions = declare(between(1, 1<<20), Declaration{
		Name: "shuffle.partitions", Spark: "spark.sql.shuffle.partitions", Default: "200",
		Doc: "The number of partitions that a shuffle starts with.",
	})
)
