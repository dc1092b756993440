package delta

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/text"
)

// The properties that change what Shoal does.
const (
	AppendOnly           = "delta.appendOnly"
	AutoCompact          = "delta.autoOptimize.autoCompact"
	ChangeDataFeed       = "delta.enableChangeDataFeed"
	CheckpointInterval   = "delta.checkpointInterval"
	ColumnMapping        = "delta.columnMapping.mode"
	DeletedFileRetention = "delta.deletedFileRetentionDuration"
	DeletionVectors      = "delta.enableDeletionVectors"
	IndexedColumns       = "delta.dataSkippingNumIndexedCols"
	LogCleanup           = "delta.enableExpiredLogCleanup"
	LogRetention         = "delta.logRetentionDuration"
	ParquetCodec         = "delta.parquet.compression.codec"
	ParquetVersion       = "delta.parquet.format.version"
	PartitionZone        = "shoal.partitionTimeZone"
	RowTracking          = "delta.enableRowTracking"
	StatsColumns         = "delta.dataSkippingStatsColumns"
	TargetFileSize       = "delta.targetFileSize"
	TypeWidening         = "delta.enableTypeWidening"

	checkpointPolicy   = "delta.checkpointPolicy"
	isolationLevel     = "delta.isolationLevel"
	featurePrefix      = "delta.feature."
	inCommitTimestamps = "delta.enableInCommitTimestamps"
	maxColumnID        = "delta.columnMapping.maxColumnId"
	minReaderVersion   = "delta.minReaderVersion"
	minWriterVersion   = "delta.minWriterVersion"
)

type property struct {
	byDefault string
	want      string
	valid     func(string) bool
}

func oneOf(byDefault string, choices ...string) property {
	return property{byDefault, strings.Join(choices, " or "), func(v string) bool {
		return slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(choice, v) })
	}}
}

func flag(byDefault string) property { return oneOf(byDefault, "true", "false") }

func atLeast(byDefault string, least int) property {
	return property{byDefault, "a whole number from " + strconv.Itoa(least), func(v string) bool {
		n, err := strconv.Atoi(v)
		return err == nil && n >= least
	}}
}

func period(byDefault string) property {
	return property{byDefault, "a time such as 'interval 7 days'", func(v string) bool { _, ok := parsePeriod(v); return ok }}
}

var properties = map[string]property{
	AppendOnly: flag("false"), ChangeDataFeed: flag("false"), LogCleanup: flag("true"), TypeWidening: flag("false"),
	AutoCompact: oneOf("false", "true", "false", "auto", "legacy"), ColumnMapping: oneOf("none", "none", "name", "id"),
	CheckpointInterval: atLeast("10", 1), IndexedColumns: atLeast("32", -1),
	DeletedFileRetention: period("interval 7 days"), LogRetention: period("interval 30 days"),
	minReaderVersion: atLeast("1", 1), minWriterVersion: atLeast("2", 1), inCommitTimestamps: flag("false"),
	checkpointPolicy: oneOf("classic", "classic", "v2"), isolationLevel: oneOf("Serializable", "Serializable", writeSerializable),
	DeletionVectors: flag("false"), RowTracking: flag("false"),
	StatsColumns: {valid: func(string) bool { return true }},
	TargetFileSize: {want: "a size such as 128mb", valid: func(v string) bool {
		size, err := settings.ParseSize(v)
		return err == nil && size > 0
	}},
	ParquetCodec: oneOf("", "snappy", "zstd", "gzip", "uncompressed", "none"),
	ParquetVersion: {want: "1.0.0 or 2.12.0", valid: func(v string) bool {
		return strings.HasPrefix(v, "1.") || strings.HasPrefix(v, "2.")
	}},
	PartitionZone: {want: "a time zone such as UTC", valid: func(v string) bool {
		_, err := settings.ParseZone(v)
		return err == nil
	}},
	// These are for other engines.
	"delta.autoOptimize.optimizeWrite": flag("false"), "delta.checkpoint.writeStatsAsJson": flag("true"),
	"delta.checkpoint.writeStatsAsStruct": flag("false"),
	"delta.checkpointRetentionDuration":   period("interval 2 days"),
	"delta.enableIcebergCompatV1":         flag("false"), "delta.enableIcebergCompatV2": flag("false"),
	"delta.randomPrefixLength":    atLeast("2", 1),
	"delta.randomizeFilePrefixes": flag("false"), "delta.setTransactionRetentionDuration": period(""),
	"delta.tuneFileSizesForRewrites": flag("false"),
}

