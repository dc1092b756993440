package database

import "github.com/shoal-engine/shoal/io/format"

const anyUse = format.Reading | format.Writing

// The options of Spark's JDBC source that say what to read or write.
var (
	URLOption = &format.Option{
		Name: "url", Use: anyUse, NeedsValue: true,
		Doc: "`jdbc:postgresql://host:5432/database` or `postgresql://user@host/database`, with any parameters of libpq after `?`.",
	}
	TableOption = &format.Option{
		Name: "dbtable", Use: anyUse, NeedsValue: true,
		Doc: "The table, as PostgreSQL's SQL names it. A read also takes `(query) alias`.",
	}
	QueryOption = &format.Option{
		Name: "query", Use: format.Reading, NeedsValue: true,
		Doc: "A query in PostgreSQL's SQL, in place of `dbtable`.",
	}
	SplitOption = &format.Option{
		Name: "partitionColumn", Use: format.Reading, NeedsValue: true,
		Doc: "A whole-number, date or timestamp column whose ranges are read in parallel.",
	}
	PartsOption = &format.Option{
		Name: "numPartitions", Use: anyUse, Default: "4", NeedsValue: true,
		Doc: "How many ranges are read, each on a connection of its own. A write has one connection.",
	}
	CustomSchemaOption = &format.Option{
		Name: "customSchema", Use: format.Reading, NeedsValue: true,
		Doc: "Other types for some columns, as in `price decimal(20,4)`.",
	}
	TruncateOption = &format.Option{
		Name: "truncate", Use: format.Writing, Default: "false", Values: format.Boolean,
		Doc: "An overwrite keeps the table even if the rows have other columns.",
	}
)

var (
	passwordOption = &format.Option{
		Name: "password", Use: anyUse,
		Doc: "It is never shown or stored. The default is `PGPASSWORD`, or the file `~/.pgpass`.",
	}
	queryTimeoutOption = &format.Option{
		Name: "queryTimeout", Use: anyUse, NeedsValue: true,
		Doc: "The most seconds that a statement may take in the database.",
	}

	// connectionOptions outrank the URL's parameters of the same names.
	connectionOptions = format.OptionList{
		{Name: "user", Use: anyUse, Doc: "The default is `PGUSER`, or the name of the program's user."},
		{Name: "ssl", Use: anyUse, Values: format.Boolean, Doc: "With `true`, `sslmode` is `verify-full` unless it is given."},
		{Name: "sslmode", Use: anyUse, Doc: "As in libpq, whose default is `prefer`."},
		{Name: "sslrootcert", Use: anyUse, Doc: "The file of the certificates to trust."},
		queryTimeoutOption,
	}
)

// JDBCOptions are those of the table format jdbc.
var JDBCOptions = append(format.OptionList{
	URLOption, TableOption, QueryOption, SplitOption, PartsOption, CustomSchemaOption, TruncateOption, passwordOption,
	{
		Name: "lowerBound", Aliases: []string{"upperBound"}, Use: format.Reading, Support: format.NoEffect,
		Doc: "The range of `partitionColumn` is measured.",
	},
	{
		Name: "driver", Use: anyUse, Support: format.NoEffect,
		Aliases: []string{
			"fetchSize", "batchSize", "isolationLevel", "reWriteBatchedInserts", "stringtype",
			"pushDownPredicate", "pushDownAggregate", "pushDownLimit",
		},
		Doc: "Rows are streamed, and a write is one `COPY` in one transaction.",
	},
	{
		Name: "createTableOptions", Aliases: []string{"createTableColumnTypes", "cascadeTruncate", "sessionInitStatement"},
		Use: anyUse, Support: format.SparkOnly,
		Doc: "Do that in the database itself.",
	},
}, connectionOptions...)
