package parquet

import (
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go/bloom"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/format"
)

// These have the names that parquet-java, and so Spark, gives them.
var (
	bloomOption = &format.Option{
		Name: "parquet.bloom.filter.enabled*", Use: format.Writing, Default: "false", Values: format.Boolean,
		Doc: "Writes [bloom filters](parquet.md#lookups-by-key) for every column, or for one if the name ends in `#COLUMN`.",
	}
	bloomRateOption = &format.Option{
		Name: "parquet.bloom.filter.fpp*", Use: format.Writing, Default: "0.01",
		Doc: "The share of absent values that a bloom filter may let pass. The name may end in `#COLUMN`.",
	}
	bloomValuesOption = &format.Option{
		Name: "parquet.bloom.filter.expected.ndv#*", Use: format.Writing,
		Doc: "Turns on the bloom filters of the column that ends the name. The number is ignored, since Shoal counts the values.",
	}
	bloomBytesOption = &format.Option{
		Name: "parquet.bloom.filter.max.bytes*", Use: format.Writing, Default: "1048576",
		Doc: "The most bytes of one bloom filter. The name may end in `#COLUMN`.",
	}
)

// CheckBloomOptions fails if an option of bloom filters has a value that no write could obey.
func CheckBloomOptions(options format.Options) error {
	for key, value := range options {
		name, _, _ := strings.Cut(key, "#")
		var err error
		switch name + "*" {
		case bloomOption.Key():
			err = bloomOption.CheckValue(value)
		case bloomRateOption.Key():
			_, err = parseBloomRate(value)
		case bloomBytesOption.Key():
			_, err = parseBloomBytes(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func parseBloomRate(value string) (float64, error) {
	if rate, err := strconv.ParseFloat(value, 64); err == nil && rate > 0 && rate < 1 {
		return rate, nil
	}
	return 0, bloomRateOption.Invalid(value, "a number above 0 and below 1")
}

func parseBloomBytes(value string) (int, error) {
	const largest = 128 << 20 // that other readers accept
	if size, err := strconv.Atoi(value); err == nil && size > 0 {
		return min(max(size, bloom.BlockSize), largest), nil
	}
	return 0, bloomBytesOption.Invalid(value, "a whole number above 0")
}

// chooseBlooms decides which leaves get bloom filters.
func (l *layout) chooseBlooms(options format.Options) (err error) {
	l.blooms = make([]*bloomSettings, len(l.schema.leaves))
	for i, leaf := range l.schema.leaves {
		if !wantsBloom(options, leaf) {
			continue
		}
		settings := new(bloomSettings)
		rate, _ := columnOption(bloomRateOption, options, leaf)
		if settings.falsePositives, err = parseBloomRate(rate); err != nil {
			return err
		}
		size, _ := columnOption(bloomBytesOption, options, leaf)
		if settings.maxBytes, err = parseBloomBytes(size); err != nil {
			return err
		}
		l.blooms[i] = settings
	}
	return nil
}

// wantsBloom is false for every column of floats. Equal floats, such as the two zeros, may differ in their bits, so a
// reader that looked one up could lose rows. A binary column must be asked for by name, because DuckDB 1.5 does lose
// rows when it looks a BLOB up, even in its own files.
func wantsBloom(options format.Options, l *leaf) bool {
	if l.physical == meta.Boolean || l.physical == meta.Float || l.physical == meta.Double {
		return false
	}
	value, isOwn := columnOption(bloomOption, options, l)
	if _, hasCount := columnOption(bloomValuesOption, options, l); hasCount && !isOwn {
		return true
	}
	enabled, _ := text.ParseBool([]byte(value))
	return enabled && (isOwn || l.naturalType.Kind != types.KindBinary)
}

// columnOption finds an option's value for a leaf. The first choice is a value that was given for the leaf itself or
// for a column around it, as in NAME#address.city or NAME#address. Then come the value for all columns, and the default.
func columnOption(option *format.Option, options format.Options, l *leaf) (value string, isOwn bool) {
	name := strings.TrimRight(option.Key(), "#*")
	for depth := len(l.path); depth > 0 && len(options) > 0; depth-- {
		if value, given := options[name+"#"+strings.ToLower(strings.Join(l.path[:depth], "."))]; given {
			return value, true
		}
	}
	if value, given := options[name]; given {
		return value, false
	}
	return option.Default, false
}
