package delta

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	millisecond = 1000 // microseconds
	cutString   = 32   // the length from which a writer may have cut a string
	floatDigits = 15   // that survive a float64
)

// Column implements plan.FileStats. It parses a column's statistics only when a filter asks for them.
// It may be called concurrently.
func (f *dataFile) Column(i int) format.Stats {
	if i == noStatistics {
		return format.Stats{}
	}
	c := f.parser.definition.Columns[i]
	stats := f.loggedStats(c)
	if period, isSource := f.parser.periods[i]; isSource {
		period.narrow(&stats, c.Type, f.PartitionValues)
	}
	return stats
}

func (f *dataFile) loggedStats(c *deltalog.Column) format.Stats {
	if !c.Type.IsScalar() || f.Stats == "" {
		return format.Stats{}
	}
	logged := f.Statistics(c.PhysicalName())
	stats := format.Stats{NoNulls: logged.Nulls == 0, AllNull: logged.AllNull}
	// The digits that were logged for a float do not bound it once it has been widened to a double.
	if c.Type.Kind != types.KindDouble || c.Metadata[deltalog.TypeChangesKey] == nil {
		stats.Min, stats.HasMin = parseBound(c.Type, logged.Min, false)
		stats.Max, stats.HasMax = parseBound(c.Type, logged.Max, true)
	}
	return stats
}

// parseBound reads a minimum or a maximum. Writers round and truncate bounds, so it widens them by as much.
func parseBound(t types.Type, raw string, upper bool) (x vector.Value, ok bool) {
	if raw == "" {
		return x, false
	}
	if raw[0] == '"' {
		raw = gjson.Parse(raw).Str
	}
	digits := []byte(raw)
	switch t.Kind {
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
		x.Int, ok = text.ParseInt(digits)
	case types.KindFloat, types.KindDouble:
		x.Float, ok = text.ParseDouble(digits)
		if t.Kind == types.KindFloat {
			x.Float = float64(float32(x.Float))
		}
		ok = ok && !math.IsNaN(x.Float)
	case types.KindDate:
		x.Int, ok = text.ParseDate(digits)
	case types.KindTimestamp, types.KindTimestampNTZ:
		if t.Kind == types.KindTimestamp {
			x.Int, ok = text.ParseTimestamp(digits, nil)
		} else {
			x.Int, ok = text.ParseTimestampNTZ(digits)
		}
		if upper {
			x.Int += millisecond
		} else if x.Int <= 0 { // A writer may have truncated it towards 1970.
			x.Int -= millisecond
		}
	case types.KindString:
		x.Text, ok = raw, true
		if upper && len(raw) >= cutString {
			x.Text = strings.TrimSuffix(raw, "\ufffd") + "\xff"
		}
	case types.KindDecimal:
		var err error
		if x.Wide, err = decimal.Parse(digits, t); err != nil {
			return x, false
		}
		if isClamped(raw, upper) {
			return x, false
		}
		if lost := decimal.Digits(x.Wide) - floatDigits; lost > 0 { // It may have been through a float64.
			margin := decimal.Pow10(lost)
			if !upper {
				margin = margin.Neg()
			}
			x.Wide = x.Wide.Add(margin)
		}
		ok = true
	}
	return x, ok
}

// isClamped reports whether a decimal bound may stand for one further out. delta-rs stores the bounds of
// whole decimals as int64, and gives that type's limit for a value beyond it.
func isClamped(raw string, upper bool) bool {
	value, _ := strconv.ParseFloat(raw, 64)
	return upper && value == math.MaxInt64 || !upper && value == math.MinInt64
}

// formatBound is "" for a value that JSON or other readers cannot take.
func formatBound(t types.Type, x vector.Value, upper bool) string {
	moment := func(at time.Time, layout string) string {
		at = at.UTC()
		if at.Year() < 1 || at.Year() > 9999 {
			return ""
		}
		return `"` + at.Format(layout) + `"`
	}
	switch t.Kind {
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
		return strconv.FormatInt(x.Int, 10)
	case types.KindFloat, types.KindDouble:
		if math.IsInf(x.Float, 0) {
			// JSON has no number for it, and this is what Spark writes.
			return `"` + string(text.AppendDouble(nil, x.Float)) + `"`
		} else if !math.IsNaN(x.Float) {
			return string(text.AppendDouble(nil, x.Float))
		}
	case types.KindDecimal:
		return string(decimal.Append(nil, x.Wide, int(t.Scale)))
	case types.KindDate:
		return moment(time.Unix(x.Int*86400, 0), time.DateOnly)
	case types.KindTimestamp, types.KindTimestampNTZ:
		at, layout := time.UnixMicro(x.Int), "2006-01-02T15:04:05.000"
		if roundedUp := at.Add(time.Millisecond - time.Microsecond); upper && roundedUp.UTC().Year() <= 9999 {
			at = roundedUp
		} else if upper {
			layout += "000" // The last millisecond of the year 9999, a common "never", cannot be rounded up.
		}
		if t.Kind == types.KindTimestamp {
			layout += "Z"
		}
		return moment(at, layout)
	case types.KindString:
		if quoted, err := json.Marshal(x.Text); err == nil && utf8.ValidString(x.Text) {
			return string(quoted)
		}
	}
	return ""
}

// addActions returns the log's entries for files that were written below the table's folder.
func addActions(d *deltalog.Definition, written []plan.WrittenFile) (files []*deltalog.File, err error) {
	encoder := d.NewStatsEncoder()
	partitions := d.Partitions()
	now := time.Now().UnixMilli()
	for _, w := range written {
		f := &deltalog.File{Path: deltalog.EscapePath(w.Path), Size: w.Size, ModificationTime: now}
		if f.PartitionValues, err = formatPartition(partitions, w.Partition); err != nil {
			return nil, err
		}
		f.Stats = encoder.Encode(w.Rows, func(path []string) deltalog.ColumnStats {
			i := slices.IndexFunc(w.Columns, func(c format.ColumnSummary) bool { return slices.Equal(c.Path, path) })
			if i < 0 {
				return deltalog.ColumnStats{Nulls: -1}
			}
			c := w.Columns[i]
			if !c.HasMin || !c.HasMax {
				return deltalog.ColumnStats{Nulls: c.Nulls}
			}
			lower := formatBound(c.Type, c.Min, false)
			upper := formatBound(c.Type, c.Max, true)
			return deltalog.ColumnStats{Min: lower, Max: upper, Nulls: c.Nulls}
		})
		files = append(files, f)
	}
	return files, nil
}
