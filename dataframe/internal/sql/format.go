package sql

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
)

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// FormatName writes a name of one or more parts, with backticks only where a definition needs them.
func FormatName(path ...string) string {
	return joinEach(path, ".", func(name string) string {
		if plainName.MatchString(name) {
			return name
		}
		return Quote(name)
	})
}

// The brace is escaped so that the text is not taken for a variable.
var literalEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "${", `$\{`)

func formatString(text string) string { return "'" + literalEscapes.Replace(text) + "'" }

func joinEach[T any](items []T, separator string, format func(T) string) string {
	formatted := make([]string, len(items))
	for i, item := range items {
		formatted[i] = format(item)
	}
	return strings.Join(formatted, separator)
}

func formatNames(names []string) string {
	return "(" + joinEach(names, ", ", func(name string) string { return FormatName(name) }) + ")"
}

func formatProperties(properties map[string]string) string {
	return "(\n  " + joinEach(slices.Sorted(maps.Keys(properties)), ",\n  ", func(key string) string {
		return formatString(key) + " = " + formatString(properties[key])
	}) + ")"
}

// FormatType writes a field's type as it was declared: with its lengths, and the NOT NULL of its structs' fields.
func FormatType(field types.Field) string {
	t := field.Type
	switch {
	case field.Length > 0 && field.Fixed:
		return "CHAR(" + strconv.Itoa(int(field.Length)) + ")"
	case field.Length > 0:
		return "VARCHAR(" + strconv.Itoa(int(field.Length)) + ")"
	case t.Kind == types.KindArray:
		return "ARRAY<" + FormatType(t.Fields[0]) + ">"
	case t.Kind == types.KindMap:
		return "MAP<" + joinEach(t.Fields, ", ", FormatType) + ">"
	case t.Kind == types.KindStruct:
		return "STRUCT<" + joinEach(t.Fields, ", ", func(part types.Field) string { return formatField(part, ": ") }) + ">"
	}
	return strings.ToUpper(t.String())
}

func formatField(field types.Field, separator string) string {
	text := FormatName(field.Name) + separator + FormatType(field)
	if field.NotNull {
		text += " NOT NULL"
	}
	return text
}

func formatColumn(column ColumnDefinition) string {
	text := formatField(column.Field, " ")
	if column.DefaultText != "" {
		text += " DEFAULT " + column.DefaultText
	}
	if column.Generated != "" {
		text += " GENERATED ALWAYS AS (" + column.Generated + ")"
	}
	if identity := column.Identity; identity != nil {
		when := "ALWAYS"
		if identity.AllowsValues {
			when = "BY DEFAULT"
		}
		text += " GENERATED " + when + " AS IDENTITY (START WITH " + strconv.FormatInt(identity.Start, 10) +
			" INCREMENT BY " + strconv.FormatInt(identity.Step, 10) + ")"
	}
	if column.Comment != "" {
		text += " COMMENT " + formatString(column.Comment)
	}
	return text
}

// SQL writes a statement that declares its columns, so that [Parse] reads it back.
func (c *CreateTable) SQL() string {
	var elements []string
	for _, column := range c.Columns {
		elements = append(elements, formatColumn(column))
	}
	for _, key := range c.Keys {
		elements = append(elements, "CONSTRAINT "+FormatName(key.Name)+" "+key.String())
	}
	for _, check := range c.Checks {
		elements = append(elements, "CONSTRAINT "+FormatName(check.Name)+" CHECK ("+check.Condition+")")
	}
	lines := []string{"CREATE TABLE " + FormatName(c.Name...)}
	if len(elements) > 0 {
		lines[0] += " (\n  " + strings.Join(elements, ",\n  ") + ")"
	}
	lines = append(lines, "USING "+c.Format)
	if len(c.Options) > 0 {
		lines = append(lines, "OPTIONS "+formatProperties(c.Options))
	}
	if len(c.PartitionBy) > 0 {
		lines = append(lines, "PARTITIONED BY "+formatNames(c.PartitionBy))
	}
	if len(c.ClusterBy) > 0 {
		path := func(name string) string { return FormatName(strings.Split(name, ".")...) }
		lines = append(lines, "CLUSTER BY ("+joinEach(c.ClusterBy, ", ", path)+")")
	}
	if c.Location != "" {
		lines = append(lines, "LOCATION "+formatString(c.Location))
	}
	return strings.Join(append(lines, commentAndProperties(c.Comment, c.Properties)...), "\n") + "\n"
}

// SQL writes the statement of a persistent view, so that [Parse] reads it back.
func (c *CreateView) SQL() string {
	columns := joinEach(c.Columns, ", ", func(name string) string {
		if comment := c.Comments[name]; comment != "" {
			return FormatName(name) + " COMMENT " + formatString(comment)
		}
		return FormatName(name)
	})
	lines := []string{"CREATE VIEW " + FormatName(c.Name...) + " (" + columns + ")"}
	lines = append(lines, commentAndProperties(c.Comment, c.Properties)...)
	return strings.Join(append(lines, "AS "+c.Text), "\n") + "\n"
}

func commentAndProperties(comment string, properties map[string]string) (lines []string) {
	if comment != "" {
		lines = append(lines, "COMMENT "+formatString(comment))
	}
	if len(properties) > 0 {
		lines = append(lines, "TBLPROPERTIES "+formatProperties(properties))
	}
	return lines
}

// Qualify writes a namespace before the names that stand at some places in SQL text. The map gives the name that
// is expected at each place. A name that is not written there as such, as in IDENTIFIER('t'), is left as it is.
func Qualify(text, namespace string, names map[logical.Site]string) string {
	tokens := lex(text)
	for i, t := range slices.Backward(tokens) {
		name, isListed := names[t.site()]
		if isListed && t.key == "TABLE" {
			t = tokens[i+1]
		}
		if isListed && strings.EqualFold(strings.Trim(t.text, "`"), name) {
			text = text[:t.start] + FormatName(namespace) + "." + text[t.start:]
		}
	}
	return text
}
