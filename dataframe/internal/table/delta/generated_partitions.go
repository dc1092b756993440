package delta

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
)

// A partition column that is generated from a date or a timestamp says in which period that source column lies.
// The period serves as the source's bounds, so a filter on the source skips partitions, also in files without statistics.

// period finds the span of wall-clock time of a partition. ok is false for NULL, and for a value that it cannot read.
type period func(deltalog.PartitionValues) (start, end time.Time, ok bool)

// narrow fills in the bounds that the statistics of the source column lack.
func (p period) narrow(stats *format.Stats, t types.Type, values deltalog.PartitionValues) {
	if stats.HasMin && stats.HasMax {
		return
	}
	start, end, ok := p(values)
	if !ok {
		return
	}
	const widestOffset, secondsPerDay = 18 * time.Hour, 24 * 60 * 60
	if t.Kind == types.KindTimestamp { // The log does not say in which time zone the writer computed the partition.
		start, end = start.Add(-widestOffset), end.Add(widestOffset)
	}
	least, most := start.UnixMicro(), end.UnixMicro()-1
	if t.Kind == types.KindDate {
		least, most = start.Truncate(24*time.Hour).Unix()/secondsPerDay, end.Add(-1).Truncate(24*time.Hour).Unix()/secondsPerDay
	}
	stats.HasMin, stats.Min = true, vector.Value{Int: least}
	stats.HasMax, stats.Max = true, vector.Value{Int: most}
}

// periodsOf gives the periods that a table's partitions stand for, by the position of their source column.
func periodsOf(d *deltalog.Definition) map[int]period {
	periods, fields := map[int]period{}, map[int]map[string]string{}
	for _, c := range d.Partitions() {
		function, source, argument := parseGeneration(c)
		at := d.Columns.Index(source)
		if function == "" || at < 0 || !d.Columns[at].Type.IsDatetime() {
			continue
		}
		if slices.Contains(calendarFields, function) && c.Type.IsIntegral() {
			if fields[at] == nil {
				fields[at] = map[string]string{}
			}
			fields[at][function] = c.PhysicalName()
		} else if p := periodOfColumn(c, function, argument); p != nil {
			periods[at] = p
		}
	}
	for at, names := range fields {
		if periods[at] == nil && names["year"] != "" {
			periods[at] = periodOfFields(names)
		}
	}
	return periods
}

// parseGeneration takes apart an expression that is one function of one column, and perhaps of a string.
// function is empty for any other.
func parseGeneration(c *deltalog.Column) (function, source, argument string) {
	text := c.Text(deltalog.GenerationKey)
	if text == "" {
		return "", "", ""
	}
	term, err := sql.ParseExpr(text)
	switch {
	case err != nil:
	case term.Kind == logical.CastTerm && term.Type.Kind == types.KindDate:
		function = "date"
	case term.Kind == logical.CallTerm:
		function = strings.ToLower(term.Name)
	}
	if function == "" {
		return "", "", ""
	}
	for _, arg := range term.Args {
		switch {
		case arg.Kind == logical.NameTerm && len(arg.Path) == 1 && source == "":
			source = arg.Path[0]
		case arg.Kind == logical.LiteralTerm && arg.Type.Kind == types.KindString && argument == "":
			argument = arg.Value.Text
		default:
			return "", "", ""
		}
	}
	if function == "dayofmonth" {
		function = "day"
	}
	return function, source, argument
}

var calendarFields = []string{"year", "month", "day", "hour"}

// after gives the start of the next year, month, day or hour.
func after(start time.Time, field string) time.Time {
	switch field {
	case "year":
		return start.AddDate(1, 0, 0)
	case "month":
		return start.AddDate(0, 1, 0)
	case "day":
		return start.AddDate(0, 0, 1)
	}
	return start.Add(time.Hour)
}

// periodOfFields combines columns for the year, the month and so on, as far as none is missing. A month alone says nothing.
func periodOfFields(names map[string]string) period {
	return func(values deltalog.PartitionValues) (start, end time.Time, ok bool) {
		numbers, finest := []int{0, 1, 1, 0}, ""
		for i, field := range calendarFields {
			n, err := strconv.Atoi(values[names[field]])
			if err != nil {
				break
			}
			numbers[i], finest = n, field
		}
		start = time.Date(numbers[0], time.Month(numbers[1]), numbers[2], numbers[3], 0, 0, 0, time.UTC)
		return start, after(start, finest), finest != "" && numbers[0] > 0 && numbers[0] <= 9999
	}
}

// periodOfColumn is nil unless the one column names a period.
func periodOfColumn(c *deltalog.Column, function, argument string) period {
	layout, field, name := time.DateOnly, "", c.PhysicalName()
	switch isDate := c.Type.Kind == types.KindDate; {
	case (function == "date" || function == "to_date") && argument == "" && isDate:
		field = "day"
	case function == "trunc" && isDate:
		field = truncatedTo[strings.ToLower(argument)]
	case function == "date_trunc" && c.Type.Kind == types.KindTimestamp:
		return periodOfTruncation(name, truncatedTo[strings.ToLower(argument)])
	case function == "date_format" && c.Type.Kind == types.KindString:
		layout = formattedAs[argument].layout
		field = formattedAs[argument].field
	}
	if field == "" {
		return nil
	}
	return func(values deltalog.PartitionValues) (start, end time.Time, ok bool) {
		start, err := time.Parse(layout, values[name])
		return start, after(start, field), err == nil
	}
}

// periodOfTruncation goes by the date alone, with room on both sides, as the value may be in the writer's zone or in UTC.
func periodOfTruncation(name, field string) period {
	if field == "" {
		return nil
	}
	return func(values deltalog.PartitionValues) (start, end time.Time, ok bool) {
		value := values[name]
		date, err := time.Parse(time.DateOnly, value[:min(len(value), len(time.DateOnly))])
		return date.AddDate(0, 0, -1), after(date.AddDate(0, 0, 2), field), err == nil
	}
}

var truncatedTo = map[string]string{
	"year": "year", "yyyy": "year", "yy": "year", "month": "month",
	"mon": "month", "mm": "month", "day": "day", "dd": "day", "hour": "hour",
}

var formattedAs = map[string]struct{ layout, field string }{
	"yyyy-MM": {"2006-01", "month"}, "yyyy-MM-dd": {time.DateOnly, "day"}, "yyyy-MM-dd-HH": {"2006-01-02-15", "hour"},
	"yyyyMM": {"200601", "month"}, "yyyyMMdd": {"20060102", "day"},
}
