package query

import (
	"crypto/sha256"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Fingerprint is equal for two analyzed plans only if they compute the same thing from the same sources. It leaves out
// the names and IDs of columns, and what the sources hold at present. It means nothing outside this process.
type Fingerprint [sha256.Size]byte

// FingerprintOf takes a plan that the statement has analyzed.
func FingerprintOf(st *session.Statement, root *logical.Node) Fingerprint {
	return newFingerprinter(st).node(root)
}

// fingerprinter finds the fingerprints of all the nodes of one plan. It writes a column as its position among the
// inputs of the node that uses it.
type fingerprinter struct {
	env   *function.Env
	known map[*logical.Node]Fingerprint
	// scopes has the positions of the columns that an expression can refer to, from the outermost query inwards.
	scopes []map[logical.ID]int
}

func newFingerprinter(st *session.Statement) *fingerprinter {
	return &fingerprinter{env: st.Functions, known: map[*logical.Node]Fingerprint{}}
}

func (f *fingerprinter) node(n *logical.Node) Fingerprint {
	if known, found := f.known[n]; found {
		return known
	}
	if onlyRenames(n) {
		f.known[n] = f.node(n.Inputs[0])
		return f.known[n]
	}
	digest := sha256.New()
	positions := map[logical.ID]int{}
	f.scopes = append(f.scopes, positions)
	position := 0
	for _, input := range n.Inputs { // The right side of a lateral join sees the columns of the left.
		fmt.Fprintf(digest, "%x ", f.node(input))
		for _, column := range input.Columns {
			positions[column.ID] = position
			position++
		}
	}
	writeOperator(digest, n)
	for _, name := range aggregateNames(n.Op) {
		f.writeFunction(digest, name)
	}
	n.EachExpr(func(e *logical.Expr) { f.writeExpr(digest, e, map[logical.ID]int{}) })
	for _, column := range n.Columns {
		fmt.Fprintf(digest, "%q", column.Type)
	}
	f.scopes = f.scopes[:len(f.scopes)-1]
	f.known[n] = Fingerprint(digest.Sum(nil))
	return f.known[n]
}

func onlyRenames(n *logical.Node) bool {
	switch op := n.Op.(type) {
	case *logical.Shared:
		return true
	case *logical.Project:
		return slices.EqualFunc(op.Exprs, n.Inputs[0].Columns, (*logical.Expr).Equal)
	}
	return false
}

func aggregateNames(op logical.Op) (names []string) {
	switch op := op.(type) {
	case *logical.Aggregate:
		for _, call := range op.Calls {
			names = append(names, call.Name)
		}
	case *logical.Window:
		for _, call := range op.Calls {
			names = append(names, call.Name)
		}
	}
	return names
}

// writeOperator writes all that matters of a node's operator, but for its expressions.
func writeOperator(out io.Writer, n *logical.Node) {
	fmt.Fprintf(out, "%T ", n.Op)
	switch op := n.Op.(type) {
	case *logical.Filter, *logical.Project, *logical.Expand, *logical.Generate, *logical.Aggregate, *logical.Dedupe,
		*logical.Join, *logical.Sort, *logical.Window, *logical.Exchange, *plan.Limit, *plan.Range, *plan.Union:
		placeholder := logical.NewBool(true)
		fmt.Fprintf(out, "%+v", n.MapExprs(func(*logical.Expr) *logical.Expr { return placeholder }).Op)
	case *plan.Recursive:
		fmt.Fprint(out, op.MaxRounds, op.Enough)
	case *plan.Previous:
	case *plan.Values:
		fmt.Fprintf(out, "%x", fingerprintOfRows(op))
	case *plan.PythonMap:
		fmt.Fprintf(out, "%q %q %x %v", op.Function.Digest, op.Function.Keywords, op.Function.Analysis,
			plan.PythonMap{Layout: op.Layout, Width: op.Width, Grouped: op.Grouped, Order: op.Order})
	case *logical.Files:
		if op.Read == "" {
			fmt.Fprintf(out, "%p", op) // A statement such as OPTIMIZE has chosen the files.
		}
		fmt.Fprintf(out, "%q", op.Read)
		for _, source := range op.Sources {
			fmt.Fprintf(out, "%q %d %d ", source.Field.Name, source.Origin, source.Index)
		}
	default:
		fmt.Fprintf(out, "%p", op) // It is Go code, which equals only itself.
	}
}

// writeExpr numbers the parameters of lambdas in the order in which it meets them.
func (f *fingerprinter) writeExpr(out io.Writer, root *logical.Expr, parameters map[logical.ID]int) {
	root.Walk(func(e *logical.Expr) {
		fmt.Fprintf(out, "(%d %q %d %d ", e.Kind, e.Type, e.Index, len(e.Args))
		switch {
		case e.Kind == logical.Column:
			f.writeColumn(out, e.ID)
		case e.Kind == logical.Variable:
			if parameters[e.ID] == 0 {
				parameters[e.ID] = len(parameters) + 1
			}
			fmt.Fprint(out, parameters[e.ID])
		case e.Value != nil:
			fmt.Fprintf(out, "%#v", *e.Value)
		case e.Plan != nil:
			fmt.Fprintf(out, "%x", f.node(e.Plan))
		default:
			f.writeFunction(out, e.Name)
		}
	})
	fmt.Fprint(out, ";")
}

func (f *fingerprinter) writeColumn(out io.Writer, id logical.ID) {
	for level, positions := range slices.Backward(f.scopes) {
		if position, found := positions[id]; found {
			fmt.Fprint(out, len(f.scopes)-level, position)
			return
		}
	}
	fmt.Fprint(out, "#", id)
}

// writeFunction tells apart the user's functions, which may take each other's names.
func (f *fingerprinter) writeFunction(out io.Writer, name string) {
	switch own := f.env.User[name]; {
	case own == nil:
		fmt.Fprintf(out, "%q", name)
	case own.Python != nil:
		fmt.Fprintf(out, "%q %q", own.Python.Digest, own.Python.Keywords)
	default:
		fmt.Fprintf(out, "%p", own)
	}
}

// rowFingerprints spares each statement from reading large local rows again. Its keys are weak pointers to them.
var rowFingerprints sync.Map

func fingerprintOfRows(rows *plan.Values) Fingerprint {
	key := weak.Make(rows)
	if known, found := rowFingerprints.Load(key); found {
		return known.(Fingerprint)
	}
	digest := sha256.New()
	var encoded []byte
	for _, batch := range rows.Batches {
		encoded = batch.Encode(encoded[:0])
		digest.Write(encoded)
	}
	fingerprint := Fingerprint(digest.Sum(nil))
	rowFingerprints.Store(key, fingerprint)
	runtime.AddCleanup(rows, func(key weak.Pointer[plan.Values]) { rowFingerprints.Delete(key) }, key)
	return fingerprint
}
