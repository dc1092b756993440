package query

import (
	"errors"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// maxWithheld is the most bytes of a result that wait for guessed types to be borne out.
const maxWithheld = 16 << 20

// NeedsExactTypes reports whether a statement that failed with err should begin again with Exact set.
func NeedsExactTypes(err error) bool {
	known, ok := errors.AsType[*fault.Error](err)
	return ok && known.Class == format.ErrWrongGuess.Class
}

func hasGuessedTypes(root *logical.Node) (guessed bool) {
	root.Walk(func(n *logical.Node) {
		files, ok := n.Op.(*logical.Files)
		guessed = guessed || ok && files.Guessed
	})
	return guessed
}

// runGuessed withholds the result until the scans have read every row, and so checked their types.
func runGuessed(st *catalog.Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error) {
	if mayStopEarly(n) {
		return nil, format.ErrWrongGuess
	}
	var withheld []*vector.Batch
	var size int64
	report, err := run(st, n, func(batch *vector.Batch) error {
		if emit == nil {
			return nil
		}
		withheld = append(withheld, batch.Clone())
		if size += withheld[len(withheld)-1].Size(); size > maxWithheld {
			return format.ErrWrongGuess
		}
		return nil
	})
	if err != nil && st.Context.Err() == nil {
		err = format.ErrWrongGuess // a wrong type may show as any failure, such as that of a cast
	}
	for i := 0; i < len(withheld) && err == nil; i++ {
		err = emit(withheld[i])
	}
	return report, err
}

// mayStopEarly reports whether a limit could end a scan of guessed types before its last row.
func mayStopEarly(root *logical.Node) (early bool) {
	streams := map[*logical.Node]bool{}
	root.Walk(func(n *logical.Node) {
		switch op := n.Op.(type) {
		case *logical.Files:
			streams[n] = op.Guessed
		case *logical.Sort, *logical.Aggregate:
		case *plan.Limit:
			early = early || streams[n.Inputs[0]] || op.Count == 0
		default:
			for _, input := range n.Inputs {
				streams[n] = streams[n] || streams[input]
			}
		}
	})
	return early
}
