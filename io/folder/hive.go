package folder

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// NullPartition is the value that a folder's name gives for NULL.
const NullPartition = "__HIVE_DEFAULT_PARTITION__"

// PartitionName is the folder "column=value", escaped as Hive and Spark do. An empty value means NULL.
func PartitionName(column, value string) string {
	if value == "" {
		value = NullPartition
	}
	column = Escape(column)
	if strings.HasPrefix(column, ".") {
		column = "%2E" + column[1:] // or the folder would be hidden
	}
	return column + "=" + Escape(value)
}

// Escape writes as %XX the characters that Hive keeps out of folder names.
func Escape(s string) string {
	var escaped strings.Builder
	for _, c := range []byte(s) {
		if c < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^", c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

// Unescape undoes Escape. A % that starts no escape stands for itself.
func Unescape(s string) string {
	var plain strings.Builder
	for {
		at := strings.IndexByte(s, '%')
		if at < 0 || at+3 > len(s) {
			return plain.String() + s
		}
		if c, err := url.PathUnescape(s[at : at+3]); err == nil {
			plain.WriteString(s[:at] + c)
			s = s[at+3:]
		} else {
			plain.WriteString(s[:at+1])
			s = s[at+1:]
		}
	}
}

// IsHidden reports whether readers pass over a file or folder of this name.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !isPartition(name) ||
		strings.HasSuffix(name, "._COPYING_")
}

func isPartition(name string) bool { return strings.IndexByte(name, '=') > 0 }

// partitionsIn reads the column=value names in a relative folder path. NULL is "".
func partitionsIn(dir string) (columns, values []string) {
	for name := range strings.SplitSeq(dir, "/") {
		column, value, _ := strings.Cut(name, "=")
		if isPartition(name) {
			if value == NullPartition {
				value = ""
			}
			columns, values = append(columns, Unescape(column)), append(values, Unescape(value))
		}
	}
	return columns, values
}

func sameColumns(a, b []string) bool { return slices.EqualFunc(a, b, strings.EqualFold) }

// addPartitions gives the listing its partition columns, from each file's folder below its base.
func (l *Listing) addPartitions(dirs []string, declared types.Schema, zone *time.Location) error {
	var columns []string
	var texts [][]string // by column, then by distinct folder
	numbers := map[string]int{}
	for i, dir := range dirs {
		if _, seen := numbers[dir]; seen {
			continue
		}
		numbers[dir] = len(numbers)
		names, values := partitionsIn(dir)
		if i == 0 {
			columns, texts = names, make([][]string, len(names))
		} else if !sameColumns(columns, names) {
			return fault.New("CONFLICTING_PARTITION_COLUMN_NAMES", "%s is partitioned by %v but %s by %v; read them separately",
				l.Files[0].Path, columns, l.Files[i].Path, names)
		}
		for c, value := range values {
			texts[c] = append(texts[c], value)
		}
	}
	rows := make([][]vector.Value, len(numbers))
	for c, name := range columns {
		if l.Partitions.Index(name) >= 0 {
			return fault.New("COLUMN_ALREADY_EXISTS", "%s has two partition folders for the column %q", l.Files[0].Path, name)
		}
		field := types.Field{Name: name}
		if i := declared.Index(name); i >= 0 {
			field.Name, field.Type = declared[i].Name, declared[i].Type
		} else {
			field.Type = partitionType(texts[c], zone)
		}
		l.Partitions = append(l.Partitions, field)
		parsed := vector.New(field.Type, len(rows))
		parse := text.Parser(field.Type, zone)
		for i, value := range texts[c] {
			if value == "" {
				parsed.SetNull(i)
			} else if !parse([]byte(value), parsed, i) {
				return fault.New("INVALID_PARTITION_VALUE",
					"the folder %s does not hold a value of type %s", PartitionName(name, value), field.Type)
			}
			rows[i] = append(rows[i], parsed.Value(i))
		}
	}
	for i, dir := range dirs {
		l.Files[i].Partition = rows[numbers[dir]]
	}
	return nil
}

// partitionType is the first of Spark's choices that holds all the values.
func partitionType(values []string, zone *time.Location) types.Type {
	values = slices.DeleteFunc(slices.Clone(values), func(s string) bool { return s == "" })
	all := func(fits func(string) bool) bool {
		return len(values) > 0 && !slices.ContainsFunc(values, func(s string) bool { return !fits(s) })
	}
	integer := func(bits int) func(string) bool {
		return func(s string) bool { _, err := strconv.ParseInt(s, 10, bits); return err == nil }
	}
	hasLayout := func(layout, s string) bool { _, err := time.ParseInLocation(layout, s, zone); return err == nil }
	digits := 20
	switch {
	case all(integer(32)):
		return types.Int
	case all(integer(64)):
		return types.Long
	case all(func(s string) bool {
		s = strings.TrimPrefix(s, "-")
		digits = max(digits, len(s))
		return s != "" && strings.Trim(s, "0123456789") == "" && digits <= types.MaxPrecision
	}):
		return types.Decimal(digits, 0)
	case all(func(s string) bool {
		_, err := strconv.ParseFloat(s, 64)
		return integer(32)(s) || err == nil && strings.Contains(s, ".") && strings.Trim(s, "0123456789.eE+-") == ""
	}):
		return types.Double
	case all(func(s string) bool { return hasLayout(time.DateOnly, s) }):
		return types.Date
	case all(func(s string) bool { return hasLayout(time.DateOnly, s) || hasLayout(time.DateTime, s) }):
		return types.Timestamp
	}
	return types.String
}
