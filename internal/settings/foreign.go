package settings

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Scripts for Spark and Databricks set many keys that Shoal does not have. One that only tunes those engines is
// accepted, and does nothing. One that would change an answer is accepted only with the value that says what Shoal does.
// Any other is refused, since nobody has judged it.

// tuningKeys are in lower case, and a * in one stands for any text.
var tuningKeys = strings.Fields(`
	spark.app.name spark.master spark.submit.deploymode spark.cores.max spark.default.parallelism spark.serializer spark.kryo*
	spark.driver.memory* spark.driver.cores spark.driver.maxresultsize spark.executor.memory* spark.executor.cores
	spark.executor.instances spark.executor.heartbeatinterval spark.dynamicallocation.* spark.memory.* spark.speculation* spark.task.*
	spark.stage.* spark.scheduler.* spark.locality.* spark.shuffle.* spark.reducer.* spark.broadcast.* spark.storage.* spark.rdd.compress
	spark.io.compression.* spark.network.timeout spark.rpc.message.maxsize spark.cleaner.* spark.ui.enabled spark.ui.port
	spark.ui.showconsoleprogress spark.eventlog.* spark.log.level spark.python.worker.*

	spark.sql.adaptive.* spark.sql.cbo.* spark.sql.codegen.* spark.sql.statistics.* spark.sql.optimizer.* spark.sql.join.*
	spark.sql.inmemorycolumnarstorage.* spark.sql.columnvector.* spark.sql.shuffle.* spark.sql.sort.* spark.sql.ui.* spark.sql.debug.*
	spark.sql.streaming.*
	spark.sql.planchangelog.* spark.sql.repl.* spark.sql.cli.print.header spark.sql.broadcasttimeout spark.sql.constraintpropagation.enabled
	spark.sql.subexpressionelimination.* spark.sql.objecthashaggregate.* spark.sql.windowexec.* spark.sql.sortmergejoinexec.*
	spark.sql.shuffledhashjoinfactor spark.sql.leafnodedefaultparallelism spark.sql.limit.* spark.sql.maxplanstringlength
	spark.sql.analyzer.maxiterations spark.sql.defaultsizeinbytes spark.sql.defaultcachestoragelevel spark.sql.metadatacachettlseconds
	spark.sql.files.maxpartitionbytes spark.sql.files.maxpartitionnum spark.sql.files.minpartitionnum spark.sql.files.opencostinbytes
	spark.sql.files.maxrecordsperfile spark.sql.maxconcurrentoutputfilewriters spark.sql.bucketing.* spark.sql.sources.bucketing.*
	spark.sql.sources.v2.bucketing.* spark.sql.sources.parallelpartitiondiscovery.* spark.sql.sources.commitprotocolclass
	spark.sql.parquet.filterpushdown* spark.sql.parquet.pushdown.* spark.sql.parquet.aggregatepushdown spark.sql.parquet.*vectorizedreader
	spark.sql.parquet.columnarreaderbatchsize spark.sql.parquet.recordlevelfilter.enabled spark.sql.parquet.output.committer.class
	spark.sql.parquet.mergeschema
	spark.sql.orc.* spark.sql.avro.* spark.sql.csv.filterpushdown.enabled spark.sql.json.filterpushdown.enabled
	spark.sql.hive.metastorepartitionpruning* spark.sql.hive.convertmetastore* spark.sql.hive.filesourcepartitionfilecachesize
	spark.sql.hive.managefilesourcepartitions spark.sql.execution.arrow.enabled spark.sql.execution.arrow.pyspark.*
	spark.sql.execution.arrow.fallback.enabled spark.sql.execution.arrow.max* spark.sql.execution.reusesubquery
	spark.sql.execution.useobjecthashaggregateexec spark.sql.execution.sortbeforerepartition spark.sql.execution.rangeexchange.*
	spark.sql.exchange.reuse spark.sql.dynamicpartitionpruning.* spark.sql.requireallclusterkeys* spark.sql.streaming.*

	spark.databricks.adaptive.* spark.databricks.optimizer.* spark.databricks.io.cache.* spark.databricks.photon.*
	spark.databricks.querywatchdog.* spark.databricks.sql.files.proratemaxpartitionbytes.enabled
	spark.databricks.io.skipping.* spark.databricks.delta.preview.enabled spark.databricks.delta.optimizewrite.*
	spark.databricks.delta.optimize.* spark.databricks.delta.autocompact.* spark.databricks.delta.stats.*
	spark.databricks.delta.merge.enablelowshuffle spark.databricks.delta.merge.repartitionbeforewrite.enabled
	spark.databricks.delta.merge.optimize* spark.databricks.delta.merge.materializesource* spark.databricks.delta.snapshotpartitions
	spark.databricks.delta.vacuum.paralleldelete.* spark.databricks.delta.vacuum.logging.enabled spark.databricks.delta.checkpoint.partsize
	spark.databricks.delta.properties.defaults.autooptimize.* spark.databricks.delta.properties.defaults.targetfilesize
	spark.databricks.delta.properties.defaults.tunefilesizesforrewrites spark.databricks.delta.properties.defaults.dataskipping*
	spark.databricks.delta.properties.defaults.checkpointinterval spark.microsoft.delta.optimizewrite.*

	*mapreduce.fileoutputcommitter.* *fs.s3a.connection.maximum *fs.s3a.threads.max *fs.s3a.fast.upload* *fs.s3a.multipart.size
	*parquet.block.size *parquet.page.size *parquet.enable.dictionary *parquet.enable.summary-metadata
	mapred.reduce.tasks mapreduce.job.reduces hive.exec.parallel hive.exec.max.dynamic.partitions* hive.merge.* hive.vectorized.*`)

