package connect

import (
	"cmp"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
)

func (t *translator) read(read *pb.Read) *logical.Query {
	if read.GetIsStreaming() {
		panic(errStreaming)
	}
	if named := read.GetNamedTable(); named != nil {
		clause := must(sql.ParseTable(named.GetUnparsedIdentifier()))
		clause.Options = optionsOf(named.GetOptions())
		return t.session.state.Pin(logical.NewQuery(clause))
	}
	source := read.GetDataSource()
	if len(source.GetPredicates()) > 0 {
		panic(fault.Unsupported("a read from a database with a list of predicates"))
	}
	clause := &logical.Read{Format: t.formatOr(source.GetFormat()), Options: optionsOf(source.GetOptions())}
	clause.Paths = takePaths(source.GetPaths(), clause.Options)
	if len(clause.Paths) == 0 && !table.IsPathless(clause.Format) {
		panic(fault.New("UNABLE_TO_INFER_SCHEMA", "no path to read"))
	}
	if source.GetSchema() != "" {
		// As in Spark, a file may hold NULLs whatever the schema says.
		clause.Schema = fieldsOf(logical.Plain(parseType(source.GetSchema())))
	}
	return logical.NewQuery(clause)
}

// formatOr is the format that was given, or else the session's default.
func (t *translator) formatOr(given string) string {
	return cmp.Or(formatName(given), settings.DefaultFormat.Get(t.st.Settings))
}

// formatName also takes the names of packages, by which older programs ask for a format.
func formatName(given string) string {
	name := strings.TrimPrefix(strings.ToLower(given), "com.databricks.spark.")
	return strings.TrimPrefix(name, "org.apache.spark.sql.")
}

func optionsOf(given map[string]string) format.Options {
	options := format.Options{}
	for key, value := range given {
		options[strings.ToLower(key)] = value
	}
	return options
}

// takePaths returns the paths that were given as arguments, or else the one in the option path, which it removes.
// As in Spark, to give both is an error, since either may be the one that was meant.
func takePaths(arguments []string, options format.Options) []string {
	option := table.PathOption.Text(options)
	delete(options, table.PathOption.Key())
	if option == "" {
		return arguments
	}
	if len(arguments) > 0 {
		panic(fault.New("INVALID_OPTIONS", "a path is given both as an argument and as the option path; remove one of them"))
	}
	return []string{option}
}

func numberRange(numbers *pb.Range) *logical.Query {
	call := logical.Apply("range", logical.Long(numbers.GetStart()), logical.Long(numbers.GetEnd()), logical.Long(numbers.GetStep()))
	if numbers.NumPartitions != nil {
		call.Args = append(call.Args, logical.Int(numbers.GetNumPartitions()))
	}
	return logical.NewQuery(&logical.TableFunction{Call: call})
}

func (t *translator) tableFunction(function *pb.UnresolvedTableValuedFunction) *logical.Query {
	return logical.NewQuery(&logical.TableFunction{Call: logical.Apply(function.GetFunctionName(), t.terms(function.GetArguments())...)})
}
