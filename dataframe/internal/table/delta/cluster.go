package delta

import (
	"math/bits"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/physical/function"
)

const (
	mostCurveKeys  = 8
	samplesPerRank = 64

	rowsPerCellBits = 7
	mostRankBits    = 12 // for one key
	leastCurveBits  = 16 // for all the keys together
	mostCurveBits   = 60
)

// alongCurve sorts each partition's rows so that neighbours are close in all the keys. Each key is cut
// into ranks of equal size, from a sample, and the rows follow a Hilbert curve through those. Unlike
// the Z curve it never jumps, so a file's bounds are tight wherever the file happens to end.
func (tx *transaction) alongCurve(scan *table.Scan, keys []deltalog.Columns) (*logical.Node, error) {
	var order, terms []*logical.Term
	for _, name := range tx.base.Metadata.PartitionColumns {
		order = append(order, logical.Named(name))
	}
	for _, key := range keys {
		terms = append(terms, logical.Named(key.Schema().Names()...))
	}
	if len(keys) == 1 {
		return tx.sorted(scan, append(order, terms...))
	}
	// A cell of the grid holds about a hundred rows, or fewer in a small table.
	cellBits := bits.Len64(uint64(scan.Op.Rows)) - rowsPerCellBits
	rankBits := max((cellBits+len(keys)-1)/len(keys), leastCurveBits/len(keys))
	rankBits = min(rankBits, mostRankBits, mostCurveBits/len(keys))
	samples, err := tx.sampleKeys(scan, terms, samplesPerRank<<rankBits)
	if err != nil {
		return nil, err
	}
	var args []*logical.Term
	for i, key := range keys {
		t := key.Last().Type
		args = append(args, terms[i], logical.Constant(types.Array(t), vector.Value{Items: quantiles(samples[i], 1<<rankBits)}))
	}
	order = append(order, logical.Apply(function.Curve, args...))
	return tx.sorted(scan, order)
}

// sorted returns a scan's rows in ascending order, with their ids if the table tracks rows.
func (tx *transaction) sorted(scan *table.Scan, order []*logical.Term) (*logical.Node, error) {
	rows, sort := logical.WithRowIDs(scan.Node()), new(logical.Sort)
	scope := logical.ScopeOver(rows)
	for _, term := range order {
		key, err := analyzer.Expr(tx.st, term, scope)
		if err != nil {
			return nil, err
		}
		sort.Keys = append(sort.Keys, logical.SortKey{Expr: key})
	}
	return logical.Over(rows, sort), nil
}

// sampleKeys takes about n rows.
func (tx *transaction) sampleKeys(scan *table.Scan, keys []*logical.Term, n int) ([]*vector.Vector, error) {
	sample := &logical.Sample{Upper: min(1, float64(n)/float64(max(scan.Op.Rows, 1))), Seed: new(int64(1))}
	rows, err := analyzer.Plan(tx.st, logical.NewQuery(sample, logical.NewQuery(&logical.Select{Items: keys}, scan.Query())))
	if err != nil {
		return nil, err
	}
	taken := vector.NewBatch(rows.Schema())
	_, err = query.Run(tx.st, rows, func(batch *vector.Batch) error {
		taken.Append(batch)
		return nil
	})
	return taken.Columns, err
}

// quantiles gives the values that cut a sample into parts of equal size, or none if it is all NULL.
func quantiles(sample *vector.Vector, parts int) (cuts []vector.Value) {
	isNull := func(row int32) bool { return sample.IsNull(int(row)) }
	rows := slices.DeleteFunc(slices.Clone(vector.AllRows(sample.Len)), isNull)
	slices.SortFunc(rows, func(x, y int32) int { return vector.Compare(sample, int(x), sample, int(y)) })
	for part := 1; part < parts && len(rows) > 0; part++ {
		cuts = append(cuts, sample.Value(int(rows[part*len(rows)/parts])))
	}
	return cuts
}