// fixedKeys gives the one value that Shoal obeys, for each key that changes answers.
var fixedKeys = map[string]string{
	"spark.sql.caseSensitive":                                "false",
	"spark.sql.storeAssignmentPolicy":                        "ANSI",
	"spark.sql.timestampType":                                "TIMESTAMP_LTZ",
	"spark.sql.mapKeyDedupPolicy":                            "EXCEPTION",
	"spark.sql.crossJoin.enabled":                            "true",
	"spark.sql.decimalOperations.allowPrecisionLoss":         "true",
	"spark.sql.groupByOrdinal":                               "true",
	"spark.sql.groupByAliases":                               "true",
	"spark.sql.orderByOrdinal":                               "true",
	"spark.sql.readSideCharPadding":                          "true",
	"spark.sql.charAsVarchar":                                "false",
	"spark.sql.function.concatBinaryAsString":                "false",
	"spark.sql.ansi.doubleQuotedIdentifiers":                 "false",
	"spark.sql.ansi.enforceReservedKeywords":                 "false",
	"spark.sql.parser.escapedStringLiterals":                 "false",
	"spark.sql.parser.quotedRegexColumnNames":                "false",
	"spark.sql.defaultCatalog":                               "spark_catalog",
	"spark.sql.extensions":                                   "io.delta.sql.DeltaSparkSessionExtension",
	"spark.sql.catalog.spark_catalog":                        "org.apache.spark.sql.delta.catalog.DeltaCatalog",
	"spark.sql.files.ignoreCorruptFiles":                     "false",
	"spark.sql.files.ignoreMissingFiles":                     "false",
	"spark.sql.columnNameOfCorruptRecord":                    "_corrupt_record",
	"spark.sql.csv.parser.columnPruning.enabled":             "false",
	"spark.sql.cteRecursionRowLimit":                         "-1",
	"spark.sql.sources.partitionColumnTypeInference.enabled": "true",
	"spark.sql.parquet.binaryAsString":                       "false",
	"spark.sql.parquet.int96AsTimestamp":                     "true",
	"spark.sql.parquet.writeLegacyFormat":                    "false",
	"spark.sql.parquet.outputTimestampType":                  "TIMESTAMP_MICROS",
	"spark.sql.parquet.datetimeRebaseModeInWrite":            "CORRECTED",
	"spark.sql.parquet.datetimeRebaseModeInRead":             "CORRECTED",
	"spark.sql.parquet.int96RebaseModeInRead":                "CORRECTED",
	"spark.sql.parquet.int96RebaseModeInWrite":               "CORRECTED",
	"spark.sql.legacy.timeParserPolicy":                      "CORRECTED",
	"spark.sql.legacy.ctePrecedencePolicy":                   "CORRECTED",
	"spark.sql.legacy.charVarcharAsString":                   "false",
	"spark.sql.legacy.createHiveTableByDefault":              "false",
	"spark.databricks.delta.formatCheck.enabled":             "true",
	"hive.exec.dynamic.partition":                            "true",
	"hive.exec.dynamic.partition.mode":                       "nonstrict",
}

// databricksKeys are the short names that Databricks SQL gives to keys which change answers. They must not become variables.
var databricksKeys = map[string]string{
	"ansi_mode": "spark.sql.ansi.enabled", "timezone": "spark.sql.session.timeZone",
	"legacy_time_parser_policy": "spark.sql.legacy.timeParserPolicy",
}

// sparkSpellings translates the values that only Spark or Databricks gives a setting of Shoal's.
var sparkSpellings = map[[2]string]string{
	{"join.broadcast_limit", "-1"}: "0",
	{"shuffle.partitions", "auto"}: "200",
	{"delta.auto_compact", "auto"}: "true",
}

// fixedAt parses a key that would change answers if it had any other value.
func fixedAt(only string) func(string) (string, error) {
	return func(value string) (string, error) {
		if !strings.EqualFold(value, only) {
			return "", errors.New("that would change answers, and Shoal works only as Spark does with " + only)
		}
		return only, nil
	}
}

// findForeign declares one of those keys when it is used, so that the lists of settings stay Shoal's own.
func findForeign(name string) (Declaration, bool) {
	for key, only := range fixedKeys {
		if !strings.EqualFold(name, key) {
			continue
		}
		check := func(value string) error {
			_, err := fixedAt(only)(value)
			return err
		}
		return Declaration{Name: key, Default: only, Doc: "It cannot be changed.", check: check}, true
	}
	isTuning := slices.ContainsFunc(tuningKeys, func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.ToLower(name)) // The patterns are well formed.
		return matches
	})
	if !isTuning || !variableName().MatchString(name) {
		return Declaration{}, false
	}
	return Declaration{Name: name, Doc: "It tunes Spark, and does nothing here.", check: func(string) error { return nil }}, true
}

// unknownHint ends the error for a key that is no setting. names are those of the settings.
func unknownHint(key string, names []string) string {
	hint := fault.DidYouMean(key, slices.Concat(names, slices.Sorted(maps.Keys(fixedKeys))))
	prefix, _, _ := strings.Cut(strings.ToLower(key), ".")
	if prefix != "shoal" && slices.Contains(enginePrefixes, prefix) {
		hint += " Shoal ignores a key of Spark's only if it knows that the key cannot change an answer."
	}
	return hint
}
