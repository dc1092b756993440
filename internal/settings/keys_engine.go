package settings

func rule(name, spark, doc string) Key[bool] {
	return declare(boolean, Declaration{Name: "adaptive." + name, Spark: spark, Default: "true", Doc: doc})
}

// The adaptive rules. Each applies only while adaptive.enabled is true.
var (
	CoalescePartitions = rule("coalesce", "spark.sql.adaptive.coalescePartitions.enabled", "Read small shuffle partitions together.")
	SplitPartitions    = rule("split", "", "Split shuffle partitions that are too large.")
	MeasuredBroadcast  = rule("broadcast", "", "Choose between a broadcast and a shuffled join from the build side's real size.")
	MeasuredBuildSide  = rule("build_side", "", "Build a join's table on the side that proves smaller.")
	SplitSkew          = rule("skew_join", "spark.sql.adaptive.skewJoin.enabled", "Split the skewed partitions of a shuffled join.")
	NullKeys           = rule("null_keys", "", "Drop the rows with a NULL join key before a shuffle. If the join outputs them, "+
		"keep the two sides' rows apart instead.")
	DropEmpty    = rule("drop_empty", "", "Skip the other side of a join whose build side came out empty.")
	PushJoinKeys = rule("join_keys", "spark.sql.optimizer.dynamicPartitionPruning.enabled",
		"Skip files, row groups and rows by a join's actual keys.")
	BypassPartial  = rule("bypass_partial", "", "Stop a partial aggregate that is not reducing its input.")
	ReuseExchanges = rule("reuse", "spark.sql.exchange.reuse", "Run identical stages once.")
	ReadExtremes   = rule("extremes", "", "Find a whole table's `min` and `max` in the row groups that its statistics point to.")
	ShareScans     = rule("share_scans", "", "Read a table only once if several of its scans have the same filters, or are "+
		"restricted by the same few join keys.")
)

// The engine's resources.
var (
	BroadcastLimit = declare(ParseSize, Declaration{
		Name: "join.broadcast_limit", Spark: "spark.sql.autoBroadcastJoinThreshold", Default: "64MB",
		Doc: "The largest build side that is broadcast to the executors of a cluster. While this is not set, a larger side is " +
			"broadcast too if a shuffle would move more bytes, and a single process broadcasts any side that fits in memory, " +
			"unless it has millions of unsorted keys.",
	})
	SpillDir = declare(text, Declaration{
		Name: "spill.dir", Spark: "spark.local.dir", Process: true,
		Doc: "The folder for spilled data; by default the system's temporary folder.",
	})
	ReportsDir = declare(text, Declaration{
		Name: "reports.dir", Process: true,
		Doc: "The folder or bucket that keeps a report of each finished statement, with its text. By default none is kept.",
	})
	MaxBytesScanned = declare(ParseSize, Declaration{
		Name: "max_bytes_scanned", Default: "0",
		Doc: "Refuse a query that would scan more than this after pruning. 0 is no limit.",
	})
	Slots = declare(between(0, 4096), Declaration{
		Name: "slots.count", Default: "0", Process: true,
		Doc: "How many workers run at once in this process. 0 is one for each core.",
	})
	MaxQueries = declare(between(1, 1<<20), Declaration{
		Name: "slots.max_queries", Default: "64", Process: true,
		Doc: "The most queries that run at once. Further queries wait.",
	})
	Reservations = declare(namedCounts, Declaration{
		Name: "slots.reservations", Process: true,
		Doc: "Slots set aside by name, as in etl=2,dashboards=1. Other queries share the rest, and always have one.",
	})
	Reservation = declare(text, Declaration{
		Name: "slots.reservation",
		Doc:  "The reservation in which this session's queries run.",
	})
)
