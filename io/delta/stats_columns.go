package delta

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// statsColumnToken matches a name in backquotes, a plain name, or the comma that ends a path.
var statsColumnToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`(?:[^`]|``)*`|[^`.,]+|,") })

// statsColumns gives the path to each column that the property delta.dataSkippingStatsColumns names.
// The property is a list such as "id, address.city, `unit price`". Names that match no column are left out.
func (d *Definition) statsColumns() (paths []Columns) {
	var names []string
	for _, token := range statsColumnToken().FindAllString(d.Property(StatsColumns)+",", -1) {
		token = strings.TrimSpace(token)
		switch {
		case token == ",":
			if path, _ := d.Columns.Find(names...); len(path) > 0 {
				paths = append(paths, path)
			}
			names = nil
		case strings.HasPrefix(token, "`"):
			names = append(names, strings.ReplaceAll(token[1:len(token)-1], "``", "`"))
		case token != "":
			names = append(names, token)
		}
	}
	return paths
}

// followStatsColumns rewrites delta.dataSkippingStatsColumns if a column that it names has been renamed or dropped.
func (d *Definition) followStatsColumns(base *Definition) {
	if d.Property(StatsColumns) != base.Property(StatsColumns) {
		return
	}
	var formatted []string
	changed := false
	for _, before := range base.statsColumns() {
		now := d.Columns.findPhysical(before.PhysicalNames())
		changed = changed || !slices.EqualFunc(now, before, func(a, b *Column) bool { return a.Name == b.Name })
		if now != nil {
			formatted = append(formatted, formatPath(now))
		}
	}
	if changed {
		d.Metadata.Configuration[StatsColumns] = strings.Join(formatted, ",")
	}
}

func formatPath(path Columns) string {
	needsQuotes := func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) || r > unicode.MaxASCII
	}
	names := make([]string, len(path))
	for i, c := range path {
		names[i] = c.Name
		if strings.ContainsFunc(c.Name, needsQuotes) {
			names[i] = "`" + strings.ReplaceAll(c.Name, "`", "``") + "`"
		}
	}
	return strings.Join(names, ".")
}
