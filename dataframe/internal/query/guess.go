package query

import (
	"errors"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// The column types of CSV and JSON files are first guessed from a sample, and the scans check them
// as they read. A result counts only once every row has been read. Otherwise the statement starts
// again with Exact set, which infers the types from all the rows.

// maxWithheld is the most bytes of a result that are held back until the guess is verified.
const maxWithheld = 16 << 20

// errUnverified ends a query whose guess may be right, but cannot be verified before rows must be shown.
var errUnverified = errors.New("the types that were guessed from a sample cannot be verified in time")

// NeedsExactTypes reports whether a statement that failed with err should begin again with Exact set.
func NeedsExactTypes(err error) bool {
	// An error from an executor keeps its class, but not its identity.
	return errors.Is(err, errUnverified) || fault.HasClass(err, format.ErrWrongGuess.Class)
}

// WhyExactTypes explains an error for which [NeedsExactTypes] holds.
func WhyExactTypes(err error) string {
	return fault.From(err, "").Message + ", so the statement began again with types taken from every row"
}

// isGuessing reports whether a plan rests on types that are not verified yet.
func isGuessing(st *session.Statement, n *logical.Node) bool { return !st.Exact && hasGuessedTypes(n) }

func hasGuessedTypes(root *logical.Node) (guessed bool) {
	root.Walk(func(n *logical.Node) {
		files, ok := n.Op.(*logical.Files)
		guessed = guessed || ok && files.Guessed
	})
	return guessed
}

// runWithheld holds back the result until the scans have read every row, and so verified their types.
func runWithheld(
	st *session.Statement, job *adaptive.Job, q adaptive.Query, emit func(*vector.Batch) error,
) (*adaptive.Report, error) {
	var withheld []*vector.Batch
	var size int64
	report, err := job.Run(st.Context, q, func(borrowed *vector.Batch) error {
		batch := borrowed.Clone()
		withheld = append(withheld, batch)
		size += batch.Size()
		if size > maxWithheld {
			return errUnverified
		}
		return nil
	})
	if size > maxWithheld {
		return report, errUnverified
	} else if err != nil {
		return report, err
	}
	for _, batch := range withheld {
		if err := emit(batch); err != nil {
			return report, consumerError{err}
		}
	}
	return report, nil
}

// consumerError marks an error of whoever takes the rows. It comes after the guess has been verified.
type consumerError struct{ error }

// blameGuess finds out whether a query failed on wrong types. That can happen before a scan meets
// the value that disproves them: a sum of what seemed to be integers may overflow, where a later
// row makes them doubles. If the exact types equal the guessed ones, the failure stands.
func blameGuess(st *session.Statement, n *logical.Node, failure error) error {
	if own, ok := errors.AsType[consumerError](failure); ok {
		return own.error
	}
	if failure == nil || !isGuessing(st, n) || NeedsExactTypes(failure) || st.Context.Err() != nil {
		return failure
	}
	exact := st.Nested()
	exact.Exact = true
	for _, source := range st.Sources {
		if !hasGuessedTypes(source.Plan) {
			continue
		}
		scan, err := exact.Scan(source.Read)
		if err != nil {
			return err
		}
		if !types.Struct(scan.Schema()...).Equal(types.Struct(source.Plan.Schema()...)) {
			return format.ErrWrongGuess
		}
	}
	return failure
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
