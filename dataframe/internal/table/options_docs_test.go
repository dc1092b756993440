package table_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/internal/table"
	_ "github.com/shoal-engine/shoal/dataframe/internal/table/delta"
	_ "github.com/shoal-engine/shoal/dataframe/internal/table/folder"
	_ "github.com/shoal-engine/shoal/io/binaryfile"
	"github.com/shoal-engine/shoal/io/database"
	"github.com/shoal-engine/shoal/io/format"
	_ "github.com/shoal-engine/shoal/io/lines"
)

var update = flag.Bool("update", false, "rewrite docs/options.md")

const docsIntroduction = `<!-- Generated from the declarations of options by: go generate ./dataframe/internal/table -->
# Options

An option changes one read, write or load. Its name is Spark's, in any letter case.

| to | in Go | in SQL |
| --- | --- | --- |
| read | ´s.Read().Option("sep", ";")´ | ´FROM t WITH (sep = ';')´, ´CREATE TEMP VIEW v USING csv OPTIONS (path '...', sep ';')´ |
| write | ´df.Write().Option("sep", ";")´ | ´CREATE TABLE t USING csv OPTIONS (sep ';') AS ...´ |
| load | ´FormatOptions´ | ´COPY INTO ... FORMAT_OPTIONS ('sep' = ';')´; ´shoal load --option 'sep=;'´ |

A statement fails before any work if an option is unknown, does not apply, or has an invalid value. Spark's options that cannot
change a result are accepted and ignored. ´from_csv´, ´to_json´ and their kin take their format's options too.

A table of plain files keeps the options that it was created with, for reading and for writing. Options that a table or
a view has stored are not checked again.

On [a Spark server](connect.md) the names are checked in the same way, and the options that Shoal ignores or refuses are
passed on if Spark has them. The options of a format that only Spark has are passed on unchecked.
`

const loadsText = `
## Loads

A load takes the options for reading its files, and ´ignoreCorruptFiles´. Where ´shoal load´ finds files of several
formats, each option must fit one of those formats, and applies to the files that it fits. With ´--watch´ and no
´--source-format´, it may fit any format. The other two options here go in ´COPY_OPTIONS´.
`

func TestTheDocsListEveryOption(t *testing.T) {
	const path = "../../../docs/options.md"
	// Each section has the options that all of its formats share, and that no earlier section has.
	sections := []struct{ title, formats string }{
		{"All tables", "csv json parquet delta"}, {"Plain files", "csv json parquet binaryfile"},
		{"CSV, JSON and Parquet", "csv json parquet"}, {"CSV, JSON and text", "csv json text"}, {"CSV and JSON", "csv json"},
		{"CSV", "csv"}, {"JSON", "json"}, {"Text", "text"}, {"Parquet", "parquet"}, {"Delta", "delta"},
	}
	want := strings.ReplaceAll(docsIntroduction, "´", "`")
	var listed format.OptionList
	for _, section := range sections {
		options := slices.DeleteFunc(sharedOptions(t, strings.Fields(section.formats)), func(o *format.Option) bool {
			return slices.ContainsFunc(listed, func(earlier *format.Option) bool { return isSame(earlier, o) })
		})
		listed = append(listed, options...)
		want += "\n## " + section.title + "\n" + optionTables(options, true)
	}
	want += "\nA write to a Delta table also takes the options for writing Parquet. They apply to that write alone.\n"
	want += strings.ReplaceAll(loadsText, "´",
		"`") + optionTables(append(format.OptionList{table.SkipBadOption}, table.CopyOptions...), false)
	want += "\n## PostgreSQL\n\nThese are for [the formats `jdbc` and `postgresql`](databases.md#postgresql-from-sql).\n"
	want += optionTables(database.JDBCOptions, true)
	want += "\n## Databases in Go\n" + optionTables(database.Options, false)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("docs/options.md is out of date (%v); run go generate ./dataframe/internal/table", err)
	}
}

func isSame(a, b *format.Option) bool {
	return a.Name == b.Name && a.Doc == b.Doc && a.Support == b.Support
}

func sharedOptions(t *testing.T, formats []string) (shared format.OptionList) {
	for i, name := range formats {
		options, err := table.OptionsOf(name)
		if err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			shared = options
		}
		shared = slices.DeleteFunc(slices.Clone(shared), func(o *format.Option) bool {
			return !slices.ContainsFunc(options, func(other *format.Option) bool { return isSame(o, other) })
		})
	}
	return shared
}

// optionTables writes one table of the options that are obeyed, and one of those that are ignored or refused.
func optionTables(options format.OptionList, withUse bool) (text string) {
	var obeyed, others string
	for _, o := range options {
		names := code(append([]string{o.Name}, o.Aliases...), ", ")
		doc := strings.ReplaceAll(o.Doc, "|", `\|`)
		use := useOf(o)
		if !withUse {
			use = "load"
		}
		switch {
		case o.Support == format.Supported:
			obeyed += fmt.Sprintf("| %s | %s | %s | %s |\n", names, use, code(strings.Fields(o.Default), ""), doc)
		case o.Support == format.ShoalOnly:
			obeyed += fmt.Sprintf("| %s | %s | %s | %s Not on Spark. |\n", names, use, code(strings.Fields(o.Default), ""), doc)
		case o.Support == format.NoEffect:
			others += fmt.Sprintf("| %s | %s | ignored | %s |\n", names, useOf(o), doc)
		case o.Harmless != nil:
			others += fmt.Sprintf("| %s | %s | refused unless %s | %s |\n", names, useOf(o), code(o.Harmless, " or "), doc)
		default:
			others += fmt.Sprintf("| %s | %s | refused | %s |\n", names, useOf(o), doc)
		}
	}
	if obeyed != "" {
		text += "\n| option | for | default | meaning |\n| --- | --- | --- | --- |\n" + obeyed
	}
	if others != "" {
		text += "\n| Spark's option | for | is | note |\n| --- | --- | --- | --- |\n" + others
	}
	return text
}

func useOf(o *format.Option) string {
	switch o.Use &^ format.Define {
	case format.Read:
		return "read"
	case format.Write:
		return "write"
	case format.Read | format.Write:
		return "both"
	}
	return "create"
}

func code(words []string, between string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`"+between+"`") + "`"
}
