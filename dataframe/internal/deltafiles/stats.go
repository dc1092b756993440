package deltafiles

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
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	millisecond = 1000 // microseconds
	cutString   = 32   // the length from which a writer may have cut a string
	floatDigits = 15   // that survive a float64
)

// fileStats parses a column's statistics when a filter asks for them.
type fileStats struct {
	file       *delta.File
	definition *delta.Definition
}

// Column implements plan.FileStats.
func (s *fileStats) Column(i int) format.Stats {
	c := s.definition.Columns[i]
	if c.Type.IsNested() || s.file.Stats == "" {
		return format.Stats{}
	}
	logged := s.file.Statistics(c.PhysicalName())
	stats := format.Stats{NoNulls: logged.Nulls == 0, AllNull: logged.AllNull}
	if c.Type.Kind != types.KindDouble || c.Metadata[delta.TypeChangesKey] == nil { // a float's digits do not bound it as a double
		stats.Min, stats.HasMin = parseBound(c.Type, logged.Min, false)
		stats.Max, stats.HasMax = parseBound(c.Type, logged.Max, true)
	}
	return stats
}

// parseBound allows for all that writers are known to do to bounds.
func parseBound(t types.Type, raw string, upper bool) (x vector.Value, ok bool) {
	if raw == "" {
		return x, false
	}
	if raw[0] == '"' {
		raw = gjson.Parse(raw).Str
	}
	switch spelled := []byte(raw); t.Kind {
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
		x.Int, ok = text.ParseInt(spelled)
	case types.KindFloat, types.KindDouble:
		if x.Float, ok = text.ParseDouble(spelled); t.Kind == types.KindFloat {
			x.Float = float64(float32(x.Float))
		}
		ok = ok && !math.IsNaN(x.Float)
	case types.KindDate:
		x.Int, ok = text.ParseDate(spelled)
	case types.KindTimestamp, types.KindTimestampNTZ:
		if x.Int, ok = text.ParseTimestampNTZ(spelled); t.Kind == types.KindTimestamp {
			x.Int, ok = text.ParseTimestamp(spelled, nil)
		}
		if upper {
			x.Int += millisecond
		} else if x.Int <= 0 { // cut towards 1970
			x.Int -= millisecond
		}
	case types.KindString:
		if x.Text, ok = raw, true; upper && len(raw) >= cutString {
			x.Text = strings.TrimSuffix(raw, "\ufffd") + "\xff"
		}
	case types.KindDecimal:
		var err error
		if x.Wide, err = decimal.Parse(spelled, t); err != nil {
			return x, false
		}
		if lost := decimal.Digits(x.Wide) - floatDigits; lost > 0 { // it may have been through a float64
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

// spellBound is "" for a value that JSON or other readers cannot take.
func spellBound(t types.Type, x vector.Value, upper bool) string {
	moment := func(at time.Time, layout string) string {
		if at = at.UTC(); at.Year() < 1 || at.Year() > 9999 {
			return ""
		}
		return `"` + at.Format(layout) + `"`
	}
	switch t.Kind {
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
		return strconv.FormatInt(x.Int, 10)
	case types.KindFloat, types.KindDouble:
		if !math.IsNaN(x.Float) && !math.IsInf(x.Float, 0) {
			return string(text.AppendDouble(nil, x.Float))
		}
	case types.KindDecimal:
		return string(decimal.Append(nil, x.Wide, int(t.Scale)))
	case types.KindDate:
		return moment(time.Unix(x.Int*86400, 0), time.DateOnly)
	case types.KindTimestamp, types.KindTimestampNTZ:
		at, layout := time.UnixMicro(x.Int), "2006-01-02T15:04:05.000"
		if upper {
			at = at.Add(time.Millisecond - time.Microsecond)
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

// Describe gives the log's entries for files below the table's folder.
func Describe(d *delta.Definition, written []plan.WrittenFile) (files []*delta.File, err error) {
	encoder, partitions, now := d.NewStatsEncoder(), d.Partitions(), time.Now().UnixMilli()
	for _, w := range written {
		f := &delta.File{Path: delta.EscapePath(w.Path), Size: w.Size, ModificationTime: now}
		if f.PartitionValues, err = spellPartition(partitions, w.Partition); err != nil {
			return nil, err
		}
		f.Stats = encoder.Encode(w.Rows, func(path []string) delta.ColumnStats {
			i := slices.IndexFunc(w.Columns, func(c format.ColumnSummary) bool { return slices.Equal(c.Path, path) })
			if i < 0 {
				return delta.ColumnStats{Nulls: -1}
			}
			c := w.Columns[i]
			if !c.HasMin || !c.HasMax {
				return delta.ColumnStats{Nulls: c.Nulls}
			}
			return delta.ColumnStats{Min: spellBound(c.Type, c.Min, false), Max: spellBound(c.Type, c.Max, true), Nulls: c.Nulls}
		})
		files = append(files, f)
	}
	return files, nil
}
