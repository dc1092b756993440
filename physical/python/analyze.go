package python

import (
	"encoding/json"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Argument is what a table function's analyze method is told of one argument.
type Argument struct {
	Type  types.Type
	Value *vector.Value // if the argument is a constant
}

// Analysis is the answer of a table function's analyze method. Its expressions are SQL over the table argument's columns.
type Analysis struct {
	Schema          string   `json:"schema"` // as DDL
	SinglePartition bool     `json:"single_partition"`
	PartitionBy     []string `json:"partition_by"`
	OrderBy         []struct {
		Expr       string `json:"expr"`
		Descending bool   `json:"descending"`
		NullsLast  bool   `json:"nulls_last"`
	} `json:"order_by"`
	Select []struct {
		Expr  string `json:"expr"`
		Alias string `json:"alias"`
	} `json:"select"`
	Pickle []byte `json:"pickle"` // of the whole answer, for Function.Analysis
}

// Analyze calls the analyze method of a table function. tables lists the arguments that are tables.
func (f *Function) Analyze(caller Caller, args []Argument, tables []int) (analysis Analysis, err error) {
	// The worker gets one row with the constants. Its last column says which arguments are constants.
	var input types.Schema
	row := &vector.Batch{Len: 1}
	var areConstant vector.Value
	for _, arg := range args {
		value := vector.Null
		if arg.Value != nil {
			value = *arg.Value
		}
		input = append(input, types.Field{Type: arg.Type})
		row.Columns = append(row.Columns, vector.Of(arg.Type, value))
		areConstant.Items = append(areConstant.Items, vector.Bool(arg.Value != nil))
	}
	input = append(input, types.Field{Type: types.Array(types.Boolean)})
	row.Columns = append(row.Columns, vector.Of(types.Array(types.Boolean), areConstant))

	output := types.Schema{{Name: "analysis", Type: types.String}}
	answer, err := f.NewCall(caller, Layout{TableArguments: tables}, input, output).ask(analyzeMessage, 0, row)
	if err != nil {
		return analysis, err
	}
	err = json.Unmarshal(answer.Columns[0].Bytes(0), &analysis)
	return analysis, err
}
