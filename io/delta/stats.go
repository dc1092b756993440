package delta

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// Rows counts the file's rows that are not deleted, if the log says.
func (f *File) Rows() (rows int64, known bool) {
	records := gjson.Get(f.Stats, "numRecords")
	if rows = records.Int(); f.DeletionVector != nil {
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
	bound := func(section string) string {
		if value := gjson.Get(f.Stats, section+key); value.Type != gjson.Null && value.Type != gjson.JSON {
			return value.Raw
		}
		return ""
	}
	stats := ColumnStats{Min: bound("minValues"), Max: bound("maxValues"), Nulls: -1}
	if nulls := gjson.Get(f.Stats, "nullCount"+key); nulls.Type == gjson.Number {
		stats.Nulls = nulls.Int()
		stats.AllNull = stats.Nulls > 0 && stats.Nulls == gjson.Get(f.Stats, "numRecords").Int()
	}
	return stats
}

func hasBounds(t types.Type) bool {
	return t.IsNumeric() || t.Kind == types.KindString || t.IsDatetime()
}

// StatsEncoder spells the statistics of new files, for the columns that the table wants them for.
type StatsEncoder struct {
	columns Columns
	wanted  map[*Column]bool
}

// NewStatsEncoder follows the table's properties, and always includes its clustering columns.
func (d *Definition) NewStatsEncoder() *StatsEncoder {
	partitions := d.Partitions()
	e := &StatsEncoder{wanted: map[*Column]bool{}}
	e.columns = slices.DeleteFunc(slices.Clone(d.Columns), func(c *Column) bool { return slices.Contains(partitions, c) })
	if named := d.Property(StatsColumns); named != "" {
		for name := range strings.SplitSeq(strings.ReplaceAll(named, "`", ""), ",") {
			if path, err := d.Columns.Find(strings.Split(strings.TrimSpace(name), ".")...); err == nil {
				Columns{path.Last()}.Walk(func(c *Column) { e.wanted[c] = true })
			}
		}
	} else {
		e.wantFirst(e.columns, d.number(IndexedColumns))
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
	var sections [3][]byte
	var encode func(columns Columns, parent []string)
	encode = func(columns Columns, parent []string) {
		for _, c := range columns {
			path := append(slices.Clip(parent), c.PhysicalName())
			if c.Type.Kind == types.KindStruct {
				before := sections
				for i := range sections {
					sections[i] = append(appendKey(sections[i], c.PhysicalName()), '{')
				}
				encode(c.Children, path)
				for i, section := range sections {
					if sections[i] = append(section, '}'); section[len(section)-1] == '{' {
						sections[i] = section[:len(before[i])]
					}
				}
			} else if e.wanted[c] {
				stats := of(path)
				if hasBounds(c.Type) && stats.Min != "" && stats.Max != "" {
					sections[0] = append(appendKey(sections[0], c.PhysicalName()), stats.Min...)
					sections[1] = append(appendKey(sections[1], c.PhysicalName()), stats.Max...)
				}
				if stats.Nulls >= 0 {
					sections[2] = strconv.AppendInt(appendKey(sections[2], c.PhysicalName()), stats.Nulls, 10)
				}
			}
		}
	}
	sections = [3][]byte{[]byte(`,"minValues":{`), []byte(`},"maxValues":{`), []byte(`},"nullCount":{`)}
	encode(e.columns, nil)
	return `{"numRecords":` + strconv.FormatInt(rows, 10) + string(slices.Concat(sections[:]...)) + "}}"
}
