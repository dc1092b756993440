package delta

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// The sections of a file's statistics that hold bounds.
//
// delta-rs takes a column that is missing from minValues or maxValues for one that no filter can match, and then
// loses the file's rows. It does understand a file that lacks the whole section. So if a column has values but
// no bound, as with NaN, the other columns' bounds go into a partial section, which other engines ignore.
const (
	minValues, partialMinValues = "minValues", "shoalMinValues"
	maxValues, partialMaxValues = "maxValues", "shoalMaxValues"
)

// Rows counts the file's rows that are not deleted, if the log says.
func (f *File) Rows() (rows int64, known bool) {
	records := gjson.Get(f.Stats, "numRecords")
	rows = records.Int()
	if f.DeletionVector != nil {
		rows -= f.DeletionVector.Cardinality
	}
	return max(rows, 0), records.Type == gjson.Number
}

// ColumnStats is what the log knows of a column in one file. Min and Max are JSON, so that
// no digit is lost, and are empty if unknown. A writer may have cut strings and timestamps short.
type ColumnStats struct {
	Min, Max string
	Nulls    int64 // -1 if unknown
	AllNull  bool
}

// Statistics looks up one column, by its physical names, without parsing those of the others.
func (f *File) Statistics(path ...string) ColumnStats {
	var key string
	for _, name := range path {
		key += "." + gjson.Escape(name)
	}
	bound := func(section, partialSection string) string {
		value := gjson.Get(f.Stats, section+key)
		if !value.Exists() {
			value = gjson.Get(f.Stats, partialSection+key)
		}
		if value.Type == gjson.Null || value.Type == gjson.JSON {
			return ""
		}
		return value.Raw
	}
	stats := ColumnStats{Min: bound(minValues, partialMinValues), Max: bound(maxValues, partialMaxValues), Nulls: -1}
	if nulls := gjson.Get(f.Stats, "nullCount"+key); nulls.Type == gjson.Number {
		stats.Nulls = nulls.Int()
		stats.AllNull = stats.Nulls > 0 && stats.Nulls == gjson.Get(f.Stats, "numRecords").Int()
	}
	return stats
}

func hasBounds(t types.Type) bool {
	return t.IsNumeric() || t.Kind == types.KindString || t.IsDatetime()
}

// StatsEncoder formats the statistics of new files, for the columns that the table wants them for.
type StatsEncoder struct {
	columns   Columns
	wanted    map[*Column]bool
	clustered bool // the protocol then demands bounds in the standard sections
}

// NewStatsEncoder follows the table's properties, and always includes its clustering columns.
func (d *Definition) NewStatsEncoder() *StatsEncoder {
	e := &StatsEncoder{columns: d.dataColumns(), wanted: map[*Column]bool{}}
	e.clustered = len(d.Clustering) > 0 && slices.Contains(d.Protocol.WriterFeatures, "clustering")
	if d.Property(StatsColumns) == "" {
		e.wantFirst(e.columns, d.number(IndexedColumns))
	}
	for _, path := range d.statsColumns() {
		Columns{path.Last()}.Walk(func(c *Column) { e.wanted[c] = true })
	}
	for _, path := range d.Clustering {
		e.wanted[path.Last()] = true
	}
	return e
}

// wantFirst takes n leaves, or all if n is negative, and says how many are left to take.
func (e *StatsEncoder) wantFirst(columns Columns, n int) int {
	for _, c := range columns {
		if c.Type.Kind == types.KindStruct {
			n = e.wantFirst(c.Children, n)
		} else if n != 0 {
			e.wanted[c], n = true, n-1
		}
	}
	return n
}

// Encode gives a [File.Stats]. The function of is asked about each column by its physical names.
func (e *StatsEncoder) Encode(rows int64, of func(path []string) ColumnStats) string {
	file := &fileStats{rows: rows, of: of}
	sections := e.encode(file, e.columns, nil)
	minKey, maxKey := minValues, maxValues
	if file.lacksBounds && !e.clustered {
		minKey, maxKey = partialMinValues, partialMaxValues
	}
	stats := strconv.AppendInt([]byte(`{"numRecords":`), rows, 10)
	stats = appendObject(stats, minKey, sections.min)
	stats = appendObject(stats, maxKey, sections.max)
	stats = appendObject(stats, "nullCount", sections.nulls)
	return string(stats) + "}"
}

// fileStats is the file whose statistics are being encoded.
type fileStats struct {
	rows        int64
	of          func(path []string) ColumnStats
	lacksBounds bool // a top-level column has values, but no bounds
}

// statsSections are the JSON objects for the columns of one struct, each without its closing brace.
type statsSections struct{ min, max, nulls []byte }

func (e *StatsEncoder) encode(file *fileStats, columns Columns, parent []string) statsSections {
	s := statsSections{[]byte("{"), []byte("{"), []byte("{")}
	for _, c := range columns {
		name := c.PhysicalName()
		path := append(slices.Clip(parent), name)
		if c.Type.Kind == types.KindStruct {
			inner := e.encode(file, c.Children, path)
			s.min = appendObject(s.min, name, inner.min)
			s.max = appendObject(s.max, name, inner.max)
			s.nulls = appendObject(s.nulls, name, inner.nulls)
			continue
		} else if !e.wanted[c] {
			continue
		}
		stats := file.of(path)
		if stats.Nulls >= 0 {
			s.nulls = strconv.AppendInt(appendKey(s.nulls, name), stats.Nulls, 10)
		}
		switch {
		case !hasBounds(c.Type):
		case stats.Min != "" && stats.Max != "":
			s.min = append(appendKey(s.min, name), stats.Min...)
			s.max = append(appendKey(s.max, name), stats.Max...)
		case parent == nil && stats.Nulls != file.rows:
			file.lacksBounds = true
		}
	}
	return s
}

// appendObject adds an object that lacks its closing brace to another under a key, unless it is empty.
func appendObject(outer []byte, key string, inner []byte) []byte {
	if len(inner) == len("{") {
		return outer
	}
	return append(append(appendKey(outer, key), inner...), '}')
}