func parsePeriod(value string) (time.Duration, bool) {
	interval, ok := text.ParseInterval(value)
	months, days, micros := interval.Calendar().Calendar()
	const longest = 100 * 365
	period := time.Duration(min(days, longest))*24*time.Hour + time.Duration(min(micros, longest*86400e6))*time.Microsecond
	return period, ok && months == 0 && period >= 0
}

// PropertyName gives a property's own spelling, as Delta's are named in any letter case.
func PropertyName(key string) string {
	for name := range properties {
		if strings.EqualFold(name, key) {
			return name
		}
	}
	return key
}

// SetProperty changes an edited definition. It refuses a key of Delta's that it does not know, and a value that does not fit.
func (d *Definition) SetProperty(key, value string) error {
	key = PropertyName(key)
	switch known, found := properties[key]; {
	case found && !known.valid(value):
		return fault.New("DELTA_INVALID_PROPERTY_VALUE", "%s must be %s, not %q", key, known.want, value)
	case strings.HasPrefix(strings.ToLower(key), ConstraintPrefix):
		return fault.New("DELTA_CANNOT_MODIFY_TABLE_PROPERTY", "use ALTER TABLE ... ADD CONSTRAINT for %s", key)
	case !found && strings.HasPrefix(strings.ToLower(key), "delta.") && !strings.HasPrefix(key, featurePrefix):
		return fault.New("DELTA_UNKNOWN_CONFIGURATION",
			"the table property %s is not supported%s", key, fault.DidYouMean(key, slices.Sorted(maps.Keys(properties))))
	}
	if err := checkBloomOption(key, value); err != nil {
		return err
	}
	d.Metadata.Configuration[key] = value
	return nil
}

// Property is a property's value, or its default.
func (d *Definition) Property(key string) string {
	if value, set := d.Metadata.Configuration[key]; set {
		return value
	}
	return properties[key].byDefault
}

// Enabled reports whether a property is true.
func (d *Definition) Enabled(key string) bool { return strings.EqualFold(d.Property(key), "true") }

// Period reads a property that is a length of time. One that cannot be read is an error, as a guess could delete too much.
func (d *Definition) Period(key string) (time.Duration, error) {
	period, ok := parsePeriod(d.Property(key))
	if !ok {
		return 0, fault.New("DELTA_INVALID_PROPERTY_VALUE", "%s must be %s, not %q", key, properties[key].want, d.Property(key))
	}
	return period, nil
}

// ParquetOptions gives the table's codec, encodings and bloom filters as options of a Parquet write, where the given
// options of that write do not outrank them. It leaves out a property that is not set, or that another engine has set
// to something that Shoal cannot write.
func (d *Definition) ParquetOptions(given map[string]string) map[string]string {
	options := d.storedBloomOptions(given)
	if codec := d.Property(ParquetCodec); properties[ParquetCodec].valid(codec) {
		options["compression"] = codec
	}
	if version := d.Property(ParquetVersion); properties[ParquetVersion].valid(version) {
		options["parquet.writer.version"] = "v" + version[:1]
	}
	for _, key := range []string{"compression", "parquet.writer.version"} {
		options[key] = cmp.Or(given[key], options[key])
	}
	return options
}

// SetParquetOptions makes the codec, the encodings and the bloom filters among the options of a Parquet write the table's own.
func (d *Definition) SetParquetOptions(options map[string]string) error {
	for key, value := range bloomOptions(options) {
		if err := d.SetProperty(key, value); err != nil {
			return err
		}
	}
	switch strings.ToLower(options["parquet.writer.version"]) {
	case "v1", "parquet_1_0":
		d.Metadata.Configuration[ParquetVersion] = "1.0.0"
	case "v2", "parquet_2_0":
		d.Metadata.Configuration[ParquetVersion] = "2.12.0"
	}
	if codec := options["compression"]; codec != "" {
		return d.SetProperty(ParquetCodec, strings.ToLower(codec))
	}
	return nil
}

// number reads a property that is a whole number. A value that does not fit counts as the default.
func (d *Definition) number(key string) int {
	value := d.Property(key)
	if !properties[key].valid(value) {
		value = properties[key].byDefault
	}
	n, _ := strconv.Atoi(value)
	return n
}
