package udf

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// Arrow makes a function of Go code over whole arrays.
func Arrow(name string, params []types.Type, result types.Type, fn func([]arrow.Array) (arrow.Array, error)) *function.Function {
	var in types.Schema
	for i, t := range params {
		in = append(in, types.Field{Name: fmt.Sprint("arg", i), Type: t})
	}
	inSchema := arrowconv.Schema(in)
	out := types.Schema{{Name: name, Type: result}}
	run := func(c *function.Call) error {
		args, err := arrowconv.Record(inSchema, &vector.Batch{Len: c.Len, Columns: c.Args})
		if err != nil {
			return err
		}
		return Guard(name, func() error {
			results, err := fn(args.Columns())
			if err != nil {
				return err
			}
			if results.Len() != c.Len {
				return fmt.Errorf("it returned %d values for %d rows", results.Len(), c.Len)
			}
			schema := arrow.NewSchema([]arrow.Field{{Name: name, Type: results.DataType(), Nullable: true}}, nil)
			batch, err := arrowconv.FromRecord(out, array.NewRecordBatch(schema, []arrow.Array{results}, int64(c.Len)))
			if err == nil {
				c.Out.Alias(batch.Columns[0])
			}
			return err
		})
	}
	return &function.Function{Scalar: func(_ *function.Env, args []function.Arg) (function.Scalar, error) {
		return function.Scalar{Args: in.Types(), Result: result, SeesNulls: true, NewKernel: func() function.Kernel { return run }},
			checkArguments(name, params, args)
	}}
}
