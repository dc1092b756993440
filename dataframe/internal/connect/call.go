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
	case "distributed_sequence_id":
		number := logical.Apply("row_number")
		number.Over = &logical.WindowSpec{OrderBy: []*logical.Term{logical.Apply("monotonically_increasing_id")}}
		return logical.Apply("-", number, logical.Long(1))
	}
	term := logical.Apply(name, args...)
	term.Distinct = distinct
	return term
}
