package parquet

import "github.com/shoal-engine/shoal/io/format"

var (
	compressionOption = &format.Option{
		Name: "compression", Use: format.Writing,
		Doc: "`snappy`, `zstd`, `gzip` or `uncompressed`. The default is the setting `write.compression`.",
	}
	writerVersionOption = &format.Option{
		Name: "parquet.writer.version", Use: format.Writing, Values: []string{"v1", "v2", "PARQUET_1_0", "PARQUET_2_0"},
		Doc: "The encodings to write, `v1` or `v2`. " +
			"The default is the setting `write.parquet_version`; see [parquet.md](parquet.md#writing).",
	}
)

// Options implements format.Format.
func (Format) Options() format.OptionList {
	return format.OptionList{
		compressionOption, writerVersionOption, format.RescuedColumn,
		bloomOption, bloomRateOption, bloomValuesOption, bloomBytesOption,
		{Name: "inferSchema", Use: format.Reading, Support: format.NoEffect, Values: format.Boolean, Doc: "Files store their types."},
		{Name: "compression", Use: format.Read, Support: format.NoEffect, Doc: "Each file names its own codec."},
		{
			Name: "mergeSchema", Use: format.Reading | format.Writing, Support: format.NoEffect, Values: format.Boolean,
			Doc: "The columns of several files are always merged when they are read.",
		},
		{
			Name: "parquet.block.size", Use: format.Writing, Support: format.NoEffect,
			Aliases: []string{
				"parquet.page.size", "parquet.dictionary.page.size", "parquet.page.row.count.limit",
				"parquet.page.write-checksum.enabled", "parquet.compression.codec.zstd.level",
			},
			Doc: "Shoal chooses the layout of row groups and pages itself.",
		},
		{
			Name: "parquet.enable.dictionary*", Use: format.Writing, Support: format.NoEffect,
			Doc: "A dictionary is used where it pays.",
		},
		{Name: "parquet.bloom.filter.*", Use: format.Writing, Support: format.NoEffect, Doc: "Each filter is sized by the values that it gets."},
		{
			Name: "datetimeRebaseMode", Aliases: []string{"int96RebaseMode"},
			Use: format.Reading, Support: format.SparkOnly, Harmless: []string{"CORRECTED"},
			Doc: "Dates before 1582 are converted only in files that Spark marked as using the Julian calendar.",
		},
	}
}
