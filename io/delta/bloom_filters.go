package delta

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
)

// bloomPrefix starts the names of the options of Parquet's bloom filters, which a table keeps as properties of the same
// names. Such a name may end in #COLUMN. Delta on Spark would refuse to set an unknown property that starts with "delta.".
const bloomPrefix = "parquet.bloom.filter."

// bloomMetadata maps the keys with which Databricks marks a column for a bloom filter index to the options that they mean.
var bloomMetadata = map[string]string{"delta.bloomFilter.enabled": "enabled", "delta.bloomFilter.fpp": "fpp"}

// bloomOptions picks the options of bloom filters out of options or properties, with their keys in lower case.
func bloomOptions(all map[string]string) map[string]string {
	options := map[string]string{}
	for key, value := range all {
		if key = strings.ToLower(key); strings.HasPrefix(key, bloomPrefix) {
			options[key] = value
		}
	}
	return options
}

// storedBloomOptions gives the bloom filters that the columns' metadata, the table's properties and then the options of
// one write ask for. The result names the columns as the files do.
func (d *Definition) storedBloomOptions(given map[string]string) map[string]string {
	own := bloomOptions(d.Metadata.Configuration)
	addBloomMetadata(own, d.Columns, "")
	// Another engine may have stored anything, which must not keep the table from being written.
	maps.DeleteFunc(own, func(key, value string) bool { return checkBloomOption(key, value) != nil })
	maps.Copy(own, bloomOptions(given))

	stored := map[string]string{}
	for key, value := range own {
		option, column, isForColumn := strings.Cut(key, "#")
		if !isForColumn {
			stored[key] = value
		} else if path, rest := d.Columns.findDotted(column); path != nil {
			stored[option+"#"+strings.ToLower(strings.Join(path.PhysicalNames(), "."))+rest] = value
		}
	}
	return stored
}

func addBloomMetadata(options map[string]string, columns Columns, parent string) {
	for _, c := range columns {
		path := parent + strings.ToLower(c.Name)
		for marker, option := range bloomMetadata {
			key := bloomPrefix + option + "#" + path
			if value, marked := c.Metadata[marker]; marked && options[key] == "" {
				options[key] = gjson.ParseBytes(value).String()
			}
		}
		addBloomMetadata(options, c.Children, path+".")
	}
}

func checkBloomOption(key, value string) error {
	return parquet.CheckBloomOptions(format.Options{strings.ToLower(key): value})
}

// findDotted follows a path such as address.city through structs, as far as it names their fields. Rest is what is left,
// such as .list.element, which are Parquet's names for the parts of an array.
func (all Columns) findDotted(dotted string) (path Columns, rest string) {
	if i := all.Index(dotted); i >= 0 {
		return Columns{all[i]}, ""
	}
	name, below, _ := strings.Cut(dotted, ".")
	i := all.Index(name)
	switch {
	case i < 0:
		return nil, ""
	case all[i].Type.Kind != types.KindStruct:
		return Columns{all[i]}, "." + below
	}
	if path, rest = all[i].Children.findDotted(below); path == nil {
		return nil, ""
	}
	return slices.Insert(path, 0, all[i]), rest
}

// followBloomColumns renames or removes the properties of bloom filters whose columns have been renamed or dropped.
func (d *Definition) followBloomColumns(base *Definition) {
	renamed := map[string]string{}
	for key, value := range d.Metadata.Configuration {
		option, column, _ := strings.Cut(key, "#")
		if !strings.HasPrefix(strings.ToLower(option), bloomPrefix) || base.Metadata.Configuration[key] != value {
			continue
		}
		before, rest := base.Columns.findDotted(column)
		now := d.Columns.findPhysical(before.PhysicalNames())
		// Without column mapping nothing can be renamed, and a column that returns has the same name.
		if !base.MapsColumns() || slices.EqualFunc(now, before, func(a, b *Column) bool { return a.Name == b.Name }) {
			continue
		}
		if now != nil {
			renamed[option+"#"+strings.Join(now.Schema().Names(), ".")+rest] = value
		}
		delete(d.Metadata.Configuration, key)
	}
	maps.Copy(d.Metadata.Configuration, renamed)
}
