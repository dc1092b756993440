package command

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/delta"
)

type confinedKey struct{}

// Confine has an UPDATE or a MERGE that begins with the returned context fail unless each row that
// it changes passes a condition, both before and after.
func Confine(ctx context.Context, inside *logical.Term) context.Context {
	return context.WithValue(ctx, confinedKey{}, inside)
}

// checkConfined looks at the rows that go, and returns the rules for those that come.
func (r *rewrite) checkConfined() ([]rule, error) {
	const class = "BACKFILL_ROW_OUTSIDE_INTERVAL"
	inside, ok := r.st.Context.Value(confinedKey{}).(*logical.Term)
	if !ok {
		return nil, nil
	}
	var touched []*delta.File
	var gone []*roaring64.Bitmap
	for i, rows := range r.gone {
		if rows != nil {
			touched, gone = append(touched, r.files[i]), append(gone, rows)
		}
	}
	scan := r.newScan().WithPositions()
	if err := scan.Fill(r.st.Context, touched); err != nil {
		return nil, err
	}
	isOutside := logical.Apply("or", logical.Apply("not", inside), logical.Apply("isnull", inside))
	outside, err := analyze(r.st, logical.NewQuery(&logical.Where{Condition: isOutside}, scan.Query()))
	if err != nil {
		return nil, err
	}
	strays := 0
	err = r.eachPosition(outside, func(file, row int64) {
		if gone[file].Contains(uint64(row)) {
			strays++
		}
	})
	if err == nil && strays > 0 {
		err = fault.New(class, "the %s would change %d rows outside its interval; its conditions need the job's column >= :start and < :end", r.Operation, strays)
	}
	return []rule{{inside, class, "the " + r.Operation + " would put a row outside its interval"}}, err
}
