package sparkconnect

import (
	"fmt"
	"maps"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
)

// firstLine is the start of the first line that is not blank.
func (b *backend) firstLine(st *session.Statement, files *logical.Files) (string, error) {
	lines := &logical.Files{Format: "text", Files: files.Files, Options: maps.Clone(files.Options)}
	delete(lines.Options, "encoding") // the marks that are looked for are ASCII
	_, rows, err := b.collect(st, selecting("left(value, 65536)", filesOf(lines), "WHERE trim(value) != '' LIMIT 1"))
	if len(rows) == 0 {
		return "", err
	}
	return strings.TrimLeft(rows[0][0].Text, "\ufeff \t"), err
}

func (b *backend) describeJSON(st *session.Statement, files *logical.Files, given format.Options) (types.Schema, error) {
	if given["multiline"] == "" {
		line, err := b.firstLine(st, files)
		if err != nil {
			return nil, err
		}
		// Of a multiLine file Spark reads only the first value, so that is for an array that spans lines.
		files.Options["multiline"] = fmt.Sprint(strings.HasPrefix(line, "[") && !strings.HasSuffix(strings.TrimSpace(line), "]"))
	}
	schema, err := b.schemaOf(st, filesOf(files))
	files.Declared = schema // or the query would find it again
	return schema, err
}

// separatorOf is the candidate that a header has most often outside quotes.
func separatorOf(header string) string {
	unquoted, best := "", ","
	for i, part := range strings.Split(header, `"`) {
		if i%2 == 0 {
			unquoted += part
		}
	}
	for _, candidate := range []string{";", "\t", "|"} {
		if strings.Count(unquoted, candidate) > strings.Count(unquoted, best) {
			best = candidate
		}
	}
	return best
}

// noValue, as the option nullValue, keeps Spark from reading "" as NULL. An empty cell still is.
const noValue = "\uFFFF"

// notANumber matches what a number would lose: a plus sign or zeros in front.
const notANumber = `^\s*(\+\d|-?0\d)`

// describeCSV takes Spark's types, and then corrects those that would garble a value.
func (b *backend) describeCSV(st *session.Statement, files *logical.Files, given format.Options) (types.Schema, error) {
	if given["sep"] == "" && given["delimiter"] == "" {
		header, err := b.firstLine(st, files)
		if err != nil {
			return nil, err
		} else if len(header) <= len("sep=;\r") && strings.HasPrefix(header, "sep=") {
			return nil, sparksql.Unsupported("a CSV file that starts with sep=")
		}
		files.Options["sep"] = separatorOf(header)
	}
	inferred := files.Declared == nil
	schema, err := b.schemaOf(st, filesOf(files))
	if err != nil {
		return nil, err
	}
	_, hasNullValue := given["nullvalue"]
	if !hasNullValue {
		files.Options["nullvalue"] = noValue
	}
	files.Declared = schema
	if !inferred {
		return schema, nil
	}

	asText := *files
	asText.Declared = make(types.Schema, len(schema))
	var tests []string
	for i, f := range schema {
		asText.Declared[i] = types.Field{Name: f.Name, Type: types.String}
		tests = append(tests,
			fmt.Sprintf("any(%[1]s RLIKE %[2]s OR %[1]s RLIKE '^-?[0-9]{19,}$' AND try_cast(%[1]s AS bigint) IS NULL), any(%[1]s = '')",
				sparksql.Name(f.Name), sparksql.String(notANumber)))
	}
	if len(tests) == 0 {
		return schema, nil
	}
	_, rows, err := b.collect(st, selecting(strings.Join(tests, ", "), filesOf(&asText), ""))
	if err != nil {
		return nil, err
	}
	holds := func(i int) bool { return !rows[0][i].Null && rows[0][i].Int != 0 }
	for i := range schema {
		switch t := &schema[i].Type; {
		case t.IsNumeric() && holds(2*i):
			*t = types.String
		case t.IsIntegral():
			*t = types.Long
		case t.Kind == types.KindDecimal:
			*t = types.Double
		}
		if schema[i].Type.Kind != types.KindString && holds(2*i+1) && !hasNullValue {
			delete(files.Options, "nullvalue") // every cell is quoted, so "" is how the file writes NULL
		}
	}
	return schema, nil
}
