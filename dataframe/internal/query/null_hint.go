package query

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
)

// One NA among a CSV column's numbers makes the whole column text. The statement then fails somewhere else: on an
// operator that takes no strings, say, or on a cast of a good value. These functions trace such an error to its cause.

const (
	nullValueOption = "nullvalue"
	mostHints       = 3
	// longestHintSearch bounds how much later an error comes for the sake of its hint.
	longestHintSearch = 5 * time.Second
)

// nullMarks are what R, spreadsheets and database dumps most often write for NULL.
var nullMarks = []string{"NA", "N/A", "n/a", "#N/A", "NULL", "null", `\N`, "None", "-"}

// withNullValueHint adds to an error about types, if the option nullValue would give a column of the statement another one.
func withNullValueHint(st *session.Statement, err error) error {
	isAboutTypes := fault.HasClass(err, "DATATYPE_MISMATCH", "CAST_INVALID_INPUT", "INCOMPATIBLE_DATA_FOR_TABLE", "DELTA_FAILED_TO_MERGE_FIELDS")
	if !isAboutTypes || strings.Contains(err.Error(), "nullValue") {
		return err
	}
	ctx, cancel := context.WithTimeout(st.Context, longestHintSearch)
	defer cancel()
	trial := st.Nested()
	trial.Context = ctx
	var hints []string
	for _, source := range st.Sources {
		hints = append(hints, nullValueHints(trial, source)...)
	}
	if hints == nil {
		return err
	}
	hinted := fault.From(err, "")
	hinted.Message += "; " + strings.Join(hints[:min(len(hints), mostHints)], "; ")
	return hinted
}

// nullValueHints infers a CSV source's types again with each of the nullMarks, and names the text columns that turn into numbers.
func nullValueHints(trial *session.Statement, source session.Source) (hints []string) {
	_, hasNullValue := source.Options[nullValueOption]
	if !strings.EqualFold(source.Format, "csv") || source.Schema != nil || hasNullValue {
		return nil
	}
	inferred := source.Plan.Schema()
	for _, mark := range nullMarks {
		read := *source.Read
		read.Options = format.Options{nullValueOption: mark}
		maps.Copy(read.Options, source.Options)
		scan, err := trial.Scan(&read)
		if err != nil {
			break // That only costs the hint.
		}
		var columns []string
		for _, field := range scan.Schema() {
			if at := inferred.Index(field.Name); at >= 0 && inferred[at].Type.Kind == types.KindString && field.Type.IsNumeric() {
				columns = append(columns, field.Name)
			}
		}
		if columns != nil {
			hints = append(hints, fmt.Sprintf("only %s keeps the CSV columns (%.200s) from being numbers: read it as NULL with nullValue = '%s'",
				mark, strings.Join(columns, ", "), strings.ReplaceAll(mark, `\`, `\\`)))
		}
	}
	return hints
}
