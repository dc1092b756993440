package steps

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// Tail runs a query, and keeps its last n rows in memory.
func Tail(st *session.Statement, input *logical.Query, n int) (*logical.Query, error) {
	if n < 0 {
		return nil, fault.New("INVALID_LIMIT_LIKE_EXPRESSION", "the number of last rows cannot be negative, but is %d", n)
	}
	root, err := analyzer.Plan(st, input)
	if err != nil {
		return nil, err
	}
	var kept []*vector.Batch
	rows := 0
	_, err = query.Run(st, root, func(batch *vector.Batch) error {
		last := new(vector.Batch).Slice(batch, max(batch.Len-n, 0), batch.Len).Clone()
		kept, rows = append(kept, last), rows+last.Len
		for len(kept) > 1 && rows-kept[0].Len >= n {
			kept, rows = kept[1:], rows-kept[0].Len
		}
		return nil
	})
	skipped := &logical.Slice{Offset: logical.Long(int64(max(rows-n, 0)))}
	return logical.NewQuery(skipped, Local(logical.Describe(root), kept...)), err
}

// Transpose runs a query, and makes a column of each of its rows and a row of each of its columns. The values of index,
// or of the first column if that is nil, name the new columns and give their order. Rows without one are left out.
func Transpose(st *session.Statement, input *logical.Query, index *logical.Term) (*logical.Query, error) {
	columns, err := Columns(st, input)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return input, nil
	}
	if index == nil {
		index = columns[0].Term
	}
	found, err := resolve(st, input, columns, index)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 || found[0].Type.IsNested() {
		return nil, fault.New("TRANSPOSE_INVALID_INDEX_COLUMN", "the index of a transposition is one column of plain values")
	}
	columns = slices.DeleteFunc(columns, func(c Column) bool { return c.Term == found[0].Term })
	common, err := commonType(columns)
	if err != nil {
		return nil, err
	}
	items := []*logical.Term{index.CastTo(types.String)}
	for _, column := range columns {
		items = append(items, column.Term.CastTo(common))
	}
	sorted := logical.NewQuery(&logical.OrderBy{Keys: []*logical.Term{index}}, filter(input, logical.Apply("isnotnull", index)))
	_, rows, err := Collect(st, project(Limit(sorted, maxMadeColumns+1), items...))
	if err != nil {
		return nil, err
	}
	if rows.Len > maxMadeColumns {
		return nil, fault.New("TRANSPOSE_EXCEED_ROW_LIMIT", "at most %d rows can be transposed", maxMadeColumns)
	}
	return transposed(columns, common, rows), nil
}

func commonType(columns []Column) (types.Type, error) {
	common := types.Null
	for _, column := range columns {
		t, ok := function.CommonType(common, column.Type)
		if !ok {
			return t, fault.New("TRANSPOSE_NO_LEAST_COMMON_TYPE", "%s and %s cannot stand in one column; cast one of them", common, column.Type)
		}
		common = t
	}
	return common, nil
}

// transposed takes rows that have the index and then the given columns.
func transposed(columns []Column, common types.Type, rows *vector.Batch) *logical.Query {
	schema := types.Schema{{Name: "key", Type: types.String, NotNull: true}}
	for row := range rows.Len {
		schema = append(schema, types.Field{Name: rows.Columns[0].Value(row).Text, Type: common})
	}
	out := vector.NewBatch(schema)
	out.Len = len(columns)
	for i, column := range columns {
		out.Columns[0].AppendValue(vector.Value{Text: column.Name})
		for row := range rows.Len {
			out.Columns[1+row].AppendValue(rows.Columns[1+i].Value(row))
		}
	}
	return Local(schema, out)
}

// InStableOrder sorts each partition by all the columns that can be ordered. Samples that share a seed then divide the
// rows among them, even if the rows arrive in another order each time.
func InStableOrder(st *session.Statement, input *logical.Query) (*logical.Query, error) {
	columns, err := Columns(st, input)
	order := &logical.OrderBy{Local: true}
	for _, column := range columns {
		if function.Orderable(column.Type) {
			order.Keys = append(order.Keys, column.Term)
		}
	}
	return logical.NewQuery(order, input), err
}
