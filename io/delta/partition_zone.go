package delta

import (
	"maps"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/store"
)

// The log may give the value of a timestamp partition without an offset, as in "2024-05-05 00:00:00". delta-rs
// means UTC by that, and Spark means the zone of the session that wrote it, which the log does not record.
//
// A commit names its engine, but a checkpoint does not. There, the file's name and the value's spelling tell
// the engines apart. Where they would mislead, a tag carries what the commit said into checkpoints.
const (
	zoneTag     = "shoal.partitionZone"
	zoneUTC     = "UTC"
	zoneUnknown = "unknown"
)

var (
	localTimestamp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[+-]?\d+-\d+-\d+([ T][\d:.]*)?$`) })
	// Spark puts a dot before "c000" in the names of partitioned files, and drops the zeros at the end of a fraction.
	deltaRSName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(part-\d+-[0-9a-f-]{36}-c000\.|\d+-[0-9a-f-]{36}-\d+\.parquet$)`)
	})
)

// PartitionZones tells in which zone each file's timestamp partition values are meant. It is safe for concurrent use.
type PartitionZones struct {
	columns  []string       // the physical names of the partition columns that are timestamps
	declared *time.Location // by the table's property, or nil
}

// PartitionZones follows the log, and the property shoal.partitionTimeZone for files on which the log is silent.
func (d *Definition) PartitionZones() PartitionZones {
	var zones PartitionZones
	for _, c := range d.Partitions() {
		if c.Type.Kind == types.KindTimestamp {
			zones.columns = append(zones.columns, c.PhysicalName())
		}
	}
	if name := d.Property(PartitionZone); name != "" {
		zones.declared, _ = settings.ParseZone(name) // An unknown zone declares nothing.
	}
	return zones
}

// Of gives the zone in which to read a file's partition values, or nil if only the file's writer knew that.
func (z PartitionZones) Of(f *File) *time.Location {
	value, tag := z.localValue(f), f.Tags[zoneTag]
	if value == "" || tag == zoneUTC || tag == "" && looksLikeDeltaRS(f, value) {
		return time.UTC
	}
	return z.declared
}

// localValue gives one of the file's timestamp partition values that has no offset, or "".
func (z PartitionZones) localValue(f *File) string {
	for _, name := range z.columns {
		if value := f.PartitionValues[name]; !strings.HasSuffix(value, "Z") && localTimestamp().MatchString(value) {
			return value
		}
	}
	return ""
}

func looksLikeDeltaRS(f *File, value string) bool {
	_, fraction, _ := strings.Cut(value, ".")
	return len(fraction) == 6 && deltaRSName().MatchString(store.Base(f.Path))
}

// tagFiles notes on the new files of a commit what its engine says of their zone, where their looks say otherwise.
func (z PartitionZones) tagFiles(c *commit) {
	if len(z.columns) == 0 || c.info == "" {
		return
	}
	info := parseInfo(c.version, c.info)
	if info.Engine == "" || info.Operation == "RESTORE" || info.Operation == "CLONE" {
		return
	}
	byDeltaRS := strings.HasPrefix(info.Engine, "delta-rs")
	removed := map[string]bool{}
	for _, r := range c.removes {
		removed[r.Path] = true
	}
	for _, f := range c.adds {
		// A file that returns with a deletion vector was written by an earlier commit.
		value := z.localValue(f)
		if value == "" || removed[f.Path] || f.Tags[zoneTag] != "" || looksLikeDeltaRS(f, value) == byDeltaRS {
			continue
		}
		tags := map[string]string{zoneTag: zoneUnknown}
		if byDeltaRS {
			tags[zoneTag] = zoneUTC
		}
		maps.Copy(tags, f.Tags)
		f.Tags = tags
	}
}
