package deltafiles

import (
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
)

// Partitions reads files' partition values, each spelling once. It serves one goroutine.
type Partitions struct {
	columns delta.Columns
	names   []string
	zone    *time.Location
	known   map[string]*partition
	spelled []byte
}

type partition struct {
	values []vector.Value
	key    string
}

// NewPartitions reads a timestamp that has no zone in the given one.
func NewPartitions(d *delta.Definition, zone *time.Location) *Partitions {
	columns := d.Partitions()
	return &Partitions{columns: columns, names: columns.PhysicalNames(), zone: zone, known: map[string]*partition{}}
}

// Of gives a value for each partition column.
func (p *Partitions) Of(f *delta.File) ([]vector.Value, error) {
	found, err := p.find(f)
	return found.values, err
}

// Key is the same for the files of one partition, however their writers spelled its values.
func (p *Partitions) Key(f *delta.File) string {
	found, _ := p.find(f) // a file with a value that cannot be read fails its scan
	return found.key
}

func (p *Partitions) find(f *delta.File) (*partition, error) {
	p.spelled = p.spelled[:0]
	for _, name := range p.names {
		value := f.PartitionValues[name]
		p.spelled = append(append(strconv.AppendInt(p.spelled, int64(len(value)), 10), ':'), value...)
	}
	if found := p.known[string(p.spelled)]; found != nil {
		return found, nil
	}
	found := new(partition)
	for i, c := range p.columns {
		spelled, value := f.PartitionValues[p.names[i]], vector.Of(c.Type, vector.Null)
		if spelled != "" {
			if value = vector.New(c.Type, 1); !text.Parser(c.Type, p.zone)([]byte(spelled), value, 0) {
				return &partition{key: f.Path}, fault.New("DELTA_PARTITION_COLUMN_CAST_FAILED", "the file %s has %q for its partition column %q, of type %s", f.Path, spelled, c.Name, c.Type)
			}
		}
		found.values, found.key = append(found.values, value.Value(0)), string(vector.AppendKey([]byte(found.key), value, 0))
	}
	p.known[string(p.spelled)] = found
	return found, nil
}

func exactly(x vector.Value) format.Stats {
	return format.Stats{HasMin: !x.Null, HasMax: !x.Null, Min: x, Max: x, NoNulls: !x.Null, AllNull: x.Null}
}

// estimate describes a column over the partitions that have been seen.
func (p *Partitions) estimate(column int) (stats format.Stats) {
	t, distinct := p.columns[column].Type, map[string]bool{}
	for _, found := range p.known {
		widen(&stats, t, exactly(found.values[column]))
		distinct[string(vector.AppendKey(nil, vector.Of(t, found.values[column]), 0))] = true
	}
	stats.Distinct = int64(len(distinct))
	return stats
}

func spellPartition(columns delta.Columns, values []vector.Value) (delta.PartitionValues, error) {
	spelled := make(delta.PartitionValues, len(columns))
	for i, c := range columns {
		var value string
		switch x := values[i]; {
		case x.Null && c.NotNull:
			return nil, fault.New("DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "the partition column %q cannot be NULL, which is how an empty string is stored", c.Name)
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
		if spelled[c.PhysicalName()] = value; !utf8.ValidString(value) {
			return nil, fault.New("INVALID_PARTITION_VALUE", "the log cannot hold %s, which is not UTF-8, as a value of the partition column %q", fmt.Sprintf("X'%X'", value), c.Name)
		}
	}
	return spelled, nil
}
