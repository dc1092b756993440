package analyzer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
)

const (
	tableChanges       = "table_changes"
	tableChangesByPath = "table_changes_by_path"
)

// tableChanges is table_changes(table, start[, end]), which reads the table with the options of the change data feed.
// A bound that is a number is a version, and any other is a timestamp.
func (a *analyzer) tableChanges(in *env, name string, call *logical.Term) *logical.Scope {
	const class = "DELTA_TABLE_CHANGES_INVALID_ARGUMENT"
	a.checkCount(name, len(call.Args), 2, 3)
	args := a.exprs(in, call.Args)
	textOf := func(arg *logical.Expr) string {
		value := a.evaluate(a.cast(arg, types.String), class, "an argument of "+name)
		if value.Null || value.Text == "" {
			a.fail(class, "an argument of %s cannot be NULL or empty", name)
		}
		return value.Text
	}

	options := format.Options{table.ChangeFeedOption.Key(): "true"}
	versions := []*format.Option{table.StartingVersionOption, table.EndingVersionOption}
	timestamps := []*format.Option{table.StartingTimestampOption, table.EndingTimestampOption}
	for i, bound := range args[1:] {
		option := timestamps[i]
		if bound.Type.IsNumeric() {
			option = versions[i]
		}
		options[option.Key()] = textOf(bound)
	}

	target := textOf(args[0])
	path := []string{table.DefaultFormat, target}
	if name == tableChanges && !table.LooksLikePath(target) {
		var err error
		path, err = sql.ParseName(target)
		a.check(err)
	}
	return a.table(&logical.Table{Path: path, Options: options})
}
