package connect

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// call applies a function by the name under which a client sends it. Most names are those of SQL, and
// this is the place for those that are not, or that take their arguments in another form.
func call(name string, distinct bool, args []*logical.Term) *logical.Term {
	switch name = strings.ToLower(name); name {
	case "==":
		name = "="
	case "when":
		if len(args) < 2 {
			panic(invalid("when needs a condition and a result"))
		}
		return logical.When(args...)
	case "from_json", "from_csv":
		if len(args) > 1 && args[1].Kind == logical.LiteralTerm && isJSONType(args[1].Value.Text) {
			args[1] = logical.String(typeDDL(logical.Plain(parseType(args[1].Value.Text))))
		}
	case "distributed_id":
		name = "monotonically_increasing_id"
	case "distributed_sequence_id":
		number := logical.Apply("row_number")
		number.Over = &logical.WindowSpec{OrderBy: []*logical.Term{logical.Apply("monotonically_increasing_id")}}
		return logical.Apply("-", number, logical.Long(1))
	}
	term := logical.Apply(name, args...)
	term.Distinct = distinct
	return term
}
