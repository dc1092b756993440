package delta

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
)

// partitionParser parses the partition values that the log holds as text. Many files share a
// partition, so it parses each distinct text only once. It serves one goroutine.
type partitionParser struct {
	definition *deltalog.Definition
	columns    deltalog.Columns
	declared   types.Schema   // of the columns
	names      []string       // by which the log knows the columns
	periods    map[int]period // by the position of their source column
	zones      deltalog.PartitionZones
	zone       *time.Location // the session's
	parsed     map[string]table.Partition
	lookup     []byte // scratch space for a key of parsed
}

// newPartitionParser reads a timestamp in the given zone if neither the value nor the log says in which it is meant.
func newPartitionParser(d *deltalog.Definition, zone *time.Location) *partitionParser {
	columns := d.Partitions()
	return &partitionParser{
		definition: d, columns: columns, declared: declaredFields(columns), names: columns.PhysicalNames(), zones: d.PartitionZones(), zone: zone,
		parsed: map[string]table.Partition{}, periods: periodsOf(d),
	}
}

// key is the same for the files of one partition, however their writers formatted its values.
func (p *partitionParser) key(f *deltalog.File) string {
	partition, _ := p.parse(f) // A file with a value that cannot be parsed fails its scan.
	return partition.Key
}

func (p *partitionParser) parse(f *deltalog.File) (table.Partition, error) {
	zone := cmp.Or(p.zones.Of(f), p.zone)
	p.lookup = append(append(p.lookup[:0], zone.String()...), ' ')
	for _, name := range p.names {
		value := f.PartitionValues[name]
		p.lookup = strconv.AppendInt(p.lookup, int64(len(value)), 10)
		p.lookup = append(append(p.lookup, ':'), value...)
	}
	if partition, found := p.parsed[string(p.lookup)]; found {
		return partition, nil
	}
	var partition table.Partition
	var key []byte
	for i, c := range p.columns {
		logged, value := f.PartitionValues[p.names[i]], vector.Of(c.Type, vector.Null)
		if logged != "" {
			if declared := p.declared[i]; declared.Fixed { // A CHAR with its padding and without it is one partition.
				logged += strings.Repeat(" ", max(0, int(declared.Length)-utf8.RuneCountInString(logged)))
			}
			value = vector.New(c.Type, 1)
			if !text.Parser(c.Type, zone)([]byte(logged), value, 0) {
				return table.Partition{Key: f.Path}, fault.New("DELTA_PARTITION_COLUMN_CAST_FAILED",
					"the file %s has %q for its partition column %q, of type %s", f.Path, logged, c.Name, c.Type)
			}
		}
		partition.Values = append(partition.Values, value.Value(0))
		key = vector.AppendKey(key, value, 0)
	}
	partition.Key = string(key)
	p.parsed[string(p.lookup)] = partition
	return partition, nil
}

// valuesToKeep prepares a rewrite of files. For each partition whose timestamp is in an unknown zone, it gives the values as
// the log has them, by the partition's key. The new files must get those: with an offset, the session's guess would become fact.
//
// The rewrite mixes the rows of all files that have the same key, so it fails if such files may be in different partitions.
func (p *partitionParser) valuesToKeep(files []*deltalog.File) (map[string]deltalog.PartitionValues, error) {
	keep := map[string]deltalog.PartitionValues{}
	if !slices.ContainsFunc(files, func(f *deltalog.File) bool { return p.zones.Of(f) == nil }) {
		return keep, nil
	}
	wallClock := newPartitionParser(p.definition, time.UTC)
	firsts := map[string]*deltalog.File{}
	for _, f := range files {
		key, isUnknown := p.key(f), p.zones.Of(f) == nil
		first := cmp.Or(firsts[key], f)
		if isUnknown != (p.zones.Of(first) == nil) || wallClock.key(f) != wallClock.key(first) {
			return nil, fault.New("DELTA_AMBIGUOUS_PARTITION_VALUE",
				"cannot rewrite the partitions %v and %v together, as the log does not say in which time zone a timestamp without "+
					"an offset is meant; set the table property %s to the zone of the session that wrote it",
				first.PartitionValues, f.PartitionValues, deltalog.PartitionZone)
		}
		firsts[key] = first
		if isUnknown {
			keep[key] = first.PartitionValues
		}
	}
	return keep, nil
}

// estimate describes a partition column over the partitions that have been parsed.
func (p *partitionParser) estimate(column int) (stats format.Stats) {
	t, distinct := p.columns[column].Type, map[string]bool{}
	for _, partition := range p.parsed {
		value := partition.Values[column]
		widenBounds(&stats, t, table.StatsOf(value))
		distinct[string(vector.AppendKey(nil, vector.Of(t, value), 0))] = true
	}
	stats.Distinct = int64(len(distinct))
	return stats
}

// formatPartition formats a file's partition values as the protocol wants them.
func formatPartition(columns deltalog.Columns, values []vector.Value) (deltalog.PartitionValues, error) {
	formatted := make(deltalog.PartitionValues, len(columns))
	for i, c := range columns {
		var value string
		switch x := values[i]; {
		case x.Null && c.NotNull:
			return nil, fault.New("DELTA_NOT_NULL_CONSTRAINT_VIOLATED",
				"the partition column %q cannot be NULL, which is how an empty string is stored", c.Name)
		case x.Null:
		case c.Type.Kind == types.KindTimestamp:
			value = time.UnixMicro(x.Int).UTC().Format("2006-01-02T15:04:05.000000Z")
		case c.Type.Kind == types.KindDecimal:
			value = string(decimal.Append(nil, x.Wide, int(c.Type.Scale)))
		case c.Type.Kind == types.KindBinary:
			value = x.Text
		default:
			value = text.Value(c.Type, x, nil)
		}
		if !utf8.ValidString(value) {
			return nil, fault.New("INVALID_PARTITION_VALUE",
				"the log cannot hold X'%X', which is not UTF-8, as a value of the partition column %q", value, c.Name)
		}
		formatted[c.PhysicalName()] = value
	}
	return formatted, nil
}
